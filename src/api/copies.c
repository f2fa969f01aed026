/* Copies and fills of every shape, and those that name a symbol. */
#include "api.h"
#include "src/core/kernel/registry.h"

cs_operation cs_linear_copy(void *dst, const void *src, size_t size, cudaMemcpyKind kind) {
  return (cs_operation){.type = cudaGraphNodeTypeMemcpy,
                        .copy = {{dst, size, size}, {(char *)src, size, size}, {size, 1, 1}, kind}};
}

cudaError_t cs_box_copy(const cudaMemcpy3DParms *parameters, cs_operation *operation) {
  if (!parameters)
    return cudaErrorInvalidValue;
  *operation = (cs_operation){.type = cudaGraphNodeTypeMemcpy, .copy_parameters = *parameters};
  return cs_copy_describe(parameters, &operation->copy);
}

static cudaError_t copy_1d(void *dst, const void *src, size_t size, cudaMemcpyKind kind,
                           cudaStream_t stream, cs_timing timing) {
  cs_operation operation = cs_linear_copy(dst, src, size, kind);
  return cs_submit(stream, &operation, timing);
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t size, cudaMemcpyKind kind) {
  return CS_RESULT(copy_1d(dst, src, size, kind, NULL, CS_BLOCKING));
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return CS_RESULT(copy_1d(dst, src, size, kind, stream, CS_ASYNC));
}

static cudaError_t copy_2d(cs_copy copy, cudaStream_t stream, cs_timing timing) {
  if (copy.extent.height &&
      (copy.extent.width > copy.to.pitch || copy.extent.width > copy.from.pitch))
    return copy.extent.height > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue;
  return cs_submit(stream, &(cs_operation){.type = cudaGraphNodeTypeMemcpy, .copy = copy}, timing);
}

cudaError_t cudaMemcpy2D(void *dst, size_t dstPitch, const void *src, size_t srcPitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
  cs_copy copy = {{dst, dstPitch, 0}, {(char *)src, srcPitch, 0}, {width, height, 1}, kind};
  return CS_RESULT(copy_2d(copy, NULL, CS_BLOCKING));
}

cudaError_t cudaMemcpy2DAsync(void *dst, size_t dstPitch, const void *src, size_t srcPitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  cs_copy copy = {{dst, dstPitch, 0}, {(char *)src, srcPitch, 0}, {width, height, 1}, kind};
  return CS_RESULT(copy_2d(copy, stream, CS_ASYNC));
}

static cudaError_t copy_3d(const cudaMemcpy3DParms *copy, cudaStream_t stream, cs_timing timing) {
  cs_operation operation;
  cudaError_t error = cs_box_copy(copy, &operation);
  return error ? error : cs_submit(stream, &operation, timing);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *copy) {
  return CS_RESULT(copy_3d(copy, NULL, CS_BLOCKING));
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy, cudaStream_t stream) {
  return CS_RESULT(copy_3d(copy, stream, CS_ASYNC));
}

/* The pointers themselves say which devices they are on. */
static cudaError_t check_devices(int first, int second) {
  cs_device *device;
  cudaError_t error = cs_device_get(first, &device);
  return error ? error : cs_device_get(second, &device);
}

cudaError_t cudaMemcpyPeer(void *dst, int dstDevice, const void *src, int srcDevice, size_t size) {
  cudaError_t error = check_devices(dstDevice, srcDevice);
  return CS_RESULT(error ? error
                         : copy_1d(dst, src, size, cudaMemcpyDeviceToDevice, NULL, CS_BLOCKING));
}

cudaError_t cudaMemcpyPeerAsync(void *dst, int dstDevice, const void *src, int srcDevice,
                                size_t size, cudaStream_t stream) {
  cudaError_t error = check_devices(dstDevice, srcDevice);
  return CS_RESULT(error ? error
                         : copy_1d(dst, src, size, cudaMemcpyDeviceToDevice, stream, CS_ASYNC));
}

static cudaError_t copy_3d_peer(const cudaMemcpy3DPeerParms *peer, cudaStream_t stream,
                                cs_timing timing) {
  cudaError_t error =
      peer ? check_devices(peer->dstDevice, peer->srcDevice) : cudaErrorInvalidValue;
  if (error)
    return error;
  cudaMemcpy3DParms copy = {peer->srcArray, peer->srcPos, peer->srcPtr, peer->dstArray,
                            peer->dstPos,   peer->dstPtr, peer->extent, cudaMemcpyDeviceToDevice};
  return copy_3d(&copy, stream, timing);
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms *copy) {
  return CS_RESULT(copy_3d_peer(copy, NULL, CS_BLOCKING));
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms *copy, cudaStream_t stream) {
  return CS_RESULT(copy_3d_peer(copy, stream, CS_ASYNC));
}

static cudaError_t fill(cudaPitchedPtr to, int value, cudaExtent extent, cudaStream_t stream,
                        cs_timing timing) {
  size_t slice = 0;
  bool many_rows = extent.height > 1 || extent.depth > 1;
  if ((many_rows && extent.width > to.pitch) ||
      (extent.depth > 1 &&
       (extent.height > to.ysize || __builtin_mul_overflow(to.pitch, to.ysize, &slice))))
    return cudaErrorInvalidValue;
  cs_operation operation = {
      .type = cudaGraphNodeTypeMemset,
      .fill = {{to.ptr, to.pitch, slice}, extent, (value & 255) * 0x01010101u},
      .fill_element = 1};
  return cs_submit(stream, &operation, timing);
}

cudaError_t cudaMemset(void *pointer, int value, size_t size) {
  return CS_RESULT(
      fill((cudaPitchedPtr){.ptr = pointer}, value, (cudaExtent){size, 1, 1}, NULL, CS_BLOCKING));
}

cudaError_t cudaMemsetAsync(void *pointer, int value, size_t size, cudaStream_t stream) {
  return CS_RESULT(
      fill((cudaPitchedPtr){.ptr = pointer}, value, (cudaExtent){size, 1, 1}, stream, CS_ASYNC));
}

cudaError_t cudaMemset2D(void *pointer, size_t pitch, int value, size_t width, size_t height) {
  return CS_RESULT(fill((cudaPitchedPtr){.ptr = pointer, .pitch = pitch}, value,
                        (cudaExtent){width, height, 1}, NULL, CS_BLOCKING));
}

cudaError_t cudaMemset2DAsync(void *pointer, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return CS_RESULT(fill((cudaPitchedPtr){.ptr = pointer, .pitch = pitch}, value,
                        (cudaExtent){width, height, 1}, stream, CS_ASYNC));
}

cudaError_t cudaMemset3D(cudaPitchedPtr pitched, int value, cudaExtent extent) {
  return CS_RESULT(fill(pitched, value, extent, NULL, CS_BLOCKING));
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr pitched, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return CS_RESULT(fill(pitched, value, extent, stream, CS_ASYNC));
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol) {
  size_t size;
  return CS_RESULT(pointer ? cs_registry_variable(symbol, pointer, &size) : cudaErrorInvalidValue);
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol) {
  void *pointer;
  return CS_RESULT(size ? cs_registry_variable(symbol, &pointer, size) : cudaErrorInvalidValue);
}

/* `usual` is the direction when the other end is on the host. */
static cudaError_t symbol_bytes(const void *symbol, size_t size, size_t offset, cudaMemcpyKind kind,
                                cudaMemcpyKind usual, char **start) {
  if (!size)
    return cudaSuccess;
  void *pointer;
  size_t whole;
  cudaError_t error = cs_registry_variable(symbol, &pointer, &whole);
  if (error)
    return error;
  if (offset > whole || size > whole - offset)
    return cs_refuse(cudaErrorInvalidValue, "the bytes run past the end of the variable");
  if (kind != usual && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
    return cudaErrorInvalidMemcpyDirection;
  *start = (char *)pointer + offset;
  return cudaSuccess;
}

cudaError_t cs_copy_to_symbol(const void *symbol, const void *src, size_t size, size_t offset,
                              cudaMemcpyKind kind, cs_operation *operation) {
  char *start = NULL;
  cudaError_t error = symbol_bytes(symbol, size, offset, kind, cudaMemcpyHostToDevice, &start);
  *operation = cs_linear_copy(start, src, size, kind);
  return error;
}

cudaError_t cs_copy_from_symbol(void *dst, const void *symbol, size_t size, size_t offset,
                                cudaMemcpyKind kind, cs_operation *operation) {
  char *start = NULL;
  cudaError_t error = symbol_bytes(symbol, size, offset, kind, cudaMemcpyDeviceToHost, &start);
  *operation = cs_linear_copy(dst, start, size, kind);
  return error;
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *src, size_t size, size_t offset,
                               cudaMemcpyKind kind) {
  cs_operation operation;
  cudaError_t error = cs_copy_to_symbol(symbol, src, size, offset, kind, &operation);
  return CS_RESULT(error ? error : cs_submit(NULL, &operation, CS_BLOCKING));
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *src, size_t size, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  cs_operation operation;
  cudaError_t error = cs_copy_to_symbol(symbol, src, size, offset, kind, &operation);
  return CS_RESULT(error ? error : cs_submit(stream, &operation, CS_ASYNC));
}

cudaError_t cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t size, size_t offset,
                                 cudaMemcpyKind kind) {
  cs_operation operation;
  cudaError_t error = cs_copy_from_symbol(dst, symbol, size, offset, kind, &operation);
  return CS_RESULT(error ? error : cs_submit(NULL, &operation, CS_BLOCKING));
}

cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t size, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  cs_operation operation;
  cudaError_t error = cs_copy_from_symbol(dst, symbol, size, offset, kind, &operation);
  return CS_RESULT(error ? error : cs_submit(stream, &operation, CS_ASYNC));
}
