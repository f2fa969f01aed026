/* Allocating and freeing device, pinned, registered and managed memory. */
#include "api.h"
#include "src/core/graph/capture.h"
#include "src/core/kernel/reach.h"
#include "src/core/memory/mirror.h"
#include "src/core/stream/pool.h"

static cudaError_t allocate(void **pointer, size_t size, cs_memory_kind kind, unsigned flags) {
  if (!pointer)
    return cudaErrorInvalidValue;
  *pointer = NULL;
  cs_device *device;
  cudaError_t error = cs_device_current(&device);
  if (!error)
    error = cs_capture_forbid_unsafe();
  if (error || !size)
    return error;
  if ((kind == CS_MEMORY_MANAGED || (flags & cudaHostAllocMapped)) && !device->can.maps_host) {
    cs_say("%s has no managed or mapped memory", device->name);
    return cudaErrorNotSupported;
  }
  cs_allocation *allocation;
  error = cs_allocate_or_wait_for_frees(device, kind, size, &allocation);
  if (error)
    return error;
  error = flags & cudaHostAllocMapped ? cs_memory_expose(allocation->buffer) : cudaSuccess;
  if (error) {
    cs_memory_release(allocation);
    return error;
  }
  allocation->flags = flags | (device->can.maps_host ? cudaHostAllocMapped : 0);
  *pointer = cs_pointer(allocation);
  cs_log(CS_LOG_CALLS, "allocated %zu bytes at %p", size, *pointer);
  return cudaSuccess;
}

cudaError_t cudaMalloc(void **pointer, size_t size) {
  return CS_RESULT(allocate(pointer, size, CS_MEMORY_DEVICE, 0));
}

static cudaError_t allocate_rows(void **pointer, size_t *pitch, cudaExtent extent) {
  enum { PITCH_ALIGNMENT = 512 };
  if (!pitch)
    return cudaErrorInvalidValue;
  size_t row = (extent.width + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT, size;
  if (row < extent.width || __builtin_mul_overflow(row, extent.height, &size) ||
      __builtin_mul_overflow(size, extent.depth, &size))
    size = SIZE_MAX;
  cudaError_t error = allocate(pointer, size, CS_MEMORY_DEVICE, 0);
  if (!error)
    *pitch = size ? row : 0;
  return error;
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
  return CS_RESULT(allocate_rows(pointer, pitch, (cudaExtent){width, height, 1}));
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *pitched, cudaExtent extent) {
  if (!pitched)
    return CS_RESULT(cudaErrorInvalidValue);
  *pitched = (cudaPitchedPtr){.xsize = extent.width, .ysize = extent.height};
  return CS_RESULT(allocate_rows(&pitched->ptr, &pitched->pitch, extent));
}

cudaError_t cudaMallocHost(void **pointer, size_t size) {
  return CS_RESULT(allocate(pointer, size, CS_MEMORY_PINNED, 0));
}

cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned flags) {
  if (flags & ~(cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined))
    return CS_RESULT(cudaErrorInvalidValue);
  return CS_RESULT(allocate(pointer, size, CS_MEMORY_PINNED, flags));
}

cudaError_t cudaMallocManaged(void **pointer, size_t size, unsigned flags) {
  if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost)
    return CS_RESULT(cudaErrorInvalidValue);
  return CS_RESULT(allocate(pointer, size, CS_MEMORY_MANAGED, 0));
}

cs_allocation *cs_freeable(const void *pointer) {
  cs_allocation *allocation = cs_memory_find(pointer);
  return allocation && cs_pointer(allocation) == pointer && !allocation->internal ? allocation
                                                                                  : NULL;
}

/* Any stream of any device that can reach the memory may be using it. */
static cudaError_t wait_for_users(const cs_allocation *allocation) {
  cudaError_t (*wait)(cs_device *) =
      allocation->kind == CS_MEMORY_REGISTERED ? cs_streams_wait_if_busy : cs_streams_wait_all;
  cudaError_t error = wait(allocation->device);
  cs_device *other;
  for (int i = 0; !error && !cs_device_get(i, &other); i++)
    if (other != allocation->device && other->open && !other->sticky_error &&
        (allocation->kind != CS_MEMORY_DEVICE || allocation->buffer->host_visible))
      error = wait(other);
  return error;
}

static cudaError_t release(void *pointer, unsigned kinds, cudaError_t refusal) {
  /* Programs call cudaFree(0) to get the start-up cost out of the way. */
  cs_device *device;
  cudaError_t error = cs_device_current(&device);
  if (error || !pointer)
    return error;
  cs_allocation *allocation = cs_freeable(pointer);
  if (!allocation || !(kinds >> allocation->kind & 1))
    return cs_refuse(refusal, "that is not the start of a live allocation of this kind");
  error = cs_capture_forbid_unsafe();
  if (!error)
    error = wait_for_users(allocation);
  if (error)
    return error;
  if (allocation->graph_memory)
    return cs_graph_memory_free(allocation->graph_memory);
  if (allocation->kind == CS_MEMORY_REGISTERED) {
    cs_mirrors_remove(pointer);
    cs_adopted_ranges--;
  }
  cs_memory_release(allocation);
  return cudaSuccess;
}

cudaError_t cudaFree(void *pointer) {
  return CS_RESULT(
      release(pointer, 1 << CS_MEMORY_DEVICE | 1 << CS_MEMORY_MANAGED, cudaErrorInvalidValue));
}

cudaError_t cudaFreeHost(void *pointer) {
  return CS_RESULT(release(pointer, 1 << CS_MEMORY_PINNED, cudaErrorInvalidValue));
}

cudaError_t cudaHostRegister(void *pointer, size_t size, unsigned flags) {
  const unsigned known = cudaHostRegisterPortable | cudaHostRegisterMapped |
                         cudaHostRegisterIoMemory | cudaHostRegisterReadOnly;
  if (!pointer || !size || size > UINTPTR_MAX - (uintptr_t)pointer || (flags & ~known))
    return CS_RESULT(cudaErrorInvalidValue);
  if (flags & cudaHostRegisterIoMemory)
    return CS_UNSUPPORTED("OpenCL cannot map another device's registers");
  cs_device *device;
  cs_allocation *allocation;
  cudaError_t error = cs_device_current(&device);
  if (!error && (flags & cudaHostRegisterMapped) && !device->can.maps_host)
    error = cs_refuse(cudaErrorNotSupported, "this device cannot map host memory");
  if (!error)
    error = cs_memory_adopt(device, CS_MEMORY_REGISTERED, pointer, size, &allocation);
  if (!error) {
    allocation->flags = flags & (cudaHostRegisterPortable | cudaHostRegisterMapped);
    cs_adopted_ranges++;
  }
  return CS_RESULT(error);
}

cudaError_t cudaHostUnregister(void *pointer) {
  if (!pointer)
    return CS_RESULT(cudaErrorInvalidValue);
  cudaError_t refusal =
      cs_memory_find(pointer) ? cudaErrorInvalidValue : cudaErrorHostMemoryNotRegistered;
  return CS_RESULT(release(pointer, 1 << CS_MEMORY_REGISTERED, refusal));
}

cudaError_t cudaHostGetDevicePointer(void **alias, void *pointer, unsigned flags) {
  cs_device *device;
  cudaError_t error = alias && !flags ? cs_device_current(&device) : cudaErrorInvalidValue;
  if (error)
    return CS_RESULT(error);
  const cs_allocation *allocation = cs_memory_find(pointer);
  if (!allocation || allocation->kind == CS_MEMORY_DEVICE)
    error = cudaErrorInvalidValue;
  else if (!device->can.maps_host)
    error = cs_refuse(cudaErrorNotSupported, "this device cannot map host memory");
  else
    error = cs_mirror_reach(device, &pointer);
  if (!error)
    error = cs_memory_expose(cs_memory_find_buffer(pointer));
  if (!error)
    *alias = pointer;
  return CS_RESULT(error);
}

cudaError_t cudaHostGetFlags(unsigned *flags, void *pointer) {
  const cs_allocation *allocation = cs_memory_find(pointer);
  if (!flags || !allocation ||
      (allocation->kind != CS_MEMORY_PINNED && allocation->kind != CS_MEMORY_REGISTERED))
    return CS_RESULT(cudaErrorInvalidValue);
  *flags = allocation->flags;
  return CS_RESULT(cudaSuccess);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *pointer) {
  static const cudaMemoryType types[] = {[CS_MEMORY_DEVICE] = cudaMemoryTypeDevice,
                                         [CS_MEMORY_PINNED] = cudaMemoryTypeHost,
                                         [CS_MEMORY_MANAGED] = cudaMemoryTypeManaged,
                                         [CS_MEMORY_REGISTERED] = cudaMemoryTypeHost,
                                         [CS_MEMORY_VARIABLE] = cudaMemoryTypeManaged};
  cs_device *device;
  cudaError_t error = attributes ? cs_device_current(&device) : cudaErrorInvalidValue;
  if (error)
    return CS_RESULT(error);
  const cs_allocation *allocation = cs_memory_find(pointer);
  *attributes = (cudaPointerAttributes){.type = cudaMemoryTypeUnregistered,
                                        .device = cudaInvalidDeviceId,
                                        .hostPointer = (void *)pointer};
  if (!allocation || !cs_bytes_left(allocation, pointer))
    return CS_RESULT(cudaSuccess);
  attributes->type = types[allocation->kind];
  attributes->device = (allocation->device ? allocation->device : device)->index;
  if (allocation->kind == CS_MEMORY_DEVICE)
    attributes->hostPointer = NULL;
  if (allocation->kind == CS_MEMORY_DEVICE || device->can.maps_host)
    attributes->devicePointer = cs_mirror_existing(device, pointer);
  return CS_RESULT(cudaSuccess);
}

/* OpenCL cannot tell what other processes use. */
cudaError_t cudaMemGetInfo(size_t *available, size_t *total) {
  cs_device *device;
  cudaError_t error = cs_device_current(&device);
  if (error)
    return CS_RESULT(error);
  size_t all = device->can.memory_bytes,
         taken = cs_memory_used(device) + (device->can.cpu ? 0 : all / 64);
  if (available)
    *available = taken < all ? all - taken : 0;
  if (total)
    *total = all;
  return CS_RESULT(cudaSuccess);
}
