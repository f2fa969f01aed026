/* The helpers that helpers.c links into a module, as a CPU gets them. The build compiles this file
 * to LLVM IR. OpenCL's simple functions get bodies, so that LLVM sees what they do. */
#include <opencl-c.h>

#define DEFINE(Result, name, parameters, value)                                                    \
  Result __attribute__((overloadable)) name parameters { return value; }

#define REAL_FUNCTIONS(T, f)                                                                       \
  DEFINE(T, fma, (T a, T b, T c), __builtin_fma##f(a, b, c))                                       \
  DEFINE(T, fabs, (T x), __builtin_fabs##f(x))                                                     \
  DEFINE(T, sqrt, (T x), __builtin_sqrt##f(x))                                                     \
  DEFINE(T, rsqrt, (T x), 1 / __builtin_sqrt##f(x))                                                \
  DEFINE(T, trunc, (T x), __builtin_trunc##f(x))                                                   \
  DEFINE(T, floor, (T x), __builtin_floor##f(x))                                                   \
  DEFINE(T, ceil, (T x), __builtin_ceil##f(x))                                                     \
  DEFINE(T, rint, (T x), __builtin_rint##f(x))                                                     \
  DEFINE(T, copysign, (T x, T y), __builtin_copysign##f(x, y))                                     \
  DEFINE(T, fmin, (T x, T y), __builtin_fmin##f(x, y))                                             \
  DEFINE(T, fmax, (T x, T y), __builtin_fmax##f(x, y))                                             \
  DEFINE(int, isinf, (T x), __builtin_fabs##f(x) == INFINITY)                                      \
  DEFINE(int, isfinite, (T x), __builtin_fabs##f(x) < INFINITY)
REAL_FUNCTIONS(float, f)
REAL_FUNCTIONS(double, )
DEFINE(int, signbit, (float x), as_int(x) < 0)
DEFINE(int, signbit, (double x), as_long(x) < 0)

#define INTEGER_FUNCTIONS(T)                                                                       \
  DEFINE(T, min, (T a, T b), a < b ? a : b)                                                        \
  DEFINE(T, max, (T a, T b), a > b ? a : b)                                                        \
  DEFINE(T, clamp, (T x, T low, T high), min(max(x, low), high))
INTEGER_FUNCTIONS(int)
INTEGER_FUNCTIONS(uint)
INTEGER_FUNCTIONS(long)
INTEGER_FUNCTIONS(ulong)
DEFINE(uint, upsample, (ushort high, ushort low), (uint)high << 16 | low)
DEFINE(ulong, upsample, (uint high, uint low), (ulong)high << 32 | low)

ulong __attribute__((overloadable)) mul_hi(ulong a, ulong b) {
  ulong low = (ulong)(uint)a * (uint)b, first = (a >> 32) * (uint)b + (low >> 32);
  ulong second = (uint)a * (b >> 32) + (uint)first;
  return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}
DEFINE(long, mul_hi, (long a, long b),
       mul_hi((ulong)a, (ulong)b) - (a < 0 ? b : 0) - (b < 0 ? a : 0))

#define CS_CPU 1
#define CS_EXACT_DIVIDE 1
#define CS_HELPERS_AS_IR 1
#define static
#define inline
#define noinline always_inline
#include <cudashim/approx.cl>
#include <cudashim/arc.cl>
#include <cudashim/arith.cl>
#include <cudashim/bessel.cl>
#include <cudashim/bfloat.cl>
#include <cudashim/bits.cl>
#include <cudashim/convert.cl>
#include <cudashim/erf.cl>
#include <cudashim/exact.cl>
#include <cudashim/gamma.cl>
#include <cudashim/half.cl>
#include <cudashim/hyperbolic.cl>
#include <cudashim/pow.cl>
#include <cudashim/probit.cl>
#include <cudashim/root.cl>
#include <cudashim/rounding.cl>
#include <cudashim/texel.cl>
#include <cudashim/trig.cl>
