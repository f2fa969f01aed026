// `cudashim doctor` builds and runs this on each device. It needs a barrier, a shuffle and an
// atomic to give the right sum.
#include <cstdio>
#include <cstdlib>

constexpr int THREADS = 64, BLOCKS = 4;

__global__ void add_indices(int *total) {
  __shared__ int mirrored[THREADS];
  mirrored[THREADS - 1 - threadIdx.x] = int(blockIdx.x * blockDim.x + threadIdx.x);
  __syncthreads();
  int sum = mirrored[threadIdx.x];
  for (int distance = 16; distance; distance /= 2)
    sum += __shfl_down_sync(~0U, sum, distance);
  if (threadIdx.x % 32 == 0)
    atomicAdd(total, sum);
}

static void require(cudaError_t error) {
  if (error != cudaSuccess) {
    puts(cudaGetErrorString(error));
    exit(1);
  }
}

int main(int count, char **words) {
  int *total = nullptr, seen = 0;
  require(cudaSetDevice(count > 1 ? int(strtol(words[1], nullptr, 10)) : 0));
  require(cudaMalloc(&total, sizeof seen));
  require(cudaMemset(total, 0, sizeof seen));
  add_indices<<<BLOCKS, THREADS>>>(total);
  require(cudaGetLastError());
  require(cudaMemcpy(&seen, total, sizeof seen, cudaMemcpyDeviceToHost));
  const int wanted = BLOCKS * THREADS * (BLOCKS * THREADS - 1) / 2;
  if (seen != wanted)
    printf("the sum is %d, not %d\n", seen, wanted);
  return seen != wanted;
}
