/* Capturing the work of streams as a graph. */
#include "api.h"
#include "src/core/graph/capture.h"
#include "src/core/graph/graph.h"

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  cs_stream *found;
  cudaError_t error = (unsigned)mode > cudaStreamCaptureModeRelaxed ? cudaErrorInvalidValue
                                                                    : cs_stream_get(stream, &found);
  return CS_RESULT(error ? error : cs_capture_begin(found, mode, NULL));
}

/* Edge data can only loosen an edge, so a full dependency honours it. */
cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t *dependencies,
                                          const cudaGraphEdgeData *edges, size_t count,
                                          cudaStreamCaptureMode mode) {
  (void)edges;
  if ((unsigned)mode > cudaStreamCaptureModeRelaxed || cs_graph_check(graph) ||
      cs_nodes_check(graph, dependencies, count))
    return CS_RESULT(cudaErrorInvalidValue);
  cs_stream *found;
  cudaError_t error = cs_stream_get(stream, &found);
  cs_capture_target target = {graph, dependencies, count};
  return CS_RESULT(error ? error : cs_capture_begin(found, mode, &target));
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
  if (graph)
    *graph = NULL;
  cs_stream *found;
  cudaError_t error = cs_stream_get(stream, &found);
  return CS_RESULT(error ? error : cs_capture_end(found, graph));
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status) {
  return cudaStreamGetCaptureInfo(stream, status, NULL, NULL, NULL, NULL);
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph,
                                     const cudaGraphNode_t **dependencies, size_t *count) {
  cs_stream *found;
  cs_capture_info info;
  cudaError_t error = status ? cs_stream_get(stream, &found) : cudaErrorInvalidValue;
  if (!error)
    error = cs_capture_describe(found, &info);
  if (error)
    return CS_RESULT(error);
  *status = info.status;
  if (id)
    *id = info.id;
  if (graph)
    *graph = info.graph;
  if (dependencies)
    *dependencies = found->capture_tips;
  if (count)
    *count = found->capture_tip_count;
  return CS_RESULT(cudaSuccess);
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *dependencies,
                                                size_t count, unsigned flags) {
  cs_stream *found;
  cudaError_t error = flags > cudaStreamSetCaptureDependencies ? cudaErrorInvalidValue
                                                               : cs_stream_get(stream, &found);
  return CS_RESULT(error ? error
                         : cs_capture_depend(found, dependencies, count,
                                             flags == cudaStreamSetCaptureDependencies));
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode) {
  if (!mode || (unsigned)*mode > cudaStreamCaptureModeRelaxed)
    return CS_RESULT(cudaErrorInvalidValue);
  cudaStreamCaptureMode old = cs_capture_mode;
  cs_capture_mode = *mode;
  *mode = old;
  return CS_RESULT(cudaSuccess);
}
