/* cuSOLVER's sparse direct solvers and orderings. Link with -lcusolver. The solvers are listed in
 * cudashim/blas/sparse_solver.def. */
#ifndef CUSOLVERSP_H_
#define CUSOLVERSP_H_

#include <cublas_v2.h>
#include <cusolver_common.h>
#include <cusparse.h>

typedef struct cusolverSpContext *cusolverSpHandle_t;
typedef struct csrqrInfo *csrqrInfo_t;

__CUDASHIM_SOLVER cusolverSpCreate(cusolverSpHandle_t *handle);
__CUDASHIM_SOLVER cusolverSpDestroy(cusolverSpHandle_t handle);
__CUDASHIM_SOLVER cusolverSpSetStream(cusolverSpHandle_t handle, cudaStream_t stream);
__CUDASHIM_SOLVER cusolverSpGetStream(cusolverSpHandle_t handle, cudaStream_t *stream);

#define _PATTERN cusparseMatDescr_t settings, const int *starts, const int *columns
__CUDASHIM_SOLVER cusolverSpXcsrissymHost(cusolverSpHandle_t handle, int n, int nnz,
                                          cusparseMatDescr_t settings, const int *starts,
                                          const int *ends, const int *columns, int *symmetric);
__CUDASHIM_SOLVER cusolverSpXcsrsymrcmHost(cusolverSpHandle_t handle, int n, int nnz, _PATTERN,
                                           int *p);
/* These three all give the approximate minimum degree ordering. */
__CUDASHIM_SOLVER cusolverSpXcsrsymamdHost(cusolverSpHandle_t handle, int n, int nnz, _PATTERN,
                                           int *p);
__CUDASHIM_SOLVER cusolverSpXcsrsymmdqHost(cusolverSpHandle_t handle, int n, int nnz, _PATTERN,
                                           int *p);
__CUDASHIM_SOLVER cusolverSpXcsrmetisndHost(cusolverSpHandle_t handle, int n, int nnz, _PATTERN,
                                            const int64_t *options, int *p);
__CUDASHIM_SOLVER cusolverSpXcsrperm_bufferSizeHost(cusolverSpHandle_t handle, int m, int n,
                                                    int nnz, _PATTERN, const int *p, const int *q,
                                                    size_t *size);
__CUDASHIM_SOLVER cusolverSpXcsrpermHost(cusolverSpHandle_t handle, int m, int n, int nnz,
                                         cusparseMatDescr_t settings, int *starts, int *columns,
                                         const int *p, const int *q, int *map, void *buffer);
#undef _PATTERN

#define _ROUTINE(name, parameters, work) __CUDASHIM_SOLVER name parameters;
#define _PLAIN 1
#define _PREVIEW 0
#define __CUDASHIM_BLAS_LIST "sparse_solver.def"
#include <cudashim/blas/types.def>
#undef _ROUTINE
#undef _PLAIN
#undef _PREVIEW

#endif
