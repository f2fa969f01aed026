/* Copies and fills. */
#include "driver.h"
#include "src/api/nodes.h"
#include "src/core/transfer/arrays.h"

/* A function, and the one that takes a stream as well. `work` may use `stream` and `timing`. */
#define BOTH(name, async_name, work, ...)                                                          \
  CUresult name(__VA_ARGS__) {                                                                     \
    CUstream stream = NULL;                                                                        \
    cs_timing timing = CS_BLOCKING;                                                                \
    return CS_IN_CONTEXT(work);                                                                    \
  }                                                                                                \
  CUresult async_name(__VA_ARGS__, CUstream stream) {                                              \
    cs_timing timing = CS_ASYNC;                                                                   \
    return CS_ON_STREAM(stream, work);                                                             \
  }

static cudaError_t linear(void *dst, const void *src, size_t size, cudaMemcpyKind kind,
                          CUstream stream, cs_timing timing) {
  cs_operation operation = cs_linear_copy(dst, src, size, kind);
  return cs_submit(stream, &operation, timing);
}

#define LINEAR(kind) linear((void *)dst, (const void *)src, size, cudaMemcpy##kind, stream, timing)
BOTH(cuMemcpy, cuMemcpyAsync, LINEAR(Default), CUdeviceptr dst, CUdeviceptr src, size_t size)
BOTH(cuMemcpyHtoD_v2, cuMemcpyHtoDAsync_v2, LINEAR(HostToDevice), CUdeviceptr dst, const void *src,
     size_t size)
BOTH(cuMemcpyDtoH_v2, cuMemcpyDtoHAsync_v2, LINEAR(DeviceToHost), void *dst, CUdeviceptr src,
     size_t size)
BOTH(cuMemcpyDtoD_v2, cuMemcpyDtoDAsync_v2, LINEAR(DeviceToDevice), CUdeviceptr dst,
     CUdeviceptr src, size_t size)

static cudaError_t check_contexts(CUcontext first, CUcontext second) {
  int device;
  return cs_context_device(first, &device) ?: cs_context_device(second, &device);
}

BOTH(cuMemcpyPeer, cuMemcpyPeerAsync,
     check_contexts(dstContext, srcContext) ?: LINEAR(DeviceToDevice), CUdeviceptr dst,
     CUcontext dstContext, CUdeviceptr src, CUcontext srcContext, size_t size)

/* One end of a copy. An array has no gaps, so it is described as the memory that it is. */
typedef struct {
  CUmemorytype type;
  const void *host;
  CUdeviceptr device;
  CUarray array;
  size_t pitch, height;
  cudaPos at;
} end;

static cudaError_t describe(end it, cudaExtent extent, cudaPitchedPtr *memory) {
  if (it.type < CU_MEMORYTYPE_HOST || it.type > CU_MEMORYTYPE_UNIFIED)
    return cs_refuse(cudaErrorInvalidValue, "an end of the copy has no memory type");
  if (it.type != CU_MEMORYTYPE_ARRAY) {
    /* A pitch or a height of zero means that there are no gaps. */
    *memory = (cudaPitchedPtr){it.type == CU_MEMORYTYPE_HOST ? (void *)it.host : (void *)it.device,
                               it.pitch ? it.pitch : it.at.x + extent.width, extent.width,
                               it.height ? it.height : it.at.y + extent.height};
    return cudaSuccess;
  }
  size_t element, depth;
  if (!cs_array_view((cudaArray_t)it.array, memory, &element, &depth))
    return cudaErrorInvalidResourceHandle;
  bool inside = it.at.x <= memory->xsize && extent.width <= memory->xsize - it.at.x &&
                it.at.y <= memory->ysize && extent.height <= memory->ysize - it.at.y &&
                it.at.z <= depth && extent.depth <= depth - it.at.z;
  return inside ? cudaSuccess : cs_refuse(cudaErrorInvalidValue, "the copy leaves the array");
}

#define END(copy, side, height, z)                                                                 \
  (end) {                                                                                          \
    (copy)->side##MemoryType, (copy)->side##Host, (copy)->side##Device, (copy)->side##Array,       \
        (copy)->side##Pitch, height, {                                                             \
      (copy)->side##XInBytes, (copy)->side##Y, z                                                   \
    }                                                                                              \
  }

static cudaError_t join(end to, end from, cudaExtent extent, cudaMemcpy3DParms *result) {
  *result = (cudaMemcpy3DParms){
      .srcPos = from.at, .dstPos = to.at, .extent = extent, .kind = cudaMemcpyDefault};
  return describe(from, extent, &result->srcPtr) ?: describe(to, extent, &result->dstPtr);
}

cudaError_t cs_copy_from_driver(const CUDA_MEMCPY3D *copy, cudaMemcpy3DParms *result) {
  if (!copy || copy->srcLOD || copy->dstLOD)
    return cudaErrorInvalidValue;
  return join(END(copy, dst, copy->dstHeight, copy->dstZ),
              END(copy, src, copy->srcHeight, copy->srcZ),
              (cudaExtent){copy->WidthInBytes, copy->Height, copy->Depth}, result);
}

CUDA_MEMCPY3D cs_copy_to_driver(const cudaMemcpy3DParms *copy) {
  cudaPitchedPtr from = copy->srcPtr, to = copy->dstPtr;
  size_t from_element = 1, to_element = 1, depth;
  if (copy->srcArray)
    cs_array_view(copy->srcArray, &from, &from_element, &depth);
  if (copy->dstArray)
    cs_array_view(copy->dstArray, &to, &to_element, &depth);
#define SIDE(side, memory, element)                                                                \
  .side##XInBytes = copy->side##Pos.x * (element), .side##Y = copy->side##Pos.y,                   \
  .side##Z = copy->side##Pos.z, .side##MemoryType = CU_MEMORYTYPE_UNIFIED,                         \
  .side##Device = (CUdeviceptr)(memory).ptr, .side##Pitch = (memory).pitch,                        \
  .side##Height = (memory).ysize
  return (CUDA_MEMCPY3D){SIDE(src, from, from_element), SIDE(dst, to, to_element),
                         .WidthInBytes =
                             copy->extent.width * (copy->srcArray ? from_element : to_element),
                         .Height = copy->extent.height, .Depth = copy->extent.depth};
}

static cudaError_t submit(const cudaMemcpy3DParms *box, CUstream stream, cs_timing timing) {
  cs_operation operation;
  if (cs_extent_empty(box->extent))
    return cudaSuccess;
  return cs_box_copy(box, &operation) ?: cs_submit(stream, &operation, timing);
}

static cudaError_t rows(end to, end from, size_t width, size_t height, CUstream stream,
                        cs_timing timing) {
  cudaMemcpy3DParms box;
  return join(to, from, (cudaExtent){width, height, 1}, &box) ?: submit(&box, stream, timing);
}

static cudaError_t copy_3d(const CUDA_MEMCPY3D *copy, CUstream stream, cs_timing timing) {
  cudaMemcpy3DParms box;
  return cs_copy_from_driver(copy, &box) ?: submit(&box, stream, timing);
}

BOTH(cuMemcpy2D_v2, cuMemcpy2DAsync_v2,
     copy ? rows(END(copy, dst, 0, 0), END(copy, src, 0, 0), copy->WidthInBytes, copy->Height,
                 stream, timing)
          : cudaErrorInvalidValue,
     const CUDA_MEMCPY2D *copy)
CS_SAME_AS(cuMemcpy2DUnaligned_v2, cuMemcpy2D_v2);
BOTH(cuMemcpy3D_v2, cuMemcpy3DAsync_v2, copy_3d(copy, stream, timing), const CUDA_MEMCPY3D *copy)
BOTH(cuMemcpy3DPeer, cuMemcpy3DPeerAsync, copy_3d((const CUDA_MEMCPY3D *)copy, stream, timing),
     const CUDA_MEMCPY3D_PEER *copy)

static end in_array(CUarray array, size_t offset) {
  return (end){CU_MEMORYTYPE_ARRAY, .array = array, .at.x = offset};
}

static end at(const void *pointer) { return (end){CU_MEMORYTYPE_HOST, .host = pointer}; }

BOTH(cuMemcpyHtoA_v2, cuMemcpyHtoAAsync_v2,
     rows(in_array(dst, offset), at(src), size, 1, stream, timing), CUarray dst, size_t offset,
     const void *src, size_t size)
BOTH(cuMemcpyAtoH_v2, cuMemcpyAtoHAsync_v2,
     rows(at(dst), in_array(src, offset), size, 1, stream, timing), void *dst, CUarray src,
     size_t offset, size_t size)

CUresult cuMemcpyDtoA_v2(CUarray dst, size_t offset, CUdeviceptr src, size_t size) {
  return cuMemcpyHtoA_v2(dst, offset, (void *)src, size);
}

CUresult cuMemcpyAtoD_v2(CUdeviceptr dst, CUarray src, size_t offset, size_t size) {
  return cuMemcpyAtoH_v2((void *)dst, src, offset, size);
}

CUresult cuMemcpyAtoA_v2(CUarray dst, size_t dstOffset, CUarray src, size_t srcOffset,
                         size_t size) {
  return CS_IN_CONTEXT(
      rows(in_array(dst, dstOffset), in_array(src, srcOffset), size, 1, NULL, CS_BLOCKING));
}

static cudaError_t fill(cudaMemsetParams what, CUstream stream, cs_timing timing) {
  cs_described node = cs_fill_node(&what);
  return node.error ?: cs_submit(stream, &node.operation, timing);
}

#define FILL(pitch, width, height)                                                                 \
  fill((cudaMemsetParams){(void *)dst, pitch, value, sizeof value, width, height}, stream, timing)
#define FILLS(bits, type)                                                                          \
  BOTH(cuMemsetD##bits##_v2, cuMemsetD##bits##Async, FILL(0, count, 1), CUdeviceptr dst,           \
       type value, size_t count)                                                                   \
  BOTH(cuMemsetD2D##bits##_v2, cuMemsetD2D##bits##Async, FILL(pitch, width, height),               \
       CUdeviceptr dst, size_t pitch, type value, size_t width, size_t height)
FILLS(8, unsigned char)
FILLS(16, unsigned short)
FILLS(32, unsigned)

CUresult cuStreamWriteValue32_v2(CUstream stream, CUdeviceptr pointer, cuuint32_t value,
                                 unsigned flags) {
  return flags > CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER
             ? CUDA_ERROR_INVALID_VALUE
             : cuMemsetD32Async(pointer, value, 1, stream);
}
