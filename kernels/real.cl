/* Floating point in integers, for devices that lack doubles or round floats their own way.
 *
 * A cs_real has 64 bits of mantissa and an exponent that does not overflow. An inexact result has
 * its last bit set, so packing it rounds as the exact one would, in any mode. */
#ifndef CUDASHIM_REAL_CL
#define CUDASHIM_REAL_CL
#include <cudashim/nudge.cl>
#include <cudashim/wide.cl>

/* m / 2^63 * 2^e, with the top bit of m set. Zero has e = -CS_REAL_END, and infinity CS_REAL_END.
 */
typedef struct {
  ulong m;
  int e;
  uint negative, nan;
} cs_real;
enum { CS_REAL_END = 1 << 29 };

#define CS_REAL_ZERO(x) ((x).e == -CS_REAL_END)
#define CS_REAL_INFINITE(x) ((x).e == CS_REAL_END)
#define CS_REAL_SPECIAL(x) ((x).nan || abs((x).e) == CS_REAL_END)

CS_FUNCTION cs_real cs_real_make(ulong m, int e, uint negative, uint nan) {
  int shift = (int)clz(m);
  cs_real x = {m << (shift & 63), e - shift, negative, nan};
  if (!m || x.e < -CS_REAL_END / 2)
    x.m = 0, x.e = -CS_REAL_END;
  else if (x.e > CS_REAL_END / 2)
    x.m = 1UL << 63, x.e = CS_REAL_END;
  return x;
}

CS_FUNCTION ulong cs_real_shift(ulong m, uint count) {
  return count > 63 ? m != 0 : m >> count | (m << 1 << (63 - count) != 0);
}

CS_FUNCTION cs_real cs_real_of_wide(ulong2 m, int e, uint negative) {
  int length = cs_wide_length(m);
  m = cs_wide_shl(m, (ulong2)((128 - length) & 127));
  return cs_real_make(m.y | (m.x != 0), e + length - 1, negative, 0);
}
CS_FUNCTION cs_real cs_real_of_ulong(ulong n) { return cs_real_make(n, 63, 0, 0); }
CS_FUNCTION cs_real cs_real_of_long(long n) { return cs_real_make(abs(n), 63, n < 0, 0); }

/* A format is given by its bits of fraction and its largest biased exponent. */
CS_FUNCTION cs_real cs_real_unpack(ulong size, uint negative, int digits, int top) {
  int biased = (int)(size >> digits);
  ulong m = size - ((ulong)biased << digits);
  return cs_real_make(m | (ulong)(biased != 0) << digits,
                      biased == top ? CS_REAL_END : max(biased, 1) - top / 2 + 63 - digits,
                      negative, biased == top && m);
}
CS_FUNCTION cs_real cs_real_of_double(ulong bits) {
  return cs_real_unpack(bits & LONG_MAX, (uint)(bits >> 63), 52, 2047);
}
CS_FUNCTION cs_real cs_real_of_float(float x) {
  return cs_real_unpack(as_uint(x) & INT_MAX, as_uint(x) >> 31, 23, 255);
}

/* The mantissa without its last `count` bits, of which there are at least 1. */
CS_FUNCTION ulong cs_real_cut(cs_real x, int count, int mode) {
  ulong kept = count > 63 ? 0 : x.m >> count;
  ulong lost = count > 63 ? cs_real_shift(x.m, count - 64) : x.m << (64 - count);
  return kept + (mode == CS_rn ? (lost | (kept & 1)) > 1UL << 63
                               : lost && mode == (x.negative ? CS_rd : CS_ru));
}

CS_FUNCTION ulong cs_real_pack(cs_real x, int mode, int digits, int top) {
  int biased = x.e + top / 2;
  ulong infinity = (ulong)top << digits;
  if (biased >= top)
    return infinity -
           !(CS_REAL_INFINITE(x) || mode == CS_rn || mode == (x.negative ? CS_rd : CS_ru));
  return ((ulong)max(biased - 1, 0) << digits) +
         cs_real_cut(x, 63 - digits + max(1 - biased, 0), mode);
}
CS_FUNCTION ulong cs_real_to_double(cs_real x, int mode) {
  return x.nan ? 0xfff8UL << 48 : cs_real_pack(x, mode, 52, 2047) | (ulong)x.negative << 63;
}
CS_FUNCTION float cs_real_to_float(cs_real x, int mode) {
  return as_float(x.nan ? INT_MAX : (uint)cs_real_pack(x, mode, 23, 255) | x.negative << 31);
}

CS_FUNCTION cs_real cs_real_whole(cs_real x, int mode) {
  return x.e > 62 ? x : cs_real_make(cs_real_cut(x, 63 - x.e, mode), 63, x.negative, x.nan);
}

/* Saturates to an integer of so many bits. NaN gives the top bit alone. */
CS_FUNCTION ulong cs_real_to_integer(cs_real x, int mode, int bits, int is_signed) {
  ulong most = is_signed    ? (~0UL >> (65 - bits)) + x.negative
               : x.negative ? 0
                            : ~0UL >> (64 - bits);
  ulong size = min(x.e > 63 ? ~0UL : x.e == 63 ? x.m : cs_real_cut(x, 63 - x.e, mode), most);
  return x.nan ? 1UL << (bits - 1) : x.negative ? -size : size;
}

CS_FUNCTION cs_real cs_real_signed(cs_real x, uint negative) {
  x.negative = negative;
  return x;
}
CS_FUNCTION cs_real cs_real_negate(cs_real x) { return cs_real_signed(x, !x.negative); }
CS_FUNCTION cs_real cs_real_scale(cs_real x, int power) {
  return cs_real_make(x.m, x.e + clamp(power, -CS_REAL_END / 4, CS_REAL_END / 4), x.negative,
                      x.nan);
}
/* Compares sizes alone. */
CS_FUNCTION bool cs_real_below(cs_real x, cs_real y) {
  return x.e < y.e || (x.e == y.e && x.m < y.m);
}

CS_FUNCTION cs_real cs_real_add(cs_real x, cs_real y) {
  bool swap = cs_real_below(x, y), apart = x.negative != y.negative;
  ulong large = swap ? y.m : x.m, small = cs_real_shift(swap ? x.m : y.m, abs(x.e - y.e));
  ulong m = apart ? large - small : large + small;
  bool carry = !apart && m < large;
  return cs_real_make(carry ? m >> 1 | (m & 1) | 1UL << 63 : m, max(x.e, y.e) + carry,
                      (m || !apart) && (swap ? y.negative : x.negative),
                      x.nan | y.nan | (apart && min(x.e, y.e) == CS_REAL_END));
}
CS_FUNCTION cs_real cs_real_sub(cs_real x, cs_real y) { return cs_real_add(x, cs_real_negate(y)); }

CS_FUNCTION cs_real cs_real_mul(cs_real x, cs_real y) {
  return cs_real_make(mul_hi(x.m, y.m) | (x.m * y.m != 0), x.e + y.e + 1, x.negative ^ y.negative,
                      x.nan | y.nan | (abs(x.e - y.e) == 2 * CS_REAL_END));
}

/* The reciprocal starts as a float's and stays a little too small, so the quotient is counted up.
 */
CS_FUNCTION cs_real cs_real_div(cs_real x, cs_real y) {
  ulong divisor = y.m | 1UL << 63;
  ulong reciprocal = (ulong)(uint)(0x1.ffffp62f / (float)(uint)(divisor >> 32)) << 32;
  for (int step = 0; step < 2; step++)
    reciprocal += mul_hi(reciprocal, (LONG_MAX - mul_hi(divisor, reciprocal)) << 1);
  ulong quotient = mul_hi(x.m, reciprocal);
  ulong2 rest = cs_wide_sub((ulong2)(x.m << 63, x.m >> 1),
                            (ulong2)(quotient * divisor, mul_hi(quotient, divisor)));
  for (; rest.y || rest.x >= divisor; quotient++)
    rest = cs_wide_sub(rest, (ulong2)(divisor, 0));
  return cs_real_make(quotient | (rest.x != 0), x.e - y.e, x.negative ^ y.negative,
                      x.nan | y.nan | (x.e == y.e && abs(x.e) == CS_REAL_END));
}

CS_FUNCTION cs_real cs_real_sqrt(cs_real x) {
  x.nan |= x.negative && x.m;
  if (CS_REAL_SPECIAL(x))
    return x;
  ulong root = 0, rest = 0, digits = x.e & 1 ? x.m : x.m >> 1;
  for (int step = 0; step < 62; step++, digits <<= 2) {
    ulong trial = root << 2 | 1;
    rest = rest << 2 | digits >> 62;
    root = root << 1 | (rest >= trial);
    rest -= root & 1 ? trial : 0;
  }
  return cs_real_make(root << 2 | (rest != 0), x.e >> 1, 0, 0);
}

CS_FUNCTION ulong2 cs_real_shift_wide(ulong2 m, int count) {
  ulong2 by = (ulong2)(min(count, 127)), kept = cs_wide_lshr(m, by);
  return kept | (ulong2)(cs_wide_ucmp(cs_wide_shl(kept, by), m) != 0, 0);
}

CS_FUNCTION cs_real cs_real_fma(cs_real x, cs_real y, cs_real z) {
  if (CS_REAL_SPECIAL(x) || CS_REAL_SPECIAL(y) || CS_REAL_SPECIAL(z))
    return cs_real_add(cs_real_mul(x, y), z);
  int e = max(x.e + y.e, z.e);
  ulong2 product = cs_real_shift_wide((ulong2)(x.m * y.m, mul_hi(x.m, y.m)), e - x.e - y.e + 2);
  ulong2 term = cs_real_shift_wide((ulong2)(0, z.m), e - z.e + 3);
  bool apart = (x.negative ^ y.negative) != z.negative;
  ulong2 sum = apart ? cs_wide_sub(term, product) : cs_wide_add(term, product);
  return cs_real_of_wide(cs_wide_abs(sum), e - 124,
                         (sum.x || sum.y) && z.negative != (uint)(sum.y >> 63));
}

/* The operations of rounding.cl, for a type T that `in` unpacks and `out` packs. An exact zero sum
 * is negative when rounding down, so that is the negated sum of the negated terms. */
#define CS_REAL_DOWN(mode, x) (CS_##mode == CS_rd ? cs_real_negate(x) : (x))
#define CS_REAL_ROUNDED(prefix, mode, T, in, out)                                                  \
  CS_FUNCTION T prefix##add_##mode(T x, T y) {                                                     \
    cs_real sum = cs_real_add(CS_REAL_DOWN(mode, in(x)), CS_REAL_DOWN(mode, in(y)));               \
    return out(CS_REAL_DOWN(mode, sum), CS_##mode);                                                \
  }                                                                                                \
  CS_FUNCTION T prefix##fma_##mode(T x, T y, T z) {                                                \
    cs_real sum = cs_real_fma(CS_REAL_DOWN(mode, in(x)), in(y), CS_REAL_DOWN(mode, in(z)));        \
    return out(CS_REAL_DOWN(mode, sum), CS_##mode);                                                \
  }                                                                                                \
  CS_FUNCTION T prefix##mul_##mode(T x, T y) { return out(cs_real_mul(in(x), in(y)), CS_##mode); } \
  CS_FUNCTION T prefix##div_##mode(T x, T y) { return out(cs_real_div(in(x), in(y)), CS_##mode); } \
  CS_FUNCTION T prefix##rcp_##mode(T x) {                                                          \
    return out(cs_real_div(cs_real_of_long(1), in(x)), CS_##mode);                                 \
  }                                                                                                \
  CS_FUNCTION T prefix##sqrt_##mode(T x) { return out(cs_real_sqrt(in(x)), CS_##mode); }

#endif
