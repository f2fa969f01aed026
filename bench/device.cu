// Prints the name of the device that the workloads run on.
#include "workload.h"

int main() {
  cudaDeviceProp properties;
  CHECK(cudaGetDeviceProperties(&properties, 0));
  puts(properties.name);
  return 0;
}
