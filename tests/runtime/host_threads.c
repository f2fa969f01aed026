// Checks four pthreads that use the runtime at once, each with its own stream and own last error.
#include <cuda_runtime.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "../support/expect.h"

enum { THREADS = 4, N = 1024, BYTES = N * sizeof(int) };
static pthread_barrier_t barrier;

static void *work(void *argument) {
  const cudaError_t codes[THREADS] = {cudaSuccess, cudaErrorInvalidValue, cudaErrorMemoryAllocation,
                                      cudaErrorInvalidMemcpyDirection};
  int id = *(int *)argument, *host, *device;
  cudaStream_t stream;
  void *unused;
  pthread_barrier_wait(&barrier);
  CK(cudaPeekAtLastError()); /* The main thread's pending error is not inherited. */
  CK(cudaStreamCreateWithFlags(&stream, id % 2 ? cudaStreamNonBlocking : cudaStreamDefault));
  CK(cudaMallocHost((void **)&host, 2 * BYTES));
  for (int round = 0; round < 20; round++) {
    int base = (round * THREADS + id + 1) * N;
    for (int i = 0; i < N; i++)
      host[i] = base + i;
    CK(cudaMalloc((void **)&device, 2 * BYTES));
    CK(cudaMemcpyAsync(device, host, BYTES, cudaMemcpyHostToDevice, stream));
    CK(cudaMemcpyAsync(device + N, device, BYTES, cudaMemcpyDeviceToDevice, stream));
    CK(cudaMemcpyAsync(host + N, device + N, BYTES, cudaMemcpyDeviceToHost, stream));
    CK(cudaStreamSynchronize(stream));
    for (int i = 0; i < N; i++)
      AT(i, host[N + i], base + i);
    CK(cudaFree(device));
  }

  CK(cudaMalloc((void **)&device, BYTES));
  if (id == 1)
    EQ(cudaFree(device + 1), codes[id]);
  if (id == 2)
    EQ(cudaMalloc(&unused, (size_t)1 << 50), codes[id]);
  if (id == 3)
    EQ(cudaMemcpy(device, host, BYTES, (enum cudaMemcpyKind)7), codes[id]);
  pthread_barrier_wait(&barrier); /* All errors are raised before any is read. */
  AT(id, cudaPeekAtLastError(), codes[id]);
  pthread_barrier_wait(&barrier);
  AT(id, cudaGetLastError(), codes[id]);
  AT(id, cudaGetLastError(), cudaSuccess);
  CK(cudaStreamDestroy(stream));
  CK(cudaFreeHost(host));
  return device; /* Allocations outlive the thread that made them. */
}

int main(void) {
  pthread_t threads[THREADS];
  int ids[THREADS] = {0, 1, 2, 3}, count = 0;
  CK(cudaGetDeviceCount(&count));
  EQ(cudaSetDevice(count), cudaErrorInvalidDevice);
  EQ(pthread_barrier_init(&barrier, NULL, THREADS), 0);
  for (int t = 0; t < THREADS; t++)
    EQ(pthread_create(&threads[t], NULL, work, &ids[t]), 0);
  for (int t = 0; t < THREADS; t++) {
    void *device;
    EQ(pthread_join(threads[t], &device), 0);
    CK(cudaMemset(device, 0, BYTES));
    CK(cudaFree(device));
  }
  EQ(cudaGetLastError(), cudaErrorInvalidDevice);
  CK(cudaGetLastError());
  puts("PASS");
  return 0;
}
