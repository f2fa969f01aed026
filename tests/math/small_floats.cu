// Checks half, bfloat16 and fp8 bit for bit against exact arithmetic, on the device and the host,
// and their shuffles, loads and atomics.
#include "cases.cuh"

#include <algorithm>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

typedef long double Exact;
typedef Exact (*Mode)(Exact);
static const Mode rn = rintl, rz = truncl, ru = ceill, rd = floorl;

template <int Digits, int Bias> struct Format {
  static Exact largest() { return ldexpl(2 - ldexpl(1, 1 - Digits), Bias); }

  // As though there were no largest value.
  static Exact unbounded(Exact x, Mode mode) {
    if (x == 0 || !std::isfinite(x))
      return x;
    Exact unit = ldexpl(1, std::max(ilogbl(x), 1 - Bias) + 1 - Digits);
    return mode(x / unit) * unit;
  }
  static float round(Exact x, Mode mode = rn) {
    Exact r = unbounded(x, mode);
    bool inwards = std::isfinite(x) && (mode == rz || mode == (x < 0 ? ru : rd));
    return float(fabsl(r) > largest() ? copysignl(inwards ? largest() : HUGE_VALL, x) : r);
  }
  static Exact value(unsigned short bits) {
    int exponent = (bits & 0x7fff) >> (Digits - 1), fraction = bits % (1 << (Digits - 1));
    Exact size = ldexpl(fraction + (exponent ? 1 << (Digits - 1) : 0),
                        std::max(exponent, 1) - Bias + 1 - Digits);
    if (exponent == 2 * Bias + 1)
      size = fraction ? NAN : HUGE_VALL;
    return bits >> 15 ? -size : size;
  }
  // Even long double cannot hold every sum, so one that only looks like a tie is moved off it.
  static float fused(Exact x, Exact y, Exact z) {
    Exact product = x * y, sum = product + z;
    Exact error = fabsl(product) > fabsl(z) ? z - (sum - product) : product - (sum - z);
    return round(fabsl(error) > 0 && double(sum) == sum ? nextafterl(sum, error * HUGE_VALL) : sum);
  }
};

template <class To> static To to_integer(Exact whole) {
  typedef std::numeric_limits<To> limits;
  if (whole != whole)
    return sizeof(To) == 8 ? To(1ull << 63) : 0;
  return whole <= limits::min()                ? limits::min()
         : whole >= (long double)limits::max() ? limits::max()
                                               : To(whole);
}

__host__ __device__ Bits bits_of(__half x) { return bits_of(__half2float(x)); }
__host__ __device__ Bits bits_of(__nv_bfloat16 x) { return bits_of(__bfloat162float(x)); }
__host__ __device__ Bits bits_of(float2 x) { return bits_of(x.y) << 32 | bits_of(x.x); }
__host__ __device__ Bits bits_of(__half2 x) { return bits_of(__half22float2(x)); }
__host__ __device__ Bits bits_of(__nv_bfloat162 x) { return bits_of(__bfloat1622float2(x)); }

template <class T, class T2, class F> struct Operands : F {
  typedef T One;
  T a, b, c;
  T2 ab, bc, ca;
  float single;
  double wide;
  long long whole;
  __host__ __device__ Operands(Bits smalls, Bits real, Bits integer)
      : a(reinterpret<T>(smalls)), b(reinterpret<T>(smalls >> 16)), c(reinterpret<T>(smalls >> 32)),
        ab(a, b), bc(b, c), ca(c, a), single(float(reinterpret<double>(real))),
        wide(reinterpret<double>(real)), whole((long long)integer) {}
  Exact x() const { return F::value(reinterpret<unsigned short>(a)); }
  Exact y() const { return F::value(reinterpret<unsigned short>(b)); }
  Exact z() const { return F::value(reinterpret<unsigned short>(c)); }
  static float least(Exact x, Exact y) {
    return float(x == y && std::signbit(y) ? y : x == y ? x : fminl(x, y));
  }
  static float unit(float x) { return x > 0 ? std::min(x, 1.0f) : 0; }
};

#define CONVERSIONS(F, type, mode)                                                                 \
  F(__float2##type##_##mode(single), round(single, mode))                                          \
  F(__int2##type##_##mode(int(whole)), round(int(whole), mode))                                    \
  F(__ushort2##type##_##mode((unsigned short)whole), round((unsigned short)whole, mode))           \
  F(__ll2##type##_##mode(whole), round(whole, mode))                                               \
  F(__ull2##type##_##mode(whole), round(Bits(whole), mode))                                        \
  F(__##type##2short_##mode(a), to_integer<short>(mode(x())))                                      \
  F(__##type##2int_##mode(a), to_integer<int>(mode(x())))                                          \
  F(__##type##2uint_##mode(a), to_integer<unsigned>(mode(x())))                                    \
  F(__##type##2ll_##mode(a), to_integer<long long>(mode(x())))                                     \
  F(__##type##2ull_##mode(a), to_integer<Bits>(mode(x())))

#define PAIR(low, high) make_float2(float(low), float(high))

// What the host has too.
#define COMMON(F, type)                                                                            \
  F(float(a), float(x()))                                                                          \
  F(One(wide), round(wide))                                                                        \
  F(One(whole), round(whole))                                                                      \
  F(int(a), to_integer<int>(truncl(x())))                                                          \
  F(bool(a), x() != 0)                                                                             \
  F(__float2##type##_rz(single), round(single, rz))                                                \
  F(__float2##type##_ru(single), round(single, ru))                                                \
  F(__float2##type##_rd(single), round(single, rd))                                                \
  F(__floats2##type##2_rn(single, 3), PAIR(round(single), 3))                                      \
  F(a + b, round(x() + y()))                                                                       \
  F(a - b, round(x() - y()))                                                                       \
  F((a * b), round(x() * y()))                                                                     \
  F(a / b, round(x() / y()))                                                                       \
  F(ab + bc, PAIR(round(x() + y()), round(y() + z())))                                             \
  F((ab * ca), PAIR(round(x() * z()), round(y() * x())))                                           \
  F(__hsub2_rn(ab, bc), PAIR(round(x() - y()), round(y() - z())))                                  \
  F(__hadd_rn(__hmul_rn(a, b), c), round(round(x() * y()) + z()))                                  \
  F(__hadd_sat(a, b), unit(round(x() + y())))                                                      \
  F(__habs2(-ab), PAIR(fabsl(x()), fabsl(y())))                                                    \
  F(__hmin(a, b), least(x(), y()))                                                                 \
  F(__hmax2(ab, bc), PAIR(-least(-x(), -y()), -least(-y(), -z())))                                 \
  F(__hmin_nan(a, b), x() != x() || y() != y() ? NAN : least(x(), y()))                            \
  F(a != b, x() != y())                                                                            \
  F(a <= b, x() <= y())                                                                            \
  F(ab != bc, x() != y() && y() != z())                                                            \
  F(__hne(a, b), std::islessgreater(x(), y()))                                                     \
  F(__hgtu2(ab, bc), PAIR(!(x() <= y()), !(y() <= z())))                                           \
  F(__hlt2_mask(ab, bc), (x() < y() ? 0xffffu : 0) | (y() < z() ? 0xffff0000u : 0))                \
  F(__hisinf(a), std::isinf(x()) ? (x() < 0 ? -1 : 1) : 0)                                         \
  F(__hisnan2(ab), PAIR(std::isnan(x()), std::isnan(y())))

#define ALL(F, type)                                                                               \
  COMMON(F, type)                                                                                  \
  CONVERSIONS(F, type, rn)                                                                         \
  CONVERSIONS(F, type, rz)                                                                         \
  CONVERSIONS(F, type, ru)                                                                         \
  CONVERSIONS(F, type, rd)                                                                         \
  F(__hfma(a, b, c), fused(x(), y(), z()))                                                         \
  F(__hfma2(ab, bc, ca), PAIR(fused(x(), y(), z()), fused(y(), z(), x())))                         \
  F(__hfma_relu(a, b, c), fused(x(), y(), z()) <= 0 ? 0 : fused(x(), y(), z()))                    \
  F(__hcmadd(ab, bc, ca),                                                                          \
    PAIR(fused(-y(), z(), fused(x(), y(), z())), fused(y(), y(), fused(x(), z(), x()))))           \
  F(hsqrt(a), round(sqrtl(x())))                                                                   \
  F(hrcp(a), round(1 / x()))                                                                       \
  F(h2floor(ab), PAIR(floorl(x()), floorl(y())))

#define ON_HOST(device, host)                                                                      \
  if (bits_of(device) != bits_of(host))                                                            \
    fail("on the host, %s: got %llx, want %llx", #device, bits_of(device), bits_of(host));

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SMALL(Name, Base, TABLE, type)                                                             \
  CASES(Name, Base, TABLE)                                                                         \
  struct Name##OnHost : Base {                                                                     \
    using Base::Base;                                                                              \
    void check() const { COMMON(ON_HOST, type) }                                                   \
  };

// NOLINTEND(bugprone-macro-parentheses)

typedef Operands<__half, __half2, Format<11, 15>> HalfOperands;
typedef Operands<__nv_bfloat16, __nv_bfloat162, Format<8, 127>> BfloatOperands;
#define HALVES(F) ALL(F, half)
#define BFLOATS(F) ALL(F, bfloat16)
SMALL(Halves, HalfOperands, HALVES, half)
SMALL(Bfloats, BfloatOperands, BFLOATS, bfloat16)

template <int Digits, int Bias> static float saturated(Exact x, Exact largest) {
  return float(std::clamp(Format<Digits, Bias>::unbounded(x, rn), -largest, largest));
}
#define EIGHTS(F)                                                                                  \
  F(float(__nv_fp8_e4m3(wide)), (saturated<4, 7>(wide, 448)))                                      \
  F(float(__nv_fp8_e5m2(single)), (saturated<3, 15>(single, 57344)))                               \
  F(float2(__nv_fp8x2_e4m3(ab)), PAIR((saturated<4, 7>(x(), 448)), (saturated<4, 7>(y(), 448))))   \
  F(float4(__nv_fp8x4_e5m2(ab, bc)).w, (saturated<3, 15>(z(), 57344)))                             \
  F(__half(                                                                                        \
        __nv_cvt_fp8_to_halfraw(__nv_cvt_float_to_fp8(single, __NV_NOSAT, __NV_E5M2), __NV_E5M2)), \
    (Format<3, 15>::round(single)))                                                                \
  F(__nv_bfloat16(a), (Format<8, 127>::round(x())))
CASES(Eights, HalfOperands, EIGHTS)

// The first value takes every bit pattern in 65536 inputs. The reals are often at or beside ties.
static ulonglong3 operands(int i) {
  Bits first = Bits(i) * 40503 & 0xffff, second = random_bits() & 0xffff,
       third = random_bits() & 0xffff;
  if (i % 4 == 0)
    second &= 0xffe0;
  if (i % 9 == 0)
    second = first ^ (second & 0x8001);
  if (i < 4)
    first = i % 2 * 0x8000ull, second = i / 2 * 0x8000ull;
  double real = i < SPECIALS ? special<double>(i)
                             : std::ldexp(uniform(-1, 1), i % 2 ? int(random_bits() % 50) - 28
                                                                : int(random_bits() % 270) - 138);
  Bits bits = reinterpret<Bits>(real), whole = random_bits();
  if (i % 3 == 0 && i >= SPECIALS) {
    bits = (bits & ~0ull << (40 + random_bits() % 11)) + random_bits() % 3 - 1;
    whole = (whole & ~0ull << 55) | (whole & 1) << 30;
  }
  return {first | second << 16 | third << 32, bits, Bits((long long)whole >> random_bits() % 64)};
}

// Sixteen lanes add to each of two neighbours, so a clumsy 16-bit atomic would lose some.
template <class T, class T2> __global__ void exchange(T *values, T2 *total) {
  unsigned lane = threadIdx.x;
  T mine = __ldg(values + lane), next = __shfl_down_sync(~0u, mine, 1);
  T2 pair = __shfl_xor_sync(~0u, T2(mine, next), 1);
  __stcs(values + lane, pair.y);
  atomicAdd(values + 32 + lane % 2, T(1 + lane % 2));
  pair = {1.0f, -2.0f};
  atomicAdd(total, pair);
  values[34 + lane] = hexp(mine / T(8)) + hlog2(next) + hsin(mine);
}

template <class T, class T2> static void check_exchange() {
  std::vector<T> values(66, T(0));
  for (int i = 0; i < 32; i++)
    values[i] = i;
  T *device = upload(values);
  T2 *total = upload(std::vector<T2>(1, T2(T(0), T(0))));
  exchange<<<1, 32>>>(device, total);
  values = download(device, 66);
  for (int i = 0; i < 32; i++) {
    expect("shuffled", i, float(values[i]), std::min((i ^ 1) + 1, 31));
    double want = std::exp(i / 8.0) + std::log2(std::min(i + 1, 31)) + std::sin(i);
    expect("functions", i, float(values[34 + i]), want, want / 64);
  }
  expect("sum", 0, float(values[32]), 16);
  expect("sum", 1, float(values[33]), 32);
  expect("pair sum", 0, __low2float(download(total, 1)[0]), 32);
  expect("pair sum", 1, __high2float(download(total, 1)[0]), -64);
}

int main(int argc, char **argv) {
  int count = input_count(argc, argv, 65536);
  check<Halves>(count, operands);
  check<Bfloats>(count, operands);
  check<Eights>(count, operands);
  for (int i = 0; i < count / 4; i++) {
    ulonglong3 in = operands(i);
    HalvesOnHost(in.x, in.y, in.z).check();
    BfloatsOnHost(in.x, in.y, in.z).check();
  }
  check_exchange<__half, __half2>();
  check_exchange<__nv_bfloat16, __nv_bfloat162>();
  return verdict();
}
