// Checks contended float, double and 64-bit atomics and a compare-and-swap loop, including the old
// values they return.
#include "../support/check.cuh"

using u64 = unsigned long long;
constexpr int T = 64, BLOCKS = 32, N = T * BLOCKS;

struct Totals {
  double sum, peak;
  u64 carry;
  long long low;
  float ticket;
  unsigned wrap;
  int seen[N];
};

__host__ __device__ double sample(int i) { return (i * 37 % 1009) / 7.0 - 50.0; }
__global__ void contend(Totals *g) {
  __shared__ double part;
  int i = blockIdx.x * T + threadIdx.x;
  if (threadIdx.x == 0)
    part = 0;
  __syncthreads();
  atomicAdd(&part, 4294967296.5 + i);
  atomicAdd(&g->carry, 0xFFFFFFF1ull);
  atomicMin(&g->low, (1000LL - i) * 0x100000001LL);
  atomicInc(&g->wrap, 99u);
  int place = int(atomicAdd(&g->ticket, 1.0f));
  if (place >= 0 && place < N)
    atomicAdd(&g->seen[place], 1);
  u64 *cell = reinterpret_cast<u64 *>(&g->peak), guess = 0;
  while (__longlong_as_double(guess) < sample(i)) {
    u64 found = atomicCAS(cell, guess, u64(__double_as_longlong(sample(i))));
    if (found == guess)
      break;
    guess = found;
  }
  __syncthreads();
  if (threadIdx.x == 0)
    atomicAdd(&g->sum, part);
}

int main() {
  static Totals h;
  Totals *d;
  CK(cudaMalloc(&d, sizeof h));
  CK(cudaMemset(d, 0, sizeof h));
  contend<<<BLOCKS, T>>>(d);
  CK(cudaGetLastError());
  CK(cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost));
  double sum = 0, peak = 0;
  int wrong_tickets = 0;
  for (int i = 0; i < N; i++) {
    sum += 4294967296.5 + i, wrong_tickets += h.seen[i] != 1;
    if (sample(i) > peak)
      peak = sample(i);
  }
  if (h.sum != sum)
    fail("double add: got %.17g want %.17g", h.sum, sum);
  if (h.peak != peak)
    fail("swap loop: got %.17g want %.17g", h.peak, peak);
  if (h.carry != N * 0xFFFFFFF1ull)
    fail("64-bit add: got %llx want %llx", h.carry, N * 0xFFFFFFF1ull);
  if (h.low != (1001LL - N) * 0x100000001LL)
    fail("64-bit min: got %lld want %lld", h.low, (1001LL - N) * 0x100000001LL);
  if (h.wrap != N % 100)
    fail("wrapping increment: got %u want %d", h.wrap, N % 100);
  if (h.ticket != N || wrong_tickets)
    fail("float add: total %g, %d old values not seen once", h.ticket, wrong_tickets);
  return verdict();
}
