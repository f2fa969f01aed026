/* Streams and host functions. */
#include "api.h"
#include "src/core/graph/capture.h"

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
  cs_device *device;
  cudaError_t error =
      stream && flags <= cudaStreamNonBlocking ? cs_device_current(&device) : cudaErrorInvalidValue;
  return CS_RESULT(error ? error : cs_stream_create(device, flags == cudaStreamDefault, stream));
}

/* OpenCL's queues are all equal, so the range is the one that CUDA gives for a device without
 * priorities, and each priority is clamped to it. */
cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
  cs_device *device;
  cudaError_t error = cs_device_current(&device);
  if (least)
    *least = 0;
  if (greatest)
    *greatest = 0;
  return CS_RESULT(error);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
  (void)priority;
  return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  if (!stream || stream == cudaStreamLegacy || stream == cudaStreamPerThread)
    return CS_RESULT(cudaErrorInvalidResourceHandle);
  cs_stream *found;
  cudaError_t error = cs_stream_get(stream, &found);
  if (!error)
    cs_stream_destroy(found);
  return CS_RESULT(error);
}

static cudaError_t get_for(const void *output, cudaStream_t handle, cs_stream **stream) {
  return output ? cs_stream_get(handle, stream) : cudaErrorInvalidValue;
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
  cs_stream *found;
  cudaError_t error = get_for(flags, stream, &found);
  if (!error)
    *flags = found->blocking || found == found->device->legacy ? cudaStreamDefault
                                                               : cudaStreamNonBlocking;
  return CS_RESULT(error);
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) {
  cs_stream *found;
  cudaError_t error = get_for(priority, stream, &found);
  if (!error)
    *priority = 0;
  return CS_RESULT(error);
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id) {
  cs_stream *found;
  cudaError_t error = get_for(id, stream, &found);
  if (!error)
    *id = found->id;
  return CS_RESULT(error);
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device) {
  cs_stream *found;
  cudaError_t error = get_for(device, stream, &found);
  if (!error)
    *device = found->device->index;
  return CS_RESULT(error);
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                   const cudaLaunchAttributeValue *value) {
  cs_stream *found;
  cudaError_t error = get_for(value, stream, &found);
  if (error)
    return CS_RESULT(error);
  if (attribute == cudaStreamAttributeAccessPolicyWindow)
    found->window = value->accessPolicyWindow;
  else if (attribute == cudaStreamAttributeSynchronizationPolicy)
    found->sync_policy = value->syncPolicy;
  else if (attribute != cudaStreamAttributePriority)
    error = cudaErrorInvalidValue;
  return CS_RESULT(error);
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                   cudaLaunchAttributeValue *value) {
  cs_stream *found;
  cudaError_t error = get_for(value, stream, &found);
  if (error)
    return CS_RESULT(error);
  if (attribute == cudaStreamAttributeAccessPolicyWindow)
    value->accessPolicyWindow = found->window;
  else if (attribute == cudaStreamAttributeSynchronizationPolicy)
    value->syncPolicy = found->sync_policy;
  else if (attribute == cudaStreamAttributePriority)
    value->priority = 0;
  else
    error = cudaErrorInvalidValue;
  return CS_RESULT(error);
}

static cudaError_t get_uncaptured(cudaStream_t handle, cs_stream **stream) {
  cudaError_t error = cs_stream_get(handle, stream);
  return error ? error : cs_capture_forbid_stream(*stream);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  cs_stream *found;
  cudaError_t error = get_uncaptured(stream, &found);
  if (!error)
    error = cs_capture_forbid_unsafe();
  return CS_RESULT(error ? error : cs_stream_wait(found));
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  cs_stream *found;
  cudaError_t error = get_uncaptured(stream, &found);
  return CS_RESULT(error ? error : cs_stream_query(found));
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *userData) {
  cs_operation operation = {.type = cudaGraphNodeTypeHost, .host = {function, userData}};
  return CS_RESULT(function ? cs_submit(stream, &operation, CS_ASYNC) : cudaErrorInvalidValue);
}

typedef struct {
  cudaStreamCallback_t function;
  cudaStream_t stream;
  void *data;
} stream_callback;

static void call_back(void *data, cudaError_t status) {
  const stream_callback *callback = data;
  callback->function(callback->stream, status, callback->data);
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void *userData, unsigned flags) {
  cs_stream *found;
  stream_callback call = {callback, stream, userData};
  cudaError_t error = callback && !flags ? get_uncaptured(stream, &found) : cudaErrorInvalidValue;
  return CS_RESULT(error ? error : cs_stream_call(found, call_back, &call, sizeof call));
}
