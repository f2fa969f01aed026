// What threads do together: warps, barriers, atomics and fences.
#include "cases.cuh"

#include <algorithm>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and single numbers.

// Which lanes take part: all, some warps, half of each warp, or a ragged set.
enum Who { ALL, WARPS, HALF, RAGGED };
template <Who who> __host__ __device__ unsigned lanes_of(Thread t) {
  return who == ALL ? ~0U : who == WARPS ? -(t.rank / 32 % 2) : who == HALF ? 0xffff : 0x0f0ff0ff;
}
template <Who who> __host__ __device__ bool takes_part(Thread t) {
  return who == ALL || (who == WARPS ? t.rank / 32 % 2 : lanes_of<who>(t) >> t.lane() & 1);
}
template <Who who, class Test> static unsigned votes(Thread t, Test test) {
  unsigned all = 0;
  for (unsigned lane = 0; lane < 32; lane++)
    all |= unsigned(test(t.at_lane(lane).input())) << lane;
  return all & lanes_of<who>(t);
}

#define AMONG(who, name, got, want)                                                                \
  CASE(name " among " #who, 96, 0, takes_part<who>(t) ? Word(got) : 1,                             \
       takes_part<who>(t) ? Word(want) : 1)
#define SHUFFLE(who, function, operand, width, source)                                             \
  AMONG(who, #function " of width " #width, function(lanes_of<who>(t), t.input(), operand, width), \
        t.at_lane(source).input())
#define SHUFFLES(who, width)                                                                       \
  SHUFFLE(who, __shfl_sync, 2, width, t.lane() / width * width + 2)                                \
  SHUFFLE(who, __shfl_up_sync, 3, width, t.lane() - (t.lane() % width < 3 ? 0 : 3))                \
  SHUFFLE(who, __shfl_down_sync, 1, width, t.lane() + (t.lane() % width < width - 1))              \
  SHUFFLE(who, __shfl_xor_sync, width - 1, width, t.lane() ^ (width - 1))
#define VOTES(who)                                                                                 \
  AMONG(who, "__ballot_sync", __ballot_sync(lanes_of<who>(t), t.input() % 2),                      \
        votes<who>(t, [](Word x) { return x % 2; }))                                               \
  AMONG(who, "__any_sync", __any_sync(lanes_of<who>(t), t.input() % 32 == 0),                      \
        votes<who>(t, [](Word x) { return x % 32 == 0; }) != 0)                                    \
  AMONG(who, "__match_any_sync", __match_any_sync(lanes_of<who>(t), t.input() >> 62),              \
        votes<who>(t, [t](Word x) { return x >> 62 == t.input() >> 62; }))
#define WARP_CASES(who, width) SHUFFLES(who, width) SHUFFLES(who, 4) VOTES(who)
WARP_CASES(ALL, 32)
WARP_CASES(WARPS, 32)
WARP_CASES(HALF, 16)
SHUFFLES(RAGGED, 4)
VOTES(RAGGED)

// Of the first `count` threads of the block.
template <class T, class Step> static T fold(Thread t, unsigned count, Step step) {
  T all = 0;
  for (unsigned rank = 0; rank < count; rank++)
    all = step(all, t.at(rank));
  return all;
}
static unsigned sum_of(Thread t, unsigned first, unsigned end) {
  return fold<unsigned>(t, end, [first](unsigned sum, Thread u) {
    return sum + (u.rank < first ? 0 : unsigned(u.input()));
  });
}

__device__ static unsigned meet_from_both_sides(Thread t) {
  if (t.lane() % 3)
    return __shfl_xor_sync(~0U, unsigned(t.input()), 1);
  return __shfl_xor_sync(~0U, unsigned(t.input()), 1) + 1;
}
CASE("a shuffle from both sides of a branch", 64, 0, meet_from_both_sides(t),
     unsigned(t.at(t.rank ^ 1).input()) + (t.lane() % 3 == 0))

__device__ static unsigned vote_after_a_lone_store(Thread t) {
  volatile Word *cell = t.cells + 64 + t.place() / 32;
  if (t.lane() == 0)
    *cell = t.input();
  __threadfence_block();
  return __ballot_sync(~0U, *cell >> t.lane() & 1);
}
CASE("a vote after one lane's store", 64, 0, vote_after_a_lone_store(t),
     unsigned(t.at_lane(0).input()))

__device__ static unsigned sum_in_step(Thread t) {
  __shared__ volatile unsigned row[2][48];
  volatile unsigned *own = row[t.rank / 32] + 16 + t.lane();
  own[-16] = 0;
  *own = t.input();
  for (int distance = 1; distance < 32; distance *= 2)
    *own += own[-distance];
  return *own;
}
CASE("volatile lock-step", 64, 0, sum_in_step(t), sum_of(t, t.rank - t.lane(), t.rank + 1))

template <unsigned WORDS> __device__ Word reverse(Thread t) {
  __shared__ Word row[WORDS];
  row[WORDS - 1 - t.rank] = t.input();
  __syncthreads();
  return row[WORDS - t.size + t.rank];
}
__device__ static unsigned block_sum(Thread t) {
  __shared__ unsigned sums[32];
  unsigned sum = t.input();
  for (int distance = 16; distance; distance /= 2)
    sum += __shfl_xor_sync(~0U, sum, distance);
  if (t.lane() == 0)
    sums[t.rank / 32] = sum;
  __syncthreads();
  return __reduce_add_sync(~0U, t.lane() < t.size / 32 ? sums[t.lane()] : 0);
}
#define REVERSE(name, block, words)                                                                \
  CASE("a barrier " name, block, 0, reverse<words>(t), t.at(t.size - 1 - t.rank).input())
REVERSE("of 1 thread", 1, 1)
REVERSE("of 33 threads", 33, 33)
REVERSE("of 5 by 7 by 3 threads", dim3(5, 7, 3), 105)
REVERSE("of 1,024 threads", 1024, 1024)
REVERSE("with 48 KiB", 256, 6144)
CASE("a sum of 16 by 16 threads", dim3(16, 16), 0, block_sum(t), sum_of(t, 0, t.size))
CASE("a sum of 1,024 threads", 1024, 0, block_sum(t), sum_of(t, 0, t.size))
CASE("1,024 threads", dim3(4, 4, 64), 0, t.input(), t.input())
CASE("__syncthreads_count", 100, 0, __syncthreads_count(t.input() % 2),
     fold<int>(t, 100, [](int n, Thread u) { return n + int(u.input() % 2); }))
CASE("a barrier after some have returned", 128, 0, t.rank < 70 ? __syncthreads_count(1) : 0,
     t.rank < 70 ? 70 : 0)

template <class T, class Update> __device__ T update(Thread t, bool in_shared, Update apply) {
  __shared__ T shared;
  T *cell = in_shared ? &shared : (T *)(t.cells + t.block);
  if (t.rank == 0)
    *cell = 0;
  __syncthreads();
  apply(cell, T(t.input() >> (T(0.5) != 0 ? 52 : 0)));
  __syncthreads();
  return *(volatile T *)cell;
}
#define ATOMIC_IN(space, shared, T, function, next)                                                \
  CASE(#function " of " #T " in " space, 96, 0,                                                    \
       update<T>(t, shared, [](T *cell, T x) { function(cell, x); }),                              \
       fold<T>(t, t.size, [](T old, Thread u) {                                                    \
         T x = T(u.input() >> (T(0.5) != 0 ? 52 : 0));                                             \
         return T(next);                                                                           \
       }))
#define ATOMIC(...)                                                                                \
  ATOMIC_IN("global memory", false, __VA_ARGS__) ATOMIC_IN("shared memory", true, __VA_ARGS__)
template <class T> __device__ void swap_in_sum(T *cell, T x) {
  for (T seen = 1, found = 0; found != seen;)
    seen = found, found = atomicCAS(cell, seen, T(seen + x));
}
#define ATOMICS(T, Signed)                                                                         \
  ATOMIC(T, atomicAdd, old + x)                                                                    \
  ATOMIC(T, atomicXor, old ^ x)                                                                    \
  ATOMIC(T, atomicMax, std::max(old, x))                                                           \
  ATOMIC(Signed, atomicMin, std::min(old, x))                                                      \
  ATOMIC(T, swap_in_sum, old + x)
ATOMICS(unsigned, int)
ATOMICS(Word, Long)
ATOMIC(Short, swap_in_sum, old + x)
ATOMIC(float, atomicAdd, old + x)
ATOMIC(double, atomicAdd, old + x)

__device__ static unsigned sum_under_lock(Thread t) {
  unsigned *lock = (unsigned *)(t.cells + t.block), *sum = lock + 1;
  for (bool done = false; !done;)
    if (atomicCAS(lock, 0, 1) == 0) {
      __threadfence();
      *sum += t.input();
      __threadfence();
      done = atomicExch(lock, 0);
    }
  __syncthreads();
  return *(volatile unsigned *)sum;
}
CASE("a lock for each thread", 64, 0, sum_under_lock(t), sum_of(t, 0, t.size))

// Blocks start in order. Each reads its forerunner's cell early, so that a stale copy is at hand.
__device__ static Word pass_along(Thread t) {
  __shared__ Word before;
  if (t.rank == 0) {
    unsigned *turn = (unsigned *)(t.cells + BLOCKS + 32);
    const Word early = t.block ? t.cells[t.block - 1] : 0;
    while (*(volatile unsigned *)turn != t.block)
      continue;
    __threadfence();
    before = t.block ? t.cells[t.block - 1] | early : 0;
    t.cells[t.block] = before + t.input();
    __threadfence();
    atomicAdd(turn, 1);
  }
  __syncthreads();
  return before;
}
static Word sum_before(Thread t) { return t.block-- ? t.at(0).input() + sum_before(t) : 0; }
CASE("a chain of blocks with fences", 64, 0, pass_along(t), sum_before(t))

__device__ static Word through_heap(Thread t) {
  Word *own = (Word *)malloc(8 * (1 + t.rank % 5));
  *(volatile Word *)own = t.input();
  const Word kept = *(volatile Word *)own;
  free(own);
  return kept;
}
CASE("malloc in a kernel", 32, 0, through_heap(t), t.input())

__device__ static Word any_space(Thread t) {
  __shared__ Word shared[64];
  Word own;
  Word *const places[] = {&own, shared + t.rank, t.cells + 64 + t.place()};
  *places[t.input(1) % 3] = t.input();
  return *(volatile Word *)places[t.input(1) % 3];
}
CASE("a pointer into any memory", 64, 0, any_space(t), t.input())

// NOLINTEND(bugprone-macro-parentheses)
