// What one thread computes alone: integers, reals, private memory and control flow.
#include "cases.cuh"

#include <cfenv>
#include <cmath>
#include <cuda_fp16.h>

#define ALONE(name, ulps, got, want) CASE(name, 128, ulps, got, want)
#define SAME(name, value) ALONE(name, 0, value, value)
#define OPERANDS(T)                                                                                \
  [[maybe_unused]] const T x = operand<T>(t, 0), y = operand<T>(t, 1), z = operand<T>(t, 2)
#define OF(T, value)                                                                               \
  ([t] {                                                                                           \
    OPERANDS(T);                                                                                   \
    return value;                                                                                  \
  }())

// Integers come in all sizes, and reals lie within 8 of 0. Only the first of them may be 0.
template <class T> __host__ __device__ T operand(Thread t, int which) {
  const Word bits = t.input(which);
  return which ? T(((long long)bits >> bits % 64 & ~1) | 4) & ~T(2) : T(bits);
}
template <> __host__ __device__ float operand(Thread t, int which) {
  return float(int(t.input(which)) | 1) * 0x1p-28F;
}
template <> __host__ __device__ double operand(Thread t, int which) {
  return double((long long)t.input(which) | 1) * 0x1p-60;
}

#define INTEGER(T)                                                                                 \
  SAME(#T " product and sum", OF(T, T(Word(x) * Word(y) + Word(z))))                               \
  SAME(#T " quotient", OF(T, T(x / y)))                                                            \
  SAME(#T " remainder", OF(T, T(x % y)))                                                           \
  SAME(#T " quotient by a constant", OF(T, T(x / 7)))                                              \
  SAME(#T " shifts", OF(T, T(x >> t.rank % (8 * sizeof x) ^ T(Word(y) << t.rank % 64))))           \
  SAME(#T " order", OF(T, x < y ? z : y < z ? x : y))                                              \
  SAME(#T " to float", OF(T, float(x)))                                                            \
  SAME(#T " to double", OF(T, double(y)))
INTEGER(Byte)
INTEGER(Short)
INTEGER(int)
INTEGER(unsigned)
INTEGER(Long)
INTEGER(Word)
SAME("__int128 product", OF(Word, Word((unsigned __int128)x *y >> 50)))
SAME("__int128 quotient", OF(Word, Word(((unsigned __int128)x << 64 | z) / y)))

static Word reversed(Word bits, int count) {
  Word result = 0;
  for (int i = 0; i < count; i++)
    result = result << 1 | (bits >> i & 1);
  return result;
}
template <class T> static int dot(unsigned x, unsigned y) {
  return x | y ? T(x) * T(y) + dot<T>(x >> 8, y >> 8) : 0;
}
#define INTRINSIC(T, got, want) ALONE(#got, 0, OF(T, T(got)), OF(T, T(want)))
INTRINSIC(unsigned, __popc(x), __builtin_popcount(x))
INTRINSIC(Word, __popcll(x), __builtin_popcountll(x))
INTRINSIC(int, __clz(y), __builtin_clz(y))
INTRINSIC(Long, __clzll(y), __builtin_clzll(y))
INTRINSIC(int, __ffs(x), __builtin_ffs(x))
INTRINSIC(unsigned, __brev(x), reversed(x, 32))
INTRINSIC(Word, __brevll(x), reversed(x, 64))
INTRINSIC(int, __mulhi(x, y), (long long)x *y >> 32)
INTRINSIC(Word, __umul64hi(x, y), (unsigned __int128)x *y >> 64)
INTRINSIC(unsigned, __byte_perm(x, y, 0x0123), __builtin_bswap32(x))
INTRINSIC(unsigned, __funnelshift_r(x, y, z), (Word(y) << 32 | x) >> z % 32)
INTRINSIC(int, __dp4a(x, y, 5), dot<signed char>(x, y) + 5)
INTRINSIC(unsigned, __dp4a(x, y, 5U), dot<unsigned char>(x, y) + 5)

// The ulps are CUDA's own bound and one more, for the host's error.
#define MATH(T, ulps, value) ALONE(#T " " #value, ulps, OF(T, T(value)), OF(T, T(value)))
#define REAL(T)                                                                                    \
  MATH(T, 0, x + y)                                                                                \
  MATH(T, 0, (x * y))                                                                              \
  MATH(T, 0, x / y)                                                                                \
  MATH(T, 0, sqrt(fabs(x)))                                                                        \
  MATH(T, 0, fma(x, y, z))                                                                         \
  MATH(T, 0, fmod(x, y))                                                                           \
  MATH(T, 0, rint(x * 16) + floor(y) + 32)                                                         \
  MATH(T, 0, fmin(x, fmax(y, z)))                                                                  \
  MATH(T, 0, (long long)(x * 0x1p50F) % 1000)                                                      \
  MATH(T, 0, x * 0.1)                                                                              \
  MATH(T, 3, exp(x))                                                                               \
  MATH(T, 3, exp2(x))                                                                              \
  MATH(T, 2, log(fabs(x)))                                                                         \
  MATH(T, 2, log1p(fabs(x)))                                                                       \
  MATH(T, 5, pow(fabs(x), y))                                                                      \
  MATH(T, 3, sin(x))                                                                               \
  MATH(T, 3, cos(x * 0x1p20F))                                                                     \
  MATH(T, 5, tan(x))                                                                               \
  MATH(T, 4, atan2(x, y))                                                                          \
  MATH(T, 3, tanh(x))                                                                              \
  MATH(T, 3, erf(x))                                                                               \
  MATH(T, 3, cbrt(x))
using std::atan2, std::cbrt, std::cos, std::erf, std::exp, std::exp2, std::fabs, std::floor,
    std::fma, std::fmax, std::fmin, std::fmod, std::log, std::log1p, std::pow, std::rint, std::sin,
    std::sqrt, std::tan, std::tanh;
REAL(float)
REAL(double)

template <class T> static T rounded(int mode, char operation, volatile T x, volatile T y) {
  fesetround(mode);
  volatile T result = operation == '+' ? x + y : operation == '*' ? x * y : x / y;
  fesetround(FE_TONEAREST);
  return result;
}
#define ROUNDED(T, function, mode, operation)                                                      \
  ALONE(#function, 0, OF(T, function(x, y)), OF(T, rounded(mode, operation, x, y)))
#define ROUNDING(suffix, mode)                                                                     \
  ROUNDED(float, __fadd_##suffix, mode, '+')                                                       \
  ROUNDED(float, __fmul_##suffix, mode, '*')                                                       \
  ROUNDED(float, __fdiv_##suffix, mode, '/')                                                       \
  ROUNDED(double, __dmul_##suffix, mode, '*')
ROUNDING(rn, FE_TONEAREST)
ROUNDING(rz, FE_TOWARDZERO)
ROUNDING(ru, FE_UPWARD)
ROUNDING(rd, FE_DOWNWARD)
ALONE("__int2float_rz", 0, __int2float_rz(0x1000003 + 4 * t.rank), float(0x1000002 + 4 * t.rank))
ALONE("subnormal __fmul_rn", 0, OF(float, __fmul_rn(x, 0x1p-130F)), OF(float, x * 0x1p-130F))
SAME("subnormal float product", OF(float, x * 0x1p-130F))
SAME("subnormal double product", OF(double, x * 0x1p-1030))
SAME("float to half and back", OF(float, __half2float(__float2half(x *y))))
ALONE("half product", 0, OF(float, __half2float(__hmul(__float2half(x), __float2half(y)))),
      OF(float,
         __half2float(__float2half(__half2float(__float2half(x)) * __half2float(__float2half(y))))))

template <class T> __host__ __device__ T sorted_middle(Thread t) {
  T items[9];
  for (int i = 0; i < 9; i++) {
    const T item = T(t.input(i % 3) >> i);
    int at = i;
    for (; at && items[at - 1] > item; at--)
      items[at] = items[at - 1];
    items[at] = item;
  }
  return items[t.rank % 9];
}
SAME("private array of bytes", sorted_middle<unsigned char>(t))
SAME("private array of floats", sorted_middle<float>(t))
SAME("private array of words", sorted_middle<Word>(t))

template <class T> __host__ __device__ T misaligned(Thread t) {
  T value;
  memcpy(&value, (const char *)(t.inputs + t.place()) + t.rank % 7, sizeof value);
  return value;
}
SAME("misaligned short", misaligned<short>(t))
SAME("misaligned word", misaligned<Word>(t))

__host__ __device__ static unsigned collatz(unsigned n) {
  unsigned steps = 0;
  for (; n > 1 && steps < 200; steps++)
    n = n % 2 ? 3 * n + 1 : n / 2;
  return steps;
}
__host__ __device__ static unsigned machine(Word program) {
  unsigned state = 1;
  for (; program; program >>= 3)
    switch (program % 8) {
    case 0:
      return state;
    case 1:
      state *= 3;
      break;
    case 2:
      state ^= state >> 1;
      [[fallthrough]];
    case 5:
      state += 7;
      continue;
    default:
      state -= program % 8;
    }
  return state;
}
__host__ __device__ static unsigned tangle(Word bits) {
  unsigned sum = 0;
  if (bits % 2)
    goto second;
first:
  sum = sum * 3 + 1, bits /= 3;
second:
  sum ^= bits % 16, bits /= 2;
  if (bits % 5)
    goto first;
  return sum;
}
__host__ __device__ static unsigned descend(unsigned n, Word bits);
__host__ __device__ __noinline__ static unsigned branch(unsigned n, Word bits) {
  return n ? descend(n - 1, bits / 3) * 5 + descend(n / 2, bits / 2) % 11 : 1;
}
__host__ __device__ __noinline__ static unsigned descend(unsigned n, Word bits) {
  return n ? (bits % 2 ? branch(n - 1, bits) + 3 : descend(n - 1, bits / 2) * 7) % 1009 : 2;
}
__host__ __device__ static unsigned halve(unsigned n) { return n / 2; }
SAME("loops of different lengths", collatz(unsigned(t.input()) % 5000))
SAME("switch", machine(t.input()))
SAME("a loop with two entries", tangle(t.input()))
SAME("recursion", descend(t.rank % 7, t.input()))
SAME("function pointers", (t.input() % 2 ? collatz : halve)(t.rank))
