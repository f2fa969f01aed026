/* Memory fences. OpenCL 1.2 promises order only within a work-group, so the wider ones use what
 * the device has beyond that. */
#ifndef CUDASHIM_FENCE_CL
#define CUDASHIM_FENCE_CL
#include <cudashim/base.cl>

#if CS_PTX
#define CS_FENCE(level) __asm__ volatile("membar." level ";" : : : "memory")
#define cs_fence_block() CS_FENCE("cta")
#define cs_fence_compiler() __asm__ volatile("" : : : "memory")
#elif defined(__x86_64__) || defined(__aarch64__)
/* A block's threads share a core, so only the compiler can reorder them. */
#define CS_FENCE(level) __c11_atomic_thread_fence(__ATOMIC_SEQ_CST)
#define cs_fence_block() __c11_atomic_signal_fence(__ATOMIC_SEQ_CST)
#define cs_fence_compiler() cs_fence_block()
#else
#define CS_FENCE(level) mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define cs_fence_block() CS_FENCE("cta")
#define cs_fence_compiler() cs_fence_block()
#endif

#define cs_fence_device() CS_FENCE("gl")
#define cs_fence_system() CS_FENCE("sys")

#endif
