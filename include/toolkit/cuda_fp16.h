/* Half precision: __half, __half2 and their functions. C sees the raw types alone. */
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#include "vector_functions.h"

typedef struct __attribute__((aligned(2))) {
  unsigned short x;
} __half_raw;

typedef struct __attribute__((aligned(4))) {
  unsigned short x, y;
} __half2_raw;

#ifdef __cplusplus
struct __nv_bfloat16;

#define __CS_ONE __half
#define __CS_TWO __half2
#define __CS_ONE_RAW __half_raw
#define __CS_TWO_RAW __half2_raw
#define __CS_OTHER __nv_bfloat16
#define __CS_NAME(before, after) before##half##after
#define __CS_HELPER(name) __cs_half_##name
#define __CS_FRACTION 10
#define __CS_BIAS 15
#ifdef __CUDA_NO_HALF_CONVERSIONS__
#define __CS_CONVERSIONS 0
#else
#define __CS_CONVERSIONS 1
#endif
#ifdef __CUDA_NO_HALF_OPERATORS__
#define __CS_OPERATORS 0
#else
#define __CS_OPERATORS 1
#endif
#ifdef __CUDA_NO_HALF2_OPERATORS__
#define __CS_PAIR_OPERATORS 0
#else
#define __CS_PAIR_OPERATORS 1
#endif
#include <cudashim/small_float/all.h>

__CUDASHIM_SMALL __half2 __half2half2(__half __a) { return {__a, __a}; }

typedef __half __nv_half, nv_half;
typedef __half2 __nv_half2, nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;
#ifndef CUDA_NO_HALF
typedef __half half;
typedef __half2 half2;
#endif

#define CUDART_INF_FP16 __ushort_as_half((unsigned short)0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half((unsigned short)0x7fff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half((unsigned short)0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half((unsigned short)0x7bff)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half((unsigned short)0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half((unsigned short)0x0000)
#define CUDART_ONE_FP16 __ushort_as_half((unsigned short)0x3c00)
#endif

#endif
