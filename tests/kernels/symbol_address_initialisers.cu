// Checks device and constant variables whose initialisers hold addresses of other variables, and
// their state across launches and symbol copies.
#include "../support/check.cuh"

struct Link {
  int weight;
  int *target;
};

__device__ int pool[4] = {11, 22, 33, 44};
__device__ int launches;
__constant__ int gains[3] = {2, 3, 5};
__device__ const int *gain_ref = &gains[1];
__constant__ Link links[2] = {{100, &pool[0]}, {200, &pool[3]}};
__device__ __noinline__ int advance() {
  static int *cursor = &pool[1];
  return *cursor++;
}

__global__ void probe(int *out, int pick) {
  Link local[2] = {{7, &pool[2]}, {9, &launches}};
  out[0] = *gain_ref;
  out[1] = links[pick].weight + *links[pick].target;
  out[2] = advance();
  out[3] = local[pick].weight + *local[pick].target;
  *links[pick].target += gains[2];
  launches++;
}

int main() {
  int got[12], *out, gain = 70;
  CK(cudaMalloc(&out, 8 * sizeof(int)));
  probe<<<1, 1>>>(out, 0);
  CK(cudaMemcpyToSymbol(gains, &gain, sizeof gain, sizeof(int)));
  probe<<<1, 1>>>(out + 4, 1);
  CK(cudaGetLastError());
  CK(cudaMemcpy(got, out, 8 * sizeof(int), cudaMemcpyDeviceToHost));
  CK(cudaMemcpyFromSymbol(got + 8, pool, 4 * sizeof(int)));
  const int want[12] = {3, 111, 22, 40, 70, 244, 33, 10, 16, 22, 33, 49};
  for (int i = 0; i < 12; i++)
    if (got[i] != want[i])
      fail("item %d: got %d want %d", i, got[i], want[i]);
  return verdict();
}
