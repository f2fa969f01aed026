/* Factorisations of one matrix of any size, with checked arguments. `info` is on the device. */
#ifndef CUDASHIM_LIBS_SOLVER_BLOCKED_H
#define CUDASHIM_LIBS_SOLVER_BLOCKED_H

#include "../blas/lapack.h"

/* `lower` is a lower triangle. */
cublasStatus_t cs_blocked_cholesky(cublasHandle_t handle, cs_matrix lower, int *info);
cublasStatus_t cs_blocked_lu(cublasHandle_t handle, cs_matrix a, cs_matrix pivots, int *info);
cublasStatus_t cs_blocked_qr(cublasHandle_t handle, cs_matrix a, cs_matrix taus);

/* C = Q^H C with CS_FORWARD, or Q C with CS_BACKWARD. */
cublasStatus_t cs_apply_q(cublasHandle_t handle, int mode, cs_matrix reflectors, cs_matrix taus,
                          cs_matrix c);

#endif
