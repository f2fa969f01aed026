/* Recording, awaiting and timing events. */
#include "event.h"

#include "src/core/memory/handles.h"

#include <stdlib.h>

enum { LIVE = 0x45564e54 };

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static cs_event *all_events, *free_events;

typedef struct {
  cl_event marker;
  cs_stream *stream;
  uint64_t ticket;
} record;

cudaError_t cs_event_check(const cs_event *event) {
  if (!cs_handle_is_readable(event) || event->magic != LIVE)
    return cs_refuse(cudaErrorInvalidResourceHandle, "that is not a live event");
  return cs_device_use(event->device);
}

cudaError_t cs_event_create(cs_device *device, unsigned flags, cs_event **result) {
  pthread_mutex_lock(&list_lock);
  cs_event *event = free_events;
  if (event) {
    free_events = event->next_free;
  } else {
    event = malloc(sizeof *event);
    if (event) {
      *event = (cs_event){.lock = PTHREAD_MUTEX_INITIALIZER, .next = all_events};
      all_events = event;
    }
  }
  if (event) {
    event->device = device;
    event->flags = flags;
    event->magic = LIVE;
    *result = event;
  }
  pthread_mutex_unlock(&list_lock);
  return event ? cudaSuccess : cudaErrorMemoryAllocation;
}

static void retire(cs_event *event) {
  if (event->marker)
    clReleaseEvent(event->marker);
  free(event->capture_tips);
  event->marker = NULL;
  event->capture_tips = NULL;
  event->capture_id = event->capture_tip_count = event->magic = 0;
  event->next_free = free_events;
  free_events = event;
}

void cs_event_destroy(cs_event *event) {
  pthread_mutex_lock(&list_lock);
  retire(event);
  pthread_mutex_unlock(&list_lock);
}

void cs_events_reset(cs_device *device) {
  pthread_mutex_lock(&list_lock);
  for (cs_event *event = all_events; event; event = event->next)
    if (event->magic == LIVE && event->device == device)
      retire(event);
  pthread_mutex_unlock(&list_lock);
}

/* Returns the time of that marker, unless the event has since been given another. */
static uint64_t stamp(cs_event *event, cl_event marker) {
  uint64_t now = cs_now();
  pthread_mutex_lock(&event->lock);
  if (event->marker == marker)
    now = event->time = event->time ? event->time : now;
  pthread_mutex_unlock(&event->lock);
  return now;
}

static void CL_CALLBACK note_completion(cl_event marker, cl_int status, void *event) {
  (void)status;
  stamp(event, marker);
}

cudaError_t cs_event_record(cs_event *event, cs_stream *stream) {
  if (event->device != stream->device)
    return cs_refuse(cudaErrorInvalidResourceHandle,
                     "the event and the stream are on different devices");
  record now;
  cudaError_t error = cs_stream_begin(stream);
  if (!error)
    error = cs_stream_mark(stream, &now.marker, &now.ticket);
  if (error)
    return error;
  pthread_mutex_lock(&event->lock);
  cl_event old = event->marker;
  event->marker = now.marker;
  event->stream = stream;
  event->ticket = now.ticket;
  event->capture_id = event->time = 0;
  bool stamped = event->device->can.costly_timing && !(event->flags & cudaEventDisableTiming);
  if (stamped)
    clRetainEvent(now.marker);
  pthread_mutex_unlock(&event->lock);
  if (old)
    clReleaseEvent(old);
  if (!stamped)
    return cudaSuccess;
  error = cs_cl(clSetEventCallback(now.marker, CL_COMPLETE, note_completion, event),
                "clSetEventCallback");
  clReleaseEvent(now.marker);
  return error;
}

/* The caller releases the marker, if there is one. */
static record last_record(cs_event *event) {
  pthread_mutex_lock(&event->lock);
  record last = {event->marker, event->stream, event->ticket};
  if (last.marker)
    clRetainEvent(last.marker);
  pthread_mutex_unlock(&event->lock);
  return last;
}

static cudaError_t await(const record *last, bool wait) {
  cl_int status = CL_COMPLETE;
  cl_int code = wait ? clWaitForEvents(1, &last->marker)
                     : clGetEventInfo(last->marker, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                      sizeof status, &status, NULL);
  if (code != CL_SUCCESS || status < 0)
    return cs_device_waited(last->stream->device, code ? code : status, "waiting for an event");
  return status == CL_COMPLETE ? cs_stream_reached(last->stream, last->ticket) : cudaErrorNotReady;
}

static void await_other_device(void *data, cudaError_t status) {
  (void)status;
  const record *last = data;
  cudaError_t error = await(last, true);
  if (error)
    (void)cs_device_fail(last->stream->device, error);
  clReleaseEvent(last->marker);
}

cudaError_t cs_event_enqueue_wait(cs_event *event, cs_stream *stream) {
  record last = last_record(event);
  if (!last.marker)
    return cudaSuccess;
  cudaError_t error = cudaSuccess;
  bool needed = last.stream != stream;
  if (needed && event->device != stream->device) {
    /* OpenCL events do not cross contexts. */
    error = cs_stream_call(stream, await_other_device, &last, sizeof last);
    if (!error)
      return cudaSuccess;
  } else if (needed) {
    error = cs_stream_await(stream, last.marker);
  }
  clReleaseEvent(last.marker);
  return error;
}

cudaError_t cs_event_complete(cs_event *event, bool wait) {
  record last = last_record(event);
  if (!last.marker)
    return cudaSuccess;
  cudaError_t error = await(&last, wait);
  clReleaseEvent(last.marker);
  return error;
}

cudaError_t cs_event_time(cs_event *event, uint64_t *time) {
  if (event->flags & cudaEventDisableTiming)
    return cs_refuse(cudaErrorInvalidResourceHandle, "the event has timing disabled");
  record last = last_record(event);
  if (!last.marker)
    return cs_refuse(cudaErrorInvalidResourceHandle, "the event was never recorded");
  cudaError_t error = await(&last, false);
  if (!error && event->device->can.costly_timing)
    *time = stamp(event, last.marker);
  else if (!error)
    error = cs_cl(
        clGetEventProfilingInfo(last.marker, CL_PROFILING_COMMAND_END, sizeof *time, time, NULL),
        "clGetEventProfilingInfo");
  clReleaseEvent(last.marker);
  return error;
}
