/* Registration runs before main, so it only notes names.
 *
 * Unregistering does not tell dlclose from exit, and at exit a static destructor may still launch a
 * kernel. So a module stays usable until another is registered, which shows that life goes on. */
#include "registry.h"

#include <stdlib.h>
#include <utlist.h>

/* A kernel's host stub or a variable's host shadow. */
typedef struct entry {
  const void *host;
  const char *name;
  cs_module *module;
  bool is_kernel;
  cs_kernel *_Atomic kernel;
  UT_hash_handle hh;
  struct entry *next;
} entry;

struct cs_registration {
  const void *identity;
  cs_module *module;
  int count;
  entry *entries;
  cs_registration *next;
};

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static cs_registration *modules;
static entry *entries;

static void destroy(cs_registration *dead) {
  cs_module_destroy(dead->module);
  for (entry *item = dead->entries, *next; item; item = next) {
    next = item->next;
    free(item);
  }
  free(dead);
}

static void forget_names(const cs_registration *owner) {
  for (entry *item = owner->entries; item; item = item->next)
    if (item->hh.tbl && entries)
      HASH_DELETE(hh, entries, item);
}

/* Takes the unregistered modules out of the registry, and returns them. */
static cs_registration *detach_unregistered(void) {
  cs_registration *detached = NULL;
  for (cs_registration **link = &modules; *link;) {
    cs_registration *owner = *link;
    if (owner->count) {
      link = &owner->next;
      continue;
    }
    *link = owner->next;
    LL_PREPEND(detached, owner);
    forget_names(owner);
  }
  /* A library that stays may hold the same instance of a template. */
  for (cs_registration *owner = modules; owner && detached; owner = owner->next)
    for (entry *item = owner->entries, *found; item; item = item->next) {
      HASH_FIND_PTR(entries, &item->host, found);
      if (!found)
        HASH_ADD_PTR(entries, host, item);
    }
  return detached;
}

cs_registration *cs_register_module(const void *identity, const void *bytes) {
  pthread_rwlock_wrlock(&lock);
  cs_registration *dead = detach_unregistered(), *owner;
  LL_SEARCH_SCALAR(modules, owner, identity, identity);
  if (!owner) {
    owner = malloc(sizeof *owner);
    cs_module *module = owner ? cs_module_embedded(bytes) : NULL;
    if (module) {
      *owner = (cs_registration){.identity = identity, .module = module};
      LL_PREPEND(modules, owner);
    } else {
      free(owner);
      owner = NULL;
    }
  }
  if (owner)
    owner->count++;
  pthread_rwlock_unlock(&lock);
  for (cs_registration *next; dead; dead = next) {
    next = dead->next;
    destroy(dead);
  }
  return owner;
}

/* Several objects register one instance of a template. The first serves. */
void cs_register_name(cs_registration *owner, const void *host, const char *name, bool is_kernel) {
  entry *item = owner ? malloc(sizeof *item) : NULL, *found;
  if (!item)
    return;
  *item = (entry){.host = host, .name = name, .module = owner->module, .is_kernel = is_kernel};
  pthread_rwlock_wrlock(&lock);
  HASH_FIND_PTR(entries, &host, found);
  if (!found)
    HASH_ADD_PTR(entries, host, item);
  if (found && found->module == owner->module)
    free(item);
  else
    LL_PREPEND(owner->entries, item);
  pthread_rwlock_unlock(&lock);
}

/* The host may read a managed variable before it makes any call, so these cannot wait. */
void cs_register_end(cs_registration *owner) {
  for (entry *item = owner ? owner->entries : NULL; item; item = item->next)
    if (!item->is_kernel)
      cs_module_add_shadow(owner->module, (void *)item->host, item->name);
}

void cs_unregister_module(cs_registration *owner) {
  if (!owner)
    return;
  pthread_rwlock_wrlock(&lock);
  /* The shadows may be about to be unmapped. */
  if (--owner->count == 0)
    cs_module_drop_shadows(owner->module);
  pthread_rwlock_unlock(&lock);
}

cs_registration *cs_register_loaded(cs_module *module) {
  cs_registration *owner = malloc(sizeof *owner);
  if (owner)
    *owner = (cs_registration){.module = module};
  return owner;
}

void cs_unregister_loaded(cs_registration *owner) {
  pthread_rwlock_wrlock(&lock);
  forget_names(owner);
  pthread_rwlock_unlock(&lock);
  destroy(owner);
}

static entry *find(const void *host, bool is_kernel) {
  entry *found;
  pthread_rwlock_rdlock(&lock);
  HASH_FIND_PTR(entries, &host, found);
  pthread_rwlock_unlock(&lock);
  return found && found->is_kernel == is_kernel ? found : NULL;
}

cudaError_t cs_registry_kernel(const void *stub, cs_kernel **kernel) {
  entry *item = find(stub, true);
  if (!item)
    return cs_refuse(cudaErrorInvalidDeviceFunction, "that is not a registered kernel");
  *kernel = item->kernel;
  if (*kernel)
    return cudaSuccess;
  cudaError_t error = cs_module_find_kernel(item->module, item->name, stub, kernel);
  if (!error)
    item->kernel = *kernel;
  if (error != cudaErrorSymbolNotFound)
    return error;
  cs_say("the device code has no kernel named %s", item->name);
  return cudaErrorInvalidDeviceFunction;
}

cudaError_t cs_registry_load_variable(cs_device *device, const void *symbol) {
  const entry *item = find(symbol, false);
  void *base;
  return item ? cs_module_variables(item->module, device, &base) : cudaErrorInvalidSymbol;
}

cudaError_t cs_registry_variable(const void *symbol, void **pointer, size_t *size) {
  cs_device *device;
  cudaError_t error = cs_device_current(&device);
  if (error)
    return error;
  const entry *item = find(symbol, false);
  if (!item)
    return cs_refuse(cudaErrorInvalidSymbol, "that is not a __device__ or __constant__ variable");
  error = cs_module_find_variable(item->module, device, item->name, pointer, size);
  if (error != cudaErrorSymbolNotFound)
    return error;
  cs_say("the device code has no variable named %s", item->name);
  return cudaErrorInvalidSymbol;
}
