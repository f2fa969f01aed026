/* Each stream has a status block of its own, so a block can be read and emptied as soon as that
 * stream's last reporting kernel is done, whatever the others are running. */
#include "report.h"

#include "src/core/base/records.h"
#include "src/core/memory/service.h"
#include "src/module_format.h"

#include <stdlib.h>

enum { COUNTERS = offsetof(cs_status, sink) };

static cudaError_t clear(const cs_allocation *block) {
  cs_status empty = {.capacity = block->size - sizeof empty};
  return cs_service_write(block, 0, &empty, COUNTERS);
}

cudaError_t cs_report_block(cs_stream *stream, void **status) {
  size_t size = sizeof(cs_status) + stream->device->limits[cudaLimitPrintfFifoSize];
  if (!stream->status || (stream->status->size != size && !stream->status_ticket)) {
    cs_allocation *block = NULL;
    cudaError_t error = cs_memory_take(stream->device, CS_MEMORY_DEVICE, size, &block);
    if (!error)
      error = clear(block);
    cs_memory_release(error ? block : stream->status);
    if (error)
      return error;
    stream->status = block;
  }
  *status = cs_pointer(stream->status);
  return cudaSuccess;
}

void cs_report_expect(cs_stream *stream) {
  stream->device->unread_reports += !stream->status_ticket;
  stream->status_ticket = UINT64_MAX; /* until the kernel has its ticket */
}

static cudaError_t print(const cs_allocation *block, const cs_status *status) {
  size_t capacity = block->size - sizeof *status,
         used = status->used < capacity ? status->used : capacity;
  unsigned char *records = malloc(used + 1);
  if (!records)
    return cudaErrorMemoryAllocation;
  cudaError_t error = used ? cs_service_read(block, sizeof *status, records, used) : cudaSuccess;
  if (!error)
    error = clear(block);
  if (!error) {
    if (!cs_records_print(records, used, stdout, stderr))
      cs_say("a kernel has written over the buffer that holds its output");
    /* As CUDA does, so that output is not lost if the program then aborts. */
    fflush(stdout);
    if (status->dropped)
      cs_say("%u device printf or assert messages did not fit; raise cudaLimitPrintfFifoSize",
             status->dropped);
  }
  free(records);
  return error;
}

/* While later kernels may be writing records, only the error is looked at. */
static cudaError_t collect(cs_stream *stream, bool held_back) {
  bool finished = stream->status_ticket <= stream->completed, quiet = finished || held_back;
  cs_status status = {0};
  cudaError_t error =
      cs_service_read(stream->status, 0, &status, quiet ? COUNTERS : sizeof status.error);
  if (!error && quiet && (status.used || status.dropped || status.error))
    error = print(stream->status, &status);
  if (status.error)
    (void)cs_device_fail(stream->device,
                         status.error < cudaErrorUnknown ? status.error : cudaErrorIllegalAddress);
  if (!error && finished) {
    stream->status_ticket = 0;
    stream->may_fail = false;
    stream->device->unread_reports--;
  }
  return error;
}

static cudaError_t collect_if_expected(cs_stream *stream, bool held_back) {
  if (!stream->status_ticket)
    return cudaSuccess;
  pthread_mutex_lock(&stream->launch_lock);
  cudaError_t error = stream->status_ticket ? collect(stream, held_back) : cudaSuccess;
  pthread_mutex_unlock(&stream->launch_lock);
  return error;
}

cudaError_t cs_report_drain(cs_stream *stream) { return collect_if_expected(stream, true); }

cudaError_t cs_reports_collect(cs_device *device) {
  cudaError_t error = cudaSuccess;
  for (cs_stream *stream = device->streams; stream && !error; stream = stream->next)
    error = collect_if_expected(stream, false);
  return error;
}

void cs_reports_release_waiters(cs_device *device) {
  for (cs_stream *stream = device->streams; stream; stream = stream->next) {
    uint32_t error = 0;
    pthread_mutex_lock(&stream->launch_lock);
    if (stream->status_ticket && !cs_service_read(stream->status, 0, &error, sizeof error) &&
        !error)
      (void)cs_service_write(stream->status, 0, &(uint32_t){cudaErrorCudartUnloading},
                             sizeof error);
    pthread_mutex_unlock(&stream->launch_lock);
  }
}
