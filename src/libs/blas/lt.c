/* cuBLASLt: descriptors, whose attributes are tables of fields, and the product that they describe.
 * An epilogue is applied in further passes over a temporary, which keeps the working precision. */
#include "task.h"

#include "../common/support.h"

#include <cublasLt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct cublasLtMatrixLayout_st {
  int32_t type, order, batches;
  uint64_t rows, columns;
  int64_t ld, stride;
};

struct cublasLtMatmulDesc_st {
  int32_t compute, scale_type, pointer_mode, a_operation, b_operation, epilogue, bias_type;
  void *bias, *aux;
  int64_t bias_stride, aux_ld, aux_stride;
};

struct cublasLtMatmulPreference_st {
  uint64_t workspace;
  uint32_t alignments[4];
};

typedef struct {
  size_t offset, size;
} field;
#define FIELD(kind, name)                                                                          \
  {offsetof(struct cublasLt##kind##_st, name), sizeof((struct cublasLt##kind##_st *)0)->name}

static const field MatrixLayout_fields[] = {
    [CUBLASLT_MATRIX_LAYOUT_TYPE] = FIELD(MatrixLayout, type),
    [CUBLASLT_MATRIX_LAYOUT_ORDER] = FIELD(MatrixLayout, order),
    [CUBLASLT_MATRIX_LAYOUT_ROWS] = FIELD(MatrixLayout, rows),
    [CUBLASLT_MATRIX_LAYOUT_COLS] = FIELD(MatrixLayout, columns),
    [CUBLASLT_MATRIX_LAYOUT_LD] = FIELD(MatrixLayout, ld),
    [CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT] = FIELD(MatrixLayout, batches),
    [CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET] = FIELD(MatrixLayout, stride),
};

static const field MatmulDesc_fields[] = {
    [CUBLASLT_MATMUL_DESC_COMPUTE_TYPE] = FIELD(MatmulDesc, compute),
    [CUBLASLT_MATMUL_DESC_SCALE_TYPE] = FIELD(MatmulDesc, scale_type),
    [CUBLASLT_MATMUL_DESC_POINTER_MODE] = FIELD(MatmulDesc, pointer_mode),
    [CUBLASLT_MATMUL_DESC_TRANSA] = FIELD(MatmulDesc, a_operation),
    [CUBLASLT_MATMUL_DESC_TRANSB] = FIELD(MatmulDesc, b_operation),
    [CUBLASLT_MATMUL_DESC_EPILOGUE] = FIELD(MatmulDesc, epilogue),
    [CUBLASLT_MATMUL_DESC_BIAS_POINTER] = FIELD(MatmulDesc, bias),
    [CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE] = FIELD(MatmulDesc, bias_stride),
    [CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER] = FIELD(MatmulDesc, aux),
    [CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD] = FIELD(MatmulDesc, aux_ld),
    [CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE] = FIELD(MatmulDesc, aux_stride),
    [CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE] = FIELD(MatmulDesc, bias_type),
};

static const field MatmulPreference_fields[] = {
    [CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES] = FIELD(MatmulPreference, workspace),
    [CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES] = FIELD(MatmulPreference, alignments[0]),
    [CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES] = FIELD(MatmulPreference, alignments[1]),
    [CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES] = FIELD(MatmulPreference, alignments[2]),
    [CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES] = FIELD(MatmulPreference, alignments[3]),
};

static field field_of(const field *fields, size_t count, unsigned attribute) {
  return attribute < count ? fields[attribute] : (field){0, 0};
}

static cublasStatus_t set(void *object, field at, const void *value, size_t size) {
  if (!at.size)
    return CUBLAS_STATUS_NOT_SUPPORTED;
  if (!object || !value || size != at.size)
    return CUBLAS_STATUS_INVALID_VALUE;
  memcpy((char *)object + at.offset, value, size);
  return CUBLAS_STATUS_SUCCESS;
}

/* A size of 0 asks for the size. */
static cublasStatus_t get(const void *object, field at, void *value, size_t size, size_t *written) {
  if (!at.size)
    return CUBLAS_STATUS_NOT_SUPPORTED;
  if (!object || (size ? !value || size != at.size : !written))
    return CUBLAS_STATUS_INVALID_VALUE;
  if (size)
    memcpy(value, (const char *)object + at.offset, size);
  if (written)
    *written = at.size;
  return CUBLAS_STATUS_SUCCESS;
}

#define DESCRIPTOR(kind, attributes)                                                               \
  static cublasStatus_t create_##kind(cublasLt##kind##_t *made,                                    \
                                      struct cublasLt##kind##_st value) {                          \
    if (!made)                                                                                     \
      return CUBLAS_STATUS_INVALID_VALUE;                                                          \
    *made = malloc(sizeof value);                                                                  \
    if (!*made)                                                                                    \
      return CUBLAS_STATUS_ALLOC_FAILED;                                                           \
    **made = value;                                                                                \
    return CUBLAS_STATUS_SUCCESS;                                                                  \
  }                                                                                                \
  cublasStatus_t cublasLt##kind##Destroy(cublasLt##kind##_t object) {                              \
    free(object);                                                                                  \
    return CUBLAS_STATUS_SUCCESS;                                                                  \
  }                                                                                                \
  cublasStatus_t cublasLt##kind##SetAttribute(cublasLt##kind##_t object, attributes attribute,     \
                                              const void *value, size_t size) {                    \
    return set(object, field_of(kind##_fields, CS_COUNT(kind##_fields), attribute), value, size);  \
  }                                                                                                \
  cublasStatus_t cublasLt##kind##GetAttribute(cublasLt##kind##_t object, attributes attribute,     \
                                              void *value, size_t size, size_t *written) {         \
    return get(object, field_of(kind##_fields, CS_COUNT(kind##_fields), attribute), value, size,   \
               written);                                                                           \
  }

DESCRIPTOR(MatrixLayout, cublasLtMatrixLayoutAttribute_t)
DESCRIPTOR(MatmulDesc, cublasLtMatmulDescAttributes_t)
DESCRIPTOR(MatmulPreference, cublasLtMatmulPreferenceAttributes_t)

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t *layout, cudaDataType type,
                                          uint64_t rows, uint64_t columns, int64_t ld) {
  return create_MatrixLayout(
      layout, (struct cublasLtMatrixLayout_st){
                  .type = type, .batches = 1, .rows = rows, .columns = columns, .ld = ld});
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t *product, cublasComputeType_t compute,
                                        cudaDataType scaleType) {
  return create_MatmulDesc(product,
                           (struct cublasLtMatmulDesc_st){.compute = compute,
                                                          .scale_type = scaleType,
                                                          .epilogue = CUBLASLT_EPILOGUE_DEFAULT,
                                                          .bias_type = -1});
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t *preference) {
  return create_MatmulPreference(preference,
                                 (struct cublasLtMatmulPreference_st){0, {256, 256, 256, 256}});
}

/* As in cuBLAS, an ordinary handle serves as one of these. */
cublasStatus_t cublasLtCreate(cublasLtHandle_t *handle) {
  return cublasCreate_v2((cublasHandle_t *)handle);
}
cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  return cublasDestroy_v2((cublasHandle_t)handle);
}
size_t cublasLtGetVersion(void) { return CUBLAS_VERSION; }

static cs_matrix matrix_of(const void *data, cublasLtMatrixLayout_t layout, int operation) {
  const cublasOperation_t order = layout->order == CUBLASLT_ORDER_ROW ? CUBLAS_OP_T : CUBLAS_OP_N;
  cs_matrix a = cs_operand(data, layout->type, order, (int)layout->rows, (int)layout->columns,
                           (int)layout->ld);
  a.invalid |= (layout->rows | layout->columns | (uint64_t)layout->ld) > INT_MAX ||
               (uint32_t)layout->order > CUBLASLT_ORDER_ROW;
  return cs_op(cs_strided(a, layout->stride), operation);
}

static bool has(cublasLtMatmulDesc_t product, cublasLtEpilogue_t part) {
  return (product->epilogue & part) == part;
}

static cublasStatus_t check_product(cublasLtHandle_t handle, cublasLtMatmulDesc_t product,
                                    cublasLtMatrixLayout_t a_layout,
                                    cublasLtMatrixLayout_t b_layout,
                                    cublasLtMatrixLayout_t c_layout,
                                    cublasLtMatrixLayout_t d_layout) {
  if (!handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  if (!product || !a_layout || !b_layout || !c_layout || !d_layout)
    return CUBLAS_STATUS_INVALID_VALUE;
  const cs_matrix a = matrix_of(NULL, a_layout, product->a_operation),
                  b = matrix_of(NULL, b_layout, product->b_operation);
  const cs_matrix c = matrix_of(NULL, c_layout, CUBLAS_OP_N),
                  d = matrix_of(NULL, d_layout, CUBLAS_OP_N);
  if (a.invalid || b.invalid || c.invalid || d.invalid || a.columns != b.rows || a.rows != d.rows ||
      b.columns != d.columns || c.rows != d.rows || c.columns != d.columns ||
      d_layout->batches < 1 || a_layout->batches != d_layout->batches ||
      b_layout->batches != d_layout->batches || c_layout->batches != d_layout->batches)
    return CUBLAS_STATUS_INVALID_VALUE;

  cudaDataType type;
  cublasStatus_t status =
      cs_scalar_type(product->compute, a.view.type, b.view.type, d.view.type, &type);
  if (status)
    return status;
  const int activation = product->epilogue & ~CUBLASLT_EPILOGUE_BIAS;
  const bool known = activation == 0 || activation == CUBLASLT_EPILOGUE_RELU ||
                     activation == CUBLASLT_EPILOGUE_GELU ||
                     activation == CUBLASLT_EPILOGUE_GELU_AUX;
  const bool plain = product->epilogue == CUBLASLT_EPILOGUE_DEFAULT;
  if (product->scale_type == (int)type && c.view.type == d.view.type &&
      (uint32_t)product->pointer_mode <= CUBLASLT_POINTER_MODE_DEVICE &&
      (plain || (known && !cs_is_complex(type) && type != CUDA_R_32I)) &&
      (product->bias_type < 0 || cs_working_type(product->bias_type) == cs_working_type(type)))
    return CUBLAS_STATUS_SUCCESS;
  cs_lib_explain("cuBLASLt: epilogue %d is not supported with these types and this pointer mode",
                 product->epilogue);
  return CUBLAS_STATUS_NOT_SUPPORTED;
}

cublasStatus_t
cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t product,
                               cublasLtMatrixLayout_t aLayout, cublasLtMatrixLayout_t bLayout,
                               cublasLtMatrixLayout_t cLayout, cublasLtMatrixLayout_t dLayout,
                               cublasLtMatmulPreference_t preference, int wanted,
                               cublasLtMatmulHeuristicResult_t results[], int *found) {
  if (!preference || wanted < 1 || !results || !found)
    return CUBLAS_STATUS_INVALID_VALUE;
  const cublasStatus_t status = check_product(handle, product, aLayout, bLayout, cLayout, dLayout);
  results[0] = (cublasLtMatmulHeuristicResult_t){.state = status, .wavesCount = 1};
  *found = !status;
  return status;
}

/* D = activation(alpha A B + beta C + bias), for a task that names A, B and C. */
static cublasStatus_t multiply_with_epilogue(cs_task task, cublasLtMatmulDesc_t product,
                                             cs_matrix d) {
  cs_matrix sum;
  cublasStatus_t status = cs_temporary(task.handle, &sum, cs_working_type(d.view.type), d.rows,
                                       d.columns, task.batches);
  const cs_task pass = {
      .handle = task.handle, .alpha = CS_ONE, .a = sum, .c = sum, .batches = task.batches};
  cs_task first = task, add_c = pass, add_bias = pass, keep = pass, last = pass;
  first.beta = (cs_scalar){0}, first.c = sum;
  add_c.beta = task.beta, add_c.b = task.c;
  const cudaDataType bias_type = product->bias_type < 0 ? d.view.type : product->bias_type;
  add_bias.beta = CS_ONE;
  add_bias.b = cs_strided(cs_repeated(cs_vector(product->bias, bias_type, d.rows, 1), d.columns),
                          product->bias_stride);
  keep.c = cs_strided(cs_dense(product->aux, d.view.type, d.rows, d.columns, (int)product->aux_ld),
                      product->aux_stride);
  last.c = d;
  last.mode = has(product, CUBLASLT_EPILOGUE_RELU)   ? CS_RELU
              : has(product, CUBLASLT_EPILOGUE_GELU) ? CS_GELU
                                                     : CS_SUM;

  if (!status)
    status = cs_multiply(first);
  if (!status && !cs_scalar_is(task.beta, 0))
    status = cs_combine(add_c);
  if (!status && has(product, CUBLASLT_EPILOGUE_BIAS))
    status = cs_combine(add_bias);
  if (!status && has(product, CUBLASLT_EPILOGUE_GELU_AUX))
    status = cs_combine(keep);
  if (!status)
    status = cs_combine(last);
  cs_release(task.handle, &sum);
  return status;
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t product,
                              const void *alpha, const void *A, cublasLtMatrixLayout_t aLayout,
                              const void *B, cublasLtMatrixLayout_t bLayout, const void *beta,
                              const void *C, cublasLtMatrixLayout_t cLayout, void *D,
                              cublasLtMatrixLayout_t dLayout, const cublasLtMatmulAlgo_t *algorithm,
                              void *workspace, size_t workspaceSize, cudaStream_t stream) {
  (void)algorithm, (void)workspace, (void)workspaceSize;
  const cublasStatus_t status = check_product(handle, product, aLayout, bLayout, cLayout, dLayout);
  if (status || dLayout->rows == 0 || dLayout->columns == 0)
    return status;
  struct cublasContext call = {.stream = stream, .pointer_mode = product->pointer_mode};
  cs_task task = {.handle = &call,
                  .alpha = cs_scalar_at(&call, alpha, product->scale_type),
                  .a = matrix_of(A, aLayout, product->a_operation),
                  .b = matrix_of(B, bLayout, product->b_operation),
                  .beta = cs_scalar_at(&call, beta, product->scale_type),
                  .c = matrix_of(C, cLayout, CUBLAS_OP_N),
                  .batches = dLayout->batches};
  const cs_matrix d = matrix_of(D, dLayout, CUBLAS_OP_N);
  const bool in_place = C == D && cLayout->order == dLayout->order && cLayout->ld == dLayout->ld &&
                        cLayout->stride == dLayout->stride;
  if (product->epilogue != CUBLASLT_EPILOGUE_DEFAULT || !(in_place || cs_scalar_is(task.beta, 0)))
    return multiply_with_epilogue(task, product, d);
  task.c = d;
  return cs_multiply(task);
}
