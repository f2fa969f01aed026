/* A large matrix is factorised by halves: the first half of its columns, their effect on the rest,
 * then the rest. Narrow panels go to the kernels of the batched routines, and in Cholesky and LU
 * nearly all the arithmetic becomes matrix products. */
#include "blocked.h"

#include "host_lapack.h"

enum { PANEL = 32 };

static int smaller(int a, int b) { return a < b ? a : b; }
static int first_half(int columns) { return ((columns - 1) / PANEL + 1) / 2 * PANEL; }

static cs_task on(cublasHandle_t handle, cs_matrix b, cs_matrix c, int *info) {
  return (cs_task){.handle = handle, .b = b, .c = c, .info = info, .batches = 1};
}

static cublasStatus_t divide(cublasHandle_t handle, cs_matrix triangle, cs_matrix c) {
  return cs_solve((cs_task){.handle = handle, .alpha = CS_ONE, .a = triangle, .c = c});
}

static cublasStatus_t subtract(cublasHandle_t handle, cs_matrix a, cs_matrix b, cs_matrix c) {
  return cs_multiply(
      (cs_task){.handle = handle, .alpha = {.re = -1}, .a = a, .b = b, .beta = CS_ONE, .c = c});
}

static cublasStatus_t cholesky_by_halves(cublasHandle_t handle, cs_matrix lower, int *info) {
  if (lower.rows <= 2 * PANEL)
    return cs_factor(on(handle, (cs_matrix){0}, lower, info), "factor_cholesky");
  const int early = first_half(lower.rows), late = lower.rows - early;
  const cs_matrix first = cs_window(lower, 0, 0, early, early);
  const cs_matrix below = cs_window(lower, early, 0, late, early);
  const cs_matrix second = cs_window(lower, early, early, late, late);
  cublasStatus_t status = cholesky_by_halves(handle, first, info);
  if (!status) /* X L^H = B, transposed */
    status = divide(handle, cs_conjugated(first), cs_op(below, CUBLAS_OP_T));
  if (!status)
    status = subtract(handle, below, cs_op(below, CUBLAS_OP_C), second);
  return status ? status : cholesky_by_halves(handle, second, info);
}

cublasStatus_t cs_blocked_cholesky(cublasHandle_t handle, cs_matrix lower, int *info) {
  const cs_task task = on(handle, (cs_matrix){0}, lower, info);
  return cs_host_serves() ? cs_on_host(&task, cs_host_cholesky)
                          : cholesky_by_halves(handle, lower, info);
}

static cublasStatus_t exchange(cublasHandle_t handle, cs_matrix pivots, cs_matrix rows) {
  return cs_exchange_rows(on(handle, pivots, rows, NULL));
}

static cublasStatus_t lu_by_halves(cublasHandle_t handle, cs_matrix a, cs_matrix pivots,
                                   int *info) {
  if (a.columns <= PANEL || (a.rows <= PANEL && a.columns <= 4 * PANEL)) {
    cs_task panel = on(handle, pivots, a, info);
    panel.mode = CS_BY_PARTS; /* as in LAPACK, and unlike cuBLAS */
    return cs_factor(panel, "factor_lu");
  }
  const int early = smaller(first_half(a.columns), a.rows);
  const int rows = a.rows - early, columns = a.columns - early;
  const cs_matrix right = cs_window(a, 0, early, early, columns);
  const cs_matrix rest = cs_window(a, early, early, rows, columns);
  const cs_matrix unit = cs_diagonal(cs_triangle(a, CUBLAS_FILL_MODE_LOWER), CUBLAS_DIAG_UNIT);
  cublasStatus_t status = lu_by_halves(handle, cs_window(a, 0, 0, a.rows, early), pivots, info);
  if (!status)
    status = exchange(handle, pivots, right);
  if (!status)
    status = divide(handle, cs_window(unit, 0, 0, early, early), right);
  if (status || rows == 0)
    return status;
  status = subtract(handle, cs_window(a, early, 0, rows, early), right, rest);
  if (!status)
    status = lu_by_halves(handle, rest, pivots, info);
  return status ? status
                : exchange(handle, pivots, cs_window(a, early, 0, smaller(rows, columns), early));
}

cublasStatus_t cs_blocked_lu(cublasHandle_t handle, cs_matrix a, cs_matrix pivots, int *info) {
  a.view.order = a.rows;
  const cs_task task = on(handle, pivots, a, info);
  return pivots.data && cs_host_serves() ? cs_on_host(&task, cs_host_lu)
                                         : lu_by_halves(handle, a, pivots, info);
}

/* C Q is the transpose of conj(Q)^H C^T. */
cublasStatus_t cs_apply_q(cublasHandle_t handle, bool right, bool adjoint, cs_matrix reflectors,
                          cs_matrix taus, cs_matrix c) {
  cs_task task = on(handle, taus, c, NULL);
  task.a = reflectors, task.mode = adjoint != right ? CS_FORWARD : CS_BACKWARD;
  if (reflectors.columns == 0 || cs_steps(c) == 0)
    return CUBLAS_STATUS_SUCCESS;
  if (cs_host_serves())
    return cs_host_apply_q(task, right, adjoint);
  if (right)
    task.a = cs_conjugated(reflectors), task.b = cs_conjugated(taus),
    task.c = cs_op(c, CUBLAS_OP_T);
  return cs_for_columns(task, "apply_reflectors");
}

/* Applies a copy of the reflectors to the identity. */
cublasStatus_t cs_form_q(cublasHandle_t handle, cs_matrix a, cs_matrix taus) {
  if (cs_host_serves())
    return cs_host_form_q(on(handle, taus, a, NULL));
  cs_matrix reflectors = {0};
  cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
  if (taus.rows > 0)
    status = cs_temporary_copy(handle, &reflectors, cs_window(a, 0, 0, a.rows, taus.rows),
                               a.view.type, 1);
  if (!status)
    status = cs_for_columns(on(handle, (cs_matrix){0}, a, NULL), "copy_each");
  if (!status)
    status = cs_apply_q(handle, false, false, reflectors, taus, a);
  cs_release(handle, &reflectors);
  return status;
}

cublasStatus_t cs_blocked_qr(cublasHandle_t handle, cs_matrix a, cs_matrix taus) {
  if (cs_host_serves())
    return cs_host_qr(on(handle, taus, a, NULL));
  cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
  for (int done = 0, width; done < taus.rows && !status; done += width) {
    width = smaller(PANEL, taus.rows - done);
    const cs_matrix panel = cs_window(a, done, done, a.rows - done, width);
    const cs_matrix own = cs_window(taus, done, 0, width, 1);
    status = cs_factor(on(handle, own, panel, NULL), "factor_qr");
    if (!status)
      status = cs_apply_q(handle, false, true, panel, own,
                          cs_window(a, done, done + width, panel.rows, a.columns - done - width));
  }
  return status;
}
