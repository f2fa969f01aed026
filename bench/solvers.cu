// The speed of cuSOLVER's factorisations, with the copy that restores the matrix. Each is checked
// by the product of its factors with a vector.
// Usage: solvers [small]    "small" picks sizes that suit a CPU device.
#include "workload.h"

#include <cusolverDn.h>
#include <string>

using Vector = std::vector<double>;

// The product with the part of the matrix where `row - column` is between the two.
static Vector times(const std::vector<float> &a, const Vector &x, int least, int most,
                    bool transposed = false) {
  const int n = int(x.size());
  Vector y(n);
  for (int j = 0; j < n; j++)
    for (int i = std::max(j + least, 0); i < n && i <= j + most; i++)
      y[transposed ? j : i] += a[i + j * n] * x[transposed ? i : j];
  return y;
}

int main(int argc, char **argv) {
  const int n = wants_small_sizes(argc, argv) ? 512 : 2048;
  const auto general = random_floats(size_t(n) * n, 1);
  auto definite = general;
  for (int j = 0; j < n; j++)
    for (int i = 0; i <= j; i++)
      definite[i + j * n] = definite[j + i * n] + float(i == j ? n : 0);
  const Vector x(general.begin(), general.begin() + n);
  DeviceArray<float> a(general.size()), taus(n);
  DeviceArray<int> pivots(n), info(1);
  cusolverDnHandle_t solver;
  int sizes[3];
  CHECK(cusolverDnCreate(&solver));
  CHECK(cusolverDnSpotrf_bufferSize(solver, CUBLAS_FILL_MODE_LOWER, n, a.ptr, n, sizes));
  CHECK(cusolverDnSgetrf_bufferSize(solver, n, n, a.ptr, n, sizes + 1));
  CHECK(cusolverDnSgeqrf_bufferSize(solver, n, n, a.ptr, n, sizes + 2));
  const int size = *std::max_element(sizes, sizes + 3);
  DeviceArray<float> work(size);

  auto measure = [&](std::string name, const std::vector<float> &matrix, auto factor, auto apply) {
    const DeviceArray<float> kept(matrix);
    const double us = median_us(2, [&] {
      CHECK(cudaMemcpyAsync(a.ptr, kept.ptr, a.n * sizeof(float), cudaMemcpyDeviceToDevice));
      CHECK(factor());
    });
    const Vector got = apply(a.read()), want = times(matrix, x, -n, n);
    const bool ok = std::equal(got.begin(), got.end(), want.begin(),
                               [](double p, double q) { return near(p, q); });
    report((name += "_" + std::to_string(n)).c_str(), us, ok && info.read()[0] == 0);
  };
  measure(
      "potrf", definite,
      [&] {
        return cusolverDnSpotrf(solver, CUBLAS_FILL_MODE_LOWER, n, a.ptr, n, work.ptr, size,
                                info.ptr);
      },
      [&](const auto &f) { return times(f, times(f, x, 0, n, true), 0, n); });
  measure(
      "getrf", general,
      [&] { return cusolverDnSgetrf(solver, n, n, a.ptr, n, work.ptr, pivots.ptr, info.ptr); },
      [&](const auto &f) {
        const Vector upper = times(f, x, -n, 0);
        Vector y = times(f, upper, 1, n);
        const auto rows = pivots.read();
        std::transform(y.begin(), y.end(), upper.begin(), y.begin(), std::plus<>());
        for (int k = n - 1; k >= 0; k--)
          std::swap(y[k], y.at(rows[k] - 1));
        return y;
      });
  measure(
      "geqrf", general,
      [&] { return cusolverDnSgeqrf(solver, n, n, a.ptr, n, taus.ptr, work.ptr, size, info.ptr); },
      [&](const auto &f) {
        Vector y = times(f, x, -n, 0);
        const auto tau = taus.read();
        for (int k = n - 1; k >= 0; k--) {
          double sum = 0;
          for (int i = k; i < n; i++)
            sum += (i == k ? 1 : f[i + k * n]) * y[i];
          for (int i = k; i < n; i++)
            y[i] -= (i == k ? 1 : f[i + k * n]) * sum * tau[k];
        }
        return y;
      });
  CHECK(cusolverDnDestroy(solver));
  return wrong_results != 0;
}
