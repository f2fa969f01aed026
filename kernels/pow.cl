/* Powers. */
#ifndef CUDASHIM_POW_CL
#define CUDASHIM_POW_CL

#include <cudashim/exp.cl>
#include <cudashim/log.cl>

#if CS_PTX
CS_MATH float cs_pow_powf(float x, float y) { return pow(x, y); }
#else
/* x^y for a finite, positive x. The exponential multiplies the logarithm's error by up to 100, so
 * that is carried as a value and its rest. */
CS_MATH float cs_pow_positivef(float x, float y) {
  cs_log_partsf p = cs_log_splitf(x);
  float reciprocal = 1 / (2 + p.f), s = p.f * reciprocal, z = s * s;
  float s_rest = fma(-s, p.f, fma(-2.0f, s, p.f)) * reciprocal;
  float cube = z * s, cube_rest = fma(fma(s, s, -z), s, fma(z, s, -cube));
  float tail = fma(cube, CS_POLY4(z, 0.6666666f, 0.4000085f, 0.28510144f, 0.2402908f),
                   fma(cube_rest, 0.6666667f, fma(z, 2.0f, 2.0f) * s_rest));

  /* The first part of ln 2 is short enough for an exact product. */
  float whole = p.exponent * 0x1.62e4p-1f, sum = fma(s, 2.0f, whole);
  float rest = fma(p.exponent, 1.4286068e-06f, fma(s, 2.0f, whole - sum)) + tail;
  float logarithm = sum + rest;
  rest -= logarithm - sum;

  float product = y * logarithm, limited = cs_exp_limitf(product, 110);
  float small = fma(y, rest, fma(y, logarithm, -product));
  return cs_exp_splitf(limited, limited == product ? small : 0, 0);
}

CS_MATH float cs_pow_powf(float x, float y) {
  float size = fabs(x), result = cs_pow_positivef(size, y);
  bool whole = trunc(y) == y, odd = whole && (trunc(0.5f * y) != 0.5f * y);
  result = size == 1 ? 1 : result;
  result = (size == 0) || (size == INFINITY) ? ((size == 0) == (y < 0) ? INFINITY : 0) : result;
  result = odd ? cs_with_sign(result, x) : result;
  result = ((x < 0) && (size != INFINITY) && !whole) || (x != x) || (y != y) ? NAN : result;
  return (x == 1) || (y == 0) ? 1 : result;
}
#endif

#if CS_FP64
CS_MATH double cs_pow_pow(double x, double y) { return pow(x, y); }
#endif

#endif
