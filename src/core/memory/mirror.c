/* A third copy remembers each byte as it was last agreed, which tells the side that has changed it.
 * Only changed bytes are written, so the host and several kernels can work on different parts of
 * one range at the same time, as they can with real mapped memory. */
#include "mirror.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

typedef struct mirror {
  cs_device *device;
  unsigned char *host, *twin;
  size_t size;
  cs_allocation *owned; /* holds the twin, unless a module does */
  struct mirror *prev, *next;
  unsigned char *agreed; /* follows this record */
} mirror;

atomic_int cs_adopted_ranges;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static mirror *mirrors;
static void *in_order;
static atomic_int mirror_count;

/* By device and then by address. Ranges that overlap count as equal. */
static int compare(const void *left, const void *right) {
  const mirror *a = left, *b = right;
  if (a->device != b->device)
    return a->device->index - b->device->index;
  return ((uintptr_t)a->host > (uintptr_t)b->host + (b->size - 1)) -
         ((uintptr_t)b->host > (uintptr_t)a->host + (a->size - 1));
}

static mirror *find(cs_device *device, const void *pointer) {
  mirror **found = tfind(&(mirror){device, (void *)pointer, .size = 1}, &in_order, compare);
  return found ? *found : NULL;
}

static cudaError_t add(mirror model, const void *initial) {
  mirror *added = malloc(sizeof *added + model.size);
  if (!added) {
    cs_memory_release(model.owned);
    return cudaErrorMemoryAllocation;
  }
  *added = model;
  added->agreed = (unsigned char *)(added + 1);
  memcpy(added->agreed, initial, model.size);
  pthread_mutex_lock(&lock);
  mirror **found = tsearch(added, &in_order, compare);
  bool first = found && *found == added;
  if (first) {
    DL_PREPEND(mirrors, added);
    mirror_count++;
  }
  pthread_mutex_unlock(&lock);
  if (!first) {
    cs_memory_release(model.owned);
    free(added);
  }
  return found ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cs_mirror_add_copy(cs_device *device, const cs_allocation *registered) {
  size_t misalignment = registered->range.start % CS_ALIGNMENT;
  mirror model = {.device = device, .host = cs_pointer(registered), .size = registered->size};
  cudaError_t error =
      cs_memory_allocate(device, CS_MEMORY_PINNED, misalignment + model.size, &model.owned);
  if (error)
    return error;
  model.owned->internal = true;
  model.twin = (unsigned char *)cs_pointer(model.owned) + misalignment;
  memcpy(model.twin, model.host, model.size);
  return add(model, model.twin);
}

cudaError_t cs_mirror_add(cs_device *device, void *host, void *twin, const void *initial,
                          size_t size) {
  return add((mirror){.device = device, .host = host, .twin = twin, .size = size}, initial);
}

void *cs_mirror_existing(cs_device *device, const void *pointer) {
  if (!mirror_count)
    return (void *)pointer;
  pthread_mutex_lock(&lock);
  const mirror *found = find(device, pointer);
  if (!found && !cs_memory_find(pointer))
    found = find(device, (const void *)((uintptr_t)pointer - 1)); /* an end pointer */
  void *result =
      found ? found->twin + ((const unsigned char *)pointer - found->host) : (void *)pointer;
  pthread_mutex_unlock(&lock);
  return result;
}

static void reconcile(mirror *pair) {
  enum { PIECE = 256 };
  for (size_t start = 0; start < pair->size; start += PIECE) {
    size_t length = pair->size - start < PIECE ? pair->size - start : PIECE;
    if (memcmp(pair->host + start, pair->agreed + start, length) == 0 &&
        memcmp(pair->twin + start, pair->agreed + start, length) == 0)
      continue;
    for (size_t i = start; i < start + length; i++) {
      unsigned char host = pair->host[i], twin = pair->twin[i];
      if (host != pair->agreed[i])
        pair->twin[i] = pair->agreed[i] = host;
      else if (twin != pair->agreed[i])
        pair->host[i] = pair->agreed[i] = twin;
    }
  }
}

bool cs_mirrors_exist(void) { return mirror_count > 0; }

bool cs_mirrors_are_behind(void) {
  bool behind = false;
  pthread_mutex_lock(&lock);
  for (const mirror *at = mirrors; at && !behind; at = at->next)
    behind = memcmp(at->host, at->agreed, at->size) != 0;
  pthread_mutex_unlock(&lock);
  return behind;
}

void cs_mirrors_reconcile(void) {
  if (!mirror_count)
    return;
  pthread_mutex_lock(&lock);
  bool several_devices = false;
  for (mirror *at = mirrors; at; at = at->next) {
    reconcile(at);
    several_devices |= at->device != mirrors->device;
  }
  /* What came from one device goes on to the others. */
  for (mirror *at = mirrors; at && several_devices; at = at->next)
    reconcile(at);
  pthread_mutex_unlock(&lock);
}

/* With the lock held. */
static void take_out(mirror *pair, mirror **doomed) {
  tdelete(pair, &in_order, compare);
  DL_DELETE(mirrors, pair);
  LL_PREPEND(*doomed, pair);
  mirror_count--;
}

static void unlock_and_free(mirror *doomed) {
  pthread_mutex_unlock(&lock);
  for (mirror *next; doomed; doomed = next) {
    next = doomed->next;
    cs_memory_release(doomed->owned);
    free(doomed);
  }
}

void cs_mirrors_remove(const void *host) {
  mirror *doomed = NULL;
  cs_device *device;
  pthread_mutex_lock(&lock);
  for (int i = 0; mirrors && !cs_device_get(i, &device); i++) {
    mirror *found = find(device, host);
    if (found) {
      reconcile(found);
      take_out(found, &doomed);
    }
  }
  unlock_and_free(doomed);
}

static void remove_matching(const cs_device *device, const cs_allocation *twins) {
  mirror *doomed = NULL, *at, *next;
  pthread_mutex_lock(&lock);
  DL_FOREACH_SAFE(mirrors, at, next) {
    if (at->device == device || (twins && cs_bytes_left(twins, at->twin)))
      take_out(at, &doomed);
  }
  unlock_and_free(doomed);
}

void cs_mirrors_remove_within(const cs_allocation *twins) { remove_matching(NULL, twins); }

void cs_mirrors_reset(cs_device *device) { remove_matching(device, NULL); }
