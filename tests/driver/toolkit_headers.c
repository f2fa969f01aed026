/* CUDA's smaller header names are valid C, and the few functions behind them answer. */
#include "../support/expect.h"

#include <builtin_types.h>
#include <channel_descriptor.h>
#include <cuda.h>
#include <cuda_profiler_api.h>
#include <device_functions.h>
#include <device_launch_parameters.h>
#include <driver_types.h>
#include <host_defines.h>
#include <math_functions.h>
#include <nvToolsExtCudaRt.h>
#include <nvml.h>
#include <texture_types.h>

int main(void) {
  EQ(CUDA_VERSION, CUDART_VERSION);
  EQ(CUDA_SUCCESS, cudaSuccess);
  EQ(CUDA_ERROR_NOT_READY, cudaErrorNotReady);
  CK(cudaProfilerStart());
  EQ(nvtxRangePushA("range"), NVTX_NO_PUSH_POP_TRACKING);
  EQ(sizeof(nvtxEventAttributes_t), 48);

  struct cudaDeviceProp properties;
  char bus[32], name[256];
  CK(cudaGetDeviceProperties(&properties, 0));
  CK(cudaDeviceGetPCIBusId(bus, sizeof bus, 0));
  nvmlDevice_t device = NULL;
  unsigned value = 0;
  EQ(nvmlInit(), NVML_SUCCESS);
  EQ(nvmlDeviceGetHandleByIndex(1000, &device), NVML_ERROR_INVALID_ARGUMENT);
  EQ(nvmlDeviceGetHandleByPciBusId(bus, &device), NVML_SUCCESS);
  EQ(nvmlDeviceGetName(device, name, 1), NVML_ERROR_INSUFFICIENT_SIZE);
  EQ(nvmlDeviceGetName(device, name, sizeof name), NVML_SUCCESS);
  EQ(strcmp(name, properties.name), 0);
  EQ(nvmlDeviceGetClockInfo(device, NVML_CLOCK_SM, &value), NVML_SUCCESS);
  EQ(value, properties.clockRate / 1000);
  EQ(nvmlDeviceGetPowerUsage(device, &value), NVML_ERROR_NOT_SUPPORTED);
  nvmlMemory_t memory = {0, 0, 0};
  EQ(nvmlDeviceGetMemoryInfo(device, &memory), NVML_SUCCESS);
  EQ(memory.free + memory.used, properties.totalGlobalMem);
  nvmlDevice_t again = NULL;
  EQ(nvmlDeviceGetUUID(device, name, sizeof name), NVML_SUCCESS);
  EQ(strlen(name), 40);
  EQ(nvmlDeviceGetHandleByUUID(name, &again), NVML_SUCCESS);
  EQ(again == device, 1);
  nvmlValueType_t type;
  EQ(nvmlDeviceGetSamples(device, NVML_GPU_UTILIZATION_SAMPLES, 0, &type, &value, NULL),
     NVML_ERROR_NOT_SUPPORTED);
  EQ(nvmlClocksThrottleReasonAll & nvmlClocksThrottleReasonHwPowerBrakeSlowdown, 0x80);
  puts("PASS");
  return 0;
}
