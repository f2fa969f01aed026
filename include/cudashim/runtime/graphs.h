/* Graphs: captured from streams or built node by node, then launched as a whole. */
#ifndef CUDASHIM_RUNTIME_GRAPHS_H
#define CUDASHIM_RUNTIME_GRAPHS_H

#include "launch.h"
#include "pools.h"
#include "streams.h"

typedef enum cudaStreamCaptureMode {
  cudaStreamCaptureModeGlobal = 0,
  cudaStreamCaptureModeThreadLocal = 1,
  cudaStreamCaptureModeRelaxed = 2
} cudaStreamCaptureMode;

typedef enum cudaStreamCaptureStatus {
  cudaStreamCaptureStatusNone = 0,
  cudaStreamCaptureStatusActive = 1,
  cudaStreamCaptureStatusInvalidated = 2
} cudaStreamCaptureStatus;

enum cudaStreamUpdateCaptureDependenciesFlags {
  cudaStreamAddCaptureDependencies = 0,
  cudaStreamSetCaptureDependencies = 1
};

typedef enum cudaGraphNodeType {
  cudaGraphNodeTypeKernel = 0,
  cudaGraphNodeTypeMemcpy = 1,
  cudaGraphNodeTypeMemset = 2,
  cudaGraphNodeTypeHost = 3,
  cudaGraphNodeTypeGraph = 4,
  cudaGraphNodeTypeEmpty = 5,
  cudaGraphNodeTypeWaitEvent = 6,
  cudaGraphNodeTypeEventRecord = 7,
  cudaGraphNodeTypeExtSemaphoreSignal = 8,
  cudaGraphNodeTypeExtSemaphoreWait = 9,
  cudaGraphNodeTypeMemAlloc = 10,
  cudaGraphNodeTypeMemFree = 11,
  cudaGraphNodeTypeConditional = 13,
  cudaGraphNodeTypeCount
} cudaGraphNodeType;

typedef enum cudaGraphExecUpdateResult {
  cudaGraphExecUpdateSuccess = 0,
  cudaGraphExecUpdateError = 1,
  cudaGraphExecUpdateErrorTopologyChanged = 2,
  cudaGraphExecUpdateErrorNodeTypeChanged = 3,
  cudaGraphExecUpdateErrorFunctionChanged = 4,
  cudaGraphExecUpdateErrorParametersChanged = 5,
  cudaGraphExecUpdateErrorNotSupported = 6,
  cudaGraphExecUpdateErrorUnsupportedFunctionChange = 7,
  cudaGraphExecUpdateErrorAttributesChanged = 8
} cudaGraphExecUpdateResult;

typedef struct cudaGraphExecUpdateResultInfo {
  cudaGraphExecUpdateResult result;
  cudaGraphNode_t errorNode, errorFromNode;
} cudaGraphExecUpdateResultInfo;

enum cudaGraphInstantiateFlags {
  cudaGraphInstantiateFlagAutoFreeOnLaunch = 1,
  cudaGraphInstantiateFlagUpload = 2,
  cudaGraphInstantiateFlagDeviceLaunch = 4,
  cudaGraphInstantiateFlagUseNodePriority = 8
};

enum cudaGraphDebugDotFlags { cudaGraphDebugDotFlagsVerbose = 1 };

typedef struct cudaKernelNodeParams {
  void *func;
  dim3 gridDim, blockDim;
  unsigned int sharedMemBytes;
  void **kernelParams, **extra;
} cudaKernelNodeParams;

typedef struct cudaMemsetParams {
  void *dst;
  size_t pitch;
  unsigned int value, elementSize;
  size_t width, height;
} cudaMemsetParams;

typedef struct cudaHostNodeParams {
  cudaHostFn_t fn;
  void *userData;
} cudaHostNodeParams;

typedef struct cudaMemAllocNodeParams {
  cudaMemPoolProps poolProps;
  const cudaMemAccessDesc *accessDescs;
  size_t accessDescCount, bytesize;
  void *dptr;
} cudaMemAllocNodeParams;

/* CUDA 13 passes these beside dependencies. Only plain edges exist here. */
typedef struct cudaGraphEdgeData {
  unsigned char from_port, to_port, type, reserved[5];
} cudaGraphEdgeData;

__CUDASHIM_API cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode)
    __CUDASHIM_STREAMED(cudaStreamBeginCapture);
__CUDASHIM_API cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                                         const cudaGraphNode_t *dependencies,
                                                         const cudaGraphEdgeData *edges,
                                                         size_t count, cudaStreamCaptureMode mode)
    __CUDASHIM_STREAMED(cudaStreamBeginCaptureToGraph);
__CUDASHIM_API cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
    __CUDASHIM_STREAMED(cudaStreamEndCapture);
__CUDASHIM_API cudaError_t cudaStreamIsCapturing(cudaStream_t stream,
                                                 cudaStreamCaptureStatus *status)
    __CUDASHIM_STREAMED(cudaStreamIsCapturing);
__CUDASHIM_API cudaError_t cudaStreamGetCaptureInfo(
    cudaStream_t stream, cudaStreamCaptureStatus *status,
    unsigned long long *id __CUDASHIM_DEFAULT(0), cudaGraph_t *graph __CUDASHIM_DEFAULT(0),
    const cudaGraphNode_t **dependencies __CUDASHIM_DEFAULT(0), size_t *count __CUDASHIM_DEFAULT(0))
    __CUDASHIM_STREAMED(cudaStreamGetCaptureInfo);
#define cudaStreamGetCaptureInfo_v2 cudaStreamGetCaptureInfo
__CUDASHIM_API cudaError_t
cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *dependencies,
                                    size_t count, unsigned int flags __CUDASHIM_DEFAULT(0))
    __CUDASHIM_STREAMED(cudaStreamUpdateCaptureDependencies);
__CUDASHIM_API cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode);

__CUDASHIM_API cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned int flags);
__CUDASHIM_API cudaError_t cudaGraphDestroy(cudaGraph_t graph);
__CUDASHIM_API cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph);
__CUDASHIM_API cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *found, cudaGraphNode_t node,
                                                    cudaGraph_t clone);
__CUDASHIM_API cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes,
                                             size_t *count);
__CUDASHIM_API cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes,
                                                 size_t *count);
__CUDASHIM_API cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from,
                                             cudaGraphNode_t *to, size_t *count);
__CUDASHIM_API cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                                    const cudaGraphNode_t *to, size_t count);
__CUDASHIM_API cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph,
                                                       const cudaGraphNode_t *from,
                                                       const cudaGraphNode_t *to, size_t count);
__CUDASHIM_API cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType *type);
__CUDASHIM_API cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node,
                                                        cudaGraphNode_t *nodes, size_t *count);
__CUDASHIM_API cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node,
                                                          cudaGraphNode_t *nodes, size_t *count);
__CUDASHIM_API cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node);
__CUDASHIM_API cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path,
                                                  unsigned int flags);

__CUDASHIM_API cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                                 const cudaGraphNode_t *dependencies, size_t count);
__CUDASHIM_API cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                                  const cudaGraphNode_t *dependencies, size_t count,
                                                  const cudaKernelNodeParams *parameters);
__CUDASHIM_API cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                                  const cudaGraphNode_t *dependencies, size_t count,
                                                  const cudaMemcpy3DParms *parameters);
__CUDASHIM_API cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph,
                                                    const cudaGraphNode_t *dependencies,
                                                    size_t count, void *dst, const void *src,
                                                    size_t size, cudaMemcpyKind kind);
__CUDASHIM_API cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                                          const cudaGraphNode_t *dependencies,
                                                          size_t count, const void *symbol,
                                                          const void *src, size_t size,
                                                          size_t offset, cudaMemcpyKind kind);
__CUDASHIM_API cudaError_t cudaGraphAddMemcpyNodeFromSymbol(
    cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies, size_t count,
    void *dst, const void *symbol, size_t size, size_t offset, cudaMemcpyKind kind);
__CUDASHIM_API cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                                  const cudaGraphNode_t *dependencies, size_t count,
                                                  const cudaMemsetParams *parameters);
__CUDASHIM_API cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                                const cudaGraphNode_t *dependencies, size_t count,
                                                const cudaHostNodeParams *parameters);
__CUDASHIM_API cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                                      const cudaGraphNode_t *dependencies,
                                                      size_t count, cudaGraph_t child);
__CUDASHIM_API cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                                       const cudaGraphNode_t *dependencies,
                                                       size_t count, cudaEvent_t event);
__CUDASHIM_API cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                                     const cudaGraphNode_t *dependencies,
                                                     size_t count, cudaEvent_t event);
__CUDASHIM_API cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                                    const cudaGraphNode_t *dependencies,
                                                    size_t count,
                                                    cudaMemAllocNodeParams *parameters);
__CUDASHIM_API cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                                   const cudaGraphNode_t *dependencies,
                                                   size_t count, void *pointer);

__CUDASHIM_API cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node,
                                                           cudaKernelNodeAttrID attribute,
                                                           cudaKernelNodeAttrValue *value);
__CUDASHIM_API cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node,
                                                           cudaKernelNodeAttrID attribute,
                                                           const cudaKernelNodeAttrValue *value);
__CUDASHIM_API cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node,
                                                        cudaKernelNodeParams *parameters);
__CUDASHIM_API cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                                        const cudaKernelNodeParams *parameters);
__CUDASHIM_API cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node,
                                                        cudaMemcpy3DParms *parameters);
__CUDASHIM_API cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
                                                        const cudaMemcpy3DParms *parameters);
__CUDASHIM_API cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *dst,
                                                          const void *src, size_t size,
                                                          cudaMemcpyKind kind);
__CUDASHIM_API cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node,
                                                        cudaMemsetParams *parameters);
__CUDASHIM_API cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node,
                                                        const cudaMemsetParams *parameters);
__CUDASHIM_API cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node,
                                                      cudaHostNodeParams *parameters);
__CUDASHIM_API cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node,
                                                      const cudaHostNodeParams *parameters);
__CUDASHIM_API cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node,
                                                           cudaGraph_t *child);
__CUDASHIM_API cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node,
                                                          cudaMemAllocNodeParams *parameters);
__CUDASHIM_API cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void *pointer);

__CUDASHIM_API cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                                                unsigned long long flags __CUDASHIM_DEFAULT(0));
__CUDASHIM_API cudaError_t cudaGraphInstantiateWithFlags(
    cudaGraphExec_t *exec, cudaGraph_t graph, unsigned long long flags __CUDASHIM_DEFAULT(0));
__CUDASHIM_API cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec);
__CUDASHIM_API cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t exec, unsigned long long *flags);
__CUDASHIM_API cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream)
    __CUDASHIM_STREAMED(cudaGraphUpload);
__CUDASHIM_API cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream)
    __CUDASHIM_STREAMED(cudaGraphLaunch);
__CUDASHIM_API cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                               cudaGraphExecUpdateResultInfo *info);
__CUDASHIM_API cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec,
                                                            cudaGraphNode_t node,
                                                            const cudaKernelNodeParams *parameters);
__CUDASHIM_API cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec,
                                                            cudaGraphNode_t node,
                                                            const cudaMemcpy3DParms *parameters);
__CUDASHIM_API cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec,
                                                              cudaGraphNode_t node, void *dst,
                                                              const void *src, size_t size,
                                                              cudaMemcpyKind kind);
__CUDASHIM_API cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec,
                                                            cudaGraphNode_t node,
                                                            const cudaMemsetParams *parameters);
__CUDASHIM_API cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec,
                                                          cudaGraphNode_t node,
                                                          const cudaHostNodeParams *parameters);
__CUDASHIM_API cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec,
                                                                cudaGraphNode_t node,
                                                                cudaGraph_t child);
__CUDASHIM_API cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node,
                                                                const void *symbol, const void *src,
                                                                size_t size, size_t offset,
                                                                cudaMemcpyKind kind);
__CUDASHIM_API cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *dst,
                                                                  const void *symbol, size_t size,
                                                                  size_t offset,
                                                                  cudaMemcpyKind kind);
__CUDASHIM_API cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node,
                                                            cudaEvent_t event);
__CUDASHIM_API cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node,
                                                            cudaEvent_t *event);
__CUDASHIM_API cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event);
__CUDASHIM_API cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event);
__CUDASHIM_API cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(
    cudaGraphExec_t exec, cudaGraphNode_t node, const void *symbol, const void *src, size_t size,
    size_t offset, cudaMemcpyKind kind);
__CUDASHIM_API cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec,
                                                                      cudaGraphNode_t node,
                                                                      void *dst, const void *symbol,
                                                                      size_t size, size_t offset,
                                                                      cudaMemcpyKind kind);
__CUDASHIM_API cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t exec,
                                                                cudaGraphNode_t node,
                                                                cudaEvent_t event);
__CUDASHIM_API cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t exec,
                                                              cudaGraphNode_t node,
                                                              cudaEvent_t event);
__CUDASHIM_API cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                   unsigned int enabled);
__CUDASHIM_API cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                   unsigned int *enabled);

typedef enum cudaGraphMemAttributeType {
  cudaGraphMemAttrUsedMemCurrent = 0,
  cudaGraphMemAttrUsedMemHigh = 1,
  cudaGraphMemAttrReservedMemCurrent = 2,
  cudaGraphMemAttrReservedMemHigh = 3
} cudaGraphMemAttributeType;

__CUDASHIM_API cudaError_t cudaDeviceGetGraphMemAttribute(int device,
                                                          cudaGraphMemAttributeType attribute,
                                                          void *value);
__CUDASHIM_API cudaError_t cudaDeviceSetGraphMemAttribute(int device,
                                                          cudaGraphMemAttributeType attribute,
                                                          void *value);
__CUDASHIM_API cudaError_t cudaDeviceGraphMemTrim(int device);

#endif
