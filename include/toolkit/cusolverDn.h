/* cuSOLVER's dense factorisations, symmetric eigenvalues and singular values. Link with -lcusolver.
 * The routines are listed in cudashim/blas/solver.def and spectra.def. */
#ifndef CUSOLVERDN_H_
#define CUSOLVERDN_H_

#include <cublas_v2.h>
#include <cusolver_common.h>
#include <stdio.h>

typedef struct cusolverDnContext *cusolverDnHandle_t;
typedef struct cusolverDnParams *cusolverDnParams_t;
typedef struct syevjInfo *syevjInfo_t;
typedef struct gesvdjInfo *gesvdjInfo_t;
typedef enum { CUSOLVERDN_GETRF, CUSOLVERDN_POTRF } cusolverDnFunction_t;

__CUDASHIM_SOLVER cusolverDnCreate(cusolverDnHandle_t *handle);
__CUDASHIM_SOLVER cusolverDnDestroy(cusolverDnHandle_t handle);
__CUDASHIM_SOLVER cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream);
__CUDASHIM_SOLVER cusolverDnGetStream(cusolverDnHandle_t handle, cudaStream_t *stream);

#define _ROUTINE(name, parameters, work) __CUDASHIM_SOLVER name parameters;
#define __CUDASHIM_BLAS_LIST "solver.def"
#include <cudashim/blas/types.def>
#define __CUDASHIM_BLAS_LIST "spectra.def"
#include <cudashim/blas/types.def>
#undef _ROUTINE

#endif
