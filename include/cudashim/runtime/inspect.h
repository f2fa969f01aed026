/* What tools can ask the library about itself, its devices and its kernel cache. */
#ifndef CUDASHIM_RUNTIME_INSPECT_H
#define CUDASHIM_RUNTIME_INSPECT_H

#include "errors.h"

/* "0.1.0" */
__CUDASHIM_API const char *cudashimGetVersion(void);

/* Opens the device and gives the `index`th fact about it, such as "pointers" and "addresses". Past
 * the last, both are null. The strings last as long as the process. */
__CUDASHIM_API cudaError_t cudashimDeviceDescribe(int device, unsigned int index, const char **name,
                                                  const char **value);

typedef struct cudashimCacheInfo {
  const char *directory; /* null when there is no cache */
  size_t entries, bytes, limit;
} cudashimCacheInfo;

__CUDASHIM_API cudaError_t cudashimCacheGetInfo(cudashimCacheInfo *info);
__CUDASHIM_API cudaError_t cudashimCacheClear(void);
/* Builds the kernels in the bytes of a program or a library for the current device, which must be a
 * CPU. Several processes can share the work: each gives its own `part`, below `parts`. */
__CUDASHIM_API cudaError_t cudashimCacheFill(const void *bytes, size_t size, unsigned int part,
                                             unsigned int parts, unsigned int *kernels);

#endif
