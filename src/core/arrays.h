/* What the core needs to know of CUDA arrays. */
#ifndef CUDASHIM_CORE_ARRAYS_H
#define CUDASHIM_CORE_ARRAYS_H

#include <cuda_runtime_shim.h>
#include <stdbool.h>

/* An array's elements as pitched device memory: `xsize` is the bytes in a row, `ysize` the rows in
 * a slice, and `depth` the slices or layers; each is at least 1. False if it is not a live array.
 */
bool cs_array_view(cudaArray_const_t array, cudaPitchedPtr *view, size_t *element_bytes,
                   size_t *depth);

/* Forgets a device's arrays and texture objects. The caller then frees all of its memory. */
void cs_arrays_reset(int device);

/* Called before a launch, with no lock held: CUDA reads a texture reference's settings then. */
cudaError_t cs_textures_refresh(void);

#endif
