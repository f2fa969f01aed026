/* Stream-ordered allocation. Every pool draws on the device's one allocator, and keeps its own
 * accounts and settings. */
#ifndef CUDASHIM_CORE_POOL_H
#define CUDASHIM_CORE_POOL_H

#include "stream.h"

/* These are never freed, since an allocation may outlive its pool. */
typedef struct CUmemPoolHandle_st {
  _Atomic uint32_t magic;
  cs_device *device;
  size_t max_size; /* or 0 */
  _Atomic uint64_t used, used_high, reserved_high, release_threshold;
  atomic_int reuse[3]; /* the three cudaMemPoolReuse settings */
  atomic_uint peers;   /* a bit for each other device that has been given access */
  struct CUmemPoolHandle_st *next;
} cs_pool;

cudaError_t cs_pool_check(const cs_pool *pool);
cudaError_t cs_pool_create(cs_device *device, size_t max_size, cs_pool **result);
cudaError_t cs_pool_destroy(cs_pool *pool);
cs_pool *cs_pool_default(cs_device *device);
/* It only keeps the accounts of what graphs allocate. */
cs_pool *cs_pool_for_graphs(cs_device *device);
cs_pool *cs_pool_current(cs_device *device);
void cs_pool_select(cs_pool *pool);
void cs_pools_reset(cs_device *device);

/* Counts an allocation as the pool's until it is released. */
void cs_pool_account(cs_pool *pool, cs_allocation *allocation);
cudaError_t cs_pool_allocate(cs_pool *pool, cs_stream *stream, size_t size, void **pointer);
void cs_pool_free(cs_stream *stream, cs_allocation *allocation);

/* As cs_memory_allocate, but if memory is short it waits for the frees that are still queued. */
cudaError_t cs_allocate_or_wait_for_frees(cs_device *device, cs_memory_kind kind, size_t size,
                                          cs_allocation **allocation);
/* Memory on the current device that cudaFree refuses. Freeing it waits for the device. */
cudaError_t cs_allocate_internal(size_t size, void **pointer);
cudaError_t cs_free_internal(void *pointer);

#endif
