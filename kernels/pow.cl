/* Powers. NVIDIA's built-in for floats is past CUDA's bound, so ours serves there too. */
#ifndef CUDASHIM_POW_CL
#define CUDASHIM_POW_CL

#include <cudashim/exp.cl>
#include <cudashim/log.cl>

/* x^y for a finite, positive x. The exponential multiplies the logarithm's error by up to 100, so
 * that is carried as a value and its rest. */
CS_MATH float cs_pow_positivef(float x, float y) {
  cs_log_partsf p = cs_log_splitf(x);
  float reciprocal = CS_ROUGH_RECIPROCALf(2 + p.f), s = p.f * reciprocal, z = s * s;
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

#if CS_FP64 && !CS_PTX
/* The same, where the error grows by up to 750, so the cube's term is also kept in two parts. */
CS_MATH double cs_pow_positive(double x, double y) {
  cs_log_parts p = cs_log_split(x);
  double reciprocal = 1 / (2 + p.f), s = p.f * reciprocal, z = s * s;
  double s_rest = fma(-s, p.f, fma(-2.0, s, p.f)) * reciprocal;
  double cube = z * s, cube_rest = fma(fma(s, s, -z), s, fma(z, s, -cube));
  double third = 2.0 / 3, odd = fma(cube, third, 2 * s);
  double tail = fma(cube,
                    fma(z,
                        CS_POLY8(z, 0.39999999999999974, 0.28571428571446694, 0.2222222221721108,
                                 0.18181818905015118, 0.15384554771347098, 0.13336390183882504,
                                 0.11673471559879821, 0.11999344639881325),
                        3.700743415417188e-17),
                    fma(cube_rest, third, fma(fma(z, z, z), 2.0, 2.0) * s_rest));
  tail += fma(cube, third, 2 * s - odd);

  double whole = p.exponent * 0x1.62e42fefa2p-1, sum = whole + odd;
  double rest = fma(p.exponent, 7.371002565167799e-13, whole - sum + odd) + tail,
         logarithm = sum + rest;
  rest -= logarithm - sum;

  double product = y * logarithm, limited = cs_exp_limit(product, 800);
  double small = fma(y, rest, fma(y, logarithm, -product));
  return cs_exp_split(limited, limited == product ? small : 0, 0);
}
#endif

#define CS_POW(T, f)                                                                               \
  CS_MATH T cs_pow_pow##f(T x, T y) {                                                              \
    T size = fabs(x), result = cs_pow_positive##f(size, y);                                        \
    if (CS_PTX && x > 0 && x < INFINITY && fabs(y) < INFINITY)                                     \
      return result;                                                                               \
    bool whole = trunc(y) == y, odd = whole && trunc(0.5f * y) != 0.5f * y;                        \
    result = size == 1 ? 1 : result;                                                               \
    result = size == 0 || size == INFINITY ? ((size == 0) == (y < 0) ? INFINITY : 0) : result;     \
    result = odd ? copysign(result, x) : result;                                                   \
    result = (x < 0 && size != INFINITY && !whole) || x != x || y != y ? NAN : result;             \
    return x == 1 || y == 0 ? 1 : result;                                                          \
  }

CS_POW(float, f)
#if CS_FP64 && CS_PTX
CS_MATH double cs_pow_pow(double x, double y) { return pow(x, y); }
#elif CS_FP64
CS_POW(double, )
#endif

#endif
