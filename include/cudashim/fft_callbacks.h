/* Part of <cufftXt.h>: how cuFFT calls a program's callbacks. A pointer to a device function means
 * something only in its own module, so the kernels that call one are compiled into the program, and
 * cufftXtSetCallback hands the library the right one. As in cuFFT, that needs relocatable device
 * code. */
#ifndef CUDASHIM_FFT_CALLBACKS_H
#define CUDASHIM_FFT_CALLBACKS_H

/* The one argument of such a kernel. It takes each element of `dense` from a load callback, or
 * gives it to a store callback. The axes are the batch and three dimensions, slowest first. */
typedef struct cudashimFftPass {
  unsigned long long size[4], step[4];
  void *data, *dense, *routine, *info;
  size_t sharedBytes;
} cudashimFftPass;

__CUDASHIM_FFT cudashimFftSetCallback(cufftHandle handle, void **routines, cufftXtCallbackType type,
                                      void **infos, const void *kernel);

#if defined(__CUDACC__) && defined(__CUDACC_RDC__)
template <class Value, bool store> __global__ void __cudashim_fft_pass(cudashimFftPass pass) {
  extern __shared__ double2 __cudashim_fft_shared[];
  void *shared = pass.sharedBytes ? __cudashim_fft_shared : nullptr;
  const size_t rows = pass.size[0] * pass.size[1] * pass.size[2];
  for (size_t row = blockIdx.y * blockDim.y + threadIdx.y; row < rows;
       row += gridDim.y * blockDim.y) {
    const size_t plane = row / pass.size[2], batch = plane / pass.size[1];
    const size_t start = batch * pass.step[0] + (plane - batch * pass.size[1]) * pass.step[1] +
                         (row - plane * pass.size[2]) * pass.step[2];
    Value *dense = static_cast<Value *>(pass.dense) + row * pass.size[3];
    for (size_t x = blockIdx.x * blockDim.x + threadIdx.x; x < pass.size[3];
         x += gridDim.x * blockDim.x) {
      const size_t offset = start + x * pass.step[3];
      if (store)
        reinterpret_cast<void (*)(void *, size_t, Value, void *, void *)>(pass.routine)(
            pass.data, offset, dense[x], pass.info, shared);
      else
        dense[x] = reinterpret_cast<Value (*)(void *, size_t, void *, void *)>(pass.routine)(
            pass.data, offset, pass.info, shared);
    }
  }
}

/* A template, so that only a file that calls it has the kernels. */
template <class Real = cufftReal>
cufftResult cufftXtSetCallback(cufftHandle handle, void **routines, cufftXtCallbackType type,
                               void **infos) {
  void (*const kernels[CUFFT_CB_UNDEFINED])(cudashimFftPass) = {
      __cudashim_fft_pass<cufftComplex, false>, __cudashim_fft_pass<cufftDoubleComplex, false>,
      __cudashim_fft_pass<Real, false>,         __cudashim_fft_pass<cufftDoubleReal, false>,
      __cudashim_fft_pass<cufftComplex, true>,  __cudashim_fft_pass<cufftDoubleComplex, true>,
      __cudashim_fft_pass<Real, true>,          __cudashim_fft_pass<cufftDoubleReal, true>};
  return cudashimFftSetCallback(handle, routines, type, infos,
                                (const void *)kernels[unsigned(type) % CUFFT_CB_UNDEFINED]);
}
#else
#ifdef __has_attribute
#if __has_attribute(error)
__attribute__((
    error("with cudashim, call cufftXtSetCallback from a .cu file compiled with -dc or -rdc=true")))
#endif
#endif
cufftResult
cufftXtSetCallback(cufftHandle handle, void **routines, cufftXtCallbackType type, void **infos);
#endif

#endif
