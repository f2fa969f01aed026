/* Streams, events and host functions. */
#ifndef CUDASHIM_RUNTIME_STREAMS_H
#define CUDASHIM_RUNTIME_STREAMS_H

#include "errors.h"

#define cudaStreamDefault 0x00
#define cudaStreamNonBlocking 0x01
#define cudaStreamLegacy ((cudaStream_t)0x1)
#define cudaStreamPerThread ((cudaStream_t)0x2)
#define cudaStreamTailLaunch ((cudaStream_t)0x3)
#define cudaStreamFireAndForget ((cudaStream_t)0x4)
#define cudaEventDefault 0x00
#define cudaEventBlockingSync 0x01
#define cudaEventDisableTiming 0x02
#define cudaEventInterprocess 0x04
#define cudaEventRecordDefault 0x00
#define cudaEventRecordExternal 0x01
#define cudaEventWaitDefault 0x00
#define cudaEventWaitExternal 0x01

typedef void (*cudaHostFn_t)(void *userData);
typedef void (*cudaStreamCallback_t)(cudaStream_t stream, cudaError_t status, void *userData);

__CUDASHIM_API cudaError_t cudaStreamCreate(cudaStream_t *stream);
__CUDASHIM_API cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned int flags);
__CUDASHIM_API cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned int flags,
                                                        int priority);
__CUDASHIM_API cudaError_t cudaStreamDestroy(cudaStream_t stream);
__CUDASHIM_API cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest);
__CUDASHIM_API cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned int *flags)
    __CUDASHIM_STREAMED(cudaStreamGetFlags);
__CUDASHIM_API cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority)
    __CUDASHIM_STREAMED(cudaStreamGetPriority);
__CUDASHIM_API cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id)
    __CUDASHIM_STREAMED(cudaStreamGetId);
__CUDASHIM_API cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device)
    __CUDASHIM_STREAMED(cudaStreamGetDevice);
__CUDASHIM_API cudaError_t cudaStreamSynchronize(cudaStream_t stream)
    __CUDASHIM_STREAMED(cudaStreamSynchronize);
__CUDASHIM_API cudaError_t cudaStreamQuery(cudaStream_t stream)
    __CUDASHIM_STREAMED(cudaStreamQuery);
__CUDASHIM_API cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event,
                                               unsigned int flags __CUDASHIM_DEFAULT(0))
    __CUDASHIM_STREAMED(cudaStreamWaitEvent);
__CUDASHIM_API cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                                 void *userData, unsigned int flags)
    __CUDASHIM_STREAMED(cudaStreamAddCallback);
__CUDASHIM_API cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function,
                                              void *userData)
    __CUDASHIM_STREAMED(cudaLaunchHostFunc);

__CUDASHIM_API cudaError_t cudaEventCreate(cudaEvent_t *event);
__CUDASHIM_API cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned int flags);
__CUDASHIM_API cudaError_t cudaEventDestroy(cudaEvent_t event);
__CUDASHIM_API cudaError_t cudaEventRecord(cudaEvent_t event,
                                           cudaStream_t stream __CUDASHIM_DEFAULT(0))
    __CUDASHIM_STREAMED(cudaEventRecord);
__CUDASHIM_API cudaError_t cudaEventRecordWithFlags(cudaEvent_t event,
                                                    cudaStream_t stream __CUDASHIM_DEFAULT(0),
                                                    unsigned int flags __CUDASHIM_DEFAULT(0))
    __CUDASHIM_STREAMED(cudaEventRecordWithFlags);
__CUDASHIM_API cudaError_t cudaEventQuery(cudaEvent_t event);
__CUDASHIM_API cudaError_t cudaEventSynchronize(cudaEvent_t event);
__CUDASHIM_API cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start,
                                                cudaEvent_t end);

#endif
