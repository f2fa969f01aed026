/* The allocator. Small allocations are carved from slabs: free blocks wait in bins by size and
 * merge with their neighbours. A large allocation has a buffer to itself. A buffer that falls empty
 * is kept as a spare, up to a bound, since drivers take tens of microseconds to make one. Device
 * memory and pinned host memory have an arena each. */
#include "memory.h"

#include "table.h"

#include <stdlib.h>
#include <utlist.h>

enum { MIB = 1 << 20, BINS = 64, LARGEST_SLAB = 256 * MIB, MAX_SPARES = 16 };

typedef struct {
  cs_allocation *bins[BINS]; /* bin n holds blocks of 2^n bytes or more */
  size_t slab_bytes;
} arena;

typedef struct cs_store {
  pthread_mutex_t lock;
  arena arenas[2]; /* indexed by for_host */
  cs_buffer *buffers, *spares;
  size_t spare_bytes, spare_count;
  size_t used; /* of device memory */
  uint64_t generation;
} cs_store;

static cs_allocation **bin_of(cs_store *store, const cs_allocation *block) {
  return &store->arenas[block->buffer->for_host].bins[63 - __builtin_clzll(block->range.size)];
}

static void bin(cs_store *store, cs_allocation *block) {
  cs_allocation **head = bin_of(store, block);
  DL_PREPEND(*head, block);
}

static void unbin(cs_store *store, cs_allocation *block) {
  cs_allocation **head = bin_of(store, block);
  DL_DELETE(*head, block);
}

static cs_allocation *find_free_block(cs_store *store, bool for_host, size_t span) {
  for (int n = 63 - __builtin_clzll(span); n < BINS; n++) {
    /* Only the first bin has blocks that are too small, and the search of it is kept short. */
    int tries = 8;
    for (cs_allocation *block = store->arenas[for_host].bins[n]; block && tries--;
         block = block->next)
      if (block->range.size >= span) {
        unbin(store, block);
        return block;
      }
  }
  return NULL;
}

/* If there is no memory for the remainder's record, the block is just left larger. */
static void split(cs_store *store, cs_allocation *block, size_t span) {
  cs_allocation *rest = block->range.size > span ? malloc(sizeof *rest) : NULL;
  if (!rest)
    return;
  *rest = (cs_allocation){
      .range = {.start = block->range.start + span, .size = block->range.size - span},
      .buffer = block->buffer,
      .below = block,
      .above = block->above};
  if (block->above)
    block->above->below = rest;
  block->above = rest;
  block->range.size = span;
  bin(store, rest);
}

static void absorb_above(cs_allocation *block) {
  cs_allocation *above = block->above;
  block->range.size += above->range.size;
  block->above = above->above;
  if (block->above)
    block->above->below = block;
  free(above);
}

static void put_to_work(cs_store *store, cs_buffer *buffer) {
  DL_APPEND(store->buffers, buffer);
  store->generation++;
  if (buffer->slab)
    store->arenas[buffer->for_host].slab_bytes += buffer->size;
}

static void remove_spare(cs_store *store, cs_buffer *buffer) {
  DL_DELETE(store->spares, buffer);
  store->spare_bytes -= buffer->size;
  store->spare_count--;
}

static void make_spare(cs_store *store, cs_buffer *buffer) {
  DL_DELETE(store->buffers, buffer);
  store->generation++;
  if (buffer->slab)
    store->arenas[buffer->for_host].slab_bytes -= buffer->size;
  DL_PREPEND(store->spares, buffer);
  store->spare_bytes += buffer->size;
  store->spare_count++;
}

static cs_allocation *reuse_spare(cs_store *store, bool for_host, bool slab, size_t span) {
  for (cs_buffer *buffer = store->spares; buffer; buffer = buffer->next) {
    size_t size = buffer->blocks->range.size;
    if (buffer->for_host == for_host && buffer->slab == slab && size >= span &&
        (slab || size - span <= span / 8)) {
      remove_spare(store, buffer);
      put_to_work(store, buffer);
      return buffer->blocks;
    }
  }
  return NULL;
}

static void destroy(cs_buffer *buffer) {
  cs_table_remove_buffer(buffer);
  for (cs_allocation *block = buffer->blocks, *above; block; block = above) {
    above = block->above;
    cs_memory_unlist(block);
    free(block);
  }
  cs_buffer_destroy(buffer);
}

/* Called with the lock held, which it gives up. The oldest spares go first. */
static void unlock_and_trim(cs_store *store, size_t keep_bytes) {
  cs_buffer *doomed = NULL;
  while (store->spares && (store->spare_bytes > keep_bytes || store->spare_count > MAX_SPARES)) {
    cs_buffer *oldest = store->spares->prev;
    remove_spare(store, oldest);
    LL_PREPEND(doomed, oldest);
  }
  pthread_mutex_unlock(&store->lock);
  for (cs_buffer *next; doomed; doomed = next) {
    next = doomed->next;
    destroy(doomed);
  }
}

/* A queued kernel may name every buffer that was live when it was launched, used or not. */
static void unlock_and_trim_if_unnamed(cs_device *device, size_t keep_bytes) {
  if (device->can.names_all_buffers && !cs_above.is_idle(device))
    pthread_mutex_unlock(&device->store->lock);
  else
    unlock_and_trim(device->store, keep_bytes);
}

void cs_memory_trim(cs_device *device) {
  pthread_mutex_lock(&device->store->lock);
  unlock_and_trim_if_unnamed(device, 0);
}

/* Makes a buffer that is one free block of `span` bytes. */
static cudaError_t grow(cs_device *device, bool for_host, size_t span, cs_allocation **result) {
  cs_allocation *block = malloc(sizeof *block);
  if (!block)
    return cudaErrorMemoryAllocation;
  cs_buffer *buffer;
  cudaError_t error = cs_buffer_create(device, span, for_host, &buffer);
  if (!error) {
    error = cs_table_add_buffer(buffer);
    if (error)
      cs_buffer_destroy(buffer);
  }
  if (error) {
    free(block);
    return error;
  }
  *block = (cs_allocation){.range = {.start = buffer->base + buffer->skip, .size = span},
                           .buffer = buffer};
  *result = buffer->blocks = block;
  return cudaSuccess;
}

cudaError_t cs_memory_take(cs_device *device, cs_memory_kind kind, size_t size,
                           cs_allocation **result) {
  cs_store *store = device->store;
  bool for_host = kind != CS_MEMORY_DEVICE, exact = device->can.checker;
  if (size > device->can.max_allocation) {
    /* The program may have been told that there is room. */
    if (size <= device->can.memory_bytes)
      cs_say("%zu MiB is more than the driver of %s allows in one allocation, which is %zu MiB "
             "(CL_DEVICE_MAX_MEM_ALLOC_SIZE)",
             size >> 20, device->name, device->can.max_allocation >> 20);
    return cs_refuse(cudaErrorMemoryAllocation, "that is more than the device's largest buffer");
  }
  size_t span = exact ? size : (size + CS_ALIGNMENT - 1) / CS_ALIGNMENT * CS_ALIGNMENT;
  /* Pinning is slow, so host slabs start small. */
  size_t slab_size = for_host ? 2 * MIB : 32 * MIB;
  bool slab = !exact && span <= slab_size / 2;

  pthread_mutex_lock(&store->lock);
  /* Some drivers would rather swap than refuse. */
  bool fits = for_host || store->used + span <= device->can.memory_bytes;
  cs_allocation *block = fits && slab ? find_free_block(store, for_host, span) : NULL;
  if (fits && !block)
    block = reuse_spare(store, for_host, slab, span);
  if (!block) {
    /* Doubling keeps the buffers few, which matters when a kernel must bind them all. */
    while (slab_size < store->arenas[for_host].slab_bytes / 2 && slab_size < LARGEST_SLAB)
      slab_size *= 2;
    pthread_mutex_unlock(&store->lock);
    if (!fits)
      return cs_refuse(cudaErrorMemoryAllocation, "the device's memory is full");
    cudaError_t error = grow(device, for_host, slab ? slab_size : span, &block);
    if (error == cudaErrorMemoryAllocation) {
      cs_memory_trim(device);
      slab = false;
      error = grow(device, for_host, span, &block);
    }
    if (error)
      return error;
    block->buffer->slab = slab;
    pthread_mutex_lock(&store->lock);
    put_to_work(store, block->buffer);
  }
  if (slab)
    split(store, block, span);
  *block = (cs_allocation){
      .range = {.start = block->range.start, .size = block->range.size},
      .size = size,
      .device = device,
      .buffer = block->buffer,
      .kind = kind,
      .in_use = true,
      .internal = true,
      .advice = {.preferred = cudaInvalidDeviceId, .prefetched = cudaInvalidDeviceId},
      .below = block->below,
      .above = block->above};
  store->used += for_host ? 0 : block->range.size;
  pthread_mutex_unlock(&store->lock);
  *result = block;
  return cudaSuccess;
}

cudaError_t cs_memory_expose(cs_buffer *buffer) {
  if (!buffer || cs_buffer_mem(buffer) || !buffer->device->can.mirrors_host)
    return cudaSuccess;
  cs_store *store = buffer->device->store;
  pthread_mutex_lock(&store->lock);
  cudaError_t error = buffer->mirror ? cudaSuccess : cs_buffer_add_mirror(buffer);
  store->generation++;
  pthread_mutex_unlock(&store->lock);
  return error;
}

/* A kernel that follows stored pointers has every mirror carried to it and back. So a large buffer
 * of pinned memory, which is most likely for copies, gets none until a kernel is pointed at it. */
static cudaError_t offer_to_kernels(const cs_allocation *allocation) {
  cs_buffer *buffer = allocation->buffer;
  size_t end = cs_offset(allocation, cs_pointer(allocation)) + allocation->size;
  for (size_t old = 0;
       old < end && !atomic_compare_exchange_weak(&buffer->mirrored_bytes, &old, end);)
    continue;
  return allocation->kind == CS_MEMORY_MANAGED || buffer->size <= 16 * MIB
             ? cs_memory_expose(buffer)
             : cudaSuccess;
}

cudaError_t cs_memory_allocate(cs_device *device, cs_memory_kind kind, size_t size,
                               cs_allocation **result) {
  cs_allocation *allocation;
  cudaError_t error = cs_memory_take(device, kind, size, &allocation);
  if (error)
    return error;
  allocation->internal = false;
  error = kind == CS_MEMORY_DEVICE ? cudaSuccess : offer_to_kernels(allocation);
  if (!error)
    error = cs_memory_list(allocation);
  if (error)
    cs_memory_release(allocation);
  else
    *result = allocation;
  return error;
}

void cs_memory_leave_pool(cs_allocation *allocation) {
  if (allocation->pool)
    *allocation->pool_used -= allocation->size;
  allocation->pool = NULL;
}

void cs_memory_release(cs_allocation *block) {
  if (!block)
    return;
  cs_memory_unlist(block);
  cs_memory_leave_pool(block);
  cs_buffer *buffer = block->buffer;
  if (!buffer) {
    free(block);
    return;
  }
  const cs_capabilities *can = &buffer->device->can;
  cs_store *store = buffer->device->store;
  pthread_mutex_lock(&store->lock);
  store->used -= buffer->for_host ? 0 : block->range.size;
  block->in_use = false;
  if (block->above && !block->above->in_use) {
    unbin(store, block->above);
    absorb_above(block);
  }
  if (block->below && !block->below->in_use) {
    block = block->below;
    unbin(store, block);
    absorb_above(block);
  }
  if (block->below || block->above)
    bin(store, block);
  else
    make_spare(store, buffer);
  /* A checker should see a use after free. */
  unlock_and_trim_if_unnamed(buffer->device, can->checker ? 0 : can->memory_bytes / 32 + 34 * MIB);
}

size_t cs_memory_used(cs_device *device) {
  pthread_mutex_lock(&device->store->lock);
  size_t used = device->store->used;
  pthread_mutex_unlock(&device->store->lock);
  return used;
}

cs_buffer *cs_buffers_lock(cs_device *device, uint64_t *generation) {
  pthread_mutex_lock(&device->store->lock);
  *generation = device->store->generation;
  return device->store->buffers;
}

void cs_buffers_unlock(cs_device *device) { pthread_mutex_unlock(&device->store->lock); }

cudaError_t cs_memory_open(cs_device *device) {
  device->store = malloc(sizeof *device->store);
  if (!device->store)
    return cudaErrorMemoryAllocation;
  *device->store = (cs_store){.lock = PTHREAD_MUTEX_INITIALIZER, .generation = 1};
  return cudaSuccess;
}

void cs_memory_reset(cs_device *device) {
  cs_store *store = device->store;
  cs_table_drop_registered(device);
  pthread_mutex_lock(&store->lock);
  while (store->buffers)
    make_spare(store, store->buffers);
  memset(store->arenas, 0, sizeof store->arenas);
  store->used = 0;
  unlock_and_trim(store, 0);
}
