// Checks lambdas and functors given to template kernels, and constexpr std facilities on device.
#include "../support/check.cuh"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

constexpr int N = 100;

template <class F> __global__ void tabulate(float *out, F f) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < N)
    out[i] = f(i);
}

template <class F, class Reference> void test(const char *name, F f, Reference reference) {
  float *out = upload(std::vector<float>(N, -999));
  tabulate<<<2, 64>>>(out, f);
  auto got = download(out, N);
  for (int i = 0; i < N; ++i)
    expect(name, i, got[i], reference(i), 1e-5 * (1 + std::fabs(reference(i))));
  CK(cudaFree(out));
}

struct Polynomial {
  std::array<float, 4> coefficients;
  __host__ __device__ float operator()(int i) const {
    float sum = 0;
    for (float c : coefficients)
      sum = sum * (i / 64.f) + c;
    return sum;
  }
};

struct Ramp {
  short offset;
  double slope;
  void run() {
    auto f = [*this] __device__(int i) { return offset + slope * i; };
    test("copy of *this", f, [](int i) { return -7 + 0.25 * i; });
  }
};

template <class... Ts> __host__ __device__ auto total(Ts... v) { return (v + ...); }

int main() {
  Polynomial poly{{1.5f, -2, 0.5f, 3}};
  test("functor", poly, poly);
  Ramp{-7, 0.25}.run();
  const float *table = upload(std::vector<float>{2, 3, 5, 7}) + 1;
  signed char bias = -3;
  auto captures = [=] __device__(int i) { return table[i % 3] * poly(i) + bias; };
  test("captures", captures, [=](int i) { return (3 + 2 * (i % 3)) * poly(i) - 3; });
  auto nested = [bias] __host__ __device__(int i) {
    int sum = 0;
    auto add = [&sum, calls = 0](auto v) mutable { sum += ++calls * v; };
    add(i), add(bias), add(i > 50);
    auto [low, high] = std::pair<int, int>(std::min(sum, 40), std::max(sum, 60));
    return total(low, 0.5f * high, std::clamp(i, 10, 20), std::min({i, 99 - i, 30}));
  };
  test("nested", nested, nested);
  auto maths = [] __host__ __device__(int i) {
    float x = 0.13f * i - 5;
    std::array<float, 5> terms{std::sqrt(std::abs(x)), std::exp(-x * x), std::atan2(x, 2.f),
                               std::copysign(std::floor(i / 8.f), x), std::pow(1.1f, x)};
    return terms[i % terms.size()] + std::get<1>(terms) + terms.back();
  };
  test("cmath", maths, maths);
  auto limits = [] __host__ __device__(int i) {
    using F = std::numeric_limits<float>;
    const std::array<float, 5> v{F::infinity(), F::quiet_NaN(), F::lowest(), F::epsilon(), -0.f};
    float x = v[i % 5];
    return std::isinf(x) + 2 * std::isnan(x) + 4 * std::signbit(x) + 8 * (1 + x > 1) +
           16 * (std::numeric_limits<long long>::max() >> (i % 4 + 60));
  };
  test("limits", limits, limits);
  return verdict();
}
