/* clang registers a file's kernels after that file's static constructors have run, and CUDA lets
 * those constructors launch them. This makes the registration earlier; repeating it is harmless.
 * The function that does it exists only in files that have device code, hence the weak reference.
 */
#ifndef CUDASHIM_RUNTIME_EARLY_H
#define CUDASHIM_RUNTIME_EARLY_H

#if defined(__CUDA__) && !defined(__CUDA_ARCH__)
__asm__(".weakref __cudashim_register_module, __cuda_module_ctor");
extern "C" __attribute__((weak)) void __cudashim_register_module(void);

static __attribute__((constructor(200))) void __cudashim_register_early(void) {
  if (__cudashim_register_module)
    __cudashim_register_module();
}
#endif

#endif
