// Checks pinned and registered host memory, and cudaPointerGetAttributes on each kind of pointer.
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

#include "../support/expect.h"

static void is_kind(int line, const void *p, enum cudaMemoryType want) {
  struct cudaPointerAttributes a;
  same(line, "returned code", -1, cudaPointerGetAttributes(&a, p), cudaSuccess);
  same(line, "type", -1, a.type, want);
  if (want == cudaMemoryTypeUnregistered)
    return;
  same(line, "device", -1, a.device, 0);
  same(line, "hostPointer", -1, (long long)a.hostPointer,
       want == cudaMemoryTypeDevice ? 0 : (long long)p);
  if (want != cudaMemoryTypeHost)
    same(line, "devicePointer", -1, (long long)a.devicePointer, (long long)p);
}
#define KIND(p, want) is_kind(__LINE__, p, want)

int main(void) {
  enum { N = 65536 };
  unsigned char *pinned, *portable, *device, *managed, *own;
  unsigned flags = 0;
  cudaStream_t stream;
  EQ(posix_memalign((void **)&own, N, N), 0);
  CK(cudaMallocHost((void **)&pinned, N));
  CK(cudaHostAlloc((void **)&portable, N, cudaHostAllocPortable));
  CK(cudaMalloc((void **)&device, N));
  CK(cudaMallocManaged((void **)&managed, N, cudaMemAttachGlobal));
  CK(cudaStreamCreate(&stream));
  CK(cudaHostGetFlags(&flags, portable));
  for (int i = 0; i < N; i++) {
    own[i] = i % 251;
    pinned[i] = portable[i] = 255;
  }
  KIND(&flags, cudaMemoryTypeUnregistered);
  KIND(own, cudaMemoryTypeUnregistered);
  CK(cudaHostRegister(own, N, cudaHostRegisterDefault));
  EQ(cudaHostRegister(own, N, cudaHostRegisterDefault), cudaErrorHostMemoryAlreadyRegistered);
  const int offsets[] = {0, 1001, N - 1};
  for (int i = 0; i < 3; i++) {
    KIND(pinned + offsets[i], cudaMemoryTypeHost);
    KIND(portable + offsets[i], cudaMemoryTypeHost);
    KIND(own + offsets[i], cudaMemoryTypeHost);
    KIND(device + offsets[i], cudaMemoryTypeDevice);
    KIND(managed + offsets[i], cudaMemoryTypeManaged);
  }

  CK(cudaMemcpyAsync(device, own + 3, N - 3, cudaMemcpyDefault, stream));
  CK(cudaMemcpyAsync(pinned + 3, device, N - 3, cudaMemcpyDefault, stream));
  CK(cudaMemcpyAsync(portable, pinned, N, cudaMemcpyDefault, stream));
  CK(cudaMemcpyAsync(own, device, N - 3, cudaMemcpyDeviceToHost, stream));
  CK(cudaStreamSynchronize(stream));
  CK(cudaHostUnregister(own));
  EQ(cudaHostUnregister(own), cudaErrorHostMemoryNotRegistered);
  KIND(own, cudaMemoryTypeUnregistered);
  for (int i = 0; i < N; i++) {
    AT(i, portable[i], i < 3 ? 255 : i % 251);
    AT(i, own[i], (i < N - 3 ? i + 3 : i) % 251);
  }
  EQ(cudaFreeHost(own), cudaErrorInvalidValue);
  CK(cudaHostRegister(own, N, cudaHostRegisterPortable));
  CK(cudaHostUnregister(own));
  CK(cudaStreamDestroy(stream));
  CK(cudaFreeHost(pinned));
  CK(cudaFreeHost(portable));
  CK(cudaFree(device));
  CK(cudaFree(managed));
  free(own);
  puts("PASS");
  return 0;
}
