/* Registration runs before main, so it only notes names. A module is checked, a kernel looked up
 * and the variables uploaded when each is first needed.
 *
 * Unregistering does not tell dlclose from exit, and at exit a static destructor may still launch a
 * kernel. So a module stays usable until another is registered, which shows that life goes on. */
#include "registry.h"

#include "src/core/memory/mirror.h"
#include "src/core/memory/service.h"

#include <errno.h>
#include <link.h>
#include <stdlib.h>
#include <utlist.h>

/* A kernel's host stub or a variable's host shadow. */
typedef struct entry {
  const void *host;
  const char *name;
  cs_module *module;
  bool is_kernel;
  cs_kernel *_Atomic kernel;
  cs_allocation *managed;
  UT_hash_handle hh;
  struct entry *next;
} entry;

typedef enum { UNREAD, GOOD, REFUSED } module_state;

struct cs_module {
  const void *identity, *bytes;
  int registrations;
  entry *entries;
  cs_module *next;

  pthread_mutex_t lock;
  _Atomic module_state state;
  cs_image image;
  bool has_managed;
  cs_allocation *_Atomic variables[CS_MAX_DEVICES];
};

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static cs_module *modules;
static entry *entries;

typedef struct {
  uintptr_t address;
  size_t available;
  const char *file;
} segment_query;

static int find_segment(struct dl_phdr_info *object, size_t size, void *data) {
  (void)size;
  segment_query *query = data;
  for (int i = 0; i < object->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
    uintptr_t offset = query->address - (object->dlpi_addr + segment->p_vaddr);
    if (segment->p_type == PT_LOAD && offset < segment->p_memsz) {
      query->available = segment->p_memsz - offset;
      query->file = object->dlpi_name;
      return 1;
    }
  }
  return 0;
}

static cudaError_t read_module(cs_module *module) {
  if (module->state == UNREAD) {
    /* A damaged size must not lead the checksum off the end of the file's mapping. */
    segment_query query = {(uintptr_t)module->bytes, module->bytes ? SIZE_MAX : 0, ""};
    dl_iterate_phdr(find_segment, &query);
    char problem[CS_PROBLEM_SIZE];
    pthread_mutex_lock(&module->lock);
    if (module->state == UNREAD)
      module->state =
          cs_image_open(&module->image, module->bytes, query.available, problem) ? GOOD : REFUSED;
    else
      *problem = 0;
    pthread_mutex_unlock(&module->lock);
    if (module->state == REFUSED && *problem)
      cs_say("the device code in %s %s", *query.file ? query.file : program_invocation_name,
             problem);
  }
  return module->state == GOOD ? cudaSuccess : cudaErrorInvalidKernelImage;
}

const cs_image *cs_module_image(const cs_module *module) { return &module->image; }

static void destroy_module(cs_module *module) {
  for (int i = 0; i < CS_MAX_DEVICES; i++)
    if (module->variables[i]) {
      (void)cs_streams_wait_all(module->variables[i]->device);
      cs_memory_release(module->variables[i]);
    }
  for (entry *item = module->entries, *next; item; item = next) {
    next = item->next;
    cs_kernel_release(item->kernel);
    free(item);
  }
  free(module);
}

/* Takes the unregistered modules out of the registry, and returns them. */
static cs_module *detach_unregistered(void) {
  cs_module *detached = NULL;
  for (cs_module **link = &modules; *link;) {
    cs_module *module = *link;
    if (module->registrations) {
      link = &module->next;
      continue;
    }
    *link = module->next;
    LL_PREPEND(detached, module);
    for (entry *item = module->entries; item; item = item->next)
      if (item->hh.tbl && entries)
        HASH_DELETE(hh, entries, item);
  }
  /* A library that stays may hold the same instance of a template. */
  for (cs_module *module = modules; module && detached; module = module->next)
    for (entry *item = module->entries, *found; item; item = item->next) {
      HASH_FIND_PTR(entries, &item->host, found);
      if (!found)
        HASH_ADD_PTR(entries, host, item);
    }
  return detached;
}

cs_module *cs_register_module(const void *identity, const void *bytes) {
  pthread_rwlock_wrlock(&lock);
  cs_module *dead = detach_unregistered(), *module;
  LL_SEARCH_SCALAR(modules, module, identity, identity);
  if (!module) {
    module = malloc(sizeof *module);
    if (module) {
      *module =
          (cs_module){.identity = identity, .bytes = bytes, .lock = PTHREAD_MUTEX_INITIALIZER};
      LL_PREPEND(modules, module);
    }
  }
  if (module)
    module->registrations++;
  pthread_rwlock_unlock(&lock);
  for (cs_module *next; dead; dead = next) {
    next = dead->next;
    destroy_module(dead);
  }
  return module;
}

/* Several objects register one instance of a template. The first serves. */
void cs_register_name(cs_module *module, const void *host, const char *name, bool is_kernel) {
  entry *item = module ? malloc(sizeof *item) : NULL, *found;
  if (!item)
    return;
  *item = (entry){.host = host, .name = name, .module = module, .is_kernel = is_kernel};
  pthread_rwlock_wrlock(&lock);
  HASH_FIND_PTR(entries, &host, found);
  if (!found)
    HASH_ADD_PTR(entries, host, item);
  if (found && found->module == module)
    free(item);
  else
    LL_PREPEND(module->entries, item);
  pthread_rwlock_unlock(&lock);
}

static void copy_initial_value(const cs_image *image, const cs_module_variable *variable,
                               unsigned char *to) {
  size_t stored = image->header.image.count > variable->offset
                      ? image->header.image.count - variable->offset
                      : 0;
  memset(to, 0, variable->size);
  if (stored)
    memcpy(to, image->bytes + image->header.image.offset + variable->offset,
           stored < variable->size ? stored : variable->size);
}

/* The host may read a managed variable before it makes any call, so these cannot wait. */
void cs_register_end(cs_module *module) {
  for (entry *item = module ? module->entries : NULL; item; item = item->next) {
    cs_module_variable variable;
    if (item->is_kernel || item->managed || read_module(module) ||
        !cs_image_find_variable(&module->image, item->name, &variable) ||
        !(variable.flags & CS_VARIABLE_MANAGED) || !variable.size)
      continue;
    if (cs_memory_adopt(NULL, CS_MEMORY_VARIABLE, (void *)item->host, variable.size,
                        &item->managed))
      continue;
    copy_initial_value(&module->image, &variable, (unsigned char *)item->host);
    module->has_managed = true;
    cs_adopted_ranges++;
  }
}

void cs_unregister_module(cs_module *module) {
  if (!module)
    return;
  pthread_rwlock_wrlock(&lock);
  bool last = --module->registrations == 0;
  /* The shadows may be about to be unmapped. */
  for (entry *item = module->entries; item && last; item = item->next)
    if (item->managed) {
      cs_mirrors_remove(item->host);
      cs_memory_release(item->managed);
      item->managed = NULL;
    }
  pthread_rwlock_unlock(&lock);
}

static entry *find(const void *host, bool is_kernel) {
  entry *found;
  pthread_rwlock_rdlock(&lock);
  HASH_FIND_PTR(entries, &host, found);
  pthread_rwlock_unlock(&lock);
  return found && found->is_kernel == is_kernel ? found : NULL;
}

static cudaError_t load_kernel(entry *item) {
  int devices;
  cudaError_t error = cs_device_count(&devices);
  if (!error)
    error = read_module(item->module);
  if (error)
    return error;
  const cs_image *image = &item->module->image;
  cs_module_kernel record;
  if (!cs_image_find_kernel(image, item->name, &record)) {
    cs_say("the device code has no kernel named %s", item->name);
    return cudaErrorInvalidDeviceFunction;
  }
  cs_kernel *kernel = cs_kernel_create(record.arguments.count), *none = NULL;
  if (!kernel)
    return cudaErrorMemoryAllocation;
  kernel->handle = item->host;
  kernel->display = cs_image_string(image, record.display);
  kernel->entry = cs_image_string(image, record.entry);
  kernel->module = item->module;
  kernel->record = record;
  for (uint32_t i = 0; i < record.arguments.count; i++) {
    cs_image_item(image, record.arguments, i, &kernel->arguments[i], sizeof *kernel->arguments);
    kernel->kinds |= 1u << kernel->arguments[i].kind;
  }
  if (!atomic_compare_exchange_strong(&item->kernel, &none, kernel))
    cs_kernel_release(kernel);
  return cudaSuccess;
}

cudaError_t cs_registry_kernel(const void *stub, cs_kernel **kernel) {
  entry *item = find(stub, true);
  if (!item)
    return cs_refuse(cudaErrorInvalidDeviceFunction, "that is not a registered kernel");
  cudaError_t error = item->kernel ? cudaSuccess : load_kernel(item);
  *kernel = item->kernel;
  return error;
}

static cudaError_t upload_variables(const cs_image *image, const cs_allocation *allocation) {
  size_t size = cs_image_initial_bytes(image);
  cudaError_t error = size < allocation->size ? cs_service_zero(allocation) : cudaSuccess;
  if (error || !size)
    return error;
  unsigned char *bytes = calloc(size, 1);
  if (!bytes)
    return cudaErrorMemoryAllocation;
  memcpy(bytes, image->bytes + image->header.image.offset, image->header.image.count);
  cs_image_relocate(image, bytes, allocation->range.start);
  error = cs_service_write(allocation, 0, bytes, size);
  free(bytes);
  return error;
}

static cudaError_t mirror_managed(cs_module *module, const cs_allocation *allocation) {
  cudaError_t error = cudaSuccess;
  for (const entry *item = module->entries; item && !error; item = item->next) {
    cs_module_variable variable;
    if (!item->managed || !cs_image_find_variable(&module->image, item->name, &variable))
      continue;
    unsigned char *initial = malloc(variable.size);
    if (!initial)
      return cudaErrorMemoryAllocation;
    copy_initial_value(&module->image, &variable, initial);
    error = cs_mirror_add(allocation->device, (void *)item->host,
                          (char *)cs_pointer(allocation) + variable.offset, initial, variable.size);
    free(initial);
  }
  return error;
}

static cudaError_t load_variables(cs_module *module, cs_device *device) {
  if (module->has_managed && !device->can.maps_host) {
    cs_say("the program has __managed__ variables, and %s has no managed memory", device->name);
    return cudaErrorNotSupported;
  }
  size_t size = module->image.header.variable_bytes;
  cs_allocation *allocation;
  cudaError_t error =
      cs_memory_allocate(device, module->has_managed ? CS_MEMORY_MANAGED : CS_MEMORY_DEVICE,
                         size ? size : 1, &allocation);
  if (error)
    return error;
  allocation->internal = true;
  error = upload_variables(&module->image, allocation);
  if (!error)
    error = mirror_managed(module, allocation);
  if (error) {
    cs_mirrors_remove_within(allocation);
    cs_memory_release(allocation);
  } else {
    module->variables[device->index] = allocation;
  }
  return error;
}

cudaError_t cs_module_variables(cs_module *module, cs_device *device, void **pointer) {
  cudaError_t error = cudaSuccess;
  if (!module->variables[device->index]) {
    pthread_mutex_lock(&module->lock);
    if (!module->variables[device->index])
      error = load_variables(module, device);
    pthread_mutex_unlock(&module->lock);
  }
  if (!error)
    *pointer = cs_pointer(module->variables[device->index]);
  return error;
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
  error = read_module(item->module);
  if (error)
    return error;
  cs_module_variable variable;
  if (!cs_image_find_variable(&item->module->image, item->name, &variable)) {
    cs_say("the device code has no variable named %s", item->name);
    return cudaErrorInvalidSymbol;
  }
  void *base;
  error = cs_module_variables(item->module, device, &base);
  if (error)
    return error;
  *pointer = (char *)base + variable.offset;
  *size = variable.size;
  cs_mirrors_reconcile();
  return cudaSuccess;
}

void cs_registry_reset(cs_device *device) {
  pthread_rwlock_rdlock(&lock);
  for (cs_module *module = modules; module; module = module->next) {
    module->variables[device->index] = NULL;
    for (const entry *item = module->entries; item; item = item->next)
      if (item->kernel)
        item->kernel->states[device->index].max_dynamic_shared =
            item->kernel->states[device->index].carveout = -1;
  }
  pthread_rwlock_unlock(&lock);
}
