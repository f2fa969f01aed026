// Checks that threads that have returned, before or between barriers, neither block the others nor
// run any further.
#include "../support/check.cuh"

constexpr int T = 96, BLOCKS = 2, N = T + 37;

__global__ void mirror(int *out, int n) {
  __shared__ int s[T];
  int t = threadIdx.x, i = blockIdx.x * T + t;
  if (i >= n)
    return;
  int left = n - blockIdx.x * T, live = left < T ? left : T;
  s[t] = i * i;
  __syncthreads();
  int v = s[live - 1 - t];
  out[i] = v;
  __syncthreads();
  if (t % 3 != 0)
    return;
  s[t] = v + 1;
  __syncthreads();
  out[i] += s[t + 3 < live ? t + 3 : 0];
}

int main() {
  int got[T * BLOCKS], *out;
  CK(cudaMalloc(&out, sizeof got));
  CK(cudaMemset(out, 0xFF, sizeof got));
  mirror<<<BLOCKS, T>>>(out, N);
  CK(cudaGetLastError());
  CK(cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost));
  for (int i = 0; i < T * BLOCKS; i++) {
    int t = i % T, first = i - t, live = first ? N - T : T, want = -1;
    auto mirrored = [&](int u) {
      int j = first + live - 1 - u;
      return j * j;
    };
    if (i < N)
      want = mirrored(t) + (t % 3 ? 0 : mirrored(t + 3 < live ? t + 3 : 0) + 1);
    if (got[i] != want)
      fail("out[%d]: got %d want %d", i, got[i], want);
  }
  return verdict();
}
