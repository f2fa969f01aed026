// The operations of random kernels that C++ leaves undefined for some operands, defined for all.
#ifndef TESTS_RANDOM_ARITHMETIC_CUH
#define TESTS_RANDOM_ARITHMETIC_CUH

#include <cstdint>
#include <type_traits>

#define BOTH __host__ __device__ inline

using i8 = int8_t;
using u8 = uint8_t;
using i16 = int16_t;
using u16 = uint16_t;
using i32 = int32_t;
using u32 = uint32_t;
using i64 = int64_t;
using u64 = uint64_t;
using i128 = __int128;
using u128 = unsigned __int128;

template <class T> constexpr unsigned bitsOf = 8 * sizeof(T);
template <class T> constexpr bool isSigned = T(-1) < T(0);
// An unsigned type that holds T and is not promoted to int.
template <class T>
using Wrapping =
    std::conditional_t<sizeof(T) == 16, u128, std::conditional_t<sizeof(T) == 8, u64, u32>>;

template <class T> BOTH Wrapping<T> bits(T a) {
  return Wrapping<T>(a) & ~Wrapping<T>(0) >> (bitsOf<Wrapping<T>> - bitsOf<T>);
}

// NaN is replaced, since devices differ in its bits, and so is a real outside an integer's range.
template <class T, class From> BOTH T to(From a) {
  if constexpr (!std::is_floating_point_v<From>) {
    return T(a);
  } else if constexpr (std::is_floating_point_v<T>) {
    return __builtin_isnan(a) ? T(1.5) : T(a);
  } else {
    const From limit = From(u128(1) << (bitsOf<T> - 1));
    return a < limit && a > (isSigned<T> ? -limit : -1) ? T(a) : T(5);
  }
}

template <class T> BOTH T add(T a, T b) { return T(bits(a) + bits(b)); }
template <class T> BOTH T sub(T a, T b) { return T(bits(a) - bits(b)); }
template <class T> BOTH T mul(T a, T b) { return T(bits(a) * bits(b)); }
template <class T> BOTH T quotient(T a, T b) { return b == 0 || b == T(-1) ? a : T(a / b); }
template <class T> BOTH T leftover(T a, T b) { return b == 0 || b == T(-1) ? a : T(a % b); }
template <class T> BOTH T left(T a, T b) { return T(bits(a) << u32(b) % bitsOf<T>); }
template <class T> BOTH T right(T a, T b) { return T(a >> u32(b) % bitsOf<T>); }
template <class T> BOTH T rotate(T a, T b) {
  return T(left(a, b) | bits(a) >> -u32(b) % bitsOf<T>);
}
template <class T> BOTH T least(T a, T b) { return a < b ? a : b; }
template <class T> BOTH T magnitude(T a) { return a < 0 ? sub(T(0), a) : a; }
#ifdef __clang__
template <class T> BOTH int ones(T a) { return __builtin_popcountg(bits(a)); }
template <class T> BOTH int zeros(T a) {
  return __builtin_clzg(bits(a), __builtin_ctzg(~bits(a), 1));
}
template <class T> BOTH u64 swapped(T a) {
  return sizeof(T) > 4 ? __builtin_bswap64(u64(a)) : __builtin_bitreverse16(u16(a));
}
template <class T> BOTH T saturated(T a, T b) {
  T sum;
  return __builtin_add_overflow(a, b, &sum) ? T(-1) : sum;
}
template <class T> BOTH T overflows(T a, T b) {
  using Checked = std::conditional_t<sizeof(T) == 16, i64, T>; // No GPU checks a wider product.
  Checked product;
  return __builtin_mul_overflow(Checked(a), Checked(b), &product) ? ~product : product;
}
#else
// nvcc has none of those built-ins in device code.
template <class T> BOTH int ones(T a) {
  int count = 0;
  for (auto rest = bits(a); rest; rest &= rest - 1)
    ++count;
  return count;
}
template <class T> BOTH int zeros(T a) {
  int count = a ? bitsOf<Wrapping<T>> : 0;
  for (auto rest = bits(a); rest; rest >>= 1)
    --count;
  return count;
}
template <class T> BOTH u64 swapped(T a) {
  const unsigned width = sizeof(T) > 4 ? 8 : 1, end = sizeof(T) > 4 ? 64 : 16;
  u64 result = 0;
  for (unsigned at = 0; at < end; at += width)
    result = result << width | (u64(a) >> at & ((1u << width) - 1));
  return result;
}
template <class T> BOTH T saturated(T a, T b) {
  const T sum = add(a, b);
  return (b < 0 ? sum > a : sum < a) ? T(-1) : sum;
}
template <class T> BOTH T overflows(T a, T b) {
  using Checked = std::conditional_t<sizeof(T) == 16, i64, T>;
  using Wide = std::conditional_t<isSigned<Checked>, i128, u128>;
  const Wide whole = Wide(Checked(a)) * Checked(b);
  const Checked product = Checked(whole);
  return whole != product ? ~product : product;
}
#endif

BOTH float root(float a) { return __builtin_sqrtf(__builtin_fabsf(a)); }
BOTH double root(double a) { return __builtin_sqrt(__builtin_fabs(a)); }
BOTH float whole(float a) { return __builtin_rintf(a); }
BOTH double whole(double a) { return __builtin_floor(a); }
BOTH float fused(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
BOTH double fused(double a, double b, double c) { return __builtin_fma(a, b, c); }

template <class T> BOTH T copy(T a) { return a; }

#endif
