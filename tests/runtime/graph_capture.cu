// Checks a captured graph that forks and joins over two streams and is launched several times.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <unistd.h>

#include "../support/expect.h"

// Holds a stream back so that wrong ordering shows; no result depends on the delay.
static void CUDART_CB stall(void *) { usleep(10000); }

constexpr int N = 64, BYTES = N * sizeof(int);
__global__ void scale(int *out, const int *in, int by) { out[threadIdx.x] = by * in[threadIdx.x]; }
__global__ void join(int *sum, const int *left, const int *right) {
  sum[threadIdx.x] += left[threadIdx.x] + right[threadIdx.x];
}

int main() {
  int *host, *device, seen[N], model[N] = {};
  cudaStream_t origin, side;
  cudaEvent_t forked, joined;
  cudaStreamCaptureStatus status;
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  CK(cudaMallocHost(&host, 2 * BYTES));
  CK(cudaMalloc(&device, 4 * BYTES));
  int *in = device, *left = device + N, *right = device + 2 * N, *sum = device + 3 * N;
  for (int i = 0; i < 2 * N; i++)
    host[i] = 1000;
  CK(cudaMemset(device, 0, 4 * BYTES));
  CK(cudaStreamCreate(&origin));
  CK(cudaStreamCreate(&side));
  CK(cudaEventCreateWithFlags(&forked, cudaEventDisableTiming));
  CK(cudaEventCreateWithFlags(&joined, cudaEventDisableTiming));

  CK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
  CK(cudaMemcpyAsync(in, host, BYTES, cudaMemcpyHostToDevice, origin));
  CK(cudaEventRecord(forked, origin));
  CK(cudaStreamWaitEvent(side, forked));
  CK(cudaStreamIsCapturing(side, &status));
  EQ(status, cudaStreamCaptureStatusActive);
  scale<<<1, N, 0, origin>>>(left, in, 3);
  CK(cudaLaunchHostFunc(side, stall, nullptr));
  scale<<<1, N, 0, side>>>(right, in, 50);
  CK(cudaEventRecord(joined, side));
  CK(cudaStreamWaitEvent(origin, joined));
  join<<<1, N, 0, origin>>>(sum, left, right);
  CK(cudaGetLastError());
  CK(cudaMemcpyAsync(host + N, sum, BYTES, cudaMemcpyDeviceToHost, origin));
  CK(cudaStreamEndCapture(origin, &graph));
  CK(cudaStreamIsCapturing(side, &status));
  EQ(status, cudaStreamCaptureStatusNone);
  size_t nodes = 0;
  CK(cudaGraphGetNodes(graph, nullptr, &nodes));
  EQ(nodes, 6);
  CK(cudaGraphInstantiate(&exec, graph, 0));
  CK(cudaGraphDestroy(graph)); // The executable graph does not need its source.
  CK(cudaMemcpy(seen, sum, BYTES, cudaMemcpyDeviceToHost));
  for (int i = 0; i < N; i++)
    AT(i, seen[i], 0); // Capturing ran nothing.

  for (int round = 1; round <= 3; round++) {
    cudaStream_t stream = round == 2 ? side : origin;
    for (int i = 0; i < N; i++)
      host[i] = 7 * round + i; // Read at each launch, not at capture.
    for (int launch = 0; launch < round; launch++)
      CK(cudaGraphLaunch(exec, stream));
    CK(cudaStreamSynchronize(stream));
    for (int i = 0; i < N; i++)
      AT(i, host[N + i], model[i] += round * 53 * (7 * round + i));
  }
  CK(cudaGraphExecDestroy(exec));
  puts("PASS");
  return 0;
}
