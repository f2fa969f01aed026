/* Which route a launch takes, and how its blocks then become work-groups. */
#include "route.h"

#include "module.h"

enum { WARP = 32, SMALL_LAUNCH = 2048, MANY_SMALL_LAUNCHES = 1 << 20 /* threads in all */ };

static const char too_many_threads[] = "the block is larger than a work-group may be",
                  too_much_local[] = "the block needs more local memory than there is";

size_t cs_launch_local_bytes(const cs_launch *launch, const cs_module_argument *argument) {
  size_t warps = (cs_threads_in(launch->block) + WARP - 1) / WARP;
  size_t size = argument->offset +
                (argument->kind == CS_ARG_SCRATCH ? warps * argument->size : launch->shared_bytes);
  return size ? size : 1;
}

/* Each part is rounded up to `unit`. */
static size_t local_bytes(const cs_launch *launch, const cs_capabilities *can,
                          const cs_route *route, size_t unit) {
  const cs_kernel *kernel = launch->kernel;
  size_t bytes = cs_round_up(kernel->record.shared_bytes, unit);
  if (cs_kernel_takes(kernel, CS_ARG_DYNAMIC_SHARED))
    bytes += cs_round_up(can->local_overhead, unit);
  else if (!cs_kernel_takes(kernel, CS_ARG_SCRATCH))
    return bytes;
  for (uint32_t i = 0; i < kernel->record.arguments.count; i++) {
    const cs_module_argument *argument = &kernel->arguments[i];
    if ((argument->kind == CS_ARG_SCRATCH || argument->kind == CS_ARG_DYNAMIC_SHARED) &&
        cs_argument_present(argument, can, route))
      bytes += cs_round_up(cs_launch_local_bytes(launch, argument), unit);
  }
  return bytes;
}

/* Each size is a build, so it is the most with which as many blocks still fit a multiprocessor.
 * Returns 0 if the launch's local memory cannot be had this way. */
static size_t large_shared(const cs_launch *launch, const cs_capabilities *can, size_t local) {
  enum { GRANULE = 256 };
  const cs_kernel *kernel = launch->kernel;
  size_t dynamic = cs_round_up(launch->shared_bytes, GRANULE), rest = local - launch->shared_bytes;
  size_t whole = dynamic + cs_round_up(rest, GRANULE) + can->shared_reserved;
  if (!can->large_arrays || whole > can->shared_processor ||
      !cs_kernel_takes(kernel, CS_ARG_DYNAMIC_SHARED) ||
      cs_module_image(kernel->module)->header.version == 1)
    return 0;
  size_t share = can->shared_processor / (can->shared_processor / whole);
  dynamic += (share - whole) / GRANULE * GRANULE;
  return kernel->record.shared_bytes + dynamic > can->local_bytes ? dynamic : 0;
}

static size_t group_limit(const cs_kernel *kernel, const cs_device *device) {
  size_t own = kernel->states[device->index].max_group;
  return own ? own : device->can.max_group;
}

static bool shape_group(const cs_launch *launch, const cs_device *device, cs_plan *plan) {
  const cs_capabilities *can = &device->can;
  size_t threads = cs_threads_in(launch->block), limit = group_limit(launch->kernel, device);
  dim3 group = plan->route->traits & CS_ONE_ITEM ? (dim3){1, 1, 1} : launch->block;
  if (plan->route->bit & (CS_ROUTE_SPLIT | CS_ROUTE_FOLDED)) {
    group = (dim3){limit < can->max_items[0] ? limit : can->max_items[0], 1, 1};
    while (group.x > threads || (plan->route->bit == CS_ROUTE_SPLIT && threads % group.x))
      group.x--;
    plan->items = group.x;
    plan->parts = plan->route->bit == CS_ROUTE_SPLIT ? threads / group.x : 1;
  }
  group.x <<= plan->lone_warps;
  plan->group = group;
  return cs_threads_in(group) <= limit && group.x <= can->max_items[0] &&
         group.y <= can->max_items[1] && group.z <= can->max_items[2];
}

static const char *wave_obstacle(uint32_t flags, const cs_capabilities *can, cs_plan *plan) {
  plan->lone_warps = flags & CS_KERNEL_WARPS_POLL && can->wave > WARP;
  if ((flags & CS_KERNEL_LEAVES_EARLY || plan->lone_warps) && !can->barriers_skip_ended)
    return "threads would end before a barrier, and the device may wait for them";
  if (flags & CS_KERNEL_WARPS_POLL && can->cpu)
    return "a warp polls, and a CPU runs no other meanwhile";
  if (flags & CS_KERNEL_WARPS_POLL && can->frail_polls)
    return "a warp polls, which has given wrong answers with this driver";
  return NULL;
}

static const char *wide_obstacle(const cs_launch *launch, const cs_device *device) {
  const cs_capabilities *can = &device->can;
  uint32_t flags = launch->kernel->record.flags;
  if (flags & CS_KERNEL_WHOLE_ROWS && launch->block.x % WARP)
    return "the block's width is no multiple of 32";
  if (flags & CS_KERNEL_INDIRECT && !can->addresses)
    return "the kernel follows pointers, and they are handles";
  if ((uint64_t)launch->grid.x * launch->block.x > INT_MAX)
    return "the grid is 2^31 threads wide";
  if (flags & CS_KERNEL_LONG_WHEN_WIDE &&
      launch->kernel->record.routes & can->routes & CS_ROUTE_SERIAL &&
      launch->kernel->states[device->index].threads_launched < MANY_SMALL_LAUNCHES &&
      (double)cs_threads_in(launch->grid) * (double)cs_threads_in(launch->block) < SMALL_LAUNCH)
    return "the launch is too small to repay the time that its vectors take to build";
  return NULL;
}

/* Null if the route is open, and then the plan is whole. */
static const char *obstacle(const cs_route *route, const cs_launch *launch, const cs_device *device,
                            cs_plan *plan) {
  const cs_kernel *kernel = launch->kernel;
  const cs_capabilities *can = &device->can;
  uint32_t flags = kernel->record.flags;
  bool waves = route->bit == CS_ROUTE_WAVES;
  *plan = (cs_plan){.route = route, .parts = 1};
  if (!(kernel->record.routes & route->bit))
    return "the kernel does not take it";
  if (kernel->states[device->index].refused_routes & route->bit)
    return "the driver could not build it";
  if ((route->traits & CS_WHOLE_WARPS || (waves && flags & CS_KERNEL_WHOLE_WARPS)) &&
      launch->block.x % WARP)
    return "the block's width is no multiple of 32";
  if (route->traits & CS_NO_STAND_INS &&
      ((flags & CS_KERNEL_FP64 && !can->fp64) || (flags & CS_KERNEL_ATOMICS64 && !can->atomics64)))
    return "the device lacks doubles or 64-bit atomics";
  const char *why = waves                         ? wave_obstacle(flags, can, plan)
                    : route->bit == CS_ROUTE_WIDE ? wide_obstacle(launch, device)
                                                  : NULL;
  if (why)
    return why;
  if (!shape_group(launch, device, plan))
    return too_many_threads;
  size_t local = local_bytes(launch, can, route, 1);
  if (local <= can->local_bytes)
    return NULL;
  plan->large_shared = large_shared(launch, can, local);
  if (plan->large_shared)
    return NULL;
  plan->slot_bytes = local_bytes(launch, can, route, CS_SLOT_ALIGNMENT);
  return route->traits & CS_NO_STAND_INS || !cs_kernel_takes(kernel, CS_ARG_SLOTS) ? too_much_local
                                                                                   : NULL;
}

cudaError_t cs_route_choose(const cs_launch *launch, const cs_device *device, cs_plan *plan) {
  const cs_kernel *kernel = launch->kernel;
  const char *why = NULL;
  CS_EACH_ROUTE (route, kernel->record.routes & device->can.routes) {
    why = obstacle(route, launch, device, plan);
    if (!why)
      return cudaSuccess;
  }
  if (why == too_many_threads)
    cs_say("%s has a block of %u by %u by %u, and on %s may have %zu threads", kernel->display,
           launch->block.x, launch->block.y, launch->block.z, device->name,
           group_limit(kernel, device));
  else if (why == too_much_local)
    cs_say("%s needs %zu bytes of local memory, and %s has %zu", kernel->display,
           local_bytes(launch, &device->can, plan->route, 1), device->name,
           device->can.local_bytes);
  else
    return cudaErrorNoKernelImageForDevice;
  return cudaErrorLaunchOutOfResources;
}

void cs_route_log(const cs_launch *launch, const cs_device *device, const cs_plan *plan) {
  const cs_kernel *kernel = launch->kernel;
  if (!cs_logging(CS_LOG_CALLS))
    return;
  cs_say("%s takes the %s route", kernel->display, plan->route->name);
  CS_EACH_ROUTE (route, device->can.routes)
    if (route < plan->route)
      cs_say("  not %s: %s", route->name, obstacle(route, launch, device, &(cs_plan){0}));
  if (plan->lone_warps)
    cs_say("  its warps poll, so each has a wave to itself");
  if (plan->slot_bytes)
    cs_say("  %s, so it is in global memory", too_much_local);
  if (kernel->record.remark.count)
    cs_say("  %s", cs_image_string(cs_module_image(kernel->module), kernel->record.remark));
}
