/* Modules and libraries. A library is a module that no context owns, and its kernels are its
 * functions. Each function is registered as a host stub would be, so the runtime takes it too. */
#include "driver.h"
#include "src/core/kernel/registry.h"

#include <stdio.h>
#include <stdlib.h>
#include <utlist.h>

struct CUmod_st {
  cs_module *code;
  cs_registration *names;
  cs_symbol *symbols;
  CUmodule self;
  UT_hash_handle hh;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static CUmodule loaded;

/* With the lock held. */
static cudaError_t check(CUmodule module) {
  CUmodule found;
  HASH_FIND_PTR(loaded, &module, found);
  return found ? cudaSuccess : cs_refuse(cudaErrorInvalidResourceHandle, "that is not a module");
}

static cudaError_t check_loaded(CUmodule module) {
  pthread_mutex_lock(&lock);
  cudaError_t error = check(module);
  pthread_mutex_unlock(&lock);
  return error;
}

static cudaError_t load(void *result, const void *image, const char *path, cs_jit_options options) {
  if (!result || (!image && !path))
    return cudaErrorInvalidValue;
  cs_module *code;
  cudaError_t error = cs_load_image(image, path, options, &code);
  if (error)
    return error;
  CUmodule module = malloc(sizeof *module);
  cs_registration *names = module ? cs_register_loaded(code) : NULL;
  if (!names) {
    free(module);
    cs_module_destroy(code);
    return cudaErrorMemoryAllocation;
  }
  *module = (struct CUmod_st){code, names, .self = module};
  pthread_mutex_lock(&lock);
  HASH_ADD_PTR(loaded, self, module);
  pthread_mutex_unlock(&lock);
  *(CUmodule *)result = module;
  return cudaSuccess;
}

cudaError_t cs_module_unload(CUmodule module) {
  pthread_mutex_lock(&lock);
  cudaError_t error = check(module);
  if (!error)
    HASH_DEL(loaded, module);
  pthread_mutex_unlock(&lock);
  if (error)
    return error;
  cs_references_drop(module);
  cs_unregister_loaded(module->names);
  for (cs_symbol *gone; (gone = module->symbols); free(gone)) {
    module->symbols = gone->next;
    free(gone->launch);
  }
  free(module);
  return cudaSuccess;
}

CUmodule cs_module_of(const cs_kernel *kernel) {
  pthread_mutex_lock(&lock);
  CUmodule module = loaded;
  while (module && module->code != kernel->module)
    module = module->hh.next;
  pthread_mutex_unlock(&lock);
  return module;
}

/* The image's own copy of a name, or null. clang mangles a static variable's, and nvcc does not. */
static const char *name_in(const cs_image *image, const char *name, bool is_kernel) {
  uint32_t index;
  cs_module_variable variable;
  char mangled[256];
  snprintf(mangled, sizeof mangled, "_ZL%zu%s", strlen(name), name);
  if (is_kernel && cs_image_find_kernel(image, name, &index))
    return cs_image_string(image, cs_image_kernel(image, index).name);
  if (!is_kernel && (cs_image_find_variable(image, name, &variable) ||
                     cs_image_find_variable(image, mangled, &variable)))
    return cs_image_string(image, variable.name);
  return NULL;
}

static cudaError_t find_symbol(CUmodule module, const char *name, bool is_kernel, size_t size,
                               cs_symbol **symbol) {
  name = name_in(cs_module_image(module->code), name, is_kernel);
  if (!name)
    return cs_refuse(cudaErrorSymbolNotFound, "the module has no such name");
  LL_SEARCH_SCALAR(module->symbols, *symbol, name, name);
  if (*symbol)
    return cudaSuccess;
  *symbol = calloc(1, size);
  if (!*symbol)
    return cudaErrorMemoryAllocation;
  **symbol = (cs_symbol){.next = module->symbols, .module = module, .name = name};
  module->symbols = *symbol;
  cs_register_name(module->names, *symbol, name, is_kernel);
  return cudaSuccess;
}

cudaError_t cs_module_symbol(CUmodule module, const char *name, bool is_kernel, size_t size,
                             void *symbol) {
  if (!symbol || !name)
    return cudaErrorInvalidValue;
  pthread_mutex_lock(&lock);
  cudaError_t error = check(module) ?: find_symbol(module, name, is_kernel, size, symbol);
  pthread_mutex_unlock(&lock);
  return error;
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count,
                            CUjit_option *options, void **values) {
  return CS_IN_CONTEXT(
      cs_own(load((void *)module, image, NULL, (cs_jit_options){count, options, values}),
             CS_OWNED_MODULE, (void *)module));
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  return cuModuleLoadDataEx(module, image, 0, NULL, NULL);
}
CS_SAME_AS(cuModuleLoadFatBinary, cuModuleLoadData);

CUresult cuModuleLoad(CUmodule *module, const char *path) {
  return CS_IN_CONTEXT(cs_own(load((void *)module, NULL, path, (cs_jit_options){0}),
                              CS_OWNED_MODULE, (void *)module));
}

CUresult cuModuleUnload(CUmodule module) {
  return CS_DRIVER(cs_destroy_owned(CS_OWNED_MODULE, module));
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode *mode) {
  return CS_DRIVER(CS_GIVE(mode, CU_MODULE_LAZY_LOADING));
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  return CS_DRIVER(cs_module_symbol(module, name, true, sizeof(cs_symbol), (void *)function));
}

/* Twins are the runtime's own. */
static unsigned count_functions(const cs_image *image) {
  unsigned count = 0;
  for (uint32_t i = 0; i < image->header.kernels.count; i++)
    count += !(cs_image_kernel(image, i).flags & CS_KERNEL_TWIN);
  return count;
}

CUresult cuModuleGetFunctionCount(unsigned *count, CUmodule module) {
  return CS_DRIVER(check_loaded(module)
                       ?: CS_GIVE(count, count_functions(cs_module_image(module->code))));
}

CUresult cuModuleEnumerateFunctions(CUfunction *functions, unsigned count, CUmodule module) {
  unsigned all = 0;
  CUresult result = functions ? cuModuleGetFunctionCount(&all, module) : CUDA_ERROR_INVALID_VALUE;
  for (unsigned i = 0, given = 0; !result && given < count && given < all; i++) {
    const cs_image *image = cs_module_image(module->code);
    cs_module_kernel record = cs_image_kernel(image, i);
    if (!(record.flags & CS_KERNEL_TWIN))
      result =
          cuModuleGetFunction(&functions[given++], module, cs_image_string(image, record.name));
  }
  return result;
}

static cudaError_t get_global(CUdeviceptr *pointer, size_t *size, CUmodule module,
                              const char *name) {
  cs_device *device;
  void *address;
  size_t bytes;
  if (!name || (!pointer && !size))
    return cudaErrorInvalidValue;
  cudaError_t error = check_loaded(module) ?: cs_device_current(&device);
  if (!error)
    error = cs_module_find_variable(module->code, device,
                                    name_in(cs_module_image(module->code), name, false) ?: name,
                                    &address, &bytes);
  if (!error && pointer)
    *pointer = (CUdeviceptr)address;
  if (!error && size)
    *size = bytes;
  return error;
}

CUresult cuModuleGetGlobal_v2(CUdeviceptr *pointer, size_t *size, CUmodule module,
                              const char *name) {
  return CS_IN_CONTEXT(get_global(pointer, size, module, name));
}

/* The hints say that the caller keeps its image, or has a table for unified functions. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */
CUresult cuLibraryLoadData(CUlibrary *library, const void *image, CUjit_option *options,
                           void **values, unsigned count, CUlibraryOption *hints, void **hintValues,
                           unsigned hintCount) {
  return CS_DRIVER(load((void *)library, image, NULL, (cs_jit_options){count, options, values}));
}

CUresult cuLibraryLoadFromFile(CUlibrary *library, const char *path, CUjit_option *options,
                               void **values, unsigned count, CUlibraryOption *hints,
                               void **hintValues, unsigned hintCount) {
  return CS_DRIVER(load((void *)library, NULL, path, (cs_jit_options){count, options, values}));
}
/* NOLINTEND(misc-unused-parameters) */

CUresult cuLibraryUnload(CUlibrary library) { return cuModuleUnload((CUmodule)library); }

CUresult cuLibraryGetKernel(CUkernel *kernel, CUlibrary library, const char *name) {
  return cuModuleGetFunction((CUfunction *)kernel, (CUmodule)library, name);
}

CUresult cuLibraryGetKernelCount(unsigned *count, CUlibrary library) {
  return cuModuleGetFunctionCount(count, (CUmodule)library);
}

CUresult cuLibraryEnumerateKernels(CUkernel *kernels, unsigned count, CUlibrary library) {
  return cuModuleEnumerateFunctions((CUfunction *)kernels, count, (CUmodule)library);
}

CUresult cuLibraryGetModule(CUmodule *module, CUlibrary library) {
  return CS_DRIVER(check_loaded((CUmodule)library) ?: CS_GIVE(module, (CUmodule)library));
}

CUresult cuLibraryGetGlobal(CUdeviceptr *pointer, size_t *size, CUlibrary library,
                            const char *name) {
  return cuModuleGetGlobal_v2(pointer, size, (CUmodule)library, name);
}
CS_SAME_AS(cuLibraryGetManaged, cuLibraryGetGlobal);
