/* Running a graph. With one lane, its stream takes the nodes in turn, which keeps every edge and
 * needs no events. Further lanes are branches of the stream. Rows of small kernels go as one
 * launch. */
#include "graph.h"

#include "conditional.h"
#include "src/core/kernel/coherence.h"
#include "src/core/kernel/fusion.h"

#include <stdlib.h>

/* Fewer would not repay a build. */
enum { LEAST_FUSED = 4 };

/* A fused grid's blocks must all be resident, and there is not room for one such in every lane. */
static bool fuses(const cs_node *node, cs_device *device, cs_fusion *fusion) {
  const cs_operation *operation = &node->operation;
  if (node->disabled || operation->type == cudaGraphNodeTypeEmpty)
    return true;
  return operation->type == cudaGraphNodeTypeKernel &&
         (node->graph->lanes == 1 || !node->lane || cs_threads_in(operation->launch.grid) == 1) &&
         cs_fusion_add(fusion, &operation->launch, device);
}

/* Whether nothing comes between these neighbours in the order. */
static bool adjoin(const cs_node *before, const cs_node *node) {
  return node->graph->lanes == 1 ||
         (before->lane == node->lane && !before->awaited && !node->waits);
}

/* Gathers the launches that can be fused from `first` on, and gives the place after them. */
static size_t gather(const cs_graph *graph, size_t first, cs_device *device, cs_fusion *fusion) {
  size_t end = first;
  fusion->key = (cs_fusion_key){0}, fusion->launches = 0;
  while (end < graph->count && (end == first || adjoin(graph->order[end - 1], graph->order[end])) &&
         fuses(graph->order[end], device, fusion))
    end++;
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

/* Runs the node at `place`, with any that are fused with it, and moves past them. */
static cudaError_t run_row(const cs_graph *graph, size_t *place, cs_stream *stream) {
  cs_fusion fusion;
  size_t i = *place;
  *place = gather(graph, i, stream->device, &fusion);
  cudaError_t error =
      fusion.launches >= LEAST_FUSED ? cs_fusion_run(&fusion, stream) : cudaErrorNotReady;
  if (error != cudaErrorNotReady)
    return error;
  for (error = cudaSuccess; i < *place && !error; i++)
    if (!graph->order[i]->disabled)
      error = cs_operation_run(stream, &graph->order[i]->operation, CS_DEFERRED);
  return error;
}

static cudaError_t mark(cs_stream *stream, cl_event *marker) {
  cl_event made;
  cudaError_t error = cs_stream_begin(stream);
  if (!error)
    error = cs_stream_mark(stream, &made, &(uint64_t){0});
  if (!error)
    *marker = made;
  return error;
}

/* `markers` has one for each node that is awaited, and after those one for the graph's start. */
static cudaError_t await_dependencies(const cs_node *node, const cl_event *markers,
                                      cs_stream *lane) {
  cudaError_t error =
      node->dependency_count ? cudaSuccess : cs_stream_await(lane, markers[node->graph->count]);
  for (size_t d = 0; d < node->dependency_count && !error; d++)
    if (node->dependencies[d]->lane != node->lane)
      error = cs_stream_await(lane, markers[node->dependencies[d]->index]);
  return error;
}

static cudaError_t run_in_lanes(const cs_graph *graph, cs_stream *const lanes[CS_LANES]) {
  cl_event *markers = calloc(graph->count + 1, sizeof(cl_event));
  if (!markers)
    return cudaErrorMemoryAllocation;
  cudaError_t error = mark(lanes[0], &markers[graph->count]);
  for (size_t i = 0; i < graph->count && !error;) {
    const cs_node *first = graph->order[i];
    cs_stream *lane = lanes[first->lane];
    if (first->waits)
      error = await_dependencies(first, markers, lane);
    if (!error)
      error = run_row(graph, &i, lane);
    if (!error && graph->order[i - 1]->awaited)
      error = mark(lane, &markers[graph->order[i - 1]->index]);
  }
  for (size_t i = 0; i <= graph->count; i++)
    if (markers[i])
      clReleaseEvent(markers[i]);
  free(markers);
  return error;
}

cudaError_t cs_graph_run_nodes(const cs_graph *graph, cs_stream *stream) {
  cudaError_t error = cudaSuccess;
  cs_stream *lanes[CS_LANES];
  if (graph->lanes > 1 && !stream->device->can.checker && !cs_failure_may_be_ahead(stream) &&
      cs_stream_fork(stream, graph->lanes, lanes)) {
    error = run_in_lanes(graph, lanes);
    cudaError_t last = cs_stream_join(stream, graph->lanes);
    return error ? error : last;
  }
  for (size_t i = 0; i < graph->count && !error;)
    error = run_row(graph, &i, stream);
  return error;
}

cudaError_t cs_graph_run(const cs_graph *graph, cs_stream *stream) {
  cudaError_t error = cs_conditions_reset(graph, stream);
  return error ? error : cs_graph_run_nodes(graph, stream);
}
