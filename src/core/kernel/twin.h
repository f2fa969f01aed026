#ifndef CUDASHIM_CORE_TWIN_H
#define CUDASHIM_CORE_TWIN_H

#include "kernel.h"

/* The same launch of one of the kernel's twins (see module_format.h), but for its arguments. */
cudaError_t cs_launch_of_twin(const cs_launch *launch, const cs_device *device, const char *suffix,
                              cs_launch *twin);

#endif
