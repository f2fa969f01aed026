/* cudaDeviceProp, from clGetDeviceInfo. Where OpenCL has no such notion, the value is that of
 * compute capability 8.0, which every device reports: programs divide by these numbers. */
#include "device.h"

#include "src/module_format.h"

#include <CL/cl_ext.h>

enum { PCI_BUS_ID_NV = 0x4008, PCI_SLOT_ID_NV = 0x4009, PCI_DOMAIN_ID_NV = 0x400a };

/* Every number read here is optional or little-endian and at most this wide. */
static uint64_t number(const cs_device *device, cl_device_info what, uint64_t otherwise) {
  uint64_t value = 0;
  return clGetDeviceInfo(device->id, what, sizeof value, &value, NULL) == CL_SUCCESS ? value
                                                                                     : otherwise;
}

static int clamped(uint64_t value) { return value > INT_MAX ? INT_MAX : (int)value; }

static void read_identity(const cs_device *device, cudaDeviceProp *properties) {
  memcpy(properties->name, device->name, sizeof properties->name);
  if (clGetDeviceInfo(device->id, CL_DEVICE_UUID_KHR, sizeof properties->uuid, &properties->uuid,
                      NULL) != CL_SUCCESS) {
    uint64_t made_up[2] = {
        cs_module_checksum((const unsigned char *)device->name, strlen(device->name)),
        device->index};
    memcpy(&properties->uuid, made_up, sizeof made_up);
  }
  cl_device_pci_bus_info_khr pci;
  if (clGetDeviceInfo(device->id, CL_DEVICE_PCI_BUS_INFO_KHR, sizeof pci, &pci, NULL) != CL_SUCCESS)
    pci = (cl_device_pci_bus_info_khr){.pci_domain = number(device, PCI_DOMAIN_ID_NV, 0),
                                       .pci_bus = number(device, PCI_BUS_ID_NV, device->index),
                                       .pci_device = number(device, PCI_SLOT_ID_NV, 0) >> 3};
  properties->pciDomainID = clamped(pci.pci_domain);
  properties->pciBusID = clamped(pci.pci_bus);
  properties->pciDeviceID = clamped(pci.pci_device);
}

void cs_device_properties(const cs_device *device, cudaDeviceProp *properties) {
  const cs_capabilities *can = &device->can;
  *properties = (cudaDeviceProp){
      .major = (int)can->architecture / 100,
      .minor = (int)can->architecture / 10 % 10,
      .warpSize = 32,
      .totalGlobalMem = can->memory_bytes,
      .totalConstMem = 65536,
      .sharedMemPerBlock = can->shared_default,
      .sharedMemPerBlockOptin = can->shared_optin,
      .sharedMemPerMultiprocessor = can->shared_processor,
      .maxThreadsPerBlock = CS_BLOCK_THREADS,
      .maxThreadsDim = {CS_BLOCK_THREADS, CS_BLOCK_THREADS, CS_BLOCK_DEPTH},
      .maxGridSize = {INT_MAX, 65535, 65535},
      .multiProcessorCount = (int)can->processors,
      .maxThreadsPerMultiProcessor = (int)can->processor_threads,
      .maxBlocksPerMultiProcessor = (int)can->processor_blocks,
      .regsPerBlock = 65536,
      .regsPerMultiprocessor = 65536,
      .clockRate = clamped(number(device, CL_DEVICE_MAX_CLOCK_FREQUENCY, 1000) * 1000),
      .memoryClockRate = 877000,
      .memoryBusWidth = can->cpu ? 128 : 4096,
      .l2CacheSize = clamped(number(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, 0)),
      .ECCEnabled = clamped(number(device, CL_DEVICE_ERROR_CORRECTION_SUPPORT, 0)),
      .kernelExecTimeoutEnabled = number(device, CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV, 0) != 0,
      .singleToDoublePrecisionPerfRatio = 2,
      .integrated = can->unified,
      .deviceOverlap = 1,
      .asyncEngineCount = 2,
      .concurrentKernels = 1,
      .cooperativeLaunch = 1,
      .reservedSharedMemPerBlock = can->shared_reserved,
      .globalL1CacheSupported = 1,
      .localL1CacheSupported = 1,
      .unifiedAddressing = 1,
      .canMapHostMemory = can->maps_host,
      .managedMemory = can->maps_host,
      .concurrentManagedAccess = can->maps_host && !can->mirrors_host,
      .directManagedMemAccessFromHost = can->maps_host && !can->mirrors_host,
      .hostRegisterSupported = 1,
      .hostRegisterReadOnlySupported = 1,
      .canUseHostPointerForRegisteredMem = can->any_host_address,
      .pageableMemoryAccess = can->any_host_address,
      .hostNativeAtomicSupported = can->any_host_address && can->host_atomics,
      .memoryPoolsSupported = 1,
      .memPitch = INT_MAX,
      .textureAlignment = 256,
      .texturePitchAlignment = 32,
      .surfaceAlignment = 256,
      .maxTexture1D = 131072,
      .maxTexture1DMipmap = 32768,
      .maxTexture1DLinear = 1 << 28,
      .maxTexture2D = {131072, 65536},
      .maxTexture2DMipmap = {32768, 32768},
      .maxTexture2DLinear = {131072, 65000, 2097120},
      .maxTexture2DGather = {32768, 32768},
      .maxTexture3D = {16384, 16384, 16384},
      .maxTexture3DAlt = {8192, 8192, 32768},
      .maxTextureCubemap = 32768,
      .maxTexture1DLayered = {32768, 2048},
      .maxTexture2DLayered = {32768, 32768, 2048},
      .maxTextureCubemapLayered = {32768, 2046},
      .maxSurface1D = 32768,
      .maxSurface2D = {131072, 65536},
      .maxSurface3D = {16384, 16384, 16384},
      .maxSurface1DLayered = {32768, 2048},
      .maxSurface2DLayered = {32768, 32768, 2048},
      .maxSurfaceCubemap = 32768,
      .maxSurfaceCubemapLayered = {32768, 2046},
  };
  read_identity(device, properties);
}
