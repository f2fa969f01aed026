/* Texture and surface objects. An object is the device pointer of its descriptors. */
#include "api.h"
#include "src/core/device/device.h"
#include "src/core/memory/handles.h"
#include "src/core/transfer/sampler.h"

typedef struct {
  cudaResourceDesc resource;
  cudaTextureDesc sampling;
  cudaResourceViewDesc view;
  bool has_view;
} object_record;

static cudaError_t create(cs_handle_kind kind, const cs_sampler *sampler,
                          const object_record *record, unsigned long long *object) {
  void *descriptors;
  cudaError_t error = cudaMalloc(&descriptors, cs_sampler_bytes(sampler));
  if (error)
    return error;
  error = cs_sampler_write(sampler, descriptors);
  if (!error)
    error = cs_handle_add(kind, descriptors, record, sizeof *record);
  if (error) {
    cudaFree(descriptors);
    return error;
  }
  cs_memory_find(descriptors)->internal = true;
  *object = (uintptr_t)descriptors;
  return cudaSuccess;
}

/* CUDA lets an object be destroyed twice. */
static cudaError_t destroy(cs_handle_kind kind, unsigned long long object) {
  object_record record;
  if (!cs_handle_remove(kind, (void *)object, &record))
    return cudaSuccess;
  cs_memory_find((void *)object)->internal = false;
  return cudaFree((void *)object);
}

static bool look_up(cs_handle_kind kind, unsigned long long object, object_record *record) {
  return cs_handle_read(kind, (void *)object, record);
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture, const cudaResourceDesc *resource,
                                    const cudaTextureDesc *sampling,
                                    const cudaResourceViewDesc *view) {
  if (!texture || !resource || !sampling)
    return CS_RESULT(cudaErrorInvalidValue);
  object_record record = {.resource = *resource, .sampling = *sampling, .has_view = view != NULL};
  if (view)
    record.view = *view;
  cs_sampler sampler;
  cudaError_t error = cs_sampler_for_texture(resource, sampling, view, &sampler);
  return CS_RESULT(error ? error : create(CS_HANDLE_TEXTURE, &sampler, &record, texture));
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return CS_RESULT(destroy(CS_HANDLE_TEXTURE, texture));
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc *resource,
                                             cudaTextureObject_t texture) {
  object_record record;
  if (!resource || !look_up(CS_HANDLE_TEXTURE, texture, &record))
    return CS_RESULT(cudaErrorInvalidValue);
  *resource = record.resource;
  return cudaSuccess;
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc *sampling,
                                            cudaTextureObject_t texture) {
  object_record record;
  if (!sampling || !look_up(CS_HANDLE_TEXTURE, texture, &record))
    return CS_RESULT(cudaErrorInvalidValue);
  *sampling = record.sampling;
  return cudaSuccess;
}

cudaError_t cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc *view,
                                                 cudaTextureObject_t texture) {
  object_record record;
  if (!view || !look_up(CS_HANDLE_TEXTURE, texture, &record) || !record.has_view)
    return CS_RESULT(cudaErrorInvalidValue);
  *view = record.view;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t *texels,
                                                 const cudaChannelFormatDesc *format, int device) {
  if (!texels || !format)
    return CS_RESULT(cudaErrorInvalidValue);
  if (!cs_texel_bytes(format))
    return CS_RESULT(cudaErrorInvalidChannelDescriptor);
  cs_device *found;
  cudaError_t error = cs_device_get(device, &found);
  if (!error)
    *texels = CS_MAX_LINEAR_TEXELS;
  return CS_RESULT(error);
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surface,
                                    const cudaResourceDesc *resource) {
  if (!surface || !resource)
    return CS_RESULT(cudaErrorInvalidValue);
  object_record record = {.resource = *resource};
  cs_sampler sampler;
  cudaError_t error = cs_sampler_for_surface(resource, &sampler);
  return CS_RESULT(error ? error : create(CS_HANDLE_SURFACE, &sampler, &record, surface));
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return CS_RESULT(destroy(CS_HANDLE_SURFACE, surface));
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc *resource,
                                             cudaSurfaceObject_t surface) {
  object_record record;
  if (!resource || !look_up(CS_HANDLE_SURFACE, surface, &record))
    return CS_RESULT(cudaErrorInvalidValue);
  *resource = record.resource;
  return cudaSuccess;
}
