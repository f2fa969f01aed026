/* What PoCL must be told before it starts, which is before any device can be asked anything. */
#ifndef CUDASHIM_CORE_POCL_H
#define CUDASHIM_CORE_POCL_H

#include "src/core/base/log.h"

bool cs_is_pocl(const char *platform_name);

/* clGetDeviceIDs for all types. It is in this call that PoCL starts its worker threads. */
cl_int cs_get_device_ids(cl_platform_id platform, cl_uint room, cl_device_id *ids, cl_uint *count);
/* The stack that each of them was given. */
size_t cs_worker_stack_bytes(void);
bool cs_address_space_is_limited(void);

#endif
