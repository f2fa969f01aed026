/* Operations on vectors. A length below 1 is no error in level 1: there is just nothing to do. */
#include "level1.h"

#include "host.h"

static cs_matrix vector(const void *data, cudaDataType type, int n, int increment) {
  return cs_vector(data, type, n > 0 ? n : 0, increment);
}

/* Routines of one vector also ignore it when its increment is below 1. */
static cs_matrix lone_vector(const void *data, cudaDataType type, int n, int increment) {
  return vector(data, type, increment > 0 ? n : 0, increment);
}

/* Whether the vectors have one floating type, and `other` is or is part of what it is computed in.
 */
static bool supported(cudaDataType x, cudaDataType y, cudaDataType other) {
  return x == y && cs_type_size(x) >= 2 && x != CUDA_R_32I && x != CUDA_R_64I &&
         (other == x || other == cs_working_type(x) || other == cs_real_part(x));
}

cublasStatus_t cublasCopyEx(cublasHandle_t handle, int n, const void *x, cudaDataType xType,
                            int incx, void *y, cudaDataType yType, int incy) {
  if (!supported(xType, yType, xType))
    return CUBLAS_STATUS_NOT_SUPPORTED;
  return cs_copy(handle, vector(x, xType, n, incx), vector(y, yType, n, incy));
}

cublasStatus_t cublasScalEx(cublasHandle_t handle, int n, const void *alpha, cudaDataType alphaType,
                            void *x, cudaDataType xType, int incx, cudaDataType executionType) {
  if (!supported(xType, xType, alphaType) || executionType != cs_working_type(xType))
    return CUBLAS_STATUS_NOT_SUPPORTED;
  const cs_matrix v = lone_vector(x, xType, n, incx);
  return cs_combine((cs_task){.handle = handle,
                              .alpha = cs_scalar_at(handle, alpha, alphaType),
                              .a = v,
                              .c = v,
                              .mode = CS_SCALE});
}

cublasStatus_t cublasAxpyEx(cublasHandle_t handle, int n, const void *alpha, cudaDataType alphaType,
                            const void *x, cudaDataType xType, int incx, void *y,
                            cudaDataType yType, int incy, cudaDataType executionType) {
  if (!supported(xType, yType, alphaType) || executionType != cs_working_type(xType))
    return CUBLAS_STATUS_NOT_SUPPORTED;
  const cs_matrix sum = vector(y, yType, n, incy);
  return cs_combine((cs_task){.handle = handle,
                              .alpha = cs_scalar_at(handle, alpha, alphaType),
                              .a = vector(x, xType, n, incx),
                              .beta = CS_ONE,
                              .b = sum,
                              .c = sum});
}

static bool suit_host(const cs_matrix *x, const cs_matrix *y) {
  return cs_host_serves() && cs_host_reads(x, x->view.type, 1) &&
         (!y->data || cs_host_reads(y, x->view.type, 1));
}

static cublasStatus_t rotate(cs_task task) {
  if (task.handle && task.c.rows <= 0)
    return CUBLAS_STATUS_SUCCESS;
  cublasStatus_t status = cs_check(&task);
  if (status)
    return status;
  if (!cs_fits(&task.a, 1) || !cs_fits(&task.b, 1) || !cs_fits(&task.c, 1))
    return CUBLAS_STATUS_EXECUTION_FAILED;
  return suit_host(&task.a, &task.c) ? cs_on_host(&task, cs_host_rotate)
                                     : cs_launch_over_c(&task, "rotate_pairs");
}

cublasStatus_t cublasSwapEx(cublasHandle_t handle, int n, void *x, cudaDataType xType, int incx,
                            void *y, cudaDataType yType, int incy) {
  if (!supported(xType, yType, xType))
    return CUBLAS_STATUS_NOT_SUPPORTED;
  return rotate((cs_task){.handle = handle,
                          .a = vector(x, xType, n, incx),
                          .c = vector(y, yType, n, incy),
                          .mode = CS_SWAP});
}

cublasStatus_t cs_rot(cublasHandle_t handle, cs_matrix x, cs_matrix y, const void *c,
                      cudaDataType c_type, const void *s, cudaDataType s_type) {
  return rotate((cs_task){.handle = handle,
                          .a = x,
                          .c = y,
                          .alpha = cs_scalar_at(handle, c, c_type),
                          .beta = cs_scalar_at(handle, s, s_type),
                          .mode = CS_GIVENS});
}

cublasStatus_t cs_rotm(cublasHandle_t handle, cs_matrix x, cs_matrix y, const void *parameters) {
  const cudaDataType type = x.view.type;
  cs_task task = {.handle = handle,
                  .a = x,
                  .b = vector(parameters, type, 5, 1),
                  .c = y,
                  .mode = CS_MODIFIED_GIVENS};
  if (!handle || handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE)
    return rotate(task);
  cublasStatus_t status = cs_temporary(handle, &task.b, type, 5, 1, 1);
  if (!status)
    status = cs_transfer(handle, task.b.data, parameters, 5 * cs_type_size(type));
  if (!status)
    status = rotate(task);
  cs_release(handle, &task.b);
  return status;
}

static cublasStatus_t reduce(cublasHandle_t handle, int mode, cs_matrix x, cs_matrix y,
                             void *result, cudaDataType result_type) {
  enum { MOST_BLOCKS = 1024, ELEMENTS_A_BLOCK = 8 * CS_THREADS };
  if (!handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  if (!result)
    return CUBLAS_STATUS_INVALID_VALUE;
  const bool on_host = handle->pointer_mode == CUBLAS_POINTER_MODE_HOST;
  cs_matrix out = vector(result, result_type, 1, 1), scratch;
  if (!cs_fits(&x, 1) || !cs_fits(&y, 1) || (!on_host && !cs_fits(&out, 1)))
    return CUBLAS_STATUS_EXECUTION_FAILED;
  if (suit_host(&x, &y) && (mode != CS_DOT || (int)result_type == x.view.type)) {
    const cublasStatus_t status = cs_on_host(
        &(cs_task){.handle = handle, .a = x, .b = y, .c = out, .mode = mode}, cs_host_reduce);
    return !status && on_host && cudaStreamSynchronize(handle->stream)
               ? CUBLAS_STATUS_EXECUTION_FAILED
               : status;
  }
  const cudaDataType working =
      cs_working_type(mode == CS_DOT ? result_type : (cudaDataType)x.view.type);
  const dim3 block = {CS_THREADS, 1, 1};
  int blocks = x.rows ? (x.rows - 1) / ELEMENTS_A_BLOCK + 1 : 0;
  blocks = blocks < MOST_BLOCKS ? blocks : MOST_BLOCKS;

  /* The partial results, and then a place for a result that goes to the host. */
  cublasStatus_t status = cs_temporary(
      handle, &scratch, working, (int)(CS_PARTIAL_BYTES / cs_type_size(working)), blocks + 1, 1);
  if (status)
    return status;
  if (on_host)
    out.data = (char *)scratch.data + blocks * CS_PARTIAL_BYTES;
  if (blocks)
    status = cs_launch(&(cs_task){.handle = handle, .a = x, .b = y, .c = scratch, .mode = mode},
                       "reduce", working, x.rows, 1, (dim3){blocks, 1, 1}, block);
  if (!status)
    status = cs_launch(&(cs_task){.handle = handle, .a = scratch, .c = out, .mode = mode},
                       "finish_reduction", working, blocks, 1, (dim3){1, 1, 1}, block);
  if (!status && on_host)
    status = cs_transfer(handle, result, out.data, cs_type_size(result_type));
  cs_release(handle, &scratch);
  return status;
}

cublasStatus_t cs_dot(cublasHandle_t handle, cs_matrix x, cs_matrix y, void *result,
                      cudaDataType type) {
  return reduce(handle, CS_DOT, x, y, result, type);
}

static cublasStatus_t dot(cublasHandle_t handle, cs_matrix x, cs_matrix y, void *result,
                          cudaDataType result_type, cudaDataType execution_type) {
  if (!supported(x.view.type, y.view.type, result_type) ||
      execution_type != cs_working_type(x.view.type))
    return CUBLAS_STATUS_NOT_SUPPORTED;
  return reduce(handle, CS_DOT, x, y, result, result_type);
}

cublasStatus_t cublasDotEx(cublasHandle_t handle, int n, const void *x, cudaDataType xType,
                           int incx, const void *y, cudaDataType yType, int incy, void *result,
                           cudaDataType resultType, cudaDataType executionType) {
  return dot(handle, vector(x, xType, n, incx), vector(y, yType, n, incy), result, resultType,
             executionType);
}

cublasStatus_t cublasDotcEx(cublasHandle_t handle, int n, const void *x, cudaDataType xType,
                            int incx, const void *y, cudaDataType yType, int incy, void *result,
                            cudaDataType resultType, cudaDataType executionType) {
  const cs_matrix conjugate = cs_op(cs_op(vector(x, xType, n, incx), CUBLAS_OP_C), CUBLAS_OP_T);
  return dot(handle, conjugate, vector(y, yType, n, incy), result, resultType, executionType);
}

static cublasStatus_t norm(cublasHandle_t handle, int mode, cs_matrix x, void *result,
                           cudaDataType result_type, cudaDataType execution_type) {
  if (!supported(x.view.type, x.view.type, result_type) || cs_is_complex(result_type) ||
      cs_real_part(execution_type) != cs_real_part(cs_working_type(x.view.type)))
    return CUBLAS_STATUS_NOT_SUPPORTED;
  return reduce(handle, mode, x, (cs_matrix){0}, result, result_type);
}

cublasStatus_t cublasNrm2Ex(cublasHandle_t handle, int n, const void *x, cudaDataType xType,
                            int incx, void *result, cudaDataType resultType,
                            cudaDataType executionType) {
  return norm(handle, CS_NORM, lone_vector(x, xType, n, incx), result, resultType, executionType);
}

cublasStatus_t cublasAsumEx(cublasHandle_t handle, int n, const void *x, cudaDataType xType,
                            int incx, void *result, cudaDataType resultType,
                            cudaDataType executionType) {
  return norm(handle, CS_ASUM, lone_vector(x, xType, n, incx), result, resultType, executionType);
}

#define SEARCH(name, Int, type, mode)                                                              \
  cublasStatus_t name(cublasHandle_t handle, Int n, const void *x, cudaDataType xType, Int incx,   \
                      __typeof__(Int) *result) {                                                   \
    return supported(xType, xType, xType) && cs_sizes_fit((const int64_t[]){n, incx}, 2)           \
               ? reduce(handle, mode, lone_vector(x, xType, (int)n, (int)incx), (cs_matrix){0},    \
                        result, type)                                                              \
               : CUBLAS_STATUS_NOT_SUPPORTED;                                                      \
  }
SEARCH(cublasIamaxEx, int, CUDA_R_32I, CS_LARGEST)
SEARCH(cublasIaminEx, int, CUDA_R_32I, CS_LEAST)
SEARCH(cublasIamaxEx_64, int64_t, CUDA_R_64I, CS_LARGEST)
SEARCH(cublasIaminEx_64, int64_t, CUDA_R_64I, CS_LEAST)
