/* The steps of blocked.h, each as one call of the host's LAPACK, for cs_on_host. */
#ifndef CUDASHIM_LIBS_SOLVER_HOST_LAPACK_H
#define CUDASHIM_LIBS_SOLVER_HOST_LAPACK_H

#include "../blas/host.h"

/* Each changes C. B holds the pivots or the reflectors' factors, and A the reflectors. */
void cs_host_cholesky(const cs_task *task);
void cs_host_lu(const cs_task *task);

/* These need scratch memory, which they find before they enqueue their work. */
cublasStatus_t cs_host_qr(cs_task task);
cublasStatus_t cs_host_apply_q(cs_task task, bool right, bool adjoint);
cublasStatus_t cs_host_form_q(cs_task task);

#endif
