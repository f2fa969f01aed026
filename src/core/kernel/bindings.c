/* A reference's device variable holds the address of descriptors that last as long as the device's
 * context; binding rewrites them. Launches on any stream may still be reading the old ones, so a
 * change waits for the device.
 *
 * CUDA reads a texture reference's settings at each launch, so the settings last sent are kept and
 * compared then. */
#include "bindings.h"

#include "registry.h"
#include "src/core/memory/service.h"
#include "src/core/stream/pool.h"
#include "src/core/transfer/arrays.h"
#include "src/core/transfer/sampler.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

typedef struct binding {
  const void *reference;
  int device;
  bool texture, bound;
  cudaResourceDesc resource;
  textureReference settings;
  cs_sampler sent;
  void *descriptors;
  struct binding *next;
} binding;

typedef struct registration {
  const void *module, *reference;
  bool texture;
  struct registration *next;
} registration;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static registration *registrations;
static binding *bindings;
static atomic_int binding_count;

static binding *find(const void *reference) {
  for (binding *each = bindings; each; each = each->next)
    if (each->reference == reference && each->device == cs_current_device)
      return each;
  return NULL;
}

/* Copies the reference's binding out, and returns whether it has one. */
static bool fetch(const void *reference, binding *copy) {
  pthread_mutex_lock(&lock);
  const binding *found = find(reference);
  if (found)
    *copy = *found;
  pthread_mutex_unlock(&lock);
  return found != NULL;
}

static cudaError_t store(const binding *copy) {
  pthread_mutex_lock(&lock);
  binding *found = find(copy->reference);
  binding *slot = found ? found : malloc(sizeof *slot), *next = found ? found->next : bindings;
  if (slot) {
    *slot = *copy;
    slot->next = next;
  }
  if (slot && !found) {
    bindings = slot;
    binding_count++;
  }
  pthread_mutex_unlock(&lock);
  return slot ? cudaSuccess : cudaErrorMemoryAllocation;
}

static cudaError_t describe(const binding *it, cs_sampler *sampler) {
  if (!it->texture)
    return cs_sampler_for_surface(&it->resource, sampler);
  const textureReference *from = &it->settings;
  cudaTextureDesc sampling = {
      .addressMode = {from->addressMode[0], from->addressMode[1], from->addressMode[2]},
      .filterMode = from->filterMode,
      .readMode = from->__readMode,
      .sRGB = from->sRGB,
      .normalizedCoords = from->normalized,
      .mipmapFilterMode = from->mipmapFilterMode,
      .mipmapLevelBias = from->mipmapLevelBias,
      .minMipmapLevelClamp = from->minMipmapLevelClamp,
      .maxMipmapLevelClamp = from->maxMipmapLevelClamp};
  return cs_sampler_for_texture(&it->resource, &sampling, NULL, sampler);
}

/* NOLINTBEGIN(bugprone-suspicious-memory-comparison): a false difference costs only a copy. */
static bool same_sampler(const cs_sampler *a, const cs_sampler *b) {
  return a->count == b->count && memcmp(a->levels, b->levels, cs_sampler_bytes(a)) == 0;
}

static bool settings_changed(const binding *it) {
  return it->bound && it->texture && memcmp(&it->settings, it->reference, sizeof it->settings) != 0;
}
/* NOLINTEND(bugprone-suspicious-memory-comparison) */

static cudaError_t send(binding *it, const cs_sampler *sampler) {
  if (same_sampler(sampler, &it->sent))
    return cudaSuccess;
  cs_device *device;
  cudaError_t error = cs_device_current(&device);
  if (!error)
    error = cs_above.forbid_wait(device);
  if (!error)
    error = cs_streams_wait_all(device);
  if (!error)
    error = cs_sampler_write(sampler, it->descriptors);
  if (!error)
    it->sent = *sampler;
  return error;
}

void cs_reference_register(const void *module, const void *reference, bool texture) {
  registration *added = malloc(sizeof *added);
  if (!added)
    return; /* Binding it will fail. */
  *added = (registration){module, reference, texture, NULL};
  pthread_mutex_lock(&lock);
  LL_PREPEND(registrations, added);
  pthread_mutex_unlock(&lock);
}

cudaError_t cs_reference_check(const void *reference, bool texture) {
  registration *found;
  pthread_mutex_lock(&lock);
  LL_SEARCH_SCALAR(registrations, found, reference, reference);
  bool known = found && found->texture == texture;
  pthread_mutex_unlock(&lock);
  return known ? cudaSuccess
               : cs_refuse(texture ? cudaErrorInvalidTexture : cudaErrorInvalidSurface,
                           "this is not the address of a reference");
}

static cudaError_t point_at_descriptors(const binding *it) {
  void *variable;
  size_t size;
  cudaError_t error = cs_registry_variable(it->reference, &variable, &size);
  if (error)
    return error;
  const cs_allocation *variables = cs_memory_find(variable);
  return cs_service_write(variables, (char *)variable - (char *)cs_pointer(variables),
                          &it->descriptors, sizeof it->descriptors);
}

cudaError_t cs_bind(const void *reference, bool texture, const cudaResourceDesc *resource) {
  cudaError_t error = cs_reference_check(reference, texture);
  if (error)
    return error;
  binding it = {.reference = reference, .device = cs_current_device};
  bool known = fetch(reference, &it);
  it.texture = texture;
  it.bound = true;
  it.resource = *resource;
  if (texture)
    memcpy(&it.settings, reference, sizeof it.settings);

  cs_sampler sampler;
  error = describe(&it, &sampler);
  if (!error && !known)
    error = cs_allocate_internal(sizeof sampler.levels, &it.descriptors);
  if (!error)
    error = send(&it, &sampler);
  if (!error && !known)
    error = point_at_descriptors(&it);
  if (!error)
    error = store(&it);
  if (error && !known && it.descriptors)
    (void)cs_free_internal(it.descriptors);
  return error;
}

/* The descriptors stay as they are: launches already made still need them, and what a later one
 * reads through an unbound reference is undefined. */
void cs_unbind(const void *reference) {
  pthread_mutex_lock(&lock);
  binding *found = find(reference);
  if (found)
    found->bound = false;
  pthread_mutex_unlock(&lock);
}

bool cs_is_bound(const void *reference) {
  binding it;
  return fetch(reference, &it) && it.bound;
}

/* Finds a binding whose settings have changed, and notes the new ones as seen. */
static bool take_changed(binding *copy) {
  pthread_mutex_lock(&lock);
  binding *each = bindings;
  while (each && !(each->device == cs_current_device && settings_changed(each)))
    each = each->next;
  if (each) {
    memcpy(&each->settings, each->reference, sizeof each->settings);
    *copy = *each;
  }
  pthread_mutex_unlock(&lock);
  return each != NULL;
}

cudaError_t cs_textures_refresh(void) {
  if (binding_count == 0)
    return cudaSuccess;
  binding it;
  while (take_changed(&it)) {
    cs_sampler sampler;
    cudaError_t error = describe(&it, &sampler);
    /* Memory that was freed while bound is no fault of this launch. */
    if (error == cudaErrorInvalidResourceHandle || error == cudaErrorInvalidValue)
      continue;
    if (!error)
      error = send(&it, &sampler);
    if (!error)
      error = store(&it);
    if (error)
      return error;
  }
  return cudaSuccess;
}

static void forget(int device, const void *reference) {
  for (binding **link = &bindings, *each; (each = *link);) {
    if (each->device == device || each->reference == reference) {
      *link = each->next;
      free(each);
      binding_count--;
    } else {
      link = &each->next;
    }
  }
}

void cs_bindings_forget(int device) {
  pthread_mutex_lock(&lock);
  forget(device, NULL);
  pthread_mutex_unlock(&lock);
}

void cs_references_unregister(const void *module) {
  pthread_mutex_lock(&lock);
  for (registration **link = &registrations, *each; (each = *link);) {
    if (each->module == module) {
      forget(-1, each->reference);
      *link = each->next;
      free(each);
    } else {
      link = &each->next;
    }
  }
  pthread_mutex_unlock(&lock);
}
