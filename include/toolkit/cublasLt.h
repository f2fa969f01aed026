/* cuBLASLt's matrix product, with its epilogues and scales, and its change of layout. Link with
 * -lcublasLt. */
#ifndef CUBLASLT_H_
#define CUBLASLT_H_

#include <cublas_api.h>

typedef struct cublasLtContext *cublasLtHandle_t;
/* There is one algorithm, and it needs no workspace. */
typedef struct {
  uint64_t data[8];
} cublasLtMatmulAlgo_t;

typedef struct {
  cublasLtMatmulAlgo_t algo;
  size_t workspaceSize;
  cublasStatus_t state;
  float wavesCount;
  int reserved[4];
} cublasLtMatmulHeuristicResult_t;

/* The tiled orders, which are for integer tensor cores, give CUBLAS_STATUS_NOT_SUPPORTED. */
typedef enum {
  CUBLASLT_ORDER_COL,
  CUBLASLT_ORDER_ROW,
  CUBLASLT_ORDER_COL32,
  CUBLASLT_ORDER_COL4_4R2_8C,
  CUBLASLT_ORDER_COL32_2R_4R4
} cublasLtOrder_t;

typedef enum {
  CUBLASLT_POINTER_MODE_HOST,
  CUBLASLT_POINTER_MODE_DEVICE,
  CUBLASLT_POINTER_MODE_DEVICE_VECTOR,
  CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO,
  CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST
} cublasLtPointerMode_t;

typedef enum {
  CUBLASLT_REDUCTION_SCHEME_NONE = 0,
  CUBLASLT_REDUCTION_SCHEME_INPLACE = 1,
  CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE = 2,
  CUBLASLT_REDUCTION_SCHEME_OUTPUT_TYPE = 4,
  CUBLASLT_REDUCTION_SCHEME_MASK = 7
} cublasLtReductionScheme_t;

typedef enum {
  CUBLASLT_SEARCH_BEST_FIT,
  CUBLASLT_SEARCH_LIMITED_BY_ALGO_ID
} cublasLtMatmulSearch_t;
typedef enum { CUBLASLT_MATMUL_TILE_UNDEFINED } cublasLtMatmulTile_t;
typedef enum { CUBLASLT_MATMUL_STAGES_UNDEFINED } cublasLtMatmulStages_t;

typedef enum {
  CUBLASLT_EPILOGUE_DEFAULT = 1,
  CUBLASLT_EPILOGUE_RELU = 2,
  CUBLASLT_EPILOGUE_BIAS = 4,
  CUBLASLT_EPILOGUE_RELU_BIAS = 6,
  CUBLASLT_EPILOGUE_GELU = 32,
  CUBLASLT_EPILOGUE_GELU_BIAS = 36,
  CUBLASLT_EPILOGUE_RELU_AUX = 130,
  CUBLASLT_EPILOGUE_RELU_AUX_BIAS = 134,
  CUBLASLT_EPILOGUE_DRELU = 136,
  CUBLASLT_EPILOGUE_DRELU_BGRAD = 152,
  CUBLASLT_EPILOGUE_GELU_AUX = 160,
  CUBLASLT_EPILOGUE_GELU_AUX_BIAS = 164,
  CUBLASLT_EPILOGUE_DGELU = 192,
  CUBLASLT_EPILOGUE_DGELU_BGRAD = 208,
  CUBLASLT_EPILOGUE_BGRADA = 256,
  CUBLASLT_EPILOGUE_BGRADB = 512
} cublasLtEpilogue_t;

typedef enum {
  CUBLASLT_MATRIX_LAYOUT_TYPE,
  CUBLASLT_MATRIX_LAYOUT_ORDER,
  CUBLASLT_MATRIX_LAYOUT_ROWS,
  CUBLASLT_MATRIX_LAYOUT_COLS,
  CUBLASLT_MATRIX_LAYOUT_LD,
  CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT,
  CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET
} cublasLtMatrixLayoutAttribute_t;

typedef enum {
  CUBLASLT_MATMUL_DESC_COMPUTE_TYPE = 0,
  CUBLASLT_MATMUL_DESC_SCALE_TYPE = 1,
  CUBLASLT_MATMUL_DESC_POINTER_MODE = 2,
  CUBLASLT_MATMUL_DESC_TRANSA = 3,
  CUBLASLT_MATMUL_DESC_TRANSB = 4,
  CUBLASLT_MATMUL_DESC_TRANSC = 5,
  CUBLASLT_MATMUL_DESC_FILL_MODE = 6,
  CUBLASLT_MATMUL_DESC_EPILOGUE = 7,
  CUBLASLT_MATMUL_DESC_BIAS_POINTER = 8,
  CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE = 10,
  CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER = 11,
  CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD = 12,
  CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE = 13,
  CUBLASLT_MATMUL_DESC_ALPHA_VECTOR_BATCH_STRIDE = 14,
  CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET = 15,
  CUBLASLT_MATMUL_DESC_A_SCALE_POINTER = 17,
  CUBLASLT_MATMUL_DESC_B_SCALE_POINTER = 18,
  CUBLASLT_MATMUL_DESC_C_SCALE_POINTER = 19,
  CUBLASLT_MATMUL_DESC_D_SCALE_POINTER = 20,
  CUBLASLT_MATMUL_DESC_AMAX_D_POINTER = 21,
  CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE = 22,
  CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER = 23,
  CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_AMAX_POINTER = 24,
  CUBLASLT_MATMUL_DESC_FAST_ACCUM = 25,
  CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE = 26
} cublasLtMatmulDescAttributes_t;

typedef enum {
  CUBLASLT_MATMUL_PREF_SEARCH_MODE = 0,
  CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES = 1,
  CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK = 3,
  CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES = 5,
  CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES = 6,
  CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES = 7,
  CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES = 8,
  CUBLASLT_MATMUL_PREF_MAX_WAVES_COUNT = 9,
  CUBLASLT_MATMUL_PREF_IMPL_MASK = 12
} cublasLtMatmulPreferenceAttributes_t;

typedef enum {
  CUBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE,
  CUBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE,
  CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA,
  CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSB
} cublasLtMatrixTransformDescAttributes_t;

typedef enum {
  CUBLASLT_ALGO_CONFIG_ID,
  CUBLASLT_ALGO_CONFIG_TILE_ID,
  CUBLASLT_ALGO_CONFIG_SPLITK_NUM,
  CUBLASLT_ALGO_CONFIG_REDUCTION_SCHEME,
  CUBLASLT_ALGO_CONFIG_CTA_SWIZZLING,
  CUBLASLT_ALGO_CONFIG_CUSTOM_OPTION,
  CUBLASLT_ALGO_CONFIG_STAGES_ID,
  CUBLASLT_ALGO_CONFIG_INNER_SHAPE_ID,
  CUBLASLT_ALGO_CONFIG_CLUSTER_SHAPE_ID
} cublasLtMatmulAlgoConfigAttributes_t;

__CUDASHIM_BLAS cublasLtCreate(cublasLtHandle_t *handle);
__CUDASHIM_BLAS cublasLtDestroy(cublasLtHandle_t handle);
__CUDASHIM_BLAS cublasLtGetProperty(libraryPropertyType type, int *value);
__CUDASHIM_API size_t cublasLtGetVersion(void);
__CUDASHIM_API size_t cublasLtGetCudartVersion(void);
__CUDASHIM_API const char *cublasLtGetStatusName(cublasStatus_t status);
__CUDASHIM_API const char *cublasLtGetStatusString(cublasStatus_t status);

/* A descriptor lives on the heap after Create, or in the caller's Opaque_t after Init. */
#define __CUDASHIM_LT_DESCRIPTOR(kind, words, Attribute, ...)                                      \
  typedef struct cublasLt##kind##_st {                                                             \
    uint64_t data[words];                                                                          \
  } cublasLt##kind##Opaque_t, *cublasLt##kind##_t;                                                 \
  __CUDASHIM_BLAS cublasLt##kind##Create(cublasLt##kind##_t *made, ##__VA_ARGS__);                 \
  __CUDASHIM_BLAS cublasLt##kind##Init(cublasLt##kind##_t object, ##__VA_ARGS__);                  \
  __CUDASHIM_BLAS cublasLt##kind##Destroy(cublasLt##kind##_t object);                              \
  __CUDASHIM_BLAS cublasLt##kind##SetAttribute(cublasLt##kind##_t object, Attribute attribute,     \
                                               const void *value, size_t size);                    \
  __CUDASHIM_BLAS cublasLt##kind##GetAttribute(cublasLt##kind##_t object, Attribute attribute,     \
                                               void *value, size_t size, size_t *written)
__CUDASHIM_LT_DESCRIPTOR(MatrixLayout, 8, cublasLtMatrixLayoutAttribute_t, cudaDataType type,
                         uint64_t rows, uint64_t columns, int64_t ld);
__CUDASHIM_LT_DESCRIPTOR(MatmulDesc, 32, cublasLtMatmulDescAttributes_t,
                         cublasComputeType_t compute, cudaDataType scaleType);
__CUDASHIM_LT_DESCRIPTOR(MatmulPreference, 8, cublasLtMatmulPreferenceAttributes_t);
__CUDASHIM_LT_DESCRIPTOR(MatrixTransformDesc, 8, cublasLtMatrixTransformDescAttributes_t,
                         cudaDataType scaleType);
#undef __CUDASHIM_LT_DESCRIPTOR

__CUDASHIM_BLAS cublasLtMatmulAlgoGetIds(cublasLtHandle_t handle, cublasComputeType_t compute,
                                         cudaDataType scaleType, cudaDataType aType,
                                         cudaDataType bType, cudaDataType cType, cudaDataType dType,
                                         int wanted, int ids[], int *found);
__CUDASHIM_BLAS cublasLtMatmulAlgoInit(cublasLtHandle_t handle, cublasComputeType_t compute,
                                       cudaDataType scaleType, cudaDataType aType,
                                       cudaDataType bType, cudaDataType cType, cudaDataType dType,
                                       int id, cublasLtMatmulAlgo_t *algorithm);
__CUDASHIM_BLAS cublasLtMatmulAlgoConfigSetAttribute(cublasLtMatmulAlgo_t *algorithm,
                                                     cublasLtMatmulAlgoConfigAttributes_t attribute,
                                                     const void *value, size_t size);
__CUDASHIM_BLAS cublasLtMatmulAlgoConfigGetAttribute(const cublasLtMatmulAlgo_t *algorithm,
                                                     cublasLtMatmulAlgoConfigAttributes_t attribute,
                                                     void *value, size_t size, size_t *written);
__CUDASHIM_BLAS cublasLtMatmulAlgoCheck(
    cublasLtHandle_t handle, cublasLtMatmulDesc_t description, cublasLtMatrixLayout_t aLayout,
    cublasLtMatrixLayout_t bLayout, cublasLtMatrixLayout_t cLayout, cublasLtMatrixLayout_t dLayout,
    const cublasLtMatmulAlgo_t *algorithm, cublasLtMatmulHeuristicResult_t *result);
__CUDASHIM_BLAS
cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t description,
                               cublasLtMatrixLayout_t aLayout, cublasLtMatrixLayout_t bLayout,
                               cublasLtMatrixLayout_t cLayout, cublasLtMatrixLayout_t dLayout,
                               cublasLtMatmulPreference_t preference, int wanted,
                               cublasLtMatmulHeuristicResult_t results[], int *found);
__CUDASHIM_BLAS cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t description,
                               const void *alpha, const void *A, cublasLtMatrixLayout_t aLayout,
                               const void *B, cublasLtMatrixLayout_t bLayout, const void *beta,
                               const void *C, cublasLtMatrixLayout_t cLayout, void *D,
                               cublasLtMatrixLayout_t dLayout,
                               const cublasLtMatmulAlgo_t *algorithm, void *workspace,
                               size_t workspaceSize, cudaStream_t stream);
__CUDASHIM_BLAS cublasLtMatrixTransform(cublasLtHandle_t handle,
                                        cublasLtMatrixTransformDesc_t transform, const void *alpha,
                                        const void *A, cublasLtMatrixLayout_t aLayout,
                                        const void *beta, const void *B,
                                        cublasLtMatrixLayout_t bLayout, void *C,
                                        cublasLtMatrixLayout_t cLayout, cudaStream_t stream);

#endif
