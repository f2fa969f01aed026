/* The C++ part of cuda_fp8.h. */
#ifndef CUDASHIM_SMALL_FLOAT_FP8_H
#define CUDASHIM_SMALL_FLOAT_FP8_H
#pragma GCC system_header

#define __CS_FORMAT __nv_saturation_t __saturation, __nv_fp8_interpretation_t __format

#ifdef __CUDA_ARCH__
__CUDASHIM_PURE_HELPER unsigned __cs_half_narrows_to_fp8(void);
__CUDASHIM_PURE_HELPER unsigned __cs_half_to_fp8(float __x, unsigned __is_e4m3);
#endif

__CUDASHIM_SMALL __nv_fp8_storage_t __nv_cvt_float_to_fp8(float __x, __CS_FORMAT) {
#ifdef __CUDA_ARCH__
  if (__saturation == __NV_SATFINITE && __cs_half_narrows_to_fp8())
    return __cs_half_to_fp8(__x, __format == __NV_E4M3);
#endif
  if (__x != __x)
    return 0x7f;
  unsigned __largest = __format == __NV_E4M3 ? 0x7e : 0x7b;
  unsigned __size = __format == __NV_E4M3 ? __cudashim_round<3, 7>(__x, __cudashim_rn)
                                          : __cudashim_round<2, 15>(__x, __cudashim_rn);
  /* After the largest value comes NaN in one format, and infinity in the other. */
  if (__size > __largest)
    __size = __largest + (__saturation == __NV_NOSAT);
  return __size | __cudashim_bits_as<unsigned>(__x) >> 31 << 7;
}

__CUDASHIM_SMALL float __cudashim_widen_fp8(unsigned char __bits,
                                            __nv_fp8_interpretation_t __format) {
  if (__format == __NV_E5M2)
    return __cudashim_widen_half(__bits << 8);
  float __size =
      (__bits & 0x7f) == 0x7f ? __builtin_nanf("") : __cudashim_magnitude<3, 7>(__bits & 0x7f);
  return __bits >> 7 ? -__size : __size;
}

__CUDASHIM_SMALL __nv_fp8_storage_t __nv_cvt_double_to_fp8(double __x, __CS_FORMAT) {
  return __nv_cvt_float_to_fp8(__cudashim_odd(__x), __saturation, __format);
}
__CUDASHIM_SMALL __nv_fp8_storage_t __nv_cvt_halfraw_to_fp8(__half_raw __x, __CS_FORMAT) {
  return __nv_cvt_float_to_fp8(__half2float(__x), __saturation, __format);
}
__CUDASHIM_SMALL __nv_fp8_storage_t __nv_cvt_bfloat16raw_to_fp8(__nv_bfloat16_raw __x,
                                                                __CS_FORMAT) {
  return __nv_cvt_float_to_fp8(__bfloat162float(__x), __saturation, __format);
}

#define __CS_PAIR(name, One, Pair)                                                                 \
  __CUDASHIM_SMALL __nv_fp8x2_storage_t __nv_cvt_##name##2_to_fp8x2(Pair __a, __CS_FORMAT) {       \
    return __nv_cvt_##name##_to_fp8(One{__a.x}, __saturation, __format) |                          \
           __nv_cvt_##name##_to_fp8(One{__a.y}, __saturation, __format) << 8;                      \
  }
__CS_PAIR(float, float, float2)
__CS_PAIR(double, double, double2)
__CS_PAIR(halfraw, __half_raw, __half2_raw)
__CS_PAIR(bfloat16raw, __nv_bfloat16_raw, __nv_bfloat162_raw)

__CUDASHIM_SMALL __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t __x,
                                                    __nv_fp8_interpretation_t __format) {
  return __float2half(__cudashim_widen_fp8(__x, __format));
}
__CUDASHIM_SMALL __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t __x,
                                                        __nv_fp8_interpretation_t __format) {
  return {__nv_cvt_fp8_to_halfraw(__x, __format).x, __nv_cvt_fp8_to_halfraw(__x >> 8, __format).x};
}

#define __CS_FP8_FROM(Type, T, value, format)                                                      \
  explicit __host__ __device__ Type(T __a)                                                         \
      : __x(__nv_cvt_float_to_fp8(value, __NV_SATFINITE, format)) {}
#define __CS_FP8_TO(T, value)                                                                      \
  explicit __host__ __device__ operator T() const { return value; }
#define __CS_FP8_TO_INTEGER(T) __CS_FP8_TO(T, __cudashim_clamped<T>(float(*this)))
#define __CS_FP8_INTEGERS(Type, T, format)                                                         \
  __CS_FP8_FROM(Type, T, float(__a), format)                                                       \
  __CS_FP8_FROM(Type, unsigned T, float(__a), format)                                              \
  __CS_FP8_TO_INTEGER(T)                                                                           \
  __CS_FP8_TO_INTEGER(unsigned T)
#define __CS_FP8_FROM_PAIR(Type, Pair, name, format)                                               \
  explicit __host__ __device__ Type(Pair __a)                                                      \
      : __x(__nv_cvt_##name##2_to_fp8x2(__a, __NV_SATFINITE, format)) {}
#define __CS_FP8_PART(shift, format) __cudashim_widen_fp8(__x >> shift, format)

#define __CS_FP8(One, Two, Four, format)                                                           \
  struct One {                                                                                     \
    __nv_fp8_storage_t __x;                                                                        \
    One() = default;                                                                               \
    __CS_FP8_FROM(One, float, __a, format)                                                         \
    __CS_FP8_FROM(One, double, __cudashim_odd(__a), format)                                        \
    __CS_FP8_FROM(One, __half, __half2float(__a), format)                                          \
    __CS_FP8_FROM(One, __nv_bfloat16, __bfloat162float(__a), format)                               \
    __CS_FP8_TO(float, __CS_FP8_PART(0, format))                                                   \
    __CS_FP8_TO(double, float(*this))                                                              \
    __CS_FP8_TO(__half, __float2half(float(*this)))                                                \
    __CS_FP8_TO(__nv_bfloat16, __float2bfloat16(float(*this)))                                     \
    __CS_FP8_TO(bool, (__x & 0x7f) != 0)                                                           \
    __CS_FP8_TO_INTEGER(char)                                                                      \
    __CS_FP8_TO_INTEGER(signed char)                                                               \
    __CS_FP8_TO_INTEGER(unsigned char)                                                             \
    __CS_FP8_INTEGERS(One, short, format)                                                          \
    __CS_FP8_INTEGERS(One, int, format)                                                            \
    __CS_FP8_INTEGERS(One, long, format)                                                           \
    __CS_FP8_INTEGERS(One, long long, format)                                                      \
  };                                                                                               \
  struct Two {                                                                                     \
    __nv_fp8x2_storage_t __x;                                                                      \
    Two() = default;                                                                               \
    __CS_FP8_FROM_PAIR(Two, float2, float, format)                                                 \
    __CS_FP8_FROM_PAIR(Two, double2, double, format)                                               \
    __CS_FP8_FROM_PAIR(Two, __half2, halfraw, format)                                              \
    __CS_FP8_FROM_PAIR(Two, __nv_bfloat162, bfloat16raw, format)                                   \
    __CS_FP8_TO(__half2, __nv_cvt_fp8x2_to_halfraw2(__x, format))                                  \
    __CS_FP8_TO(float2, make_float2(__CS_FP8_PART(0, format), __CS_FP8_PART(8, format)))           \
  };                                                                                               \
  struct Four {                                                                                    \
    __nv_fp8x4_storage_t __x;                                                                      \
    Four() = default;                                                                              \
    explicit __host__ __device__ Four(__half2 __low, __half2 __high)                               \
        : Four(Two(__low), Two(__high)) {}                                                         \
    explicit __host__ __device__ Four(__nv_bfloat162 __low, __nv_bfloat162 __high)                 \
        : Four(Two(__low), Two(__high)) {}                                                         \
    explicit __host__ __device__ Four(float4 __a)                                                  \
        : Four(Two(float2{__a.x, __a.y}), Two(float2{__a.z, __a.w})) {}                            \
    explicit __host__ __device__ Four(double4 __a)                                                 \
        : Four(Two(double2{__a.x, __a.y}), Two(double2{__a.z, __a.w})) {}                          \
    __CS_FP8_TO(float4, make_float4(__CS_FP8_PART(0, format), __CS_FP8_PART(8, format),            \
                                    __CS_FP8_PART(16, format), __CS_FP8_PART(24, format)))         \
  private:                                                                                         \
    __host__ __device__ Four(Two __low, Two __high)                                                \
        : __x(__low.__x | unsigned(__high.__x) << 16) {}                                           \
  };
__CS_FP8(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, __NV_E4M3)
__CS_FP8(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, __NV_E5M2)

#endif
