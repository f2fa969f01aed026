/* Where device pointers are addresses, the kernels of factor.cl follow an array of pointers
 * themselves, and the host never waits. Otherwise, and for CLBlast, the host reads the array. It
 * mostly points into a few large allocations, so it is done as a few strided batches. */
#include "batch.h"

#include "../common/support.h"
#include "host.h"

#include <stdlib.h>

/* OpenCL promises 32 KiB of local memory, and a team's reductions take up to 9. */
enum { STAGE_BYTES = 23 << 10 };

cs_matrix cs_pointed(cs_matrix a) {
  a.view.flags |= CS_POINTERS;
  return a;
}

static cublasStatus_t fetch_pointers(const cs_task *task, const cs_matrix *a, void ***pointers) {
  const size_t size = task->batches * sizeof **pointers;
  *pointers = malloc(size);
  return *pointers ? cs_transfer(task->handle, *pointers, a->data, size)
                   : CUBLAS_STATUS_ALLOC_FAILED;
}

/* How many of the pointers are evenly spaced within the first one's allocation. */
static int even_run(cs_matrix *a, void *const *pointers, int count) {
  const intptr_t size = (intptr_t)cs_type_size(a->view.type), first = (intptr_t)pointers[0];
  const intptr_t step = count > 1 ? (intptr_t)pointers[1] - first : 0;
  const intptr_t room = (intptr_t)cs_lib_locate(pointers[0]).room - a->extent * size;
  int run = 1;
  while (run < count && step >= 0 && step % size == 0 && run * step <= room &&
         (intptr_t)pointers[run] - first == run * step)
    run++;
  a->data = pointers[0];
  a->view.batch_step = run > 1 ? step / size : 0;
  a->view.flags &= ~CS_POINTERS;
  return run;
}

cublasStatus_t cs_in_runs(cs_task task, cublasStatus_t (*operation)(cs_task)) {
  const int count = task.batches;
  cublasStatus_t status = cs_check(&task);
  cs_matrix *const operands[] = {&task.a, &task.b, &task.c};
  void **pointers[3] = {NULL, NULL, NULL};
  for (int i = 0; i < 3 && count && !status; i++)
    if (operands[i]->view.flags & CS_POINTERS)
      status = fetch_pointers(&task, operands[i], &pointers[i]);
  for (int done = 0; done < count && !status; done += task.batches) {
    /* The limit keeps the search linear when one operand is even and another is not. */
    task.batches = task.batches < (count - done) / 2 ? 2 * task.batches : count - done;
    for (int i = 0; i < 3; i++)
      if (pointers[i])
        task.batches = even_run(operands[i], pointers[i] + done, task.batches);
    status = operation(task);
    for (int i = 0; i < 3; i++) {
      cs_matrix *a = operands[i];
      if (!pointers[i] && a->data)
        a->data = (char *)a->data + task.batches * a->view.batch_step * cs_type_size(a->view.type);
    }
    if (task.info)
      task.info += task.batches;
  }
  for (int i = 0; i < 3; i++)
    free(pointers[i]);
  return status;
}

static bool reachable(const cs_matrix *a, int batches) {
  if (!(a->view.flags & CS_POINTERS))
    return cs_fits(a, batches);
  const cs_matrix pointers = cs_vector(a->data, CUDA_R_64F, batches, 1);
  return cs_fits(&pointers, 1);
}

static int team_for(const cs_task *task) {
  const int rows = task->c.rows;
  if (rows <= 8 && task->c.columns <= 8 && task->batches >= 1024)
    return 1;
  return rows <= 32 ? 32 : rows <= 64 ? 64 : CS_THREADS;
}

static cublasStatus_t launch(cs_task task) {
  const cs_matrix info = cs_vector(task.info, CUDA_R_32I, task.info ? task.batches : 0, 1);
  if (!reachable(&task.a, task.batches) || !reachable(&task.b, task.batches) ||
      !reachable(&task.c, task.batches) || !cs_fits(&info, 1))
    return CUBLAS_STATUS_EXECUTION_FAILED;
  const bool cpu = cs_lib_device().cpu;
  task.team = cpu ? 1 : team_for(&task);
  const size_t bytes = cs_type_size(task.c.view.type) * (task.c.rows | 1);
  if (task.team > 1 && !task.by_strips && (size_t)task.c.columns <= STAGE_BYTES / bytes)
    task.stage_bytes = bytes * task.c.columns;
  const unsigned teams = task.team == 1 && !cpu ? 64 : 1;
  const dim3 grid = {cs_lib_blocks(task.batches, teams),
                     task.by_strips ? cs_lib_blocks(task.c.columns, CS_STRIP) : 1, 1};
  return cs_launch(&task, task.kernel, task.c.view.type, task.c.rows, task.c.columns, grid,
                   (dim3){task.team * teams, 1, 1});
}

cublasStatus_t cs_factor(cs_task task, const char *kernel) {
  const cublasStatus_t status = cs_check(&task);
  if (status || task.batches == 0 || task.c.rows == 0 || task.c.columns == 0)
    return status;
  task.kernel = kernel;
  return cs_lib_device().addresses ? launch(task) : cs_in_runs(task, launch);
}

cublasStatus_t cs_for_columns(cs_task task, const char *kernel) {
  task.by_strips = true;
  return cs_factor(task, kernel);
}

cublasStatus_t cs_exchange_rows(cs_task task) {
  if (!task.b.data)
    return CUBLAS_STATUS_SUCCESS;
  if (task.batches != 1 || task.c.view.flags & CS_POINTERS || !task.c.rows || !task.c.columns)
    return cs_for_columns(task, "apply_pivots");
  if (!cs_fits(&task.b, 1) || !cs_fits(&task.c, 1))
    return CUBLAS_STATUS_EXECUTION_FAILED;
  return cs_host_serves()
             ? cs_on_host(&task, cs_host_exchange_rows)
             : cs_launch(&task, "move_rows", task.c.view.type, task.c.rows, task.c.columns,
                         (dim3){(task.c.columns - 1) / CS_MOVED_COLUMNS + 1, 1, 1},
                         (dim3){CS_THREADS, 1, 1});
}

cublasStatus_t cs_solve_each(cs_task task) {
  /* An operand that is not read may be null. */
  if (cs_scalar_is(task.alpha, 0))
    task.a = (cs_matrix){.invalid = task.a.invalid};
  return cs_for_columns(task, "solve_each");
}

/* With A = P L U, the transpose's factors come in the opposite order. */
cublasStatus_t cs_solve_lu(cs_task task, bool transposed, cublasStatus_t (*solve)(cs_task)) {
  cs_task exchange = {.handle = task.handle,
                      .b = task.b,
                      .c = task.c,
                      .batches = task.batches,
                      .mode = transposed ? CS_BACKWARD : CS_FORWARD};
  exchange.c.view.order = task.c.rows;
  task.b = (cs_matrix){0}, task.alpha = CS_ONE;
  cs_task lower = task, upper = task;
  lower.a = cs_triangle(task.a, CUBLAS_FILL_MODE_LOWER);
  upper.a = cs_triangle(task.a, CUBLAS_FILL_MODE_UPPER);
  cs_task *unit = transposed ? &upper : &lower;
  unit->a = cs_diagonal(unit->a, CUBLAS_DIAG_UNIT), unit->info = NULL;

  cublasStatus_t status = cs_check(&task);
  if (!status && !transposed)
    status = cs_exchange_rows(exchange);
  if (!status)
    status = solve(lower);
  if (!status)
    status = solve(upper);
  if (!status && transposed)
    status = cs_exchange_rows(exchange);
  return status;
}
