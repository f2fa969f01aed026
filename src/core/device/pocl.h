/* What PoCL must be told before it starts, which is before any device can be asked anything. */
#ifndef CUDASHIM_CORE_POCL_H
#define CUDASHIM_CORE_POCL_H

#include "src/core/base/log.h"

bool cs_is_pocl(const char *platform_name);

/* clGetDeviceIDs for all types. It is in this call that PoCL starts its worker threads. Gives
 * CL_DEVICE_NOT_AVAILABLE, with the reason said, if it cannot start. */
cl_int cs_get_device_ids(cl_platform_id platform, cl_uint room, cl_device_id *ids, cl_uint *count);
/* The stack that each of them was given. */
size_t cs_worker_stack_bytes(void);
bool cs_address_space_is_limited(void);
/* Call before each build. Fails, and says why, where PoCL would end the process. */
cudaError_t cs_pocl_prepare_build(cl_platform_id platform);
/* OpenCL C may divide by zero. Translated kernels never do, so only the others need this. */
void cs_pocl_allow_division_by_zero(void);

/* pocl_cache.c. The first says why, if there is no folder that PoCL can use. */
bool cs_pocl_choose_folder(void);
const char *cs_pocl_folder(void);
/* These remove damaged files: of the program that a binary holds, or of all, once. */
void cs_pocl_mend_for_binary(const unsigned char *binary, size_t size);
void cs_pocl_mend_all(void);
/* A binary holds a build for any work-group size, and a launch would make another for its own. This
 * lets the first serve work-groups of one. */
void cs_pocl_reuse_general_build(const unsigned char *binary, size_t size);

#endif
