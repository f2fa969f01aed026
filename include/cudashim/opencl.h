/* The OpenCL objects behind CUDA's, so that OpenCL libraries can work on the same memory and in the
 * same order. The runtime keeps ownership of every object that it returns here. */
#ifndef CUDASHIM_OPENCL_H
#define CUDASHIM_OPENCL_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif

#include <CL/cl.h>
#include <cuda_runtime_shim.h>

/* Those of the current device. Either output may be null. They outlast cudaDeviceReset. */
__CUDASHIM_API cudaError_t cudashimGetContext(cl_context *context, cl_device_id *device);

/* Where a device, managed or mapped pointer lies. Several allocations may share the buffer, so
 * touch only the `size` bytes from `offset`: they reach the allocation's end. `size` may be null.
 * Host memory that kernels can reach but that has no buffer gives cudaErrorNotSupported, and a
 * size. */
__CUDASHIM_API cudaError_t cudashimGetBuffer(const void *pointer, cl_mem *buffer, size_t *offset,
                                             size_t *size);

/* Commands enqueued between these two calls are work in the stream like any other, also against the
 * legacy default stream. A stream that is being captured is refused. */
__CUDASHIM_API cudaError_t cudashimStreamBeginWork(cudaStream_t stream, cl_command_queue *queue)
    __CUDASHIM_STREAMED(cudashimStreamBeginWork);
__CUDASHIM_API cudaError_t cudashimStreamEndWork(cudaStream_t stream)
    __CUDASHIM_STREAMED(cudashimStreamEndWork);

/* The stream's in-order queue, to keep. From now on the runtime assumes that it may hold work at
 * any time, which costs a marker whenever the legacy stream must be ordered against it. */
__CUDASHIM_API cudaError_t cudashimGetQueue(cudaStream_t stream, cl_command_queue *queue)
    __CUDASHIM_STREAMED(cudashimGetQueue);

#endif
