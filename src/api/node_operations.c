/* The operation that each type of node's parameters describe. */
#include "nodes.h"
#include "src/core/kernel/registry.h"

cs_described cs_kernel_node(const cudaKernelNodeParams *parameters) {
  cs_described node = {.error = cudaErrorInvalidValue};
  if (!parameters)
    return node;
  if (parameters->extra) {
    cs_say("a kernel node's arguments must be given in kernelParams, not in extra");
    return (cs_described){.error = cudaErrorNotSupported};
  }
  node.operation =
      (cs_operation){.type = cudaGraphNodeTypeKernel,
                     .launch = {NULL, parameters->gridDim, parameters->blockDim,
                                parameters->sharedMemBytes, parameters->kernelParams, false}};
  node.error = cs_registry_kernel(parameters->func, &node.operation.launch.kernel);
  return node;
}

cs_described cs_copy_node(const cudaMemcpy3DParms *parameters) {
  cs_described node = {0};
  node.error = cs_box_copy(parameters, &node.operation);
  return node;
}

cs_described cs_linear_copy_node(void *dst, const void *src, size_t size, cudaMemcpyKind kind) {
  return (cs_described){.operation = cs_linear_copy(dst, src, size, kind)};
}

cs_described cs_fill_node(const cudaMemsetParams *parameters) {
  static const uint32_t masks[] = {[1] = 0xff, [2] = 0xffff, [4] = 0xffffffff};
  cs_described node = {.error = cudaErrorInvalidValue};
  unsigned element = parameters ? parameters->elementSize : 0;
  size_t width;
  if (element >= CS_COUNT(masks) || !masks[element] || (uintptr_t)parameters->dst % element ||
      __builtin_mul_overflow(parameters->width, element, &width))
    return node;
  if (parameters->height > 1 && (parameters->pitch < width || parameters->pitch % element))
    return node;
  uint32_t pattern = (parameters->value & masks[element]) * (0xffffffff / masks[element]);
  cs_fill fill = {{parameters->dst, parameters->pitch, 0}, {width, parameters->height, 1}, pattern};
  return (cs_described){
      .operation = {.type = cudaGraphNodeTypeMemset, .fill = fill, .fill_element = element}};
}

cs_described cs_host_node(const cudaHostNodeParams *parameters) {
  if (!parameters)
    return (cs_described){.error = cudaErrorInvalidValue};
  return (cs_described){.operation = {.type = cudaGraphNodeTypeHost, .host = *parameters}};
}

cs_described cs_child_node(cs_graph *child) {
  return (cs_described){.operation = {.type = cudaGraphNodeTypeGraph, .child = child}};
}

cs_described cs_to_symbol_node(const void *symbol, const void *src, size_t size, size_t offset,
                               cudaMemcpyKind kind) {
  cs_described node;
  node.error = cs_copy_to_symbol(symbol, src, size, offset, kind, &node.operation);
  return node;
}

cs_described cs_from_symbol_node(void *dst, const void *symbol, size_t size, size_t offset,
                                 cudaMemcpyKind kind) {
  cs_described node;
  node.error = cs_copy_from_symbol(dst, symbol, size, offset, kind, &node.operation);
  return node;
}

cs_described cs_record_node(cs_event *event) {
  return (cs_described){.operation = {.type = cudaGraphNodeTypeEventRecord, .event = event}};
}

cs_described cs_wait_node(cs_event *event) {
  return (cs_described){.operation = {.type = cudaGraphNodeTypeWaitEvent, .event = event}};
}

cs_described cs_tagged_node(const cudaGraphNodeParams *parameters) {
  const cs_described invalid = {.error = cudaErrorInvalidValue};
  if (!parameters || parameters->reserved0[0] || parameters->reserved0[1] ||
      parameters->reserved0[2] || parameters->reserved2)
    return invalid;
  const cudaKernelNodeParamsV2 *kernel = &parameters->kernel;
  switch (parameters->type) {
  case cudaGraphNodeTypeKernel:
    return cs_kernel_node(&(cudaKernelNodeParams){kernel->func, kernel->gridDim, kernel->blockDim,
                                                  kernel->sharedMemBytes, kernel->kernelParams,
                                                  kernel->extra});
  case cudaGraphNodeTypeMemcpy:
    return parameters->memcpy.flags ? invalid : cs_copy_node(&parameters->memcpy.copyParams);
  case cudaGraphNodeTypeMemset:
    return cs_fill_node(&parameters->memset);
  case cudaGraphNodeTypeHost:
    return cs_host_node(&parameters->host);
  case cudaGraphNodeTypeGraph:
    return cs_child_node(parameters->graph.graph);
  case cudaGraphNodeTypeEmpty:
    return (cs_described){.operation.type = cudaGraphNodeTypeEmpty};
  case cudaGraphNodeTypeWaitEvent:
    return cs_wait_node(parameters->eventWait.event);
  case cudaGraphNodeTypeEventRecord:
    return cs_record_node(parameters->eventRecord.event);
  default:
    return invalid;
  }
}

cudaError_t cs_described_check(const cs_described *node) {
  cs_device *device;
  cudaError_t error = node->error ? node->error : cs_device_current(&device);
  return error ? error : cs_operation_check(&node->operation, device);
}
