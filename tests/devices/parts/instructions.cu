// Kernels that are only compiled. scripts/check-vendors reads the instructions that they become.
#include <cub/cub.cuh>
#include <cuda_fp16.h>

extern "C" __global__ void publish(int *data, int *flag) {
  data[threadIdx.x] = 1;
  __threadfence();
  if (atomicAdd(flag, 1)) {
    __threadfence();
    data[0] = data[threadIdx.x + 1];
  }
}

extern "C" __global__ void arithmetic(int *bytes, __half2 *halves, float *sum) {
  __shared__ float partial;
  bytes[threadIdx.x] = __dp4a(bytes[threadIdx.x], bytes[64], 1);
  halves[threadIdx.x] = __hfma2(halves[threadIdx.x], halves[64], halves[65]);
  atomicAdd(sum, atomicAdd(&partial, sum[1]));
}

extern "C" __global__ void rotate(int *data) {
  if (threadIdx.x < 32)
    data[threadIdx.x] = __shfl_sync(~0U, data[threadIdx.x], threadIdx.x + 1);
}

int main() {
  size_t bytes = 1 << 20;
  int *words;
  cudaMalloc(&words, 2 * bytes);
  publish<<<1, 64>>>(words, words + 100);
  rotate<<<1, 64>>>(words);
  cub::DeviceScan::ExclusiveSum(words + bytes / 4, bytes, words, words, 1 << 16);
  return cudaDeviceSynchronize();
}
