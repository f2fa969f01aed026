/* Reading and setting the parameters of nodes, in graphs and in executable graphs. */
#include "nodes.h"

/* New parameters leave a kernel node's attributes as they are. */
static cudaError_t check_for(const cs_node *target, cs_described *node) {
  if (cs_node_check(target))
    return cudaErrorInvalidValue;
  if (target->operation.type == cudaGraphNodeTypeKernel &&
      node->operation.type == cudaGraphNodeTypeKernel)
    node->operation.launch.cooperative = target->operation.launch.cooperative;
  return cs_described_check(node);
}

static cudaError_t set(cs_node *target, cs_described node) {
  cudaError_t error = check_for(target, &node);
  return error ? error : cs_node_replace(target, &node.operation);
}

static cudaError_t set_in(cs_executable *executable, const cs_node *target, cs_described node) {
  cudaError_t error =
      cs_executable_check(executable) ? cudaErrorInvalidValue : check_for(target, &node);
  return error ? error : cs_executable_replace(executable, target, &node.operation);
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

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            cudaKernelNodeAttrValue *value) {
  if (!operation_of(node, cudaGraphNodeTypeKernel, value))
    return CS_RESULT(cudaErrorInvalidValue);
  if (attribute == cudaKernelNodeAttributeAccessPolicyWindow)
    value->accessPolicyWindow = node->hints.window;
  else if (attribute == cudaKernelNodeAttributePriority)
    value->priority = node->hints.priority;
  else if (attribute == cudaKernelNodeAttributeCooperative)
    value->cooperative = node->operation.launch.cooperative;
  else if (attribute == cudaKernelNodeAttributeClusterDimension)
    value->clusterDim.x = value->clusterDim.y = value->clusterDim.z = 0;
  else
    return CS_UNSUPPORTED("a kernel node has no such attribute here");
  return CS_RESULT(cudaSuccess);
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            const cudaKernelNodeAttrValue *value) {
  if (!operation_of(node, cudaGraphNodeTypeKernel, value))
    return CS_RESULT(cudaErrorInvalidValue);
  if (attribute == cudaKernelNodeAttributeAccessPolicyWindow)
    node->hints.window = value->accessPolicyWindow;
  else if (attribute == cudaKernelNodeAttributePriority)
    node->hints.priority = value->priority;
  else if (attribute == cudaKernelNodeAttributeCooperative)
    node->operation.launch.cooperative = value->cooperative;
  else
    return CS_UNSUPPORTED("a kernel node has no such attribute here");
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
  return CS_RESULT(set(node, cs_kernel_node(parameters)));
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
                                         const cudaMemcpy3DParms *parameters) {
  return CS_RESULT(set(node, cs_copy_node(parameters)));
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *dst, const void *src,
                                           size_t size, cudaMemcpyKind kind) {
  return CS_RESULT(set(node, cs_linear_copy_node(dst, src, size, kind)));
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams *parameters) {
  return CS_RESULT(set(node, cs_fill_node(parameters)));
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams *parameters) {
  return CS_RESULT(set(node, cs_host_node(parameters)));
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *parameters) {
  return CS_RESULT(set_in(exec, node, cs_kernel_node(parameters)));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms *parameters) {
  return CS_RESULT(set_in(exec, node, cs_copy_node(parameters)));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node,
                                               void *dst, const void *src, size_t size,
                                               cudaMemcpyKind kind) {
  return CS_RESULT(set_in(exec, node, cs_linear_copy_node(dst, src, size, kind)));
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaMemsetParams *parameters) {
  return CS_RESULT(set_in(exec, node, cs_fill_node(parameters)));
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                           const cudaHostNodeParams *parameters) {
  return CS_RESULT(set_in(exec, node, cs_host_node(parameters)));
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  return CS_RESULT(set_in(exec, node, cs_child_node(child)));
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void *symbol,
                                                 const void *src, size_t size, size_t offset,
                                                 cudaMemcpyKind kind) {
  return CS_RESULT(set(node, cs_to_symbol_node(symbol, src, size, offset, kind)));
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *dst,
                                                   const void *symbol, size_t size, size_t offset,
                                                   cudaMemcpyKind kind) {
  return CS_RESULT(set(node, cs_from_symbol_node(dst, symbol, size, offset, kind)));
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return CS_RESULT(set(node, cs_record_node(event)));
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event) {
  const cs_operation *operation = operation_of(node, cudaGraphNodeTypeEventRecord, event);
  if (!operation)
    return CS_RESULT(cudaErrorInvalidValue);
  *event = operation->event;
  return CS_RESULT(cudaSuccess);
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return CS_RESULT(set(node, cs_wait_node(event)));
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
  return CS_RESULT(set_in(exec, node, cs_to_symbol_node(symbol, src, size, offset, kind)));
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                       void *dst, const void *symbol, size_t size,
                                                       size_t offset, cudaMemcpyKind kind) {
  return CS_RESULT(set_in(exec, node, cs_from_symbol_node(dst, symbol, size, offset, kind)));
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaEvent_t event) {
  return CS_RESULT(set_in(exec, node, cs_record_node(event)));
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                               cudaEvent_t event) {
  return CS_RESULT(set_in(exec, node, cs_wait_node(event)));
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams *parameters) {
  return CS_RESULT(set(node, cs_tagged_node(parameters)));
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                       cudaGraphNodeParams *parameters) {
  return CS_RESULT(set_in(exec, node, cs_tagged_node(parameters)));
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
