/* What NVRTC puts at the top of every source. There is no C or C++ library then, and programs
 * define its names themselves. The headers below find empty files for those that they ask for, and
 * this declares the little that NVIDIA's NVRTC has built in. */
#ifndef CUDASHIM_RTC_PRELUDE_H
#define CUDASHIM_RTC_PRELUDE_H

#pragma clang system_header

#include <cudashim/device/math_standard.h>

#include <cudashim/device/libc.h>

#define __CUDA_RUNTIME_H__
#define __CUDACC_RTC_INT128__
#define __NV_BUILTIN_INITIALIZER_LIST
#define __NV_BUILTIN_MOVE_FORWARD

/* What a name expression becomes. A function on the device cannot name a kernel itself. */
#define __CUDASHIM_NAME(number, ...)                                                               \
  constexpr auto __cudashim_address_##number = __VA_ARGS__;                                        \
  extern "C" __attribute__((weak)) __device__ void *__cudashim_name_##number() {                   \
    return (void *)__cudashim_address_##number;                                                    \
  }

/* The part of <nv/target> that is built in. That header, if it is included, defines these again.
 * A branch may stand in parentheses or not. */
#define __CUDASHIM_OPEN(...) __CUDASHIM_OPEN __VA_ARGS__
#define __CUDASHIM_DROP__CUDASHIM_OPEN
#define __CUDASHIM_PASTE(...) __CUDASHIM_DROP##__VA_ARGS__
#define __CUDASHIM_BARE(...) __CUDASHIM_PASTE(__VA_ARGS__)
#define __CUDASHIM_IF_1(yes, no, ...) {__CUDASHIM_BARE(__CUDASHIM_OPEN yes)}
#define __CUDASHIM_IF_0(yes, no, ...) {__CUDASHIM_BARE(__CUDASHIM_OPEN no)}
#define __CUDASHIM_IF(condition, ...) __CUDASHIM_IF_##condition(__VA_ARGS__, ())
#define NV_IF_TARGET(condition, ...) __CUDASHIM_IF(condition, __VA_ARGS__)
#define NV_IF_ELSE_TARGET NV_IF_TARGET
#define NV_IS_DEVICE 1
#define NV_IS_HOST 0
#define NV_PROVIDES_SM_53 1
#define NV_PROVIDES_SM_60 1
#define NV_PROVIDES_SM_70 1
#if __CUDA_ARCH__ >= 800
#define NV_PROVIDES_SM_75 1
#else
#define NV_PROVIDES_SM_75 0
#endif
#define NV_PROVIDES_SM_80 NV_PROVIDES_SM_75
#define NV_PROVIDES_SM_90 0

typedef long clock_t;

__device__ inline void *operator new(size_t __size) { return malloc(__size); }
__device__ inline void *operator new[](size_t __size) { return malloc(__size); }
__device__ inline void operator delete(void *__memory) noexcept { free(__memory); }
__device__ inline void operator delete[](void *__memory) noexcept { free(__memory); }
__device__ inline void operator delete(void *__memory, size_t) noexcept { free(__memory); }
__device__ inline void operator delete[](void *__memory, size_t) noexcept { free(__memory); }
__device__ inline void *operator new(size_t, void *__place) noexcept { return __place; }
__device__ inline void *operator new[](size_t, void *__place) noexcept { return __place; }
__device__ inline void operator delete(void *, void *) noexcept {}
__device__ inline void operator delete[](void *, void *) noexcept {}

namespace std {
using ::ptrdiff_t;
using ::size_t;
typedef decltype(nullptr) nullptr_t;

template <class __T> class initializer_list {
  const __T *__first;
  size_t __count;

public:
  typedef __T value_type;
  typedef const __T &reference, &const_reference, *iterator, *const_iterator;
  typedef size_t size_type;
  constexpr initializer_list() noexcept : __first(nullptr), __count(0) {}
  constexpr size_t size() const noexcept { return __count; }
  constexpr const __T *begin() const noexcept { return __first; }
  constexpr const __T *end() const noexcept { return __first + __count; }
};

template <class __T> using __referred = __remove_reference_t(__T);
template <class __T> constexpr __referred<__T> &&move(__T &&__x) noexcept {
  return static_cast<__referred<__T> &&>(__x);
}
template <class __T> constexpr __T &&forward(__referred<__T> &__x) noexcept {
  return static_cast<__T &&>(__x);
}
template <class __T> constexpr __T &&forward(__referred<__T> &&__x) noexcept {
  return static_cast<__T &&>(__x);
}
} // namespace std

/* What the C++ library gives to other files: classification, and arguments of mixed types. */
#define __CUDASHIM_CLASS(name)                                                                     \
  __CUDASHIM_DEVICE bool name(float __x) { return __builtin_##name(__x); }                         \
  __CUDASHIM_DEVICE bool name(double __x) { return __builtin_##name(__x); }                        \
  template <class __T, __cudashim_integer<__T> = 0> __CUDASHIM_DEVICE bool name(__T __x) {         \
    return name(double(__x));                                                                      \
  }
__CUDASHIM_CLASS(isnan)
__CUDASHIM_CLASS(isinf)
__CUDASHIM_CLASS(isfinite)
__CUDASHIM_CLASS(signbit)
__CUDASHIM_DEVICE float abs(float __x) { return fabs(__x); }
__CUDASHIM_DEVICE double abs(double __x) { return fabs(__x); }

#define __CUDASHIM_MIXED(name)                                                                     \
  template <class __T, class __U,                                                                  \
            typename __cudashim_when<__is_arithmetic(__T) && __is_arithmetic(__U)>::type = 0>      \
  __CUDASHIM_DEVICE double name(__T __x, __U __y) {                                                \
    return name(double(__x), double(__y));                                                         \
  }
__CUDASHIM_MIXED(atan2)
__CUDASHIM_MIXED(copysign)
__CUDASHIM_MIXED(fdim)
__CUDASHIM_MIXED(fmax)
__CUDASHIM_MIXED(fmin)
__CUDASHIM_MIXED(fmod)
__CUDASHIM_MIXED(hypot)
__CUDASHIM_MIXED(nextafter)
__CUDASHIM_MIXED(pow)
__CUDASHIM_MIXED(remainder)
__CUDASHIM_DEVICE float pow(float __x, int __y) { return pow(__x, float(__y)); }

#include <cuda_runtime_shim.h>
#include <vector_functions.h>

#include <cudashim/device/atomics.h>
#include <cudashim/device/intrinsics.h>
#include <cudashim/device/launch.h>
#include <cudashim/device/math.h>
#include <cudashim/device/memory.h>
#include <cudashim/device/texture.h>
#include <cudashim/device/threads.h>
#include <cudashim/device/warp.h>
#ifdef CUDASHIM_DEVICE_RUNTIME
#include <cudashim/nested/calls.h>
#endif

#include <cudashim/device/dialect.h>

#endif
