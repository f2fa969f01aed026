// Sums an array with warp shuffles. A warp is 32 lanes on every device, CPUs included.
#include "sample.h"

#include <vector>

constexpr unsigned THREADS = 256, WARPS = THREADS / 32;

__device__ int warp_sum(int value) {
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_down_sync(0xffffffff, value, distance);
  return value;
}

__global__ void sum(int *total, const int *values, unsigned count) {
  __shared__ int warp_sums[WARPS];
  int mine = 0;
  for (unsigned i = blockIdx.x * THREADS + threadIdx.x; i < count; i += gridDim.x * THREADS)
    mine += values[i];
  mine = warp_sum(mine);
  if (threadIdx.x % 32 == 0)
    warp_sums[threadIdx.x / 32] = mine;
  __syncthreads();
  if (threadIdx.x >= 32)
    return;
  mine = warp_sum(threadIdx.x < WARPS ? warp_sums[threadIdx.x] : 0);
  if (threadIdx.x == 0)
    atomicAdd(total, mine);
}

int main() {
  const int count = 1000003;
  std::vector<int> values(count);
  int want = 0, got;
  for (int i = 0; i < count; i++)
    want += values[i] = i % 1001 - 400;

  int *device_values, *device_total;
  CHECK(cudaMalloc(&device_values, count * sizeof(int)));
  CHECK(cudaMalloc(&device_total, sizeof(int)));
  CHECK(cudaMemcpy(device_values, values.data(), count * sizeof(int), cudaMemcpyHostToDevice));
  CHECK(cudaMemset(device_total, 0, sizeof(int)));
  sum<<<64, THREADS>>>(device_total, device_values, count);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(&got, device_total, sizeof got, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(device_values));
  CHECK(cudaFree(device_total));

  printf("The sum of %d values is %d\n", count, got);
  return verdict(got != want);
}
