/* Turns the API's descriptions of a texture into the descriptors that kernels read. */
#ifndef CUDASHIM_CORE_SAMPLER_H
#define CUDASHIM_CORE_SAMPLER_H

#include "arrays.h"

#include <cudashim/texture_descriptor.h>

typedef struct {
  __cudashim_texture levels[CS_MAX_LEVELS + 1];
  unsigned count;
} cs_sampler;

static inline size_t cs_sampler_bytes(const cs_sampler *sampler) {
  return sampler->count * sizeof *sampler->levels;
}

/* `view` may be null. */
cudaError_t cs_sampler_for_texture(const cudaResourceDesc *resource,
                                   const cudaTextureDesc *sampling,
                                   const cudaResourceViewDesc *view, cs_sampler *sampler);
cudaError_t cs_sampler_for_surface(const cudaResourceDesc *resource, cs_sampler *sampler);

/* `descriptors` is the start of an allocation. This waits for no stream. */
cudaError_t cs_sampler_write(const cs_sampler *sampler, const void *descriptors);

#endif
