/* A module in use: its kernels by name, and its variables on each device. */
#ifndef CUDASHIM_CORE_MODULE_H
#define CUDASHIM_CORE_MODULE_H

#include "kernel.h"

/* For bytes that lie in a loaded object. They are checked when they are first needed. Null when
 * memory runs out. */
cs_module *cs_module_embedded(const void *bytes);
/* Takes a copy, and checks it now. At most `size` bytes are read. */
cudaError_t cs_module_load(const void *bytes, size_t size, cs_module **result,
                           char problem[CS_PROBLEM_SIZE]);
/* Waits for the devices that it was used on. */
void cs_module_destroy(cs_module *module);

/* Fails, and says why the first time, unless the module is sound. */
cudaError_t cs_module_check(cs_module *module);
/* Of a module that has passed the check. */
const cs_image *cs_module_image(const cs_module *module);

/* Both give cudaErrorSymbolNotFound for a name that is not there. The module keeps the kernel,
 * whose handle is the first that was given, or else the kernel's own address. */
cudaError_t cs_module_find_kernel(cs_module *module, const char *name, const void *handle,
                                  cs_kernel **kernel);
cudaError_t cs_module_find_variable(cs_module *module, cs_device *device, const char *name,
                                    void **pointer, size_t *size);
/* Its variables' allocation on a device, set to their initial values at the first call. */
cudaError_t cs_module_variables(cs_module *module, cs_device *device, void **pointer);

/* If the variable is __managed__, gives the host's copy its initial value and keeps it mirrored. */
void cs_module_add_shadow(cs_module *module, void *host, const char *name);
void cs_module_drop_shadows(cs_module *module);

void cs_modules_reset(cs_device *device);

#endif
