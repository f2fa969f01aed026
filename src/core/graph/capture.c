/* Each capturing stream has tips: the nodes that its next work depends on. Recording an event
 * copies the tips, and waiting for it merges them in. One lock guards all captures, since capturing
 * enqueues nothing and never blocks. */
#include "capture.h"

#include "graph.h"

#include <stdlib.h>
#include <utlist.h>

typedef struct cs_capture {
  unsigned long long id;
  cs_graph *graph;
  cs_stream *origin;
  cudaStreamCaptureMode mode;
  pthread_t thread;
  bool spoiled;
  bool borrowed; /* the graph was there before, and outlives a failure */
  struct cs_capture *next;
} cs_capture;

atomic_int cs_open_captures;
_Thread_local cudaStreamCaptureMode cs_capture_mode;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static cs_capture *captures;

static cudaError_t unlock(cudaError_t error) {
  pthread_mutex_unlock(&lock);
  return error;
}

static cudaError_t spoil(cs_capture *capture, cudaError_t error) {
  capture->spoiled = true;
  return error;
}

static cudaError_t usable(const cs_capture *capture) {
  if (!capture)
    return cudaErrorIllegalState;
  return capture->spoiled ? cudaErrorStreamCaptureInvalidated : cudaSuccess;
}

/* Adds nodes to the first `keep` of a set. */
static cudaError_t merge(cs_node ***set, size_t *size, size_t keep, cs_node *const *nodes,
                         size_t count) {
  cs_node **merged = malloc((keep + count + 1) * sizeof(cs_node *));
  if (!merged)
    return cudaErrorMemoryAllocation;
  size_t length = 0;
  for (size_t i = 0; i < keep + count; i++) {
    cs_node *node = i < keep ? (*set)[i] : nodes[i - keep];
    size_t at = 0;
    while (at < length && merged[at] != node)
      at++;
    if (at == length)
      merged[length++] = node;
  }
  free(*set);
  *set = merged;
  *size = length;
  return cudaSuccess;
}

static cudaError_t add_tips(cs_stream *stream, bool replace, cs_node *const *nodes, size_t count) {
  return merge(&stream->capture_tips, &stream->capture_tip_count,
               replace ? 0 : stream->capture_tip_count, nodes, count);
}

static void leave(cs_stream *stream) {
  free(stream->capture_tips);
  stream->capture_tips = NULL;
  stream->capture_tip_count = 0;
  stream->capture = NULL;
}

static cudaError_t take_graph(cs_capture *capture, const cs_capture_target *target) {
  if (!target)
    return cs_graph_create(&capture->graph);
  if (target->graph->capturing)
    return cs_refuse(cudaErrorIllegalState, "the graph is being captured already");
  capture->graph = target->graph;
  capture->borrowed = true;
  return add_tips(capture->origin, true, target->dependencies, target->count);
}

cudaError_t cs_capture_begin(cs_stream *stream, cudaStreamCaptureMode mode,
                             const cs_capture_target *target) {
  static unsigned long long last_id;
  if (stream == stream->device->legacy)
    return cs_refuse(cudaErrorStreamCaptureUnsupported, "the legacy stream cannot be captured");
  cs_capture *capture = malloc(sizeof *capture);
  if (!capture)
    return cudaErrorMemoryAllocation;
  pthread_mutex_lock(&lock);
  *capture =
      (cs_capture){.id = ++last_id, .origin = stream, .mode = mode, .thread = pthread_self()};
  cudaError_t error = stream->capture ? cudaErrorIllegalState : take_graph(capture, target);
  if (error) {
    free(capture);
    return unlock(error);
  }
  LL_PREPEND(captures, capture);
  capture->graph->capturing = true;
  stream->capture = capture;
  cs_open_captures++;
  return unlock(cudaSuccess);
}

/* Whether the origin stream waits for the last work of every stream that was forked from it. */
static cudaError_t check_joined(const cs_capture *capture) {
  const cs_stream *origin = capture->origin;
  size_t count = capture->graph->count, depth = 0;
  bool *reached = calloc(count + 1, sizeof *reached);
  cs_node **stack = malloc((count + 1) * sizeof(cs_node *));
  cudaError_t error = reached && stack ? cudaSuccess : cudaErrorMemoryAllocation;
  cs_node *const *next = origin->capture_tips;
  for (size_t next_count = origin->capture_tip_count; !error;) {
    for (size_t i = 0; i < next_count; i++)
      if (!reached[next[i]->index]) {
        reached[next[i]->index] = true;
        stack[depth++] = next[i];
      }
    if (!depth)
      break;
    next = stack[--depth]->dependencies;
    next_count = stack[depth]->dependency_count;
  }
  for (const cs_stream *stream = origin->device->streams; stream && !error; stream = stream->next)
    for (size_t i = 0; stream->capture == capture && i < stream->capture_tip_count; i++)
      if (!reached[stream->capture_tips[i]->index])
        error = cudaErrorStreamCaptureUnjoined;
  free(reached);
  free(stack);
  return error;
}

/* Returns its graph, if it made one. */
static cs_graph *close_capture(cs_capture *capture) {
  cs_graph *graph = capture->borrowed ? NULL : capture->graph;
  capture->graph->capturing = false;
  for (cs_stream *stream = capture->origin->device->streams; stream; stream = stream->next)
    if (stream->capture == capture)
      leave(stream);
  LL_DELETE(captures, capture);
  cs_open_captures--;
  free(capture);
  return graph;
}

cudaError_t cs_capture_end(cs_stream *stream, cs_graph **result) {
  pthread_mutex_lock(&lock);
  cs_capture *capture = stream->capture;
  if (!capture)
    return unlock(cudaErrorIllegalState);
  if (capture->origin != stream)
    return unlock(spoil(capture, cudaErrorStreamCaptureUnmatched));
  cudaError_t error = usable(capture);
  if (capture->mode != cudaStreamCaptureModeRelaxed &&
      !pthread_equal(capture->thread, pthread_self()))
    error = cudaErrorStreamCaptureWrongThread;
  if (!error)
    error = check_joined(capture);
  cs_graph *graph = capture->graph, *made = close_capture(capture);
  pthread_mutex_unlock(&lock);
  if (made)
    made->owned = false;
  if (!error && result)
    *result = graph;
  else if (made)
    cs_graph_destroy(made);
  return error;
}

void cs_capture_abandon(cs_stream *stream) {
  if (!stream->capture)
    return;
  cs_graph *graph = NULL;
  pthread_mutex_lock(&lock);
  if (stream->capture && stream->capture->origin == stream)
    graph = close_capture(stream->capture);
  else
    leave(stream);
  pthread_mutex_unlock(&lock);
  if (graph)
    cs_graph_destroy(graph);
}

cudaError_t cs_capture_operation(cs_stream *stream, const cs_operation *operation) {
  cudaError_t error = cs_operation_check(operation, stream->device);
  pthread_mutex_lock(&lock);
  cs_capture *capture = stream->capture;
  cudaError_t state = usable(capture);
  if (state)
    return unlock(state);
  /* CUDA lets a capture outlive a bad copy or fill, but not a bad launch. */
  if (error && operation->type != cudaGraphNodeTypeKernel)
    return unlock(error);
  cs_node *node;
  if (!error)
    error = cs_graph_add(capture->graph, stream->capture_tips, stream->capture_tip_count, operation,
                         &node);
  if (!error)
    error = add_tips(stream, true, &node, 1);
  return unlock(error ? spoil(capture, error) : cudaSuccess);
}

cudaError_t cs_capture_record(cs_stream *stream, cs_event *event) {
  pthread_mutex_lock(&lock);
  cs_capture *capture = stream->capture;
  cudaError_t error = usable(capture);
  if (!error)
    error = merge(&event->capture_tips, &event->capture_tip_count, 0, stream->capture_tips,
                  stream->capture_tip_count);
  if (!error)
    event->capture_id = capture->id;
  return unlock(error);
}

static cs_capture *capture_of(const cs_event *event) {
  cs_capture *capture;
  LL_SEARCH_SCALAR(captures, capture, id, event->capture_id);
  return capture;
}

cudaError_t cs_capture_wait(cs_stream *stream, cs_event *event) {
  pthread_mutex_lock(&lock);
  cs_capture *own = stream->capture, *other = capture_of(event);
  if (!event->capture_id && own)
    return unlock(event->marker ? spoil(own, cudaErrorStreamCaptureIsolation) : usable(own));
  if (!other)
    return unlock(
        cs_refuse(cudaErrorInvalidValue, "the event was recorded in a capture that has ended"));
  if (stream == stream->device->legacy)
    return unlock(spoil(other, cudaErrorStreamCaptureImplicit));
  if (stream->device != other->origin->device)
    return unlock(spoil(
        other, cs_refuse(cudaErrorStreamCaptureUnsupported, "a capture cannot span devices")));
  if (own && own != other)
    return unlock(spoil(own, spoil(other, cudaErrorStreamCaptureMerge)));
  cudaError_t error = usable(other);
  if (!error)
    error = add_tips(stream, false, event->capture_tips, event->capture_tip_count);
  if (!error)
    stream->capture = other;
  return unlock(error);
}

cudaError_t cs_capture_depend(cs_stream *stream, cudaGraphNode_t *nodes, size_t count,
                              bool replace) {
  pthread_mutex_lock(&lock);
  const cs_capture *capture = stream->capture;
  cudaError_t error = usable(capture);
  if (!error)
    error = cs_nodes_check(capture->graph, nodes, count);
  return unlock(error ? error : add_tips(stream, replace, nodes, count));
}

/* Whether using the legacy stream would make it wait for a capturing one. */
static bool entangles_legacy(const cs_stream *stream, bool spoiling) {
  bool found = false;
  for (const cs_stream *other = stream->device->streams; other && stream == stream->device->legacy;
       other = other->next)
    if (other->capture && other->blocking) {
      other->capture->spoiled |= spoiling;
      found = true;
    }
  return found;
}

cudaError_t cs_capture_describe(cs_stream *stream, cs_capture_info *info) {
  *info = (cs_capture_info){.status = cudaStreamCaptureStatusNone};
  if (!cs_open_captures)
    return cudaSuccess;
  pthread_mutex_lock(&lock);
  const cs_capture *capture = stream->capture;
  if (capture)
    *info = (cs_capture_info){capture->spoiled ? cudaStreamCaptureStatusInvalidated
                                               : cudaStreamCaptureStatusActive,
                              capture->id, capture->graph};
  return unlock(entangles_legacy(stream, false) ? cudaErrorStreamCaptureImplicit : cudaSuccess);
}

cudaError_t cs_capture_forbid_stream(cs_stream *stream) {
  if (!cs_open_captures)
    return cudaSuccess;
  pthread_mutex_lock(&lock);
  if (stream->capture)
    return unlock(spoil(stream->capture, cudaErrorStreamCaptureUnsupported));
  return unlock(entangles_legacy(stream, true) ? cudaErrorStreamCaptureImplicit : cudaSuccess);
}

cudaError_t cs_capture_forbid_device(const cs_device *device) {
  if (!cs_open_captures)
    return cudaSuccess;
  cudaError_t error = cudaSuccess;
  pthread_mutex_lock(&lock);
  for (cs_capture *capture = captures; capture; capture = capture->next)
    if (capture->origin->device == device)
      error = spoil(capture, cudaErrorStreamCaptureUnsupported);
  return unlock(error);
}

cudaError_t cs_capture_forbid_event(const cs_event *event) {
  if (!event->capture_id)
    return cudaSuccess;
  pthread_mutex_lock(&lock);
  cs_capture *capture = capture_of(event);
  return unlock(capture ? spoil(capture, cudaErrorCapturedEvent) : cudaErrorInvalidValue);
}

cudaError_t cs_capture_forbid_unsafe(void) {
  if (!cs_open_captures || cs_capture_mode == cudaStreamCaptureModeRelaxed)
    return cudaSuccess;
  cudaError_t error = cudaSuccess;
  pthread_mutex_lock(&lock);
  for (cs_capture *capture = captures; capture; capture = capture->next) {
    bool global = capture->mode == cudaStreamCaptureModeGlobal &&
                  cs_capture_mode == cudaStreamCaptureModeGlobal;
    bool own = capture->mode != cudaStreamCaptureModeRelaxed &&
               pthread_equal(capture->thread, pthread_self());
    if (global || own)
      error = spoil(capture, cudaErrorStreamCaptureUnsupported);
  }
  return unlock(error);
}
