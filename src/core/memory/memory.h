/* Allocations, and the table that maps any pointer into one to its buffer and offset. */
#ifndef CUDASHIM_CORE_MEMORY_H
#define CUDASHIM_CORE_MEMORY_H

#include "buffer.h"

typedef enum {
  CS_MEMORY_DEVICE,
  CS_MEMORY_PINNED,
  CS_MEMORY_MANAGED,
  CS_MEMORY_REGISTERED, /* the program's own memory, in no buffer */
  CS_MEMORY_VARIABLE,   /* the host's side of a __managed__ variable, likewise */
} cs_memory_kind;

/* What a program has said of managed memory, kept so that it can be read back. */
typedef struct {
  bool read_mostly;
  int preferred, prefetched;
  uint64_t accessed_by; /* bit 0 is the host, bit n + 1 device n */
} cs_advice;

typedef struct cs_allocation {
  cs_range range; /* padded to the alignment */
  size_t size;    /* as asked for */
  uint64_t id;    /* never given again, though the address may be */
  cs_device *device;
  cs_buffer *buffer;
  cs_memory_kind kind;
  unsigned flags; /* of cudaHostAlloc or cudaHostRegister */
  bool in_use, listed;
  bool internal; /* the runtime's own, which the program cannot free */
  cudaMemPool_t pool;
  _Atomic uint64_t *pool_used; /* that pool's count of bytes */
  struct cs_graph_memory *graph_memory;
  cs_advice advice;
  uint64_t ticket;                     /* while a stream holds it: see cs_stream_retire */
  struct cs_allocation *below, *above; /* its neighbours in the buffer */
  struct cs_allocation *prev, *next;   /* in a bin of free blocks, or a stream's retired ones */
} cs_allocation;

static inline void *cs_pointer(const cs_allocation *allocation) {
  return (void *)allocation->range.start;
}

/* The offset in the allocation's buffer. */
static inline size_t cs_offset(const cs_allocation *allocation, const void *pointer) {
  return (uintptr_t)pointer - allocation->buffer->base;
}

/* How many bytes lie between a pointer and its allocation's end. */
static inline size_t cs_bytes_left(const cs_allocation *allocation, const void *pointer) {
  size_t used = (uintptr_t)pointer - allocation->range.start;
  return used < allocation->size ? allocation->size - used : 0;
}

cudaError_t cs_memory_open(cs_device *device);
void cs_memory_reset(cs_device *device);

/* The size is not zero. The allocation is the runtime's own, and not in the table. */
cudaError_t cs_memory_take(cs_device *device, cs_memory_kind kind, size_t size,
                           cs_allocation **result);
/* The same, and entered in the table for the program. */
cudaError_t cs_memory_allocate(cs_device *device, cs_memory_kind kind, size_t size,
                               cs_allocation **result);
/* Enters memory that the program owns. `device` is null for a variable. */
cudaError_t cs_memory_adopt(cs_device *device, cs_memory_kind kind, void *pointer, size_t size,
                            cs_allocation **result);
/* Makes sure that kernels can reach a buffer, which may be null. */
cudaError_t cs_memory_expose(cs_buffer *buffer);
cudaError_t cs_memory_list(cs_allocation *allocation);
void cs_memory_unlist(cs_allocation *allocation);
/* Takes it off its pool's accounts, if it is on any. */
void cs_memory_leave_pool(cs_allocation *allocation);
/* No work may still use it. Takes null. */
void cs_memory_release(cs_allocation *block);

/* Whether the table has ever held an allocation of 3 GiB or more. */
extern atomic_bool cs_huge_allocation;

/* How many allocations of CS_MEMORY_MANAGED are in the table. */
extern atomic_size_t cs_managed_allocations;

/* The allocation round a pointer, or null. */
cs_allocation *cs_memory_find(const void *pointer);
/* The buffer that a pointer lies in or near, allocated or not, or null. */
cs_buffer *cs_memory_find_buffer(const void *pointer);

/* Gives unused buffers back to the driver. */
void cs_memory_trim(cs_device *device);
size_t cs_memory_used(cs_device *device);

/* Holds the device's list of buffers still. The generation changes whenever the list does. */
cs_buffer *cs_buffers_lock(cs_device *device, uint64_t *generation);
void cs_buffers_unlock(cs_device *device);

#endif
