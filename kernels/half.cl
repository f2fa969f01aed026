/* IEEE half precision, on devices with or without cl_khr_fp16. */
#ifndef CUDASHIM_HALF_CL
#define CUDASHIM_HALF_CL

#include <cudashim/small.cl>

/* `half` is a keyword, but a macro pastes it into longer names before that matters. */
#if CS_PTX
CS_MATH float cs_half_widen(ushort x) {
  float result;
  __asm__("cvt.f32.f16 %0, %1;" : "=f"(result) : "h"(x));
  return result;
}
CS_SMALL_PTX_NARROW_MODE(half, rn, "cvt.rn.f16")
CS_SMALL_PTX_ARITHMETIC(half, ".f16")
CS_SMALL_PTX_FMA(half, ".f16")
#elif defined(CS_HELPERS_AS_IR)
/* The wide route has these two in lanes_math.cl. */
float cs_half_widen(ushort x) __asm__("__cs_half_widen") __attribute__((const));
ushort cs_half_narrow_rn(float x) __asm__("__cs_half_narrow_rn") __attribute__((const));
CS_SMALL_ARITHMETIC(half)
CS_SMALL_FMA(half)
#elif defined(cl_khr_fp16) && (defined(__AMDGCN__) || (defined(cl_intel_subgroups) && !CS_CPU))
/* OpenCL leaves it open, but these GPUs round halves to nearest and keep the subnormal ones. */
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
CS_MATH float cs_half_widen(ushort x) { return as_half(x); }
CS_MATH ushort cs_half_narrow_rn(float x) { return x != x ? CS_SMALL_NAN : as_ushort((half)x); }
#define CS_HALF_OWN(name, operator)                                                                \
  CS_MATH ushort cs_half_##name(ushort x, ushort y) {                                              \
    return as_ushort((half)(as_half(x) operator as_half(y)));                                      \
  }                                                                                                \
  CS_MATH uint cs_half_##name##2(uint x, uint y) {                                                 \
    return as_uint(as_half2(x) operator as_half2(y));                                              \
  }
CS_HALF_OWN(add, +)
CS_HALF_OWN(sub, -)
CS_HALF_OWN(mul, *)
CS_HALF_OWN(add_rn, +)
CS_HALF_OWN(sub_rn, -)
CS_HALF_OWN(mul_rn, *)
CS_MATH ushort cs_half_fma(ushort x, ushort y, ushort z) {
  return as_ushort(fma(as_half(x), as_half(y), as_half(z)));
}
CS_MATH uint cs_half_fma2(uint x, uint y, uint z) {
  return as_uint(fma(as_half2(x), as_half2(y), as_half2(z)));
}
#else
CS_MATH float cs_half_widen(ushort x) {
  int size = x & 0x7fff;
  float normal = as_float((size << 13) + (size < 0x7c00 ? 112 << 23 : 224 << 23));
  return as_float(as_uint(size < 0x400 ? (float)size * 0x1p-24f : normal) | (x & 0x8000u) << 16);
}

CS_MATH ushort cs_half_narrow_rn(float x) {
  uint size = as_uint(x) & 0x7fffffff;
  uint normal = (size - (112 << 23) + 0xfff + (size >> 13 & 1)) >> 13;
  /* The last bit of 0.5f is worth the smallest half. */
  uint subnormal = as_uint(fabs(x) + 0.5f) - as_uint(0.5f);
  uint result = size < 113 << 23 ? subnormal : normal < 0x7c00 ? normal : 0x7c00;
  return x != x ? CS_SMALL_NAN : result | (as_uint(x) >> 16 & 0x8000);
}
CS_SMALL_ARITHMETIC(half)
CS_SMALL_FMA(half)
#endif

CS_SMALL_NARROW(half)

/* The 8-bit formats, saturating. Without the instruction, the header's own rounding is used. */
#define cs_half_narrows_to_fp8() (CS_PTX_ARCH >= 89)
CS_MATH uint cs_half_to_fp8(float x, uint is_e4m3) {
  ushort pair = 0;
#if CS_PTX_ARCH >= 89
  if (is_e4m3)
    __asm__("cvt.rn.satfinite.e4m3x2.f32 %0, %1, %1;" : "=h"(pair) : "f"(x));
  else
    __asm__("cvt.rn.satfinite.e5m2x2.f32 %0, %1, %1;" : "=h"(pair) : "f"(x));
#endif
  return pair & 0xff;
}

#if CS_PTX_ARCH >= 80
CS_SMALL_PTX_PACK(half, ".f16")
CS_SMALL_PTX(half, min, "min.f16")
CS_SMALL_PTX(half, max, "max.f16")
#else
CS_SMALL_PACK(half)
CS_SMALL_ORDER(half)
#endif

#endif
