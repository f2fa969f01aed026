/* Exponentials. The argument is split into a power of two and a small rest. */
#ifndef CUDASHIM_EXP_CL
#define CUDASHIM_EXP_CL

#include <cudashim/series.cl>

/* value * 2^n, where `rounded` is n + CS_ROUNDERF and |n| < 250. Two steps reach the subnormals
 * and infinity with one rounding. */
CS_MATH float cs_exp_scalef(float value, float rounded) {
  int n = as_int(as_uint(rounded) - as_uint(CS_ROUNDERF)), first = n >> 1;
  return value * as_float((uint)(first + 127) << 23) * as_float((uint)(n - first + 127) << 23);
}

/* Keeps NaN. */
CS_MATH float cs_exp_limitf(float x, float limit) {
  x = x > limit ? limit : x;
  return x < -limit ? -limit : x;
}

/* e^r - 1, for |r| <= ln 2 / 2. */
CS_MATH float cs_exp_restf(float r) {
  return CS_MAD(CS_POLY5(r, 0.49999988f, 0.16666518f, 0.041669656f, 0.0083689615f, 0.0013744809f),
                r * r, r);
}

/* e^(x + small) * 2^extra, for |x| <= 110. */
CS_MATH float cs_exp_splitf(float x, float small, float extra) {
  float rounded = fma(x, 1.442695f, CS_ROUNDERF), n = rounded - CS_ROUNDERF;
  float r = fma(n, -0.6931472f, x) + fma(n, 1.9046542e-09f, small);
  return cs_exp_scalef(1 + cs_exp_restf(r), rounded + extra);
}

#if CS_PTX
CS_BUILT_IN(exp, exp, float, f)
CS_BUILT_IN(exp, exp2, float, f)
CS_BUILT_IN(exp, exp10, float, f)
#else
CS_MATH float cs_exp_expf(float x) {
  x = cs_exp_limitf(x, 110);
  float rounded = CS_MAD(x, 1.442695f, CS_ROUNDERF), n = rounded - CS_ROUNDERF;
  /* The first part of ln 2 is short enough for an exact product. */
  float r = CS_MAD(n, -1.4286068e-06f, CS_MAD(n, -0x1.62e4p-1f, x));
  return cs_exp_scalef(1 + cs_exp_restf(r), rounded);
}

CS_MATH float cs_exp_exp2f(float x) {
  x = cs_exp_limitf(x, 160);
  float rounded = x + CS_ROUNDERF, r = x - (rounded - CS_ROUNDERF);
  return cs_exp_scalef(CS_MAD(CS_POLY6(r, 0.6931472f, 0.24022645f, 0.055503592f, 0.009618841f,
                                       0.0013391137f, 0.00015238154f),
                              r, 1.0f),
                       rounded);
}

CS_MATH float cs_exp_exp10f(float x) {
  x = cs_exp_limitf(x, 47);
  float product = x * 2.3025851f;
  return cs_exp_splitf(product, fma(x, -3.1975436e-08f, fma(x, 2.3025851f, -product)), 0);
}
#endif

CS_WIDENED(exp, expm1)

#if CS_FP64
/* e^(x + small) * 2^extra, for |x| <= 800. */
CS_MATH double cs_exp_split(double x, double small, double extra) {
  double rounded = fma(x, 1.4426950408889634, CS_ROUNDER), whole = rounded - CS_ROUNDER;
  double r = fma(whole, -0.6931471805599453, x) + fma(whole, -2.3190468138462996e-17, small);
  double value =
      1 + fma(CS_POLY10(r, 0.5000000000000013, 0.16666666666666488, 0.041666666666511976,
                        0.00833333333344726, 0.0013888888947727362, 0.00019841269607175343,
                        2.4801489318725226e-05, 2.7557497478597735e-06, 2.763147838643182e-07,
                        2.502799218235667e-08),
              r * r, r);
  ulong biased = as_ulong(rounded + extra) + 2046, first = biased >> 1;
  return value * as_double(first << 52) * as_double((biased - first) << 52);
}

CS_MATH double cs_exp_limit(double x, double limit) {
  x = x > limit ? limit : x;
  return x < -limit ? -limit : x;
}

#if CS_PTX
CS_DOUBLE_BUILT_IN(exp, exp)
CS_DOUBLE_BUILT_IN(exp, exp2)
CS_DOUBLE_BUILT_IN(exp, exp10)
#else
CS_MATH double cs_exp_exp(double x) { return cs_exp_split(cs_exp_limit(x, 800), -0.0, 0); }

/* e^(x * (high + low)). */
CS_MATH double cs_exp_scaled(double x, double high, double low) {
  double product = x * high;
  return cs_exp_split(product, fma(x, low, fma(x, high, -product)), 0);
}
CS_MATH double cs_exp_exp2(double x) {
  return cs_exp_scaled(cs_exp_limit(x, 1100), 0.6931471805599453, 2.3190468138462996e-17);
}
CS_MATH double cs_exp_exp10(double x) {
  return cs_exp_scaled(cs_exp_limit(x, 340), 2.302585092994046, -2.1707562233822494e-16);
}
#endif
CS_DOUBLE_BUILT_IN(exp, expm1)
#endif

#endif
