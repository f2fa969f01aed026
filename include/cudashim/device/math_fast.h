/* The fast, approximate float intrinsics. Each is built from the GPU's six approximate
 * instructions as nvcc builds it, so on NVIDIA the results are nvcc's. */
#ifndef CUDASHIM_DEVICE_MATH_FAST_H
#define CUDASHIM_DEVICE_MATH_FAST_H
#pragma clang system_header

#include <cudashim/qualifiers.h>

/* The forms that flush subnormals are shorter. */
#if defined(__CUDASHIM_FAST_MATH__) || defined(__CUDASHIM_FTZ__)
#define __CUDASHIM_APPROX(name) __cs_approx_##name##_ftz
#else
#define __CUDASHIM_APPROX(name) __cs_approx_##name
#endif

__CUDASHIM_PURE_HELPER float __CUDASHIM_APPROX(exp2)(float);
__CUDASHIM_PURE_HELPER float __CUDASHIM_APPROX(log2)(float);
__CUDASHIM_PURE_HELPER float __CUDASHIM_APPROX(sin)(float);
__CUDASHIM_PURE_HELPER float __CUDASHIM_APPROX(cos)(float);
__CUDASHIM_PURE_HELPER float __CUDASHIM_APPROX(sqrt)(float);
__CUDASHIM_PURE_HELPER float __CUDASHIM_APPROX(rsqrt)(float);
__CUDASHIM_PURE_HELPER float __CUDASHIM_APPROX(divide)(float, float);
__CUDASHIM_PURE_HELPER float __cs_hyperbolic_fast_tanhf(float);

__CUDASHIM_DEVICE float __fdividef(float __x, float __y) {
  return __CUDASHIM_APPROX(divide)(__x, __y);
}
__CUDASHIM_DEVICE float __exp2f(float __x) { return __CUDASHIM_APPROX(exp2)(__x); }
__CUDASHIM_DEVICE float __expf(float __x) { return __exp2f(__x * 1.44269504f); }
__CUDASHIM_DEVICE float __exp10f(float __x) { return __exp2f(__x * 3.32192809f); }
__CUDASHIM_DEVICE float __log2f(float __x) { return __CUDASHIM_APPROX(log2)(__x); }
__CUDASHIM_DEVICE float __logf(float __x) { return __log2f(__x) * 0.693147181f; }
__CUDASHIM_DEVICE float __log10f(float __x) { return __log2f(__x) * 0.301029996f; }
__CUDASHIM_DEVICE float __powf(float __x, float __y) { return __exp2f(__y * __log2f(__x)); }
__CUDASHIM_DEVICE float __sinf(float __x) { return __CUDASHIM_APPROX(sin)(__x); }
__CUDASHIM_DEVICE float __cosf(float __x) { return __CUDASHIM_APPROX(cos)(__x); }
__CUDASHIM_DEVICE float __tanf(float __x) { return __fdividef(__sinf(__x), __cosf(__x)); }
__CUDASHIM_DEVICE float __tanhf(float __x) { return __cs_hyperbolic_fast_tanhf(__x); }
__CUDASHIM_DEVICE void __sincosf(float __x, float *__sine, float *__cosine) {
  *__sine = __sinf(__x);
  *__cosine = __cosf(__x);
}

#endif
