/* What texture and surface references are bound to, on each device. */
#ifndef CUDASHIM_CORE_BINDINGS_H
#define CUDASHIM_CORE_BINDINGS_H

#include "src/core/base/log.h"

/* `reference` is the host's variable: a textureReference if `texture`, else a surfaceReference. */
void cs_reference_register(const void *module, const void *reference, bool texture);
cudaError_t cs_reference_check(const void *reference, bool texture);
cudaError_t cs_bind(const void *reference, bool texture, const cudaResourceDesc *resource);
void cs_unbind(const void *reference);
bool cs_is_bound(const void *reference);

/* Called before a launch, with no lock held: CUDA reads a texture reference's settings then. */
cudaError_t cs_textures_refresh(void);

/* The device has been reset. */
void cs_bindings_forget(int device);
/* The module's references are about to go, perhaps with the library that holds them. */
void cs_references_unregister(const void *module);

#endif
