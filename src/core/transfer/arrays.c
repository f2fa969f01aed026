/* Arrays and mipmapped arrays. A handle is the device pointer of the memory, or of the first
 * level's, with its kind in the top byte so that it passes for nothing else. */
#include "arrays.h"

#include "src/core/memory/handles.h"
#include "src/core/stream/pool.h"

typedef struct {
  cudaArray_t levels[CS_MAX_LEVELS];
  unsigned count;
} mipmap_record;

static void *as_handle(cs_handle_kind kind, const void *memory) {
  return (void *)((uintptr_t)memory ^ (uintptr_t)1 << 56 << kind);
}

size_t cs_texel_bytes(const cudaChannelFormatDesc *format) {
  int bits = format->x, channels = format->z ? 4 : format->y ? 2 : 1;
  bool alike = format->y == (channels > 1 ? bits : 0) && format->z == (channels > 2 ? bits : 0) &&
               format->w == format->z;
  bool integer =
      format->f == cudaChannelFormatKindSigned || format->f == cudaChannelFormatKindUnsigned;
  bool sized = bits == 32 || bits == 16 || (bits == 8 && integer);
  return alike && sized && (integer || format->f == cudaChannelFormatKindFloat)
             ? bits / 8 * channels
             : 0;
}

static bool within(cudaExtent extent, size_t width, size_t height, size_t depth) {
  return extent.width <= width && extent.height <= height && extent.depth <= depth;
}

static bool valid_shape(cudaExtent extent, unsigned flags) {
  bool layered = flags & cudaArrayLayered;
  if (extent.width == 0)
    return false;
  if (flags & cudaArrayTextureGather && (extent.height == 0 || extent.depth != 0))
    return false;
  if (flags & cudaArrayCubemap)
    return extent.width == extent.height && extent.depth != 0 && extent.depth % 6 == 0 &&
           within(extent, 32768, 32768, layered ? 2046 * 6 : 6);
  if (layered)
    return extent.depth != 0 && within(extent, 32768, 32768, 2048);
  if (extent.depth != 0)
    return extent.height != 0 && within(extent, 16384, 16384, 16384);
  return within(extent, 131072, 65536, 0);
}

static cudaError_t create(cs_handle_kind kind, const cudaChannelFormatDesc *format,
                          cudaExtent extent, unsigned flags, cudaArray_t *array) {
  const unsigned known = cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap |
                         cudaArrayTextureGather | cudaArrayColorAttachment;
  if (!cs_texel_bytes(format))
    return cs_refuse(cudaErrorInvalidChannelDescriptor, "a texel has 1, 2 or 4 like channels");
  if (flags & (cudaArraySparse | cudaArrayDeferredMapping))
    return cs_refuse(cudaErrorNotSupported, "an array's memory cannot be mapped later");
  if (flags & ~known || !valid_shape(extent, flags))
    return cs_refuse(cudaErrorInvalidValue, "no array has this extent and these flags");

  cs_texels image = {NULL, *format, extent, extent.width * cs_texel_bytes(format), flags};
  size_t rows = cs_at_least_one(extent.height) * cs_at_least_one(extent.depth);
  cudaError_t error = cs_allocate_internal(image.pitch * rows, &image.data);
  if (error)
    return error;
  error = cs_handle_add(kind, as_handle(kind, image.data), &image, sizeof image);
  if (error)
    cs_memory_release(cs_memory_find(image.data));
  else
    *array = as_handle(kind, image.data);
  return error;
}

static cudaError_t destroy(cs_handle_kind kind, cudaArray_t array) {
  cs_texels image;
  if (!cs_handle_remove(kind, array, &image))
    return cs_refuse(cudaErrorInvalidResourceHandle, "this is no array that can be freed");
  return cs_free_internal(image.data);
}

cudaError_t cs_array_create(const cudaChannelFormatDesc *format, cudaExtent extent, unsigned flags,
                            cudaArray_t *array) {
  return create(CS_HANDLE_ARRAY, format, extent, flags, array);
}

cudaError_t cs_array_destroy(cudaArray_t array) { return destroy(CS_HANDLE_ARRAY, array); }

cudaError_t cs_array_texels(cudaArray_const_t array, cs_texels *image) {
  if (cs_handle_read(CS_HANDLE_ARRAY, array, image) ||
      cs_handle_read(CS_HANDLE_LEVEL, array, image))
    return cudaSuccess;
  return cs_refuse(cudaErrorInvalidResourceHandle, "this is not a live array");
}

static cudaError_t destroy_levels(const mipmap_record *record) {
  cudaError_t first = cudaSuccess;
  for (unsigned level = 0; level < record->count; level++) {
    cudaError_t error = destroy(CS_HANDLE_LEVEL, record->levels[level]);
    first = first ? first : error;
  }
  return first;
}

/* Returns whether the side got shorter. */
static bool halve(size_t *side) {
  if (*side < 2)
    return false;
  *side /= 2;
  return true;
}

cudaError_t cs_mipmap_create(const cudaChannelFormatDesc *format, cudaExtent extent, unsigned flags,
                             unsigned levels, cudaMipmappedArray_t *mipmap) {
  mipmap_record record = {0};
  cudaError_t error;
  bool shrank;
  do {
    error = create(CS_HANDLE_LEVEL, format, extent, flags, &record.levels[record.count]);
    record.count += !error;
    shrank = halve(&extent.width);
    shrank |= halve(&extent.height);
    if (!(flags & (cudaArrayLayered | cudaArrayCubemap)))
      shrank |= halve(&extent.depth);
  } while (!error && shrank && record.count < levels);

  void *handle = as_handle(CS_HANDLE_MIPMAP, record.levels[0]);
  if (!error)
    error = cs_handle_add(CS_HANDLE_MIPMAP, handle, &record, sizeof record);
  if (error)
    destroy_levels(&record);
  else
    *mipmap = handle;
  return error;
}

cudaError_t cs_mipmap_levels(cudaMipmappedArray_const_t mipmap, cudaArray_t levels[CS_MAX_LEVELS],
                             unsigned *count) {
  mipmap_record record;
  if (!cs_handle_read(CS_HANDLE_MIPMAP, mipmap, &record))
    return cs_refuse(cudaErrorInvalidResourceHandle, "this is not a live mipmapped array");
  for (*count = 0; *count < record.count; ++*count)
    levels[*count] = record.levels[*count];
  return cudaSuccess;
}

cudaError_t cs_mipmap_destroy(cudaMipmappedArray_t mipmap) {
  mipmap_record record;
  if (!cs_handle_remove(CS_HANDLE_MIPMAP, mipmap, &record))
    return cs_refuse(cudaErrorInvalidResourceHandle, "this is not a live mipmapped array");
  return destroy_levels(&record);
}

bool cs_array_view(cudaArray_const_t array, cudaPitchedPtr *view, size_t *element_bytes,
                   size_t *depth) {
  cs_texels image;
  if (cs_array_texels(array, &image))
    return false;
  *view = make_cudaPitchedPtr(image.data, image.pitch, image.pitch,
                              cs_at_least_one(image.extent.height));
  *element_bytes = cs_texel_bytes(&image.format);
  *depth = cs_at_least_one(image.extent.depth);
  return true;
}
