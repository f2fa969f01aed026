/* Launches, and what can be asked or said about a function. */
#include "driver.h"
#include "src/core/kernel/registry.h"

#include <stdlib.h>

static cudaError_t parameter_of(const void *function, size_t index, cs_module_parameter *result) {
  cs_kernel *kernel;
  cudaError_t error = cs_registry_kernel(function, &kernel);
  if (error)
    return error;
  bool known = index < kernel->record.parameters.count &&
               cs_image_parameter(cs_module_image(kernel->module), &kernel->record, index, result);
  return known ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cs_argument_list(CUfunction function, void ***arguments, void **extra, void ***owned) {
  if (!extra)
    return cudaSuccess;
  char *packed = NULL;
  const size_t *size = NULL;
  for (; *extra != CU_LAUNCH_PARAM_END; extra += 2)
    if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER)
      packed = extra[1];
    else if (*extra == CU_LAUNCH_PARAM_BUFFER_SIZE)
      size = extra[1];
    else
      return cs_refuse(cudaErrorInvalidValue, "`extra` has a setting that is not known");
  if (!packed)
    return cudaSuccess;
  cs_kernel *kernel;
  cudaError_t error =
      *arguments || !size ? cudaErrorInvalidValue : cs_registry_kernel(function, &kernel);
  if (error)
    return error;
  uint32_t count = kernel->record.parameters.count;
  *arguments = *owned = (void **)calloc(count + 1, sizeof(void *));
  if (!*owned)
    return cudaErrorMemoryAllocation;
  for (uint32_t i = 0; i < count; i++) {
    cs_module_parameter parameter;
    if (!cs_image_parameter(cs_module_image(kernel->module), &kernel->record, i, &parameter) ||
        (size_t)parameter.offset + parameter.size > *size)
      return cs_refuse(cudaErrorInvalidValue, "the packed arguments end before the kernel's do");
    (*owned)[i] = packed + parameter.offset;
  }
  return cudaSuccess;
}

static cudaError_t launch(const cudaLaunchConfig_t *config, CUfunction function, void **arguments,
                          void **extra) {
  void **unpacked = NULL;
  cudaError_t error = cs_argument_list(function, &arguments, extra, &unpacked)
                          ?: cs_references_bind()
                          ?: cudaLaunchKernelExC(config, function, arguments);
  free((void *)unpacked);
  return error;
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ,
                        unsigned blockX, unsigned blockY, unsigned blockZ, unsigned shared,
                        CUstream stream, void **arguments, void **extra) {
  cudaLaunchConfig_t config = {
      {gridX, gridY, gridZ}, {blockX, blockY, blockZ}, shared, stream, NULL, 0};
  return CS_ON_STREAM(stream, launch(&config, function, arguments, extra));
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **arguments,
                          void **extra) {
  if (!config)
    return CUDA_ERROR_INVALID_VALUE;
  cudaLaunchConfig_t ours = {{config->gridDimX, config->gridDimY, config->gridDimZ},
                             {config->blockDimX, config->blockDimY, config->blockDimZ},
                             config->sharedMemBytes,
                             config->hStream,
                             (cudaLaunchAttribute *)config->attrs,
                             config->numAttrs};
  return CS_ON_STREAM(ours.stream, launch(&ours, function, arguments, extra));
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned gridX, unsigned gridY,
                                   unsigned gridZ, unsigned blockX, unsigned blockY,
                                   unsigned blockZ, unsigned shared, CUstream stream,
                                   void **arguments) {
  dim3 grid = {gridX, gridY, gridZ}, block = {blockX, blockY, blockZ};
  return CS_ON_STREAM(
      stream, cs_references_bind()
                  ?: cudaLaunchCooperativeKernel(function, grid, block, arguments, shared, stream));
}

static cudaError_t get_attribute(int *value, CUfunction_attribute attribute, const void *function) {
  cudaFuncAttributes all;
  cudaError_t error = cudaFuncGetAttributes(&all, function);
  if (error)
    return error;
  /* In the order of the enumeration. The rest are about clusters, and are zero. */
  const int values[CU_FUNC_ATTRIBUTE_MAX] = {all.maxThreadsPerBlock,
                                             (int)all.sharedSizeBytes,
                                             (int)all.constSizeBytes,
                                             (int)all.localSizeBytes,
                                             all.numRegs,
                                             all.ptxVersion,
                                             all.binaryVersion,
                                             all.cacheModeCA,
                                             all.maxDynamicSharedSizeBytes,
                                             all.preferredShmemCarveout};
  return attribute < CS_COUNT(values) ? CS_GIVE(value, values[attribute]) : cudaErrorInvalidValue;
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
  return CS_DRIVER(get_attribute(value, attribute, function));
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  return CS_DRIVER(cudaFuncSetAttribute(function, (cudaFuncAttribute)attribute, value));
}

CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache config) {
  return CS_DRIVER(cudaFuncSetCacheConfig(function, (cudaFuncCache)config));
}

CUresult cuFuncSetSharedMemConfig(CUfunction function, CUsharedconfig config) {
  return CS_DRIVER(cudaFuncSetSharedMemConfig(function, (cudaSharedMemConfig)config));
}

CUresult cuFuncGetName(const char **name, CUfunction function) {
  return CS_DRIVER(cudaFuncGetName(name, function));
}

static cudaError_t module_of(CUmodule *module, const void *function) {
  cs_kernel *kernel;
  return cs_registry_kernel(function, &kernel)
             ?: CS_GIVE(module, cs_module_of(kernel))
             ?: (*module ? cudaSuccess : cudaErrorSymbolNotFound);
}

CUresult cuFuncGetModule(CUmodule *module, CUfunction function) {
  return CS_DRIVER(module_of(module, function));
}

CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *size) {
  cs_module_parameter parameter = {0};
  return CS_DRIVER(parameter_of(function, index, &parameter)
                       ?: CS_GIVE(offset, parameter.offset)
                       ?: (size ? CS_GIVE(size, parameter.size) : cudaSuccess));
}

CUresult cuKernelGetFunction(CUfunction *function, CUkernel kernel) {
  cs_kernel *found;
  return CS_IN_CONTEXT(cs_registry_kernel(kernel, &found) ?: CS_GIVE(function, (CUfunction)kernel));
}

CUresult cuKernelGetLibrary(CUlibrary *library, CUkernel kernel) {
  return cuFuncGetModule((CUmodule *)library, (CUfunction)kernel);
}

CUresult cuKernelGetName(const char **name, CUkernel kernel) {
  return cuFuncGetName(name, (CUfunction)kernel);
}

CUresult cuKernelGetParamInfo(CUkernel kernel, size_t index, size_t *offset, size_t *size) {
  return cuFuncGetParamInfo((CUfunction)kernel, index, offset, size);
}

/* The body of a function that names its device. */
#define ON_DEVICE(work)                                                                            \
  CS_DRIVER(__extension__({                                                                        \
    int outer = cs_current_device;                                                                 \
    cs_current_device = device;                                                                    \
    cudaError_t error = work;                                                                      \
    cs_current_device = outer;                                                                     \
    error;                                                                                         \
  }))

CUresult cuKernelGetAttribute(int *value, CUfunction_attribute attribute, CUkernel kernel,
                              CUdevice device) {
  return ON_DEVICE(get_attribute(value, attribute, kernel));
}

CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel,
                              CUdevice device) {
  return ON_DEVICE(cudaFuncSetAttribute(kernel, (cudaFuncAttribute)attribute, value));
}

CUresult cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache config, CUdevice device) {
  return ON_DEVICE(cudaFuncSetCacheConfig(kernel, (cudaFuncCache)config));
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, CUfunction function,
                                                              int blockSize, size_t shared,
                                                              unsigned flags) {
  return CS_DRIVER(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
      blocks, function, blockSize, shared, flags));
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function,
                                                     int blockSize, size_t shared) {
  return cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, blockSize, shared,
                                                              0);
}

CUresult cuOccupancyAvailableDynamicSMemPerBlock(size_t *shared, CUfunction function, int blocks,
                                                 int blockSize) {
  return CS_DRIVER(cudaOccupancyAvailableDynamicSMemPerBlock(shared, function, blocks, blockSize));
}

/* The largest block of those that keep the most threads resident. */
CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int *gridSize, int *blockSize,
                                                   CUfunction function, CUoccupancyB2DSize sharedOf,
                                                   size_t shared, int limit, unsigned flags) {
  if (!gridSize || !blockSize || limit < 0)
    return CUDA_ERROR_INVALID_VALUE;
  int most = 0, processors = 0, best = 0;
  CUresult result =
      cuFuncGetAttribute(&most, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function)
          ?: cuDeviceGetAttribute(&processors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
                                  cs_current_device);
  *gridSize = *blockSize = 0;
  for (int size = limit && limit < most ? limit : most; !result && size > 0;
       size = (size - 1) / 32 * 32) {
    int blocks = 0;
    result = cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        &blocks, function, size, sharedOf ? sharedOf(size) : shared, flags);
    if (blocks * size > best) {
      best = blocks * size;
      *gridSize = blocks * processors;
      *blockSize = size;
    }
  }
  return result;
}

CUresult cuOccupancyMaxPotentialBlockSize(int *gridSize, int *blockSize, CUfunction function,
                                          CUoccupancyB2DSize sharedOf, size_t shared, int limit) {
  return cuOccupancyMaxPotentialBlockSizeWithFlags(gridSize, blockSize, function, sharedOf, shared,
                                                   limit, 0);
}
