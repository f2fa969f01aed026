/* The runtime's ways to the driver API's functions and kernels. */
#ifndef CUDASHIM_RUNTIME_DRIVER_OBJECTS_H
#define CUDASHIM_RUNTIME_DRIVER_OBJECTS_H

#include "errors.h"

typedef struct CUfunc_st *cudaFunction_t;
typedef struct CUkern_st *cudaKernel_t;

enum cudaGetDriverEntryPointFlags {
  cudaEnableDefault = 0,
  cudaEnableLegacyStream = 1,
  cudaEnablePerThreadDefaultStream = 2
};

typedef enum cudaDriverEntryPointQueryResult {
  cudaDriverEntryPointSuccess = 0,
  cudaDriverEntryPointSymbolNotFound = 1,
  cudaDriverEntryPointVersionNotSufficent = 2
} cudaDriverEntryPointQueryResult;

__CUDASHIM_API cudaError_t
cudaGetDriverEntryPoint(const char *name, void **function, unsigned long long flags,
                        cudaDriverEntryPointQueryResult *status __CUDASHIM_DEFAULT(0))
    __CUDASHIM_STREAMED(cudaGetDriverEntryPoint);
__CUDASHIM_API cudaError_t cudaGetDriverEntryPointByVersion(
    const char *name, void **function, unsigned int version, unsigned long long flags,
    cudaDriverEntryPointQueryResult *status __CUDASHIM_DEFAULT(0))
    __CUDASHIM_STREAMED(cudaGetDriverEntryPointByVersion);
__CUDASHIM_API cudaError_t cudaGetFuncBySymbol(cudaFunction_t *function, const void *kernel);
__CUDASHIM_API cudaError_t cudaGetKernel(cudaKernel_t *handle, const void *kernel);

#endif
