/* Building a module's kernels before any launch, to fill the cache. */
#ifndef CUDASHIM_CORE_AHEAD_H
#define CUDASHIM_CORE_AHEAD_H

#include "kernel.h"

/* For each module in a file's bytes, builds every `parts`th kernel from number `part` on. Adds
 * their number to `count`. */
cudaError_t cs_build_ahead(cs_device *device, const void *bytes, size_t size, unsigned part,
                           unsigned parts, unsigned *count);

#endif
