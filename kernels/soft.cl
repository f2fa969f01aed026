/* Doubles on a device without them. A double is a ulong that holds its bits, and the translator
 * writes each operation on one as a call of cs_soft_NAME. Here are the instructions and
 * conversions, which are exact. softmath.cl has the functions. */
#ifndef CUDASHIM_SOFT_CL
#define CUDASHIM_SOFT_CL
#include <cudashim/real.cl>

#define CS_SOFT_SIGN (1UL << 63)
#define CS_SOFT_INFINITY (0x7ffUL << 52)

#define CS_SOFT_INTEGER(name, U, I, of, mode)                                                      \
  CS_FUNCTION U cs_soft_double2##name##_##mode(ulong x) {                                          \
    return (U)cs_real_to_integer(cs_real_of_double(x), CS_##mode, 8 * sizeof(U), (I) - 1 < 0);     \
  }                                                                                                \
  CS_FUNCTION ulong cs_soft_##name##2double_##mode(U n) {                                          \
    return cs_real_to_double(of((I)n), CS_##mode);                                                 \
  }
#define CS_SOFT_MODE(mode)                                                                         \
  CS_REAL_ROUNDED(cs_soft_d, mode, ulong, cs_real_of_double, cs_real_to_double)                    \
  CS_SOFT_INTEGER(int, uint, int, cs_real_of_long, mode)                                           \
  CS_SOFT_INTEGER(uint, uint, uint, cs_real_of_ulong, mode)                                        \
  CS_SOFT_INTEGER(ll, ulong, long, cs_real_of_long, mode)                                          \
  CS_SOFT_INTEGER(ull, ulong, ulong, cs_real_of_ulong, mode)                                       \
  CS_FUNCTION float cs_soft_double2float_##mode(ulong x) {                                         \
    return cs_real_to_float(cs_real_of_double(x), CS_##mode);                                      \
  }
CS_SOFT_MODE(rn)
CS_SOFT_MODE(rz)
CS_SOFT_MODE(ru)
CS_SOFT_MODE(rd)

CS_FUNCTION ulong cs_soft_float2double_rn(float x) {
  return cs_real_to_double(cs_real_of_float(x), CS_rn);
}

CS_FUNCTION ulong cs_soft_uwide2double_rn(ulong2 n) {
  return cs_real_to_double(cs_real_of_wide(n, 0, 0), CS_rn);
}
CS_FUNCTION ulong cs_soft_wide2double_rn(ulong2 n) {
  return cs_soft_uwide2double_rn(cs_wide_abs(n)) | (n.y & CS_SOFT_SIGN);
}
CS_FUNCTION ulong2 cs_soft_double2uwide_rz(ulong bits) {
  cs_real x = cs_real_of_double(bits);
  if (x.nan || x.negative || x.e < 0)
    return (ulong2)(0);
  return x.e > 127 ? (ulong2)(~0UL) : cs_wide_lshr((ulong2)(0, x.m), (ulong2)(127 - x.e));
}
CS_FUNCTION ulong2 cs_soft_double2wide_rz(ulong x) {
  return cs_wide_with_sign(cs_soft_double2uwide_rz(x & LONG_MAX), cs_wide_sign((ulong2)(x)));
}

CS_FUNCTION bool cs_soft_is_nan(ulong x) { return (x & LONG_MAX) > CS_SOFT_INFINITY; }
/* Orders numbers as integers do, with both zeros equal. */
CS_FUNCTION long cs_soft_rank(ulong x) { return (long)(x >> 63 ? CS_SOFT_SIGN - x : x); }

/* The bit that LLVM's predicates have for the outcome: equal, greater, less or unordered. */
CS_FUNCTION uint cs_soft_compare(ulong x, ulong y) {
  long a = cs_soft_rank(x), b = cs_soft_rank(y);
  return cs_soft_is_nan(x) || cs_soft_is_nan(y) ? 8 : a < b ? 4 : a > b ? 2 : 1;
}

/* `wanted` is the outcome of cs_soft_compare that picks x. -0 is less than +0. */
CS_FUNCTION ulong cs_soft_pick(ulong x, ulong y, uint wanted, bool prefers_nan) {
  uint outcome = cs_soft_compare(x, y);
  if (outcome == 1)
    return wanted == 4 ? x | y : x & y;
  return (outcome == 8 ? cs_soft_is_nan(x) == prefers_nan : outcome == wanted) ? x : y;
}
#define cs_soft_minnum(x, y) cs_soft_pick(x, y, 4, false)
#define cs_soft_maxnum(x, y) cs_soft_pick(x, y, 2, false)
#define cs_soft_minimum(x, y) cs_soft_pick(x, y, 4, true)
#define cs_soft_maximum(x, y) cs_soft_pick(x, y, 2, true)

/* Of x / y, rounded towards zero or to nearest. Also gives the quotient's last bits. */
CS_FUNCTION ulong cs_soft_rest(ulong top, ulong bottom, int mode, uint *quotient) {
  cs_real x = cs_real_of_double(top), y = cs_real_of_double(bottom), rest = x;
  *quotient = 0;
  rest.nan |= y.nan || CS_REAL_INFINITE(x) || CS_REAL_ZERO(y);
  if (!rest.nan && x.e >= y.e) {
    ulong m = x.m >> 1, divisor = y.m >> 1;
    for (int e = x.e; e >= y.e; e--) {
      *quotient = *quotient << 1 | (m >= divisor);
      m = (*quotient & 1 ? m - divisor : m) << 1;
    }
    rest = cs_real_make(m, y.e, x.negative, 0);
  }
  cs_real twice = cs_real_scale(rest, 1);
  if (mode == CS_rn && (*quotient & 1 ? !cs_real_below(twice, y) : cs_real_below(y, twice))) {
    rest = cs_real_sub(rest, cs_real_signed(y, x.negative));
    ++*quotient;
  }
  return cs_real_to_double(rest, CS_rn);
}
CS_FUNCTION ulong cs_soft_fmod(ulong x, ulong y) {
  uint quotient;
  return cs_soft_rest(x, y, CS_rz, &quotient);
}

#endif
