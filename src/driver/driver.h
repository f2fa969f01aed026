/* The driver API is a second face of the runtime. A function checks what the driver asks of its
 * caller, turns its arguments into the runtime's, and calls that. Errors are cudaError_t until they
 * are returned. */
#ifndef CUDASHIM_DRIVER_DRIVER_H
#define CUDASHIM_DRIVER_DRIVER_H

#include "src/api/api.h"

#define __CUDA_API_VERSION_INTERNAL
#include <cuda.h>

#define CS_INVALID_CONTEXT cudaErrorDeviceUninitialized

/* The body of a function that needs cuInit, and of one that needs a current context as well. */
#define CS_DRIVER(work) CS_DRIVER_CALL(false, work)
#define CS_IN_CONTEXT(work) CS_DRIVER_CALL(true, work)
/* The default streams are those of the current context. Any other has its own. */
#define CS_ON_STREAM(stream, work) CS_DRIVER_CALL(cs_is_default_stream(stream), work)
#define CS_DRIVER_CALL(needs_context, work)                                                        \
  __extension__({                                                                                  \
    cudaError_t refusal = cs_driver_enter(needs_context);                                          \
    cs_driver_leave(__func__, refusal ? refusal : (work));                                         \
  })
static inline bool cs_is_default_stream(CUstream stream) {
  return (uintptr_t)stream <= (uintptr_t)CU_STREAM_PER_THREAD;
}
cudaError_t cs_driver_enter(bool needs_context);
CUresult cs_driver_leave(const char *function, cudaError_t error);
extern atomic_bool cs_driver_started;

/* Stores a result, unless there is nowhere to put it. */
#define CS_GIVE(place, value) ((place) ? (*(place) = (value), cudaSuccess) : cudaErrorInvalidValue)

/* Another release's symbol for the same function. */
// NOLINTNEXTLINE(bugprone-macro-parentheses): the first parameter is a name to declare.
#define CS_SAME_AS(name, other) __CUDASHIM_API __typeof__(other) name __attribute__((alias(#other)))

/* contexts.c. All contexts of a device share its memory, streams and limits. */
CUcontext cs_context_current(void);
CUcontext cs_context_primary(int device);
cudaError_t cs_context_device(CUcontext context, int *device);
/* Follows what the runtime has done on this thread since the last call. */
void cs_context_catch_up(void);
cudaError_t cs_context_check_current(void);

/* owners.c: what is destroyed with a context. */
typedef enum {
  CS_OWNED_MEMORY,
  CS_OWNED_HOST_MEMORY,
  CS_OWNED_ARRAY,
  CS_OWNED_MIPMAP,
  CS_OWNED_STREAM,
  CS_OWNED_MODULE
} cs_owned_kind;
/* Unless there was an error, gives what `*handle` names to the current context. */
cudaError_t cs_own(cudaError_t error, cs_owned_kind kind, const void *place);
cudaError_t cs_destroy_owned(cs_owned_kind kind, void *handle);
void cs_destroy_all_owned(CUcontext context);
/* What the runtime made belongs to the device's primary context. */
CUcontext cs_owner_of(const void *handle, int device);

/* modules.c. A name that the program has looked up in a module; its address is the handle. */
typedef struct cs_symbol {
  textureReference host; /* what the runtime knows it by; only a texture's is ever read */
  bool is_reference;
  struct cs_old_launch *launch; /* what cuLaunchGrid uses, once any of it is set */
  struct cs_symbol *next;
  CUmodule module;
  const char *name;
} cs_symbol;
/* A new one is `size` zeroed bytes that start with the cs_symbol. */
cudaError_t cs_module_symbol(CUmodule module, const char *name, bool is_kernel, size_t size,
                             void *symbol);
cudaError_t cs_module_unload(CUmodule module);
/* Null if the kernel is not from a loaded module. */
CUmodule cs_module_of(const cs_kernel *kernel);

/* linking.c. Loads an image of any kind, and fills in the logs that the options name. */
typedef struct {
  unsigned count;
  const CUjit_option *names;
  void **values;
} cs_jit_options;
cudaError_t cs_load_image(const void *image, const char *path, cs_jit_options options,
                          cs_module **module);

/* kernels.c. A launch's arguments, from either kind of list. `*owned` is for the caller to free. */
cudaError_t cs_argument_list(CUfunction function, void ***arguments, void **extra, void ***owned);

/* copies.c */
cudaError_t cs_copy_from_driver(const CUDA_MEMCPY3D *copy, cudaMemcpy3DParms *result);
CUDA_MEMCPY3D cs_copy_to_driver(const cudaMemcpy3DParms *copy);

/* textures.c */
cudaChannelFormatDesc cs_channels(CUarray_format format, unsigned count);
cudaTextureReadMode cs_read_mode(unsigned flags, const cudaResourceDesc *resource);

/* references.c. Binds the texture references that have changed, as is due before a launch. */
cudaError_t cs_references_bind(void);
void cs_references_drop(CUmodule module);

#endif
