/* Instantiating, launching and updating graphs. */
#include "api.h"
#include "src/core/graph/graph.h"

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                                 unsigned long long flags) {
  if (flags & cudaGraphInstantiateFlagDeviceLaunch)
    return CS_UNSUPPORTED("a kernel cannot launch a graph");
  const unsigned long long known =
      cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUseNodePriority;
  cudaError_t error = exec && !(flags & ~known) ? cs_graph_check(graph) : cudaErrorInvalidValue;
  return CS_RESULT(error ? error : cs_executable_create(graph, flags, exec));
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(exec, graph, flags);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec) {
  cudaError_t error = cs_executable_check(exec);
  if (!error)
    cs_executable_destroy(exec);
  return CS_RESULT(error);
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t exec, unsigned long long *flags) {
  cudaError_t error = flags ? cs_executable_check(exec) : cudaErrorInvalidValue;
  if (!error)
    *flags = exec->flags;
  return CS_RESULT(error);
}

/* Instantiation has built the kernels, and there is nothing else to prepare. */
cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream) {
  cs_stream *found;
  cudaError_t error = cs_executable_check(exec);
  return CS_RESULT(error ? error : cs_stream_get(stream, &found));
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream) {
  cudaError_t error = cs_executable_check(exec);
  return CS_RESULT(error ? error : cs_executable_launch(exec, stream));
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *info) {
  if (!info || cs_executable_check(exec) || cs_graph_check(graph))
    return CS_RESULT(cudaErrorInvalidValue);
  return CS_RESULT(cs_executable_update(exec, graph, info));
}
