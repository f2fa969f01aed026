// Checks counting barriers, match_any, activemask and __syncwarp in 2D blocks not 32 threads wide.
#include "../support/check.cuh"

struct Result {
  unsigned active, count, all, any, rounds, match, matchWide, rotated;
};

__host__ __device__ int keyOf(int x, int y, int block) { return (x * 3 + y * y + block) % 7; }

__global__ void run(Result *results) {
  const unsigned active = __activemask();
  __shared__ int exchange[8][32];
  const int t = threadIdx.y * blockDim.x + threadIdx.x, size = blockDim.x * blockDim.y;
  const int warp = t / 32, lane = t % 32, lanes = min(32, size - warp * 32);
  const int key = keyOf(threadIdx.x, threadIdx.y, blockIdx.x);
  const unsigned mask = 0xffffffffu >> (32 - lanes);
  Result r{};
  r.active = active;
  r.count = __syncthreads_count(key & 6);
  r.all = (__syncthreads_and(key + 2) != 0) + 2 * (__syncthreads_and(t != size - 1) != 0);
  r.any = (__syncthreads_or(key > 6) != 0) + 2 * (__syncthreads_or(t == size - 1 ? 256 : 0) != 0);
  for (int left = t / 9; __syncthreads_or(left > 0); --left)
    r.rounds++;
  r.match = __match_any_sync(mask, key);
  r.matchWide = __match_any_sync(mask, (long long)(key % 3) << 40 | 5);
  int value = t;
  for (int i = 0; i <= warp; ++i) { // Each warp makes a different number of trips.
    exchange[warp][lane] = value;
    __syncwarp(mask);
    value = exchange[warp][(lane + 1) % lanes];
    __syncwarp(mask);
  }
  r.rotated = value;
  results[blockIdx.x * size + t] = r;
}

int main() {
  for (dim3 shape : {dim3(16, 6), dim3(10, 7), dim3(48, 3), dim3(3, 5)}) {
    const int size = shape.x * shape.y, before = failures;
    Result *out = upload(std::vector<Result>(2 * size));
    run<<<2, shape>>>(out);
    auto got = download(out, 2 * size);
    for (int i = 0; i < 2 * size; ++i) {
      auto key = [&](int u) { return keyOf(u % shape.x, u / shape.x, i / size); };
      int t = i % size, first = t / 32 * 32, lanes = size - first < 32 ? size - first : 32;
      unsigned count = 0, match = 0, wide = 0;
      for (int u = 0; u < size; ++u)
        count += key(u) >= 2;
      for (int lane = 0; lane < lanes; ++lane) {
        match |= unsigned(key(first + lane) == key(t)) << lane;
        wide |= unsigned(key(first + lane) % 3 == key(t) % 3) << lane;
      }
      expect("activemask", i, got[i].active, (1LL << lanes) - 1);
      expect("count", i, got[i].count, count);
      expect("and", i, got[i].all, 1);
      expect("or", i, got[i].any, 2);
      expect("rounds", i, got[i].rounds, (size - 1) / 9);
      expect("match", i, got[i].match, match);
      expect("64-bit match", i, got[i].matchWide, wide);
      expect("rotated", i, got[i].rotated, first + (t % 32 + t / 32 + 1) % lanes);
    }
    if (failures > before)
      printf("%d differences in a %u x %u block\n", failures - before, shape.x, shape.y);
    CK(cudaFree(out));
  }
  return verdict();
}
