/* No call creates an array yet, so no handle names one. */
#include "arrays.h"

bool cs_array_view(cudaArray_const_t array, cudaPitchedPtr *view, size_t *element_bytes,
                   size_t *depth) {
  (void)array, (void)view, (void)element_bytes, (void)depth;
  return false;
}

void cs_arrays_reset(int device) { (void)device; }

cudaError_t cs_textures_refresh(void) { return cudaSuccess; }
