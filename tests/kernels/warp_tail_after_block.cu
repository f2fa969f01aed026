// Kernels that open with waits that the whole block reaches together, and leave the rest to some of
// its threads. Values, scratch memory and loops with waits lie on both sides of that change.
#include "../support/check.cuh"

constexpr int BLOCKS = 3, MOST = 256;

__device__ int warp_sum(int v) {
  for (int d = 16; d; d /= 2)
    v += __shfl_xor_sync(~0u, v, d);
  return v;
}

__global__ void tree_then_warp(int *out, const int *in, int rounds) {
  __shared__ int s[MOST];
  int t = threadIdx.x, own = in[blockIdx.x * blockDim.x + t];
  s[t] = own;
  __syncthreads();
  for (int rest = blockDim.x - 32; rest > 0; rest -= 32) {
    if (t < 32)
      s[t] += s[t + rest];
    __syncthreads();
  }
  unsigned odd = __ballot_sync(~0u, own & 1);
  if (t >= 32)
    return;
  int total = 0;
  for (int round = 0; round < rounds; round++)
    total += warp_sum(s[t] + round) + __popc(__ballot_sync(~0u, own % 3 == round));
  if (t == 5)
    out[blockIdx.x] = total + __popc(odd) * own;
}

__global__ void count_then_lanes(int *out, const int *in) {
  int t = threadIdx.x, own = in[blockIdx.x * blockDim.x + t];
  int odd = __syncthreads_count(own & 1), next = __shfl_xor_sync(~0u, own, 1);
  if (t >= 8)
    return;
  int other = __shfl_xor_sync(0xff, next, 4);
  if (t == 2)
    out[blockIdx.x] = 1000 * odd + other;
}

int main() {
  const int rounds = 3;
  std::vector<int> in(size_t(BLOCKS) * MOST);
  for (size_t i = 0; i < in.size(); i++)
    in[i] = int(i * 7919 % 613);
  int *data = upload(in), *out = upload(std::vector<int>(BLOCKS));
  for (int threads : {MOST, 96}) {
    tree_then_warp<<<BLOCKS, threads>>>(out, data, rounds);
    auto trees = download(out, BLOCKS);
    count_then_lanes<<<BLOCKS, threads>>>(out, data);
    auto counts = download(out, BLOCKS);
    for (int block = 0; block < BLOCKS; block++) {
      const int *own = &in[size_t(block) * threads];
      int sum = 0, odd = 0, odd_in_warp = 0;
      for (int t = 0; t < threads; t++) {
        sum += own[t];
        odd += own[t] & 1;
        odd_in_warp += t < 32 && own[t] & 1;
      }
      // Each lane adds 0 + 1 + 2, and votes in one round.
      expect("tree", block, trees[block], rounds * sum + 32 * 3 + 32 + odd_in_warp * own[5]);
      expect("count", block, counts[block], 1000 * odd + own[7]);
    }
  }
  return verdict();
}
