#include "grids.h"

#include "job.h"
#include "src/core/kernel/occupancy.h"

static cudaError_t check_residence(const cs_launch *launch, cs_device *device) {
  if (launch->kernel->record.flags & CS_KERNEL_LAUNCHES)
    return cs_refuse(cudaErrorNotSupported, "a cooperative kernel cannot launch others");
  dim3 grid = launch->grid;
  int each;
  cudaError_t error = cs_resident_blocks(launch, device, &each);
  if (!error && (uint64_t)grid.x * grid.y * grid.z > (uint64_t)each * device->can.processors)
    return cs_refuse(cudaErrorCooperativeLaunchTooLarge, "its blocks cannot all be resident");
  return error;
}

cudaError_t cs_grid_check(const cs_launch *launch, cs_device *device) {
  cudaError_t error = cs_launch_check(launch, device);
  return error || !launch->cooperative ? error : check_residence(launch, device);
}

cudaError_t cs_grid_run(cs_stream *stream, const cs_launch *launch) {
  uint32_t flags = launch->kernel->record.flags;
  if (!launch->cooperative && !(flags & CS_KERNEL_LAUNCHES))
    return cs_launch_run(stream, launch);
  cudaError_t error = cs_grid_check(launch, stream->device);
  if (error)
    return error;
  return flags & CS_KERNEL_LAUNCHES     ? cs_nested_run(stream, launch)
         : flags & CS_KERNEL_COOPERATES ? cs_cooperative_run(stream, launch)
                                        : cs_launch_run(stream, launch);
}
