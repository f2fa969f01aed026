/* Large copies of pageable memory, spread over threads. */
#ifndef CUDASHIM_CORE_STAGING_H
#define CUDASHIM_CORE_STAGING_H

#include "memory.h"

bool cs_staging_pays(const cs_device *device, size_t size);

/* Copies between host memory and `pointer` in `allocation`. It is done when this returns, and waits
 * for no stream. */
cudaError_t cs_staging_copy(const cs_allocation *allocation, void *pointer, void *host, size_t size,
                            bool to_device);
void cs_staging_reset(cs_device *device);

/* memcpy, on several threads if that is faster. */
void cs_parallel_memcpy(void *to, const void *from, size_t size);

#endif
