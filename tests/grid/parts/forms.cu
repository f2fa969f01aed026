// The places where a launch can stand in device code, and the ways to name its kernel.
#include "../../support/check.cuh"

#include <cassert>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>

__global__ void elsewhere(int *sum, int value);

namespace library {
template <class Work> __global__ void each(Work work) { work(threadIdx.x); }

template <int N> __global__ void count_down(int *sum) {
  atomicAdd(sum, N);
  if constexpr (N > 0)
    count_down<N - 1><<<1, 1>>>(sum);
}
} // namespace library

template <class Work> __host__ __device__ void parallel_for(int count, Work work) {
  library::each<<<1, count>>>(work);
}

__global__ void overloaded(int *sum) { atomicAdd(sum, 1000); }
__global__ void overloaded(float *sum) { atomicAdd(sum, 0.5F); }
static __global__ void with_default(int *sum, int value = 3) { atomicAdd(sum, value); }

struct Walker {
  int *sum;
  __device__ void walk(int depth) const;
};

__device__ void Walker::walk(int depth) const {
  if (depth)
    walk(depth - 1), walk(depth - 1);
  else
    with_default<<<1, 1>>>(sum);
}

__global__ void forms(int *sums, int depth) {
  parallel_for(10, [=](int i) { atomicAdd(sums, i); });
  ::overloaded<<<1, 2>>>(sums + 1);
  Walker{sums + 2}.walk(depth);
  // clang-format off
  elsewhere << <dim3(2, 2), 2 >> > (sums + 3, 5);
  // clang-format on
  auto pointer = with_default;
  pointer<<<1, 1>>>(sums + 4, 6);
  [&] { library::count_down<3><<<1, 1>>>(sums + 5); }();
}

__global__ void join(int *parts, int *result) {
  *result = thrust::reduce(thrust::device, parts, parts + 2);
  free(parts);
}

__global__ void fibonacci(int n, int *result) {
  if (n < 2) {
    *result = n;
    return;
  }
  int *parts = (int *)malloc(2 * sizeof *parts);
  for (int i = 0; i < 2; i++)
    fibonacci<<<1, 1, 0, cudaStreamFireAndForget>>>(n - 1 - i, parts + i);
  join<<<1, 1, 0, cudaStreamTailLaunch>>>(parts, result);
}

__global__ void failing(int depth) {
  assert(depth > 0);
  failing<<<1, 1>>>(depth - 1);
}

int main() {
  const std::vector<int> want = {45, 2000, 24, 40, 6, 6, 144};
  int *sums = upload(std::vector<int>(want.size()));
  forms<<<1, 1>>>(sums, 3);
  fibonacci<<<1, 1>>>(12, sums + 6);
  auto got = download(sums, want.size());
  for (size_t i = 0; i < want.size(); i++)
    expect("forms", i, got[i], want[i]);
  failing<<<1, 1>>>(2);
  expect("a child's failure", 0, cudaDeviceSynchronize(), cudaErrorAssert);
  return verdict();
}
