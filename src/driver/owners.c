/* Which context made each thing. The runtime can destroy one without a word, and its handle may
 * then be given out again, so an entry counts only while the thing has the id that it had. */
#include "driver.h"

#include <stdlib.h>

typedef struct {
  void *handle;
  cs_owned_kind kind;
  uint64_t id;
  CUcontext context;
  UT_hash_handle hh;
} owned;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static owned *table;

/* An array's handle is the address of its memory. Only the driver API unloads modules. */
static uint64_t id_of(cs_owned_kind kind, void *handle) {
  if (kind == CS_OWNED_MODULE)
    return 1;
  if (kind == CS_OWNED_STREAM)
    return ((cs_stream *)handle)->state == CS_STREAM_LIVE ? ((cs_stream *)handle)->id : 0;
  const cs_allocation *allocation = cs_memory_find(handle);
  return allocation ? allocation->id : 0;
}

static cudaError_t destroy(cs_owned_kind kind, void *handle) {
  switch (kind) {
  case CS_OWNED_MEMORY:
    return cudaFree(handle);
  case CS_OWNED_HOST_MEMORY:
    return cudaFreeHost(handle);
  case CS_OWNED_ARRAY:
    return cudaFreeArray(handle);
  case CS_OWNED_MIPMAP:
    return cudaFreeMipmappedArray(handle);
  case CS_OWNED_STREAM:
    return cudaStreamDestroy(handle);
  default:
    return cs_module_unload(handle);
  }
}

static void forget(const void *handle) {
  owned *found;
  HASH_FIND_PTR(table, &handle, found);
  if (found)
    HASH_DEL(table, found);
  free(found);
}

cudaError_t cs_own(cudaError_t error, cs_owned_kind kind, const void *place) {
  void *handle = NULL;
  if (!error)
    memcpy((void *)&handle, place, sizeof handle);
  if (!handle)
    return error;
  owned *added = malloc(sizeof *added);
  if (!added) {
    (void)destroy(kind, handle);
    return cudaErrorMemoryAllocation;
  }
  *added = (owned){handle, kind, id_of(kind, handle), .context = cs_context_current()};
  pthread_mutex_lock(&lock);
  forget(handle);
  HASH_ADD_PTR(table, handle, added);
  pthread_mutex_unlock(&lock);
  return cudaSuccess;
}

cudaError_t cs_destroy_owned(cs_owned_kind kind, void *handle) {
  pthread_mutex_lock(&lock);
  forget(handle);
  pthread_mutex_unlock(&lock);
  return destroy(kind, handle);
}

/* After a fault these fail, and the reset that follows frees everything. */
void cs_destroy_all_owned(CUcontext context) {
  pthread_mutex_lock(&lock);
  owned *each, *next;
  HASH_ITER(hh, table, each, next) {
    if (each->context != context)
      continue;
    if (id_of(each->kind, each->handle) == each->id)
      (void)destroy(each->kind, each->handle);
    forget(each->handle);
  }
  pthread_mutex_unlock(&lock);
}

CUcontext cs_owner_of(const void *handle, int device) {
  pthread_mutex_lock(&lock);
  owned *found;
  HASH_FIND_PTR(table, &handle, found);
  CUcontext context = found && id_of(found->kind, found->handle) == found->id
                          ? found->context
                          : cs_context_primary(device);
  pthread_mutex_unlock(&lock);
  return context;
}
