/* Pointers into the program's own memory, as kernels use them. */
#ifndef CUDASHIM_CORE_REACH_H
#define CUDASHIM_CORE_REACH_H

#include "src/core/device/device.h"

/* The pointer that the device's kernels use for this one. A twin is made if need be. */
cudaError_t cs_mirror_reach(cs_device *device, void **pointer);

#endif
