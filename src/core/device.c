/* Opening and resetting a device. Its context and built kernels last as long as the process, so
 * that the runtime still works from static destructors and a reset costs no compilation. */
#include "device.h"

#include "arrays.h"
#include "event.h"
#include "exit.h"
#include "memory.h"
#include "mirror.h"
#include "pool.h"
#include "random.h"
#include "registry.h"
#include "service.h"
#include "staging.h"
#include "stream.h"

_Thread_local int cs_current_device;
atomic_int cs_open_devices;

static void set_default_limits(cs_device *device) {
  static const size_t defaults[CS_LIMITS] = {[cudaLimitStackSize] = 1024,
                                             [cudaLimitPrintfFifoSize] = 8 << 20,
                                             [cudaLimitMallocHeapSize] = 8 << 20,
                                             [cudaLimitDevRuntimeSyncDepth] = 2,
                                             [cudaLimitDevRuntimePendingLaunchCount] = 2048,
                                             [cudaLimitMaxL2FetchGranularity] = 64};
  for (int i = 0; i < CS_LIMITS; i++)
    device->limits[i] = defaults[i];
}

/* Each step is kept once it has succeeded, so a failed open can be tried again. */
static cudaError_t open_device(cs_device *device) {
  cl_int code = CL_SUCCESS;
  if (!device->context) {
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                          (cl_context_properties)device->platform, 0};
    device->context = clCreateContext(properties, 1, &device->id, NULL, NULL, &code);
  }
  cudaError_t error = cs_cl(code, "clCreateContext");
  if (!error && !device->service_queue) {
    device->service_queue = clCreateCommandQueue(device->context, device->id, 0, &code);
    error = cs_cl(code, "clCreateCommandQueue");
  }
  if (!error && !device->store)
    error = cs_memory_open(device);
  if (!error && !device->service)
    error = cs_service_open(device);
  if (!error && device->can.addresses && !device->can.svm)
    error = cs_service_test_addresses(device);
  if (!error && !device->anchor)
    error = cs_buffer_create(device, CS_ALIGNMENT, false, &device->anchor);
  if (!error)
    error = cs_streams_open(device);
  if (error)
    return error;
  set_default_limits(device);
  cs_exit_note_open();
  cs_log(CS_LOG_CALLS, "device %d is %s, with %s for pointers and %s warps", device->index,
         device->name, device->can.addresses ? "addresses" : "handles",
         device->can.ptx ? "native" : "portable");
  device->can.kernel_copies =
      device->can.raw_arguments && device->can.maps_host && !device->can.svm;
  cs_open_devices++;
  device->open = true;
  return cudaSuccess;
}

cudaError_t cs_device_use(cs_device *device) {
  if (cs_in_host_function)
    return cs_refuse(cudaErrorNotPermitted, "a host function must not call CUDA");
  if (device->open || cs_device_gone(device))
    return device->sticky_error;
  pthread_mutex_lock(&device->lock);
  cs_random_set_aside();
  cudaError_t error = device->open ? cudaSuccess : open_device(device);
  cs_random_restore();
  pthread_mutex_unlock(&device->lock);
  return error;
}

cudaError_t cs_device_current(cs_device **device) {
  cudaError_t error = cs_device_get(cs_current_device, device);
  return error ? error : cs_device_use(*device);
}

cudaError_t cs_device_reset(cs_device *device) {
  if (cs_in_host_function)
    return cudaErrorNotPermitted;
  if (cs_device_gone(device))
    return cudaErrorCudartUnloading;
  if (device->open) {
    cudaError_t error = cs_streams_wait_all(device);
    if (error && error != device->sticky_error)
      return error;
    device->sticky_error = cudaSuccess;
    cs_arrays_reset(device->index);
    cs_streams_reset(device);
    cs_events_reset(device);
    cs_mirrors_reset(device);
    cs_registry_reset(device);
    cs_staging_reset(device);
    cs_memory_reset(device);
    cs_pools_reset(device);
    device->heap = NULL;
    device->resets++;
    set_default_limits(device);
  }
  device->flags = device->peers = 0;
  device->cache_config = 0;
  return cudaSuccess;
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
