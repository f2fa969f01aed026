/* Which of NVIDIA's instructions a build uses. CS_EITHER keeps an instruction or the helper that
 * stands in for it. A helper takes its operands in `in` and leaves its results in `out`. */
#ifndef CUDASHIM_NATIVE_CL
#define CUDASHIM_NATIVE_CL
#include <cudashim/index.cl>
#include <cudashim/pointer.cl>

#define CS_EITHER(condition, instruction, helper)                                                  \
  CS_JOIN(CS_EITHER_, condition)(instruction, helper)
#define CS_EITHER_1(instruction, helper) instruction
#define CS_EITHER_0(instruction, helper) helper

/* By compute capability, for the instructions in which threads meet. */
#define CS_HAS_NONE 0
#if CS_NATIVE_WARPS
#define CS_HAS_70 1
#else
#define CS_HAS_70 0
#endif
#if CS_NATIVE_WARPS && CS_PTX_ARCH >= 80
#define CS_HAS_80 1
#else
#define CS_HAS_80 0
#endif
#if CS_NATIVE_WARPS && CS_PTX_ARCH >= 90
#define CS_HAS_90 1
#else
#define CS_HAS_90 0
#endif

/* cp.async needs the source's address. */
#if CS_PTX && CS_PTX_ARCH >= 80 && !CS_HANDLES && !CS_SLOTS
#define CS_HAS_ASYNC 1
#else
#define CS_HAS_ASYNC 0
#endif

/* For what has a longer portable form than a helper can hold. */
#define cs_native_has_70() CS_HAS_70
#define cs_native_has_80() CS_HAS_80
#define cs_native_has_async() CS_HAS_ASYNC

/* What a 32-bit shared address points to. It needs the kernel's cs_local_shift. On the wide
 * route, the address is the low half of the real one. */
#if CS_WIDE
#define CS_IN_WINDOW(address) (uint)((address) + cs_local_shift)
#else
#define CS_IN_WINDOW(address) (address)
#endif
#define CS_SHARED(type, address)                                                                   \
  ((local type *)CS_UNTAG_local(CS_LOCAL_WINDOW + CS_IN_WINDOW(address)))

#endif
