/* Launching kernels, their attributes, and occupancy. */
#include "api.h"
#include "src/core/kernel/bindings.h"
#include "src/core/kernel/occupancy.h"
#include "src/core/kernel/registry.h"
#include "src/core/transfer/arrays.h"

static cudaError_t launch(const void *stub, dim3 grid, dim3 block, void **arguments,
                          size_t shared_bytes, cudaStream_t stream, bool cooperative) {
  /* An initialiser would clear the rest of the union, which is a tenth of a launch's cost here. */
  cs_operation operation;
  operation.type = cudaGraphNodeTypeKernel;
  operation.launch = (cs_launch){NULL, grid, block, shared_bytes, arguments, cooperative};
  cudaError_t error = cs_registry_kernel(stub, &operation.launch.kernel);
  if (!error)
    error = cs_textures_refresh();
  return error ? error : cs_submit(stream, &operation, CS_ASYNC);
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t sharedBytes, cudaStream_t stream) {
  return CS_RESULT(launch(kernel, grid, block, arguments, sharedBytes, stream, false));
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t sharedBytes, cudaStream_t stream) {
  return CS_RESULT(launch(kernel, grid, block, arguments, sharedBytes, stream, true));
}

/* The attributes that are left are hints, or loosen an order that is then kept anyway. */
static bool changes_meaning(const cudaLaunchAttribute *attribute) {
  const cudaLaunchAttributeValue *value = &attribute->val;
  switch (attribute->id) {
  case cudaLaunchAttributeClusterDimension:
    return value->clusterDim.x > 1 || value->clusterDim.y > 1 || value->clusterDim.z > 1;
  case cudaLaunchAttributeProgrammaticEvent:
    return true;
  default:
    return attribute->id > cudaLaunchAttributeMemSyncDomain &&
           attribute->id != cudaLaunchAttributePreferredSharedMemoryCarveout;
  }
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel,
                                void **arguments) {
  if (!config || (config->numAttrs && !config->attrs))
    return CS_RESULT(cudaErrorInvalidValue);
  bool cooperative = false;
  for (unsigned i = 0; i < config->numAttrs; i++)
    if (config->attrs[i].id == cudaLaunchAttributeCooperative)
      cooperative = config->attrs[i].val.cooperative;
    else if (changes_meaning(&config->attrs[i]))
      return CS_UNSUPPORTED("OpenCL has no clusters or launch events");
  return CS_RESULT(launch(kernel, config->gridDim, config->blockDim, arguments,
                          config->dynamicSmemBytes, config->stream, cooperative));
}

static cudaError_t find(const void *stub, cs_kernel **kernel, cs_device **device) {
  cudaError_t error = cs_device_current(device);
  return error ? error : cs_registry_kernel(stub, kernel);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *kernel) {
  cs_kernel *found;
  cs_device *device;
  cudaError_t error = attributes ? find(kernel, &found, &device) : cudaErrorInvalidValue;
  if (!error)
    *attributes = cs_kernel_attributes(found, device);
  return CS_RESULT(error);
}

cudaError_t cudaFuncGetName(const char **name, const void *kernel) {
  cs_kernel *found;
  cudaError_t error = name ? cs_registry_kernel(kernel, &found) : cudaErrorInvalidValue;
  if (!error)
    *name = cs_image_string(cs_module_image(found->module), found->record.name);
  return CS_RESULT(error);
}

cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute attribute, int value) {
  cs_kernel *found;
  cs_device *device;
  cudaError_t error = find(kernel, &found, &device);
  if (error)
    return CS_RESULT(error);
  cs_kernel_state *state = &found->states[device->index];
  if (attribute > cudaFuncAttributePreferredSharedMemoryCarveout &&
      attribute < cudaFuncAttributeMax)
    return CS_UNSUPPORTED("OpenCL has no clusters");
  if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize && value >= 0 &&
      (size_t)value + found->record.shared_bytes <=
          device->can.shared_optin + device->can.local_overhead)
    state->max_dynamic_shared = value;
  else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout &&
           value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared)
    state->carveout = value;
  else
    error = cs_refuse(cudaErrorInvalidValue, "the value is beyond what the device allows");
  return CS_RESULT(error);
}

/* These two are preferences, which CUDA is free to pass over as well. */
cudaError_t cudaFuncSetCacheConfig(const void *kernel, cudaFuncCache config) {
  cs_kernel *found;
  return CS_RESULT((unsigned)config > cudaFuncCachePreferEqual
                       ? cudaErrorInvalidValue
                       : cs_registry_kernel(kernel, &found));
}

cudaError_t cudaFuncSetSharedMemConfig(const void *kernel, cudaSharedMemConfig config) {
  cs_kernel *found;
  return CS_RESULT((unsigned)config > cudaSharedMemBankSizeEightByte
                       ? cudaErrorInvalidValue
                       : cs_registry_kernel(kernel, &found));
}

static cs_launch one_block(cs_kernel *kernel, int threads, size_t shared_bytes) {
  return (cs_launch){
      .kernel = kernel, .grid = {1, 1, 1}, .block = {threads, 1, 1}, .shared_bytes = shared_bytes};
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                          int blockSize, size_t sharedBytes) {
  cs_kernel *found;
  cs_device *device;
  cudaError_t error =
      blocks && blockSize > 0 ? find(kernel, &found, &device) : cudaErrorInvalidValue;
  if (error)
    return CS_RESULT(error);
  cs_launch block = one_block(found, blockSize, sharedBytes);
  return CS_RESULT(cs_resident_blocks(&block, device, blocks));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel,
                                                                   int blockSize,
                                                                   size_t sharedBytes,
                                                                   unsigned flags) {
  if (flags > cudaOccupancyDisableCachingOverride)
    return CS_RESULT(cudaErrorInvalidValue);
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, blockSize, sharedBytes);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes, const void *kernel,
                                                      int blocks, int blockSize) {
  cs_kernel *found;
  cs_device *device;
  cudaError_t error = sharedBytes && blocks > 0 && blockSize > 0 ? find(kernel, &found, &device)
                                                                 : cudaErrorInvalidValue;
  if (error)
    return CS_RESULT(error);
  cs_launch block = one_block(found, blockSize, 0);
  if (cs_blocks_that_fit(&block, device) < blocks)
    return CS_RESULT(cudaErrorInvalidValue);
  for (size_t step = (size_t)1 << 30; step; step /= 2) {
    block.shared_bytes += step;
    block.shared_bytes -= cs_blocks_that_fit(&block, device) < blocks ? step : 0;
  }
  *sharedBytes = block.shared_bytes;
  return CS_RESULT(cudaSuccess);
}
