/* Arithmetic with a named rounding mode, never fused with its neighbours.
 *
 * OpenCL rounds only to nearest. A directed result is that one or its neighbour, and the sign of
 * the rounding error, which can be found exactly, says which. That takes a true fma and
 * subnormals, so a device with CS_ROUGH_FLOATS works floats out in integers. */
#ifndef CUDASHIM_ROUNDING_CL
#define CUDASHIM_ROUNDING_CL

#include <cudashim/exact.cl>
#include <cudashim/float.cl>
#include <cudashim/real.cl>

#if CS_PTX
#define CS_ROUNDING_MODE(T, f, p, mode, suffix, c)                                                 \
  CS_ROUNDING_UNARY(T, p##rcp_##mode, "rcp" suffix, c)                                             \
  CS_ROUNDING_UNARY(T, p##sqrt_##mode, "sqrt" suffix, c)                                           \
  CS_ROUNDING_BINARY(T, p##add_##mode, "add" suffix, c)                                            \
  CS_ROUNDING_BINARY(T, p##mul_##mode, "mul" suffix, c)                                            \
  CS_ROUNDING_BINARY(T, p##div_##mode, "div" suffix, c)                                            \
  CS_MATH T cs_rounding_##p##fma_##mode(T x, T y, T z) {                                           \
    __asm__("fma" suffix " %0, %0, %1, %2;" : "+" c(x) : c(y), c(z));                              \
    return x;                                                                                      \
  }
#define CS_ROUNDING_UNARY(T, name, instruction, c)                                                 \
  CS_MATH T cs_rounding_##name(T x) {                                                              \
    __asm__(instruction " %0, %0;" : "+" c(x));                                                    \
    return x;                                                                                      \
  }
#define CS_ROUNDING_BINARY(T, name, instruction, c)                                                \
  CS_MATH T cs_rounding_##name(T x, T y) {                                                         \
    __asm__(instruction " %0, %0, %1;" : "+" c(x) : c(y));                                         \
    return x;                                                                                      \
  }
#define CS_ROUNDING_ERRORS(T, f, digits)
#else
/* A multiply-add that rounds as the plain operation does cannot be fused any further. */
#define CS_ROUNDING_PRODUCT(T, x, y) fma(x, y, (T) - 0.0f)

/* Each `error` function gives a value with the sign of (exact result - r), or NaN where r is exact
 * because an operand is not finite. Working on mantissas keeps the error from underflowing. */
#define CS_ROUNDING_ERRORS(T, f, digits)                                                           \
  CS_MATH T cs_rounding_sum_error##f(T x, T y, T r) {                                              \
    return fabs(x) > fabs(y) ? y - (r - x) : x - (r - y);                                          \
  }                                                                                                \
  CS_MATH T cs_rounding_product_error##f(T x, T y, T r) {                                          \
    int scale = cs_exact_exponent##f(x) + cs_exact_exponent##f(y);                                 \
    return fma(cs_exact_mantissa##f(x), cs_exact_mantissa##f(y), -cs_exact_ldexp##f(r, -scale));   \
  }                                                                                                \
  CS_MATH T cs_rounding_quotient_error##f(T x, T y, T r) {                                         \
    T scaled = cs_exact_ldexp##f(r, cs_exact_exponent##f(y) - cs_exact_exponent##f(x));            \
    return fma(-scaled, cs_exact_mantissa##f(y), cs_exact_mantissa##f(x)) *                        \
           cs_exact_mantissa##f(y);                                                                \
  }                                                                                                \
  CS_MATH T cs_rounding_root_error##f(T x, T r) {                                                  \
    T scale = x < 1 ? 0x1p60f : 1;                                                                 \
    return fma(-r * scale, r * scale, x * scale * scale);                                          \
  }                                                                                                \
  CS_FUNCTION T cs_rounding_fma_error##f(T x, T y, T z, T r) {                                     \
    if (z == 0)                                                                                    \
      return cs_rounding_product_error##f(x, y, r);                                                \
    if (!isfinite(x) || !isfinite(y) || !isfinite(z) || x == 0 || y == 0)                          \
      return 0;                                                                                    \
    int scale = cs_exact_exponent##f(x) + cs_exact_exponent##f(y);                                 \
    int gap = (int)cs_exact_exponent##f(z) - scale;                                                \
    x = cs_exact_mantissa##f(x), y = cs_exact_mantissa##f(y);                                      \
    T high = CS_ROUNDING_PRODUCT(T, x, y);                                                         \
    if (isinf(r) || gap > 2 * digits)                                                              \
      return isinf(r) ? -r : high;                                                                 \
    /* Only the sign of a z below the product's last bit matters. */                               \
    z = cs_exact_ldexp##f(cs_exact_mantissa##f(z), max(gap, -2 * digits - 2));                     \
    /* Sum four terms exactly, into parts that do not overlap. The largest gives the sign. */      \
    T parts[4] = {fma(x, y, -high), high, z, -cs_exact_ldexp##f(r, -scale)}, error = 0;            \
    for (int next = 2; next < 4; next++)                                                           \
      for (int i = 0; i < next; i++) {                                                             \
        T sum = parts[i] + parts[next];                                                            \
        parts[i] = cs_rounding_sum_error##f(parts[i], parts[next], sum);                           \
        parts[next] = sum;                                                                         \
      }                                                                                            \
    for (int i = 0; i < 4; i++)                                                                    \
      error = parts[i] != 0 ? parts[i] : error;                                                    \
    return error;                                                                                  \
  }

/* An exact zero sum is negative when rounding down, unless both terms are positive zeros. */
#define CS_ROUNDING_MODE(T, f, p, mode, suffix, c)                                                 \
  CS_MATH T cs_rounding_##p##add_##mode(T x, T y) {                                                \
    T r = CS_##mode == CS_rd ? -fma(x, (T) - 1, -y) : fma(x, (T)1, y);                             \
    return CS_NUDGED(f, mode, r, cs_rounding_sum_error##f(x, y, r));                               \
  }                                                                                                \
  CS_MATH T cs_rounding_##p##mul_##mode(T x, T y) {                                                \
    T r = CS_ROUNDING_PRODUCT(T, x, y);                                                            \
    return CS_NUDGED(f, mode, r, cs_rounding_product_error##f(x, y, r));                           \
  }                                                                                                \
  CS_MATH T cs_rounding_##p##div_##mode(T x, T y) {                                                \
    T r = CS_ROUNDING_DIVIDE##f(x, y);                                                             \
    return CS_NUDGED(f, mode, r, cs_rounding_quotient_error##f(x, y, r));                          \
  }                                                                                                \
  CS_MATH T cs_rounding_##p##rcp_##mode(T x) { return cs_rounding_##p##div_##mode(1, x); }         \
  CS_MATH T cs_rounding_##p##sqrt_##mode(T x) {                                                    \
    T r = cs_float_sqrt##f(x);                                                                     \
    return CS_NUDGED(f, mode, r, cs_rounding_root_error##f(x, r));                                 \
  }                                                                                                \
  CS_MATH T cs_rounding_##p##fma_##mode(T x, T y, T z) {                                           \
    T r = CS_##mode == CS_rd ? -fma(-x, y, -z) : fma(x, y, z);                                     \
    return CS_NUDGED(f, mode, r, cs_rounding_fma_error##f(x, y, z, r));                            \
  }
#endif

#define CS_ROUNDING_DIVIDEf cs_float_dividef
#define CS_ROUNDING_DIVIDE(x, y) ((x) / (y))

#define CS_ROUNDING_TYPE(T, f, p, digits, type, constraint)                                        \
  CS_ROUNDING_ERRORS(T, f, digits)                                                                 \
  CS_ROUNDING_MODE(T, f, p, rn, ".rn" type, constraint)                                            \
  CS_ROUNDING_MODE(T, f, p, rz, ".rz" type, constraint)                                            \
  CS_ROUNDING_MODE(T, f, p, ru, ".rp" type, constraint)                                            \
  CS_ROUNDING_MODE(T, f, p, rd, ".rm" type, constraint)

#if CS_ROUGH_FLOATS
CS_REAL_ROUNDED(cs_rounding_exact_, rn, float, cs_real_of_float, cs_real_to_float)
CS_REAL_ROUNDED(cs_rounding_f, rz, float, cs_real_of_float, cs_real_to_float)
CS_REAL_ROUNDED(cs_rounding_f, ru, float, cs_real_of_float, cs_real_to_float)
CS_REAL_ROUNDED(cs_rounding_f, rd, float, cs_real_of_float, cs_real_to_float)
#define cs_rounding_ffma_rn cs_rounding_exact_fma_rn
#define cs_rounding_fdiv_rn cs_rounding_exact_div_rn
#define cs_rounding_frcp_rn cs_rounding_exact_rcp_rn
#define cs_rounding_fsqrt_rn cs_rounding_exact_sqrt_rn

/* The device's own result is right, unless it is so small that a subnormal may have had a part. */
CS_MATH float cs_rounding_fadd_rn(float x, float y) {
  volatile float r = x + y;
  return fabs(r) >= 0x1p-100f ? r : cs_rounding_exact_add_rn(x, y);
}
CS_MATH float cs_rounding_fmul_rn(float x, float y) {
  float r = cs_float_multiplyf(x, y);
  return fabs(r) > FLT_MIN ? r : cs_rounding_exact_mul_rn(x, y);
}
#else
CS_ROUNDING_TYPE(float, f, f, 24, ".f32", "f")
#endif
#if CS_FP64
CS_ROUNDING_TYPE(double, , d, 53, ".f64", "d")
#endif

/* Two orders of Newton's method, on an argument scaled to where no term underflows. */
CS_MATH float cs_rounding_frsqrt_rn(float x) {
  float scale = x < 0x1p-60f ? 0x1p50f : x > 0x1p60f ? 0x1p-50f : 1;
  x = x * scale * scale;
  float r = rsqrt(x), root = cs_rounding_fmul_rn(x, r);
  float error = fma(fma(x, r, -root), -r, fma(root, -r, 1.0f));
  float refined = fma(fma(error, 0.375f, 0.5f), r * error, r) * scale;
  return (x > 0) && (x < INFINITY) ? refined : r;
}

#endif
