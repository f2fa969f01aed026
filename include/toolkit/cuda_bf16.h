/* bfloat16: __nv_bfloat16, __nv_bfloat162 and their functions. C sees the raw types alone. */
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#include "cuda_fp16.h"

typedef struct __attribute__((aligned(2))) {
  unsigned short x;
} __nv_bfloat16_raw;

typedef struct __attribute__((aligned(4))) {
  unsigned short x, y;
} __nv_bfloat162_raw;

#ifdef __cplusplus
#define __CS_ONE __nv_bfloat16
#define __CS_TWO __nv_bfloat162
#define __CS_ONE_RAW __nv_bfloat16_raw
#define __CS_TWO_RAW __nv_bfloat162_raw
#define __CS_OTHER __half
#define __CS_NAME(before, after) before##bfloat16##after
#define __CS_HELPER(name) __cs_bfloat_##name
#define __CS_FRACTION 7
#define __CS_BIAS 127
#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __CS_CONVERSIONS 0
#else
#define __CS_CONVERSIONS 1
#endif
#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define __CS_OPERATORS 0
#else
#define __CS_OPERATORS 1
#endif
#ifdef __CUDA_NO_BFLOAT162_OPERATORS__
#define __CS_PAIR_OPERATORS 0
#else
#define __CS_PAIR_OPERATORS 1
#endif
#include <cudashim/small_float/all.h>

__CUDASHIM_SMALL __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 __a) { return {__a, __a}; }

#ifndef __CUDA_NO_HALF_CONVERSIONS__
__host__ __device__ inline __half::__half(const __nv_bfloat16 &__other)
    : __half(__bfloat162float(__other)) {}
#endif
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
__host__ __device__ inline __nv_bfloat16::__nv_bfloat16(const __half &__other)
    : __nv_bfloat16(__half2float(__other)) {}
#endif

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_INF_BF16 __ushort_as_bfloat16((unsigned short)0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16((unsigned short)0x7fff)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16((unsigned short)0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16((unsigned short)0x7f7f)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16((unsigned short)0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16((unsigned short)0x0000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16((unsigned short)0x3f80)
#endif

#endif
