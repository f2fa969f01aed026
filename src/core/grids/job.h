/* How many launches a grid takes is known only as it runs. So it is a job for the stream's worker,
 * which makes them in a stream of its own while the program's stream waits. */
#ifndef CUDASHIM_CORE_GRIDS_JOB_H
#define CUDASHIM_CORE_GRIDS_JOB_H

#include "src/core/kernel/module.h"
#include "src/core/kernel/twin.h"
#include "src/core/transfer/copy.h"

#include <stdalign.h>

typedef struct cs_job cs_job;
struct cs_job {
  cudaError_t (*run)(cs_job *job, cs_stream *stream);
  cs_device *device;
  cs_launch launch;      /* but for its arguments */
  cs_allocation *memory; /* released at the end; may be null */
  size_t parameter_bytes;
  alignas(16) unsigned char parameters[]; /* packed */
};

/* Takes `memory` over, even if it fails. */
cudaError_t cs_job_submit(cs_stream *stream, const cs_launch *launch, cs_allocation *memory,
                          cudaError_t run(cs_job *, cs_stream *));
/* Device memory for a job, in place of what `memory` held. */
cudaError_t cs_job_allocate(cs_device *device, size_t size, cs_allocation **memory);

size_t cs_parameter_bytes(const cs_kernel *kernel);

/* In a stream's order. A read waits. */
cudaError_t cs_job_read(cs_stream *stream, void *to, const void *from, size_t size);
cudaError_t cs_job_write(cs_stream *stream, void *to, const void *from, size_t size);

/* cooperative.c and nested.c */
cudaError_t cs_cooperative_run(cs_stream *stream, const cs_launch *launch);
cudaError_t cs_nested_run(cs_stream *stream, const cs_launch *launch);

#endif
