/* Streams, events and captures. */
#include "driver.h"

CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned flags, int priority) {
  return CS_IN_CONTEXT(
      cs_own(cudaStreamCreateWithPriority(stream, flags, priority), CS_OWNED_STREAM, stream));
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
  return cuStreamCreateWithPriority(stream, flags, 0);
}

CUresult cuStreamDestroy_v2(CUstream stream) {
  return CS_DRIVER(cs_destroy_owned(CS_OWNED_STREAM, stream));
}
CS_SAME_AS(cuStreamDestroy, cuStreamDestroy_v2);

CUresult cuStreamGetFlags(CUstream stream, unsigned *flags) {
  return CS_ON_STREAM(stream, cudaStreamGetFlags(stream, flags));
}

CUresult cuStreamGetPriority(CUstream stream, int *priority) {
  return CS_ON_STREAM(stream, cudaStreamGetPriority(stream, priority));
}

CUresult cuStreamGetId(CUstream stream, unsigned long long *id) {
  return CS_ON_STREAM(stream, cudaStreamGetId(stream, id));
}

CUresult cuStreamGetDevice(CUstream stream, CUdevice *device) {
  return CS_ON_STREAM(stream, cudaStreamGetDevice(stream, device));
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context) {
  int device;
  return CS_ON_STREAM(stream, cudaStreamGetDevice(stream, &device)
                                  ?: CS_GIVE(context, cs_is_default_stream(stream)
                                                          ? cs_context_current()
                                                          : cs_owner_of(stream, device)));
}

CUresult cuStreamGetCtx_v2(CUstream stream, CUcontext *context, CUgreenCtx *green) {
  if (green)
    *green = NULL;
  return cuStreamGetCtx(stream, context);
}

CUresult cuStreamGetAttribute(CUstream stream, CUstreamAttrID attribute, CUstreamAttrValue *value) {
  return CS_ON_STREAM(stream, cudaStreamGetAttribute(stream, (cudaStreamAttrID)attribute,
                                                     (cudaStreamAttrValue *)value));
}

CUresult cuStreamSetAttribute(CUstream stream, CUstreamAttrID attribute,
                              const CUstreamAttrValue *value) {
  return CS_ON_STREAM(stream, cudaStreamSetAttribute(stream, (cudaStreamAttrID)attribute,
                                                     (const cudaStreamAttrValue *)value));
}

CUresult cuStreamQuery(CUstream stream) { return CS_ON_STREAM(stream, cudaStreamQuery(stream)); }

CUresult cuStreamSynchronize(CUstream stream) {
  return CS_ON_STREAM(stream, cudaStreamSynchronize(stream));
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  return CS_ON_STREAM(stream, cudaStreamWaitEvent(stream, event, flags));
}

CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void *userData,
                             unsigned flags) {
  return CS_ON_STREAM(
      stream, cudaStreamAddCallback(stream, (cudaStreamCallback_t)callback, userData, flags));
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void *userData) {
  return CS_ON_STREAM(stream, cudaLaunchHostFunc(stream, function, userData));
}

CUresult cuStreamAttachMemAsync(CUstream stream, CUdeviceptr pointer, size_t size, unsigned flags) {
  return CS_ON_STREAM(stream, cudaStreamAttachMemAsync(stream, (void *)pointer, size, flags));
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
  return CS_IN_CONTEXT(cudaEventCreateWithFlags(event, flags));
}

CUresult cuEventDestroy_v2(CUevent event) { return CS_DRIVER(cudaEventDestroy(event)); }
CS_SAME_AS(cuEventDestroy, cuEventDestroy_v2);

CUresult cuEventRecord(CUevent event, CUstream stream) {
  return CS_ON_STREAM(stream, cudaEventRecord(event, stream));
}

CUresult cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned flags) {
  return CS_ON_STREAM(stream, cudaEventRecordWithFlags(event, stream, flags));
}

CUresult cuEventQuery(CUevent event) { return CS_DRIVER(cudaEventQuery(event)); }
CUresult cuEventSynchronize(CUevent event) { return CS_DRIVER(cudaEventSynchronize(event)); }

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
  return CS_DRIVER(cudaEventElapsedTime(milliseconds, start, end));
}
CS_SAME_AS(cuEventElapsedTime_v2, cuEventElapsedTime);

CUresult cuStreamBeginCapture_v2(CUstream stream, CUstreamCaptureMode mode) {
  return CS_ON_STREAM(stream, cudaStreamBeginCapture(stream, (cudaStreamCaptureMode)mode));
}

CUresult cuStreamBeginCaptureToGraph(CUstream stream, CUgraph graph,
                                     const CUgraphNode *dependencies, const CUgraphEdgeData *edges,
                                     size_t count, CUstreamCaptureMode mode) {
  return CS_ON_STREAM(stream, cudaStreamBeginCaptureToGraph(stream, graph, dependencies,
                                                            (const cudaGraphEdgeData *)edges, count,
                                                            (cudaStreamCaptureMode)mode));
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) {
  return CS_ON_STREAM(stream, cudaStreamEndCapture(stream, graph));
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status) {
  return CS_ON_STREAM(stream, cudaStreamIsCapturing(stream, (cudaStreamCaptureStatus *)status));
}

CUresult cuStreamGetCaptureInfo_v2(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                                   CUgraph *graph, const CUgraphNode **dependencies,
                                   size_t *count) {
  return CS_ON_STREAM(stream, cudaStreamGetCaptureInfo(stream, (cudaStreamCaptureStatus *)status,
                                                       (unsigned long long *)id, graph,
                                                       dependencies, count));
}

/* Every edge here is a plain one, which CUDA also reports as no data. */
CUresult cuStreamGetCaptureInfo_v3(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                                   CUgraph *graph, const CUgraphNode **dependencies,
                                   const CUgraphEdgeData **edges, size_t *count) {
  if (edges)
    *edges = NULL;
  return cuStreamGetCaptureInfo_v2(stream, status, id, graph, dependencies, count);
}

CUresult cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode *dependencies, size_t count,
                                           unsigned flags) {
  return CS_ON_STREAM(stream,
                      cudaStreamUpdateCaptureDependencies(stream, dependencies, count, flags));
}

/* Edge data can only loosen an edge, so a full dependency honours it. */
CUresult cuStreamUpdateCaptureDependencies_v2(CUstream stream, CUgraphNode *dependencies,
                                              const CUgraphEdgeData *edges, size_t count,
                                              unsigned flags) {
  (void)edges;
  return cuStreamUpdateCaptureDependencies(stream, dependencies, count, flags);
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) {
  return CS_DRIVER(cudaThreadExchangeStreamCaptureMode((cudaStreamCaptureMode *)mode));
}
