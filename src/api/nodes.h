/* Each type of node has parameters of its own. They are turned into an operation, which is then
 * added to a graph, set in a node, or set in an executable graph. */
#ifndef CUDASHIM_API_NODES_H
#define CUDASHIM_API_NODES_H

#include "api.h"
#include "src/core/graph/graph.h"

/* An operation, or why there is none. */
typedef struct {
  cudaError_t error;
  cs_operation operation;
} cs_described;

cs_described cs_kernel_node(const cudaKernelNodeParams *parameters);
cs_described cs_copy_node(const cudaMemcpy3DParms *parameters);
cs_described cs_linear_copy_node(void *dst, const void *src, size_t size, cudaMemcpyKind kind);
cs_described cs_to_symbol_node(const void *symbol, const void *src, size_t size, size_t offset,
                               cudaMemcpyKind kind);
cs_described cs_from_symbol_node(void *dst, const void *symbol, size_t size, size_t offset,
                                 cudaMemcpyKind kind);
cs_described cs_fill_node(const cudaMemsetParams *parameters);
cs_described cs_host_node(const cudaHostNodeParams *parameters);
cs_described cs_child_node(cs_graph *child);
cs_described cs_record_node(cs_event *event);
cs_described cs_wait_node(cs_event *event);
/* For the types that can be set as well as added. */
cs_described cs_tagged_node(const cudaGraphNodeParams *parameters);

/* Whether the operation could run on the current device. */
cudaError_t cs_described_check(const cs_described *node);

#endif
