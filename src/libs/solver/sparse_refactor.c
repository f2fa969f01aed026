/* cusolverRf. Each matrix is factorised afresh on the host, so the factors and the permutations
 * that the caller gives are not needed, and a small pivot leads to a row exchange and never to a
 * boost. */
#include "sparse_factors.h"

#include <cusolverRf.h>

struct cusolverRfCommon {
  cusolverRfMatrixFormat_t format;
  cusolverRfUnitDiagonal_t diagonal;
  cusolverRfFactorization_t factorisation;
  cusolverRfTriangularSolve_t solution;
  cusolverRfResetValuesFastMode_t mode;
  double zero, boost;
  cs_di *rows;
  cs_factors factors;
};

static cusolverStatus_t check(cusolverRfHandle_t handle, bool valid) {
  return !handle ? CUSOLVER_STATUS_NOT_INITIALIZED
         : valid ? CUSOLVER_STATUS_SUCCESS
                 : CUSOLVER_STATUS_INVALID_VALUE;
}

cusolverStatus_t cusolverRfCreate(cusolverRfHandle_t *handle) {
  if (!handle)
    return CUSOLVER_STATUS_INVALID_VALUE;
  *handle = malloc(sizeof **handle);
  if (!*handle)
    return CUSOLVER_STATUS_ALLOC_FAILED;
  **handle = (struct cusolverRfCommon){.solution = CUSOLVERRF_TRIANGULAR_SOLVE_ALG1,
                                       .factors = {.method = CS_BY_LU, .type = CUDA_R_64F}};
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverRfDestroy(cusolverRfHandle_t handle) {
  const cusolverStatus_t status = check(handle, true);
  if (handle)
    cs_di_spfree(handle->rows), cs_drop_factors(&handle->factors);
  free(handle);
  return status;
}

#define ACCESS(name, valid, copies, ...)                                                           \
  cusolverStatus_t cusolverRf##name(cusolverRfHandle_t handle, __VA_ARGS__) {                      \
    if (handle && (valid))                                                                         \
      (void)(copies);                                                                              \
    return check(handle, valid);                                                                   \
  }
#define PAIR(name, First, first, Second, second)                                                   \
  ACCESS(Set##name, true, (handle->first = (first), handle->second = (second)), First first,       \
         Second second)                                                                            \
  ACCESS(Get##name, (first) && (second), (*(first) = handle->first, *(second) = handle->second),   \
         __typeof__(First) *(first), __typeof__(Second) *(second))
PAIR(MatrixFormat, cusolverRfMatrixFormat_t, format, cusolverRfUnitDiagonal_t, diagonal)
PAIR(NumericProperties, double, zero, double, boost)
PAIR(Algs, cusolverRfFactorization_t, factorisation, cusolverRfTriangularSolve_t, solution)
ACCESS(SetResetValuesFastMode, true, handle->mode = mode, cusolverRfResetValuesFastMode_t mode)
ACCESS(GetResetValuesFastMode, mode, *mode = handle->mode, cusolverRfResetValuesFastMode_t *mode)
ACCESS(GetNumericBoostReport, report, *report = CUSOLVERRF_NUMERIC_BOOST_NOT_USED,
       cusolverRfNumericBoostReport_t *report)

cusolverStatus_t cusolverRfResetValues(int n, int nnzA, int *startsA, int *columnsA,
                                       double *valuesA, int *P, int *Q, cusolverRfHandle_t handle) {
  cs_di *rows = NULL;
  cusolverStatus_t status = check(handle, valuesA && P && Q);
  if (!status)
    status = cs_fetch_rows(
        NULL, (cs_given_rows){n, n, nnzA, NULL, CUDA_R_64F, valuesA, startsA, columnsA}, &rows);
  if (status)
    return status;
  cs_di_spfree(handle->rows);
  handle->rows = rows;
  if (handle->format == CUSOLVERRF_MATRIX_FORMAT_CSC)
    handle->rows = cs_di_transpose(rows, true), cs_di_spfree(rows);
  cs_drop_factors(&handle->factors);
  return handle->rows ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_ALLOC_FAILED;
}

#define SETUP(side)                                                                                \
  cusolverStatus_t cusolverRfSetup##side(                                                          \
      int n, int nnzA, int *startsA, int *columnsA, double *valuesA, int nnzL, int *startsL,       \
      int *columnsL, double *valuesL, int nnzU, int *startsU, int *columnsU, double *valuesU,      \
      int *P, int *Q, cusolverRfHandle_t handle) {                                                 \
    const bool whole = nnzL >= 0 && nnzU >= 0 && startsL && columnsL && valuesL && startsU &&      \
                       columnsU && valuesU;                                                        \
    return cusolverRfResetValues(n, nnzA, startsA, columnsA, whole ? valuesA : NULL, P, Q,         \
                                 handle);                                                          \
  }
SETUP(Host)
SETUP(Device)

cusolverStatus_t cusolverRfAnalyze(cusolverRfHandle_t handle) {
  return check(handle, handle && handle->rows);
}

cusolverStatus_t cusolverRfRefactor(cusolverRfHandle_t handle) {
  cusolverStatus_t status = cusolverRfAnalyze(handle);
  if (!status)
    status = cs_factorise(&handle->factors, handle->rows, true, 0.1);
  return status || cs_zero_pivot(&handle->factors, handle->zero) < 0 ? status
                                                                     : CUSOLVER_STATUS_ZERO_PIVOT;
}

cusolverStatus_t cusolverRfSolve(cusolverRfHandle_t handle, int *P, int *Q, int nrhs, double *work,
                                 int ldw, double *X, int ldx) {
  (void)work, (void)ldw;
  cusolverStatus_t status =
      check(handle, handle && handle->rows && P && Q && X && nrhs >= 0 && ldx >= handle->rows->n);
  if (!status && !handle->factors.symbolic)
    status = cusolverRfRefactor(handle);
  for (size_t j = 0; j < (size_t)nrhs && !status; j++)
    status = cs_solve_with(&handle->factors, NULL, X + j * ldx, X + j * ldx);
  return status;
}
