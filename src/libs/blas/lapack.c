/* cuBLAS's batched factorisations, as sequences of the kernels in factor.cl. `info` is on the host
 * and names a bad argument; `infos` is on the device, with an entry for each matrix. */
#include "lapack.h"

enum { SMALL = 32 }; /* the largest order that cuBLAS inverts in one step */

cs_matrix cs_pivots(const int *pivots, int count) {
  return pivots ? cs_strided(cs_vector(pivots, CUDA_R_32I, count, 1), count) : (cs_matrix){0};
}

int cs_first_bad(const bool *bad, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (bad[i])
      return -1 - (int)i;
  return 0;
}

bool cs_is_short(cs_matrix a) { return a.view.column_step < a.rows || a.view.column_step < 1; }

int cs_getrs_verdict(cublasOperation_t operation, cs_matrix a, cs_matrix b) {
  return CS_FIRST_BAD(operation > CUBLAS_OP_C, a.rows < 0, b.columns < 0, false, cs_is_short(a),
                      false, false, cs_is_short(b));
}

int cs_steps(cs_matrix a) { return a.rows < a.columns ? a.rows : a.columns; }

static cublasStatus_t judge(cublasHandle_t handle, int *info, int verdict) {
  if (!handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  if (info)
    *info = verdict;
  return !info || verdict ? CUBLAS_STATUS_INVALID_VALUE : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cs_getrf(cublasHandle_t handle, cs_matrix a, int *pivots, int *infos, int count) {
  a.invalid &= a.rows != 0; /* this routine alone lets an empty matrix have no leading dimension */
  return cs_factor((cs_task){.handle = handle,
                             .b = cs_pivots(pivots, a.rows),
                             .c = cs_pointed(a),
                             .info = infos,
                             .batches = count},
                   "factor_lu");
}

cublasStatus_t cs_getrs(cublasHandle_t handle, cublasOperation_t operation, cs_matrix a,
                        const int *pivots, cs_matrix b, int *info, int count) {
  const cublasStatus_t status = judge(handle, info, cs_getrs_verdict(operation, a, b));
  return status ? status
                : cs_solve_lu((cs_task){.handle = handle,
                                        .a = cs_pointed(cs_op(a, operation)),
                                        .b = cs_pivots(pivots, a.rows),
                                        .c = cs_pointed(b),
                                        .batches = count},
                              operation != CUBLAS_OP_N, cs_solve_each);
}

/* Solves A X = I, where A and B are an LU decomposition. */
static cublasStatus_t invert(cs_task task) {
  const cublasStatus_t status = cs_for_columns(
      (cs_task){.handle = task.handle, .c = task.c, .batches = task.batches}, "copy_each");
  return status ? status : cs_solve_lu(task, false, cs_solve_each);
}

/* Puts a temporary copy in A's place. */
static cublasStatus_t set_aside(cs_task *task) {
  const cs_matrix a = task->a;
  const cublasStatus_t status =
      cs_temporary(task->handle, &task->a, a.view.type, a.rows, a.columns, task->batches);
  return status ? status
                : cs_for_columns(
                      (cs_task){
                          .handle = task->handle, .a = a, .c = task->a, .batches = task->batches},
                      "copy_each");
}

cublasStatus_t cs_getri(cublasHandle_t handle, cs_matrix a, const int *pivots, cs_matrix inverse,
                        int *infos, int count) {
  cs_task task = {.handle = handle,
                  .a = cs_pointed(a),
                  .b = cs_pivots(pivots, a.rows),
                  .c = cs_pointed(inverse),
                  .info = infos,
                  .batches = count};
  cublasStatus_t status = cs_check(&task);
  if (status || a.rows == 0 || count == 0)
    return status;
  /* cuBLAS forbids it, but a small inverse can overwrite its factors there. */
  if (a.rows > SMALL && a.data != inverse.data)
    return invert(task);
  status = set_aside(&task);
  if (!status)
    status = invert(task);
  cs_release(handle, &task.a);
  return status;
}

cublasStatus_t cs_matinv(cublasHandle_t handle, cs_matrix a, cs_matrix inverse, int *infos,
                         int count) {
  a.invalid |= a.rows > SMALL;
  cs_task task = {.handle = handle,
                  .a = cs_pointed(a),
                  .c = cs_pointed(inverse),
                  .info = infos,
                  .batches = count};
  cublasStatus_t status = cs_check(&task);
  if (status || a.rows == 0 || count == 0)
    return status;
  status = set_aside(&task);
  if (!status)
    status = cs_temporary(handle, &task.b, CUDA_R_32I, a.rows, 1, count);
  if (!status)
    status = cs_factor((cs_task){.handle = handle, .b = task.b, .c = task.a, .batches = count},
                       "factor_lu");
  if (!status)
    status = invert(task);
  cs_release(handle, &task.a);
  cs_release(handle, &task.b);
  return status;
}

cublasStatus_t cs_geqrf(cublasHandle_t handle, cs_matrix a, const void *taus, int *info,
                        int count) {
  const cublasStatus_t status = judge(
      handle, info,
      CS_FIRST_BAD(a.rows < 0, a.columns < 0, false, cs_is_short(a), false, false, count < 0));
  return status ? status
                : cs_factor((cs_task){.handle = handle,
                                      .b = cs_pointed(cs_vector(taus, a.view.type, cs_steps(a), 1)),
                                      .c = cs_pointed(a),
                                      .batches = count},
                            "factor_qr");
}

/* With A = Q R, solves R X = Q^H C. */
cublasStatus_t cs_gels(cublasHandle_t handle, cublasOperation_t operation, cs_matrix a, cs_matrix c,
                       int *info, int *infos, int count) {
  const int n = a.columns;
  /* The places are those that cuBLAS reports, though they are not the arguments'. */
  cublasStatus_t status = judge(handle, info,
                                CS_FIRST_BAD(a.rows < 0, c.columns < 0, n < 0, false,
                                             cs_is_short(a), false, cs_is_short(c), count < 0));
  if (!status && (operation != CUBLAS_OP_N || a.rows < n))
    status = CUBLAS_STATUS_NOT_SUPPORTED; /* as in cuBLAS */
  cs_task task = {.handle = handle, .a = cs_pointed(a), .c = cs_pointed(c), .batches = count};
  if (!status)
    status = cs_check(&task);
  if (status || n == 0 || count == 0)
    return status;
  status = cs_temporary(handle, &task.b, a.view.type, n, 1, count);
  if (!status)
    status = cs_factor(
        (cs_task){.handle = handle, .b = task.b, .c = task.a, .info = infos, .batches = count},
        "factor_qr");
  if (!status)
    status = cs_for_columns(task, "apply_reflectors");
  if (!status)
    status = cs_solve_each(
        (cs_task){.handle = handle,
                  .alpha = CS_ONE,
                  .a = cs_triangle(cs_window(task.a, 0, 0, n, n), CUBLAS_FILL_MODE_UPPER),
                  .c = cs_window(task.c, 0, 0, n, c.columns),
                  .batches = count});
  cs_release(handle, &task.b);
  return status;
}
