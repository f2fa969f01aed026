/* Plans over several devices are refused. The names exist because CuPy binds them as it loads. */
#include "plan.h"

#include "../common/support.h"

static cufftResult refuse(cufftHandle handle) {
  if (!cs_plan_of(handle))
    return CUFFT_INVALID_PLAN;
  cs_lib_explain("cuFFT: a plan over several devices is not supported");
  return CUFFT_NOT_SUPPORTED;
}

cufftResult cufftXtSetGPUs(cufftHandle handle, int count, int *devices) {
  (void)count, (void)devices;
  return refuse(handle);
}

cufftResult cufftXtMemcpy(cufftHandle handle, void *to, void *from, cufftXtCopyType type) {
  (void)to, (void)from, (void)type;
  return refuse(handle);
}

cufftResult cufftXtExecDescriptorC2C(cufftHandle handle, cudaLibXtDesc *in, cudaLibXtDesc *out,
                                     int direction) {
  (void)in, (void)out, (void)direction;
  return refuse(handle);
}

cufftResult cufftXtExecDescriptorZ2Z(cufftHandle handle, cudaLibXtDesc *in, cudaLibXtDesc *out,
                                     int direction) {
  return cufftXtExecDescriptorC2C(handle, in, out, direction);
}
