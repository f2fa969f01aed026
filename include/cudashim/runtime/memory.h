/* Allocating, copying and filling memory of every kind. */
#ifndef CUDASHIM_RUNTIME_MEMORY_H
#define CUDASHIM_RUNTIME_MEMORY_H

#include "errors.h"

#define cudaHostAllocDefault 0x00
#define cudaHostAllocPortable 0x01
#define cudaHostAllocMapped 0x02
#define cudaHostAllocWriteCombined 0x04
#define cudaHostRegisterDefault 0x00
#define cudaHostRegisterPortable 0x01
#define cudaHostRegisterMapped 0x02
#define cudaHostRegisterIoMemory 0x04
#define cudaHostRegisterReadOnly 0x08
#define cudaMemAttachGlobal 0x01
#define cudaMemAttachHost 0x02
#define cudaMemAttachSingle 0x04
#define cudaCpuDeviceId (-1)
#define cudaInvalidDeviceId (-2)

typedef enum cudaMemcpyKind {
  cudaMemcpyHostToHost = 0,
  cudaMemcpyHostToDevice = 1,
  cudaMemcpyDeviceToHost = 2,
  cudaMemcpyDeviceToDevice = 3,
  cudaMemcpyDefault = 4
} cudaMemcpyKind;

typedef enum cudaMemoryType {
  cudaMemoryTypeUnregistered = 0,
  cudaMemoryTypeHost = 1,
  cudaMemoryTypeDevice = 2,
  cudaMemoryTypeManaged = 3
} cudaMemoryType;

typedef struct cudaPointerAttributes {
#if defined(__cplusplus) || __STDC_VERSION__ >= 201112L
  union {
    cudaMemoryType type;
    cudaMemoryType memoryType; /* its name before CUDA 10 */
  };
#else
  cudaMemoryType type;
#endif
  int device;
  void *devicePointer, *hostPointer;
} cudaPointerAttributes;

typedef enum cudaMemoryAdvise {
  cudaMemAdviseSetReadMostly = 1,
  cudaMemAdviseUnsetReadMostly = 2,
  cudaMemAdviseSetPreferredLocation = 3,
  cudaMemAdviseUnsetPreferredLocation = 4,
  cudaMemAdviseSetAccessedBy = 5,
  cudaMemAdviseUnsetAccessedBy = 6
} cudaMemoryAdvise;

typedef enum cudaMemRangeAttribute {
  cudaMemRangeAttributeReadMostly = 1,
  cudaMemRangeAttributePreferredLocation = 2,
  cudaMemRangeAttributeAccessedBy = 3,
  cudaMemRangeAttributeLastPrefetchLocation = 4
} cudaMemRangeAttribute;

typedef enum cudaMemLocationType {
  cudaMemLocationTypeInvalid = 0,
  cudaMemLocationTypeNone = 0,
  cudaMemLocationTypeDevice = 1,
  cudaMemLocationTypeHost = 2,
  cudaMemLocationTypeHostNuma = 3,
  cudaMemLocationTypeHostNumaCurrent = 4
} cudaMemLocationType;

typedef struct cudaMemLocation {
  cudaMemLocationType type;
  int id;
} cudaMemLocation;

typedef struct cudaMemcpy3DParms {
  cudaArray_t srcArray;
  cudaPos srcPos;
  cudaPitchedPtr srcPtr;
  cudaArray_t dstArray;
  cudaPos dstPos;
  cudaPitchedPtr dstPtr;
  cudaExtent extent;
  cudaMemcpyKind kind;
} cudaMemcpy3DParms;

typedef struct cudaMemcpy3DPeerParms {
  cudaArray_t srcArray;
  cudaPos srcPos;
  cudaPitchedPtr srcPtr;
  int srcDevice;
  cudaArray_t dstArray;
  cudaPos dstPos;
  cudaPitchedPtr dstPtr;
  int dstDevice;
  cudaExtent extent;
} cudaMemcpy3DPeerParms;

__CUDASHIM_API cudaError_t cudaMalloc(void **pointer, size_t size);
__CUDASHIM_API cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width,
                                           size_t height);
__CUDASHIM_API cudaError_t cudaMalloc3D(cudaPitchedPtr *pitched, cudaExtent extent);
__CUDASHIM_API cudaError_t cudaFree(void *pointer);
__CUDASHIM_API cudaError_t cudaMemGetInfo(size_t *available, size_t *total);
__CUDASHIM_API cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes,
                                                    const void *pointer);

__CUDASHIM_API cudaError_t cudaMallocHost(void **pointer, size_t size);
__CUDASHIM_API cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned int flags);
__CUDASHIM_API cudaError_t cudaFreeHost(void *pointer);
__CUDASHIM_API cudaError_t cudaHostRegister(void *pointer, size_t size, unsigned int flags);
__CUDASHIM_API cudaError_t cudaHostUnregister(void *pointer);
__CUDASHIM_API cudaError_t cudaHostGetDevicePointer(void **alias, void *pointer,
                                                    unsigned int flags);
__CUDASHIM_API cudaError_t cudaHostGetFlags(unsigned int *flags, void *pointer);

__CUDASHIM_API cudaError_t cudaMallocManaged(
    void **pointer, size_t size, unsigned int flags __CUDASHIM_DEFAULT(cudaMemAttachGlobal));
__CUDASHIM_API cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size, int device,
                                                cudaStream_t stream __CUDASHIM_DEFAULT(0))
    __CUDASHIM_STREAMED(cudaMemPrefetchAsync);
__CUDASHIM_API cudaError_t cudaMemPrefetchAsync_v2(const void *pointer, size_t size,
                                                   cudaMemLocation location, unsigned int flags,
                                                   cudaStream_t stream __CUDASHIM_DEFAULT(0))
    __CUDASHIM_STREAMED(cudaMemPrefetchAsync_v2);
__CUDASHIM_API cudaError_t cudaMemAdvise(const void *pointer, size_t size, cudaMemoryAdvise advice,
                                         int device);
__CUDASHIM_API cudaError_t cudaMemAdvise_v2(const void *pointer, size_t size,
                                            cudaMemoryAdvise advice, cudaMemLocation location);
__CUDASHIM_API cudaError_t cudaMemRangeGetAttribute(void *data, size_t dataSize,
                                                    cudaMemRangeAttribute attribute,
                                                    const void *pointer, size_t size);
__CUDASHIM_API cudaError_t cudaMemRangeGetAttributes(void **data, size_t *dataSizes,
                                                     cudaMemRangeAttribute *attributes,
                                                     size_t count, const void *pointer,
                                                     size_t size);
__CUDASHIM_API cudaError_t
cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t size __CUDASHIM_DEFAULT(0),
                         unsigned int flags __CUDASHIM_DEFAULT(cudaMemAttachSingle))
    __CUDASHIM_STREAMED(cudaStreamAttachMemAsync);

__CUDASHIM_API cudaError_t cudaMemcpy(void *dst, const void *src, size_t size, cudaMemcpyKind kind)
    __CUDASHIM_STREAMED(cudaMemcpy);
__CUDASHIM_API cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t size,
                                           cudaMemcpyKind kind,
                                           cudaStream_t stream __CUDASHIM_DEFAULT(0))
    __CUDASHIM_STREAMED(cudaMemcpyAsync);
__CUDASHIM_API cudaError_t cudaMemcpy2D(void *dst, size_t dstPitch, const void *src,
                                        size_t srcPitch, size_t width, size_t height,
                                        cudaMemcpyKind kind) __CUDASHIM_STREAMED(cudaMemcpy2D);
__CUDASHIM_API cudaError_t cudaMemcpy2DAsync(void *dst, size_t dstPitch, const void *src,
                                             size_t srcPitch, size_t width, size_t height,
                                             cudaMemcpyKind kind,
                                             cudaStream_t stream __CUDASHIM_DEFAULT(0))
    __CUDASHIM_STREAMED(cudaMemcpy2DAsync);
__CUDASHIM_API cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *copy)
    __CUDASHIM_STREAMED(cudaMemcpy3D);
__CUDASHIM_API cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy,
                                             cudaStream_t stream __CUDASHIM_DEFAULT(0))
    __CUDASHIM_STREAMED(cudaMemcpy3DAsync);
__CUDASHIM_API cudaError_t cudaMemcpyPeer(void *dst, int dstDevice, const void *src, int srcDevice,
                                          size_t size) __CUDASHIM_STREAMED(cudaMemcpyPeer);
__CUDASHIM_API cudaError_t cudaMemcpyPeerAsync(void *dst, int dstDevice, const void *src,
                                               int srcDevice, size_t size,
                                               cudaStream_t stream __CUDASHIM_DEFAULT(0))
    __CUDASHIM_STREAMED(cudaMemcpyPeerAsync);
__CUDASHIM_API cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms *copy)
    __CUDASHIM_STREAMED(cudaMemcpy3DPeer);
__CUDASHIM_API cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms *copy,
                                                 cudaStream_t stream __CUDASHIM_DEFAULT(0))
    __CUDASHIM_STREAMED(cudaMemcpy3DPeerAsync);

__CUDASHIM_API cudaError_t cudaMemset(void *pointer, int value, size_t size)
    __CUDASHIM_STREAMED(cudaMemset);
__CUDASHIM_API cudaError_t cudaMemsetAsync(void *pointer, int value, size_t size,
                                           cudaStream_t stream __CUDASHIM_DEFAULT(0))
    __CUDASHIM_STREAMED(cudaMemsetAsync);
__CUDASHIM_API cudaError_t cudaMemset2D(void *pointer, size_t pitch, int value, size_t width,
                                        size_t height) __CUDASHIM_STREAMED(cudaMemset2D);
__CUDASHIM_API cudaError_t cudaMemset2DAsync(void *pointer, size_t pitch, int value, size_t width,
                                             size_t height,
                                             cudaStream_t stream __CUDASHIM_DEFAULT(0))
    __CUDASHIM_STREAMED(cudaMemset2DAsync);
__CUDASHIM_API cudaError_t cudaMemset3D(cudaPitchedPtr pitched, int value, cudaExtent extent)
    __CUDASHIM_STREAMED(cudaMemset3D);
__CUDASHIM_API cudaError_t cudaMemset3DAsync(cudaPitchedPtr pitched, int value, cudaExtent extent,
                                             cudaStream_t stream __CUDASHIM_DEFAULT(0))
    __CUDASHIM_STREAMED(cudaMemset3DAsync);

__CUDASHIM_API cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol);
__CUDASHIM_API cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol);
__CUDASHIM_API cudaError_t cudaMemcpyToSymbol(
    const void *symbol, const void *src, size_t size, size_t offset __CUDASHIM_DEFAULT(0),
    cudaMemcpyKind kind __CUDASHIM_DEFAULT(cudaMemcpyHostToDevice))
    __CUDASHIM_STREAMED(cudaMemcpyToSymbol);
__CUDASHIM_API cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *src, size_t size,
                                                   size_t offset, cudaMemcpyKind kind,
                                                   cudaStream_t stream __CUDASHIM_DEFAULT(0))
    __CUDASHIM_STREAMED(cudaMemcpyToSymbolAsync);
__CUDASHIM_API cudaError_t cudaMemcpyFromSymbol(
    void *dst, const void *symbol, size_t size, size_t offset __CUDASHIM_DEFAULT(0),
    cudaMemcpyKind kind __CUDASHIM_DEFAULT(cudaMemcpyDeviceToHost))
    __CUDASHIM_STREAMED(cudaMemcpyFromSymbol);
__CUDASHIM_API cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t size,
                                                     size_t offset, cudaMemcpyKind kind,
                                                     cudaStream_t stream __CUDASHIM_DEFAULT(0))
    __CUDASHIM_STREAMED(cudaMemcpyFromSymbolAsync);

#endif
