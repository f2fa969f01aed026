/* The runtime's functions for device code. As overloads they would make the host's names ambiguous,
 * as in decltype(&cudaFree), so cudashim-cc adds them only to a file that needs them. */
#ifndef CUDASHIM_NESTED_CALLS_H
#define CUDASHIM_NESTED_CALLS_H

#include "launch.h"

/* clang lets only a function for both sides name a kernel. cudashim-cc wraps each such use in a
 * lambda, and this calls it where clang does not look for calls that cross sides. */
template <class Use> __host__ __device__ auto __cudashim_call(Use &use) -> decltype(use()) {
  return use();
}
template <class Use> struct __cudashim_unseen {
  static constexpr decltype(&__cudashim_call<Use>) call = &__cudashim_call<Use>;
};
template <class Use>
__host__ __device__ inline auto __cudashim_with_kernel(Use use) -> decltype(use()) {
  return __cudashim_unseen<Use>::call(use);
}

namespace __cudashim_nested {

/* Copies rows, or with no source fills them. */
template <class Word>
__global__ void move(cudaPitchedPtr to, cudaPitchedPtr from, cudaExtent extent, Word fill) {
  size_t width = extent.width / sizeof(Word), all = width * extent.height * extent.depth;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < all; i += gridDim.x * blockDim.x) {
    size_t row = i / width % extent.height, slice = i / width / extent.height;
    const char *source = (const char *)from.ptr + (slice * from.ysize + row) * from.pitch;
    ((Word *)((char *)to.ptr + (slice * to.ysize + row) * to.pitch))[i % width] =
        from.ptr ? ((const Word *)source)[i % width] : fill;
  }
}

/* A template, so that a file which moves nothing has no such kernels. */
template <class Word, void (*Kernel)(cudaPitchedPtr, cudaPitchedPtr, cudaExtent, Word)>
__CUDASHIM_NESTED cudaError_t launch_move(cudaPitchedPtr to, cudaPitchedPtr from, cudaExtent extent,
                                          int fill, cudaStream_t stream) {
  size_t blocks = (extent.width / sizeof(Word) * extent.height * extent.depth + 255) / 256;
  struct {
    cudaPitchedPtr to, from;
    cudaExtent extent;
    Word fill;
  } given = {to, from, extent, (Word)((fill & 255) * 0x01010101u)};
  void *parameters = cudaGetParameterBuffer(0, sizeof given - 8 + sizeof(Word));
  if (!parameters)
    return cudaPeekAtLastError();
  __builtin_memcpy(parameters, &given, sizeof given - 8 + sizeof(Word));
  return cudaLaunchDevice(__cudashim_with_kernel([] { return (void *)Kernel; }), parameters,
                          blocks < 1024 ? (unsigned)blocks : 1024, 256, 0, stream);
}

template <class Word = unsigned, class Byte = unsigned char>
__CUDASHIM_NESTED cudaError_t transfer(cudaPitchedPtr to, cudaPitchedPtr from, cudaExtent extent,
                                       int fill, cudaStream_t stream) {
  if (!extent.width || !extent.height || !extent.depth)
    return cudaSuccess;
  if (!to.ptr || extent.width > to.pitch || (from.ptr && extent.width > from.pitch))
    return fail(cudaErrorInvalidValue);
  return ((size_t)to.ptr | to.pitch | (size_t)from.ptr | from.pitch | extent.width) % 4
             ? launch_move<Byte, move<Byte>>(to, from, extent, fill, stream)
             : launch_move<Word, move<Word>>(to, from, extent, fill, stream);
}

template <class Handle> __CUDASHIM_NESTED cudaError_t create(Handle *handle, bool good_flags) {
  if (!handle || !good_flags)
    return fail(cudaErrorInvalidValue);
  *handle = (Handle)(atomicAdd(&queue()->handles, 1u) + 16ULL);
  return cudaSuccess;
}

__CUDASHIM_NESTED cudaError_t mark(unsigned kind, cudaEvent_t event, cudaStream_t stream) {
  if (!event || stream == cudaStreamTailLaunch || stream == cudaStreamFireAndForget)
    return fail(cudaErrorInvalidValue);
  __cudashim_request *request = reserve();
  if (!request)
    return cudaPeekAtLastError();
  submit(request, kind, (unsigned)(size_t)event, stream);
  return cudaSuccess;
}

template <class T, class Value>
__CUDASHIM_NESTED cudaError_t give(T *place, Value value, bool good = true) {
  if (!place || !good)
    return fail(cudaErrorInvalidValue);
  *place = (T)value;
  return cudaSuccess;
}

} // namespace __cudashim_nested

#define __CUDASHIM_CALL static __CUDASHIM_NESTED cudaError_t
/* The copies are templates for the sake of their kernels. */
#define __CUDASHIM_MOVE template <class Word = unsigned> __CUDASHIM_CALL

__CUDASHIM_CALL cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
  return __cudashim_nested::create(stream, flags <= cudaStreamNonBlocking);
}
__CUDASHIM_CALL cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  return __cudashim_nested::create(event, flags == cudaEventDisableTiming);
}
/* A handle is only a number, so there is nothing to free. */
__CUDASHIM_CALL cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
__CUDASHIM_CALL cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }

__CUDASHIM_CALL cudaEventRecord(cudaEvent_t event, cudaStream_t stream = 0) {
  return __cudashim_nested::mark(__cudashim_record, event, stream);
}
__CUDASHIM_CALL cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream = 0, unsigned = 0) {
  return cudaEventRecord(event, stream);
}
__CUDASHIM_CALL cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned = 0) {
  return __cudashim_nested::mark(__cudashim_wait, event, stream);
}

__CUDASHIM_CALL cudaMalloc(void **pointer, size_t size) {
  if (!pointer)
    return __cudashim_nested::fail(cudaErrorInvalidValue);
  *pointer = malloc(size);
  return *pointer || !size ? cudaSuccess : __cudashim_nested::fail(cudaErrorMemoryAllocation);
}
template <class T> __CUDASHIM_CALL cudaMalloc(T **pointer, size_t size) {
  return cudaMalloc((void **)pointer, size);
}
__CUDASHIM_CALL cudaFree(void *pointer) { return free(pointer), cudaSuccess; }

__CUDASHIM_MOVE cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy, cudaStream_t stream = 0) {
  if (!copy || copy->srcArray || copy->dstArray || !copy->srcPtr.ptr ||
      (copy->kind != cudaMemcpyDeviceToDevice && copy->kind != cudaMemcpyDefault))
    return __cudashim_nested::fail(cudaErrorInvalidValue);
  cudaPitchedPtr ends[] = {copy->dstPtr, copy->srcPtr};
  const cudaPos starts[] = {copy->dstPos, copy->srcPos};
  for (int i = 0; i < 2; i++)
    ends[i].ptr = (char *)ends[i].ptr +
                  (starts[i].z * ends[i].ysize + starts[i].y) * ends[i].pitch + starts[i].x;
  return __cudashim_nested::transfer<Word>(ends[0], ends[1], copy->extent, 0, stream);
}
__CUDASHIM_MOVE cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                                  size_t width, size_t height, cudaMemcpyKind kind,
                                  cudaStream_t stream = 0) {
  cudaMemcpy3DParms copy = {};
  copy.dstPtr.ptr = to, copy.dstPtr.pitch = to_pitch;
  copy.srcPtr.ptr = const_cast<void *>(from), copy.srcPtr.pitch = from_pitch;
  copy.extent.width = width, copy.extent.height = height, copy.extent.depth = 1;
  copy.kind = kind;
  return cudaMemcpy3DAsync<Word>(&copy, stream);
}
__CUDASHIM_MOVE cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind kind,
                                cudaStream_t stream = 0) {
  return cudaMemcpy2DAsync<Word>(to, size, from, size, size, 1, kind, stream);
}
__CUDASHIM_MOVE cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                                  cudaStream_t stream = 0) {
  return __cudashim_nested::transfer<Word>(to, cudaPitchedPtr(), extent, value, stream);
}
__CUDASHIM_MOVE cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height,
                                  cudaStream_t stream = 0) {
  return cudaMemset3DAsync<Word>({to, pitch, width, height}, value, {width, height, 1}, stream);
}
__CUDASHIM_MOVE cudaMemsetAsync(void *to, int value, size_t size, cudaStream_t stream = 0) {
  return cudaMemset2DAsync<Word>(to, size, value, size, 1, stream);
}

__CUDASHIM_CALL cudaRuntimeGetVersion(int *version) {
  return __cudashim_nested::give(version, CUDART_VERSION);
}
__CUDASHIM_CALL cudaGetDevice(int *device) {
  return __cudashim_nested::give(device, __cudashim_nested::facts().device);
}
__CUDASHIM_CALL cudaGetDeviceCount(int *count) {
  return __cudashim_nested::give(count, __cudashim_nested::facts().devices);
}
__CUDASHIM_CALL cudaDeviceGetCacheConfig(cudaFuncCache *config) {
  return __cudashim_nested::give(config, __cudashim_nested::facts().cache_config);
}
__CUDASHIM_CALL cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *config) {
  return __cudashim_nested::give(config, cudaSharedMemBankSizeFourByte);
}
__CUDASHIM_CALL cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
  using namespace __cudashim_nested;
  return give(value, facts().limits[limit & 7], (unsigned)limit <= cudaLimitPersistingL2CacheSize);
}
__CUDASHIM_CALL cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
  using namespace __cudashim_nested;
  if (device != facts().device)
    return fail(cudaErrorInvalidDevice);
  int found = facts().attributes[attribute & 255];
  return give(value, found, (unsigned)attribute < 256 && found != __CUDASHIM_NO_ATTRIBUTE);
}

template <class Kernel>
__CUDASHIM_CALL cudaFuncGetAttributes(cudaFuncAttributes *attributes, Kernel *address) {
  const __cudashim_kernel *kernel = __cudashim_nested::find((const void *)address);
  if (!kernel)
    return __cudashim_nested::fail(cudaErrorInvalidDeviceFunction);
  cudaFuncAttributes found = {};
  found.sharedSizeBytes = kernel->shared_bytes, found.localSizeBytes = kernel->private_bytes;
  found.maxThreadsPerBlock = kernel->max_threads, found.numRegs = kernel->registers;
  found.ptxVersion = found.binaryVersion = kernel->version;
  found.maxDynamicSharedSizeBytes = kernel->max_dynamic_shared;
  return __cudashim_nested::give(attributes, found);
}

/* By threads, blocks and shared memory. */
template <class Kernel>
__CUDASHIM_CALL cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, Kernel *address,
                                                              int threads, size_t shared_bytes) {
  using namespace __cudashim_nested;
  const __cudashim_kernel *kernel = find((const void *)address);
  if (!kernel || threads <= 0)
    return fail(kernel ? cudaErrorInvalidValue : cudaErrorInvalidDeviceFunction);
  const int *most = facts().attributes;
  bool fits = threads <= kernel->max_threads && shared_bytes <= (size_t)kernel->max_dynamic_shared;
  int by_threads = most[cudaDevAttrMaxThreadsPerMultiProcessor] / ((threads + 31) / 32 * 32);
  int by_memory = most[cudaDevAttrMaxSharedMemoryPerMultiprocessor] /
                  max(kernel->shared_bytes + (int)shared_bytes, 1);
  return give(blocks,
              fits ? min(min(by_threads, by_memory), most[cudaDevAttrMaxBlocksPerMultiprocessor])
                   : 0);
}

#undef __CUDASHIM_MOVE
#undef __CUDASHIM_CALL

#endif
