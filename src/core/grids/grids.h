/* Launches that can take several of OpenCL's: cooperative ones, and those of kernels that launch.
 */
#ifndef CUDASHIM_CORE_GRIDS_H
#define CUDASHIM_CORE_GRIDS_H

#include "src/core/kernel/kernel.h"

/* As their namesakes in kernel.h, for a launch of any kind. */
cudaError_t cs_grid_check(const cs_launch *launch, cs_device *device);
cudaError_t cs_grid_run(cs_stream *stream, const cs_launch *launch);

#endif
