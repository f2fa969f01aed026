/* Allocating memory of every kind, and asking about a pointer. */
#include "driver.h"

/* The runtime answers a size of zero with a null pointer. */
static cudaError_t nonzero(size_t size) { return size ? cudaSuccess : cudaErrorInvalidValue; }

CUresult cuMemGetInfo_v2(size_t *available, size_t *total) {
  return CS_IN_CONTEXT(cudaMemGetInfo(available, total));
}

CUresult cuMemAlloc_v2(CUdeviceptr *pointer, size_t size) {
  return CS_IN_CONTEXT(
      cs_own(nonzero(size) ?: cudaMalloc((void **)pointer, size), CS_OWNED_MEMORY, pointer));
}

CUresult cuMemAllocPitch_v2(CUdeviceptr *pointer, size_t *pitch, size_t width, size_t height,
                            unsigned element) {
  bool valid = width && height && (element == 4 || element == 8 || element == 16);
  return CS_IN_CONTEXT(cs_own(valid ? cudaMallocPitch((void **)pointer, pitch, width, height)
                                    : cudaErrorInvalidValue,
                              CS_OWNED_MEMORY, pointer));
}

CUresult cuMemAllocManaged(CUdeviceptr *pointer, size_t size, unsigned flags) {
  return CS_IN_CONTEXT(cs_own(nonzero(size) ?: cudaMallocManaged((void **)pointer, size, flags),
                              CS_OWNED_MEMORY, pointer));
}

CUresult cuMemHostAlloc(void **pointer, size_t size, unsigned flags) {
  return CS_IN_CONTEXT(cs_own(cudaHostAlloc(pointer, size, flags), CS_OWNED_HOST_MEMORY, pointer));
}

CUresult cuMemAllocHost_v2(void **pointer, size_t size) { return cuMemHostAlloc(pointer, size, 0); }

CUresult cuMemFree_v2(CUdeviceptr pointer) {
  return CS_DRIVER(pointer ? cs_destroy_owned(CS_OWNED_MEMORY, (void *)pointer) : cudaSuccess);
}

CUresult cuMemFreeHost(void *pointer) {
  return CS_DRIVER(pointer ? cs_destroy_owned(CS_OWNED_HOST_MEMORY, pointer) : cudaSuccess);
}

CUresult cuMemHostRegister_v2(void *pointer, size_t size, unsigned flags) {
  return CS_IN_CONTEXT(cudaHostRegister(pointer, size, flags));
}
CS_SAME_AS(cuMemHostRegister, cuMemHostRegister_v2);

CUresult cuMemHostUnregister(void *pointer) { return CS_IN_CONTEXT(cudaHostUnregister(pointer)); }

CUresult cuMemHostGetDevicePointer_v2(CUdeviceptr *alias, void *pointer, unsigned flags) {
  return CS_IN_CONTEXT(cudaHostGetDevicePointer((void **)alias, pointer, flags));
}

CUresult cuMemHostGetFlags(unsigned *flags, void *pointer) {
  return CS_IN_CONTEXT(cudaHostGetFlags(flags, pointer));
}

static const cs_allocation *holder_of(CUdeviceptr pointer) {
  const cs_allocation *allocation = cs_memory_find((void *)pointer);
  return allocation && cs_bytes_left(allocation, (void *)pointer) ? allocation : NULL;
}

static cudaError_t address_range(CUdeviceptr *base, size_t *size, const cs_allocation *allocation) {
  if (allocation && base)
    *base = allocation->range.start;
  if (allocation && size)
    *size = allocation->size;
  return allocation ? cudaSuccess : cudaErrorSymbolNotFound;
}

CUresult cuMemGetAddressRange_v2(CUdeviceptr *base, size_t *size, CUdeviceptr pointer) {
  return CS_IN_CONTEXT(address_range(base, size, holder_of(pointer)));
}

/* If `lenient`, what a pointer lacks is given as zero. */
static cudaError_t pointer_attribute(void *value, CUpointer_attribute attribute,
                                     CUdeviceptr pointer, bool lenient) {
  static const cs_allocation none;
  cudaPointerAttributes facts;
  cudaError_t error =
      value ? cudaPointerGetAttributes(&facts, (void *)pointer) : cudaErrorInvalidValue;
  if (error)
    return error;
  const cs_allocation *found = holder_of(pointer), *it = found ? found : &none;
  bool managed = facts.type == cudaMemoryTypeManaged;
#define ANSWER(name, type, answer)                                                                 \
  [CU_POINTER_ATTRIBUTE_##name] = {sizeof(type), (uint64_t)(answer)}
  const struct {
    size_t size;
    uint64_t value;
  } answers[] = {
      ANSWER(CONTEXT, void *, found ? cs_owner_of(cs_pointer(it), facts.device) : NULL),
      ANSWER(MEMORY_TYPE, int, managed ? cudaMemoryTypeDevice : facts.type),
      ANSWER(DEVICE_POINTER, void *, facts.devicePointer),
      ANSWER(HOST_POINTER, void *, facts.hostPointer),
      ANSWER(SYNC_MEMOPS, int, managed),
      ANSWER(BUFFER_ID, uint64_t, it->id),
      ANSWER(IS_MANAGED, int, managed),
      ANSWER(DEVICE_ORDINAL, int, facts.device),
      ANSWER(IS_LEGACY_CUDA_IPC_CAPABLE, int, false),
      ANSWER(RANGE_START_ADDR, void *, it->range.start),
      ANSWER(RANGE_SIZE, size_t, it->size),
      ANSWER(MAPPED, int, found != NULL),
      ANSWER(ALLOWED_HANDLE_TYPES, int, CU_MEM_HANDLE_TYPE_NONE),
      ANSWER(IS_GPU_DIRECT_RDMA_CAPABLE, int, false),
      ANSWER(ACCESS_FLAGS, int, found ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE : 0),
      ANSWER(MEMPOOL_HANDLE, void *, it->graph_memory ? NULL : it->pool),
  };
  bool lacking = !found || (attribute == CU_POINTER_ATTRIBUTE_HOST_POINTER && !facts.hostPointer);
  if (attribute >= CS_COUNT(answers) || !answers[attribute].size || (lacking && !lenient))
    return cudaErrorInvalidValue;
  memcpy(value, &answers[attribute].value, answers[attribute].size);
  return cudaSuccess;
}

CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr pointer) {
  return CS_DRIVER(pointer_attribute(value, attribute, pointer, false));
}

static cudaError_t pointer_attributes(unsigned count, const CUpointer_attribute *attributes,
                                      void **values, CUdeviceptr pointer) {
  cudaError_t error = attributes && values ? cudaSuccess : cudaErrorInvalidValue;
  for (unsigned i = 0; i < count && !error; i++)
    error = pointer_attribute(values[i], attributes[i], pointer, true);
  return error;
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **values,
                                CUdeviceptr pointer) {
  return CS_DRIVER(pointer_attributes(count, attributes, values, pointer));
}

static cudaMemLocation place(CUmemLocation location) {
  return (cudaMemLocation){(cudaMemLocationType)location.type, location.id};
}

CUresult cuMemPrefetchAsync(CUdeviceptr pointer, size_t size, CUdevice device, CUstream stream) {
  return CS_IN_CONTEXT(cudaMemPrefetchAsync((void *)pointer, size, device, stream));
}

CUresult cuMemPrefetchAsync_v2(CUdeviceptr pointer, size_t size, CUmemLocation location,
                               unsigned flags, CUstream stream) {
  return CS_IN_CONTEXT(
      cudaMemPrefetchAsync_v2((void *)pointer, size, place(location), flags, stream));
}

CUresult cuMemAdvise(CUdeviceptr pointer, size_t size, CUmem_advise advice, CUdevice device) {
  return CS_IN_CONTEXT(cudaMemAdvise((void *)pointer, size, (cudaMemoryAdvise)advice, device));
}

CUresult cuMemAdvise_v2(CUdeviceptr pointer, size_t size, CUmem_advise advice,
                        CUmemLocation location) {
  return CS_IN_CONTEXT(
      cudaMemAdvise_v2((void *)pointer, size, (cudaMemoryAdvise)advice, place(location)));
}

CUresult cuMemRangeGetAttribute(void *data, size_t dataSize, CUmem_range_attribute attribute,
                                CUdeviceptr pointer, size_t size) {
  return cuMemRangeGetAttributes(&data, &dataSize, &attribute, 1, pointer, size);
}

CUresult cuMemRangeGetAttributes(void **data, size_t *dataSizes, CUmem_range_attribute *attributes,
                                 size_t count, CUdeviceptr pointer, size_t size) {
  return CS_IN_CONTEXT(cudaMemRangeGetAttributes(
      data, dataSizes, (cudaMemRangeAttribute *)attributes, count, (void *)pointer, size));
}

CUresult cuMemAllocAsync(CUdeviceptr *pointer, size_t size, CUstream stream) {
  return CS_ON_STREAM(stream, cudaMallocAsync((void **)pointer, size, stream));
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr *pointer, size_t size, CUmemoryPool pool,
                                 CUstream stream) {
  return CS_ON_STREAM(stream, cudaMallocFromPoolAsync((void **)pointer, size, pool, stream));
}

CUresult cuMemFreeAsync(CUdeviceptr pointer, CUstream stream) {
  return CS_ON_STREAM(stream, cudaFreeAsync((void *)pointer, stream));
}

CUresult cuDeviceGetDefaultMemPool(CUmemoryPool *pool, CUdevice device) {
  return CS_DRIVER(cudaDeviceGetDefaultMemPool(pool, device));
}

CUresult cuDeviceGetMemPool(CUmemoryPool *pool, CUdevice device) {
  return CS_DRIVER(cudaDeviceGetMemPool(pool, device));
}

CUresult cuDeviceSetMemPool(CUdevice device, CUmemoryPool pool) {
  return CS_DRIVER(cudaDeviceSetMemPool(device, pool));
}

CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *properties) {
  return CS_DRIVER(cudaMemPoolCreate(pool, (const cudaMemPoolProps *)properties));
}

CUresult cuMemPoolDestroy(CUmemoryPool pool) { return CS_DRIVER(cudaMemPoolDestroy(pool)); }

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t keep) {
  return CS_DRIVER(cudaMemPoolTrimTo(pool, keep));
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
  return CS_DRIVER(cudaMemPoolSetAttribute(pool, (cudaMemPoolAttr)attribute, value));
}

CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
  return CS_DRIVER(cudaMemPoolGetAttribute(pool, (cudaMemPoolAttr)attribute, value));
}

CUresult cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc *list, size_t count) {
  return CS_DRIVER(cudaMemPoolSetAccess(pool, (const cudaMemAccessDesc *)list, count));
}

CUresult cuMemPoolGetAccess(CUmemAccess_flags *flags, CUmemoryPool pool, CUmemLocation *location) {
  return CS_DRIVER(
      cudaMemPoolGetAccess((cudaMemAccessFlags *)flags, pool, (cudaMemLocation *)location));
}
