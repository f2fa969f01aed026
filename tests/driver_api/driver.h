/* What these programs share. They build against NVIDIA's toolkit too. */
#include "../support/expect.h"

#include <cuda.h>
#include <string.h>

static inline void enter_context(void) {
  CUcontext context;
  CK(cuInit(0));
  CK(cuDevicePrimaryCtxRetain(&context, 0));
  CK(cuCtxPushCurrent(context));
}

static inline CUfunction function_in(CUmodule module, const char *name) {
  CUfunction function;
  CK(cuModuleGetFunction(&function, module, name));
  return function;
}

static inline CUdeviceptr upload(const void *bytes, size_t size) {
  CUdeviceptr pointer;
  CK(cuMemAlloc(&pointer, size));
  CK(cuMemcpyHtoD(pointer, bytes, size));
  return pointer;
}

static inline int word_at(CUdeviceptr pointer) {
  int word;
  CK(cuMemcpyDtoH(&word, pointer, sizeof word));
  return word;
}

#define LAUNCH(function, threads, ...)                                                             \
  CK(cuLaunchKernel(function, 1, 1, 1, threads, 1, 1, 64, NULL, (void *[]){__VA_ARGS__}, NULL))
