/* Building OpenCL C for a device. */
#ifndef CUDASHIM_CORE_BUILD_H
#define CUDASHIM_CORE_BUILD_H

#include "src/core/device/device.h"

/* Through the kernel cache. If the driver refuses the source, its log is printed under `title` and
 * the result is cudaErrorInvalidSource. */
cudaError_t cs_build(cs_device *device, const char *title, const char *source, const char *options,
                     cl_program *program);
/* With `extra` among the options, unless the driver refuses the source that way. */
cudaError_t cs_build_preferring(cs_device *device, const char *title, const char *source,
                                const char *options, const char *extra, cl_program *program);
cudaError_t cs_build_from_source(cs_device *device, const char *title, const char *source,
                                 const char *options, cl_program *program);

enum { CS_OPTIONS_SIZE = 384 };

/* The options that describe the device: see module_format.h. Returns their length. */
int cs_device_options(const cs_device *device, char options[CS_OPTIONS_SIZE]);

#endif
