/* cuBLASLt's handles and descriptors, whose attributes are tables of fields. */
#include "lt.h"

#include "../common/support.h"

#include <stdlib.h>
#include <string.h>

/* These two only choose among algorithms, and there is one. */
typedef struct {
  uint64_t workspace, implementations;
  uint32_t search, reductions, alignments[4];
  float waves;
} preference;

typedef struct {
  int32_t id, tile, splits, reduction, swizzling, option, stages;
  uint16_t inner_shape, cluster_shape;
} configuration;

typedef struct {
  size_t offset, size;
} field;
#define FIELD(Type, name) {offsetof(Type, name), sizeof((Type *)0)->name}

#define LAYOUT(attribute, name) [CUBLASLT_MATRIX_LAYOUT_##attribute] = FIELD(cs_lt_layout, name)
static const field MatrixLayout_fields[] = {LAYOUT(TYPE, type),
                                            LAYOUT(ORDER, order),
                                            LAYOUT(ROWS, rows),
                                            LAYOUT(COLS, columns),
                                            LAYOUT(LD, ld),
                                            LAYOUT(BATCH_COUNT, batches),
                                            LAYOUT(STRIDED_BATCH_OFFSET, stride)};

#define PRODUCT(attribute, name) [CUBLASLT_MATMUL_DESC_##attribute] = FIELD(cs_lt_product, name)
static const field MatmulDesc_fields[] = {PRODUCT(COMPUTE_TYPE, compute),
                                          PRODUCT(SCALE_TYPE, scale_type),
                                          PRODUCT(POINTER_MODE, pointer_mode),
                                          PRODUCT(TRANSA, a_operation),
                                          PRODUCT(TRANSB, b_operation),
                                          PRODUCT(TRANSC, c_operation),
                                          PRODUCT(FILL_MODE, fill),
                                          PRODUCT(EPILOGUE, epilogue),
                                          PRODUCT(BIAS_POINTER, bias),
                                          PRODUCT(BIAS_BATCH_STRIDE, bias_stride),
                                          PRODUCT(EPILOGUE_AUX_POINTER, aux),
                                          PRODUCT(EPILOGUE_AUX_LD, aux_ld),
                                          PRODUCT(EPILOGUE_AUX_BATCH_STRIDE, aux_stride),
                                          PRODUCT(ALPHA_VECTOR_BATCH_STRIDE, alpha_stride),
                                          PRODUCT(SM_COUNT_TARGET, processors),
                                          PRODUCT(A_SCALE_POINTER, a_scale),
                                          PRODUCT(B_SCALE_POINTER, b_scale),
                                          PRODUCT(C_SCALE_POINTER, c_scale),
                                          PRODUCT(D_SCALE_POINTER, d_scale),
                                          PRODUCT(AMAX_D_POINTER, d_largest),
                                          PRODUCT(EPILOGUE_AUX_DATA_TYPE, aux_type),
                                          PRODUCT(EPILOGUE_AUX_SCALE_POINTER, aux_scale),
                                          PRODUCT(EPILOGUE_AUX_AMAX_POINTER, aux_largest),
                                          PRODUCT(FAST_ACCUM, fast),
                                          PRODUCT(BIAS_DATA_TYPE, bias_type)};

#define PREFERENCE(attribute, name) [CUBLASLT_MATMUL_PREF_##attribute] = FIELD(preference, name)
static const field MatmulPreference_fields[] = {PREFERENCE(SEARCH_MODE, search),
                                                PREFERENCE(MAX_WORKSPACE_BYTES, workspace),
                                                PREFERENCE(REDUCTION_SCHEME_MASK, reductions),
                                                PREFERENCE(MIN_ALIGNMENT_A_BYTES, alignments[0]),
                                                PREFERENCE(MIN_ALIGNMENT_B_BYTES, alignments[1]),
                                                PREFERENCE(MIN_ALIGNMENT_C_BYTES, alignments[2]),
                                                PREFERENCE(MIN_ALIGNMENT_D_BYTES, alignments[3]),
                                                PREFERENCE(MAX_WAVES_COUNT, waves),
                                                PREFERENCE(IMPL_MASK, implementations)};

static const field MatrixTransformDesc_fields[] = {
    FIELD(cs_lt_transform, scale_type), FIELD(cs_lt_transform, pointer_mode),
    FIELD(cs_lt_transform, a_operation), FIELD(cs_lt_transform, b_operation)};

static const field MatmulAlgoConfig_fields[] = {
    FIELD(configuration, id),           FIELD(configuration, tile),
    FIELD(configuration, splits),       FIELD(configuration, reduction),
    FIELD(configuration, swizzling),    FIELD(configuration, option),
    FIELD(configuration, stages),       FIELD(configuration, inner_shape),
    FIELD(configuration, cluster_shape)};

static field field_of(const field *fields, size_t count, unsigned attribute) {
  if (attribute < count && fields[attribute].size)
    return fields[attribute];
  cs_lib_explain("cuBLASLt: attribute %u of this descriptor is not supported", attribute);
  return (field){0, 0};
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

#define ATTRIBUTES(kind, Object, ConstObject, Attribute, name)                                     \
  cublasStatus_t cublasLt##kind##SetAttribute(Object name, Attribute attribute, const void *value, \
                                              size_t size) {                                       \
    return set(name, field_of(kind##_fields, CS_COUNT(kind##_fields), attribute), value, size);    \
  }                                                                                                \
  cublasStatus_t cublasLt##kind##GetAttribute(ConstObject name, Attribute attribute, void *value,  \
                                              size_t size, size_t *written) {                      \
    return get(name, field_of(kind##_fields, CS_COUNT(kind##_fields), attribute), value, size,     \
               written);                                                                           \
  }

#define DESCRIPTOR(kind, Attribute, initial, ...)                                                  \
  cublasStatus_t cublasLt##kind##Init(cublasLt##kind##_t object, ##__VA_ARGS__) {                  \
    _Static_assert(sizeof(initial) <= sizeof *object, #kind);                                      \
    return set(object, (field){0, sizeof(initial)}, &(initial), sizeof(initial));                  \
  }                                                                                                \
  cublasStatus_t cublasLt##kind##Create(cublasLt##kind##_t *made, ##__VA_ARGS__) {                 \
    if (made)                                                                                      \
      *made = calloc(1, sizeof **made);                                                            \
    if (made && !*made)                                                                            \
      return CUBLAS_STATUS_ALLOC_FAILED;                                                           \
    return set(made ? *made : NULL, (field){0, sizeof(initial)}, &(initial), sizeof(initial));     \
  }                                                                                                \
  cublasStatus_t cublasLt##kind##Destroy(cublasLt##kind##_t object) {                              \
    free(object);                                                                                  \
    return CUBLAS_STATUS_SUCCESS;                                                                  \
  }                                                                                                \
  ATTRIBUTES(kind, cublasLt##kind##_t, cublasLt##kind##_t, Attribute, object)

DESCRIPTOR(MatrixLayout, cublasLtMatrixLayoutAttribute_t,
           ((cs_lt_layout){.type = type, .batches = 1, .rows = rows, .columns = columns, .ld = ld}),
           cudaDataType type, uint64_t rows, uint64_t columns, int64_t ld)
DESCRIPTOR(MatmulDesc, cublasLtMatmulDescAttributes_t,
           ((cs_lt_product){.compute = compute,
                            .scale_type = scaleType,
                            .fill = CUBLAS_FILL_MODE_FULL,
                            .epilogue = CUBLASLT_EPILOGUE_DEFAULT,
                            .bias_type = -1,
                            .aux_type = -1}),
           cublasComputeType_t compute, cudaDataType scaleType)
DESCRIPTOR(MatmulPreference, cublasLtMatmulPreferenceAttributes_t,
           ((preference){.implementations = UINT64_MAX,
                         .reductions = CUBLASLT_REDUCTION_SCHEME_MASK,
                         .alignments = {256, 256, 256, 256}}))
DESCRIPTOR(MatrixTransformDesc, cublasLtMatrixTransformDescAttributes_t,
           ((cs_lt_transform){.scale_type = scaleType}), cudaDataType scaleType)
ATTRIBUTES(MatmulAlgoConfig, cublasLtMatmulAlgo_t *, const cublasLtMatmulAlgo_t *,
           cublasLtMatmulAlgoConfigAttributes_t, algorithm)

/* As in cuBLAS, an ordinary handle serves as one of these. */
cublasStatus_t cublasLtCreate(cublasLtHandle_t *handle) {
  return cublasCreate_v2((cublasHandle_t *)handle);
}
cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  return cublasDestroy_v2((cublasHandle_t)handle);
}
cublasStatus_t cublasLtGetProperty(libraryPropertyType type, int *value) {
  return cublasGetProperty(type, value);
}
size_t cublasLtGetVersion(void) { return CUBLAS_VERSION; }
size_t cublasLtGetCudartVersion(void) { return CUDART_VERSION; }
const char *cublasLtGetStatusName(cublasStatus_t status) { return cublasGetStatusName(status); }
const char *cublasLtGetStatusString(cublasStatus_t status) { return cublasGetStatusString(status); }
