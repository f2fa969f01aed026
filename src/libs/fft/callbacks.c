/* A callback is a pass of its own, between the user's data and a dense temporary that the transform
 * reads or writes in its place. cudashim/fft_callbacks.h has the kernels. */
#include "plan.h"

#include "../common/support.h"

enum { MOST_SHARED_BYTES = 16 << 10 }; /* cuFFT's limit */

/* The plan's callback of that type, if the type suits the plan. */
static cufftResult find(cufftHandle handle, cufftXtCallbackType type, cs_callback **callback) {
  cs_plan *plan = cs_plan_of(handle);
  if (!plan || !plan->type)
    return CUFFT_INVALID_PLAN;
  const bool store = type >= CUFFT_CB_ST_COMPLEX, real = (store ? plan->out : plan->in).parts == 1;
  *callback = store ? &plan->store : &plan->load;
  return type == 4u * store + 2u * real + cs_is_wide(plan) ? CUFFT_SUCCESS : CUFFT_INVALID_TYPE;
}

cufftResult cudashimFftSetCallback(cufftHandle handle, void **routines, cufftXtCallbackType type,
                                   void **infos, const void *kernel) {
  cs_callback *callback;
  const cufftResult result = find(handle, type, &callback);
  if (result || !routines || !*routines || !kernel)
    return result ? result : CUFFT_INVALID_VALUE;
  callback->kernel = kernel, callback->routine = *routines, callback->info = infos ? *infos : NULL;
  return CUFFT_SUCCESS;
}

cufftResult cufftXtClearCallback(cufftHandle handle, cufftXtCallbackType type) {
  cs_callback *callback;
  const cufftResult result = find(handle, type, &callback);
  if (!result)
    *callback = (cs_callback){0};
  return result;
}

cufftResult cufftXtSetCallbackSharedSize(cufftHandle handle, cufftXtCallbackType type,
                                         size_t bytes) {
  cs_callback *callback;
  const cufftResult result = find(handle, type, &callback);
  if (result || bytes > MOST_SHARED_BYTES)
    return result ? result : CUFFT_ALLOC_FAILED;
  callback->shared_bytes = bytes;
  return CUFFT_SUCCESS;
}

cufftResult cs_call_back(const cs_callback *callback, const cs_layout *layout, void *data,
                         void *dense, cudaStream_t stream) {
  cudashimFftPass pass = {.data = data,
                          .dense = dense,
                          .routine = callback->routine,
                          .info = callback->info,
                          .sharedBytes = callback->shared_bytes};
  for (int axis = 0; axis < CS_AXES; axis++)
    pass.size[axis] = layout->size[axis], pass.step[axis] = layout->step[axis];
  const dim3 block = cs_block_over(layout);
  return cudaLaunchKernel(callback->kernel, cs_grid_over(layout, block), block, (void *[]){&pass},
                          pass.sharedBytes, stream)
             ? CUFFT_EXEC_FAILED
             : CUFFT_SUCCESS;
}
