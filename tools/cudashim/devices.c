/* `cudashim devices`: every device, with what the runtime decided for it. */
#include "tool.h"

#include <cuda_runtime_shim.h>
#include <stdio.h>
#include <stdlib.h>

static bool describe(int device) {
  struct cudaDeviceProp properties;
  cudaError_t error = RUNTIME(cudaGetDeviceProperties)(&properties, device);
  if (!error)
    printf("%sDevice %d: %s\n", device ? "\n" : "", device, properties.name);
  for (unsigned index = 0; !error; index++) {
    const char *name, *value;
    error = RUNTIME(cudashimDeviceDescribe)(device, index, &name, &value);
    if (!error && !name)
      return true;
    if (!error)
      printf("  %-26s %s\n", name, value);
  }
  report("error", "device %d cannot be opened: %s", device, RUNTIME(cudaGetErrorString)(error));
  return false;
}

int devices_command(List words) {
  (void)words;
  bool chosen = getenv("CUDASHIM_DEVICE") || getenv("CUDA_VISIBLE_DEVICES");
  if (!chosen)
    setenv("CUDASHIM_DEVICE", "all", 1);
  int count = 0;
  cudaError_t error = RUNTIME(cudaGetDeviceCount)(&count);
  if (error)
    fatal("%s. `cudashim doctor` looks for the cause", RUNTIME(cudaGetErrorString)(error));
  bool all_open = true;
  for (int device = 0; device < count; device++)
    all_open &= describe(device);
  if (count > 1 && !chosen)
    puts("\nA program gets the best of these, and others like it. CUDASHIM_DEVICE=N gives it "
         "device N instead.");
  return !all_open;
}
