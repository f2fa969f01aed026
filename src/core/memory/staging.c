/* A driver copies pageable memory through a pinned buffer on one thread, so one core's memcpy sets
 * the pace. Here several threads take pieces in turn, each through a lane: a queue and a pinned
 * buffer of its own. */
#include "staging.h"

#include <sched.h>
#include <stdlib.h>
#include <utlist.h>

enum { PIECE = 2 << 20, MAX_THREADS = 8, LEAST_STAGED = 4 << 20, LEAST_SHARED = 16 << 20 };

typedef struct cs_lane {
  cl_command_queue queue;
  cs_buffer *pinned;
  struct cs_lane *next;
} cs_lane;

typedef struct {
  cs_device *device;
  cl_mem mem;
  size_t offset;
  char *to;
  const char *from; /* one of the two is null when the other end is `mem` */
  size_t size;
  atomic_size_t next;
  _Atomic cudaError_t error;
} transfer;

static size_t thread_count(size_t size) {
  cpu_set_t allowed;
  size_t count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  if (count > MAX_THREADS)
    count = MAX_THREADS;
  return count < size / PIECE ? count : size / PIECE;
}

/* The pieces of a thread that cannot be started fall to the others. */
static void run_on_threads(void *work(void *), transfer *job) {
  pthread_t threads[MAX_THREADS];
  size_t wanted = thread_count(job->size), started = 0;
  while (started + 1 < wanted && pthread_create(&threads[started], NULL, work, job) == 0)
    started++;
  work(job);
  while (started)
    pthread_join(threads[--started], NULL);
}

static bool next_piece(transfer *job, size_t *start, size_t *size) {
  *start = atomic_fetch_add(&job->next, PIECE);
  if (*start >= job->size || job->error)
    return false;
  *size = job->size - *start < PIECE ? job->size - *start : PIECE;
  return true;
}

static void *copy_pieces(void *argument) {
  transfer *job = argument;
  for (size_t start, size; next_piece(job, &start, &size);)
    memcpy(job->to + start, job->from + start, size);
  return NULL;
}

void cs_parallel_memcpy(void *to, const void *from, size_t size) {
  bool overlap = (uintptr_t)to - (uintptr_t)from < size || (uintptr_t)from - (uintptr_t)to < size;
  if (size < LEAST_SHARED || overlap)
    memmove(to, from, size);
  else
    run_on_threads(copy_pieces, &(transfer){.to = to, .from = from, .size = size});
}

static void destroy_lane(cs_lane *lane) {
  if (lane->queue)
    cs_queue_destroy(lane->queue);
  if (lane->pinned)
    cs_buffer_destroy(lane->pinned);
  free(lane);
}

static cudaError_t take_lane(cs_device *device, cs_lane **result) {
  pthread_mutex_lock(&device->lock);
  *result = device->lanes;
  if (*result)
    device->lanes = (*result)->next;
  pthread_mutex_unlock(&device->lock);
  if (*result)
    return cudaSuccess;
  cs_lane *lane = calloc(1, sizeof *lane);
  if (!lane)
    return cudaErrorMemoryAllocation;
  cudaError_t error = cs_queue_create(device, 0, &lane->queue);
  if (!error)
    error = cs_buffer_create(device, PIECE, true, &lane->pinned);
  if (error)
    destroy_lane(lane);
  else
    *result = lane;
  return error;
}

static cudaError_t stage(const transfer *job, const cs_lane *lane, size_t start, size_t size) {
  char *pinned = (char *)lane->pinned->base + lane->pinned->skip;
  cl_int code;
  if (job->from) {
    memcpy(pinned, job->from + start, size);
    code = clEnqueueWriteBuffer(lane->queue, job->mem, CL_FALSE, job->offset + start, size, pinned,
                                0, NULL, NULL);
    if (code == CL_SUCCESS)
      code = clFinish(lane->queue);
  } else {
    code = clEnqueueReadBuffer(lane->queue, job->mem, CL_TRUE, job->offset + start, size, pinned, 0,
                               NULL, NULL);
    if (code == CL_SUCCESS)
      memcpy(job->to + start, pinned, size);
  }
  return cs_device_waited(job->device, code, "a staged copy");
}

static void *stage_pieces(void *argument) {
  transfer *job = argument;
  cs_lane *lane = NULL;
  cudaError_t error = take_lane(job->device, &lane);
  for (size_t start, size; !error && next_piece(job, &start, &size);)
    error = stage(job, lane, start, size);
  if (error)
    job->error = error;
  if (lane) {
    pthread_mutex_lock(&job->device->lock);
    LL_PREPEND(job->device->lanes, lane);
    pthread_mutex_unlock(&job->device->lock);
  }
  return NULL;
}

bool cs_staging_pays(const cs_device *device, size_t size) {
  return size >= LEAST_STAGED && !device->can.checker && thread_count(size) > 1;
}

cudaError_t cs_staging_copy(const cs_allocation *allocation, void *pointer, void *host, size_t size,
                            bool to_device) {
  transfer job = {.device = allocation->device,
                  .mem = allocation->buffer->mem,
                  .offset = cs_offset(allocation, pointer),
                  .to = to_device ? NULL : host,
                  .from = to_device ? host : NULL,
                  .size = size};
  run_on_threads(stage_pieces, &job);
  return job.error;
}

void cs_staging_reset(cs_device *device) {
  while (device->lanes) {
    cs_lane *lane = device->lanes;
    device->lanes = lane->next;
    destroy_lane(lane);
  }
}
