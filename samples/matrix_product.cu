// Multiplies two matrices a tile at a time through shared memory, and times it with events.
#include "sample.h"

#include <vector>

template <unsigned Tile>
__global__ void multiply(float *c, const float *a, const float *b, unsigned n) {
  __shared__ float tile_a[Tile][Tile], tile_b[Tile][Tile];
  const unsigned x = threadIdx.x, y = threadIdx.y;
  const unsigned row = blockIdx.y * Tile + y, column = blockIdx.x * Tile + x;
  float sum = 0;
  for (unsigned start = 0; start < n; start += Tile) {
    tile_a[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
    tile_b[y][x] = column < n && start + y < n ? b[(start + y) * n + column] : 0;
    __syncthreads();
    for (unsigned k = 0; k < Tile; k++)
      sum += tile_a[y][k] * tile_b[k][x];
    __syncthreads();
  }
  if (row < n && column < n)
    c[row * n + column] = sum;
}

int main() {
  const unsigned n = 250, tile = 16, tiles = (n + tile - 1) / tile;
  const size_t bytes = sizeof(float) * n * n;
  // Small whole numbers make every sum exact.
  std::vector<float> a(n * n), b(n * n), c(n * n);
  for (unsigned i = 0; i < n * n; i++)
    a[i] = float(i % 13), b[i] = float(i % 7) - 3;

  float *device_a, *device_b, *device_c, milliseconds;
  CHECK(cudaMalloc(&device_a, bytes));
  CHECK(cudaMalloc(&device_b, bytes));
  CHECK(cudaMalloc(&device_c, bytes));
  CHECK(cudaMemcpy(device_a, a.data(), bytes, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(device_b, b.data(), bytes, cudaMemcpyHostToDevice));
  cudaEvent_t start, stop;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  // The first launch of a kernel builds it, so the second is the one that counts.
  for (int pass = 0; pass < 2; pass++) {
    CHECK(cudaEventRecord(start));
    multiply<tile><<<dim3(tiles, tiles), dim3(tile, tile)>>>(device_c, device_a, device_b, n);
    CHECK(cudaGetLastError());
    CHECK(cudaEventRecord(stop));
    CHECK(cudaEventSynchronize(stop));
  }
  CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  CHECK(cudaMemcpy(c.data(), device_c, bytes, cudaMemcpyDeviceToHost));
  CHECK(cudaEventDestroy(start));
  CHECK(cudaEventDestroy(stop));
  CHECK(cudaFree(device_a));
  CHECK(cudaFree(device_b));
  CHECK(cudaFree(device_c));

  printf("Multiplied two %u x %u matrices in %.3f ms\n", n, n, milliseconds);
  int wrong = 0;
  for (unsigned i = 0; i < n * n; i++) {
    float sum = 0;
    for (unsigned k = 0; k < n; k++)
      sum += a[i / n * n + k] * b[k * n + i % n];
    wrong += c[i] != sum;
  }
  return verdict(wrong);
}
