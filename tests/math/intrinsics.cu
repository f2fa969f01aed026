// Checks the rounding-mode, conversion, integer and SIMD intrinsics bit for bit, against the host's
// rounding modes and against their definitions.
#include "cases.cuh"

#include <algorithm>
#include <cfenv>

enum { rn = FE_TONEAREST, rz = FE_TOWARDZERO, ru = FE_UPWARD, rd = FE_DOWNWARD };

// The volatile values keep the work between the two changes of mode.
template <class T, class Work> static auto rounded(int mode, T x, T y, T z, Work work) {
  volatile T a = x, b = y, c = z;
  fesetround(mode);
  volatile auto result = work(a, b, c);
  fesetround(rn);
  return +result;
}
#define ROUNDED(mode, value)                                                                       \
  rounded(mode, x, y, z,                                                                           \
          [](auto x, [[maybe_unused]] auto y, [[maybe_unused]] auto z) { return value; })

template <class To, class From> static To to_integer(int mode, From x) {
  typedef std::numeric_limits<To> limits;
  if (std::isnan(x))
    return sizeof(To) + sizeof(From) == 8 ? 0 : To(1ull << (8 * sizeof(To) - 1));
  long double whole = mode == rn   ? std::rint(x)
                      : mode == rz ? std::trunc(x)
                      : mode == ru ? std::ceil(x)
                                   : std::floor(x);
  return whole <= limits::min()                ? limits::min()
         : whole >= (long double)limits::max() ? limits::max()
                                               : To(whole);
}

template <class To, class From> static To to_real(int mode, From x) {
  return rounded<long double>(mode, x, 0, 0,
                              [](long double x, long double, long double) { return To(x); });
}

template <class T> struct Reals {
  T x, y, z;
  __host__ __device__ Reals(Bits a, Bits b, Bits c)
      : x(reinterpret<T>(a)), y(reinterpret<T>(b)), z(reinterpret<T>(c)) {}
};

#define MODES(F, TABLE) TABLE(F, rn) TABLE(F, rz) TABLE(F, ru) TABLE(F, rd)
#define ARITHMETIC(F, p, real, mode)                                                               \
  F(__##p##add_##mode(x, y), ROUNDED(mode, x + y))                                                 \
  F(__##p##sub_##mode(x, y), ROUNDED(mode, x - y))                                                 \
  F(__##p##mul_##mode(x, y), ROUNDED(mode, (x * y)))                                               \
  F(__##p##div_##mode(x, y), ROUNDED(mode, x / y))                                                 \
  F(__##p##rcp_##mode(x), ROUNDED(mode, 1 / x))                                                    \
  F(__##p##sqrt_##mode(x), ROUNDED(mode, std::sqrt(x)))                                            \
  F(__##real##2int_##mode(x), to_integer<int>(mode, x))                                            \
  F(__##real##2uint_##mode(x), to_integer<unsigned>(mode, x))                                      \
  F(__##real##2ll_##mode(x), to_integer<long long>(mode, x))                                       \
  F(__##real##2ull_##mode(x), to_integer<Bits>(mode, x))

#define FLOAT_MODE(F, mode)                                                                        \
  ARITHMETIC(F, f, float, mode)                                                                    \
  F(__fmaf_##mode(x, y, z), ROUNDED(mode, std::fma(x, y, z)))
#define FLOATS(F)                                                                                  \
  MODES(F, FLOAT_MODE)                                                                             \
  F(__fmul_rn(x, y) + z, ROUNDED(rn, (x * y)) + z)                                                 \
  F(__fadd_rn((x * y), z), ROUNDED(rn, (x * y)) + z)                                               \
  F(__frsqrt_rn(x), float(1 / sqrtl(x)))                                                           \
  F(__saturatef(x), x > 0 ? std::min(x, 1.0f) : 0.0f)
typedef Reals<float> FloatOperands;
CASES(Floats, FloatOperands, FLOATS)

#define DOUBLE_MODE(F, mode)                                                                       \
  ARITHMETIC(F, d, double, mode)                                                                   \
  F(__fma_##mode(x, y, z), ROUNDED(mode, std::fma(x, y, z)))                                       \
  F(__double2float_##mode(x), to_real<float>(mode, x))
#define DOUBLES(F)                                                                                 \
  MODES(F, DOUBLE_MODE)                                                                            \
  F(__dmul_rn(x, y) + z, ROUNDED(rn, (x * y)) + z)                                                 \
  F(__dadd_rn((x * y), z), ROUNDED(rn, (x * y)) + z)                                               \
  F(__hiloint2double(__double2hiint(x), __double2loint(x)), x)
typedef Reals<double> DoubleOperands;
CASES(Doubles, DoubleOperands, DOUBLES)

// Edge cases, then any bits, short mantissas, near neighbours, and sums that nearly cancel.
template <class T> static ulonglong3 real_operands(int i) {
  typedef std::conditional_t<sizeof(T) == 4, unsigned, Bits> Word;
  T v[3] = {special<T>(i), special<T>(i / SPECIALS), special<T>(i / SPECIALS / SPECIALS)};
  if (i >= SPECIALS * SPECIALS * SPECIALS) {
    for (T &value : v) {
      value = i % 4 == 0 ? reinterpret<T>(random_bits())
                         : T(std::ldexp(uniform(-1, 1), int(random_bits() % 140) - 70));
      if (i % 3 == 0)
        value =
            reinterpret<T>(reinterpret<Word>(value) & ~Word(0) << random_bits() % (6 * sizeof(T)));
    }
    if (i % 5 == 0)
      v[1] = v[0] * T(uniform(-4, 4));
    if (i % 7 == 0)
      v[0] *= std::numeric_limits<T>::min();
    if (i % 11 < 3)
      v[2] = -v[0] * v[1] * T(i % 11 ? 1 : uniform(-4, 4));
  }
  return {reinterpret<Word>(v[0]), reinterpret<Word>(v[1]), reinterpret<Word>(v[2])};
}

struct Words {
  Bits p, q;
  unsigned a, b, c;
  __host__ __device__ Words(Bits x, Bits y, Bits z) : p(x), q(y), a(x), b(y), c(z) {}

  template <class T> static long lane(unsigned word, int i) { return T(word >> 8 * sizeof(T) * i); }
  template <class T> static long clamp(long x) {
    return std::clamp<long>(x, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
  }
  template <class T, class Work> unsigned lanes(Work work) const {
    T results[4 / sizeof(T)];
    for (int i = 0; i < int(4 / sizeof(T)); i++)
      results[i] = T(work(lane<T>(a, i), lane<T>(b, i), lane<T>(c, i)));
    unsigned word;
    memcpy(&word, results, 4);
    return word;
  }
  template <class T> unsigned distances() const {
    long sum = 0;
    for (int i = 0; i < int(4 / sizeof(T)); i++)
      sum += std::abs(lane<T>(a, i) - lane<T>(b, i));
    return sum;
  }
  template <class A, class B> unsigned dot(int first) const {
    long sum = c;
    for (int i = 0; i < int(4 / sizeof(A)); i++)
      sum += lane<A>(a, i) * lane<B>(b, first + i);
    return sum;
  }
  unsigned permuted() const {
    unsigned result = 0;
    for (int i = 0; i < 4; i++)
      result |= unsigned(lane<unsigned char>(c >> 4 * i & 4 ? b : a, int(c >> 4 * i & 3))) << 8 * i;
    return result;
  }
  unsigned nth_set(int base, int offset) const {
    for (int at = base, seen = 0; at >= 0 && at < 32; at += offset < 0 ? -1 : 1)
      if (a >> at & 1 && (offset ? ++seen == std::abs(offset) : at == base))
        return at;
    return ~0u;
  }
  static Bits reversed(Bits x, int width) {
    return width ? (x & 1) << (width - 1) | reversed(x >> 1, width - 1) : 0;
  }
  static int length(Bits x) { return x ? 1 + length(x >> 1) : 0; }
  static int ones(Bits x) { return x ? 1 + ones(x & (x - 1)) : 0; }
  static long low24(unsigned x) { return long(x & 0x7fffff) - (x & 0x800000); }
  Bits joined() const { return Bits(b) << 32 | a; }
};

#define INTEGER_MODE(F, mode)                                                                      \
  F(__int2float_##mode(int(a)), to_real<float>(mode, int(a)))                                      \
  F(__uint2float_##mode(a), to_real<float>(mode, a))                                               \
  F(__ll2float_##mode(long(p)), to_real<float>(mode, long(p)))                                     \
  F(__ull2float_##mode(p), to_real<float>(mode, p))                                                \
  F(__ll2double_##mode(long(p)), to_real<double>(mode, long(p)))                                   \
  F(__ull2double_##mode(p), to_real<double>(mode, p))
#define INTEGERS(F)                                                                                \
  MODES(F, INTEGER_MODE)                                                                           \
  F(__popc(a), ones(a))                                                                            \
  F(__popcll(p), ones(p))                                                                          \
  F(__clz(int(a)), 32 - length(a))                                                                 \
  F(__clzll(long(p)), 64 - length(p))                                                              \
  F(__ffs(int(a)), length(a & -a))                                                                 \
  F(__ffsll(long(p)), length(p & -p))                                                              \
  F(__brev(a), reversed(a, 32))                                                                    \
  F(__brevll(p), reversed(p, 64))                                                                  \
  F(__byte_perm(a, b, c), permuted())                                                              \
  F(__fns(a, b % 32, int(c % 15) - 7), nth_set(int(b % 32), int(c % 15) - 7))                      \
  F(__funnelshift_l(a, b, c), joined() << c % 32 >> 32)                                            \
  F(__funnelshift_lc(a, b, c % 64), joined() << std::min(c % 64, 32u) >> 32)                       \
  F(__funnelshift_r(a, b, c), unsigned(joined() >> c % 32))                                        \
  F(__funnelshift_rc(a, b, c % 64), unsigned(joined() >> std::min(c % 64, 32u)))                   \
  F(__mul24(int(a), int(b)), int(low24(a) * low24(b)))                                             \
  F(__umul24(a, b), a % 0x1000000 * (b % 0x1000000))                                               \
  F(__mulhi(int(a), int(b)), long(int(a)) * int(b) >> 32)                                          \
  F(__umulhi(a, b), Bits(a) * b >> 32)                                                             \
  F(__mul64hi(long(p), long(q)), long(__int128(long(p)) * long(q) >> 64))                          \
  F(__umul64hi(p, q), Bits((unsigned __int128)p *q >> 64))                                         \
  F(__hadd(int(a), int(b)), (long(int(a)) + int(b)) >> 1)                                          \
  F(__rhadd(int(a), int(b)), (long(int(a)) + int(b) + 1) >> 1)                                     \
  F(__uhadd(a, b), (Bits(a) + b) / 2)                                                              \
  F(__urhadd(a, b), (Bits(a) + b + 1) / 2)                                                         \
  F(__sad(int(a), int(b), c), distances<int>() + c)                                                \
  F(__usad(a, b, c), distances<unsigned>() + c)                                                    \
  F(__dp4a(int(a), int(b), int(c)), int(dot<signed char, signed char>(0)))                         \
  F(__dp4a(reinterpret<uchar4>(a), reinterpret<uchar4>(b), c),                                     \
    (dot<unsigned char, unsigned char>(0)))                                                        \
  F(__dp2a_lo(int(a), int(b), int(c)), int(dot<short, signed char>(0)))                            \
  F(__dp2a_hi(int(a), int(b), int(c)), int(dot<short, signed char>(2)))                            \
  F(__dp2a_lo(a, b, c), (dot<unsigned short, unsigned char>(0)))                                   \
  F(__dp2a_hi(a, b, c), (dot<unsigned short, unsigned char>(2)))                                   \
  F(abs(int(a)), int(std::abs(long(int(a)))))                                                      \
  F(min(int(a), b), std::min(a, b))                                                                \
  F(llmax(long(p), long(q)), std::max(long(p), long(q)))
CASES(Integers, Words, INTEGERS)

// NOLINTBEGIN(bugprone-macro-parentheses)
#define LANES(T, value)                                                                            \
  lanes<T>([]([[maybe_unused]] long x, [[maybe_unused]] long y, [[maybe_unused]] long z) {         \
    return value;                                                                                  \
  })
#define COMPARE(F, name, T, relation)                                                              \
  F(__vset##name(a, b), LANES(T, x relation y))                                                    \
  F(__vcmp##name(a, b), LANES(T, -long(x relation y)))
#define SIMD_TYPE(F, sign, n, T)                                                                   \
  F(__vadd##sign##s##n(a, b), LANES(T, clamp<T>(x + y)))                                           \
  F(__vsub##sign##s##n(a, b), LANES(T, clamp<T>(x - y)))                                           \
  F(__vabsdiff##sign##n(a, b), LANES(T, std::abs(x - y)))                                          \
  F(__vsad##sign##n(a, b), distances<T>())                                                         \
  F(__vavg##sign##n(a, b), LANES(T, std::lround(double(x + y) / 2)))                               \
  F(__vmax##sign##n(a, b), LANES(T, std::max(x, y)))                                               \
  F(__vmin##sign##n(a, b), LANES(T, std::min(x, y)))                                               \
  COMPARE(F, lt##sign##n, T, <)                                                                    \
  COMPARE(F, le##sign##n, T, <=)                                                                   \
  COMPARE(F, gt##sign##n, T, >)                                                                    \
  COMPARE(F, ge##sign##n, T, >=)
#define SIMD_WIDTH(F, n, T)                                                                        \
  SIMD_TYPE(F, s, n, signed T)                                                                     \
  SIMD_TYPE(F, u, n, unsigned T)                                                                   \
  COMPARE(F, eq##n, T, ==)                                                                         \
  COMPARE(F, ne##n, T, !=)                                                                         \
  F(__vadd##n(a, b), LANES(T, x + y))                                                              \
  F(__vsub##n(a, b), LANES(T, x - y))                                                              \
  F(__vhaddu##n(a, b), LANES(unsigned T, (x + y) / 2))                                             \
  F(__vabs##n(a), LANES(signed T, std::abs(x)))                                                    \
  F(__vabsss##n(a), LANES(signed T, clamp<signed T>(std::abs(x))))                                 \
  F(__vneg##n(a), LANES(T, -x))                                                                    \
  F(__vnegss##n(a), LANES(signed T, clamp<signed T>(-x)))
// NOLINTEND(bugprone-macro-parentheses)
#define SIMD(F)                                                                                    \
  SIMD_WIDTH(F, 2, short)                                                                          \
  SIMD_WIDTH(F, 4, char)                                                                           \
  F(__vimax3_s32(int(a), int(b), int(c)), int(LANES(int, std::max({x, y, z}))))                    \
  F(__vimin3_u16x2(a, b, c), LANES(unsigned short, std::min({x, y, z})))                           \
  F(__vimin_s16x2_relu(a, b), LANES(short, std::max(std::min(x, y), 0L)))                          \
  F(__viaddmin_u32(a, b, c), std::min(a + b, c))                                                   \
  F(__viaddmax_s16x2_relu(a, b, c), LANES(short, std::max({long(short(x + y)), z, 0L})))
CASES(Simd, Words, SIMD)

// Bytes are often at their limits, and numbers are of every length.
static ulonglong3 word_operands(int i) {
  Bits words[3];
  for (Bits &word : words) {
    word = 0;
    for (int byte = 0; byte < 8; byte++) {
      const Bits choices[] = {0, 0xff, 0x80, 0x7f, random_bits() & 0xff};
      word = word << 8 | choices[i % 3 ? random_bits() % (i % 7 ? 5 : 2) : 4];
    }
    word >>= i % 2 ? random_bits() % 64 : 0;
  }
  return {words[0], words[1], words[2]};
}

int main(int argc, char **argv) {
  int count = input_count(argc, argv, 32768);
  check<Floats>(count, real_operands<float>);
  check<Doubles>(count, real_operands<double>);
  check<Integers>(count / 4, word_operands);
  check<Simd>(count / 4, word_operands);
  return verdict();
}
