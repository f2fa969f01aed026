/* The launches of CUDA 3 and older, whose settings are first stored in the function. */
#include "driver.h"

#include <stdlib.h>

enum { MAX_BYTES = 4096 };

typedef struct cs_old_launch {
  dim3 block;
  unsigned shared;
  size_t size;
  _Alignas(16) char arguments[MAX_BYTES];
} settings;

/* The body of a function that does `work` with the settings `it`, if its arguments are `valid`. */
#define WITH_SETTINGS(valid, work)                                                                 \
  __extension__({                                                                                  \
    settings *it = NULL;                                                                           \
    CUresult result = (valid) ? settings_of(function, &it) : CUDA_ERROR_INVALID_VALUE;             \
    if (!result)                                                                                   \
      (work);                                                                                      \
    result;                                                                                        \
  })

static CUresult settings_of(CUfunction function, settings **result) {
  CUmodule module;
  if (cuFuncGetModule(&module, function))
    return CUDA_ERROR_INVALID_HANDLE;
  cs_symbol *symbol = (cs_symbol *)function;
  if (!symbol->launch)
    symbol->launch = calloc(1, sizeof *symbol->launch);
  return (*result = symbol->launch) ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuFuncSetBlockShape(CUfunction function, int x, int y, int z) {
  return WITH_SETTINGS(x > 0 && y > 0 && z > 0, it->block = ((dim3){x, y, z}));
}

CUresult cuFuncSetSharedSize(CUfunction function, unsigned bytes) {
  return WITH_SETTINGS(true, it->shared = bytes);
}

CUresult cuParamSetSize(CUfunction function, unsigned bytes) {
  return WITH_SETTINGS(bytes <= MAX_BYTES, it->size = bytes);
}

CUresult cuParamSetv(CUfunction function, int offset, void *value, unsigned bytes) {
  return WITH_SETTINGS(value && offset >= 0 && (size_t)offset + bytes <= MAX_BYTES,
                       memcpy(it->arguments + offset, value, bytes));
}

CUresult cuParamSeti(CUfunction function, int offset, unsigned value) {
  return cuParamSetv(function, offset, &value, sizeof value);
}

CUresult cuParamSetf(CUfunction function, int offset, float value) {
  return cuParamSetv(function, offset, &value, sizeof value);
}

/* Every kernel of a module already sees its references. */
CUresult cuParamSetTexRef(CUfunction function, int unit, CUtexref reference) {
  return WITH_SETTINGS(unit == CU_PARAM_TR_DEFAULT && reference, (void)it);
}

CUresult cuLaunchGridAsync(CUfunction function, int width, int height, CUstream stream) {
  settings *it;
  CUresult result = settings_of(function, &it);
  if (result)
    return result;
  void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, it->arguments, CU_LAUNCH_PARAM_BUFFER_SIZE,
                   &it->size, CU_LAUNCH_PARAM_END};
  return cuLaunchKernel(function, width, height, 1, it->block.x, it->block.y, it->block.z,
                        it->shared, stream, NULL, extra);
}

CUresult cuLaunchGrid(CUfunction function, int width, int height) {
  return cuLaunchGridAsync(function, width, height, NULL);
}

CUresult cuLaunch(CUfunction function) { return cuLaunchGrid(function, 1, 1); }
