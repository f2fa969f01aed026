/* The entry points of files that were built with per-thread default streams. */
#include "api.h"

#include <cudashim/opencl.h>

/* clang-format off */
CS_PER_THREAD_TWIN(cudaMemPrefetchAsync, (const void *pointer, size_t size, int device,
    cudaStream_t stream), (pointer, size, device, stream))
CS_PER_THREAD_TWIN(cudaMemPrefetchAsync_v2, (const void *pointer, size_t size,
    cudaMemLocation location, unsigned int flags, cudaStream_t stream), (pointer, size, location,
    flags, stream))
CS_PER_THREAD_TWIN(cudaStreamAttachMemAsync, (cudaStream_t stream, void *pointer, size_t size,
    unsigned int flags), (stream, pointer, size, flags))
CS_PER_THREAD_TWIN(cudaMemcpy, (void *dst, const void *src, size_t size, cudaMemcpyKind kind),
    (dst, src, size, kind))
CS_PER_THREAD_TWIN(cudaMemcpyAsync, (void *dst, const void *src, size_t size, cudaMemcpyKind kind,
    cudaStream_t stream), (dst, src, size, kind, stream))
CS_PER_THREAD_TWIN(cudaMemcpy2D, (void *dst, size_t dstPitch, const void *src, size_t srcPitch,
    size_t width, size_t height, cudaMemcpyKind kind), (dst, dstPitch, src, srcPitch, width,
    height, kind))
CS_PER_THREAD_TWIN(cudaMemcpy2DAsync, (void *dst, size_t dstPitch, const void *src,
    size_t srcPitch, size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream), (dst,
    dstPitch, src, srcPitch, width, height, kind, stream))
CS_PER_THREAD_TWIN(cudaMemcpy3D, (const cudaMemcpy3DParms *copy), (copy))
CS_PER_THREAD_TWIN(cudaMemcpy3DAsync, (const cudaMemcpy3DParms *copy, cudaStream_t stream), (copy,
    stream))
CS_PER_THREAD_TWIN(cudaMemcpyPeer, (void *dst, int dstDevice, const void *src, int srcDevice,
    size_t size), (dst, dstDevice, src, srcDevice, size))
CS_PER_THREAD_TWIN(cudaMemcpyPeerAsync, (void *dst, int dstDevice, const void *src, int srcDevice,
    size_t size, cudaStream_t stream), (dst, dstDevice, src, srcDevice, size, stream))
CS_PER_THREAD_TWIN(cudaMemcpy3DPeer, (const cudaMemcpy3DPeerParms *copy), (copy))
CS_PER_THREAD_TWIN(cudaMemcpy3DPeerAsync, (const cudaMemcpy3DPeerParms *copy, cudaStream_t stream),
    (copy, stream))
CS_PER_THREAD_TWIN(cudaMemset, (void *pointer, int value, size_t size), (pointer, value, size))
CS_PER_THREAD_TWIN(cudaMemsetAsync, (void *pointer, int value, size_t size, cudaStream_t stream),
    (pointer, value, size, stream))
CS_PER_THREAD_TWIN(cudaMemset2D, (void *pointer, size_t pitch, int value, size_t width,
    size_t height), (pointer, pitch, value, width, height))
CS_PER_THREAD_TWIN(cudaMemset2DAsync, (void *pointer, size_t pitch, int value, size_t width,
    size_t height, cudaStream_t stream), (pointer, pitch, value, width, height, stream))
CS_PER_THREAD_TWIN(cudaMemset3D, (cudaPitchedPtr pitched, int value, cudaExtent extent), (pitched,
    value, extent))
CS_PER_THREAD_TWIN(cudaMemset3DAsync, (cudaPitchedPtr pitched, int value, cudaExtent extent,
    cudaStream_t stream), (pitched, value, extent, stream))
CS_PER_THREAD_TWIN(cudaMemcpyToSymbol, (const void *symbol, const void *src, size_t size,
    size_t offset, cudaMemcpyKind kind), (symbol, src, size, offset, kind))
CS_PER_THREAD_TWIN(cudaMemcpyToSymbolAsync, (const void *symbol, const void *src, size_t size,
    size_t offset, cudaMemcpyKind kind, cudaStream_t stream), (symbol, src, size, offset, kind,
    stream))
CS_PER_THREAD_TWIN(cudaMemcpyFromSymbol, (void *dst, const void *symbol, size_t size,
    size_t offset, cudaMemcpyKind kind), (dst, symbol, size, offset, kind))
CS_PER_THREAD_TWIN(cudaMemcpyFromSymbolAsync, (void *dst, const void *symbol, size_t size,
    size_t offset, cudaMemcpyKind kind, cudaStream_t stream), (dst, symbol, size, offset, kind,
    stream))
CS_PER_THREAD_TWIN(cudaMallocAsync, (void **pointer, size_t size, cudaStream_t stream), (pointer,
    size, stream))
CS_PER_THREAD_TWIN(cudaMallocFromPoolAsync, (void **pointer, size_t size, cudaMemPool_t pool,
    cudaStream_t stream), (pointer, size, pool, stream))
CS_PER_THREAD_TWIN(cudaFreeAsync, (void *pointer, cudaStream_t stream), (pointer, stream))
CS_PER_THREAD_TWIN(cudaStreamGetFlags, (cudaStream_t stream, unsigned int *flags), (stream, flags))
CS_PER_THREAD_TWIN(cudaStreamGetPriority, (cudaStream_t stream, int *priority), (stream, priority))
CS_PER_THREAD_TWIN(cudaStreamGetId, (cudaStream_t stream, unsigned long long *id), (stream, id))
CS_PER_THREAD_TWIN(cudaStreamGetDevice, (cudaStream_t stream, int *device), (stream, device))
CS_PER_THREAD_TWIN(cudaStreamSynchronize, (cudaStream_t stream), (stream))
CS_PER_THREAD_TWIN(cudaStreamQuery, (cudaStream_t stream), (stream))
CS_PER_THREAD_TWIN(cudaStreamWaitEvent, (cudaStream_t stream, cudaEvent_t event,
    unsigned int flags), (stream, event, flags))
CS_PER_THREAD_TWIN(cudaStreamAddCallback, (cudaStream_t stream, cudaStreamCallback_t callback,
    void *userData, unsigned int flags), (stream, callback, userData, flags))
CS_PER_THREAD_TWIN(cudaLaunchHostFunc, (cudaStream_t stream, cudaHostFn_t function,
    void *userData), (stream, function, userData))
CS_PER_THREAD_TWIN(cudaEventRecord, (cudaEvent_t event, cudaStream_t stream), (event, stream))
CS_PER_THREAD_TWIN(cudaEventRecordWithFlags, (cudaEvent_t event, cudaStream_t stream,
    unsigned int flags), (event, stream, flags))
CS_PER_THREAD_TWIN(cudaLaunchKernel, (const void *kernel, dim3 grid, dim3 block, void **arguments,
    size_t sharedBytes, cudaStream_t stream), (kernel, grid, block, arguments, sharedBytes,
    stream))
CS_PER_THREAD_TWIN(cudaLaunchCooperativeKernel, (const void *kernel, dim3 grid, dim3 block,
    void **arguments, size_t sharedBytes, cudaStream_t stream),
    (kernel, grid, block, arguments, sharedBytes, stream))
CS_PER_THREAD_TWIN(cudaLaunchKernelExC, (const cudaLaunchConfig_t *config, const void *kernel,
    void **arguments), (config, kernel, arguments))
CS_PER_THREAD_TWIN(cudaStreamSetAttribute, (cudaStream_t stream, cudaLaunchAttributeID attribute,
    const cudaLaunchAttributeValue *value), (stream, attribute, value))
CS_PER_THREAD_TWIN(cudaStreamGetAttribute, (cudaStream_t stream, cudaLaunchAttributeID attribute,
    cudaLaunchAttributeValue *value), (stream, attribute, value))
CS_PER_THREAD_TWIN(cudaStreamBeginCapture, (cudaStream_t stream, cudaStreamCaptureMode mode),
    (stream, mode))
CS_PER_THREAD_TWIN(cudaStreamBeginCaptureToGraph, (cudaStream_t stream, cudaGraph_t graph,
    const cudaGraphNode_t *dependencies, const cudaGraphEdgeData *edges, size_t count,
    cudaStreamCaptureMode mode), (stream, graph, dependencies, edges, count, mode))
CS_PER_THREAD_TWIN(cudaStreamEndCapture, (cudaStream_t stream, cudaGraph_t *graph), (stream,
    graph))
CS_PER_THREAD_TWIN(cudaStreamIsCapturing, (cudaStream_t stream, cudaStreamCaptureStatus *status),
    (stream, status))
CS_PER_THREAD_TWIN(cudaStreamGetCaptureInfo, (cudaStream_t stream, cudaStreamCaptureStatus *status,
    unsigned long long *id, cudaGraph_t *graph, const cudaGraphNode_t **dependencies,
    size_t *count), (stream, status, id, graph, dependencies, count))
CS_PER_THREAD_TWIN(cudaStreamUpdateCaptureDependencies, (cudaStream_t stream,
    cudaGraphNode_t *dependencies, size_t count, unsigned int flags), (stream, dependencies, count,
    flags))
CS_PER_THREAD_TWIN(cudaGraphUpload, (cudaGraphExec_t exec, cudaStream_t stream), (exec, stream))
CS_PER_THREAD_TWIN(cudaGraphLaunch, (cudaGraphExec_t exec, cudaStream_t stream), (exec, stream))
CS_PER_THREAD_TWIN(cudashimLaunchKernel, (cudashimKernel_t kernel, dim3 grid, dim3 block,
    const cudashimArg *arguments, unsigned int count, size_t sharedBytes, cudaStream_t stream),
    (kernel, grid, block, arguments, count, sharedBytes, stream))
CS_PER_THREAD_TWIN(cudashimStreamBeginWork, (cudaStream_t stream, cl_command_queue *queue),
    (stream, queue))
CS_PER_THREAD_TWIN(cudashimStreamEndWork, (cudaStream_t stream), (stream))
CS_PER_THREAD_TWIN(cudashimGetQueue, (cudaStream_t stream, cl_command_queue *queue), (stream,
    queue))
/* clang-format on */
