/* Logarithms. The argument is split into 2^exponent * (1 + f), with 1 + f between sqrt(1/2) and
 * sqrt(2). */
#ifndef CUDASHIM_LOG_CL
#define CUDASHIM_LOG_CL

#include <cudashim/series.cl>

typedef struct {
  float exponent, f;
} cs_log_partsf;

CS_MATH cs_log_partsf cs_log_splitf(float x) {
  bool subnormal = x < FLT_MIN;
  uint bits = as_uint(subnormal ? x * 0x1p23f : x), power = (bits - 0x3f3504f3u) & 0xff800000u;
  cs_log_partsf parts = {(float)((as_int(power) >> 23) - (subnormal ? 23 : 0)),
                         as_float(bits - power) - 1};
  return parts;
}

#if CS_PTX
CS_BUILT_IN(log, log, float, f)
CS_BUILT_IN(log, log2, float, f)
CS_BUILT_IN(log, log10, float, f)
CS_DOUBLE_BUILT_IN(log, log)
CS_DOUBLE_BUILT_IN(log, log2)
CS_DOUBLE_BUILT_IN(log, log10)
#else
/* ln(1 + f) / f - 1. */
CS_MATH float cs_log_restf(float f) {
  return f * CS_POLY9(f, -0.49999988f, 0.33333325f, -0.250016f, 0.2000201f, -0.16608776f,
                      0.14180908f, -0.13244179f, 0.12910652f, -0.07627079f);
}

#define CS_LOG_CHECKED(T, x, result)                                                               \
  ((x) > 0 && (x) < (T)INFINITY ? (result) : (x) == 0 ? (T) - INFINITY : (x) < 0 ? (T)NAN : (x))

CS_MATH float cs_log_logf(float x) {
  cs_log_partsf p = cs_log_splitf(x);
  float result = fma(p.exponent, 0.6931472f, fma(cs_log_restf(p.f), p.f, p.f));
  return CS_LOG_CHECKED(float, x, result);
}

/* log2(1 + f). */
CS_MATH float cs_log_fraction2f(float f) {
  return fma(f, 1.442695f, f * fma(cs_log_restf(f), 1.442695f, 1.925963e-08f));
}

CS_MATH float cs_log_log2f(float x) {
  cs_log_partsf p = cs_log_splitf(x);
  float result = p.exponent + cs_log_fraction2f(p.f);
  return CS_LOG_CHECKED(float, x, result);
}

CS_MATH float cs_log_log10f(float x) {
  cs_log_partsf p = cs_log_splitf(x);
  float small =
      fma(p.f, fma(cs_log_restf(p.f), 0.4342945f, -1.010305e-08f), p.exponent * -1.4320989e-08f);
  float result = fma(p.exponent, 0.30103f, fma(p.f, 0.4342945f, small));
  return CS_LOG_CHECKED(float, x, result);
}

#if CS_FP64
typedef struct {
  double exponent, f;
} cs_log_parts;

CS_MATH cs_log_parts cs_log_split(double x) {
  bool subnormal = x < DBL_MIN;
  ulong bits = as_ulong(subnormal ? x * 0x1p52 : x);
  ulong biased = (bits + (0x3ff0000000000000u - 0x3fe6a09e667f3bcdu)) >> 52;
  cs_log_parts parts = {as_double(as_ulong(CS_ROUNDER) + biased) -
                            (CS_ROUNDER + (subnormal ? 1075 : 1023)),
                        as_double(bits - ((biased - 1023) << 52)) - 1};
  return parts;
}

/* The logarithm to the base in which that of 2 is `two` and that of e is `e`, each given as a
 * value and what it leaves. ln(1 + f) is 2 atanh(s), where s is f / (2 + f). */
CS_MATH double cs_log_base(double x, double two, double two_rest, double e, double e_rest) {
  cs_log_parts p = cs_log_split(x);
  double exponent = p.exponent, f = p.f, s = f / (2 + f), z = s * s;
  double rest = fma(s,
                    fma(z,
                        CS_POLY7(z, 0.6666666666666737, 0.3999999999939863, 0.28571428745551214,
                                 0.22222198273544116, 0.18183579066863353, 0.1531368752092492,
                                 0.1479948733843476),
                        0.5 * f * f),
                    -0.5 * f * f);
  double small = fma(rest, e, fma(f, e_rest, exponent * two_rest));
  double result = fma(exponent, two, fma(f, e, small));
  return CS_LOG_CHECKED(double, x, result);
}

CS_MATH double cs_log_log(double x) {
  return cs_log_base(x, 0.6931471805599453, 2.3190468138462996e-17, 1, 0);
}
CS_MATH double cs_log_log2(double x) {
  return cs_log_base(x, 1, 0, 1.4426950408889634, 2.0355273740931033e-17);
}
CS_MATH double cs_log_log10(double x) {
  return cs_log_base(x, 0.3010299956639812, -2.8037281277851704e-18, 0.4342944819032518,
                     1.098319650216765e-17);
}
#endif
#endif

CS_WIDENED(log, log1p)
CS_DOUBLE_BUILT_IN(log, log1p)

#endif
