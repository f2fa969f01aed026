/* The choice among the routes of src/routes.def. */
#ifndef CUDASHIM_CORE_ROUTE_H
#define CUDASHIM_CORE_ROUTE_H

#include "kernel.h"

/* Null if none is left. A block of zeros stands for any shape. */
const cs_route *cs_route_choose(const cs_kernel *kernel, const cs_device *device,
                                const unsigned block[3]);
/* Tells CUDASHIM_LOG of a choice, and why each better route was passed over. */
void cs_route_log(const cs_route *chosen, const cs_kernel *kernel, const cs_device *device,
                  const unsigned block[3]);

#endif
