// The source of the objects beside it, which hold module format 1. It passes each kind of argument.
#include <cuda_runtime.h>
#include <stdio.h>

struct Table {
  int *values;
  int padding[200];
};

__constant__ int scale = 3;
__device__ int total;

__device__ int steps(int n) { return n < 2 ? n : steps(n - 1) + steps(n - 2); }

__global__ void __launch_bounds__(64, 2) mix(int *out, Table table, int n) {
  extern __shared__ int cache[];
  int t = int(threadIdx.x);
  cache[t] = table.values[t] * scale + table.padding[199];
  __syncthreads();
  if (t >= 32)
    return;
  int *own = new int(cache[63 - t] + steps(n));
  out[t] = __shfl_xor_sync(~0U, *own, 1);
  atomicAdd(&total, t);
  delete own;
  if (t == 0)
    printf("%s %d\n", "format", 1);
}

int main() {
  int host[64], *out, sum = 0, wrong = 0;
  for (int i = 0; i < 64; i++)
    host[i] = i;
  Table table = {};
  table.padding[199] = 100;
  cudaMalloc(&out, sizeof host);
  cudaMalloc(&table.values, sizeof host);
  cudaMemcpy(table.values, host, sizeof host, cudaMemcpyHostToDevice);
  mix<<<1, 64, sizeof host>>>(out, table, 6);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  cudaMemcpyFromSymbol(&sum, total, sizeof sum);
  for (int t = 0; t < 32; t++)
    wrong += host[t] != (63 - (t ^ 1)) * 3 + 108;
  bool right = !wrong && sum == 496 && cudaGetLastError() == cudaSuccess;
  puts(right ? "PASS" : "FAIL");
  return !right;
}
