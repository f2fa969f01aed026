/* Events. Each record is a new marker, so a wait keeps the record that it was given. */
#ifndef CUDASHIM_CORE_EVENT_H
#define CUDASHIM_CORE_EVENT_H

#include "stream.h"

/* These are recycled but never freed, so a stale handle is safe to look at. */
typedef struct CUevent_st {
  _Atomic uint32_t magic;
  unsigned flags;
  cs_device *device;
  struct CUevent_st *next, *next_free;

  pthread_mutex_t lock;
  cl_event marker; /* null until it is recorded */
  cs_stream *stream;
  uint64_t ticket;
  uint64_t time; /* with costly_timing: when the marker was seen to complete, or 0 */

  /* If it was last recorded during a capture: which one, and the nodes that it stands for. */
  _Atomic unsigned long long capture_id;
  cudaGraphNode_t *capture_tips;
  size_t capture_tip_count;
} cs_event;

cudaError_t cs_event_check(const cs_event *event);
cudaError_t cs_event_create(cs_device *device, unsigned flags, cs_event **result);
void cs_event_destroy(cs_event *event);
void cs_events_reset(cs_device *device);

cudaError_t cs_event_record(cs_event *event, cs_stream *stream);
cudaError_t cs_event_enqueue_wait(cs_event *event, cs_stream *stream);
/* cudaErrorNotReady, unless it is complete or `wait` is set. */
cudaError_t cs_event_complete(cs_event *event, bool wait);
/* When it completed, in nanoseconds on its device's clock. */
cudaError_t cs_event_time(cs_event *event, uint64_t *time);

#endif
