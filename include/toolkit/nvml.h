/* NVML's device queries, answered from the runtime's properties. OpenCL has no sensors and no
 * settings: a clock is the nominal one, or 0 if the driver does not tell it, and the rest give
 * NVML_ERROR_NOT_SUPPORTED, as they do on a card that lacks them. */
#ifndef __nvml_nvml_h__
#define __nvml_nvml_h__

#include <cuda_runtime_api.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define NVML_API_VERSION 12
#define NVML_DEVICE_NAME_BUFFER_SIZE 64
#define NVML_DEVICE_NAME_V2_BUFFER_SIZE 96
#define NVML_DEVICE_SERIAL_BUFFER_SIZE 30
#define NVML_DEVICE_UUID_BUFFER_SIZE 80
#define NVML_DEVICE_UUID_V2_BUFFER_SIZE 96
#define NVML_DEVICE_PART_NUMBER_BUFFER_SIZE 80
#define NVML_DEVICE_VBIOS_VERSION_BUFFER_SIZE 32
#define NVML_DEVICE_PCI_BUS_ID_BUFFER_SIZE 32
#define NVML_DEVICE_PCI_BUS_ID_BUFFER_V2_SIZE 16
#define NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE 80
#define NVML_SYSTEM_NVML_VERSION_BUFFER_SIZE 80
#define NVML_NVLINK_MAX_LINKS 18
#define NVML_VALUE_NOT_AVAILABLE (-1)
#define NVML_CUDA_DRIVER_VERSION_MAJOR(version) ((version) / 1000)
#define NVML_CUDA_DRIVER_VERSION_MINOR(version) ((version) % 1000 / 10)

#define nvmlClocksThrottleReasonNone 0LL
#define nvmlClocksThrottleReasonGpuIdle 0x1LL
#define nvmlClocksThrottleReasonApplicationsClocksSetting 0x2LL
#define nvmlClocksThrottleReasonUserDefinedClocks 0x2LL
#define nvmlClocksThrottleReasonSwPowerCap 0x4LL
#define nvmlClocksThrottleReasonHwSlowdown 0x8LL
#define nvmlClocksThrottleReasonSyncBoost 0x10LL
#define nvmlClocksThrottleReasonSwThermalSlowdown 0x20LL
#define nvmlClocksThrottleReasonHwThermalSlowdown 0x40LL
#define nvmlClocksThrottleReasonHwPowerBrakeSlowdown 0x80LL
#define nvmlClocksThrottleReasonDisplayClockSetting 0x100LL
#define nvmlClocksThrottleReasonAll 0x1ffLL
#define nvmlClocksEventReasonNone 0LL
#define nvmlClocksEventReasonGpuIdle 0x1LL
#define nvmlClocksEventReasonApplicationsClocksSetting 0x2LL
#define nvmlClocksEventReasonSwPowerCap 0x4LL
#define nvmlClocksEventReasonSyncBoost 0x10LL
#define nvmlClocksEventReasonSwThermalSlowdown 0x20LL
#define nvmlClocksEventReasonDisplayClockSetting 0x100LL
#define nvmlClocksEventReasonAll 0x1ffLL

#define __NVML_RESULTS(X)                                                                          \
  X(SUCCESS, 0, "Success")                                                                         \
  X(ERROR_UNINITIALIZED, 1, "Uninitialized")                                                       \
  X(ERROR_INVALID_ARGUMENT, 2, "Invalid Argument")                                                 \
  X(ERROR_NOT_SUPPORTED, 3, "Not Supported")                                                       \
  X(ERROR_NO_PERMISSION, 4, "Insufficient Permissions")                                            \
  X(ERROR_ALREADY_INITIALIZED, 5, "Already Initialized")                                           \
  X(ERROR_NOT_FOUND, 6, "Not Found")                                                               \
  X(ERROR_INSUFFICIENT_SIZE, 7, "Insufficient Size")                                               \
  X(ERROR_INSUFFICIENT_POWER, 8, "Insufficient Power")                                             \
  X(ERROR_DRIVER_NOT_LOADED, 9, "Driver Not Loaded")                                               \
  X(ERROR_TIMEOUT, 10, "Timeout")                                                                  \
  X(ERROR_IRQ_ISSUE, 11, "Interrupt Fault")                                                        \
  X(ERROR_LIBRARY_NOT_FOUND, 12, "Library Not Found")                                              \
  X(ERROR_FUNCTION_NOT_FOUND, 13, "Function Not Found")                                            \
  X(ERROR_CORRUPTED_INFOROM, 14, "Corrupted infoROM")                                              \
  X(ERROR_GPU_IS_LOST, 15, "GPU Lost")                                                             \
  X(ERROR_RESET_REQUIRED, 16, "Reset Required")                                                    \
  X(ERROR_OPERATING_SYSTEM, 17, "Blocked by the Operating System")                                 \
  X(ERROR_LIB_RM_VERSION_MISMATCH, 18, "Version Mismatch")                                         \
  X(ERROR_IN_USE, 19, "In Use")                                                                    \
  X(ERROR_MEMORY, 20, "Insufficient Memory")                                                       \
  X(ERROR_NO_DATA, 21, "No Data")
#define __NVML_VALUE(name, value, text) NVML_##name = (value),
typedef enum nvmlReturn_enum { __NVML_RESULTS(__NVML_VALUE) NVML_ERROR_UNKNOWN = 999 } nvmlReturn_t;

typedef enum nvmlClockType_enum {
  NVML_CLOCK_GRAPHICS,
  NVML_CLOCK_SM,
  NVML_CLOCK_MEM,
  NVML_CLOCK_VIDEO,
  NVML_CLOCK_COUNT
} nvmlClockType_t;

typedef enum nvmlClockId_enum {
  NVML_CLOCK_ID_CURRENT,
  NVML_CLOCK_ID_APP_CLOCK_TARGET,
  NVML_CLOCK_ID_APP_CLOCK_DEFAULT,
  NVML_CLOCK_ID_CUSTOMER_BOOST_MAX
} nvmlClockId_t;

typedef enum nvmlTemperatureSensors_enum { NVML_TEMPERATURE_GPU } nvmlTemperatureSensors_t;

typedef enum nvmlTemperatureThresholds_enum {
  NVML_TEMPERATURE_THRESHOLD_SHUTDOWN,
  NVML_TEMPERATURE_THRESHOLD_SLOWDOWN,
  NVML_TEMPERATURE_THRESHOLD_MEM_MAX,
  NVML_TEMPERATURE_THRESHOLD_GPU_MAX
} nvmlTemperatureThresholds_t;

typedef enum nvmlEnableState_enum { NVML_FEATURE_DISABLED, NVML_FEATURE_ENABLED } nvmlEnableState_t;

typedef enum nvmlComputeMode_enum {
  NVML_COMPUTEMODE_DEFAULT,
  NVML_COMPUTEMODE_EXCLUSIVE_THREAD,
  NVML_COMPUTEMODE_PROHIBITED,
  NVML_COMPUTEMODE_EXCLUSIVE_PROCESS
} nvmlComputeMode_t;

typedef enum nvmlBrandType_enum {
  NVML_BRAND_UNKNOWN,
  NVML_BRAND_QUADRO,
  NVML_BRAND_TESLA,
  NVML_BRAND_NVS,
  NVML_BRAND_GRID,
  NVML_BRAND_GEFORCE,
  NVML_BRAND_TITAN,
  NVML_BRAND_NVIDIA_VAPPS,
  NVML_BRAND_NVIDIA_VPC,
  NVML_BRAND_NVIDIA_VCS,
  NVML_BRAND_NVIDIA_VWS,
  NVML_BRAND_NVIDIA_CLOUD_GAMING,
  NVML_BRAND_QUADRO_RTX,
  NVML_BRAND_NVIDIA_RTX,
  NVML_BRAND_NVIDIA,
  NVML_BRAND_GEFORCE_RTX,
  NVML_BRAND_TITAN_RTX,
  NVML_BRAND_COUNT
} nvmlBrandType_t;

typedef enum nvmlPStates_enum {
  NVML_PSTATE_0,
  NVML_PSTATE_1,
  NVML_PSTATE_2,
  NVML_PSTATE_3,
  NVML_PSTATE_4,
  NVML_PSTATE_5,
  NVML_PSTATE_6,
  NVML_PSTATE_7,
  NVML_PSTATE_8,
  NVML_PSTATE_9,
  NVML_PSTATE_10,
  NVML_PSTATE_11,
  NVML_PSTATE_12,
  NVML_PSTATE_13,
  NVML_PSTATE_14,
  NVML_PSTATE_15,
  NVML_PSTATE_UNKNOWN = 32
} nvmlPstates_t;

typedef enum nvmlMemoryErrorType_enum {
  NVML_MEMORY_ERROR_TYPE_CORRECTED,
  NVML_MEMORY_ERROR_TYPE_UNCORRECTED
} nvmlMemoryErrorType_t;

typedef enum nvmlEccCounterType_enum { NVML_VOLATILE_ECC, NVML_AGGREGATE_ECC } nvmlEccCounterType_t;

typedef enum nvmlPcieUtilCounter_enum {
  NVML_PCIE_UTIL_TX_BYTES,
  NVML_PCIE_UTIL_RX_BYTES
} nvmlPcieUtilCounter_t;

typedef enum nvmlSamplingType_enum {
  NVML_TOTAL_POWER_SAMPLES,
  NVML_GPU_UTILIZATION_SAMPLES,
  NVML_MEMORY_UTILIZATION_SAMPLES,
  NVML_ENC_UTILIZATION_SAMPLES,
  NVML_DEC_UTILIZATION_SAMPLES,
  NVML_PROCESSOR_CLK_SAMPLES,
  NVML_MEMORY_CLK_SAMPLES
} nvmlSamplingType_t;

typedef enum nvmlValueType_enum {
  NVML_VALUE_TYPE_DOUBLE,
  NVML_VALUE_TYPE_UNSIGNED_INT,
  NVML_VALUE_TYPE_UNSIGNED_LONG,
  NVML_VALUE_TYPE_UNSIGNED_LONG_LONG,
  NVML_VALUE_TYPE_SIGNED_LONG_LONG,
  NVML_VALUE_TYPE_SIGNED_INT
} nvmlValueType_t;

typedef union nvmlValue_st {
  double dVal;
  int siVal;
  unsigned int uiVal;
  unsigned long ulVal;
  unsigned long long ullVal;
  signed long long sllVal;
} nvmlValue_t;

typedef struct nvmlSample_st {
  unsigned long long timeStamp;
  nvmlValue_t sampleValue;
} nvmlSample_t;

typedef struct nvmlUtilization_st {
  unsigned int gpu, memory;
} nvmlUtilization_t;

typedef struct nvmlMemory_st {
  unsigned long long total, free, used;
} nvmlMemory_t;

typedef struct nvmlPciInfo_st {
  char busIdLegacy[NVML_DEVICE_PCI_BUS_ID_BUFFER_V2_SIZE];
  unsigned int domain, bus, device, pciDeviceId, pciSubSystemId;
  char busId[NVML_DEVICE_PCI_BUS_ID_BUFFER_SIZE];
} nvmlPciInfo_t;

typedef struct nvmlProcessInfo_st {
  unsigned int pid;
  unsigned long long usedGpuMemory;
  unsigned int gpuInstanceId, computeInstanceId;
} nvmlProcessInfo_t;

/* The runtime's number for the device, plus one. */
typedef struct nvmlDevice_st *nvmlDevice_t;

#define __NVML static __inline__ nvmlReturn_t
#define __NVML_INDEX(device) ((int)(uintptr_t)(device) - 1)
#define __NVML_TEXT(name, value, text) result == NVML_##name ? (text):

static __inline__ const char *nvmlErrorString(nvmlReturn_t result) {
  return __NVML_RESULTS(__NVML_TEXT) "Unknown Error";
}

__NVML __nvml_give_text(char *to, unsigned int size, const char *text) {
  if (!to)
    return NVML_ERROR_INVALID_ARGUMENT;
  if (strlen(text) >= size)
    return NVML_ERROR_INSUFFICIENT_SIZE;
  memcpy(to, text, strlen(text) + 1);
  return NVML_SUCCESS;
}

static __inline__ int __nvml_describe(nvmlDevice_t device, struct cudaDeviceProp *facts) {
  return device && cudaGetDeviceProperties(facts, __NVML_INDEX(device)) == cudaSuccess;
}

__NVML nvmlDeviceGetCount(unsigned int *count) {
  int devices = 0;
  if (!count)
    return NVML_ERROR_INVALID_ARGUMENT;
  if (cudaGetDeviceCount(&devices) != cudaSuccess)
    return NVML_ERROR_DRIVER_NOT_LOADED;
  *count = (unsigned int)devices;
  return NVML_SUCCESS;
}

__NVML nvmlInit(void) {
  unsigned int count;
  return nvmlDeviceGetCount(&count);
}

__NVML nvmlInitWithFlags(__attribute__((unused)) unsigned int flags) { return nvmlInit(); }
__NVML nvmlShutdown(void) { return NVML_SUCCESS; }

__NVML nvmlSystemGetDriverVersion(char *version, unsigned int size) {
  return __nvml_give_text(version, size, cudashimGetVersion());
}

__NVML nvmlSystemGetCudaDriverVersion(int *version) {
  return version && !cudaDriverGetVersion(version) ? NVML_SUCCESS : NVML_ERROR_INVALID_ARGUMENT;
}

__NVML nvmlDeviceGetHandleByIndex(unsigned int index, nvmlDevice_t *device) {
  unsigned int count = 0;
  if (!device || nvmlDeviceGetCount(&count) != NVML_SUCCESS || index >= count)
    return NVML_ERROR_INVALID_ARGUMENT;
  *device = (nvmlDevice_t)((uintptr_t)index + 1);
  return NVML_SUCCESS;
}

__NVML nvmlDeviceGetHandleByPciBusId(const char *id, nvmlDevice_t *device) {
  int index;
  if (cudaDeviceGetByPCIBusId(&index, id) != cudaSuccess)
    return NVML_ERROR_NOT_FOUND;
  return nvmlDeviceGetHandleByIndex((unsigned int)index, device);
}

__NVML nvmlDeviceGetIndex(nvmlDevice_t device, unsigned int *index) {
  if (!device || !index)
    return NVML_ERROR_INVALID_ARGUMENT;
  *index = (unsigned int)__NVML_INDEX(device);
  return NVML_SUCCESS;
}

__NVML nvmlDeviceGetName(nvmlDevice_t device, char *name, unsigned int size) {
  struct cudaDeviceProp facts;
  return __nvml_describe(device, &facts) ? __nvml_give_text(name, size, facts.name)
                                         : NVML_ERROR_INVALID_ARGUMENT;
}

__NVML nvmlDeviceGetUUID(nvmlDevice_t device, char *uuid, unsigned int size) {
  struct cudaDeviceProp facts;
  char text[48] = "GPU-";
  int i, at = 4;
  if (!__nvml_describe(device, &facts))
    return NVML_ERROR_INVALID_ARGUMENT;
  for (i = 0; i < 16; i++)
    at += snprintf(text + at, 4, i >= 4 && i <= 10 && i % 2 == 0 ? "-%02x" : "%02x",
                   facts.uuid.bytes[i] & 0xff);
  return __nvml_give_text(uuid, size, text);
}

__NVML nvmlDeviceGetHandleByUUID(const char *uuid, nvmlDevice_t *device) {
  char text[NVML_DEVICE_UUID_BUFFER_SIZE];
  nvmlDevice_t candidate;
  unsigned int i;
  if (!uuid)
    return NVML_ERROR_INVALID_ARGUMENT;
  for (i = 0; nvmlDeviceGetHandleByIndex(i, &candidate) == NVML_SUCCESS; i++)
    if (!nvmlDeviceGetUUID(candidate, text, sizeof text) && strcmp(text, uuid) == 0)
      return nvmlDeviceGetHandleByIndex(i, device);
  return NVML_ERROR_NOT_FOUND;
}

__NVML nvmlDeviceGetPciInfo(nvmlDevice_t device, nvmlPciInfo_t *pci) {
  struct cudaDeviceProp facts;
  if (!pci || !__nvml_describe(device, &facts))
    return NVML_ERROR_INVALID_ARGUMENT;
  memset(pci, 0, sizeof *pci);
  pci->domain = (unsigned int)facts.pciDomainID;
  pci->bus = (unsigned int)facts.pciBusID;
  pci->device = (unsigned int)facts.pciDeviceID;
  snprintf(pci->busId, sizeof pci->busId, "%08X:%02X:%02X.0", pci->domain, pci->bus, pci->device);
  cudaDeviceGetPCIBusId(pci->busIdLegacy, sizeof pci->busIdLegacy, __NVML_INDEX(device));
  return NVML_SUCCESS;
}

__NVML nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int *major, int *minor) {
  struct cudaDeviceProp facts;
  if (!major || !minor || !__nvml_describe(device, &facts))
    return NVML_ERROR_INVALID_ARGUMENT;
  *major = facts.major, *minor = facts.minor;
  return NVML_SUCCESS;
}

/* What is free is what this process has not taken. */
__NVML nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory) {
  size_t left = 0, total = 0;
  int current;
  cudaError_t error;
  if (!device || !memory || cudaGetDevice(&current) || cudaSetDevice(__NVML_INDEX(device)))
    return NVML_ERROR_INVALID_ARGUMENT;
  error = cudaMemGetInfo(&left, &total);
  cudaSetDevice(current);
  memory->total = total, memory->free = left, memory->used = total - left;
  return error ? NVML_ERROR_UNKNOWN : NVML_SUCCESS;
}

__NVML nvmlDeviceGetBrand(nvmlDevice_t device, nvmlBrandType_t *brand) {
  if (!device || !brand)
    return NVML_ERROR_INVALID_ARGUMENT;
  *brand = NVML_BRAND_UNKNOWN;
  return NVML_SUCCESS;
}

__NVML nvmlDeviceGetComputeMode(nvmlDevice_t device, nvmlComputeMode_t *mode) {
  if (!device || !mode)
    return NVML_ERROR_INVALID_ARGUMENT;
  *mode = NVML_COMPUTEMODE_DEFAULT;
  return NVML_SUCCESS;
}

__NVML nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t clock, unsigned int *megahertz) {
  struct cudaDeviceProp facts;
  if (!megahertz || !__nvml_describe(device, &facts))
    return NVML_ERROR_INVALID_ARGUMENT;
  if (clock >= NVML_CLOCK_VIDEO)
    return NVML_ERROR_NOT_SUPPORTED;
  *megahertz =
      (unsigned int)(clock == NVML_CLOCK_MEM ? facts.memoryClockRate : facts.clockRate) / 1000;
  return NVML_SUCCESS;
}

__NVML nvmlDeviceGetClock(nvmlDevice_t device, nvmlClockType_t clock,
                          __attribute__((unused)) nvmlClockId_t which, unsigned int *megahertz) {
  return nvmlDeviceGetClockInfo(device, clock, megahertz);
}

#define __NVML_ABSENT(name, ...)                                                                   \
  __NVML nvmlDevice##name(nvmlDevice_t device, ##__VA_ARGS__) {                                    \
    return device ? NVML_ERROR_NOT_SUPPORTED : NVML_ERROR_INVALID_ARGUMENT;                        \
  }
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)
__NVML_ABSENT(GetSerial, char *serial, unsigned int size)
__NVML_ABSENT(GetBoardPartNumber, char *number, unsigned int size)
__NVML_ABSENT(GetVbiosVersion, char *version, unsigned int size)
__NVML_ABSENT(GetMinorNumber, unsigned int *number)
__NVML_ABSENT(GetPowerUsage, unsigned int *milliwatts)
__NVML_ABSENT(GetTotalEnergyConsumption, unsigned long long *millijoules)
__NVML_ABSENT(GetPowerManagementMode, nvmlEnableState_t *mode)
__NVML_ABSENT(GetPowerManagementLimit, unsigned int *milliwatts)
__NVML_ABSENT(GetPowerManagementDefaultLimit, unsigned int *milliwatts)
__NVML_ABSENT(GetPowerManagementLimitConstraints, unsigned int *least, unsigned int *most)
__NVML_ABSENT(GetEnforcedPowerLimit, unsigned int *milliwatts)
__NVML_ABSENT(SetPowerManagementLimit, unsigned int milliwatts)
__NVML_ABSENT(GetPerformanceState, nvmlPstates_t *state)
__NVML_ABSENT(GetPowerState, nvmlPstates_t *state)
__NVML_ABSENT(GetUtilizationRates, nvmlUtilization_t *load)
__NVML_ABSENT(GetEncoderUtilization, unsigned int *load, unsigned int *period)
__NVML_ABSENT(GetDecoderUtilization, unsigned int *load, unsigned int *period)
__NVML_ABSENT(GetSamples, nvmlSamplingType_t what, unsigned long long since, nvmlValueType_t *type,
              unsigned int *count, nvmlSample_t *samples)
__NVML_ABSENT(GetTemperature, nvmlTemperatureSensors_t sensor, unsigned int *celsius)
__NVML_ABSENT(GetTemperatureThreshold, nvmlTemperatureThresholds_t which, unsigned int *celsius)
__NVML_ABSENT(GetFanSpeed, unsigned int *percent)
__NVML_ABSENT(GetFanSpeed_v2, unsigned int fan, unsigned int *percent)
__NVML_ABSENT(GetNumFans, unsigned int *count)
__NVML_ABSENT(GetCurrentClocksThrottleReasons, unsigned long long *reasons)
__NVML_ABSENT(GetSupportedClocksThrottleReasons, unsigned long long *reasons)
__NVML_ABSENT(GetSupportedMemoryClocks, unsigned int *count, unsigned int *megahertz)
__NVML_ABSENT(GetSupportedGraphicsClocks, unsigned int memory, unsigned int *count,
              unsigned int *megahertz)
__NVML_ABSENT(SetApplicationsClocks, unsigned int memory, unsigned int graphics)
__NVML_ABSENT(ResetApplicationsClocks)
__NVML_ABSENT(SetGpuLockedClocks, unsigned int least, unsigned int most)
__NVML_ABSENT(ResetGpuLockedClocks)
__NVML_ABSENT(SetMemoryLockedClocks, unsigned int least, unsigned int most)
__NVML_ABSENT(ResetMemoryLockedClocks)
__NVML_ABSENT(GetAutoBoostedClocksEnabled, nvmlEnableState_t *now, nvmlEnableState_t *usual)
__NVML_ABSENT(SetAutoBoostedClocksEnabled, nvmlEnableState_t state)
__NVML_ABSENT(GetPersistenceMode, nvmlEnableState_t *mode)
__NVML_ABSENT(SetPersistenceMode, nvmlEnableState_t mode)
__NVML_ABSENT(SetComputeMode, nvmlComputeMode_t mode)
__NVML_ABSENT(GetDisplayActive, nvmlEnableState_t *state)
__NVML_ABSENT(GetEccMode, nvmlEnableState_t *now, nvmlEnableState_t *pending)
__NVML_ABSENT(GetTotalEccErrors, nvmlMemoryErrorType_t type, nvmlEccCounterType_t counter,
              unsigned long long *count)
__NVML_ABSENT(GetMemoryBusWidth, unsigned int *bits)
__NVML_ABSENT(GetNumGpuCores, unsigned int *count)
__NVML_ABSENT(GetCurrPcieLinkGeneration, unsigned int *generation)
__NVML_ABSENT(GetMaxPcieLinkGeneration, unsigned int *generation)
__NVML_ABSENT(GetCurrPcieLinkWidth, unsigned int *lanes)
__NVML_ABSENT(GetMaxPcieLinkWidth, unsigned int *lanes)
__NVML_ABSENT(GetPcieThroughput, nvmlPcieUtilCounter_t counter, unsigned int *kilobytes)
__NVML_ABSENT(GetNvLinkState, unsigned int link, nvmlEnableState_t *state)
__NVML_ABSENT(GetNvLinkRemotePciInfo, unsigned int link, nvmlPciInfo_t *pci)
__NVML_ABSENT(GetMigMode, unsigned int *now, unsigned int *pending)
__NVML_ABSENT(GetCpuAffinity, unsigned int words, unsigned long *mask)
__NVML_ABSENT(SetCpuAffinity)
__NVML_ABSENT(ClearCpuAffinity)
__NVML_ABSENT(GetComputeRunningProcesses, unsigned int *count, nvmlProcessInfo_t *processes)
__NVML_ABSENT(GetGraphicsRunningProcesses, unsigned int *count, nvmlProcessInfo_t *processes)
// NOLINTEND(misc-unused-parameters)
#pragma GCC diagnostic pop

#define nvmlInit_v2 nvmlInit
#define nvmlSystemGetNVMLVersion nvmlSystemGetDriverVersion
#define nvmlSystemGetCudaDriverVersion_v2 nvmlSystemGetCudaDriverVersion
#define nvmlDeviceGetCount_v2 nvmlDeviceGetCount
#define nvmlDeviceGetHandleByIndex_v2 nvmlDeviceGetHandleByIndex
#define nvmlDeviceGetHandleByPciBusId_v2 nvmlDeviceGetHandleByPciBusId
#define nvmlDeviceGetPciInfo_v3 nvmlDeviceGetPciInfo
#define nvmlDeviceGetMaxClockInfo nvmlDeviceGetClockInfo
#define nvmlDeviceGetApplicationsClock nvmlDeviceGetClockInfo
#define nvmlDeviceGetDefaultApplicationsClock nvmlDeviceGetClockInfo
#define nvmlDeviceGetCurrentClocksEventReasons nvmlDeviceGetCurrentClocksThrottleReasons
#define nvmlDeviceGetComputeRunningProcesses_v3 nvmlDeviceGetComputeRunningProcesses

#endif
