/* What the library says on stderr, and how the driver's error codes become CUDA's. */
#ifndef CUDASHIM_CORE_LOG_H
#define CUDASHIM_CORE_LOG_H

#include <CL/cl.h>
#include <cuda_runtime_shim.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define CS_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))
#define CS_COUNT(array) (sizeof(array) / sizeof *(array))

typedef enum { CS_LOG_OFF, CS_LOG_ERRORS, CS_LOG_CALLS } cs_log_level;

/* Whether CUDASHIM_LOG asks for this level. */
bool cs_logging(cs_log_level level);
CS_PRINTF(2) void cs_log(cs_log_level level, const char *format, ...);

/* Always printed: for failures that an error code alone would leave a mystery. */
CS_PRINTF(1) void cs_say(const char *format, ...);

/* Adds a line to the log of `cudashim check`, if the program runs under that. */
CS_PRINTF(1) void cs_tell_checker(const char *format, ...);

void cs_cl_explain(cl_int code, const char *call);

/* `call` names the OpenCL function that returned `code`. */
static inline cudaError_t cs_cl(cl_int code, const char *call) {
  if (code == CL_SUCCESS)
    return cudaSuccess;
  cs_cl_explain(code, call);
  switch (code) {
  case CL_OUT_OF_HOST_MEMORY:
  case CL_MEM_OBJECT_ALLOCATION_FAILURE:
  case CL_INVALID_BUFFER_SIZE:
    return cudaErrorMemoryAllocation;
  case CL_OUT_OF_RESOURCES:
  case CL_INVALID_WORK_GROUP_SIZE:
    return cudaErrorLaunchOutOfResources;
  case CL_DEVICE_NOT_AVAILABLE:
    return cudaErrorDevicesUnavailable;
  default:
    return cudaErrorUnknown;
  }
}

/* Logs why, and returns the error. */
static inline cudaError_t cs_refuse(cudaError_t error, const char *why) {
  cs_log(CS_LOG_ERRORS, "%s", why);
  return error;
}

/* The monotonic clock, in nanoseconds. */
uint64_t cs_now(void);

#endif
