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

// Nothing here is volatile: each group of four lanes turns its own 4 x 4 tile about, twice.
__global__ void turn(int *data) {
  __shared__ int tile[4][65];
  const unsigned t = threadIdx.x, first = t & ~3U;
  int row[4];
  for (unsigned i = 0; i < 4; i++)
    tile[i][t] = data[i * 64 + t];
  for (unsigned i = 0; i < 4; i++)
    row[i] = tile[t & 3][first + i];
  for (unsigned i = 0; i < 4; i++)
    tile[t & 3][first + i] = row[3 - i] + 1000;
  for (unsigned i = 0; i < 4; i++)
    data[i * 64 + t] = tile[i][t];
}

// Before __syncwarp, a fence was the way to pass values within a warp.
__global__ void pass_on(int *data, unsigned distance) {
  const unsigned t = threadIdx.x;
  data[64 + t] = data[t] * 2;
  __threadfence_block();
  data[t] = data[64 + (t ^ distance)];
}

// Nothing keeps the second call from overwriting the first one's result, but no GPU is that uneven.
__device__ int block_sum(int value) {
  __shared__ int sums[2];
  for (int distance = 16; distance; distance /= 2)
    value += __shfl_xor_sync(~0U, value, distance);
  if (threadIdx.x % 32 == 0)
    sums[threadIdx.x / 32] = value;
  __syncthreads();
  return sums[0] + sums[1];
}

__global__ void sum_twice(int *data) { data[threadIdx.x] = block_sum(block_sum(1) + 1); }

int main() {
  std::vector<int> numbers(256);
  for (int i = 0; i < 256; i++)
    numbers[i] = i;
  int *data = upload(numbers);
  turn<<<1, 64>>>(data);
  numbers = download(data, 256);
  for (int i = 0; i < 256; i++)
    expect("turned", i, numbers[i], (i ^ 3) + 1000);
  pass_on<<<1, 64>>>(data, 17);
  numbers = download(data, 64);
  for (int i = 0; i < 64; i++)
    expect("passed on", i, numbers[i], ((i ^ 3 ^ 17) + 1000) * 2);
  sum_twice<<<1, 64>>>(data);
  expect("two sums", 0, download(data, 1)[0], 65 * 64);

  test<int, 64, false>("int, 64 threads");
  test<float, 256, false>("float, 256 threads");
  test<int, 128, true>("int, running sum");
  test<double, 256, true>("double, running sum");
  return verdict();
}
