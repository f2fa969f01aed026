/* Choosing, configuring and resetting devices. */
#include "api.h"
#include "src/core/capture.h"
#include "src/core/trace.h"

cudaError_t cudaGetDeviceCount(int *count) {
  return CS_RESULT(count ? cs_device_count(count) : cudaErrorInvalidValue);
}

cudaError_t cudaGetDevice(int *ordinal) {
  int count;
  cudaError_t error = ordinal ? cs_device_count(&count) : cudaErrorInvalidValue;
  if (!error)
    *ordinal = cs_current_device;
  return CS_RESULT(error);
}

/* Programs call cudaSetDevice to get the start-up cost out of the way. A device with a sticky error
 * can still be chosen, or it could never be reset. */
static cudaError_t open_device(int ordinal, cs_device **device) {
  cudaError_t error = cs_device_get(ordinal, device);
  return error || (*device)->open ? error : cs_device_use(*device);
}

cudaError_t cudaSetDevice(int ordinal) {
  cs_device *device;
  cudaError_t error = open_device(ordinal, &device);
  if (!error)
    cs_current_device = ordinal;
  return CS_RESULT(error);
}

/* Any device that exists can be used, so the first of the list is the choice. */
cudaError_t cudaSetValidDevices(int *indices, int count) {
  cudaError_t error = count < 0 || (count && !indices) ? cudaErrorInvalidValue : cudaSuccess;
  cs_device *device;
  for (int i = 0; i < count && !error; i++)
    error = cs_device_get(indices[i], &device);
  if (!error && count)
    cs_current_device = indices[0];
  return CS_RESULT(error);
}

static cudaError_t set_flags(cs_device *device, unsigned flags) {
  unsigned schedule = flags & cudaDeviceScheduleMask;
  if ((flags & ~cudaDeviceMask) || (schedule & (schedule - 1)))
    return cudaErrorInvalidValue;
  device->flags = flags;
  return cudaSuccess;
}

cudaError_t cudaInitDevice(int ordinal, unsigned deviceFlags, unsigned flags) {
  cs_device *device;
  cudaError_t error =
      flags & ~cudaInitDeviceFlagsAreValid ? cudaErrorInvalidValue : open_device(ordinal, &device);
  return CS_RESULT(error || !flags ? error : set_flags(device, deviceFlags));
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  cs_device *device;
  cudaError_t error = cs_device_get(cs_current_device, &device);
  return CS_RESULT(error ? error : set_flags(device, flags));
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
  cs_device *device;
  cudaError_t error = flags ? cs_device_get(cs_current_device, &device) : cudaErrorInvalidValue;
  if (!error)
    *flags = device->flags | (device->can.maps_host ? cudaDeviceMapHost : 0);
  return CS_RESULT(error);
}

cudaError_t cudaDeviceSynchronize(void) {
  cs_device *device = NULL;
  cudaError_t error = cs_device_current(&device);
  /* After a fault there may still be a message to print. */
  if (!error || (device && device->open && error == device->sticky_error)) {
    error = cs_capture_forbid_device(device);
    if (!error)
      error = cs_streams_wait_all(device);
  }
  return CS_RESULT(error);
}

cudaError_t cudaDeviceReset(void) {
  cs_device *device;
  cudaError_t error = cs_device_get(cs_current_device, &device);
  return CS_RESULT(error ? error : cs_device_reset(device));
}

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

bool cs_can_access_peer(const cs_device *device, const cs_device *peer) {
  return device != peer && device->can.any_host_address && peer->can.any_host_address;
}

static cudaError_t peers(int ordinal, int peer_ordinal, bool *can) {
  cs_device *device, *peer;
  cudaError_t error = cs_device_get(ordinal, &device);
  if (!error)
    error = cs_device_get(peer_ordinal, &peer);
  *can = !error && cs_can_access_peer(device, peer);
  return error;
}

cudaError_t cudaDeviceCanAccessPeer(int *result, int ordinal, int peer) {
  bool can;
  cudaError_t error = result ? peers(ordinal, peer, &can) : cudaErrorInvalidValue;
  if (!error)
    *result = can;
  return CS_RESULT(error);
}

static cudaError_t set_peer_access(int peer, bool enable) {
  bool can;
  cs_device *device;
  cudaError_t error = peers(cs_current_device, peer, &can);
  if (!error)
    error = peer == cs_current_device ? cudaErrorInvalidDevice : cs_device_current(&device);
  if (error)
    return error;
  unsigned bit = 1u << peer;
  if (!enable)
    return atomic_fetch_and(&device->peers, ~bit) & bit ? cudaSuccess
                                                        : cudaErrorPeerAccessNotEnabled;
  if (!can)
    return cudaErrorPeerAccessUnsupported;
  return atomic_fetch_or(&device->peers, bit) & bit ? cudaErrorPeerAccessAlreadyEnabled
                                                    : cudaSuccess;
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return CS_RESULT(flags ? cudaErrorInvalidValue : set_peer_access(peer, true));
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return CS_RESULT(set_peer_access(peer, false));
}

cudaError_t cudaDeviceGetP2PAttribute(int *value, cudaDeviceP2PAttr attribute, int ordinal,
                                      int peer) {
  if (!value || attribute < cudaDevP2PAttrPerformanceRank ||
      attribute > cudaDevP2PAttrCudaArrayAccessSupported)
    return CS_RESULT(cudaErrorInvalidValue);
  bool can;
  cudaError_t error = ordinal == peer ? cudaErrorInvalidDevice : peers(ordinal, peer, &can);
  if (!error)
    *value = can && attribute != cudaDevP2PAttrPerformanceRank;
  return CS_RESULT(error);
}

static cudaError_t give_version(int *version, int value) {
  if (!version)
    return cudaErrorInvalidValue;
  *version = value;
  return cudaSuccess;
}

/* Programs ask for 12.8 before they use a conditional node with ELSE or SWITCH. */
cudaError_t cudaDriverGetVersion(int *version) { return CS_RESULT(give_version(version, 12080)); }

cudaError_t cudaRuntimeGetVersion(int *version) {
  return CS_RESULT(give_version(version, CUDART_VERSION));
}

cudaError_t cudaProfilerStart(void) {
  cs_trace_pause(false);
  return CS_RESULT(cudaSuccess);
}

cudaError_t cudaProfilerStop(void) {
  cs_trace_pause(true);
  return CS_RESULT(cudaSuccess);
}

cudaError_t cudaThreadSynchronize(void) { return cudaDeviceSynchronize(); }

cudaError_t cudaThreadExit(void) { return cudaDeviceReset(); }

cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) {
  return cudaDeviceSetLimit(limit, value);
}

cudaError_t cudaThreadGetLimit(size_t *value, cudaLimit limit) {
  return cudaDeviceGetLimit(value, limit);
}

cudaError_t cudaThreadSetCacheConfig(cudaFuncCache config) {
  return cudaDeviceSetCacheConfig(config);
}

cudaError_t cudaThreadGetCacheConfig(cudaFuncCache *config) {
  return cudaDeviceGetCacheConfig(config);
}
