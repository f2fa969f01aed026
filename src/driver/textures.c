/* Arrays, and texture and surface objects. */
#include "driver.h"

static const struct {
  CUarray_format format;
  int bits;
  cudaChannelFormatKind kind;
} formats[] = {
    {CU_AD_FORMAT_UNSIGNED_INT8, 8, cudaChannelFormatKindUnsigned},
    {CU_AD_FORMAT_UNSIGNED_INT16, 16, cudaChannelFormatKindUnsigned},
    {CU_AD_FORMAT_UNSIGNED_INT32, 32, cudaChannelFormatKindUnsigned},
    {CU_AD_FORMAT_SIGNED_INT8, 8, cudaChannelFormatKindSigned},
    {CU_AD_FORMAT_SIGNED_INT16, 16, cudaChannelFormatKindSigned},
    {CU_AD_FORMAT_SIGNED_INT32, 32, cudaChannelFormatKindSigned},
    {CU_AD_FORMAT_HALF, 16, cudaChannelFormatKindFloat},
    {CU_AD_FORMAT_FLOAT, 32, cudaChannelFormatKindFloat},
};

/* For what is no format, one that the runtime refuses. */
cudaChannelFormatDesc cs_channels(CUarray_format format, unsigned count) {
  for (size_t i = 0; i < CS_COUNT(formats); i++) {
    int bits = formats[i].bits;
    if (formats[i].format == format && count >= 1 && count <= 4)
      return (cudaChannelFormatDesc){bits, count > 1 ? bits : 0, count > 2 ? bits : 0,
                                     count > 3 ? bits : 0, formats[i].kind};
  }
  return (cudaChannelFormatDesc){.f = cudaChannelFormatKindNone};
}

static void from_channels(cudaChannelFormatDesc channels, CUarray_format *format, unsigned *count) {
  for (size_t i = 0; i < CS_COUNT(formats); i++)
    if (formats[i].bits == channels.x && formats[i].kind == channels.f)
      *format = formats[i].format;
  *count = channels.z ? 4 : channels.y ? 2 : 1;
}

static cudaError_t create(void *result, const CUDA_ARRAY3D_DESCRIPTOR *shape, cs_owned_kind kind,
                          unsigned levels) {
  if (!shape)
    return cudaErrorInvalidValue;
  cudaChannelFormatDesc channels = cs_channels(shape->Format, shape->NumChannels);
  cudaExtent extent = {shape->Width, shape->Height, shape->Depth};
  return cs_own(kind == CS_OWNED_ARRAY
                    ? cudaMalloc3DArray(result, &channels, extent, shape->Flags)
                    : cudaMallocMipmappedArray(result, &channels, extent, levels, shape->Flags),
                kind, result);
}

CUresult cuArray3DCreate_v2(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *shape) {
  return CS_IN_CONTEXT(create((void *)array, shape, CS_OWNED_ARRAY, 0));
}

CUresult cuArrayCreate_v2(CUarray *array, const CUDA_ARRAY_DESCRIPTOR *shape) {
  if (!shape)
    return CUDA_ERROR_INVALID_VALUE;
  return cuArray3DCreate_v2(array,
                            &(CUDA_ARRAY3D_DESCRIPTOR){shape->Width, shape->Height, 0,
                                                       shape->Format, shape->NumChannels, 0});
}

static cudaError_t describe(CUDA_ARRAY3D_DESCRIPTOR *shape, CUarray array) {
  cudaChannelFormatDesc channels;
  cudaExtent extent;
  cudaError_t error = shape
                          ? cudaArrayGetInfo(&channels, &extent, &shape->Flags, (cudaArray_t)array)
                          : cudaErrorInvalidValue;
  if (error)
    return error;
  shape->Width = extent.width, shape->Height = extent.height, shape->Depth = extent.depth;
  from_channels(channels, &shape->Format, &shape->NumChannels);
  return cudaSuccess;
}

CUresult cuArray3DGetDescriptor_v2(CUDA_ARRAY3D_DESCRIPTOR *shape, CUarray array) {
  return CS_IN_CONTEXT(describe(shape, array));
}

CUresult cuArrayGetDescriptor_v2(CUDA_ARRAY_DESCRIPTOR *shape, CUarray array) {
  CUDA_ARRAY3D_DESCRIPTOR all = {0};
  return CS_IN_CONTEXT(
      describe(&all, array)
          ?: CS_GIVE(shape, ((CUDA_ARRAY_DESCRIPTOR){all.Width, all.Height, all.Format,
                                                     all.NumChannels})));
}

CUresult cuArrayDestroy(CUarray array) {
  return CS_DRIVER(array ? cs_destroy_owned(CS_OWNED_ARRAY, array)
                         : cudaErrorInvalidResourceHandle);
}

CUresult cuMipmappedArrayCreate(CUmipmappedArray *mipmap, const CUDA_ARRAY3D_DESCRIPTOR *shape,
                                unsigned levels) {
  return CS_IN_CONTEXT(create((void *)mipmap, shape, CS_OWNED_MIPMAP, levels));
}

CUresult cuMipmappedArrayGetLevel(CUarray *array, CUmipmappedArray mipmap, unsigned level) {
  return CS_IN_CONTEXT(
      cudaGetMipmappedArrayLevel((cudaArray_t *)array, (cudaMipmappedArray_t)mipmap, level));
}

CUresult cuMipmappedArrayDestroy(CUmipmappedArray mipmap) {
  return CS_DRIVER(cs_destroy_owned(CS_OWNED_MIPMAP, mipmap));
}

static cudaResourceDesc resource_from_driver(const CUDA_RESOURCE_DESC *given) {
  cudaResourceDesc ours = {(cudaResourceType)given->resType,
                           .res.array.array = (cudaArray_t)given->res.array.hArray};
  if (given->resType == CU_RESOURCE_TYPE_LINEAR || given->resType == CU_RESOURCE_TYPE_PITCH2D) {
    /* The fields of `linear` are the first of these. */
    ours.res.pitch2D.desc = cs_channels(given->res.pitch2D.format, given->res.pitch2D.numChannels);
    memcpy(&ours.res.pitch2D.width, &given->res.pitch2D.width, 3 * sizeof(size_t));
  }
  return ours;
}

static CUDA_RESOURCE_DESC resource_to_driver(const cudaResourceDesc *ours) {
  CUDA_RESOURCE_DESC given = {(CUresourcetype)ours->resType,
                              .res.array.hArray = (CUarray)ours->res.array.array};
  if (ours->resType == cudaResourceTypeLinear || ours->resType == cudaResourceTypePitch2D) {
    from_channels(ours->res.pitch2D.desc, &given.res.pitch2D.format,
                  &given.res.pitch2D.numChannels);
    memcpy(&given.res.pitch2D.width, &ours->res.pitch2D.width, 3 * sizeof(size_t));
  }
  return given;
}

/* Unless told not to, the driver reads integers of 8 and 16 bits as fractions. */
cudaTextureReadMode cs_read_mode(unsigned flags, const cudaResourceDesc *resource) {
  cudaChannelFormatDesc channels = resource->res.linear.desc;
  cudaArray_t array = resource->res.array.array;
  if (resource->resType == cudaResourceTypeMipmappedArray)
    cudaGetMipmappedArrayLevel(&array, resource->res.mipmap.mipmap, 0);
  if (resource->resType <= cudaResourceTypeMipmappedArray)
    cudaGetChannelDesc(&channels, array);
  return flags & CU_TRSF_READ_AS_INTEGER || channels.f == cudaChannelFormatKindFloat ||
                 channels.x == 32
             ? cudaReadModeElementType
             : cudaReadModeNormalizedFloat;
}

#define SHARED_SETTINGS(from)                                                                      \
  .addressMode = {(int)(from)->addressMode[0], (int)(from)->addressMode[1],                        \
                  (int)(from)->addressMode[2]},                                                    \
  .filterMode = (int)(from)->filterMode, .maxAnisotropy = (from)->maxAnisotropy,                   \
  .mipmapFilterMode = (int)(from)->mipmapFilterMode, .mipmapLevelBias = (from)->mipmapLevelBias,   \
  .minMipmapLevelClamp = (from)->minMipmapLevelClamp,                                              \
  .maxMipmapLevelClamp = (from)->maxMipmapLevelClamp,                                              \
  .borderColor = {(from)->borderColor[0], (from)->borderColor[1], (from)->borderColor[2],          \
                  (from)->borderColor[3]}

static cudaError_t create_texture(CUtexObject *texture, cudaResourceDesc resource,
                                  const CUDA_TEXTURE_DESC *given,
                                  const CUDA_RESOURCE_VIEW_DESC *view) {
  unsigned flags = given->flags;
  cudaTextureDesc sampling = {SHARED_SETTINGS(given),
                              .readMode = cs_read_mode(flags, &resource),
                              .sRGB = (flags & CU_TRSF_SRGB) != 0,
                              .normalizedCoords = (flags & CU_TRSF_NORMALIZED_COORDINATES) != 0,
                              .disableTrilinearOptimization =
                                  (flags & CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION) != 0,
                              .seamlessCubemap = (flags & CU_TRSF_SEAMLESS_CUBEMAP) != 0};
  return cudaCreateTextureObject(texture, &resource, &sampling, (const cudaResourceViewDesc *)view);
}

CUresult cuTexObjectCreate(CUtexObject *texture, const CUDA_RESOURCE_DESC *resource,
                           const CUDA_TEXTURE_DESC *sampling, const CUDA_RESOURCE_VIEW_DESC *view) {
  return CS_IN_CONTEXT(resource && sampling
                           ? create_texture(texture, resource_from_driver(resource), sampling, view)
                           : cudaErrorInvalidValue);
}

static CUDA_TEXTURE_DESC sampling_to_driver(const cudaTextureDesc *ours) {
  return (CUDA_TEXTURE_DESC){
      SHARED_SETTINGS(ours),
      .flags = (ours->readMode == cudaReadModeElementType ? CU_TRSF_READ_AS_INTEGER : 0) |
               (ours->sRGB ? CU_TRSF_SRGB : 0) |
               (ours->normalizedCoords ? CU_TRSF_NORMALIZED_COORDINATES : 0) |
               (ours->disableTrilinearOptimization ? CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION : 0) |
               (ours->seamlessCubemap ? CU_TRSF_SEAMLESS_CUBEMAP : 0)};
}

CUresult cuTexObjectGetTextureDesc(CUDA_TEXTURE_DESC *sampling, CUtexObject texture) {
  cudaTextureDesc ours;
  return CS_IN_CONTEXT(cudaGetTextureObjectTextureDesc(&ours, texture)
                           ?: CS_GIVE(sampling, sampling_to_driver(&ours)));
}

CUresult cuTexObjectGetResourceDesc(CUDA_RESOURCE_DESC *resource, CUtexObject texture) {
  cudaResourceDesc ours;
  return CS_IN_CONTEXT(cudaGetTextureObjectResourceDesc(&ours, texture)
                           ?: CS_GIVE(resource, resource_to_driver(&ours)));
}

CUresult cuTexObjectGetResourceViewDesc(CUDA_RESOURCE_VIEW_DESC *view, CUtexObject texture) {
  return CS_IN_CONTEXT(cudaGetTextureObjectResourceViewDesc((cudaResourceViewDesc *)view, texture));
}

CUresult cuTexObjectDestroy(CUtexObject texture) {
  return CS_IN_CONTEXT(cudaDestroyTextureObject(texture));
}

CUresult cuSurfObjectCreate(CUsurfObject *surface, const CUDA_RESOURCE_DESC *resource) {
  cudaResourceDesc ours = resource ? resource_from_driver(resource) : (cudaResourceDesc){0};
  return CS_IN_CONTEXT(cudaCreateSurfaceObject(surface, resource ? &ours : NULL));
}

CUresult cuSurfObjectGetResourceDesc(CUDA_RESOURCE_DESC *resource, CUsurfObject surface) {
  cudaResourceDesc ours;
  return CS_IN_CONTEXT(cudaGetSurfaceObjectResourceDesc(&ours, surface)
                           ?: CS_GIVE(resource, resource_to_driver(&ours)));
}

CUresult cuSurfObjectDestroy(CUsurfObject surface) {
  return CS_IN_CONTEXT(cudaDestroySurfaceObject(surface));
}
