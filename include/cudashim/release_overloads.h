/* The signatures of CUDA releases other than 12, as C++ overloads of the C functions. */
#ifndef CUDASHIM_RELEASE_OVERLOADS_H
#define CUDASHIM_RELEASE_OVERLOADS_H

#include <cuda_runtime_shim.h>

/* Old code includes CUDA's headers inside extern "C". */
extern "C++" {

/* CUDA 11's signatures. */

static inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                                               cudaGraphNode_t *errorNode, char *log,
                                               size_t logSize) {
  if (errorNode)
    *errorNode = 0;
  if (log && logSize)
    *log = 0;
  return ::cudaGraphInstantiateWithFlags(exec, graph, 0);
}

static inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                              cudaGraphNode_t *errorNode,
                                              cudaGraphExecUpdateResult *result) {
  cudaGraphExecUpdateResultInfo info = {cudaGraphExecUpdateError, 0, 0};
  cudaError_t error = ::cudaGraphExecUpdate(exec, graph, &info);
  if (errorNode)
    *errorNode = info.errorNode;
  if (result)
    *result = info.result;
  return error;
}

/* CUDA 13's signatures. Edge data can only loosen an edge, so a full dependency honours it. */

static inline cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size,
                                               cudaMemLocation location, unsigned flags,
                                               cudaStream_t stream = 0) {
  return ::cudaMemPrefetchAsync_v2(pointer, size, location, flags, stream);
}

static inline cudaError_t cudaMemAdvise(const void *pointer, size_t size, cudaMemoryAdvise advice,
                                        cudaMemLocation location) {
  return ::cudaMemAdvise_v2(pointer, size, advice, location);
}

static inline cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                           const cudaGraphNode_t *dependencies,
                                           const cudaGraphEdgeData *edges, size_t count,
                                           cudaGraphNodeParams *parameters) {
  return ::cudaGraphAddNode_v2(node, graph, dependencies, edges, count, parameters);
}

static inline cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                                   const cudaGraphNode_t *to,
                                                   const cudaGraphEdgeData *, size_t count) {
  return ::cudaGraphAddDependencies(graph, from, to, count);
}

static inline cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph,
                                                      const cudaGraphNode_t *from,
                                                      const cudaGraphNode_t *to,
                                                      const cudaGraphEdgeData *, size_t count) {
  return ::cudaGraphRemoveDependencies(graph, from, to, count);
}

static inline cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream,
                                                              cudaGraphNode_t *dependencies,
                                                              const cudaGraphEdgeData *,
                                                              size_t count, unsigned flags) {
  return ::cudaStreamUpdateCaptureDependencies(stream, dependencies, count, flags);
}

static inline cudaError_t __cudashimPlainEdges(cudaError_t error, cudaGraphEdgeData *edges,
                                               const size_t *count) {
  for (size_t i = 0; error == cudaSuccess && edges && i < *count; i++)
    edges[i] = cudaGraphEdgeData();
  return error;
}

static inline cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from,
                                            cudaGraphNode_t *to, cudaGraphEdgeData *edges,
                                            size_t *count) {
  return __cudashimPlainEdges(::cudaGraphGetEdges(graph, from, to, count), edges, count);
}

static inline cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                                       cudaGraphEdgeData *edges, size_t *count) {
  return __cudashimPlainEdges(::cudaGraphNodeGetDependencies(node, nodes, count), edges, count);
}

static inline cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node,
                                                         cudaGraphNode_t *nodes,
                                                         cudaGraphEdgeData *edges, size_t *count) {
  return __cudashimPlainEdges(::cudaGraphNodeGetDependentNodes(node, nodes, count), edges, count);
}

static inline cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream,
                                                   cudaStreamCaptureStatus *status,
                                                   unsigned long long *id, cudaGraph_t *graph,
                                                   const cudaGraphNode_t **dependencies,
                                                   const cudaGraphEdgeData **edges, size_t *count) {
  if (edges)
    *edges = 0;
  return ::cudaStreamGetCaptureInfo(stream, status, id, graph, dependencies, count);
}
}

#endif
