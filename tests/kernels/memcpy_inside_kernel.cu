// Checks device-side memcpy and memset between global, private and shared memory with unaligned,
// run-time and zero lengths.
#include "../support/check.cuh"

#include <cstring>

constexpr int T = 16, ROW = 40;

template <int LEN>
__host__ __device__ void copy_fixed(unsigned char *to, const unsigned char *from) {
  memcpy(to, from, LEN);
}

__host__ __device__ void relay(unsigned char *out, const unsigned char *in, unsigned char *middle,
                               int t) {
  unsigned char mine[ROW];
  memset(mine, 0xE0 + t, ROW);
  memcpy(mine + t % 3, in + t % 5, 2 * t);
  copy_fixed<0>(mine, in + 9);
  copy_fixed<7>(mine + 33, in + 1);
  memcpy(middle, mine, ROW);
  for (int i = t + 4; i > 0; i--)
    middle[i] = middle[i - 1];
  memset(middle + 21, 0, t % 4);
  memcpy(out + 1, middle + 2, ROW - 2 - t % 2);
}

__global__ void run_rows(unsigned char *out, const unsigned char *in) {
  __shared__ unsigned char middle[T][ROW];
  int t = threadIdx.x;
  relay(out + t * ROW, in + t * ROW, middle[t], t);
}

int main() {
  unsigned char in[T * ROW], got[T * ROW], want[T * ROW], middle[ROW], *din, *dout;
  for (int i = 0; i < T * ROW; i++)
    in[i] = i * 7 % 199, want[i] = 0xCC;
  CK(cudaMalloc(&din, sizeof in));
  CK(cudaMalloc(&dout, sizeof got));
  CK(cudaMemcpy(din, in, sizeof in, cudaMemcpyHostToDevice));
  CK(cudaMemset(dout, 0xCC, sizeof got));
  run_rows<<<1, T>>>(dout, din);
  CK(cudaGetLastError());
  CK(cudaMemcpy(got, dout, sizeof got, cudaMemcpyDeviceToHost));
  for (int t = 0; t < T; t++)
    relay(want + t * ROW, in + t * ROW, middle, t);
  for (int i = 0; i < T * ROW; i++)
    if (got[i] != want[i])
      fail("row %d byte %d: got %d want %d", i / ROW, i % ROW, got[i], want[i]);
  return verdict();
}
