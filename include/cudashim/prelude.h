/* What cudashim-cc puts at the top of every .cu file: the runtime, and what else code written for
 * nvcc expects. */
#ifndef CUDASHIM_PRELUDE_H
#define CUDASHIM_PRELUDE_H

#pragma clang system_header

/* For every number, the distributions of libstdc++'s <random> take the long double logarithms of 2
 * and of the engine's range. gcc works those out as it compiles and clang does not, which makes
 * them 15 times as slow. These are the ranges of the usual engines. */
#ifndef __CUDA_ARCH__
inline __attribute__((always_inline)) long double __cudashim_logl(long double __x) {
  const long double __log2 = 0.693147180559945309417232121458176568L;
  return !__builtin_constant_p(__x) ? __builtin_logl(__x)
         : __x == 2                 ? __log2
         : __x == 0x1p32L           ? 32 * __log2
         : __x == 0x1p64L           ? 64 * __log2
         : __x == 2147483646        ? 21.4875625964269820168850363803150073L
                                    : __builtin_logl(__x);
}
#define __builtin_logl __cudashim_logl
#endif

#include <cuda_runtime.h>
#undef __builtin_logl

#include <cudashim/device/dialect.h>

/* nvcc's wrappers for lambdas include this, and programs count on all that comes with it. */
#ifdef __CUDACC_EXTENDED_LAMBDA__
#include <functional>
#endif

/* NVIDIA's runtime has the same names, and would crash on this file's device code. It lacks this
 * one, which the linker then prints. If both are linked, ours finds out whose functions the program
 * got. */
#ifndef __CUDA_ARCH__
extern "C" void __cudashim_link_with_the_libcudart_of_cudashim_not_of_nvidia(const char *success);
__attribute__((constructor(101))) static void __cudashim_check_runtime() {
  __cudashim_link_with_the_libcudart_of_cudashim_not_of_nvidia(cudaGetErrorName(cudaSuccess));
}
#endif

#endif
