// Checks loads, stores and atomics through a pointer, kept in memory, that is shared, global,
// private or constant by run-time choice.
#include "../support/check.cuh"

constexpr int T = 32;

struct View {
  const int *from;
  int *to;
};

struct Slot {
  int spare;
  View view;
};
__constant__ int fixed[4] = {4000, 4001, 4002, 4003};
__device__ __noinline__ void transfer(const Slot *s) { *s->view.to += *s->view.from; }
__global__ void route(Slot *slots, int *glob, int *out, int turn) {
  __shared__ int tile[2][T + 1];
  int t = threadIdx.x, mine[2] = {3000 + t, 30};
  tile[0][t] = 1000 + t, tile[1][t] = 10;
  glob[t] = 2000 + t, glob[T + t] = 20;
  __syncthreads();
  const int *sources[4] = {&tile[0][T - 1 - t], &glob[T - 1 - t], &mine[0], &fixed[t / 8]};
  int *sinks[3] = {&tile[1][t], &glob[T + t], &mine[1]};
  slots[t].view = View{sources[(t + turn) % 4], sinks[(t + turn) % 3]};
  transfer(slots + t);
  if ((t + turn) % 3 != 2)
    atomicAdd(((volatile View &)slots[t].view).to, 100);
  out[3 * t] = tile[1][t], out[3 * t + 1] = glob[T + t], out[3 * t + 2] = mine[1];
}

int main() {
  Slot *slots;
  int got[T][3], *glob, *out;
  CK(cudaMalloc(&slots, T * sizeof(Slot)));
  CK(cudaMalloc(&glob, 2 * T * sizeof(int)));
  CK(cudaMalloc(&out, sizeof got));
  route<<<1, T>>>(slots, glob, out, 5);
  CK(cudaGetLastError());
  CK(cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost));
  for (int t = 0; t < T; t++) {
    const int value[4] = {1000 + T - 1 - t, 2000 + T - 1 - t, 3000 + t, 4000 + t / 8};
    for (int k = 0; k < 3; k++) {
      int want = 10 * (k + 1) + (k == (t + 5) % 3 ? value[(t + 5) % 4] + 100 * (k != 2) : 0);
      if (got[t][k] != want)
        fail("thread %d sink %d: got %d want %d", t, k, got[t][k], want);
    }
  }
  return verdict();
}
