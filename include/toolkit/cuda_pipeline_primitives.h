/* A thread's own asynchronous copies to shared memory. */
#ifndef CUDASHIM_CUDA_PIPELINE_PRIMITIVES_H
#define CUDASHIM_CUDA_PIPELINE_PRIMITIVES_H

#include <cuda_awbarrier_primitives.h>

#ifdef __CUDACC__
#define __CUDASHIM_COPY(kind, size)                                                                \
  __asm__ volatile("cp.async." kind ".shared.global [%0], [%1], " #size ", %2;"                    \
                   :                                                                               \
                   : "l"(to), "l"(from), "r"((unsigned)((size) - zeros))                           \
                   : "memory")

/* `size` is 4, 8 or 16, and both pointers are aligned to it. The last `zeros` bytes are not read.
 */
__CUDASHIM_DEVICE void __pipeline_memcpy_async(void *to, const void *from, size_t size,
                                               size_t zeros = 0) {
  if (size == 16)
    __CUDASHIM_COPY("cg", 16);
  else if (size == 8)
    __CUDASHIM_COPY("ca", 8);
  else
    __CUDASHIM_COPY("ca", 4);
}
#undef __CUDASHIM_COPY

__CUDASHIM_DEVICE void __pipeline_commit() {
  __asm__ volatile("cp.async.commit_group;" : : : "memory");
}

/* The instruction takes a constant. Waiting for more groups than were asked for is as right. */
template <int Most> __CUDASHIM_DEVICE void __cudashim_wait_prior(size_t prior) {
  if (prior >= Most)
    __asm__ volatile("cp.async.wait_group %0;" : : "n"(Most) : "memory");
  else
    __cudashim_wait_prior<(Most ? Most - 1 : 0)>(prior);
}
__CUDASHIM_DEVICE void __pipeline_wait_prior(size_t prior) { __cudashim_wait_prior<8>(prior); }

__CUDASHIM_DEVICE void __pipeline_arrive_on(__mbarrier_t *barrier) {
  __asm__ volatile("cp.async.mbarrier.arrive.b64 [%0];" : : "l"(barrier) : "memory");
}
#endif

#endif
