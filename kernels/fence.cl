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

/* The operand of an atomic access. zink gives it the type of the operation that made it, so
 * there the last must be one on integers, which the compiler cannot drop. */
#ifdef CS_TYPED_ATOMICS
#define CS_OPERAND(T, value) ((T)((value) ^ (get_num_groups(0) == 0)))
#else
#define CS_OPERAND(T, value) ((T)(value))
#endif

/* Global memory that other blocks use meanwhile. With CS_STALE_READS neither `volatile` nor a fence
 * gets past the caches, and only an atomic access does. */
#ifdef CS_STALE_READS
#define CS_READ(qualifier, type, bytes, p) as_##type(cs_fence_read_##bytes((global uchar *)(p)))
#define CS_WRITE(qualifier, type, bytes, p, value)                                                 \
  cs_fence_write_##bytes((global uchar *)(p), CS_BITS_##bytes(value))
#define CS_BITS_1 as_uchar
#define CS_BITS_2 as_ushort
#define CS_BITS_4 as_uint
#define CS_BITS_8 as_ulong
#define CS_BITS_16 as_ulong2
#define CS_COHERENT(T, bytes)                                                                      \
  CS_FUNCTION T cs_fence_read_##bytes(global uchar *p) {                                           \
    return __atomic_load_n((volatile global T *)p, __ATOMIC_RELAXED);                              \
  }                                                                                                \
  CS_FUNCTION void cs_fence_write_##bytes(global uchar *p, T value) {                              \
    __atomic_store_n((volatile global T *)p, CS_OPERAND(T, value), __ATOMIC_RELAXED);              \
  }
CS_COHERENT(uchar, 1)
CS_COHERENT(ushort, 2)
CS_COHERENT(uint, 4)
CS_COHERENT(ulong, 8)
/* Scans keep a flag and its value in 16 bytes, and count on seeing both change at once. So those
 * are written whole, which goes through to memory, and read until their halves belong together. */
CS_FUNCTION ulong2 cs_fence_read_16(global uchar *p) {
  for (ulong low = cs_fence_read_8(p);;) {
    ulong2 both = (ulong2)(low, cs_fence_read_8(p + 8));
    if ((low = cs_fence_read_8(p)) == both.x)
      return both;
  }
}
#define cs_fence_write_16(p, value) *(volatile global cs_ulong2 *)(p) = value
#else
#define CS_READ(qualifier, type, bytes, p) (*(qualifier global cs_##type *)(p))
#define CS_WRITE(qualifier, type, bytes, p, value) *(qualifier global cs_##type *)(p) = value
#endif

#endif
