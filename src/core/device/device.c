/* The calling thread's device, and the errors that stick to one. */
#include "device.h"

#include "src/core/base/shield.h"

cs_hooks cs_above;
_Thread_local bool cs_in_host_function;
_Thread_local int cs_current_device;
atomic_int cs_open_devices;
bool cs_forked;

cudaError_t cs_refuse_forked(void) {
  static atomic_flag said = ATOMIC_FLAG_INIT;
  if (!atomic_flag_test_and_set(&said))
    cs_say("this process was forked after CUDA had started, and so cannot use it; fork earlier, or "
           "exec");
  return cudaErrorInitializationError;
}

static cudaError_t open_device(void *device) { return cs_above.open_device(device); }

cudaError_t cs_device_use(cs_device *device) {
  if (cs_in_host_function)
    return cs_refuse(cudaErrorNotPermitted, "a host function must not call CUDA");
  if (cs_forked)
    return cs_refuse_forked();
  if (device->open || cs_device_gone(device))
    return device->sticky_error;
  pthread_mutex_lock(&device->lock);
  cudaError_t error = device->open ? cudaSuccess : cs_shield_start(open_device, device);
  pthread_mutex_unlock(&device->lock);
  return error;
}

cudaError_t cs_device_current(cs_device **device) {
  cudaError_t error = cs_device_get(cs_current_device, device);
  return error ? error : cs_device_use(*device);
}

/* Some drivers start a thread for each. */
cudaError_t cs_queue_create(cs_device *device, cl_command_queue_properties properties,
                            cl_command_queue *queue) {
  cl_int code;
  cs_heritage programs = cs_heritage_set_aside();
  *queue = clCreateCommandQueue(device->context, device->id, properties, &code);
  cs_heritage_restore(&programs);
  cudaError_t error = code ? cs_cl(code, "clCreateCommandQueue") : cs_shifts_join(device, *queue);
  if (error && *queue) {
    clReleaseCommandQueue(*queue);
    *queue = NULL;
  }
  return error;
}

void cs_queue_destroy(cl_command_queue queue) {
  cs_shifts_quit(queue);
  clReleaseCommandQueue(queue);
}

cudaError_t cs_device_fail(cs_device *device, cudaError_t error) {
  cudaError_t first = cudaSuccess;
  if (!atomic_compare_exchange_strong(&device->sticky_error, &first, error))
    return first;
  cs_tell_checker("a kernel failed with error %d, and no later one ran", error);
  return error;
}

cudaError_t cs_device_waited(cs_device *device, cl_int code, const char *call) {
  if (code == CL_SUCCESS || code == CL_OUT_OF_HOST_MEMORY ||
      code == CL_MEM_OBJECT_ALLOCATION_FAILURE)
    return cs_cl(code, call);
  cs_log(CS_LOG_ERRORS, "%s: the device has faulted (OpenCL error %d)", call, code);
  /* OpenCL does not say what the fault was. It is nearly always this one. */
  return cs_device_fail(device, cudaErrorIllegalAddress);
}
