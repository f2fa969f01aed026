/* Executable graphs: instantiating, launching and updating them. */
#include "capture.h"
#include "graph.h"

#include "src/core/memory/handles.h"

#include <stdlib.h>

enum { LIVE = 0x45584543 };

cudaError_t cs_executable_check(const cs_executable *executable) {
  return cs_handle_is_readable(executable) && executable->magic == LIVE
             ? cudaSuccess
             : cs_refuse(cudaErrorInvalidValue, "that is not an executable graph");
}

/* Programs time their graph launches, and expect instantiation to have done the slow part. */
static cudaError_t build_kernels(const cs_graph *graph, cs_device *device) {
  cudaError_t error = cudaSuccess;
  for (size_t i = 0; i < graph->count && !error; i++) {
    const cs_operation *operation = &graph->nodes[i]->operation;
    if (operation->type == cudaGraphNodeTypeKernel)
      error = cs_note_refusal(&operation->launch, cs_launch_prepare(&operation->launch, device));
    for (unsigned g = 0; !error && cs_inner_graph(graph->nodes[i], g); g++)
      error = build_kernels(cs_inner_graph(graph->nodes[i], g), device);
  }
  if (!error)
    cs_graph_fuse(graph, device);
  return error;
}

static cudaError_t instantiate(const cs_graph *graph, cs_graph **result) {
  cs_device *device;
  cs_graph *clone;
  cudaError_t error = cs_device_current(&device);
  if (!error)
    error = cs_graph_clone(graph, &clone);
  if (error)
    return error;
  error = cs_graph_sort(clone);
  if (!error)
    error = build_kernels(clone, device);
  if (error)
    cs_graph_destroy(clone);
  else
    *result = clone;
  return error;
}

cudaError_t cs_executable_create(const cs_graph *graph, unsigned long long flags,
                                 cs_executable **result) {
  cs_executable *executable = malloc(sizeof *executable);
  if (!executable)
    return cudaErrorMemoryAllocation;
  *executable = (cs_executable){.magic = LIVE, .flags = flags};
  cudaError_t error = instantiate(graph, &executable->graph);
  if (error)
    free(executable);
  else
    *result = executable;
  return error;
}

void cs_executable_destroy(cs_executable *executable) {
  cs_graph_destroy(executable->graph);
  explicit_bzero(&executable->magic, sizeof executable->magic);
  free(executable);
}

cudaError_t cs_executable_launch(const cs_executable *executable, cudaStream_t stream) {
  cs_graph *graph = executable->graph;
  for (size_t i = 0;
       i < graph->count && !(executable->flags & cudaGraphInstantiateFlagAutoFreeOnLaunch); i++) {
    const cs_operation *operation = &graph->nodes[i]->operation;
    if (operation->type == cudaGraphNodeTypeMemAlloc && operation->memory->allocated)
      return cs_refuse(cudaErrorInvalidValue,
                       "the memory from the graph's last launch has not been freed");
  }
  return cs_submit(stream, &(cs_operation){.type = cudaGraphNodeTypeGraph, .child = graph},
                   CS_DEFERRED);
}

/* Nodes are paired in the order in which they were added. */
static cudaGraphExecUpdateResultInfo compare(const cs_graph *old, const cs_graph *new) {
  cudaGraphExecUpdateResultInfo info = {.result = cudaGraphExecUpdateSuccess};
  if (old->count != new->count)
    info.result = cudaGraphExecUpdateErrorTopologyChanged;
  for (size_t i = 0; i < new->count && !info.result; i++) {
    const cs_node *before = old->nodes[i];
    cs_node *after = new->nodes[i];
    if (before->dependency_count != after->dependency_count)
      info.result = cudaGraphExecUpdateErrorTopologyChanged;
    for (size_t d = 0; d < after->dependency_count && !info.result; d++)
      if (!cs_node_depends(before, old->nodes[after->dependencies[d]->index]))
        info = (cudaGraphExecUpdateResultInfo){cudaGraphExecUpdateErrorTopologyChanged, after,
                                               after->dependencies[d]};
    if (!info.result && before->operation.type != after->operation.type)
      info.result = cudaGraphExecUpdateErrorNodeTypeChanged;
    if (!info.result && after->operation.type == cudaGraphNodeTypeConditional &&
        (before->operation.conditional.type != after->operation.conditional.type ||
         before->operation.conditional.count != after->operation.conditional.count))
      info.result = cudaGraphExecUpdateErrorParametersChanged;
    for (unsigned g = 0; !info.result && cs_inner_graph(after, g); g++)
      info = compare(cs_inner_graph(before, g), cs_inner_graph(after, g));
    if (info.result && !info.errorNode)
      info.errorNode = after;
  }
  return info;
}

/* The program goes on naming nodes by the graph that it first instantiated. */
static void inherit(cs_graph *updated, const cs_graph *old) {
  for (size_t i = 0; i < old->count; i++) {
    cs_node *node = updated->nodes[i];
    node->origin = old->nodes[i]->origin;
    node->disabled = old->nodes[i]->disabled;
    for (unsigned g = 0; cs_inner_graph(node, g); g++)
      inherit(cs_inner_graph(node, g), cs_inner_graph(old->nodes[i], g));
  }
}

cudaError_t cs_executable_update(cs_executable *executable, const cs_graph *graph,
                                 cudaGraphExecUpdateResultInfo *info) {
  cs_graph *old = executable->graph, *updated;
  *info = compare(old, graph);
  if (info->result)
    return cudaErrorGraphExecUpdateFailure;
  cudaError_t error = instantiate(graph, &updated);
  if (error) {
    info->result = cudaGraphExecUpdateError;
    return error;
  }
  inherit(updated, old);
  executable->graph = updated;
  cs_graph_destroy(old);
  return cudaSuccess;
}

cudaError_t cs_executable_replace(cs_executable *executable, const cs_node *original,
                                  const cs_operation *operation) {
  cs_node *node = cs_graph_find_clone(executable->graph, original);
  if (!node)
    return cs_refuse(cudaErrorInvalidValue, "the node is not in the graph that was instantiated");
  if (operation->type == cudaGraphNodeTypeGraph && node->operation.type == operation->type &&
      compare(node->operation.child, operation->child).result)
    return cs_refuse(cudaErrorInvalidValue, "the child graph has another shape");
  return cs_node_replace(node, operation);
}
