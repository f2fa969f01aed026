/* The gamma function and its logarithm. */
#ifndef CUDASHIM_GAMMA_CL
#define CUDASHIM_GAMMA_CL

#include <cudashim/series.cl>

CS_WIDENED(gamma, lgamma)
CS_DOUBLE_BUILT_IN(gamma, lgamma)

#if CS_FP64
/* PoCL loses the digits of a subnormal result and the sign of a zero one. */
CS_MATH double cs_gamma_tgamma(double x) {
  double divisor = 1;
  for (; !CS_PTX && x < -170 && x > -190; x++)
    divisor *= x;
  double result = tgamma(x) / divisor;
  if (divisor != 1)
    return result;
  return result != 0 ? result : floor(x / 2) == floor(x) / 2 ? 0.0 : -0.0;
}
#endif

CS_MATH float cs_gamma_tgammaf(float x) {
#if CS_FP64 && !CS_PTX
  return (float)cs_gamma_tgamma(x);
#else
  float result = tgamma(x);
  return CS_PTX || result != 0 ? result : floor(x / 2) == floor(x) / 2 ? 0.0f : -0.0f;
#endif
}

#endif
