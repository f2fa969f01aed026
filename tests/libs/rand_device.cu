// Checks the cuRAND device API with XORWOW and Philox: moments, saved state and reproducibility.
#include "../support/check.cuh"

#include <curand_kernel.h>

constexpr int THREADS = 64, DRAWS = 256, N = THREADS * DRAWS;

struct Sample {
  float uniform, normal;
  double fine;
  unsigned bits;
};

template <class State> __global__ void seed(State *states, unsigned long long value) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  curand_init(value, t, 0, &states[t]);
}

template <class State> __global__ void draw(State *states, Sample *out, int count) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  State local = states[t];
  for (int i = 0; i < count; ++i)
    out[i * THREADS + t] = {curand_uniform(&local), curand_normal(&local),
                            curand_uniform_double(&local), curand(&local)};
  states[t] = local;
}

template <class State>
std::vector<Sample> generate(unsigned long long value, int blocks, int first) {
  State *states = upload(std::vector<State>(THREADS));
  Sample *out = upload(std::vector<Sample>(N));
  seed<<<blocks, THREADS / blocks>>>(states, value);
  draw<<<blocks, THREADS / blocks>>>(states, out, first);
  draw<<<blocks, THREADS / blocks>>>(states, out + first * THREADS, DRAWS - first);
  return download(out, N);
}

template <class State> void test(const char *name) {
  puts(name);
  auto a = generate<State>(2024, 1, DRAWS), again = generate<State>(2024, 4, 77);
  auto other = generate<State>(2024 + (1ull << 32), 1, DRAWS);
  double uniform[2] = {}, normal[3] = {}, fine = 0, ones = 0, neighbours = 0;
  int outside = 0, changed = 0, repeated = 0;
  for (int i = 0; i < N; ++i) {
    const Sample &s = a[i], &r = again[i];
    outside += !(s.uniform > 0 && s.uniform <= 1 && s.fine > 0 && s.fine <= 1);
    changed +=
        s.uniform != r.uniform || s.normal != r.normal || s.fine != r.fine || s.bits != r.bits;
    repeated += s.bits == other[i].bits;
    uniform[0] += s.uniform, uniform[1] += s.uniform * s.uniform, fine += s.fine;
    normal[0] += s.normal, normal[1] += s.normal * s.normal, normal[2] += std::pow(s.normal, 4);
    ones += __builtin_popcount(s.bits), neighbours += s.normal * a[(i + 1) % N].normal;
  }
  expect("values out of range", 0, outside, 0, 0);
  expect("values changed by launch shape or saved state", 0, changed, 0, 0);
  expect("values shared with another seed", 0, repeated, 0, 2);
  // Each statistical bound is about six standard errors.
  expect("uniform moment", 1, uniform[0] / N, 0.5, 0.014);
  expect("uniform moment", 2, uniform[1] / N, 1.0 / 3, 0.014);
  expect("double moment", 1, fine / N, 0.5, 0.014);
  expect("normal moment", 1, normal[0] / N, 0, 0.047);
  expect("normal moment", 2, normal[1] / N, 1, 0.067);
  expect("normal moment", 4, normal[2] / N, 3, 0.46);
  expect("set bits", 0, ones / N, 16, 0.14);
  expect("correlation between threads", 0, neighbours / N, 0, 0.047);
}

int main() {
  test<curandState>("XORWOW");
  test<curandStatePhilox4_32_10_t>("Philox");
  return verdict();
}
