/* System-scope atomics on managed memory that the host cannot update at the same time. */
#ifndef CUDASHIM_CORE_COHERENCE_H
#define CUDASHIM_CORE_COHERENCE_H

#include "kernel.h"

/* Call it after the launch of a kernel with CS_KERNEL_SYSTEM_ATOMICS, with no lock held. */
cudaError_t cs_coherence_hold_host(cs_stream *stream, const cs_kernel *kernel);

#endif
