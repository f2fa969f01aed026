/* Devices, and the settings that their contexts share. */
#include "driver.h"

#include <stdio.h>

CUresult cuDeviceGetCount(int *count) { return CS_DRIVER(cudaGetDeviceCount(count)); }

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  cs_device *found;
  return CS_DRIVER(cs_device_get(ordinal, &found) ?: CS_GIVE(device, ordinal));
}

static cudaError_t get_name(char *name, int length, CUdevice device) {
  cudaDeviceProp all;
  cudaError_t error =
      name && length > 0 ? cudaGetDeviceProperties(&all, device) : cudaErrorInvalidValue;
  if (!error)
    snprintf(name, length, "%s", all.name);
  return error;
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
  return CS_DRIVER(get_name(name, length, device));
}

CUresult cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice device) {
  cudaDeviceProp all;
  return CS_DRIVER(cudaGetDeviceProperties(&all, device) ?: CS_GIVE(uuid, all.uuid));
}
CS_SAME_AS(cuDeviceGetUuid, cuDeviceGetUuid_v2);

CUresult cuDeviceTotalMem_v2(size_t *bytes, CUdevice device) {
  cudaDeviceProp all;
  return CS_DRIVER(cudaGetDeviceProperties(&all, device) ?: CS_GIVE(bytes, all.totalGlobalMem));
}

/* The runtime has the same numbers. Those that it leaves out are features that no device has here,
 * such as virtual memory management. */
static cudaError_t get_attribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  cs_device *found;
  cudaError_t error = cs_device_get(device, &found);
  if (error || !value || attribute < 1 || attribute >= CU_DEVICE_ATTRIBUTE_MAX)
    return error ? error : cudaErrorInvalidValue;
  if (cudaDeviceGetAttribute(value, (cudaDeviceAttr)attribute, device))
    *value = 0;
  return cudaSuccess;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  return CS_DRIVER(get_attribute(value, attribute, device));
}

CUresult cuDeviceComputeCapability(int *major, int *minor, CUdevice device) {
  return CS_DRIVER(cudaDeviceGetAttribute(major, cudaDevAttrComputeCapabilityMajor, device)
                       ?: cudaDeviceGetAttribute(minor, cudaDevAttrComputeCapabilityMinor, device));
}

static CUdevprop old_properties(const cudaDeviceProp *all) {
  const int *block = all->maxThreadsDim, *grid = all->maxGridSize;
  return (CUdevprop){all->maxThreadsPerBlock,
                     {block[0], block[1], block[2]},
                     {grid[0], grid[1], grid[2]},
                     (int)all->sharedMemPerBlock,
                     (int)all->totalConstMem,
                     all->warpSize,
                     (int)all->memPitch,
                     all->regsPerBlock,
                     all->clockRate,
                     (int)all->textureAlignment};
}

CUresult cuDeviceGetProperties(CUdevprop *properties, CUdevice device) {
  cudaDeviceProp all;
  return CS_DRIVER(cudaGetDeviceProperties(&all, device)
                       ?: CS_GIVE(properties, old_properties(&all)));
}

CUresult cuDeviceGetPCIBusId(char *id, int length, CUdevice device) {
  return CS_DRIVER(cudaDeviceGetPCIBusId(id, length, device));
}

CUresult cuDeviceGetByPCIBusId(CUdevice *device, const char *id) {
  return CS_DRIVER(cudaDeviceGetByPCIBusId(device, id));
}

CUresult cuDeviceCanAccessPeer(int *can, CUdevice device, CUdevice peer) {
  return CS_DRIVER(cudaDeviceCanAccessPeer(can, device, peer));
}

CUresult cuDeviceGetP2PAttribute(int *value, CUdevice_P2PAttribute attribute, CUdevice device,
                                 CUdevice peer) {
  return CS_DRIVER(cudaDeviceGetP2PAttribute(value, (cudaDeviceP2PAttr)attribute, device, peer));
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
  int device;
  return CS_IN_CONTEXT(cs_context_device(peer, &device)
                           ?: cudaDeviceEnablePeerAccess(device, flags));
}

CUresult cuCtxDisablePeerAccess(CUcontext peer) {
  int device;
  return CS_IN_CONTEXT(cs_context_device(peer, &device) ?: cudaDeviceDisablePeerAccess(device));
}

CUresult cuCtxSynchronize(void) { return CS_IN_CONTEXT(cudaDeviceSynchronize()); }
CUresult cuCtxResetPersistingL2Cache(void) {
  return CS_IN_CONTEXT(cudaCtxResetPersistingL2Cache());
}
CUresult cuProfilerStart(void) { return CS_IN_CONTEXT(cudaProfilerStart()); }
CUresult cuProfilerStop(void) { return CS_IN_CONTEXT(cudaProfilerStop()); }

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  return CS_IN_CONTEXT(cudaDeviceSetLimit((cudaLimit)limit, value));
}

CUresult cuCtxGetLimit(size_t *value, CUlimit limit) {
  return CS_IN_CONTEXT(cudaDeviceGetLimit(value, (cudaLimit)limit));
}

CUresult cuCtxSetCacheConfig(CUfunc_cache config) {
  return CS_IN_CONTEXT(cudaDeviceSetCacheConfig((cudaFuncCache)config));
}

CUresult cuCtxGetCacheConfig(CUfunc_cache *config) {
  return CS_IN_CONTEXT(cudaDeviceGetCacheConfig((cudaFuncCache *)config));
}

CUresult cuCtxSetSharedMemConfig(CUsharedconfig config) {
  return CS_IN_CONTEXT(cudaDeviceSetSharedMemConfig((cudaSharedMemConfig)config));
}

CUresult cuCtxGetSharedMemConfig(CUsharedconfig *config) {
  return CS_IN_CONTEXT(cudaDeviceGetSharedMemConfig((cudaSharedMemConfig *)config));
}

CUresult cuCtxGetStreamPriorityRange(int *least, int *greatest) {
  return CS_IN_CONTEXT(cudaDeviceGetStreamPriorityRange(least, greatest));
}
