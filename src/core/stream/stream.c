/* The life of a stream: handles, the per-thread streams, and recycling. order.c has its work. */
#include "stream.h"

#include "src/core/memory/handles.h"

#include <stdlib.h>

_Thread_local bool cs_null_is_per_thread;

static _Thread_local struct {
  cs_stream *stream;
  unsigned long long id;
} own_streams[CS_MAX_DEVICES];

static pthread_key_t exit_key;
static bool have_exit_key;

static cs_stream *own_stream(int device) {
  cs_stream *stream = own_streams[device].stream;
  bool live = stream && stream->state == CS_STREAM_LIVE && stream->id == own_streams[device].id;
  return live ? stream : NULL;
}

static void destroy_own_streams(void *unused) {
  (void)unused;
  for (int i = 0; i < CS_MAX_DEVICES; i++)
    if (own_stream(i))
      cs_stream_destroy(own_streams[i].stream);
}

static void create_exit_key(void) {
  have_exit_key = pthread_key_create(&exit_key, destroy_own_streams) == 0;
}

static cudaError_t get_own_stream(cs_device *device, cs_stream **stream) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  *stream = own_stream(device->index);
  if (*stream)
    return cudaSuccess;
  pthread_once(&once, create_exit_key);
  if (!have_exit_key || pthread_setspecific(exit_key, own_streams) != 0)
    return cudaErrorMemoryAllocation;
  cudaError_t error = cs_stream_create(device, true, stream);
  if (!error) {
    own_streams[device->index].stream = *stream;
    own_streams[device->index].id = (*stream)->id;
  }
  return error;
}

cudaError_t cs_stream_get(cudaStream_t handle, cs_stream **stream) {
  if (!handle)
    handle = cs_null_is_per_thread ? cudaStreamPerThread : cudaStreamLegacy;
  if (handle != cudaStreamLegacy && handle != cudaStreamPerThread) {
    if (!cs_handle_is_readable(handle) || handle->state != CS_STREAM_LIVE)
      return cs_refuse(cudaErrorInvalidResourceHandle, "that is not a live stream");
    *stream = handle;
    return cs_device_use(handle->device);
  }
  cs_device *device;
  cudaError_t error = cs_device_current(&device);
  if (error)
    return error;
  if (handle == cudaStreamPerThread)
    return get_own_stream(device, stream);
  *stream = device->legacy;
  return cudaSuccess;
}

static bool claim(cs_stream *stream, cs_stream_state from) {
  return atomic_compare_exchange_strong(&stream->state, &from, CS_STREAM_LIVE);
}

/* A destroyed stream keeps its queue, and serves again once that is empty. */
static cs_stream *recycle(cs_device *device) {
  cs_stream *draining = NULL;
  for (cs_stream *stream = device->streams; stream; stream = stream->next) {
    if (stream->state != CS_STREAM_DRAINING)
      continue;
    if (stream->completed < stream->submitted)
      draining = stream;
    else if (claim(stream, CS_STREAM_DRAINING))
      return stream;
  }
  if (draining && cs_stream_query(draining) == cudaSuccess && claim(draining, CS_STREAM_DRAINING))
    return draining;
  return NULL;
}

static cudaError_t add_stream(cs_device *device, cs_stream_state state, cs_stream **result) {
  cs_stream *stream = malloc(sizeof *stream);
  if (!stream)
    return cudaErrorMemoryAllocation;
  *stream = (cs_stream){.state = state,
                        .device = device,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .launch_lock = PTHREAD_MUTEX_INITIALIZER,
                        .next = device->streams};
  bool timed = !device->can.costly_timing || getenv("CUDASHIM_TRACE");
  cudaError_t error =
      cs_queue_create(device, timed ? CL_QUEUE_PROFILING_ENABLE : 0, &stream->queue);
  if (error) {
    free(stream);
    return error;
  }
  while (!atomic_compare_exchange_weak(&device->streams, &stream->next, stream))
    continue;
  *result = stream;
  return cudaSuccess;
}

static unsigned long long new_id(void) {
  static _Atomic unsigned long long last;
  return ++last;
}

cudaError_t cs_stream_create(cs_device *device, bool blocking, cs_stream **result) {
  cs_stream *stream = recycle(device);
  cudaError_t error = stream ? cudaSuccess : add_stream(device, CS_STREAM_LIVE, &stream);
  if (error)
    return error;
  stream->id = new_id();
  stream->blocking = blocking;
  stream->window = (cudaAccessPolicyWindow){0};
  stream->sync_policy = cudaSyncPolicyAuto;
  device->non_blocking_streams += !blocking;
  *result = stream;
  return cudaSuccess;
}

void cs_stream_export(cs_stream *stream) {
  if (!atomic_exchange(&stream->exported, true))
    stream->device->exported_streams++;
}

bool cs_stream_fork(cs_stream *stream, unsigned count, cs_stream *lanes[CS_LANES]) {
  if (atomic_exchange(&stream->forked, true))
    return false;
  lanes[0] = stream;
  for (unsigned i = 1; i < count; i++) {
    lanes[i] = stream->branches[i - 1];
    if (lanes[i])
      continue;
    if (add_stream(stream->device, CS_STREAM_BRANCH, &lanes[i]))
      return stream->forked = false;
    lanes[i]->id = new_id();
    stream->branches[i - 1] = lanes[i];
  }
  for (unsigned i = 1; i < count; i++)
    lanes[i]->joined = UINT64_MAX;
  return true;
}

void cs_stream_destroy(cs_stream *stream) {
  cs_above.abandon_capture(stream);
  if (atomic_exchange(&stream->exported, false)) {
    cs_stream_end(stream);
    stream->device->exported_streams--;
  }
  stream->device->non_blocking_streams -= !stream->blocking;
  stream->state = CS_STREAM_DRAINING;
}

cudaError_t cs_streams_open(cs_device *device) {
  cudaError_t error = add_stream(device, CS_STREAM_LIVE, &device->legacy);
  if (!error) {
    device->legacy->id = new_id();
    device->legacy->sync_policy = cudaSyncPolicyAuto;
  }
  return error;
}

/* The streams are idle, and their memory is about to go with all the rest. */
void cs_streams_reset(cs_device *device) {
  for (cs_stream *stream = device->streams; stream; stream = stream->next) {
    if (stream != device->legacy && stream->state == CS_STREAM_LIVE)
      cs_stream_destroy(stream);
    if (stream->tail)
      clReleaseEvent(stream->tail);
    if (stream->checkpoint)
      clReleaseEvent(stream->checkpoint);
    stream->tail = stream->checkpoint = NULL;
    stream->retired = stream->status = stream->spill = stream->slots = NULL;
    stream->retired_bytes = stream->status_ticket = 0;
    stream->completed = stream->submitted;
  }
  device->unread_reports = 0;
}
