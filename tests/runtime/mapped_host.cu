// Checks kernels that read and write mapped and registered host memory with no copies.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

#include "../support/expect.h"

constexpr int N = 16384, SKIP = 5, COUNT = 1000;

__global__ void update(int *data, int add) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < COUNT)
    data[i] = 2 * data[i] + add;
}

// Each round changes the data on the host and waits for the kernels in a different way.
static void exercise(int line, int *host) {
  int *base, *inside;
  cudaStream_t stream;
  cudaEvent_t done;
  CK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  CK(cudaEventCreate(&done));
  CK(cudaHostGetDevicePointer(&base, host, 0));
  CK(cudaHostGetDevicePointer(&inside, host + SKIP, 0));
  same(line, "offset of the interior alias", -1, inside - base, SKIP);
  for (int round = 0; round < 3; round++) {
    for (int i = 0; i < N; i++)
      host[i] = i + round;
    update<<<16, 64, 0, stream>>>(inside, 1);
    update<<<16, 64, 0, stream>>>(base + SKIP, 7);
    CK(cudaGetLastError());
    CK(cudaEventRecord(done, stream));
    CK(round == 0   ? cudaEventSynchronize(done)
       : round == 1 ? cudaStreamSynchronize(stream)
                    : cudaDeviceSynchronize());
    for (int i = 0; i < N; i++) {
      bool touched = i >= SKIP && i < SKIP + COUNT;
      same(line, "host[i]", i, host[i], touched ? 4 * (i + round) + 9 : i + round);
    }
  }
  CK(cudaEventDestroy(done));
  CK(cudaStreamDestroy(stream));
}

int main() {
  constexpr size_t BYTES = N * sizeof(int);
  int *mapped, *pinned, *own = (int *)aligned_alloc(BYTES, BYTES);
  CK(cudaSetDeviceFlags(cudaDeviceMapHost));
  CK(cudaHostAlloc(&mapped, BYTES, cudaHostAllocMapped));
  exercise(__LINE__, mapped);
  CK(cudaHostRegister(own, BYTES, cudaHostRegisterMapped));
  exercise(__LINE__, own);
  CK(cudaHostUnregister(own));

  // With unified addressing a kernel can take a cudaMallocHost pointer as it is.
  CK(cudaMallocHost(&pinned, BYTES));
  for (int i = 0; i < COUNT; i++)
    pinned[i] = -i;
  update<<<16, 64>>>(pinned, 3);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
  for (int i = 0; i < COUNT; i++)
    AT(i, pinned[i], 3 - 2 * i);
  CK(cudaFreeHost(mapped));
  CK(cudaFreeHost(pinned));
  free(own);
  puts("PASS");
  return 0;
}
