// Checks that cudaStreamPerThread is ordered, separate per thread and tied to the legacy stream.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <thread>
#include <unistd.h>

#include "../support/expect.h"

// Holds a stream back so that wrong ordering shows; no result depends on the delay.
static void CUDART_CB stall(void *) { usleep(10000); }

constexpr int THREADS = 4, N = 64, BYTES = N * sizeof(int);
__global__ void append(int *p, int digit) { p[threadIdx.x] = 10 * p[threadIdx.x] + digit; }

static void work(int id, int *device, int *host, cudaEvent_t ready, unsigned long long main_id) {
  unsigned long long own_id = main_id;
  CK(cudaStreamGetId(cudaStreamPerThread, &own_id));
  AT(id, own_id != main_id, true);
  CK(cudaStreamWaitEvent(cudaStreamPerThread, ready));
  append<<<1, N, 0, cudaStreamPerThread>>>(device, id + 2);
  CK(cudaLaunchHostFunc(cudaStreamPerThread, stall, nullptr));
  append<<<1, N, 0, cudaStreamPerThread>>>(device, 9);
  CK(cudaGetLastError());
  CK(cudaMemcpyAsync(host, device, BYTES, cudaMemcpyDeviceToHost, cudaStreamPerThread));
  CK(cudaStreamSynchronize(cudaStreamPerThread));
  CK(cudaStreamQuery(cudaStreamPerThread));
  for (int i = 0; i < N; i++)
    AT(i, host[i], 109 + 10 * (id + 2));
}

int main() {
  int *device, *host;
  cudaEvent_t ready;
  unsigned long long main_id = 0;
  CK(cudaMalloc(&device, THREADS * BYTES));
  CK(cudaMallocHost(&host, THREADS * BYTES));
  CK(cudaEventCreateWithFlags(&ready, cudaEventDisableTiming));
  CK(cudaStreamGetId(cudaStreamPerThread, &main_id));
  CK(cudaMemsetAsync(device, 0, THREADS * BYTES, cudaStreamPerThread));
  CK(cudaLaunchHostFunc(cudaStreamPerThread, stall, nullptr));
  for (int t = 0; t < THREADS; t++)
    append<<<1, N, 0, cudaStreamPerThread>>>(device + t * N, 1);
  CK(cudaGetLastError());
  CK(cudaEventRecord(ready, cudaStreamPerThread));
  std::thread threads[THREADS];
  for (int t = 0; t < THREADS; t++)
    threads[t] = std::thread(work, t, device + t * N, host + t * N, ready, main_id);
  for (std::thread &thread : threads)
    thread.join();

  // The per-thread stream is a blocking stream: it and the legacy stream wait for each other.
  CK(cudaLaunchHostFunc(cudaStreamPerThread, stall, nullptr));
  append<<<1, N, 0, cudaStreamPerThread>>>(device, 5);
  append<<<1, N, 0, cudaStreamLegacy>>>(device, 6);
  CK(cudaLaunchHostFunc(cudaStreamLegacy, stall, nullptr));
  append<<<1, N, 0, cudaStreamLegacy>>>(device, 7);
  append<<<1, N, 0, cudaStreamPerThread>>>(device, 8);
  CK(cudaGetLastError());
  CK(cudaMemcpyAsync(host, device, BYTES, cudaMemcpyDeviceToHost, cudaStreamPerThread));
  CK(cudaStreamSynchronize(cudaStreamPerThread));
  for (int i = 0; i < N; i++)
    AT(i, host[i], 1295678);
  CK(cudaEventDestroy(ready));
  CK(cudaFreeHost(host));
  CK(cudaFree(device));
  puts("PASS");
  return 0;
}
