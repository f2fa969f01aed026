// The speed of cuBLAS's vector routines, cuFFT and cuRAND, each checked against the host.
// Usage: libraries [small]    "small" picks sizes that suit a CPU device.
#include "workload.h"

#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <numeric>
#include <string>

static void run_blas(int n) {
  const auto a = random_floats(n * n, 1), b = random_floats(n * n, 2);
  DeviceArray<float> da(a), db(b), dc(n);
  const float one = 1, zero = 0;
  const std::string size = "_" + std::to_string(n);
  cublasHandle_t blas;
  CHECK(cublasCreate(&blas));
  auto is_product = [&] {
    const auto c = dc.read();
    bool ok = true;
    for (int s = 0; s < 100; s++) {
      const int row = s * 131 % n;
      double want = 0;
      for (int k = 0; k < n; k++)
        want += double(a[row + k * n]) * b[k];
      ok &= near(c[row], want);
    }
    return ok;
  };
  double us = median_us(10, [&] {
    CHECK(cublasSgemv(blas, CUBLAS_OP_N, n, n, &one, da.ptr, n, db.ptr, 1, &zero, dc.ptr, 1));
  });
  report(("sgemv" + size).c_str(), us, is_product());
  float dot = 0;
  us = median_us(10, [&] { CHECK(cublasSdot(blas, n * n, da.ptr, 1, db.ptr, 1, &dot)); });
  report(("sdot_" + std::to_string(n * n)).c_str(), us,
         near(dot, std::inner_product(a.begin(), a.end(), b.begin(), 0.0)));
  CHECK(cublasDestroy(blas));
}

// The check is of one bin of the last signal.
static void run_fft(const char *name, cufftType type, std::vector<int> n, int elements) {
  const int length = n.back(), size = n.size() == 2 ? n[0] * length : length,
            batch = elements / size;
  const int parts = type == CUFFT_R2C ? 1 : 2, bins = parts == 1 ? size / 2 + 1 : size;
  const auto in = random_floats(parts * batch * size, 3);
  DeviceArray<float> din(in);
  DeviceArray<cufftComplex> dout(batch * bins);
  cufftHandle plan;
  CHECK(cufftPlanMany(&plan, int(n.size()), n.data(), nullptr, 1, 0, nullptr, 1, 0, type, batch));
  double us = median_us(5, [&] {
    CHECK(parts == 1 ? cufftExecR2C(plan, din.ptr, dout.ptr)
                     : cufftExecC2C(plan, reinterpret_cast<cufftComplex *>(din.ptr), dout.ptr,
                                    CUFFT_FORWARD));
  });
  double want = 0;
  for (int i = 0; i < size; i++) {
    const float *z = &in[parts * ((batch - 1) * size + i)];
    const double angle = 2 * M_PI * 3 * (i % length) / length;
    want += z[0] * std::cos(angle) + (parts == 2 ? z[1] * std::sin(angle) : 0);
  }
  report(name, us,
         std::fabs(dout.read()[(batch - 1) * bins + 3].x - want) < 1e-3 * std::sqrt(size));
  CHECK(cufftDestroy(plan));
}

static void run_rand(int count) {
  DeviceArray<float> values(count);
  curandGenerator_t generator;
  CHECK(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT));
  double us = median_us(2, [&] { CHECK(curandGenerateUniform(generator, values.ptr, count)); });
  const auto got = values.read();
  report("uniform", us, near(std::accumulate(got.begin(), got.end(), 0.0) / count, 0.5, 1e-2));
  CHECK(curandDestroyGenerator(generator));
}

int main(int argc, char **argv) {
  const bool small = wants_small_sizes(argc, argv);
  const int elements = small ? 1 << 20 : 1 << 24;
  run_blas(small ? 512 : 4096);
  run_fft("fft_1024", CUFFT_C2C, {1024}, elements);
  run_fft("fft_1024x1024", CUFFT_C2C, {1024, 1024}, elements);
  run_fft("real_fft_4096", CUFFT_R2C, {4096}, elements);
  run_rand(elements);
  return wrong_results != 0;
}
