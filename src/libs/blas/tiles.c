/* Chooses the tiles of a product, and cuts a deep one with few tiles along its depth. */
#include "tiles.h"

#include "../common/support.h"

#include <stdio.h>

/* `own_m` x `own_n` is a work-item's part, or with `stages` a warp's. */
typedef struct {
  int m, n, k, own_m, own_n, stages;
} tiling;

static int parts_of(int64_t whole, int part) { return (int)((whole + part - 1) / part); }

static int64_t tiles_of(const cs_task *task, tiling t) {
  return (int64_t)parts_of(task->c.rows, t.m) * parts_of(task->c.columns, t.n);
}

/* Whether they would keep most of the processors busy. */
static bool suffice(const cs_task *task, tiling t) {
  const int share = cs_is_dense(&task->c) ? 1 : 2;
  return 2 * task->c.rows > t.m && 2 * task->c.columns > t.n &&
         4 * tiles_of(task, t) * task->batches >= 3 * share * cs_lib_device().processors;
}

static cublasStatus_t launch(cs_task task, tiling t) {
  const bool by_order = !cs_lib_device().cpu;
  char options[256];
  snprintf(options, sizeof options,
           "-DTILE_M=%d -DTILE_N=%d -DTILE_K=%d -DOWN_M=%d -DOWN_N=%d -DSTAGES=%d "
           "-DA_ALONG=%d -DB_ALONG=%d -DSOURCE_TYPE=%d -DTARGET_TYPE=%d",
           t.m, t.n, t.k, t.own_m, t.own_n, t.stages, by_order && task.a.view.row_step != 1,
           by_order && task.b.view.row_step == 1, task.a.view.type, task.c.view.type);
  task.options = options;
  const unsigned row = cs_lib_blocks(task.batches, 1);
  return cs_launch(&task, t.stages ? "multiply_tensor" : "multiply_tiled",
                   cs_working_type(task.c.view.type), task.c.rows, task.c.columns,
                   (dim3){tiles_of(&task, t), row, parts_of(task.batches, (int)row)},
                   (dim3){t.m / t.own_m * (t.n / t.own_n) * (t.stages ? 32 : 1), 1, 1});
}

/* The parts are added in a fixed order, so the result is the same on every run. */
static cublasStatus_t multiply(cs_task task, tiling t) {
  enum { LEAST_DEPTH = 64, GRAIN = 32 };
  const int depth = task.a.columns;
  const int64_t room = 2 * cs_lib_device().processors / tiles_of(&task, t);
  const int most = room < depth / LEAST_DEPTH ? (int)room : depth / LEAST_DEPTH;
  task.mode = 0;
  if (task.batches > 1 || most < 4)
    return launch(task, t);
  cs_task cut = task;
  const int part = parts_of(depth, most * GRAIN) * GRAIN;
  cut.alpha = CS_ONE, cut.beta = (cs_scalar){0};
  cut.mode = depth, cut.batches = parts_of(depth, part), cut.a.columns = part;
  cut.a.view.batch_step = part * task.a.view.column_step;
  cut.b.view.batch_step = part * task.b.view.row_step;
  cublasStatus_t status = cs_temporary(task.handle, &cut.c, cs_working_type(task.c.view.type),
                                       task.c.rows, task.c.columns, cut.batches);
  if (!status)
    status = launch(cut, t);
  task.a = cut.c, task.b = (cs_matrix){0}, task.mode = cut.batches;
  if (!status)
    status = cs_launch_over_c(&task, "add_batch");
  cs_release(task.handle, &cut.c);
  return status;
}

bool cs_tiles_read(const cs_matrix *a, cudaDataType type, int batches) {
  (void)batches;
  return a->view.type == (int)type && cs_is_dense(a) &&
         (a->view.row_step == 1 || a->view.column_step == 1);
}

bool cs_tiles_write(const cs_matrix *c, cudaDataType type, int batches) {
  (void)batches;
  return c->view.type == (int)type && c->view.row_step == 1 && !cs_is_banded(c) &&
         !(c->view.flags & ~(CS_MIRRORED | CS_HERMITIAN));
}

cublasStatus_t cs_tiles_multiply(const cs_task *task) {
  const size_t size = cs_type_size(task->c.view.type);
  const tiling large = {128, 128, 16, 8, 16, 0}, medium = {128, 64, 8, 8, 8, 0};
  const tiling small = {64, 64, 16, 4, 4, 0};
  const tiling narrow = {32, 32, size == 16 ? 8 : 16, 4, 4, 0};
  if (cs_lib_device().ptx && size <= 8 && suffice(task, large))
    return multiply(*task, size == 4 ? large : medium);
  return multiply(*task,
                  size == 4 && !cs_lib_device().cpu && suffice(task, small) ? small : narrow);
}

bool cs_tensor_reads(const cs_matrix *a, cudaDataType type, int batches) {
  const cs_view *v = &a->view;
  return cs_tiles_read(a, type, batches) && (uintptr_t)cs_corner(a) % 16 == 0 &&
         (v->row_step == 1 ? v->column_step : v->row_step) % 8 == 0 &&
         (batches == 1 || v->batch_step % 8 == 0);
}

bool cs_tensor_writes(const cs_matrix *c, cudaDataType type, int batches) {
  (void)type;
  return cs_tiles_write(c, c->view.type, batches) && cs_is_dense(c) &&
         cs_type_size(c->view.type) > 1;
}

cublasStatus_t cs_tensor_multiply(const cs_task *task) {
  const tiling large = {128, 128, 32, 64, 64, 3}, small = {64, 64, 32, 32, 32, 4};
  return multiply(*task, suffice(task, large) ? large : small);
}
