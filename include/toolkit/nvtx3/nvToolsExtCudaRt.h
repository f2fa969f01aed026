/* NVTX's names for the runtime's objects, which only an attached NVIDIA profiler would show. */
#ifndef CUDASHIM_NVTOOLSEXTCUDART_H
#define CUDASHIM_NVTOOLSEXTCUDART_H

#include "nvToolsExt.h"

#include <driver_types.h>

static __inline__ void nvtxNameCudaDeviceA(__NVTX_ARG(int, device), __NVTX_TEXT) {}
static __inline__ void nvtxNameCudaStreamA(__NVTX_ARG(cudaStream_t, stream), __NVTX_TEXT) {}
static __inline__ void nvtxNameCudaEventA(__NVTX_ARG(cudaEvent_t, event), __NVTX_TEXT) {}

#endif
