/* One hash table for each kind of handle, behind one lock. */
#include "handles.h"

#include "memory.h"

#include <stdlib.h>
#include <string.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

typedef struct {
  const void *handle;
  int device;
  size_t size;
  UT_hash_handle hh;
  char record[];
} entry;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static entry *tables[CS_HANDLE_KINDS];

cudaError_t cs_handle_add(cs_handle_kind kind, const void *handle, const void *record,
                          size_t size) {
  entry *added = malloc(sizeof *added + size);
  if (!added)
    return cudaErrorMemoryAllocation;
  *added = (entry){.handle = handle, .device = cs_current_device, .size = size};
  memcpy(added->record, record, size);
  pthread_mutex_lock(&lock);
  HASH_ADD_PTR(tables[kind], handle, added);
  bool listed = added->hh.tbl != NULL;
  pthread_mutex_unlock(&lock);
  if (listed)
    return cudaSuccess;
  free(added);
  return cudaErrorMemoryAllocation;
}

static bool look_up(cs_handle_kind kind, const void *handle, void *record, bool remove) {
  entry *found;
  pthread_mutex_lock(&lock);
  HASH_FIND_PTR(tables[kind], &handle, found);
  bool live = found != NULL;
  if (live)
    memcpy(record, found->record, found->size);
  if (live && remove) {
    HASH_DEL(tables[kind], found);
    free(found);
  }
  pthread_mutex_unlock(&lock);
  return live;
}

bool cs_handle_read(cs_handle_kind kind, const void *handle, void *record) {
  return look_up(kind, handle, record, false);
}

bool cs_handle_remove(cs_handle_kind kind, const void *handle, void *record) {
  return look_up(kind, handle, record, true);
}

bool cs_handle_is_readable(const void *handle) {
  return (uintptr_t)handle >= 4096 && !((uintptr_t)handle >> 56) && !cs_memory_find_buffer(handle);
}

void cs_handles_forget(int device) {
  pthread_mutex_lock(&lock);
  for (int kind = 0; kind < CS_HANDLE_KINDS; kind++) {
    entry *each, *next;
    HASH_ITER(hh, tables[kind], each, next) {
      if (each->device == device) {
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it loses track of uthash's list head. */
        HASH_DEL(tables[kind], each);
        free(each);
      }
    }
  }
  pthread_mutex_unlock(&lock);
}
