/* cuBLAS. A routine's plain name is a second name for its _v2 symbol, because the plain symbol
 * belongs to the legacy interface in cublas.h. */
#ifndef CUBLAS_V2_H_
#define CUBLAS_V2_H_

#ifdef CUBLAS_H_
#error "cublas_v2.h and cublas.h cannot be used in one file"
#endif

#include <cublas_api.h>

#define cublasCreate cublasCreate_v2
#define cublasDestroy cublasDestroy_v2
#define cublasGetVersion cublasGetVersion_v2
#define cublasSetWorkspace cublasSetWorkspace_v2
#define cublasSetStream cublasSetStream_v2
#define cublasGetStream cublasGetStream_v2
#define cublasSetPointerMode cublasSetPointerMode_v2
#define cublasGetPointerMode cublasGetPointerMode_v2

#define _SYMBOL(name) __asm__(#name "_v2" _SUFFIX)
#define _ROUTINE(name, parameters, work)
#define _EXTENDED _ROUTINE
#define _SEARCH(name, parameters)
#define _V2(name, parameters, work)                                                                \
  __CUDASHIM_BLAS _SIZED(name)                                                                     \
  parameters _SYMBOL(name);
#include <cudashim/blas/sizes.def>
#undef _SYMBOL
#undef _ROUTINE
#undef _EXTENDED
#undef _SEARCH
#undef _V2

#endif
