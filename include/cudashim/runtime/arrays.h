/* CUDA arrays: the storage behind textures and surfaces. Widths and x offsets are in bytes for the
 * copies here, and in texels everywhere else. */
#ifndef CUDASHIM_RUNTIME_ARRAYS_H
#define CUDASHIM_RUNTIME_ARRAYS_H

#include "memory.h"

#define cudaArrayDefault 0x00
#define cudaArrayLayered 0x01
#define cudaArraySurfaceLoadStore 0x02
#define cudaArrayCubemap 0x04
#define cudaArrayTextureGather 0x08
#define cudaArrayColorAttachment 0x20
#define cudaArraySparse 0x40
#define cudaArrayDeferredMapping 0x80

__CUDASHIM_API cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                           cudaChannelFormatKind kind);
__CUDASHIM_API cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *format,
                                              cudaArray_const_t array);

__CUDASHIM_API cudaError_t cudaMallocArray(cudaArray_t *array, const cudaChannelFormatDesc *format,
                                           size_t width, size_t height __CUDASHIM_DEFAULT(0),
                                           unsigned int flags __CUDASHIM_DEFAULT(0));
__CUDASHIM_API cudaError_t cudaMalloc3DArray(cudaArray_t *array,
                                             const cudaChannelFormatDesc *format, cudaExtent extent,
                                             unsigned int flags __CUDASHIM_DEFAULT(0));
__CUDASHIM_API cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc *format, cudaExtent *extent,
                                            unsigned int *flags, cudaArray_t array);
__CUDASHIM_API cudaError_t cudaFreeArray(cudaArray_t array);

__CUDASHIM_API cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *mipmap,
                                                    const cudaChannelFormatDesc *format,
                                                    cudaExtent extent, unsigned int levels,
                                                    unsigned int flags __CUDASHIM_DEFAULT(0));
__CUDASHIM_API cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *array,
                                                      cudaMipmappedArray_const_t mipmap,
                                                      unsigned int level);
__CUDASHIM_API cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap);

__CUDASHIM_API cudaError_t cudaMemcpy2DToArray(cudaArray_t dst, size_t x, size_t y, const void *src,
                                               size_t pitch, size_t width, size_t height,
                                               cudaMemcpyKind kind)
    __CUDASHIM_STREAMED(cudaMemcpy2DToArray);
__CUDASHIM_API cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t dst, size_t x, size_t y,
                                                    const void *src, size_t pitch, size_t width,
                                                    size_t height, cudaMemcpyKind kind,
                                                    cudaStream_t stream __CUDASHIM_DEFAULT(0))
    __CUDASHIM_STREAMED(cudaMemcpy2DToArrayAsync);
__CUDASHIM_API cudaError_t cudaMemcpy2DFromArray(void *dst, size_t pitch, cudaArray_const_t src,
                                                 size_t x, size_t y, size_t width, size_t height,
                                                 cudaMemcpyKind kind)
    __CUDASHIM_STREAMED(cudaMemcpy2DFromArray);
__CUDASHIM_API cudaError_t cudaMemcpy2DFromArrayAsync(void *dst, size_t pitch,
                                                      cudaArray_const_t src, size_t x, size_t y,
                                                      size_t width, size_t height,
                                                      cudaMemcpyKind kind,
                                                      cudaStream_t stream __CUDASHIM_DEFAULT(0))
    __CUDASHIM_STREAMED(cudaMemcpy2DFromArrayAsync);
__CUDASHIM_API cudaError_t cudaMemcpy2DArrayToArray(
    cudaArray_t dst, size_t dstX, size_t dstY, cudaArray_const_t src, size_t srcX, size_t srcY,
    size_t width, size_t height, cudaMemcpyKind kind __CUDASHIM_DEFAULT(cudaMemcpyDeviceToDevice))
    __CUDASHIM_STREAMED(cudaMemcpy2DArrayToArray);

/* These run on from the end of one row to the start of the next. */
__CUDASHIM_API cudaError_t cudaMemcpyToArray(cudaArray_t dst, size_t x, size_t y, const void *src,
                                             size_t size, cudaMemcpyKind kind)
    __CUDASHIM_STREAMED(cudaMemcpyToArray);
__CUDASHIM_API cudaError_t cudaMemcpyToArrayAsync(cudaArray_t dst, size_t x, size_t y,
                                                  const void *src, size_t size, cudaMemcpyKind kind,
                                                  cudaStream_t stream __CUDASHIM_DEFAULT(0))
    __CUDASHIM_STREAMED(cudaMemcpyToArrayAsync);
__CUDASHIM_API cudaError_t cudaMemcpyFromArray(void *dst, cudaArray_const_t src, size_t x, size_t y,
                                               size_t size, cudaMemcpyKind kind)
    __CUDASHIM_STREAMED(cudaMemcpyFromArray);
__CUDASHIM_API cudaError_t cudaMemcpyFromArrayAsync(void *dst, cudaArray_const_t src, size_t x,
                                                    size_t y, size_t size, cudaMemcpyKind kind,
                                                    cudaStream_t stream __CUDASHIM_DEFAULT(0))
    __CUDASHIM_STREAMED(cudaMemcpyFromArrayAsync);
__CUDASHIM_API cudaError_t cudaMemcpyArrayToArray(
    cudaArray_t dst, size_t dstX, size_t dstY, cudaArray_const_t src, size_t srcX, size_t srcY,
    size_t size, cudaMemcpyKind kind __CUDASHIM_DEFAULT(cudaMemcpyDeviceToDevice))
    __CUDASHIM_STREAMED(cudaMemcpyArrayToArray);

#endif
