/* PoCL compiles and links a kernel when its first launch of each shape is about to run, on one of
 * its own threads. The process must not end meanwhile, and the linker is a child that PoCL waits
 * for. */
#ifndef CUDASHIM_CORE_LATE_LINKS_H
#define CUDASHIM_CORE_LATE_LINKS_H

#include "src/core/device/device.h"

/* clEnqueueNDRangeKernel, in three dimensions. */
cudaError_t cs_enqueue_kernel(const cs_device *device, cl_command_queue queue, cl_kernel kernel,
                              const size_t global[3], const size_t local[3], cl_event *event);
/* Call at each build, since a new kernel may have the handle of an old one. */
void cs_late_links_forget(void);

/* Round a build, or round work that a library enqueues by itself in `queue`. */
void cs_late_links_open(const cs_device *device);
void cs_late_links_close(cl_command_queue queue);

/* How many such launches have not begun to run, and whether it is the turn of one of them. */
int cs_late_links_due(void);
bool cs_late_link_under_way(void);

#endif
