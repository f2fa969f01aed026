/* What half.cl and bfloat.cl share. Values travel as bits, and a pair has its first value low.
 *
 * float has more than twice the digits of either type, so a sum or product rounded to float and
 * then to the small type is correctly rounded. A multiply-add needs more care: see CS_SMALL_FMA. */
#ifndef CUDASHIM_SMALL_CL
#define CUDASHIM_SMALL_CL

#include <cudashim/real.cl>

#define CS_SMALL_NAN 0x7fff

/* One instruction, for single values and for pairs. */
#define CS_SMALL_PTX(topic, name, instruction)                                                     \
  CS_MATH ushort cs_##topic##_##name(ushort x, ushort y) {                                         \
    __asm__(instruction " %0, %0, %1;" : "+h"(x) : "h"(y));                                        \
    return x;                                                                                      \
  }                                                                                                \
  CS_MATH uint cs_##topic##_##name##2(uint x, uint y) {                                            \
    __asm__(instruction "x2 %0, %0, %1;" : "+r"(x) : "r"(y));                                      \
    return x;                                                                                      \
  }

#define CS_SMALL_PTX_FMA(topic, type)                                                              \
  CS_MATH ushort cs_##topic##_fma(ushort x, ushort y, ushort z) {                                  \
    __asm__("fma.rn" type " %0, %0, %1, %2;" : "+h"(x) : "h"(y), "h"(z));                          \
    return x;                                                                                      \
  }                                                                                                \
  CS_MATH uint cs_##topic##_fma2(uint x, uint y, uint z) {                                         \
    __asm__("fma.rn" type "x2 %0, %0, %1, %2;" : "+r"(x) : "r"(y), "r"(z));                        \
    return x;                                                                                      \
  }

/* Without a rounding mode, the assembler may fuse a product with a sum, as it does for nvcc. */
#define CS_SMALL_PTX_ARITHMETIC(topic, type)                                                       \
  CS_SMALL_PTX(topic, add, "add" type)                                                             \
  CS_SMALL_PTX(topic, sub, "sub" type)                                                             \
  CS_SMALL_PTX(topic, mul, "mul" type)                                                             \
  CS_SMALL_PTX(topic, add_rn, "add.rn" type)                                                       \
  CS_SMALL_PTX(topic, sub_rn, "sub.rn" type)                                                       \
  CS_SMALL_PTX(topic, mul_rn, "mul.rn" type)

#define CS_SMALL_PTX_NARROW_MODE(topic, mode, instruction)                                         \
  CS_MATH ushort cs_##topic##_narrow_##mode(float x) {                                             \
    ushort result;                                                                                 \
    __asm__(instruction ".f32 %0, %1;" : "=h"(result) : "f"(x));                                   \
    return result;                                                                                 \
  }

#define CS_SMALL_PTX_PACK(topic, type)                                                             \
  CS_MATH uint cs_##topic##_pack(float low, float high) {                                          \
    uint result;                                                                                   \
    __asm__("cvt.rn" type "x2.f32 %0, %1, %2;" : "=r"(result) : "f"(high), "f"(low));              \
    return result;                                                                                 \
  }

/* `value` is a float expression of a and b. */
#define CS_SMALL(topic, name, value)                                                               \
  CS_MATH ushort cs_##topic##_##name(ushort x, ushort y) {                                         \
    float a = cs_##topic##_widen(x), b = cs_##topic##_widen(y);                                    \
    return cs_##topic##_narrow_rn(value);                                                          \
  }                                                                                                \
  CS_MATH uint cs_##topic##_##name##2(uint x, uint y) {                                            \
    return upsample(cs_##topic##_##name(x >> 16, y >> 16), cs_##topic##_##name(x, y));             \
  }

#define CS_SMALL_ARITHMETIC(topic)                                                                 \
  CS_SMALL(topic, add, a + b)                                                                      \
  CS_SMALL(topic, sub, a - b)                                                                      \
  CS_SMALL(topic, mul, (a * b))                                                                    \
  CS_SMALL(topic, add_rn, a + b)                                                                   \
  CS_SMALL(topic, sub_rn, a - b)                                                                   \
  CS_SMALL(topic, mul_rn, (a * b))

/* A number is preferred to NaN, and -0 is less than +0. */
#define CS_SMALL_ORDER(topic)                                                                      \
  CS_SMALL(topic, min, a == b ? as_float(as_uint(a) | as_uint(b)) : a < b || b != b ? a : b)       \
  CS_SMALL(topic, max, a == b ? as_float(as_uint(a) & as_uint(b)) : a > b || b != b ? a : b)

/* An inexact float result is moved to whichever neighbour of the exact one is odd, so that it
 * cannot look like a tie to the second rounding. */
CS_MATH float cs_small_odd_fma(float a, float b, float c) {
#if CS_ROUGH_FLOATS
  cs_real exact = cs_real_fma(cs_real_of_float(a), cs_real_of_float(b), cs_real_of_float(c));
  uint inner = as_uint(cs_real_to_float(exact, CS_rz));
  return as_float(inner | cs_real_below(cs_real_of_float(as_float(inner)), exact));
#else
  float r = fma(a, b, c), error = fabs(a * b) > fabs(c) ? fma(a, b, -r) + c : fma(a, b, c - r);
  return as_float(as_uint(cs_nudgef(CS_rz, r, error)) | (fabs(error) > 0));
#endif
}
#define CS_SMALL_FMA(topic)                                                                        \
  CS_MATH ushort cs_##topic##_fma(ushort x, ushort y, ushort z) {                                  \
    return cs_##topic##_narrow_rn(                                                                 \
        cs_small_odd_fma(cs_##topic##_widen(x), cs_##topic##_widen(y), cs_##topic##_widen(z)));    \
  }                                                                                                \
  CS_MATH uint cs_##topic##_fma2(uint x, uint y, uint z) {                                         \
    return upsample(cs_##topic##_fma(x >> 16, y >> 16, z >> 16), cs_##topic##_fma(x, y, z));       \
  }

#define CS_SMALL_NARROW_MODE(topic, mode)                                                          \
  CS_MATH ushort cs_##topic##_narrow_##mode(float x) {                                             \
    ushort r = cs_##topic##_narrow_rn(x);                                                          \
    float back = cs_##topic##_widen(r);                                                            \
    return r + cs_nudge_step(CS_##mode, r >> 15, x > back, x < back);                              \
  }
#define CS_SMALL_NARROW(topic)                                                                     \
  CS_SMALL_NARROW_MODE(topic, rz) CS_SMALL_NARROW_MODE(topic, ru) CS_SMALL_NARROW_MODE(topic, rd)

#define CS_SMALL_PACK(topic)                                                                       \
  CS_MATH uint cs_##topic##_pack(float low, float high) {                                          \
    return upsample(cs_##topic##_narrow_rn(high), cs_##topic##_narrow_rn(low));                    \
  }

#endif
