// Checks locks and hand-overs between the threads of a block, barriers in conditional and nested
// loops, the last-block-finishes pattern, and a __restrict__ pointer across a barrier.
#include "../support/check.cuh"

constexpr int T = 96, BLOCKS = 5;

__global__ void locked(int *out, int *global_lock) {
  __shared__ int lock, count, turn;
  __shared__ volatile int warp_turn;
  if (threadIdx.x == 0)
    lock = count = 0, turn = T - 1, warp_turn = T / 32 - 1;
  __syncthreads();
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  __threadfence_block();
  *(volatile int *)&count = *(volatile int *)&count + int(threadIdx.x);
  __threadfence_block();
  atomicExch(&lock, 0);
  __syncthreads();

  for (bool done = false; !done;)
    if (atomicExch(global_lock, 1) == 0) {
      __threadfence();
      *(volatile int *)&out[BLOCKS] = *(volatile int *)&out[BLOCKS] + 1;
      __threadfence();
      atomicExch(global_lock, 0);
      done = true;
    }

  // The last thread goes first, against the order in which a CPU runs them.
  while (atomicAdd(&turn, 0) != int(threadIdx.x)) {
  }
  *(volatile int *)&count = *(volatile int *)&count * 3 % 10007;
  __threadfence_block();
  atomicExch(&turn, int(threadIdx.x) - 1);
  __syncthreads();

  while (warp_turn != int(threadIdx.x / 32)) {
  }
  __syncwarp();
  if (threadIdx.x % 32 == 0) {
    *(volatile int *)&count = *(volatile int *)&count * 4 + warp_turn;
    __threadfence_block();
    warp_turn = warp_turn - 1;
  }
  __syncthreads();
  out[blockIdx.x] = count;
}

__device__ unsigned finished;

__global__ void last_block_sums(const int *in, volatile int *partial, int *total) {
  __shared__ int sum;
  __shared__ bool is_last;
  if (threadIdx.x == 0)
    sum = 0;
  __syncthreads();
  atomicAdd(&sum, in[blockIdx.x * T + threadIdx.x]);
  __syncthreads();
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = sum;
    __threadfence();
    is_last = atomicInc(&finished, gridDim.x - 1) == gridDim.x - 1;
    sum = 0;
  }
  __syncthreads();
  if (is_last) {
    if (threadIdx.x < gridDim.x)
      atomicAdd(&sum, partial[threadIdx.x]);
    __syncthreads();
    *total = sum;
  }
}

template <bool SomeLeave> __global__ void nested(unsigned *__restrict__ ring, int rounds) {
  unsigned t = threadIdx.x, *own = ring + blockIdx.x * T;
  if (SomeLeave && t >= T)
    return;
  for (unsigned outer = 0; outer <= blockIdx.x; outer++) {
    if (outer == 2)
      continue;
    for (int inner = 0; inner < rounds; inner++) {
      unsigned next = own[(t + 1) % T];
      if (inner == int(outer) + 2)
        break;
      __syncthreads();
      own[t] = t % 3 ? next * 5 + inner : next ^ outer;
      __syncthreads();
    }
  }
}

static void check_nested(bool some_leave) {
  std::vector<unsigned> want(BLOCKS * T);
  for (size_t i = 0; i < want.size(); i++)
    want[i] = unsigned(i * i);
  unsigned *ring = upload(want);
  if (some_leave)
    nested<true><<<BLOCKS, T + 32>>>(ring, 4);
  else
    nested<false><<<BLOCKS, T>>>(ring, 4);
  for (unsigned block = 0; block < BLOCKS; block++)
    for (unsigned outer = 0; outer <= block; outer++)
      for (unsigned inner = 0; outer != 2 && inner < 4 && inner != outer + 2; inner++) {
        const std::vector<unsigned> before = want;
        for (unsigned t = 0; t < T; t++) {
          unsigned next = before[block * T + (t + 1) % T];
          want[block * T + t] = t % 3 ? next * 5 + inner : next ^ outer;
        }
      }
  auto got = download(ring, want.size());
  for (size_t i = 0; i < want.size(); i++)
    expect("nested", i, got[i], want[i]);
}

int main() {
  int *out = upload(std::vector<int>(BLOCKS + 1)), count = T * (T - 1) / 2;
  locked<<<BLOCKS, T>>>(out, upload(std::vector<int>(1)));
  for (int t = 0; t < T; t++)
    count = count * 3 % 10007;
  auto got = download(out, BLOCKS + 1);
  for (int block = 0; block < BLOCKS; block++)
    expect("shared lock", block, got[block], count * 64 + 2 * 16 + 4);
  expect("global lock", 0, got[BLOCKS], BLOCKS * T);

  for (int round = 1; round <= 2; round++) {
    last_block_sums<<<BLOCKS, T>>>(upload(std::vector<int>(BLOCKS * T, round)), out + 1, out);
    expect("last block", round, download(out, 1)[0], round * BLOCKS * T);
  }
  check_nested(false);
  check_nested(true);
  return verdict();
}
