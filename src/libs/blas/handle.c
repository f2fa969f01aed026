/* Handles, their settings, the names of statuses, and the copies between host and device. */
#include "task.h"

#include "../common/support.h"

#include <stdlib.h>

cublasStatus_t cublasCreate_v2(cublasHandle_t *handle) {
  int device;
  if (!handle)
    return CUBLAS_STATUS_INVALID_VALUE;
  *handle = NULL;
  if (cudaGetDevice(&device))
    return CUBLAS_STATUS_NOT_INITIALIZED;
  *handle = calloc(1, sizeof **handle);
  return *handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
  if (!handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  free(handle);
  /* cuBLAS waits for the device here, and programs rely on it. */
  cudaDeviceSynchronize();
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int *version) {
  (void)handle;
  if (!version)
    return CUBLAS_STATUS_INVALID_VALUE;
  *version = CUBLAS_VERSION;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetProperty(libraryPropertyType type, int *value) {
  return cs_lib_version_part(type, CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH, value)
             ? CUBLAS_STATUS_SUCCESS
             : CUBLAS_STATUS_INVALID_VALUE;
}

size_t cublasGetCudartVersion(void) { return CUDART_VERSION; }

static cublasStatus_t check(cublasHandle_t handle, bool valid) {
  return !handle ? CUBLAS_STATUS_NOT_INITIALIZED
         : valid ? CUBLAS_STATUS_SUCCESS
                 : CUBLAS_STATUS_INVALID_VALUE;
}

/* A workspace is only an offer. Temporaries come from the stream's memory pool. */
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void *workspace, size_t size) {
  (void)size;
  return check(handle, (uintptr_t)workspace % 256 == 0);
}

#define SETTING(name, type, field, parameter, valid)                                               \
  cublasStatus_t cublasSet##name(cublasHandle_t handle, type parameter) {                          \
    cublasStatus_t status = check(handle, valid);                                                  \
    if (!status)                                                                                   \
      handle->field = parameter;                                                                   \
    return status;                                                                                 \
  }                                                                                                \
  cublasStatus_t cublasGet##name(cublasHandle_t handle, __typeof__(type) *(parameter)) {           \
    cublasStatus_t status = check(handle, parameter);                                              \
    if (!status)                                                                                   \
      *(parameter) = handle->field;                                                                \
    return status;                                                                                 \
  }

SETTING(Stream_v2, cudaStream_t, stream, stream, true)
SETTING(PointerMode_v2, cublasPointerMode_t, pointer_mode, mode, mode <= CUBLAS_POINTER_MODE_DEVICE)
SETTING(AtomicsMode, cublasAtomicsMode_t, atomics_mode, mode, mode <= CUBLAS_ATOMICS_ALLOWED)
SETTING(MathMode, cublasMath_t, math_mode, mode,
        (mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION) <= CUBLAS_TF32_TENSOR_OP_MATH)

#define STATUS(name, meaning) [CUBLAS_STATUS_##name] = {"CUBLAS_STATUS_" #name, meaning}
static const char *const statuses[][2] = {
    STATUS(SUCCESS, "success"),
    STATUS(NOT_INITIALIZED, "the handle is missing, or there is no device"),
    STATUS(ALLOC_FAILED, "out of memory"),
    STATUS(INVALID_VALUE, "an argument is out of range"),
    STATUS(ARCH_MISMATCH, "the device lacks a feature that the routine needs"),
    STATUS(MAPPING_ERROR, "a copy to or from the device failed"),
    STATUS(EXECUTION_FAILED, "the work could not be run on the device"),
    STATUS(INTERNAL_ERROR, "the library failed"),
    STATUS(NOT_SUPPORTED, "the request is not supported"),
    STATUS(LICENSE_ERROR, "a licence is missing"),
};

static const char *status_text(cublasStatus_t status, int which) {
  return status < CS_COUNT(statuses) && statuses[status][0] ? statuses[status][which] : "<unknown>";
}

const char *cublasGetStatusName(cublasStatus_t status) { return status_text(status, 0); }
const char *cublasGetStatusString(cublasStatus_t status) { return status_text(status, 1); }

/* A null `stream` makes the copy synchronous. */
static cublasStatus_t copy(int rows, int columns, int size, const void *from, int from_ld, void *to,
                           int to_ld, const cudaStream_t *stream) {
  if (rows < 0 || columns < 0 || size <= 0 || from_ld <= 0 || to_ld <= 0)
    return CUBLAS_STATUS_INVALID_VALUE;
  if (rows == 0 || columns == 0)
    return CUBLAS_STATUS_SUCCESS;
  size_t width = (size_t)rows * size, height = columns;
  size_t from_pitch = (size_t)from_ld * size, to_pitch = (size_t)to_ld * size;
  if (columns == 1 || (from_ld == rows && to_ld == rows)) {
    from_pitch = to_pitch = width *= height;
    height = 1;
  }
  const cudaError_t error =
      stream ? cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, cudaMemcpyDefault,
                                 *stream)
             : cudaMemcpy2D(to, to_pitch, from, from_pitch, width, height, cudaMemcpyDefault);
  return error ? CUBLAS_STATUS_MAPPING_ERROR : CUBLAS_STATUS_SUCCESS;
}

/* A vector is a matrix of one row. The pointers tell the direction. */
#define COPIES(verb)                                                                               \
  cublasStatus_t cublas##verb##Vector(int n, int size, const void *x, int incx, void *y,           \
                                      int incy) {                                                  \
    return copy(1, n, size, x, incx, y, incy, NULL);                                               \
  }                                                                                                \
  cublasStatus_t cublas##verb##VectorAsync(int n, int size, const void *x, int incx, void *y,      \
                                           int incy, cudaStream_t stream) {                        \
    return copy(1, n, size, x, incx, y, incy, &stream);                                            \
  }                                                                                                \
  cublasStatus_t cublas##verb##Matrix(int rows, int columns, int size, const void *A, int lda,     \
                                      void *B, int ldb) {                                          \
    return copy(rows, columns, size, A, lda, B, ldb, NULL);                                        \
  }                                                                                                \
  cublasStatus_t cublas##verb##MatrixAsync(int rows, int columns, int size, const void *A,         \
                                           int lda, void *B, int ldb, cudaStream_t stream) {       \
    return copy(rows, columns, size, A, lda, B, ldb, &stream);                                     \
  }

COPIES(Set)
COPIES(Get)
