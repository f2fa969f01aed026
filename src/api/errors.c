/* Error names and texts, and each thread's last error. */
#include "api.h"
#include "registration.h"

#include <stdlib.h>

static _Thread_local cudaError_t last_error;
_Thread_local int cs_driver_calls, cs_runtime_device = -1;
atomic_bool cs_runtime_started;
atomic_uint cs_runtime_devices;

#define __CUDASHIM_ERROR(code, text) {code, #code, text},

static const struct {
  cudaError_t code;
  const char *name, *text;
} errors[] = {
#include <cudashim/runtime/error_texts.def>
};

static const char *describe(cudaError_t error, bool as_name) {
  for (size_t i = 0; i < CS_COUNT(errors); i++)
    if (errors[i].code == error)
      return as_name ? errors[i].name : errors[i].text;
  return "unrecognized error code";
}

const char *cudaGetErrorName(cudaError_t error) { return describe(error, true); }

void __cudashim_link_with_the_libcudart_of_cudashim_not_of_nvidia(const char *success) {
  if (success == describe(cudaSuccess, true))
    return;
  cs_say("code from cudashim-cc is calling another CUDA runtime, such as NVIDIA's libcudart, which "
         "cannot run it. Link with cudashim-cc, or take the other's folder out of the link's -L");
  exit(EXIT_FAILURE);
}

const char *cudaGetErrorString(cudaError_t error) { return describe(error, false); }

static void note_runtime_use(void) {
  cs_device *device;
  if (!cs_runtime_started)
    cs_runtime_started = true;
  if (cs_runtime_device == cs_current_device || !cs_open_devices ||
      cs_device_get(cs_current_device, &device) || !device->open)
    return;
  cs_runtime_device = cs_current_device;
  cs_runtime_devices |= 1u << cs_current_device;
}

cudaError_t cs_record_error(const char *function, cudaError_t error) {
  bool failed = error && error != cudaErrorNotReady;
  if (cs_driver_calls)
    return error;
  if (failed)
    last_error = error;
  note_runtime_use();
  if (cs_logging(failed ? CS_LOG_ERRORS : CS_LOG_CALLS))
    cs_say("%s: %s", function, describe(error, true));
  return error;
}

cudaError_t cudaPeekAtLastError(void) { return last_error; }

cudaError_t cudaGetLastError(void) {
  cudaError_t error = last_error;
  last_error = cudaSuccess;
  return error;
}
