/* Factorisations of one matrix of any size, with checked arguments, and not empty. `info` is on the
 * device. */
#ifndef CUDASHIM_LIBS_SOLVER_BLOCKED_H
#define CUDASHIM_LIBS_SOLVER_BLOCKED_H

#include "../blas/lapack.h"

/* `lower` is a lower triangle. */
cublasStatus_t cs_blocked_cholesky(cublasHandle_t handle, cs_matrix lower, int *info);
cublasStatus_t cs_blocked_lu(cublasHandle_t handle, cs_matrix a, cs_matrix pivots, int *info);
cublasStatus_t cs_blocked_qr(cublasHandle_t handle, cs_matrix a, cs_matrix taus);

/* Multiplies C by Q or Q^H, from either side. */
cublasStatus_t cs_apply_q(cublasHandle_t handle, bool right, bool adjoint, cs_matrix reflectors,
                          cs_matrix taus, cs_matrix c);
/* Replaces the reflectors, of which there are as many as `taus`, by Q's first columns. */
cublasStatus_t cs_form_q(cublasHandle_t handle, cs_matrix a, cs_matrix taus);

#endif
