// A kernel so long that its integer arithmetic moves into functions, with loads and a barrier among
// it.
#include "../support/check.cuh"

__host__ __device__ __forceinline__ void stir(unsigned *state, const unsigned *keys) {
#pragma unroll
  for (int i = 0; i < 24; i++) {
    unsigned &word = state[i % 4], next = state[(i + 1) % 4];
    unsigned long long product = (unsigned long long)word * (next | 1);
    unsigned sum = (unsigned)product + keys[i];
    word = (unsigned)(product >> 32) + (sum < keys[i]) + (sum << 7 | sum >> 25) + (short)next;
  }
}

template <int N>
__host__ __device__ __forceinline__ void stir_often(unsigned *state, const unsigned *keys) {
  stir(state, keys);
  if constexpr (N > 1)
    stir_often<N - 1>(state, keys);
}

__global__ void digest(const unsigned *keys, unsigned *out) {
  __shared__ unsigned passed[64];
  unsigned t = threadIdx.x, state[4] = {t, 1, 2, 3};
  stir_often<16>(state, keys);
  passed[t] = state[0];
  __syncthreads();
  state[0] = passed[63 - t];
  stir_often<16>(state, keys);
  out[t] = state[0] ^ state[3];
}

int main() {
  std::vector<unsigned> keys(24);
  for (unsigned i = 0; i < 24; i++)
    keys[i] = 0x9e3779b9 * (i + 1);
  unsigned *out = upload(std::vector<unsigned>(64));
  digest<<<1, 64>>>(upload(keys), out);
  std::vector<unsigned> seen = download(out, 64);
  for (unsigned t = 0; t < 64; t++) {
    unsigned own[4] = {t, 1, 2, 3}, other[4] = {63 - t, 1, 2, 3};
    stir_often<16>(own, keys.data());
    stir_often<16>(other, keys.data());
    own[0] = other[0];
    stir_often<16>(own, keys.data());
    EQ(seen[t], own[0] ^ own[3]);
  }
  return verdict();
}
