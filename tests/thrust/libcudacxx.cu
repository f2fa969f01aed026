// Checks libcu++: atomics at each scope, barriers, pipelines, semaphores and the cuda::std headers.
#include "../support/check.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/latch>
#include <cuda/pipeline>
#include <cuda/semaphore>
#include <cuda/std/array>
#include <cuda/std/atomic>
#include <cuda/std/bit>
#include <cuda/std/chrono>
#include <cuda/std/complex>
#include <cuda/std/functional>
#include <cuda/std/limits>
#include <cuda/std/tuple>
namespace cg = cooperative_groups;
namespace hopper = cuda::device::experimental; // it is there even when it is empty

constexpr int THREADS = 64, BLOCKS = 3, ALL = THREADS * BLOCKS;

struct Totals {
  cuda::atomic<int, cuda::thread_scope_device> count{0}, reduced{0}, claimed{0};
  cuda::atomic<unsigned long long> largest{0};
  cuda::std::atomic<unsigned short> narrow{0};
  cuda::std::atomic<int> swapped{0};
  cuda::binary_semaphore<cuda::thread_scope_device> lock{1};
  int guarded = 0;
};

__global__ void prepare(Totals *totals) { new (totals) Totals; }

__global__ void accumulate(Totals *totals, int *slots) {
  const int id = int(cg::this_grid().thread_rank());
  totals->count.fetch_add(id, cuda::memory_order_relaxed);
  totals->largest.fetch_max((1ull << 40) + id);
  totals->narrow += 3;
  for (int old = totals->swapped.load(); !totals->swapped.compare_exchange_weak(old, old + 2);)
    continue;
  if (id % 16 == 0) {
    totals->lock.acquire();
    totals->guarded++;
    totals->lock.release();
  }
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  cg::reduce_update_async(tile, totals->reduced, id, cg::greater<int>());
  slots[cg::exclusive_scan_update(tile, totals->claimed, 1)]++;
}

__global__ void collect(const Totals *totals, long long *out) {
  *out++ = totals->count, *out++ = (long long)totals->largest, *out++ = totals->narrow;
  *out++ = totals->swapped, *out++ = totals->guarded, *out++ = totals->reduced;
}

static void checkAtomics() {
  const std::vector<long long> want = {
      ALL * (ALL - 1) / 2, (1ll << 40) + ALL - 1, 3 * ALL, 2 * ALL, ALL / 16, ALL - 1};
  Totals *totals;
  CK(cudaMalloc(&totals, sizeof(Totals)));
  int *slots = upload(std::vector<int>(ALL));
  long long *out = upload(std::vector<long long>(want.size()));
  prepare<<<1, 1>>>(totals);
  accumulate<<<BLOCKS, THREADS>>>(totals, slots);
  collect<<<1, 1>>>(totals, out);
  const auto got = download(out, want.size());
  for (size_t i = 0; i < want.size(); ++i)
    expect("atomic", i, got[i], want[i]);
  expect("each slot claimed once", 0, download(slots, ALL) == std::vector<int>(ALL, 1), true);
}

__global__ void stages(const int *in, int *out) {
  alignas(16) __shared__ int tiles[4][THREADS];
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const auto block = cg::this_thread_block();
  const unsigned t = threadIdx.x;
  if (t == 0)
    init(&barrier, THREADS);
  block.sync();
  cuda::memcpy_async(block, tiles[0], in, sizeof tiles[0], barrier);
  barrier.arrive_and_wait();

  auto shared = cuda::make_pipeline(block, &state);
  shared.producer_acquire();
  cuda::memcpy_async(block, tiles[1], in + 4, cuda::aligned_size_t<16>(sizeof tiles[1]), shared);
  shared.producer_commit();
  shared.consumer_wait();
  const int second = tiles[1][THREADS - 1 - t];
  shared.consumer_release();

  auto own = cuda::make_pipeline();
  own.producer_acquire();
  cuda::memcpy_async(&tiles[2][t], in + t, sizeof(int), own);
  own.producer_commit();
  cuda::pipeline_consumer_wait_prior<0>(own);

  cg::memcpy_async(block, tiles[3], in, cuda::aligned_size_t<16>(sizeof tiles[3]));
  cg::wait(block);
  out[t] = tiles[0][t ^ 33] + 100 * second + 10000 * (tiles[2][t] + tiles[3][t ^ 1]);
}

__global__ void standard(int n, float *out) {
  const auto start = cuda::std::chrono::system_clock::now();
  const cuda::std::array<int, 3> array = {1, n, 3};
  const auto tuple = cuda::std::make_tuple(n, 0.5f);
  const cuda::std::complex<float> z(3, float(n));
  *out++ = float(array[n - 3] + cuda::std::plus<int>()(array.back(), 1));
  *out++ = cuda::std::get<1>(tuple);
  *out++ = (z * z).imag() + cuda::std::abs(z);
  *out++ = float(cuda::std::numeric_limits<short>::max() + cuda::std::popcount(unsigned(n + 3)));
  *out++ = cuda::std::chrono::system_clock::now() >= start;
  *out++ = float(cuda::std::identity()(n));
}

int main() {
  checkAtomics();

  std::vector<int> in(THREADS + 4);
  for (size_t i = 0; i < in.size(); ++i)
    in[i] = int(i);
  int *out = upload(in);
  stages<<<1, THREADS>>>(upload(in), out);
  const auto got = download(out, THREADS);
  for (int t = 0; t < THREADS; ++t)
    expect("staged copies", t, got[t], (t ^ 33) + 100 * (THREADS + 3 - t) + 10000 * (t + (t ^ 1)));

  const std::vector<float> want = {8, 0.5f, 29, 32770, 1, 4};
  float *reals = upload(std::vector<float>(want.size()));
  standard<<<1, 1>>>(4, reals);
  const auto values = download(reals, want.size());
  for (size_t i = 0; i < want.size(); ++i)
    expect("cuda::std", i, values[i], want[i], 1e-4);
  return verdict();
}
