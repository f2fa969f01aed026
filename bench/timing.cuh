// Prints a line of a benchmark: a name, the least time of a piece of work in milliseconds, and
// whether its result was right. On a CPU device the time is the processor's.
#ifndef BENCH_TIMING_CUH
#define BENCH_TIMING_CUH

#include "../tests/support/check.cuh"

#include <ctime>

inline bool on_cpu() {
  cudaDeviceProp device;
  CK(cudaGetDeviceProperties(&device, 0));
  return device.integrated;
}

template <class Prepare, class Work, class Check>
void measure(const char *name, Prepare prepare, Work work, Check is_right) {
  const bool cpu = on_cpu();
  cudaEvent_t start, stop;
  CK(cudaEventCreate(&start));
  CK(cudaEventCreate(&stop));
  float least = 1e30F, time;
  for (int i = 0; i < (cpu ? 4 : 8); i++) {
    prepare();
    CK(cudaDeviceSynchronize());
    std::clock_t before = std::clock();
    CK(cudaEventRecord(start));
    work();
    CK(cudaEventRecord(stop));
    CK(cudaDeviceSynchronize());
    CK(cudaEventElapsedTime(&time, start, stop));
    least = std::min(least, cpu ? 1e3F * float(std::clock() - before) / CLOCKS_PER_SEC : time);
  }
  bool right = is_right();
  failures += !right;
  printf("%-20s %10.3f ms%s\n", name, least, right ? "" : " WRONG");
}

#endif
