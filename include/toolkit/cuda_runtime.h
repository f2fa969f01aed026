/* The whole CUDA runtime. cudashim-cc includes it at the top of every .cu file. */
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#include <cudashim/qualifiers.h>

/* Device math must be declared before anything reaches <stdlib.h>. */
#ifdef __CUDA__
#include <cudashim/device/math_standard.h>
#endif

/* Device malloc and free must be declared before anything reaches <new>. */
#ifdef __CUDA__
#include <cudashim/device/libc.h>
#endif

#include <cuda_runtime_shim.h>
#include <vector_functions.h>
#include <vector_types.h>

#ifdef __cplusplus
#include <cudashim/runtime_overloads.h>
#endif

#ifdef __CUDA__
#include <cudashim/device/atomics.h>
#include <cudashim/device/intrinsics.h>
#include <cudashim/device/launch.h>
#include <cudashim/device/math.h>
#include <cudashim/device/memory.h>
#include <cudashim/device/texture.h>
#include <cudashim/device/threads.h>
#include <cudashim/device/warp.h>
#ifdef CUDASHIM_DEVICE_RUNTIME
#include <cudashim/nested/calls.h>
#elif defined(__CUDACC_RDC__)
#include <cudashim/nested/launch.h>
#endif
#endif

#endif
