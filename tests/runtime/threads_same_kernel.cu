// Checks host threads that start the runtime together and launch one kernel with their own
// arguments, on default and private streams.
#include <atomic>
#include <cstdio>
#include <cuda_runtime.h>
#include <thread>
#include <vector>

#include "../support/expect.h"

constexpr int WORKERS = 4, N = 16, ROUNDS = 50;
static std::atomic<int> waiting{WORKERS};
__global__ void fold(unsigned *p, unsigned mul, unsigned add) {
  p[threadIdx.x] = p[threadIdx.x] * mul + add + threadIdx.x;
}
static int work(unsigned id) {
  for (--waiting; waiting > 0;)
    std::this_thread::yield();
  unsigned got[N], want[N] = {}, *d;
  cudaStream_t s = nullptr;
  if (id % 2)
    CK(cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking));
  CK(cudaMalloc(&d, sizeof got));
  CK(cudaMemsetAsync(d, 0, sizeof got, s));
  for (unsigned r = 0; r < ROUNDS; r++) {
    fold<<<1, N, 0, s>>>(d, 2 * id + 3, 1000 * id + r);
    CK(cudaGetLastError());
    for (unsigned i = 0; i < N; i++)
      want[i] = want[i] * (2 * id + 3) + 1000 * id + r + i;
  }
  CK(cudaMemcpyAsync(got, d, sizeof got, cudaMemcpyDeviceToHost, s));
  CK(cudaStreamSynchronize(s));
  CK(cudaFree(d));
  if (s)
    CK(cudaStreamDestroy(s));
  int bad = 0;
  for (int i = 0; i < N; i++)
    if (got[i] != want[i])
      bad++, printf("worker %u item %d: got %u want %u\n", id, i, got[i], want[i]);
  return bad;
}
int main() {
  std::atomic<int> bad{0};
  std::vector<std::thread> pool;
  pool.reserve(WORKERS);
  for (unsigned id = 0; id < WORKERS; id++)
    pool.emplace_back([&bad, id] { bad += work(id); });
  for (std::thread &t : pool)
    t.join();
  if (bad)
    return 1;
  puts("PASS");
  return 0;
}
