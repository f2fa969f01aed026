/* cuSOLVER's refactorisation of a sparse matrix whose values change. Link with -lcusolver. */
#ifndef CUSOLVERRF_H_
#define CUSOLVERRF_H_

#include <cuComplex.h>
#include <cusolver_common.h>

typedef enum {
  CUSOLVERRF_RESET_VALUES_FAST_MODE_OFF,
  CUSOLVERRF_RESET_VALUES_FAST_MODE_ON
} cusolverRfResetValuesFastMode_t;
typedef enum {
  CUSOLVERRF_MATRIX_FORMAT_CSR,
  CUSOLVERRF_MATRIX_FORMAT_CSC
} cusolverRfMatrixFormat_t;
typedef enum {
  CUSOLVERRF_UNIT_DIAGONAL_STORED_L,
  CUSOLVERRF_UNIT_DIAGONAL_STORED_U,
  CUSOLVERRF_UNIT_DIAGONAL_ASSUMED_L,
  CUSOLVERRF_UNIT_DIAGONAL_ASSUMED_U
} cusolverRfUnitDiagonal_t;
typedef enum {
  CUSOLVERRF_FACTORIZATION_ALG0,
  CUSOLVERRF_FACTORIZATION_ALG1,
  CUSOLVERRF_FACTORIZATION_ALG2
} cusolverRfFactorization_t;
typedef enum {
  CUSOLVERRF_TRIANGULAR_SOLVE_ALG1 = 1,
  CUSOLVERRF_TRIANGULAR_SOLVE_ALG2,
  CUSOLVERRF_TRIANGULAR_SOLVE_ALG3
} cusolverRfTriangularSolve_t;
typedef enum {
  CUSOLVERRF_NUMERIC_BOOST_NOT_USED,
  CUSOLVERRF_NUMERIC_BOOST_USED
} cusolverRfNumericBoostReport_t;

typedef struct cusolverRfCommon *cusolverRfHandle_t;

__CUDASHIM_SOLVER cusolverRfCreate(cusolverRfHandle_t *handle);
__CUDASHIM_SOLVER cusolverRfDestroy(cusolverRfHandle_t handle);
__CUDASHIM_SOLVER cusolverRfSetMatrixFormat(cusolverRfHandle_t handle,
                                            cusolverRfMatrixFormat_t format,
                                            cusolverRfUnitDiagonal_t diagonal);
__CUDASHIM_SOLVER cusolverRfGetMatrixFormat(cusolverRfHandle_t handle,
                                            cusolverRfMatrixFormat_t *format,
                                            cusolverRfUnitDiagonal_t *diagonal);
__CUDASHIM_SOLVER cusolverRfSetNumericProperties(cusolverRfHandle_t handle, double zero,
                                                 double boost);
__CUDASHIM_SOLVER cusolverRfGetNumericProperties(cusolverRfHandle_t handle, double *zero,
                                                 double *boost);
__CUDASHIM_SOLVER cusolverRfSetAlgs(cusolverRfHandle_t handle,
                                    cusolverRfFactorization_t factorisation,
                                    cusolverRfTriangularSolve_t solution);
__CUDASHIM_SOLVER cusolverRfGetAlgs(cusolverRfHandle_t handle,
                                    cusolverRfFactorization_t *factorisation,
                                    cusolverRfTriangularSolve_t *solution);
__CUDASHIM_SOLVER cusolverRfSetResetValuesFastMode(cusolverRfHandle_t handle,
                                                   cusolverRfResetValuesFastMode_t mode);
__CUDASHIM_SOLVER cusolverRfGetResetValuesFastMode(cusolverRfHandle_t handle,
                                                   cusolverRfResetValuesFastMode_t *mode);
__CUDASHIM_SOLVER cusolverRfGetNumericBoostReport(cusolverRfHandle_t handle,
                                                  cusolverRfNumericBoostReport_t *report);

__CUDASHIM_SOLVER cusolverRfSetupHost(int n, int nnzA, int *startsA, int *columnsA, double *valuesA,
                                      int nnzL, int *startsL, int *columnsL, double *valuesL,
                                      int nnzU, int *startsU, int *columnsU, double *valuesU,
                                      int *P, int *Q, cusolverRfHandle_t handle);
__CUDASHIM_SOLVER cusolverRfSetupDevice(int n, int nnzA, int *startsA, int *columnsA,
                                        double *valuesA, int nnzL, int *startsL, int *columnsL,
                                        double *valuesL, int nnzU, int *startsU, int *columnsU,
                                        double *valuesU, int *P, int *Q, cusolverRfHandle_t handle);
__CUDASHIM_SOLVER cusolverRfResetValues(int n, int nnzA, int *startsA, int *columnsA,
                                        double *valuesA, int *P, int *Q, cusolverRfHandle_t handle);
__CUDASHIM_SOLVER cusolverRfAnalyze(cusolverRfHandle_t handle);
__CUDASHIM_SOLVER cusolverRfRefactor(cusolverRfHandle_t handle);
__CUDASHIM_SOLVER cusolverRfSolve(cusolverRfHandle_t handle, int *P, int *Q, int nrhs, double *work,
                                  int ldw, double *X, int ldx);

#endif
