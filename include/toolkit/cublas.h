/* cuBLAS's legacy interface: no handle, scalars by value, and the status from cublasGetError. The
 * routines are listed in cudashim/blas/legacy.def. */
#ifndef CUBLAS_H_
#define CUBLAS_H_

#ifdef CUBLAS_V2_H_
#error "cublas.h and cublas_v2.h cannot be used in one file"
#endif

#include <cublas_api.h>

typedef cublasStatus_t cublasStatus;

__CUDASHIM_BLAS cublasInit(void);
__CUDASHIM_BLAS cublasShutdown(void);
__CUDASHIM_BLAS cublasGetError(void);
__CUDASHIM_BLAS cublasGetVersion(int *version);
__CUDASHIM_BLAS cublasAlloc(int n, int size, void **pointer);
__CUDASHIM_BLAS cublasFree(void *pointer);
__CUDASHIM_BLAS cublasSetKernelStream(cudaStream_t stream);

#define _SUBROUTINE(name, parameters, arguments) __CUDASHIM_API void name parameters;
#define _FUNCTION(type, name, parameters, arguments) __CUDASHIM_API type name parameters;
#define __CUDASHIM_BLAS_LIST "legacy.def"
#include <cudashim/blas/types.def>
#undef _SUBROUTINE
#undef _FUNCTION

#endif
