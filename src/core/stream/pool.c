/* A stream-ordered free hands the block to the stream, which releases it when the work before is
 * done. Until then only that same stream may have it again. */
#include "pool.h"

#include "src/core/memory/handles.h"

#include <stdlib.h>

enum { LIVE = 0x504f4f4c };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static cs_pool defaults[CS_MAX_DEVICES], for_graphs[CS_MAX_DEVICES], *chosen[CS_MAX_DEVICES],
    *created;

static cs_pool fresh_pool(cs_device *device, size_t max_size, cs_pool *next) {
  return (cs_pool){
      .magic = LIVE, .device = device, .max_size = max_size, .reuse = {1, 1, 1}, .next = next};
}

cudaError_t cs_pool_check(const cs_pool *pool) {
  if (!cs_handle_is_readable(pool) || pool->magic != LIVE)
    return cs_refuse(cudaErrorInvalidValue, "that is not a live pool");
  return cs_device_use(pool->device);
}

cudaError_t cs_pool_create(cs_device *device, size_t max_size, cs_pool **result) {
  pthread_mutex_lock(&lock);
  cs_pool *pool = created;
  while (pool && (pool->magic || pool->used))
    pool = pool->next;
  if (pool) {
    *pool = fresh_pool(device, max_size, pool->next);
  } else {
    pool = malloc(sizeof *pool);
    if (pool) {
      *pool = fresh_pool(device, max_size, created);
      created = pool;
    }
  }
  pthread_mutex_unlock(&lock);
  *result = pool;
  return pool ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cs_pool_destroy(cs_pool *pool) {
  int index = pool->device->index;
  if (pool == &defaults[index])
    return cs_refuse(cudaErrorInvalidValue, "a device's default pool cannot be destroyed");
  pthread_mutex_lock(&lock);
  if (chosen[index] == pool)
    chosen[index] = NULL;
  pool->magic = 0;
  pthread_mutex_unlock(&lock);
  return cudaSuccess;
}

static cs_pool *built_in(cs_pool *pools, cs_device *device) {
  cs_pool *pool = &pools[device->index];
  pthread_mutex_lock(&lock);
  if (!pool->magic)
    *pool = fresh_pool(device, 0, NULL);
  pthread_mutex_unlock(&lock);
  return pool;
}

cs_pool *cs_pool_default(cs_device *device) { return built_in(defaults, device); }

cs_pool *cs_pool_for_graphs(cs_device *device) { return built_in(for_graphs, device); }

cs_pool *cs_pool_current(cs_device *device) {
  pthread_mutex_lock(&lock);
  cs_pool *pool = chosen[device->index];
  pthread_mutex_unlock(&lock);
  return pool ? pool : cs_pool_default(device);
}

void cs_pool_select(cs_pool *pool) {
  pthread_mutex_lock(&lock);
  chosen[pool->device->index] = pool;
  pthread_mutex_unlock(&lock);
}

void cs_pools_reset(cs_device *device) {
  pthread_mutex_lock(&lock);
  defaults[device->index] = fresh_pool(device, 0, NULL);
  for_graphs[device->index] = fresh_pool(device, 0, NULL);
  chosen[device->index] = NULL;
  for (cs_pool *pool = created; pool; pool = pool->next)
    if (pool->device == device)
      pool->used = 0;
  pthread_mutex_unlock(&lock);
}

cudaError_t cs_allocate_or_wait_for_frees(cs_device *device, cs_memory_kind kind, size_t size,
                                          cs_allocation **allocation) {
  cudaError_t error = cs_memory_allocate(device, kind, size, allocation);
  bool queued = device->can.names_all_buffers && size <= device->can.max_allocation;
  for (const cs_stream *stream = device->streams; stream && error; stream = stream->next)
    queued |= stream->retired_bytes != 0;
  if (error == cudaErrorMemoryAllocation && queued && !cs_streams_wait_all(device))
    error = cs_memory_allocate(device, kind, size, allocation);
  return error;
}

cudaError_t cs_allocate_internal(size_t size, void **pointer) {
  cs_device *device;
  cs_allocation *allocation;
  cudaError_t error = cs_device_current(&device);
  if (!error)
    error = cs_allocate_or_wait_for_frees(device, CS_MEMORY_DEVICE, size, &allocation);
  if (error)
    return error;
  allocation->internal = true;
  *pointer = cs_pointer(allocation);
  return cudaSuccess;
}

cudaError_t cs_free_internal(void *pointer) {
  cs_allocation *allocation = cs_memory_find(pointer);
  cudaError_t error = cs_device_use(allocation->device);
  if (!error)
    error = cs_streams_wait_all(allocation->device);
  if (!error)
    cs_memory_release(allocation);
  return error;
}

void cs_pool_account(cs_pool *pool, cs_allocation *allocation) {
  allocation->pool = pool;
  allocation->pool_used = &pool->used;
  uint64_t used = pool->used += allocation->size;
  cs_raise_to(&pool->used_high, used);
  cs_raise_to(&pool->reserved_high, used);
}

cudaError_t cs_pool_allocate(cs_pool *pool, cs_stream *stream, size_t size, void **pointer) {
  if (pool->max_size && (size > pool->max_size || pool->used > pool->max_size - size))
    return cs_refuse(cudaErrorMemoryAllocation, "the pool is at its maximum size");
  bool reusable = pool->device == stream->device && !stream->device->can.checker;
  cs_allocation *allocation = reusable ? cs_stream_reclaim(stream, size) : NULL;
  cudaError_t error;
  if (allocation) {
    allocation->size = size;
    allocation->internal = false;
    error = cs_memory_list(allocation);
    if (error)
      cs_stream_retire(stream, allocation);
  } else {
    error = cs_allocate_or_wait_for_frees(pool->device, CS_MEMORY_DEVICE, size, &allocation);
  }
  if (error)
    return error;
  cs_pool_account(pool, allocation);
  *pointer = cs_pointer(allocation);
  return cudaSuccess;
}

void cs_pool_free(cs_stream *stream, cs_allocation *allocation) {
  cs_memory_leave_pool(allocation);
  cs_stream_retire(stream, allocation);
}
