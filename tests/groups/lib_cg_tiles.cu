// Checks cooperative groups: a 2D thread_block, tiles of 8 and 32, shuffles, votes and cg::reduce.
#include "../support/check.cuh"

#include <algorithm>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <vector>
namespace cg = cooperative_groups;

constexpr int BLOCK = 96, N = 2 * BLOCK;
struct Result {
  int place, broadcast, down, flipped, ballot, sum8, max32, oddTiles, blockSum;
  double real;
};

__device__ int sumThroughShared(cg::thread_group group, int *scratch, int v) {
  scratch[group.thread_rank()] = v;
  group.sync();
  int sum = 0;
  for (unsigned i = 0; i < group.size(); ++i)
    sum += scratch[i];
  return sum;
}

__global__ void run(const int *in, Result *out) {
  __shared__ int scratch[BLOCK];
  cg::thread_block block = cg::this_thread_block();
  cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  auto tile = cg::tiled_partition<8>(warp);
  const int i = block.group_index().x * block.size() + block.thread_rank(), v = in[i];
  Result r{};
  r.place = warp.meta_group_rank() * 100 + tile.meta_group_rank() * 10 + tile.thread_rank();
  r.broadcast = tile.shfl(v, 5);
  r.down = tile.shfl_down(v, 3);
  r.flipped = warp.shfl_xor(v, 17);
  r.ballot = tile.ballot(v > 0);
  r.sum8 = cg::reduce(tile, v, cg::plus<int>());
  r.max32 = cg::reduce(warp, v, cg::greater<int>());
  r.real = cg::reduce(warp, v * 0.25, cg::plus<double>());
  if (tile.meta_group_rank() % 2)
    r.oddTiles = cg::reduce(tile, v, [](int a, int b) { return a ^ b; });
  cg::sync(block);
  r.blockSum = sumThroughShared(block, scratch, v);
  out[i] = r;
}

int main() {
  std::vector<int> in(N);
  for (int i = 0; i < N; ++i)
    in[i] = (i * i * 37 + i) % 401 - 200;
  Result *out = upload(std::vector<Result>(N));
  run<<<2, dim3(24, 4)>>>(upload(in), out);
  auto got = download(out, N);
  for (int i = 0; i < N; ++i) {
    const int *tile = &in[i / 8 * 8], *warp = &in[i / 32 * 32];
    int sum8 = 0, sum32 = 0, sumBlock = 0, ballot = 0, parity = 0;
    for (int j = 0; j < 8; ++j)
      sum8 += tile[j], parity ^= tile[j], ballot |= (tile[j] > 0) << j;
    for (int j = 0; j < BLOCK; ++j)
      sumBlock += in[i / BLOCK * BLOCK + j], sum32 += j < 32 ? warp[j] : 0;
    expect("ranks", i, got[i].place, i % BLOCK / 32 * 100 + i % 32 / 8 * 10 + i % 8);
    expect("shfl", i, got[i].broadcast, tile[5]);
    expect("shfl_down", i, got[i].down, in[i % 8 < 5 ? i + 3 : i]);
    expect("shfl_xor", i, got[i].flipped, in[i ^ 17]);
    expect("ballot", i, got[i].ballot, ballot);
    expect("tile sum", i, got[i].sum8, sum8);
    expect("warp maximum", i, got[i].max32, *std::max_element(warp, warp + 32));
    expect("double sum", i, got[i].real * 4, sum32);
    expect("odd tiles only", i, got[i].oddTiles, i / 8 % 2 ? parity : 0);
    expect("block sum", i, got[i].blockSum, sumBlock);
  }
  return verdict();
}
