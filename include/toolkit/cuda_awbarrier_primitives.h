/* Barriers in shared memory at which arriving and waiting are apart. */
#ifndef CUDASHIM_CUDA_AWBARRIER_PRIMITIVES_H
#define CUDASHIM_CUDA_AWBARRIER_PRIMITIVES_H

#include <cuda_runtime.h>
#include <stdint.h>

#ifdef __CUDACC__
typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

static inline __host__ __device__ uint32_t __mbarrier_maximum_count() { return (1u << 20) - 1; }

__CUDASHIM_DEVICE void __mbarrier_init(__mbarrier_t *barrier, uint32_t expected) {
  __asm__ volatile("mbarrier.init.b64 [%0], %1;" : : "l"(barrier), "r"(expected) : "memory");
}
__CUDASHIM_DEVICE void __mbarrier_inval(__mbarrier_t *barrier) {
  __asm__ volatile("mbarrier.inval.b64 [%0];" : : "l"(barrier) : "memory");
}

__CUDASHIM_DEVICE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *barrier) {
  __mbarrier_token_t token;
  __asm__ volatile("mbarrier.arrive.b64 %0, [%1];" : "=l"(token) : "l"(barrier) : "memory");
  return token;
}
__CUDASHIM_DEVICE __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t *barrier) {
  __mbarrier_token_t token;
  __asm__ volatile("mbarrier.arrive_drop.b64 %0, [%1];" : "=l"(token) : "l"(barrier) : "memory");
  return token;
}
__CUDASHIM_DEVICE uint32_t __mbarrier_token_pending_count(__mbarrier_token_t token) {
  uint32_t count;
  __asm__("mbarrier.pending_count.b64 %0, %1;" : "=r"(count) : "l"(token));
  return count;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `operand` is one of an asm statement. */
#define __CUDASHIM_TEST(name, type, form, operand)                                                 \
  __CUDASHIM_DEVICE bool __mbarrier_test_##name(__mbarrier_t *barrier, type phase) {               \
    unsigned done;                                                                                 \
    __asm__ volatile("{ .reg .pred p; mbarrier." form ".b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"  \
                     : "=r"(done)                                                                  \
                     : "l"(barrier), operand                                                       \
                     : "memory");                                                                  \
    return done;                                                                                   \
  }                                                                                                \
  __CUDASHIM_DEVICE bool __mbarrier_try_##name(__mbarrier_t *barrier, type phase, uint32_t) {      \
    return __mbarrier_test_##name(barrier, phase);                                                 \
  }
/* NOLINTEND(bugprone-macro-parentheses) */
__CUDASHIM_TEST(wait, __mbarrier_token_t, "test_wait", "l"(phase))
__CUDASHIM_TEST(wait_parity, bool, "test_wait.parity", "r"(phase + 0))
#undef __CUDASHIM_TEST
#endif

#endif
