/* The kernel cache, where cudashim-cc also keeps its prelude. It is disposable: whatever goes wrong
 * here costs only time. */
#ifndef CUDASHIM_CORE_CACHE_H
#define CUDASHIM_CORE_CACHE_H

#include "src/core/device/device.h"

/* The key of something made from this source and these options on this device, for the caller to
 * free. Null if there is no cache. `what` tells apart things made from one source. */
char *cs_cache_key(const cs_device *device, const char *what, const char *options,
                   const char *source);

bool cs_cache_is_on(void);

/* Both need the cache to be on, or a null key. The caller frees the data, which is followed by a
 * NUL. */
void *cs_cache_load(const char *key, size_t *size);
void cs_cache_store(const char *key, const void *data, size_t size);

cudaError_t cs_cache_describe(cudashimCacheInfo *info);
cudaError_t cs_cache_clear(void);

#endif
