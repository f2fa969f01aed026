/* Batches whose matrices are found through arrays of pointers, and the kernels of factor.cl. */
#ifndef CUDASHIM_LIBS_BLAS_BATCH_H
#define CUDASHIM_LIBS_BLAS_BATCH_H

#include "task.h"

/* Marks an operand whose `data` is an array of pointers in device memory. */
cs_matrix cs_pointed(cs_matrix a);

/* Waits for the stream, reads such arrays, and does the task as strided batches. */
cublasStatus_t cs_in_runs(cs_task task, cublasStatus_t (*operation)(cs_task));

/* Runs a kernel of factor.cl over C. Unlike elsewhere, no batches means no work. */
cublasStatus_t cs_factor(cs_task task, const char *kernel);
/* Likewise for the kernels that treat C's columns apart. */
cublasStatus_t cs_for_columns(cs_task task, const char *kernel);

/* Exchanges C's rows as the pivots in B say, if there are any. */
cublasStatus_t cs_exchange_rows(cs_task task);

/* C = A^-1 C, where A holds the factors of an LU decomposition, perhaps transposed, and B their
 * pivots or null. `solve` does each triangle. */
cublasStatus_t cs_solve_lu(cs_task task, bool transposed, cublasStatus_t (*solve)(cs_task));
/* C = alpha A^-1 C for a batch of triangles. */
cublasStatus_t cs_solve_each(cs_task task);

#endif
