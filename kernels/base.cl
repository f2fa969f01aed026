/* What every helper builds on: the capability macros and their defaults. */
#ifndef CUDASHIM_BASE_CL
#define CUDASHIM_BASE_CL

#ifndef CS_PTX
#define CS_PTX 0
#endif
#ifndef CS_CPU
#define CS_CPU 0
#endif
#ifndef CS_EXACT_DIVIDE
#define CS_EXACT_DIVIDE 0
#endif
#ifndef CS_NULL_BUFFERS
#define CS_NULL_BUFFERS 0
#endif
#ifndef CS_HANDLES
#define CS_HANDLES 0
#endif

#ifndef CS_SCOPES
#define CS_SCOPES 0
#endif
#ifndef CS_ROUGH_FLOATS
#define CS_ROUGH_FLOATS 0
#endif

/* When a block's local memory does not fit the device, all of it lies in a slot of global memory.
 */
#ifdef CS_SLOTS
#define local __global
#define __local __global
#else
#define CS_SLOTS 0
#endif

#if defined(cl_khr_fp64) && !defined(CS_NO_FP64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define CS_FP64 1
#else
#define CS_FP64 0
#endif

/* The address of a load. A driver with CS_STRAY_LOADS makes it even in a branch that no thread
 * takes, if it can tell that all have the same address. It cannot tell that no square has its
 * second bit. It does know a thread's index on an axis of size 1, but never its lane. */
#if defined(CS_STRAY_LOADS) && defined(__opencl_c_subgroups)
#define CS_GUARDED(p) ((p) + (get_sub_group_local_id() * get_sub_group_local_id() & 2))
#elif defined(CS_STRAY_LOADS)
#define CS_GUARDED(p) ((p) + (get_global_id(0) * get_global_id(0) & 2))
#else
#define CS_GUARDED(p) (p)
#endif

/* See translator/emit/tangles.c. */
#ifdef CS_ONE_LOOP
#define CS_JUMPS(cases)                                                                            \
  uint cs_next = 0;                                                                                \
  cs_start:                                                                                        \
  switch (cs_next) { cases }
#define CS_GO_TO(label, number)                                                                    \
  {                                                                                                \
    cs_next = number;                                                                              \
    goto cs_start;                                                                                 \
  }
#else
#define CS_JUMPS(cases)
#define CS_GO_TO(label, number) goto label;
#endif

/* A line's number, or for `cudashim check` the same with its marks. */
#ifdef CS_CHECKING
#define CS_LINE(plain, marked) marked
#else
#define CS_LINE(plain, marked) plain
#endif

#define CS_FUNCTION static inline

/* A piece of a long kernel, which a CPU's compiler builds much faster apart from the rest. */
#if CS_CPU
#define CS_RUN static __attribute__((noinline))
#else
#define CS_RUN static inline __attribute__((always_inline))
#endif

/* CUDA code reads the same bytes as several types, so every access to memory goes through a type
 * that is exempt from the aliasing rules. */
#define CS_ALIASING(type) typedef type __attribute__((may_alias)) cs_##type;
#define CS_ALIASING_VECTORS(type) CS_ALIASING(type) CS_ALIASING(type##2) CS_ALIASING(type##4)
CS_ALIASING_VECTORS(uchar)
CS_ALIASING_VECTORS(ushort)
CS_ALIASING_VECTORS(uint)
CS_ALIASING_VECTORS(ulong)
CS_ALIASING_VECTORS(float)
#if CS_FP64
CS_ALIASING_VECTORS(double)
#endif

#endif
