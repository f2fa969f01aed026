// Checks that device properties, attributes, function attributes and occupancy agree.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

#include "../support/expect.h"

__global__ void __launch_bounds__(128) count(int *total) {
  __shared__ int ones[256];
  ones[threadIdx.x] = 1;
  __syncthreads();
  atomicAdd(total, ones[blockDim.x - 1 - threadIdx.x]);
}

static int attribute(cudaDeviceAttr which) {
  int value = -1;
  AT(which, cudaDeviceGetAttribute(&value, which, 0), cudaSuccess);
  return value;
}

int main() {
  cudaDeviceProp p, unused;
  int devices = 0, grid = 0, block = 0, seen = 0, *total;
  CK(cudaGetDeviceCount(&devices));
  CK(cudaGetDeviceProperties(&p, 0));
  EQ(p.name[0] != 0 && p.multiProcessorCount > 0 && p.warpSize > 0, true);
  EQ(attribute(cudaDevAttrMaxThreadsPerBlock), p.maxThreadsPerBlock);
  for (int i = 0; i < 3; i++) {
    AT(i, attribute(cudaDeviceAttr(cudaDevAttrMaxBlockDimX + i)), p.maxThreadsDim[i]);
    AT(i, attribute(cudaDeviceAttr(cudaDevAttrMaxGridDimX + i)), p.maxGridSize[i]);
  }
  EQ(attribute(cudaDevAttrWarpSize), p.warpSize);
  EQ(attribute(cudaDevAttrMultiProcessorCount), p.multiProcessorCount);
  EQ(attribute(cudaDevAttrMaxThreadsPerMultiProcessor), p.maxThreadsPerMultiProcessor);
  EQ(attribute(cudaDevAttrMaxSharedMemoryPerBlock), p.sharedMemPerBlock);
  EQ(attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin), p.sharedMemPerBlockOptin);
  EQ(attribute(cudaDevAttrTotalConstantMemory), p.totalConstMem);
  EQ(attribute(cudaDevAttrComputeCapabilityMajor), p.major);
  EQ(attribute(cudaDevAttrComputeCapabilityMinor), p.minor);
  EQ(attribute(cudaDevAttrUnifiedAddressing), p.unifiedAddressing);
  EQ(attribute(cudaDevAttrManagedMemory), p.managedMemory);
  size_t free_bytes = 0, all_bytes = 0;
  CK(cudaMemGetInfo(&free_bytes, &all_bytes));
  EQ(free_bytes > 0 && free_bytes <= all_bytes && all_bytes <= p.totalGlobalMem, true);

  cudaFuncAttributes f;
  CK(cudaFuncGetAttributes(&f, count));
  EQ(f.maxThreadsPerBlock > 0 && f.maxThreadsPerBlock <= 128, true);
  EQ(f.sharedSizeBytes >= 256 * sizeof(int), true);
  EQ(f.sharedSizeBytes + f.maxDynamicSharedSizeBytes <= p.sharedMemPerBlock, true);
  CK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, count));
  EQ(block > 0 && block <= f.maxThreadsPerBlock, true);
  int previous = p.maxBlocksPerMultiProcessor;
  for (int step = 0; step <= 4; step++) { // More shared memory never lets more blocks fit.
    size_t dynamic = f.maxDynamicSharedSizeBytes / 4 * step;
    int blocks = 0;
    CK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, count, block, dynamic));
    AT(step, blocks >= 1 && blocks <= previous, true);
    AT(step, blocks * block <= p.maxThreadsPerMultiProcessor, true);
    AT(step, blocks * (dynamic + f.sharedSizeBytes) <= p.sharedMemPerMultiprocessor, true);
    if (step == 0)
      EQ(grid, blocks * p.multiProcessorCount);
    previous = blocks;
  }
  CK(cudaMalloc(&total, sizeof(int)));
  CK(cudaMemset(total, 0, sizeof(int)));
  count<<<grid, block>>>(total);
  CK(cudaGetLastError());
  CK(cudaMemcpy(&seen, total, sizeof(int), cudaMemcpyDeviceToHost));
  EQ(seen, grid * block);
  EQ(cudaGetDeviceProperties(&unused, devices), cudaErrorInvalidDevice);
  CK(cudaFree(total));
  puts("PASS");
  return 0;
}
