/* Of cuFFT's extended interface, the plans whose types are arguments. There are no callbacks, no
 * half precision and no plans over several devices. */
#ifndef _CUFFTXT_H_
#define _CUFFTXT_H_

#include <cufft.h>

__CUDASHIM_FFT cufftXtMakePlanMany(cufftHandle handle, int rank, long long *n, long long *inembed,
                                   long long istride, long long idist, cudaDataType inputType,
                                   long long *onembed, long long ostride, long long odist,
                                   cudaDataType outputType, long long batch, size_t *workSize,
                                   cudaDataType executionType);
__CUDASHIM_FFT cufftXtExec(cufftHandle handle, void *in, void *out, int direction);

#endif
