// Checks a three-level shuffle scan, with a 64-bit sum and with an operator that does not commute.
#include "../support/check.cuh"

#include <random>

using u64 = unsigned long long;
constexpr int kBlock = 96;

struct Sum {
  static constexpr u64 identity = 0;
  __host__ __device__ u64 operator()(u64 a, u64 b) const { return a + b; }
};

struct Compose { // Each value is the map x -> high * x + low, modulo 2^32.
  static constexpr u64 identity = 1ull << 32;
  __host__ __device__ u64 operator()(u64 f, u64 g) const {
    return ((f >> 32) * (g >> 32)) << 32 | unsigned((g >> 32) * f + g);
  }
};

template <class Op> __device__ u64 warp_scan(u64 v, Op op) {
  for (int step = 1; step < 32; step *= 2) {
    u64 left = __shfl_up_sync(~0u, v, step);
    if ((threadIdx.x & 31) >= step)
      v = op(left, v);
  }
  return v;
}

template <class Op>
__global__ void __launch_bounds__(kBlock) scan_tiles(u64 *data, u64 *totals, int n, Op op) {
  __shared__ u64 carry[32];
  const int t = threadIdx.x, i = blockIdx.x * kBlock + t, warp = t >> 5;
  u64 v = warp_scan(i < n ? data[i] : Op::identity, op);
  if ((t & 31) == 31)
    carry[warp] = v;
  __syncthreads();
  if (warp == 0)
    carry[t] = warp_scan(t < kBlock / 32 ? carry[t] : Op::identity, op);
  __syncthreads();
  if (warp > 0)
    v = op(carry[warp - 1], v);
  if (i < n)
    data[i] = v;
  if (t == kBlock - 1)
    totals[blockIdx.x] = v;
}

template <class Op> __global__ void add_carry(u64 *data, const u64 *totals, int n, Op op) {
  const int i = (blockIdx.x + 1) * kBlock + threadIdx.x;
  if (i < n)
    data[i] = op(totals[blockIdx.x], data[i]);
}

template <class Op> void scan(u64 *data, int n, Op op) {
  const int tiles = (n + kBlock - 1) / kBlock;
  u64 *totals = upload(std::vector<u64>(tiles));
  scan_tiles<<<tiles, kBlock>>>(data, totals, n, op);
  if (tiles > 1) {
    scan(totals, tiles, op);
    add_carry<<<tiles - 1, kBlock>>>(data, totals, n, op);
  }
  CK(cudaFree(totals));
}

template <class Op> void test(const char *name, int n, Op op) {
  std::mt19937_64 rng(n);
  std::vector<u64> in(n);
  for (u64 &v : in)
    v = rng() | 1ull << 32;
  u64 *data = upload(in), running = Op::identity;
  scan(data, n, op);
  auto got = download(data, n);
  for (int i = 0; i < n; ++i)
    expect(name, i, got[i], running = op(running, in[i]));
}

int main() {
  for (int n : {1, 97, 9500})
    test("sum", n, Sum{}), test("compose", n, Compose{});
  return verdict();
}
