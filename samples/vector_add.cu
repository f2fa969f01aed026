// Adds two vectors: allocate, copy, launch, copy back.
#include "sample.h"

#include <vector>

__global__ void add(float *sum, const float *a, const float *b, unsigned count) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    sum[i] = a[i] + b[i];
}

int main() {
  const unsigned count = 1000000, threads = 256;
  const size_t bytes = count * sizeof(float);
  std::vector<float> a(count), b(count), sum(count);
  for (unsigned i = 0; i < count; i++)
    a[i] = float(i), b[i] = 1 / float(i + 1);

  float *device_a, *device_b, *device_sum;
  CHECK(cudaMalloc(&device_a, bytes));
  CHECK(cudaMalloc(&device_b, bytes));
  CHECK(cudaMalloc(&device_sum, bytes));
  CHECK(cudaMemcpy(device_a, a.data(), bytes, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(device_b, b.data(), bytes, cudaMemcpyHostToDevice));
  add<<<(count + threads - 1) / threads, threads>>>(device_sum, device_a, device_b, count);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(sum.data(), device_sum, bytes, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(device_a));
  CHECK(cudaFree(device_b));
  CHECK(cudaFree(device_sum));

  cudaDeviceProp device;
  CHECK(cudaGetDeviceProperties(&device, 0));
  printf("Added %u pairs on %s\n", count, device.name);
  int wrong = 0;
  for (unsigned i = 0; i < count; i++)
    wrong += sum[i] != a[i] + b[i];
  return verdict(wrong);
}
