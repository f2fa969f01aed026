/* From a launch's parameters to the arguments of an OpenCL kernel. */
#ifndef CUDASHIM_CORE_ARGUMENTS_H
#define CUDASHIM_CORE_ARGUMENTS_H

#include "kernel.h"

/* The hidden arguments' memory. */
typedef struct {
  cl_ulong4 groups; /* with the last two, CS_ARG_SLOTS */
  void *variables, *heap, *status, *spill, *slots;
  cl_uint slot_bytes;
} cs_hidden;

/* How many of a device's buffers a kernel can reach. */
unsigned cs_count_reachable(const cs_buffer *buffers);

/* Tells the variant of the device's buffers, if they have changed. */
cudaError_t cs_arguments_refresh(const cs_kernel *kernel, const cs_device *device,
                                 cs_variant *variant, const cs_buffer *buffers,
                                 uint64_t generation);
cudaError_t cs_arguments_set(cs_device *device, cs_variant *variant, const cs_launch *launch,
                             const cs_hidden *memory, const cs_buffer *buffers);

#endif
