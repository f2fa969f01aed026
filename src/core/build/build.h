/* Building OpenCL C for a device. */
#ifndef CUDASHIM_CORE_BUILD_H
#define CUDASHIM_CORE_BUILD_H

#include "src/core/device/device.h"

/* Through the kernel cache. If the driver refuses the source, its log is printed under `title` and
 * the result is cudaErrorInvalidSource. */
cudaError_t cs_build(cs_device *device, const char *title, const char *source, const char *options,
                     cl_program *program);
enum {
  CS_BUILD_TENTATIVE = 1 << 0, /* a refusal is silent, and the cache remembers it */
  CS_BUILD_UNCACHED = 1 << 1,
  CS_BUILD_ONE_ITEM = 1 << 2,    /* its work-groups will have one work-item */
  CS_BUILD_ONLY_CACHED = 1 << 3, /* or else the result is cudaErrorNotReady */
};
cudaError_t cs_build_as(unsigned how, cs_device *device, const char *title, const char *source,
                        const char *options, cl_program *program);

enum { CS_OPTIONS_SIZE = 768 };

/* For a device with bounds_arguments. */
#define CS_UNBOUNDED " -cl-intel-greater-than-4GB-buffer-required"

/* The options that describe the device: see module_format.h. Returns their length. */
int cs_device_options(const cs_device *device, bool ptx, char options[CS_OPTIONS_SIZE]);
/* The version of OpenCL C for a device, and CS_SCOPES if that is above 1.2. */
const char *cs_language_options(const cs_capabilities *can);
/* Those for a program that was written by hand. */
int cs_program_options(const cs_device *device, char options[CS_OPTIONS_SIZE]);

#endif
