#include "job.h"

#include "src/core/kernel/reach.h"

#include <stdlib.h>

size_t cs_parameter_bytes(const cs_kernel *kernel) {
  cs_module_parameter last = {0};
  uint32_t count = kernel->record.parameters.count;
  if (count)
    cs_image_parameter(cs_module_image(kernel->module), &kernel->record, count - 1, &last);
  return (size_t)last.offset + last.size;
}

static cudaError_t pack(cs_job *job, void **arguments) {
  const cs_kernel *kernel = job->launch.kernel;
  cudaError_t error = cudaSuccess;
  for (uint32_t i = 0; i < kernel->record.parameters.count && !error; i++) {
    cs_module_parameter place;
    cs_image_parameter(cs_module_image(kernel->module), &kernel->record, i, &place);
    if ((size_t)place.offset + place.size > job->parameter_bytes)
      return cudaErrorInvalidKernelImage;
    void *packed = memcpy(job->parameters + place.offset, arguments[i], place.size);
    for (uint32_t a = 0; a < kernel->record.arguments.count; a++)
      if (kernel->arguments[a].kind == CS_ARG_POINTER && kernel->arguments[a].parameter == i)
        error = cs_mirror_reach(job->device, packed);
  }
  return error;
}

static void end(cs_job *job) {
  cs_memory_release(job->memory);
  cs_kernel_release(job->launch.kernel);
}

/* The launch has long returned, so a failure can only become the device's lasting error. */
static void serve(void *data, cudaError_t status) {
  cs_job *job = data;
  cs_stream *stream = NULL;
  cudaError_t error = status ? status : cs_stream_create(job->device, false, &stream);
  if (!error)
    error = job->run(job, stream);
  if (stream) {
    cudaError_t waited = cs_stream_wait(stream);
    error = error ? error : waited;
    cs_stream_destroy(stream);
  }
  if (error)
    (void)cs_device_fail(job->device, error);
  end(job);
}

cudaError_t cs_job_submit(cs_stream *stream, const cs_launch *launch, cs_allocation *memory,
                          cudaError_t run(cs_job *, cs_stream *)) {
  size_t bytes = cs_parameter_bytes(launch->kernel);
  cs_job *job = calloc(1, sizeof *job + bytes);
  if (!job) {
    cs_memory_release(memory);
    return cudaErrorMemoryAllocation;
  }
  *job = (cs_job){run, stream->device, *launch, memory, bytes};
  launch->kernel->holds++;
  /* A module that has variables on a device waits for it before it is unloaded. */
  void *variables;
  cudaError_t error = cs_module_variables(launch->kernel->module, stream->device, &variables);
  if (!error)
    error = pack(job, launch->arguments);
  if (!error)
    error = cs_stream_call(stream, serve, job, sizeof *job + bytes);
  if (error)
    end(job);
  free(job);
  return error;
}

cudaError_t cs_job_allocate(cs_device *device, size_t size, cs_allocation **memory) {
  cs_memory_release(*memory);
  *memory = NULL;
  cudaError_t error = cs_memory_allocate(device, CS_MEMORY_DEVICE, size, memory);
  if (!error)
    (*memory)->internal = true;
  return error;
}

static cudaError_t copy(cs_stream *stream, void *to, const void *from, size_t size,
                        cs_timing timing) {
  cs_copy bytes = {{.start = to}, {.start = (char *)from}, {size, 1, 1}, cudaMemcpyDefault};
  return cs_copy_run(stream, &bytes, timing);
}

cudaError_t cs_job_read(cs_stream *stream, void *to, const void *from, size_t size) {
  return copy(stream, to, from, size, CS_BLOCKING);
}

cudaError_t cs_job_write(cs_stream *stream, void *to, const void *from, size_t size) {
  return copy(stream, to, from, size, CS_ASYNC);
}
