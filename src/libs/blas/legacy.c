/* The legacy interface, on a handle of each thread's own. A handle owns nothing on the device, so
 * the routines work without cublasInit, as cuBLAS's do. */
#include "task.h"

#include <ctype.h>
#include <cublas.h>
#include <string.h>

static _Thread_local struct cublasContext handle[1];
static _Thread_local cublasStatus_t last_error;

cublasStatus_t cublasInit(void) {
  int device;
  return cudaGetDevice(&device) ? CUBLAS_STATUS_NOT_INITIALIZED : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasShutdown(void) {
  handle->stream = NULL;
  return cudaDeviceSynchronize() ? CUBLAS_STATUS_EXECUTION_FAILED : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetError(void) {
  const cublasStatus_t error = last_error;
  last_error = CUBLAS_STATUS_SUCCESS;
  return error;
}

cublasStatus_t cublasGetVersion(int *version) { return cublasGetVersion_v2(handle, version); }
cublasStatus_t cublasSetKernelStream(cudaStream_t stream) {
  return cublasSetStream_v2(handle, stream);
}

cublasStatus_t cublasAlloc(int n, int size, void **pointer) {
  if (n <= 0 || size <= 0 || !pointer)
    return CUBLAS_STATUS_INVALID_VALUE;
  return cudaMalloc(pointer, (size_t)n * size) ? CUBLAS_STATUS_ALLOC_FAILED : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasFree(void *pointer) {
  return cudaFree(pointer) ? CUBLAS_STATUS_INTERNAL_ERROR : CUBLAS_STATUS_SUCCESS;
}

/* The letters are in the order of the enumeration. Any other gives a value that routines refuse. */
static unsigned position(const char *letters, char letter) {
  return (unsigned)(strchrnul(letters, toupper((unsigned char)letter)) - letters);
}
#define operation_of(letter) position("NTC", letter)
#define fill_of(letter) position("LU", letter)
#define diagonal_of(letter) position("NU", letter)
#define side_of(letter) position("LR", letter)

static void record(cublasStatus_t status) {
  if (status)
    last_error = status;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): these arguments bring their own. */
#define _SUBROUTINE(name, parameters, arguments)                                                   \
  void name parameters { record(__CUDASHIM_BLAS_V2(name) arguments); }
#define _FUNCTION(type, name, parameters, arguments)                                               \
  type name parameters {                                                                           \
    type result = {0};                                                                             \
    record(__CUDASHIM_BLAS_V2(name) arguments);                                                    \
    return result;                                                                                 \
  }
/* NOLINTEND(bugprone-macro-parentheses) */
#define __CUDASHIM_BLAS_LIST "legacy.def"
#include <cudashim/blas/types.def>
