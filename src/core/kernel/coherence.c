/* CUDA makes a kernel's system-scope atomics on managed memory exclude the host's, by moving the
 * page to whichever side touches it. Here the memory stays put, so across a bus, or through a
 * mirror, updates would be lost. The launching thread is therefore held until the kernel ends,
 * which is an order that CUDA allows too. */
#include "coherence.h"

#include "src/core/memory/mirror.h"

#include <time.h>

/* A kernel may be waiting for the host, so the host is not held for ever. */
enum { PATIENCE_SECONDS = 5, FIRST_PAUSE_NS = 10000, LONGEST_PAUSE_NS = 1000000 };

/* cudaErrorNotReady if patience runs out. */
static cudaError_t wait_for_a_while(cs_stream *stream) {
  uint64_t deadline = cs_now() + PATIENCE_SECONDS * UINT64_C(1000000000);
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
         kernel->display, PATIENCE_SECONDS, stream->device->name);
  return cudaSuccess;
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
