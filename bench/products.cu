// The speed of cuBLAS's matrix products, each checked against the host.
// Usage: products [small | WORD]    "small" suits a CPU device. WORD keeps the lines that hold it.
#include "workload.h"

#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <dlfcn.h>
#include <string>

static cublasHandle_t blas;
static const char *wanted = "";

// `forms` is a letter for each factor: n as it is stored, or t transposed.
template <class T, class Scalar = float>
static void run(const char *stem, cudaDataType type, const char *forms, int n) {
  const std::string name = stem + std::string("_") + forms + "_" + std::to_string(n);
  if (name.find(wanted) == std::string::npos)
    return;
  const auto values = random_floats(size_t(n) * n, 1);
  const std::vector<T> a(values.begin(), values.end()), b(a.rbegin(), a.rend());
  DeviceArray<T> da(a), db(b), dc(a.size());
  const bool turn_a = forms[0] == 't', turn_b = forms[1] == 't';
  const Scalar one = 1, zero = 0;
  const double us = median_us(n > 2000 ? 4 : 10, [&] {
    CHECK(cublasGemmEx(blas, cublasOperation_t(turn_a), cublasOperation_t(turn_b), n, n, n, &one,
                       da.ptr, type, n, db.ptr, type, n, &zero, dc.ptr, type, n,
                       sizeof one == 8 ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F,
                       CUBLAS_GEMM_DEFAULT));
  });
  const auto c = dc.read();
  bool ok = true;
  for (int s = 0; s < 100; s++) {
    const int i = s * 131 % n, j = s * 977 % n;
    double want = 0;
    for (int k = 0; k < n; k++)
      want += double(a[turn_a ? k + i * n : i + k * n]) * double(b[turn_b ? j + k * n : k + j * n]);
    ok &= near(double(c[i + j * n]), want, sizeof(T) == 2 ? 5e-3 : 1e-4);
  }
  report(name.c_str(), us, ok);
}

// What a CPU device's products are compared with.
static void run_openblas(int n) {
  void *library = dlopen("libopenblas.so.0", RTLD_NOW);
  const auto gemm = library ? (void (*)(...))dlsym(library, "sgemm_") : nullptr;
  if (!gemm)
    return;
  const auto a = random_floats(size_t(n) * n, 1), b = random_floats(a.size(), 2);
  std::vector<float> c(a.size());
  const float one = 1, zero = 0;
  const double us = median_us(10, [&] {
    gemm("N", "N", &n, &n, &n, &one, a.data(), &n, b.data(), &n, &zero, c.data(), &n, 1L, 1L);
  });
  double want = 0;
  for (int k = 0; k < n; k++)
    want += double(a[size_t(k) * n]) * b[k];
  report(("openblas_" + std::to_string(n)).c_str(), us, near(c[0], want));
}

int main(int argc, char **argv) {
  const bool small = wants_small_sizes(argc, argv);
  wanted = argc > 1 && !small ? argv[1] : "";
  CHECK(cublasCreate(&blas));
  for (int n : {512, small ? 1024 : 4096}) {
    if (small)
      run_openblas(n);
    for (const char *forms : {"nn", "tn"}) {
      run<float>("sgemm", CUDA_R_32F, forms, n);
      run<__half>("half_gemm", CUDA_R_16F, forms, n);
    }
    run<__nv_bfloat16>("bfloat_gemm", CUDA_R_16BF, "nn", n);
    run<double, double>("dgemm", CUDA_R_64F, "nn", n);
  }
  CHECK(cublasDestroy(blas));
  return wrong_results != 0;
}
