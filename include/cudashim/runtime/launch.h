/* Launching kernels, and what a program can ask or say about one. */
#ifndef CUDASHIM_RUNTIME_LAUNCH_H
#define CUDASHIM_RUNTIME_LAUNCH_H

#include "devices.h"

#define cudaOccupancyDefault 0x00
#define cudaOccupancyDisableCachingOverride 0x01

typedef struct cudaFuncAttributes {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA;
  int maxDynamicSharedSizeBytes, preferredShmemCarveout;
  int clusterDimMustBeSet, requiredClusterWidth, requiredClusterHeight, requiredClusterDepth;
  int clusterSchedulingPolicyPreference, nonPortableClusterSizeAllowed;
  int reserved[16];
} cudaFuncAttributes;

typedef enum cudaFuncAttribute {
  cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
  cudaFuncAttributePreferredSharedMemoryCarveout = 9,
  cudaFuncAttributeClusterDimMustBeSet = 10,
  cudaFuncAttributeRequiredClusterWidth = 11,
  cudaFuncAttributeRequiredClusterHeight = 12,
  cudaFuncAttributeRequiredClusterDepth = 13,
  cudaFuncAttributeNonPortableClusterSizeAllowed = 14,
  cudaFuncAttributeClusterSchedulingPolicyPreference = 15,
  cudaFuncAttributeMax
} cudaFuncAttribute;

typedef enum cudaSharedCarveout {
  cudaSharedmemCarveoutDefault = -1,
  cudaSharedmemCarveoutMaxL1 = 0,
  cudaSharedmemCarveoutMaxShared = 100
} cudaSharedCarveout;

typedef enum cudaAccessProperty {
  cudaAccessPropertyNormal = 0,
  cudaAccessPropertyStreaming = 1,
  cudaAccessPropertyPersisting = 2
} cudaAccessProperty;

typedef struct cudaAccessPolicyWindow {
  void *base_ptr;
  size_t num_bytes;
  float hitRatio;
  cudaAccessProperty hitProp, missProp;
} cudaAccessPolicyWindow;

typedef enum cudaSynchronizationPolicy {
  cudaSyncPolicyAuto = 1,
  cudaSyncPolicySpin = 2,
  cudaSyncPolicyYield = 3,
  cudaSyncPolicyBlockingSync = 4
} cudaSynchronizationPolicy;

typedef enum cudaLaunchAttributeID {
  cudaLaunchAttributeIgnore = 0,
  cudaLaunchAttributeAccessPolicyWindow = 1,
  cudaLaunchAttributeCooperative = 2,
  cudaLaunchAttributeSynchronizationPolicy = 3,
  cudaLaunchAttributeClusterDimension = 4,
  cudaLaunchAttributeClusterSchedulingPolicyPreference = 5,
  cudaLaunchAttributeProgrammaticStreamSerialization = 6,
  cudaLaunchAttributeProgrammaticEvent = 7,
  cudaLaunchAttributePriority = 8,
  cudaLaunchAttributeMemSyncDomainMap = 9,
  cudaLaunchAttributeMemSyncDomain = 10,
  cudaLaunchAttributePreferredSharedMemoryCarveout = 14
} cudaLaunchAttributeID;

typedef union cudaLaunchAttributeValue {
  char pad[64];
  cudaAccessPolicyWindow accessPolicyWindow;
  int cooperative;
  cudaSynchronizationPolicy syncPolicy;
  struct {
    unsigned int x, y, z;
  } clusterDim;
  int programmaticStreamSerializationAllowed;
  int priority;
  unsigned int sharedMemCarveout;
} cudaLaunchAttributeValue;

typedef struct cudaLaunchAttribute_st {
  cudaLaunchAttributeID id;
  char pad[4];
  cudaLaunchAttributeValue val;
} cudaLaunchAttribute;

typedef struct cudaLaunchConfig_st {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  cudaStream_t stream;
  cudaLaunchAttribute *attrs;
  unsigned int numAttrs;
} cudaLaunchConfig_t;

#define cudaKernelNodeAttrID cudaLaunchAttributeID
#define cudaKernelNodeAttrValue cudaLaunchAttributeValue
#define cudaKernelNodeAttributeAccessPolicyWindow cudaLaunchAttributeAccessPolicyWindow
#define cudaKernelNodeAttributeCooperative cudaLaunchAttributeCooperative
#define cudaKernelNodeAttributeClusterDimension cudaLaunchAttributeClusterDimension
#define cudaKernelNodeAttributePriority cudaLaunchAttributePriority
#define cudaStreamAttrID cudaLaunchAttributeID
#define cudaStreamAttrValue cudaLaunchAttributeValue
#define cudaStreamAttributeAccessPolicyWindow cudaLaunchAttributeAccessPolicyWindow
#define cudaStreamAttributeSynchronizationPolicy cudaLaunchAttributeSynchronizationPolicy
#define cudaStreamAttributePriority cudaLaunchAttributePriority

__CUDASHIM_API cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block,
                                            void **arguments, size_t sharedBytes,
                                            cudaStream_t stream)
    __CUDASHIM_STREAMED(cudaLaunchKernel);
__CUDASHIM_API cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block,
                                                       void **arguments, size_t sharedBytes,
                                                       cudaStream_t stream)
    __CUDASHIM_STREAMED(cudaLaunchCooperativeKernel);
__CUDASHIM_API cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel,
                                               void **arguments)
    __CUDASHIM_STREAMED(cudaLaunchKernelExC);
__CUDASHIM_API cudaError_t cudaStreamSetAttribute(cudaStream_t stream,
                                                  cudaLaunchAttributeID attribute,
                                                  const cudaLaunchAttributeValue *value)
    __CUDASHIM_STREAMED(cudaStreamSetAttribute);
__CUDASHIM_API cudaError_t cudaStreamGetAttribute(cudaStream_t stream,
                                                  cudaLaunchAttributeID attribute,
                                                  cudaLaunchAttributeValue *value)
    __CUDASHIM_STREAMED(cudaStreamGetAttribute);

__CUDASHIM_API cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes,
                                                 const void *kernel);
__CUDASHIM_API cudaError_t cudaFuncGetName(const char **name, const void *kernel);
__CUDASHIM_API cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute attribute,
                                                int value);
__CUDASHIM_API cudaError_t cudaFuncSetCacheConfig(const void *kernel, cudaFuncCache config);
__CUDASHIM_API cudaError_t cudaFuncSetSharedMemConfig(const void *kernel,
                                                      cudaSharedMemConfig config);
__CUDASHIM_API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks,
                                                                         const void *kernel,
                                                                         int blockSize,
                                                                         size_t sharedBytes);
__CUDASHIM_API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *blocks, const void *kernel, int blockSize, size_t sharedBytes, unsigned int flags);
__CUDASHIM_API cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes,
                                                                     const void *kernel, int blocks,
                                                                     int blockSize);

/* The compiler turns <<<...>>> into calls of these, which it looks up by name. */
__CUDASHIM_API unsigned int __cudaPushCallConfiguration(dim3 grid, dim3 block,
                                                        size_t sharedBytes __CUDASHIM_DEFAULT(0),
                                                        cudaStream_t stream __CUDASHIM_DEFAULT(0))
    __CUDASHIM_STREAMED(__cudaPushCallConfiguration);
__CUDASHIM_API cudaError_t cudaLaunchKernel_ptsz(const void *kernel, dim3 grid, dim3 block,
                                                 void **arguments, size_t sharedBytes,
                                                 cudaStream_t stream);

#endif
