/* The routines that come in four types. routines.def describes each one's operands as views, and
 * the functions here say, for a whole family at once, which operation they go to. */
#include "lapack.h"
#include "level1.h"

static cs_scalar scalar_for(cublasHandle_t handle, const void *pointer, cs_matrix operand) {
  return cs_scalar_at(handle, pointer, operand.view.type);
}

static cs_task product(cublasHandle_t handle, const void *alpha, cs_matrix a, cs_matrix b,
                       const void *beta, cs_matrix c) {
  return (cs_task){.handle = handle,
                   .alpha = scalar_for(handle, alpha, c),
                   .a = a,
                   .b = b,
                   .beta = scalar_for(handle, beta, c),
                   .c = c};
}

/* Level 2 forbids an increment of 0. */
static cs_matrix moving(cs_matrix vector) {
  vector.invalid |= vector.view.row_step == 0 || vector.view.column_step == 0;
  return vector;
}

static cublasStatus_t cs_mv_strided(cublasHandle_t handle, const void *alpha, cs_matrix a,
                                    const void *x, int incx, long long stridex, const void *beta,
                                    void *y, int incy, long long stridey, int count) {
  cs_task task = product(
      handle, alpha, a, cs_strided(moving(cs_vector(x, a.view.type, a.columns, incx)), stridex),
      beta, cs_strided(moving(cs_vector(y, a.view.type, a.rows, incy)), stridey));
  task.batches = count;
  /* Unlike a matrix product, an empty one does not scale its result. */
  return a.columns == 0 || count == 0 ? cs_check(&task) : cs_multiply(task);
}

static cublasStatus_t cs_mv(cublasHandle_t handle, const void *alpha, cs_matrix a, const void *x,
                            int incx, const void *beta, void *y, int incy) {
  return cs_mv_strided(handle, alpha, a, x, incx, 0, beta, y, incy, 0, 1);
}

/* For a product whose result overwrites the factor at `shared`. */
static cublasStatus_t multiply_in_place(cs_task *task, cs_matrix *shared) {
  cublasStatus_t status = cs_check(task);
  if (status || task->c.rows == 0 || task->c.columns == 0)
    return status;
  cs_matrix copy;
  status = cs_temporary_copy(task->handle, &copy, *shared, shared->view.type, 1);
  *shared = copy;
  if (!status)
    status = cs_multiply(*task);
  cs_release(task->handle, &copy);
  return status;
}

static cublasStatus_t cs_triangular_mv(cublasHandle_t handle, cs_matrix a, cs_matrix x) {
  cs_task task = {.handle = handle, .alpha = CS_ONE, .a = a, .b = moving(x), .c = x};
  return multiply_in_place(&task, &task.b);
}

static cublasStatus_t cs_triangular_sv(cublasHandle_t handle, cs_matrix a, cs_matrix x) {
  return cs_solve((cs_task){.handle = handle, .alpha = CS_ONE, .a = a, .c = moving(x)});
}

static cublasStatus_t cs_ger(cublasHandle_t handle, const void *alpha, cs_matrix column,
                             cs_matrix row, cs_matrix a) {
  return cs_multiply((cs_task){.handle = handle,
                               .alpha = scalar_for(handle, alpha, a),
                               .a = moving(column),
                               .b = moving(row),
                               .beta = CS_ONE,
                               .c = a});
}

static bool is_hermitian(cs_matrix c) { return c.view.flags & CS_HERMITIAN; }

/* A factor that must keep C Hermitian is real. */
static cs_scalar factor_of(cublasHandle_t handle, const void *pointer, cs_matrix c) {
  return cs_scalar_at(handle, pointer,
                      is_hermitian(c) ? cs_real_part(c.view.type) : (cudaDataType)c.view.type);
}

/* C = alpha A B' + beta C, on C's stored triangle. */
static cublasStatus_t update(cublasHandle_t handle, cs_scalar alpha, cs_matrix a, cs_matrix b,
                             cs_scalar beta, cs_matrix c) {
  return cs_multiply((cs_task){.handle = handle,
                               .alpha = alpha,
                               .a = a,
                               .b = cs_op(b, is_hermitian(c) ? CUBLAS_OP_C : CUBLAS_OP_T),
                               .beta = beta,
                               .c = c});
}

/* The same, plus the transpose of its first term. */
static cublasStatus_t update_twice(cublasHandle_t handle, cs_scalar alpha, cs_matrix a, cs_matrix b,
                                   cs_scalar beta, cs_matrix c) {
  cublasStatus_t status = update(handle, alpha, a, b, beta, c);
  alpha.conjugated = is_hermitian(c);
  return status ? status : update(handle, alpha, b, a, CS_ONE, c);
}

static cublasStatus_t cs_rank_1(cublasHandle_t handle, const void *alpha, cs_matrix x,
                                cs_matrix a) {
  return update(handle, factor_of(handle, alpha, a), moving(x), x, CS_ONE, a);
}

static cublasStatus_t cs_rank_2(cublasHandle_t handle, const void *alpha, cs_matrix x, cs_matrix y,
                                cs_matrix a) {
  return update_twice(handle, scalar_for(handle, alpha, a), moving(x), moving(y), CS_ONE, a);
}

/* As in cuBLAS, either kind of transposition means the one that suits C. */
static cs_matrix suited(cs_matrix a, cublasOperation_t operation, cs_matrix c) {
  a.view.flags = operation != CUBLAS_OP_N && is_hermitian(c) ? CS_CONJUGATED : 0;
  return a;
}

static cublasStatus_t cs_rank_k(cublasHandle_t handle, cublasOperation_t operation,
                                const void *alpha, cs_matrix a, const void *beta, cs_matrix c) {
  a = suited(a, operation, c);
  return update(handle, factor_of(handle, alpha, c), a, a, factor_of(handle, beta, c), c);
}

static cublasStatus_t cs_rank_kx(cublasHandle_t handle, cublasOperation_t operation,
                                 const void *alpha, cs_matrix a, cs_matrix b, const void *beta,
                                 cs_matrix c) {
  return update(handle, scalar_for(handle, alpha, c), suited(a, operation, c),
                suited(b, operation, c), factor_of(handle, beta, c), c);
}

static cublasStatus_t cs_rank_2k(cublasHandle_t handle, cublasOperation_t operation,
                                 const void *alpha, cs_matrix a, cs_matrix b, const void *beta,
                                 cs_matrix c) {
  return update_twice(handle, scalar_for(handle, alpha, c), suited(a, operation, c),
                      suited(b, operation, c), factor_of(handle, beta, c), c);
}

static cublasStatus_t cs_sided_mm(cublasHandle_t handle, cublasSideMode_t side, const void *alpha,
                                  cs_matrix a, cs_matrix b, const void *beta, cs_matrix c) {
  const bool left = side == CUBLAS_SIDE_LEFT;
  return cs_multiply(product(handle, alpha, left ? a : b, left ? b : a, beta, c));
}

static cublasStatus_t cs_trmm(cublasHandle_t handle, cublasSideMode_t side, const void *alpha,
                              cs_matrix a, cs_matrix b, cs_matrix c) {
  const bool left = side == CUBLAS_SIDE_LEFT;
  cs_task task = {.handle = handle,
                  .alpha = scalar_for(handle, alpha, c),
                  .a = left ? a : b,
                  .b = left ? b : a,
                  .c = c};
  return b.data == c.data ? multiply_in_place(&task, left ? &task.b : &task.a) : cs_multiply(task);
}

/* X A = B is A' X' = B'. */
static cs_task sided_solve(cublasHandle_t handle, cublasSideMode_t side, const void *alpha,
                           cs_matrix a, cs_matrix b) {
  const cublasOperation_t flip = side == CUBLAS_SIDE_LEFT ? CUBLAS_OP_N : CUBLAS_OP_T;
  return (cs_task){.handle = handle,
                   .alpha = scalar_for(handle, alpha, b),
                   .a = cs_op(a, flip),
                   .c = cs_op(b, flip)};
}

static cublasStatus_t cs_trsm(cublasHandle_t handle, cublasSideMode_t side, const void *alpha,
                              cs_matrix a, cs_matrix b) {
  return cs_solve(sided_solve(handle, side, alpha, a, b));
}

static cublasStatus_t solve_in_turn(cs_task run) {
  const size_t size = cs_type_size(run.c.view.type);
  cs_task task = run;
  task.batches = 1;
  cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
  for (int i = 0; i < run.batches && !status; i++) {
    task.a.data = (char *)run.a.data + i * run.a.view.batch_step * size;
    task.c.data = (char *)run.c.data + i * run.c.view.batch_step * size;
    status = cs_solve(task);
  }
  return status;
}

/* Large triangles are faster one at a time, as matrix products. */
static cublasStatus_t cs_trsm_batched(cublasHandle_t handle, cublasSideMode_t side,
                                      const void *alpha, cs_matrix a, cs_matrix b, int count) {
  cs_task task = sided_solve(handle, side, alpha, cs_pointed(a), cs_pointed(b));
  task.batches = count;
  return a.rows <= 512 ? cs_solve_each(task) : cs_in_runs(task, solve_in_turn);
}

/* An operand can be the result only if each element stays where it is. */
static cs_matrix apart_from(cs_matrix a, cs_matrix c) {
  a.invalid |= a.data == c.data && c.rows > 0 && c.columns > 0 &&
               (a.view.row_step != c.view.row_step || a.view.column_step != c.view.column_step);
  return a;
}

static cublasStatus_t cs_geam(cublasHandle_t handle, const void *alpha, cs_matrix a,
                              const void *beta, cs_matrix b, cs_matrix c) {
  return cs_combine(product(handle, alpha, apart_from(a, c), apart_from(b, c), beta, c));
}

static cublasStatus_t cs_dgmm(cublasHandle_t handle, cublasSideMode_t side, cs_matrix a,
                              const void *x, int incx, cs_matrix c) {
  const bool left = side == CUBLAS_SIDE_LEFT;
  cs_matrix factors = cs_repeated(cs_vector(x, c.view.type, left ? c.rows : c.columns, incx),
                                  left ? c.columns : c.rows);
  factors.invalid |= !left && side != CUBLAS_SIDE_RIGHT;
  return cs_combine((cs_task){.handle = handle,
                              .alpha = CS_ONE,
                              .a = a,
                              .b = cs_op(factors, left ? CUBLAS_OP_N : CUBLAS_OP_T),
                              .c = c,
                              .mode = CS_PRODUCT});
}

/* The kernels count in int. A _64 routine's parameters hide some of these names, and the rest count
 * as 0. */
enum { m, n, k, kl, ku, lda, ldb, ldc, incx, incy, count, size, rows, columns, SIZES };
#define SIZES_FIT                                                                                  \
  cs_sizes_fit(                                                                                    \
      (const int64_t[]){m, n, k, kl, ku, lda, ldb, ldc, incx, incy, count, size, rows, columns},   \
      SIZES)

// NOLINTBEGIN(bugprone-macro-parentheses): `parameters` is a list to declare.
#define _ROUTINE(name, parameters, work)                                                           \
  cublasStatus_t _SIZED(name) parameters {                                                         \
    return !_LONG || SIZES_FIT ? (work) : CUBLAS_STATUS_NOT_SUPPORTED;                             \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define _V2(name, parameters, work) _ROUTINE(__CUDASHIM_BLAS_V2(name), parameters, work)
#define _EXTENDED(name, parameters, arguments) _SIZED(FORWARD)(name, parameters, name arguments)
#define FORWARD(name, parameters, work)
#define FORWARD_64 _ROUTINE
#define _SEARCH(name, parameters)
// NOLINTBEGIN(bugprone-narrowing-conversions)
#include <cudashim/blas/sizes.def>
// NOLINTEND(bugprone-narrowing-conversions)
