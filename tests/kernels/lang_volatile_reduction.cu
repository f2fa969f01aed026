// Checks the old volatile reduction tail, which relies on one warp in lockstep with no __syncwarp.
#include "../support/check.cuh"

template <class T> __device__ void finishInWarp(volatile T *s, unsigned tid) {
  s[tid] += s[tid + 32];
  s[tid] += s[tid + 16];
  s[tid] += s[tid + 8];
  s[tid] += s[tid + 4];
  s[tid] += s[tid + 2];
  s[tid] += s[tid + 1];
}

template <class T, unsigned Threads, bool RunningSum>
__global__ void reduce(const T *in, T *out, unsigned n) {
  __shared__ T partial[Threads];
  unsigned tid = threadIdx.x;
  T sum = 0;
  for (unsigned i = blockIdx.x * Threads + tid; i < n; i += gridDim.x * Threads)
    sum += in[i];
  partial[tid] = sum;
  __syncthreads();
  for (unsigned half = Threads / 2; half > 32; half >>= 1) {
    if (tid < half)
      partial[tid] = sum = sum + partial[tid + half];
    __syncthreads();
  }
  if (tid < 32) {
    if (RunningSum) { // The other common spelling keeps the thread's own sum in a register.
      volatile T *s = partial;
#pragma unroll
      for (int half = 32; half > 0; half >>= 1)
        s[tid] = sum = sum + s[tid + half];
    } else {
      finishInWarp(partial, tid);
    }
  }
  if (tid == 0)
    out[blockIdx.x] = partial[0];
}

template <class T, unsigned Threads, bool RunningSum> void test(const char *name) {
  const unsigned n = 3001, blocks = 5;
  std::vector<T> in(n), want(blocks);
  for (unsigned i = 0; i < n; i++) {
    in[i] = T(i * i % 251 + 1); // Small whole numbers: every sum is exact in any order.
    want[i / Threads % blocks] += in[i];
  }
  T *out = upload(std::vector<T>(blocks));
  reduce<T, Threads, RunningSum><<<blocks, Threads>>>(upload(in), out, n);
  std::vector<T> got = download(out, blocks);
  for (unsigned b = 0; b < blocks; b++)
    expect(name, b, got[b], want[b]);
}

int main() {
  test<int, 64, false>("int, 64 threads");
  test<float, 256, false>("float, 256 threads");
  test<int, 128, true>("int, running sum");
  test<double, 256, true>("double, running sum");
  return verdict();
}
