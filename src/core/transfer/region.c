/* Checks that a copy or a fill stays inside its allocations, before a byte is moved. */
#include "arrays.h"
#include "copy.h"

static bool add_product(size_t *sum, size_t a, size_t b) {
  size_t product;
  return !__builtin_mul_overflow(a, b, &product) && !__builtin_add_overflow(*sum, product, sum);
}

bool cs_region_span(cs_region region, cudaExtent extent, size_t *span) {
  *span = extent.width;
  return add_product(span, extent.height - 1, region.pitch) &&
         add_product(span, extent.depth - 1, region.slice) && *span <= PTRDIFF_MAX;
}

cudaError_t cs_region_locate(cs_region region, cudaExtent extent, cs_allocation **allocation) {
  size_t span;
  if (!region.start || !cs_region_span(region, extent, &span))
    return cs_refuse(cudaErrorInvalidValue, "the pointer is null, or the size is absurd");
  *allocation = cs_memory_find(region.start);
  if (*allocation && span > cs_bytes_left(*allocation, region.start))
    return cs_refuse(cudaErrorInvalidValue, "the bytes run past the end of their allocation");
  if (!*allocation && cs_memory_find_buffer(region.start))
    return cs_refuse(cudaErrorInvalidValue, "the pointer is in memory that is not allocated");
  return cudaSuccess;
}

/* An array's position is in elements, and a pointer's in bytes. */
static cudaError_t describe_end(cudaArray_const_t array, cudaPitchedPtr pointer, cudaPos position,
                                cudaExtent extent, cs_region *region) {
  size_t element = 1, depth = SIZE_MAX, row_bytes = pointer.pitch;
  if (array) {
    cs_array_view(array, &pointer, &element, &depth);
    row_bytes = pointer.xsize;
  }
  size_t x = 0, offset = 0, slice = 0;
  bool many_rows = array || extent.height > 1 || extent.depth > 1 || position.y || position.z;
  bool many_slices = array || extent.depth > 1 || position.z;
  if (!add_product(&x, position.x, element))
    return cudaErrorInvalidValue;
  if (many_rows && !array && extent.width > row_bytes)
    return cudaErrorInvalidPitchValue;
  if ((many_rows && (x > row_bytes || extent.width > row_bytes - x)) ||
      (many_slices && (position.y > pointer.ysize || extent.height > pointer.ysize - position.y)) ||
      position.z > depth || extent.depth > depth - position.z)
    return cs_refuse(cudaErrorInvalidValue, "the copy reaches outside a row, a slice or an array");
  if ((many_slices && !add_product(&slice, pointer.pitch, pointer.ysize)) ||
      !add_product(&offset, position.z, slice) ||
      !add_product(&offset, position.y, pointer.pitch) || !add_product(&offset, x, 1))
    return cudaErrorInvalidValue;
  *region = (cs_region){(char *)((uintptr_t)pointer.ptr + offset), pointer.pitch, slice};
  const cs_allocation *allocation = cs_memory_find(pointer.ptr);
  if (allocation && offset >= cs_bytes_left(allocation, pointer.ptr))
    return cs_refuse(cudaErrorInvalidValue, "the position is outside the allocation");
  return cudaSuccess;
}

cudaError_t cs_copy_describe(const cudaMemcpy3DParms *parameters, cs_copy *copy) {
  if (!parameters || !parameters->srcArray == !parameters->srcPtr.ptr ||
      !parameters->dstArray == !parameters->dstPtr.ptr)
    return cs_refuse(cudaErrorInvalidValue, "each end must be either an array or a pointer");
  *copy = (cs_copy){.extent = parameters->extent, .kind = parameters->kind};
  /* With an array at either end, the width counts its elements. */
  const cudaArray_const_t arrays[] = {parameters->srcArray, parameters->dstArray};
  size_t element = 0;
  for (int i = 0; i < 2; i++) {
    cudaPitchedPtr view;
    size_t bytes = element, depth;
    if (arrays[i] && !cs_array_view(arrays[i], &view, &bytes, &depth))
      return cudaErrorInvalidResourceHandle;
    if (element && bytes != element)
      return cs_refuse(cudaErrorInvalidValue, "the arrays' elements differ in size");
    element = bytes;
  }
  if (element && __builtin_mul_overflow(copy->extent.width, element, &copy->extent.width))
    return cudaErrorInvalidValue;
  if (cs_extent_empty(copy->extent))
    return cudaSuccess;
  cudaError_t error = describe_end(parameters->srcArray, parameters->srcPtr, parameters->srcPos,
                                   copy->extent, &copy->from);
  return error ? error
               : describe_end(parameters->dstArray, parameters->dstPtr, parameters->dstPos,
                              copy->extent, &copy->to);
}
