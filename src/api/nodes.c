/* Adding nodes to graphs, and reading and setting their parameters. Each type's parameters are
 * turned into an operation, which one of three functions then adds, sets, or sets in an executable
 * graph. */
#include "api.h"
#include "src/core/graph.h"
#include "src/core/registry.h"

/* An operation, or why there is none. */
typedef struct {
  cudaError_t error;
  cs_operation operation;
} described;

static described kernel_node(const cudaKernelNodeParams *parameters) {
  described node = {.error = cudaErrorInvalidValue};
  if (!parameters)
    return node;
  if (parameters->extra) {
    cs_say("a kernel node's arguments must be given in kernelParams, not in extra");
    return (described){.error = cudaErrorNotSupported};
  }
  node.operation = (cs_operation){.type = cudaGraphNodeTypeKernel,
                                  .launch = {NULL, parameters->gridDim, parameters->blockDim,
                                             parameters->sharedMemBytes, parameters->kernelParams}};
  node.error = cs_registry_kernel(parameters->func, &node.operation.launch.kernel);
  return node;
}

static described copy_node(const cudaMemcpy3DParms *parameters) {
  described node = {0};
  node.error = cs_box_copy(parameters, &node.operation);
  return node;
}

static described linear_copy_node(void *dst, const void *src, size_t size, cudaMemcpyKind kind) {
  return (described){.operation = cs_linear_copy(dst, src, size, kind)};
}

static described fill_node(const cudaMemsetParams *parameters) {
  static const uint32_t masks[] = {[1] = 0xff, [2] = 0xffff, [4] = 0xffffffff};
  described node = {.error = cudaErrorInvalidValue};
  unsigned element = parameters ? parameters->elementSize : 0;
  size_t width;
  if (element >= CS_COUNT(masks) || !masks[element] || (uintptr_t)parameters->dst % element ||
      __builtin_mul_overflow(parameters->width, element, &width))
    return node;
  if (parameters->height > 1 && (parameters->pitch < width || parameters->pitch % element))
    return node;
  uint32_t pattern = (parameters->value & masks[element]) * (0xffffffff / masks[element]);
  cs_fill fill = {{parameters->dst, parameters->pitch, 0}, {width, parameters->height, 1}, pattern};
  return (described){
      .operation = {.type = cudaGraphNodeTypeMemset, .fill = fill, .fill_element = element}};
}

static described host_node(const cudaHostNodeParams *parameters) {
  if (!parameters)
    return (described){.error = cudaErrorInvalidValue};
  return (described){.operation = {.type = cudaGraphNodeTypeHost, .host = *parameters}};
}

static described child_node(cs_graph *child) {
  return (described){.operation = {.type = cudaGraphNodeTypeGraph, .child = child}};
}

static described to_symbol_node(const void *symbol, const void *src, size_t size, size_t offset,
                                cudaMemcpyKind kind) {
  described node;
  node.error = cs_copy_to_symbol(symbol, src, size, offset, kind, &node.operation);
  return node;
}

static described from_symbol_node(void *dst, const void *symbol, size_t size, size_t offset,
                                  cudaMemcpyKind kind) {
  described node;
  node.error = cs_copy_from_symbol(dst, symbol, size, offset, kind, &node.operation);
  return node;
}

static described record_node(cs_event *event) {
  return (described){.operation = {.type = cudaGraphNodeTypeEventRecord, .event = event}};
}

static described wait_node(cs_event *event) {
  return (described){.operation = {.type = cudaGraphNodeTypeWaitEvent, .event = event}};
}

static cudaError_t check(const described *node) {
  cs_device *device;
  cudaError_t error = node->error ? node->error : cs_device_current(&device);
  return error ? error : cs_operation_check(&node->operation, device);
}

static cudaError_t add(cudaGraphNode_t *result, cs_graph *graph,
                       const cudaGraphNode_t *dependencies, size_t count, described node) {
  if (!result || cs_graph_check(graph) || cs_nodes_check(graph, dependencies, count))
    return cudaErrorInvalidValue;
  cudaError_t error = check(&node);
  return error ? error : cs_graph_add(graph, dependencies, count, &node.operation, result);
}

static cudaError_t set(cs_node *target, described node) {
  cudaError_t error = cs_node_check(target) ? cudaErrorInvalidValue : check(&node);
  return error ? error : cs_node_replace(target, &node.operation);
}

static cudaError_t set_in(cs_executable *executable, const cs_node *target, described node) {
  cudaError_t error = cs_executable_check(executable) || cs_node_check(target)
                          ? cudaErrorInvalidValue
                          : check(&node);
  return error ? error : cs_executable_replace(executable, target, &node.operation);
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                  const cudaGraphNode_t *dependencies, size_t count) {
  return CS_RESULT(
      add(node, graph, dependencies, count, (described){.operation.type = cudaGraphNodeTypeEmpty}));
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t count,
                                   const cudaKernelNodeParams *parameters) {
  return CS_RESULT(add(node, graph, dependencies, count, kernel_node(parameters)));
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t count,
                                   const cudaMemcpy3DParms *parameters) {
  return CS_RESULT(add(node, graph, dependencies, count, copy_node(parameters)));
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *dependencies, size_t count, void *dst,
                                     const void *src, size_t size, cudaMemcpyKind kind) {
  return CS_RESULT(add(node, graph, dependencies, count, linear_copy_node(dst, src, size, kind)));
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                           const cudaGraphNode_t *dependencies, size_t count,
                                           const void *symbol, const void *src, size_t size,
                                           size_t offset, cudaMemcpyKind kind) {
  described copy = to_symbol_node(symbol, src, size, offset, kind);
  return CS_RESULT(add(node, graph, dependencies, count, copy));
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                             const cudaGraphNode_t *dependencies, size_t count,
                                             void *dst, const void *symbol, size_t size,
                                             size_t offset, cudaMemcpyKind kind) {
  described copy = from_symbol_node(dst, symbol, size, offset, kind);
  return CS_RESULT(add(node, graph, dependencies, count, copy));
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t count,
                                   const cudaMemsetParams *parameters) {
  return CS_RESULT(add(node, graph, dependencies, count, fill_node(parameters)));
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                 const cudaGraphNode_t *dependencies, size_t count,
                                 const cudaHostNodeParams *parameters) {
  return CS_RESULT(add(node, graph, dependencies, count, host_node(parameters)));
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                       const cudaGraphNode_t *dependencies, size_t count,
                                       cudaGraph_t child) {
  return CS_RESULT(add(node, graph, dependencies, count, child_node(child)));
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                        const cudaGraphNode_t *dependencies, size_t count,
                                        cudaEvent_t event) {
  return CS_RESULT(add(node, graph, dependencies, count, record_node(event)));
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                      const cudaGraphNode_t *dependencies, size_t count,
                                      cudaEvent_t event) {
  return CS_RESULT(add(node, graph, dependencies, count, wait_node(event)));
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *dependencies, size_t count,
                                     cudaMemAllocNodeParams *parameters) {
  if (!parameters || !parameters->bytesize ||
      parameters->poolProps.location.type != cudaMemLocationTypeDevice)
    return CS_RESULT(cudaErrorInvalidValue);
  cs_device *device;
  described allocation = {.operation.type = cudaGraphNodeTypeMemAlloc};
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
  described release = {
      .operation = {.type = cudaGraphNodeTypeMemFree, .memory = allocation->graph_memory}};
  return CS_RESULT(add(node, graph, dependencies, count, release));
}

/* Null unless the node is of this type and there is somewhere to put the answer. */
static const cs_operation *operation_of(const cs_node *node, cudaGraphNodeType type,
                                        const void *output) {
  return output && !cs_node_check(node) && node->operation.type == type ? &node->operation : NULL;
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams *parameters) {
  const cs_operation *operation = operation_of(node, cudaGraphNodeTypeKernel, parameters);
  if (!operation)
    return CS_RESULT(cudaErrorInvalidValue);
  const cs_launch *launch = &operation->launch;
  *parameters =
      (cudaKernelNodeParams){(void *)launch->kernel->handle, launch->grid,      launch->block,
                             launch->shared_bytes,           launch->arguments, NULL};
  return CS_RESULT(cudaSuccess);
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms *parameters) {
  const cs_operation *operation = operation_of(node, cudaGraphNodeTypeMemcpy, parameters);
  if (!operation)
    return CS_RESULT(cudaErrorInvalidValue);
  const cs_copy *copy = &operation->copy;
  cudaExtent extent = copy->extent;
  *parameters = operation->copy_parameters;
  if (!parameters->srcArray && !parameters->srcPtr.ptr)
    *parameters = (cudaMemcpy3DParms){
        .srcPtr = {copy->from.start, copy->from.pitch, extent.width, extent.height},
        .dstPtr = {copy->to.start, copy->to.pitch, extent.width, extent.height},
        .extent = extent,
        .kind = copy->kind};
  return CS_RESULT(cudaSuccess);
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams *parameters) {
  const cs_operation *operation = operation_of(node, cudaGraphNodeTypeMemset, parameters);
  if (!operation)
    return CS_RESULT(cudaErrorInvalidValue);
  const cs_fill *fill = &operation->fill;
  unsigned element = operation->fill_element;
  if (fill->extent.depth > 1)
    return CS_UNSUPPORTED("cudaMemsetParams cannot describe a captured three-dimensional fill");
  *parameters = (cudaMemsetParams){fill->to.start,
                                   fill->to.pitch,
                                   fill->pattern >> (32 - 8 * element),
                                   element,
                                   fill->extent.width / element,
                                   fill->extent.height};
  return CS_RESULT(cudaSuccess);
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams *parameters) {
  const cs_operation *operation = operation_of(node, cudaGraphNodeTypeHost, parameters);
  if (!operation)
    return CS_RESULT(cudaErrorInvalidValue);
  *parameters = operation->host;
  return CS_RESULT(cudaSuccess);
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *child) {
  const cs_operation *operation = operation_of(node, cudaGraphNodeTypeGraph, child);
  if (!operation)
    return CS_RESULT(cudaErrorInvalidValue);
  *child = operation->child;
  return CS_RESULT(cudaSuccess);
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node,
                                           cudaMemAllocNodeParams *parameters) {
  const cs_operation *operation = operation_of(node, cudaGraphNodeTypeMemAlloc, parameters);
  if (!operation)
    return CS_RESULT(cudaErrorInvalidValue);
  *parameters = operation->memory->parameters;
  return CS_RESULT(cudaSuccess);
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void *pointer) {
  const cs_operation *operation = operation_of(node, cudaGraphNodeTypeMemFree, pointer);
  if (!operation)
    return CS_RESULT(cudaErrorInvalidValue);
  *(void **)pointer = operation->memory->parameters.dptr;
  return CS_RESULT(cudaSuccess);
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const cudaKernelNodeParams *parameters) {
  return CS_RESULT(set(node, kernel_node(parameters)));
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
                                         const cudaMemcpy3DParms *parameters) {
  return CS_RESULT(set(node, copy_node(parameters)));
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *dst, const void *src,
                                           size_t size, cudaMemcpyKind kind) {
  return CS_RESULT(set(node, linear_copy_node(dst, src, size, kind)));
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams *parameters) {
  return CS_RESULT(set(node, fill_node(parameters)));
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams *parameters) {
  return CS_RESULT(set(node, host_node(parameters)));
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *parameters) {
  return CS_RESULT(set_in(exec, node, kernel_node(parameters)));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms *parameters) {
  return CS_RESULT(set_in(exec, node, copy_node(parameters)));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node,
                                               void *dst, const void *src, size_t size,
                                               cudaMemcpyKind kind) {
  return CS_RESULT(set_in(exec, node, linear_copy_node(dst, src, size, kind)));
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaMemsetParams *parameters) {
  return CS_RESULT(set_in(exec, node, fill_node(parameters)));
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                           const cudaHostNodeParams *parameters) {
  return CS_RESULT(set_in(exec, node, host_node(parameters)));
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  return CS_RESULT(set_in(exec, node, child_node(child)));
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void *symbol,
                                                 const void *src, size_t size, size_t offset,
                                                 cudaMemcpyKind kind) {
  return CS_RESULT(set(node, to_symbol_node(symbol, src, size, offset, kind)));
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *dst,
                                                   const void *symbol, size_t size, size_t offset,
                                                   cudaMemcpyKind kind) {
  return CS_RESULT(set(node, from_symbol_node(dst, symbol, size, offset, kind)));
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return CS_RESULT(set(node, record_node(event)));
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event) {
  const cs_operation *operation = operation_of(node, cudaGraphNodeTypeEventRecord, event);
  if (!operation)
    return CS_RESULT(cudaErrorInvalidValue);
  *event = operation->event;
  return CS_RESULT(cudaSuccess);
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return CS_RESULT(set(node, wait_node(event)));
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event) {
  const cs_operation *operation = operation_of(node, cudaGraphNodeTypeWaitEvent, event);
  if (!operation)
    return CS_RESULT(cudaErrorInvalidValue);
  *event = operation->event;
  return CS_RESULT(cudaSuccess);
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                     const void *symbol, const void *src,
                                                     size_t size, size_t offset,
                                                     cudaMemcpyKind kind) {
  return CS_RESULT(set_in(exec, node, to_symbol_node(symbol, src, size, offset, kind)));
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                       void *dst, const void *symbol, size_t size,
                                                       size_t offset, cudaMemcpyKind kind) {
  return CS_RESULT(set_in(exec, node, from_symbol_node(dst, symbol, size, offset, kind)));
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaEvent_t event) {
  return CS_RESULT(set_in(exec, node, record_node(event)));
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                               cudaEvent_t event) {
  return CS_RESULT(set_in(exec, node, wait_node(event)));
}

/* Only kernels, copies and fills can be switched off. */
static cs_node *switchable(const cs_executable *executable, const cs_node *original) {
  if (cs_executable_check(executable) || cs_node_check(original) ||
      original->operation.type > cudaGraphNodeTypeMemset)
    return NULL;
  return cs_graph_find_clone(executable->graph, original);
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned enabled) {
  cs_node *clone = switchable(exec, node);
  if (clone)
    clone->disabled = !enabled;
  return CS_RESULT(clone ? cudaSuccess : cudaErrorInvalidValue);
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned *enabled) {
  const cs_node *clone = enabled ? switchable(exec, node) : NULL;
  if (clone)
    *enabled = !clone->disabled;
  return CS_RESULT(clone ? cudaSuccess : cudaErrorInvalidValue);
}
