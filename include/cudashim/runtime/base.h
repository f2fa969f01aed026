/* The macros, handles and small types that the parts of cuda_runtime_shim.h share. */
#ifndef CUDASHIM_RUNTIME_BASE_H
#define CUDASHIM_RUNTIME_BASE_H

#include <stddef.h>

#include "vector_types.h"

#ifndef CUDART_VERSION
#define CUDART_VERSION 12040
#endif
#define __CUDART_API_VERSION CUDART_VERSION

/* Real code tests these include guards to learn whether the runtime's types are there. */
#define __DRIVER_TYPES_H__
#define __CUDA_RUNTIME_API_H__

#define CUDARTAPI
#define CUDART_CB

#ifdef __cplusplus
#define __CUDASHIM_API extern "C" __attribute__((visibility("default")))
#define __CUDASHIM_DEFAULT(value) = value
#else
#define __CUDASHIM_API extern __attribute__((visibility("default")))
#define __CUDASHIM_DEFAULT(value)
#endif

/* Each source file chooses what the null stream means, so a function that uses it has two symbols.
 */
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __CUDASHIM_STREAMED(name) __asm__(#name "_ptsz")
#else
#define __CUDASHIM_STREAMED(name)
#endif

typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef struct CUgraph_st *cudaGraph_t;
typedef struct CUgraphNode_st *cudaGraphNode_t;
typedef struct CUgraphExec_st *cudaGraphExec_t;
typedef struct CUmemPoolHandle_st *cudaMemPool_t;
typedef struct cudaArray *cudaArray_t;
typedef const struct cudaArray *cudaArray_const_t;
typedef struct cudaMipmappedArray *cudaMipmappedArray_t;
typedef const struct cudaMipmappedArray *cudaMipmappedArray_const_t;

#ifndef CU_UUID_HAS_BEEN_DEFINED
#define CU_UUID_HAS_BEEN_DEFINED
typedef struct CUuuid_st {
  char bytes[16];
} CUuuid;
#endif
typedef struct CUuuid_st cudaUUID_t;

enum cudaRoundMode { cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf };

typedef struct cudaExtent {
  size_t width, height, depth;
} cudaExtent;

typedef struct cudaPos {
  size_t x, y, z;
} cudaPos;

typedef struct cudaPitchedPtr {
  void *ptr;
  size_t pitch, xsize, ysize;
} cudaPitchedPtr;

typedef enum cudaChannelFormatKind {
  cudaChannelFormatKindSigned = 0,
  cudaChannelFormatKindUnsigned = 1,
  cudaChannelFormatKindFloat = 2,
  cudaChannelFormatKindNone = 3
} cudaChannelFormatKind;

typedef struct cudaChannelFormatDesc {
  int x, y, z, w;
  enum cudaChannelFormatKind f;
} cudaChannelFormatDesc;

static __inline__ cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) {
  cudaExtent extent = {width, height, depth};
  return extent;
}

static __inline__ cudaPos make_cudaPos(size_t x, size_t y, size_t z) {
  cudaPos position = {x, y, z};
  return position;
}

static __inline__ cudaPitchedPtr make_cudaPitchedPtr(void *ptr, size_t pitch, size_t xsize,
                                                     size_t ysize) {
  cudaPitchedPtr pitched = {ptr, pitch, xsize, ysize};
  return pitched;
}

#endif
