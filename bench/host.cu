// What CUDA programs do on the host, to make their inputs and check their results. It needs no
// device. Each line is the processor time of one piece of work, which must give a sane sum.
#include "workload.h"

#include <complex>
#include <ctime>
#include <map>
#include <numeric>
#include <random>

static volatile int size = 512;

template <class Work> static void measure(const char *name, Work work) {
  double best = INFINITY, sum = 0;
  for (int run = 0; run < 5; run++) {
    const clock_t start = clock();
    sum = work(size);
    best = std::fmin(best, 1e6 * double(clock() - start) / CLOCKS_PER_SEC);
  }
  report(name, best, sum > 0 && std::isfinite(sum));
}

template <class T> static double total(const std::vector<T> &values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

template <class Engine, class Distribution> static double draw(int n) {
  Engine engine(n);
  Distribution distribution(1, 2);
  std::vector<typename Distribution::result_type> values(size_t(4) * n * n);
  for (auto &x : values)
    x = distribution(engine);
  return total(values);
}

__attribute__((noinline)) void multiply(const float *a, const float *b, float *c, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

__attribute__((noinline)) void smooth(const float *in, float *out, int n) {
  for (int y = 1; y < n - 1; y++)
    for (int x = 1; x < n - 1; x++)
      out[y * n + x] = 0.25f * (in[y * n + x - 1] + in[y * n + x + 1] + in[(y - 1) * n + x] +
                                in[(y + 1) * n + x]);
}

int main() {
  const auto a = random_floats(size_t(size) * size, 1);
  measure("mt19937_uniform", draw<std::mt19937, std::uniform_real_distribution<float>>);
  measure("mt19937_64_normal", draw<std::mt19937_64, std::normal_distribution<double>>);
  measure("default_uniform", draw<std::default_random_engine, std::uniform_real_distribution<>>);
  measure("mt19937_integers", draw<std::mt19937, std::uniform_int_distribution<>>);
  measure("product", [&](int n) {
    std::vector<float> c(a.size());
    multiply(a.data(), a.data(), c.data(), n - 212);
    return total(c);
  });
  measure("stencil", [&](int n) {
    auto in = a, out = a;
    for (int step = 0; step < 200; step++, in.swap(out))
      smooth(in.data(), out.data(), n);
    return total(in);
  });
  measure("sines", [&](int) {
    double sum = 0;
    for (int step = 1; step < 5; step++)
      for (float x : a)
        sum += std::sin(x * step) * std::cos(x * step) + std::exp(x) + std::sqrt(x);
    return sum;
  });
  measure("powers", [&](int) {
    double sum = 0;
    for (int step = 1; step < 9; step++)
      for (float x : a)
        sum += std::pow(x + step, 2) + powf(x, 2) + std::fmax(x, 0.5f) + std::floor(x * step);
    return sum;
  });
  measure("complex", [&](int) {
    std::complex<float> sum;
    for (int step = 1; step < 9; step++)
      for (float x : a)
        sum += std::complex<float>(x, 1) * std::polar(1.0f, x / step);
    return std::abs(sum);
  });
  measure("sort", [&](int) {
    auto values = a;
    std::sort(values.begin(), values.end());
    return values.back();
  });
  measure("map", [&](int) {
    std::map<int, int> counts;
    for (float x : a)
      counts[int(x * 5000)]++;
    return counts.size();
  });
  return wrong_results != 0;
}
