/* A thread's own asynchronous copies to shared memory. As on a GPU of compute capability 7.0, each
 * is complete when the call returns. */
#ifndef CUDASHIM_CUDA_PIPELINE_PRIMITIVES_H
#define CUDASHIM_CUDA_PIPELINE_PRIMITIVES_H

#include <cuda_runtime.h>

#ifdef __CUDA__
/* `size` is 4, 8 or 16, and both pointers are aligned to it. The last `zeros` bytes are not read.
 */
__CUDASHIM_DEVICE void __pipeline_memcpy_async(void *to, const void *from, size_t size,
                                               size_t zeros = 0) {
  typedef unsigned widest __attribute__((vector_size(16)));
  if (zeros) {
    __builtin_memcpy(to, from, size - zeros);
    __builtin_memset((char *)to + (size - zeros), 0, zeros);
  } else if (size == 16) {
    *(widest *)to = *(const widest *)from;
  } else if (size == 8) {
    *(unsigned long long *)to = *(const unsigned long long *)from;
  } else {
    *(unsigned *)to = *(const unsigned *)from;
  }
}
__CUDASHIM_DEVICE void __pipeline_commit() {}
__CUDASHIM_DEVICE void __pipeline_wait_prior(size_t) {}
#endif

#endif
