// Checks masked shuffles and votes in both arms of a branch and in a loop that lanes leave at
// different times.
#include "../support/check.cuh"

constexpr int T = 64;

__host__ __device__ int trips(int t) { return (t * 7 + t / 32) % 5; }
__global__ void split(int *out) {
  int t = threadIdx.x, v = 10 * t + 1, picked, sum = 0;
  unsigned thirds = __ballot_sync(0xFFFFFFFFu, t % 3 == 0);
  if (t % 3 == 0)
    picked = __shfl_sync(thirds, v, 31 - __clz(thirds));
  else
    picked = -__shfl_sync(~thirds, v, __ffs(~thirds) - 1);
  int left = trips(t);
  unsigned busy = __ballot_sync(0xFFFFFFFFu, left > 0);
  while (left > 0) {
    sum += __shfl_sync(busy, v, __ffs(busy) - 1) + __popc(busy);
    busy = __ballot_sync(busy, --left > 0);
  }
  out[2 * t] = picked, out[2 * t + 1] = sum;
}

int main() {
  int got[T][2], *out;
  CK(cudaMalloc(&out, sizeof got));
  split<<<1, T>>>(out);
  CK(cudaGetLastError());
  CK(cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost));
  for (int t = 0; t < T; t++) {
    int lo = t / 32 * 32, top = lo + 31, low = lo, sum = 0;
    while (top % 3 != 0)
      top--;
    while (low % 3 == 0)
      low++;
    int picked = t % 3 == 0 ? 10 * top + 1 : -(10 * low + 1);
    for (int round = 0; round < trips(t); round++) {
      int leader = 0, members = 0;
      for (int u = lo + 31; u >= lo; u--)
        if (trips(u) > round)
          leader = u, members++;
      sum += 10 * leader + 1 + members;
    }
    if (got[t][0] != picked || got[t][1] != sum)
      fail("thread %d: got %d,%d want %d,%d", t, got[t][0], got[t][1], picked, sum);
  }
  return verdict();
}
