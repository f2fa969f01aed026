/* make_float4 and its kin: one constructor function for each vector type, for C and C++. */
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include "vector_types.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are type names. */
#define __CUDASHIM_MAKE(name, parameters, ...)                                                     \
  static __inline__ __host__ __device__ name make_##name parameters {                              \
    name __vector = {__VA_ARGS__};                                                                 \
    return __vector;                                                                               \
  }
#define __CUDASHIM_MAKE4(name, type)                                                               \
  __CUDASHIM_MAKE(name, (type x, type y, type z, type w), x, y, z, w)
#define __CUDASHIM_MAKERS(name, type)                                                              \
  __CUDASHIM_MAKE(name##1, (type x), x)                                                            \
  __CUDASHIM_MAKE(name##2, (type x, type y), x, y)                                                 \
  __CUDASHIM_MAKE(name##3, (type x, type y, type z), x, y, z)                                      \
  __CUDASHIM_MAKE4(name##4, type)
#define __CUDASHIM_WIDE_MAKERS(name, type)                                                         \
  __CUDASHIM_MAKERS(name, type)                                                                    \
  __CUDASHIM_MAKE4(name##4_16a, type)                                                              \
  __CUDASHIM_MAKE4(name##4_32a, type)
/* NOLINTEND(bugprone-macro-parentheses) */

__CUDASHIM_MAKERS(char, signed char)
__CUDASHIM_MAKERS(uchar, unsigned char)
__CUDASHIM_MAKERS(short, short)
__CUDASHIM_MAKERS(ushort, unsigned short)
__CUDASHIM_MAKERS(int, int)
__CUDASHIM_MAKERS(uint, unsigned int)
__CUDASHIM_MAKERS(float, float)
__CUDASHIM_WIDE_MAKERS(long, long)
__CUDASHIM_WIDE_MAKERS(ulong, unsigned long)
__CUDASHIM_WIDE_MAKERS(longlong, long long)
__CUDASHIM_WIDE_MAKERS(ulonglong, unsigned long long)
__CUDASHIM_WIDE_MAKERS(double, double)

#undef __CUDASHIM_MAKE
#undef __CUDASHIM_MAKE4
#undef __CUDASHIM_MAKERS
#undef __CUDASHIM_WIDE_MAKERS

#endif
