// Checks that invalid launch configurations report an error, run nothing and leave CUDA usable.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

#include "../support/expect.h"

__global__ void count(int *launches) {
  if (threadIdx.x + threadIdx.y + threadIdx.z + blockIdx.x + blockIdx.y + blockIdx.z == 0)
    atomicAdd(launches, 1);
}

static int *launches;

// The headers document cudaErrorInvalidConfiguration, but CUDA also answers cudaErrorInvalidValue,
// depending on the release and the limit. Either is accepted, and the one seen is printed.
static void code_is_valid(int line, cudaError_t code) {
  if (code != cudaErrorInvalidValue)
    same(line, "launch error", -1, code, cudaErrorInvalidConfiguration);
}

static void rejected(int line, dim3 grid, dim3 block, size_t shared = 0) {
  count<<<grid, block, shared>>>(launches);
  cudaError_t code = cudaPeekAtLastError();
  code_is_valid(line, code);
  same(line, "synchronise after a refused launch", -1, cudaDeviceSynchronize(), cudaSuccess);
  same(line, "first get", -1, cudaGetLastError(), code);
  same(line, "second get", -1, cudaGetLastError(), cudaSuccess);
  void *args[] = {&launches};
  cudaError_t direct = cudaLaunchKernel((const void *)count, grid, block, args, shared, 0);
  code_is_valid(line, direct);
  same(line, "get after cudaLaunchKernel", -1, cudaGetLastError(), direct);
  printf("case at %d: <<<>>> gave %d, cudaLaunchKernel gave %d\n", line, code, direct);
}

int main() {
  cudaDeviceProp p;
  CK(cudaGetDeviceProperties(&p, 0));
  CK(cudaMalloc(&launches, sizeof(int)));
  CK(cudaMemset(launches, 0, sizeof(int)));
  count<<<2, 32>>>(launches);
  CK(cudaGetLastError());

  rejected(__LINE__, 0, 32);
  rejected(__LINE__, 1, 0);
  rejected(__LINE__, dim3(1, 0, 1), 32);
  rejected(__LINE__, 1, dim3(4, 4, 0));
  rejected(__LINE__, 1, p.maxThreadsPerBlock + 1u);
  rejected(__LINE__, 1, dim3(p.maxThreadsPerBlock / 2 + 1, 2)); // Only the product is too large.
  rejected(__LINE__, 1, dim3(1, 1, p.maxThreadsDim[2] + 1u));
  rejected(__LINE__, p.maxGridSize[0] + 1u, 1);
  rejected(__LINE__, dim3(1, p.maxGridSize[1] + 1u), 1);
  rejected(__LINE__, dim3(1, 1, p.maxGridSize[2] + 1u), 1);
  rejected(__LINE__, 1, 32, p.sharedMemPerBlock + 1); // Too large without opting in.

  // The limits themselves are allowed.
  cudaFuncAttributes attributes;
  CK(cudaFuncGetAttributes(&attributes, count));
  count<<<1, attributes.maxThreadsPerBlock>>>(launches);
  CK(cudaGetLastError());
  count<<<1, 32, attributes.maxDynamicSharedSizeBytes>>>(launches);
  CK(cudaGetLastError());
  int seen = 0;
  CK(cudaMemcpy(&seen, launches, sizeof(int), cudaMemcpyDeviceToHost));
  EQ(seen, 3);
  CK(cudaFree(launches));
  puts("PASS");
  return 0;
}
