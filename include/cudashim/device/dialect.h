/* The last of the prelude: nvcc's built-in traits, and what cudashim-cc's repairs expand to. */
#ifndef CUDASHIM_DEVICE_DIALECT_H
#define CUDASHIM_DEVICE_DIALECT_H

#include <cudashim/qualifiers.h>

/* Programs that find this macro beside __NVCC__ take the paths for both compilers. Headers that
 * come later test __CUDACC__. */
#undef __CUDA__

/* The clang plugin gives a lambda these members. */
#define __CUDASHIM_LAMBDA_TRAIT(member)                                                            \
  template <class __T, class = void> struct __cudashim_has##member {                               \
    static constexpr bool value = false;                                                           \
  };                                                                                               \
  template <class __T> struct __cudashim_has##member<__T, typename __T::__cudashim##member> {      \
    static constexpr bool value = true;                                                            \
  };
__CUDASHIM_LAMBDA_TRAIT(_device_lambda)
__CUDASHIM_LAMBDA_TRAIT(_host_device_lambda)
__CUDASHIM_LAMBDA_TRAIT(_declared_result)
#undef __CUDASHIM_LAMBDA_TRAIT

#define __nv_is_extended_device_lambda_closure_type(...)                                           \
  __cudashim_has_device_lambda<__VA_ARGS__>::value
#define __nv_is_extended_host_device_lambda_closure_type(...)                                      \
  __cudashim_has_host_device_lambda<__VA_ARGS__>::value
#define __nv_is_extended_device_lambda_with_preserved_return_type(...)                             \
  __cudashim_has_declared_result<__VA_ARGS__>::value

#ifdef __CUDA_ARCH__
#define __CUDASHIM_ON_DEVICE(...) __VA_ARGS__
#else
#define __CUDASHIM_ON_DEVICE(...)
#endif

/* Stands in for a __shared__ variable whose type has a constructor, which nvcc does not run. */
template <class T, unsigned long alignment> union alignas(alignment) __cudashim_unconstructed {
  T value;
  __device__ __cudashim_unconstructed() {}
  __device__ ~__cudashim_unconstructed() {}
};

#endif
