/* Opening and resetting a device. Its context and built kernels last as long as the process, so
 * that the runtime still works from static destructors and a reset costs no compilation. */
#include "lifecycle.h"

#include "src/core/graph/capture.h"
#include "src/core/kernel/bindings.h"
#include "src/core/kernel/module.h"
#include "src/core/memory/handles.h"
#include "src/core/memory/mirror.h"
#include "src/core/memory/service.h"
#include "src/core/memory/staging.h"
#include "src/core/stream/event.h"
#include "src/core/stream/pool.h"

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
  if (!error && !device->service_queue)
    error = cs_queue_create(device, 0, &device->service_queue);
  if (!error && !device->store)
    error = cs_probe(device);
  if (!error && !device->store)
    error = cs_memory_open(device);
  if (!error && !device->service)
    error = cs_service_open(device);
  if (!error && device->can.addresses && !device->can.svm)
    error = cs_service_test_addresses(device);
  if (!error && !device->anchor)
    error = cs_buffer_create(device, CS_ALIGNMENT, false, &device->anchor);
  if (!error && !device->can.atomics64 && !device->locks) {
    static const cl_uint unlocked[CS_LOCKS];
    device->locks = clCreateBuffer(device->context, CL_MEM_COPY_HOST_PTR, sizeof unlocked,
                                   (void *)unlocked, &code);
    error = cs_cl(code, "clCreateBuffer");
  }
  if (!error)
    error = cs_streams_open(device);
  if (error)
    return error;
  set_default_limits(device);
  cs_exit_note_open();
  cs_log(CS_LOG_CALLS, "device %d is %s, with %s for pointers and the routes %s", device->index,
         device->name, device->can.addresses ? "addresses" : "handles", device->route_names);
  device->can.kernel_copies =
      device->can.raw_arguments && device->can.maps_host && !device->can.svm;
  cs_open_devices++;
  device->open = true;
  return cudaSuccess;
}

__attribute__((constructor(101))) static void install_hooks(void) {
  cs_above = (cs_hooks){.open_device = open_device,
                        .is_idle = cs_streams_idle,
                        .finish_work = cs_exit_finish_work,
                        .abandon_capture = cs_capture_abandon,
                        .forbid_wait = cs_capture_forbid_device};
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
    cs_handles_forget(device->index);
    cs_bindings_forget(device->index);
    cs_streams_reset(device);
    cs_events_reset(device);
    cs_mirrors_reset(device);
    cs_modules_reset(device);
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
