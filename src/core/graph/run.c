/* Running a graph. One queue takes its nodes in turn, which keeps every edge and needs no events.
 * Rows of small kernels go as one launch. */
#include "graph.h"

#include "conditional.h"
#include "src/core/kernel/fusion.h"

/* Fewer would not repay a build. */
enum { LEAST_FUSED = 4 };

/* Gathers the launches that can be fused from `first` on, and gives the place after them. */
static size_t gather(const cs_graph *graph, size_t first, cs_device *device, cs_fusion *fusion) {
  size_t end = first;
  fusion->key = (cs_fusion_key){0}, fusion->launches = 0;
  for (; end < graph->count; end++) {
    const cs_node *node = graph->order[end];
    if (!node->disabled && node->operation.type != cudaGraphNodeTypeEmpty &&
        (node->operation.type != cudaGraphNodeTypeKernel ||
         !cs_fusion_add(fusion, &node->operation.launch, device)))
      break;
  }
  return end > first ? end : first + 1;
}

void cs_graph_fuse(const cs_graph *graph, cs_device *device) {
  cs_fusion fusion;
  for (size_t i = 0; i < graph->count;) {
    i = gather(graph, i, device, &fusion);
    if (fusion.launches >= LEAST_FUSED)
      cs_fusion_prepare(&fusion, device);
  }
}

cudaError_t cs_graph_run_nodes(const cs_graph *graph, cs_stream *stream) {
  cudaError_t error = cudaSuccess;
  cs_fusion fusion;
  for (size_t i = 0, end; i < graph->count && !error; i = end) {
    end = gather(graph, i, stream->device, &fusion);
    error = fusion.launches >= LEAST_FUSED ? cs_fusion_run(&fusion, stream) : cudaErrorNotReady;
    if (error != cudaErrorNotReady)
      continue;
    for (error = cudaSuccess; i < end && !error; i++)
      if (!graph->order[i]->disabled)
        error = cs_operation_run(stream, &graph->order[i]->operation, CS_DEFERRED);
  }
  return error;
}

cudaError_t cs_graph_run(const cs_graph *graph, cs_stream *stream) {
  cudaError_t error = cs_conditions_reset(graph, stream);
  return error ? error : cs_graph_run_nodes(graph, stream);
}
