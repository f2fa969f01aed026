/* The device's side of the runtime. */
#ifndef CUDASHIM_DEVICE_LAUNCH_H
#define CUDASHIM_DEVICE_LAUNCH_H

#include <cuda_runtime_shim.h>

/* A handle is the address of the word that holds the condition. */
__CUDASHIM_DEVICE void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value) {
  *(unsigned *)handle = value;
}

/* CUB, Thrust and programs name these in code that is never called, so they are always declared.
 * cudashim/nested defines all but the one that waits, which CUDA 12 has dropped. */
extern "C" {
__device__ void *cudaGetParameterBuffer(size_t alignment, size_t size);
__device__ cudaError_t cudaLaunchDevice(void *kernel, void *parameters, dim3 grid, dim3 block,
                                        unsigned shared_bytes, cudaStream_t stream);
__device__ cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance(void);
__device__ cudaError_t cudaGetLastError(void);
__device__ cudaError_t cudaPeekAtLastError(void);
__device__ const char *cudaGetErrorName(cudaError_t error);
__device__ const char *cudaGetErrorString(cudaError_t error);
}

#endif
