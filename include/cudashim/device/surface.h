/* The surface functions. They move raw bytes, and x counts bytes. */
#ifndef CUDASHIM_DEVICE_SURFACE_H
#define CUDASHIM_DEVICE_SURFACE_H
#pragma clang system_header

#include <cudashim/device/texel.h>

/* Ends the kernel with this error. */
__CUDASHIM_HELPER void __cs_fault(unsigned) __attribute__((noreturn));

/* Either an object or a reference. */
struct __cudashim_surface {
  unsigned long long __object;

  __CUDASHIM_METHOD __cudashim_surface(cudaSurfaceObject_t __given) : __object(__given) {}
#ifdef __CUDASHIM_TEXTURE_REFERENCES
  template <int __Type>
  __CUDASHIM_METHOD __cudashim_surface(const surface<void, __Type> &__reference)
      : __object(__cudashim_object(__reference)) {}
#endif

  __CUDASHIM_DEVICE int __clamp(int __i, int __size) {
    return __i >= __size ? __size - 1 : __i < 0 ? 0 : __i;
  }

  /* 0 for an access that is to be dropped. */
  __CUDASHIM_METHOD unsigned long long __locate(int __size, int __x, int __y, int __z,
                                                cudaSurfaceBoundaryMode __mode) const {

    if (!__object)
      __cs_fault(cudaErrorIllegalAddress);
    __cudashim_layout __layout(__object);
    unsigned __row_bytes = __layout.__pitch & -__size;
    if (__mode == cudaBoundaryModeClamp) {
      __x = __clamp(__x, int(__row_bytes - __size + 1));
      __y = __clamp(__y, int(__layout.__height));
      __z = __clamp(__z, int(__layout.__depth));
    }
    if (__x & (__size - 1))
      __cs_fault(cudaErrorMisalignedAddress);
    if (unsigned(__x) < __row_bytes && unsigned(__y) < __layout.__height &&
        unsigned(__z) < __layout.__depth)
      return __layout.__row(__y, __z) + unsigned(__x);
    if (__mode == cudaBoundaryModeTrap)
      __cs_fault(cudaErrorIllegalAddress);
    return 0;
  }
};

#define __CUDASHIM_LIST(...) __VA_ARGS__
#define __CUDASHIM_BOUNDARY cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap

#define __CUDASHIM_SURFACE(shape, parameters, arguments, y, z)                                     \
  template <class __T>                                                                             \
  __CUDASHIM_DEVICE __T surf##shape##read(__cudashim_surface __s, __CUDASHIM_LIST parameters,      \
                                          __CUDASHIM_BOUNDARY) {                                   \
    unsigned long long __address = __s.__locate(sizeof(__T), __x, y, z, __mode);                   \
    return __address ? __cudashim_load<__T>(__address) : __T();                                    \
  }                                                                                                \
  template <class __T>                                                                             \
  __CUDASHIM_DEVICE void surf##shape##read(__T *__result, __cudashim_surface __s,                  \
                                           __CUDASHIM_LIST parameters, __CUDASHIM_BOUNDARY) {      \
    *__result = surf##shape##read<__T>(__s, __CUDASHIM_LIST arguments, __mode);                    \
  }                                                                                                \
  template <class __T>                                                                             \
  __CUDASHIM_DEVICE void surf##shape##write(__T __value, __cudashim_surface __s,                   \
                                            __CUDASHIM_LIST parameters, __CUDASHIM_BOUNDARY) {     \
    typedef typename __cudashim_raw<sizeof(__T)>::__type __Raw;                                    \
    if (unsigned long long __address = __s.__locate(sizeof(__T), __x, y, z, __mode))               \
      *__CUDASHIM_GLOBAL(__Raw, __address) = __builtin_bit_cast(__Raw, __value);                   \
  }

__CUDASHIM_SURFACE(1D, (int __x), (__x), 0, 0)
__CUDASHIM_SURFACE(2D, (int __x, int __y), (__x, __y), __y, 0)
__CUDASHIM_SURFACE(3D, (int __x, int __y, int __z), (__x, __y, __z), __y, __z)
__CUDASHIM_SURFACE(1DLayered, (int __x, int __layer), (__x, __layer), 0, __layer)
__CUDASHIM_SURFACE(2DLayered, (int __x, int __y, int __layer), (__x, __y, __layer), __y, __layer)
__CUDASHIM_SURFACE(Cubemap, (int __x, int __y, int __face), (__x, __y, __face), __y, __face)
__CUDASHIM_SURFACE(CubemapLayered, (int __x, int __y, int __face), (__x, __y, __face), __y, __face)

#endif
