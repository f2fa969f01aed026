/* The CUDA runtime API on OpenCL, for C99 and C++. Link with -lcudashim.
 *
 * Names, enum values and signatures are CUDA 12's, with the older names that CUDA has since
 * removed. Everything that starts with `cudashim` is this library's own. To share memory and queues
 * with other OpenCL code, include <cudashim/opencl.h> as well. */
#ifndef CUDA_RUNTIME_SHIM_H
#define CUDA_RUNTIME_SHIM_H

#include <limits.h>
#include <stddef.h>

#include <cudashim/runtime/base.h>

#include <cudashim/runtime/devices.h>
#include <cudashim/runtime/driver_objects.h>
#include <cudashim/runtime/early.h>
#include <cudashim/runtime/errors.h>
#include <cudashim/runtime/external.h>
#include <cudashim/runtime/graphs.h>
#include <cudashim/runtime/inspect.h>
#include <cudashim/runtime/launch.h>
#include <cudashim/runtime/memory.h>
#include <cudashim/runtime/pools.h>
#include <cudashim/runtime/programs.h>
#include <cudashim/runtime/streams.h>
#include <cudashim/runtime/tagged_nodes.h>
#include <cudashim/runtime/textures.h>

#endif
