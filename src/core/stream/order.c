/* The order of work. The legacy stream and the blocking streams wait for each other through
 * markers, which are made only when the other side has work that this side does not yet wait for.
 */
#include "stream.h"

#include "report.h"
#include "src/core/build/compiler_life.h"
#include "src/core/memory/mirror.h"
#include "trace.h"

#include <sched.h>
#include <utlist.h>

/* Drivers queue without bound. Like CUDA, we make a host that runs far ahead wait. */
enum { CHECKPOINT_INTERVAL = 2048 };

/* The ticket that covers all work so far. */
static uint64_t latest(cs_stream *stream) {
  return stream->exported ? ++stream->submitted : stream->submitted;
}

static void flush_in_batches(cs_stream *stream);

static void CL_CALLBACK note_batch_done(cl_event marker, cl_int status, void *stream) {
  (void)marker, (void)status;
  if (atomic_exchange(&((cs_stream *)stream)->flushes_asked, 0) > 1 &&
      !cs_device_gone(((cs_stream *)stream)->device))
    flush_in_batches(stream);
}

/* Mesa lets the GPU drain after each flush. Commands cannot start before those ahead of them are
 * done, so they gather until then, and share one. */
static void flush_in_batches(cs_stream *stream) {
  if (stream->flushes_asked++)
    return;
  cl_event marker = NULL;
  if (clEnqueueMarkerWithWaitList(stream->queue, 0, NULL, &marker) ||
      clSetEventCallback(marker, CL_COMPLETE, note_batch_done, stream))
    stream->flushes_asked = 0;
  clFlush(stream->queue);
  if (marker)
    clReleaseEvent(marker);
}

uint64_t cs_stream_end(cs_stream *stream) {
  if (stream->device->can.costly_flushes)
    flush_in_batches(stream);
  else if (stream->device->can.needs_flush)
    clFlush(stream->queue);
  uint64_t ticket = ++stream->submitted;
  if (stream->blocking)
    stream->device->blocking_work++;
  return ticket;
}

static cudaError_t enqueue_marker(cs_stream *stream, cl_event *marker) {
  cudaError_t error = cs_cl(clEnqueueMarkerWithWaitList(stream->queue, 0, NULL, marker),
                            "clEnqueueMarkerWithWaitList");
  if (error)
    return error;
  /* Another queue may only wait for an event whose own queue has been flushed. */
  error = cs_cl(clFlush(stream->queue), "clFlush");
  if (error)
    clReleaseEvent(*marker);
  return error;
}

/* A marker, for the caller to release, that follows the work up to `ticket`. */
static cudaError_t get_tail(cs_stream *stream, uint64_t ticket, cl_event *marker, bool *is_new) {
  cudaError_t error = cudaSuccess;
  pthread_mutex_lock(&stream->lock);
  *is_new = !stream->tail || stream->tail_ticket < ticket;
  if (*is_new) {
    cl_event fresh;
    error = enqueue_marker(stream, &fresh);
    if (!error) {
      if (stream->tail)
        clReleaseEvent(stream->tail);
      stream->tail = fresh;
      stream->tail_ticket = ticket;
    }
  }
  if (!error)
    clRetainEvent(*marker = stream->tail);
  pthread_mutex_unlock(&stream->lock);
  return error;
}

static cudaError_t enqueue_barrier(cs_stream *stream, cl_event marker) {
  cudaError_t error = cs_queue_await(stream->queue, marker);
  if (!error)
    cs_stream_end(stream);
  return error;
}

/* `seen` is the last of the leader's tickets that the follower already waits for. */
static cudaError_t follow(cs_stream *follower, cs_stream *leader, _Atomic uint64_t *seen) {
  uint64_t ticket = latest(leader);
  if (ticket <= leader->completed || ticket <= *seen)
    return cudaSuccess;
  cl_event marker;
  bool is_new;
  cudaError_t error = get_tail(leader, ticket, &marker, &is_new);
  if (error)
    return error;
  error = enqueue_barrier(follower, marker);
  clReleaseEvent(marker);
  if (!error)
    cs_raise_to(seen, ticket);
  return error;
}

static cudaError_t follow_blocking_streams(cs_device *device) {
  uint64_t work = device->blocking_work;
  if (work == device->blocking_work_seen && !device->exported_streams)
    return cudaSuccess;
  cudaError_t error = cudaSuccess;
  for (cs_stream *stream = device->streams; stream && !error; stream = stream->next)
    if (stream->blocking)
      error = follow(device->legacy, stream, &stream->seen_by_legacy);
  if (!error)
    cs_raise_to(&device->blocking_work_seen, work);
  return error;
}

/* Leaves a marker here, and waits for the one before. */
static cudaError_t pass_checkpoint(cs_stream *stream) {
  uint64_t ticket = stream->submitted;
  stream->next_checkpoint = ticket + CHECKPOINT_INTERVAL;
  if (ticket - stream->completed < CHECKPOINT_INTERVAL / 4)
    return cudaSuccess;
  cl_event marker;
  cudaError_t error = enqueue_marker(stream, &marker);
  if (error)
    return error;
  pthread_mutex_lock(&stream->lock);
  cl_event previous = stream->checkpoint;
  uint64_t previous_ticket = stream->checkpoint_ticket;
  stream->checkpoint = marker;
  stream->checkpoint_ticket = ticket;
  pthread_mutex_unlock(&stream->lock);
  if (!previous)
    return cudaSuccess;
  error = cs_device_waited(stream->device, clWaitForEvents(1, &previous), "clWaitForEvents");
  clReleaseEvent(previous);
  return error ? error : cs_stream_reached(stream, previous_ticket);
}

cudaError_t cs_stream_begin(cs_stream *stream) {
  cs_device *device = stream->device;
  cudaError_t error = cudaSuccess;
  if (stream->submitted >= stream->next_checkpoint)
    error = pass_checkpoint(stream);
  if (!error && stream == device->legacy)
    error = follow_blocking_streams(device);
  else if (!error && stream->blocking)
    error = follow(stream, device->legacy, &stream->legacy_seen);
  return error;
}

cudaError_t cs_stream_mark(cs_stream *stream, cl_event *marker, uint64_t *ticket) {
  uint64_t before = stream->submitted;
  cudaError_t error = enqueue_marker(stream, marker);
  if (error)
    return error;
  /* A command from another thread may have an earlier ticket and yet be behind the marker. */
  *ticket = cs_stream_end(stream) == before + 1 ? before + 1 : before;
  return cudaSuccess;
}

cudaError_t cs_stream_await(cs_stream *stream, cl_event marker) {
  cudaError_t error = cs_stream_begin(stream);
  return error ? error : enqueue_barrier(stream, marker);
}

static void release_retired(cs_stream *stream) {
  for (;;) {
    pthread_mutex_lock(&stream->lock);
    cs_allocation *oldest = stream->retired;
    bool done = oldest && oldest->ticket <= stream->completed;
    if (done) {
      DL_DELETE(stream->retired, oldest);
      stream->retired_bytes -= oldest->range.size;
    }
    pthread_mutex_unlock(&stream->lock);
    if (!done)
      return;
    cs_memory_release(oldest);
  }
}

static void note_progress(cs_stream *stream, uint64_t ticket) {
  cs_raise_to(&stream->completed, ticket);
  if (stream->retired_bytes)
    release_retired(stream);
  for (unsigned i = 0; i < CS_LANES - 1 && stream->branches[i]; i++) {
    /* In this order, since a fork raises `joined` before the branch gets more work. */
    cs_stream *branch = stream->branches[i];
    uint64_t submitted = branch->submitted;
    if (branch->joined <= ticket)
      note_progress(branch, submitted);
  }
}

static cudaError_t publish(cs_device *device) {
  cudaError_t error = device->unread_reports ? cs_reports_collect(device) : cudaSuccess;
  cs_mirrors_reconcile();
  cs_trace_collect();
  cs_compiler_note_wait();
  cudaError_t sticky = device->sticky_error;
  return sticky ? sticky : error;
}

cudaError_t cs_stream_reached(cs_stream *stream, uint64_t ticket) {
  note_progress(stream, ticket);
  return publish(stream->device);
}

static cudaError_t finish(cs_stream *stream) {
  uint64_t ticket = latest(stream);
  if (ticket <= stream->completed)
    return cudaSuccess;
  cudaError_t error = cs_device_waited(stream->device, clFinish(stream->queue), "clFinish");
  if (!error)
    note_progress(stream, ticket);
  return error;
}

/* A branch that cannot be followed is waited for, so that no work is left outside the order. */
cudaError_t cs_stream_join(cs_stream *stream, unsigned count) {
  cudaError_t error = cudaSuccess;
  for (unsigned i = 0; i + 1 < count; i++) {
    cs_stream *branch = stream->branches[i];
    _Atomic uint64_t seen = 0;
    cudaError_t last = follow(stream, branch, &seen) ? finish(branch) : cudaSuccess;
    branch->joined = last ? UINT64_MAX : stream->submitted;
    error = error ? error : last;
  }
  stream->forked = false;
  return error;
}

/* Applies `action` to the streams that this one waits for, unseen, and then to itself. */
static cudaError_t with_leaders(cs_stream *stream, cudaError_t action(cs_stream *)) {
  cudaError_t error = cudaSuccess;
  if (stream == stream->device->legacy)
    for (cs_stream *other = stream->device->streams; other && !error; other = other->next)
      if (other->blocking)
        error = action(other);
  return error ? error : action(stream);
}

static cudaError_t finish_unless_legacy(cs_stream *stream) {
  return stream == stream->device->legacy ? cudaSuccess : finish(stream);
}

cudaError_t cs_stream_begin_blocking(cs_stream *stream, uint64_t *ticket) {
  /* The caller is about to block anyway, and this takes no markers. */
  cudaError_t error = stream == stream->device->legacy ? with_leaders(stream, finish_unless_legacy)
                                                       : cs_stream_begin(stream);
  *ticket = latest(stream);
  return error;
}

cudaError_t cs_stream_wait(cs_stream *stream) {
  cudaError_t error = with_leaders(stream, finish);
  return error ? error : publish(stream->device);
}

cudaError_t cs_streams_wait_all(cs_device *device) {
  cudaError_t error = cs_device_gone(device) ? cudaErrorCudartUnloading : cudaSuccess;
  for (cs_stream *stream = device->streams; stream && !error; stream = stream->next)
    error = finish(stream);
  return error ? error : publish(device);
}

static cudaError_t poll(cs_stream *stream) {
  uint64_t ticket = latest(stream);
  if (ticket <= stream->completed)
    return cudaSuccess;
  cl_event marker;
  bool is_new;
  cudaError_t error = get_tail(stream, ticket, &marker, &is_new);
  if (error)
    return error;
  /* A new marker takes a moment to pass even through an empty queue. */
  uint64_t deadline = is_new ? cs_now() + 200000 : 0;
  cl_int status = CL_QUEUED, code;
  do
    code = clGetEventInfo(marker, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  while (code == CL_SUCCESS && status > CL_COMPLETE && cs_now() < deadline && sched_yield() == 0);
  clReleaseEvent(marker);
  if (code != CL_SUCCESS || status < 0)
    return cs_device_waited(stream->device, code ? code : status, "clGetEventInfo");
  if (status != CL_COMPLETE)
    return cudaErrorNotReady;
  note_progress(stream, ticket);
  return cudaSuccess;
}

cudaError_t cs_stream_query(cs_stream *stream) {
  cudaError_t error = with_leaders(stream, poll);
  return error ? error : publish(stream->device);
}

static cudaError_t check_idle(cs_stream *stream) {
  return latest(stream) <= stream->completed ? cudaSuccess : cudaErrorNotReady;
}

cudaError_t cs_streams_wait_if_busy(cs_device *device) {
  for (cs_stream *stream = device->streams; stream; stream = stream->next)
    if (check_idle(stream))
      return cs_streams_wait_all(device);
  return device->sticky_error;
}

static cudaError_t check_idle_unless_legacy(cs_stream *stream) {
  return stream == stream->device->legacy ? cudaSuccess : check_idle(stream);
}

bool cs_leaders_idle(cs_stream *stream) {
  if (stream == stream->device->legacy)
    return !with_leaders(stream, check_idle_unless_legacy);
  return !stream->blocking || !check_idle(stream->device->legacy);
}

bool cs_stream_idle(cs_stream *stream) { return !check_idle(stream) && cs_leaders_idle(stream); }

bool cs_others_busy(const cs_stream *stream) {
  for (const cs_stream *other = stream->device->streams; other; other = other->next)
    if (other != stream && other->completed < other->submitted)
      return true;
  return false;
}

bool cs_streams_idle(const cs_device *device) {
  bool idle = !device->launching;
  for (const cs_stream *stream = device->streams; stream && idle; stream = stream->next)
    idle = stream->submitted <= stream->completed;
  return idle;
}

void cs_stream_retire(cs_stream *stream, cs_allocation *allocation) {
  cs_memory_unlist(allocation);
  pthread_mutex_lock(&stream->lock);
  allocation->ticket = latest(stream);
  DL_APPEND(stream->retired, allocation);
  stream->retired_bytes += allocation->range.size;
  pthread_mutex_unlock(&stream->lock);
  release_retired(stream);
}

cs_allocation *cs_stream_reclaim(cs_stream *stream, size_t size) {
  cs_allocation *found = NULL;
  pthread_mutex_lock(&stream->lock);
  cs_allocation *block = stream->retired;
  for (int tries = 0; block && !found && tries < 64; tries++, block = block->next)
    if (block->kind == CS_MEMORY_DEVICE && block->device == stream->device &&
        block->range.size >= size && block->range.size - size < size / 8 + CS_ALIGNMENT)
      found = block;
  if (found) {
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only a list's last item has no next. */
    DL_DELETE(stream->retired, found);
    stream->retired_bytes -= found->range.size;
  }
  pthread_mutex_unlock(&stream->lock);
  return found;
}
