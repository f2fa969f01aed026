/* In CUDA this declares the driver API, which cudashim lacks. Most programs include it out of habit
 * or for the version, and call only the runtime, which every .cu file has. */
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 12040

/* Some compare the runtime's results with these. */
typedef enum cudaError_enum {
  CUDA_SUCCESS = 0,
  CUDA_ERROR_INVALID_VALUE = 1,
  CUDA_ERROR_OUT_OF_MEMORY = 2,
  CUDA_ERROR_NOT_INITIALIZED = 3,
  CUDA_ERROR_NO_DEVICE = 100,
  CUDA_ERROR_INVALID_DEVICE = 101,
  CUDA_ERROR_NOT_READY = 600,
  CUDA_ERROR_LAUNCH_FAILED = 719,
  CUDA_ERROR_NOT_SUPPORTED = 801,
  CUDA_ERROR_UNKNOWN = 999
} CUresult;

typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUstream_st *CUstream;
typedef struct CUevent_st *CUevent;

/* The few calls that turn up in programs which otherwise use only the runtime. Other files may
 * define the runtime's names themselves, so they do not get these. */
#ifdef __CUDACC__
#include <cuda_runtime_api.h>

static inline CUresult cuDeviceGetCount(int *count) { return (CUresult)cudaGetDeviceCount(count); }
static inline CUresult cuCtxSynchronize() { return (CUresult)cudaDeviceSynchronize(); }

static inline CUresult cuInit(unsigned int flags) {
  int count;
  return flags ? CUDA_ERROR_INVALID_VALUE : cuDeviceGetCount(&count);
}

static inline CUresult cuMemGetInfo(size_t *available, size_t *total) {
  return (CUresult)cudaMemGetInfo(available, total);
}
#endif

#endif
