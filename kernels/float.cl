/* The floating-point operations on which OpenCL promises less than CUDA. A name that ends in f
 * takes floats, and the same without it doubles. */
#ifndef CUDASHIM_FLOAT_CL
#define CUDASHIM_FLOAT_CL
#include <cudashim/real.cl>

/* Conversion to an integer saturates. A NaN gives 0 from float to 32 bits, and else the top bit. */
#if CS_PTX
#define CS_FLOAT_TO(name, T, Result, low, high, nan, instruction, out, in)                         \
  CS_FUNCTION Result cs_float_to_##name(T x) {                                                     \
    Result result;                                                                                 \
    __asm__("cvt.rzi." instruction " %0, %1;" : "=" out(result) : in(x));                          \
    return result;                                                                                 \
  }
#define CS_FLOAT_MULTIPLY(T, f, type, reg)                                                         \
  CS_FUNCTION T cs_float_multiply##f(T a, T b) {                                                   \
    __asm__("mul.rn." type " %0, %1, %2;" : "=" reg(a) : reg(a), reg(b));                          \
    return a;                                                                                      \
  }
#else
#define CS_FLOAT_TO(name, T, Result, low, high, nan, instruction, out, in)                         \
  CS_FUNCTION Result cs_float_to_##name(T x) {                                                     \
    return x != x ? nan : x <= (T)low ? low : x >= (T)high ? high : (Result)x;                     \
  }
/* A product that must be rounded by itself. Some drivers fuse across statements. */
#define CS_FLOAT_MULTIPLY(T, f, type, reg)                                                         \
  CS_FUNCTION T cs_float_multiply##f(T a, T b) {                                                   \
    volatile T product = a * b;                                                                    \
    return product;                                                                                \
  }
#endif

#define CS_FLOAT(T, f, type, reg, nan32, smallest)                                                 \
  CS_FLOAT_TO(int##f, T, int, INT_MIN, INT_MAX, nan32, "s32." type, "r", reg)                      \
  CS_FLOAT_TO(uint##f, T, uint, 0, UINT_MAX, nan32, "u32." type, "r", reg)                         \
  CS_FLOAT_TO(long##f, T, long, LONG_MIN, LONG_MAX, LONG_MIN, "s64." type, "l", reg)               \
  CS_FLOAT_TO(ulong##f, T, ulong, 0, ULONG_MAX, LONG_MIN, "u64." type, "l", reg)                   \
  CS_FLOAT_MULTIPLY(T, f, type, reg)                                                               \
  /* The bits of llvm.is.fpclass: NaNs, and then from negative to positive infinity. */            \
  CS_FUNCTION uint cs_float_class##f(T x) {                                                        \
    uint size = x == 0 ? 0 : fabs(x) < smallest ? 1 : isinf(x) ? 3 : 2;                            \
    return x != x ? 2 : signbit(x) ? 32 >> size : 64 << size;                                      \
  }

CS_FLOAT(float, f, "f32", "f", 0, FLT_MIN)
#if CS_FP64
CS_FLOAT(double, , "f64", "d", INT_MIN, DBL_MIN)
#define cs_float_sqrt(x) sqrt(x)
#endif

/* CUDA's fast division is within 2 ulp. Another driver's may have half the bits. */
#if CS_PTX
#define cs_float_fast_dividef(a, b) native_divide(a, b)
#else
#define cs_float_fast_dividef(a, b) ((a) / (b))
#endif

/* Division and square root are correctly rounded. Where the driver's are not, they give an estimate
 * of the mantissa, which its exact remainder corrects. That is small, so it may wrap on the way. */
#if CS_EXACT_DIVIDE
#define cs_float_dividef(a, b) ((a) / (b))
#define cs_float_sqrtf(x) sqrt(x)
#else
CS_FUNCTION float cs_float_dividef(float a, float b) {
  uint x = as_uint(a), y = as_uint(b), high = x >> 23 & 255, low = y >> 23 & 255;
  int top = (x & 0x7fffff) | 0x800000, bottom = (y & 0x7fffff) | 0x800000;
  uint exponent = high - low + 126 - (top < bottom), sign = (x ^ y) & 0x80000000;
  if (max(max(high - 1, low - 1), exponent) > 253)
    return !(x << 1) && low - 1 < 254
               ? as_float(sign)
               : cs_real_to_float(cs_real_div(cs_real_of_float(a), cs_real_of_float(b)), CS_rn);
  top <<= top < bottom;
  float inverse = 1 / (float)bottom;
  int quotient = (int)((float)top * inverse * 0x1p23f);
  int rest = ((uint)top << 23) - (uint)quotient * bottom, step = (int)rint((float)rest * inverse);
  rest = 2 * (rest - step * bottom);
  return as_float(sign | ((exponent << 23) + quotient + step + (rest > bottom) - (rest < -bottom)));
}
CS_FUNCTION float cs_float_sqrtf(float x) {
  uint bits = as_uint(x);
  if (bits - 1 >= 0x7f7fffff)
    return bits > 0x80000000 ? NAN : x;
  int shift = max((int)clz(bits) - 8, 0), exponent = max((int)(bits >> 23), 1) - shift + 125;
  uint square = ((bits << shift & 0x7fffff) | 0x800000) << (exponent & 1);
  float estimate = sqrt((float)square * 0x1p23f);
  int root = (int)estimate, rest = (square << 23) - (uint)root * root;
  int step = (int)rint((float)rest * 0.5f / estimate);
  rest -= step * (2 * root + step);
  root += step;
  return as_float((exponent >> 1 << 23) + root + (rest > root) - (rest <= -root));
}
#endif

#endif
