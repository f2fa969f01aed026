/* The library's own kernels for large products. Unlike CLBlast's they read operands where they lie,
 * take scalars from the device, skip what a triangle does not store, and can be captured. */
#ifndef CUDASHIM_LIBS_BLAS_TILES_H
#define CUDASHIM_LIBS_BLAS_TILES_H

#include "task.h"

/* Each predicate says whether the product after it can take a checked operand as it is. */
bool cs_tiles_read(const cs_matrix *a, cudaDataType type, int batches);
bool cs_tiles_write(const cs_matrix *c, cudaDataType type, int batches);
cublasStatus_t cs_tiles_multiply(const cs_task *task);

/* On tensor cores, for halves or bfloat16. */
bool cs_tensor_reads(const cs_matrix *a, cudaDataType type, int batches);
bool cs_tensor_writes(const cs_matrix *c, cudaDataType type, int batches);
cublasStatus_t cs_tensor_multiply(const cs_task *task);

#endif
