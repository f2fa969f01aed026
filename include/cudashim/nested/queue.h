/* What kernels that launch share with the runtime. It is part of the module format. */
#ifndef CUDASHIM_NESTED_QUEUE_H
#define CUDASHIM_NESTED_QUEUE_H

#include <stdint.h>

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
  uint32_t kind;
  uint32_t subject; /* an event, or a place among the kernels */
  uint64_t stream;
  uint32_t task;        /* the table's entry that asked; in the table, its own number */
  uint32_t first_block; /* in the table: where its blocks start among those of the twin */
  uint32_t grid[3], block[3], shared_bytes, reserved[3];
} __cudashim_request;

typedef struct {
  uint64_t address; /* as device code knows the kernel */
  int32_t max_threads, max_dynamic_shared, shared_bytes, private_bytes, registers, version;
} __cudashim_kernel;

/* What the device's runtime calls report. `kernel_count` __cudashim_kernel follow it. */
typedef struct {
  uint64_t limits[8];
  int32_t attributes[256]; /* INT32_MIN for none */
  int32_t device, devices, cache_config, kernel_count;
} __cudashim_facts;

/* `capacity` requests follow it, `stride` bytes apart. The host sets the first four to zero. */
typedef struct {
  uint32_t requests, launches, refused, handles;
  uint32_t capacity, stride, limit;
  uint32_t facts; /* how many bytes before the queue they start */
} __cudashim_queue;

#endif
