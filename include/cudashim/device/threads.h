/* A thread's place in the grid, and what orders it against the others. */
#ifndef CUDASHIM_DEVICE_THREADS_H
#define CUDASHIM_DEVICE_THREADS_H

#include <cudashim/qualifiers.h>
#include <vector_types.h>

/* clang's own header declares threadIdx, blockIdx, blockDim, gridDim and warpSize. It leaves their
 * conversions to be defined. */
#include <__clang_cuda_builtin_vars.h>

#define __CUDASHIM_INDEX_CONVERSIONS(type)                                                         \
  __device__ inline type::operator dim3() const { return dim3(x, y, z); }                          \
  __device__ inline type::operator uint3() const {                                                 \
    uint3 index = {x, y, z};                                                                       \
    return index;                                                                                  \
  }
__CUDASHIM_INDEX_CONVERSIONS(__cuda_builtin_threadIdx_t)
__CUDASHIM_INDEX_CONVERSIONS(__cuda_builtin_blockIdx_t)
__CUDASHIM_INDEX_CONVERSIONS(__cuda_builtin_blockDim_t)
__CUDASHIM_INDEX_CONVERSIONS(__cuda_builtin_gridDim_t)
#undef __CUDASHIM_INDEX_CONVERSIONS

/* __syncthreads itself is built into clang. */
__CUDASHIM_HELPER void __cs_syncthreads(void);
__CUDASHIM_HELPER unsigned __cs_syncthreads_count(unsigned predicate);
/* Lets the block's other threads run. */
__CUDASHIM_HELPER void __cs_yield(void);
__CUDASHIM_HELPER void __cs_exit(void) __attribute__((noreturn));
__CUDASHIM_PURE_HELPER unsigned __cs_dynamic_shared_bytes(void);

__CUDASHIM_DEVICE int __syncthreads_count(int predicate) {
  return (int)__cs_syncthreads_count(predicate != 0);
}
__CUDASHIM_DEVICE int __syncthreads_or(int predicate) {
  return __syncthreads_count(predicate) != 0;
}
__CUDASHIM_DEVICE int __syncthreads_and(int predicate) {
  return __syncthreads_count(!predicate) == 0;
}

__CUDASHIM_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
__CUDASHIM_DEVICE void __threadfence() { __nvvm_membar_gl(); }
__CUDASHIM_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }

/* CUDA lets the sleep be as short as zero. */
__CUDASHIM_DEVICE void __nanosleep(unsigned) { __cs_yield(); }

#endif
