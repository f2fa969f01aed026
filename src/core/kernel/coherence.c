/* CUDA makes a kernel's system-scope atomics on managed memory exclude the host's, by moving the
 * page to whichever side touches it. Here the memory stays put, so across a bus, or through a
 * mirror, updates would be lost. The launching thread is therefore held until the kernel ends,
 * which is an order that CUDA allows too. */
#include "coherence.h"

#include "src/core/memory/mirror.h"
#include "src/core/stream/carry.h"

#include <stdio.h>
#include <time.h>

enum { FIRST_PAUSE_NS = 10000, LONGEST_PAUSE_NS = 1000000 };

/* A kernel may be waiting for the host, so this gives cudaErrorNotReady in the end. */
static cudaError_t wait_for_a_while(cs_stream *stream) {
  uint64_t deadline = cs_now() + CS_PATIENCE_SECONDS * UINT64_C(1000000000);
  for (long pause = FIRST_PAUSE_NS;; pause += pause < LONGEST_PAUSE_NS ? pause / 16 : 0) {
    cudaError_t error = cs_stream_query(stream);
    if (error != cudaErrorNotReady || cs_now() > deadline)
      return error;
    nanosleep(&(struct timespec){.tv_nsec = pause}, NULL);
  }
}

cudaError_t cs_coherence_hold_host(cs_stream *stream, const cs_kernel *kernel) {
  bool at_risk =
      cs_mirrors_exist() || (cs_managed_allocations && !stream->device->can.host_atomics);
  cudaError_t error = at_risk ? wait_for_a_while(stream) : cudaSuccess;
  if (error != cudaErrorNotReady)
    return error;
  cs_say("%s has system-scope atomics and has not ended after %d s, so the host goes on. On %s, "
         "updates are lost if both change the same managed memory at once",
         kernel->display, CS_PATIENCE_SECONDS, stream->device->name);
  return cudaSuccess;
}

/* With its own copy of the name, since a module may be unloaded meanwhile. */
typedef struct {
  cs_device *device;
  char name[128];
} poller;

static bool tell_if_unheard(void *data) {
  const poller *kernel = data;
  if (!cs_mirrors_are_behind() && !cs_carry_is_behind(kernel->device))
    return false;
  cs_say("%s has not ended after %d s. If it waits for what the host has written since its launch, "
         "it never will: on %s that memory is a mirror, which a running kernel does not see change",
         kernel->name, CS_PATIENCE_SECONDS, kernel->device->name);
  return true;
}

cudaError_t cs_coherence_watch(cs_stream *stream, const cs_kernel *kernel) {
  poller watched = {.device = stream->device};
  snprintf(watched.name, sizeof watched.name, "%s", kernel->display);
  return cs_stream_watch(stream, tell_if_unheard, &watched, sizeof watched);
}

/* Streams that only an event joins are left to run side by side. */
static bool is_ahead_of(const cs_stream *other, const cs_stream *stream) {
  const cs_stream *legacy = stream->device->legacy;
  return other == stream || (other == legacy && stream->blocking) ||
         (stream == legacy && other->blocking);
}

bool cs_failure_may_be_ahead(cs_stream *stream) {
  const cs_stream *other = stream->device->unread_reports ? stream->device->streams : NULL;
  while (other && !(other->may_fail && is_ahead_of(other, stream)))
    other = other->next;
  return other;
}

/* Work that outlasts one wait is not waited for again. */
cudaError_t cs_await_failure(cs_stream *stream) {
  cudaError_t error = cs_stream_begin(stream);
  if (!error)
    error = wait_for_a_while(stream);
  for (cs_stream *other = stream->device->streams; other; other = other->next)
    if (is_ahead_of(other, stream))
      other->may_fail = false;
  return error == cudaErrorNotReady ? cudaSuccess : error;
}
