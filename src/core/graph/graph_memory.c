#include "graph_memory.h"

#include "src/core/stream/pool.h"

#include <stdlib.h>

cudaError_t cs_graph_memory_create(cs_device *device, size_t size, cs_graph_memory **result) {
  cs_graph_memory *memory = malloc(sizeof *memory);
  if (!memory)
    return cudaErrorMemoryAllocation;
  *memory = (cs_graph_memory){.holds = 1, .device = device, .resets = device->resets};
  cudaError_t error =
      cs_allocate_or_wait_for_frees(device, CS_MEMORY_DEVICE, size, &memory->allocation);
  if (error) {
    free(memory);
    return error;
  }
  memory->allocation->graph_memory = memory;
  cs_pool_account(cs_pool_for_graphs(device), memory->allocation);
  memory->parameters = (cudaMemAllocNodeParams){
      .poolProps = {.allocType = cudaMemAllocationTypePinned,
                    .location = {cudaMemLocationTypeDevice, device->index}},
      .bytesize = size,
      .dptr = cs_pointer(memory->allocation)};
  *result = memory;
  return cudaSuccess;
}

void cs_graph_memory_release(cs_graph_memory *memory) {
  if (--memory->holds)
    return;
  if (memory->resets == memory->device->resets && !cs_streams_wait_all(memory->device))
    cs_memory_release(memory->allocation);
  else if (memory->resets == memory->device->resets)
    memory->allocation->graph_memory = NULL;
  free(memory);
}

cudaError_t cs_graph_memory_free(cs_graph_memory *memory) {
  if (!atomic_exchange(&memory->allocated, false))
    return cs_refuse(cudaErrorInvalidValue, "the graph's memory is not allocated");
  cs_graph_memory_release(memory);
  return cudaSuccess;
}
