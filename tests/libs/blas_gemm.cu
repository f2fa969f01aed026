// Checks sgemm, dgemm and strided batches with transposes, padding, interior pointers and a stream.
#include "../support/check.cuh"

#include <cublas_v2.h>

constexpr int M = 19, N = 13, K = 35, LDA = 37, LDB = 41, LDC = 22, STRIDE = 1501, SIZE = 4600;
constexpr int A0 = 3, B0 = 5, C0 = 7; // Where each matrix starts inside its allocation.

template <class T> __global__ void halve(T *v) {
  if (int i = blockIdx.x * blockDim.x + threadIdx.x; i < SIZE)
    v[i] /= 2;
}

template <class T, class Gemm, class Batched>
void test(const char *name, cublasHandle_t h, cudaStream_t stream, Gemm gemm, Batched batched,
          double tolerance) {
  for (int variant = 0; variant < 8; ++variant) {
    const bool ta = variant & 1, tb = variant & 2;
    const auto opA = ta ? CUBLAS_OP_T : CUBLAS_OP_N, opB = tb ? CUBLAS_OP_T : CUBLAS_OP_N;
    const int batch = variant & 4 ? 3 : 1, strideB = ta == tb ? STRIDE : 0, before = failures;
    const T alpha = 1.25, beta = tb ? 0 : -0.75;
    std::vector<T> a(SIZE), b(SIZE), c(SIZE);
    for (int i = 0; i < SIZE; ++i)
      a[i] = std::sin(0.9 * i), b[i] = std::cos(1.7 * i), c[i] = i % 11 - 5;
    if (beta == 0)
      c[C0 + LDC + 1] = NAN; // With beta = 0 the old contents must not be used.
    T *da = upload(a), *db = upload(b), *dc = upload(c);
    CK(cudaDeviceSynchronize());
    halve<<<(SIZE + 127) / 128, 128, 0, stream>>>(da);
    if (batch == 1)
      CK(gemm(h, opA, opB, M, N, K, &alpha, da + A0, LDA, db + B0, LDB, &beta, dc + C0, LDC));
    else
      CK(batched(h, opA, opB, M, N, K, &alpha, da + A0, LDA, STRIDE, db + B0, LDB, strideB, &beta,
                 dc + C0, LDC, STRIDE, batch));
    halve<<<(SIZE + 127) / 128, 128, 0, stream>>>(dc);
    CK(cudaStreamSynchronize(stream));
    auto got = download(dc, SIZE);
    for (int e = 0; e < batch * M * N; ++e) {
      const int i = e % M, j = e / M % N, p = e / (M * N);
      double sum = 0;
      for (int k = 0; k < K; ++k)
        sum += 0.5 * a[A0 + p * STRIDE + (ta ? k + i * LDA : i + k * LDA)] *
               b[B0 + p * strideB + (tb ? j + k * LDB : k + j * LDB)];
      T &cell = c[C0 + p * STRIDE + i + j * LDC];
      cell = alpha * sum + (beta == 0 ? 0 : beta * cell);
    }
    for (int i = 0; i < SIZE; ++i) // Includes the padding, which gemm must leave alone.
      expect(name, i, got[i], c[i] / 2, tolerance);
    if (failures > before)
      printf("%s differs with transa %d, transb %d, batch %d\n", name, ta, tb, batch);
    CK(cudaFree(da)), CK(cudaFree(db)), CK(cudaFree(dc));
  }
}

int main() {
  cublasHandle_t handle;
  cudaStream_t stream;
  CK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  CK(cublasCreate(&handle));
  CK(cublasSetStream(handle, stream));
  test<float>("sgemm", handle, stream, cublasSgemm, cublasSgemmStridedBatched, 2e-5);
  test<double>("dgemm", handle, stream, cublasDgemm, cublasDgemmStridedBatched, 1e-13);
  CK(cublasDestroy(handle));
  CK(cudaStreamDestroy(stream));
  return verdict();
}
