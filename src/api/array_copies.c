/* Copies to and from the first slice of an array. Each becomes a copy of plain memory. */
#include "api.h"
#include "src/core/transfer/arrays.h"

/* One end of a copy: a place in an array, until `locate` turns it into memory. */
typedef struct {
  bool in_array;
  cudaArray_const_t array;
  size_t x, y;
  char *pointer;
  size_t pitch, rows; /* the second counts the array's, from y on */
} end;

static end place(cudaArray_const_t array, size_t x, size_t y) {
  return (end){.in_array = true, .array = array, .x = x, .y = y};
}

static end memory(const void *pointer, size_t pitch) {
  return (end){.pointer = (char *)pointer, .pitch = pitch};
}

static cudaError_t locate(end *it, bool said_host) {
  if (!it->in_array)
    return cudaSuccess;
  if (said_host)
    return cs_refuse(cudaErrorInvalidMemcpyDirection, "an array is on the device");
  cs_texels image;
  cudaError_t error = cs_array_texels(it->array, &image);
  if (error)
    return error;
  size_t height = cs_at_least_one(image.extent.height);
  if (it->x >= image.pitch || it->y >= height)
    return cs_refuse(cudaErrorInvalidValue, "the copy starts outside the array");
  it->pointer = (char *)image.data + it->y * image.pitch + it->x;
  it->pitch = image.pitch;
  it->rows = height - it->y;
  return cudaSuccess;
}

static cudaError_t locate_both(end *to, end *from, cudaMemcpyKind kind) {
  bool hosts = kind == cudaMemcpyHostToHost;
  cudaError_t error = locate(to, hosts || kind == cudaMemcpyDeviceToHost);
  return error ? error : locate(from, hosts || kind == cudaMemcpyHostToDevice);
}

static bool holds_rows(end it, size_t width, size_t height) {
  return !it.in_array || (width <= it.pitch - it.x && height <= it.rows);
}

static bool holds_run(end it, size_t size) {
  return !it.in_array || size <= it.rows * it.pitch - it.x;
}

/* `stream` is null for a blocking copy. */
static cudaError_t copy_rows(end to, end from, size_t width, size_t height, cudaMemcpyKind kind,
                             const cudaStream_t *stream) {
  if (width == 0 || height == 0)
    return cudaSuccess;
  cudaError_t error = locate_both(&to, &from, kind);
  if (error)
    return error;
  if (!holds_rows(to, width, height) || !holds_rows(from, width, height))
    return cs_refuse(cudaErrorInvalidValue, "the copy ends outside the array");
  if (height == 1) /* A single row needs no pitch, and programs pass 0. */
    to.pitch = from.pitch = width;
  if (stream)
    return cudaMemcpy2DAsync(to.pointer, to.pitch, from.pointer, from.pitch, width, height, kind,
                             *stream);
  return cudaMemcpy2D(to.pointer, to.pitch, from.pointer, from.pitch, width, height, kind);
}

static cudaError_t copy_run(end to, end from, size_t size, cudaMemcpyKind kind,
                            const cudaStream_t *stream) {
  if (size == 0)
    return cudaSuccess;
  cudaError_t error = locate_both(&to, &from, kind);
  if (error)
    return error;
  if (!holds_run(to, size) || !holds_run(from, size))
    return cs_refuse(cudaErrorInvalidValue, "the copy ends outside the array");
  if (stream)
    return cudaMemcpyAsync(to.pointer, from.pointer, size, kind, *stream);
  return cudaMemcpy(to.pointer, from.pointer, size, kind);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t dst, size_t x, size_t y, const void *src, size_t pitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
  return CS_RESULT(copy_rows(place(dst, x, y), memory(src, pitch), width, height, kind, NULL));
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t dst, size_t x, size_t y, const void *src,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return CS_RESULT(copy_rows(place(dst, x, y), memory(src, pitch), width, height, kind, &stream));
}

cudaError_t cudaMemcpy2DFromArray(void *dst, size_t pitch, cudaArray_const_t src, size_t x,
                                  size_t y, size_t width, size_t height, cudaMemcpyKind kind) {
  return CS_RESULT(copy_rows(memory(dst, pitch), place(src, x, y), width, height, kind, NULL));
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *dst, size_t pitch, cudaArray_const_t src, size_t x,
                                       size_t y, size_t width, size_t height, cudaMemcpyKind kind,
                                       cudaStream_t stream) {
  return CS_RESULT(copy_rows(memory(dst, pitch), place(src, x, y), width, height, kind, &stream));
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t dst, size_t dstX, size_t dstY,
                                     cudaArray_const_t src, size_t srcX, size_t srcY, size_t width,
                                     size_t height, cudaMemcpyKind kind) {
  return CS_RESULT(
      copy_rows(place(dst, dstX, dstY), place(src, srcX, srcY), width, height, kind, NULL));
}

cudaError_t cudaMemcpyToArray(cudaArray_t dst, size_t x, size_t y, const void *src, size_t size,
                              cudaMemcpyKind kind) {
  return CS_RESULT(copy_run(place(dst, x, y), memory(src, 0), size, kind, NULL));
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t dst, size_t x, size_t y, const void *src,
                                   size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
  return CS_RESULT(copy_run(place(dst, x, y), memory(src, 0), size, kind, &stream));
}

cudaError_t cudaMemcpyFromArray(void *dst, cudaArray_const_t src, size_t x, size_t y, size_t size,
                                cudaMemcpyKind kind) {
  return CS_RESULT(copy_run(memory(dst, 0), place(src, x, y), size, kind, NULL));
}

cudaError_t cudaMemcpyFromArrayAsync(void *dst, cudaArray_const_t src, size_t x, size_t y,
                                     size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
  return CS_RESULT(copy_run(memory(dst, 0), place(src, x, y), size, kind, &stream));
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t dst, size_t dstX, size_t dstY, cudaArray_const_t src,
                                   size_t srcX, size_t srcY, size_t size, cudaMemcpyKind kind) {
  return CS_RESULT(copy_run(place(dst, dstX, dstY), place(src, srcX, srcY), size, kind, NULL));
}

CS_PER_THREAD_TWIN(cudaMemcpy2DToArray,
                   (cudaArray_t dst, size_t x, size_t y, const void *src, size_t pitch,
                    size_t width, size_t height, cudaMemcpyKind kind),
                   (dst, x, y, src, pitch, width, height, kind))
CS_PER_THREAD_TWIN(cudaMemcpy2DToArrayAsync,
                   (cudaArray_t dst, size_t x, size_t y, const void *src, size_t pitch,
                    size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream),
                   (dst, x, y, src, pitch, width, height, kind, stream))
CS_PER_THREAD_TWIN(cudaMemcpy2DFromArray,
                   (void *dst, size_t pitch, cudaArray_const_t src, size_t x, size_t y,
                    size_t width, size_t height, cudaMemcpyKind kind),
                   (dst, pitch, src, x, y, width, height, kind))
CS_PER_THREAD_TWIN(cudaMemcpy2DFromArrayAsync,
                   (void *dst, size_t pitch, cudaArray_const_t src, size_t x, size_t y,
                    size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream),
                   (dst, pitch, src, x, y, width, height, kind, stream))
CS_PER_THREAD_TWIN(cudaMemcpy2DArrayToArray,
                   (cudaArray_t dst, size_t dstX, size_t dstY, cudaArray_const_t src, size_t srcX,
                    size_t srcY, size_t width, size_t height, cudaMemcpyKind kind),
                   (dst, dstX, dstY, src, srcX, srcY, width, height, kind))
CS_PER_THREAD_TWIN(cudaMemcpyToArray,
                   (cudaArray_t dst, size_t x, size_t y, const void *src, size_t size,
                    cudaMemcpyKind kind),
                   (dst, x, y, src, size, kind))
CS_PER_THREAD_TWIN(cudaMemcpyToArrayAsync,
                   (cudaArray_t dst, size_t x, size_t y, const void *src, size_t size,
                    cudaMemcpyKind kind, cudaStream_t stream),
                   (dst, x, y, src, size, kind, stream))
CS_PER_THREAD_TWIN(cudaMemcpyFromArray,
                   (void *dst, cudaArray_const_t src, size_t x, size_t y, size_t size,
                    cudaMemcpyKind kind),
                   (dst, src, x, y, size, kind))
CS_PER_THREAD_TWIN(cudaMemcpyFromArrayAsync,
                   (void *dst, cudaArray_const_t src, size_t x, size_t y, size_t size,
                    cudaMemcpyKind kind, cudaStream_t stream),
                   (dst, src, x, y, size, kind, stream))
CS_PER_THREAD_TWIN(cudaMemcpyArrayToArray,
                   (cudaArray_t dst, size_t dstX, size_t dstY, cudaArray_const_t src, size_t srcX,
                    size_t srcY, size_t size, cudaMemcpyKind kind),
                   (dst, dstX, dstY, src, srcX, srcY, size, kind))
