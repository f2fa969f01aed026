/* With -rdc, Thrust 1 launches kernels from device code and waits for them, which CUDA 12 cannot
 * do. So it is told to run an algorithm on the calling thread, as later releases do. */
#pragma GCC system_header
#include_next <thrust/system/cuda/config.h>
#include <thrust/version.h>

#if defined(__CUDA_ARCH__) && THRUST_VERSION < 200000
#undef __THRUST_HAS_CUDART__
#undef THRUST_RUNTIME_FUNCTION
#define __THRUST_HAS_CUDART__ 0
#define THRUST_RUNTIME_FUNCTION __host__ __forceinline__
#endif
