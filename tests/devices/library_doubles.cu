// On a device without doubles, a library's routine that needs them fails with one line, and leaves
// its output alone.
#include "../support/check.cuh"

#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <unistd.h>

#include <cstring>

int main() {
  const int side = 64, count = side * side;
  const double two = 2;
  double *in = upload(std::vector<double>(count, 1)), *out = upload(std::vector<double>(count, 5));
  cublasHandle_t blas;
  cufftHandle plan;
  curandGenerator_t generator;
  EQ(cublasCreate(&blas), 0);
  EQ(cufftPlan1d(&plan, side, CUFFT_Z2Z, 1), 0);
  EQ(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_XORWOW), 0);
  EQ(curandGenerateSeeds(generator), 0);

  FILE *said = tmpfile();
  if (!said)
    return 1;
  expect("dup2", 0, dup2(fileno(said), STDERR_FILENO), STDERR_FILENO);
  expect("scal", 0, cublasDscal(blas, count, &two, out, 1), CUBLAS_STATUS_ARCH_MISMATCH);
  expect("gemm", 0,
         cublasDgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, side, side, side, &two, in, side, in, side,
                     &two, out, side),
         CUBLAS_STATUS_ARCH_MISMATCH);
  expect("fft", 0,
         cufftExecZ2Z(plan, (cufftDoubleComplex *)in, (cufftDoubleComplex *)out, CUFFT_FORWARD),
         CUFFT_NOT_SUPPORTED);
  expect("random", 0, curandGenerateUniformDouble(generator, out, count),
         CURAND_STATUS_DOUBLE_PRECISION_REQUIRED);

  int lines = 0;
  char line[256];
  for (fseek(said, 0, SEEK_SET); fgets(line, sizeof line, said); lines++)
    if (!strstr(line, "needs double precision"))
      fail("it said: %s", line);
  expect("lines", 0, lines, 4);
  expect("output", 0, download(out, count) == std::vector<double>(count, 5), true);
  fclose(said);
  return verdict();
}
