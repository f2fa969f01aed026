#include "occupancy.h"

#include "twin.h"

enum { WARP = 32, SCHEDULERS = 4, REGISTER_GRANULE = 8, SHARED_GRANULE = 128 };
/* Most drivers do not tell a kernel's registers. This many never limit occupancy. */
enum { ASSUMED_REGISTERS = 32 };

cudaFuncAttributes cs_kernel_attributes(const cs_kernel *kernel, const cs_device *device) {
  const cs_kernel_state *state = &kernel->states[device->index];
  int version =
      (int)(kernel->record.architecture ? kernel->record.architecture : device->can.architecture) /
      10;
  return (cudaFuncAttributes){.sharedSizeBytes = kernel->record.shared_bytes,
                              .localSizeBytes = kernel->record.private_bytes,
                              .maxThreadsPerBlock = (int)cs_kernel_max_threads(kernel, device),
                              .numRegs = state->registers ? state->registers : ASSUMED_REGISTERS,
                              .ptxVersion = version,
                              .binaryVersion = version,
                              .maxDynamicSharedSizeBytes =
                                  (int)cs_kernel_max_dynamic_shared(kernel, device),
                              .preferredShmemCarveout = state->carveout};
}

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

static size_t warps_of(const cs_launch *launch) {
  return (cs_threads_in(launch->block) + WARP - 1) / WARP;
}

int cs_blocks_that_fit(const cs_launch *launch, const cs_device *device) {
  const cs_kernel *kernel = launch->kernel;
  const cs_capabilities *can = &device->can;
  if (cs_threads_in(launch->block) > cs_kernel_max_threads(kernel, device) ||
      launch->shared_bytes > cs_kernel_max_dynamic_shared(kernel, device))
    return 0;
  size_t blocks = smaller(can->processor_threads / WARP / warps_of(launch), can->processor_blocks);
  size_t shared = kernel->record.shared_bytes + launch->shared_bytes;
  if (can->shared_reserved)
    shared = cs_round_up(shared + can->local_overhead + can->shared_reserved, SHARED_GRANULE);
  return (int)(shared ? smaller(blocks, can->shared_processor / shared) : blocks);
}

cudaError_t cs_resident_blocks(const cs_launch *launch, cs_device *device, int *blocks) {
  const cs_capabilities *can = &device->can;
  cs_launch built = *launch;
  bool cooperates = launch->kernel->record.flags & CS_KERNEL_COOPERATES;
  *blocks = cs_blocks_that_fit(launch, device);
  /* A core runs one block to its end, but only a kernel that polls can tell. Programs divide the
   * count among heads or rows, and with so few would divide by zero. */
  if (can->cpu && launch->kernel->record.flags & CS_KERNEL_POLLS && !cooperates && *blocks)
    *blocks = 1;
  if (!can->tells_registers || !*blocks || !launch->kernel->module ||
      launch->kernel->record.flags & CS_KERNEL_UNSUPPORTED)
    return cudaSuccess;
  cudaError_t error =
      cooperates ? cs_launch_of_twin(launch, device, CS_TWIN_RESIDENT, &built) : cudaSuccess;
  int registers;
  if (!error)
    error = cs_launch_registers(&built, device, &registers);
  if (error || !registers)
    return error;
  launch->kernel->states[device->index].registers = registers;
  size_t warps =
      CS_PROCESSOR_REGISTERS / SCHEDULERS / WARP / cs_round_up(registers, REGISTER_GRANULE);
  size_t most = warps * SCHEDULERS / warps_of(launch);
  /* A block that a general build is too large for gets a build of its own. */
  *blocks = (int)smaller(*blocks, most ? most : 1);
  return cudaSuccess;
}
