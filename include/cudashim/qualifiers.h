/* CUDA's declaration qualifiers. Outside a .cu file, those about the device mean nothing. */
#ifndef CUDASHIM_QUALIFIERS_H
#define CUDASHIM_QUALIFIERS_H

/* Libraries test this guard to learn that the qualifiers exist. */
#define __HOST_DEFINES_H__

#ifdef __CUDA__
#define __CUDASHIM_ATTRIBUTE(...) __attribute__((__VA_ARGS__))
#else
#define __CUDASHIM_ATTRIBUTE(...)
#endif

/* Portable code often defines these as nothing for its host-only files. */
#ifndef __host__
#define __host__ __CUDASHIM_ATTRIBUTE(host)
#endif
#ifndef __device__
#define __device__ __CUDASHIM_ATTRIBUTE(device)
#endif
#ifndef __global__
#define __global__ __CUDASHIM_ATTRIBUTE(global)
#endif
#if !defined(__shared__) && defined(__CUDASHIM_PLUGIN__)
#define __shared__ __attribute__((cudashim_shared))
#elif !defined(__shared__)
#define __shared__ __CUDASHIM_ATTRIBUTE(shared)
#endif
#ifndef __constant__
#define __constant__ __CUDASHIM_ATTRIBUTE(constant)
#endif
#ifndef __forceinline__
#define __forceinline__ __inline__ __attribute__((always_inline))
#endif
#ifndef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif
/* clang has no such attribute for CUDA, so a section tells the translator. */
#ifdef __CUDA_ARCH__
#define __managed__ __device__ __attribute__((section("cudashim.managed")))
#elif !defined(__managed__)
#define __managed__ __device__
#endif
#define __launch_bounds__(...) __CUDASHIM_ATTRIBUTE(launch_bounds(__VA_ARGS__))
#define __cluster_dims__(...) __CUDASHIM_ATTRIBUTE(section("cudashim.cluster"))
#ifdef __CUDA_ARCH__
#define __grid_constant__ __attribute__((annotate("grid_constant")))
#else
#define __grid_constant__
#endif

/* What the toolkit marks its own declarations with, and code modelled on it does too. */
#define __builtin_align__(bytes) __align__(bytes)
#define __no_return__ __attribute__((noreturn))
#define __nv_pure__ __attribute__((pure))
#define __device_builtin__
#define __cudart_builtin__
#define __inline_hint__
#define __local_maxnreg__(count)
#ifndef __maxnreg__
#define __maxnreg__(count)
#endif

/* A device function that these headers define. It has no lines of its own in the debug
 * information, so that an error inside it points at the user's call. */
#define __CUDASHIM_DEVICE static __device__ __inline__ __attribute__((always_inline, nodebug))

/* __cs_TOPIC_name is cs_TOPIC_name in the OpenCL C helper file TOPIC.cl. A pure one depends on its
 * arguments alone. */
#define __CUDASHIM_HELPER extern "C" __device__ __attribute__((nothrow))
#define __CUDASHIM_PURE_HELPER extern "C" __device__ __attribute__((nothrow, const))

#endif
