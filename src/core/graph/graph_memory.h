/* Memory that a graph allocates. It is set aside when the node is made, so that its address is
 * known, and lasts while any node names it or a launch has left it allocated. */
#ifndef CUDASHIM_CORE_GRAPH_MEMORY_H
#define CUDASHIM_CORE_GRAPH_MEMORY_H

#include "src/core/stream/stream.h"

typedef struct cs_graph_memory {
  atomic_int holds;
  atomic_bool allocated;
  cs_device *device;
  unsigned resets; /* the device's count when it was made */
  cs_allocation *allocation;
  cudaMemAllocNodeParams parameters;
} cs_graph_memory;

/* The caller has one hold. */
cudaError_t cs_graph_memory_create(cs_device *device, size_t size, cs_graph_memory **result);
void cs_graph_memory_release(cs_graph_memory *memory);
cudaError_t cs_graph_memory_free(cs_graph_memory *memory);

#endif
