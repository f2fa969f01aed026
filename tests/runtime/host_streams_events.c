// Checks async copies ordered across streams by events, with event queries and elapsed times.
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "../support/expect.h"

/* Holds a stream back so that wrong ordering shows; no result depends on the delay. */
static void CUDART_CB stall(void *unused) {
  (void)unused;
  nanosleep(&(struct timespec){0, 10000000}, NULL);
}

int main(void) {
  enum { N = 4096, BYTES = N * sizeof(int) };
  int *in, *out, *first, *second;
  cudaStream_t producer, consumer;
  cudaEvent_t start, ready, done;
  float ms = -1;
  CK(cudaMallocHost((void **)&in, BYTES));
  CK(cudaMallocHost((void **)&out, BYTES));
  CK(cudaMalloc((void **)&first, BYTES));
  CK(cudaMalloc((void **)&second, BYTES));
  CK(cudaStreamCreateWithFlags(&producer, cudaStreamNonBlocking));
  CK(cudaStreamCreateWithFlags(&consumer, cudaStreamNonBlocking));
  CK(cudaEventCreate(&start));
  CK(cudaEventCreate(&done));
  CK(cudaEventCreateWithFlags(&ready, cudaEventDisableTiming));

  /* An event that was never recorded counts as complete, but has no time. */
  CK(cudaEventQuery(ready));
  CK(cudaStreamWaitEvent(consumer, ready, 0));
  EQ(cudaEventElapsedTime(&ms, start, done), cudaErrorInvalidResourceHandle);
  EQ(cudaGetLastError(), cudaErrorInvalidResourceHandle);

  for (int round = 1; round <= 4; round++) {
    for (int i = 0; i < N; i++)
      in[i] = round * N + i;
    CK(cudaEventRecord(start, producer));
    CK(cudaLaunchHostFunc(producer, stall, NULL));
    CK(cudaMemcpyAsync(first, in, BYTES, cudaMemcpyHostToDevice, producer));
    CK(cudaEventRecord(ready, producer));
    CK(cudaStreamWaitEvent(consumer, ready, 0));
    CK(cudaEventRecord(ready, consumer)); /* Recording again does not change the earlier wait. */
    CK(cudaMemcpyAsync(second, first, BYTES, cudaMemcpyDeviceToDevice, consumer));
    CK(cudaMemcpyAsync(out, second, BYTES, cudaMemcpyDeviceToHost, consumer));
    CK(cudaEventRecord(done, consumer));
    cudaError_t status;
    do /* Each round waits in a different way; all four must make the result visible. */
      status = round == 1   ? cudaEventSynchronize(done)
               : round == 2 ? cudaStreamSynchronize(consumer)
               : round == 3 ? cudaEventQuery(done)
                            : cudaStreamQuery(consumer);
    while (round > 2 && status == cudaErrorNotReady);
    CK(status);
    for (int i = 0; i < N; i++)
      AT(i, out[i], round * N + i);
    CK(cudaGetLastError()); /* "Not ready" is never stored as the last error. */
    CK(cudaEventElapsedTime(&ms, start, done));
    EQ(ms >= 0, 1);
  }
  EQ(cudaEventElapsedTime(&ms, start, ready), cudaErrorInvalidResourceHandle);

  /* Work still queued in a destroyed stream is completed. */
  CK(cudaLaunchHostFunc(producer, stall, NULL));
  CK(cudaMemsetAsync(first, 1, BYTES, producer));
  CK(cudaEventRecord(done, producer));
  CK(cudaStreamDestroy(producer));
  CK(cudaStreamWaitEvent(consumer, done, 0));
  CK(cudaEventDestroy(done));
  CK(cudaMemcpyAsync(out, first, BYTES, cudaMemcpyDeviceToHost, consumer));
  CK(cudaStreamSynchronize(consumer));
  for (int i = 0; i < N; i++)
    AT(i, out[i], 0x01010101);
  puts("PASS");
  return 0;
}
