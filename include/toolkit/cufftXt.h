/* Of cuFFT's extended interface, the plans whose types are arguments, and callbacks through
 * pointers. There is no half precision, and no plan over several devices. */
#ifndef _CUFFTXT_H_
#define _CUFFTXT_H_

#include <cufft.h>

__CUDASHIM_FFT cufftXtMakePlanMany(cufftHandle handle, int rank, long long *n, long long *inembed,
                                   long long istride, long long idist, cudaDataType inputType,
                                   long long *onembed, long long ostride, long long odist,
                                   cudaDataType outputType, long long batch, size_t *workSize,
                                   cudaDataType executionType);
__CUDASHIM_FFT cufftXtGetSizeMany(cufftHandle handle, int rank, long long *n, long long *inembed,
                                  long long istride, long long idist, cudaDataType inputType,
                                  long long *onembed, long long ostride, long long odist,
                                  cudaDataType outputType, long long batch, size_t *workSize,
                                  cudaDataType executionType);
__CUDASHIM_FFT cufftXtSetWorkArea(cufftHandle handle, void **workAreas);
__CUDASHIM_FFT cufftXtExec(cufftHandle handle, void *in, void *out, int direction);

/* These are for plans over several devices, and give CUFFT_NOT_SUPPORTED. */
typedef struct cudaLibXtDesc_t cudaLibXtDesc;
typedef enum cufftXtCopyType_t {
  CUFFT_COPY_HOST_TO_DEVICE,
  CUFFT_COPY_DEVICE_TO_HOST,
  CUFFT_COPY_DEVICE_TO_DEVICE,
  CUFFT_COPY_UNDEFINED
} cufftXtCopyType;
__CUDASHIM_FFT cufftXtSetGPUs(cufftHandle handle, int count, int *devices);
__CUDASHIM_FFT cufftXtMemcpy(cufftHandle handle, void *to, void *from, cufftXtCopyType type);
__CUDASHIM_FFT cufftXtExecDescriptorC2C(cufftHandle handle, cudaLibXtDesc *in, cudaLibXtDesc *out,
                                        int direction);
__CUDASHIM_FFT cufftXtExecDescriptorZ2Z(cufftHandle handle, cudaLibXtDesc *in, cudaLibXtDesc *out,
                                        int direction);

typedef enum cufftXtCallbackType_t {
  CUFFT_CB_LD_COMPLEX,
  CUFFT_CB_LD_COMPLEX_DOUBLE,
  CUFFT_CB_LD_REAL,
  CUFFT_CB_LD_REAL_DOUBLE,
  CUFFT_CB_ST_COMPLEX,
  CUFFT_CB_ST_COMPLEX_DOUBLE,
  CUFFT_CB_ST_REAL,
  CUFFT_CB_ST_REAL_DOUBLE,
  CUFFT_CB_UNDEFINED
} cufftXtCallbackType;

#define __CUDASHIM_FFT_CALLBACKS(letter, Value)                                                    \
  typedef Value (*cufftCallbackLoad##letter)(void *data, size_t offset, void *info, void *shared); \
  typedef void (*cufftCallbackStore##letter)(void *data, size_t offset, Value element, void *info, \
                                             void *shared)
__CUDASHIM_FFT_CALLBACKS(C, cufftComplex);
__CUDASHIM_FFT_CALLBACKS(Z, cufftDoubleComplex);
__CUDASHIM_FFT_CALLBACKS(R, cufftReal);
__CUDASHIM_FFT_CALLBACKS(D, cufftDoubleReal);
#undef __CUDASHIM_FFT_CALLBACKS

__CUDASHIM_FFT cufftXtClearCallback(cufftHandle handle, cufftXtCallbackType type);
__CUDASHIM_FFT cufftXtSetCallbackSharedSize(cufftHandle handle, cufftXtCallbackType type,
                                            size_t bytes);

/* cufftXtSetCallback */
#include <cudashim/fft_callbacks.h>

#endif
