/* The math functions that CUDA adds to C's, and the system headers that every .cu file sees.
 *
 * Those that CUDA also has on the host are written once for both sides, or use the C library's long
 * double functions there. */
#ifndef CUDASHIM_DEVICE_MATH_H
#define CUDASHIM_DEVICE_MATH_H
#pragma clang system_header

#include <cudashim/device/math_standard.h>

#include <cmath>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define __CUDASHIM_BOTH __CUDASHIM_REPLACEABLE __host__ __device__
#define __CUDASHIM_EXTRA __CUDASHIM_REPLACEABLE __device__
#ifdef __CUDA_ARCH__
#define __CUDASHIM_SIDE(device, host) device
#else
#define __CUDASHIM_SIDE(device, host) host
#endif

#define __CUDASHIM_ORDER(prefix, Result, First, Second)                                            \
  __CUDASHIM_BOTH Result prefix##min(First __x, Second __y) {                                      \
    return (Result)__x < (Result)__y ? (Result)__x : (Result)__y;                                  \
  }                                                                                                \
  __CUDASHIM_BOTH Result prefix##max(First __x, Second __y) {                                      \
    return (Result)__x > (Result)__y ? (Result)__x : (Result)__y;                                  \
  }
#define __CUDASHIM_ORDERS(T)                                                                       \
  __CUDASHIM_ORDER(, T, T, T)                                                                      \
  __CUDASHIM_ORDER(, unsigned T, unsigned T, unsigned T)                                           \
  __CUDASHIM_ORDER(, unsigned T, T, unsigned T)                                                    \
  __CUDASHIM_ORDER(, unsigned T, unsigned T, T)
__CUDASHIM_ORDERS(int)
__CUDASHIM_ORDERS(long)
__CUDASHIM_ORDERS(long long)
__CUDASHIM_ORDER(u, unsigned, unsigned, unsigned)
__CUDASHIM_ORDER(ll, long long, long long, long long)
__CUDASHIM_ORDER(ull, unsigned long long, unsigned long long, unsigned long long)

#define __CUDASHIM_REAL_ORDER(Result, First, Second)                                               \
  __CUDASHIM_BOTH Result min(First __x, Second __y) { return fmin(Result(__x), Result(__y)); }     \
  __CUDASHIM_BOTH Result max(First __x, Second __y) { return fmax(Result(__x), Result(__y)); }
__CUDASHIM_REAL_ORDER(float, float, float)
__CUDASHIM_REAL_ORDER(double, double, double)
__CUDASHIM_REAL_ORDER(double, float, double)
__CUDASHIM_REAL_ORDER(double, double, float)

#include <cudashim/device/math_host.h>

/* A function of one argument: helpers on the device, __cudashim_host_NAME on the host. */
#define __CUDASHIM_ADDED(name, single, wide)                                                       \
  __CUDASHIM_PURE_HELPER float single(float);                                                      \
  __CUDASHIM_PURE_HELPER double wide(double);                                                      \
  __CUDASHIM_BOTH float name##f(float __x) {                                                       \
    return (float)__CUDASHIM_SIDE(single, __cudashim_host_##name)(__x);                            \
  }                                                                                                \
  __CUDASHIM_BOTH float name(float __x) { return name##f<>(__x); }                                 \
  __CUDASHIM_BOTH double name(double __x) {                                                        \
    return (double)__CUDASHIM_SIDE(wide, __cudashim_host_##name)(__x);                             \
  }
#define __CUDASHIM_ADDED_IN(topic, name)                                                           \
  __CUDASHIM_ADDED(name, __cs_##topic##_##name##f, __cs_##topic##_##name)
__CUDASHIM_ADDED(rsqrt, __CUDASHIM_APPROX(rsqrt), __cs_root_rsqrt)
__CUDASHIM_ADDED_IN(root, rcbrt)
__CUDASHIM_ADDED_IN(trig, sinpi)
__CUDASHIM_ADDED_IN(trig, cospi)
__CUDASHIM_ADDED_IN(erf, erfcx)
__CUDASHIM_ADDED_IN(erf, normcdf)
__CUDASHIM_ADDED_IN(probit, erfinv)
__CUDASHIM_ADDED_IN(probit, erfcinv)
__CUDASHIM_ADDED_IN(probit, normcdfinv)

#define __CUDASHIM_SINCOSPI(name, T)                                                               \
  __CUDASHIM_BOTH void name(T __x, T *__sine, T *__cosine) {                                       \
    *__sine = sinpi<>(__x);                                                                        \
    *__cosine = cospi<>(__x);                                                                      \
  }
__CUDASHIM_SINCOSPI(sincospif, float)
__CUDASHIM_SINCOSPI(sincospi, float)
__CUDASHIM_SINCOSPI(sincospi, double)

/* The C library has these on the host, without the float overloads. */
__CUDASHIM_HELPERS1(exp, exp10)
__CUDASHIM_DEVICE float exp10f(float __x) { return __CUDASHIM_HASTY(exp, exp10f)(__x); }
__CUDASHIM_DEVICE double exp10(double __x) { return __cs_exp_exp10(__x); }
__CUDASHIM_BOTH float exp10(float __x) { return exp10f(__x); }

/* The sine's bits are the result's lower half, and the cosine's its upper. */
__CUDASHIM_PURE_HELPER unsigned long __cs_trig_sincosf(float);
__CUDASHIM_DEVICE void sincosf(float __x, float *__sine, float *__cosine) {
#ifdef __CUDASHIM_FAST_MATH__
  __sincosf(__x, __sine, __cosine);
#else
  unsigned long __both = __cs_trig_sincosf(__x);
  *__sine = __builtin_bit_cast(float, unsigned(__both));
  *__cosine = __builtin_bit_cast(float, unsigned(__both >> 32));
#endif
}
__CUDASHIM_DEVICE void sincos(double __x, double *__sine, double *__cosine) {
  *__sine = sin(__x);
  *__cosine = cos(__x);
}
__CUDASHIM_BOTH void sincos(float __x, float *__sine, float *__cosine) {
  sincosf(__x, __sine, __cosine);
}

#define __CUDASHIM_BESSEL(kind)                                                                    \
  __CUDASHIM_PURE_HELPER float __cs_bessel_##kind##nf(int, float);                                 \
  __CUDASHIM_PURE_HELPER double __cs_bessel_##kind##n(int, double);                                \
  __CUDASHIM_DEVICE float kind##nf(int __n, float __x) {                                           \
    return __cs_bessel_##kind##nf(__n, __x);                                                       \
  }                                                                                                \
  __CUDASHIM_DEVICE double kind##n(int __n, double __x) {                                          \
    return __cs_bessel_##kind##n(__n, __x);                                                        \
  }                                                                                                \
  __CUDASHIM_BOTH float kind##n(int __n, float __x) { return kind##nf(__n, __x); }                 \
  __CUDASHIM_BESSEL_ORDER(kind, 0)                                                                 \
  __CUDASHIM_BESSEL_ORDER(kind, 1)
#define __CUDASHIM_BESSEL_ORDER(kind, n)                                                           \
  __CUDASHIM_DEVICE float kind##n##f(float __x) {                                                  \
    return __CUDASHIM_BESSEL_CALL(kind, f)(n, __x);                                                \
  }                                                                                                \
  __CUDASHIM_DEVICE double kind##n(double __x) { return __CUDASHIM_BESSEL_CALL(kind, )(n, __x); }  \
  __CUDASHIM_BOTH float kind##n(float __x) { return kind##n##f(__x); }
#define __CUDASHIM_BESSEL_CALL(kind, f) __cs_bessel_##kind##n##f
__CUDASHIM_BESSEL(j)
__CUDASHIM_BESSEL(y)

/* The rest exist on the device alone. */
#define __CUDASHIM_MODIFIED_BESSEL(name)                                                           \
  __CUDASHIM_HELPERS1(bessel, name)                                                                \
  __CUDASHIM_EXTRA float cyl_bessel_##name##f(float __x) { return __cs_bessel_##name##f(__x); }    \
  __CUDASHIM_EXTRA float cyl_bessel_##name(float __x) { return __cs_bessel_##name##f(__x); }       \
  __CUDASHIM_EXTRA double cyl_bessel_##name(double __x) { return __cs_bessel_##name(__x); }
__CUDASHIM_MODIFIED_BESSEL(i0)
__CUDASHIM_MODIFIED_BESSEL(i1)

__CUDASHIM_EXTRA float fdividef(float __x, float __y) {
#ifdef __CUDASHIM_FAST_MATH__
  return __fdividef(__x, __y);
#else
  return __x / __y;
#endif
}
__CUDASHIM_EXTRA double fdivide(double __x, double __y) { return __x / __y; }

/* The length of a vector, or its reciprocal. A power of two first brings the largest element to
 * where squares neither overflow nor vanish. */
template <bool __Reciprocal, class __T>
__CUDASHIM_DEVICE __T __cudashim_norm(int __count, const __T *__elements) {
  const __T __far = sizeof(__T) == 4 ? __T(1ull << 50) : __T(1e150);
  const __T __step = sizeof(__T) == 4 ? __T(1ull << 45) * __T(1ull << 45)
                                      : __T(__builtin_bit_cast(double, (1023ull + 600) << 52));
  __T __largest = 0, __sum = 0, __lost = 0;
  for (int __i = 0; __i < __count; __i++)
    __largest = fmax(__largest, fabs(__elements[__i]));
  __T __scale = __largest > __far ? 1 / __step : __largest < 1 / __far ? __step : 1;
  for (int __i = 0; __i < __count; __i++) {
    __T __x = __elements[__i] * __scale, __next = fma(__x, __x, __sum);
    __lost += __x * __x > __sum ? fma(__x, __x, -__next) + __sum : fma(__x, __x, __sum - __next);
    __sum = __next;
  }
  if (__builtin_isinf(__largest)) /* Even beside a NaN. */
    __sum = __largest;
  if (__Reciprocal) {
    __T __r = rsqrt<>(__sum), __error = fma(-__lost * __r, __r, fma(-__sum * __r, __r, __T(1)));
    return (!__builtin_isnan(__error) ? fma(__error / 2, __r, __r) : __r) * __scale;
  }
  return sqrt(__sum) * (__largest > __far ? __step : __largest < 1 / __far ? 1 / __step : 1);
}

#define __CUDASHIM_NORM(name, reciprocal, T, parameters, ...)                                      \
  __CUDASHIM_EXTRA T name parameters {                                                             \
    const T __elements[] = {__VA_ARGS__};                                                          \
    return __cudashim_norm<reciprocal>(sizeof __elements / sizeof(T), __elements);                 \
  }
#define __CUDASHIM_NORMS(r, reciprocal, T, f)                                                      \
  __CUDASHIM_NORM(r##norm3d##f, reciprocal, T, (T __x, T __y, T __z), __x, __y, __z)               \
  __CUDASHIM_NORM(r##norm4d##f, reciprocal, T, (T __x, T __y, T __z, T __w), __x, __y, __z, __w)   \
  __CUDASHIM_EXTRA T r##norm##f(int __count, const T *__elements) {                                \
    return __cudashim_norm<reciprocal>(__count, __elements);                                       \
  }
__CUDASHIM_NORMS(, false, float, f)
__CUDASHIM_NORMS(, false, double, )
__CUDASHIM_NORMS(r, true, float, f)
__CUDASHIM_NORMS(r, true, double, )
__CUDASHIM_HELPERS2(root, rhypot)
__CUDASHIM_EXTRA float rhypotf(float __x, float __y) { return __cs_root_rhypotf(__x, __y); }
__CUDASHIM_EXTRA double rhypot(double __x, double __y) { return __cs_root_rhypot(__x, __y); }

/* The C library's older and inner names for classification, which CUDA also has. */
#define __CUDASHIM_CLASSIFY(name, builtin)                                                         \
  __CUDASHIM_DEVICE int name##f(float __x) { return builtin(__x); }                                \
  __CUDASHIM_DEVICE int name(double __x) { return builtin(__x); }
__CUDASHIM_CLASSIFY(__isnan, __builtin_isnan)
__CUDASHIM_CLASSIFY(__isinf, __builtin_isinf)
__CUDASHIM_CLASSIFY(__finite, __builtin_isfinite)
__CUDASHIM_CLASSIFY(__signbit, __builtin_signbit)
__CUDASHIM_CLASSIFY(finite, __builtin_isfinite)
__CUDASHIM_DEVICE int isnanf(float __x) { return __isnanf(__x); }
__CUDASHIM_DEVICE int isinff(float __x) { return __isinff(__x); }

#endif
