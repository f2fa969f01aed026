/* Products and triangular solves of any views. The bulk of the arithmetic goes to a tuned GEMM; an
 * operand that it cannot read is first copied into a dense matrix, which costs n^2 against the
 * product's n^3. */
#include "clblast.h"
#include "host.h"
#include "tiles.h"

#include "../common/support.h"

#include <limits.h>
#include <stdlib.h>

/* Too many terms for one work-item, however few such sums there are. */
enum { LONG_SUM = 256 };

static cublasStatus_t multiply_vector(cs_task task) {
  task.mode = llabs(task.a.view.row_step) <= llabs(task.a.view.column_step) ? CS_ROWS_ADJACENT
                                                                            : CS_COLUMNS_ADJACENT;
  const dim3 grid = {(task.c.rows - 1) / CS_GROUP_ROWS + 1, 1, cs_lib_blocks(task.batches, 1)};
  return cs_launch(&task, "multiply_vector", cs_working_type(task.c.view.type), task.c.rows, 1,
                   grid, (dim3){CS_THREADS, 1, 1});
}

typedef struct {
  bool (*reads)(const cs_matrix *a, cudaDataType type, int batches);
  bool (*writes)(const cs_matrix *c, cudaDataType type, int batches);
  cublasStatus_t (*multiply)(const cs_task *task);
  bool reads_device_scalars;
} engine;

static cublasStatus_t multiply_on_host(const cs_task *task) {
  return cs_on_host(task, cs_host_multiply);
}

static const engine host = {cs_host_reads, cs_host_writes, multiply_on_host, true};
static const engine clblast = {cs_clblast_reads, cs_clblast_writes, cs_clblast_multiply, false};
static const engine tiles = {cs_tiles_read, cs_tiles_write, cs_tiles_multiply, true};
static const engine tensor = {cs_tensor_reads, cs_tensor_writes, cs_tensor_multiply, true};

/* Its columns are aligned for the widest loads. */
static cublasStatus_t copy_operand(const cs_task *task, cs_matrix *made, cs_matrix source,
                                   cudaDataType type) {
  const int batches = source.view.batch_step ? task->batches : 1;
  const int ld = source.rows < INT_MAX - 7 ? (source.rows + 7) & -8 : source.rows;
  const cublasStatus_t status = cs_temporary(task->handle, made, type, ld, source.columns, batches);
  made->rows = source.rows;
  return status ? status
                : cs_combine((cs_task){.handle = task->handle,
                                       .alpha = CS_ONE,
                                       .a = source,
                                       .c = *made,
                                       .batches = batches});
}

/* OpenBLAS takes either order at the same speed, so the copy need not turn the matrix. */
static cublasStatus_t copy_for(const engine *gemm, const cs_task *task, cs_matrix *made,
                               cs_matrix source, cudaDataType type) {
  if (gemm != &host || source.view.row_step == 1)
    return copy_operand(task, made, source, type);
  const cublasStatus_t status = copy_operand(task, made, cs_op(source, CUBLAS_OP_T), type);
  *made = cs_op(*made, CUBLAS_OP_T);
  return status;
}

static cublasStatus_t multiply_on(const engine *gemm, cs_task task) {
  const cudaDataType type = cs_working_type(task.c.view.type);
  const cudaDataType read = gemm == &tensor ? (cudaDataType)task.a.view.type : type;
  cs_matrix a = {0}, b = {0}, c = {0};
  cs_task product = task;
  cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
  if (!gemm->reads(&task.a, read, task.batches)) {
    status = copy_for(gemm, &task, &a, task.a, read);
    product.a = a;
  }
  if (!status && !gemm->reads(&task.b, read, task.batches)) {
    status = copy_for(gemm, &task, &b, task.b, read);
    product.b = b;
  }
  /* Scalars on the device are applied afterwards, so that the host need not wait for them. */
  if (!status && (((task.alpha.on_device || task.beta.on_device) && !gemm->reads_device_scalars) ||
                  !gemm->writes(&task.c, type, task.batches))) {
    status = cs_temporary(task.handle, &c, type, task.c.rows, task.c.columns, task.batches);
    product.c = c, product.alpha = CS_ONE, product.beta = (cs_scalar){0};
  }
  if (!status)
    status = gemm->multiply(&product);
  if (!status && c.data) {
    task.a = c, task.b = task.c;
    status = cs_combine(task);
  }
  cs_release(task.handle, &a);
  cs_release(task.handle, &b);
  cs_release(task.handle, &c);
  return status;
}

/* A small or thin product repays neither copies nor the seconds that a GEMM takes to build. */
static bool is_bulky(const cs_task *task) {
  const double m = task->c.rows, n = task->c.columns, k = task->a.columns;
  return m * n * k * task->batches > 64 * 64 * 64 && n > 1 && k > 4 && m * n >= 256;
}

static bool suits_host(const cs_task *task) {
  const cudaDataType type = task->c.view.type;
  return cs_host_serves() &&
         (is_bulky(task) || (cs_host_reads(&task->a, type, 1) && cs_host_reads(&task->b, type, 1) &&
                             cs_host_writes(&task->c, type, 1)));
}

/* CLBlast is tuned for more devices than our tiles, which are tuned for NVIDIA's. It cannot be
 * captured into a graph, and indexes with 32 bits. */
static bool suits_clblast(const cs_task *task) {
  enum { LEAST = 128 };
  const double m = task->c.rows, n = task->c.columns, k = task->a.columns;
  enum cudaStreamCaptureStatus capture;
  return !cs_lib_device().ptx && m >= LEAST && n >= LEAST && k >= LEAST &&
         (m * k + k * n + m * n) * task->batches < INT_MAX / 2 &&
         cudaStreamIsCapturing(task->handle->stream, &capture) == cudaSuccess &&
         capture == cudaStreamCaptureStatusNone;
}

static bool suits_tensor_cores(const cs_task *task) {
  const int type = task->a.view.type;
  return cs_lib_device().tensor_cores && (type == CUDA_R_16F || type == CUDA_R_16BF) &&
         task->b.view.type == type && cs_working_type(task->c.view.type) == CUDA_R_32F;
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
    task = cs_transposed(task);
  if (suits_host(&task))
    return multiply_on(&host, task);
  if (task.c.columns == 1)
    return multiply_vector(task);
  if (!is_bulky(&task) && task.a.columns < LONG_SUM)
    return cs_launch_over_c(&task, "multiply");
  const engine *gemm = suits_tensor_cores(&task) ? &tensor
                       : suits_clblast(&task)    ? &clblast
                                                 : &tiles;
  return multiply_on(gemm, task);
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
  if (status || zero)
    return status;
  const cudaDataType type = task.c.view.type;
  return cs_host_serves() && cs_host_reads(&task.a, type, 1) && cs_host_reads(&task.c, type, 1)
             ? cs_on_host(&task, cs_host_solve)
             : solve_halves(task);
}
