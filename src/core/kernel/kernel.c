/* Each kernel is built alone, at its first launch, and for that launch's block shape: constant
 * sizes let the driver unroll loops and fit the registers to the block. Most kernels only ever see
 * one shape. One that sees many gets a single general build for the rest. */
#include "kernel.h"

#include "fusion.h"
#include "module.h"
#include "route.h"
#include "src/core/build/build.h"
#include "src/core/build/cache.h"

#include <CL/cl_ext.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <utlist.h>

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

static void release_variant(cs_variant *variant, const cs_device *device) {
  if (!cs_device_gone(device)) {
    if (variant->kernel)
      clReleaseKernel(variant->kernel);
    if (variant->program)
      clReleaseProgram(variant->program);
    if (variant->handle_table)
      clReleaseMemObject(variant->handle_table);
  }
  free(variant);
}

void cs_kernel_release(cs_kernel *kernel) {
  if (!kernel || --kernel->holds)
    return;
  cs_device *device;
  for (int i = 0; !cs_device_get(i, &device); i++) {
    cs_fusion_release(&kernel->states[i], device);
    for (cs_variant *variant = kernel->states[i].variants, *next; variant; variant = next) {
      next = variant->next;
      release_variant(variant, device);
    }
  }
  free(kernel->source);
  free(kernel);
}

unsigned cs_kernel_max_threads(const cs_kernel *kernel, const cs_device *device) {
  size_t bound = kernel->record.max_threads;
  if (!(kernel->record.routes & (CS_ROUTE_SPLIT | CS_ROUTE_FOLDED)) && !bound)
    bound = device->can.max_group;
  return bound && bound < CS_BLOCK_THREADS ? bound : CS_BLOCK_THREADS;
}

unsigned cs_kernel_room(const cs_launch *launch) {
  const cs_module *module = launch->kernel->module;
  size_t threads = cs_threads_in(launch->block);
  if (threads > 256 || (module && cs_module_image(module)->header.version == 1))
    return CS_BLOCK_THREADS;
  return threads > 64 ? 256 : 64;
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
  enum { GRANULE = 8, MOST = 255 };
  uint64_t threads = (kernel->record.max_threads + 31ULL) / 32 * 32 * kernel->record.min_blocks;
  if (!threads || threads > CS_PROCESSOR_THREADS)
    return 0;
  unsigned limit = CS_PROCESSOR_REGISTERS / threads / GRANULE * GRANULE;
  return limit < MOST ? limit : 0;
}

CS_PRINTF(2) static void add_option(char options[CS_OPTIONS_SIZE], const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  size_t length = strlen(options);
  vsnprintf(options + length, CS_OPTIONS_SIZE - length, pattern, arguments);
  va_end(arguments);
}

static bool has_local_argument(const cs_kernel *kernel, const cs_device *device,
                               const cs_route *route) {
  return cs_kernel_passes(kernel, device, route, CS_ARG_SCRATCH) ||
         cs_kernel_passes(kernel, device, route, CS_ARG_DYNAMIC_SHARED);
}

/* On the other routes a thread that has to wait leaves the body. */
static bool waits_in_body(const cs_kernel *kernel, const cs_route *route) {
  return kernel->record.routes & CS_ROUTE_FOLDED &&
         !(route->bit & (CS_ROUTE_TURNS | CS_ROUTE_RESUMABLE | CS_ROUTE_FOLDED));
}

static bool keeps_subnormals(const cs_kernel *kernel, const cs_capabilities *can) {
  return (can->flushes && kernel->record.flags & CS_KERNEL_FEW_FLOATS) ||
         (!can->subnormals && cs_disabled("flushing"));
}

void cs_module_options(const cs_kernel *kernel, const cs_device *device, cs_variant_key key,
                       char options[CS_OPTIONS_SIZE]) {
  const cs_capabilities *can = &device->can;
  bool old = cs_module_image(kernel->module)->header.version == 1;
  bool ptx = old ? key.route->bit == CS_ROUTE_NATIVE : can->ptx;
  bool waves = key.route->bit == CS_ROUTE_WAVES;
  unsigned registers = ptx ? register_limit(kernel) : 0;
  /* NVIDIA's assembler ignores a limit on registers once it is told the block's size. */
  bool unstated = registers ||
                  (can->misplaces_local_arguments && has_local_argument(kernel, device, key.route));
  const struct {
    const char *option;
    size_t value; /* 0 leaves it out */
  } numbers[] = {{"CS_BLOCK_X", key.block[0]},
                 {"CS_BLOCK_Y", key.block[1]},
                 {"CS_BLOCK_Z", key.block[2]},
                 {"CS_MOST_THREADS", key.most_threads},
                 {"CS_WIDTH_MULTIPLE", key.width_multiple},
                 {"CS_ONE_ROW", key.one_row},
                 {"CS_HUGE_BUFFERS", key.huge_buffers},
                 {old ? "CS_FEW_REGISTERS" : "CS_UNSTATED_SIZE", unstated},
                 {"CS_ITEMS", key.items},
                 {"CS_WAVE", waves                                   ? can->wave
                             : key.route->bit == CS_ROUTE_PART_WARPS ? can->least_wave
                                                                     : 0},
                 {"CS_ASK_WAVE", waves && can->asks_wave},
                 {"CS_LONE_WARPS", key.lone_warps},
                 {"CS_SLOTS", key.slots},
                 {"CS_LARGE_SHARED", key.large_shared},
                 {"CS_KEEP_SUBNORMALS", keeps_subnormals(kernel, can)},
                 {"CS_NO_FP64", !can->fp64},
                 {"CS_LOCKS", can->atomics64 ? 0 : CS_LOCKS},
                 {"CS_DEVICE_MEMORY", key.device_memory},
                 {"CS_FLOAT_ATOMICS", can->float_atomics && !old},
                 {"CS_STALE_READS", can->reads_stale},
                 {"CS_TYPED_ATOMICS", can->mistypes_atomics},
                 {"CS_ONE_LOOP", can->loses_threads && !waits_in_body(kernel, key.route)},
                 {"CS_BUFFERS", key.buffers},
                 {"CS_STACK_BYTES", key.stack_bytes}};
  cs_device_options(device, ptx, options);
  add_option(options, " -D%s=1%s", key.route->macro,
             old ? " -cl-std=CL1.2" : cs_language_options(can));
  if (kernel->record.flags & CS_KERNEL_FLUSH_DENORMALS)
    add_option(options, " -cl-denorms-are-zero");
  if (registers)
    add_option(options, " -cl-nv-maxrregcount=%u", registers);
  for (size_t i = 0; i < CS_COUNT(numbers); i++)
    if (numbers[i].value)
      add_option(options, " -D%s=%zu", numbers[i].option, numbers[i].value);
}

static cudaError_t build_program(const cs_kernel *kernel, cs_device *device, cs_variant_key key,
                                 unsigned how, cl_program *program) {
  const cs_route *route = key.route;
  char options[CS_OPTIONS_SIZE], *text;
  if (kernel->module) {
    cs_module_options(kernel, device, key, options);
    text = cs_image_source(cs_module_image(kernel->module), &kernel->record, route->bit,
                           device->can.fp64 ? 0 : CS_TEXT_SOFT_DOUBLES);
  } else {
    cs_program_options(device, options);
    if (asprintf(&text, "%s%s %s", options,
                 device->can.locals_by_name ? " -DCS_LOCALS_BY_NAME" : "", kernel->options) < 0)
      text = NULL;
  }
  if (!text)
    return cudaErrorMemoryAllocation;
  how |= route->traits & CS_MAY_NOT_BUILD ? CS_BUILD_TENTATIVE : 0;
  if (route->traits & CS_ONE_ITEM)
    how |= CS_BUILD_ONE_ITEM;
  else if (device->can.costly_binaries && kernel->has_siblings)
    how |= CS_BUILD_UNCACHED;
  cudaError_t error =
      cs_build_as(how, device, kernel->display, kernel->module ? text : kernel->source,
                  kernel->module ? options : text, program);
  free(text);
  return error;
}

cudaError_t cs_variant_renew(cs_variant *variant, const cs_kernel *kernel,
                             const cs_device *device) {
  cl_int code;
  cl_kernel fresh = clCreateKernel(variant->program, kernel->entry, &code);
  if (!fresh)
    return cs_cl(code, "clCreateKernel");
  if (variant->kernel)
    clReleaseKernel(variant->kernel);
  variant->kernel = fresh;
  if (device->can.usm)
    code = clSetKernelExecInfo(fresh, CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
                               sizeof(cl_bool), &(cl_bool){CL_TRUE});
  return cs_cl(code, "clSetKernelExecInfo");
}

/* Some drivers choose a size for each kernel. */
static bool has_right_waves(const cs_variant *variant, const cs_kernel *kernel,
                            const cs_device *device, dim3 group) {
  cs_route_bit route = variant->key.route->bit;
  const size_t local[3] = {group.x, group.y, group.z};
  size_t size = 0;
  if (device->can.fixed_wave || !(route & (CS_ROUTE_WAVES | CS_ROUTE_PART_WARPS)))
    return true;
  clGetKernelSubGroupInfo(variant->kernel, device->id, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                          sizeof local, local, sizeof size, &size, NULL);
  if (route == CS_ROUTE_PART_WARPS)
    return size && size % device->can.least_wave == 0;
  return kernel->record.flags & CS_KERNEL_WARPS_POLL ? size == device->can.wave
                                                     : size == 32 || size == 64;
}

static cudaError_t build_variant(const cs_kernel *kernel, cs_device *device, cs_variant_key key,
                                 unsigned how, dim3 group, cs_variant **result) {
  size_t memos = cs_arguments_most(kernel, key.buffers);
  cs_variant *variant = calloc(1, sizeof *variant + memos * sizeof *variant->memos);
  if (!variant)
    return cudaErrorMemoryAllocation;
  variant->key = key;
  cudaError_t error = build_program(kernel, device, key, how, &variant->program);
  if (!error)
    error = cs_variant_renew(variant, kernel, device);
  if (!error && !has_right_waves(variant, kernel, device, group))
    error = cudaErrorInvalidSource;
  if (!error && !device->can.understates_limits)
    clGetKernelWorkGroupInfo(variant->kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE,
                             sizeof variant->max_group, &variant->max_group, NULL);
  if (error)
    release_variant(variant, device);
  else
    *result = variant;
  return error;
}

/* A build that binds more buffers than are live serves as well. */
static cs_variant *find(const cs_kernel_state *state, const cs_variant_key *key) {
  for (cs_variant *variant = state->variants; variant; variant = variant->next) {
    const cs_variant_key *own = &variant->key;
    if (own->route == key->route && memcmp(own->block, key->block, sizeof key->block) == 0 &&
        own->items == key->items && own->slots == key->slots && own->buffers >= key->buffers &&
        own->device_memory == key->device_memory && own->most_threads == key->most_threads &&
        own->width_multiple == key->width_multiple && own->one_row == key->one_row &&
        own->huge_buffers == key->huge_buffers && own->stack_bytes == key->stack_bytes &&
        own->large_shared == key->large_shared)
      return variant;
  }
  return NULL;
}

/* Where one work-item runs a block, shapes fall into a few classes that each get a build. */
static void forget_shape(cs_variant_key *key, const cs_launch *launch) {
  dim3 block = launch->block;
  memset(key->block, 0, sizeof key->block);
  key->most_threads = key->route->traits & CS_ONE_ITEM ? cs_kernel_room(launch) : 0;
  if (key->route->bit == CS_ROUTE_WIDE) {
    key->width_multiple = block.x % 32 == 0 ? 32 : block.x % 8 == 0 ? 8 : 1;
    key->one_row = block.y * block.z == 1;
  }
}

static cudaError_t find_or_build(const cs_launch *launch, cs_device *device, cs_variant_key key,
                                 bool exact, const cs_plan *plan, cs_variant **variant) {
  cs_kernel *kernel = launch->kernel;
  cs_kernel_state *state = &kernel->states[device->index];
  const cs_route *route = key.route = plan->route;
  key.items = plan->items;
  key.lone_warps = plan->lone_warps;
  key.slots = plan->slot_bytes;
  key.large_shared = plan->large_shared;
  key.huge_buffers = route->bit == CS_ROUTE_WIDE && cs_huge_allocation;
  memcpy(key.block, &launch->block, sizeof key.block);
  *variant = find(state, &key);
  exact |=
      route->traits & CS_ONE_SHAPE || (route->bit == CS_ROUTE_WAVES && !device->can.fixed_wave);
  if (!*variant && (!kernel->module || route->traits & CS_ANY_SHAPE ||
                    (!exact && state->shapes >= CS_MOST_SHAPES))) {
    forget_shape(&key, launch);
    *variant = find(state, &key);
  }
  if (*variant)
    return cudaSuccess;
  if (kernel->module)
    cs_route_log(launch, device, plan);
  cudaError_t error = cudaErrorNotReady;
  /* `cudashim cache fill` knows no shapes, and leaves a build for each class. */
  if (!exact && key.block[0] && route->traits & CS_ONE_ITEM && cs_cache_is_on()) {
    cs_variant_key general = key;
    forget_shape(&general, launch);
    *variant = find(state, &general);
    if (*variant)
      return cudaSuccess;
    error = build_variant(kernel, device, key, CS_BUILD_ONLY_CACHED, plan->group, variant);
    if (error == cudaErrorNotReady)
      error = build_variant(kernel, device, general, CS_BUILD_ONLY_CACHED, plan->group, variant);
  }
  if (error == cudaErrorNotReady)
    error = build_variant(kernel, device, key, 0, plan->group, variant);
  if (error == cudaErrorInvalidSource)
    state->refused_routes |= route->traits & CS_MAY_NOT_BUILD ? route->bit : CS_ALL_ROUTES;
  if (error)
    return error;
  state->shapes += (*variant)->key.block[0] != 0;
  LL_APPEND(state->variants, *variant);
  return cudaSuccess;
}

cudaError_t cs_kernel_variant(const cs_launch *launch, cs_device *device, cs_variant_key key,
                              bool exact, cs_plan *plan, cs_variant **variant) {
  if (launch->kernel->record.flags & CS_KERNEL_LONG_WHEN_WIDE)
    launch->kernel->states[device->index].threads_launched +=
        cs_threads_in(launch->grid) * cs_threads_in(launch->block);
  for (;;) {
    cudaError_t error = cs_route_choose(launch, device, plan);
    if (!error)
      error = find_or_build(launch, device, key, exact, plan, variant);
    if (error == cudaErrorInvalidSource)
      continue;
    if (error || !(*variant)->max_group || cs_threads_in(plan->group) <= (*variant)->max_group)
      return error;
    /* A driver that is told the shape may make room for it. */
    if (exact || (*variant)->key.block[0])
      launch->kernel->states[device->index].max_group = (*variant)->max_group;
    exact = true;
  }
}
