/* The symbols of calls as they were before CUDA 3.2, with pointers and sizes of 32 bits. No header
 * declares them, but programs that load the driver by name may insist on finding them. */
#include "driver.h"

#define NARROW(name)                                                                               \
  __CUDASHIM_API CUresult narrow_##name(void) __asm__(#name);                                      \
  CUresult narrow_##name(void) {                                                                   \
    return CS_DRIVER(CS_UNSUPPORTED(#name " is for 32 bits; call " #name "_v2"));                  \
  }

NARROW(cuDeviceTotalMem)
NARROW(cuCtxCreate)
NARROW(cuModuleGetGlobal)
NARROW(cuMemGetInfo)
NARROW(cuMemAlloc)
NARROW(cuMemAllocPitch)
NARROW(cuMemFree)
NARROW(cuMemGetAddressRange)
NARROW(cuMemAllocHost)
NARROW(cuMemHostGetDevicePointer)
NARROW(cuMemcpyHtoD)
NARROW(cuMemcpyHtoDAsync)
NARROW(cuMemcpyDtoH)
NARROW(cuMemcpyDtoHAsync)
NARROW(cuMemcpyDtoD)
NARROW(cuMemcpyHtoA)
NARROW(cuMemcpyHtoAAsync)
NARROW(cuMemcpyAtoH)
NARROW(cuMemcpyAtoHAsync)
NARROW(cuMemcpyDtoA)
NARROW(cuMemcpyAtoD)
NARROW(cuMemcpyAtoA)
NARROW(cuMemcpy2D)
NARROW(cuMemcpy2DUnaligned)
NARROW(cuMemcpy2DAsync)
NARROW(cuMemcpy3D)
NARROW(cuMemcpy3DAsync)
NARROW(cuMemsetD8)
NARROW(cuMemsetD16)
NARROW(cuMemsetD32)
NARROW(cuMemsetD2D8)
NARROW(cuMemsetD2D16)
NARROW(cuMemsetD2D32)
NARROW(cuArrayCreate)
NARROW(cuArray3DCreate)
NARROW(cuArrayGetDescriptor)
NARROW(cuArray3DGetDescriptor)
NARROW(cuTexRefSetAddress)
NARROW(cuTexRefGetAddress)
