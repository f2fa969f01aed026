/* What cuSOLVER's dense routines share. */
#ifndef CUDASHIM_LIBS_SOLVER_SOLVER_H
#define CUDASHIM_LIBS_SOLVER_SOLVER_H

#include "../blas/lapack.h"
#include "../common/support.h"

#include <cusolverDn.h>

struct cusolverDnContext {
  struct cublasContext blas;
};

/* Behind each kind of parameter object. Their options choose among methods, and there is one. */
typedef struct {
  double residual;
} cs_settings;

cusolverStatus_t cs_new_settings(void *result);
cusolverStatus_t cs_free_settings(void *settings);

static inline cusolverStatus_t cs_valid(bool valid) {
  return valid ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_INVALID_VALUE;
}

cusolverStatus_t cs_work_size(cusolverDnHandle_t handle, int *size);
cusolverStatus_t cs_work_bytes(cusolverDnHandle_t handle, size_t *device, size_t *host);

#define CS_LIST(Type, ...) (const Type[]){__VA_ARGS__}, CS_COUNT(((const Type[]){__VA_ARGS__}))
#define CS_OPERANDS(...) CS_LIST(cs_matrix, __VA_ARGS__)
#define CS_TYPES(...) CS_LIST(cudaDataType, __VA_ARGS__)
#define CS_SIZES(...) CS_LIST(int64_t, __VA_ARGS__)

/* Gives `info`, on the device, the verdict on the arguments. Nothing else is written unless every
 * operand lies in its allocation. */
cusolverStatus_t cs_solver_begin(cusolverDnHandle_t handle, int *info, int verdict,
                                 const cs_matrix *operands, size_t count);

/* A routine of the 64-bit interface needs one of the four types throughout, and sizes within int.
 */
cusolverStatus_t cs_long_check(const cudaDataType *types, size_t type_count, const int64_t *sizes,
                               size_t count);
#define CS_LONG(types, sizes, work) (cs_long_check(CS_TYPES types, CS_SIZES sizes) ?: (work))

#define _ROUTINE(name, parameters, work)                                                           \
  cusolverStatus_t name parameters { return work; }

#endif
