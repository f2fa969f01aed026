/* Plain float arithmetic for a driver that flushes subnormals. Its own result stands, unless a
 * subnormal may have had a part in it; then the operation is done again in integers. */
#ifndef CUDASHIM_SUBNORMAL_CL
#define CUDASHIM_SUBNORMAL_CL
#include <cudashim/real.cl>

#ifdef CS_KEEP_SUBNORMALS
#define CS_SIZE_BITS(x) (as_uint(x) & INT_MAX)
#define CS_IS_SUBNORMAL(x) (CS_SIZE_BITS(x) - 1 < 0x7fffff)
#define CS_MINUS(x) as_float(as_uint(x) ^ 0x80000000)

/* `result` is what the driver made of a * b + c. */
CS_FUNCTION float cs_subnormal_keep(float result, float a, float b, float c) {
  bool small = (fabs(result) < 0x1p-100f) & (CS_SIZE_BITS(a) != 0) & (CS_SIZE_BITS(b) != 0);
  if (!(small | CS_IS_SUBNORMAL(a) | CS_IS_SUBNORMAL(b) | CS_IS_SUBNORMAL(c)))
    return result;
  return cs_real_to_float(
      cs_real_fma(cs_real_of_float(a), cs_real_of_float(b), cs_real_of_float(c)), CS_rn);
}

/* Flushing changes a comparison only if neither side is normal. Then both are scaled up. */
CS_FUNCTION float cs_subnormal_beside(float x, float other) {
  int size = CS_SIZE_BITS(x);
  return (size | CS_SIZE_BITS(other)) > 0x7fffff ? x : (float)(as_int(x) < 0 ? -size : size);
}

#define CS_KEPT(result, a, b, c) cs_subnormal_keep(result, a, b, c)
#define CS_BESIDE(x, other) cs_subnormal_beside(x, other)
#else
#define CS_KEPT(result, a, b, c) (result)
#define CS_BESIDE(x, other) x
#endif

#endif
