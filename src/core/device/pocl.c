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

/* A worker's stack holds the local arrays of every thread of a block, and CUDA allows each of 1,024
 * threads 512 KiB. Untouched stack costs only address space. */
static size_t worker_stack_size(void) {
  struct rlimit address_space;
  if (getrlimit(RLIMIT_AS, &address_space) != 0 || address_space.rlim_cur != RLIM_INFINITY)
    return 0;
  size_t wanted = (size_t)576 << 20,
         most = (size_t)sysconf(_SC_PHYS_PAGES) / 4 * sysconf(_SC_PAGESIZE);
  return wanted < most ? wanted : most;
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
  if (raised && pthread_attr_setstacksize(&defaults, usual) == 0)
    pthread_setattr_default_np(&defaults);
  if (have_defaults)
    pthread_attr_destroy(&defaults);
  return code;
}
