// Checks every kind of cooperative group against a list of the threads that it should hold.
#include "../support/check.cuh"

#include <algorithm>
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_pipeline.h>
namespace cg = cooperative_groups;

constexpr int THREADS = 128;

struct Odd { // No multiple of a word, and no default constructor.
  __host__ __device__ explicit Odd(int v) : low(short(v)), middle(1), high(short(-v)) {}
  short low, middle, high;
};

struct Seen {
  int size, rank, place, places, last, odd, any, all, sum, least, inclusive, exclusive, chosen;
  int up, down;
  unsigned ballot, same;
  float real;
};

__host__ __device__ int valueOf(int thread) { return thread * 37 % 101 - 30; }
__host__ __device__ float realOf(int thread) { return 1.0f / float(thread + 3); }

template <class Group> __device__ void observe(const Group &group, Seen &seen) {
  const int thread = int(cg::this_thread_block().thread_rank()), v = valueOf(thread);
  seen.size = cg::group_size(group), seen.rank = group.thread_rank();
  seen.place = group.meta_group_rank(), seen.places = group.meta_group_size();
  seen.last = group.shfl(v, group.size() - 1);
  seen.odd = group.shfl(Odd(v), 0).high;
  seen.any = group.any(v > 68), seen.all = group.all(v > -29);
  seen.sum = cg::reduce(group, v, cg::plus<int>());
  seen.least = int(cg::reduce(group, double(v), cg::less<double>()));
  seen.real = cg::reduce(group, realOf(thread), cg::plus<float>());
  seen.inclusive = cg::inclusive_scan(group, v, cg::greater<int>());
  seen.exclusive = cg::exclusive_scan(group, v);
  seen.chosen = cg::invoke_one_broadcast(group, [](int size) { return 2 * size; }, seen.size);
  cg::sync(group);
}

template <class Group> __device__ void observeLanes(const Group &group, Seen &seen) {
  const int v = valueOf(int(cg::this_thread_block().thread_rank()));
  observe(group, seen);
  seen.up = group.shfl_up(v, 2), seen.down = group.shfl_down(v, 3);
  seen.ballot = group.ballot(v & 1), seen.same = group.match_any(v & 3);
}

enum Kind { FOURS, LABELS, SIDES, PIECES, LARGE };

template <Kind kind> __global__ void run(Seen *out) {
  __shared__ cg::block_tile_memory<THREADS> memory;
  const cg::thread_block block = cg::this_thread_block(memory);
  const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  const unsigned t = block.thread_rank();
  if constexpr (kind == FOURS)
    observeLanes(cg::tiled_partition<4>(cg::tiled_partition<16>(warp)), out[t]);
  else if constexpr (kind == LABELS)
    observeLanes(cg::labeled_partition(warp, t * t % 7), out[t]);
  else if constexpr (kind == SIDES)
    observeLanes(cg::binary_partition(warp, t % 3 == 0 || t >= 96), out[t]);
  else if constexpr (kind == PIECES)
    observeLanes(cg::tiled_partition(cg::binary_partition(warp, t % 3 == 0), 4), out[t]);
  else
    observe(cg::tiled_partition<64>(block), out[t]);
}

template <class Key> std::vector<int> threadsLike(int thread, Key key) {
  std::vector<int> members;
  for (int t = 0; t < THREADS; ++t)
    if (key(t) == key(thread))
      members.push_back(t);
  return members;
}

// Threads with the same key make a group. `place` gives its number times 100, plus the count.
template <Kind kind, class Key, class Place> void check(Key key, Place place) {
  Seen *out = upload(std::vector<Seen>(THREADS));
  run<kind><<<1, dim3(THREADS / 8, 4, 2)>>>(out);
  const auto all = download(out, THREADS);
  for (int t = 0; t < THREADS; ++t) {
    const auto members = threadsLike(t, key);
    const int size = int(members.size()), id = kind * 1000 + t;
    const int rank = int(std::find(members.begin(), members.end(), t) - members.begin());
    Seen want = {};
    want.all = 1, want.least = 999, want.inclusive = -999;
    for (int i = 0; i < size; ++i) {
      const int v = valueOf(members[i]);
      want.any |= v > 68, want.all &= v > -29, want.sum += v, want.real += realOf(members[i]);
      want.least = std::min(want.least, v);
      want.inclusive = i <= rank ? std::max(want.inclusive, v) : want.inclusive;
      want.exclusive += i < rank ? v : 0;
      want.ballot |= unsigned(v & 1) << i % 32;
      want.same |= unsigned((v & 3) == (valueOf(t) & 3)) << i % 32;
    }
    const Seen &got = all[t];
    expect("size", id, got.size, size);
    expect("rank", id, got.rank, rank);
    expect("meta group", id, got.place * 100 + got.places, place(t));
    expect("shfl", id, got.last, valueOf(members.back()));
    expect("shfl of a struct", id, got.odd, -valueOf(members[0]));
    expect("any", id, got.any, want.any);
    expect("all", id, got.all, want.all);
    expect("sum", id, got.sum, want.sum);
    expect("least", id, got.least, want.least);
    expect("sum of floats", id, got.real, want.real, 1e-5);
    expect("inclusive scan", id, got.inclusive, want.inclusive);
    expect("exclusive scan", id, got.exclusive, want.exclusive);
    expect("invoke_one_broadcast", id, got.chosen, 2 * size);
    if (kind == LARGE)
      continue;
    expect("shfl_up", id, got.up, valueOf(members[rank >= 2 ? rank - 2 : rank]));
    expect("shfl_down", id, got.down, valueOf(members[rank + 3 < size ? rank + 3 : rank]));
    expect("ballot", id, got.ballot, want.ballot);
    expect("match_any", id, got.same, want.same);
  }
}

static int sideOf(int t) { return t / 32 * 2 + (t % 3 == 0); }
static int rankInSide(int t) {
  const auto members = threadsLike(t, sideOf);
  return int(std::find(members.begin(), members.end(), t) - members.begin());
}
static int labelPlace(int t) {
  std::vector<int> labels;
  for (int u = t / 32 * 32; u < t / 32 * 32 + 32; ++u)
    if (!std::count(labels.begin(), labels.end(), u * u % 7))
      labels.push_back(u * u % 7);
  const auto at = std::find(labels.begin(), labels.end(), t * t % 7) - labels.begin();
  return int(at * 100 + labels.size());
}

struct Place {
  int gridRank, gridSize, x, slot, tileSize, tileSum, copied;
};

__global__ void places(Place *out, int *counter, const int *source) {
  __shared__ int scratch[44], stage[44], own[44];
  const cg::grid_group grid = cg::this_grid();
  const cg::thread_block block = cg::this_thread_block();
  const unsigned t = block.thread_rank();
  Place &place = out[grid.thread_rank()];
  place.gridRank = int(grid.block_rank() * 100 + t), place.gridSize = int(grid.size());
  place.x = int(grid.thread_index().x);

  place.slot = -1;
  if (t % 3 == 0) { // One atomic for however many lanes are here.
    const cg::coalesced_group active = cg::coalesced_threads();
    int first;                     // The other lanes pass it on unset, as CUDA programs do.
    if (active.thread_rank() == 0) // NOLINT(clang-diagnostic-sometimes-uninitialized)
      first = atomicAdd(counter, int(active.size()));
    // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage)
    place.slot = active.shfl(first, 0) + int(active.thread_rank());
  }

  const cg::thread_group tile = cg::tiled_partition(block, 4);
  scratch[t] = int(t);
  tile.sync();
  place.tileSize = int(tile.size()), place.tileSum = 0;
  for (unsigned i = 0; i < tile.size(); ++i)
    place.tileSum += scratch[t - tile.thread_rank() + i];

  stage[t] = 0;
  block.barrier_wait(block.barrier_arrive());
  cg::memcpy_async(block, stage, 44, source + 1, 41);
  __pipeline_memcpy_async(&own[t], source + t, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  cg::wait(block);
  place.copied = stage[43 - t] * 1000 + own[t];
}

static void checkPlaces() {
  constexpr int BLOCK = 44, COUNT = 6 * BLOCK;
  std::vector<int> source(BLOCK), slots;
  for (int i = 0; i < BLOCK; ++i)
    source[i] = i + 1;
  Place *out = upload(std::vector<Place>(COUNT));
  places<<<dim3(3, 1, 2), dim3(11, 4)>>>(out, upload(std::vector<int>(1)), upload(source));
  const auto got = download(out, COUNT);
  for (int i = 0; i < COUNT; ++i) {
    const int t = i % BLOCK;
    expect("grid rank", i, got[i].gridRank, i / BLOCK * 100 + t);
    expect("grid size", i, got[i].gridSize, COUNT);
    expect("grid index", i, got[i].x, i / BLOCK % 3 * 11 + t % 11);
    expect("run-time tile", i, got[i].tileSize * 1000 + got[i].tileSum, 4006 + t / 4 * 16);
    expect("copies", i, got[i].copied, (43 - t < 41 ? 45 - t : 0) * 1000 + t + 1);
    if (t % 3 == 0)
      slots.push_back(got[i].slot);
  }
  std::sort(slots.begin(), slots.end());
  for (size_t i = 0; i < slots.size(); ++i)
    expect("coalesced slot", i, slots[i], i);
}

int main() {
  check<FOURS>([](int t) { return t / 4; }, [](int t) { return t % 16 / 4 * 100 + 4; });
  check<LABELS>([](int t) { return t / 32 * 7 + t * t % 7; }, labelPlace);
  check<SIDES>([](int t) { return t >= 96 ? -1 : sideOf(t); },
               [](int t) { return t >= 96 ? 1 : (t % 3 == 0) * 100 + 2; });
  check<PIECES>(
      [](int t) { return sideOf(t) * 8 + rankInSide(t) / 4; },
      [](int t) { return rankInSide(t) / 4 * 100 + (threadsLike(t, sideOf).size() + 3) / 4; });
  check<LARGE>([](int t) { return t / 64; }, [](int t) { return t / 64 * 100 + 2; });
  checkPlaces();
  return verdict();
}
