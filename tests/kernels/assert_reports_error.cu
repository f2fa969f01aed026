// Checks that a true device assert changes nothing and a false one gives the living host a lasting
// error (one stderr message is expected).
#undef NDEBUG
#include "../support/check.cuh"

#include <cassert>

constexpr int T = 48;

__global__ void guarded(int *out, int forbidden) {
  __shared__ int s[T];
  int t = threadIdx.x;
  if (t % 6 == 0)
    assert(t != forbidden);
  s[t] = t % 6 + 10 * t;
  __syncthreads();
  out[t] = s[T - 1 - t];
}

int main() {
  int got[T], *out;
  CK(cudaMalloc(&out, sizeof got));
  guarded<<<1, T>>>(out, -1);
  CK(cudaGetLastError());
  CK(cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost));
  for (int t = 0; t < T; t++) {
    int u = T - 1 - t, want = u % 6 + 10 * u;
    if (got[t] != want)
      fail("out[%d]: got %d want %d", t, got[t], want);
  }
  guarded<<<1, T>>>(out, 18);
  cudaError_t first = cudaDeviceSynchronize();
  cudaGetLastError();
  cudaError_t later = cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
  if (first != cudaErrorAssert)
    fail("synchronize: got %s want cudaErrorAssert", cudaGetErrorName(first));
  if (later != cudaErrorAssert)
    fail("later copy: got %s want cudaErrorAssert", cudaGetErrorName(later));
  return verdict();
}
