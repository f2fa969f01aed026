/* Integer code that rounds to, and reads, any floating-point format narrower than float. It serves
 * the 16-bit types on the host, and the 8-bit types on both sides. */
#ifndef CUDASHIM_SMALL_FLOAT_ROUNDING_H
#define CUDASHIM_SMALL_FLOAT_ROUNDING_H
#pragma GCC system_header

#include <cudashim/qualifiers.h>

/* A template, so that a program's own function of the same signature is chosen over it. */
#define __CUDASHIM_SMALL template <int = 0> __host__ __device__ __forceinline__

enum __cudashim_rounding { __cudashim_rn, __cudashim_rz, __cudashim_ru, __cudashim_rd };

template <class __To, class __From>
__host__ __device__ __forceinline__ __To __cudashim_bits_as(const __From &__from) {
  __To __to;
  __builtin_memcpy((void *)&__to, &__from, sizeof __to);
  return __to;
}

/* The exponent and fraction fields for |x|, which is not NaN. An overflow shows as a large result.
 */
template <int __Fraction, int __Bias>
__host__ __device__ __forceinline__ unsigned __cudashim_round(float __x,
                                                              __cudashim_rounding __mode) {
  unsigned __bits = __cudashim_bits_as<unsigned>(__x), __size = __bits & 0x7fffffff;
  int __exponent = __size >> 23 ? int(__size >> 23) : 1, __below = 128 - __Bias - __exponent;
  unsigned __shift = 23 - __Fraction;
  if (__below > 0) {
    __size -= (__exponent - 1) << 23;
    __shift = __shift + __below > 25 ? 25 : __shift + __below;
  } else {
    __size -= (127 - __Bias) << 23;
  }
  if (__mode == __cudashim_rn)
    __size += (1u << (__shift - 1)) - 1 + (__size >> __shift & 1);
  else if (__mode == (__bits >> 31 ? __cudashim_rd : __cudashim_ru))
    __size += (1u << __shift) - 1;
  return __size >> __shift;
}

/* The value of these exponent and fraction fields, taken as a finite number. */
template <int __Fraction, int __Bias>
__host__ __device__ __forceinline__ float __cudashim_magnitude(unsigned __fields) {
  if (__Bias < 127 && __fields >> __Fraction == 0)
    return float(__fields) * __cudashim_bits_as<float>(unsigned(128 - __Bias - __Fraction) << 23);
  return __cudashim_bits_as<float>((__fields << (23 - __Fraction)) + ((127 - __Bias) << 23));
}

/* x as a float, rounded to odd: any rounding of that to fewer digits is the rounding of x. */
__CUDASHIM_SMALL float __cudashim_odd(double __x) {
  float __near = float(__x);
  if (__near == __x || __x != __x)
    return __near;
  bool __beyond = __builtin_fabs(__near) > __builtin_fabs(__x);
  return __cudashim_bits_as<float>((__cudashim_bits_as<unsigned>(__near) - __beyond) | 1);
}
__CUDASHIM_SMALL float __cudashim_odd(float __x) { return __x; }
__CUDASHIM_SMALL float __cudashim_odd(unsigned long long __x) {
  if (__x >> 24 == 0)
    return float(unsigned(__x));
  unsigned long long __lost = ~0ull >> 24 >> __builtin_clzll(__x);
  return float((__x & __lost ? __x | (__lost + 1) : __x) & ~__lost);
}
__CUDASHIM_SMALL float __cudashim_odd(long long __x) {
  return __x < 0 ? -__cudashim_odd(0ull - __x) : __cudashim_odd(0ull + __x);
}
__CUDASHIM_SMALL float __cudashim_odd(unsigned long __x) { return __cudashim_odd(0ull + __x); }
__CUDASHIM_SMALL float __cudashim_odd(long __x) { return __cudashim_odd(0ll + __x); }
__CUDASHIM_SMALL float __cudashim_odd(unsigned __x) { return __cudashim_odd(0ull + __x); }
__CUDASHIM_SMALL float __cudashim_odd(int __x) { return __cudashim_odd(0ll + __x); }

/* A whole number clamped to the type T. NaN gives 0, or the top bit alone in 64 bits. */
template <class __T> __host__ __device__ __forceinline__ __T __cudashim_clamped(float __x) {
  const bool __has_sign = __T(-1) < __T(1);
  const unsigned long long __top = 1ull << (8 * sizeof(__T) - 1);
  const __T __least = __has_sign ? __T(__top) : 0;
  if (__x != __x)
    return sizeof(__T) == 8 ? __T(__top) : 0;
  if (__x >= float(__top) * (__has_sign ? 1 : 2))
    return __T(~__least);
  return __x < float(__least) ? __least : __T(__x);
}

#endif
