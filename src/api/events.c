/* Events. */
#include "api.h"
#include "src/core/graph/capture.h"

cudaError_t cudaEventCreate(cudaEvent_t *event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  const unsigned known = cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;
  if (!event || (flags & ~known) ||
      ((flags & cudaEventInterprocess) && !(flags & cudaEventDisableTiming)))
    return CS_RESULT(cudaErrorInvalidValue);
  cs_device *device;
  cudaError_t error = cs_device_current(&device);
  return CS_RESULT(error ? error : cs_event_create(device, flags, event));
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  cudaError_t error = cs_event_check(event);
  if (!error)
    cs_event_destroy(event);
  return CS_RESULT(error);
}

static cudaError_t get_both(cs_event *event, cudaStream_t handle, unsigned flags,
                            cs_stream **stream) {
  cudaError_t error = flags > 1 ? cudaErrorInvalidValue : cs_stream_get(handle, stream);
  return error ? error : cs_event_check(event);
}

/* In a capture, an event only carries dependencies, unless it is marked as external. */
static cudaError_t record(cs_event *event, cudaStream_t handle, unsigned flags) {
  cs_stream *stream;
  cudaError_t error = get_both(event, handle, flags, &stream);
  if (error)
    return error;
  if (stream->capture && flags != cudaEventRecordExternal)
    return cs_capture_record(stream, event);
  return cs_submit(stream, &(cs_operation){.type = cudaGraphNodeTypeEventRecord, .event = event},
                   CS_ASYNC);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return CS_RESULT(record(event, stream, cudaEventRecordDefault));
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return CS_RESULT(record(event, stream, flags));
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  cs_stream *found;
  cudaError_t error = get_both(event, stream, flags, &found);
  if (error)
    return CS_RESULT(error);
  if ((found->capture || event->capture_id) && flags != cudaEventWaitExternal)
    return CS_RESULT(cs_capture_wait(found, event));
  return CS_RESULT(cs_submit(
      found, &(cs_operation){.type = cudaGraphNodeTypeWaitEvent, .event = event}, CS_ASYNC));
}

static cudaError_t check_uncaptured(const cs_event *event) {
  cudaError_t error = cs_event_check(event);
  return error ? error : cs_capture_forbid_event(event);
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  cudaError_t error = check_uncaptured(event);
  return CS_RESULT(error ? error : cs_event_complete(event, false));
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  cudaError_t error = check_uncaptured(event);
  return CS_RESULT(error ? error : cs_event_complete(event, true));
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
  cudaError_t error = milliseconds ? check_uncaptured(start) : cudaErrorInvalidValue;
  if (!error)
    error = check_uncaptured(end);
  if (!error && start->device != end->device)
    error = cudaErrorInvalidResourceHandle;
  if (error)
    return CS_RESULT(error);
  uint64_t first = 0, second = 0;
  error = cs_event_time(start, &first);
  /* An event that can never give a time matters more than one that is not ready. */
  if (!error || error == cudaErrorNotReady) {
    cudaError_t later = cs_event_time(end, &second);
    error = later ? later : error;
  }
  if (!error)
    *milliseconds = (float)((double)(int64_t)(second - first) / 1e6);
  return CS_RESULT(error);
}
