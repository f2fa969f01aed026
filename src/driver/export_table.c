/* NVIDIA's own code reaches its driver through undocumented tables, which are not imitated here.
 * Its OpenCL asks for them too, from whichever libcuda.so.1 the process has loaded. That may be
 * ours, so it is passed on to the real one, which is installed beside it. */
#include "driver.h"

#include <dlfcn.h>
#include <stdio.h>

static __typeof__(cuGetExportTable) *real_one_beside(const char *library) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%.*slibcuda.so.1", (int)(basename(library) - library), library);
  /* Its calls of its own functions must not come here. */
  void *driver = dlopen(path, RTLD_LAZY | RTLD_DEEPBIND);
  return driver ? dlsym(driver, "cuGetExportTable") : NULL;
}

CUresult cuGetExportTable(const void **table, const CUuuid *id) {
  static const char part_of_driver[] = "libnvidia-";
  static atomic_flag said = ATOMIC_FLAG_INIT;
  Dl_info caller = {.dli_fname = "the program"};
  dladdr(__builtin_return_address(0), &caller);
  if (!strncmp(basename(caller.dli_fname), part_of_driver, strlen(part_of_driver))) {
    __typeof__(cuGetExportTable) *real = real_one_beside(caller.dli_fname);
    if (real && real != cuGetExportTable)
      return real(table, id);
  }
  if (!atomic_flag_test_and_set(&said))
    cs_say("%s has NVIDIA's own runtime in it, which needs NVIDIA's driver. Rebuild it from source "
           "with cudashim-cc",
           caller.dli_fname);
  if (table)
    *table = NULL;
  return CUDA_ERROR_NOT_SUPPORTED;
}
