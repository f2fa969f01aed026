/* Copies. The table says what each end really is. As in CUDA, the direction that the program gives
 * is only held against it when an end that should be on a device is plain host memory. */
#include "copy.h"

#include "src/core/memory/mirror.h"
#include "src/core/memory/service.h"
#include "src/core/memory/staging.h"
#include "src/core/stream/trace.h"

#include <stdlib.h>

/* An async copy from pageable memory is set aside up to this size, and blocks beyond it. */
enum {
  MAX_SET_ASIDE = 4 << 20,
  MAX_RETIRED = 64 << 20,
};
enum { SMALL = 64 << 10, MAX_KERNEL_COPY = 64 << 20, MAX_UPLOADS = 1 << 20 };

typedef struct {
  cs_region region;
  cs_allocation *allocation; /* null for pageable memory */
} copy_end;

typedef struct {
  copy_end to, from;
  cudaExtent extent;
} copy_plan;

static bool on_device(const copy_end *end) {
  return end->allocation && end->allocation->kind == CS_MEMORY_DEVICE;
}

static bool host_visible(const copy_end *end) {
  return !on_device(end) || end->allocation->buffer->host_visible;
}

static bool foreign(const copy_end *end, const cs_stream *stream) {
  return on_device(end) && end->allocation->device != stream->device;
}

static bool flat(cudaExtent extent) { return extent.height == 1 && extent.depth == 1; }

static size_t bytes_of(cudaExtent extent) { return extent.width * extent.height * extent.depth; }

static cs_region packed(void *start, cudaExtent extent) {
  return (cs_region){start, extent.width, extent.width * extent.height};
}

static void trace(cs_stream *stream, const copy_plan *plan, uint64_t host_start) {
  static const char *const names[2][2] = {{"copy host to host", "copy host to device"},
                                          {"copy device to host", "copy device to device"}};
  cs_trace_work(stream, "copy", names[on_device(&plan->from)][on_device(&plan->to)],
                bytes_of(plan->extent), host_start);
}

/* Gives every stride a value that OpenCL accepts, and joins rows that touch. */
static void simplify(copy_plan *plan) {
  cudaExtent *extent = &plan->extent;
  cs_region *to = &plan->to.region, *from = &plan->from.region;
  if (extent->height == 1 && extent->depth > 1) {
    *extent = (cudaExtent){extent->width, extent->depth, 1};
    to->pitch = to->slice;
    from->pitch = from->slice;
  }
  if (extent->depth > 1 && to->slice == to->pitch * extent->height &&
      from->slice == from->pitch * extent->height)
    *extent = (cudaExtent){extent->width, extent->height * extent->depth, 1};
  if (extent->depth == 1 && to->pitch == extent->width && from->pitch == extent->width)
    *extent = (cudaExtent){extent->width * extent->height, 1, 1};
  if (extent->height == 1)
    to->pitch = from->pitch = extent->width;
  if (extent->depth == 1) {
    to->slice = to->pitch * extent->height;
    from->slice = from->pitch * extent->height;
  }
}

static cudaError_t make_plan(const cs_copy *copy, copy_plan *plan) {
  if ((unsigned)copy->kind > cudaMemcpyDefault)
    return cudaErrorInvalidMemcpyDirection;
  *plan = (copy_plan){{.region = copy->to}, {.region = copy->from}, copy->extent};
  if (cs_extent_empty(copy->extent))
    return cudaSuccess;
  cudaError_t error = cs_region_locate(copy->to, copy->extent, &plan->to.allocation);
  if (!error)
    error = cs_region_locate(copy->from, copy->extent, &plan->from.allocation);
  if (error)
    return error;
  bool to_device = copy->kind == cudaMemcpyHostToDevice || copy->kind == cudaMemcpyDeviceToDevice;
  bool from_device = copy->kind == cudaMemcpyDeviceToHost || copy->kind == cudaMemcpyDeviceToDevice;
  if ((to_device && !plan->to.allocation) || (from_device && !plan->from.allocation))
    return cs_refuse(cudaErrorInvalidValue, "the copy's device end is not a device pointer");
  simplify(plan);
  return cudaSuccess;
}

cudaError_t cs_copy_check(const cs_copy *copy) {
  copy_plan plan;
  return make_plan(copy, &plan);
}

static void copy_rows(cs_region to, cs_region from, cudaExtent extent) {
  for (size_t z = 0; z < extent.depth; z++)
    for (size_t y = 0; y < extent.height; y++)
      cs_parallel_memcpy(to.start + z * to.slice + y * to.pitch,
                         from.start + z * from.slice + y * from.pitch, extent.width);
}

static void copy_rows_later(void *data, cudaError_t status) {
  const copy_plan *plan = data;
  if (!status)
    copy_rows(plan->to.region, plan->from.region, plan->extent);
}

/* One end is on a device and the other is not. */
static cl_int enqueue_transfer(cl_command_queue queue, const copy_plan *plan, bool blocking,
                               cl_event *event) {
  bool writing = on_device(&plan->to);
  const copy_end *device = writing ? &plan->to : &plan->from;
  cs_region host = writing ? plan->from.region : plan->to.region;
  cl_mem mem = device->allocation->buffer->mem;
  size_t offset = cs_offset(device->allocation, device->region.start);
  if (flat(plan->extent))
    return writing ? clEnqueueWriteBuffer(queue, mem, blocking, offset, plan->extent.width,
                                          host.start, 0, NULL, event)
                   : clEnqueueReadBuffer(queue, mem, blocking, offset, plan->extent.width,
                                         host.start, 0, NULL, event);
  const size_t origin[3] = {offset}, zero[3] = {0};
  const size_t extent[3] = {plan->extent.width, plan->extent.height, plan->extent.depth};
  size_t pitch = device->region.pitch, slice = device->region.slice;
  return writing
             ? clEnqueueWriteBufferRect(queue, mem, blocking, origin, zero, extent, pitch, slice,
                                        host.pitch, host.slice, host.start, 0, NULL, event)
             : clEnqueueReadBufferRect(queue, mem, blocking, origin, zero, extent, pitch, slice,
                                       host.pitch, host.slice, host.start, 0, NULL, event);
}

static cs_rows rows_of(const copy_end *end) {
  const cs_buffer *buffer = end->allocation->buffer;
  cs_pair start = {buffer->mem, (cl_long)cs_offset(end->allocation, end->region.start)};
  if (buffer->device->can.kernel_copies)
    start = (cs_pair){NULL, (cl_long)end->region.start};
  return (cs_rows){start, end->region.pitch, end->region.slice};
}

static bool in_buffer_of(const copy_end *end, const cs_device *device) {
  return end->allocation && end->allocation->buffer && end->allocation->device == device;
}

/* On a GPU, a command for the copy engine takes two to four times as long to start as a kernel. But
 * only the engine is sure to run beside another stream's kernel, which may be waiting for the data.
 * Nothing waits so for the copies that a stream's worker makes. */
static bool by_kernel(const cs_stream *stream, const copy_plan *plan) {
  const cs_device *device = stream->device;
  bool within_device = on_device(&plan->to) && on_device(&plan->from);
  if (within_device && !flat(plan->extent))
    return true;
  if (!device->can.kernel_copies || !in_buffer_of(&plan->to, device) ||
      !in_buffer_of(&plan->from, device) || (!cs_in_host_function && cs_others_busy(stream)))
    return false;
  bool aligned = ((uintptr_t)plan->to.region.start | (uintptr_t)plan->from.region.start) % 16 == 0;
  return bytes_of(plan->extent) <= (within_device && aligned ? MAX_KERNEL_COPY
                                    : aligned                ? SMALL
                                                             : SMALL / 16);
}

static cudaError_t enqueue(cs_stream *stream, const copy_plan *plan) {
  cudaError_t error = cs_stream_begin(stream);
  if (error)
    return error;
  const copy_end *to = &plan->to, *from = &plan->from;
  if (by_kernel(stream, plan))
    error = cs_service_copy(stream->device, stream->queue, rows_of(to), rows_of(from), plan->extent,
                            cs_trace_event());
  else if (on_device(to) && on_device(from))
    error = cs_cl(clEnqueueCopyBuffer(stream->queue, from->allocation->buffer->mem,
                                      to->allocation->buffer->mem,
                                      cs_offset(from->allocation, from->region.start),
                                      cs_offset(to->allocation, to->region.start),
                                      plan->extent.width, 0, NULL, cs_trace_event()),
                  "clEnqueueCopyBuffer");
  else
    error = cs_cl(enqueue_transfer(stream->queue, plan, false, cs_trace_event()), "a copy");
  if (!error) {
    cs_stream_end(stream);
    trace(stream, plan, 0);
  }
  return error;
}

/* Sets the source aside in memory of `kind`, then copies from there. */
static cudaError_t enqueue_through(cs_stream *stream, const copy_plan *plan, cs_memory_kind kind) {
  cudaError_t error = stream->retired_bytes > MAX_RETIRED ? cs_stream_wait(stream) : cudaSuccess;
  cs_allocation *aside;
  if (!error)
    error = cs_memory_take(stream->device, kind, bytes_of(plan->extent), &aside);
  if (error)
    return error;
  copy_end middle = {packed(cs_pointer(aside), plan->extent), aside};
  if (kind == CS_MEMORY_DEVICE)
    error = enqueue(stream, &(copy_plan){middle, plan->from, plan->extent});
  else
    copy_rows(middle.region, plan->from.region, plan->extent);
  copy_plan second = {plan->to, middle, plan->extent};
  if (!error)
    error = on_device(&plan->to) ? enqueue(stream, &second)
                                 : cs_stream_call(stream, copy_rows_later, &second, sizeof second);
  cs_stream_retire(stream, aside);
  return error;
}

/* Waits for all that new work in the stream would wait for. */
static cudaError_t wait_turn(cs_stream *stream) {
  cudaError_t error = stream->blocking ? cs_stream_begin(stream) : cudaSuccess;
  return error ? error : cs_stream_wait(stream);
}

/* Moves the bytes in no stream's order. At most one end is hidden from the host. */
static cudaError_t move_now(const copy_plan *plan) {
  if (host_visible(&plan->to) && host_visible(&plan->from)) {
    copy_rows(plan->to.region, plan->from.region, plan->extent);
    return cudaSuccess;
  }
  bool writing = !host_visible(&plan->to);
  copy_plan transfer = *plan;
  copy_end *host = writing ? &transfer.from : &transfer.to,
           *hidden = writing ? &transfer.to : &transfer.from;
  cs_device *device = hidden->allocation->device;
  host->allocation = NULL;
  if (flat(plan->extent) && cs_staging_pays(device, plan->extent.width))
    return cs_staging_copy(hidden->allocation, hidden->region.start, host->region.start,
                           plan->extent.width, writing);
  cl_int code = enqueue_transfer(device->service_queue, &transfer, true, NULL);
  return cs_device_waited(device, code ? code : clFinish(device->service_queue), "a copy");
}

static cudaError_t move_between_devices(const copy_plan *plan) {
  copy_end middle = {packed(malloc(bytes_of(plan->extent)), plan->extent), NULL};
  if (!middle.region.start)
    return cudaErrorMemoryAllocation;
  cudaError_t error = move_now(&(copy_plan){middle, plan->from, plan->extent});
  if (!error)
    error = move_now(&(copy_plan){plan->to, middle, plan->extent});
  free(middle.region.start);
  return error;
}

/* The calling thread waits for the stream and then does the copy itself. */
static cudaError_t run_on_caller(cs_stream *stream, const copy_plan *plan, cs_timing timing) {
  cudaError_t error = wait_turn(stream);
  const copy_end *ends[] = {&plan->to, &plan->from};
  for (int i = 0; i < 2 && !error && timing == CS_BLOCKING; i++)
    if (foreign(ends[i], stream))
      error = cs_stream_wait(ends[i]->allocation->device->legacy);
  if (error)
    return error;
  uint64_t start = cs_trace_clock();
  error = host_visible(&plan->to) || host_visible(&plan->from) ? move_now(plan)
                                                               : move_between_devices(plan);
  cs_mirrors_reconcile();
  trace(stream, plan, start);
  return error;
}

static cudaError_t transfer_and_wait(cs_stream *stream, const copy_plan *plan) {
  uint64_t ticket;
  cudaError_t error = cs_stream_begin_blocking(stream, &ticket);
  if (error)
    return error;
  cl_int code = enqueue_transfer(stream->queue, plan, true, cs_trace_event());
  /* A blocking write only promises that the source has been read. */
  if (code == CL_SUCCESS && on_device(&plan->to))
    code = clFinish(stream->queue);
  error = cs_device_waited(stream->device, code, "a copy");
  trace(stream, plan, 0);
  return error ? error : cs_stream_reached(stream, ticket);
}

bool cs_may_return_early(const cs_stream *stream) {
  return stream == stream->device->legacy && !stream->device->non_blocking_streams &&
         cs_open_devices == 1;
}

/* As in CUDA, it waits for the work before it, but not for its own end. Its source is set aside. */
static cudaError_t upload_small(cs_stream *stream, const copy_plan *plan) {
  bool follows_upload = stream == stream->device->legacy &&
                        stream->submitted == stream->upload_ticket && cs_leaders_idle(stream);
  cudaError_t error =
      follows_upload && stream->retired_bytes < MAX_UPLOADS ? cudaSuccess : wait_turn(stream);
  uint64_t before = stream->submitted;
  bool alone = follows_upload || cs_stream_idle(stream);
  if (!error)
    error = enqueue_through(stream, plan, CS_MEMORY_PINNED);
  if (!error && alone)
    stream->upload_ticket = before + 1;
  return error || (!plan->from.allocation && cs_may_return_early(stream)) ? error
                                                                          : cs_stream_wait(stream);
}

static cudaError_t download_small(cs_stream *stream, const copy_plan *plan) {
  cs_allocation *aside;
  cudaError_t error =
      cs_memory_take(stream->device, CS_MEMORY_PINNED, bytes_of(plan->extent), &aside);
  if (error)
    return error;
  copy_end middle = {packed(cs_pointer(aside), plan->extent), aside};
  uint64_t ticket;
  error = cs_stream_begin_blocking(stream, &ticket);
  if (!error)
    error = enqueue(stream, &(copy_plan){middle, plan->from, plan->extent});
  if (!error)
    error = cs_stream_wait(stream);
  if (!error)
    copy_rows(plan->to.region, middle.region, plan->extent);
  cs_stream_retire(stream, aside);
  return error;
}

static cudaError_t run_within_device(cs_stream *stream, const copy_plan *plan, cs_timing timing) {
  uintptr_t to = (uintptr_t)plan->to.region.start, from = (uintptr_t)plan->from.region.start;
  size_t to_span, from_span;
  cs_region_span(plan->to.region, plan->extent, &to_span);
  cs_region_span(plan->from.region, plan->extent, &from_span);
  bool wait = timing == CS_BLOCKING && !cs_may_return_early(stream) && cs_stream_idle(stream);
  /* CUDA leaves an overlap undefined, but OpenCL refuses it, and programs do it. */
  bool overlap = to - from < from_span || from - to < to_span;
  cudaError_t error =
      overlap ? enqueue_through(stream, plan, CS_MEMORY_DEVICE) : enqueue(stream, plan);
  return error || !wait ? error : cs_stream_wait(stream);
}

static void use_twin(cs_stream *stream, copy_end *end) {
  if (end->allocation && !end->allocation->buffer)
    end->region.start = cs_mirror_existing(stream->device, end->region.start);
}

cudaError_t cs_copy_run(cs_stream *stream, const cs_copy *copy, cs_timing timing) {
  copy_plan plan;
  cudaError_t error = make_plan(copy, &plan);
  if (error || cs_extent_empty(plan.extent))
    return error;
  cs_log(CS_LOG_CALLS, "copy %zu bytes from %p to %p", bytes_of(plan.extent),
         (void *)plan.from.region.start, (void *)plan.to.region.start);
  cs_mirrors_reconcile();
  use_twin(stream, &plan.to);
  use_twin(stream, &plan.from);

  size_t bytes = bytes_of(plan.extent);
  bool visible = host_visible(&plan.to) && host_visible(&plan.from);
  bool pageable = !plan.to.allocation || !plan.from.allocation;
  bool ordered = timing == CS_DEFERRED || (timing == CS_ASYNC && !pageable);
  if (foreign(&plan.to, stream) || foreign(&plan.from, stream))
    return ordered && visible ? cs_stream_call(stream, copy_rows_later, &plan, sizeof plan)
                              : run_on_caller(stream, &plan, timing);
  /* Handing a copy to the driver's threads costs more than a small one does. */
  if (visible && (bytes <= SMALL || !ordered) && cs_stream_idle(stream))
    return run_on_caller(stream, &plan, timing);
  if (on_device(&plan.to) && on_device(&plan.from))
    return run_within_device(stream, &plan, timing);
  if (ordered)
    return on_device(&plan.to) || on_device(&plan.from)
               ? enqueue(stream, &plan)
               : cs_stream_call(stream, copy_rows_later, &plan, sizeof plan);

  bool from_pageable = !plan.from.allocation && plan.to.allocation && !stream->device->can.checker;
  if (from_pageable && timing == CS_ASYNC && bytes <= MAX_SET_ASIDE)
    return enqueue_through(stream, &plan, CS_MEMORY_PINNED);
  if (!visible && stream->device->can.kernel_copies && bytes <= SMALL)
    return on_device(&plan.to) ? upload_small(stream, &plan) : download_small(stream, &plan);
  bool unpinned = pageable || !plan.to.allocation->buffer || !plan.from.allocation->buffer;
  if (visible || (unpinned && flat(plan.extent) && cs_staging_pays(stream->device, bytes)))
    return run_on_caller(stream, &plan, timing);
  return transfer_and_wait(stream, &plan);
}
