/* Carves typed arrays from a launch's dynamic shared memory, each at its type's alignment.
 *
 *   kernel void f(local uint4 *dynamic) {
 *     cs_shared rest = cs_shared_begin(dynamic);
 *     local char *tags = CS_SHARED_TAKE(&rest, char, 3);
 *     local float4 *points = CS_SHARED_TAKE(&rest, float4, 64);
 *
 * OpenCL aligns the memory for the parameter's type. If no array needs more than that, they lie as
 * the members of a struct do, and the launch needs that struct's size. */
#ifndef CUDASHIM_SHARED_CL
#define CUDASHIM_SHARED_CL
#include <cudashim/base.cl>

typedef __local uchar *cs_shared;

CS_FUNCTION cs_shared cs_shared_begin(__local void *memory) { return (cs_shared)memory; }

CS_FUNCTION __local void *cs_shared_take(cs_shared *rest, size_t bytes, size_t alignment) {
  cs_shared start = *rest + (-(size_t)*rest & (alignment - 1));
  *rest = start + bytes;
  return start;
}

#define CS_SHARED_TAKE(rest, type, count)                                                          \
  ((__local type *)cs_shared_take(rest, sizeof(type) * (count), __alignof__(type)))

#endif
