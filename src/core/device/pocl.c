/* Some of PoCL's defaults break correct kernels, and none can be changed through OpenCL. */
#include "pocl.h"

#include "src/core/base/folders.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

bool cs_is_pocl(const char *platform_name) {
  return strstr(platform_name, "Portable Computing Language");
}

/* PoCL 7 repeats a load after a barrier to avoid keeping its value, although another thread may
 * have changed the memory by then. It also adds barriers to the loops of kernels that have none,
 * and can then crash on them. This runs at load time because setenv is not safe among threads. */
__attribute__((constructor(101))) static void forbid_unsound_passes(void) {
  setenv("POCL_PREGION_VALUE_REMAT", "0", 0);
  setenv("POCL_FORCE_PARALLEL_OUTER_LOOP", "0", 0);
}

static size_t worker_stack;

size_t cs_worker_stack_bytes(void) { return worker_stack; }

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

static rlim_t limit_on(int resource) {
  struct rlimit limit;
  return getrlimit(resource, &limit) ? RLIM_INFINITY : limit.rlim_cur;
}

static rlim_t address_space(void) { return smaller(limit_on(RLIMIT_AS), limit_on(RLIMIT_DATA)); }

bool cs_address_space_is_limited(void) { return address_space() != RLIM_INFINITY; }

/* Clusters often have Linux count all memory that may be written, as if it had been. */
static bool never_overcommits(void) {
  FILE *setting = fopen("/proc/sys/vm/overcommit_memory", "re");
  bool never = setting && fgetc(setting) == '2';
  if (setting)
    fclose(setting);
  return never;
}

/* A worker's stack holds the local arrays of every thread of a block, and CUDA allows each of 1,024
 * threads 512 KiB. Untouched stack costs only address space, and all take an eighth of that. */
static size_t worker_stack_size(void) {
  size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  size_t space = smaller(address_space(), never_overcommits() ? memory : SIZE_MAX);
  return smaller(smaller(memory / 4, space / 8 / sysconf(_SC_NPROCESSORS_CONF)) >> 20, 576) << 20;
}

static struct sigaction pocls_sigfpe, programs_sigfpe;

/* PoCL's handler steps over any division that traps, the host's too. */
static void on_sigfpe(int number, siginfo_t *info, void *context) {
  Dl_info code;
  bool in_kernel = info->si_code > 0 && dladdr(info->si_addr, &code) &&
                   strncmp(code.dli_fname, cs_pocl_folder(), strlen(cs_pocl_folder())) == 0;
  const struct sigaction *action = in_kernel ? &pocls_sigfpe : &programs_sigfpe;
  if (action->sa_handler == SIG_DFL || action->sa_handler == SIG_IGN) {
    sigaction(number, action, NULL);
    (void)raise(number);
  } else if (action->sa_flags & SA_SIGINFO) {
    action->sa_sigaction(number, info, context);
  } else {
    action->sa_handler(number);
  }
}

static void divert_sigfpe(void) {
  if (!pocls_sigfpe.sa_handler || sigaction(SIGFPE, NULL, &programs_sigfpe) != 0)
    return;
  struct sigaction ours = programs_sigfpe;
  ours.sa_sigaction = on_sigfpe;
  ours.sa_flags |= SA_SIGINFO;
  sigaction(SIGFPE, &ours, NULL);
}

void cs_pocl_allow_division_by_zero(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, divert_sigfpe);
}

static bool has_linker(const char *folders) {
  for (size_t length; folders && *folders; folders += length + (folders[length] == ':')) {
    char path[PATH_MAX];
    length = strcspn(folders, ":");
    snprintf(path, sizeof path, "%.*s/ld", (int)length, folders);
    if (access(path, X_OK) == 0)
      return true;
  }
  return false;
}

/* PoCL's clang looks beside itself, in COMPILER_PATH and in PATH. One that is not the system's may
 * well have brought its own. */
static cudaError_t find_linker(cl_platform_id platform) {
  static const char usual[] = "/usr/bin:/bin";
  if (has_linker(getenv("PATH")) || has_linker(getenv("COMPILER_PATH")))
    return cudaSuccess;
  if (has_linker(usual))
    return setenv("COMPILER_PATH", usual, 1) ? cudaErrorMemoryAllocation : cudaSuccess;
  Dl_info driver;
  if (!dladdr(platform, &driver) ||
      (strncmp(driver.dli_fname, "/usr/lib", 8) != 0 && strncmp(driver.dli_fname, "/lib", 4) != 0))
    return cudaSuccess;
  cs_say("PoCL links each kernel with ld, which is neither on the PATH nor in /usr/bin; install "
         "binutils");
  return cudaErrorJitCompilerNotFound;
}

cudaError_t cs_pocl_prepare_build(cl_platform_id platform) {
  enum { LARGEST_FILE = 2 << 20 };
  if (limit_on(RLIMIT_FSIZE) < LARGEST_FILE) {
    cs_say("PoCL writes each kernel to files, for which `ulimit -f` is too low");
    return cudaErrorOperatingSystem;
  }
  /* Someone may have emptied the cache meanwhile. */
  cs_make_folders(cs_pocl_folder());
  return find_linker(platform);
}

cl_int cs_get_device_ids(cl_platform_id platform, cl_uint room, cl_device_id *ids, cl_uint *count) {
  char name[128] = "";
  cl_int code = clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
  if (code != CL_SUCCESS)
    return code;
  bool pocl = cs_is_pocl(name);
  if (pocl && !cs_pocl_choose_folder())
    return CL_DEVICE_NOT_AVAILABLE;
  pthread_attr_t defaults;
  size_t usual = 0, wanted = worker_stack_size();
  bool have_defaults = pocl && pthread_getattr_default_np(&defaults) == 0;
  struct sigaction before, after;
  sigaction(SIGFPE, NULL, &before);
  bool raised = have_defaults && pthread_attr_getstacksize(&defaults, &usual) == 0 &&
                wanted > usual && pthread_attr_setstacksize(&defaults, wanted) == 0 &&
                pthread_setattr_default_np(&defaults) == 0;
  code = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, ids, count);
  if (pocl && sigaction(SIGFPE, NULL, &after) == 0 && after.sa_handler != before.sa_handler)
    pocls_sigfpe = after;
  if (have_defaults)
    worker_stack = raised ? wanted : usual;
  if (raised && pthread_attr_setstacksize(&defaults, usual) == 0)
    pthread_setattr_default_np(&defaults);
  if (have_defaults)
    pthread_attr_destroy(&defaults);
  return code;
}
