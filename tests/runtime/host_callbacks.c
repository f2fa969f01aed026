// Checks that host functions and stream callbacks run once each, in order with the copies around.
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "../support/expect.h"

enum { STEPS = 12 };
static struct Step {
  cudaStream_t stream;
  int calls, position, value;
  cudaError_t status;
} steps[STEPS];
static int finished, *pinned;

/* Reads what the copy before it fetched, and writes what the copy after it sends. */
static void CUDART_CB host_function(void *data) {
  struct Step *step = data;
  nanosleep(&(struct timespec){0, 2000000}, NULL); /* Only makes wrong ordering easier to see. */
  step->calls++;
  step->position = finished++;
  step->value = pinned[0];
  pinned[1] = 2 * pinned[0] + 1;
}

static void CUDART_CB callback(cudaStream_t stream, cudaError_t status, void *data) {
  struct Step *step = data;
  step->stream = stream;
  step->status = status;
  host_function(step);
}

int main(void) {
  cudaStream_t streams[2];
  cudaEvent_t handover;
  int *device, result = 0;
  CK(cudaMallocHost((void **)&pinned, 2 * sizeof(int)));
  CK(cudaMalloc((void **)&device, sizeof(int)));
  CK(cudaEventCreateWithFlags(&handover, cudaEventDisableTiming));
  for (int s = 0; s < 2; s++)
    CK(cudaStreamCreateWithFlags(&streams[s], cudaStreamNonBlocking));
  pinned[0] = pinned[1] = -1;
  CK(cudaMemsetAsync(device, 0, sizeof(int), streams[0]));
  for (int i = 0; i < STEPS; i++) {
    cudaStream_t stream = streams[i >= STEPS / 2];
    if (i == STEPS / 2) {
      CK(cudaEventRecord(handover, streams[0]));
      CK(cudaStreamWaitEvent(stream, handover, 0));
    }
    steps[i].status = cudaErrorUnknown;
    CK(cudaMemcpyAsync(pinned, device, sizeof(int), cudaMemcpyDeviceToHost, stream));
    if (i % 2)
      CK(cudaStreamAddCallback(stream, callback, &steps[i], 0));
    else
      CK(cudaLaunchHostFunc(stream, host_function, &steps[i]));
    CK(cudaMemcpyAsync(device, pinned + 1, sizeof(int), cudaMemcpyHostToDevice, stream));
  }
  /* Synchronising also waits for a host function that is the last item in the stream. */
  struct Step last = {0};
  CK(cudaLaunchHostFunc(streams[1], host_function, &last));
  CK(cudaStreamSynchronize(streams[1]));
  EQ(last.position, STEPS);
  for (int i = 0; i < STEPS; i++) {
    AT(i, steps[i].calls, 1);
    AT(i, steps[i].position, i);
    AT(i, steps[i].value, (1 << i) - 1);
    if (i % 2) {
      AT(i, steps[i].status, cudaSuccess);
      AT(i, steps[i].stream, streams[i >= STEPS / 2]);
    }
  }
  CK(cudaMemcpy(&result, device, sizeof(int), cudaMemcpyDeviceToHost));
  EQ(result, (1 << STEPS) - 1);
  puts("PASS");
  return 0;
}
