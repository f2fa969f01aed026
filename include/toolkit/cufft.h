/* cuFFT. Link with -lcufft. */
#ifndef _CUFFT_H_
#define _CUFFT_H_

#include <cuComplex.h>
#include <cuda_runtime.h>
#include <library_types.h>

#define CUFFT_VER_MAJOR 11
#define CUFFT_VER_MINOR 2
#define CUFFT_VER_PATCH 0
#define CUFFT_VERSION (CUFFT_VER_MAJOR * 1000 + CUFFT_VER_MINOR * 100 + CUFFT_VER_PATCH)
#define CUFFTAPI

typedef enum cufftResult_t {
  CUFFT_SUCCESS,
  CUFFT_INVALID_PLAN,
  CUFFT_ALLOC_FAILED,
  CUFFT_INVALID_TYPE,
  CUFFT_INVALID_VALUE,
  CUFFT_INTERNAL_ERROR,
  CUFFT_EXEC_FAILED,
  CUFFT_SETUP_FAILED,
  CUFFT_INVALID_SIZE,
  CUFFT_UNALIGNED_DATA,
  CUFFT_INCOMPLETE_PARAMETER_LIST,
  CUFFT_INVALID_DEVICE,
  CUFFT_PARSE_ERROR,
  CUFFT_NO_WORKSPACE,
  CUFFT_NOT_IMPLEMENTED,
  CUFFT_LICENSE_ERROR,
  CUFFT_NOT_SUPPORTED,
  CUFFT_MISSING_DEPENDENCY,
  CUFFT_NVRTC_FAILURE,
  CUFFT_NVJITLINK_FAILURE,
  CUFFT_NVSHMEM_FAILURE
} cufftResult;

typedef enum cufftType_t {
  CUFFT_C2C = 0x29,
  CUFFT_R2C = 0x2a,
  CUFFT_C2R = 0x2c,
  CUFFT_Z2Z = 0x69,
  CUFFT_D2Z = 0x6a,
  CUFFT_Z2D = 0x6c
} cufftType;

#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1
#define CUFFT_PLAN_NULL (-1)

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

#define __CUDASHIM_FFT __CUDASHIM_API cufftResult
__CUDASHIM_FFT cufftGetVersion(int *version);
__CUDASHIM_FFT cufftGetProperty(libraryPropertyType type, int *value);

__CUDASHIM_FFT cufftPlan1d(cufftHandle *handle, int nx, cufftType type, int batch);
__CUDASHIM_FFT cufftPlan2d(cufftHandle *handle, int nx, int ny, cufftType type);
__CUDASHIM_FFT cufftPlan3d(cufftHandle *handle, int nx, int ny, int nz, cufftType type);
__CUDASHIM_FFT cufftPlanMany(cufftHandle *handle, int rank, int *n, int *inembed, int istride,
                             int idist, int *onembed, int ostride, int odist, cufftType type,
                             int batch);

__CUDASHIM_FFT cufftCreate(cufftHandle *handle);
__CUDASHIM_FFT cufftMakePlan1d(cufftHandle handle, int nx, cufftType type, int batch,
                               size_t *workSize);
__CUDASHIM_FFT cufftMakePlan2d(cufftHandle handle, int nx, int ny, cufftType type,
                               size_t *workSize);
__CUDASHIM_FFT cufftMakePlan3d(cufftHandle handle, int nx, int ny, int nz, cufftType type,
                               size_t *workSize);
__CUDASHIM_FFT cufftMakePlanMany(cufftHandle handle, int rank, int *n, int *inembed, int istride,
                                 int idist, int *onembed, int ostride, int odist, cufftType type,
                                 int batch, size_t *workSize);
__CUDASHIM_FFT cufftMakePlanMany64(cufftHandle handle, int rank, long long *n, long long *inembed,
                                   long long istride, long long idist, long long *onembed,
                                   long long ostride, long long odist, cufftType type,
                                   long long batch, size_t *workSize);
__CUDASHIM_FFT cufftSetStream(cufftHandle handle, cudaStream_t stream);
__CUDASHIM_FFT cufftDestroy(cufftHandle handle);

/* A plan finds its own scratch memory, so the work area that it asks of the caller is 0 bytes. */
__CUDASHIM_FFT cufftEstimate1d(int nx, cufftType type, int batch, size_t *workSize);
__CUDASHIM_FFT cufftEstimate2d(int nx, int ny, cufftType type, size_t *workSize);
__CUDASHIM_FFT cufftEstimate3d(int nx, int ny, int nz, cufftType type, size_t *workSize);
__CUDASHIM_FFT cufftEstimateMany(int rank, int *n, int *inembed, int istride, int idist,
                                 int *onembed, int ostride, int odist, cufftType type, int batch,
                                 size_t *workSize);
__CUDASHIM_FFT cufftGetSize1d(cufftHandle handle, int nx, cufftType type, int batch,
                              size_t *workSize);
__CUDASHIM_FFT cufftGetSize2d(cufftHandle handle, int nx, int ny, cufftType type, size_t *workSize);
__CUDASHIM_FFT cufftGetSize3d(cufftHandle handle, int nx, int ny, int nz, cufftType type,
                              size_t *workSize);
__CUDASHIM_FFT cufftGetSizeMany(cufftHandle handle, int rank, int *n, int *inembed, int istride,
                                int idist, int *onembed, int ostride, int odist, cufftType type,
                                int batch, size_t *workSize);
__CUDASHIM_FFT cufftGetSizeMany64(cufftHandle handle, int rank, long long *n, long long *inembed,
                                  long long istride, long long idist, long long *onembed,
                                  long long ostride, long long odist, cufftType type,
                                  long long batch, size_t *workSize);
__CUDASHIM_FFT cufftGetSize(cufftHandle handle, size_t *workSize);
__CUDASHIM_FFT cufftSetAutoAllocation(cufftHandle handle, int automatic);
__CUDASHIM_FFT cufftSetWorkArea(cufftHandle handle, void *workArea);

__CUDASHIM_FFT cufftExecC2C(cufftHandle handle, cufftComplex *in, cufftComplex *out, int direction);
__CUDASHIM_FFT cufftExecR2C(cufftHandle handle, cufftReal *in, cufftComplex *out);
__CUDASHIM_FFT cufftExecC2R(cufftHandle handle, cufftComplex *in, cufftReal *out);
__CUDASHIM_FFT cufftExecZ2Z(cufftHandle handle, cufftDoubleComplex *in, cufftDoubleComplex *out,
                            int direction);
__CUDASHIM_FFT cufftExecD2Z(cufftHandle handle, cufftDoubleReal *in, cufftDoubleComplex *out);
__CUDASHIM_FFT cufftExecZ2D(cufftHandle handle, cufftDoubleComplex *in, cufftDoubleReal *out);

#endif
