// Checks that cudaMallocAsync and cudaFreeAsync follow stream order within and across streams.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <unistd.h>

#include "../support/expect.h"

// Holds a stream back so that wrong ordering shows; no result depends on the delay.
static void CUDART_CB stall(void *) { usleep(10000); }

constexpr int N = 1024, BYTES = N * sizeof(int);
__global__ void fill(int *p, int base) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  p[i] = base + i;
}
__global__ void add(int *sum, const int *p) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  sum[i] += p[i];
}

int main() {
  cudaStream_t a, b;
  cudaEvent_t filled;
  cudaMemPool_t pool;
  int *sum, *scratch, *bystander[4], seen[N];
  unsigned long long keep = 1 << 24, kept = 0;
  CK(cudaStreamCreateWithFlags(&a, cudaStreamNonBlocking));
  CK(cudaStreamCreateWithFlags(&b, cudaStreamNonBlocking));
  CK(cudaEventCreateWithFlags(&filled, cudaEventDisableTiming));
  CK(cudaDeviceGetDefaultMemPool(&pool, 0));
  CK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep));
  CK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept));
  EQ(kept, keep);
  CK(cudaMallocAsync(&sum, BYTES, a));
  CK(cudaMemsetAsync(sum, 0, BYTES, a));

  // A block whose free is still queued in one stream must not be handed to another too early.
  for (int round = 0; round < 4; round++) {
    CK(cudaMallocAsync(&scratch, BYTES, a));
    CK(cudaLaunchHostFunc(a, stall, nullptr));
    fill<<<N / 64, 64, 0, a>>>(scratch, round + 1);
    add<<<N / 64, 64, 0, a>>>(sum, scratch);
    CK(cudaFreeAsync(scratch, a));
    CK(cudaMallocAsync(&bystander[round], BYTES, b));
    fill<<<N / 64, 64, 0, b>>>(bystander[round], -5000 * (round + 1));
    CK(cudaGetLastError());
  }
  // Allocated in one stream, then used and freed in another.
  CK(cudaMallocFromPoolAsync(&scratch, BYTES, pool, a));
  fill<<<N / 64, 64, 0, a>>>(scratch, 100);
  CK(cudaEventRecord(filled, a));
  CK(cudaStreamWaitEvent(b, filled));
  add<<<N / 64, 64, 0, b>>>(sum, scratch);
  CK(cudaGetLastError());
  CK(cudaFreeAsync(scratch, b));
  CK(cudaStreamSynchronize(b));

  CK(cudaMemPoolTrimTo(pool, 0)); // Leaves live allocations alone.
  CK(cudaMemcpy(seen, sum, BYTES, cudaMemcpyDeviceToHost));
  for (int i = 0; i < N; i++)
    AT(i, seen[i], 110 + 5 * i);
  for (int round = 0; round < 4; round++) {
    CK(cudaMemcpy(seen, bystander[round], BYTES, cudaMemcpyDeviceToHost));
    for (int i = 0; i < N; i++)
      AT(i, seen[i], i - 5000 * (round + 1));
    CK(cudaFreeAsync(bystander[round], a));
  }
  CK(cudaFree(sum)); // The plain free accepts a stream-ordered allocation.
  CK(cudaDeviceSynchronize());
  puts("PASS");
  return 0;
}
