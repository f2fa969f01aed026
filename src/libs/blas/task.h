/* The operations that the routines are made of. */
#ifndef CUDASHIM_LIBS_BLAS_TASK_H
#define CUDASHIM_LIBS_BLAS_TASK_H

#include "matrix.h"

struct cublasContext {
  cudaStream_t stream;
  cublasPointerMode_t pointer_mode;
  cublasAtomicsMode_t atomics_mode;
  cublasMath_t math_mode;
};

typedef struct {
  double re, im;
  const void *on_device; /* if not null, the value is there instead */
  cudaDataType type;
  bool conjugated, invalid;
} cs_scalar;

#define CS_ONE ((cs_scalar){.re = 1})

/* A routine's alpha or beta, according to the handle's pointer mode. */
cs_scalar cs_scalar_at(cublasHandle_t handle, const void *pointer, cudaDataType type);
cs_scalar cs_host_scalar(const void *pointer, cudaDataType type);
/* False for a value on the device, which the host cannot know. */
bool cs_scalar_is(cs_scalar scalar, double value);

/* What is left zero is absent: a scalar is then 0, and `batches` is taken as 1. The size of the
 * work is C's, and it is computed in C's working type. */
typedef struct {
  cublasHandle_t handle;
  cs_matrix a, b, c, scratch;
  cs_scalar alpha, beta;
  int batches, mode;

  int *info; /* for the kernels of factor.cl: an entry for each matrix, on the device */
  /* batch.c sets the rest. */
  const char *kernel;
  bool by_strips;
  int team;
  size_t stage_bytes;
  /* For a kernel that takes more than OPERANDS. */
  const char *options;
  const cudashimArg *arguments;
  unsigned argument_count;
} cs_task;

/* C' = B' A' is the same product. */
cs_task cs_transposed(cs_task task);

/* Whether a _64 routine's sizes are within int. Otherwise it says so on stderr. */
bool cs_sizes_fit(const int64_t *sizes, size_t count);
/* The status for a task's handle, sizes and scalars. */
cublasStatus_t cs_check(const cs_task *task);
/* Whether the operand's allocation holds all of it. Otherwise it says so on stderr. */
bool cs_fits(const cs_matrix *a, int batches);

/* Runs a kernel over m x n elements. It checks nothing. */
cublasStatus_t cs_launch(const cs_task *task, const char *kernel, cudaDataType working, int m,
                         int n, dim3 grid, dim3 block);
/* Likewise, with a work-item for each element of C. */
cublasStatus_t cs_launch_over_c(const cs_task *task, const char *kernel);

/* Dense matrices that live in stream order. Releasing one that was never made does nothing. */
cublasStatus_t cs_temporary(cublasHandle_t handle, cs_matrix *made, cudaDataType type, int rows,
                            int columns, int batches);
cublasStatus_t cs_temporary_copy(cublasHandle_t handle, cs_matrix *made, cs_matrix source,
                                 cudaDataType type, int batches);
void cs_release(cublasHandle_t handle, const cs_matrix *temporary);

/* Copies between any two kinds of memory, in stream order, and waits. */
cublasStatus_t cs_transfer(cublasHandle_t handle, void *to, const void *from, size_t size);

/* C = alpha A + beta B, or as `mode` says. */
cublasStatus_t cs_combine(cs_task task);
cublasStatus_t cs_copy(cublasHandle_t handle, cs_matrix from, cs_matrix to);
/* The result goes where the pointer mode says. */
cublasStatus_t cs_dot(cublasHandle_t handle, cs_matrix x, cs_matrix y, void *result,
                      cudaDataType type);
/* C = alpha A B + beta C. */
cublasStatus_t cs_multiply(cs_task task);
/* C = alpha A^-1 C, for a triangular A. */
cublasStatus_t cs_solve(cs_task task);

/* The type of alpha and beta for a compute type, if it can serve these operands. */
cublasStatus_t cs_scalar_type(int compute, cudaDataType a, cudaDataType b, cudaDataType c,
                              cudaDataType *type);

#endif
