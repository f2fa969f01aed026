/* cuSOLVER's dense interface: handles, the checks of arguments, and the routines that are a step or
 * two of cuBLAS's. It is part of the cuBLAS library, whose kernels it shares. */
#include "blocked.h"
#include "solver.h"

#include "../blas/host.h"

#include <stdlib.h>
#include <string.h>

cusolverStatus_t cusolverGetVersion(int *version) {
  if (!version)
    return CUSOLVER_STATUS_INVALID_VALUE;
  *version = CUSOLVER_VERSION;
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverGetProperty(libraryPropertyType type, int *value) {
  return cs_lib_version_part(type, CUSOLVER_VER_MAJOR, CUSOLVER_VER_MINOR, CUSOLVER_VER_PATCH,
                             value)
             ? CUSOLVER_STATUS_SUCCESS
             : CUSOLVER_STATUS_INVALID_VALUE;
}

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *handle) {
  int device;
  if (!handle)
    return CUSOLVER_STATUS_INVALID_VALUE;
  *handle = NULL;
  if (cudaGetDevice(&device))
    return CUSOLVER_STATUS_NOT_INITIALIZED;
  *handle = calloc(1, sizeof **handle);
  return *handle ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_ALLOC_FAILED;
}

cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle) {
  if (!handle)
    return CUSOLVER_STATUS_NOT_INITIALIZED;
  free(handle);
  cudaDeviceSynchronize(); /* as cublasDestroy does */
  return CUSOLVER_STATUS_SUCCESS;
}

static cusolverStatus_t check(cusolverDnHandle_t handle, bool valid) {
  return !handle ? CUSOLVER_STATUS_NOT_INITIALIZED
         : valid ? CUSOLVER_STATUS_SUCCESS
                 : CUSOLVER_STATUS_INVALID_VALUE;
}

cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream) {
  if (handle)
    handle->blas.stream = stream;
  return check(handle, true);
}

cusolverStatus_t cusolverDnGetStream(cusolverDnHandle_t handle, cudaStream_t *stream) {
  if (handle && stream)
    *stream = handle->blas.stream;
  return check(handle, stream);
}

/* Not 0, because programs allocate that much and check the pointer. */
cusolverStatus_t cs_work_size(cusolverDnHandle_t handle, int *size) {
  const cusolverStatus_t status = check(handle, size);
  if (!status)
    *size = 1;
  return status;
}

cusolverStatus_t cs_work_bytes(cusolverDnHandle_t handle, size_t *device, size_t *host) {
  const cusolverStatus_t status = check(handle, device && host);
  if (!status)
    *device = *host = 16;
  return status;
}

cusolverStatus_t cs_new_settings(void *result) {
  cs_settings *made = result ? calloc(1, sizeof *made) : NULL;
  if (result)
    memcpy(result, (const void *)&made, sizeof(void *));
  return result && !made ? CUSOLVER_STATUS_ALLOC_FAILED : cs_valid(result);
}

cusolverStatus_t cs_free_settings(void *settings) {
  free(settings);
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cs_long_check(const cudaDataType *types, size_t type_count, const int64_t *sizes,
                               size_t count) {
  for (size_t i = 0; i < type_count; i++)
    if (types[i] != cs_working_type(types[0]) || types[i] == CUDA_R_64I)
      return CUSOLVER_STATUS_INVALID_VALUE;
  return cs_sizes_fit(sizes, count) ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_NOT_SUPPORTED;
}

static cusolverStatus_t translated(cublasStatus_t status) {
  return status == CUBLAS_STATUS_SUCCESS         ? CUSOLVER_STATUS_SUCCESS
         : status == CUBLAS_STATUS_ALLOC_FAILED  ? CUSOLVER_STATUS_ALLOC_FAILED
         : status == CUBLAS_STATUS_INVALID_VALUE ? CUSOLVER_STATUS_INVALID_VALUE
                                                 : CUSOLVER_STATUS_EXECUTION_FAILED;
}

static bool all_fit(const cs_matrix *operands, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!(operands[i].view.flags & CS_POINTERS) && !cs_fits(&operands[i], 1))
      return false;
  return true;
}

static void clear_info(const cs_task *task) { *task->info = 0; }

cusolverStatus_t cs_solver_begin(cusolverDnHandle_t handle, int *info, int verdict,
                                 const cs_matrix *operands, size_t count) {
  const cs_matrix word = cs_vector(info, CUDA_R_32I, info ? 1 : 0, 1);
  if (!handle)
    return CUSOLVER_STATUS_NOT_INITIALIZED;
  if (verdict && info)
    cs_transfer(&handle->blas, info, &verdict, sizeof verdict);
  if (verdict)
    return CUSOLVER_STATUS_INVALID_VALUE;
  if (!all_fit(operands, count) || !cs_fits(&word, 1))
    return CUSOLVER_STATUS_EXECUTION_FAILED;
  if (info && cs_host_serves())
    return translated(cs_on_host(&(cs_task){.handle = &handle->blas, .info = info}, clear_info));
  return info && cudaMemsetAsync(info, 0, sizeof *info, handle->blas.stream)
             ? CUSOLVER_STATUS_EXECUTION_FAILED
             : CUSOLVER_STATUS_SUCCESS;
}

/* The upper triangle's factor, transposed, is the lower one of the transposed matrix. */
static cs_matrix as_lower(cs_matrix a, cublasFillMode_t fill) {
  return cs_op(cs_triangle(a, fill), fill == CUBLAS_FILL_MODE_UPPER ? CUBLAS_OP_T : CUBLAS_OP_N);
}

static int cholesky_verdict(cublasFillMode_t fill, cs_matrix a) {
  return CS_FIRST_BAD(fill > CUBLAS_FILL_MODE_UPPER, a.rows < 0, false, cs_is_short(a));
}

static cusolverStatus_t potrf(cusolverDnHandle_t handle, cublasFillMode_t fill, cs_matrix a,
                              int *info) {
  const cusolverStatus_t status =
      cs_solver_begin(handle, info, cholesky_verdict(fill, a), CS_OPERANDS(a));
  return status || a.rows == 0
             ? status
             : translated(cs_blocked_cholesky(&handle->blas, as_lower(a, fill), info));
}

static cusolverStatus_t potrf_batched(cusolverDnHandle_t handle, cublasFillMode_t fill, cs_matrix a,
                                      int *infos, int count) {
  const cusolverStatus_t status = check(handle, !cholesky_verdict(fill, a));
  if (status)
    return status;
  return translated(cs_factor(
      (cs_task){.handle = &handle->blas, .c = as_lower(a, fill), .info = infos, .batches = count},
      "factor_cholesky"));
}

static cusolverStatus_t potrs(cusolverDnHandle_t handle, cublasFillMode_t fill, cs_matrix a,
                              cs_matrix b, int *info, int count) {
  const cusolverStatus_t status =
      cs_solver_begin(handle, info,
                      CS_FIRST_BAD(fill > CUBLAS_FILL_MODE_UPPER, a.rows < 0, b.columns < 0, false,
                                   cs_is_short(a), false, cs_is_short(b)),
                      CS_OPERANDS(a, b));
  if (status)
    return status;
  cublasStatus_t (*solve)(cs_task) = a.view.flags & CS_POINTERS ? cs_solve_each : cs_solve;
  cs_task task = {.handle = &handle->blas, .alpha = CS_ONE, .c = b, .batches = count};
  task.a = cs_op(cs_triangle(a, fill), fill == CUBLAS_FILL_MODE_UPPER ? CUBLAS_OP_C : CUBLAS_OP_N);
  const cublasStatus_t first = solve(task);
  task.a = cs_op(task.a, CUBLAS_OP_C);
  return translated(first ? first : solve(task));
}

static int shape_verdict(cs_matrix a) {
  return CS_FIRST_BAD(a.rows < 0, a.columns < 0, false, cs_is_short(a));
}

static cusolverStatus_t getrf(cusolverDnHandle_t handle, cs_matrix a, int *pivots, int *info) {
  const cusolverStatus_t status = cs_solver_begin(handle, info, shape_verdict(a),
                                                  CS_OPERANDS(a, cs_pivots(pivots, cs_steps(a))));
  return status || cs_steps(a) == 0
             ? status
             : translated(cs_blocked_lu(&handle->blas, a, cs_pivots(pivots, cs_steps(a)), info));
}

static cusolverStatus_t getrs(cusolverDnHandle_t handle, cublasOperation_t operation, cs_matrix a,
                              const int *pivots, cs_matrix b, int *info) {
  const cusolverStatus_t status = cs_solver_begin(handle, info, cs_getrs_verdict(operation, a, b),
                                                  CS_OPERANDS(a, b, cs_pivots(pivots, a.rows)));
  if (status)
    return status;
  const cs_task task = {.handle = &handle->blas,
                        .a = cs_op(a, operation),
                        .b = cs_pivots(pivots, a.rows),
                        .c = b,
                        .batches = 1};
  return translated(cs_solve_lu(task, operation != CUBLAS_OP_N, cs_solve));
}

/* The kernels keep pivots in 32 bits. These are the low halves of the caller's. */
static cusolverStatus_t narrow_pivots(cusolverDnHandle_t handle, const int64_t *pivots, int count,
                                      cs_matrix *narrow) {
  const cs_matrix wide = cs_vector(pivots, CUDA_R_64I, count, 1);
  *narrow = (cs_matrix){0};
  if (!handle || !pivots || count < 1)
    return CUSOLVER_STATUS_SUCCESS;
  return cs_fits(&wide, 1)
             ? translated(cs_temporary(&handle->blas, narrow, CUDA_R_32I, count, 1, 1))
             : CUSOLVER_STATUS_EXECUTION_FAILED;
}

static cusolverStatus_t long_getrf(cusolverDnHandle_t handle, cs_matrix a, int64_t *pivots,
                                   int *info) {
  cs_matrix narrow;
  cusolverStatus_t status = narrow_pivots(handle, pivots, cs_steps(a), &narrow);
  if (!status)
    status = getrf(handle, a, narrow.data, info);
  if (!status && narrow.data &&
      (cudaMemsetAsync(pivots, 0, narrow.rows * sizeof *pivots, handle->blas.stream) ||
       cudaMemcpy2DAsync(pivots, 8, narrow.data, 4, 4, narrow.rows, cudaMemcpyDefault,
                         handle->blas.stream)))
    status = CUSOLVER_STATUS_EXECUTION_FAILED;
  if (handle)
    cs_release(&handle->blas, &narrow);
  return status;
}

static cusolverStatus_t long_getrs(cusolverDnHandle_t handle, cublasOperation_t operation,
                                   cs_matrix a, const int64_t *pivots, cs_matrix b, int *info) {
  cs_matrix narrow;
  cusolverStatus_t status = narrow_pivots(handle, pivots, a.rows, &narrow);
  if (!status && narrow.data &&
      cudaMemcpy2DAsync(narrow.data, 4, pivots, 8, 4, narrow.rows, cudaMemcpyDefault,
                        handle->blas.stream))
    status = CUSOLVER_STATUS_EXECUTION_FAILED;
  if (!status)
    status = getrs(handle, operation, a, narrow.data, b, info);
  if (handle)
    cs_release(&handle->blas, &narrow);
  return status;
}

static cusolverStatus_t geqrf(cusolverDnHandle_t handle, cs_matrix a, void *tau, int *info) {
  const cs_matrix taus = cs_vector(tau, a.view.type, cs_steps(a), 1);
  const cusolverStatus_t status =
      cs_solver_begin(handle, info, shape_verdict(a), CS_OPERANDS(a, taus));
  return status || taus.rows == 0 ? status : translated(cs_blocked_qr(&handle->blas, a, taus));
}

static cusolverStatus_t ormqr(cusolverDnHandle_t handle, cublasSideMode_t side,
                              cublasOperation_t operation, cs_matrix a, const void *tau,
                              cs_matrix c, int *info) {
  const cublasOperation_t adjoint = cs_is_complex(a.view.type) ? CUBLAS_OP_C : CUBLAS_OP_T;
  const cs_matrix taus = cs_vector(tau, a.view.type, a.columns, 1);
  const cusolverStatus_t status = cs_solver_begin(
      handle, info,
      CS_FIRST_BAD(side > CUBLAS_SIDE_RIGHT, operation != CUBLAS_OP_N && operation != adjoint,
                   c.rows < 0, c.columns < 0, a.columns < 0 || a.columns > a.rows, false,
                   cs_is_short(a), false, false, cs_is_short(c)),
      CS_OPERANDS(a, taus, c));
  return status ? status
                : translated(cs_apply_q(&handle->blas, side == CUBLAS_SIDE_RIGHT,
                                        operation == adjoint, a, taus, c));
}

static cusolverStatus_t orgqr(cusolverDnHandle_t handle, cs_matrix a, int k, const void *tau,
                              int *info) {
  const cs_matrix taus = cs_vector(tau, a.view.type, k, 1);
  const cusolverStatus_t status =
      cs_solver_begin(handle, info,
                      CS_FIRST_BAD(a.rows < 0, a.columns < 0 || a.columns > a.rows,
                                   k < 0 || k > a.columns, false, cs_is_short(a)),
                      CS_OPERANDS(a, taus));
  return status || a.columns == 0 ? status : translated(cs_form_q(&handle->blas, a, taus));
}

/* The work areas, and the arguments that size them, go unused. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define __CUDASHIM_BLAS_LIST "solver.def"
#include <cudashim/blas/types.def>
