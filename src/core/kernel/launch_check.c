/* Whether a launch is one that CUDA would take, and that the device can run. */
#include "module.h"
#include "route.h"
#include "src/core/device/pocl.h"

/* Room for what a thread keeps besides its arrays, and for the driver's own calls. */
enum { SCALAR_BYTES = 4 << 10, DRIVER_FRAME_BYTES = 1 << 20 };
enum { WARP = 32, MOST_THREADS = 1024, MAX_GRID_X = INT_MAX, MAX_GRID_YZ = 65535 };

static size_t threads_in(dim3 block) { return (size_t)block.x * block.y * block.z; }

size_t cs_launch_local_bytes(const cs_launch *launch, const cs_module_argument *argument) {
  size_t warps = (threads_in(launch->block) + WARP - 1) / WARP;
  size_t size = argument->offset +
                (argument->kind == CS_ARG_SCRATCH ? warps * argument->size : launch->shared_bytes);
  return size ? size : 1;
}

static cudaError_t check_local_memory(const cs_launch *launch, const cs_device *device,
                                      const cs_route *route) {
  const cs_kernel *kernel = launch->kernel;
  const cs_capabilities *can = &device->can;
  size_t local = kernel->record.shared_bytes;
  bool has_any =
      cs_kernel_takes(kernel, CS_ARG_SCRATCH) || cs_kernel_takes(kernel, CS_ARG_DYNAMIC_SHARED);
  for (uint32_t i = 0; has_any && i < kernel->record.arguments.count; i++) {
    const cs_module_argument *argument = &kernel->arguments[i];
    if ((argument->kind == CS_ARG_SCRATCH || argument->kind == CS_ARG_DYNAMIC_SHARED) &&
        cs_argument_present(argument, can, route))
      local += cs_launch_local_bytes(launch, argument);
  }
  if (cs_kernel_takes(kernel, CS_ARG_DYNAMIC_SHARED))
    local += can->local_overhead;
  if (local > can->local_bytes) {
    cs_say("%s needs %zu bytes of local memory, and %s has %zu", kernel->display, local,
           device->name, can->local_bytes);
    return cudaErrorLaunchOutOfResources;
  }
  return cudaSuccess;
}

/* How many threads' arrays a route keeps on the stack of the driver's thread that runs a block. */
static size_t stack_rows(const cs_route *route, dim3 block) {
  return route->traits & CS_ANY_SHAPE ? MOST_THREADS : (threads_in(block) + WARP - 1) / WARP * WARP;
}

/* A frame that does not fit steps over the stack's guard page, into the host's memory. */
static cudaError_t check_stack(const cs_launch *launch, const cs_device *device, size_t rows) {
  const cs_kernel *kernel = launch->kernel;
  size_t each = kernel->record.private_bytes + SCALAR_BYTES;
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
  cudaError_t error = check_local_memory(launch, device, route);
  return error || !route ? error : check_stack(launch, device, stack_rows(route, launch->block));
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
