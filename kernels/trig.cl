/* Sine, cosine and tangent. The argument is split into quarter turns and a rest of at most pi/4. */
#ifndef CUDASHIM_TRIG_CL
#define CUDASHIM_TRIG_CL

#include <cudashim/series.cl>

/* The bits of 2/pi, after a word of zeros. */
__constant ulong cs_trig_two_over_pi[] = {0,
                                          0xa2f9836e4e441529u,
                                          0xfc2757d1f534ddc0u,
                                          0xdb6295993c439041u,
                                          0xfe5163abdebbc561u,
                                          0xb7246e3a424dd2e0u,
                                          0x06492eea09d1921cu,
                                          0xfe1deb1cb129a73eu,
                                          0xe88235f52ebb4484u,
                                          0xe99c7026b45f7e41u,
                                          0x3991d639835339f4u,
                                          0x9c845f8bbdf9283bu,
                                          0x1ff897ffde05980fu,
                                          0xef2f118b5a0a6d1fu,
                                          0x6d367ecf27cb09b7u,
                                          0x4f463f669e5fea2du,
                                          0x7527bac7ebe5f17bu,
                                          0x3d0739f78a5292eau,
                                          0x6bfb5fb11f8d5d08u,
                                          0x56033046fc7b6babu};

CS_MATH ulong cs_trig_window(uint position) {
  __constant ulong *word = cs_trig_two_over_pi + position / 64;
  return word[0] << position % 64 | word[1] >> 1 >> (63 - position % 64);
}

/* A double of at least 2^-10 in quarter turns, modulo 4, with 126 bits of fraction. */
CS_FUNCTION ulong2 cs_trig_quarters(ulong mantissa, uint biased_exponent) {
  uint position = biased_exponent - 1013;
  ulong middle = cs_trig_window(position + 64);
  ulong low = mantissa * middle + mul_hi(mantissa, cs_trig_window(position + 128));
  return (ulong2)(low, mantissa * cs_trig_window(position) + mul_hi(mantissa, middle) +
                           (low < mantissa * middle));
}

CS_MATH ulong cs_trig_pair(float sine, float cosine) {
  return upsample(as_uint(cosine), as_uint(sine));
}

/* The sine, `quarters` quarter turns past the angle with this sine and cosine. */
CS_MATH float cs_trig_turnf(uint quarters, float sine, float cosine) {
  return as_float(as_uint(quarters & 1 ? cosine : sine) ^ (quarters & 2) << 30);
}

#if CS_PTX
CS_BUILT_IN(trig, sin, float, f)
CS_BUILT_IN(trig, cos, float, f)
CS_BUILT_IN(trig, tan, float, f)
CS_BUILT_IN(trig, sinpi, float, f)
CS_BUILT_IN(trig, cospi, float, f)
CS_MATH ulong cs_trig_sincosf(float x) {
  float cosine, sine = sincos(x, &cosine);
  return cs_trig_pair(sine, cosine);
}
CS_DOUBLE_BUILT_IN(trig, sin)
CS_DOUBLE_BUILT_IN(trig, cos)
CS_DOUBLE_BUILT_IN(trig, tan)
CS_DOUBLE_BUILT_IN(trig, sinpi)
CS_DOUBLE_BUILT_IN(trig, cospi)
#else
typedef struct {
  uint quarters;
  float sine, cosine; /* of the rest */
} cs_trig_anglef;

/* The rest of a large x, and its quarter turns. Only 96 bits of 2/pi matter: earlier ones give
 * whole turns. They are picked without a table, which would stop vectorisation. */
CS_MATH float cs_trig_reduce_largef(float x, uint *quarters) {
  uint position = (as_uint(x) >> 23) - 120, shift = position & 31;
  uint mantissa = (as_uint(x) & 0x7fffff) | 0x800000;
  bool four = position & 128, two = position & 64, one = position & 32;
  uint a = four ? 0xf534ddc0u : two ? 0x4e441529u : 0;
  uint b = four ? 0xdb629599u : two ? 0xfc2757d1u : 0xa2f9836eu;
  uint c = four ? 0x3c439041u : two ? 0xf534ddc0u : 0x4e441529u;
  uint d = four ? 0xfe5163abu : two ? 0xdb629599u : 0xfc2757d1u;
  uint e = two ? 0x3c439041u : 0xf534ddc0u;
  a = one ? b : a, b = one ? c : b, c = one ? d : c, d = one ? e : d;
  a = a << shift | b >> 1 >> (31 - shift);
  b = b << shift | c >> 1 >> (31 - shift);
  c = c << shift | d >> 1 >> (31 - shift);
  ulong product = ((ulong)(a * mantissa) << 32) + (ulong)b * mantissa + ((ulong)c * mantissa >> 32);

  uint high = (uint)(product >> 32), middle = (uint)(product >> 6);
  *quarters = (high + 0x20000000u) >> 30;
  float coarse = (float)((as_int(high << 2) >> 8) + (int)(middle >> 31)) * 0x1p-24f;
  float fine = (float)as_int(middle) * 0x1p-56f;
  float small = fma(fine, 1.5707964f, (coarse + fine) * -4.371139e-08f);
  return fma(coarse, 1.5707964f, small) + (x - x); /* NaN for infinity. */
}

/* For x >= 0. */
CS_MATH cs_trig_anglef cs_trig_reducef(float x) {
  float rounded = fma(x, 0.63661975f, CS_ROUNDERF), n = rounded - CS_ROUNDERF;
  float r = fma(n, 1.7151245e-15f, fma(n, 4.371139e-08f, fma(n, -1.5707964f, x)));
  uint quarters = as_uint(rounded);
  if (x > 0x1p16f)
    r = cs_trig_reduce_largef(x, &quarters);
  float z = r * r;
  cs_trig_anglef angle = {
      quarters, fma(CS_POLY3(z, -0.16666654f, 0.00833211f, -0.00019508562f), z * r, r),
      fma(CS_POLY4(z, -0.5f, 0.041666646f, -0.0013887302f, 2.4430881e-05f), z, 1.0f)};
  return angle;
}

/* Adds half a turn for a negative x. */
CS_MATH float cs_trig_oddf(cs_trig_anglef a, float x) {
  return cs_trig_turnf(a.quarters + (as_uint(x) >> 31 << 1), a.sine, a.cosine);
}
CS_MATH float cs_trig_evenf(cs_trig_anglef a) {
  return cs_trig_turnf(a.quarters + 1, a.sine, a.cosine);
}

CS_MATH float cs_trig_sinf(float x) { return cs_trig_oddf(cs_trig_reducef(fabs(x)), x); }
CS_MATH float cs_trig_cosf(float x) { return cs_trig_evenf(cs_trig_reducef(fabs(x))); }
CS_MATH float cs_trig_tanf(float x) {
  cs_trig_anglef a = cs_trig_reducef(fabs(x));
  return cs_trig_oddf(a, x) / cs_trig_evenf(a);
}
CS_MATH ulong cs_trig_sincosf(float x) {
  cs_trig_anglef a = cs_trig_reducef(fabs(x));
  return cs_trig_pair(cs_trig_oddf(a, x), cs_trig_evenf(a));
}

/* The angle pi * x, for x >= 0. Every step of the reduction is exact. */
CS_MATH cs_trig_anglef cs_trig_reduce_pif(float x) {
  x = fma(trunc(0.5f * x), -2.0f, x);
  float rounded = fma(x, 2.0f, CS_ROUNDERF), r = fma(rounded - CS_ROUNDERF, -0.5f, x), z = r * r;
  cs_trig_anglef angle = {
      as_uint(rounded),
      fma(r, 3.1415927f, r * CS_POLY4(z, -9.709252e-08f, -5.167708f, 2.5497715f, -0.5891245f)),
      fma(CS_POLY4(z, -4.934802f, 4.058698f, -1.3348162f, 0.2295497f), z, 1.0f)};
  return angle;
}
CS_MATH float cs_trig_sinpif(float x) {
  float result = cs_trig_oddf(cs_trig_reduce_pif(fabs(x)), x);
  return result == 0 ? cs_with_sign(0, x) : result;
}
CS_MATH float cs_trig_cospif(float x) { return cs_trig_evenf(cs_trig_reduce_pif(fabs(x))) + 0.0f; }

#if CS_FP64
/* sin(r) - r and cos(r) - 1, for |r| <= pi/4. */
CS_MATH double cs_trig_sine_rest(double r) {
  double z = r * r;
  return z * r *
         CS_POLY6(z, -0.16666666666666627, 0.008333333333321136, -0.0001984126982877408,
                  2.755731332799228e-06, -2.5050700243724533e-08, 1.5893389759698293e-10);
}
CS_MATH double cs_trig_cosine_rest(double r) {
  double z = r * r;
  return z * CS_POLY7(z, -0.5, 0.04166666666666659, -0.0013888888888872158, 2.4801587288254125e-05,
                      -2.755731399589614e-07, 2.087567448841901e-09, -1.1357101814354386e-11);
}

/* The sine, `quarters` quarter turns past r. */
CS_MATH double cs_trig_turn(ulong quarters, double r) {
  double sine = r + cs_trig_sine_rest(r), cosine = 1 + cs_trig_cosine_rest(r);
  return as_double(as_ulong(quarters & 1 ? cosine : sine) ^ (quarters & 2) << 62);
}

typedef struct {
  ulong quarters;
  double r, rest; /* the second is what rounding took from the first */
} cs_trig_angle;

/* As cs_trig_reduce_largef, with 192 bits. */
CS_FUNCTION cs_trig_angle cs_trig_reduce_large(double x) {
  ulong2 quarters = cs_trig_quarters((as_ulong(x) & 0xfffffffffffffu) | 0x10000000000000u,
                                     min((uint)(as_ulong(x) >> 52), 2046u));
  ulong low = quarters.x, high = quarters.y;
  double coarse = (double)(as_long(high << 2) >> 16) * 0x1p-48;
  double fine = (double)((high & 0x3fff) << 34 | low >> 30) * 0x1p-96, turn = coarse + fine;
  double turn_rest = fine - (turn - coarse) + (double)(low & 0x3fffffff) * 0x1p-126;
  double small = fma(turn_rest, 1.5707963267948966, turn * 6.123233995736766e-17);
  double r = fma(turn, 1.5707963267948966, small) + (x - x);
  cs_trig_angle angle = {(high + (1ul << 61)) >> 62, r, fma(turn, 1.5707963267948966, -r) + small};
  return angle;
}

/* For x >= 0. */
CS_MATH cs_trig_angle cs_trig_reduce(double x) {
  if (x >= 0x1p30)
    return cs_trig_reduce_large(x);
  double rounded = fma(x, 0.6366197723675814, CS_ROUNDER), n = rounded - CS_ROUNDER;
  double coarse = fma(n, -1.5707963267948966, x);
  double r = fma(n, 1.4973849048591698e-33, fma(n, -6.123233995736766e-17, coarse));
  cs_trig_angle angle = {
      as_ulong(rounded), r,
      fma(n, 1.4973849048591698e-33, fma(n, -6.123233995736766e-17, coarse - r))};
  return angle;
}

CS_MATH double cs_trig_sin(double x) {
  cs_trig_angle a = cs_trig_reduce(fabs(x));
  return cs_trig_turn(a.quarters + (as_ulong(x) >> 63 << 1), a.r);
}

CS_MATH double cs_trig_cos(double x) {
  cs_trig_angle a = cs_trig_reduce(fabs(x));
  return cs_trig_turn(a.quarters + 1, a.r);
}

/* The quotient is corrected for the rounding of the sine, the cosine and itself. */
CS_MATH double cs_trig_tan(double x) {
  cs_trig_angle a = cs_trig_reduce(fabs(x));
  double sine_rest = cs_trig_sine_rest(a.r) + a.rest, sine = a.r + sine_rest;
  double cosine_rest = fma(-a.r, a.rest, cs_trig_cosine_rest(a.r)), cosine = 1 + cosine_rest;
  sine_rest -= sine - a.r;
  cosine_rest -= cosine - 1;
  bool odd = a.quarters & 1;
  double top = odd ? -cosine : sine, top_rest = odd ? -cosine_rest : sine_rest;
  double bottom = odd ? sine : cosine, bottom_rest = odd ? sine_rest : cosine_rest;
  double reciprocal = 1 / bottom, q = top * reciprocal;
  q = fma(fma(-q, bottom_rest, fma(-q, bottom, top) + top_rest), reciprocal, q);
  return as_long(x) < 0 ? -q : q;
}

/* The sine, `quarters` quarter turns past pi * x. */
CS_MATH double cs_trig_turn_pi(uint quarters, double x) {
  x = fma(trunc(0.5 * x), -2.0, x);
  double rounded = fma(x, 2.0, CS_ROUNDER), r = fma(rounded - CS_ROUNDER, -0.5, x);
  return cs_trig_turn(as_ulong(rounded) + quarters,
                      fma(r, 3.141592653589793, r * 1.2246467991473532e-16));
}
CS_MATH double cs_trig_sinpi(double x) {
  double result = cs_trig_turn_pi(0, x);
  return result == 0 ? copysign(0.0, x) : result;
}
CS_MATH double cs_trig_cospi(double x) { return cs_trig_turn_pi(1, x) + 0.0; }
#endif
#endif

#endif
