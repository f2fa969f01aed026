/* The math functions whose results are exact in both CUDA and OpenCL. */
#ifndef CUDASHIM_EXACT_CL
#define CUDASHIM_EXACT_CL

#include <cudashim/series.cl>

#define CS_EXACT_FUNCTIONS(T, f)                                                                   \
  CS_BUILT_IN(exact, logb, T, f)                                                                   \
  CS_MATH T cs_exact_fmod##f(T x, T y) { return fmod(x, y); }                                      \
  CS_MATH T cs_exact_remainder##f(T x, T y) { return remainder(x, y); }                            \
  CS_MATH T cs_exact_nextafter##f(T x, T y) { return nextafter(x, y); }                            \
  CS_MATH T cs_exact_ldexp##f(T x, uint n) { return ldexp(x, (int)n); }                            \
  CS_MATH uint cs_exact_ilogb##f(T x) { return x == 0 || x != x ? INT_MIN : ilogb(x); }            \
  CS_MATH T cs_exact_mantissa##f(T x) {                                                            \
    int exponent;                                                                                  \
    return frexp(x, &exponent);                                                                    \
  }                                                                                                \
  CS_MATH uint cs_exact_exponent##f(T x) {                                                         \
    int exponent;                                                                                  \
    frexp(x, &exponent);                                                                           \
    return exponent;                                                                               \
  }                                                                                                \
  /* CUDA keeps three bits, and OpenCL at least seven. */                                          \
  CS_MATH uint cs_exact_quotient##f(T x, T y) {                                                    \
    int quotient;                                                                                  \
    remquo(x, y, &quotient);                                                                       \
    return quotient % 8;                                                                           \
  }

CS_EXACT_FUNCTIONS(float, f)
#if CS_FP64
CS_EXACT_FUNCTIONS(double, )
#endif

#endif
