/* The wide route's primitives: what the other helpers are made of, once they are vectors. Each
 * gives the answer of its scalar namesake. */
#ifndef CUDASHIM_LANES_MATH_CL
#define CUDASHIM_LANES_MATH_CL
#include <cudashim/lanes.cl>

/* OpenCL's own functions take at most 16 lanes. */
#if CS_LANES_AT_ONCE == 32
#define CS_BUILT_IN1(f, T, x) CS_PAIR(32, f((x).lo), f((x).hi))
#define CS_BUILT_IN2(f, T, x, y) CS_PAIR(32, f((x).lo, (y).lo), f((x).hi, (y).hi))
#define CS_BUILT_IN3(f, T, x, y, z)                                                                \
  CS_PAIR(32, f((x).lo, (y).lo, (z).lo), f((x).hi, (y).hi, (z).hi))
#else
#define CS_BUILT_IN1(f, T, x) f(x)
#define CS_BUILT_IN2(f, T, x, y) f(x, y)
#define CS_BUILT_IN3(f, T, x, y, z) f(x, y, z)
#endif

/* Where the target is the processor itself, clang's own are single instructions. */
#if defined(__x86_64__) || defined(__aarch64__)
#define CS_ELEMENTWISE(own, opencl, T, x) __builtin_elementwise_##own(x)
#define CS_ELEMENTWISE2(own, opencl, T, x, y) __builtin_elementwise_##own(x, y)
#else
#define CS_ELEMENTWISE(own, opencl, T, x) CS_BUILT_IN1(opencl, T, x)
#define CS_ELEMENTWISE2(own, opencl, T, x, y) CS_BUILT_IN2(opencl, T, x, y)
#endif

/* Sets each 32-byte piece of `result` from those of the operands, which are stashes. */
#define CS_BY_PIECE(T, ...)                                                                        \
  T##_stash result;                                                                                \
  _Pragma("unroll") for (uint i = 0; i < sizeof result / 32; i++)(                                 \
      (T __attribute__((vector_size(32), may_alias)) *)result.lane)[i] = __VA_ARGS__;              \
  return result.all
#define CS_PIECE(T, bytes, stash) ((T __attribute__((vector_size(bytes), may_alias)) *)&stash)[i]

#if defined(__FMA__) || defined(__aarch64__)
#define CS_FMA(T) a *b + c
#else
#define CS_FMA(T) CS_BUILT_IN3(fma, T, a, b, c)
#endif
#if !CS_EXACT_DIVIDE
#define CS_SQRT(T, suffix)                                                                         \
  doubleW exact = CS_TO(double, x);                                                                \
  return CS_TO(T, CS_BUILT_IN1(sqrt, double, exact))
#elif __has_builtin(__builtin_elementwise_sqrt) && (defined(__x86_64__) || defined(__aarch64__))
#define CS_SQRT(T, suffix) return __builtin_elementwise_sqrt(x)
#elif defined(__AVX512F__) && CS_LANES_AT_ONCE > 8
#define CS_SQRT(T, suffix)                                                                         \
  _Pragma("unroll") for (uint i = 0; i < sizeof x / 64; i++) CS_PIECE(T, 64, x) =                  \
      __builtin_ia32_sqrt##suffix##512(CS_PIECE(T, 64, x), 4 /* the usual rounding */);            \
  return x
#elif defined(__AVX2__)
#define CS_SQRT(T, suffix) CS_BY_PIECE(T, __builtin_ia32_sqrt##suffix##256(CS_PIECE(T, 32, x)))
#else
#define CS_SQRT(T, suffix) return CS_BUILT_IN1(sqrt, T, x)
#endif

#define CS_LANES_REAL(T, Bits, suffix, smallest, nan32, below_half)                                \
  CS_INLINE T##W cs_lanes_fma_##T(T##W a, T##W b, T##W c) { return CS_FMA(T); }                    \
  CS_INLINE T##W cs_lanes_sqrt_##T(T##W x) { CS_SQRT(T, suffix); }                                 \
  CS_INLINE T##W cs_lanes_fabs_##T(T##W x) { return __builtin_elementwise_abs(x); }                \
  CS_INLINE T##W cs_lanes_fmin_##T(T##W x, T##W y) { return CS_ELEMENTWISE2(min, fmin, T, x, y); } \
  CS_INLINE T##W cs_lanes_fmax_##T(T##W x, T##W y) { return CS_ELEMENTWISE2(max, fmax, T, x, y); } \
  CS_INLINE T##W cs_lanes_copysign_##T(T##W x, T##W y) {                                           \
    const Bits size = ~(Bits)0 >> 1;                                                               \
    return CS_AS(T, (CS_AS(Bits, x) & size) | (CS_AS(Bits, y) & ~size));                           \
  }                                                                                                \
  CS_INLINE T##W cs_lanes_round_##T(T##W x) {                                                      \
    x += cs_lanes_copysign_##T(below_half, x);                                                     \
    return CS_ELEMENTWISE(trunc, trunc, T, x);                                                     \
  }                                                                                                \
  /* The bits of llvm.is.fpclass, as in float.cl. */                                               \
  CS_INLINE uint cs_lanes_is_class_##T(T##W x, uintW classes) {                                    \
    T##W size = cs_lanes_fabs_##T(x);                                                              \
    intW rank = -CS_TO(int, (size != 0) + (size >= smallest) + (size == (T)INFINITY));             \
    intW negative = CS_TO(int, CS_AS(Bits, x) > ~(Bits)0 >> 1);                                    \
    intW class = CS_TO(int, x != x) ? (intW)2 : negative ? (intW)32 >> rank : (intW)64 << rank;    \
    return CS_MASK((class & CS_AS(int, classes)) != 0);                                            \
  }                                                                                                \
  CS_INLINE uintW cs_lanes_int_of_##T(T##W x) {                                                    \
    T##W within = x > (T) - 0x1p31f ? x : (T) - 0x1p31f;                                           \
    intW whole = CS_TO(int, x < (T)0x1p31f ? within : 0);                                          \
    whole = CS_TO(int, x >= (T)0x1p31f) ? INT_MAX : whole;                                         \
    return CS_AS(uint, nan32 ? CS_TO(int, x != x) ? nan32 : whole : whole);                        \
  }                                                                                                \
  CS_INLINE uintW cs_lanes_uint_of_##T(T##W x) {                                                   \
    T##W within = x > 0 ? x : 0;                                                                   \
    uintW whole = CS_TO(uint, x < (T)0x1p32f ? within : 0);                                        \
    whole |= CS_TO(uint, x >= (T)0x1p32f);                                                         \
    return nan32 ? CS_TO(int, x != x) ? (uint)nan32 : whole : whole;                               \
  }
CS_LANES_REAL(float, uint, ps, FLT_MIN, 0, 0x1.fffffep-2f)
CS_LANES_REAL(double, ulong, pd, DBL_MIN, INT_MIN, 0x1.fffffffffffffp-2)

CS_INLINE floatW cs_lanes_rsqrt(floatW x) {
  return CS_EXACT_DIVIDE ? 1 / cs_lanes_sqrt_float(x) : CS_BUILT_IN1(rsqrt, float, x);
}

/* Processors have no vector division of integers, and a double holds these exactly. With one
 * divisor for all, a product serves: half a unit keeps its error from reaching a whole number. */
CS_INLINE uintW cs_lanes_divide(uintW a, uintW b, bool alike) {
  b |= CS_AS(uint, b == 0) >> 31;
  doubleW quotient =
      alike ? (CS_TO(double, a) + 0.5) * (1.0 / b.s0) : CS_TO(double, a) / CS_TO(double, b);
  quotient = CS_ELEMENTWISE(trunc, trunc, double, quotient);
  return CS_TO(uint, CS_AS(ulong, quotient + 0x1p52));
}
CS_OUTLINE uintW cs_lanes_divide_by_one(uintW a, uint b) { return cs_lanes_divide(a, b, true); }
CS_OUTLINE uintW cs_lanes_divide_by_each(uintW a, uintW b) { return cs_lanes_divide(a, b, false); }
CS_INLINE uintW cs_lanes_divide_uint(uintW a, uintW b, bool alike) {
  return alike ? cs_lanes_divide_by_one(a, b.s0) : cs_lanes_divide_by_each(a, b);
}
CS_OUTLINE ulongW cs_lanes_divide_ulong(ulongW a, ulongW b, bool alike) {
  if (!__builtin_reduce_or((a | b) >> 32))
    return CS_TO(ulong, cs_lanes_divide_uint(CS_TO(uint, a), CS_TO(uint, b), alike));
  ulong_stash top = {a}, bottom = {b};
  CS_ROLLED for (uint l = 0; l < CS_LANES_AT_ONCE; l++) top.lane[l] /= bottom.lane[l] ?: 1;
  return top.all;
}

#define CS_LANES_DIVISION(Signed, T)                                                               \
  CS_INLINE T##W cs_lanes_quotient_##T(T##W a, T##W b, bool alike) {                               \
    return cs_lanes_divide_##T(a, b, alike) | CS_AS(T, b == 0);                                    \
  }                                                                                                \
  CS_INLINE T##W cs_lanes_remainder_##T(T##W a, T##W b, bool alike) {                              \
    return (a - cs_lanes_divide_##T(a, b, alike) * b) | CS_AS(T, b == 0);                          \
  }                                                                                                \
  CS_INLINE T##W cs_lanes_divide_##Signed(Signed##W a, Signed##W b, bool alike) {                  \
    T##W x = CS_AS(T, a), y = CS_AS(T, b);                                                         \
    T##W size = cs_lanes_divide_##T(a < 0 ? -x : x, b < 0 ? -y : y, alike);                        \
    return (a ^ b) < 0 ? -size : size;                                                             \
  }                                                                                                \
  CS_INLINE T##W cs_lanes_quotient_##Signed(Signed##W a, Signed##W b, bool alike) {                \
    return cs_lanes_divide_##Signed(a, b, alike) | CS_AS(T, b == 0);                               \
  }                                                                                                \
  CS_INLINE T##W cs_lanes_remainder_##Signed(Signed##W a, Signed##W b, bool alike) {               \
    return (CS_AS(T, a) - cs_lanes_divide_##Signed(a, b, alike) * CS_AS(T, b)) | CS_AS(T, b == 0); \
  }
CS_LANES_DIVISION(int, uint)
CS_LANES_DIVISION(long, ulong)

#define CS_LANES_BITS(T)                                                                           \
  CS_INLINE T##W cs_lanes_popcount_##T(T##W x) {                                                   \
    const T all = ~(T)0;                                                                           \
    x -= x >> 1 & all / 3;                                                                         \
    x = (x & all / 5) + (x >> 2 & all / 5);                                                        \
    return ((x + (x >> 4)) & all / 17) * (all / 255) >> (8 * (T)sizeof(T) - 8);                    \
  }
CS_LANES_BITS(uint)
CS_LANES_BITS(ulong)

/* A float's exponent tells, once the bit after the first is cleared so that it cannot round up. */
CS_INLINE uintW cs_lanes_leading_zeros_uint(uintW x) {
  intW exponent = CS_AS(int, CS_TO(float, CS_AS(int, x & ~(x >> 1)))) >> 23;
  return CS_AS(uint, exponent < 0 ? 0 : exponent == 0 ? 32 : 158 - exponent);
}
CS_INLINE ulongW cs_lanes_leading_zeros_ulong(ulongW x) {
  uintW high = cs_lanes_leading_zeros_uint(CS_TO(uint, x >> 32));
  return CS_TO(ulong, high == 32 ? 32 + cs_lanes_leading_zeros_uint(CS_TO(uint, x)) : high);
}

CS_INLINE uintW cs_lanes_reverse_bytes(uintW x) {
  return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24;
}
CS_INLINE uintW cs_lanes_reverse_bits(uintW x) {
  x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
  x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
  return cs_lanes_reverse_bytes((x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f));
}

/* Each lane as two 16-bit numbers, its even bytes or its odd ones. */
typedef short cs_pairs __attribute__((ext_vector_type(2 * CS_LANES_AT_ONCE)));
CS_INLINE uintW cs_lanes_dot2(cs_pairs a, cs_pairs b) {
#if defined(__AVX512BW__) && CS_LANES_AT_ONCE > 8
  uintW result;
  _Pragma("unroll") for (uint i = 0; i < sizeof result / 64; i++) CS_PIECE(int, 64, result) =
      __builtin_ia32_pmaddwd512(CS_PIECE(short, 64, a), CS_PIECE(short, 64, b));
  return result;
#elif defined(__AVX2__)
  CS_BY_PIECE(
      uint,
      CS_X86(uint, 32, __builtin_ia32_pmaddwd256(CS_PIECE(short, 32, a), CS_PIECE(short, 32, b))));
#else
  intW x = CS_AS(int, a), y = CS_AS(int, b);
  return CS_AS(uint, (x >> 16) * (y >> 16) + (x << 16 >> 16) * (y << 16 >> 16));
#endif
}
#define CS_PAIRS(x) __builtin_astype(x, cs_pairs)
CS_INLINE uintW cs_lanes_dot4(uintW a, uintW b, uintW sum) {
  return sum + cs_lanes_dot2(CS_PAIRS(a) >> 8, CS_PAIRS(b) >> 8) +
         cs_lanes_dot2(CS_PAIRS(a << 8) >> 8, CS_PAIRS(b << 8) >> 8);
}
CS_INLINE uintW cs_lanes_dot4_unsigned(uintW a, uintW b, uintW sum) {
  return sum + cs_lanes_dot2(CS_PAIRS(a >> 8 & 0xff00ff), CS_PAIRS(b >> 8 & 0xff00ff)) +
         cs_lanes_dot2(CS_PAIRS(a & 0xff00ff), CS_PAIRS(b & 0xff00ff));
}

#if defined(__AVX512F__) && CS_LANES_AT_ONCE > 8
#define CS_BY_SIXTEEN _Pragma("unroll") for (uint i = 0; i < CS_LANES_AT_ONCE / 16; i++)
CS_INLINE floatW cs_lanes_half_widen(uintW bits) {
  ushortW x = CS_TO(ushort, bits);
  floatW result;
  CS_BY_SIXTEEN CS_PIECE(float, 64, result) = __builtin_ia32_vcvtph2ps512_mask(
      CS_PIECE(short, 32, x), CS_X86(float, 64, (float16)0), 0xffff, 4 /* the usual rounding */);
  return result;
}
CS_INLINE uintW cs_lanes_half_bits(floatW x) {
  ushortW result;
  CS_BY_SIXTEEN CS_PIECE(short, 32, result) = __builtin_ia32_vcvtps2ph512_mask(
      CS_PIECE(float, 64, x), 0, CS_X86(short, 32, (short16)0), 0xffff);
  return CS_TO(uint, result);
}
#elif defined(__F16C__)
CS_INLINE floatW cs_lanes_half_widen(uintW bits) {
  ushortW x = CS_TO(ushort, bits);
  CS_BY_PIECE(float, __builtin_ia32_vcvtph2ps256(CS_PIECE(short, 16, x)));
}
CS_INLINE uintW cs_lanes_half_bits(floatW x) {
  ushort_stash result;
  _Pragma("unroll") for (uint i = 0; i < CS_LANES_AT_ONCE / 8; i++) CS_PIECE(short, 16, result) =
      __builtin_ia32_vcvtps2ph256(CS_PIECE(float, 32, x), 0);
  return CS_TO(uint, result.all);
}
#else
CS_INLINE floatW cs_lanes_half_widen(uintW bits) {
  intW size = CS_AS(int, bits & 0x7fff);
  floatW normal =
      CS_AS(float, (size << 13) + (size < 0x7c00 ? (intW)(112 << 23) : (intW)(224 << 23)));
  return CS_AS(float, CS_AS(uint, size < 0x400 ? CS_TO(float, size) * 0x1p-24f : normal) |
                          (bits & 0x8000) << 16);
}
CS_INLINE uintW cs_lanes_half_bits(floatW x) {
  uintW size = CS_AS(uint, x) & 0x7fffffff;
  uintW normal = (size - (112 << 23) + 0xfff + (size >> 13 & 1)) >> 13;
  uintW subnormal = CS_AS(uint, CS_AS(float, size) + 0.5f) - as_uint(0.5f);
  return (size < 113 << 23  ? subnormal
          : normal < 0x7c00 ? normal
                            : 0x7c00) |
         (CS_AS(uint, x) >> 16 & 0x8000);
}
#endif
CS_INLINE uintW cs_lanes_half_narrow(floatW x) {
#ifdef __F16C__
  /* This NaN keeps its upper bits. The result then stays in 16-bit lanes, for the next step. */
  return cs_lanes_half_bits(x != x ? as_float(0x7fffffff) : x);
#else
  return x != x ? 0x7fff : cs_lanes_half_bits(x);
#endif
}
/* To a half and back. A NaN stays some NaN. */
CS_INLINE floatW cs_lanes_half_round(floatW x) {
#ifdef __F16C__
  return cs_lanes_half_widen(cs_lanes_half_bits(x));
#else
  return cs_lanes_half_widen(cs_lanes_half_narrow(x));
#endif
}

#endif
