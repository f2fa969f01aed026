// Checks that two devices keep their own memory and variables, and copies and events between them.
#include "../support/check.cuh"

#include <unistd.h>

__device__ int calls;

__global__ void step(int *data, int add) {
  data[threadIdx.x] = 2 * data[threadIdx.x] + add;
  atomicAdd(&calls, 1);
}

static void stall(void *) { usleep(20000); }

int main() {
  constexpr int N = 32;
  int count, *data[2];
  cudaStream_t streams[2];
  cudaEvent_t ready;
  CK(cudaGetDeviceCount(&count));
  EQ(count, 2);
  for (int d = 0; d < 2; d++) {
    CK(cudaSetDevice(d));
    data[d] = upload(std::vector<int>(N, d + 1));
    CK(cudaStreamCreateWithFlags(&streams[d], cudaStreamNonBlocking));
    cudaPointerAttributes attributes;
    CK(cudaPointerGetAttributes(&attributes, data[d] + 3));
    EQ(attributes.device, d);
    char id[32];
    int found = -1;
    CK(cudaDeviceGetPCIBusId(id, sizeof id, d));
    CK(cudaDeviceGetByPCIBusId(&found, id));
    EQ(found, d);
  }

  CK(cudaSetDevice(0));
  CK(cudaEventCreate(&ready));
  EQ(cudaEventRecord(ready, streams[1]), cudaErrorInvalidResourceHandle);
  cudaGetLastError();
  CK(cudaLaunchHostFunc(streams[0], stall, nullptr));
  step<<<1, N, 0, streams[0]>>>(data[0], 5);
  CK(cudaEventRecord(ready, streams[0]));
  CK(cudaSetDevice(1));
  CK(cudaStreamWaitEvent(streams[1], ready));
  CK(cudaMemcpyPeerAsync(data[1], 1, data[0], 0, N / 2 * sizeof(int), streams[1]));
  step<<<1, N, 0, streams[1]>>>(data[1], 0);
  step<<<1, N, 0, streams[1]>>>(data[1], 1);
  CK(cudaStreamSynchronize(streams[1]));
  CK(cudaMemset(data[0], 0, sizeof(int)));
  CK(cudaMemcpyPeer(data[0] + 1, 0, data[1] + 1, 1, (N - 1) * sizeof(int)));
  std::vector<int> seen = download(data[0], N);
  for (int i = 0; i < N; i++)
    AT(i, seen[i], i == 0 ? 0 : i < N / 2 ? 29 : 9);

  int can;
  CK(cudaDeviceCanAccessPeer(&can, 1, 0));
  EQ(cudaDeviceEnablePeerAccess(0, 0), can ? cudaSuccess : cudaErrorPeerAccessUnsupported);
  if (can) {
    EQ(cudaDeviceEnablePeerAccess(0, 0), cudaErrorPeerAccessAlreadyEnabled);
    step<<<1, 1>>>(data[0], 3);
    CK(cudaDeviceDisablePeerAccess(0));
  }
  EQ(cudaDeviceDisablePeerAccess(0), cudaErrorPeerAccessNotEnabled);
  cudaGetLastError();
  EQ(download(data[0], 1)[0], can ? 3 : 0);
  CK(cudaMemcpyFromSymbol(&count, calls, sizeof count));
  EQ(count, 2 * N + can);

  // Resetting one device leaves the other alone.
  CK(cudaDeviceReset());
  CK(cudaSetDevice(0));
  CK(cudaMemcpyFromSymbol(&count, calls, sizeof count));
  EQ(count, N);
  EQ(download(data[0], N)[1], 29);
  return verdict();
}
