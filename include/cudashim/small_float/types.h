/* The types of cuda_fp16.h or cuda_bf16.h, and their conversions. It is included once by each,
 * with:
 *
 *   __CS_ONE, __CS_TWO          the type and its pair
 *   __CS_ONE_RAW, __CS_TWO_RAW  their plain C forms
 *   __CS_OTHER                  the other 16-bit type
 *   __CS_NAME(before, after)    a name made round `half` or `bfloat16`
 *   __CS_HELPER(name)           a function of the type's OpenCL C file
 *   __CS_FRACTION, __CS_BIAS    the format
 *   __CS_CONVERSIONS            whether the types convert implicitly */
#pragma GCC system_header

#define __CS_INFINITY (0x7fff >> __CS_FRACTION << __CS_FRACTION)

#ifdef __CUDA_ARCH__
__CUDASHIM_PURE_HELPER float __CS_HELPER(widen)(unsigned short);
__CUDASHIM_PURE_HELPER unsigned short __CS_HELPER(narrow_rn)(float);
__CUDASHIM_PURE_HELPER unsigned short __CS_HELPER(narrow_rz)(float);
__CUDASHIM_PURE_HELPER unsigned short __CS_HELPER(narrow_ru)(float);
__CUDASHIM_PURE_HELPER unsigned short __CS_HELPER(narrow_rd)(float);
__CUDASHIM_PURE_HELPER unsigned __CS_HELPER(pack)(float, float);
#endif

__CUDASHIM_SMALL float __CS_NAME(__cudashim_widen_, )(unsigned short __bits) {
#ifdef __CUDA_ARCH__
  return __CS_HELPER(widen)(__bits);
#else
  unsigned __size = __bits & 0x7fff;
  float __value = __size > __CS_INFINITY ? __builtin_nanf("")
                  : __size == __CS_INFINITY
                      ? __builtin_inff()
                      : __cudashim_magnitude<__CS_FRACTION, __CS_BIAS>(__size);
  return __bits >> 15 ? -__value : __value;
#endif
}

__CUDASHIM_SMALL unsigned short
__CS_NAME(__cudashim_narrow_, )(float __x, __cudashim_rounding __mode = __cudashim_rn) {
#ifdef __CUDA_ARCH__
  return __mode == __cudashim_rn   ? __CS_HELPER(narrow_rn)(__x)
         : __mode == __cudashim_rz ? __CS_HELPER(narrow_rz)(__x)
         : __mode == __cudashim_ru ? __CS_HELPER(narrow_ru)(__x)
                                   : __CS_HELPER(narrow_rd)(__x);
#else
  unsigned __bits = __cudashim_bits_as<unsigned>(__x), __size = __bits & 0x7fffffff;
  if (__size > 0x7f800000)
    return 0x7fff;
  bool __overflows = __mode == __cudashim_rn || __size == 0x7f800000 ||
                     __mode == (__bits >> 31 ? __cudashim_rd : __cudashim_ru);
  unsigned __rounded = __cudashim_round<__CS_FRACTION, __CS_BIAS>(__x, __mode);
  return (__rounded < __CS_INFINITY ? __rounded : __CS_INFINITY - !__overflows) |
         __bits >> 31 << 15;
#endif
}

/* Integers that float cannot hold are far beyond the largest half, so only bfloat16 needs care. */
#define __CS_EXACT(x) (__CS_BIAS < 127 ? float(x) : __cudashim_odd(+x))

#define __CS_FROM(T, value)                                                                        \
  __host__ __device__ __CS_ONE(T __v) : __x(__CS_NAME(__cudashim_narrow_, )(value)) {}             \
  __host__ __device__ __CS_ONE &operator=(T __v) { return *this = __CS_ONE(__v); }
#define __CS_TO(T)                                                                                 \
  __host__ __device__ operator T() const { return __cudashim_clamped<T>(operator float()); }
#define __CS_INTEGER(T) __CS_FROM(T, __CS_EXACT(__v)) __CS_TO(T)

struct __attribute__((aligned(2))) __CS_ONE {
  __CS_ONE() = default;
  __host__ __device__ constexpr __CS_ONE(const __CS_ONE_RAW &__raw) : __x(__raw.x) {}
  __host__ __device__ __CS_ONE &operator=(const __CS_ONE_RAW &__raw) {
    __x = __raw.x;
    return *this;
  }
  __host__ __device__ volatile __CS_ONE &operator=(const __CS_ONE_RAW &__raw) volatile {
    __x = __raw.x;
    return *this;
  }
  __host__ __device__ volatile __CS_ONE &operator=(const volatile __CS_ONE_RAW &__raw) volatile {
    __x = __raw.x;
    return *this;
  }
  __host__ __device__ operator __CS_ONE_RAW() const { return __CS_ONE_RAW{__x}; }
  __host__ __device__ operator __CS_ONE_RAW() const volatile { return __CS_ONE_RAW{__x}; }

#if __CS_CONVERSIONS
  __host__ __device__ explicit __CS_ONE(const __CS_OTHER &__other);
  __CS_FROM(float, __v)
  __CS_FROM(double, __cudashim_odd(__v))
  __host__ __device__ operator float() const { return __CS_NAME(__cudashim_widen_, )(__x); }
  __host__ __device__ constexpr operator bool() const { return (__x & 0x7fff) != 0; }
  __CS_TO(char)
  __CS_TO(signed char)
  __CS_TO(unsigned char)
  __CS_INTEGER(short)
  __CS_INTEGER(unsigned short)
  __CS_INTEGER(int)
  __CS_INTEGER(unsigned)
  __CS_INTEGER(long)
  __CS_INTEGER(unsigned long)
  __CS_INTEGER(long long)
  __CS_INTEGER(unsigned long long)
#endif

protected:
  unsigned short __x;
};

struct __attribute__((aligned(4))) __CS_TWO {
  __CS_ONE x, y;

  __CS_TWO() = default;
  __host__ __device__ constexpr __CS_TWO(const __CS_ONE &__low, const __CS_ONE &__high)
      : x(__low), y(__high) {}
  __host__ __device__ __CS_TWO(const __CS_TWO_RAW &__raw)
      : x(__CS_ONE_RAW{__raw.x}), y(__CS_ONE_RAW{__raw.y}) {}

  __host__ __device__ operator __CS_TWO_RAW() const {
    return __cudashim_bits_as<__CS_TWO_RAW>(*this);
  }
};

#define __CS_BITS(x) __cudashim_bits_as<unsigned short>(x)
#define __CS_BITS2(x) __cudashim_bits_as<unsigned>(x)
#define __CS_VALUE(bits) __cudashim_bits_as<__CS_ONE>((unsigned short)(bits))
#define __CS_VALUE2(bits) __cudashim_bits_as<__CS_TWO>(unsigned(bits))
#define __CS_WIDE(x) __CS_NAME(__cudashim_widen_, )(__CS_BITS(x))
#define __CS_NARROW(...) __CS_VALUE(__CS_NAME(__cudashim_narrow_, )(__VA_ARGS__))

__CUDASHIM_SMALL short __CS_NAME(__, _as_short)(__CS_ONE __a) { return __CS_BITS(__a); }
__CUDASHIM_SMALL unsigned short __CS_NAME(__, _as_ushort)(__CS_ONE __a) { return __CS_BITS(__a); }
__CUDASHIM_SMALL __CS_ONE __CS_NAME(__short_as_, )(short __a) { return __CS_VALUE(__a); }
__CUDASHIM_SMALL __CS_ONE __CS_NAME(__ushort_as_, )(unsigned short __a) { return __CS_VALUE(__a); }

__CUDASHIM_SMALL float __CS_NAME(__, 2float)(__CS_ONE __a) { return __CS_WIDE(__a); }
__CUDASHIM_SMALL __CS_ONE __CS_NAME(__float2, )(float __a) { return __CS_NARROW(__a); }
__CUDASHIM_SMALL __CS_ONE __CS_NAME(__double2, )(double __a) {
  return __CS_NARROW(__cudashim_odd(__a));
}

#define __CS_TO_INTEGER(name, T, mode, whole)                                                      \
  __CUDASHIM_SMALL T __CS_NAME(__, 2##name##_##mode)(__CS_ONE __a) {                               \
    return __cudashim_clamped<T>(__builtin_##whole(__CS_WIDE(__a)));                               \
  }
#define __CS_BOTH_WAYS(name, T, mode, whole)                                                       \
  __CS_TO_INTEGER(name, T, mode, whole)                                                            \
  __CUDASHIM_SMALL __CS_ONE __CS_NAME(__##name##2, _##mode)(T __a) {                               \
    return __CS_NARROW(__CS_EXACT(__a), __cudashim_##mode);                                        \
  }
#define __CS_MODE(mode, whole)                                                                     \
  __CUDASHIM_SMALL __CS_ONE __CS_NAME(__float2, _##mode)(float __a) {                              \
    return __CS_NARROW(__a, __cudashim_##mode);                                                    \
  }                                                                                                \
  __CS_BOTH_WAYS(short, short, mode, whole)                                                        \
  __CS_BOTH_WAYS(ushort, unsigned short, mode, whole)                                              \
  __CS_BOTH_WAYS(int, int, mode, whole)                                                            \
  __CS_BOTH_WAYS(uint, unsigned, mode, whole)                                                      \
  __CS_BOTH_WAYS(ll, long long, mode, whole)                                                       \
  __CS_BOTH_WAYS(ull, unsigned long long, mode, whole)
__CS_MODE(rn, rintf)
__CS_MODE(rz, truncf)
__CS_MODE(ru, ceilf)
__CS_MODE(rd, floorf)
__CS_TO_INTEGER(char, signed char, rz, truncf)
__CS_TO_INTEGER(uchar, unsigned char, rz, truncf)

__CUDASHIM_SMALL __CS_TWO __CS_NAME(__floats2, 2_rn)(float __low, float __high) {
#ifdef __CUDA_ARCH__
  return __CS_VALUE2(__CS_HELPER(pack)(__low, __high));
#else
  return {__CS_NARROW(__low), __CS_NARROW(__high)};
#endif
}
__CUDASHIM_SMALL __CS_TWO __CS_NAME(__float22, 2_rn)(float2 __a) {
  return __CS_NAME(__floats2, 2_rn)(__a.x, __a.y);
}
__CUDASHIM_SMALL __CS_TWO __CS_NAME(__float2, 2_rn)(float __a) {
  return __CS_NAME(__floats2, 2_rn)(__a, __a);
}
__CUDASHIM_SMALL float2 __CS_NAME(__, 22float2)(__CS_TWO __a) {
  return {__CS_WIDE(__a.x), __CS_WIDE(__a.y)};
}
__CUDASHIM_SMALL float __low2float(__CS_TWO __a) { return __CS_WIDE(__a.x); }
__CUDASHIM_SMALL float __high2float(__CS_TWO __a) { return __CS_WIDE(__a.y); }

__CUDASHIM_SMALL __CS_ONE __CS_NAME(__low2, )(__CS_TWO __a) { return __a.x; }
__CUDASHIM_SMALL __CS_ONE __CS_NAME(__high2, )(__CS_TWO __a) { return __a.y; }
__CUDASHIM_SMALL __CS_TWO __CS_NAME(make_, 2)(__CS_ONE __a, __CS_ONE __b) { return {__a, __b}; }
__CUDASHIM_SMALL __CS_TWO __CS_NAME(__halves2, 2)(__CS_ONE __a, __CS_ONE __b) { return {__a, __b}; }
__CUDASHIM_SMALL __CS_TWO __CS_NAME(__low2, 2)(__CS_TWO __a) { return {__a.x, __a.x}; }
__CUDASHIM_SMALL __CS_TWO __CS_NAME(__high2, 2)(__CS_TWO __a) { return {__a.y, __a.y}; }
__CUDASHIM_SMALL __CS_TWO __CS_NAME(__lows2, 2)(__CS_TWO __a, __CS_TWO __b) {
  return {__a.x, __b.x};
}
__CUDASHIM_SMALL __CS_TWO __CS_NAME(__highs2, 2)(__CS_TWO __a, __CS_TWO __b) {
  return {__a.y, __b.y};
}
__CUDASHIM_SMALL __CS_TWO __lowhigh2highlow(__CS_TWO __a) { return {__a.y, __a.x}; }
