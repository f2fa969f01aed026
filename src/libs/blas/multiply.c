/* Products and triangular solves of any views. The bulk of the arithmetic goes to CLBlast's GEMM;
 * an operand that it cannot read is first copied into a dense matrix, which costs n^2 against the
 * product's n^3. */
#include "clblast.h"

#include "../common/support.h"

#include <limits.h>
#include <stdlib.h>

static cublasStatus_t multiply_vector(cs_task task) {
  task.mode = llabs(task.a.view.row_step) <= llabs(task.a.view.column_step) ? CS_ROWS_ADJACENT
                                                                            : CS_COLUMNS_ADJACENT;
  const dim3 grid = {(task.c.rows - 1) / CS_GROUP_ROWS + 1, 1, cs_lib_blocks(task.batches, 1)};
  return cs_launch(&task, "multiply_vector", cs_working_type(task.c.view.type), task.c.rows, 1,
                   grid, (dim3){CS_THREADS, 1, 1});
}

static cublasStatus_t multiply_on_clblast(cs_task task) {
  const cudaDataType type = cs_working_type(task.c.view.type);
  cs_matrix a = {0}, b = {0}, c = {0};
  cs_task product = task;
  cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
  if (!cs_clblast_reads(&task.a, type, task.batches)) {
    status = cs_temporary_copy(task.handle, &a, task.a, type, task.batches);
    product.a = a;
  }
  if (!status && !cs_clblast_reads(&task.b, type, task.batches)) {
    status = cs_temporary_copy(task.handle, &b, task.b, type, task.batches);
    product.b = b;
  }
  /* Scalars on the device are applied afterwards, so that the host need not wait for them. */
  if (!status && (task.alpha.on_device || task.beta.on_device ||
                  !cs_clblast_writes(&task.c, type, task.batches))) {
    status = cs_temporary(task.handle, &c, type, task.c.rows, task.c.columns, task.batches);
    product.c = c, product.alpha = CS_ONE, product.beta = (cs_scalar){0};
  }
  if (!status)
    status = cs_clblast_multiply(&product);
  if (!status && c.data) {
    task.a = c, task.b = task.c;
    status = cs_combine(task);
  }
  cs_release(task.handle, &a);
  cs_release(task.handle, &b);
  cs_release(task.handle, &c);
  return status;
}

/* CLBlast takes seconds to build its kernels, which a small or thin product does not repay. It
 * cannot be captured into a graph, and indexes with 32 bits. */
static bool suits_clblast(const cs_task *task) {
  const double m = task->c.rows, n = task->c.columns, k = task->a.columns;
  enum cudaStreamCaptureStatus capture;
  return m * n * k * task->batches > 64 * 64 * 64 && k > 4 && m * n >= 256 &&
         (m * k + k * n + m * n) * task->batches < INT_MAX / 2 &&
         cudaStreamIsCapturing(task->handle->stream, &capture) == cudaSuccess &&
         capture == cudaStreamCaptureStatusNone;
}

/* C' = B' A' is the same product. */
static cs_task transposed(cs_task task) {
  const cs_matrix a = task.a;
  task.a = cs_op(task.b, CUBLAS_OP_T);
  task.b = cs_op(a, CUBLAS_OP_T);
  task.c = cs_op(task.c, CUBLAS_OP_T);
  return task;
}

cublasStatus_t cs_multiply(cs_task task) {
  cublasStatus_t status = cs_check(&task);
  if (status || task.c.rows == 0 || task.c.columns == 0)
    return status;
  task.batches = task.batches ? task.batches : 1;
  if (task.a.columns == 0 || cs_scalar_is(task.alpha, 0)) {
    task.alpha = (cs_scalar){0}, task.b = task.c;
    return cs_scalar_is(task.beta, 1) ? CUBLAS_STATUS_SUCCESS : cs_combine(task);
  }
  if (!cs_fits(&task.a, task.batches) || !cs_fits(&task.b, task.batches) ||
      !cs_fits(&task.c, task.batches))
    return CUBLAS_STATUS_EXECUTION_FAILED;
  if (task.c.columns > 1 && (task.c.rows == 1 || task.c.view.row_step > task.c.view.column_step))
    task = transposed(task);
  if (task.c.columns == 1)
    return multiply_vector(task);
  return suits_clblast(&task) ? multiply_on_clblast(task) : cs_launch_over_c(&task, "multiply");
}

/* Solves for one half of the unknowns, takes them out of the other half, and solves for that. */
static cublasStatus_t solve_halves(cs_task task) {
  const int order = task.a.rows, columns = task.c.columns;
  if (order <= CS_SOLVE_ORDER)
    return cs_launch(&task, "solve", task.c.view.type, order, columns, (dim3){columns, 1, 1},
                     (dim3){CS_SOLVE_ORDER, 1, 1});
  const int blocks = (order - 1) / CS_SOLVE_ORDER + 1;
  const int early = blocks / 2 * CS_SOLVE_ORDER, late = order - early;
  const int early_at = task.mode == CS_FORWARD ? 0 : late;
  const int late_at = task.mode == CS_FORWARD ? early : 0;
  cs_task first = task, second = task;
  first.a = cs_window(task.a, early_at, early_at, early, early);
  first.c = cs_window(task.c, early_at, 0, early, columns);
  second.a = cs_window(task.a, late_at, late_at, late, late);
  second.c = cs_window(task.c, late_at, 0, late, columns);
  cublasStatus_t status = solve_halves(first);
  if (!status)
    status = cs_multiply((cs_task){.handle = task.handle,
                                   .alpha = {.re = -1},
                                   .a = cs_window(task.a, late_at, early_at, late, early),
                                   .b = first.c,
                                   .beta = CS_ONE,
                                   .c = second.c});
  return status ? status : solve_halves(second);
}

cublasStatus_t cs_solve(cs_task task) {
  cublasStatus_t status = cs_check(&task);
  if (status || task.c.rows == 0 || task.c.columns == 0)
    return status;
  const bool zero = cs_scalar_is(task.alpha, 0);
  if ((!zero && !cs_fits(&task.a, 1)) || !cs_fits(&task.c, 1))
    return CUBLAS_STATUS_EXECUTION_FAILED;
  if (!cs_scalar_is(task.alpha, 1))
    status =
        cs_combine((cs_task){.handle = task.handle, .alpha = task.alpha, .a = task.c, .c = task.c});
  task.mode = task.a.view.above == 0 ? CS_FORWARD : CS_BACKWARD;
  return status || zero ? status : solve_halves(task);
}
