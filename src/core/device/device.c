/* The calling thread's device, and the errors that stick to one. */
#include "device.h"

#include "src/core/base/random.h"

cs_hooks cs_above;
_Thread_local bool cs_in_host_function;
_Thread_local int cs_current_device;
atomic_int cs_open_devices;

cudaError_t cs_device_use(cs_device *device) {
  if (cs_in_host_function)
    return cs_refuse(cudaErrorNotPermitted, "a host function must not call CUDA");
  if (device->open || cs_device_gone(device))
    return device->sticky_error;
  pthread_mutex_lock(&device->lock);
  cs_random_set_aside();
  cudaError_t error = device->open ? cudaSuccess : cs_above.open_device(device);
  cs_random_restore();
  pthread_mutex_unlock(&device->lock);
  return error;
}

cudaError_t cs_device_current(cs_device **device) {
  cudaError_t error = cs_device_get(cs_current_device, device);
  return error ? error : cs_device_use(*device);
}

cudaError_t cs_device_fail(cs_device *device, cudaError_t error) {
  cudaError_t first = cudaSuccess;
  return atomic_compare_exchange_strong(&device->sticky_error, &first, error) ? error : first;
}

cudaError_t cs_device_waited(cs_device *device, cl_int code, const char *call) {
  if (code == CL_SUCCESS || code == CL_OUT_OF_HOST_MEMORY ||
      code == CL_MEM_OBJECT_ALLOCATION_FAILURE)
    return cs_cl(code, call);
  cs_log(CS_LOG_ERRORS, "%s: the device has faulted (OpenCL error %d)", call, code);
  /* OpenCL does not say what the fault was. It is nearly always this one. */
  return cs_device_fail(device, cudaErrorIllegalAddress);
}
