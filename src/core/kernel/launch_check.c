/* Whether a launch is one that CUDA would take, and that the device can run. */
#include "route.h"

enum { WARP = 32, MAX_GRID_X = INT_MAX, MAX_GRID_YZ = 65535 };

static size_t threads_in(dim3 block) { return (size_t)block.x * block.y * block.z; }

size_t cs_launch_local_bytes(const cs_launch *launch, const cs_module_argument *argument) {
  size_t warps = (threads_in(launch->block) + WARP - 1) / WARP;
  size_t size = argument->kind == CS_ARG_SCRATCH ? argument->offset + warps * argument->size
                                                 : launch->shared_bytes;
  return size ? size : 1;
}

static cudaError_t check_features(const cs_launch *launch, const cs_device *device) {
  const cs_kernel *kernel = launch->kernel;
  const cs_capabilities *can = &device->can;
  const char *missing = NULL;
  if ((kernel->record.flags & CS_KERNEL_FP64) && !can->fp64)
    missing = "double precision (cl_khr_fp64)";
  else if ((kernel->record.flags & CS_KERNEL_ATOMICS64) && !can->atomics64)
    missing = "64-bit atomics (cl_khr_int64_base_atomics)";
  if (missing) {
    cs_say("%s needs %s, which %s lacks", kernel->display, missing, device->name);
    return cudaErrorNoKernelImageForDevice;
  }
  const cs_route *route = cs_route_choose(
      kernel, device, (const unsigned[]){launch->block.x, launch->block.y, launch->block.z});
  size_t local = kernel->record.shared_bytes + launch->shared_bytes;
  for (uint32_t i = 0;
       cs_kernel_takes(kernel, CS_ARG_SCRATCH) && i < kernel->record.arguments.count; i++)
    if (kernel->arguments[i].kind == CS_ARG_SCRATCH &&
        cs_argument_present(&kernel->arguments[i], can, route))
      local += cs_launch_local_bytes(launch, &kernel->arguments[i]);
  if (cs_kernel_takes(kernel, CS_ARG_DYNAMIC_SHARED))
    local += can->local_overhead;
  if (local > can->local_bytes) {
    cs_say("%s needs %zu bytes of local memory, and %s has %zu", kernel->display, local,
           device->name, can->local_bytes);
    return cudaErrorLaunchOutOfResources;
  }
  return cudaSuccess;
}

cudaError_t cs_launch_check(const cs_launch *launch, const cs_device *device) {
  const cs_capabilities *can = &device->can;
  dim3 grid = launch->grid, block = launch->block;
  if (!grid.x || !grid.y || !grid.z || grid.x > MAX_GRID_X || grid.y > MAX_GRID_YZ ||
      grid.z > MAX_GRID_YZ)
    return cs_refuse(cudaErrorInvalidConfiguration, "the grid is empty or too large");
  if (block.x > can->max_block[0] || block.y > can->max_block[1] || block.z > can->max_block[2] ||
      !threads_in(block) || threads_in(block) > can->max_threads)
    return cs_refuse(cudaErrorInvalidConfiguration, "the block is empty or too large");
  if (threads_in(block) > cs_kernel_max_threads(launch->kernel, device))
    return cs_refuse(cudaErrorInvalidValue, "the block is larger than the kernel's launch bounds");
  size_t most = cs_kernel_max_dynamic_shared(launch->kernel, device);
  if (launch->shared_bytes > most) {
    /* Programs that never check their launches would have been within CUDA's own limit. */
    cs_say("%s asks for %zu bytes of dynamic shared memory, and may have %zu on %s",
           launch->kernel->display, launch->shared_bytes, most, device->name);
    return cudaErrorInvalidValue;
  }
  for (uint32_t i = 0; i < launch->kernel->record.parameters.count; i++)
    if (!launch->arguments || !launch->arguments[i])
      return cs_refuse(cudaErrorInvalidValue, "an argument's address is null");
  return check_features(launch, device);
}
