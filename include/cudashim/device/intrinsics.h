/* The integer, bit, rounding-mode and conversion intrinsics. */
#ifndef CUDASHIM_DEVICE_INTRINSICS_H
#define CUDASHIM_DEVICE_INTRINSICS_H
#pragma clang system_header

#include <cudashim/device/simd.h>
#include <cudashim/qualifiers.h>
#include <vector_types.h>

#define __CUDASHIM_REINTERPRET(name, To, From)                                                     \
  __CUDASHIM_DEVICE To name(From __x) { return __builtin_bit_cast(To, __x); }
__CUDASHIM_REINTERPRET(__float_as_int, int, float)
__CUDASHIM_REINTERPRET(__float_as_uint, unsigned, float)
__CUDASHIM_REINTERPRET(__int_as_float, float, int)
__CUDASHIM_REINTERPRET(__uint_as_float, float, unsigned)
__CUDASHIM_REINTERPRET(__double_as_longlong, long long, double)
__CUDASHIM_REINTERPRET(__longlong_as_double, double, long long)

__CUDASHIM_DEVICE int __double2hiint(double __x) { return int(__double_as_longlong(__x) >> 32); }
__CUDASHIM_DEVICE int __double2loint(double __x) { return int(__double_as_longlong(__x)); }
__CUDASHIM_DEVICE unsigned long long __cudashim_join(unsigned __high, unsigned __low) {
  return (unsigned long long)__high << 32 | __low;
}
__CUDASHIM_DEVICE double __hiloint2double(int __high, int __low) {
  return __builtin_bit_cast(double, __cudashim_join(__high, __low));
}

__CUDASHIM_DEVICE int __popc(unsigned __x) { return __builtin_popcount(__x); }
__CUDASHIM_DEVICE int __popcll(unsigned long long __x) { return __builtin_popcountll(__x); }
__CUDASHIM_DEVICE int __clz(int __x) { return __x ? __builtin_clz(__x) : 32; }
__CUDASHIM_DEVICE int __clzll(long long __x) { return __x ? __builtin_clzll(__x) : 64; }
__CUDASHIM_DEVICE int __ffs(int __x) { return __builtin_ffs(__x); }
__CUDASHIM_DEVICE int __ffsll(long long __x) { return __builtin_ffsll(__x); }
__CUDASHIM_DEVICE unsigned __brev(unsigned __x) { return __builtin_bitreverse32(__x); }
__CUDASHIM_DEVICE unsigned long long __brevll(unsigned long long __x) {
  return __builtin_bitreverse64(__x);
}
__CUDASHIM_DEVICE unsigned short __nv_bswap16(unsigned short __x) { return __builtin_bswap16(__x); }
__CUDASHIM_DEVICE unsigned __nv_bswap32(unsigned __x) { return __builtin_bswap32(__x); }
__CUDASHIM_DEVICE unsigned long long __nv_bswap64(unsigned long long __x) {
  return __builtin_bswap64(__x);
}

#define __CUDASHIM_BITS3(name, helper)                                                             \
  __CUDASHIM_PURE_HELPER unsigned helper(unsigned, unsigned, unsigned);                            \
  __CUDASHIM_DEVICE unsigned name(unsigned __x, unsigned __y, unsigned __control) {                \
    return helper(__x, __y, __control);                                                            \
  }
__CUDASHIM_BITS3(__byte_perm, __cs_bits_permute)
__CUDASHIM_BITS3(__funnelshift_l, __cs_bits_funnel_left)
__CUDASHIM_BITS3(__funnelshift_r, __cs_bits_funnel_right)
__CUDASHIM_DEVICE unsigned __funnelshift_lc(unsigned __low, unsigned __high, unsigned __shift) {
  return __shift < 32 ? __funnelshift_l(__low, __high, __shift) : __low;
}
__CUDASHIM_DEVICE unsigned __funnelshift_rc(unsigned __low, unsigned __high, unsigned __shift) {
  return __shift < 32 ? __funnelshift_r(__low, __high, __shift) : __high;
}

/* The position of the offset'th set bit, counting up from `base`, or down for a negative offset. */
__CUDASHIM_DEVICE unsigned __fns(unsigned __mask, unsigned __base, int __offset) {
  if (__offset == 0)
    return __base < 32 && __mask >> __base & 1 ? __base : ~0u;
  int __step = __offset < 0 ? -1 : 1;
  for (unsigned __at = __base; __at < 32; __at += __step) {
    __offset -= __mask >> __at & 1 ? __step : 0;
    if (__offset == 0)
      return __at;
  }
  return ~0u;
}

__CUDASHIM_PURE_HELPER long long __cs_bits_high_product(long long, long long);
__CUDASHIM_PURE_HELPER unsigned long long __cs_bits_high_product_unsigned(unsigned long long,
                                                                          unsigned long long);
__CUDASHIM_DEVICE long long __mul64hi(long long __x, long long __y) {
  return __cs_bits_high_product(__x, __y);
}
__CUDASHIM_DEVICE unsigned long long __umul64hi(unsigned long long __x, unsigned long long __y) {
  return __cs_bits_high_product_unsigned(__x, __y);
}
__CUDASHIM_DEVICE int __mulhi(int __x, int __y) { return int((long long)__x * __y >> 32); }
__CUDASHIM_DEVICE unsigned __umulhi(unsigned __x, unsigned __y) {
  return unsigned((unsigned long long)__x * __y >> 32);
}
__CUDASHIM_DEVICE int __mul24(int __x, int __y) {
  return int(unsigned(int(unsigned(__x) << 8) >> 8) * unsigned(int(unsigned(__y) << 8) >> 8));
}
__CUDASHIM_DEVICE unsigned __umul24(unsigned __x, unsigned __y) {
  return (__x & 0xffffff) * (__y & 0xffffff);
}

#define __CUDASHIM_AVERAGES(u, T)                                                                  \
  __CUDASHIM_DEVICE T __##u##hadd(T __x, T __y) { return (__x & __y) + ((__x ^ __y) >> 1); }       \
  __CUDASHIM_DEVICE T __##u##rhadd(T __x, T __y) { return (__x | __y) - ((__x ^ __y) >> 1); }      \
  __CUDASHIM_DEVICE unsigned __##u##sad(T __x, T __y, unsigned __sum) {                            \
    return __sum + (__x > __y ? unsigned(__x) - __y : unsigned(__y) - __x);                        \
  }
__CUDASHIM_AVERAGES(, int)
__CUDASHIM_AVERAGES(u, unsigned)

#define __CUDASHIM_DOT(name, helper, T, First, Second)                                             \
  __CUDASHIM_PURE_HELPER T helper(T, T, T);                                                        \
  __CUDASHIM_DEVICE T name(T __x, T __y, T __sum) { return helper(__x, __y, __sum); }              \
  __CUDASHIM_DEVICE T name(First __x, Second __y, T __sum) {                                       \
    return helper(__builtin_bit_cast(T, __x), __builtin_bit_cast(T, __y), __sum);                  \
  }
__CUDASHIM_DOT(__dp4a, __cs_bits_dot4, int, char4, char4)
__CUDASHIM_DOT(__dp4a, __cs_bits_dot4_unsigned, unsigned, uchar4, uchar4)
__CUDASHIM_DOT(__dp2a_lo, __cs_bits_dot2_low, int, short2, char4)
__CUDASHIM_DOT(__dp2a_lo, __cs_bits_dot2_low_unsigned, unsigned, ushort2, uchar4)
__CUDASHIM_DOT(__dp2a_hi, __cs_bits_dot2_high, int, short2, char4)
__CUDASHIM_DOT(__dp2a_hi, __cs_bits_dot2_high_unsigned, unsigned, ushort2, uchar4)

__CUDASHIM_PURE_HELPER float __cs_convert_saturate(float);
__CUDASHIM_DEVICE float __saturatef(float __x) { return __cs_convert_saturate(__x); }

/* __NAME is __cs_TOPIC_NAME. The optimiser cannot see into a helper, so nothing is fused. */
#define __CUDASHIM_ROUNDED1(topic, name, To, From)                                                 \
  __CUDASHIM_PURE_HELPER To __cs_##topic##_##name(From);                                           \
  __CUDASHIM_DEVICE To __##name(From __x) { return __cs_##topic##_##name(__x); }
#define __CUDASHIM_ROUNDED2(name, T)                                                               \
  __CUDASHIM_PURE_HELPER T __cs_rounding_##name(T, T);                                             \
  __CUDASHIM_DEVICE T __##name(T __x, T __y) { return __cs_rounding_##name(__x, __y); }
#define __CUDASHIM_ROUNDED3(name, helper, T)                                                       \
  __CUDASHIM_PURE_HELPER T helper(T, T, T);                                                        \
  __CUDASHIM_DEVICE T name(T __x, T __y, T __z) { return helper(__x, __y, __z); }

#define __CUDASHIM_ROUNDED(p, T, real, mode)                                                       \
  __CUDASHIM_ROUNDED2(p##add_##mode, T)                                                            \
  __CUDASHIM_ROUNDED2(p##mul_##mode, T)                                                            \
  __CUDASHIM_ROUNDED2(p##div_##mode, T)                                                            \
  __CUDASHIM_ROUNDED1(rounding, p##rcp_##mode, T, T)                                               \
  __CUDASHIM_ROUNDED1(rounding, p##sqrt_##mode, T, T)                                              \
  __CUDASHIM_DEVICE T __##p##sub_##mode(T __x, T __y) { return __##p##add_##mode(__x, -__y); }     \
  __CUDASHIM_ROUNDED1(convert, real##2int_##mode, int, T)                                          \
  __CUDASHIM_ROUNDED1(convert, real##2uint_##mode, unsigned, T)                                    \
  __CUDASHIM_ROUNDED1(convert, real##2ll_##mode, long long, T)                                     \
  __CUDASHIM_ROUNDED1(convert, real##2ull_##mode, unsigned long long, T)                           \
  __CUDASHIM_ROUNDED1(convert, ll2##real##_##mode, T, long long)                                   \
  __CUDASHIM_ROUNDED1(convert, ull2##real##_##mode, T, unsigned long long)

#define __CUDASHIM_ROUNDING_MODE(mode)                                                             \
  __CUDASHIM_ROUNDED(f, float, float, mode)                                                        \
  __CUDASHIM_ROUNDED(d, double, double, mode)                                                      \
  __CUDASHIM_ROUNDED3(__fmaf_##mode, __cs_rounding_ffma_##mode, float)                             \
  __CUDASHIM_ROUNDED3(__fmaf_ieee_##mode, __cs_rounding_ffma_##mode, float)                        \
  __CUDASHIM_ROUNDED3(__fma_##mode, __cs_rounding_dfma_##mode, double)                             \
  __CUDASHIM_ROUNDED1(convert, int2float_##mode, float, int)                                       \
  __CUDASHIM_ROUNDED1(convert, uint2float_##mode, float, unsigned)                                 \
  __CUDASHIM_ROUNDED1(convert, double2float_##mode, float, double)
__CUDASHIM_ROUNDING_MODE(rn)
__CUDASHIM_ROUNDING_MODE(rz)
__CUDASHIM_ROUNDING_MODE(ru)
__CUDASHIM_ROUNDING_MODE(rd)

__CUDASHIM_ROUNDED1(rounding, frsqrt_rn, float, float)
__CUDASHIM_DEVICE double __int2double_rn(int __x) { return __x; }
__CUDASHIM_DEVICE double __uint2double_rn(unsigned __x) { return __x; }

#endif
