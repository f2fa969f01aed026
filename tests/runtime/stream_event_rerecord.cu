// Checks that a stream wait keeps the record it was given when the event is reused, and that the
// default stream orders blocking streams.
#include <cstdio>
#include <cuda_runtime.h>

#include "../support/expect.h"

constexpr int SLOW = 1000000;
__host__ __device__ unsigned stir(unsigned v, int n) {
  for (int i = 0; i < n; i++)
    v = (v ^ v >> 13) * 2654435761u + 1;
  return v;
}
__global__ void stage(const unsigned *in, unsigned *out, int n) { *out = stir(*in, n); }
int main() {
  unsigned got[6] = {5}, *d;
  cudaStream_t producer, consumer, idle, blocking;
  cudaEvent_t ready;
  CK(cudaStreamCreateWithFlags(&producer, cudaStreamNonBlocking));
  CK(cudaStreamCreateWithFlags(&consumer, cudaStreamNonBlocking));
  CK(cudaStreamCreateWithFlags(&idle, cudaStreamNonBlocking));
  CK(cudaStreamCreate(&blocking));
  CK(cudaEventCreateWithFlags(&ready, cudaEventDisableTiming));
  CK(cudaMalloc(&d, sizeof got));
  CK(cudaMemcpy(d, got, sizeof got, cudaMemcpyHostToDevice));
  stage<<<1, 1>>>(d, d, 0);
  CK(cudaDeviceSynchronize());
  CK(cudaStreamWaitEvent(consumer, ready, 0));
  stage<<<1, 1, 0, producer>>>(d, d + 1, SLOW);
  CK(cudaEventRecord(ready, producer));
  CK(cudaStreamWaitEvent(consumer, ready, 0));
  CK(cudaEventRecord(ready, idle));
  stage<<<1, 1, 0, consumer>>>(d + 1, d + 2, 1);
  CK(cudaEventDestroy(ready));
  CK(cudaStreamSynchronize(consumer));
  stage<<<1, 1>>>(d + 2, d + 3, SLOW);
  stage<<<1, 1, 0, blocking>>>(d + 3, d + 4, SLOW);
  stage<<<1, 1>>>(d + 4, d + 5, 1);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
  CK(cudaMemcpy(got, d, sizeof got, cudaMemcpyDeviceToHost));
  const int work[5] = {SLOW, 1, SLOW, SLOW, 1};
  unsigned want = 5;
  int bad = 0;
  for (int i = 0; i < 5; i++) {
    want = stir(want, work[i]);
    if (got[i + 1] != want)
      bad++, printf("stage %d: got %u want %u\n", i + 1, got[i + 1], want);
  }
  if (bad)
    return 1;
  puts("PASS");
  return 0;
}
