/* Eigenvalues, singular values and inverses, by the host's LAPACK on any device. The operands visit
 * the host, so each routine waits for its stream, as most of cuSOLVER's do. */
#include "solver.h"

#include "../blas/host.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(clang-analyzer-unix.Malloc): `finish` frees the blocks of a visit.
/* The first failure, after which the steps do nothing, and the memory to free at the end. */
typedef struct {
  cudaStream_t stream;
  cusolverStatus_t status;
  void *blocks[12];
  size_t count;
} visit;

static visit begin(cusolverDnHandle_t handle, int *info, int verdict, const cs_matrix *operands,
                   size_t count, int batches) {
  visit v = {.status = cs_solver_begin(handle, batches > 0 ? info : NULL, verdict, operands, 0)};
  const cs_matrix infos = cs_strided(cs_vector(info, CUDA_R_32I, info != NULL, 1), 1);
  for (size_t i = 0; i <= count && !v.status && batches; i++)
    if (!cs_fits(i < count ? &operands[i] : &infos, batches))
      v.status = CUSOLVER_STATUS_EXECUTION_FAILED;
  if (!v.status && !cs_host_library()) {
    cs_lib_explain("cuSOLVER: this routine needs OpenBLAS, from the package libopenblas0-pthread");
    v.status = CUSOLVER_STATUS_NOT_SUPPORTED;
  }
  v.stream = handle ? handle->blas.stream : NULL;
  return v;
}

static cusolverStatus_t finish(visit *v) {
  if (v->count && cudaStreamSynchronize(v->stream) && !v->status)
    v->status = CUSOLVER_STATUS_EXECUTION_FAILED;
  while (v->count)
    free(v->blocks[--v->count]);
  return v->status;
}

/* LAPACK counts its work areas in int. */
static char *room(visit *v, double count, size_t size) {
  void *made = v->status || count > INT_MAX ? NULL : calloc((size_t)count + 1, size);
  if (made)
    v->blocks[v->count++] = made;
  else if (!v->status)
    v->status = CUSOLVER_STATUS_ALLOC_FAILED;
  return made;
}

static size_t size_of(cs_matrix a) { return cs_type_size(a.view.type); }

/* Copies a batch to or from the host, where its columns are `ld` apart and each matrix has `width`.
 */
static void carry(visit *v, cs_matrix a, int batches, char *host, size_t ld, size_t width,
                  bool inwards) {
  const size_t size = size_of(a), pitch = a.view.column_step * size;
  const bool joined =
      width == (size_t)a.columns && a.view.batch_step == a.view.column_step * a.columns;
  const size_t height = (size_t)a.columns * (joined ? batches : 1);
  for (int i = 0; i < (joined ? 1 : batches) && !v->status && a.rows && height; i++) {
    char *device = (char *)a.data + i * a.view.batch_step * size,
         *own = host + i * ld * width * size;
    if (inwards ? cudaMemcpy2DAsync(own, ld * size, device, pitch, a.rows * size, height,
                                    cudaMemcpyDefault, v->stream)
                : cudaMemcpy2DAsync(device, pitch, own, ld * size, a.rows * size, height,
                                    cudaMemcpyDefault, v->stream))
      v->status = CUSOLVER_STATUS_EXECUTION_FAILED;
  }
}

static char *fetch(visit *v, cs_matrix a, int batches) {
  char *host = room(v, (double)a.rows * a.columns * batches, size_of(a));
  carry(v, a, batches, host, a.rows, a.columns, true);
  if (!v->status && cudaStreamSynchronize(v->stream))
    v->status = CUSOLVER_STATUS_EXECUTION_FAILED;
  return host;
}

static void deliver(visit *v, cs_matrix a, int batches, char *host) {
  carry(v, a, batches, host, a.rows, a.columns, false);
}

static void deliver_infos(visit *v, int *info, int batches, int *verdicts) {
  deliver(v, cs_vector(info, CUDA_R_32I, info ? batches : 0, 1), 1, (char *)verdicts);
}

static double real_at(const char *values, cudaDataType type, size_t i) {
  return cs_host_scalar(values + i * cs_type_size(type), type).re;
}

/* The rounding unit times the matrix's norm, which is the order of LAPACK's backward error. */
static double residual_of(const char *values, cudaDataType type, int count) {
  double norm = 0;
  for (int i = 0; i < count; i++)
    norm = hypot(norm, real_at(values, type, i));
  return norm * (type == CUDA_R_32F ? FLT_EPSILON : DBL_EPSILON) / 2;
}

static cusolverStatus_t give_outcome(cusolverDnHandle_t handle, const void *settings,
                                     double *residual, int *sweeps) {
  if (!handle || !settings || (!residual && !sweeps))
    return handle ? CUSOLVER_STATUS_INVALID_VALUE : CUSOLVER_STATUS_NOT_INITIALIZED;
  if (residual)
    *residual = ((const cs_settings *)settings)->residual;
  else
    *sweeps = 0;
  return CUSOLVER_STATUS_SUCCESS;
}

typedef struct {
  cusolverEigMode_t vectors;
  cublasFillMode_t fill;
  void *values;
  cs_matrix a, b;
  bool general; /* A x = lambda B x, or another `kind` of that */
  int kind, count, places[2];
  cusolverEigRange_t range;
  double ends[2];
  int *found;
  int64_t *long_found;
  void *settings;
} eigenproblem;

static int eigen_verdict(const eigenproblem *p) {
  const int n = p->a.rows, *places = p->places;
  const bool by_place = p->range == CUSOLVER_EIG_RANGE_I,
             by_value = p->range == CUSOLVER_EIG_RANGE_V;
  const int first = p->general + (p->range != 0);
  if (p->general && (p->kind < 1 || p->kind > 3))
    return -1;
  if (p->vectors > CUSOLVER_EIG_MODE_VECTOR)
    return -1 - p->general;
  if (p->range && ((!by_place && !by_value && p->range != CUSOLVER_EIG_RANGE_ALL) ||
                   (!p->found && !p->long_found)))
    return -1 - first;
  const int verdict = CS_FIRST_BAD(
      p->fill > CUBLAS_FILL_MODE_UPPER, n < 0 || p->count < 0, false, cs_is_short(p->a), false,
      (p->general && cs_is_short(p->b)) || (by_value && !(p->ends[0] < p->ends[1])),
      by_place && n > 0 && (places[0] < 1 || places[0] > places[1] || places[1] > n));
  return verdict ? verdict - 1 - first : 0;
}

/* All the pairs are found, and those that were asked for are handed back. */
static cusolverStatus_t eigen(cusolverDnHandle_t handle, eigenproblem p, int *info) {
  const int n = p.a.rows;
  const cudaDataType type = p.a.view.type, real = cs_real_part(type);
  const size_t size = cs_type_size(type), part = cs_type_size(real);
  p.a = cs_strided(p.a, p.a.view.column_step * n);
  cs_matrix values = cs_strided(cs_vector(p.values, real, n, 1), n);
  visit v = begin(handle, info, eigen_verdict(&p), CS_OPERANDS(p.a, p.b, values), p.count);
  const double length = (p.vectors ? 2.0 * n * n : 0) + 80.0 * n + 4096;
  char *a = fetch(&v, p.a, p.count), *b = fetch(&v, p.b, 1),
       *w = room(&v, (double)n * p.count, part);
  char *work = room(&v, length, size), *reals = room(&v, length, part),
       *ints = room(&v, 5.0 * n + 3, sizeof(int));
  int *verdicts = (int *)room(&v, p.count, sizeof(int));
  if (v.status)
    return finish(&v);

  const char *job = p.vectors ? "V" : "N", *fill = p.fill == CUBLAS_FILL_MODE_UPPER ? "U" : "L";
  for (size_t i = 0; i < (size_t)p.count && n; i++) {
    const void *arguments[] = {&p.kind,
                               job,
                               fill,
                               &n,
                               a + i * n * n * size,
                               &n,
                               b,
                               &n,
                               w + i * n * part,
                               work,
                               CS_INT(length),
                               reals,
                               CS_INT(length),
                               ints,
                               CS_INT(5 * n + 3),
                               &verdicts[i]};
    size_t count = 0;
    for (size_t k = 0; k < CS_COUNT(arguments); k++)
      if ((p.general || (k != 0 && k != 6 && k != 7)) && (type != real || (k != 11 && k != 12)))
        arguments[count++] = arguments[k];
    cs_fortran(type, p.general ? "sygvd/hegvd" : "syevd/heevd", arguments, count);
  }
  int first = 0, end = n;
  if (p.range == CUSOLVER_EIG_RANGE_I && n)
    first = p.places[0] - 1, end = p.places[1];
  while (p.range == CUSOLVER_EIG_RANGE_V && first < n && real_at(w, real, first) <= p.ends[0])
    first++;
  while (p.range == CUSOLVER_EIG_RANGE_V && end > first && real_at(w, real, end - 1) > p.ends[1])
    end--;
  p.a.columns = values.rows = end - first;
  if (p.found)
    *p.found = end - first;
  if (p.long_found)
    *p.long_found = end - first;
  if (p.settings && p.count)
    ((cs_settings *)p.settings)->residual = residual_of(w, real, n);
  deliver(&v, values, p.count, w + first * part);
  if (p.vectors)
    deliver(&v, p.a, p.count, a + (size_t)first * n * size);
  deliver(&v, p.b, 1, b);
  deliver_infos(&v, info, p.count, verdicts);
  return finish(&v);
}

/* An output has as many columns as are wanted, or none. */
typedef struct {
  cs_matrix a, values, u, v;
  bool adjoint; /* `v` takes V^H, so its rows are what is wanted */
  int count, verdict;
  long long strides[3];
  double *residuals;
  void *settings;
} decomposition;

static cusolverStatus_t decompose(cusolverDnHandle_t handle, decomposition p, int *info) {
  const int m = p.a.rows, n = p.a.columns, k = cs_steps(p.a),
            right = p.adjoint ? p.v.rows : p.v.columns;
  const cudaDataType type = p.a.view.type, real = cs_real_part(type);
  const size_t size = cs_type_size(type), part = cs_type_size(real);
  visit v = begin(handle, info, p.verdict, CS_OPERANDS(p.a, p.values, p.u, p.v), p.count);
  const char *job = p.u.columns > k || right > k ? "A" : p.u.columns || right ? "S" : "N";
  const int us = *job == 'A' ? m : *job == 'S' ? k : 0, vs = *job == 'A' ? n : *job == 'S' ? k : 1;
  const double longer = m > n ? m : n;
  const double length = (us ? 4.0 * k * k : 0) + 140.0 * k + 64 * longer + 4096;
  char *a = fetch(&v, p.a, p.count), *s = room(&v, (double)k * p.count, part);
  char *u = room(&v, (double)m * us * p.count, size),
       *vh = room(&v, (double)vs * n * p.count, size);
  char *flipped = room(&v, p.adjoint ? 0 : (double)n * right * p.count, size),
       *work = room(&v, length, size);
  char *reals = room(&v, type == real ? 0 : (us ? 5.0 * k + 2 * longer + 7 : 7) * k, part),
       *ints = room(&v, 8.0 * k, sizeof(int));
  int *verdicts = (int *)room(&v, p.count, sizeof(int));
  if (v.status || k == 0)
    return finish(&v);

  for (size_t i = 0; i < (size_t)p.count; i++) {
    char *own = s + i * k * part, *rows = vh + i * vs * n * size;
    const void *tail[] = {reals, ints, &verdicts[i], (const void *)1};
    const void **rest = tail + (type == real);
    CS_FORTRAN(type, "gesdd", job, &m, &n, a + i * m * n * size, &m, own, u + i * m * us * size, &m,
               rows, &vs, work, CS_INT(length), rest[0], rest[1], rest[2]);
    if (verdicts[i] < 0) /* it refuses a NaN */
      verdicts[i] = 1, memset(own, 0xff, k * part);
    if (!p.adjoint && right)
      CS_FORTRAN(type, "omatcopy", "C", "C", &right, &n,
                 part == 4 ? (const void *)(const float[]){1, 0} : (const double[]){1, 0}, rows,
                 &vs, flipped + i * n * right * size, &n);
    if (p.residuals)
      p.residuals[i] = residual_of(own, real, k);
    if (p.settings)
      ((cs_settings *)p.settings)->residual = residual_of(own, real, k);
  }
  carry(&v, p.values, p.count, s, k, 1, false);
  carry(&v, p.u, p.count, u, m, us, false);
  carry(&v, p.v, p.count, p.adjoint ? vh : flipped, p.adjoint ? vs : n, p.v.columns, false);
  deliver_infos(&v, info, p.count, verdicts);
  return finish(&v);
}

static cusolverStatus_t gesvd(cusolverDnHandle_t handle, signed char left, signed char right,
                              cs_matrix a, void *values, void *u, int ldu, void *vh, int ldvh,
                              int *info) {
  const int m = a.rows, n = a.columns, k = cs_steps(a);
  const cudaDataType type = a.view.type;
  decomposition p = {
      .a = a, .values = cs_vector(values, cs_real_part(type), k, 1), .adjoint = true, .count = 1};
  if (left != 'N')
    p.u = left == 'O' ? cs_window(a, 0, 0, m, k) : cs_dense(u, type, m, left == 'A' ? m : k, ldu);
  if (right != 'N')
    p.v =
        right == 'O' ? cs_window(a, 0, 0, k, n) : cs_dense(vh, type, right == 'A' ? n : k, n, ldvh);
  p.verdict =
      CS_FIRST_BAD(!left || !strchr("ASON", left),
                   !right || !strchr("ASON", right) || (left == 'O' && right == 'O'), m < 0, n < 0,
                   false, cs_is_short(a), false, false, p.u.invalid, false, p.v.invalid);
  return decompose(handle, p, info);
}

/* For the routines that give V itself. A `rank` below 0 asks for square U and V. */
static cusolverStatus_t singular(cusolverDnHandle_t handle, decomposition p, unsigned left,
                                 unsigned right, int rank, void *values, void *u, int ldu, void *v,
                                 int ldv, int *info) {
  const int m = p.a.rows, n = p.a.columns, k = cs_steps(p.a);
  const cudaDataType type = p.a.view.type;
  p.values =
      cs_strided(cs_vector(values, cs_real_part(type), rank < 0 ? k : rank, 1), p.strides[0]);
  if (left)
    p.u = cs_strided(cs_dense(u, type, m, rank < 0 ? m : rank, ldu), p.strides[1]);
  if (right)
    p.v = cs_strided(cs_dense(v, type, n, rank < 0 ? n : rank, ldv), p.strides[2]);
  p.verdict = CS_FIRST_BAD(left > 1, p.count < 0 || (k >= 0 && rank > k), m < 0, n < 0, false,
                           cs_is_short(p.a), false, false, p.u.invalid, false, p.v.invalid);
  return decompose(handle, p, info);
}

/* Of a triangle, or with no `diagonal`, of the matrix whose Cholesky factor it is. */
static cusolverStatus_t invert(cusolverDnHandle_t handle, cublasFillMode_t fill,
                               const char *diagonal, cs_matrix a, int *info) {
  visit v = begin(handle, info,
                  CS_FIRST_BAD(fill > CUBLAS_FILL_MODE_UPPER, a.rows < 0, false, cs_is_short(a)),
                  CS_OPERANDS(a), 1);
  char *host = fetch(&v, a, 1);
  int *verdict = (int *)room(&v, 1, sizeof(int));
  const char *side = fill == CUBLAS_FILL_MODE_UPPER ? "U" : "L";
  if (v.status || a.rows == 0)
    return finish(&v);
  if (diagonal)
    CS_FORTRAN(a.view.type, "trtri", side, diagonal, &a.rows, host, &a.rows, verdict);
  else
    CS_FORTRAN(a.view.type, "potri", side, &a.rows, host, &a.rows, verdict);
  deliver(&v, a, 1, host);
  deliver_infos(&v, info, 1, verdict);
  return finish(&v);
}

#define EIGEN(matrix, ...)                                                                         \
  eigen(handle, (eigenproblem){jobz, uplo, W, .a = matrix, __VA_ARGS__}, info)
#define SINGULAR(matrix, left, right, rank, batches, ...)                                          \
  singular(handle, (decomposition){.a = matrix, .count = batches, __VA_ARGS__}, left, right, rank, \
           S, U, ldu, V, ldv, info)
/* A's type, if this is that of its real part. */
#define WHOLE(type) ((type) == cs_real_part(typeA) ? typeA : CUDA_R_4I)
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define __CUDASHIM_BLAS_LIST "spectra.def"
#include <cudashim/blas/types.def>
// NOLINTEND(clang-analyzer-unix.Malloc)
