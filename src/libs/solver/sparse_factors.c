/* Brings a matrix to the host, and drives CXSparse's three factorisations. */
#include "sparse_factors.h"

#include <string.h>

static int parts_of(cudaDataType type) { return cs_is_complex(type) ? 2 : 1; }

static cusolverStatus_t transfer(cudaStream_t stream, void *to, const void *from, size_t size) {
  if (size && (!to || !from))
    return CUSOLVER_STATUS_INVALID_VALUE;
  return cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, stream) || cudaStreamSynchronize(stream)
             ? CUSOLVER_STATUS_EXECUTION_FAILED
             : CUSOLVER_STATUS_SUCCESS;
}

/* Floats are widened and narrowed in place. */
cusolverStatus_t cs_fetch_numbers(cudaStream_t stream, cudaDataType type, const void *from,
                                  double *to, size_t count) {
  const cusolverStatus_t status = transfer(stream, to, from, count * cs_type_size(type));
  for (size_t i = count * parts_of(type); cs_real_part(type) == CUDA_R_32F && i--;) {
    float value;
    memcpy(&value, (char *)to + i * sizeof value, sizeof value);
    to[i] = value;
  }
  return status;
}

cusolverStatus_t cs_deliver_numbers(cudaStream_t stream, cudaDataType type, double *from, void *to,
                                    size_t count) {
  for (size_t i = 0; cs_real_part(type) == CUDA_R_32F && i < count * parts_of(type); i++)
    memcpy((char *)from + i * sizeof(float), &(float){(float)from[i]}, sizeof(float));
  return transfer(stream, to, from, count * cs_type_size(type));
}

static bool rebase(cs_di *a, int entries, int base) {
  bool sound = a->p[0] == base && a->p[a->n] - base == entries;
  for (int j = 0; j <= a->n && sound; j++)
    sound = (a->p[j] -= base) >= (j ? a->p[j - 1] : 0);
  for (int k = 0; k < entries && sound; k++)
    sound = (unsigned)(a->i[k] -= base) < (unsigned)a->m;
  return sound;
}

cusolverStatus_t cs_fetch_rows(cudaStream_t stream, cs_given_rows given, cs_di **copy) {
  *copy = NULL;
  if (given.rows < 1 || given.columns < 1 || given.entries < 0)
    return CUSOLVER_STATUS_INVALID_VALUE;
  if (cusparseGetMatType(given.settings) != CUSPARSE_MATRIX_TYPE_GENERAL)
    return CUSOLVER_STATUS_MATRIX_TYPE_NOT_SUPPORTED;
  cs_di *a = CS_MAKE(given.type, spalloc, given.columns, given.rows, given.entries,
                     given.values != NULL, 0);
  if (!a)
    return CUSOLVER_STATUS_ALLOC_FAILED;
  cusolverStatus_t status =
      transfer(stream, a->p, given.starts, (given.rows + (size_t)1) * sizeof(int));
  if (!status)
    status = transfer(stream, a->i, given.indices, given.entries * sizeof(int));
  if (!status && given.values)
    status = cs_fetch_numbers(stream, given.type, given.values, a->x, given.entries);
  if (!status && !rebase(a, given.entries, (int)cusparseGetMatIndexBase(given.settings)))
    status = CUSOLVER_STATUS_INVALID_VALUE;
  *copy = status ? cs_di_spfree(a) : a;
  return status;
}

void cs_drop_factors(cs_factors *factors) {
  factors->symbolic = cs_di_sfree(factors->symbolic);
  factors->numeric = cs_di_nfree(factors->numeric);
}

static double pivot_at(const cs_factors *f, int step) {
  const cs_di *t = f->method == CS_BY_CHOLESKY ? f->numeric->L : f->numeric->U;
  const size_t at = f->method == CS_BY_CHOLESKY ? t->p[step] : t->p[step + 1] - 1;
  return cs_is_complex(f->type) ? hypot(t->x[2 * at], t->x[2 * at + 1]) : fabs(t->x[at]);
}

static bool try_factors(cs_factors *f, void *a, bool reorder, double threshold) {
  const cudaDataType type = f->type;
  cs_drop_factors(f);
  void *symbolic = f->method == CS_BY_CHOLESKY ? cs_di_schol(reorder, a)
                   : f->method == CS_BY_LU     ? cs_di_sqr(reorder ? 2 : 0, a, false)
                                               : cs_di_sqr(reorder ? 3 : 0, a, true);
  f->symbolic = symbolic;
  f->numeric = f->method == CS_BY_CHOLESKY ? CS_MAKE(type, chol, a, symbolic)
               : f->method == CS_BY_LU     ? CS_MAKE(type, lu, a, symbolic, threshold)
                                           : CS_MAKE(type, qr, a, symbolic);
  return f->numeric;
}

/* CXSparse does not say where it broke down. For Cholesky that is the order of the least leading
 * minor that fails, and for LU, where the QR factorisation has its least pivot. */
static int find_failure(cs_factors trial, cs_di a) {
  int low = 0, high = a.n - 1;
  trial.symbolic = NULL;
  while (trial.method == CS_BY_CHOLESKY && low < high) {
    a.m = a.n = (low + high) / 2 + 1;
    if (try_factors(&trial, &a, true, 1))
      low = a.n;
    else
      high = a.n - 1;
  }
  if (trial.method == CS_BY_LU) {
    trial.method = CS_BY_QR;
    for (int step = try_factors(&trial, &a, false, 1) ? 0 : a.n; step < a.n; step++)
      low = pivot_at(&trial, step) < pivot_at(&trial, low) ? step : low;
  }
  cs_drop_factors(&trial);
  return low;
}

static int is_lower(int row, int column, double value, void *unused) {
  (void)value, (void)unused;
  return row >= column;
}

static int is_lower_complex(int row, int column, cs_complex_t value, void *unused) {
  return is_lower(row, column, creal(value), unused);
}

/* Cholesky reads the caller's lower triangle, which CXSparse wants as the adjoint's upper one. */
cusolverStatus_t cs_factorise(cs_factors *f, const cs_di *rows, bool reorder, double threshold) {
  void *a = CS_MAKE(f->type, transpose, (const void *)rows, -1);
  if (a && f->method == CS_BY_CHOLESKY) {
    void *whole = a;
    cs_is_complex(f->type) ? cs_ci_fkeep(whole, is_lower_complex, NULL)
                           : cs_di_fkeep(whole, is_lower, NULL);
    a = CS_MAKE(f->type, transpose, whole, 1);
    cs_di_spfree(whole);
  }
  f->rows = rows->n, f->columns = rows->m;
  const bool broke = !try_factors(f, a, reorder, threshold);
  const bool lacked_memory = broke && (!f->symbolic || f->method == CS_BY_QR);
  if (broke && !lacked_memory)
    f->failed = find_failure(*f, *(cs_di *)a);
  cs_di_spfree(a);
  return lacked_memory ? CUSOLVER_STATUS_ALLOC_FAILED : CUSOLVER_STATUS_SUCCESS;
}

int cs_zero_pivot(const cs_factors *f, double tolerance) {
  for (int step = 0; f->numeric && step < f->columns; step++)
    if (!(pivot_at(f, step) > tolerance))
      return step;
  return f->numeric ? -1 : f->failed;
}

cusolverStatus_t cs_solve_with(const cs_factors *f, cudaStream_t stream, const void *b, void *x) {
  if (!f->numeric)
    return CUSOLVER_STATUS_ZERO_PIVOT;
  const cudaDataType type = f->type;
  const cs_dis *s = f->symbolic;
  void *lower = f->numeric->L, *upper = f->numeric->U;
  void *given = calloc(f->rows, 16), *work = calloc(f->method == CS_BY_QR ? s->m2 : f->rows, 16);
  cusolverStatus_t status = given && work ? cs_fetch_numbers(stream, type, b, given, f->rows)
                                          : CUSOLVER_STATUS_ALLOC_FAILED;
  if (!status) {
    CS_EITHER(type, ipvec, f->method == CS_BY_LU ? f->numeric->pinv : s->pinv, given, work,
              f->rows);
    for (int step = 0; f->method == CS_BY_QR && step < f->columns; step++)
      CS_EITHER(type, happly, lower, step, f->numeric->B[step], work);
    if (f->method != CS_BY_QR)
      CS_EITHER(type, lsolve, lower, work);
    if (f->method == CS_BY_CHOLESKY)
      CS_EITHER(type, ltsolve, lower, work),
          CS_EITHER(type, pvec, s->pinv, work, given, f->columns);
    else
      CS_EITHER(type, usolve, upper, work), CS_EITHER(type, ipvec, s->q, work, given, f->columns);
    status = cs_deliver_numbers(stream, type, given, x, f->columns);
  }
  free(given), free(work);
  return status;
}
