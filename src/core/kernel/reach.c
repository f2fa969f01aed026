/* Host memory that a kernel cannot reach gets its mirror when a kernel is first pointed at it. */
#include "reach.h"

#include "registry.h"
#include "src/core/memory/mirror.h"

static cudaError_t make_twin(cs_device *device, const cs_allocation *registered) {
  if (!device->can.maps_host)
    return cs_refuse(cudaErrorNotSupported, "this device cannot map host memory");
  /* Copies in flight still go to the host's own bytes. */
  cudaError_t error = cs_streams_wait_if_busy(device);
  return error ? error : cs_mirror_add_copy(device, registered);
}

cudaError_t cs_mirror_reach(cs_device *device, void **pointer) {
  if (!cs_adopted_ranges)
    return cudaSuccess;
  const cs_allocation *range = cs_memory_find(*pointer);
  size_t past = 0;
  if (!range && *pointer) {
    past = 1; /* an end pointer */
    range = cs_memory_find((char *)*pointer - past);
  }
  if (!range || range->buffer ||
      (range->kind == CS_MEMORY_REGISTERED && device->can.any_host_address))
    return cudaSuccess;
  char *inside = (char *)*pointer - past;
  cudaError_t error = cudaSuccess;
  if (cs_mirror_existing(device, inside) == inside)
    error = range->kind == CS_MEMORY_REGISTERED
                ? make_twin(device, range)
                : cs_registry_load_variable(device, cs_pointer(range));
  if (!error)
    *pointer = (char *)cs_mirror_existing(device, inside) + past;
  return error;
}
