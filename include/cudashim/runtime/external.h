/* Sharing with graphics APIs and other processes. Programs that have such a
 * path compile, and each of these functions returns cudaErrorNotSupported. */
#ifndef CUDASHIM_RUNTIME_EXTERNAL_H
#define CUDASHIM_RUNTIME_EXTERNAL_H

#include "errors.h"
#include "pools.h"

#define CUDA_IPC_HANDLE_SIZE 64
#define cudaIpcMemLazyEnablePeerAccess 0x01
#define cudaExternalMemoryDedicated 0x01
#define cudaNvSciSyncAttrSignal 0x01
#define cudaNvSciSyncAttrWait 0x02

typedef struct cudaGraphicsResource *cudaGraphicsResource_t;
typedef struct CUexternalMemory_st *cudaExternalMemory_t;
typedef struct CUexternalSemaphore_st *cudaExternalSemaphore_t;

typedef struct cudaIpcMemHandle_st {
  char reserved[CUDA_IPC_HANDLE_SIZE];
} cudaIpcMemHandle_t;

typedef struct cudaIpcEventHandle_st {
  char reserved[CUDA_IPC_HANDLE_SIZE];
} cudaIpcEventHandle_t;

enum cudaGraphicsRegisterFlags {
  cudaGraphicsRegisterFlagsNone = 0,
  cudaGraphicsRegisterFlagsReadOnly = 1,
  cudaGraphicsRegisterFlagsWriteDiscard = 2,
  cudaGraphicsRegisterFlagsSurfaceLoadStore = 4,
  cudaGraphicsRegisterFlagsTextureGather = 8
};

enum cudaGraphicsMapFlags {
  cudaGraphicsMapFlagsNone = 0,
  cudaGraphicsMapFlagsReadOnly = 1,
  cudaGraphicsMapFlagsWriteDiscard = 2
};

typedef enum cudaExternalMemoryHandleType {
  cudaExternalMemoryHandleTypeOpaqueFd = 1,
  cudaExternalMemoryHandleTypeOpaqueWin32 = 2,
  cudaExternalMemoryHandleTypeOpaqueWin32Kmt = 3,
  cudaExternalMemoryHandleTypeD3D12Heap = 4,
  cudaExternalMemoryHandleTypeD3D12Resource = 5,
  cudaExternalMemoryHandleTypeD3D11Resource = 6,
  cudaExternalMemoryHandleTypeD3D11ResourceKmt = 7,
  cudaExternalMemoryHandleTypeNvSciBuf = 8
} cudaExternalMemoryHandleType;

typedef enum cudaExternalSemaphoreHandleType {
  cudaExternalSemaphoreHandleTypeOpaqueFd = 1,
  cudaExternalSemaphoreHandleTypeOpaqueWin32 = 2,
  cudaExternalSemaphoreHandleTypeOpaqueWin32Kmt = 3,
  cudaExternalSemaphoreHandleTypeD3D12Fence = 4,
  cudaExternalSemaphoreHandleTypeD3D11Fence = 5,
  cudaExternalSemaphoreHandleTypeNvSciSync = 6,
  cudaExternalSemaphoreHandleTypeKeyedMutex = 7,
  cudaExternalSemaphoreHandleTypeKeyedMutexKmt = 8,
  cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd = 9,
  cudaExternalSemaphoreHandleTypeTimelineSemaphoreWin32 = 10
} cudaExternalSemaphoreHandleType;

union __cudashimExternalHandle {
  int fd;
  struct {
    void *handle;
    const void *name;
  } win32;
  const void *nvSciBufObject, *nvSciSyncObj;
};

struct __cudashimSemaphoreValues {
  struct {
    unsigned long long value;
  } fence;
  union {
    void *fence;
    unsigned long long reserved;
  } nvSciSync;
  struct {
    unsigned long long key;
    unsigned int timeoutMs;
  } keyedMutex;
  unsigned int reserved[10];
};

typedef struct cudaExternalMemoryHandleDesc {
  cudaExternalMemoryHandleType type;
  union __cudashimExternalHandle handle;
  unsigned long long size;
  unsigned int flags;
} cudaExternalMemoryHandleDesc;

typedef struct cudaExternalMemoryBufferDesc {
  unsigned long long offset, size;
  unsigned int flags;
} cudaExternalMemoryBufferDesc;

typedef struct cudaExternalMemoryMipmappedArrayDesc {
  unsigned long long offset;
  cudaChannelFormatDesc formatDesc;
  cudaExtent extent;
  unsigned int flags, numLevels;
} cudaExternalMemoryMipmappedArrayDesc;

typedef struct cudaExternalSemaphoreHandleDesc {
  cudaExternalSemaphoreHandleType type;
  union __cudashimExternalHandle handle;
  unsigned int flags;
} cudaExternalSemaphoreHandleDesc;

typedef struct cudaExternalSemaphoreSignalParams {
  struct __cudashimSemaphoreValues params;
  unsigned int flags, reserved[16];
} cudaExternalSemaphoreSignalParams;

typedef struct cudaExternalSemaphoreWaitParams {
  struct __cudashimSemaphoreValues params;
  unsigned int flags, reserved[16];
} cudaExternalSemaphoreWaitParams;

/* OpenGL's names and enums are unsigned ints. */
__CUDASHIM_API cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t *resource,
                                                        unsigned int buffer, unsigned int flags);
__CUDASHIM_API cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource_t *resource,
                                                       unsigned int image, unsigned int target,
                                                       unsigned int flags);
__CUDASHIM_API cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t resource);
__CUDASHIM_API cudaError_t cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t resource,
                                                           unsigned int flags);
__CUDASHIM_API cudaError_t cudaGraphicsMapResources(int count, cudaGraphicsResource_t *resources,
                                                    cudaStream_t stream __CUDASHIM_DEFAULT(0));
__CUDASHIM_API cudaError_t cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t *resources,
                                                      cudaStream_t stream __CUDASHIM_DEFAULT(0));
__CUDASHIM_API cudaError_t cudaGraphicsResourceGetMappedPointer(void **pointer, size_t *size,
                                                                cudaGraphicsResource_t resource);
__CUDASHIM_API cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t *array,
                                                                 cudaGraphicsResource_t resource,
                                                                 unsigned int index,
                                                                 unsigned int level);

__CUDASHIM_API cudaError_t cudaImportExternalMemory(
    cudaExternalMemory_t *memory, const cudaExternalMemoryHandleDesc *description);
__CUDASHIM_API cudaError_t cudaExternalMemoryGetMappedBuffer(
    void **pointer, cudaExternalMemory_t memory, const cudaExternalMemoryBufferDesc *description);
__CUDASHIM_API cudaError_t
cudaExternalMemoryGetMappedMipmappedArray(cudaMipmappedArray_t *array, cudaExternalMemory_t memory,
                                          const cudaExternalMemoryMipmappedArrayDesc *description);
__CUDASHIM_API cudaError_t cudaDestroyExternalMemory(cudaExternalMemory_t memory);
__CUDASHIM_API cudaError_t cudaImportExternalSemaphore(
    cudaExternalSemaphore_t *semaphore, const cudaExternalSemaphoreHandleDesc *description);
__CUDASHIM_API cudaError_t cudaSignalExternalSemaphoresAsync(
    const cudaExternalSemaphore_t *semaphores, const cudaExternalSemaphoreSignalParams *parameters,
    unsigned int count, cudaStream_t stream __CUDASHIM_DEFAULT(0));
__CUDASHIM_API cudaError_t cudaWaitExternalSemaphoresAsync(
    const cudaExternalSemaphore_t *semaphores, const cudaExternalSemaphoreWaitParams *parameters,
    unsigned int count, cudaStream_t stream __CUDASHIM_DEFAULT(0));
__CUDASHIM_API cudaError_t cudaDestroyExternalSemaphore(cudaExternalSemaphore_t semaphore);
__CUDASHIM_API cudaError_t cudaDeviceGetNvSciSyncAttributes(void *list, int device, int flags);

__CUDASHIM_API cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t *handle, void *pointer);
__CUDASHIM_API cudaError_t cudaIpcOpenMemHandle(void **pointer, cudaIpcMemHandle_t handle,
                                                unsigned int flags);
__CUDASHIM_API cudaError_t cudaIpcCloseMemHandle(void *pointer);
__CUDASHIM_API cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t *handle, cudaEvent_t event);
__CUDASHIM_API cudaError_t cudaIpcOpenEventHandle(cudaEvent_t *event, cudaIpcEventHandle_t handle);

typedef struct cudaMemPoolPtrExportData {
  unsigned char reserved[64];
} cudaMemPoolPtrExportData;
__CUDASHIM_API cudaError_t cudaMemPoolExportToShareableHandle(void *shared, cudaMemPool_t pool,
                                                              cudaMemAllocationHandleType type,
                                                              unsigned int flags);
__CUDASHIM_API cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t *pool, void *shared,
                                                                cudaMemAllocationHandleType type,
                                                                unsigned int flags);
__CUDASHIM_API cudaError_t cudaMemPoolExportPointer(cudaMemPoolPtrExportData *shared,
                                                    void *pointer);
__CUDASHIM_API cudaError_t cudaMemPoolImportPointer(void **pointer, cudaMemPool_t pool,
                                                    cudaMemPoolPtrExportData *shared);

#endif
