/* What the samples share: a check for CUDA calls, and the closing line. */
#ifndef SAMPLES_SAMPLE_H
#define SAMPLES_SAMPLE_H

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

static inline void check(cudaError_t status, const char *call) {
  if (status != cudaSuccess) {
    fprintf(stderr, "%s: %s\n", call, cudaGetErrorString(status));
    exit(1);
  }
}
#define CHECK(call) check(call, #call)

/* Returns the exit status. */
static inline int verdict(int wrong) {
  if (wrong)
    printf("FAIL: %d wrong\n", wrong);
  else
    puts("PASS");
  return wrong != 0;
}

#endif
