/* A library to preload, which makes the real driver pose as another.
 *
 * POSE_NAME gives what clGetPlatformInfo or clGetDeviceInfo answers to CL_NAME. POSE_BREAK is an
 * option to add to each build. It also ends the process when shared virtual memory is freed, or a
 * kernel's list of it is changed, while a launch that was given that list is queued. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the declarations are OpenCL's.

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static cl_int answer(const void *own, size_t own_size, size_t size, void *value, size_t *written) {
  if (value)
    memcpy(value, own, own_size < size ? own_size : size);
  if (written)
    *written = own_size;
  return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info what, size_t size, void *value,
                         size_t *written) {
  const char *name = what == CL_PLATFORM_NAME ? getenv("POSE_PLATFORM_NAME") : NULL;
  return name ? answer(name, strlen(name) + 1, size, value, written)
              : REAL(clGetPlatformInfo)(platform, what, size, value, written);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t size, void *value,
                       size_t *written) {
  static const struct {
    cl_device_info what;
    const char *variable;
    size_t size; /* of a number, or 0 for text */
  } poses[] = {{CL_DEVICE_VERSION, "POSE_DEVICE_VERSION", 0},
               {CL_DRIVER_VERSION, "POSE_DRIVER_VERSION", 0},
               {CL_DEVICE_TYPE, "POSE_DEVICE_TYPE", 8},
               {CL_DEVICE_MAX_WORK_GROUP_SIZE, "POSE_MAX_WORK_GROUP_SIZE", 8},
               {0x4031, "POSE_MAX_WORK_GROUP_SIZE_AMD", 8},
               {0x4043, "POSE_WAVEFRONT_WIDTH_AMD", 4}};
  for (size_t i = 0; i < sizeof poses / sizeof *poses; i++) {
    const char *text = poses[i].what == what ? getenv(poses[i].variable) : NULL;
    if (text && poses[i].size)
      return answer(&(cl_ulong){strtoul(text, NULL, 0)}, poses[i].size, size, value, written);
    if (text)
      return answer(text, strlen(text) + 1, size, value, written);
  }
  return REAL(clGetDeviceInfo)(device, what, size, value, written);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void (*notify)(cl_program, void *), void *data) {
  char all[2048];
  snprintf(all, sizeof all, "%s %s", options, getenv("POSE_BREAK") ? getenv("POSE_BREAK") : "");
  return REAL(clBuildProgram)(program, count, devices, all, notify, data);
}

/* The runtime lists every live buffer, so a queued launch may name any. */
static struct {
  cl_kernel kernel;
  cl_event event;
} last;

static void forbid_while_queued(const char *deed) {
  cl_int status = CL_COMPLETE;
  if (last.event)
    clGetEventInfo(last.event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  if (status != CL_COMPLETE) {
    fprintf(stderr, "pose: %s under a queued launch\n", deed);
    _Exit(1);
  }
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint waits, const cl_event *wait_list, cl_event *event) {
  clRetainKernel(last.kernel = kernel);
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, waits,
                                      wait_list, event ? event : &last.event);
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info what, size_t size,
                           const void *value) {
  if (kernel == last.kernel)
    forbid_while_queued("a list was changed");
  return REAL(clSetKernelExecInfo)(kernel, what, size, value);
}

void clSVMFree(cl_context context, void *pointer) {
  forbid_while_queued("memory was freed");
  REAL(clSVMFree)(context, pointer);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
