/* cusolverSp's solvers. The host does the work, whichever side the arrays are on. */
#include "sparse_factors.h"

#include <cusolverSp_LOWLEVEL_PREVIEW.h>
#include <string.h>

static cusolverStatus_t check(cusolverSpHandle_t handle, bool valid) {
  return !handle ? CUSOLVER_STATUS_NOT_INITIALIZED
         : valid ? CUSOLVER_STATUS_SUCCESS
                 : CUSOLVER_STATUS_INVALID_VALUE;
}

static cusolverStatus_t create(void *result, size_t size) {
  if (!result)
    return CUSOLVER_STATUS_INVALID_VALUE;
  void *made = calloc(1, size);
  memcpy(result, (const void *)&made, sizeof made);
  return made ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_ALLOC_FAILED;
}

cusolverStatus_t cusolverSpCreate(cusolverSpHandle_t *handle) {
  return create((void *)handle, sizeof **handle);
}

cusolverStatus_t cusolverSpDestroy(cusolverSpHandle_t handle) {
  const cusolverStatus_t status = check(handle, true);
  free(handle);
  return status;
}

cusolverStatus_t cusolverSpSetStream(cusolverSpHandle_t handle, cudaStream_t stream) {
  if (handle)
    handle->stream = stream;
  return check(handle, true);
}

cusolverStatus_t cusolverSpGetStream(cusolverSpHandle_t handle, cudaStream_t *stream) {
  if (handle && stream)
    *stream = handle->stream;
  return check(handle, stream);
}

static cusolverStatus_t create_state(void *result) { return create(result, sizeof(cs_factors)); }

static cusolverStatus_t destroy_state(void *state) {
  if (state)
    cs_drop_factors(state);
  free(state);
  return CUSOLVER_STATUS_SUCCESS;
}

static cusolverStatus_t give_sizes(cusolverSpHandle_t handle, size_t *own, size_t *work) {
  if (own && work)
    *own = *work = 256;
  return check(handle, own && work);
}

static cusolverStatus_t fetch(cusolverSpHandle_t handle, cs_given_rows given, const void *state,
                              cs_di **rows) {
  const cusolverStatus_t status =
      check(handle, state && given.settings && given.rows >= given.columns);
  *rows = NULL;
  return status ? status : cs_fetch_rows(handle->stream, given, rows);
}

/* The pattern is checked here, and analysed when its values come. */
static cusolverStatus_t analyse(cusolverSpHandle_t handle, cs_given_rows given, const void *state) {
  cs_di *rows;
  const cusolverStatus_t status = fetch(handle, given, state, &rows);
  cs_di_spfree(rows);
  return status;
}

static cs_di *shifted(cs_di *rows, cudaDataType type, const double shift[2]) {
  cs_di *identity = CS_MAKE(type, spalloc, rows->m, rows->n, rows->m, true, 0), *sum = NULL;
  const size_t parts = cs_is_complex(type) ? 2 : 1;
  for (int j = 0; identity && j <= rows->n; j++) {
    identity->p[j] = j < rows->m ? j : rows->m;
    if (j < rows->m)
      identity->i[j] = j, memcpy(identity->x + parts * j, shift, parts * sizeof *shift);
  }
  if (identity)
    sum = CS_MAKE(type, add, (void *)rows, (void *)identity, 1, -1);
  cs_di_spfree(identity), cs_di_spfree(rows);
  return sum;
}

static cusolverStatus_t factorise_in_order(cusolverSpHandle_t handle, cs_method method,
                                           cs_given_rows given, const void *shift, double threshold,
                                           bool reorder, cs_factors *factors) {
  cs_di *rows;
  double amount[2] = {0, 0};
  cusolverStatus_t status = fetch(handle, given, given.values ? factors : NULL, &rows);
  if (!status && shift)
    status = cs_fetch_numbers(handle->stream, given.type, shift, amount, 1);
  if (!status && (amount[0] != 0 || amount[1] != 0)) {
    rows = shifted(rows, given.type, amount);
    status = rows ? status : CUSOLVER_STATUS_ALLOC_FAILED;
  }
  if (!status) {
    factors->method = method, factors->type = given.type;
    status = cs_factorise(factors, rows, reorder, threshold);
  }
  cs_di_spfree(rows);
  return status;
}

/* The steps leave the order to the caller. */
static cusolverStatus_t factorise(cusolverSpHandle_t handle, cs_method method, cs_given_rows given,
                                  const void *shift, double threshold, void *state) {
  return factorise_in_order(handle, method, given, shift, threshold, false, state);
}

static cusolverStatus_t find_zero_pivot(cusolverSpHandle_t handle, const void *state,
                                        double tolerance, int *position) {
  const cs_factors *factors = state;
  const cusolverStatus_t status = check(handle, factors && factors->symbolic && position);
  if (!status)
    *position = cs_zero_pivot(factors, tolerance);
  return status;
}

static cusolverStatus_t solve(cusolverSpHandle_t handle, const void *state, cudaDataType type,
                              const void *b, void *x) {
  const cs_factors *factors = state;
  const cusolverStatus_t status =
      check(handle, factors && factors->symbolic && factors->type == type);
  return status ? status : cs_solve_with(factors, handle->stream, b, x);
}

/* A singular matrix is no error: `singularity` says so. */
static cusolverStatus_t solve_once(cusolverSpHandle_t handle, cs_method method, cs_given_rows given,
                                   const void *b, double tolerance, int reorder, void *x,
                                   int *singularity) {
  cs_factors factors = {0};
  cusolverStatus_t status = factorise_in_order(handle, method, given, NULL, 1, reorder, &factors);
  if (!status)
    status = find_zero_pivot(handle, &factors, tolerance, singularity);
  if (!status && factors.numeric)
    status = solve(handle, &factors, given.type, b, x);
  cs_drop_factors(&factors);
  return status;
}

static cusolverStatus_t solve_each(cusolverSpHandle_t handle, cs_given_rows given, const void *b,
                                   void *x, int count) {
  const size_t size = cs_type_size(given.type);
  cusolverStatus_t status = check(handle, count > 0 && given.values && b && x);
  for (size_t i = 0; i < (size_t)count && !status; i++) {
    status = solve_once(handle, CS_BY_QR, given, (const char *)b + i * given.rows * size, 0, true,
                        (char *)x + i * given.columns * size, &(int){0});
    given.values = (const char *)given.values + given.entries * size;
  }
  return status;
}

static cusolverStatus_t count_factors(cusolverSpHandle_t handle, const void *state, int *lower,
                                      int *upper) {
  const cs_factors *f = state;
  const cusolverStatus_t status = check(handle, f && f->numeric && lower && upper);
  if (!status)
    *lower = f->numeric->L->p[f->columns] - f->columns, *upper = f->numeric->U->p[f->columns];
  return status;
}

/* Writes a factor by rows into the caller's arrays. L's diagonal of ones is left out. */
static cusolverStatus_t give_factor(const cs_factors *f, bool lower, cs_given_rows to) {
  cs_di *rows = CS_MAKE(f->type, transpose, (void *)(lower ? f->numeric->L : f->numeric->U), -1);
  if (!rows)
    return CUSOLVER_STATUS_ALLOC_FAILED;
  const int base = (int)cusparseGetMatIndexBase(to.settings);
  const size_t parts = cs_is_complex(f->type) ? 2 : 1;
  int count = 0;
  for (int i = 0; i <= rows->n; i++) {
    ((int *)to.starts)[i] = count + base;
    for (int k = rows->p[i]; i < rows->n && k < rows->p[i + 1] - lower; k++, count++) {
      ((int *)to.indices)[count] = rows->i[k] + base;
      memmove(rows->x + parts * count, rows->x + parts * k, parts * sizeof(double));
    }
  }
  const cusolverStatus_t status =
      cs_deliver_numbers(NULL, f->type, rows->x, (void *)to.values, count);
  cs_di_spfree(rows);
  return status;
}

/* A(P, Q) = L U. */
static cusolverStatus_t extract(cusolverSpHandle_t handle, const void *state, int *p, int *q,
                                cs_given_rows lower, cs_given_rows upper) {
  const cs_factors *f = state;
  cusolverStatus_t status =
      check(handle, f && f->numeric && f->type == lower.type && p && q && lower.starts &&
                        lower.indices && upper.starts && upper.indices);
  for (int i = 0; !status && i < f->columns; i++)
    p[f->numeric->pinv[i]] = q[i] = i;
  if (!status)
    status = give_factor(f, true, lower);
  return status ? status : give_factor(f, false, upper);
}

#define MATRIX(m, n, type, values)                                                                 \
  ((cs_given_rows){m, n, nnz, settings, type, values, starts, columns})
#define FACTOR(x) ((cs_given_rows){0, 0, 0, settings##x, _VALUE, values##x, starts##x, columns##x})
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define _ROUTINE(name, parameters, work)                                                           \
  cusolverStatus_t name parameters { return work; }
#define _PLAIN 1
#define _PREVIEW 1
#define __CUDASHIM_BLAS_LIST "sparse_solver.def"
#include <cudashim/blas/types.def>
