/* Choosing, describing, limiting and resetting devices. */
#ifndef CUDASHIM_RUNTIME_DEVICES_H
#define CUDASHIM_RUNTIME_DEVICES_H

#include "errors.h"
#include "properties.h"

#define cudaDeviceScheduleAuto 0x00
#define cudaDeviceScheduleSpin 0x01
#define cudaDeviceScheduleYield 0x02
#define cudaDeviceScheduleBlockingSync 0x04
#define cudaDeviceBlockingSync 0x04
#define cudaDeviceScheduleMask 0x07
#define cudaDeviceMapHost 0x08
#define cudaDeviceLmemResizeToMax 0x10
#define cudaDeviceSyncMemops 0x80
#define cudaDeviceMask 0xff
#define cudaInitDeviceFlagsAreValid 0x01
#define cudaPeerAccessDefault 0x00

typedef enum cudaComputeMode {
  cudaComputeModeDefault = 0,
  cudaComputeModeExclusive = 1,
  cudaComputeModeProhibited = 2,
  cudaComputeModeExclusiveProcess = 3
} cudaComputeMode;

typedef enum cudaLimit {
  cudaLimitStackSize = 0,
  cudaLimitPrintfFifoSize = 1,
  cudaLimitMallocHeapSize = 2,
  cudaLimitDevRuntimeSyncDepth = 3,
  cudaLimitDevRuntimePendingLaunchCount = 4,
  cudaLimitMaxL2FetchGranularity = 5,
  cudaLimitPersistingL2CacheSize = 6
} cudaLimit;

typedef enum cudaFuncCache {
  cudaFuncCachePreferNone = 0,
  cudaFuncCachePreferShared = 1,
  cudaFuncCachePreferL1 = 2,
  cudaFuncCachePreferEqual = 3
} cudaFuncCache;

typedef enum cudaSharedMemConfig {
  cudaSharedMemBankSizeDefault = 0,
  cudaSharedMemBankSizeFourByte = 1,
  cudaSharedMemBankSizeEightByte = 2
} cudaSharedMemConfig;

typedef enum cudaDeviceP2PAttr {
  cudaDevP2PAttrPerformanceRank = 1,
  cudaDevP2PAttrAccessSupported = 2,
  cudaDevP2PAttrNativeAtomicSupported = 3,
  cudaDevP2PAttrCudaArrayAccessSupported = 4
} cudaDeviceP2PAttr;

__CUDASHIM_API cudaError_t cudaGetDeviceCount(int *count);
__CUDASHIM_API cudaError_t cudaGetDevice(int *device);
__CUDASHIM_API cudaError_t cudaSetDevice(int device);
__CUDASHIM_API cudaError_t cudaSetValidDevices(int *devices, int count);
__CUDASHIM_API cudaError_t cudaInitDevice(int device, unsigned int deviceFlags, unsigned int flags);
__CUDASHIM_API cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *wanted);
__CUDASHIM_API cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device);
__CUDASHIM_API cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device);
__CUDASHIM_API cudaError_t cudaDeviceGetPCIBusId(char *id, int length, int device);
__CUDASHIM_API cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *id);
__CUDASHIM_API cudaError_t cudaSetDeviceFlags(unsigned int flags);
__CUDASHIM_API cudaError_t cudaGetDeviceFlags(unsigned int *flags);
__CUDASHIM_API cudaError_t cudaDeviceSynchronize(void);
__CUDASHIM_API cudaError_t cudaDeviceReset(void);
__CUDASHIM_API cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value);
__CUDASHIM_API cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit);
__CUDASHIM_API cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config);
__CUDASHIM_API cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *config);
__CUDASHIM_API cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config);
__CUDASHIM_API cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *config);
__CUDASHIM_API cudaError_t cudaCtxResetPersistingL2Cache(void);

__CUDASHIM_API cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer);
__CUDASHIM_API cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned int flags);
__CUDASHIM_API cudaError_t cudaDeviceDisablePeerAccess(int peer);
__CUDASHIM_API cudaError_t cudaDeviceGetP2PAttribute(int *value, cudaDeviceP2PAttr attribute,
                                                     int device, int peer);

__CUDASHIM_API cudaError_t cudaDriverGetVersion(int *version);
__CUDASHIM_API cudaError_t cudaRuntimeGetVersion(int *version);
__CUDASHIM_API cudaError_t cudaProfilerStart(void);
__CUDASHIM_API cudaError_t cudaProfilerStop(void);

/* The first names of some of the above. */
__CUDASHIM_API cudaError_t cudaThreadSynchronize(void);
__CUDASHIM_API cudaError_t cudaThreadExit(void);
__CUDASHIM_API cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value);
__CUDASHIM_API cudaError_t cudaThreadGetLimit(size_t *value, cudaLimit limit);
__CUDASHIM_API cudaError_t cudaThreadSetCacheConfig(cudaFuncCache config);
__CUDASHIM_API cudaError_t cudaThreadGetCacheConfig(cudaFuncCache *config);

#endif
