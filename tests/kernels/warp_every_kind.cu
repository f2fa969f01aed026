// Checks every shuffle, vote, match and reduction, with the whole block together (the plain route)
// and with a warp gone (the resumable one), in blocks of three dimensions and partial warps.
#include "../support/check.cuh"

#include <algorithm>

enum { IDX, UP, DOWN, XOR, WIDE, REAL, BALLOT, VOTES, MATCH_ALL, SUM, LEAST, BITS, OLD, KINDS };

__host__ __device__ int value_of(int t) { return (t * 37 + 11) % 101 - 50; }
__host__ __device__ long long wide_of(int t) { return value_of(t) * 0x100000003LL; }

template <bool SomeLeave> __global__ void run(long long *results, int width) {
  int t = int((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x);
  if (SomeLeave && t / 32 == 1)
    return;
  int v = value_of(t), same;
  unsigned all = __ballot_sync(~0U, 1);
  long long *out = results + t * KINDS;
  out[IDX] = __shfl_sync(all, v, t * 5 + 3, width);
  out[UP] = __shfl_up_sync(all, v, 3, width);
  out[DOWN] = __shfl_down_sync(all, v, 2, width);
  out[XOR] = __shfl_xor_sync(all, v, 5, width);
  out[WIDE] = __shfl_down_sync(all, wide_of(t), 1, width);
  out[REAL] = (long long)(4 * __shfl_up_sync(all, v / 4.0, 1, width));
  out[BALLOT] = __ballot_sync(all, v > 0);
  out[VOTES] = __all_sync(all, v > -60) + 2 * __all_sync(all, v > 0) + 4 * __any_sync(all, v > 0) +
               8 * __any_sync(all, v > 60) + 16 * __uni_sync(all, v > 60);
  out[MATCH_ALL] = __match_all_sync(all, t / 32, &same) == all && same &&
                   __match_all_sync(all, t, &same) == 0 && !same;
#if __CUDA_ARCH__ >= 800 || defined(__CUDASHIM__)
  unsigned thirds = __match_any_sync(all, t % 3);
  out[SUM] = __reduce_add_sync(thirds, v);
  out[LEAST] = __reduce_min_sync(thirds, v);
  out[BITS] = __reduce_xor_sync(all, unsigned(v));
#endif
#ifdef __CUDASHIM__
  out[OLD] = __shfl_xor(v, 1) + __popc(__ballot(v > 0)) * 1000LL;
#else
  out[OLD] = __shfl_xor_sync(all, v, 1) + __popc(__ballot_sync(all, v > 0)) * 1000LL;
#endif
}

static void check_thread(const long long *got, int t, int threads, int width) {
  int warp = t / 32 * 32, first = t / width * width, last = first + width - 1;
  expect("idx", t, got[IDX], value_of(first + (t * 5 + 3) % width));
  expect("up", t, got[UP], value_of(t - 3 >= first ? t - 3 : t));
  expect("down", t, got[DOWN], value_of(t + 2 <= last ? t + 2 : t));
  expect("xor", t, got[XOR], value_of((t ^ 5) <= last ? t ^ 5 : t));
  expect("64 bits", t, got[WIDE], wide_of(t < last ? t + 1 : t));
  expect("double", t, got[REAL], value_of(t > first ? t - 1 : t));
  unsigned ballot = 0, bits = 0;
  int sum = 0, least = 99;
  for (int u = warp; u < std::min(warp + 32, threads); u++) {
    ballot |= unsigned(value_of(u) > 0) << u % 32;
    bits ^= value_of(u);
    if (u % 3 == t % 3)
      sum += value_of(u), least = std::min(least, value_of(u));
  }
  expect("ballot", t, got[BALLOT], ballot);
  expect("votes", t, got[VOTES], 21);
  expect("match all", t, got[MATCH_ALL], 1);
  expect("sum", t, got[SUM], sum);
  expect("least", t, got[LEAST], least);
  expect("bits", t, got[BITS], bits);
  expect("old forms", t, got[OLD], value_of(t ^ 1) + __builtin_popcount(ballot) * 1000);
}

template <bool SomeLeave> void test(dim3 shape, std::initializer_list<int> widths) {
  int threads = int(shape.x * shape.y * shape.z);
  long long *out = upload(std::vector<long long>(threads * KINDS));
  for (int width : widths) {
    run<SomeLeave><<<1, shape>>>(out, width);
    auto got = download(out, threads * KINDS);
    for (int t = 0; t < threads; t++)
      if (!SomeLeave || t / 32 != 1)
        check_thread(&got[t * KINDS], t, threads, width);
  }
}

// Lanes come back together after a branch and at the end of each trip.
__global__ void reconverge(unsigned *out, int trips) {
  unsigned t = threadIdx.x, inside = 0, after = ~0U, sum = t;
  for (int trip = 0; trip < trips; trip++) {
    if (t % 4 == trip)
      inside = __activemask();
    __syncwarp();
    after &= __activemask();
  }
  // The two halves meet, though each calls from its own branch.
  if (t < 16)
    sum += __shfl_xor_sync(~0U, t * 2, 16);
  else
    sum -= __shfl_xor_sync(~0U, t * 3, 16);
  out[3 * t] = inside, out[3 * t + 1] = after, out[3 * t + 2] = sum;
}

#ifdef __CUDASHIM__
// CUDA leaves the lanes outside the mask undefined, but programs count on their adding nothing.
__global__ void partial_sum(int *values) {
  int v = values[threadIdx.x];
  if (threadIdx.x < 8)
    for (int distance = 16; distance; distance /= 2)
      v += __shfl_down_sync(0xff, v, distance);
  __syncthreads();
  values[threadIdx.x] = v;
}
#endif

int main() {
#ifdef __CUDASHIM__
  int *threes = upload(std::vector<int>(32, 3));
  partial_sum<<<1, 32>>>(threes);
  expect("partial sum", 0, download(threes, 1)[0], 24);
#endif
  test<false>(dim3(4, 6, 4), {2, 8, 32});
  test<true>(dim3(4, 6, 4), {4, 16, 32});
  test<false>(dim3(32, 2, 2), {4, 32});
  test<true>(dim3(96), {8, 32});
  test<false>(dim3(10, 8), {8, 16});
  test<true>(dim3(10, 8), {16});

  unsigned *out = upload(std::vector<unsigned>(3 * 32));
  reconverge<<<1, 32>>>(out, 4);
  auto got = download(out, 3 * 32);
  for (unsigned t = 0; t < 32; t++) {
    expect("inside", t, got[3 * t], 0x11111111U << t % 4);
    expect("after", t, got[3 * t + 1], ~0U);
    expect("halves", t, got[3 * t + 2], t < 16 ? t + (t ^ 16) * 3 : t - (t ^ 16) * 2);
  }
  return verdict();
}
