// Checks CUB block load, store, reduce, scan and radix sort, and warp reduce and scan.
#include "../support/check.cuh"

#include <algorithm>
#include <cub/cub.cuh>
#include <numeric>
#include <vector>

constexpr int THREADS = 96, ITEMS = 3, TILE = THREADS * ITEMS, BLOCKS = 2, N = BLOCKS * TILE;
struct Larger {
  __device__ float operator()(float a, float b) const { return a > b ? a : b; }
};

__global__ void blockLevel(const int *in, int *scanned, int *sorted, int *summary) {
  using Load = cub::BlockLoad<int, THREADS, ITEMS, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Store = cub::BlockStore<int, THREADS, ITEMS, cub::BLOCK_STORE_TRANSPOSE>;
  using Scan = cub::BlockScan<int, THREADS>;
  using Sort = cub::BlockRadixSort<int, THREADS, ITEMS>;
  __shared__ union {
    Load::TempStorage load;
    Store::TempStorage store;
    Scan::TempStorage scan;
    Sort::TempStorage sort;
  } temp;
  __shared__ cub::BlockReduce<float, THREADS>::TempStorage reduce;
  int items[ITEMS], prefix[ITEMS], total, base = blockIdx.x * TILE;
  Load(temp.load).Load(in + base, items);
  float top = cub::BlockReduce<float, THREADS>(reduce).Reduce(float(items[0]), Larger(), 70);
  __syncthreads();
  Scan(temp.scan).ExclusiveSum(items, prefix, total);
  __syncthreads();
  Store(temp.store).Store(scanned + base, prefix);
  __syncthreads();
  Sort(temp.sort).Sort(items);
  cub::StoreDirectBlocked(threadIdx.x, sorted + base, items);
  if (threadIdx.x == 0)
    summary[2 * blockIdx.x] = total, summary[2 * blockIdx.x + 1] = top;
}

__global__ void warpLevel(const int *in, int *scanned, int *sums) {
  __shared__ cub::WarpScan<int, 16>::TempStorage scan[THREADS / 16];
  __shared__ cub::WarpReduce<double>::TempStorage reduce[THREADS / 32];
  int t = threadIdx.x;
  cub::WarpScan<int, 16>(scan[t / 16]).InclusiveSum(in[t], scanned[t]);
  double sum = cub::WarpReduce<double>(reduce[t / 32]).Sum(in[t] * 0.5);
  if (t % 32 == 0)
    sums[t / 32] = sum * 2;
}

int main() {
  std::vector<int> in(N);
  for (int i = 0; i < N; ++i)
    in[i] = i * i * 611 % 200003 - 100000;
  in[70 * ITEMS] = 500000; // Just beyond the 70 valid inputs of the partial reduction.
  int *data = upload(in), *out = upload(std::vector<int>(3 * N));
  blockLevel<<<BLOCKS, THREADS>>>(data, out, out + N, out + 2 * N);
  auto got = download(out, 3 * N);
  for (int b = 0; b < BLOCKS; ++b) {
    std::vector<int> tile(in.begin() + b * TILE, in.begin() + (b + 1) * TILE), sorted = tile;
    std::sort(sorted.begin(), sorted.end());
    int sum = 0, top = tile[0];
    for (int j = 0, i = b * TILE; j < TILE; sum += tile[j++], ++i) {
      expect("block scan", i, got[i], sum);
      expect("block sort", i, got[N + i], sorted[j]);
      top = j % ITEMS == 0 && j < 70 * ITEMS ? std::max(top, tile[j]) : top;
    }
    expect("aggregate", b, got[2 * N + 2 * b], sum);
    expect("partial maximum", b, got[2 * N + 2 * b + 1], top);
  }
  warpLevel<<<1, THREADS>>>(data, out, out + N);
  got = download(out, 2 * N);
  for (int t = 0; t < THREADS; ++t) {
    expect("warp scan", t, got[t], std::accumulate(&in[t / 16 * 16], &in[t + 1], 0));
    expect("warp sum", t, got[N + t / 32], std::accumulate(&in[t & ~31], &in[(t | 31) + 1], 0));
  }
  return verdict();
}
