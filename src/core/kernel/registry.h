/* The modules, kernels and variables that a program's objects register as they are loaded. */
#ifndef CUDASHIM_CORE_REGISTRY_H
#define CUDASHIM_CORE_REGISTRY_H

#include "kernel.h"

/* These cannot report failure, so what could not be registered is simply not found later. Objects
 * that pass the same `identity` share one module. */
cs_module *cs_register_module(const void *identity, const void *bytes);
void cs_register_name(cs_module *module, const void *host, const char *name, bool is_kernel);
void cs_register_end(cs_module *module);
void cs_unregister_module(cs_module *module);

cudaError_t cs_registry_kernel(const void *stub, cs_kernel **kernel);
/* A variable's memory on the current device. */
cudaError_t cs_registry_variable(const void *symbol, void **pointer, size_t *size);
/* Gives a managed variable its mirror on a device. */
cudaError_t cs_registry_load_variable(cs_device *device, const void *symbol);
void cs_registry_reset(cs_device *device);

const cs_image *cs_module_image(const cs_module *module);
/* Its variables' allocation on a device, set to their initial values at the first call. */
cudaError_t cs_module_variables(cs_module *module, cs_device *device, void **pointer);

#endif
