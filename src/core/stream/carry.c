/* As in mirror.c, a third copy of the bytes tells which side has changed each, so the host and
 * several streams can work on different parts of one buffer at the same time. */
#include "carry.h"

#include <stdlib.h>
#include <string.h>

enum { PIECE = 256, CHUNK = 4 << 20 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The first place at or after `at` where two copies differ, or `end`. */
static size_t next_change(const unsigned char *a, const unsigned char *b, size_t at, size_t end) {
  while (end - at >= PIECE && memcmp(a + at, b + at, PIECE) == 0)
    at += PIECE;
  while (at < end && a[at] == b[at])
    at++;
  return at;
}

/* While no kernel has the mirror it equals the agreed bytes, so those between two changes may be
 * written again. */
static cl_int upload(cs_buffer *buffer) {
  const unsigned char *host = (const unsigned char *)buffer->base;
  cl_command_queue queue = buffer->device->service_queue;
  size_t end = buffer->mirrored_bytes;
  cl_int code = CL_SUCCESS;
  for (size_t at = 0, stop; !code && (at = next_change(host, buffer->agreed, at, end)) < end;
       at = stop) {
    stop = buffer->kernels ? at + 1 : end - at < CHUNK ? end : at + CHUNK;
    while (stop < end && host[stop] != buffer->agreed[stop])
      stop++;
    memcpy(buffer->agreed + at, host + at, stop - at);
    code = clEnqueueWriteBuffer(queue, buffer->mirror, CL_FALSE, at, stop - at, buffer->agreed + at,
                                0, NULL, NULL);
  }
  return code ? code : clFinish(queue);
}

/* A piece that the host has left alone may still be its to write, so only changed bytes are. */
static cl_int download(cs_buffer *buffer) {
  unsigned char *host = (unsigned char *)buffer->base, *seen = malloc(CHUNK);
  cl_int code = seen ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
  for (size_t start = 0, end = buffer->mirrored_bytes; !code && start < end; start += CHUNK) {
    size_t size = end - start < CHUNK ? end - start : CHUNK;
    unsigned char *agreed = buffer->agreed + start;
    code = clEnqueueReadBuffer(buffer->device->service_queue, buffer->mirror, CL_TRUE, start, size,
                               seen, 0, NULL, NULL);
    for (size_t at = 0; !code && (at = next_change(seen, agreed, at, size)) < size;)
      for (size_t stop = size - at < PIECE ? size : at + PIECE; at < stop; at++)
        if (seen[at] != agreed[at])
          host[start + at] = agreed[at] = seen[at];
  }
  free(seen);
  return code;
}

typedef struct {
  cs_buffer *buffer;
  bool inward;
} trip;

static void carry(void *data, cudaError_t status) {
  const trip *way = data;
  cs_device *device = way->buffer->device;
  if (status)
    return;
  pthread_mutex_lock(&lock);
  cl_int code = way->inward ? upload(way->buffer) : download(way->buffer);
  way->buffer->kernels += way->inward ? 1 : -1;
  pthread_mutex_unlock(&lock);
  cudaError_t error = cs_device_waited(device, code, "mirroring host memory");
  if (error)
    (void)cs_device_fail(device, error);
}

cudaError_t cs_carry_in(cs_stream *stream, cs_buffer *buffer) {
  return cs_stream_call(stream, carry, &(trip){buffer, true}, sizeof(trip));
}

cudaError_t cs_carry_out(cs_stream *stream, cs_buffer *buffer) {
  return cs_stream_call(stream, carry, &(trip){buffer, false}, sizeof(trip));
}

bool cs_carry_is_behind(cs_device *device) {
  bool behind = false;
  uint64_t generation;
  for (const cs_buffer *at = cs_buffers_lock(device, &generation); at && !behind; at = at->next)
    if (at->mirror && pthread_mutex_trylock(&lock) == 0) {
      behind = at->kernels && memcmp((const void *)at->base, at->agreed, at->mirrored_bytes) != 0;
      pthread_mutex_unlock(&lock);
    }
  cs_buffers_unlock(device);
  return behind;
}
