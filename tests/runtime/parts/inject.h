/* Makes one of the runtime's calls to OpenCL or to the allocator fail. */
#ifndef TESTS_RUNTIME_PARTS_INJECT_H
#define TESTS_RUNTIME_PARTS_INJECT_H

#include <stdatomic.h>

/* The call that takes this from 1 to 0 fails. */
extern atomic_long calls_until_fault;
extern const char *_Atomic failed_call;

/* How many buffers, events, programs and kernels the runtime holds. */
extern atomic_long held_objects;

#endif
