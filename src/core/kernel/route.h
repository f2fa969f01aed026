/* The choice among the routes of src/routes.def. */
#ifndef CUDASHIM_CORE_ROUTE_H
#define CUDASHIM_CORE_ROUTE_H

#include "kernel.h"

/* If no route is left, it says what closed the last. */
cudaError_t cs_route_choose(const cs_launch *launch, const cs_device *device, cs_plan *plan);
/* Tells CUDASHIM_LOG of a choice, and why each better route was passed over. */
void cs_route_log(const cs_launch *launch, const cs_device *device, const cs_plan *plan);

#endif
