/* Stream-ordered allocation, and pools. */
#include "api.h"
#include "src/core/graph/capture.h"
#include "src/core/stream/pool.h"

static cudaError_t capture_allocation(cs_stream *stream, cs_device *device, size_t size,
                                      void **pointer) {
  cs_operation operation = {.type = cudaGraphNodeTypeMemAlloc};
  cudaError_t error = cs_graph_memory_create(device, size, &operation.memory);
  if (error)
    return error;
  error = cs_capture_operation(stream, &operation);
  if (!error)
    *pointer = operation.memory->parameters.dptr;
  cs_graph_memory_release(operation.memory);
  return error;
}

/* A null pool is the current one of the stream's device. */
static cudaError_t allocate(void **pointer, size_t size, cs_pool *pool, cudaStream_t handle) {
  if (!pointer)
    return cudaErrorInvalidValue;
  *pointer = NULL;
  cs_stream *stream;
  cudaError_t error = cs_stream_get(handle, &stream);
  if (error || !size)
    return error;
  if (!pool)
    pool = cs_pool_current(stream->device);
  if (stream->capture)
    return capture_allocation(stream, pool->device, size, pointer);
  error = cs_capture_forbid_stream(stream);
  return error ? error : cs_pool_allocate(pool, stream, size, pointer);
}

cudaError_t cudaMallocAsync(void **pointer, size_t size, cudaStream_t stream) {
  return CS_RESULT(allocate(pointer, size, NULL, stream));
}

cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  cudaError_t error = cs_pool_check(pool);
  return CS_RESULT(error ? error : allocate(pointer, size, pool, stream));
}

static cudaError_t free_in_order(void *pointer, cudaStream_t handle) {
  cs_stream *stream;
  cudaError_t error = cs_stream_get(handle, &stream);
  if (error || !pointer)
    return error;
  cs_allocation *allocation = cs_freeable(pointer);
  if (!allocation || allocation->kind != CS_MEMORY_DEVICE)
    return cs_refuse(cudaErrorInvalidValue, "that is not the start of live device memory");
  if (allocation->graph_memory)
    return cs_submit(
        stream,
        &(cs_operation){.type = cudaGraphNodeTypeMemFree, .memory = allocation->graph_memory},
        CS_ASYNC);
  if (stream->capture)
    return cs_refuse(cudaErrorInvalidValue, "a graph can only free memory that a graph allocated");
  error = cs_capture_forbid_stream(stream);
  /* The free also follows the work that the stream waits for by the legacy stream's rules. */
  if (!error)
    error = cs_stream_begin(stream);
  /* A block of another device's must not wait in this stream, in case that device is reset. */
  if (!error && allocation->device != stream->device) {
    error = cs_stream_wait(stream);
    stream = allocation->device->legacy;
  }
  if (!error)
    cs_pool_free(stream, allocation);
  return error;
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream) {
  return CS_RESULT(free_in_order(pointer, stream));
}

static cudaError_t open_device(int ordinal, cs_device **device) {
  cudaError_t error = cs_device_get(ordinal, device);
  return error ? error : cs_device_use(*device);
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device) {
  cs_device *found;
  cudaError_t error = pool ? open_device(device, &found) : cudaErrorInvalidValue;
  if (!error)
    *pool = cs_pool_default(found);
  return CS_RESULT(error);
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device) {
  cs_device *found;
  cudaError_t error = pool ? open_device(device, &found) : cudaErrorInvalidValue;
  if (!error)
    *pool = cs_pool_current(found);
  return CS_RESULT(error);
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  cudaError_t error = cs_pool_check(pool);
  if (!error && pool->device->index != device)
    error = cudaErrorInvalidValue;
  if (!error)
    cs_pool_select(pool);
  return CS_RESULT(error);
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *properties) {
  if (!pool || !properties || properties->allocType != cudaMemAllocationTypePinned)
    return CS_RESULT(cudaErrorInvalidValue);
  if (properties->handleTypes != cudaMemHandleTypeNone ||
      properties->location.type != cudaMemLocationTypeDevice)
    return CS_UNSUPPORTED("a pool must be on a device, and cannot be shared between processes");
  cs_device *device;
  cudaError_t error = open_device(properties->location.id, &device);
  return CS_RESULT(error ? error : cs_pool_create(device, properties->maxSize, pool));
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  cudaError_t error = cs_pool_check(pool);
  return CS_RESULT(error ? error : cs_pool_destroy(pool));
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t keep) {
  cudaError_t error = cs_pool_check(pool);
  if (!error && keep <= pool->used)
    cs_memory_trim(pool->device);
  return CS_RESULT(error);
}

static bool is_reuse(cudaMemPoolAttr attribute) {
  return attribute >= cudaMemPoolReuseFollowEventDependencies &&
         attribute <= cudaMemPoolReuseAllowInternalDependencies;
}

/* A pool reserves nothing beyond what is in use: spare buffers belong to the device. */
static _Atomic uint64_t *counter(cs_pool *pool, cudaMemPoolAttr attribute) {
  switch (attribute) {
  case cudaMemPoolAttrReleaseThreshold:
    return &pool->release_threshold;
  case cudaMemPoolAttrReservedMemCurrent:
  case cudaMemPoolAttrUsedMemCurrent:
    return &pool->used;
  case cudaMemPoolAttrReservedMemHigh:
    return &pool->reserved_high;
  case cudaMemPoolAttrUsedMemHigh:
    return &pool->used_high;
  default:
    return NULL;
  }
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value) {
  cudaError_t error = value ? cs_pool_check(pool) : cudaErrorInvalidValue;
  if (error)
    return CS_RESULT(error);
  bool is_mark =
      attribute == cudaMemPoolAttrReservedMemHigh || attribute == cudaMemPoolAttrUsedMemHigh;
  if (is_reuse(attribute))
    pool->reuse[attribute - 1] = *(int *)value != 0;
  else if (attribute == cudaMemPoolAttrReleaseThreshold)
    pool->release_threshold = *(uint64_t *)value;
  else if (is_mark && !*(uint64_t *)value)
    *counter(pool, attribute) = pool->used;
  else
    error = cudaErrorInvalidValue;
  return CS_RESULT(error);
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value) {
  cudaError_t error = value ? cs_pool_check(pool) : cudaErrorInvalidValue;
  if (error)
    return CS_RESULT(error);
  if (is_reuse(attribute))
    *(int *)value = pool->reuse[attribute - 1];
  else if (counter(pool, attribute))
    *(uint64_t *)value = *counter(pool, attribute);
  else
    error = cudaErrorInvalidValue;
  return CS_RESULT(error);
}

static cudaError_t device_at(const cudaMemLocation *location, cs_device **device) {
  return location && location->type == cudaMemLocationTypeDevice
             ? cs_device_get(location->id, device)
             : cudaErrorInvalidValue;
}

static cudaError_t set_access(cs_pool *pool, const cudaMemAccessDesc *access) {
  cs_device *device;
  cudaError_t error = device_at(&access->location, &device);
  if (error)
    return error;
  bool wanted = access->flags == cudaMemAccessFlagsProtReadWrite;
  if (!wanted && access->flags != cudaMemAccessFlagsProtNone)
    return cudaErrorInvalidValue;
  if (device == pool->device ? !wanted : wanted && !cs_can_access_peer(device, pool->device))
    return cudaErrorInvalidDevice;
  if (wanted)
    pool->peers |= 1u << device->index;
  else
    pool->peers &= ~(1u << device->index);
  return cudaSuccess;
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc *list, size_t count) {
  cudaError_t error = list || !count ? cs_pool_check(pool) : cudaErrorInvalidValue;
  for (size_t i = 0; i < count && !error; i++)
    error = set_access(pool, &list[i]);
  return CS_RESULT(error);
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags *flags, cudaMemPool_t pool,
                                 cudaMemLocation *location) {
  cs_device *device;
  cudaError_t error = flags ? cs_pool_check(pool) : cudaErrorInvalidValue;
  if (!error)
    error = device_at(location, &device);
  if (!error)
    *flags = device == pool->device || (pool->peers >> device->index & 1)
                 ? cudaMemAccessFlagsProtReadWrite
                 : cudaMemAccessFlagsProtNone;
  return CS_RESULT(error);
}

static cudaError_t use_graph_accounts(int device, cudaGraphMemAttributeType attribute, void *value,
                                      cudaError_t use(cudaMemPool_t, cudaMemPoolAttr, void *)) {
  static const cudaMemPoolAttr twins[] = {
      [cudaGraphMemAttrUsedMemCurrent] = cudaMemPoolAttrUsedMemCurrent,
      [cudaGraphMemAttrUsedMemHigh] = cudaMemPoolAttrUsedMemHigh,
      [cudaGraphMemAttrReservedMemCurrent] = cudaMemPoolAttrReservedMemCurrent,
      [cudaGraphMemAttrReservedMemHigh] = cudaMemPoolAttrReservedMemHigh};
  cs_device *found;
  cudaError_t error =
      (unsigned)attribute < CS_COUNT(twins) ? open_device(device, &found) : cudaErrorInvalidValue;
  return error ? error : use(cs_pool_for_graphs(found), twins[attribute], value);
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void *value) {
  return CS_RESULT(use_graph_accounts(device, attribute, value, cudaMemPoolGetAttribute));
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void *value) {
  return CS_RESULT(use_graph_accounts(device, attribute, value, cudaMemPoolSetAttribute));
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  cs_device *found;
  cudaError_t error = open_device(device, &found);
  if (!error)
    cs_memory_trim(found);
  return CS_RESULT(error);
}
