/* Some of PoCL's defaults break correct kernels, and none can be changed through OpenCL. */
#include "pocl.h"

#include <pthread.h>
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

static rlim_t address_space(void) {
  struct rlimit limit;
  return getrlimit(RLIMIT_AS, &limit) ? RLIM_INFINITY : limit.rlim_cur;
}

bool cs_address_space_is_limited(void) { return address_space() != RLIM_INFINITY; }

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

/* A worker's stack holds the local arrays of every thread of a block, and CUDA allows each of 1,024
 * threads 512 KiB. Untouched stack costs only address space, and all take an eighth of that. */
static size_t worker_stack_size(void) {
  size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  size_t share = address_space() / 8 / sysconf(_SC_NPROCESSORS_CONF);
  return smaller(smaller(memory / 4, share) >> 20, 576) << 20;
}

cl_int cs_get_device_ids(cl_platform_id platform, cl_uint room, cl_device_id *ids, cl_uint *count) {
  char name[128] = "";
  cl_int code = clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
  if (code != CL_SUCCESS)
    return code;
  pthread_attr_t defaults;
  size_t usual = 0, wanted = worker_stack_size();
  bool have_defaults = cs_is_pocl(name) && pthread_getattr_default_np(&defaults) == 0;
  bool raised = have_defaults && pthread_attr_getstacksize(&defaults, &usual) == 0 &&
                wanted > usual && pthread_attr_setstacksize(&defaults, wanted) == 0 &&
                pthread_setattr_default_np(&defaults) == 0;
  code = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, ids, count);
  if (have_defaults)
    worker_stack = raised ? wanted : usual;
  if (raised && pthread_attr_setstacksize(&defaults, usual) == 0)
    pthread_setattr_default_np(&defaults);
  if (have_defaults)
    pthread_attr_destroy(&defaults);
  return code;
}
