/* The C and C++ math library on the device.
 *
 * This comes before any system header. The C++ library's float overloads are constexpr, which clang
 * takes to mean __host__ __device__ unless a __device__ function of the same signature is already
 * declared in a system header. Classification (isnan and its kin), abs of a floating-point value
 * and the overloads for mixed arguments are left to the C++ library, whose forms serve both sides.
 */
#ifndef CUDASHIM_DEVICE_MATH_STANDARD_H
#define CUDASHIM_DEVICE_MATH_STANDARD_H
#pragma clang system_header

#include <cudashim/device/math_fast.h>

/* Is int for an integer type, and nothing for any other. */
template <bool> struct __cudashim_when {};
template <> struct __cudashim_when<true> {
  typedef int type;
};
template <class __T> using __cudashim_integer = typename __cudashim_when<__is_integral(__T)>::type;

/* Starts a definition that gives way to a program's own, which nvcc allows for many names: an
 * ordinary function is chosen over a template. */
#define __CUDASHIM_REPLACEABLE                                                                     \
  template <int = 0> static __inline__ __attribute__((always_inline, nodebug))

#define __CUDASHIM_EXPORT(name)                                                                    \
  namespace std {                                                                                  \
  using ::name;                                                                                    \
  using ::name##f;                                                                                 \
  }

/* Defines name(float), namef(float), name(double) and name(integer), from two expressions of __x.
 */
#define __CUDASHIM_UNARY(single_type, wide_type, name, single, wide)                               \
  __CUDASHIM_DEVICE single_type name##f(float __x) { return single; }                              \
  __CUDASHIM_DEVICE single_type name(float __x) { return name##f(__x); }                           \
  __CUDASHIM_DEVICE wide_type name(double __x) { return wide; }                                    \
  template <class __T, __cudashim_integer<__T> = 0> __CUDASHIM_DEVICE wide_type name(__T __x) {    \
    return name(double(__x));                                                                      \
  }                                                                                                \
  __CUDASHIM_EXPORT(name)

#define __CUDASHIM_BINARY(name, single, wide)                                                      \
  __CUDASHIM_DEVICE float name##f(float __x, float __y) { return single; }                         \
  __CUDASHIM_DEVICE float name(float __x, float __y) { return name##f(__x, __y); }                 \
  __CUDASHIM_DEVICE double name(double __x, double __y) { return wide; }                           \
  __CUDASHIM_EXPORT(name)

#define __CUDASHIM_HELPERS1(topic, name)                                                           \
  __CUDASHIM_PURE_HELPER float __cs_##topic##_##name##f(float);                                    \
  __CUDASHIM_PURE_HELPER double __cs_##topic##_##name(double);
#define __CUDASHIM_HELPERS2(topic, name)                                                           \
  __CUDASHIM_PURE_HELPER float __cs_##topic##_##name##f(float, float);                             \
  __CUDASHIM_PURE_HELPER double __cs_##topic##_##name(double, double);

#define __CUDASHIM_BUILTIN1(name)                                                                  \
  __CUDASHIM_UNARY(float, double, name, __builtin_##name##f(__x), __builtin_##name(__x))
#define __CUDASHIM_BUILTIN2(name)                                                                  \
  __CUDASHIM_BINARY(name, __builtin_##name##f(__x, __y), __builtin_##name(__x, __y))
#define __CUDASHIM_HELPED1(topic, name)                                                            \
  __CUDASHIM_HELPERS1(topic, name)                                                                 \
  __CUDASHIM_UNARY(float, double, name, __cs_##topic##_##name##f(__x), __cs_##topic##_##name(__x))
#define __CUDASHIM_HELPED2(topic, name)                                                            \
  __CUDASHIM_HELPERS2(topic, name)                                                                 \
  __CUDASHIM_BINARY(name, __cs_##topic##_##name##f(__x, __y), __cs_##topic##_##name(__x, __y))

/* --use_fast_math turns these float functions into their intrinsics. */
#ifdef __CUDASHIM_FAST_MATH__
#define __CUDASHIM_HASTY(topic, name) __##name
#else
#define __CUDASHIM_HASTY(topic, name) __cs_##topic##_##name
#endif
#define __CUDASHIM_HASTY1(topic, name)                                                             \
  __CUDASHIM_HELPERS1(topic, name)                                                                 \
  __CUDASHIM_UNARY(float, double, name, __CUDASHIM_HASTY(topic, name##f)(__x),                     \
                   __cs_##topic##_##name(__x))

__CUDASHIM_BUILTIN1(ceil)
__CUDASHIM_BUILTIN1(fabs)
__CUDASHIM_BUILTIN1(floor)
__CUDASHIM_BUILTIN1(rint)
__CUDASHIM_BUILTIN1(round)
__CUDASHIM_BUILTIN1(trunc)
__CUDASHIM_BUILTIN2(copysign)
__CUDASHIM_BUILTIN2(fmax)
__CUDASHIM_BUILTIN2(fmin)
__CUDASHIM_UNARY(float, double, nearbyint, rint(__x), rint(__x))
__CUDASHIM_UNARY(long, long, lrint, (long)rint(__x), (long)rint(__x))
__CUDASHIM_UNARY(long, long, lround, (long)round(__x), (long)round(__x))
__CUDASHIM_UNARY(long long, long long, llrint, lrint(__x), lrint(__x))
__CUDASHIM_UNARY(long long, long long, llround, lround(__x), lround(__x))
__CUDASHIM_BINARY(fdim, __x <= __y ? 0 : __x - __y, __x <= __y ? 0 : __x - __y)

#if defined(__CUDASHIM_APPROX_SQRT__)
__CUDASHIM_UNARY(float, double, sqrt, __CUDASHIM_APPROX(sqrt)(__x), __builtin_sqrt(__x))
#else
__CUDASHIM_BUILTIN1(sqrt)
#endif

__CUDASHIM_HASTY1(exp, exp)
__CUDASHIM_HASTY1(log, log)
__CUDASHIM_HASTY1(log, log2)
__CUDASHIM_HASTY1(log, log10)
__CUDASHIM_HASTY1(trig, sin)
__CUDASHIM_HASTY1(trig, cos)
__CUDASHIM_HASTY1(trig, tan)
__CUDASHIM_HASTY1(hyperbolic, tanh)
__CUDASHIM_HELPED1(hyperbolic, sinh)
__CUDASHIM_HELPED1(hyperbolic, cosh)
__CUDASHIM_HELPED1(hyperbolic, asinh)
__CUDASHIM_HELPED1(hyperbolic, acosh)
__CUDASHIM_HELPED1(hyperbolic, atanh)
__CUDASHIM_HELPED1(exp, exp2)
__CUDASHIM_HELPED1(exp, expm1)
__CUDASHIM_HELPED1(log, log1p)
__CUDASHIM_HELPED1(arc, asin)
__CUDASHIM_HELPED1(arc, acos)
__CUDASHIM_HELPED1(arc, atan)
__CUDASHIM_HELPED2(arc, atan2)
__CUDASHIM_HELPED1(erf, erf)
__CUDASHIM_HELPED1(erf, erfc)
__CUDASHIM_HELPED1(gamma, lgamma)
__CUDASHIM_HELPED1(gamma, tgamma)
__CUDASHIM_HELPED1(root, cbrt)
__CUDASHIM_HELPED2(root, hypot)
__CUDASHIM_HELPED1(exact, logb)
__CUDASHIM_HELPED2(exact, fmod)
__CUDASHIM_HELPED2(exact, remainder)
__CUDASHIM_HELPED2(exact, nextafter)

/* A square, the commonest power by far, is one correctly rounded multiplication. */
#define __CUDASHIM_POWER(general)                                                                  \
  __builtin_constant_p(__y) && __y == 2 ? __x *__x : general(__x, __y)
__CUDASHIM_HELPERS2(pow, pow)
__CUDASHIM_BINARY(pow, __CUDASHIM_POWER(__CUDASHIM_HASTY(pow, powf)),
                  __CUDASHIM_POWER(__cs_pow_pow))

__CUDASHIM_PURE_HELPER int __cs_exact_ilogbf(float);
__CUDASHIM_PURE_HELPER int __cs_exact_ilogb(double);
__CUDASHIM_UNARY(int, int, ilogb, __cs_exact_ilogbf(__x), __cs_exact_ilogb(__x))

/* The functions with other signatures. `suffix` is that of the helpers for the type, and `f` that
 * of the names to define. */
#define __CUDASHIM_IRREGULAR(T, suffix, f)                                                         \
  __CUDASHIM_PURE_HELPER T __cs_exact_ldexp##suffix(T, int);                                       \
  __CUDASHIM_PURE_HELPER T __cs_exact_mantissa##suffix(T);                                         \
  __CUDASHIM_PURE_HELPER int __cs_exact_exponent##suffix(T);                                       \
  __CUDASHIM_PURE_HELPER int __cs_exact_quotient##suffix(T, T);                                    \
  __CUDASHIM_DEVICE T fma##f(T __x, T __y, T __z) { return __builtin_fma##suffix(__x, __y, __z); } \
  __CUDASHIM_DEVICE T ldexp##f(T __x, int __n) { return __cs_exact_ldexp##suffix(__x, __n); }      \
  __CUDASHIM_DEVICE T scalbn##f(T __x, int __n) { return ldexp##f(__x, __n); }                     \
  __CUDASHIM_DEVICE T scalbln##f(T __x, long __n) {                                                \
    return ldexp##f(__x, __n < -9999 ? -9999 : __n > 9999 ? 9999 : int(__n));                      \
  }                                                                                                \
  __CUDASHIM_DEVICE T frexp##f(T __x, int *__exponent) {                                           \
    *__exponent = __cs_exact_exponent##suffix(__x);                                                \
    return __cs_exact_mantissa##suffix(__x);                                                       \
  }                                                                                                \
  __CUDASHIM_DEVICE T modf##f(T __x, T *__whole) {                                                 \
    *__whole = trunc(__x);                                                                         \
    return copysign(__x == trunc(__x) ? T(0) : __x - trunc(__x), __x);                             \
  }                                                                                                \
  __CUDASHIM_DEVICE T remquo##f(T __x, T __y, int *__quotient) {                                   \
    *__quotient = __cs_exact_quotient##suffix(__x, __y);                                           \
    return remainder(__x, __y);                                                                    \
  }
__CUDASHIM_IRREGULAR(float, f, f)
__CUDASHIM_IRREGULAR(float, f, )
__CUDASHIM_IRREGULAR(double, , )

#define __CUDASHIM_INTEGER_FIRST(name, second)                                                     \
  template <class __T, __cudashim_integer<__T> = 0>                                                \
  __CUDASHIM_DEVICE double name(__T __x, second __y) {                                             \
    return name(double(__x), __y);                                                                 \
  }                                                                                                \
  __CUDASHIM_EXPORT(name)
__CUDASHIM_INTEGER_FIRST(ldexp, int)
__CUDASHIM_INTEGER_FIRST(scalbn, int)
__CUDASHIM_INTEGER_FIRST(scalbln, long)
__CUDASHIM_INTEGER_FIRST(frexp, int *)
__CUDASHIM_EXPORT(fma)
__CUDASHIM_EXPORT(modf)
__CUDASHIM_EXPORT(remquo)

__CUDASHIM_DEVICE float nanf(const char *) { return __builtin_nanf(""); }
__CUDASHIM_DEVICE double nan(const char *) { return __builtin_nan(""); }
__CUDASHIM_EXPORT(nan)

/* The most negative value is its own magnitude, as on the GPU. */
#define __CUDASHIM_ABS(name, T)                                                                    \
  __CUDASHIM_REPLACEABLE __device__ T name(T __x) {                                                \
    return __x < 0 ? (T)(0 - (unsigned T)__x) : __x;                                               \
  }                                                                                                \
  namespace std {                                                                                  \
  using ::name;                                                                                    \
  }
__CUDASHIM_ABS(abs, int)
__CUDASHIM_ABS(abs, long)
__CUDASHIM_ABS(abs, long long)
__CUDASHIM_ABS(labs, long)
__CUDASHIM_ABS(llabs, long long)

#endif
