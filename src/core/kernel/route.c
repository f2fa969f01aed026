/* Which route a launch takes, and what the driver is told about it. */
#include "route.h"

#include "module.h"

#include <stdio.h>

static bool suits_shape(const cs_route *route, const unsigned block[3]) {
  return !(route->traits & CS_WHOLE_WARPS) || (block[0] && block[0] % 32 == 0);
}

/* Null if the route is open. */
static const char *obstacle(const cs_route *route, const cs_kernel *kernel, const cs_device *device,
                            const unsigned block[3]) {
  if (!(device->can.routes & route->bit))
    return "the device lacks it";
  if (!(kernel->record.routes & route->bit))
    return "the kernel does not take it";
  if (!suits_shape(route, block))
    return "the block's width is no multiple of 32";
  if (kernel->states[device->index].refused_routes & route->bit)
    return "the driver could not build it";
  return NULL;
}

const cs_route *cs_route_choose(const cs_kernel *kernel, const cs_device *device,
                                const unsigned block[3]) {
  CS_EACH_ROUTE (route, kernel->record.routes)
    if (!obstacle(route, kernel, device, block))
      return route;
  return NULL;
}

void cs_route_log(const cs_route *chosen, const cs_kernel *kernel, const cs_device *device,
                  const unsigned block[3]) {
  if (!cs_logging(CS_LOG_CALLS))
    return;
  cs_say("%s takes the %s route", kernel->display, chosen->name);
  CS_EACH_ROUTE (route, device->can.routes)
    if (route < chosen)
      cs_say("  not %s: %s", route->name, obstacle(route, kernel, device, block));
  if (kernel->module && kernel->record.remark.count)
    cs_say("  %s", cs_image_string(cs_module_image(kernel->module), kernel->record.remark));
}
