/* cuBLASLt's matrix product, with bias, ReLU and GELU. Link with -lcublasLt. */
#ifndef CUBLASLT_H_
#define CUBLASLT_H_

#include <cublas_api.h>

typedef struct cublasLtContext *cublasLtHandle_t;
typedef struct cublasLtMatrixLayout_st *cublasLtMatrixLayout_t;
typedef struct cublasLtMatmulDesc_st *cublasLtMatmulDesc_t;
typedef struct cublasLtMatmulPreference_st *cublasLtMatmulPreference_t;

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

typedef enum { CUBLASLT_ORDER_COL, CUBLASLT_ORDER_ROW } cublasLtOrder_t;
typedef enum { CUBLASLT_POINTER_MODE_HOST, CUBLASLT_POINTER_MODE_DEVICE } cublasLtPointerMode_t;

/* The gradients, and ReLU's mask, give CUBLAS_STATUS_NOT_SUPPORTED. */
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
  CUBLASLT_MATMUL_DESC_EPILOGUE = 7,
  CUBLASLT_MATMUL_DESC_BIAS_POINTER = 8,
  CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE = 10,
  CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER = 11,
  CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD = 12,
  CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE = 13,
  CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE = 26
} cublasLtMatmulDescAttributes_t;

typedef enum {
  CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES = 1,
  CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES = 5,
  CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES = 6,
  CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES = 7,
  CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES = 8
} cublasLtMatmulPreferenceAttributes_t;

__CUDASHIM_BLAS cublasLtCreate(cublasLtHandle_t *handle);
__CUDASHIM_BLAS cublasLtDestroy(cublasLtHandle_t handle);
__CUDASHIM_API size_t cublasLtGetVersion(void);

__CUDASHIM_BLAS cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t *layout, cudaDataType type,
                                           uint64_t rows, uint64_t columns, int64_t ld);
__CUDASHIM_BLAS cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t object);
__CUDASHIM_BLAS cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayout_t object,
                                                 cublasLtMatrixLayoutAttribute_t attribute,
                                                 const void *value, size_t size);
__CUDASHIM_BLAS cublasLtMatrixLayoutGetAttribute(cublasLtMatrixLayout_t object,
                                                 cublasLtMatrixLayoutAttribute_t attribute,
                                                 void *value, size_t size, size_t *written);

__CUDASHIM_BLAS cublasLtMatmulDescCreate(cublasLtMatmulDesc_t *product, cublasComputeType_t compute,
                                         cudaDataType scaleType);
__CUDASHIM_BLAS cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t object);
__CUDASHIM_BLAS cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t object,
                                               cublasLtMatmulDescAttributes_t attribute,
                                               const void *value, size_t size);
__CUDASHIM_BLAS cublasLtMatmulDescGetAttribute(cublasLtMatmulDesc_t object,
                                               cublasLtMatmulDescAttributes_t attribute,
                                               void *value, size_t size, size_t *written);

__CUDASHIM_BLAS cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t *preference);
__CUDASHIM_BLAS cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t object);
__CUDASHIM_BLAS cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreference_t object,
                                                     cublasLtMatmulPreferenceAttributes_t attribute,
                                                     const void *value, size_t size);
__CUDASHIM_BLAS cublasLtMatmulPreferenceGetAttribute(cublasLtMatmulPreference_t object,
                                                     cublasLtMatmulPreferenceAttributes_t attribute,
                                                     void *value, size_t size, size_t *written);

__CUDASHIM_BLAS
cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t product,
                               cublasLtMatrixLayout_t aLayout, cublasLtMatrixLayout_t bLayout,
                               cublasLtMatrixLayout_t cLayout, cublasLtMatrixLayout_t dLayout,
                               cublasLtMatmulPreference_t preference, int wanted,
                               cublasLtMatmulHeuristicResult_t results[], int *found);
__CUDASHIM_BLAS cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t product,
                               const void *alpha, const void *A, cublasLtMatrixLayout_t aLayout,
                               const void *B, cublasLtMatrixLayout_t bLayout, const void *beta,
                               const void *C, cublasLtMatrixLayout_t cLayout, void *D,
                               cublasLtMatrixLayout_t dLayout,
                               const cublasLtMatmulAlgo_t *algorithm, void *workspace,
                               size_t workspaceSize, cudaStream_t stream);

#endif
