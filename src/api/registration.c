/* What host objects call when they are loaded, and for each <<<...>>>. */
#include "registration.h"

#include "api.h"
#include "src/core/kernel/bindings.h"
#include "src/core/kernel/registry.h"

void **__cudaRegisterFatBinary(const cs_module_wrapper *wrapper) {
  return (void **)cs_register_module(wrapper, wrapper->module);
}

void __cudaRegisterFatBinaryEnd(void **module) { cs_register_end((cs_registration *)module); }

void __cudaUnregisterFatBinary(void **module) {
  cs_references_unregister(module);
  cs_unregister_module((cs_registration *)module);
}

int __cudaRegisterFunction(void **module, const void *stub, const char *name) {
  cs_register_name((cs_registration *)module, stub, name, true);
  return 0;
}

void __cudaRegisterVar(void **module, const void *shadow, const char *name) {
  cs_register_name((cs_registration *)module, shadow, name, false);
}

/* A launch's arguments are evaluated between its push and its pop, and may launch kernels too. They
 * may also throw, and then there is no pop. So this is a ring, in which such leftovers do no harm.
 */
enum { MAX_NESTING = 16 };

typedef struct {
  dim3 grid, block;
  size_t shared_bytes;
  cudaStream_t stream;
  bool pending;
} configuration;

static _Thread_local configuration configurations[MAX_NESTING];
static _Thread_local unsigned depth;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes,
                                     cudaStream_t stream) {
  configurations[depth++ % MAX_NESTING] = (configuration){grid, block, sharedBytes, stream, true};
  return 0;
}

unsigned __cudaPushCallConfiguration_ptsz(dim3 grid, dim3 block, size_t sharedBytes,
                                          cudaStream_t stream) {
  return __cudaPushCallConfiguration(grid, block, sharedBytes,
                                     stream ? stream : cudaStreamPerThread);
}

/* The stub goes on to launch whatever this gives it. With nothing pushed, that is an empty grid. */
cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *sharedBytes,
                                       cudaStream_t *stream) {
  configuration *slot = &configurations[--depth % MAX_NESTING], top = *slot;
  *slot = (configuration){0};
  *grid = top.grid;
  *block = top.block;
  *sharedBytes = top.shared_bytes;
  *stream = top.stream;
  return top.pending ? cudaSuccess : CS_RESULT(cudaErrorMissingConfiguration);
}
