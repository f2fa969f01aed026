/* cuBLAS's batched factorisations, for any of the four types. Matrices are arrays of pointers. */
#ifndef CUDASHIM_LIBS_BLAS_LAPACK_H
#define CUDASHIM_LIBS_BLAS_LAPACK_H

#include "batch.h"

/* The pivots of each matrix in a batch, or no operand if they are null. */
cs_matrix cs_pivots(const int *pivots, int count);

/* LAPACK's `info` for bad arguments: minus the place of the first that is true in `bad`. */
int cs_first_bad(const bool *bad, size_t count);
#define CS_FIRST_BAD(...)                                                                          \
  cs_first_bad((const bool[]){__VA_ARGS__}, sizeof((const bool[]){__VA_ARGS__}) / sizeof(bool))
/* Whether a dense matrix's leading dimension is too small. */
bool cs_is_short(cs_matrix a);
/* That `info` for getrs, whose arguments are the same in cuBLAS and cuSOLVER. */
int cs_getrs_verdict(cublasOperation_t operation, cs_matrix a, cs_matrix b);
/* How many pivots or reflectors a factorisation has. */
int cs_steps(cs_matrix a);

cublasStatus_t cs_getrf(cublasHandle_t handle, cs_matrix a, int *pivots, int *infos, int count);
cublasStatus_t cs_getrs(cublasHandle_t handle, cublasOperation_t operation, cs_matrix a,
                        const int *pivots, cs_matrix b, int *info, int count);
cublasStatus_t cs_getri(cublasHandle_t handle, cs_matrix a, const int *pivots, cs_matrix inverse,
                        int *infos, int count);
cublasStatus_t cs_matinv(cublasHandle_t handle, cs_matrix a, cs_matrix inverse, int *infos,
                         int count);
cublasStatus_t cs_geqrf(cublasHandle_t handle, cs_matrix a, const void *taus, int *info, int count);
cublasStatus_t cs_gels(cublasHandle_t handle, cublasOperation_t operation, cs_matrix a, cs_matrix c,
                       int *info, int *infos, int count);

#endif
