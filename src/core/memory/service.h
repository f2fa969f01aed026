/* The kernels of kernels/service.cl, and the runtime's own transfers. */
#ifndef CUDASHIM_CORE_SERVICE_H
#define CUDASHIM_CORE_SERVICE_H

#include "memory.h"

/* A pointer as a kernel takes it. */
typedef struct {
  cl_mem mem;
  cl_long offset;
} cs_pair;

/* For a pointer that the device's kernels may use as it is: see cs_mirror_reach. */
cudaError_t cs_pair_of(cs_device *device, const void *pointer, cs_pair *pair);

/* Rows in device memory. */
typedef struct {
  cs_pair start;
  size_t pitch, slice;
} cs_rows;

cudaError_t cs_service_open(cs_device *device);
/* Falls back on handles unless the device's addresses behave as we need. */
cudaError_t cs_service_test_addresses(cs_device *device);
cudaError_t cs_service_address_of(cs_device *device, cl_mem mem, uint64_t *address);

/* These only enqueue. The extent's width is in bytes. */
cudaError_t cs_service_fill(cs_device *device, cl_command_queue queue, cs_rows rows,
                            cudaExtent extent, uint32_t pattern, cl_event *event);
cudaError_t cs_service_copy(cs_device *device, cl_command_queue queue, cs_rows to, cs_rows from,
                            cudaExtent extent, cl_event *event);

/* These are done when they return, and wait for no stream. */
cudaError_t cs_service_read(const cs_allocation *from, size_t offset, void *to, size_t size);
cudaError_t cs_service_write(const cs_allocation *to, size_t offset, const void *from, size_t size);
cudaError_t cs_service_zero(const cs_allocation *allocation);

#endif
