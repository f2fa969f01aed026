/* OpenBLAS is loaded at its first use and kept private. Linked in, it would start its threads in
 * every program, and its names would meet those of a program's own BLAS. */
#include "host.h"

#include "../common/support.h"

#include <dlfcn.h>
#include <fenv.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *library;
static bool declined;

/* The table of routines that suits this processor's instructions, or null. */
static const char *suitable_core(void) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq"))
    return "SkylakeX";
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    return "Haswell";
#endif
  return NULL;
}

/* OpenBLAS knows processors by their model, and takes one that is newer than itself for a Pentium
 * 4, which is several times slower. It can be told otherwise only through the environment, and only
 * if it is unloaded first. If the program has it too, it stays as it is. */
static void load(void) {
  static const char name[] = "libopenblas.so.0", setting[] = "OPENBLAS_CORETYPE";
  /* Its idle threads would spin on the cores that the next kernel needs. */
  setenv("OPENBLAS_THREAD_TIMEOUT", "16", 0);
  library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
  const char *(*core)(void) =
      library ? (const char *(*)(void))dlsym(library, "openblas_get_corename") : NULL;
  if (!core || strcmp(core(), "Prescott") != 0 || !suitable_core() || getenv(setting))
    return;
  dlclose(library);
  setenv(setting, suitable_core(), 0);
  library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
}

bool cs_host_library(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load);
  return library;
}

__attribute__((constructor)) static void read_setting(void) {
  const char *setting = getenv("CUDASHIM_HOST_BLAS");
  declined = setting && strcmp(setting, "0") == 0;
}

bool cs_host_serves(void) {
  return cs_lib_device().shares_memory && !declined && cs_host_library();
}

void *cs_host_symbol(const char *name) { return dlsym(library, name); }

int cs_mask_traps(void) { return fedisableexcept(FE_ALL_EXCEPT); }

void cs_restore_traps(int traps) {
  if (traps > 0)
    feclearexcept(traps), feenableexcept(traps);
}

void cs_fortran(cudaDataType type, const char *stem, const void *const *arguments, size_t count) {
  const char *slash = strchr(stem, '/');
  if (slash && cs_is_complex(type))
    stem = slash + 1;
  char name[32];
  snprintf(name, sizeof name, "%c%.*s_", cs_type_letter(type), (int)strcspn(stem, "/"), stem);
  /* Every argument is an address, and after them come the lengths of the strings, which are 1. */
  uintptr_t w[24];
  for (size_t i = 0; i < CS_COUNT(w); i++)
    w[i] = i < count ? (uintptr_t)arguments[i] : 1;
#define SIX(x, at) x(at), x((at) + 1), x((at) + 2), x((at) + 3), x((at) + 4), x((at) + 5)
#define ALL(x) SIX(x, 0), SIX(x, 6), SIX(x, 12), SIX(x, 18)
#define TYPE(at) uintptr_t
#define WORD(at) w[at]
  const int traps = cs_mask_traps();
  ((void (*)(ALL(TYPE)))cs_host_symbol(name))(ALL(WORD));
  cs_restore_traps(traps);
}

typedef struct {
  void (*work)(const cs_task *);
  cs_task task;
} job;

static void run(void *data) {
  const job *deferred = data;
  deferred->work(&deferred->task);
}

cublasStatus_t cs_on_host(const cs_task *task, void (*work)(const cs_task *)) {
  return cudashimLaunchHostWork(task->handle->stream, run, &(job){work, *task}, sizeof(job))
             ? CUBLAS_STATUS_EXECUTION_FAILED
             : CUBLAS_STATUS_SUCCESS;
}
