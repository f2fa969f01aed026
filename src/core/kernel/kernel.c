/* Each kernel is built alone, at its first launch, and for that launch's block shape: constant
 * sizes let the driver unroll loops and fit the registers to the block. Most kernels only ever see
 * one shape. One that sees many gets a single general build for the rest. */
#include "kernel.h"

#include "module.h"
#include "route.h"
#include "src/core/build/build.h"

#include <stdio.h>
#include <stdlib.h>
#include <utlist.h>

enum { MAX_SHAPES = 3 };

static int device_count(void) {
  int count;
  (void)cs_device_count(&count);
  return count;
}

cs_kernel *cs_kernel_create(uint32_t argument_count) {
  int devices = device_count();
  cs_kernel *kernel = malloc(sizeof *kernel + devices * sizeof *kernel->states +
                             argument_count * sizeof *kernel->arguments);
  if (!kernel)
    return NULL;
  *kernel = (cs_kernel){.holds = 1,
                        .record = {.arguments.count = argument_count, .routes = CS_ROUTE_PLAIN},
                        .arguments = (cs_module_argument *)&kernel->states[devices]};
  for (int i = 0; i < devices; i++)
    kernel->states[i] = (cs_kernel_state){
        .lock = PTHREAD_MUTEX_INITIALIZER, .max_dynamic_shared = -1, .carveout = -1};
  return kernel;
}

void cs_kernel_release(cs_kernel *kernel) {
  if (!kernel || --kernel->holds)
    return;
  cs_device *device;
  for (int i = 0; !cs_device_get(i, &device); i++)
    for (cs_variant *variant = kernel->states[i].variants, *next; variant; variant = next) {
      next = variant->next;
      if (!cs_device_gone(device))
        clReleaseKernel(variant->kernel);
      if (!cs_device_gone(device) && variant->handle_table)
        clReleaseMemObject(variant->handle_table);
      free(variant);
    }
  free(kernel->source);
  free(kernel);
}

unsigned cs_kernel_max_threads(const cs_kernel *kernel, const cs_device *device) {
  unsigned bound = kernel->record.max_threads;
  return bound && bound < device->can.max_threads ? bound : device->can.max_threads;
}

size_t cs_kernel_max_dynamic_shared(const cs_kernel *kernel, const cs_device *device) {
  int chosen = kernel->states[device->index].max_dynamic_shared;
  size_t fixed = kernel->record.shared_bytes, all = device->can.shared_default;
  if (chosen >= 0)
    return chosen;
  return fixed < all ? all - fixed : 0;
}

/* The registers a thread may have if __launch_bounds__'s number of blocks is to fit, or 0. */
static unsigned register_limit(const cs_kernel *kernel) {
  enum { PROCESSOR_REGISTERS = 65536, PROCESSOR_THREADS = 2048, GRANULE = 8, MOST = 255 };
  uint64_t threads = (kernel->record.max_threads + 31ULL) / 32 * 32 * kernel->record.min_blocks;
  if (!threads || threads > PROCESSOR_THREADS)
    return 0;
  unsigned limit = PROCESSOR_REGISTERS / threads / GRANULE * GRANULE;
  return limit < MOST ? limit : 0;
}

static void module_options(const cs_kernel *kernel, const cs_device *device, const cs_route *route,
                           cs_variant_key key, char options[CS_OPTIONS_SIZE]) {
  bool ptx = cs_module_image(kernel->module)->header.version == 1 ? route->bit == CS_ROUTE_NATIVE
                                                                  : device->can.ptx;
  int length = cs_device_options(device, ptx, options);
  length +=
      snprintf(options + length, CS_OPTIONS_SIZE - length, " -D%s=1 -cl-std=CL1.2%s", route->macro,
               kernel->record.flags & CS_KERNEL_FLUSH_DENORMALS ? " -cl-denorms-are-zero" : "");
  if (key.block[0])
    length += snprintf(options + length, CS_OPTIONS_SIZE - length,
                       " -DCS_BLOCK_X=%u -DCS_BLOCK_Y=%u -DCS_BLOCK_Z=%u", key.block[0],
                       key.block[1], key.block[2]);
  if (ptx && register_limit(kernel))
    length += snprintf(options + length, CS_OPTIONS_SIZE - length,
                       " -DCS_FEW_REGISTERS=1 -cl-nv-maxrregcount=%u", register_limit(kernel));
  if (key.buffers)
    length += snprintf(options + length, CS_OPTIONS_SIZE - length, " -DCS_BUFFERS=%u", key.buffers);
  if (key.stack_bytes)
    snprintf(options + length, CS_OPTIONS_SIZE - length, " -DCS_STACK_BYTES=%zu", key.stack_bytes);
}

static cudaError_t build_program(const cs_kernel *kernel, cs_device *device, const cs_route *route,
                                 cs_variant_key key, cl_program *program) {
  char options[CS_OPTIONS_SIZE], *text;
  if (kernel->module) {
    module_options(kernel, device, route, key, options);
    text = cs_image_source(cs_module_image(kernel->module), &kernel->record, route->bit);
  } else {
    cs_program_options(device, options);
    if (asprintf(&text, "%s%s %s", options,
                 device->can.locals_by_name ? " -DCS_LOCALS_BY_NAME" : "", kernel->options) < 0)
      text = NULL;
  }
  if (!text)
    return cudaErrorMemoryAllocation;
  cudaError_t error;
  if (route->traits & CS_MAY_NOT_BUILD)
    error = cs_build_tentatively(device, kernel->display, text, options, program);
  else if (kernel->module)
    error = cs_build(device, kernel->display, text, options, program);
  else if (kernel->has_siblings && device->can.costly_binaries)
    error = cs_build_from_source(device, kernel->display, kernel->source, text, program);
  else
    error = cs_build(device, kernel->display, kernel->source, text, program);
  free(text);
  return error;
}

static cudaError_t build_variant(const cs_kernel *kernel, cs_device *device, const cs_route *route,
                                 cs_variant_key key, cs_variant **result) {
  size_t memos = cs_arguments_most(kernel, key.buffers);
  cs_variant *variant = calloc(1, sizeof *variant + memos * sizeof *variant->memos);
  if (!variant)
    return cudaErrorMemoryAllocation;
  cl_program program;
  cudaError_t error = build_program(kernel, device, route, key, &program);
  if (!error) {
    cl_int code;
    variant->key = key;
    variant->route = route;
    variant->kernel = clCreateKernel(program, kernel->entry, &code);
    error = cs_cl(code, "clCreateKernel");
    clReleaseProgram(program);
  }
  if (error)
    free(variant);
  else
    *result = variant;
  return error;
}

/* A build that binds more buffers than are live serves as well. */
static cs_variant *find(const cs_kernel_state *state, const cs_variant_key *key) {
  for (cs_variant *variant = state->variants; variant; variant = variant->next) {
    const cs_variant_key *own = &variant->key;
    if (own->block[0] == key->block[0] && own->block[1] == key->block[1] &&
        own->block[2] == key->block[2] && own->buffers >= key->buffers &&
        own->stack_bytes == key->stack_bytes)
      return variant;
  }
  return NULL;
}

cudaError_t cs_kernel_variant(cs_kernel *kernel, cs_device *device, const cs_variant_key *wanted,
                              bool exact, cs_variant **variant) {
  cs_kernel_state *state = &kernel->states[device->index];
  *variant = find(state, wanted);
  if (*variant)
    return cudaSuccess;
  cs_variant_key key = *wanted;
  const cs_route *route = cs_route_choose(kernel, device, key.block);
  if (!kernel->module || (route && route->traits & CS_ANY_SHAPE) ||
      (!exact && state->shapes >= MAX_SHAPES)) {
    memset(key.block, 0, sizeof key.block);
    route = cs_route_choose(kernel, device, key.block);
    *variant = find(state, &key);
  }
  if (*variant)
    return cudaSuccess;
  if (!route)
    return cudaErrorNoKernelImageForDevice;
  if (kernel->module)
    cs_route_log(route, kernel, device, key.block);
  cudaError_t error = build_variant(kernel, device, route, key, variant);
  if (error == cudaErrorInvalidSource) {
    state->refused_routes |= route->traits & CS_MAY_NOT_BUILD ? route->bit : CS_ALL_ROUTES;
    return cs_kernel_variant(kernel, device, wanted, exact, variant);
  }
  if (error)
    return error;
  state->shapes += key.block[0] != 0;
  LL_APPEND(state->variants, *variant);
  return cudaSuccess;
}
