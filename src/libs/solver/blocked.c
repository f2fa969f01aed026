/* A large matrix is factorised by halves: the first half of its columns, their effect on the rest,
 * then the rest. Narrow panels go to panels.cl, or to the kernels of the batched routines if they
 * do not fit in registers, and nearly all the arithmetic becomes matrix products. */
#include "blocked.h"

#include "host_lapack.h"

#include <stdio.h>

/* A work-item can keep so many bytes in registers. */
enum { PANEL = 32, BLOCK = 64, KEPT_BYTES = 512, LEAST_WIDTH = 4 };

static int smaller(int a, int b) { return a < b ? a : b; }
static int first_half(int columns, int unit) { return ((columns - 1) / unit + 1) / 2 * unit; }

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

/* Each panel is one launch and one product, which makes fewer launches than halves do. */
static cublasStatus_t cholesky_by_panels(cublasHandle_t handle, cs_matrix lower, int *info) {
  const int width = cs_type_size(lower.view.type) <= 8 ? BLOCK : PANEL;
  char options[32];
  snprintf(options, sizeof options, "-DWIDTH=%d", width);
  cs_task task = {.handle = handle,
                  .options = options,
                  .arguments = &(cudashimArg)CUDASHIM_POINTER(info),
                  .argument_count = 1};
  for (int done = 0;; done += task.mode) {
    const int n = smaller(width, lower.rows - done), rest = lower.rows - done - n;
    const int groups = (rest + CS_PANEL_ITEMS - width - 1) / (CS_PANEL_ITEMS - width);
    task.c = cs_window(lower, done, done, n + rest, n);
    cublasStatus_t status = cs_launch(&task, "cholesky_panel", lower.view.type, n + rest, n,
                                      (dim3){groups + 1, 1, 1}, (dim3){CS_PANEL_ITEMS, 1, 1});
    const cs_matrix below = cs_window(lower, done + n, done, rest, n);
    if (!status)
      status = subtract(handle, below, cs_op(below, CUBLAS_OP_C),
                        cs_window(lower, done + n, done + n, rest, rest));
    if (status || n == 0)
      return status;
    task.mode = n;
  }
}

static cublasStatus_t cholesky_by_halves(cublasHandle_t handle, cs_matrix lower, int *info) {
  if (lower.rows <= 32 * BLOCK)
    return cholesky_by_panels(handle, lower, info);
  const int early = first_half(lower.rows, BLOCK), late = lower.rows - early;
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

/* How many rows each work-item keeps of a panel as tall as this matrix. */
static int kept_rows(cs_matrix a) {
  int rows = 4;
  while ((int64_t)rows * CS_THREADS < a.rows)
    rows *= 2;
  return rows;
}

/* The widest such panel that fits in registers, or 0. */
static int kept_width(cs_matrix a) {
  const int width = KEPT_BYTES / (int)cs_type_size(a.view.type) / kept_rows(a);
  return width < LEAST_WIDTH ? 0 : width;
}

static cublasStatus_t factor_panel(cs_task task, const char *kernel) {
  char options[48];
  snprintf(options, sizeof options, "-DROWS=%d -DWIDTH=%d", kept_rows(task.c), kept_width(task.c));
  task.options = options, task.team = CS_THREADS;
  return cs_launch(&task, kernel, task.c.view.type, task.c.rows, task.c.columns, (dim3){1, 1, 1},
                   (dim3){CS_THREADS, 1, 1});
}

static cublasStatus_t lu_by_halves(cublasHandle_t handle, cs_matrix a, cs_matrix pivots,
                                   int *info) {
  const bool flat = a.rows <= PANEL && a.columns > a.rows;
  const int kept = pivots.data && !flat ? kept_width(a) : 0, width = kept ? kept : PANEL;
  if (a.columns <= (flat ? 4 * PANEL : width)) {
    cs_task panel = on(handle, pivots, a, info);
    panel.mode = CS_BY_PARTS; /* as in LAPACK, and unlike cuBLAS */
    return kept ? factor_panel(panel, "lu_panel") : cs_factor(panel, "factor_lu");
  }
  const int early = smaller(first_half(a.columns, width), a.rows);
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

/* Applies several reflectors by matrix products. Each takes its vector times a row of Y from C, and
 * that row depends on the rows of those applied before it. With U as V times the factors,
 * (I + the strict triangle of U^H V) Y = U^H C. */
static cublasStatus_t reflect_block(cs_task task) {
  cublasHandle_t handle = task.handle;
  const cudaDataType type = task.c.view.type;
  const bool forward = task.mode == CS_FORWARD;
  const int m = task.a.rows, k = task.a.columns;
  const cs_matrix taus = cs_op(cs_repeated(task.b, m), forward ? CUBLAS_OP_T : CUBLAS_OP_C);
  /* The window becomes the whole matrix, so that its own diagonal is the unit one. */
  cs_view *stored = &task.a.view;
  stored->origin +=
      stored->first_row * stored->row_step + stored->first_column * stored->column_step;
  stored->first_row = stored->first_column = 0;
  const cs_matrix vectors =
      cs_diagonal(cs_triangle(task.a, CUBLAS_FILL_MODE_LOWER), CUBLAS_DIAG_UNIT);
  cs_matrix v = {0}, u = {0}, both = {0};
  cublasStatus_t status = cs_temporary_copy(handle, &v, vectors, type, 1);
  if (!status)
    status = cs_temporary(handle, &u, type, m, k, 1);
  if (!status)
    status = cs_temporary(handle, &both, type, k, k + task.c.columns, 1);
  const cs_matrix overlaps = cs_window(both, 0, 0, k, k);
  const cs_matrix y = cs_window(both, 0, k, k, task.c.columns);
  cs_task step = {.handle = handle, .alpha = CS_ONE, .a = v, .b = taus, .c = u, .mode = CS_PRODUCT};
  if (!status)
    status = cs_combine(step);
  step.a = cs_op(u, CUBLAS_OP_C), step.b = v, step.c = overlaps, step.mode = 0;
  if (!status)
    status = cs_multiply(step);
  step.b = task.c, step.c = y;
  if (!status)
    status = cs_multiply(step);
  const cublasFillMode_t fill = forward ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
  if (!status)
    status = divide(handle, cs_diagonal(cs_triangle(overlaps, fill), CUBLAS_DIAG_UNIT), y);
  if (!status)
    status = subtract(handle, v, y, task.c);
  cs_release(handle, &v), cs_release(handle, &u), cs_release(handle, &both);
  return status;
}

static cublasStatus_t reflect_by_blocks(cs_task task) {
  const int count = task.a.columns, blocks = (count - 1) / BLOCK + 1;
  cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
  for (int i = 0; i < blocks && !status; i++) {
    const int first = (task.mode == CS_FORWARD ? i : blocks - 1 - i) * BLOCK;
    const int width = smaller(BLOCK, count - first), rows = task.c.rows - first;
    cs_task block = task;
    block.a = cs_window(task.a, first, first, rows, width);
    block.b = cs_window(task.b, first, 0, width, 1);
    block.c = cs_window(task.c, first, 0, rows, task.c.columns);
    status = reflect_block(block);
  }
  return status;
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
  return task.c.rows <= PANEL ? cs_for_columns(task, "apply_reflectors") : reflect_by_blocks(task);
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

/* By blocks of `most` columns, each of which is done by panels. */
static cublasStatus_t qr_by_blocks(cublasHandle_t handle, cs_matrix a, cs_matrix taus, int most) {
  cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
  for (int done = 0, width; done < taus.rows && !status; done += width) {
    width = smaller(most, taus.rows - done);
    const cs_matrix block = cs_window(a, done, done, a.rows - done, width);
    const cs_matrix own = cs_window(taus, done, 0, width, 1);
    const int kept = kept_width(block), panel = kept ? kept : PANEL;
    status = width > panel ? qr_by_blocks(handle, block, own, panel)
             : kept        ? factor_panel(on(handle, own, block, NULL), "qr_panel")
                           : cs_factor(on(handle, own, block, NULL), "factor_qr");
    if (!status)
      status = cs_apply_q(handle, false, true, block, own,
                          cs_window(a, done, done + width, block.rows, a.columns - done - width));
  }
  return status;
}

cublasStatus_t cs_blocked_qr(cublasHandle_t handle, cs_matrix a, cs_matrix taus) {
  return cs_host_serves() ? cs_host_qr(on(handle, taus, a, NULL))
                          : qr_by_blocks(handle, a, taus, BLOCK);
}
