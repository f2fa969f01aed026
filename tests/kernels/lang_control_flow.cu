// Checks switch fall-through, goto and irreducible loops that diverge between block barriers.
#include "../support/check.cuh"

__host__ __device__ unsigned twoEntries(unsigned a, unsigned b, int fuel) {
  if (a & 4)
    goto second;
first:
  a = a * 5 + b;
  if (--fuel <= 0)
    return a;
second:
  b = (b ^ a >> 3) + 7;
  if (b % 3 != 0 || --fuel > 2)
    goto first;
  return a - b;
}

__host__ __device__ unsigned enterMidLoop(unsigned x, int count) {
  int rounds = (count + 2) / 3;
  // NOLINTNEXTLINE(bugprone-switch-missing-default-case): count is positive.
  switch (count % 3) {
  case 0:
    do {
      x = x * 3 + 1;
    case 2:
      x ^= x >> 5;
    case 1:
      x += rounds;
    } while (--rounds > 0);
  }
  return x;
}

__host__ __device__ unsigned interpret(unsigned a, unsigned b) {
  for (int outer = 0; outer < 5; ++outer)
    for (int pc = 0; pc < 6; ++pc) {
      switch (int(a >> 7 & 7) * 1000 - 2000) {
      case -2000:
        a += 0x1234567;
        [[fallthrough]];
      case 0:
        b ^= a;
        break;
      default:
        a = a * 9 + pc;
        continue;
      case 3000:
        if (outer > 2)
          goto done;
      }
      unsigned old = a; // The two loop-carried values trade places.
      a = b, b = old + 129;
    }
  b = ~b;
done:
  return a + 3 * b;
}

__host__ __device__ unsigned step(unsigned own, unsigned other, int round) {
  if (round % 3 == 0)
    return twoEntries(own, other, other % 11);
  return round % 3 == 1 ? enterMidLoop(own, other % 13 + 1) : interpret(own, other);
}

constexpr int N = 96, ROUNDS = 7;

__global__ void run(unsigned *out, int rounds) {
  __shared__ unsigned ring[N];
  unsigned t = threadIdx.x, v = t * 2654435761u;
  for (int r = 0; r < rounds; ++r) {
    ring[t] = v;
    __syncthreads();
    out[r * N + t] = v = step(v, ring[(t + 37) % N], r);
    __syncthreads();
  }
}

int main() {
  unsigned got[ROUNDS][N], want[ROUNDS + 1][N], *out;
  CK(cudaMalloc(&out, sizeof got));
  run<<<1, N>>>(out, ROUNDS);
  CK(cudaGetLastError());
  CK(cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost));
  for (int t = 0; t < N; ++t)
    want[0][t] = t * 2654435761u;
  for (int r = 0; r < ROUNDS; ++r)
    for (int t = 0; t < N; ++t) {
      want[r + 1][t] = step(want[r][t], want[r][(t + 37) % N], r);
      expect("value", r * N + t, got[r][t], want[r + 1][t]);
    }
  return verdict();
}
