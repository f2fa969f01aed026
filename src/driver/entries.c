/* The way in and out of each call, errors' names, and finding a function by name and release. */
#include "driver.h"

atomic_bool cs_driver_started;

cudaError_t cs_driver_enter(bool needs_context) {
  cs_driver_calls++;
  if (!cs_driver_started && !cs_runtime_started)
    return cs_refuse(cudaErrorInitializationError, "cuInit has not been called");
  cs_context_catch_up();
  return needs_context ? cs_context_check_current() : cudaSuccess;
}

static const char *name_of(CUresult result) {
  switch (result) {
#define __CUDASHIM_RESULT(name, value)                                                             \
  case name:                                                                                       \
    return #name;
#include <cudashim/driver/results.def>
  }
  return NULL;
}

/* The runtime has finer codes for a bad handle or a bad argument. */
static CUresult result_of(cudaError_t error) {
  if (error == cudaErrorInvalidDeviceFunction || error == cudaErrorInvalidTexture ||
      error == cudaErrorInvalidSurface)
    return CUDA_ERROR_INVALID_HANDLE;
  return name_of((CUresult)error) ? (CUresult)error : CUDA_ERROR_INVALID_VALUE;
}

CUresult cs_driver_leave(const char *function, cudaError_t error) {
  cs_driver_calls--;
  CUresult result = result_of(error);
  if (cs_logging(error && error != cudaErrorNotReady ? CS_LOG_ERRORS : CS_LOG_CALLS))
    cs_say("%s: %s", function, name_of(result));
  return result;
}

CUresult cuInit(unsigned flags) {
  int count;
  cs_driver_calls++;
  cudaError_t error = flags ? cudaErrorInvalidValue : cs_device_count(&count);
  if (!error)
    cs_driver_started = true;
  return cs_driver_leave(__func__,
                         error == cudaErrorInsufficientDriver ? cudaErrorNoDevice : error);
}

CUresult cuDriverGetVersion(int *version) { return (CUresult)CS_GIVE(version, CS_DRIVER_VERSION); }

CUresult cuGetErrorName(CUresult error, const char **name) {
  return name && (*name = name_of(error)) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char **text) {
  CUresult result = cuGetErrorName(error, text);
  if (error == CUDA_ERROR_INVALID_CONTEXT && !result)
    *text = "invalid device context";
  else if (!result)
    *text = cudaGetErrorString((cudaError_t)error);
  return result;
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

static const char virtual_memory[] = "OpenCL cannot map memory at a chosen address",
                  processes[] = "OpenCL cannot share memory or events between processes",
                  graphics[] = "memory cannot be shared with a graphics API",
                  waiting[] = "an OpenCL queue cannot wait for a value in memory",
                  partitions[] = "a context has the whole device",
                  user_objects[] = "a graph cannot own the program's objects",
                  tensor_maps[] = "tensor maps need compute capability 9.0",
                  narrow_pointers[] = "this release of it takes pointers of 32 bits",
                  profiles[] = "there is no profiler to configure; set CUDASHIM_TRACE";

#define __CUDASHIM_REFUSED(name, suffix, release, reason, parameters)                              \
  CUresult name##suffix parameters { return CS_DRIVER(CS_UNSUPPORTED(reason)); }
#include <cudashim/driver/external.def>
#undef __CUDASHIM_REFUSED
/* NOLINTEND(misc-unused-parameters) */

#define __CUDASHIM_CALL(...)
#define __CUDASHIM_TWINNED(name, suffix, release, twin, parameters, arguments)                     \
  __CUDASHIM_API CUresult name##suffix##twin parameters {                                          \
    bool outer = cs_null_is_per_thread;                                                            \
    cs_null_is_per_thread = true;                                                                  \
    CUresult result = name##suffix arguments;                                                      \
    cs_null_is_per_thread = outer;                                                                 \
    return result;                                                                                 \
  }
#include <cudashim/driver/calls.def>
#undef __CUDASHIM_CALL
#undef __CUDASHIM_TWINNED

static const struct {
  const char *name;
  int release;
  void *function, *twin;
} entries[] = {
#define __CUDASHIM_CALL(name, suffix, release, ...) {#name, release, name##suffix, name##suffix},
#define __CUDASHIM_REFUSED __CUDASHIM_CALL
#define __CUDASHIM_TWINNED(name, suffix, release, twin, ...)                                       \
  {#name, release, name##suffix, name##suffix##twin},
#include <cudashim/driver/calls.def>
#include <cudashim/driver/external.def>
};

CUresult cuGetProcAddress_v2(const char *name, void **function, int version, cuuint64_t flags,
                             CUdriverProcAddressQueryResult *status) {
  if (function)
    *function = NULL;
  if (!name || !function || version > CS_DRIVER_VERSION ||
      flags > CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM)
    return CUDA_ERROR_INVALID_VALUE;
  int newest = 0;
  bool known = false, per_thread = flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
  for (size_t i = 0; i < CS_COUNT(entries); i++)
    if (!strcmp(name, entries[i].name)) {
      known = true;
      if (entries[i].release <= version && entries[i].release > newest) {
        newest = entries[i].release;
        *function = per_thread ? entries[i].twin : entries[i].function;
      }
    }
  if (status)
    *status = *function ? CU_GET_PROC_ADDRESS_SUCCESS
              : known   ? CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT
                        : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  return CUDA_SUCCESS;
}

CUresult cuGetProcAddress(const char *name, void **function, int version, cuuint64_t flags) {
  CUresult result = cuGetProcAddress_v2(name, function, version, flags, NULL);
  return result || *function ? result : CUDA_ERROR_NOT_FOUND;
}
