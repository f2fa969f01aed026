/* A device's life, from its first use to the end of the process. */
#ifndef CUDASHIM_CORE_LIFECYCLE_H
#define CUDASHIM_CORE_LIFECYCLE_H

#include "src/core/device/device.h"

cudaError_t cs_device_reset(cs_device *device);
/* Call as a device opens, before anything is built for it. It may take capabilities away. */
cudaError_t cs_probe(cs_device *device);

/* Call when a device has been opened. */
void cs_exit_note_open(void);
/* Waits for the work that must not be cut off by the end of the process. */
void cs_exit_finish_work(void);

#endif
