/* The runtime's ways to the driver API. A kernel's host stub serves as its handle there too. */
#include "driver.h"
#include "src/core/kernel/registry.h"

cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **function, unsigned version,
                                             unsigned long long flags,
                                             cudaDriverEntryPointQueryResult *status) {
  if (flags == cudaEnableDefault && cs_null_is_per_thread)
    flags = cudaEnablePerThreadDefaultStream;
  return CS_RESULT((cudaError_t)cuGetProcAddress_v2(name, function, (int)version, flags,
                                                    (CUdriverProcAddressQueryResult *)status));
}

cudaError_t cudaGetDriverEntryPoint(const char *name, void **function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult *status) {
  return cudaGetDriverEntryPointByVersion(name, function, CUDART_VERSION, flags, status);
}

CS_PER_THREAD_TWIN(cudaGetDriverEntryPointByVersion,
                   (const char *name, void **function, unsigned version, unsigned long long flags,
                    cudaDriverEntryPointQueryResult *status),
                   (name, function, version, flags, status))
CS_PER_THREAD_TWIN(cudaGetDriverEntryPoint,
                   (const char *name, void **function, unsigned long long flags,
                    cudaDriverEntryPointQueryResult *status),
                   (name, function, flags, status))

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *function, const void *kernel) {
  cs_device *device;
  cs_kernel *found;
  return CS_RESULT(cs_device_current(&device)
                       ?: cs_registry_kernel(kernel, &found)
                       ?: CS_GIVE(function, (cudaFunction_t)kernel));
}

cudaError_t cudaGetKernel(cudaKernel_t *handle, const void *kernel) {
  return cudaGetFuncBySymbol((cudaFunction_t *)handle, kernel);
}
