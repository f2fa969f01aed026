// Checks copies to and from symbols at offsets, symbol addresses and sizes, and their errors.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

#include "../support/expect.h"

constexpr int N = 8;
__constant__ int weights[N] = {1, 2, 3, 4, 5, 6, 7, 8};
__device__ int values[N] = {10, 20, 30, 40, 50, 60, 70, 80};
__device__ int results[N];
__device__ int *target;
static int not_a_symbol;

__global__ void multiply() { target[threadIdx.x] += weights[threadIdx.x] * values[threadIdx.x]; }
__global__ void increment(int *p) { ++*p; }

int main() {
  constexpr size_t I = sizeof(int);
  int seen[N], *values_address, *weights_address, *results_address;
  size_t size = 0;
  CK(cudaMemcpyFromSymbol(seen, weights, 2 * I, 6 * I)); // Before any kernel has run.
  EQ(seen[0], 7);
  EQ(seen[1], 8);
  CK(cudaGetSymbolSize(&size, values));
  EQ(size, N * I);
  CK(cudaGetSymbolAddress((void **)&values_address, values));
  CK(cudaGetSymbolAddress((void **)&weights_address, weights));
  CK(cudaGetSymbolAddress((void **)&results_address, results));
  CK(cudaMemcpyToSymbol(target, &results_address, sizeof results_address));
  multiply<<<1, N>>>();
  CK(cudaGetLastError());

  const int patch[] = {-3, -4};
  cudaStream_t stream;
  CK(cudaStreamCreate(&stream));
  CK(cudaMemcpyToSymbol(weights, patch, 2 * I, 2 * I));
  CK(cudaMemcpyToSymbol(weights, values_address + 1, I, 7 * I, cudaMemcpyDeviceToDevice));
  CK(cudaMemcpy(weights_address + 5, patch, I, cudaMemcpyHostToDevice));
  CK(cudaMemset(values_address + 4, 0, I));
  CK(cudaMemcpyToSymbolAsync(values, patch + 1, I, 6 * I, cudaMemcpyDefault, stream));
  increment<<<1, 1, 0, stream>>>(values_address + 6);
  multiply<<<1, N, 0, stream>>>();
  CK(cudaGetLastError());
  CK(cudaMemcpyFromSymbolAsync(seen, results, N * I, 0, cudaMemcpyDeviceToHost, stream));
  CK(cudaStreamSynchronize(stream));
  const int new_weights[N] = {1, 2, -3, -4, 5, -3, 7, 20};
  const int new_values[N] = {10, 20, 30, 40, 0, 60, -3, 80};
  for (int i = 0; i < N; i++)
    AT(i, seen[i], 10 * (i + 1) * (i + 1) + new_weights[i] * new_values[i]);

  void *address = nullptr;
  EQ(cudaMemcpyToSymbol(values, patch, 2 * I, 7 * I), cudaErrorInvalidValue);
  EQ(cudaMemcpyFromSymbol(seen, values, I, N * I), cudaErrorInvalidValue);
  EQ(cudaMemcpyToSymbol(not_a_symbol, patch, I), cudaErrorInvalidSymbol);
  EQ(cudaGetSymbolAddress(&address, not_a_symbol), cudaErrorInvalidSymbol);
  EQ(cudaGetLastError(), cudaErrorInvalidSymbol);
  CK(cudaMemcpy(seen, values_address, N * I, cudaMemcpyDeviceToHost));
  for (int i = 0; i < N; i++)
    AT(i, seen[i], new_values[i]);
  CK(cudaStreamDestroy(stream));
  puts("PASS");
  return 0;
}
