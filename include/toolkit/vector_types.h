/* CUDA's vector types and dim3, for C and C++. They are plain structs: three-wide ones are packed
 * like arrays, and two- and four-wide ones are aligned to their size, up to 16 bytes. */
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__

#include <cudashim/qualifiers.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are type names. */
#define __CUDASHIM_VECTOR4(name, type, alignment)                                                  \
  typedef struct __attribute__((aligned(alignment))) name {                                        \
    type x, y, z, w;                                                                               \
  } name;

#define __CUDASHIM_VECTORS(name, type)                                                             \
  typedef struct name##1 { type x; }                                                               \
  name##1;                                                                                         \
  typedef struct __attribute__((aligned(2 * sizeof(type)))) name##2 { type x, y; }                 \
  name##2;                                                                                         \
  typedef struct name##3 { type x, y, z; }                                                         \
  name##3;                                                                                         \
  __CUDASHIM_VECTOR4(name##4, type, sizeof(type) < 4 ? 4 * sizeof(type) : 16)

/* CUDA 13 names the alignment of 32-byte vectors. */
#define __CUDASHIM_WIDE_VECTORS(name, type)                                                        \
  __CUDASHIM_VECTORS(name, type)                                                                   \
  __CUDASHIM_VECTOR4(name##4_16a, type, 16)                                                        \
  __CUDASHIM_VECTOR4(name##4_32a, type, 32)
/* NOLINTEND(bugprone-macro-parentheses) */

__CUDASHIM_VECTORS(char, signed char)
__CUDASHIM_VECTORS(uchar, unsigned char)
__CUDASHIM_VECTORS(short, short)
__CUDASHIM_VECTORS(ushort, unsigned short)
__CUDASHIM_VECTORS(int, int)
__CUDASHIM_VECTORS(uint, unsigned int)
__CUDASHIM_VECTORS(float, float)
__CUDASHIM_WIDE_VECTORS(long, long)
__CUDASHIM_WIDE_VECTORS(ulong, unsigned long)
__CUDASHIM_WIDE_VECTORS(longlong, long long)
__CUDASHIM_WIDE_VECTORS(ulonglong, unsigned long long)
__CUDASHIM_WIDE_VECTORS(double, double)

#undef __CUDASHIM_VECTOR4
#undef __CUDASHIM_VECTORS
#undef __CUDASHIM_WIDE_VECTORS

typedef struct dim3 {
  unsigned int x, y, z;
#if defined(__cplusplus) && __cplusplus >= 201103L
  __host__ __device__ constexpr dim3(unsigned int vx = 1, unsigned int vy = 1, unsigned int vz = 1)
      : x(vx), y(vy), z(vz) {}
  __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#elif defined(__cplusplus)
  __host__ __device__ dim3(unsigned int vx = 1, unsigned int vy = 1, unsigned int vz = 1)
      : x(vx), y(vy), z(vz) {}
  __host__ __device__ dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __host__ __device__ operator uint3() const {
    uint3 v = {x, y, z};
    return v;
  }
#endif
} dim3;

#endif
