/* Products of a sparse matrix or vector with dense ones. products.cl says how the work is shared.
 */
#include "sparse.h"

#include <stdio.h>

static int power_up_to(int limit, int n) {
  int power = 1;
  while (2 * power <= limit && 2 * power <= n)
    power *= 2;
  return power;
}

static int parts_of(int64_t n, int part) { return (int)((n + part - 1) / part); }

static cs_matrix by_rows(cs_call *call, cs_matrix b) {
  if (b.columns == 1 || b.view.column_step == 1 || b.rows == 0)
    return b;
  const cs_matrix copy = cs_op(cs_new_matrix(call, b.view.type, b.columns, b.rows), CUBLAS_OP_T);
  (void)CS_BLAS(call, cs_copy(call->blas, b, copy));
  return copy;
}

static void multiply_rows(cs_call *call, cs_sparse a, cs_task task, cudaDataType compute) {
  const int n = task.c.columns;
  const bool cpu = cs_lib_device().cpu, staged = !cpu && n == 1;
  const int size = (int)cs_type_size(cs_working_type(compute));
  const int lanes = cpu ? 1 : power_up_to(32, n),
            columns = power_up_to(cpu ? 128 / size : 4, n / lanes);
  const int tile = cpu ? 4096 : staged ? CS_STAGED_TILE / (size > 8 ? 2 : 1) : 64;
  const int tiles = parts_of((int64_t)a.rows + a.values.rows, tile);
  cs_kernel pass = {
      .name = "find_tiles",
      .items = tiles + 1,
      .first = tile,
      .arrays = {a.row,
                 a.column,
                 cs_new_indices(call, tiles + 1, a.rows),
                 {.data = cs_new_matrix(call, cs_working_type(compute), n, tiles).data}}};
  cs_run(call, pass);

  char options[64];
  snprintf(options, sizeof options, "-DTILE=%d -DCOLUMNS=%d", tile, columns);
  task.a = a.values, task.b = by_rows(call, task.b);
  pass.task = task, pass.items = tiles, pass.columns = n, pass.working = compute;
  cs_kernel product = pass;
  product.name = staged ? "multiply_staged" : "multiply_tiles", product.options = options;
  product.lanes = staged ? CS_THREADS : lanes, product.group = staged ? CS_THREADS : cpu ? 1 : 0;
  product.strips = parts_of(n, lanes * columns);
  cs_run(call, product);

  pass.name = "add_remainders", pass.lanes = lanes, pass.strips = parts_of(n, lanes);
  pass.task.a = pass.task.b = (cs_matrix){0};
  if (tiles > 1)
    cs_run(call, pass);
}

static void multiply_entries(cs_call *call, cs_sparse a, cs_task task, cudaDataType compute) {
  const int n = task.c.columns, run = cs_lib_device().cpu ? 64 : 8;
  const int lanes = power_up_to(32, n);
  const cudaDataType working = cs_working_type(compute);
  const cs_matrix sum = cs_op(cs_new_matrix(call, working, n, a.rows), CUBLAS_OP_T);
  cs_clear(call, sum.data, sum.extent * cs_type_size(working));
  cs_run(call, (cs_kernel){.name = "scatter_products",
                           .task = {.a = a.values, .b = by_rows(call, task.b), .c = sum},
                           .items = parts_of(a.values.rows, run),
                           .arrays = {a.row, a.column},
                           .first = run,
                           .second = a.values.rows,
                           .lanes = lanes,
                           .columns = n,
                           .strips = parts_of(n, lanes),
                           .working = working});
  task.a = sum, task.b = task.c;
  (void)CS_BLAS(call, cs_combine(task));
}

/* C sets the number of batches, and an operand that has only one is used for each. */
static int batches_of(cs_call *call, const cs_descriptor *const d[3]) {
  const int count = d[2]->batches;
  cs_require(call, (d[0]->batches == 1 || d[0]->batches == count) &&
                       (d[1]->batches == 1 || d[1]->batches == count));
  for (int i = 0; i < 3 && count > 1; i++) /* the last lies furthest on */
    d[i]->kind == CS_SPARSE_MATRIX ? (void)cs_sparse_of(call, d[i], count - 1)
                                   : (void)cs_dense_of(call, d[i], count - 1);
  return call->planning ? 1 : count;
}

static cs_task scaled_by(cs_call *call, const void *alpha, const void *beta, cudaDataType compute) {
  return (cs_task){.handle = call->blas,
                   .alpha = cs_given_scalar(call, alpha, compute),
                   .beta = cs_given_scalar(call, beta, compute)};
}

static void multiply(cs_call *call, cs_kind dense, cusparseOperation_t a_operation,
                     cusparseOperation_t b_operation, const void *alpha, const void *a_object,
                     const void *b_object, const void *beta, const void *c_object,
                     cudaDataType compute) {
  const cs_descriptor *const d[] = {cs_described(call, a_object, CS_SPARSE_MATRIX),
                                    cs_described(call, b_object, dense),
                                    cs_described(call, c_object, dense)};
  if (!cs_types_suit(call, compute, d[0]->type, d[1]->type, d[2]->type))
    return;
  cs_task task = scaled_by(call, alpha, beta, compute);
  for (int batch = 0, count = batches_of(call, d); batch < count && !cs_finish(call); batch++) {
    const cs_sparse a = cs_sparse_op(call, cs_sparse_of(call, d[0], batch), a_operation);
    task.b = cs_dense_op(call, cs_dense_of(call, d[1], batch), b_operation);
    task.c = cs_dense_of(call, d[2], batch);
    if (cs_require(call, a.rows == task.c.rows && a.columns == task.b.rows &&
                             task.b.columns == task.c.columns) &&
        task.c.data)
      (a.row.form.compressed ? multiply_rows : multiply_entries)(call, a, task, compute);
  }
}

static void sample(cs_call *call, cusparseOperation_t a_operation, cusparseOperation_t b_operation,
                   const void *alpha, const void *a_object, const void *b_object, const void *beta,
                   const void *c_object, cudaDataType compute) {
  const cs_descriptor *const d[] = {cs_described(call, a_object, CS_DENSE_MATRIX),
                                    cs_described(call, b_object, CS_DENSE_MATRIX),
                                    cs_described(call, c_object, CS_SPARSE_MATRIX)};
  if (!cs_types_suit(call, compute, d[0]->type, d[1]->type, d[2]->type))
    return;
  cs_task task = scaled_by(call, alpha, beta, compute);
  for (int batch = 0, count = batches_of(call, d); batch < count && !call->status; batch++) {
    cs_sparse c = cs_sparse_of(call, d[2], batch);
    task.a = cs_dense_op(call, cs_dense_of(call, d[0], batch), a_operation);
    task.b = cs_dense_op(call, cs_dense_of(call, d[1], batch), b_operation);
    task.c = c.values;
    cs_require(call, task.a.rows == c.rows && task.a.columns == task.b.rows &&
                         task.b.columns == c.columns);
    cs_run(call, (cs_kernel){.name = "sample_product",
                             .task = task,
                             .items = c.values.rows,
                             .arrays = {c.row, c.column},
                             .working = compute});
  }
}

typedef struct {
  cs_sparse x;
  cs_matrix y;
  cudaDataType type;
} vectors;

static vectors vectors_of(cs_call *call, const void *sparse, const void *dense) {
  const cs_descriptor *x = cs_described(call, sparse, CS_SPARSE_VECTOR),
                      *y = cs_described(call, dense, CS_DENSE_VECTOR);
  cs_require(call, x->rows <= y->rows);
  cs_refuse_unless(call, x->type == y->type, "a pair of vectors of two types");
  return (vectors){cs_sparse_of(call, x, 0), cs_dense_of(call, y, 0), x->type};
}

static void move(cs_call *call, int mode, vectors v) {
  cs_move(call, mode, v.x.row, v.x.column, mode == CS_GATHER ? v.y : v.x.values,
          mode == CS_GATHER ? v.x.values : v.y);
}

static void update(cs_call *call, int mode, const void *first, const void *second, vectors v) {
  const cudaDataType compute = cs_working_type(v.type);
  if (!cs_types_suit(call, compute, v.type, v.type, v.type))
    return;
  cs_task task = scaled_by(call, first, second, compute);
  task.a = v.x.values, task.c = v.y, task.mode = mode;
  if (mode == CS_ADD)
    (void)CS_BLAS(
        call, cs_combine((cs_task){.handle = call->blas, .alpha = task.beta, .a = v.y, .c = v.y}));
  cs_run(call, (cs_kernel){.name = "update_vector",
                           .task = task,
                           .items = v.x.values.rows,
                           .arrays = {v.x.row},
                           .working = compute});
}

/* The dense vector's part is gathered, and the rest is cuBLAS's. */
static void dot(cs_call *call, cusparseOperation_t operation, vectors v, void *result,
                cudaDataType compute) {
  if (!cs_types_suit(call, compute, v.type, v.type, compute) || !cs_require(call, result))
    return;
  const cs_matrix part = cs_new_matrix(call, v.type, v.x.values.rows, 1),
                  sum = cs_new_matrix(call, compute, 1, 1);
  const bool conjugated = operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
  cs_move(call, CS_GATHER, v.x.row, v.x.column, v.y, part);
  struct cublasContext on_device = {.stream = call->blas->stream,
                                    .pointer_mode = CUBLAS_POINTER_MODE_DEVICE};
  (void)CS_BLAS(call, cs_dot(&on_device, conjugated ? cs_conjugated(v.x.values) : v.x.values, part,
                             sum.data, compute));
  (void)CS_CUDA(call, cudaMemcpyAsync(result, sum.data, cs_type_size(compute), cudaMemcpyDefault,
                                      call->blas->stream));
  if (call->blas->pointer_mode == CUBLAS_POINTER_MODE_HOST)
    (void)CS_CUDA(call, cudaStreamSynchronize(call->blas->stream));
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
#include <cudashim/sparse/products.def>
