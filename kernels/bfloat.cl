/* bfloat16: the upper half of a float. */
#ifndef CUDASHIM_BFLOAT_CL
#define CUDASHIM_BFLOAT_CL

#include <cudashim/small.cl>

CS_MATH float cs_bfloat_widen(ushort x) { return as_float((uint)x << 16); }

#if CS_PTX_ARCH >= 80
CS_SMALL_PTX_NARROW_MODE(bfloat, rn, "cvt.rn.bf16")
CS_SMALL_PTX_PACK(bfloat, ".bf16")
CS_SMALL_PTX_FMA(bfloat, ".bf16")
CS_SMALL_PTX(bfloat, min, "min.bf16")
CS_SMALL_PTX(bfloat, max, "max.bf16")
#else
CS_MATH ushort cs_bfloat_narrow_rn(float x) {
  return x != x ? CS_SMALL_NAN : (as_uint(x) + 0x7fff + (as_uint(x) >> 16 & 1)) >> 16;
}
CS_SMALL_PACK(bfloat)
CS_SMALL_FMA(bfloat)
CS_SMALL_ORDER(bfloat)
#endif

CS_SMALL_NARROW(bfloat)

#if CS_PTX_ARCH >= 90
CS_SMALL_PTX_ARITHMETIC(bfloat, ".bf16")
#else
CS_SMALL_ARITHMETIC(bfloat)
#endif

#endif
