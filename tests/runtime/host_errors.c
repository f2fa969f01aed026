// Checks zero sizes, nulls, bad frees and a huge allocation: codes, last error and intact data.
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../support/expect.h"

/* The call returns the code, peeking keeps it, and getting it clears it. */
static void fails(int line, cudaError_t got, cudaError_t want) {
  same(line, "returned code", -1, got, want);
  same(line, "first peek", -1, cudaPeekAtLastError(), want);
  same(line, "second peek", -1, cudaPeekAtLastError(), want);
  same(line, "first get", -1, cudaGetLastError(), want);
  same(line, "second get", -1, cudaGetLastError(), cudaSuccess);
}
#define FAILS(call, want) fails(__LINE__, call, want)

int main(void) {
  enum { N = 1024 };
  const size_t impossible = (size_t)1 << 50;
  int data[N], seen[N] = {0}, *kept;
  void *p = data;
  for (int i = 0; i < N; i++)
    data[i] = 3 * i + 1;
  CK(cudaMalloc((void **)&kept, sizeof data));
  CK(cudaMemcpy(kept, data, sizeof data, cudaMemcpyHostToDevice));

  CK(cudaMalloc(&p, 0));
  EQ(p, NULL);
  CK(cudaFree(NULL));
  CK(cudaFreeHost(NULL));
  CK(cudaMemset(kept, 0xff, 0));
  CK(cudaMemcpy(kept, seen, 0, cudaMemcpyHostToDevice));
  CK(cudaMemcpy(seen, kept, 0, cudaMemcpyDeviceToHost));
  EQ(seen[0], 0);
  CK(cudaMemcpy(NULL, NULL, 0, cudaMemcpyHostToDevice));
  CK(cudaGetLastError());

  FAILS(cudaMalloc(NULL, 16), cudaErrorInvalidValue);
  FAILS(cudaMemset(NULL, 0, 16), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(NULL, data, 16, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(seen, NULL, 16, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(kept, seen, 16, (enum cudaMemcpyKind)7), cudaErrorInvalidMemcpyDirection);
  FAILS(cudaMalloc(&p, impossible), cudaErrorMemoryAllocation);
  FAILS(cudaFree(kept + 1), cudaErrorInvalidValue);
  FAILS(cudaFree(kept + N / 2), cudaErrorInvalidValue);
  FAILS(cudaFree(data), cudaErrorInvalidValue);
  CK(cudaMalloc(&p, 256));
  CK(cudaFree(p));
  FAILS(cudaFree(p), cudaErrorInvalidValue);

  /* A later failure replaces the last error; later successes neither return it nor clear it. */
  EQ(cudaFree(kept + 1), cudaErrorInvalidValue);
  EQ(cudaMalloc(&p, impossible), cudaErrorMemoryAllocation);
  CK(cudaMalloc(&p, sizeof data));
  CK(cudaMemset(p, 0xff, sizeof data));
  CK(cudaDeviceSynchronize());
  EQ(cudaGetLastError(), cudaErrorMemoryAllocation);
  EQ(strcmp(cudaGetErrorName(cudaErrorMemoryAllocation), "cudaErrorMemoryAllocation"), 0);

  CK(cudaMemcpy(seen, kept, sizeof seen, cudaMemcpyDeviceToHost));
  for (int i = 0; i < N; i++)
    AT(i, seen[i], 3 * i + 1);
  CK(cudaFree(p));
  CK(cudaFree(kept));
  CK(cudaGetLastError());
  puts("PASS");
  return 0;
}
