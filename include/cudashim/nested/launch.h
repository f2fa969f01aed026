/* Launches from device code. Each adds a request to a queue, which the host runs once the grid has
 * ended: CUDA promises no more. translator/passes/nested.c calls the functions that are kept. */
#ifndef CUDASHIM_NESTED_LAUNCH_H
#define CUDASHIM_NESTED_LAUNCH_H

#include "queue.h"

#define __CUDASHIM_NESTED __device__ inline __attribute__((always_inline, nodebug))
#define __CUDASHIM_KEPT extern "C" __CUDASHIM_NESTED __attribute__((used))

namespace __cudashim_nested {

struct context {
  __attribute__((address_space(1))) __cudashim_queue *queue; /* so known to be global */
  unsigned task, block;
  unsigned char threads[1024]; /* each one's last error, and this bit */
};
enum { has_launched = 128 };

/* Shared memory is the one place that a function at any depth of calls can find. */
__CUDASHIM_NESTED context &own() {
  static __shared__ context all __asm__("__cudashim_context");
  return all;
}

__CUDASHIM_NESTED __cudashim_queue *queue() { return (__cudashim_queue *)own().queue; }

__CUDASHIM_NESTED unsigned rank() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

__CUDASHIM_NESTED unsigned char &thread() { return own().threads[rank()]; }

__CUDASHIM_NESTED cudaError_t fail(cudaError_t error) {
  thread() = (unsigned char)((thread() & has_launched) | error);
  return error;
}

__CUDASHIM_NESTED const __cudashim_facts &facts() {
  return *(const __cudashim_facts *)((const char *)queue() - queue()->facts);
}

__CUDASHIM_NESTED const __cudashim_kernel *kernels() {
  return (const __cudashim_kernel *)(&facts() + 1);
}

/* Null if it is no kernel. */
__CUDASHIM_NESTED const __cudashim_kernel *find(const void *address) {
  for (int i = 0; i < facts().kernel_count; i++)
    if (kernels()[i].address == (unsigned long long)address)
      return kernels() + i;
  return 0;
}

__CUDASHIM_NESTED void *overflow() {
  atomicAdd(&queue()->refused, 1u);
  fail(cudaErrorLaunchPendingCountExceeded);
  return 0;
}

/* A request that does nothing until it is submitted, or null. */
__CUDASHIM_NESTED __cudashim_request *reserve() {
  unsigned place = atomicAdd(&queue()->requests, 1u);
  if (place >= queue()->capacity)
    return (__cudashim_request *)overflow();
  __cudashim_request *request =
      (__cudashim_request *)((char *)(queue() + 1) + (size_t)place * queue()->stride);
  request->kind = __cudashim_void;
  return request;
}

__CUDASHIM_NESTED void submit(__cudashim_request *request, unsigned kind, unsigned subject,
                              cudaStream_t stream) {
  request->kind = kind, request->subject = subject, request->task = own().task;
  request->stream = !stream || stream == cudaStreamLegacy ? __CUDASHIM_BLOCK_STREAM + own().block
                    : stream == cudaStreamPerThread
                        ? __CUDASHIM_THREAD_STREAM + own().block * 1024ULL + rank()
                        : (unsigned long long)stream;
}

/* A GPU runs one thread's launches as fast as it makes them, so those count as one. A tail launch
 * stays pending there as here. */
__CUDASHIM_NESTED bool is_within_limit(cudaStream_t stream) {
  bool tail = stream == cudaStreamTailLaunch;
  if ((tail || !(thread() & has_launched)) && atomicAdd(&queue()->launches, 1u) >= queue()->limit)
    return false;
  thread() |= tail ? 0 : has_launched;
  return true;
}

/* Checks a launch and counts it against the limit. Null if it is refused. */
__CUDASHIM_NESTED const __cudashim_kernel *admit(const void *address, const dim3 &grid,
                                                 const dim3 &block, size_t shared_bytes,
                                                 cudaStream_t stream) {
  const __cudashim_kernel *kernel = find(address);
  const int *most = facts().attributes;
  unsigned long long threads = (unsigned long long)block.x * block.y * block.z,
                     blocks = (unsigned long long)grid.x * grid.y * grid.z;
  if (!kernel)
    fail(cudaErrorInvalidDeviceFunction);
  else if (!blocks || blocks > 0x7fffffff || (grid.y | grid.z) > 65535 || !threads ||
           (block.x | block.y) > 2047 || block.z > (unsigned)most[cudaDevAttrMaxBlockDimZ] ||
           threads > (unsigned)kernel->max_threads ||
           shared_bytes > (unsigned)kernel->max_dynamic_shared)
    fail(cudaErrorInvalidConfiguration);
  else if (!is_within_limit(stream))
    overflow();
  else
    return kernel;
  return 0;
}

__CUDASHIM_NESTED void set_shape(__cudashim_request *request, const dim3 &grid, const dim3 &block,
                                 size_t shared_bytes) {
  request->grid[0] = grid.x, request->grid[1] = grid.y, request->grid[2] = grid.z;
  request->block[0] = block.x, request->block[1] = block.y, request->block[2] = block.z;
  request->shared_bytes = (unsigned)shared_bytes;
}

__CUDASHIM_NESTED void submit_grid(void *parameters, const __cudashim_kernel *kernel,
                                   const dim3 &grid, const dim3 &block, size_t shared_bytes,
                                   cudaStream_t stream) {
  __cudashim_request *request = (__cudashim_request *)parameters - 1;
  set_shape(request, grid, block, shared_bytes);
  submit(request, __cudashim_grid, (unsigned)(kernel - kernels()), stream);
}

} // namespace __cudashim_nested

extern "C" {
__CUDASHIM_NESTED cudaError_t cudaPeekAtLastError(void) {
  return (cudaError_t)(__cudashim_nested::thread() & ~__cudashim_nested::has_launched);
}

__CUDASHIM_NESTED cudaError_t cudaGetLastError(void) {
  cudaError_t error = cudaPeekAtLastError();
  __cudashim_nested::fail(cudaSuccess);
  return error;
}

__CUDASHIM_NESTED const char *cudaGetErrorName(cudaError_t error) {
#define __CUDASHIM_ERROR(code, text) error == (code) ? #code:
  return
#include <cudashim/runtime/error_texts.def>
      "unrecognized error code";
#undef __CUDASHIM_ERROR
}

__CUDASHIM_NESTED const char *cudaGetErrorString(cudaError_t error) {
#define __CUDASHIM_ERROR(code, text) error == (code) ? (text):
  return
#include <cudashim/runtime/error_texts.def>
      "unrecognized error code";
#undef __CUDASHIM_ERROR
}

__CUDASHIM_NESTED void *cudaGetParameterBuffer(size_t, size_t size) {
  using namespace __cudashim_nested;
  if (size > queue()->stride - sizeof(__cudashim_request))
    return fail(cudaErrorInvalidValue), (void *)0;
  __cudashim_request *request = reserve();
  return request ? request + 1 : 0;
}

__CUDASHIM_NESTED cudaError_t cudaLaunchDevice(void *kernel, void *parameters, dim3 grid,
                                               dim3 block, unsigned shared_bytes,
                                               cudaStream_t stream) {
  using namespace __cudashim_nested;
  const __cudashim_kernel *admitted = admit(kernel, grid, block, shared_bytes, stream);
  /* A kernel with no parameters needs no buffer. */
  if (admitted && !parameters)
    parameters = cudaGetParameterBuffer(0, 0);
  if (!admitted || !parameters)
    return cudaPeekAtLastError();
  submit_grid(parameters, admitted, grid, block, shared_bytes, stream);
  return cudaSuccess;
}
}

/* What <<<...>>> becomes. */
__CUDASHIM_KEPT void __cudashim_launch(const dim3 &grid, const dim3 &block, size_t shared_bytes,
                                       cudaStream_t stream, const void *kernel,
                                       const void *parameters, size_t size) {
  using namespace __cudashim_nested;
  const __cudashim_kernel *admitted = admit(kernel, grid, block, shared_bytes, stream);
  void *buffer = admitted ? cudaGetParameterBuffer(0, size) : 0;
  if (!buffer)
    return;
  __builtin_memcpy(__builtin_assume_aligned(buffer, 16), parameters, size);
  submit_grid(buffer, admitted, grid, block, shared_bytes, stream);
}

/* The entry of a table that holds one of a twin's blocks. */
__CUDASHIM_KEPT const __cudashim_request *
__cudashim_find(const __cudashim_queue *queue, const char *table, unsigned count, unsigned block) {
  while (count > 1) {
    const char *middle = table + (size_t)(count / 2) * queue->stride;
    bool reached = ((const __cudashim_request *)middle)->first_block <= block;
    table = reached ? middle : table;
    count = reached ? count - count / 2 : count / 2;
  }
  return (const __cudashim_request *)table;
}

__CUDASHIM_KEPT void __cudashim_begin(__cudashim_queue *queue, const __cudashim_request *entry,
                                      unsigned block) {
  using namespace __cudashim_nested;
  if (rank() == 0)
    own().queue = (decltype(own().queue))queue, own().task = entry->task, own().block = block;
  thread() = 0;
  __syncthreads();
}

#endif
