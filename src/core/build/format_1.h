/* Where module format 1 differs from today's. It has one text for each kernel, whose macros choose
 * the route, and no table of parameters. Its CS_PTX means the native route too. */
#ifndef CUDASHIM_CORE_FORMAT_1_H
#define CUDASHIM_CORE_FORMAT_1_H

#include "src/module_format.h"

enum {
  CS_KERNEL_1_RESUMABLE = 1 << 3,
  CS_KERNEL_1_SERIAL = 1 << 6,
  CS_KERNEL_1_SUB_GROUPS = 1 << 8
};

typedef struct {
  cs_span name, display, entry;
  cs_span pieces;
  cs_span arguments; /* with a cs_argument_1_when in place of `absent` */
  uint32_t flags, parameters, shared_bytes, private_bytes, max_threads, min_blocks;
} cs_module_kernel_1;

typedef enum { CS_WHEN_ALWAYS, CS_WHEN_NO_PTX, CS_WHEN_HANDLES, CS_WHEN_SERIAL } cs_argument_1_when;

/* Its `texts` are then the pieces themselves, and its `parameters` only a count. */
static inline cs_module_kernel cs_kernel_from_format_1(const cs_module_kernel_1 *old) {
  return (cs_module_kernel){
      .name = old->name,
      .display = old->display,
      .entry = old->entry,
      .remark = {old->name.offset + old->name.count, 0},
      .texts = old->pieces,
      .arguments = old->arguments,
      .parameters.count = old->parameters,
      .flags = old->flags & ~(CS_KERNEL_1_RESUMABLE | CS_KERNEL_1_SERIAL | CS_KERNEL_1_SUB_GROUPS),
      .routes = CS_ROUTE_NATIVE | (old->flags & CS_KERNEL_1_SUB_GROUPS ? CS_ROUTE_SUB_GROUPS : 0) |
                (old->flags & CS_KERNEL_1_SERIAL ? CS_ROUTE_SERIAL : 0) |
                (old->flags & CS_KERNEL_1_RESUMABLE ? CS_ROUTE_RESUMABLE : CS_ROUTE_PLAIN),
      .shared_bytes = old->shared_bytes,
      .private_bytes = old->private_bytes,
      .max_threads = old->max_threads,
      .min_blocks = old->min_blocks,
      .architecture = 700};
}

static inline uint16_t cs_absence_from_format_1(cs_argument_1_when when) {
  return when == CS_WHEN_NO_PTX    ? CS_ROUTE_NATIVE
         : when == CS_WHEN_HANDLES ? CS_ABSENT_WITH_ADDRESSES
         : when == CS_WHEN_SERIAL  ? CS_ALL_ROUTES & ~CS_ROUTE_SERIAL
                                   : 0;
}

#endif
