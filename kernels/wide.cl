/* Integers of 128 bits, as a ulong2 with the low half first. */
#ifndef CUDASHIM_WIDE_CL
#define CUDASHIM_WIDE_CL
#include <cudashim/base.cl>

CS_FUNCTION ulong2 cs_wide_add(ulong2 a, ulong2 b) {
  return (ulong2)(a.x + b.x, a.y + b.y + (a.x + b.x < a.x));
}
CS_FUNCTION ulong2 cs_wide_sub(ulong2 a, ulong2 b) {
  return (ulong2)(a.x - b.x, a.y - b.y - (a.x < b.x));
}
CS_FUNCTION ulong2 cs_wide_mul(ulong2 a, ulong2 b) {
  return (ulong2)(a.x * b.x, mul_hi(a.x, b.x) + a.x * b.y + a.y * b.x);
}

/* OpenCL takes a shift count modulo 64, which these rely on. */
CS_FUNCTION ulong2 cs_wide_shl(ulong2 a, ulong2 count) {
  uint n = (uint)count.x;
  return n < 64 ? (ulong2)(a.x << n, a.y << n | a.x >> 1 >> (63 - n)) : (ulong2)(0, a.x << n);
}
CS_FUNCTION ulong2 cs_wide_lshr(ulong2 a, ulong2 count) {
  uint n = (uint)count.x;
  return n < 64 ? (ulong2)(a.x >> n | a.y << 1 << (63 - n), a.y >> n) : (ulong2)(a.y >> n, 0);
}
/* All ones if negative. */
CS_FUNCTION ulong2 cs_wide_sign(ulong2 a) { return (ulong2)((ulong)((long)a.y >> 63)); }
CS_FUNCTION ulong2 cs_wide_ashr(ulong2 a, ulong2 count) {
  return cs_wide_lshr(a ^ cs_wide_sign(a), count) ^ cs_wide_sign(a);
}

/* For widths between 64 and 128. */
CS_FUNCTION ulong2 cs_wide_truncate(ulong2 a, uint bits) {
  return (ulong2)(a.x, a.y & ~0UL >> (128 - bits));
}
CS_FUNCTION ulong2 cs_wide_extend(ulong2 a, uint bits) {
  return (ulong2)(a.x, (ulong)((long)(a.y << (128 - bits)) >> (128 - bits)));
}

/* Negative, zero or positive. */
CS_FUNCTION int cs_wide_ucmp(ulong2 a, ulong2 b) {
  return a.y != b.y ? (a.y < b.y ? -1 : 1) : a.x < b.x ? -1 : a.x > b.x;
}
CS_FUNCTION int cs_wide_scmp(ulong2 a, ulong2 b) {
  return cs_wide_ucmp(a ^ (ulong2)(0, 1UL << 63), b ^ (ulong2)(0, 1UL << 63));
}

CS_FUNCTION ulong2 cs_wide_with_sign(ulong2 a, ulong2 sign) { return cs_wide_sub(a ^ sign, sign); }
CS_FUNCTION ulong2 cs_wide_abs(ulong2 a) { return cs_wide_with_sign(a, cs_wide_sign(a)); }
CS_FUNCTION int cs_wide_length(ulong2 a) { return (int)(a.y ? 128 - clz(a.y) : 64 - clz(a.x)); }

/* The quotient and then the remainder, one bit at a time. */
static ulong4 cs_wide_divide(ulong2 a, ulong2 b) {
  if (!(a.y | b.y) && b.x)
    return (ulong4)(a.x / b.x, 0, a.x % b.x, 0);
  ulong2 quotient = 0;
  for (int shift = cs_wide_length(a) - cs_wide_length(b); shift >= 0; shift--) {
    ulong2 step = cs_wide_shl(b, (ulong2)(shift));
    quotient = cs_wide_add(quotient, quotient);
    if (cs_wide_ucmp(a, step) >= 0) {
      a = cs_wide_sub(a, step);
      quotient.x |= 1;
    }
  }
  return (ulong4)(quotient, a);
}
CS_FUNCTION ulong2 cs_wide_udiv(ulong2 a, ulong2 b) { return cs_wide_divide(a, b).lo; }
CS_FUNCTION ulong2 cs_wide_urem(ulong2 a, ulong2 b) { return cs_wide_divide(a, b).hi; }
CS_FUNCTION ulong2 cs_wide_sdiv(ulong2 a, ulong2 b) {
  return cs_wide_with_sign(cs_wide_udiv(cs_wide_abs(a), cs_wide_abs(b)), cs_wide_sign(a ^ b));
}
CS_FUNCTION ulong2 cs_wide_srem(ulong2 a, ulong2 b) {
  return cs_wide_with_sign(cs_wide_urem(cs_wide_abs(a), cs_wide_abs(b)), cs_wide_sign(a));
}

/* To a real, the top 64 bits are rounded, with the lowest set if any below them is. */
#define CS_WIDE_REAL(T, f)                                                                         \
  CS_FUNCTION T cs_wide_from_uwide##f(ulong2 a) {                                                  \
    int shift = max(cs_wide_length(a) - 64, 0);                                                    \
    ulong top = cs_wide_lshr(a, (ulong2)(shift)).x | (shift && a.x << (64 - shift));               \
    return ldexp((T)top, shift);                                                                   \
  }                                                                                                \
  CS_FUNCTION T cs_wide_from_wide##f(ulong2 a) {                                                   \
    T size = cs_wide_from_uwide##f(cs_wide_abs(a));                                                \
    return (long)a.y < 0 ? -size : size;                                                           \
  }                                                                                                \
  CS_FUNCTION ulong2 cs_wide_to_uwide##f(T x) {                                                    \
    T high = trunc(x * 0x1p-64f);                                                                  \
    if (!(x >= 1) || high >= 0x1p64f)                                                              \
      return (ulong2)(x >= 1 ? ~0UL : 0);                                                          \
    return (ulong2)((ulong)(x - high * 0x1p64f), (ulong)high);                                     \
  }                                                                                                \
  CS_FUNCTION ulong2 cs_wide_to_wide##f(T x) {                                                     \
    return cs_wide_with_sign(cs_wide_to_uwide##f(fabs(x)), (ulong2)(x < 0 ? ~0UL : 0));            \
  }
CS_WIDE_REAL(float, f)
#if CS_FP64
CS_WIDE_REAL(double, )
#endif

#endif
