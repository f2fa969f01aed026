/* The modules, kernels and variables that a program's objects register as they are loaded. */
#ifndef CUDASHIM_CORE_REGISTRY_H
#define CUDASHIM_CORE_REGISTRY_H

#include "module.h"

typedef struct cs_registration cs_registration;

/* These cannot report failure, so what could not be registered is simply not found later. Objects
 * that pass the same `identity` share one module. */
cs_registration *cs_register_module(const void *identity, const void *bytes);
void cs_register_name(cs_registration *owner, const void *host, const char *name, bool is_kernel);
void cs_register_end(cs_registration *owner);
void cs_unregister_module(cs_registration *owner);

/* For a module that the driver API has loaded. Unloading destroys it, and its names, at once. */
cs_registration *cs_register_loaded(cs_module *module);
void cs_unregister_loaded(cs_registration *owner);

cudaError_t cs_registry_kernel(const void *stub, cs_kernel **kernel);
/* A variable's memory on the current device. */
cudaError_t cs_registry_variable(const void *symbol, void **pointer, size_t *size);
/* Gives a managed variable its mirror on a device. */
cudaError_t cs_registry_load_variable(cs_device *device, const void *symbol);

#endif
