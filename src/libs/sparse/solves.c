/* Triangular solves, incomplete factorisations and banded systems. An analysis reads the pattern on
 * the host and sorts the rows into levels, so no block ever waits for another. */
#include "sparse.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A level of up to this many rows does not get a launch of its own. */
enum { NARROW = 4 * CS_THREADS };
enum { ROWS, STARTS, PIVOT, COPY_STARTS, COPY_COLUMNS, COPY_VALUES, COPY_ORDER, OWNED };

/* What all four kinds of descriptor hold. */
typedef struct {
  cs_kind kind;
  int size, levels;
  int *starts; /* of the levels, on the host; null before the analysis */
  void *owned[OWNED];
  cs_sparse copy; /* of a triangle, as the operation leaves it */
  int mode, base;
  cs_scalar least, boost;
} analysis;

static cusparseStatus_t create(void *result, cs_kind kind) {
  return cs_create(result, &(analysis){.kind = kind, .least = {.re = -1}}, sizeof(analysis));
}

static cusparseStatus_t destroy(void *object, cs_kind kind) {
  analysis *state = object;
  if (cs_is(state, kind)) {
    for (int i = 0; i < OWNED; i++)
      if (state->owned[i])
        cudaFree(state->owned[i]);
    free(state->starts);
  }
  return cs_destroy(state, kind);
}

static int *fetch(cs_call *call, cs_indices array) {
  int *copy = calloc(array.form.count + 1, sizeof *copy);
  if (!copy)
    cs_fail(call, CUSPARSE_STATUS_ALLOC_FAILED);
  else if (array.form.count)
    (void)CS_BLAS(call, cs_transfer(call->blas, copy, array.data, array.form.count * sizeof *copy));
  for (int i = 0; copy && i < array.form.count && cs_working(call); i++)
    cs_require(call, (unsigned)(copy[i] -= array.form.base) <= (unsigned)array.form.limit);
  return copy;
}

static void store(cs_call *call, void **home, const int *values, int count) {
  void *copy = cs_scratch(call, count * sizeof *values);
  if (CS_BLAS(call, cs_transfer(call->blas, copy, values, count * sizeof *values)))
    cs_keep(call, home, copy);
}

/* Gives each row the level after those of the rows that it needs, and returns the first row that
 * has no diagonal. A CPU goes through the rows in turn, as one level. */
static int find_levels(int n, const int *starts, const int *columns, bool backward, int *level) {
  const bool in_turn = cs_lib_device().cpu;
  int lacking = INT_MAX;
  for (int step = 0; step < n; step++) {
    const int row = backward ? n - 1 - step : step;
    bool has_diagonal = false;
    for (int entry = starts[row]; entry < starts[row + 1]; entry++) {
      const int column = columns[entry];
      has_diagonal |= column == row;
      if (!in_turn && column != row && (column > row) == backward && level[column] >= level[row])
        level[row] = level[column] + 1;
    }
    lacking = has_diagonal || lacking < row ? lacking : row;
  }
  return lacking;
}

static void schedule(cs_call *call, analysis *state, cs_sparse a) {
  if (!cs_working(call))
    return;
  const int n = a.rows;
  const bool backward = state->mode & CS_BACKWARD;
  int *starts = fetch(call, a.row), *columns = fetch(call, a.column);
  int *level = calloc(2 * (size_t)n + 1, sizeof *level),
      *first = calloc((size_t)n + 2, sizeof *first);
  if (!level || !first)
    cs_fail(call, CUSPARSE_STATUS_ALLOC_FAILED);
  else if (cs_working(call)) {
    const int lacking = find_levels(n, starts, columns, backward, level);
    int *rows = level + n;
    state->levels = 0;
    for (int row = 0; row < n; row++) {
      first[level[row] + 2]++;
      state->levels = level[row] < state->levels ? state->levels : level[row] + 1;
    }
    for (int i = 2; i <= n; i++)
      first[i] += first[i - 1];
    for (int step = 0; step < n; step++) {
      const int row = backward ? n - 1 - step : step;
      rows[first[level[row] + 1]++] = row;
    }
    store(call, &state->owned[ROWS], rows, n);
    store(call, &state->owned[STARTS], first, state->levels + 1);
    store(call, &state->owned[PIVOT], &lacking, 1);
  }
  free(starts), free(columns), free(level), free(state->starts);
  if (call->status)
    free(first), first = NULL;
  state->starts = first, state->size = n, state->base = a.row.form.base;
}

static void by_levels(cs_call *call, const analysis *state, int step, cs_sparse a, cs_task task) {
  if (!cs_working(call) || !cs_require(call, state->starts && state->size == a.rows))
    return;
  char options[32];
  snprintf(options, sizeof options, "-DSTEP=%d", step);
  task.a = a.values, task.mode = state->mode;
  const int columns = step == CS_SUBSTITUTE ? task.c.columns : 1, *starts = state->starts;
  const bool cpu = cs_lib_device().cpu;
  cs_kernel pass = {.name = "by_levels",
                    .options = options,
                    .task = task,
                    .arrays = {a.row,
                               a.column,
                               {.data = state->owned[ROWS], .form.limit = INT_MAX},
                               {.data = state->owned[STARTS], .form.limit = INT_MAX},
                               {.data = state->owned[PIVOT]}},
                    .group = cpu ? 1 : CS_THREADS,
                    .columns = columns,
                    .strips = columns,
                    .working = a.values.view.type};
  for (; starts && pass.first < state->levels && columns; pass.first = pass.second) {
    const int width = starts[pass.first + 1] - starts[pass.first];
    pass.second = pass.first + 1;
    while (width <= NARROW && pass.second < state->levels &&
           starts[pass.second + 1] - starts[pass.second] <= NARROW)
      pass.second++;
    pass.items = cpu || width <= NARROW ? 1 : width;
    cs_run(call, pass);
  }
}

typedef struct {
  analysis *state;
  const cs_descriptor *a;
  cusparseOperation_t operation;
  const cs_descriptor *b, *c;
  cusparseOperation_t b_operation;
} equations;

/* An analysis need not be given the dense operands. */
static equations equations_of(cs_call *call, cs_kind dense, cusparseOperation_t operation,
                              cusparseOperation_t b_operation, const void *a, const void *b,
                              const void *c, cudaDataType compute, void *state) {
  const equations e = {state,
                       cs_described(call, a, CS_SPARSE_MATRIX),
                       operation,
                       b ? cs_described(call, b, dense) : NULL,
                       c ? cs_described(call, c, dense) : NULL,
                       b_operation};
  cs_require(call, cs_is(state, CS_SOLVE_STATE) && e.a->rows == e.a->columns &&
                       (operation | b_operation) <= 3);
  if (e.b && e.c)
    cs_require(call, e.c->rows == e.a->rows &&
                         (b_operation ? e.b->columns : e.b->rows) == e.c->rows &&
                         (b_operation ? e.b->rows : e.b->columns) == e.c->columns);
  cs_refuse_unless(call,
                   compute == cs_working_type(compute) && compute != CUDA_R_64I &&
                       e.a->type == compute && (!e.b || e.b->type == compute) &&
                       (!e.c || e.c->type == compute),
                   "this mixture of types");
  return e;
}

/* As in cuSPARSE, the values are those that the matrix has now. */
static void analyse(cs_call *call, equations e) {
  const cs_sparse a = cs_sparse_op(call, cs_sparse_of(call, e.a, 0), e.operation),
                  copy = cs_new_like(call, a);
  const cs_indices order = cs_sorted_order(call, a);
  cs_reorder(call, a, order, copy);
  if (!cs_working(call))
    return;
  analysis *state = e.state;
  state->copy = copy;
  state->mode =
      ((e.a->fill == CUSPARSE_FILL_MODE_UPPER) == !e.operation ? CS_BACKWARD : CS_FORWARD) |
      (e.a->diagonal ? CS_UNIT : 0);
  void *const arrays[] = {copy.row.data, copy.column.data, copy.values.data, order.data};
  for (int i = 0; i < 4; i++)
    cs_keep(call, &state->owned[COPY_STARTS + i], arrays[i]);
  schedule(call, state, copy);
}

static void solve(cs_call *call, const void *alpha, equations e) {
  if (!cs_require(call, e.b && e.c) ||
      !cs_require(call, e.state->copy.values.view.type == (int)e.c->type))
    return;
  by_levels(call, e.state, CS_SUBSTITUTE, e.state->copy,
            (cs_task){.alpha = cs_given_scalar(call, alpha, e.c->type),
                      .b = cs_dense_op(call, cs_dense_of(call, e.b, 0), e.b_operation),
                      .c = cs_dense_of(call, e.c, 0)});
}

static void update(cs_call *call, const analysis *state, const void *values, bool diagonal) {
  if (!cs_require(call, cs_is(state, CS_SOLVE_STATE) && state->starts))
    return;
  const cs_sparse a = state->copy;
  const cs_matrix given =
      cs_given(call, cs_vector(values, a.values.view.type, diagonal ? a.rows : a.values.rows, 1));
  cs_matrix target = a.values;
  target.view.flags = 0;
  if (diagonal)
    cs_run(call, (cs_kernel){.name = "set_diagonal",
                             .task = {.a = given, .c = target},
                             .items = a.rows,
                             .arrays = {a.row, a.column},
                             .working = target.view.type});
  else
    cs_move(call, CS_GATHER, (cs_indices){.data = state->owned[COPY_ORDER], .form.limit = INT_MAX},
            (cs_indices){0}, given, target);
}

static analysis *factor_state(cs_call *call, void *state) {
  return cs_require(call, cs_is(state, CS_FACTOR_STATE)) ? state : NULL;
}

static void factorise(cs_call *call, const analysis *state, int step, cs_sparse a) {
  if (state)
    by_levels(call, state, step, a, (cs_task){.alpha = state->least, .beta = state->boost});
}

static void set_boost(cs_call *call, analysis *state, int enabled, const double *least,
                      const void *boost, cudaDataType type) {
  if (!state || !cs_require(call, !enabled || (least && boost)))
    return;
  state->least = (cs_scalar){.re = -1};
  /* They may be on either side, whatever the pointer mode. */
  double value[2];
  if (enabled && CS_BLAS(call, cs_transfer(call->blas, value, boost, cs_type_size(type))) &&
      CS_BLAS(call, cs_transfer(call->blas, &state->least.re, least, sizeof *least)))
    state->boost = cs_host_scalar(value, type);
}

static void find_zero_pivot(cs_call *call, const analysis *state, int *position) {
  if (!state || !cs_require(call, state->starts))
    return;
  const int row = cs_read_int(call, state->owned[PIVOT]);
  cs_give_int(call, position, row == INT_MAX ? -1 : row + state->base);
  if (row != INT_MAX)
    cs_fail(call, CUSPARSE_STATUS_ZERO_PIVOT);
}

/* `shape` is how each diagonal lies, with a column for each system. */
static void solve_bands(cs_call *call, int reach, const void *const *diagonals, cs_matrix shape,
                        cs_matrix x) {
  char options[32];
  snprintf(options, sizeof options, "-DREACH=%d", reach);
  const cudaDataType type = x.view.type;
  cs_kernel pass = {.name = "solve_bands",
                    .options = options,
                    .task.c = cs_given(call, x),
                    .items = x.rows ? x.columns : 0,
                    .first = x.rows,
                    .group = cs_lib_device().cpu ? 1 : 32,
                    .working = type};
  for (int i = 0; i <= 2 * reach; i++) {
    shape.data = (void *)diagonals[i];
    pass.task.a = cs_given(call, shape), pass.arrays[i].data = pass.task.a.data;
  }
  const size_t elements = (size_t)x.rows * x.columns;
  pass.task.b =
      cs_strided(cs_dense(cs_scratch(call, (2 * reach + 1) * elements * cs_type_size(type)), type,
                          x.columns, x.rows, x.columns),
                 (long long)elements);
  /* A CPU keeps to one system at a time. */
  if (pass.group == 1)
    pass.task.b.view.row_step = x.rows, pass.task.b.view.column_step = 1;
  cs_run(call, pass);
}

#define EQUATIONS(dense, b_operation)                                                              \
  equations_of(call, dense, opA, b_operation, A, B, C, compute, plan)
#define SQUARE cs_csr(call, m, m, nnz, cs_base_of(call, settings), _VALUE, values, starts, columns)
#define BANDS(reach, shape, x, ...)                                                                \
  solve_bands(call, reach, (const void *const[]){__VA_ARGS__}, shape, x)
#define INTERLEAVED cs_operand(x, _VALUE, CUBLAS_OP_T, m, count, count ? count : 1)
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define __CUDASHIM_BLAS_LIST "../sparse/solves.def"
#include <cudashim/blas/types.def>
