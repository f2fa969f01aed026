// Checks memset, copies and kernel arguments at unaligned interior addresses, with the bytes around
// them left alone.
#include "../support/check.cuh"

#include <cstring>

constexpr int SLOT = 128, CASES = 16, SIZE = SLOT * CASES;

__global__ void bump(unsigned char *p) { p[threadIdx.x] += threadIdx.x + 1; }

int main() {
  unsigned char want[SIZE], got[SIZE], *d;
  for (int i = 0; i < SIZE; i++)
    want[i] = i % 97;
  CK(cudaMalloc(&d, SIZE));
  CK(cudaMemcpy(d, want, SIZE, cudaMemcpyHostToDevice));
  for (int c = 0; c < CASES; c++) {
    int at = c * SLOT + 4 + c % 4, len = 40 + c / 4;
    CK(cudaMemset(d + at, 0xC0 + c, len));
    memset(want + at, 0xC0 + c, len);
    bump<<<1, 7>>>(d + at + 2);
    CK(cudaGetLastError());
    for (int t = 0; t < 7; t++)
      want[at + 2 + t] += t + 1;
    CK(cudaMemcpy(d + at + 61, d + at + 1, 13, cudaMemcpyDeviceToDevice));
    memcpy(want + at + 61, want + at + 1, 13);
  }
  CK(cudaMemcpy(got, d, 5, cudaMemcpyDeviceToHost));
  CK(cudaMemcpy(got + 5, d + 5, SIZE - 5, cudaMemcpyDeviceToHost));
  for (int i = 0; i < SIZE; i++)
    if (got[i] != want[i])
      fail("case %d byte %d: got %d want %d", i / SLOT, i % SLOT, got[i], want[i]);
  return verdict();
}
