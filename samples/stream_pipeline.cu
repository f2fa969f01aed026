// Uploads, computes and downloads in chunks over several streams, so that the three overlap. The
// host memory is pinned, which lets the copies return at once.
#include "sample.h"

constexpr unsigned STREAMS = 4, CHUNKS = 16, CHUNK = 1 << 16, COUNT = CHUNKS * CHUNK;

__host__ __device__ unsigned scramble(unsigned x) { return (x ^ x >> 7) * 2654435761u; }

__global__ void scramble_all(unsigned *values) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] = scramble(values[i]);
}

int main() {
  const size_t bytes = CHUNK * sizeof(unsigned);
  unsigned *host, *device;
  CHECK(cudaMallocHost(&host, CHUNKS * bytes));
  CHECK(cudaMalloc(&device, CHUNKS * bytes));
  for (unsigned i = 0; i < COUNT; i++)
    host[i] = i;
  cudaStream_t streams[STREAMS];
  for (cudaStream_t &stream : streams)
    CHECK(cudaStreamCreate(&stream));

  for (unsigned at = 0; at < COUNT; at += CHUNK) {
    cudaStream_t stream = streams[at / CHUNK % STREAMS];
    CHECK(cudaMemcpyAsync(device + at, host + at, bytes, cudaMemcpyHostToDevice, stream));
    scramble_all<<<CHUNK / 256, 256, 0, stream>>>(device + at);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyAsync(host + at, device + at, bytes, cudaMemcpyDeviceToHost, stream));
  }
  for (cudaStream_t stream : streams) {
    CHECK(cudaStreamSynchronize(stream));
    CHECK(cudaStreamDestroy(stream));
  }

  printf("Sent %u chunks through %u streams\n", CHUNKS, STREAMS);
  int wrong = 0;
  for (unsigned i = 0; i < COUNT; i++)
    wrong += host[i] != scramble(i);
  CHECK(cudaFree(device));
  CHECK(cudaFreeHost(host));
  return verdict(wrong);
}
