/* Making, describing and freeing arrays and mipmapped arrays. */
#include "src/core/transfer/arrays.h"
#include "api.h"
#include "src/core/graph/capture.h"

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return (cudaChannelFormatDesc){x, y, z, w, kind};
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const cudaChannelFormatDesc *format,
                              cudaExtent extent, unsigned int flags) {
  if (!array || !format)
    return CS_RESULT(cudaErrorInvalidValue);
  cudaError_t error = cs_capture_forbid_unsafe();
  return CS_RESULT(error ? error : cs_array_create(format, extent, flags, array));
}

cudaError_t cudaMallocArray(cudaArray_t *array, const cudaChannelFormatDesc *format, size_t width,
                            size_t height, unsigned int flags) {
  return cudaMalloc3DArray(array, format, make_cudaExtent(width, height, 0), flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  if (!array)
    return cudaSuccess;
  cudaError_t error = cs_capture_forbid_unsafe();
  return CS_RESULT(error ? error : cs_array_destroy(array));
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc *format, cudaExtent *extent, unsigned int *flags,
                             cudaArray_t array) {
  cs_texels image;
  cudaError_t error = cs_array_texels(array, &image);
  if (error)
    return CS_RESULT(error);
  if (format)
    *format = image.format;
  if (extent)
    *extent = image.extent;
  if (flags)
    *flags = image.flags;
  return cudaSuccess;
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *format, cudaArray_const_t array) {
  if (!format)
    return CS_RESULT(cudaErrorInvalidValue);
  return cudaArrayGetInfo(format, NULL, NULL, (cudaArray_t)array);
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *mipmap,
                                     const cudaChannelFormatDesc *format, cudaExtent extent,
                                     unsigned int levels, unsigned int flags) {
  if (!mipmap || !format)
    return CS_RESULT(cudaErrorInvalidValue);
  cudaError_t error = cs_capture_forbid_unsafe();
  return CS_RESULT(error ? error : cs_mipmap_create(format, extent, flags, levels, mipmap));
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *array, cudaMipmappedArray_const_t mipmap,
                                       unsigned int level) {
  cudaArray_t levels[CS_MAX_LEVELS];
  unsigned count;
  cudaError_t error = cs_mipmap_levels(mipmap, levels, &count);
  if (error)
    return CS_RESULT(error);
  if (!array || level >= count)
    return CS_RESULT(cudaErrorInvalidValue);
  *array = levels[level];
  return cudaSuccess;
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap) {
  if (!mipmap)
    return cudaSuccess;
  cudaError_t error = cs_capture_forbid_unsafe();
  return CS_RESULT(error ? error : cs_mipmap_destroy(mipmap));
}
