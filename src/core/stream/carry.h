/* Host memory on a device that cannot reach it. */
#ifndef CUDASHIM_CORE_CARRY_H
#define CUDASHIM_CORE_CARRY_H

#include "stream.h"

/* These stand before and after a kernel that may use the buffer's mirror. In the stream's order,
 * they carry the host's changes to the device, and the device's back. */
cudaError_t cs_carry_in(cs_stream *stream, cs_buffer *buffer);
cudaError_t cs_carry_out(cs_stream *stream, cs_buffer *buffer);
/* Whether the host has changed a buffer since its mirror was given to a kernel that still has it.
 */
bool cs_carry_is_behind(cs_device *device);

#endif
