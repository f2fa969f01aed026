/* What a kernel takes of a multiprocessor, and so how many of its blocks one holds. */
#ifndef CUDASHIM_CORE_OCCUPANCY_H
#define CUDASHIM_CORE_OCCUPANCY_H

#include "kernel.h"

/* It builds nothing, so the registers are true only after cs_resident_blocks. */
cudaFuncAttributes cs_kernel_attributes(const cs_kernel *kernel, const cs_device *device);

/* By the limits on threads and shared memory alone. */
int cs_blocks_that_fit(const cs_launch *launch, const cs_device *device);
/* By all that is known. It may build the kernel. */
cudaError_t cs_resident_blocks(const cs_launch *launch, cs_device *device, int *blocks);

#endif
