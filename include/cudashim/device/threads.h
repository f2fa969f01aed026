/* A thread's place in the grid, and what orders it against the others. */
#ifndef CUDASHIM_DEVICE_THREADS_H
#define CUDASHIM_DEVICE_THREADS_H

#include <cudashim/qualifiers.h>
#include <vector_types.h>

/* The translator supplies these. The host has none, but may hold code that names them. */
#ifdef __CUDA_ARCH__
#define __CUDASHIM_BUILT_IN __device__
#else
#define __CUDASHIM_BUILT_IN __attribute__((weak))
#endif
extern "C" {
extern const __CUDASHIM_BUILT_IN uint3 threadIdx, blockIdx;
extern const __CUDASHIM_BUILT_IN dim3 blockDim, gridDim;
}
#undef __CUDASHIM_BUILT_IN
__device__ const int warpSize = 32;

/* __syncthreads itself is built into clang. */
__CUDASHIM_HELPER void __cs_syncthreads(void);
__CUDASHIM_HELPER unsigned __cs_syncthreads_count(unsigned predicate);
/* Lets the block's other threads run. */
__CUDASHIM_HELPER void __cs_yield(void);
__CUDASHIM_HELPER void __cs_sleep(unsigned);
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

__CUDASHIM_DEVICE void __barrier_sync(unsigned __number) {
  asm volatile("barrier.sync %0;" : : "r"(__number) : "memory");
}
__CUDASHIM_DEVICE void __barrier_sync_count(unsigned __number, unsigned __threads) {
  asm volatile("barrier.sync %0, %1;" : : "r"(__number), "r"(__threads) : "memory");
}

__CUDASHIM_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
__CUDASHIM_DEVICE void __threadfence() { __nvvm_membar_gl(); }
__CUDASHIM_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }

/* CUDA lets the sleep be as short as zero. */
__CUDASHIM_DEVICE void __nanosleep(unsigned __nanoseconds) {
  __cs_sleep(__nanoseconds), __cs_yield();
}

#endif
