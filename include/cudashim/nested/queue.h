/* What kernels that launch share with the runtime. It is part of the module format. It has no
 * names from <stdint.h>, since programs for NVRTC define those themselves. */
#ifndef CUDASHIM_NESTED_QUEUE_H
#define CUDASHIM_NESTED_QUEUE_H

enum { __cudashim_void, __cudashim_grid, __cudashim_record, __cudashim_wait };

/* Streams that a thread has not created. The last two are a block's own and a thread's own, and
 * have that block's or thread's number added. */
#define __CUDASHIM_TAIL 3ULL
#define __CUDASHIM_FORGOTTEN 4ULL
#define __CUDASHIM_BLOCK_STREAM (1ULL << 62)
#define __CUDASHIM_THREAD_STREAM (2ULL << 62)

/* Work that a kernel asks for, and an entry in the table that a twin runs. A grid's packed
 * parameters follow it. */
typedef struct {
  unsigned kind;
  unsigned subject; /* an event, or a place among the kernels */
  unsigned long long stream;
  unsigned task;        /* the table's entry that asked; in the table, its own number */
  unsigned first_block; /* in the table: where its blocks start among those of the twin */
  unsigned grid[3], block[3], shared_bytes, reserved[3];
} __cudashim_request;

typedef struct {
  unsigned long long address; /* as device code knows the kernel */
  int max_threads, max_dynamic_shared, shared_bytes, private_bytes, registers, version;
} __cudashim_kernel;

#define __CUDASHIM_NO_ATTRIBUTE (-0x7fffffff - 1)

/* What the device's runtime calls report. `kernel_count` __cudashim_kernel follow it. */
typedef struct {
  unsigned long long limits[8];
  int attributes[256];
  int device, devices, cache_config, kernel_count;
} __cudashim_facts;

/* `capacity` requests follow it, `stride` bytes apart. The host sets the first four to zero. */
typedef struct {
  unsigned requests, launches, refused, handles;
  unsigned capacity, stride, limit;
  unsigned facts; /* how many bytes before the queue they start */
} __cudashim_queue;

#endif
