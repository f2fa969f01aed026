/* Buffers: the OpenCL allocations from which CUDA's are carved, each with a range of pointers. */
#ifndef CUDASHIM_CORE_BUFFER_H
#define CUDASHIM_CORE_BUFFER_H

#include "src/core/base/ranges.h"
#include "src/core/device/device.h"

enum { CS_ALIGNMENT = 256 };

static inline size_t cs_round_up(size_t size, size_t unit) {
  return (size + unit - 1) / unit * unit;
}

typedef struct cs_buffer {
  cs_range range; /* the pointers that belong to it, with any margins */
  cs_device *device;
  cl_mem mem;
  uint64_t base; /* the pointer to its first byte */
  size_t size;
  size_t skip;       /* bytes before the first aligned one */
  bool host_visible; /* the host can follow its pointers */
  bool bindable;     /* a kernel that is given `mem` works on these very bytes */
  bool svm, usm, mapped, reserved;

  /* Host memory that kernels cannot reach has a copy on the device, once one may use it. */
  cl_mem _Atomic mirror;
  unsigned char *agreed;        /* see carry.c */
  atomic_size_t mirrored_bytes; /* to the end of the last allocation that the program has had */
  int kernels;                  /* that are using the mirror */

  /* The allocator's. */
  bool for_host, slab;
  struct cs_allocation *blocks;
  struct cs_buffer *prev, *next;
} cs_buffer;

/* What a kernel is given to reach the buffer, or null. */
static inline cl_mem cs_buffer_mem(const cs_buffer *buffer) {
  return buffer->bindable ? buffer->mem : buffer->mirror;
}

/* At least `size` aligned bytes: device memory, or pinned host memory. */
cudaError_t cs_buffer_create(cs_device *device, size_t size, bool for_host, cs_buffer **result);
cudaError_t cs_buffer_add_mirror(cs_buffer *buffer);
void cs_buffer_destroy(cs_buffer *buffer);

#endif
