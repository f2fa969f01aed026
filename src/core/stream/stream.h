/* Streams: an in-order queue each, and CUDA's rules about the legacy default stream.
 *
 * Work is counted in tickets, not events, since asking a driver for an event can triple the cost of
 * a launch. A command gets the stream's next ticket once it is in the queue, and whoever waits on
 * the queue notes which ticket has been reached. */
#ifndef CUDASHIM_CORE_STREAM_H
#define CUDASHIM_CORE_STREAM_H

#include "src/core/memory/memory.h"

typedef enum { CS_STREAM_LIVE = 0x5354524d, CS_STREAM_DRAINING, CS_STREAM_BRANCH } cs_stream_state;

/* As many as CUDA has connections to a device. */
enum { CS_LANES = 8 };

/* These are recycled but never freed, so a stale handle is safe to look at. */
struct CUstream_st {
  _Atomic cs_stream_state state;
  cs_device *device;
  cs_stream *next;
  cl_command_queue queue;
  _Atomic unsigned long long id;
  atomic_bool blocking; /* is ordered against the legacy stream */
  atomic_bool exported; /* others may enqueue without telling us */
  atomic_bool forked;   /* its branches are in use */
  cudaAccessPolicyWindow window;
  cudaSynchronizationPolicy sync_policy;

  _Atomic uint64_t submitted, completed;
  _Atomic uint64_t legacy_seen;    /* the legacy stream's last ticket that this one waits for */
  _Atomic uint64_t seen_by_legacy; /* and the reverse */
  _Atomic uint64_t next_checkpoint;
  _Atomic uint64_t upload_ticket; /* of the last blocking copy that returned before it was done */

  atomic_uint flushes_asked; /* since the last one was done: see flush_in_batches */

  pthread_mutex_t lock;
  cl_event tail, checkpoint; /* markers, and the tickets that they follow */
  uint64_t tail_ticket, checkpoint_ticket;
  cs_allocation *retired;
  atomic_size_t retired_bytes;
  struct cs_worker *worker;

  /* Held from choosing one of these until the kernel that uses it has its ticket. */
  pthread_mutex_t launch_lock;
  cs_allocation *status, *spill, *slots;
  _Atomic uint64_t status_ticket; /* of the last kernel that may have written to it, or 0 */
  atomic_bool may_fail;           /* one of those kernels has CS_KERNEL_MAY_FAIL */

  /* Streams of its own, which no handle names. All their work is between a fork and a join. */
  cs_stream *_Atomic branches[CS_LANES - 1];
  _Atomic uint64_t joined; /* in a branch: the owner's ticket that covers all its work */

  struct cs_capture *_Atomic capture;
  cudaGraphNode_t *capture_tips; /* what the next captured node depends on */
  size_t capture_tip_count;
};

static inline void cs_raise_to(_Atomic uint64_t *counter, uint64_t value) {
  uint64_t old = *counter;
  while (old < value && !atomic_compare_exchange_weak(counter, &old, value))
    continue;
}

/* Set while the null stream means the calling thread's own. */
extern _Thread_local bool cs_null_is_per_thread;

/* The stream that a handle names. Fails with its device's sticky error, if it has one. */
cudaError_t cs_stream_get(cudaStream_t handle, cs_stream **stream);
cudaError_t cs_stream_create(cs_device *device, bool blocking, cs_stream **result);
/* Work in flight goes on. */
void cs_stream_destroy(cs_stream *stream);
void cs_stream_export(cs_stream *stream);

/* Gives the stream itself and then its branches, which the caller must order after it. False if
 * they cannot be had now. The second makes the stream wait for them. */
bool cs_stream_fork(cs_stream *stream, unsigned count, cs_stream *lanes[CS_LANES]);
cudaError_t cs_stream_join(cs_stream *stream, unsigned count);

/* Commands are enqueued between these. The first may block, so no lock may be held. The second
 * returns the commands' ticket. */
cudaError_t cs_stream_begin(cs_stream *stream);
uint64_t cs_stream_end(cs_stream *stream);
/* For a blocking command in place of the pair. When it returns, call cs_stream_reached. */
cudaError_t cs_stream_begin_blocking(cs_stream *stream, uint64_t *ticket);

/* Enqueues a new marker, as work, and gives a ticket that is reached once it completes. */
cudaError_t cs_stream_mark(cs_stream *stream, cl_event *marker, uint64_t *ticket);

/* Later work waits for a marker of the same device. */
cudaError_t cs_stream_await(cs_stream *stream, cl_event marker);

/* Makes all that follows from the work up to `ticket` being done visible to the program: output,
 * errors and mirrored memory. Returns the device's sticky error. */
cudaError_t cs_stream_reached(cs_stream *stream, uint64_t ticket);
cudaError_t cs_stream_wait(cs_stream *stream);
cudaError_t cs_stream_query(cs_stream *stream);
/* Whether new work is known to have nothing to wait for. */
bool cs_stream_idle(cs_stream *stream);
/* The same, leaving out the stream's own work. */
bool cs_leaders_idle(cs_stream *stream);
/* Whether any other stream of the device may have work in flight. */
bool cs_others_busy(const cs_stream *stream);

/* Takes an allocation out of the table, and releases it when the work so far is done. */
void cs_stream_retire(cs_stream *stream, cs_allocation *allocation);
/* Device memory that this stream has retired, and so may use again at once, or null. */
cs_allocation *cs_stream_reclaim(cs_stream *stream, size_t size);

cudaError_t cs_streams_open(cs_device *device);
cudaError_t cs_streams_wait_all(cs_device *device);
/* The same, but with no work in flight it does not look through the mirrors. */
cudaError_t cs_streams_wait_if_busy(cs_device *device);
/* Whether all work is known to be done, and no launch is under way. */
bool cs_streams_idle(const cs_device *device);
void cs_streams_reset(cs_device *device);

/* Runs `call` on another thread, in the stream's order, with a copy of the `size` bytes at `data`.
 * It runs even after a fault, and is told of it. */
typedef void cs_host_call(void *data, cudaError_t status);
cudaError_t cs_stream_call(cs_stream *stream, cs_host_call *call, const void *data, size_t size);

/* Work that takes longer than this may be waiting for the host. */
enum { CS_PATIENCE_SECONDS = 5 };
/* If the work so far takes that long, that thread calls `overdue` each second until it gives true.
 */
typedef bool cs_overdue(void *data);
cudaError_t cs_stream_watch(cs_stream *stream, cs_overdue *overdue, const void *data, size_t size);

#endif
