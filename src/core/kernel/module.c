/* A kernel is looked up, and the variables are uploaded, when each is first needed. */
#include "module.h"

#include "src/core/memory/mirror.h"
#include "src/core/memory/service.h"

#include <errno.h>
#include <link.h>
#include <stdlib.h>
#include <utlist.h>

/* The host's side of a __managed__ variable. */
typedef struct shadow {
  cs_allocation *host;
  cs_module_variable variable;
  struct shadow *next;
} shadow;

typedef enum { UNREAD, GOOD, REFUSED } module_state;

struct cs_module {
  const void *bytes;
  cs_module *prev, *next;

  pthread_mutex_t lock;
  _Atomic module_state state;
  cs_image image;
  cs_kernel **kernels; /* by their place in the image; null until one is wanted */
  shadow *shadows;
  cs_allocation *_Atomic variables[CS_MAX_DEVICES];
  unsigned char copy[]; /* the bytes, unless they are embedded */
};

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static cs_module *modules;

static cs_module *create(size_t copy_bytes) {
  cs_module *module = malloc(sizeof *module + copy_bytes);
  if (!module)
    return NULL;
  *module = (cs_module){.bytes = module->copy, .lock = PTHREAD_MUTEX_INITIALIZER};
  pthread_mutex_lock(&list_lock);
  DL_PREPEND(modules, module);
  pthread_mutex_unlock(&list_lock);
  return module;
}

cs_module *cs_module_embedded(const void *bytes) {
  cs_module *module = create(0);
  if (module)
    module->bytes = bytes;
  return module;
}

cudaError_t cs_module_load(const void *bytes, size_t size, cs_module **result,
                           char problem[CS_PROBLEM_SIZE]) {
  cs_image image;
  if (!cs_image_open(&image, bytes, size, problem))
    return cudaErrorInvalidKernelImage;
  cs_module *module = create(image.header.size);
  if (!module)
    return cudaErrorMemoryAllocation;
  module->image = (cs_image){memcpy(module->copy, bytes, image.header.size), image.header};
  module->state = GOOD;
  *result = module;
  return cudaSuccess;
}

void cs_module_destroy(cs_module *module) {
  pthread_mutex_lock(&list_lock);
  DL_DELETE(modules, module);
  pthread_mutex_unlock(&list_lock);
  cs_module_drop_shadows(module);
  for (int i = 0; i < CS_MAX_DEVICES; i++)
    if (module->variables[i]) {
      (void)cs_streams_wait_all(module->variables[i]->device);
      cs_memory_release(module->variables[i]);
    }
  for (uint32_t i = 0; module->kernels && i < module->image.header.kernels.count; i++)
    cs_kernel_release(module->kernels[i]);
  free((void *)module->kernels);
  free(module);
}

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

cudaError_t cs_module_check(cs_module *module) {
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

static cs_kernel *load_kernel(cs_module *module, uint32_t index, const void *handle) {
  const cs_image *image = &module->image;
  cs_module_kernel record = cs_image_kernel(image, index);
  cs_kernel *kernel = cs_kernel_create(record.arguments.count);
  if (!kernel)
    return NULL;
  kernel->handle = handle ? handle : kernel;
  kernel->display = cs_image_string(image, record.display);
  kernel->entry = cs_image_string(image, record.entry);
  kernel->module = module;
  kernel->record = record;
  for (uint32_t i = 0; i < record.arguments.count; i++) {
    kernel->arguments[i] = cs_image_argument(image, &record, i);
    kernel->kinds |= 1u << kernel->arguments[i].kind;
  }
  return kernel;
}

cudaError_t cs_module_find_kernel(cs_module *module, const char *name, const void *handle,
                                  cs_kernel **kernel) {
  int devices;
  cudaError_t error = cs_device_count(&devices);
  if (!error)
    error = cs_module_check(module);
  if (error)
    return error;
  uint32_t index;
  if (!cs_image_find_kernel(&module->image, name, &index))
    return cudaErrorSymbolNotFound;
  pthread_mutex_lock(&module->lock);
  if (!module->kernels)
    module->kernels = (cs_kernel **)calloc(module->image.header.kernels.count, sizeof(cs_kernel *));
  if (module->kernels && !module->kernels[index])
    module->kernels[index] = load_kernel(module, index, handle);
  *kernel = module->kernels ? module->kernels[index] : NULL;
  pthread_mutex_unlock(&module->lock);
  return *kernel ? cudaSuccess : cudaErrorMemoryAllocation;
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

void cs_module_add_shadow(cs_module *module, void *host, const char *name) {
  cs_module_variable variable;
  if (cs_module_check(module) || !cs_image_find_variable(&module->image, name, &variable) ||
      !(variable.flags & CS_VARIABLE_MANAGED) || !variable.size)
    return;
  for (const shadow *known = module->shadows; known; known = known->next)
    if (cs_pointer(known->host) == host)
      return;
  shadow *added = malloc(sizeof *added);
  if (!added || cs_memory_adopt(NULL, CS_MEMORY_VARIABLE, host, variable.size, &added->host)) {
    free(added);
    return;
  }
  added->variable = variable;
  copy_initial_value(&module->image, &variable, host);
  LL_PREPEND(module->shadows, added);
  cs_adopted_ranges++;
}

void cs_module_drop_shadows(cs_module *module) {
  for (shadow *item; (item = module->shadows); free(item)) {
    module->shadows = item->next;
    cs_mirrors_remove(cs_pointer(item->host));
    cs_memory_release(item->host);
  }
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
  for (const shadow *item = module->shadows; item && !error; item = item->next) {
    cs_module_variable variable = item->variable;
    unsigned char *initial = malloc(variable.size);
    if (!initial)
      return cudaErrorMemoryAllocation;
    copy_initial_value(&module->image, &variable, initial);
    error = cs_mirror_add(allocation->device, cs_pointer(item->host),
                          (char *)cs_pointer(allocation) + variable.offset, initial, variable.size);
    free(initial);
  }
  return error;
}

static bool has_managed(const cs_image *image) {
  for (uint32_t i = 0; i < image->header.variables.count; i++) {
    cs_module_variable variable;
    cs_image_item(image, image->header.variables, i, &variable, sizeof variable);
    if (variable.flags & CS_VARIABLE_MANAGED && variable.size)
      return true;
  }
  return false;
}

/* The simulator reports a kernel's access to bytes that the host has mapped. It ignores a map's
 * offset, and counts the byte before. It would go on reporting for the next buffer in the same
 * place, so these are never released. */
static cudaError_t watch_gaps(const cs_image *image, const cs_allocation *allocation) {
  cl_int code = CL_SUCCESS;
  for (uint32_t i = 0; i < image->header.variables.count && !code; i++) {
    cs_module_variable variable;
    cs_image_item(image, image->header.variables, i, &variable, sizeof variable);
    cl_buffer_region gap = {cs_offset(allocation, cs_pointer(allocation)) + variable.offset +
                                variable.size + 1,
                            CS_VARIABLE_GAP - 1};
    cl_mem part = variable.flags & CS_VARIABLE_SPACED
                      ? clCreateSubBuffer(cs_buffer_mem(allocation->buffer), 0,
                                          CL_BUFFER_CREATE_TYPE_REGION, &gap, &code)
                      : NULL;
    if (part)
      clEnqueueMapBuffer(allocation->device->service_queue, part, CL_TRUE, CL_MAP_WRITE, 0,
                         gap.size, 0, NULL, NULL, &code);
  }
  return cs_cl(code, "mapping the gap after a variable");
}

static cudaError_t load_variables(cs_module *module, cs_device *device) {
  bool managed = has_managed(&module->image);
  if (managed && !device->can.maps_host) {
    cs_say("the program has __managed__ variables, and %s has no managed memory", device->name);
    return cudaErrorNotSupported;
  }
  size_t size = module->image.header.variable_bytes;
  cs_allocation *allocation;
  cudaError_t error = cs_memory_allocate(device, managed ? CS_MEMORY_MANAGED : CS_MEMORY_DEVICE,
                                         size ? size : 1, &allocation);
  if (error)
    return error;
  allocation->internal = true;
  error = upload_variables(&module->image, allocation);
  if (!error)
    error = mirror_managed(module, allocation);
  if (!error && device->can.checker)
    error = watch_gaps(&module->image, allocation);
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

cudaError_t cs_module_find_variable(cs_module *module, cs_device *device, const char *name,
                                    void **pointer, size_t *size) {
  cudaError_t error = cs_module_check(module);
  if (error)
    return error;
  cs_module_variable variable;
  if (!cs_image_find_variable(&module->image, name, &variable))
    return cudaErrorSymbolNotFound;
  void *base;
  error = cs_module_variables(module, device, &base);
  if (error)
    return error;
  *pointer = (char *)base + variable.offset;
  *size = variable.size;
  cs_mirrors_reconcile();
  return cudaSuccess;
}

void cs_modules_reset(cs_device *device) {
  pthread_mutex_lock(&list_lock);
  for (cs_module *module = modules; module; module = module->next) {
    module->variables[device->index] = NULL;
    for (uint32_t i = 0; module->kernels && i < module->image.header.kernels.count; i++)
      if (module->kernels[i])
        module->kernels[i]->states[device->index].max_dynamic_shared =
            module->kernels[i]->states[device->index].carveout = -1;
  }
  pthread_mutex_unlock(&list_lock);
}
