/* What cudashim-cc puts at the top of every .cu file: the runtime, and what else code written for
 * nvcc expects. */
#ifndef CUDASHIM_PRELUDE_H
#define CUDASHIM_PRELUDE_H

#pragma clang system_header

#include <cuda_runtime.h>

#define __device_builtin__
#define __inline_hint__
#ifndef __maxnreg__
#define __maxnreg__(count)
#endif

/* Stands in for a __shared__ variable whose type has a constructor, which nvcc does not run. */
template <class T, unsigned long alignment> union alignas(alignment) __cudashim_unconstructed {
  T value;
  __device__ __cudashim_unconstructed() {}
  __device__ ~__cudashim_unconstructed() {}
};

#endif
