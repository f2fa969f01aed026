/* What the math helpers share.
 *
 * Most of NVIDIA's OpenCL built-ins are CUDA's own, so with CS_PTX a helper is the built-in.
 * Elsewhere OpenCL allows several times CUDA's error, and a CPU driver cannot vectorise a loop of
 * work-items round a call, so the common functions are written out without loops or calls. Their
 * polynomials are least-squares fits at Chebyshev nodes, weighted by the effect on the result. */
#ifndef CUDASHIM_SERIES_CL
#define CUDASHIM_SERIES_CL

#include <cudashim/base.cl>

/* Ten times the major compute capability plus the minor; warp operations need 7.0 already. */
#ifndef CS_PTX_ARCH
#define CS_PTX_ARCH (CS_PTX ? 70 : 0)
#endif

#define CS_MATH CS_FUNCTION __attribute__((always_inline))

/* Where a product need not be exact. A driver with rough floats may have only a software fma. */
#if CS_ROUGH_FLOATS
#define CS_MAD(a, b, c) ((a) * (b) + (c))
#else
#define CS_MAD fma
#endif

/* Polynomials in x, constant term first. The last coefficient may itself be a polynomial. */
#define CS_POLY2(x, a, b) CS_MAD(b, x, a)
#define CS_POLY3(x, a, b, c) CS_MAD(CS_POLY2(x, b, c), x, a)
#define CS_POLY4(x, a, b, c, d) CS_MAD(CS_POLY3(x, b, c, d), x, a)
#define CS_POLY5(x, a, b, c, d, e) CS_MAD(CS_POLY4(x, b, c, d, e), x, a)
#define CS_POLY6(x, a, b, c, d, e, f) CS_MAD(CS_POLY5(x, b, c, d, e, f), x, a)
#define CS_POLY7(x, a, b, c, d, e, f, g) CS_MAD(CS_POLY6(x, b, c, d, e, f, g), x, a)
#define CS_POLY8(x, a, b, c, d, e, f, g, h) CS_MAD(CS_POLY7(x, b, c, d, e, f, g, h), x, a)
#define CS_POLY9(x, a, b, c, d, e, f, g, h, i) CS_MAD(CS_POLY8(x, b, c, d, e, f, g, h, i), x, a)
#define CS_POLY10(x, a, b, c, d, e, f, g, h, i, j)                                                 \
  CS_MAD(CS_POLY9(x, b, c, d, e, f, g, h, i, j), x, a)

/* Adding one of these rounds to an integer, which is then in the sum's low bits. */
#define CS_ROUNDERF 0x1.8p23f
#define CS_ROUNDER 0x1.8p52

/* Within an ulp or so. NVIDIA's compiler would not move inline PTX out of a loop. */
#define CS_ROUGH_RECIPROCALf(x) (CS_PTX ? native_recip(x) : 1 / (x))
#define CS_ROUGH_RECIPROCAL(x) (1 / (x))

/* PoCL's built-ins are macros, so a name is pasted at once and never passed on. */
#define CS_BUILT_IN(topic, name, T, f)                                                             \
  CS_MATH T cs_##topic##_##name##f(T x) { return name(x); }

/* A rarer float function, which is exact enough when worked out in double. */
#if CS_FP64 && !CS_PTX
#define CS_WIDENED(topic, name)                                                                    \
  CS_MATH float cs_##topic##_##name##f(float x) { return (float)name((double)x); }
#else
#define CS_WIDENED(topic, name)                                                                    \
  CS_MATH float cs_##topic##_##name##f(float x) { return name(x); }
#endif

#if CS_FP64
#define CS_DOUBLE_BUILT_IN(topic, name)                                                            \
  CS_MATH double cs_##topic##_##name(double x) { return name(x); }
#else
#define CS_DOUBLE_BUILT_IN(topic, name)
#endif

/* The magnitude of `value`, which must not be negative, with the sign of `sign`. */
CS_MATH float cs_with_sign(float value, float sign) {
  return as_float(as_uint(value) | (as_uint(sign) & 0x80000000u));
}

#endif
