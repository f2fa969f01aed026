/* The calls by which other compilers' code launches a kernel. The translator links this if a module
 * makes them. Until the launch, its request holds the kernel's address in place of a stream. */
#include <cudashim/nested/launch.h>

#define DEFINE extern "C" __attribute__((weak, nodebug)) __device__

DEFINE
void *cudaGetParameterBufferV2(void *kernel, dim3 grid, dim3 block, unsigned shared_bytes) {
  __cudashim_request *request = __cudashim_nested::reserve();
  if (!request)
    return nullptr;
  request->stream = (unsigned long long)kernel;
  __cudashim_nested::set_shape(request, grid, block, shared_bytes);
  return request + 1;
}

DEFINE
cudaError_t cudaLaunchDeviceV2(void *parameters, cudaStream_t stream) {
  if (!parameters)
    return __cudashim_nested::fail(cudaErrorInvalidValue);
  const __cudashim_request *request = (const __cudashim_request *)parameters - 1;
  const unsigned *grid = request->grid, *block = request->block;
  return cudaLaunchDevice((void *)request->stream, parameters, dim3(grid[0], grid[1], grid[2]),
                          dim3(block[0], block[1], block[2]), request->shared_bytes, stream);
}
