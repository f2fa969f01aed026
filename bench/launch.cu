// The cost of a launch. Its OpenCL twin is a bare clSetKernelArg and clEnqueueNDRangeKernel.
#include "workload.h"

__global__ void count(unsigned *counter) { ++*counter; }

int main() {
  DeviceArray<unsigned> counter(std::vector<unsigned>(1));
  unsigned launches = 0;
  auto launch = [&] { LAUNCH(count, 1, 1, 0, counter.ptr), launches++; };
  double us = median_us(2000, launch);
  report("launch", us, counter.read()[0] == launches);
  us = median_us(500, [&] { launch(), finish(); });
  report("launch_and_wait", us, counter.read()[0] == launches);
  return wrong_results != 0;
}
