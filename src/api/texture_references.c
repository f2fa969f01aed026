/* Texture and surface references, which CUDA 12 dropped. A fetch needs no more alignment than its
 * texel's, so the offset that a binding reports is always 0. */
#include "api.h"
#include "registration.h"
#include "src/core/kernel/bindings.h"

/* The compiler calls these for each reference in a file, with more arguments that add nothing. */
__CUDASHIM_API void __cudaRegisterTexture(void **module, const void *reference, const char *name) {
  __cudaRegisterVar(module, reference, name);
  cs_reference_register(module, reference, true);
}

__CUDASHIM_API void __cudaRegisterSurface(void **module, const void *reference, const char *name) {
  __cudaRegisterVar(module, reference, name);
  cs_reference_register(module, reference, false);
}

static cudaError_t bind_texture(size_t *offset, const textureReference *reference,
                                const cudaResourceDesc *resource) {
  if (offset)
    *offset = 0;
  return cs_bind(reference, true, resource);
}

cudaError_t cudaBindTexture(size_t *offset, const textureReference *reference, const void *pointer,
                            const cudaChannelFormatDesc *format, size_t size) {
  if (!format)
    return CS_RESULT(cudaErrorInvalidChannelDescriptor);
  cudaResourceDesc resource = {.resType = cudaResourceTypeLinear,
                               .res.linear = {(void *)pointer, *format, size}};
  return CS_RESULT(bind_texture(offset, reference, &resource));
}

cudaError_t cudaBindTexture2D(size_t *offset, const textureReference *reference,
                              const void *pointer, const cudaChannelFormatDesc *format,
                              size_t width, size_t height, size_t pitch) {
  if (!format)
    return CS_RESULT(cudaErrorInvalidChannelDescriptor);
  cudaResourceDesc resource = {.resType = cudaResourceTypePitch2D,
                               .res.pitch2D = {(void *)pointer, *format, width, height, pitch}};
  return CS_RESULT(bind_texture(offset, reference, &resource));
}

/* An array is read in its own format, whichever the caller names. */
cudaError_t cudaBindTextureToArray(const textureReference *reference, cudaArray_const_t array,
                                   const cudaChannelFormatDesc *format) {
  (void)format;
  cudaResourceDesc resource = {.resType = cudaResourceTypeArray, .res.array = {(cudaArray_t)array}};
  return CS_RESULT(bind_texture(NULL, reference, &resource));
}

cudaError_t cudaBindTextureToMipmappedArray(const textureReference *reference,
                                            cudaMipmappedArray_const_t mipmap,
                                            const cudaChannelFormatDesc *format) {
  (void)format;
  cudaResourceDesc resource = {.resType = cudaResourceTypeMipmappedArray,
                               .res.mipmap = {(cudaMipmappedArray_t)mipmap}};
  return CS_RESULT(bind_texture(NULL, reference, &resource));
}

cudaError_t cudaBindSurfaceToArray(const surfaceReference *reference, cudaArray_const_t array,
                                   const cudaChannelFormatDesc *format) {
  (void)format;
  cudaResourceDesc resource = {.resType = cudaResourceTypeArray, .res.array = {(cudaArray_t)array}};
  return CS_RESULT(cs_bind(reference, false, &resource));
}

cudaError_t cudaUnbindTexture(const textureReference *reference) {
  if (!reference)
    return CS_RESULT(cudaErrorInvalidTexture);
  cs_unbind(reference);
  return cudaSuccess;
}

cudaError_t cudaGetTextureAlignmentOffset(size_t *offset, const textureReference *reference) {
  if (!offset)
    return CS_RESULT(cudaErrorInvalidValue);
  if (!cs_is_bound(reference))
    return CS_RESULT(cudaErrorInvalidTextureBinding);
  *offset = 0;
  return cudaSuccess;
}

cudaError_t cudaGetTextureReference(const textureReference **reference, const void *symbol) {
  cudaError_t error = reference ? cs_reference_check(symbol, true) : cudaErrorInvalidValue;
  if (!error)
    *reference = symbol;
  return CS_RESULT(error);
}

cudaError_t cudaGetSurfaceReference(const surfaceReference **reference, const void *symbol) {
  cudaError_t error = reference ? cs_reference_check(symbol, false) : cudaErrorInvalidValue;
  if (!error)
    *reference = symbol;
  return CS_RESULT(error);
}
