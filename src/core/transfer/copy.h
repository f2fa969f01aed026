/* Copies and fills, of one to three dimensions, between any kinds of memory. */
#ifndef CUDASHIM_CORE_COPY_H
#define CUDASHIM_CORE_COPY_H

#include "src/core/stream/stream.h"

/* Rows of bytes. The strides are only read where there is more than one row or slice. */
typedef struct {
  char *start;
  size_t pitch, slice;
} cs_region;

typedef struct {
  cs_region to, from;
  cudaExtent extent; /* its width is in bytes */
  cudaMemcpyKind kind;
} cs_copy;

typedef struct {
  cs_region to;
  cudaExtent extent;
  uint32_t pattern; /* repeats an element to which the rows are aligned */
} cs_fill;

typedef enum {
  CS_BLOCKING, /* as cudaMemcpy or cudaMemset */
  CS_ASYNC,    /* as their async forms: pageable memory is finished with on return */
  CS_DEFERRED, /* as in a graph: all memory is touched in the stream's order */
} cs_timing;

static inline bool cs_extent_empty(cudaExtent extent) {
  return !extent.width || !extent.height || !extent.depth;
}

/* The bytes from a region's first to its last. False if that overflows. */
bool cs_region_span(cs_region region, cudaExtent extent, size_t *span);
/* Finds the allocation that holds a whole region. It is null for pageable memory. */
cudaError_t cs_region_locate(cs_region region, cudaExtent extent, cs_allocation **allocation);

/* CUDA lets some blocking calls return early, and a GPU then finishes them within microseconds.
 * Programs get away with using the result in a stream that is not ordered after them. So here they
 * only return early if there can be no such stream. */
bool cs_may_return_early(const cs_stream *stream);

cudaError_t cs_copy_check(const cs_copy *copy);
cudaError_t cs_copy_run(cs_stream *stream, const cs_copy *copy, cs_timing timing);
/* Turns CUDA's description, with its arrays and positions, into ours. */
cudaError_t cs_copy_describe(const cudaMemcpy3DParms *parameters, cs_copy *copy);

cudaError_t cs_fill_check(const cs_fill *fill);
cudaError_t cs_fill_run(cs_stream *stream, const cs_fill *given, cs_timing timing);

#endif
