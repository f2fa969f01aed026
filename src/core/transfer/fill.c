/* Fills. On a GPU they are a kernel that writes 16 bytes a thread, which is several times as fast
 * as clEnqueueFillBuffer. A CPU uses that call for a single row, to spare the program a
 * compilation. */
#include "copy.h"
#include "src/core/memory/mirror.h"
#include "src/core/memory/service.h"
#include "src/core/stream/trace.h"

enum { SMALL = 64 << 10, WIDE = 64 };

static cudaError_t locate(const cs_fill *fill, cs_allocation **allocation) {
  cudaError_t error = cs_region_locate(fill->to, fill->extent, allocation);
  if (!error && !*allocation)
    return cs_refuse(cudaErrorInvalidValue, "only memory that CUDA knows can be filled");
  return error;
}

cudaError_t cs_fill_check(const cs_fill *fill) {
  cs_allocation *allocation;
  return cs_extent_empty(fill->extent) ? cudaSuccess : locate(fill, &allocation);
}

static bool one_byte(uint32_t pattern) { return pattern == (pattern & 255) * 0x01010101u; }

static void fill_on_host(void *data, cudaError_t status) {
  const cs_fill *fill = data;
  for (size_t z = 0; z < fill->extent.depth && !status; z++)
    for (size_t y = 0; y < fill->extent.height; y++) {
      unsigned char *row =
          (unsigned char *)fill->to.start + z * fill->to.slice + y * fill->to.pitch;
      if (one_byte(fill->pattern))
        memset(row, (int)(fill->pattern & 255), fill->extent.width);
      else
        for (size_t x = 0; x < fill->extent.width; x++)
          row[x] = fill->pattern >> (8 * (x % 4));
    }
}

/* Drivers store one pattern at a time, so the aligned middle gets a wide one. */
static cl_int enqueue_bytes(cl_command_queue queue, cl_mem mem, size_t offset, size_t size,
                            int byte) {
  unsigned char pattern[WIDE];
  memset(pattern, byte, sizeof pattern);
  size_t head = size < SMALL ? size : -offset % WIDE, middle = (size - head) / WIDE * WIDE;
  const size_t lengths[] = {head, middle, size - head - middle};
  cl_int code = CL_SUCCESS;
  for (int i = 0; i < 3 && code == CL_SUCCESS; offset += lengths[i++])
    if (lengths[i])
      code = clEnqueueFillBuffer(queue, mem, pattern, i == 1 ? WIDE : 1, offset, lengths[i], 0,
                                 NULL, i == (middle != 0) ? cs_trace_event() : NULL);
  return code;
}

static cudaError_t enqueue(cs_stream *stream, const cs_fill *fill,
                           const cs_allocation *allocation) {
  cs_device *device = stream->device;
  const cs_buffer *buffer = allocation->buffer;
  bool own = buffer && buffer->device == device;
  if (!own ||
      (buffer->for_host && (!device->can.maps_host || device->can.mirrors_host || buffer->usm)))
    return cs_stream_call(stream, fill_on_host, fill, sizeof *fill);
  cs_rows rows = {.pitch = fill->to.pitch, .slice = fill->to.slice};
  cudaError_t error = cs_pair_of(device, fill->to.start, &rows.start);
  if (!error)
    error = cs_stream_begin(stream);
  if (error)
    return error;
  if (device->can.cpu && fill->extent.height == 1 && fill->extent.depth == 1 &&
      one_byte(fill->pattern))
    error = cs_cl(enqueue_bytes(stream->queue, buffer->mem, cs_offset(allocation, fill->to.start),
                                fill->extent.width, (int)(fill->pattern & 255)),
                  "clEnqueueFillBuffer");
  else
    error =
        cs_service_fill(device, stream->queue, rows, fill->extent, fill->pattern, cs_trace_event());
  cs_stream_end(stream);
  cs_trace_work(stream, "fill", "fill",
                fill->extent.width * fill->extent.height * fill->extent.depth, 0);
  return error;
}

cudaError_t cs_fill_run(cs_stream *stream, const cs_fill *given, cs_timing timing) {
  if (cs_extent_empty(given->extent))
    return cudaSuccess;
  cs_allocation *allocation;
  cudaError_t error = locate(given, &allocation);
  if (error)
    return error;
  cs_fill fill = *given;
  cudaExtent *extent = &fill.extent;
  if (extent->depth > 1 && fill.to.slice == fill.to.pitch * extent->height)
    *extent = (cudaExtent){extent->width, extent->height * extent->depth, 1};
  if (extent->depth == 1 && fill.to.pitch == extent->width)
    *extent = (cudaExtent){extent->width * extent->height, 1, 1};
  size_t bytes = extent->width * extent->height * extent->depth;
  cs_log(CS_LOG_CALLS, "fill %zu bytes at %p", bytes, (void *)fill.to.start);

  bool on_device = allocation->kind == CS_MEMORY_DEVICE, idle = cs_stream_idle(stream);
  if (on_device && allocation->device != stream->device) {
    cs_stream *owner = allocation->device->legacy;
    error = cs_stream_begin(stream);
    if (!error)
      error = cs_stream_wait(stream);
    if (!error)
      error = enqueue(owner, &fill, allocation);
    return error ? error : cs_stream_wait(owner);
  }
  if (idle && bytes <= SMALL && (!on_device || allocation->buffer->host_visible)) {
    uint64_t start = cs_trace_clock();
    fill_on_host(&fill, cudaSuccess);
    cs_trace_work(stream, "fill", "fill", bytes, start);
    return cudaSuccess;
  }
  error = enqueue(stream, &fill, allocation);

  bool wait = timing == CS_BLOCKING && (!on_device || (idle && !cs_may_return_early(stream)));
  return error || !wait ? error : cs_stream_wait(stream);
}
