// Checks cudaLaunchKernel through function pointers, with mixed arguments copied at the call.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <unistd.h>

#include "../support/expect.h"

// Holds a stream back so that wrong ordering shows; no result depends on the delay.
static void CUDART_CB stall(void *) { usleep(10000); }

constexpr int BLOCKS = 6, THREADS = 32, N = BLOCKS * THREADS;
struct Extra {
  char tag;
  long long big;
  short table[3];
};
__device__ int pings;

template <int Sign>
__global__ void mix(signed char c, long long *out, short s, Extra extra, float f, bool add_big) {
  extern __shared__ int mirror[];
  int t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  int block = blockIdx.y * gridDim.x + blockIdx.x;
  mirror[t] = t;
  __syncthreads();
  long long sum = c + s * block + extra.tag + extra.table[t % 3] + int(4 * f);
  out[block * THREADS + t] = Sign * (sum + mirror[THREADS - 1 - t]) + (add_big ? extra.big : 0);
}
__global__ void ping() { atomicAdd(&pings, 1); }

int main() {
  using Kernel = void (*)(signed char, long long *, short, Extra, float, bool);
  Kernel volatile kernels[] = {mix<1>, mix<-1>}; // Volatile keeps the choice until run time.
  long long *device, *out, seen[4 * N];
  signed char c;
  short s = -300;
  Extra extra = {7, 1LL << 40, {1000, 2000, 4000}};
  float f;
  bool add_big;
  void *args[] = {&c, &out, &s, &extra, &f, &add_big};
  cudaStream_t stream;
  CK(cudaStreamCreate(&stream));
  CK(cudaMalloc(&device, sizeof seen));
  CK(cudaMemset(device, 0, sizeof seen));
  CK(cudaLaunchHostFunc(stream, stall, nullptr));
  const dim3 grid(3, 2), block(4, 4, 2);
  for (int k = 0; k < 4; k++) { // The same variables are reused while earlier launches wait.
    Kernel kernel = kernels[k % 2];
    c = -5 * k;
    out = device + k * N;
    extra.tag = 7 + k;
    f = k + 0.25f;
    add_big = k >= 2;
    if (k < 3)
      CK(cudaLaunchKernel((const void *)kernel, grid, block, args, THREADS * sizeof(int), stream));
    else
      kernel<<<grid, block, THREADS * sizeof(int), stream>>>(c, out, s, extra, f, add_big);
  }
  CK(cudaLaunchKernel((const void *)ping, dim3(2), dim3(5), nullptr, 0, stream));
  CK(cudaGetLastError());
  CK(cudaStreamSynchronize(stream));
  CK(cudaMemcpy(seen, device, sizeof seen, cudaMemcpyDeviceToHost));
  for (int i = 0; i < 4 * N; i++) {
    int k = i / N, b = i % N / THREADS, t = i % THREADS;
    long long sum = -5 * k - 300 * b + (7 + k) + (1000 << t % 3) + (4 * k + 1) + (THREADS - 1 - t);
    AT(i, seen[i], (k % 2 ? -sum : sum) + (k >= 2 ? 1LL << 40 : 0));
  }
  int count = 0;
  CK(cudaMemcpyFromSymbol(&count, pings, sizeof count));
  EQ(count, 10);
  CK(cudaStreamDestroy(stream));
  CK(cudaFree(device));
  puts("PASS");
  return 0;
}
