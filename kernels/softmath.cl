/* The functions of a double, for soft.cl. A cs_real has 11 bits more than a double and nothing
 * overflows in it, so the textbook's formulas and series are exact enough as they stand. Loops
 * keep the code small, since some drivers inline every call. */
#ifndef CUDASHIM_SOFTMATH_CL
#define CUDASHIM_SOFTMATH_CL
#include <cudashim/soft.cl>
#include <cudashim/trig.cl>

#define CS_N(n) cs_real_of_long(n)
#define CS_ABS(x) cs_real_signed(x, 0)
#define CS_SUM cs_real_add
#define CS_LESS cs_real_sub
#define CS_TIMES cs_real_mul
#define CS_OVER cs_real_div
#define CS_CONSTANT(m, e) cs_real_make(m##UL, e, 0, 0)
#define CS_HALF CS_CONSTANT(1, 62)
#define CS_ENDLESS CS_CONSTANT(1, CS_REAL_END)
#define CS_UNDEFINED cs_real_make(0, 0, 0, 1)
#define CS_PI CS_CONSTANT(0xc90fdaa22168c235, 1)
#define CS_LN2 CS_CONSTANT(0xb17217f7d1cf79ac, -1)
#define CS_LOG2E CS_CONSTANT(0xb8aa3b295c17f0bc, 0)
#define CS_ROOT2 CS_CONSTANT(0xb504f333f9de6484, 0)
#define CS_TWO_OVER_ROOT_PI CS_CONSTANT(0x906eba8214db688d, 0)

CS_FUNCTION int cs_real_count(cs_real x) { return (int)cs_real_to_integer(x, CS_rn, 28, 1); }

/* 1 + t1 + t2..., where term k + 1 is term k times z, times a line in k, over a parabola in k. */
CS_FUNCTION cs_real cs_real_series(cs_real z, int2 top, int3 bottom) {
  cs_real sum = CS_N(1), term = sum;
  for (int k = 0; term.e > sum.e - 66 && !CS_REAL_SPECIAL(sum); k++) {
    term = CS_OVER(CS_TIMES(CS_TIMES(term, z), CS_N(top.x + top.y * k)),
                   CS_N(bottom.x + (bottom.y + bottom.z * k) * k));
    sum = CS_SUM(sum, term);
  }
  return sum;
}

/* e^(x + small) * 2^power, less 1 if asked. The first part of ln 2 is short enough to be exact. */
CS_FUNCTION cs_real cs_real_growth(cs_real x, cs_real small, int power, bool less_one) {
  if (x.e > 19 && !x.nan)
    x = cs_real_make(1, 63 + 19, x.negative, 0), small = CS_N(0);
  int n = x.nan ? 0 : cs_real_count(CS_TIMES(x, CS_LOG2E));
  if (n)
    x = CS_LESS(CS_LESS(x, CS_TIMES(CS_N(n), CS_CONSTANT(0xb17217f7d1, 23))),
                CS_TIMES(CS_N(n), CS_CONSTANT(0xcf79abc9e3b39804, -41)));
  x = CS_SUM(x, small);
  cs_real rest = CS_TIMES(x, cs_real_series(x, (int2)(1, 0), (int3)(2, 1, 0)));
  if (less_one && !n)
    return rest;
  cs_real all = cs_real_scale(CS_SUM(CS_N(1), rest), n + power);
  return less_one ? CS_LESS(all, CS_N(1)) : all;
}
CS_FUNCTION cs_real cs_real_exp(cs_real x) { return cs_real_growth(x, CS_N(0), 0, false); }
CS_FUNCTION cs_real cs_real_expm1(cs_real x) {
  return cs_real_signed(cs_real_growth(x, CS_N(0), 0, true), x.negative);
}

/* The logarithm of x, less `*power` times ln 2. `rest` is x - 1, which may be the more exact. Also
 * gives most of what rounding took. */
CS_FUNCTION cs_real cs_real_log_parts(cs_real x, cs_real rest, int *power, cs_real *lost) {
  *power = 0;
  *lost = CS_N(0);
  if (x.negative || CS_REAL_SPECIAL(x))
    return cs_real_make(1, CS_REAL_END, !x.m, x.nan || (x.negative && x.m));
  *power = x.e + (x.m > CS_ROOT2.m);
  if (*power)
    rest = CS_LESS(cs_real_scale(x, -*power), CS_N(1));
  cs_real bottom = CS_SUM(CS_N(2), rest), s = CS_OVER(rest, bottom), z = CS_TIMES(s, s);
  cs_real tail = CS_TIMES(CS_TIMES(s, z), cs_real_series(z, (int2)(3, 2), (int3)(5, 2, 0)));
  tail = CS_OVER(tail, CS_N(3));
  cs_real half_log = CS_SUM(s, tail);
  *lost = CS_SUM(cs_real_scale(CS_SUM(CS_LESS(s, half_log), tail), 1),
                 cs_real_fma(cs_real_negate(s), bottom, rest));
  return cs_real_scale(half_log, 1);
}
CS_FUNCTION cs_real cs_real_log_of(cs_real x, cs_real rest) {
  int power;
  cs_real lost, part = cs_real_log_parts(x, rest, &power, &lost);
  return power ? CS_SUM(part, CS_TIMES(CS_N(power), CS_LN2)) : part;
}
CS_FUNCTION cs_real cs_real_log(cs_real x) { return cs_real_log_of(x, CS_LESS(x, CS_N(1))); }
CS_FUNCTION cs_real cs_real_log1p(cs_real x) { return cs_real_log_of(CS_SUM(x, CS_N(1)), x); }

CS_FUNCTION bool cs_real_is_whole(cs_real x) { return !cs_real_below(cs_real_whole(x, CS_rz), x); }
/* The last two bits of a whole number. */
CS_FUNCTION uint cs_real_last_bits(cs_real x) {
  uint bits = (uint)(x.e > 64 || x.e < 0 ? 0 : x.e == 64 ? x.m << 1 : x.m >> (63 - x.e));
  return (x.negative ? -bits : bits) & 3;
}

/* y times the exponent of x is exact, and its whole part needs no logarithm. */
CS_FUNCTION cs_real cs_real_pow(cs_real x, cs_real y) {
  bool unit = !x.nan && x.e == 0 && x.m == 1UL << 63, whole = cs_real_is_whole(y);
  if ((CS_REAL_ZERO(y) && !y.nan) || (unit && (!x.negative || (CS_REAL_INFINITE(y) && !y.nan))))
    return CS_N(1);
  int power;
  cs_real lost,
      logarithm = cs_real_log_parts(CS_ABS(x), CS_LESS(CS_ABS(x), CS_N(1)), &power, &lost);
  cs_real part = CS_TIMES(y, logarithm);
  cs_real twos = power ? CS_TIMES(y, CS_N(power)) : CS_N(0);
  int n = twos.e > 15 ? 0 : cs_real_count(twos);
  cs_real rest = CS_TIMES(CS_LESS(twos, CS_N(n)), CS_LN2);
  if (part.e < 15 && part.m)
    rest = CS_SUM(rest, CS_SUM(cs_real_fma(y, logarithm, cs_real_negate(part)), CS_TIMES(y, lost)));
  cs_real size = cs_real_growth(twos.e > 15 ? rest : part, twos.e > 15 ? CS_N(0) : rest, n, false);
  size.nan |= x.negative && !whole && !CS_REAL_SPECIAL(x);
  return cs_real_signed(size, x.negative && whole && cs_real_last_bits(y) & 1);
}

CS_FUNCTION cs_real cs_real_cbrt(cs_real x) {
  if (CS_REAL_SPECIAL(x))
    return x;
  cs_real third = CS_OVER(cs_real_log(cs_real_make(x.m, x.e % 3, 0, 0)), CS_N(3));
  return cs_real_signed(cs_real_growth(third, CS_N(0), x.e / 3, false), x.negative);
}

CS_FUNCTION cs_real cs_real_hypot(cs_real x, cs_real y) {
  bool endless = (CS_REAL_INFINITE(x) && !x.nan) || (CS_REAL_INFINITE(y) && !y.nan);
  return endless ? CS_ENDLESS : cs_real_sqrt(CS_SUM(CS_TIMES(x, x), CS_TIMES(y, y)));
}

/* The sine of r and so many quarter turns. */
CS_FUNCTION cs_real cs_real_wave(cs_real r, uint quarters) {
  cs_real sum = cs_real_series(cs_real_negate(CS_TIMES(r, r)), (int2)(1, 0),
                               quarters & 1 ? (int3)(2, 6, 4) : (int3)(6, 10, 4));
  cs_real size = quarters & 1 ? sum : CS_TIMES(r, sum);
  return quarters & 2 ? cs_real_negate(size) : size;
}

/* For an x that is a double's value. */
CS_FUNCTION cs_real cs_real_sine(cs_real x, uint quarters) {
  x.nan |= CS_REAL_INFINITE(x);
  if (x.e >= -1 && !x.nan) {
    ulong2 turn = cs_trig_quarters(x.m >> 11, x.e + 1023);
    ulong2 rest = cs_wide_shl(turn, (ulong2)(2));
    uint whole = (uint)((turn.y + (1UL << 61)) >> 62);
    quarters += x.negative ? -whole : whole;
    x = CS_TIMES(cs_real_of_wide(cs_wide_abs(rest), -129, x.negative ^ (uint)(rest.y >> 63)),
                 CS_PI);
  }
  return cs_real_wave(x, quarters);
}

CS_FUNCTION cs_real cs_real_sine_pi(cs_real x, uint quarters) {
  cs_real whole = cs_real_whole(cs_real_scale(x, 1), CS_rn);
  cs_real value = cs_real_wave(CS_TIMES(CS_LESS(x, cs_real_scale(whole, -1)), CS_PI),
                               quarters + cs_real_last_bits(whole));
  return value.m ? value : cs_real_signed(value, x.negative && !quarters);
}

CS_FUNCTION cs_real cs_real_atan2(cs_real y, cs_real x) {
  bool steep = cs_real_below(x, y);
  cs_real t = CS_ABS(CS_OVER(steep ? x : y, steep ? y : x)), quarter = cs_real_scale(CS_PI, -2);
  if (t.nan && !x.nan && !y.nan)
    t = CS_N(x.m != 0);
  bool far = t.e >= -1;
  if (far)
    t = CS_OVER(CS_LESS(t, CS_N(1)), CS_SUM(t, CS_N(1)));
  t = CS_TIMES(t, cs_real_series(cs_real_negate(CS_TIMES(t, t)), (int2)(1, 2), (int3)(3, 2, 0)));
  int eighths = steep ? 2 - far : far;
  cs_real angle = CS_SUM(CS_TIMES(CS_N(x.negative ? 4 - eighths : eighths), quarter),
                         steep != x.negative ? cs_real_negate(t) : t);
  return cs_real_signed(angle, y.negative);
}
CS_FUNCTION cs_real cs_real_other_leg(cs_real x) {
  return cs_real_sqrt(CS_TIMES(CS_LESS(CS_N(1), x), CS_SUM(CS_N(1), x)));
}

CS_FUNCTION cs_real cs_real_sinh(cs_real x) {
  cs_real u = cs_real_expm1(CS_ABS(x));
  return cs_real_signed(cs_real_scale(CS_SUM(u, CS_OVER(u, CS_SUM(u, CS_N(1)))), -1), x.negative);
}
CS_FUNCTION cs_real cs_real_cosh(cs_real x) {
  cs_real u = cs_real_exp(x);
  return cs_real_scale(CS_SUM(u, CS_OVER(CS_N(1), u)), -1);
}
CS_FUNCTION cs_real cs_real_tanh(cs_real x) {
  cs_real u = cs_real_expm1(cs_real_scale(x, 1));
  return CS_OVER(u, CS_SUM(u, CS_N(2)));
}
CS_FUNCTION cs_real cs_real_asinh(cs_real x) {
  cs_real size = CS_ABS(x), inverse = CS_OVER(CS_N(1), size);
  cs_real rest = CS_OVER(size, CS_SUM(inverse, cs_real_hypot(CS_N(1), inverse)));
  return cs_real_signed(cs_real_log1p(CS_SUM(size, rest)), x.negative);
}
CS_FUNCTION cs_real cs_real_acosh(cs_real x) {
  cs_real t = CS_LESS(x, CS_N(1));
  t.nan |= t.negative;
  return cs_real_log1p(CS_SUM(t, cs_real_sqrt(CS_TIMES(t, CS_SUM(t, CS_N(2))))));
}
CS_FUNCTION cs_real cs_real_atanh(cs_real x) {
  cs_real ratio = CS_OVER(cs_real_scale(CS_ABS(x), 1), CS_LESS(CS_N(1), CS_ABS(x)));
  return cs_real_signed(cs_real_scale(cs_real_log1p(ratio), -1), x.negative);
}

/* e^(x * x) times erf |x|, or times erfc |x|. Near 0 a series gives the first, and further out
 * Laplace's continued fraction gives the second. */
CS_FUNCTION cs_real cs_real_error(cs_real x, cs_real growth, bool complement) {
  bool near = cs_real_below(x, CS_CONSTANT(3, 62));
  cs_real value = x = CS_ABS(x);
  if (near) {
    value = CS_TIMES(
        x, cs_real_series(cs_real_scale(CS_TIMES(x, x), 1), (int2)(1, 0), (int3)(3, 2, 0)));
  } else {
    for (int k = 144 >> min(x.e, 3); k; k--)
      value = CS_SUM(x, CS_OVER(cs_real_scale(CS_N(k), -1), value));
    value = CS_OVER(CS_HALF, value);
  }
  value = CS_TIMES(value, CS_TWO_OVER_ROOT_PI);
  return near == complement ? CS_LESS(growth, value) : value;
}
CS_FUNCTION cs_real cs_real_erf(cs_real x) {
  cs_real growth = cs_real_exp(CS_TIMES(x, x));
  return cs_real_signed(CS_OVER(cs_real_error(x, growth, false), growth), x.negative);
}
CS_FUNCTION cs_real cs_real_erfc(cs_real x, bool scaled) {
  cs_real growth = cs_real_exp(CS_TIMES(x, x)), value = cs_real_error(x, growth, true);
  if (x.negative)
    value = CS_LESS(cs_real_scale(growth, 1), value);
  return scaled ? value : CS_OVER(value, growth);
}

/* The x whose erf is y, where p is 1 - |y|. Newton's method is applied to erf near 0, and beyond
 * to the logarithm of erfc. */
CS_FUNCTION cs_real cs_real_inverse_error(cs_real y, cs_real p) {
  bool tail = p.e < -1;
  cs_real depth = cs_real_negate(cs_real_log(p)), x = tail ? cs_real_sqrt(depth) : CS_N(0);
  for (int step = 0; step < 7 && !CS_REAL_SPECIAL(depth); step++) {
    cs_real square = CS_TIMES(x, x), growth = cs_real_exp(square);
    cs_real value = cs_real_error(x, growth, tail);
    value = tail ? CS_TIMES(CS_SUM(CS_LESS(depth, square), cs_real_log(value)), value)
                 : CS_LESS(CS_TIMES(CS_ABS(y), growth), value);
    x = CS_SUM(x, CS_OVER(value, CS_TWO_OVER_ROOT_PI));
  }
  x.nan |= depth.nan;
  return cs_real_signed(y.e < -40 ? CS_OVER(y, CS_TWO_OVER_ROOT_PI) : x, y.negative);
}
CS_FUNCTION cs_real cs_real_erfcinv(cs_real p) {
  return cs_real_inverse_error(CS_LESS(CS_N(1), p),
                               p.e >= 0 && !p.negative ? CS_LESS(CS_N(2), p) : p);
}

/* The denominators of Stirling's series, and then its numerators. */
static constant int cs_real_stirling[2][8] = {{12, 360, 1260, 1680, 1188, 360360, 156, 122400},
                                              {1, -1, 1, -1, 1, -691, 1, -3617}};

/* ln gamma(base + t), for a base of 1 or 2, where it is 0. It is Stirling's series at 16 + t less
 * that at 16, and every term is a multiple of t, so nothing cancels as t shrinks. */
CS_FUNCTION cs_real cs_real_gamma_from(int base, cs_real t) {
  cs_real product = CS_N(0), sum = product, power = product, shifted = CS_SUM(CS_N(16), t);
  for (int k = base; k < 16; k++)
    product = CS_SUM(product, CS_OVER(CS_TIMES(CS_SUM(product, CS_N(1)), t), CS_N(k)));
  cs_real shrink = CS_OVER(t, shifted);
  for (int k = 0; k < 15; k++) {
    power = CS_LESS(power, CS_TIMES(CS_SUM(power, CS_N(1)), shrink));
    if (k % 2 == 0)
      sum = CS_SUM(sum, cs_real_scale(CS_OVER(CS_TIMES(power, CS_N(cs_real_stirling[1][k / 2])),
                                              CS_N(cs_real_stirling[0][k / 2])),
                                      -4 * (k + 1)));
  }
  sum = CS_SUM(sum, CS_TIMES(t, CS_LESS(cs_real_scale(CS_LN2, 2), CS_N(1))));
  sum = CS_SUM(sum, CS_TIMES(CS_LESS(shifted, CS_HALF), cs_real_log1p(cs_real_scale(t, -4))));
  return CS_LESS(sum, cs_real_log1p(product));
}

/* ln |gamma(x)|. Also gives the sign, which is NaN where gamma has none. */
CS_FUNCTION cs_real cs_real_lgamma(cs_real x, cs_real *sign) {
  *sign = x.negative && x.m ? cs_real_sine_pi(x, 0) : x;
  sign->nan |= x.negative && x.m && !sign->m;
  if (CS_REAL_SPECIAL(x))
    return cs_real_make(1, CS_REAL_END, 0, x.nan);
  bool low = x.negative || x.e < -1;
  int base = low || cs_real_below(x, CS_CONSTANT(3, 62)) ? 1 : 2;
  cs_real value = cs_real_gamma_from(base, low ? CS_ABS(x) : CS_LESS(x, CS_N(base)));
  if (!low)
    return value;
  cs_real pole = x.negative ? CS_OVER(cs_real_make(sign->m, sign->e, 0, 0), CS_PI) : x;
  return CS_LESS(x.negative ? cs_real_negate(value) : value, cs_real_log(pole));
}
CS_FUNCTION cs_real cs_real_tgamma(cs_real x) {
  cs_real sign, size = cs_real_exp(cs_real_lgamma(x, &sign));
  return cs_real_make(size.m, size.e, sign.negative, sign.nan);
}

/* Bessel's J or Y of order 0 or 1, by Hankel's expansion, for x of 32 or more. */
CS_FUNCTION cs_real cs_real_hankel(cs_real x, int order, bool second_kind) {
  cs_real term = CS_N(1), p = term, q = CS_N(0);
  for (int k = 1; term.e > -66; k++) {
    term = CS_OVER(CS_TIMES(term, CS_N(4 * order - (2 * k - 1) * (2 * k - 1))),
                   CS_TIMES(CS_N(k & 1 ? 8 * k : -8 * k), x));
    p = k & 1 ? p : CS_SUM(p, term);
    q = k & 1 ? CS_SUM(q, term) : q;
  }
  uint back = order + second_kind;
  return CS_OVER(CS_SUM(CS_TIMES(CS_SUM(p, q), cs_real_sine(x, 1 - back)),
                        CS_TIMES(CS_LESS(p, q), cs_real_sine(x, -back))),
                 cs_real_sqrt(CS_TIMES(CS_PI, x)));
}

/* Miller's recurrence downwards gives J, and Neumann's sums over it give the first two Y. From
 * those, or from Hankel's, the recurrence upwards is stable. */
CS_FUNCTION cs_real cs_real_bessel(int n, cs_real x, bool second_kind) {
  if (n < 0 || x.nan || (second_kind && x.negative && x.m))
    return CS_UNDEFINED;
  if (CS_REAL_SPECIAL(x))
    return second_kind && !x.m ? cs_real_negate(CS_ENDLESS)
                               : cs_real_signed(CS_N(!n && !x.m), x.negative && n & 1);
  cs_real sign = CS_N(x.negative && n & 1 ? -1 : 1), first[2];
  x = CS_ABS(x);
  cs_real step = CS_OVER(CS_N(2), x);
  if (x.e > 4 && (second_kind || cs_real_below(CS_N(n), x))) {
    for (int order = 0; order < 2; order++)
      first[order] = cs_real_hankel(x, order, second_kind);
  } else {
    cs_real above = CS_N(0), here = CS_N(1), wanted = above, norm = above, even = above,
            odd = above;
    for (int k = second_kind ? 96 : (n + n / 4 + 96) & ~1; k; k--) {
      cs_real below = CS_LESS(CS_TIMES(CS_TIMES(CS_N(k), step), here), above);
      if (k % 2 == 0) {
        cs_real weight = CS_N(k & 2 ? -k / 2 : k / 2);
        norm = CS_SUM(norm, here);
        even = CS_SUM(even, CS_OVER(here, weight));
        odd = CS_SUM(odd, CS_OVER(CS_LESS(below, above), weight));
      }
      above = here, here = below;
      wanted = k - 1 == n ? here : wanted;
    }
    norm = CS_SUM(cs_real_scale(norm, 1), here);
    if (!second_kind)
      return CS_TIMES(sign, CS_OVER(wanted, norm));
    norm = cs_real_scale(CS_TIMES(norm, CS_PI), -1);
    cs_real slope = CS_LESS(CS_CONSTANT(0x93c467e37db0c7a5, -1), cs_real_log(step));
    first[0] = CS_OVER(CS_LESS(CS_TIMES(slope, here), cs_real_scale(even, 1)), norm);
    first[1] = CS_OVER(CS_SUM(CS_LESS(CS_TIMES(slope, above), CS_OVER(here, x)), odd), norm);
  }
  for (int k = 1; k <= n && first[0].e < 2048; k++) {
    cs_real next = CS_LESS(CS_TIMES(CS_TIMES(CS_N(k), step), first[1]), first[0]);
    first[0] = first[1], first[1] = next;
  }
  return CS_TIMES(sign, first[0]);
}

CS_FUNCTION cs_real cs_real_modified_bessel(cs_real x, int order) {
  if (x.e > 9 && !x.nan)
    x = cs_real_make(1, 63 + 10, x.negative, 0);
  x = cs_real_scale(x, -1);
  cs_real sum = cs_real_series(CS_TIMES(x, x), (int2)(1, 0), (int3)(1 + order, 2 + order, 1));
  return order ? CS_TIMES(x, sum) : sum;
}

/* A name starts with an underscore, because drivers define their own functions as macros. */
#define CS_SOFT1(name, value)                                                                      \
  CS_FUNCTION ulong cs_soft##name(ulong bits) {                                                    \
    cs_real x = cs_real_of_double(bits);                                                           \
    return cs_real_to_double(value, CS_rn);                                                        \
  }
#define CS_SOFT2(name, Second, read, value)                                                        \
  CS_FUNCTION ulong cs_soft##name(ulong bits, Second second) {                                     \
    cs_real x = cs_real_of_double(bits), y = read(second);                                         \
    return cs_real_to_double(value, CS_rn);                                                        \
  }
#define CS_SOFT_SAME(name) CS_SOFT1(name, cs_real##name(x))
#define CS_SOFT_PAIR(name, value) CS_SOFT2(name, ulong, cs_real_of_double, value)

CS_SOFT1(_floor, cs_real_whole(x, CS_rd))
CS_SOFT1(_ceil, cs_real_whole(x, CS_ru))
CS_SOFT1(_trunc, cs_real_whole(x, CS_rz))
CS_SOFT1(_rint, cs_real_whole(x, CS_rn))
CS_SOFT1(_round, cs_real_whole(CS_SUM(x, cs_real_signed(CS_HALF, x.negative)), CS_rz))
CS_SOFT1(_logb, CS_REAL_SPECIAL(x) ? cs_real_make(1, CS_REAL_END, !x.m, x.nan) : CS_N(x.e))
CS_SOFT1(_mantissa, CS_REAL_SPECIAL(x) ? x : cs_real_scale(x, -1 - x.e))
CS_SOFT2(_ldexp, int, CS_N, cs_real_scale(x, cs_real_count(y)))
CS_SOFT_SAME(_sqrt)
CS_SOFT1(_rsqrt, CS_OVER(CS_N(1), cs_real_sqrt(x)))
CS_SOFT_SAME(_cbrt)
CS_SOFT1(_rcbrt, CS_OVER(CS_N(1), cs_real_cbrt(x)))
CS_SOFT_PAIR(_hypot, cs_real_hypot(x, y))
CS_SOFT_PAIR(_rhypot, CS_OVER(CS_N(1), cs_real_hypot(x, y)))
CS_SOFT_SAME(_exp)
CS_SOFT_SAME(_expm1)
CS_SOFT1(_exp2, cs_real_pow(CS_N(2), x))
CS_SOFT1(_exp10, cs_real_pow(CS_N(10), x))
CS_SOFT_PAIR(_pow, cs_real_pow(x, y))
CS_SOFT2(_powi, int, CS_N, cs_real_pow(x, y))
CS_SOFT_SAME(_log)
CS_SOFT_SAME(_log1p)
CS_SOFT1(_log2, CS_TIMES(cs_real_log(x), CS_LOG2E))
CS_SOFT1(_log10, CS_TIMES(cs_real_log(x), CS_CONSTANT(0xde5bd8a937287195, -2)))
CS_SOFT1(_sin, cs_real_sine(x, 0))
CS_SOFT1(_cos, cs_real_sine(x, 1))
CS_SOFT1(_tan, CS_OVER(cs_real_sine(x, 0), cs_real_sine(x, 1)))
CS_SOFT1(_sinpi, cs_real_sine_pi(x, 0))
CS_SOFT1(_cospi, cs_real_sine_pi(x, 1))
CS_SOFT1(_asin, cs_real_atan2(x, cs_real_other_leg(x)))
CS_SOFT1(_acos, cs_real_atan2(cs_real_other_leg(x), x))
CS_SOFT1(_atan, cs_real_atan2(x, CS_N(1)))
CS_SOFT_PAIR(_atan2, cs_real_atan2(x, y))
CS_SOFT_SAME(_sinh)
CS_SOFT_SAME(_cosh)
CS_SOFT_SAME(_tanh)
CS_SOFT_SAME(_asinh)
CS_SOFT_SAME(_acosh)
CS_SOFT_SAME(_atanh)
CS_SOFT_SAME(_erf)
CS_SOFT1(_erfc, cs_real_erfc(x, false))
CS_SOFT1(_erfcx, cs_real_erfc(x, true))
CS_SOFT1(_normcdf, cs_real_scale(cs_real_erfc(CS_OVER(cs_real_negate(x), CS_ROOT2), false), -1))
CS_SOFT1(_erfinv, cs_real_inverse_error(x, CS_LESS(CS_N(1), CS_ABS(x))))
CS_SOFT_SAME(_erfcinv)
CS_SOFT1(_normcdfinv, CS_LESS(CS_N(0), CS_TIMES(cs_real_erfcinv(cs_real_scale(x, 1)), CS_ROOT2)))
CS_SOFT_SAME(_tgamma)
CS_SOFT1(_i0, cs_real_modified_bessel(x, 0))
CS_SOFT1(_i1, cs_real_modified_bessel(x, 1))

CS_FUNCTION ulong cs_soft_lgamma(ulong x) {
  cs_real sign;
  return cs_real_to_double(cs_real_lgamma(cs_real_of_double(x), &sign), CS_rn);
}
#define cs_soft_jn(n, x) cs_real_to_double(cs_real_bessel(n, cs_real_of_double(x), false), CS_rn)
#define cs_soft_yn(n, x) cs_real_to_double(cs_real_bessel(n, cs_real_of_double(x), true), CS_rn)

#define cs_soft_fabs(x) ((x) & LONG_MAX)
#define cs_soft_copysign(x, y) (cs_soft_fabs(x) | ((y) & CS_SOFT_SIGN))
#define cs_soft_nearbyint cs_soft_rint
#define cs_soft_roundeven cs_soft_rint
#define cs_soft_lrint cs_soft_double2ll_rn
#define cs_soft_llrint cs_soft_lrint
#define cs_soft_lround(x) cs_soft_lrint(cs_soft_round(x))
#define cs_soft_llround cs_soft_lround
#define cs_soft_fma cs_soft_dfma_rn
#define cs_soft_fmuladd cs_soft_dfma_rn

/* As cs_float_class. */
CS_FUNCTION bool cs_soft_is_fpclass(ulong x, uint classes) {
  ulong size = x & LONG_MAX;
  uint step = (size != 0) + (size >> 52 != 0) + (size == CS_SOFT_INFINITY);
  return classes & (cs_soft_is_nan(x) ? 2 : x >> 63 ? 32 >> step : 64 << step);
}

CS_FUNCTION uint cs_soft_exponent(ulong bits) {
  cs_real x = cs_real_of_double(bits);
  return CS_REAL_SPECIAL(x) ? 0 : x.e + 1;
}
CS_FUNCTION uint cs_soft_ilogb(ulong bits) {
  cs_real x = cs_real_of_double(bits);
  return x.nan || !x.m ? INT_MIN : CS_REAL_INFINITE(x) ? INT_MAX : x.e;
}

CS_FUNCTION ulong cs_soft_nextafter(ulong x, ulong y) {
  uint outcome = cs_soft_compare(x, y);
  if (outcome & 9)
    return cs_soft_is_nan(x) ? x : y;
  return !(x << 1) ? (y & CS_SOFT_SIGN) + 1 : (outcome == 4) == (x >> 63) ? x - 1 : x + 1;
}

CS_FUNCTION ulong cs_soft_remainder(ulong x, ulong y) {
  uint quotient;
  return cs_soft_rest(x, y, CS_rn, &quotient);
}
CS_FUNCTION uint cs_soft_quotient(ulong x, ulong y) {
  uint quotient;
  cs_soft_rest(x, y, CS_rn, &quotient);
  return (x ^ y) >> 63 ? -(quotient & 7) : quotient & 7;
}

#endif
