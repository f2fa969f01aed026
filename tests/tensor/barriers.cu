// What compute capability 8.0 has for warps that work apart: barriers by number, mbarrier, and
// asynchronous copies.
#include "../support/check.cuh"

#include <cooperative_groups.h>
#include <cuda/pipeline>
#include <cuda_pipeline.h>

constexpr int STEPS = 12;

#define BARRIER(text, ...) asm volatile(text : : __VA_ARGS__ : "memory")

// Warp 0 fills one slot for warps 1 and 2. Warp 3 leaves, and warps 4 and 5 vote among themselves.
__global__ void by_number(int *out) {
  __shared__ int slot[32];
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32, sum = 0;
  BARRIER("bar.sync %0;", "n"(7));
  __barrier_sync(6);
  for (int step = 0; step < STEPS && warp != 3; step++)
    if (warp == 0) {
      slot[lane] = step * lane;
      BARRIER("bar.arrive 1, %0;", "n"(96));
      BARRIER("bar.sync 2, %0;", "r"(96));
    } else if (warp < 3) {
      __barrier_sync_count(1, 96);
      sum += slot[31 - lane];
      BARRIER("barrier.cta.arrive %0, 96;", "n"(2));
    } else {
      int count, all;
      asm volatile("{ .reg .pred p, q; setp.lt.s32 p, %2, %3; bar.red.popc.u32 %0, 3, 64, p;"
                   "bar.red.and.pred q, 3, 64, !p; selp.s32 %1, 100, 0, q; }"
                   : "=r"(count), "=r"(all)
                   : "r"(lane), "r"(step));
      sum += count + all;
    }
  out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

// Each step, one more thread drops out. The rest read what their neighbour copied.
__global__ void arrive_and_wait(const int *in, int *out) {
  __shared__ __mbarrier_t barrier, probe;
  __shared__ int copies[STEPS][64];
  int me = threadIdx.x, sum = 0;
  if (me == 0) {
    __mbarrier_init(&barrier, 64);
    __mbarrier_init(&probe, 9);
    __mbarrier_token_t token;
    asm volatile("mbarrier.arrive.noComplete.b64 %0, [%1], 4;" : "=l"(token) : "l"(&probe));
    sum = (int)__mbarrier_token_pending_count(token) + 100 * __mbarrier_test_wait(&probe, token) +
          1000 * __mbarrier_test_wait_parity(&probe, true);
    __mbarrier_inval(&probe);
  }
  __syncthreads();
  for (int step = 0; step < STEPS; step++) {
    __pipeline_memcpy_async(&copies[step][me], in + step + me, 4);
    __pipeline_arrive_on(&barrier);
    if (me == 63 - step) {
      __mbarrier_arrive_and_drop(&barrier);
      break;
    }
    __mbarrier_token_t token = __mbarrier_arrive(&barrier);
    while (!(me % 2 ? __mbarrier_test_wait(&barrier, token)
                    : __mbarrier_test_wait_parity(&barrier, step % 2)))
      continue;
    sum += copies[step][me + 1];
  }
  out[me] = sum;
}

// Warp 0 copies, two stages ahead of warp 1. First each thread copies a part of 16 bytes.
__global__ void pipelines(const int *in, int *out) {
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  __shared__ __align__(16) int stages[2][32], parts[64][4];
  int lane = threadIdx.x % 32, *part = parts[threadIdx.x];
  __pipeline_memcpy_async(part, in + 4, 16, lane % 5 * 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  int sum = part[0] + part[1] + part[2] + part[3];

  auto pipe = cuda::make_pipeline(cooperative_groups::this_thread_block(), &state, 32);
  for (int step = 0; step < STEPS; step++)
    if (threadIdx.x < 32) {
      pipe.producer_acquire();
      cuda::memcpy_async(&stages[step % 2][lane], in + step + lane, sizeof(int), pipe);
      pipe.producer_commit();
    } else {
      pipe.consumer_wait();
      sum += stages[step % 2][31 - lane];
      pipe.consumer_release();
    }
  out[threadIdx.x] = sum;
}

int main() {
  std::vector<int> counting(384);
  for (int i = 0; i < 384; i++)
    counting[i] = i;
  int *in = upload(counting), *out = upload(counting);
  const int steps_sum = STEPS * (STEPS - 1) / 2;

  by_number<<<2, 192>>>(out);
  auto got = download(out, 384);
  for (int i = 0; i < 384; i++) {
    int warp = i % 192 / 32;
    expect("by number", i, got[i],
           warp > 3   ? 2 * steps_sum + 100
           : warp % 3 ? steps_sum * (31 - i % 32)
                      : 0);
  }

  arrive_and_wait<<<1, 64>>>(in, out);
  got = download(out, 64);
  for (int i = 0; i < 64; i++) {
    int steps = std::min(STEPS, 63 - i);
    expect("mbarrier", i, got[i], steps * (steps - 1) / 2 + steps * (i + 1) + (i ? 0 : 1009));
  }

  pipelines<<<1, 64>>>(in, out);
  got = download(out, 64);
  for (int i = 0; i < 64; i++) {
    const int parts[] = {22, 15, 9, 4, 0};
    expect("pipelines", i, got[i], parts[i % 32 % 5] + (i < 32 ? 0 : steps_sum + STEPS * (63 - i)));
  }
  return verdict();
}
