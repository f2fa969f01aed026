/* Adding nodes to graphs. */
#include "nodes.h"

#include "src/core/graph/conditional.h"

static bool can_add(const cudaGraphNode_t *result, const cs_graph *graph,
                    const cudaGraphNode_t *dependencies, size_t count) {
  return result && !cs_graph_check(graph) && !cs_nodes_check(graph, dependencies, count);
}

static cudaError_t add(cudaGraphNode_t *result, cs_graph *graph,
                       const cudaGraphNode_t *dependencies, size_t count, cs_described node) {
  if (!can_add(result, graph, dependencies, count))
    return cudaErrorInvalidValue;
  cudaError_t error = cs_described_check(&node);
  return error ? error : cs_graph_add(graph, dependencies, count, &node.operation, result);
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                  const cudaGraphNode_t *dependencies, size_t count) {
  return CS_RESULT(add(node, graph, dependencies, count,
                       (cs_described){.operation.type = cudaGraphNodeTypeEmpty}));
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t count,
                                   const cudaKernelNodeParams *parameters) {
  return CS_RESULT(add(node, graph, dependencies, count, cs_kernel_node(parameters)));
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t count,
                                   const cudaMemcpy3DParms *parameters) {
  return CS_RESULT(add(node, graph, dependencies, count, cs_copy_node(parameters)));
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *dependencies, size_t count, void *dst,
                                     const void *src, size_t size, cudaMemcpyKind kind) {
  return CS_RESULT(
      add(node, graph, dependencies, count, cs_linear_copy_node(dst, src, size, kind)));
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                           const cudaGraphNode_t *dependencies, size_t count,
                                           const void *symbol, const void *src, size_t size,
                                           size_t offset, cudaMemcpyKind kind) {
  cs_described copy = cs_to_symbol_node(symbol, src, size, offset, kind);
  return CS_RESULT(add(node, graph, dependencies, count, copy));
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                             const cudaGraphNode_t *dependencies, size_t count,
                                             void *dst, const void *symbol, size_t size,
                                             size_t offset, cudaMemcpyKind kind) {
  cs_described copy = cs_from_symbol_node(dst, symbol, size, offset, kind);
  return CS_RESULT(add(node, graph, dependencies, count, copy));
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t count,
                                   const cudaMemsetParams *parameters) {
  return CS_RESULT(add(node, graph, dependencies, count, cs_fill_node(parameters)));
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                 const cudaGraphNode_t *dependencies, size_t count,
                                 const cudaHostNodeParams *parameters) {
  return CS_RESULT(add(node, graph, dependencies, count, cs_host_node(parameters)));
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                       const cudaGraphNode_t *dependencies, size_t count,
                                       cudaGraph_t child) {
  return CS_RESULT(add(node, graph, dependencies, count, cs_child_node(child)));
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                        const cudaGraphNode_t *dependencies, size_t count,
                                        cudaEvent_t event) {
  return CS_RESULT(add(node, graph, dependencies, count, cs_record_node(event)));
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                      const cudaGraphNode_t *dependencies, size_t count,
                                      cudaEvent_t event) {
  return CS_RESULT(add(node, graph, dependencies, count, cs_wait_node(event)));
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *dependencies, size_t count,
                                     cudaMemAllocNodeParams *parameters) {
  if (!parameters || !parameters->bytesize ||
      parameters->poolProps.location.type != cudaMemLocationTypeDevice)
    return CS_RESULT(cudaErrorInvalidValue);
  cs_device *device;
  cs_described allocation = {.operation.type = cudaGraphNodeTypeMemAlloc};
  cudaError_t error = cs_device_get(parameters->poolProps.location.id, &device);
  if (!error)
    error = cs_device_use(device);
  if (!error)
    error = cs_graph_memory_create(device, parameters->bytesize, &allocation.operation.memory);
  if (error)
    return CS_RESULT(error);
  error = add(node, graph, dependencies, count, allocation);
  if (!error)
    parameters->dptr = allocation.operation.memory->parameters.dptr;
  cs_graph_memory_release(allocation.operation.memory);
  return CS_RESULT(error);
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                    const cudaGraphNode_t *dependencies, size_t count,
                                    void *pointer) {
  const cs_allocation *allocation = cs_freeable(pointer);
  if (!allocation || !allocation->graph_memory)
    return CS_RESULT(
        cs_refuse(cudaErrorInvalidValue, "a graph can only free memory that a graph allocated"));
  cs_described release = {
      .operation = {.type = cudaGraphNodeTypeMemFree, .memory = allocation->graph_memory}};
  return CS_RESULT(add(node, graph, dependencies, count, release));
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle, cudaGraph_t graph,
                                             unsigned defaultValue, unsigned flags) {
  if (!handle || flags > cudaGraphCondAssignDefault || cs_graph_check(graph))
    return CS_RESULT(cudaErrorInvalidValue);
  cs_device *device;
  cudaError_t error = cs_device_current(&device);
  return CS_RESULT(error ? error : cs_condition_create(graph, device, defaultValue, flags, handle));
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
                             const cudaGraphNode_t *dependencies, size_t count,
                             cudaGraphNodeParams *parameters) {
  if (!parameters || !can_add(node, graph, dependencies, count))
    return CS_RESULT(cudaErrorInvalidValue);
  switch (parameters->type) {
  case cudaGraphNodeTypeMemAlloc:
    return cudaGraphAddMemAllocNode(node, graph, dependencies, count, &parameters->alloc);
  case cudaGraphNodeTypeMemFree:
    return cudaGraphAddMemFreeNode(node, graph, dependencies, count, parameters->free.dptr);
  case cudaGraphNodeTypeConditional:
    return CS_RESULT(
        cs_conditional_add(graph, dependencies, count, &parameters->conditional, node));
  default:
    return CS_RESULT(add(node, graph, dependencies, count, cs_tagged_node(parameters)));
  }
}

/* Edge data can only loosen an edge, so a full dependency honours it. */
cudaError_t cudaGraphAddNode_v2(cudaGraphNode_t *node, cudaGraph_t graph,
                                const cudaGraphNode_t *dependencies, const cudaGraphEdgeData *edges,
                                size_t count, cudaGraphNodeParams *parameters) {
  (void)edges;
  return cudaGraphAddNode(node, graph, dependencies, count, parameters);
}
