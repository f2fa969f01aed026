/* Choosing, awaiting and resetting devices. */
#include "api.h"
#include "src/core/graph/capture.h"
#include "src/core/lifecycle/lifecycle.h"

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
