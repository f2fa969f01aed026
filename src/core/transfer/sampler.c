/* A resource becomes one image for each level, a view narrows those, and the sampling settings
 * become the descriptor's mode. Whatever can be settled here is, so that a fetch does less. */
#include "sampler.h"

#include "src/core/memory/service.h"

#include <math.h>
#include <string.h>

typedef struct {
  cs_texels levels[CS_MAX_LEVELS];
  unsigned count;
} images;

/* A texture over plain memory. Programs often give a size past the allocation's end, which is the
 * default for a reference, so a row is cut to fit. */
static cudaError_t plain_image(void *data, const cudaChannelFormatDesc *format, size_t row_bytes,
                               size_t height, size_t pitch, cs_texels *image) {
  size_t texel = cs_texel_bytes(format);
  if (!texel)
    return cs_refuse(cudaErrorInvalidChannelDescriptor, "a texel has 1, 2 or 4 like channels");
  const cs_allocation *allocation = cs_memory_find(data);
  if (!allocation || !allocation->buffer)
    return cs_refuse(cudaErrorInvalidValue, "a texture's memory must be the device's");
  if ((uintptr_t)data % texel || pitch % texel)
    return cs_refuse(cudaErrorInvalidValue, "a texture's rows must be aligned to its texels");
  size_t left = cs_bytes_left(allocation, data);
  if (height == 0 && row_bytes > left)
    row_bytes = left;
  if (height != 0 && (pitch > UINT32_MAX || (height - 1) * pitch + row_bytes > left))
    return cs_refuse(cudaErrorInvalidValue, "a texture's rows must fit its memory");
  *image = (cs_texels){data, *format, {row_bytes / texel, height, 0}, pitch, 0};
  if (image->extent.width > CS_MAX_LINEAR_TEXELS)
    return cs_refuse(cudaErrorInvalidValue, "a linear texture has at most 2^28 texels");
  return cudaSuccess;
}

static cudaError_t find_images(const cudaResourceDesc *resource, images *found) {
  found->count = 1;
  switch (resource->resType) {
  case cudaResourceTypeArray:
    return cs_array_texels(resource->res.array.array, found->levels);
  case cudaResourceTypeMipmappedArray: {
    cudaArray_t arrays[CS_MAX_LEVELS];
    cudaError_t error = cs_mipmap_levels(resource->res.mipmap.mipmap, arrays, &found->count);
    for (unsigned level = 0; !error && level < found->count; level++)
      error = cs_array_texels(arrays[level], &found->levels[level]);
    return error;
  }
  case cudaResourceTypeLinear:
    return plain_image(resource->res.linear.devPtr, &resource->res.linear.desc,
                       resource->res.linear.sizeInBytes, 0, 0, found->levels);
  case cudaResourceTypePitch2D: {
    size_t width = resource->res.pitch2D.width, height = resource->res.pitch2D.height;
    if (width == 0 || width > 131072 || height == 0 || height > 65536)
      return cs_refuse(cudaErrorInvalidValue, "no texture has this width and height");
    return plain_image(resource->res.pitch2D.devPtr, &resource->res.pitch2D.desc,
                       width * cs_texel_bytes(&resource->res.pitch2D.desc), height,
                       resource->res.pitch2D.pitchInBytes, found->levels);
  }
  }
  return cs_refuse(cudaErrorInvalidValue, "unknown resource type");
}

/* The uncompressed view formats come in threes: 1, 2 and 4 channels of each type. */
static cudaChannelFormatDesc view_format(cudaResourceViewFormat format) {
  static const int bits_of[] = {8, 8, 16, 16, 32, 32, 16, 32};
  unsigned type = (format - 1) / 3, width = (format - 1) % 3;
  int bits = bits_of[type], upper = width == 2 ? bits : 0;
  cudaChannelFormatKind integer =
      type % 2 ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned;
  return (cudaChannelFormatDesc){bits, width ? bits : 0, upper, upper,
                                 type < 6 ? integer : cudaChannelFormatKindFloat};
}

static cudaError_t view_image(const cudaResourceViewDesc *view, cs_texels *image) {
  if (view->format != cudaResViewFormatNone) {
    cudaChannelFormatDesc format = view_format(view->format);
    if (cs_texel_bytes(&format) != cs_texel_bytes(&image->format))
      return cs_refuse(cudaErrorInvalidValue, "a view cannot change the size of a texel");
    image->format = format;
  }
  size_t faces = image->flags & cudaArrayCubemap ? 6 : 1;
  size_t layers = image->flags & cudaArrayLayered ? image->extent.depth / faces : 1;
  if (view->firstLayer > view->lastLayer || view->lastLayer >= layers)
    return cs_refuse(cudaErrorInvalidValue, "the view's layers are not the array's");
  if (image->flags & cudaArrayLayered) {
    size_t layer_bytes = faces * cs_at_least_one(image->extent.height) * image->pitch;
    image->data = (char *)image->data + view->firstLayer * layer_bytes;
    image->extent.depth = (view->lastLayer - view->firstLayer + 1) * faces;
  }
  return cudaSuccess;
}

static cudaError_t apply_view(const cudaResourceViewDesc *view, images *all) {
  if ((unsigned)view->format > cudaResViewFormatFloat4)
    return cs_refuse(cudaErrorNotSupported, "block-compressed textures are not supported");
  if (view->firstMipmapLevel > view->lastMipmapLevel || view->lastMipmapLevel >= all->count)
    return cs_refuse(cudaErrorInvalidValue, "the view's levels are not the array's");
  all->count = view->lastMipmapLevel - view->firstMipmapLevel + 1;
  cudaError_t error = cudaSuccess;
  for (unsigned level = 0; !error && level < all->count; level++) {
    all->levels[level] = all->levels[view->firstMipmapLevel + level];
    error = view_image(view, &all->levels[level]);
  }
  return error;
}

static unsigned channel_count(const cudaChannelFormatDesc *format) {
  return format->z ? 4 : format->y ? 2 : 1;
}

static __cudashim_texture describe(const cs_texels *image) {
  const cudaChannelFormatDesc *format = &image->format;
  unsigned mode = format->x / 8 | channel_count(format) << __CUDASHIM_TEXTURE_CHANNELS_SHIFT;
  if (format->x < 32 && format->f == cudaChannelFormatKindSigned)
    mode |= __CUDASHIM_TEXTURE_SIGNED;
  if (format->x < 32 && format->f == cudaChannelFormatKindFloat)
    mode |= __CUDASHIM_TEXTURE_HALF;
  return (__cudashim_texture){.__data = (uintptr_t)image->data,
                              .__width = image->extent.width,
                              .__mode = mode,
                              .__height = cs_at_least_one(image->extent.height),
                              .__depth = cs_at_least_one(image->extent.depth),
                              .__pitch = image->pitch,
                              .__version = __CUDASHIM_TEXTURE_VERSION};
}

static cudaError_t read_mode(const cudaTextureDesc *sampling, const cudaChannelFormatDesc *format,
                             unsigned *mode) {
  if ((unsigned)sampling->readMode > cudaReadModeNormalizedFloat)
    return cs_refuse(cudaErrorInvalidValue, "unknown read mode");
  if (sampling->readMode == cudaReadModeElementType)
    return cudaSuccess;
  if (format->f == cudaChannelFormatKindFloat || format->x == 32)
    return cs_refuse(cudaErrorInvalidNormSetting, "only 8- and 16-bit integers can be normalised");
  *mode |= __CUDASHIM_TEXTURE_UNIT;
  if (sampling->sRGB && format->x == 8 && format->f == cudaChannelFormatKindUnsigned)
    *mode |= __CUDASHIM_TEXTURE_SRGB;
  return cudaSuccess;
}

static cudaError_t filter_mode(const cudaTextureDesc *sampling, const cudaChannelFormatDesc *format,
                               unsigned *mode) {
  if ((unsigned)sampling->filterMode > cudaFilterModeLinear ||
      (unsigned)sampling->mipmapFilterMode > cudaFilterModeLinear)
    return cs_refuse(cudaErrorInvalidValue, "unknown filter mode");
  bool floats = format->f == cudaChannelFormatKindFloat || *mode & __CUDASHIM_TEXTURE_UNIT;
  if (sampling->filterMode == cudaFilterModeLinear && !floats)
    return cs_refuse(cudaErrorInvalidFilterSetting, "only reads that give floats can be filtered");
  if (sampling->filterMode == cudaFilterModeLinear)
    *mode |= __CUDASHIM_TEXTURE_LINEAR;
  if (sampling->mipmapFilterMode == cudaFilterModeLinear && floats)
    *mode |= __CUDASHIM_TEXTURE_LINEAR_LEVELS;
  return cudaSuccess;
}

/* Wrapping and mirroring need normalised coordinates, and otherwise clamp. */
static cudaError_t address_mode(const cudaTextureDesc *sampling, bool normalized, unsigned *mode) {
  if (normalized)
    *mode |= __CUDASHIM_TEXTURE_NORMALIZED;
  for (int axis = 0; axis < 3; axis++) {
    unsigned address = sampling->addressMode[axis];
    if (address > cudaAddressModeBorder)
      return cs_refuse(cudaErrorInvalidValue, "unknown address mode");
    if (!normalized && address != cudaAddressModeBorder)
      address = cudaAddressModeClamp;
    *mode |= address << (__CUDASHIM_TEXTURE_ADDRESS_SHIFT + 2 * axis);
  }
  return cudaSuccess;
}

/* NaN gives `least`. */
static float clamped(float value, float least, float most) {
  return value > most ? most : value > least ? value : least;
}

static uint16_t truncated_half(uint32_t bits, float size) {
  uint32_t fields =
      size < 0x1p-14F ? (uint32_t)(size * 0x1p24F) : ((bits & 0x7fffffff) >> 13) - (112 << 10);
  if (!(size < 65536))
    fields = isnan(size) ? 0x7fff : isinf(size) ? 0x7c00 : 0x7bff;
  return fields | (bits >> 16 & 0x8000);
}

/* The GPU cuts a border colour to the texture's format. For integers it takes the float's bits. */
static void set_border(__cudashim_texture *texture, const float colour[4]) {
  unsigned mode = texture->__mode, bytes = mode & __CUDASHIM_TEXTURE_BYTES;
  bool has_sign = mode & __CUDASHIM_TEXTURE_SIGNED;
  for (unsigned channel = 0; channel < 4; channel++) {
    uint32_t bits;
    memcpy(&bits, &colour[channel], sizeof bits);
    if (mode & __CUDASHIM_TEXTURE_HALF)
      bits = truncated_half(bits, fabsf(colour[channel]));
    if (mode & __CUDASHIM_TEXTURE_UNIT)
      bits = (int)(clamped(colour[channel], has_sign ? -1 : 0, 1) *
                   (float)((1 << (8 * bytes - has_sign)) - 1));
    memcpy((char *)texture->__border + channel * bytes, &bits, bytes);
  }
}

/* In 256ths, rounded down. */
static int fixed_level(float level, unsigned count) {
  return (int)(clamped(level, 0, (float)count - 1) * 256);
}

/* Puts the descriptor for reads that name no level before those of the levels. */
static void add_levels(const cudaTextureDesc *sampling, cs_sampler *sampler) {
  int most = fixed_level(sampling->maxMipmapLevelClamp, sampler->count);
  int least = fixed_level(sampling->minMipmapLevelClamp, sampler->count);
  least = least < most ? least : most;
  int bias = (int)(clamped(sampling->mipmapLevelBias, -32, 32) * 256);
  int plain = bias < least ? least : bias > most ? most : bias;

  __cudashim_texture *first = sampler->levels;
  memmove(first + 1, first, cs_sampler_bytes(sampler));
  sampler->count++;
  *first = first[1 + (plain + 128) / 256];
  first->__stride = sizeof *first;
  first->__bias = bias;
  first->__least_level = least;
  first->__most_level = most;
}

static cudaError_t sampling_mode(const cudaTextureDesc *sampling, cudaResourceType type,
                                 const cs_texels *image, unsigned *mode) {
  bool cube = image->flags & cudaArrayCubemap;
  if (cube && sampling->seamlessCubemap && sampling->filterMode == cudaFilterModeLinear)
    return cs_refuse(cudaErrorNotSupported, "filtering across a cubemap's edges is not supported");
  if (type == cudaResourceTypeMipmappedArray && sampling->maxAnisotropy > 1)
    cs_log(CS_LOG_ERRORS, "maxAnisotropy is ignored: filtering is isotropic");
  bool normalized = cube || type == cudaResourceTypeMipmappedArray ||
                    (sampling->normalizedCoords && type != cudaResourceTypeLinear);
  cudaError_t error = read_mode(sampling, &image->format, mode);
  if (!error)
    error = filter_mode(sampling, &image->format, mode);
  if (type == cudaResourceTypeLinear)
    *mode &= ~__CUDASHIM_TEXTURE_LINEAR;
  return error ? error : address_mode(sampling, normalized, mode);
}

cudaError_t cs_sampler_for_texture(const cudaResourceDesc *resource,
                                   const cudaTextureDesc *sampling,
                                   const cudaResourceViewDesc *view, cs_sampler *sampler) {
  bool linear = resource->resType == cudaResourceTypeLinear;
  if (view && (linear || resource->resType == cudaResourceTypePitch2D))
    return cs_refuse(cudaErrorInvalidValue, "only an array can have a view");
  images all;
  unsigned mode = 0;
  cudaError_t error = find_images(resource, &all);
  if (!error && view)
    error = apply_view(view, &all);
  if (!error)
    error = sampling_mode(sampling, resource->resType, all.levels, &mode);
  if (error)
    return error;

  sampler->count = all.count;
  for (unsigned level = 0; level < all.count; level++) {
    sampler->levels[level] = describe(&all.levels[level]);
    sampler->levels[level].__mode |= mode;
    if (!linear)
      set_border(&sampler->levels[level], sampling->borderColor);
  }
  if (all.count > 1)
    add_levels(sampling, sampler);
  return cudaSuccess;
}

cudaError_t cs_sampler_for_surface(const cudaResourceDesc *resource, cs_sampler *sampler) {
  if (resource->resType != cudaResourceTypeArray)
    return cs_refuse(cudaErrorInvalidValue, "a surface needs an array");
  cs_texels image;
  cudaError_t error = cs_array_texels(resource->res.array.array, &image);
  if (error)
    return error;
  sampler->levels[0] = describe(&image);
  sampler->count = 1;
  return cudaSuccess;
}

cudaError_t cs_sampler_write(const cs_sampler *sampler, const void *descriptors) {
  return cs_service_write(cs_memory_find(descriptors), 0, sampler->levels,
                          cs_sampler_bytes(sampler));
}
