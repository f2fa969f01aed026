/* Lists the devices, from plain C, and tries each with a fill and a copy. */
#include "sample.h"

static int fails_to_fill(void) {
  void *memory;
  unsigned word = 0;
  CHECK(cudaMalloc(&memory, sizeof word));
  CHECK(cudaMemset(memory, 0x5a, sizeof word));
  CHECK(cudaMemcpy(&word, memory, sizeof word, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(memory));
  return word != 0x5a5a5a5a;
}

int main(void) {
  int count, wrong = 0;
  CHECK(cudaGetDeviceCount(&count));
  for (int i = 0; i < count; i++) {
    struct cudaDeviceProp device;
    CHECK(cudaGetDeviceProperties(&device, i));
    printf("Device %d: %s\n", i, device.name);
    printf("  Compute capability     %d.%d\n", device.major, device.minor);
    printf("  Multiprocessors        %d\n", device.multiProcessorCount);
    printf("  Global memory          %zu MiB\n", device.totalGlobalMem >> 20);
    printf("  Shared memory a block  %zu KiB\n", device.sharedMemPerBlock >> 10);
    printf("  Threads a block        %d\n", device.maxThreadsPerBlock);
    printf("  Warp size              %d\n", device.warpSize);
    printf("  Managed memory         %s\n", device.managedMemory ? "yes" : "no");
    CHECK(cudaSetDevice(i));
    wrong += fails_to_fill();
  }
  return verdict(wrong);
}
