/* What cuBLASLt's descriptors hold. */
#ifndef CUDASHIM_LIBS_BLAS_LT_H
#define CUDASHIM_LIBS_BLAS_LT_H

#include <cublasLt.h>

#define CS_OVERLAY __attribute__((may_alias))

typedef struct CS_OVERLAY {
  int32_t type, order, batches;
  uint64_t rows, columns;
  int64_t ld, stride;
} cs_lt_layout;

typedef struct CS_OVERLAY {
  int32_t compute, scale_type, pointer_mode, a_operation, b_operation, c_operation, fill;
  int32_t epilogue, bias_type, aux_type, processors;
  int8_t fast;
  void *bias, *aux, *a_scale, *b_scale, *c_scale, *d_scale, *aux_scale, *d_largest, *aux_largest;
  int64_t bias_stride, aux_ld, aux_stride, alpha_stride;
} cs_lt_product;

typedef struct CS_OVERLAY {
  int32_t scale_type, pointer_mode, a_operation, b_operation;
} cs_lt_transform;

#endif
