/* Whether a launch is one that CUDA would take, and that the device can run. */
#include "module.h"
#include "route.h"
#include "src/core/device/pocl.h"

/* Room for what a thread keeps besides its arrays, and for the driver's own calls. */
enum { SCALAR_BYTES = 4 << 10, DRIVER_FRAME_BYTES = 1 << 20 };
enum { WARP = 32, MAX_GRID_X = INT_MAX, MAX_GRID_YZ = 65535 };

/* How many threads' arrays a route keeps on the stack of the driver's thread that runs a block. */
static size_t stack_rows(const cs_route *route, const cs_launch *launch) {
  return route->traits & CS_ONE_ITEM ? cs_kernel_room(launch)
                                     : cs_round_up(cs_threads_in(launch->block), WARP);
}

/* A frame that does not fit steps over the stack's guard page, into the host's memory. */
static cudaError_t check_stack(const cs_launch *launch, const cs_device *device, size_t rows) {
  const cs_kernel *kernel = launch->kernel;
  size_t each = kernel->record.private_bytes + kernel->record.kept_bytes + SCALAR_BYTES;
  if (kernel->record.flags & CS_KERNEL_STACK)
    each += 2 * device->limits[cudaLimitStackSize] + 2048; /* as in status.cl */
  size_t needed = rows * each + DRIVER_FRAME_BYTES;
  if (!device->can.stack_bytes || needed <= device->can.stack_bytes)
    return cudaSuccess;
  cs_say(
      "%s needs %zu MiB of stack for a block's local arrays, and the threads of %s have %zu MiB%s",
      kernel->display, (needed >> 20) + 1, device->name, device->can.stack_bytes >> 20,
      cs_address_space_is_limited() ? "; a higher `ulimit -v` gives them more" : "");
  return cudaErrorLaunchOutOfResources;
}

static cudaError_t check_features(const cs_launch *launch, const cs_device *device) {
  const cs_kernel *kernel = launch->kernel;
  const cs_capabilities *can = &device->can;
  if (kernel->record.flags & CS_KERNEL_UNSUPPORTED) {
    cs_say("%s cannot be launched: %s", kernel->display,
           cs_image_string(cs_module_image(kernel->module), kernel->record.remark));
    return cudaErrorNoKernelImageForDevice;
  }
  /* The program would choose by the device's capability, among kernels that were compiled out. */
  if (can->architecture < CS_ARCHITECTURE && kernel->record.architecture > can->architecture) {
    cs_say(
        "%s was compiled for __CUDA_ARCH__ %u, but CUDASHIM_ARCH is %u: compile it with that set",
        kernel->display, kernel->record.architecture, can->architecture);
    return cudaErrorNoKernelImageForDevice;
  }
  const char *missing = NULL;
  /* Format 1 has nothing to stand in for these. */
  bool old = kernel->module && cs_module_image(kernel->module)->header.version == 1;
  if ((kernel->record.flags & CS_KERNEL_FP64) && !can->fp64 && old)
    missing = "double precision (cl_khr_fp64)";
  else if ((kernel->record.flags & CS_KERNEL_ATOMICS64) && !can->atomics64 && old)
    missing = "64-bit atomics (cl_khr_int64_base_atomics)";
  else if ((kernel->record.flags & CS_KERNEL_FENCES) && !can->fences)
    missing = "a memory fence of device scope (OpenCL C 2.0 or 3.0)";
  if (missing) {
    cs_say("%s needs %s, which %s lacks", kernel->display, missing, device->name);
    return cudaErrorNoKernelImageForDevice;
  }
  cs_plan plan;
  cudaError_t error = cs_route_choose(launch, device, &plan);
  return error ? error : check_stack(launch, device, stack_rows(plan.route, launch));
}

cudaError_t cs_launch_check(const cs_launch *launch, const cs_device *device) {
  dim3 grid = launch->grid, block = launch->block;
  if (!grid.x || !grid.y || !grid.z || grid.x > MAX_GRID_X || grid.y > MAX_GRID_YZ ||
      grid.z > MAX_GRID_YZ)
    return cs_refuse(cudaErrorInvalidConfiguration, "the grid is empty or too large");
  size_t threads = cs_threads_in(block), bound = launch->kernel->record.max_threads;
  if (block.x > CS_BLOCK_THREADS || block.y > CS_BLOCK_THREADS || block.z > CS_BLOCK_DEPTH ||
      !threads || threads > CS_BLOCK_THREADS)
    return cs_refuse(cudaErrorInvalidConfiguration, "the block is empty or too large");
  if (bound && threads > bound)
    return cs_refuse(cudaErrorInvalidValue, "the block is larger than the kernel's launch bounds");
  size_t most = cs_kernel_max_dynamic_shared(launch->kernel, device);
  /* Programs write CUDA's 48 KiB as a number, which on NVIDIA's driver is just past what we offer.
   */
  bool all_of_it = launch->shared_bytes == most + device->can.local_overhead &&
                   most + launch->kernel->record.shared_bytes == device->can.shared_default;
  if (launch->shared_bytes > most && !all_of_it) {
    cs_say("%s asks for %zu bytes of dynamic shared memory, and may have %zu on %s",
           launch->kernel->display, launch->shared_bytes, most, device->name);
    return cudaErrorInvalidValue;
  }
  for (uint32_t i = 0; i < launch->kernel->record.parameters.count; i++)
    if (!launch->arguments || !launch->arguments[i])
      return cs_refuse(cudaErrorInvalidValue, "an argument's address is null");
  return check_features(launch, device);
}
