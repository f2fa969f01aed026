/* A device's limits, and its cache settings. */
#include "api.h"

static cudaError_t set_limit(cs_device *device, cudaLimit limit, size_t value) {
  enum { KIB = 1024, MAX_STACK = 512 * KIB, MAX_FIFO = 1 << 30 };
  switch (limit) {
  case cudaLimitStackSize:
    if (value > MAX_STACK)
      return cudaErrorInvalidValue;
    value = value < 16 ? 16 : (value + 15) / 16 * 16;
    break;
  case cudaLimitPrintfFifoSize:
    if (value > MAX_FIFO)
      return cudaErrorMemoryAllocation;
    value = value < 4 * KIB ? 4 * KIB : (value + 7) / 8 * 8;
    break;
  case cudaLimitMallocHeapSize:
    if (device->heap && value != device->limits[limit])
      return cs_refuse(cudaErrorInvalidValue, "a kernel has already used the heap");
    if (value > device->can.max_allocation)
      return cudaErrorMemoryAllocation;
    break;
  case cudaLimitPersistingL2CacheSize:
    value = 0; /* CUDA too clamps it to the device's maximum */
    break;
  default:
    if ((unsigned)limit >= CS_LIMITS)
      return cudaErrorUnsupportedLimit;
  }
  device->limits[limit] = value;
  return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  cs_device *device;
  cudaError_t error = cs_device_current(&device);
  return CS_RESULT(error ? error : set_limit(device, limit, value));
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
  cs_device *device;
  cudaError_t error = value ? cs_device_current(&device) : cudaErrorInvalidValue;
  if (!error && (unsigned)limit >= CS_LIMITS)
    error = cudaErrorUnsupportedLimit;
  if (!error)
    *value = device->limits[limit];
  return CS_RESULT(error);
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
  cs_device *device;
  cudaError_t error = (unsigned)config > cudaFuncCachePreferEqual ? cudaErrorInvalidValue
                                                                  : cs_device_current(&device);
  if (!error)
    device->cache_config = config;
  return CS_RESULT(error);
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *config) {
  cs_device *device;
  cudaError_t error = config ? cs_device_current(&device) : cudaErrorInvalidValue;
  if (!error)
    *config = device->cache_config;
  return CS_RESULT(error);
}

/* Since compute capability 5.0, banks are four bytes wide whatever a program asks for. */
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config) {
  cs_device *device;
  return CS_RESULT((unsigned)config > cudaSharedMemBankSizeEightByte ? cudaErrorInvalidValue
                                                                     : cs_device_current(&device));
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *config) {
  cs_device *device;
  cudaError_t error = config ? cs_device_current(&device) : cudaErrorInvalidValue;
  if (!error)
    *config = cudaSharedMemBankSizeFourByte;
  return CS_RESULT(error);
}

/* No line is ever persisting, so all are already normal. */
cudaError_t cudaCtxResetPersistingL2Cache(void) {
  cs_device *device;
  return CS_RESULT(cs_device_current(&device));
}
