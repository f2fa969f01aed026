/* CUDA makes a kernel's system-scope atomics on managed memory exclude the host's, by moving the
 * page to whichever side touches it. Here the memory stays put, so across a bus, or through a
 * mirror, updates would be lost. The launching thread is therefore held until the kernel ends,
 * which is an order that CUDA allows too. */
#include "coherence.h"

#include "src/core/memory/mirror.h"

#include <time.h>

/* A kernel may be waiting for the host, so the host is not held for ever. */
enum { PATIENCE_SECONDS = 5, FIRST_PAUSE_NS = 10000, LONGEST_PAUSE_NS = 1000000 };

cudaError_t cs_coherence_hold_host(cs_stream *stream, const cs_kernel *kernel) {
  bool at_risk =
      cs_mirrors_exist() || (cs_managed_allocations && !stream->device->can.host_atomics);
  if (!at_risk)
    return cudaSuccess;
  uint64_t deadline = cs_now() + PATIENCE_SECONDS * UINT64_C(1000000000);
  for (long pause = FIRST_PAUSE_NS; cs_now() < deadline;) {
    cudaError_t error = cs_stream_query(stream);
    if (error != cudaErrorNotReady)
      return error;
    nanosleep(&(struct timespec){.tv_nsec = pause}, NULL);
    if (pause < LONGEST_PAUSE_NS)
      pause += pause / 4;
  }
  cs_say("%s has system-scope atomics and has not ended after %d s, so the host goes on. On %s, "
         "updates are lost if both change the same managed memory at once",
         kernel->display, PATIENCE_SECONDS, stream->device->name);
  return cudaSuccess;
}
