/* CUDA arrays. An array is ordinary device memory with no gaps: rows, then slices or layers. */
#ifndef CUDASHIM_CORE_ARRAYS_H
#define CUDASHIM_CORE_ARRAYS_H

#include "src/core/base/log.h"

/* No side is longer than 2^17. */
enum { CS_MAX_LEVELS = 18, CS_MAX_LINEAR_TEXELS = 1 << 28 };

/* A copy of what is known about an array, or about other memory that a texture reads. */
typedef struct {
  void *data;
  cudaChannelFormatDesc format;
  cudaExtent extent; /* 0 for a dimension that it lacks */
  size_t pitch;
  unsigned flags;
} cs_texels;

static inline size_t cs_at_least_one(size_t count) { return count ? count : 1; }

/* 0 for a format that no texture can have. */
size_t cs_texel_bytes(const cudaChannelFormatDesc *format);

cudaError_t cs_array_create(const cudaChannelFormatDesc *format, cudaExtent extent, unsigned flags,
                            cudaArray_t *array);
cudaError_t cs_array_texels(cudaArray_const_t array, cs_texels *image);
cudaError_t cs_array_destroy(cudaArray_t array);

/* `levels` is brought into the range that the extent allows. */
cudaError_t cs_mipmap_create(const cudaChannelFormatDesc *format, cudaExtent extent, unsigned flags,
                             unsigned levels, cudaMipmappedArray_t *mipmap);
cudaError_t cs_mipmap_levels(cudaMipmappedArray_const_t mipmap, cudaArray_t levels[CS_MAX_LEVELS],
                             unsigned *count);
cudaError_t cs_mipmap_destroy(cudaMipmappedArray_t mipmap);

/* An array's elements as pitched device memory: `xsize` is the bytes in a row, `ysize` the rows in
 * a slice, and `depth` the slices or layers; each is at least 1. False if it is not a live array.
 */
bool cs_array_view(cudaArray_const_t array, cudaPitchedPtr *view, size_t *element_bytes,
                   size_t *depth);

#endif
