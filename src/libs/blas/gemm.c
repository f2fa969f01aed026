/* The matrix products whose types are arguments. Half, bfloat16 and 8-bit operands are widened, so
 * they are computed at least as precisely as asked. */
#include "batch.h"

#include "../common/support.h"

static cudaDataType scalar_type_of(int compute, cudaDataType c) {
  switch (compute) {
  case CUBLAS_COMPUTE_16F:
  case CUBLAS_COMPUTE_16F_PEDANTIC:
    return CUDA_R_16F;
  case CUBLAS_COMPUTE_32F:
  case CUBLAS_COMPUTE_32F_PEDANTIC:
  case CUBLAS_COMPUTE_32F_FAST_16F:
  case CUBLAS_COMPUTE_32F_FAST_16BF:
  case CUBLAS_COMPUTE_32F_FAST_TF32:
    return cs_is_complex(c) ? CUDA_C_32F : CUDA_R_32F;
  case CUBLAS_COMPUTE_64F:
  case CUBLAS_COMPUTE_64F_PEDANTIC:
    return cs_is_complex(c) ? CUDA_C_64F : CUDA_R_64F;
  case CUBLAS_COMPUTE_32I:
  case CUBLAS_COMPUTE_32I_PEDANTIC:
    return CUDA_R_32I;
  default:
    return compute;
  }
}

cublasStatus_t cs_scalar_type(int compute, cudaDataType a, cudaDataType b, cudaDataType c,
                              cudaDataType *type) {
  *type = scalar_type_of(compute, c);
  const bool narrow = a == CUDA_R_16F || a == CUDA_R_16BF;
  bool supported =
      a == c && *type == c && cs_type_size(c) >= 2 && c != CUDA_R_16BF && c != CUDA_R_64I;
  if (*type == CUDA_R_32I)
    supported = a == CUDA_R_8I && c == CUDA_R_32I;
  else if (*type == CUDA_R_32F && (narrow || a == CUDA_R_8I))
    supported = c == CUDA_R_32F || (narrow && c == a);
  if (supported && a == b)
    return CUBLAS_STATUS_SUCCESS;
  cs_lib_explain("cuBLAS: no product of types %d and %d into type %d with compute type %d", a, b, c,
                 compute);
  return CUBLAS_STATUS_NOT_SUPPORTED;
}

static cublasStatus_t gemm(cublasStatus_t (*multiply)(cs_task), cublasHandle_t handle, int compute,
                           const void *alpha, cs_matrix a, cs_matrix b, const void *beta,
                           cs_matrix c, int count) {
  cudaDataType type;
  cublasStatus_t status = cs_scalar_type(compute, a.view.type, b.view.type, c.view.type, &type);
  if (status)
    return status;
  const cs_task task = {.handle = handle,
                        .alpha = cs_scalar_at(handle, alpha, type),
                        .a = a,
                        .b = b,
                        .beta = cs_scalar_at(handle, beta, type),
                        .c = c,
                        .batches = count};
  return count == 0 ? cs_check(&task) : multiply(task);
}

static cublasStatus_t multiply_each(cs_task task) {
  task.a = cs_pointed(task.a), task.b = cs_pointed(task.b), task.c = cs_pointed(task.c);
  return cs_in_runs(task, cs_multiply);
}

cublasStatus_t cublasGemmStridedBatchedEx(
    cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,
    const void *alpha, const void *A, cudaDataType aType, int lda, long long strideA, const void *B,
    cudaDataType bType, int ldb, long long strideB, const void *beta, void *C, cudaDataType cType,
    int ldc, long long strideC, int count, int compute, cublasGemmAlgo_t algorithm) {
  (void)algorithm;
  return gemm(cs_multiply, handle, compute, alpha,
              cs_strided(cs_operand(A, aType, transa, m, k, lda), strideA),
              cs_strided(cs_operand(B, bType, transb, k, n, ldb), strideB), beta,
              cs_strided(cs_dense(C, cType, m, n, ldc), strideC), count);
}

cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t transa,
                                   cublasOperation_t transb, int m, int n, int k, const void *alpha,
                                   const void *const A[], cudaDataType aType, int lda,
                                   const void *const B[], cudaDataType bType, int ldb,
                                   const void *beta, void *const C[], cudaDataType cType, int ldc,
                                   int count, int compute, cublasGemmAlgo_t algorithm) {
  (void)algorithm;
  return gemm(multiply_each, handle, compute, alpha, cs_operand(A, aType, transa, m, k, lda),
              cs_operand(B, bType, transb, k, n, ldb), beta, cs_dense(C, cType, m, n, ldc), count);
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa,
                            cublasOperation_t transb, int m, int n, int k, const void *alpha,
                            const void *A, cudaDataType aType, int lda, const void *B,
                            cudaDataType bType, int ldb, const void *beta, void *C,
                            cudaDataType cType, int ldc, int compute, cublasGemmAlgo_t algorithm) {
  return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, A, aType, lda, 0, B,
                                    bType, ldb, 0, beta, C, cType, ldc, 0, 1, compute, algorithm);
}

cublasStatus_t cublasSgemmEx(cublasHandle_t handle, cublasOperation_t transa,
                             cublasOperation_t transb, int m, int n, int k, const float *alpha,
                             const void *A, cudaDataType aType, int lda, const void *B,
                             cudaDataType bType, int ldb, const float *beta, void *C,
                             cudaDataType cType, int ldc) {
  return cublasGemmEx(handle, transa, transb, m, n, k, alpha, A, aType, lda, B, bType, ldb, beta, C,
                      cType, ldc, CUDA_R_32F, CUBLAS_GEMM_DEFAULT);
}

cublasStatus_t cublasHgemm(cublasHandle_t handle, cublasOperation_t transa,
                           cublasOperation_t transb, int m, int n, int k, const void *alpha,
                           const void *A, int lda, const void *B, int ldb, const void *beta,
                           void *C, int ldc) {
  return cublasHgemmStridedBatched(handle, transa, transb, m, n, k, alpha, A, lda, 0, B, ldb, 0,
                                   beta, C, ldc, 0, 1);
}

cublasStatus_t cublasHgemmBatched(cublasHandle_t handle, cublasOperation_t transa,
                                  cublasOperation_t transb, int m, int n, int k, const void *alpha,
                                  const void *const A[], int lda, const void *const B[], int ldb,
                                  const void *beta, void *const C[], int ldc, int count) {
  return cublasGemmBatchedEx(handle, transa, transb, m, n, k, alpha, A, CUDA_R_16F, lda, B,
                             CUDA_R_16F, ldb, beta, C, CUDA_R_16F, ldc, count, CUDA_R_16F,
                             CUBLAS_GEMM_DEFAULT);
}

cublasStatus_t cublasHgemmStridedBatched(cublasHandle_t handle, cublasOperation_t transa,
                                         cublasOperation_t transb, int m, int n, int k,
                                         const void *alpha, const void *A, int lda,
                                         long long strideA, const void *B, int ldb,
                                         long long strideB, const void *beta, void *C, int ldc,
                                         long long strideC, int count) {
  return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, A, CUDA_R_16F, lda,
                                    strideA, B, CUDA_R_16F, ldb, strideB, beta, C, CUDA_R_16F, ldc,
                                    strideC, count, CUDA_R_16F, CUBLAS_GEMM_DEFAULT);
}
