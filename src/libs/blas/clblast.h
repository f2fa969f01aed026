/* Large matrix products, on CLBlast. */
#ifndef CUDASHIM_LIBS_BLAS_CLBLAST_H
#define CUDASHIM_LIBS_BLAS_CLBLAST_H

#include "task.h"

/* Whether CLBlast can read a batch of the operand as it lies, in that type. */
bool cs_clblast_reads(const cs_matrix *a, cudaDataType type, int batches);
bool cs_clblast_writes(const cs_matrix *c, cudaDataType type, int batches);

/* For a checked task whose operands CLBlast takes, and whose scalars are on the host. */
cublasStatus_t cs_clblast_multiply(const cs_task *task);

#endif
