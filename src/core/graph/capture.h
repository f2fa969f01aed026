/* Stream capture: work becomes nodes, and events carry dependencies between the streams. */
#ifndef CUDASHIM_CORE_CAPTURE_H
#define CUDASHIM_CORE_CAPTURE_H

#include "operation.h"

/* While this is zero, no call need think about capture. */
extern atomic_int cs_open_captures;
/* The calling thread's answer to cs_capture_forbid_unsafe. */
extern _Thread_local cudaStreamCaptureMode cs_capture_mode;

/* A graph that exists already, and the nodes in it that the first captured work depends on. */
typedef struct {
  cs_graph *graph;
  const cudaGraphNode_t *dependencies;
  size_t count;
} cs_capture_target;

/* With a null target, the capture makes a new graph. */
cudaError_t cs_capture_begin(cs_stream *stream, cudaStreamCaptureMode mode,
                             const cs_capture_target *target);
cudaError_t cs_capture_end(cs_stream *stream, cs_graph **result);
/* For a stream that is being destroyed. */
void cs_capture_abandon(cs_stream *stream);

cudaError_t cs_capture_operation(cs_stream *stream, const cs_operation *operation);
cudaError_t cs_capture_record(cs_stream *stream, cs_event *event);
/* For a stream that is capturing, or an event that was recorded in one. */
cudaError_t cs_capture_wait(cs_stream *stream, cs_event *event);
cudaError_t cs_capture_depend(cs_stream *stream, cudaGraphNode_t *nodes, size_t count,
                              bool replace);

typedef struct {
  cudaStreamCaptureStatus status;
  unsigned long long id;
  cs_graph *graph;
} cs_capture_info;

cudaError_t cs_capture_describe(cs_stream *stream, cs_capture_info *info);

/* Each fails, and spoils the captures in question, where CUDA forbids a call during capture: one
 * that cannot be captured, on this stream; one that waits for the device or for an event; and one,
 * such as an allocation, that a replay would silently leave out. */
cudaError_t cs_capture_forbid_stream(cs_stream *stream);
cudaError_t cs_capture_forbid_device(const cs_device *device);
cudaError_t cs_capture_forbid_event(const cs_event *event);
cudaError_t cs_capture_forbid_unsafe(void);

#endif
