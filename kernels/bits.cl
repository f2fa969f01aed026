/* The integer intrinsics that are one instruction on the GPU and several in C. */
#ifndef CUDASHIM_BITS_CL
#define CUDASHIM_BITS_CL

#include <cudashim/series.cl>

#if CS_PTX
#define CS_BITS(name, instruction, portable)                                                       \
  CS_MATH uint cs_bits_##name(uint x, uint y, uint z) {                                            \
    __asm__(instruction " %0, %0, %1, %2;" : "+r"(x) : "r"(y), "r"(z));                            \
    return x;                                                                                      \
  }
#else
#define CS_BITS(name, instruction, portable)                                                       \
  CS_MATH uint cs_bits_##name(uint x, uint y, uint z) { return portable; }
#endif

#define CS_BITS_PICK(i) ((uint)(uchar)(upsample(y, x) >> 8 * (z >> 4 * i & 7)) << 8 * i)
CS_BITS(pick, "prmt.b32", CS_BITS_PICK(0) | CS_BITS_PICK(1) | CS_BITS_PICK(2) | CS_BITS_PICK(3))

/* The instruction gives a meaning to a fourth bit of each selector; __byte_perm does not. */
CS_MATH uint cs_bits_permute(uint x, uint y, uint selectors) {
  return cs_bits_pick(x, y, selectors & 0x7777);
}

CS_BITS(funnel_left, "shf.l.wrap.b32", y << (z & 31) | x >> 1 >> (~z & 31))
CS_BITS(funnel_right, "shf.r.wrap.b32", x >> (z & 31) | y << 1 << (~z & 31))

#define CS_BITS_TERM(X, Y, i, j) (uint)((X)(x >> i) * (Y)(y >> j))
#define CS_BITS_DOT4(T)                                                                            \
  z + CS_BITS_TERM(T, T, 0, 0) + CS_BITS_TERM(T, T, 8, 8) + CS_BITS_TERM(T, T, 16, 16) +           \
      CS_BITS_TERM(T, T, 24, 24)
#define CS_BITS_DOT2(X, Y, first, second)                                                          \
  z + CS_BITS_TERM(X, Y, 0, first) + CS_BITS_TERM(X, Y, 16, second)
#if defined(__GFX11__) || defined(__GFX12__)
#define CS_BITS_DOT_char __builtin_amdgcn_sudot4(true, x, true, y, z, false)
#define CS_BITS_DOT_uchar __builtin_amdgcn_udot4(x, y, z, false)
#elif defined(__gfx906__) || defined(__gfx908__) || defined(__gfx90a__) || defined(__gfx942__) ||  \
    (defined(__GFX10__) && !defined(__gfx1010__) && !defined(__gfx1013__) &&                       \
     !defined(__gfx10_1_generic__))
#define CS_BITS_DOT_char __builtin_amdgcn_sdot4(x, y, z, false)
#define CS_BITS_DOT_uchar __builtin_amdgcn_udot4(x, y, z, false)
/* Intel's compiler finds the instruction in plain C, and that of 2022 crashes on the function. */
#elif CS_SCOPES && !CS_CPU && !defined(cl_intel_subgroups) &&                                      \
    defined(__opencl_c_integer_dot_product_input_4x8bit_packed)
#define CS_BITS_DOT_char z + dot_4x8packed_ss_int(x, y)
#define CS_BITS_DOT_uchar z + dot_4x8packed_uu_uint(x, y)
#else
#define CS_BITS_DOT_char CS_BITS_DOT4(char)
#define CS_BITS_DOT_uchar CS_BITS_DOT4(uchar)
#endif
CS_BITS(dot4, "dp4a.s32.s32", CS_BITS_DOT_char)
CS_BITS(dot4_unsigned, "dp4a.u32.u32", CS_BITS_DOT_uchar)
CS_BITS(dot2_low, "dp2a.lo.s32.s32", CS_BITS_DOT2(short, char, 0, 8))
CS_BITS(dot2_low_unsigned, "dp2a.lo.u32.u32", CS_BITS_DOT2(ushort, uchar, 0, 8))
CS_BITS(dot2_high, "dp2a.hi.s32.s32", CS_BITS_DOT2(short, char, 16, 24))
CS_BITS(dot2_high_unsigned, "dp2a.hi.u32.u32", CS_BITS_DOT2(ushort, uchar, 16, 24))

CS_MATH ulong cs_bits_high_product(ulong x, ulong y) { return mul_hi((long)x, (long)y); }
CS_MATH ulong cs_bits_high_product_unsigned(ulong x, ulong y) { return mul_hi(x, y); }

#endif
