// Checks interior-pointer copies in every direction, and memsets at odd offsets and lengths.
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../support/expect.h"

enum { N = 4099 };
static unsigned char host[2][N], model[4][N], seen[N];
static unsigned char *buffer[4]; /* 0 and 1 are on the host, 2 and 3 on the device. */

static void compare_all(int line) {
  for (int b = 0; b < 4; b++) {
    CK(cudaMemcpy(seen, buffer[b], N, b < 2 ? cudaMemcpyHostToHost : cudaMemcpyDeviceToHost));
    for (int i = 0; i < N; i++)
      same(line, b < 2 ? "host byte" : "device byte", i, seen[i], model[b][i]);
  }
}

static void refill(void) {
  static unsigned state = 1;
  for (int b = 0; b < 4; b++) {
    for (int i = 0; i < N; i++)
      model[b][i] = (state = state * 1664525u + 1013904223u) >> 24;
    CK(cudaMemcpy(buffer[b], model[b], N, b < 2 ? cudaMemcpyHostToHost : cudaMemcpyHostToDevice));
  }
}

int main(void) {
  const enum cudaMemcpyKind kinds[2][2] = {{cudaMemcpyHostToHost, cudaMemcpyHostToDevice},
                                           {cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice}};
  for (int b = 0; b < 2; b++) {
    buffer[b] = host[b];
    CK(cudaMalloc((void **)&buffer[2 + b], N));
  }
  /* Every pair of buffers, including two disjoint ranges of one buffer, up to its last byte. */
  for (int infer = 0; infer < 2; infer++)
    for (int from = 0; from < 4; from++)
      for (int to = 0; to < 4; to++) {
        int start = 1 + 2 * from, length = 1001 + to;
        enum cudaMemcpyKind kind = infer ? cudaMemcpyDefault : kinds[from / 2][to / 2];
        refill();
        CK(cudaMemcpy(buffer[to] + N - length, buffer[from] + start, length, kind));
        memcpy(model[to] + N - length, model[from] + start, length);
        compare_all(__LINE__);
      }
  const int offsets[] = {0, 1, 3, 255, 2050}, lengths[] = {1, 2, 7, 129, 2049};
  for (int i = 0; i < 25; i++) {
    int offset = offsets[i / 5], length = lengths[i % 5];
    int value = 0x1234f0 + 7 * i; /* Only the low byte counts. */
    if (i % 2)
      CK(cudaMemsetAsync(buffer[2] + offset, value, length, 0));
    else
      CK(cudaMemset(buffer[2] + offset, value, length));
    memset(model[2] + offset, value & 255, length);
    compare_all(__LINE__);
  }
  CK(cudaFree(buffer[2]));
  CK(cudaFree(buffer[3]));
  puts("PASS");
  return 0;
}
