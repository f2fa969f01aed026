/* The part of NVML that benchmarks use to describe a device, answered from the runtime's
 * properties. OpenCL has no sensors: a clock is the nominal one, or 0 if the driver does not tell
 * it, and power, temperature and load give NVML_ERROR_NOT_SUPPORTED. */
#ifndef __nvml_nvml_h__
#define __nvml_nvml_h__

#include <cuda_runtime_api.h>
#include <stdint.h>
#include <string.h>

#define NVML_DEVICE_NAME_BUFFER_SIZE 64
#define NVML_DEVICE_NAME_V2_BUFFER_SIZE 96

typedef enum nvmlReturn_enum {
  NVML_SUCCESS = 0,
  NVML_ERROR_UNINITIALIZED = 1,
  NVML_ERROR_INVALID_ARGUMENT = 2,
  NVML_ERROR_NOT_SUPPORTED = 3,
  NVML_ERROR_NO_PERMISSION = 4,
  NVML_ERROR_NOT_FOUND = 6,
  NVML_ERROR_INSUFFICIENT_SIZE = 7,
  NVML_ERROR_DRIVER_NOT_LOADED = 9,
  NVML_ERROR_UNKNOWN = 999
} nvmlReturn_t;

typedef enum nvmlClockType_enum {
  NVML_CLOCK_GRAPHICS,
  NVML_CLOCK_SM,
  NVML_CLOCK_MEM,
  NVML_CLOCK_VIDEO
} nvmlClockType_t;

typedef enum nvmlTemperatureSensors_enum { NVML_TEMPERATURE_GPU } nvmlTemperatureSensors_t;

typedef struct nvmlUtilization_st {
  unsigned int gpu, memory;
} nvmlUtilization_t;

/* The runtime's number for the device, plus one. */
typedef struct nvmlDevice_st *nvmlDevice_t;

static __inline__ const char *nvmlErrorString(nvmlReturn_t result) {
  switch (result) {
  case NVML_SUCCESS:
    return "Success";
  case NVML_ERROR_INVALID_ARGUMENT:
    return "Invalid Argument";
  case NVML_ERROR_NOT_SUPPORTED:
    return "Not Supported";
  case NVML_ERROR_NOT_FOUND:
    return "Not Found";
  case NVML_ERROR_INSUFFICIENT_SIZE:
    return "Insufficient Size";
  case NVML_ERROR_DRIVER_NOT_LOADED:
    return "Driver Not Loaded";
  default:
    return "Unknown Error";
  }
}

static __inline__ nvmlReturn_t nvmlDeviceGetCount(unsigned int *count) {
  int devices = 0;
  if (!count)
    return NVML_ERROR_INVALID_ARGUMENT;
  if (cudaGetDeviceCount(&devices) != cudaSuccess)
    return NVML_ERROR_DRIVER_NOT_LOADED;
  *count = (unsigned int)devices;
  return NVML_SUCCESS;
}

static __inline__ nvmlReturn_t nvmlInit(void) {
  unsigned int count;
  return nvmlDeviceGetCount(&count);
}

static __inline__ nvmlReturn_t nvmlShutdown(void) { return NVML_SUCCESS; }

static __inline__ nvmlReturn_t nvmlDeviceGetHandleByIndex(unsigned int index,
                                                          nvmlDevice_t *device) {
  unsigned int count = 0;
  if (!device || nvmlDeviceGetCount(&count) != NVML_SUCCESS || index >= count)
    return NVML_ERROR_INVALID_ARGUMENT;
  *device = (nvmlDevice_t)((uintptr_t)index + 1);
  return NVML_SUCCESS;
}

static __inline__ nvmlReturn_t nvmlDeviceGetHandleByPciBusId(const char *id, nvmlDevice_t *device) {
  int index;
  if (cudaDeviceGetByPCIBusId(&index, id) != cudaSuccess)
    return NVML_ERROR_NOT_FOUND;
  return nvmlDeviceGetHandleByIndex((unsigned int)index, device);
}

static __inline__ nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char *name,
                                                 unsigned int size) {
  struct cudaDeviceProp facts;
  if (!device || !name || cudaGetDeviceProperties(&facts, (int)(uintptr_t)device - 1))
    return NVML_ERROR_INVALID_ARGUMENT;
  if (strlen(facts.name) >= size)
    return NVML_ERROR_INSUFFICIENT_SIZE;
  memcpy(name, facts.name, strlen(facts.name) + 1);
  return NVML_SUCCESS;
}

static __inline__ nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t clock,
                                                      unsigned int *megahertz) {
  struct cudaDeviceProp facts;
  if (!device || !megahertz || cudaGetDeviceProperties(&facts, (int)(uintptr_t)device - 1))
    return NVML_ERROR_INVALID_ARGUMENT;
  if (clock == NVML_CLOCK_VIDEO)
    return NVML_ERROR_NOT_SUPPORTED;
  *megahertz =
      (unsigned int)(clock == NVML_CLOCK_MEM ? facts.memoryClockRate : facts.clockRate) / 1000;
  return NVML_SUCCESS;
}

#define __NVML_SENSOR(name, ...)                                                                   \
  static __inline__ nvmlReturn_t name(nvmlDevice_t device, __VA_ARGS__) {                          \
    return device ? NVML_ERROR_NOT_SUPPORTED : NVML_ERROR_INVALID_ARGUMENT;                        \
  }
#define __NVML_UNUSED __attribute__((unused))
__NVML_SENSOR(nvmlDeviceGetPowerUsage, __NVML_UNUSED unsigned int *milliwatts)
__NVML_SENSOR(nvmlDeviceGetTotalEnergyConsumption, __NVML_UNUSED unsigned long long *millijoules)
__NVML_SENSOR(nvmlDeviceGetUtilizationRates, __NVML_UNUSED nvmlUtilization_t *load)
__NVML_SENSOR(nvmlDeviceGetTemperature, __NVML_UNUSED nvmlTemperatureSensors_t sensor,
              __NVML_UNUSED unsigned int *celsius)

#define nvmlInit_v2 nvmlInit
#define nvmlDeviceGetCount_v2 nvmlDeviceGetCount
#define nvmlDeviceGetHandleByIndex_v2 nvmlDeviceGetHandleByIndex
#define nvmlDeviceGetHandleByPciBusId_v2 nvmlDeviceGetHandleByPciBusId
#define nvmlDeviceGetMaxClockInfo nvmlDeviceGetClockInfo

#endif
