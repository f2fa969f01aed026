/* Hints about managed memory. It always lies in host memory that the device can reach, so there is
 * nothing to move: the hints are checked, and kept for each allocation so that they can be read. */
#include "api.h"

static cudaError_t find_managed(const void *pointer, size_t size, cs_allocation **allocation) {
  cs_device *device;
  cudaError_t error = cs_device_current(&device);
  if (error)
    return error;
  *allocation = cs_memory_find(pointer);
  if (!*allocation ||
      ((*allocation)->kind != CS_MEMORY_MANAGED && (*allocation)->kind != CS_MEMORY_VARIABLE) ||
      !size || size > cs_bytes_left(*allocation, pointer))
    return cs_refuse(cudaErrorInvalidValue, "that is not a range of managed memory");
  return cudaSuccess;
}

static cudaError_t check_processor(int ordinal) {
  cs_device *device;
  if (ordinal < 0)
    return ordinal == cudaCpuDeviceId ? cudaSuccess : cudaErrorInvalidDevice;
  return cs_device_get(ordinal, &device);
}

static int processor_at(cudaMemLocation location) {
  if (location.type == cudaMemLocationTypeDevice)
    return location.id < 0 ? cudaInvalidDeviceId : location.id;
  bool host = location.type >= cudaMemLocationTypeHost &&
              location.type <= cudaMemLocationTypeHostNumaCurrent;
  return host ? cudaCpuDeviceId : cudaInvalidDeviceId;
}

static pthread_mutex_t advice_lock = PTHREAD_MUTEX_INITIALIZER;

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size, int device,
                                 cudaStream_t stream) {
  cs_allocation *allocation;
  cs_stream *found;
  cudaError_t error = cs_stream_get(stream, &found);
  if (!error)
    error = check_processor(device);
  if (!error)
    error = find_managed(pointer, size, &allocation);
  if (!error) {
    pthread_mutex_lock(&advice_lock);
    allocation->advice.prefetched = device;
    pthread_mutex_unlock(&advice_lock);
  }
  return CS_RESULT(error);
}

cudaError_t cudaMemPrefetchAsync_v2(const void *pointer, size_t size, cudaMemLocation location,
                                    unsigned flags, cudaStream_t stream) {
  if (flags)
    return CS_RESULT(cudaErrorInvalidValue);
  return cudaMemPrefetchAsync(pointer, size, processor_at(location), stream);
}

static void apply(cs_advice *kept, cudaMemoryAdvise advice, int device) {
  if (advice <= cudaMemAdviseUnsetReadMostly)
    kept->read_mostly = advice == cudaMemAdviseSetReadMostly;
  else if (advice <= cudaMemAdviseUnsetPreferredLocation)
    kept->preferred = advice == cudaMemAdviseSetPreferredLocation ? device : cudaInvalidDeviceId;
  else if (advice == cudaMemAdviseSetAccessedBy)
    kept->accessed_by |= (uint64_t)1 << (device + 1);
  else
    kept->accessed_by &= ~((uint64_t)1 << (device + 1));
}

cudaError_t cudaMemAdvise(const void *pointer, size_t size, cudaMemoryAdvise advice, int device) {
  if (advice < cudaMemAdviseSetReadMostly || advice > cudaMemAdviseUnsetAccessedBy)
    return CS_RESULT(cudaErrorInvalidValue);
  cs_allocation *allocation;
  cudaError_t error = find_managed(pointer, size, &allocation);
  if (!error &&
      (advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy))
    error = check_processor(device);
  if (!error) {
    pthread_mutex_lock(&advice_lock);
    apply(&allocation->advice, advice, device);
    pthread_mutex_unlock(&advice_lock);
  }
  return CS_RESULT(error);
}

cudaError_t cudaMemAdvise_v2(const void *pointer, size_t size, cudaMemoryAdvise advice,
                             cudaMemLocation location) {
  return cudaMemAdvise(pointer, size, advice, processor_at(location));
}

static cudaError_t read_advice(int *values, size_t count, cudaMemRangeAttribute attribute,
                               cs_advice advice) {
  if (attribute == cudaMemRangeAttributeAccessedBy) {
    for (size_t i = 0; i < count; i++, advice.accessed_by &= advice.accessed_by - 1)
      values[i] =
          advice.accessed_by ? __builtin_ctzll(advice.accessed_by) - 1 : cudaInvalidDeviceId;
  } else if (count == 1 && attribute == cudaMemRangeAttributeReadMostly) {
    *values = advice.read_mostly;
  } else if (count == 1 && attribute == cudaMemRangeAttributePreferredLocation) {
    *values = advice.preferred;
  } else if (count == 1 && attribute == cudaMemRangeAttributeLastPrefetchLocation) {
    *values = advice.prefetched;
  } else {
    return cudaErrorInvalidValue;
  }
  return cudaSuccess;
}

cudaError_t cudaMemRangeGetAttribute(void *data, size_t dataSize, cudaMemRangeAttribute attribute,
                                     const void *pointer, size_t size) {
  cs_allocation *allocation;
  cudaError_t error = data && dataSize && dataSize % sizeof(int) == 0
                          ? find_managed(pointer, size, &allocation)
                          : cudaErrorInvalidValue;
  if (!error) {
    pthread_mutex_lock(&advice_lock);
    error = read_advice(data, dataSize / sizeof(int), attribute, allocation->advice);
    pthread_mutex_unlock(&advice_lock);
  }
  return CS_RESULT(error);
}

cudaError_t cudaMemRangeGetAttributes(void **data, size_t *dataSizes,
                                      cudaMemRangeAttribute *attributes, size_t count,
                                      const void *pointer, size_t size) {
  cudaError_t error = data && dataSizes && attributes ? cudaSuccess : cudaErrorInvalidValue;
  for (size_t i = 0; i < count && !error; i++)
    error = cudaMemRangeGetAttribute(data[i], dataSizes[i], attributes[i], pointer, size);
  return CS_RESULT(error);
}

/* The host and every stream may touch managed memory at any time, whatever it is attached to. */
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t size,
                                     unsigned flags) {
  if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost && flags != cudaMemAttachSingle)
    return CS_RESULT(cudaErrorInvalidValue);
  cs_stream *found;
  cs_allocation *allocation;
  cudaError_t error = cs_stream_get(stream, &found);
  if (!error)
    error = find_managed(pointer, 1, &allocation);
  if (!error && (pointer != cs_pointer(allocation) || (size && size != allocation->size) ||
                 (flags == cudaMemAttachSingle && found == found->device->legacy)))
    error = cudaErrorInvalidValue;
  return CS_RESULT(error);
}
