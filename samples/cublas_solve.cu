// Solves A x = b by conjugate gradients with cuBLAS. A is M'M plus the identity, which makes it
// positive definite. Build with -lcublas.
#include "sample.h"

#include <cmath>
#include <cublas_v2.h>
#include <vector>

static void check(cublasStatus_t status, const char *call) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    fprintf(stderr, "%s: %s\n", call, cublasGetStatusString(status));
    exit(1);
  }
}

static float *to_device(const std::vector<float> &values) {
  float *device;
  CHECK(cudaMalloc(&device, values.size() * sizeof(float)));
  CHECK(cublasSetVector(int(values.size()), sizeof(float), values.data(), 1, device, 1));
  return device;
}

int main() {
  const int n = 200;
  const float one = 1, zero = 0;
  std::vector<float> factor(n * n), identity(n * n), answer(n), zeros(n), found(n);
  for (int i = 0; i < n * n; i++)
    factor[i] = float(std::sin(1.0 * i * i) / 8), identity[i] = float(i % (n + 1) == 0);
  for (int i = 0; i < n; i++)
    answer[i] = float(i % 7);
  float *m = to_device(factor), *a = to_device(identity), *x = to_device(zeros);
  float *direction = to_device(answer), *residual = to_device(zeros), *image = to_device(zeros);

  cublasHandle_t blas;
  CHECK(cublasCreate(&blas));
  CHECK(cublasSgemm(blas, CUBLAS_OP_T, CUBLAS_OP_N, n, n, n, &one, m, n, m, n, &one, a, n));
  // b is made from the answer. It is the first residual, because x starts at 0.
  CHECK(cublasSgemv(blas, CUBLAS_OP_N, n, n, &one, a, n, direction, 1, &zero, residual, 1));
  CHECK(cublasScopy(blas, n, residual, 1, direction, 1));

  float square, curvature;
  int steps = 0;
  CHECK(cublasSdot(blas, n, residual, 1, residual, 1, &square));
  for (; square > 1e-8f && steps < n; steps++) {
    CHECK(cublasSgemv(blas, CUBLAS_OP_N, n, n, &one, a, n, direction, 1, &zero, image, 1));
    CHECK(cublasSdot(blas, n, direction, 1, image, 1, &curvature));
    const float forward = square / curvature, back = -forward, before = square;
    CHECK(cublasSaxpy(blas, n, &forward, direction, 1, x, 1));
    CHECK(cublasSaxpy(blas, n, &back, image, 1, residual, 1));
    CHECK(cublasSdot(blas, n, residual, 1, residual, 1, &square));
    const float kept = square / before;
    CHECK(cublasSscal(blas, n, &kept, direction, 1));
    CHECK(cublasSaxpy(blas, n, &one, residual, 1, direction, 1));
  }
  CHECK(cublasGetVector(n, sizeof(float), x, 1, found.data(), 1));
  CHECK(cublasDestroy(blas));
  for (float *array : {m, a, x, direction, residual, image})
    CHECK(cudaFree(array));

  printf("Solved for %d unknowns in %d steps\n", n, steps);
  int wrong = 0;
  for (int i = 0; i < n; i++)
    wrong += !(std::fabs(found[i] - answer[i]) < 1e-3f);
  return verdict(wrong);
}
