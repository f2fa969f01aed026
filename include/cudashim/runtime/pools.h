/* Stream-ordered allocation and its pools. */
#ifndef CUDASHIM_RUNTIME_POOLS_H
#define CUDASHIM_RUNTIME_POOLS_H

#include "memory.h"

typedef enum cudaMemPoolAttr {
  cudaMemPoolReuseFollowEventDependencies = 1,
  cudaMemPoolReuseAllowOpportunistic = 2,
  cudaMemPoolReuseAllowInternalDependencies = 3,
  cudaMemPoolAttrReleaseThreshold = 4,
  cudaMemPoolAttrReservedMemCurrent = 5,
  cudaMemPoolAttrReservedMemHigh = 6,
  cudaMemPoolAttrUsedMemCurrent = 7,
  cudaMemPoolAttrUsedMemHigh = 8
} cudaMemPoolAttr;

typedef enum cudaMemAccessFlags {
  cudaMemAccessFlagsProtNone = 0,
  cudaMemAccessFlagsProtRead = 1,
  cudaMemAccessFlagsProtReadWrite = 3
} cudaMemAccessFlags;

typedef struct cudaMemAccessDesc {
  cudaMemLocation location;
  cudaMemAccessFlags flags;
} cudaMemAccessDesc;

typedef enum cudaMemAllocationType {
  cudaMemAllocationTypeInvalid = 0,
  cudaMemAllocationTypePinned = 1,
  cudaMemAllocationTypeMax = 0x7fffffff
} cudaMemAllocationType;

typedef enum cudaMemAllocationHandleType {
  cudaMemHandleTypeNone = 0,
  cudaMemHandleTypePosixFileDescriptor = 1,
  cudaMemHandleTypeWin32 = 2,
  cudaMemHandleTypeWin32Kmt = 4,
  cudaMemHandleTypeFabric = 8
} cudaMemAllocationHandleType;

typedef struct cudaMemPoolProps {
  cudaMemAllocationType allocType;
  cudaMemAllocationHandleType handleTypes;
  cudaMemLocation location;
  void *win32SecurityAttributes;
  size_t maxSize;
  unsigned short usage;
  unsigned char reserved[54];
} cudaMemPoolProps;

__CUDASHIM_API cudaError_t cudaMallocAsync(void **pointer, size_t size, cudaStream_t stream)
    __CUDASHIM_STREAMED(cudaMallocAsync);
__CUDASHIM_API cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t size, cudaMemPool_t pool,
                                                   cudaStream_t stream)
    __CUDASHIM_STREAMED(cudaMallocFromPoolAsync);
__CUDASHIM_API cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream)
    __CUDASHIM_STREAMED(cudaFreeAsync);
__CUDASHIM_API cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device);
__CUDASHIM_API cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device);
__CUDASHIM_API cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool);
__CUDASHIM_API cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool,
                                             const cudaMemPoolProps *properties);
__CUDASHIM_API cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool);
__CUDASHIM_API cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t keep);
__CUDASHIM_API cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute,
                                                   void *value);
__CUDASHIM_API cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute,
                                                   void *value);
__CUDASHIM_API cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc *list,
                                                size_t count);
__CUDASHIM_API cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags *flags, cudaMemPool_t pool,
                                                cudaMemLocation *location);

#endif
