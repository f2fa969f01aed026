/* Launches that hold the host, so that it sees in its memory what it would under CUDA. */
#ifndef CUDASHIM_CORE_COHERENCE_H
#define CUDASHIM_CORE_COHERENCE_H

#include "kernel.h"

/* Call it after the launch of a kernel with CS_KERNEL_SYSTEM_ATOMICS, with no lock held. */
cudaError_t cs_coherence_hold_host(cs_stream *stream, const cs_kernel *kernel);
/* Call it after the launch of a kernel with CS_KERNEL_POLLS that may use a mirror. It cannot be
 * stopped, but the user is told why it hangs. */
cudaError_t cs_coherence_watch(cs_stream *stream, const cs_kernel *kernel);

/* In CUDA nothing runs behind a failed assert, and OpenCL cannot take a command back. What a kernel
 * then does to device memory is never seen. One that is given host memory first waits for the work
 * ahead of it, if that may fail. */
bool cs_failure_may_be_ahead(cs_stream *stream);
cudaError_t cs_await_failure(cs_stream *stream);

#endif
