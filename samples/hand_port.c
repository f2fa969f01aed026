/* Runs a kernel written in OpenCL C with CUDA's memory and launch shape. It needs only a C
 * compiler:
 *
 *   cc -Ibuild/include samples/hand_port.c -Lbuild/lib -lcudashim
 *
 * Usage: hand_port [FILE.cl] */
#include "sample.h"

#ifndef KERNEL_FILE
#define KERNEL_FILE "samples/hand_port.cl"
#endif

enum { THREADS = 64, BLOCKS = 100, COUNT = THREADS * BLOCKS };

int main(int argc, char **argv) {
  static float in[COUNT + 2], out[COUNT];
  for (int i = 0; i < COUNT + 2; i++)
    in[i] = (float)(i * i % 101);
  float *device_in, *device_out;
  CHECK(cudaMalloc((void **)&device_in, sizeof in));
  CHECK(cudaMalloc((void **)&device_out, sizeof out));
  CHECK(cudaMemcpy(device_in, in, sizeof in, cudaMemcpyHostToDevice));

  cudashimProgram_t program;
  cudashimKernel_t smooth;
  CHECK(cudashimProgramLoad(&program, argc > 1 ? argv[1] : KERNEL_FILE, NULL));
  CHECK(cudashimProgramGetKernel(&smooth, program, "smooth"));
  const cudashimArg arguments[] = {CUDASHIM_POINTER(device_out), CUDASHIM_POINTER(device_in),
                                   CUDASHIM_SHARED};
  const dim3 grid = {BLOCKS, 1, 1}, block = {THREADS, 1, 1};
  CHECK(cudashimLaunchKernel(smooth, grid, block, arguments, 3, (THREADS + 2) * sizeof(float), 0));
  CHECK(cudaMemcpy(out, device_out, sizeof out, cudaMemcpyDeviceToHost));
  CHECK(cudashimProgramDestroy(program));
  CHECK(cudaFree(device_in));
  CHECK(cudaFree(device_out));

  printf("Smoothed %d values\n", COUNT);
  int wrong = 0;
  for (int i = 0; i < COUNT; i++)
    wrong += out[i] != (in[i] + 2 * in[i + 1] + in[i + 2]) / 4;
  return verdict(wrong);
}
