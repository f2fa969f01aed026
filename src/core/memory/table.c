/* The allocation table: one for the process, since a pointer alone tells which device it is on. */
#include "table.h"

#include <search.h>
#include <stdlib.h>
#include <utlist.h>

atomic_size_t cs_managed_allocations;
atomic_bool cs_huge_allocation;

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static cs_ranges allocations, buffers;
static cs_allocation *adopted;
static void *adopted_in_order;

/* Ranges that overlap count as equal. */
static int compare_ranges(const void *left, const void *right) {
  const cs_range *a = left, *b = right;
  return (a->start > b->start + (b->size - 1)) - (b->start > a->start + (a->size - 1));
}
static _Atomic uint64_t last_id;

cudaError_t cs_memory_list(cs_allocation *allocation) {
  pthread_rwlock_wrlock(&lock);
  allocation->id = ++last_id;
  if (allocation->size >= (size_t)3 << 30)
    cs_huge_allocation = true;
  allocation->listed = cs_ranges_add(&allocations, &allocation->range);
  if (allocation->listed && allocation->kind == CS_MEMORY_MANAGED)
    cs_managed_allocations++;
  pthread_rwlock_unlock(&lock);
  return allocation->listed ? cudaSuccess : cudaErrorMemoryAllocation;
}

static void unlist(cs_allocation *allocation) {
  cs_ranges_remove(&allocations, &allocation->range);
  if (!allocation->buffer) {
    DL_DELETE(adopted, allocation);
    tdelete(allocation, &adopted_in_order, compare_ranges);
  }
  if (allocation->kind == CS_MEMORY_MANAGED)
    cs_managed_allocations--;
  allocation->listed = false;
}

void cs_memory_unlist(cs_allocation *allocation) {
  if (!allocation->listed)
    return;
  pthread_rwlock_wrlock(&lock);
  unlist(allocation);
  pthread_rwlock_unlock(&lock);
}

static cudaError_t enter_adopted(cs_allocation *allocation) {
  if (cs_ranges_overlap(&buffers, allocation->range.start, allocation->size))
    return cudaErrorInvalidValue;
  cs_allocation **found = tsearch(allocation, &adopted_in_order, compare_ranges);
  if (!found || *found != allocation)
    return found ? cudaErrorHostMemoryAlreadyRegistered : cudaErrorMemoryAllocation;
  if (!cs_ranges_add(&allocations, &allocation->range)) {
    tdelete(allocation, &adopted_in_order, compare_ranges);
    return cudaErrorMemoryAllocation;
  }
  DL_APPEND(adopted, allocation);
  return cudaSuccess;
}

cudaError_t cs_memory_adopt(cs_device *device, cs_memory_kind kind, void *pointer, size_t size,
                            cs_allocation **result) {
  cs_allocation *allocation = malloc(sizeof *allocation);
  if (!allocation)
    return cudaErrorMemoryAllocation;
  *allocation = (cs_allocation){
      .range = {.start = (uintptr_t)pointer, .size = size},
      .size = size,
      .id = ++last_id,
      .device = device,
      .kind = kind,
      .listed = true,
      .internal = kind == CS_MEMORY_VARIABLE,
      .advice = {.preferred = cudaInvalidDeviceId, .prefetched = cudaInvalidDeviceId}};
  pthread_rwlock_wrlock(&lock);
  cudaError_t error = enter_adopted(allocation);
  pthread_rwlock_unlock(&lock);
  if (error)
    free(allocation);
  else
    *result = allocation;
  return error;
}

void cs_table_drop_registered(cs_device *device) {
  cs_allocation *allocation, *next;
  pthread_rwlock_wrlock(&lock);
  DL_FOREACH_SAFE(adopted, allocation, next) {
    if (allocation->device != device)
      continue;
    unlist(allocation);
    free(allocation);
  }
  pthread_rwlock_unlock(&lock);
}

static cs_range *find(const cs_ranges *set, const void *pointer) {
  pthread_rwlock_rdlock(&lock);
  cs_range *range = cs_ranges_find(set, (uintptr_t)pointer);
  pthread_rwlock_unlock(&lock);
  return range;
}

cs_allocation *cs_memory_find(const void *pointer) {
  return (cs_allocation *)find(&allocations, pointer);
}

cs_buffer *cs_memory_find_buffer(const void *pointer) {
  return (cs_buffer *)find(&buffers, pointer);
}

cudaError_t cs_table_add_buffer(cs_buffer *buffer) {
  const cs_range *range = &buffer->range;
  pthread_rwlock_wrlock(&lock);
  /* Two devices with address spaces of their own may hand out the same addresses. */
  bool clash = buffer->device->can.addresses && !buffer->host_visible &&
               cs_ranges_overlap(&buffers, range->start, range->size);
  bool added = !clash && cs_ranges_add(&buffers, &buffer->range);
  pthread_rwlock_unlock(&lock);
  if (clash)
    cs_say("two devices use the same addresses; set CUDASHIM_POINTERS=handles");
  return added ? cudaSuccess : cudaErrorMemoryAllocation;
}

void cs_table_remove_buffer(cs_buffer *buffer) {
  pthread_rwlock_wrlock(&lock);
  cs_ranges_remove(&buffers, &buffer->range);
  pthread_rwlock_unlock(&lock);
}
