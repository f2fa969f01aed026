/* The plane rotations, for routines.def. The rest of level 1 is the public Ex routines. */
#ifndef CUDASHIM_LIBS_BLAS_LEVEL1_H
#define CUDASHIM_LIBS_BLAS_LEVEL1_H

#include "task.h"

cublasStatus_t cs_rot(cublasHandle_t handle, cs_matrix x, cs_matrix y, const void *c,
                      cudaDataType c_type, const void *s, cudaDataType s_type);
cublasStatus_t cs_rotm(cublasHandle_t handle, cs_matrix x, cs_matrix y, const void *parameters);
cublasStatus_t cs_rotg(cublasHandle_t handle, cudaDataType type, cudaDataType real, void *a,
                       void *b, void *c, void *s);
cublasStatus_t cs_rotmg(cublasHandle_t handle, cudaDataType type, void *d1, void *d2, void *x1,
                        const void *y1, void *parameters);

#endif
