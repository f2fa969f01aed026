/* MTGP32's parameter sets, with each matrix of four rows spread into a table of their 16 sums. The
 * digests of the polynomials, which no generator reads, are left zero. */
#ifndef CURAND_MTGP32DC_P_11213_H
#define CURAND_MTGP32DC_P_11213_H

#include <curand_mtgp32.h>

#define __CUDASHIM_MTGP_WORD(x) (x)
#define __CUDASHIM_MTGP_FLOAT(x) ((x) >> 9 | 0x3f800000)
#define __CUDASHIM_MTGP_FOUR(as, x, a, b) as(x), as((x) ^ (a)), as((x) ^ (b)), as((x) ^ (a) ^ (b))
#define __CUDASHIM_MTGP_TABLE(as, a, b, c, d)                                                      \
  {__CUDASHIM_MTGP_FOUR(as, 0u, a, b), __CUDASHIM_MTGP_FOUR(as, c, a, b),                          \
   __CUDASHIM_MTGP_FOUR(as, d, a, b), __CUDASHIM_MTGP_FOUR(as, (c) ^ (d), a, b)}
#define _SET(pos, sh1, sh2, a, b, c, d, e, f, g, h)                                                \
  {MTGPDC_MEXP,                                                                                    \
   pos,                                                                                            \
   sh1,                                                                                            \
   sh2,                                                                                            \
   __CUDASHIM_MTGP_TABLE(__CUDASHIM_MTGP_WORD, 0x##a, 0x##b, 0x##c, 0x##d),                        \
   __CUDASHIM_MTGP_TABLE(__CUDASHIM_MTGP_WORD, 0x##e, 0x##f, 0x##g, 0x##h),                        \
   __CUDASHIM_MTGP_TABLE(__CUDASHIM_MTGP_FLOAT, 0x##e, 0x##f, 0x##g, 0x##h),                       \
   0xfff80000,                                                                                     \
   {0}},

__attribute__((unused)) static const int mtgpdc_params_11213_num = CURAND_NUM_MTGP32_PARAMS;
__attribute__((unused)) static mtgp32_params_fast_t mtgp32dc_params_fast_11213[] = {
#include <cudashim/random/mtgp.def>
};

#undef __CUDASHIM_MTGP_WORD
#undef __CUDASHIM_MTGP_FLOAT
#undef __CUDASHIM_MTGP_FOUR
#undef __CUDASHIM_MTGP_TABLE
#undef _SET

#endif
