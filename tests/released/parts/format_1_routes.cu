// The source of format_1_routes.o, which has a kernel for each route of module format 1.
#include <cuda_runtime.h>
#include <stdio.h>

__managed__ int base = 7;

__global__ void no_waits(int *p) { p[threadIdx.x] = base + int(threadIdx.x); }

__global__ void simple_barrier(int *p) {
  __shared__ int s[64];
  s[threadIdx.x] = p[threadIdx.x];
  __syncthreads();
  p[threadIdx.x] = s[63 - threadIdx.x];
}

__global__ void together(int *p) { p[threadIdx.x] = __shfl_xor_sync(~0U, p[threadIdx.x], 1); }

__global__ void apart(int *p) {
  if (threadIdx.x % 32 < 16)
    p[threadIdx.x] += __popc(__ballot_sync(0xffff, 1));
}

int main() {
  int host[64], *p, wrong = 0;
  cudaMalloc(&p, sizeof host);
  no_waits<<<1, 64>>>(p);
  simple_barrier<<<1, 64>>>(p);
  together<<<1, 64>>>(p);
  apart<<<1, 64>>>(p);
  cudaMemcpy(host, p, sizeof host, cudaMemcpyDeviceToHost);
  for (int t = 0; t < 64; t++)
    wrong += host[t] != 7 + 63 - (t ^ 1) + (t % 32 < 16 ? 16 : 0);
  bool right = !wrong && cudaGetLastError() == cudaSuccess;
  puts(right ? "PASS" : "FAIL");
  return !right;
}
