/* Memory fences. OpenCL 1.2 promises order only within a work-group, so the wider ones use what
 * the device has beyond that. Where it has nothing, a kernel that needs one is refused. */
#ifndef CUDASHIM_FENCE_CL
#define CUDASHIM_FENCE_CL
#include <cudashim/base.cl>

#define CS_ALL_MEMORY (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#if CS_PTX
#define CS_FENCE(level) __asm__ volatile("membar." level ";" : : : "memory")
#define cs_fence_compiler() __asm__ volatile("" : : : "memory")
#define cs_fence_block() CS_FENCE("cta")
#define cs_fence_device() CS_FENCE("gl")
#define cs_fence_system() CS_FENCE("sys")

#elif defined(__x86_64__) || defined(__aarch64__)
/* A block's threads share a core, so only the compiler can reorder them. */
#define cs_fence_compiler() __c11_atomic_signal_fence(__ATOMIC_SEQ_CST)
#define cs_fence_block() cs_fence_compiler()
#define cs_fence_device() __c11_atomic_thread_fence(__ATOMIC_SEQ_CST)
#define cs_fence_system() cs_fence_device()

#elif defined(__AMDGCN__)
#define CS_FENCE(scope) __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, scope)
#define cs_fence_compiler() CS_FENCE("singlethread")
#define cs_fence_block() CS_FENCE("workgroup")
#define cs_fence_device() CS_FENCE("agent")
#define cs_fence_system() CS_FENCE("")

#elif CS_SCOPES
#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_atomic_order_seq_cst)
#define CS_FENCE(scope) atomic_work_item_fence(CS_ALL_MEMORY, memory_order_seq_cst, scope)
#else
#define CS_FENCE(scope) atomic_work_item_fence(CS_ALL_MEMORY, memory_order_acq_rel, scope)
#endif
#define cs_fence_compiler() cs_fence_block()
#define cs_fence_block() CS_FENCE(memory_scope_work_group)
#define cs_fence_device() CS_FENCE(memory_scope_device)
#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_atomic_scope_all_devices)
#define cs_fence_system() CS_FENCE(memory_scope_all_svm_devices)
#else
#define cs_fence_system() cs_fence_device()
#endif

#else
#define cs_fence_compiler() mem_fence(CS_ALL_MEMORY)
#define cs_fence_block() cs_fence_compiler()
#define cs_fence_device() cs_fence_compiler()
#define cs_fence_system() cs_fence_compiler()
#endif

#endif
