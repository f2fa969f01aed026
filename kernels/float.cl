/* The floating-point operations on which OpenCL promises less than CUDA. A name that ends in f
 * takes floats, and the same without it doubles. */
#ifndef CUDASHIM_FLOAT_CL
#define CUDASHIM_FLOAT_CL
#include <cudashim/base.cl>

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

/* Division and square root are correctly rounded. A double has bits enough to round twice. */
#if CS_EXACT_DIVIDE
#define cs_float_dividef(a, b) ((a) / (b))
#define cs_float_sqrtf(x) sqrt(x)
#elif CS_FP64
/* Volatile, or the compiler would narrow the operation to the driver's own float one again. */
CS_FUNCTION float cs_float_dividef(float a, float b) {
  volatile double wide = a;
  return (float)(wide / b);
}
CS_FUNCTION float cs_float_sqrtf(float x) {
  volatile double wide = x;
  return (float)sqrt(wide);
}
#else
CS_FUNCTION float cs_float_dividef(float a, float b) {
  if (a == 0 || b == 0 || !isfinite(a) || !isfinite(b))
    return a / b;
  int a_exponent, b_exponent;
  ulong top = (ulong)(frexp(fabs(a), &a_exponent) * 0x1p24f) << 32;
  ulong bottom = (ulong)(frexp(fabs(b), &b_exponent) * 0x1p24f);
  ulong quotient = top / bottom | (top % bottom != 0);
  /* A subnormal result is rounded here to the bits that it keeps, so that it is rounded once. */
  int exponent = a_exponent - b_exponent - 32;
  int lost = min(max(40 - (int)clz(quotient), -149 - exponent), 40);
  ulong kept = (quotient + (1UL << (lost - 1)) - 1 + (quotient >> lost & 1)) >> lost;
  float size = ldexp((float)kept, exponent + lost);
  return signbit(a) == signbit(b) ? size : -size;
}
CS_FUNCTION float cs_float_sqrtf(float x) {
  if (!(x > 0) || isinf(x))
    return sqrt(x);
  float scale = x < 1 ? 0x1p32f : 1, square = x * scale * scale, root = sqrt(square);
  /* OpenCL's is within three steps. Each is decided by the product of two neighbours. */
  for (int step = 0; step < 3; step++) {
    float above = as_float(as_uint(root) + 1), below = as_float(as_uint(root) - 1);
    root = fma(-root, above, square) > 0 ? above : fma(-root, below, square) <= 0 ? below : root;
  }
  return root * (x < 1 ? 0x1p-32f : 1);
}
#endif

#endif
