/* The calls that the compiler writes into host objects. No program makes them itself. */
#ifndef CUDASHIM_API_REGISTRATION_H
#define CUDASHIM_API_REGISTRATION_H

#include <cuda_runtime_shim.h>

typedef struct {
  int magic, version;
  const void *module, *unused;
} cs_module_wrapper;

__CUDASHIM_API void **__cudaRegisterFatBinary(const cs_module_wrapper *wrapper);
__CUDASHIM_API void __cudaRegisterFatBinaryEnd(void **module);
__CUDASHIM_API void __cudaUnregisterFatBinary(void **module);

/* Takes what the object got from cudaGetErrorName(cudaSuccess). */
__CUDASHIM_API void
__cudashim_link_with_the_libcudart_of_cudashim_not_of_nvidia(const char *success);

/* The compiler passes more arguments than these. The module's own tables hold what they say. */
__CUDASHIM_API int __cudaRegisterFunction(void **module, const void *stub, const char *name);
__CUDASHIM_API void __cudaRegisterVar(void **module, const void *shadow, const char *name);

__CUDASHIM_API unsigned __cudaPushCallConfiguration_ptsz(dim3 grid, dim3 block, size_t sharedBytes,
                                                         cudaStream_t stream);
__CUDASHIM_API cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *sharedBytes,
                                                      cudaStream_t *stream);

#endif
