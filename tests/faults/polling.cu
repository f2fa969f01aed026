// Threads of one block wait for each other in every ordinary way. A miss is a hang.
#include "../support/check.cuh"

#include <unistd.h>

// Each kernel leaves 40 in word[0].
constexpr int WANT = 40, WORDS = 64;

// Producer and consumer warps share a ring of 8 slots.
__global__ void ring_queue(int *word) {
  int *slot = word + 8;
  if (threadIdx.x == 0) {
    int sum = 0;
    for (int n = 0; n < WANT;)
      if (int value = atomicExch(&slot[n % 8], 0))
        sum += value, n++;
    *word = sum;
  } else if (threadIdx.x == 32) {
    for (int n = 0; n < WANT; n++)
      while (atomicCAS(&slot[n % 8], 0, 1)) {
      }
  }
}

__device__ void count_alone(int *word) {
  __threadfence();
  *word += WANT / 4;
  __threadfence();
}

// A seqlock's writer keeps its lock in bit 0 of the version.
__global__ void lock_bit(int *word) {
  if (threadIdx.x % 32)
    return;
  int old = 0, expected;
  do {
    expected = old & ~1;
    old = atomicCAS(word + 1, expected, expected | 1);
  } while (old != expected);
  count_alone(word);
  atomicAdd(word + 1, 1);
}

// Warp n gives warp n - 1 its turn, so the first to run has to wait.
template <class Wait> __device__ void take_turns(int *word, int *turns, Wait wait) {
  const int warp = threadIdx.x / 32;
  if (threadIdx.x % 32)
    return;
  if (warp < 3)
    wait(turns + warp);
  count_alone(word);
  if (warp)
    atomicAdd(turns + warp - 1, 1);
}

__device__ __noinline__ int read_deep(int *flag, int depth) {
  return depth ? read_deep(flag, depth - 1) + read_deep(flag, depth - 1) : atomicOr(flag, 0);
}

#define WAY(name, ...)                                                                             \
  __global__ void name(int *word) {                                                                \
    __shared__ int turns[4];                                                                       \
    if (threadIdx.x < 4)                                                                           \
      turns[threadIdx.x] = 0;                                                                      \
    __syncthreads();                                                                               \
    take_turns(word, turns, [&](int *flag) { __VA_ARGS__ });                                       \
  }
#define WATCH(flag) (*(volatile int *)(flag))

WAY(semaphore, while (atomicAdd(flag, -1) <= 0) atomicAdd(flag, 1);)
WAY(
    counted_semaphore, for (;;) {
      int seen = WATCH(flag);
      if (seen > 0 && atomicCAS(flag, seen, seen - 1) == seen)
        break;
    })
WAY(counts_tries, while (!(atomicAdd(flag, 2) & 1)){})
WAY(flags_in_a_loop, for (bool any = false; !any;) for (int i = 0; i < word[1] + 1; i++) any |=
                     WATCH(flag + i) != 0;)
WAY(round_robin, for (unsigned i = 0; !WATCH(i % 2 ? flag : turns + 3); i++){})
WAY(fence_only, while (!*flag) __threadfence_block();)
WAY(with_timeout, for (long i = 0; !WATCH(flag); i++) if (i > 1L << 40) return;)
WAY(through_memory, volatile int seen[2] = {0, 0}; do seen[word[1]] = atomicOr(flag, 0);
    while (!seen[0]);)
WAY(
    exit_under_a_branch, for (int n = 0;;) if (WATCH(flag)) {
      word[2 + threadIdx.x / 32] = n;
      if (++n > word[1] + 2)
        break;
    })
WAY(in_a_call, while (!read_deep(flag, word[1] + 1)){})

// The waiter reads its flag through a table of pointers, and all its lanes vote on it.
__global__ void whole_warp(int *word) {
  __shared__ int flags[32];
  __shared__ int *volatile table[32];
  const int lane = threadIdx.x % 32;
  if (threadIdx.x < 32)
    flags[lane] = 0, table[lane] = flags + 31 - lane;
  __syncthreads();
  if (threadIdx.x < 32) {
    while (!__all_sync(~0u, atomicOr(table[lane], 0))) {
    }
    *word = WANT;
  } else if (threadIdx.x >= 96) {
    atomicExch(flags + lane, 1);
  }
}

int main() {
  alarm(300);
#define KERNEL(name) {#name, name}
  const struct {
    const char *name;
    void (*kernel)(int *);
  } all[] = {KERNEL(ring_queue),        KERNEL(lock_bit),     KERNEL(semaphore),
             KERNEL(counted_semaphore), KERNEL(counts_tries), KERNEL(flags_in_a_loop),
             KERNEL(round_robin),       KERNEL(fence_only),   KERNEL(with_timeout),
             KERNEL(through_memory),    KERNEL(in_a_call),    KERNEL(exit_under_a_branch),
             KERNEL(whole_warp)};
  for (const auto &one : all) {
    puts(one.name);
    fflush(stdout);
    int *word = upload(std::vector<int>(WORDS));
    one.kernel<<<1, 128>>>(word);
    expect(one.name, 0, download(word, 1)[0], WANT);
    CK(cudaFree(word));
  }
  return verdict();
}
