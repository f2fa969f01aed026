// Checks that an async copy has finished with pageable host memory when it returns, as the usual
// runtime does, even behind a busy stream.
#include <cstdio>
#include <cuda_runtime.h>
#include <vector>

#include "../support/expect.h"

constexpr int N = 64, CHUNKS = 4;
__global__ void dawdle(unsigned *sink, int n) {
  unsigned v = n;
  for (int i = 0; i < n; i++)
    v = (v ^ v >> 11) * 747796405u + 3;
  *sink = v;
}
__global__ void triple(int *p) { p[threadIdx.x] *= 3; }
int main() {
  std::vector<int> chunk(N), early(N * CHUNKS, -7), seen, late(N * CHUNKS);
  const size_t bytes = N * CHUNKS * sizeof(int);
  int *d, bad = 0;
  unsigned *sink;
  cudaStream_t s;
  CK(cudaStreamCreate(&s));
  CK(cudaMalloc(&d, bytes));
  CK(cudaMalloc(&sink, sizeof(unsigned)));
  dawdle<<<1, 1, 0, s>>>(sink, 1000000);
  for (int c = 0; c < CHUNKS; c++) {
    for (int i = 0; i < N; i++)
      chunk[i] = c * N + i;
    CK(cudaMemcpyAsync(d + c * N, chunk.data(), N * sizeof(int), cudaMemcpyHostToDevice, s));
    for (int &v : chunk)
      v = -1;
  }
  dawdle<<<1, 1, 0, s>>>(sink, 1000000);
  triple<<<1, N * CHUNKS, 0, s>>>(d);
  CK(cudaGetLastError());
  CK(cudaMemcpyAsync(early.data(), d, bytes, cudaMemcpyDeviceToHost, s));
  seen = early;
  CK(cudaStreamSynchronize(s));
  CK(cudaMemcpy(late.data(), d, bytes, cudaMemcpyDeviceToHost));
  for (int i = 0; i < N * CHUNKS; i++) {
    if (late[i] != 3 * i)
      bad++, printf("upload %d: got %d want %d\n", i, late[i], 3 * i);
    else if (seen[i] != 3 * i)
      bad++, printf("download %d on return: got %d want %d\n", i, seen[i], 3 * i);
  }
  if (bad)
    return 1;
  puts("PASS");
  return 0;
}
