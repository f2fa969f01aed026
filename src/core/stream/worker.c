/* Host work in a stream's order. The queue gets a marker and then a barrier on a user event. A
 * thread of the stream's own waits for the marker, does the work and completes the event. A
 * driver's event callback would not do: it must not block, and a host function may. */
#include "report.h"
#include "src/core/base/shield.h"
#include "stream.h"

#include <stdalign.h>
#include <stdlib.h>
#include <time.h>
#include <utlist.h>

typedef struct job {
  cl_event ready, done;
  uint64_t ticket; /* of the work before it */
  cs_host_call *call;
  cs_overdue *overdue;
  struct job *prev, *next;
  alignas(max_align_t) char data[];
} job;

/* Guarded by the stream's lock. */
typedef struct cs_worker {
  pthread_cond_t wake;
  job *jobs;
} cs_worker;

static void run(cs_stream *stream, job *work, cudaError_t status) {
  if (!status)
    status = cs_report_drain(stream);
  if (!status)
    status = cs_stream_reached(stream, work->ticket);
  cs_in_host_function = true;
  /* A passing failure of ours is no reason to tell the function that its inputs are bad. */
  if (work->call)
    work->call(work->data, status ? stream->device->sticky_error : cudaSuccess);
  cs_in_host_function = false;
  /* Again, for what the function wrote to mirrored memory. */
  (void)cs_stream_reached(stream, work->ticket);
}

static bool is_pending(cl_event event) {
  cl_int status;
  return !clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL) &&
         status > CL_COMPLETE;
}

static void watch(const cs_stream *stream, job *work) {
  enum { FIRST_PAUSE_NS = 10000, LONGEST_PAUSE_NS = 1000000, SECOND = 1000000000 };
  uint64_t due = cs_now() + (uint64_t)CS_PATIENCE_SECONDS * SECOND;
  for (long pause = FIRST_PAUSE_NS; !cs_device_gone(stream->device) && is_pending(work->ready);
       pause += pause < LONGEST_PAUSE_NS ? pause / 16 : 0) {
    if (cs_now() > due) {
      if (work->overdue(work->data))
        return;
      due = cs_now() + SECOND;
    }
    nanosleep(&(struct timespec){.tv_nsec = pause}, NULL);
  }
}

static void *serve(void *argument) {
  cs_stream *stream = argument;
  for (;;) {
    pthread_mutex_lock(&stream->lock);
    cs_worker *worker = stream->worker;
    while (!worker->jobs)
      pthread_cond_wait(&worker->wake, &stream->lock);
    job *work = worker->jobs;
    DL_DELETE(worker->jobs, work);
    pthread_mutex_unlock(&stream->lock);

    if (work->overdue)
      watch(stream, work);
    cl_int code;
    CS_INSIST(code, clWaitForEvents(1, &work->ready));
    cudaError_t status = cs_device_waited(stream->device, code, "clWaitForEvents");
    run(stream, work, status ? cs_device_fail(stream->device, status) : cudaSuccess);
    cl_event done = work->done;
    clReleaseEvent(work->ready);
    free(work);
    CS_INSIST(code, clSetUserEventStatus(done, CL_COMPLETE));
    clReleaseEvent(done);
  }
  return NULL;
}

static cudaError_t start_worker(cs_stream *stream) {
  cs_worker *worker = malloc(sizeof *worker);
  if (!worker)
    return cudaErrorMemoryAllocation;
  *worker = (cs_worker){.wake = PTHREAD_COND_INITIALIZER};
  pthread_t thread;
  cs_heritage programs = cs_heritage_set_aside();
  int failure = pthread_create(&thread, NULL, serve, stream);
  cs_heritage_restore(&programs);
  if (failure) {
    free(worker);
    return cudaErrorMemoryAllocation;
  }
  pthread_detach(thread);
  stream->worker = worker;
  return cudaSuccess;
}

static cudaError_t enqueue(cs_stream *stream, job *work) {
  cl_int code;
  work->done = clCreateUserEvent(stream->device->context, &code);
  cudaError_t error = cs_cl(code, "clCreateUserEvent");
  if (error)
    return error;
  /* The first lock keeps reporting kernels from between the marker and the barrier. The second
   * keeps the jobs in the order of their barriers. */
  pthread_mutex_lock(&stream->launch_lock);
  pthread_mutex_lock(&stream->lock);
  if (!stream->worker)
    error = start_worker(stream);
  if (!error)
    error = cs_stream_mark(stream, &work->ready, &work->ticket);
  if (!error) {
    error = cs_queue_await(stream->queue, work->done);
    if (error)
      clReleaseEvent(work->ready);
  }
  if (!error) {
    cs_stream_end(stream);
    DL_APPEND(stream->worker->jobs, work);
    pthread_cond_signal(&stream->worker->wake);
  }
  pthread_mutex_unlock(&stream->lock);
  pthread_mutex_unlock(&stream->launch_lock);
  if (error)
    clReleaseEvent(work->done);
  return error;
}

static cudaError_t add_job(cs_stream *stream, cs_host_call *call, cs_overdue *overdue,
                           const void *data, size_t size) {
  cudaError_t error = cs_stream_begin(stream);
  if (error)
    return error;
  job *work = malloc(sizeof *work + size);
  if (!work)
    return cudaErrorMemoryAllocation;
  *work = (job){.call = call, .overdue = overdue};
  memcpy(work->data, data, size);
  if (stream->device->can.checker) {
    run(stream, work, cs_stream_wait(stream));
    free(work);
    return cudaSuccess;
  }
  error = enqueue(stream, work);
  if (error)
    free(work);
  return error;
}

cudaError_t cs_stream_call(cs_stream *stream, cs_host_call *call, const void *data, size_t size) {
  return add_job(stream, call, NULL, data, size);
}

cudaError_t cs_stream_watch(cs_stream *stream, cs_overdue *overdue, const void *data, size_t size) {
  return add_job(stream, NULL, overdue, data, size);
}
