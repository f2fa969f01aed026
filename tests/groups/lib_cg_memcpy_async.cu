// Checks cg::memcpy_async with wait and wait_prior: double buffering, a short tail, an odd length.
#include "../support/check.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <vector>
namespace cg = cooperative_groups;

constexpr int THREADS = 64, CHUNK = 160, ROW = 1000, ROWS = 3, BYTES = 45;

__global__ void weightedSums(const int *in, int *out) {
  __shared__ alignas(16) int stage[2][CHUNK];
  cg::thread_block block = cg::this_thread_block();
  const int *row = in + blockIdx.x * ROW;
  int sum = 0;
  cg::memcpy_async(block, stage[0], row, sizeof(int) * CHUNK);
  for (int at = 0, s = 0; at < ROW; at += CHUNK, s ^= 1) {
    const int next = at + CHUNK, count = min(CHUNK, ROW - at);
    if (next < ROW) {
      cg::memcpy_async(block, stage[s ^ 1], row + next, sizeof(int) * min(CHUNK, ROW - next));
      cg::wait_prior<1>(block);
    } else {
      cg::wait(block);
    }
    for (int j = threadIdx.x; j < count; j += THREADS)
      sum += stage[s][count - 1 - j] * (at + j);
    block.sync();
  }
  out[blockIdx.x * THREADS + threadIdx.x] = sum;
}

__global__ void warpBytes(const unsigned char *in, unsigned char *out) {
  __shared__ alignas(16) unsigned char buffer[2][64];
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const int w = warp.meta_group_rank(), lane = warp.thread_rank();
  buffer[w][lane] = buffer[w][lane + 32] = 0xee;
  warp.sync();
  cg::memcpy_async(warp, buffer[w] + 16, in + 16 + w * 48, size_t(BYTES));
  cg::wait(warp);
  for (int j = lane; j < 64; j += 32)
    out[w * 64 + j] = buffer[w][j];
}

int main() {
  std::vector<int> in(ROWS * ROW), want(ROWS * THREADS);
  for (int i = 0; i < ROWS * ROW; ++i)
    in[i] = i * i % 997 - 400;
  int *sums = upload(want);
  weightedSums<<<ROWS, THREADS>>>(upload(in), sums);
  auto got = download(sums, want.size());
  for (int r = 0; r < ROWS; ++r)
    for (int at = 0; at < ROW; at += CHUNK)
      for (int j = 0, count = ROW - at < CHUNK ? ROW - at : CHUNK; j < count; ++j)
        want[r * THREADS + j % THREADS] += in[r * ROW + at + count - 1 - j] * (at + j);
  for (int i = 0; i < ROWS * THREADS; ++i)
    expect("sum", i, got[i], want[i]);

  std::vector<unsigned char> text(128);
  for (int i = 0; i < 128; ++i)
    text[i] = i + 50;
  unsigned char *copy = upload(text);
  warpBytes<<<1, 64>>>(upload(text), copy);
  auto bytes = download(copy, 128);
  for (int i = 0; i < 128; ++i) {
    const int j = i % 64 - 16;
    expect("byte", i, bytes[i], j >= 0 && j < BYTES ? text[16 + i / 64 * 48 + j] : 0xee);
  }
  return verdict();
}
