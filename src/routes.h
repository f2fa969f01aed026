/* The table of routes, for the translator and the runtime. */
#ifndef CUDASHIM_ROUTES_H
#define CUDASHIM_ROUTES_H

#include <stddef.h>
#include <stdint.h>

enum {
  CS_ONE_ITEM = 1 << 0,      /* one work-item runs a whole block, so work-groups have size 1 */
  CS_ANY_SHAPE = 1 << 1,     /* one build serves every block shape */
  CS_WHOLE_WARPS = 1 << 2,   /* only for a block whose width is a multiple of 32 */
  CS_MAY_NOT_BUILD = 1 << 3, /* if the driver refuses it, the next route is taken in silence */
  CS_ONE_SHAPE = 1 << 4,     /* each block shape needs a build of its own */
  CS_NO_STAND_INS = 1 << 5,  /* it has no software doubles, locks for atomics, or slots */
};

/* Each is a bit, so that a sum of them is a set. */
typedef enum {
#define ROUTE(symbol, number, ...) CS_ROUTE_##symbol = 1 << (number),
#include "routes.def"
#undef ROUTE
} cs_route_bit;
typedef uint32_t cs_route_set;

typedef struct {
  cs_route_bit bit;
  unsigned traits;
  const char *name, *macro, *kernel_needs, *device_needs;
} cs_route;

/* Best first, up to one with no name. */
static inline const cs_route *cs_routes(void) {
  static const cs_route routes[] = {
#define ROUTE(symbol, number, name, macro, traits, ...)                                            \
  {CS_ROUTE_##symbol, traits, name, macro, __VA_ARGS__},
#include "routes.def"
#undef ROUTE
      {.name = NULL}};
  return routes;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the first parameter is a name to declare.
#define CS_EACH_ROUTE(route, set)                                                                  \
  for (const cs_route *route = cs_routes(); route->name; route++)                                  \
    if (route->bit & (set))
// NOLINTEND(bugprone-macro-parentheses)

#endif
