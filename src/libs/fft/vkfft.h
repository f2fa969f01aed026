/* Transforms of dense arrays, on VkFFT. */
#ifndef CUDASHIM_LIBS_FFT_VKFFT_H
#define CUDASHIM_LIBS_FFT_VKFFT_H

#include "layout.h"

#include <cufft.h>
#include <stdbool.h>

typedef struct {
  cs_long size[CS_AXES]; /* at least one dimension is above 1 */
  bool wide;
  bool real; /* in place only, in rows padded to hold half a spectrum */
  bool inverse;
  bool in_place;
} cs_transform_kind;

typedef struct cs_transform cs_transform;

/* Builds the kernels, for the current device. Real rows that do not fit in local memory give
 * CUFFT_NOT_IMPLEMENTED. */
cufftResult cs_transform_create(cs_transform **made, cs_transform_kind kind);
void cs_transform_destroy(cs_transform *transform);

/* Whether VkFFT can address that many bytes there. */
bool cs_transform_reaches(const void *data, size_t bytes, bool wide);
cufftResult cs_transform_run(cs_transform *transform, const void *in, void *out,
                             cudaStream_t stream);

#endif
