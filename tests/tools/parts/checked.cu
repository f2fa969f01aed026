// What test_check.c runs under `cudashim check`. It knows these lines by their numbers.
#include <cuda_fp16.h>

__global__ void fill(int *data) { data[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

__global__ void rotate(int *data) {
  __shared__ int ring[8];
  ring[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = ring[(threadIdx.x + 1) % 8];
}

__global__ void crowded(int *data) {
  __shared__ int all[12288];
  all[12287 - threadIdx.x] = threadIdx.x;
  __syncthreads();
  data[1000] = __shfl_xor_sync(~0U, all[12256 + threadIdx.x], 1);
}

__device__ int first[8], second[8];
__global__ void set_variables(int index) { first[index] = second[0] = 1; }

template <bool fenced> __global__ void locked(int *words) {
  while (atomicCAS(words, 0, 1))
    continue;
  words[1]++;
  if (fenced)
    __threadfence();
  atomicExch(words, 0);
}

__global__ void add_halves(__half *sums) { atomicAdd(sums + threadIdx.x % 2, __float2half(1)); }

__global__ void last_block(int *parts, unsigned *count, int *sum) {
  parts[blockIdx.x] = blockIdx.x;
  __threadfence();
  if (atomicInc(count, gridDim.x) == gridDim.x - 1)
    for (int i = 0; i < gridDim.x; i++)
      *sum += parts[i];
}

static int *zeros() {
  int *words;
  cudaMalloc(&words, 256);
  cudaMemset(words, 0, 256);
  return words;
}

int main(int, char **arguments) {
  switch (*arguments[1]) {
  case 'g':
    set_variables<<<1, 1>>>(7);
    cudaDeviceReset();
    fill<<<1, 64>>>(zeros());
    locked<true><<<2, 1>>>(zeros());
    add_halves<<<2, 32>>>((__half *)zeros());
    last_block<<<8, 1>>>(zeros(), (unsigned *)zeros(), zeros());
    break;
  case 'o':
    fill<<<1, 66>>>(zeros());
    break;
  case 'b':
    fill<<<48, 256>>>(zeros());
    rotate<<<1, 8>>>(zeros());
    crowded<<<1, 32>>>(zeros());
    set_variables<<<1, 1>>>(8);
    locked<false><<<2, 1>>>(zeros());
    break;
  default:
    fill<<<1, 2048>>>(zeros());
  }
  return cudaDeviceSynchronize();
}
