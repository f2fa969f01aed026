/* Porting by hand: OpenCL C programs, and the OpenCL objects behind CUDA's. */
#include "api.h"
#include "src/core/build/late_links.h"
#include "src/core/graph/capture.h"
#include "src/core/kernel/program.h"
#include "src/core/kernel/reach.h"
#include "src/core/memory/mirror.h"

#include <cudashim/opencl.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_SOURCE_BYTES = 64 << 20, MAX_ARGUMENTS = 256 };

static cudaError_t create(cs_program **program, const char *title, const char *source,
                          const char *options) {
  cs_device *device;
  cudaError_t error = program && source ? cs_device_current(&device) : cudaErrorInvalidValue;
  return error ? error : cs_program_create(device, title, source, options, program);
}

cudaError_t cudashimProgramCreate(cudashimProgram_t *program, const char *source,
                                  const char *options) {
  return CS_RESULT(create(program, "source", source, options));
}

static cudaError_t read_source(const char *path, char **source) {
  FILE *file = fopen(path, "re");
  if (!file) {
    cudaError_t error = errno == ENOENT ? cudaErrorFileNotFound : cudaErrorOperatingSystem;
    cs_say("cannot read %s: %s", path, strerror(errno));
    return error;
  }
  /* Pages that are never touched cost nothing, and this reads pipes too. */
  *source = malloc(MAX_SOURCE_BYTES + 1);
  cudaError_t error = *source ? cudaSuccess : cudaErrorMemoryAllocation;
  if (!error) {
    size_t size = fread(*source, 1, MAX_SOURCE_BYTES, file);
    (*source)[size] = 0;
    if (!feof(file) || strlen(*source) != size) {
      cs_say("%s is not a text file of less than %d MiB", path, MAX_SOURCE_BYTES >> 20);
      error = cudaErrorInvalidSource;
    }
  }
  fclose(file);
  return error;
}

cudaError_t cudashimProgramLoad(cudashimProgram_t *program, const char *path, const char *options) {
  char *source = NULL;
  cudaError_t error = path ? read_source(path, &source) : cudaErrorInvalidValue;
  if (!error)
    error = create(program, path, source, options);
  free(source);
  return CS_RESULT(error);
}

cudaError_t cudashimProgramDestroy(cudashimProgram_t program) {
  if (program)
    cs_program_destroy(program);
  return CS_RESULT(cudaSuccess);
}

cudaError_t cudashimProgramGetKernel(cudashimKernel_t *kernel, cudashimProgram_t program,
                                     const char *name) {
  if (!kernel || !program || !name)
    return CS_RESULT(cudaErrorInvalidValue);
  *kernel = cs_program_find(program, name);
  return CS_RESULT(*kernel ? cudaSuccess : cudaErrorSymbolNotFound);
}

cudaError_t cudashimLaunchKernel(cudashimKernel_t kernel, dim3 grid, dim3 block,
                                 const cudashimArg *arguments, unsigned count, size_t sharedBytes,
                                 cudaStream_t stream) {
  if (!kernel || count > MAX_ARGUMENTS || (count && !arguments))
    return CS_RESULT(cudaErrorInvalidValue);
  void *addresses[MAX_ARGUMENTS];
  cs_operation operation = {.type = cudaGraphNodeTypeKernel,
                            .launch = {NULL, grid, block, sharedBytes, addresses, false}};
  cudaError_t error = cs_program_bind(kernel, arguments, count, &operation.launch);
  return CS_RESULT(error ? error : cs_submit(stream, &operation, CS_ASYNC));
}

cudaError_t cudashimLaunchHostWork(cudaStream_t stream, void (*function)(void *), const void *data,
                                   size_t size) {
  if (!function || !data || !size || size > CUDASHIM_HOST_WORK_BYTES)
    return CS_RESULT(cudaErrorInvalidValue);
  const cs_operation operation = {
      .type = cudaGraphNodeTypeHost, .host = {function, (void *)data}, .host_size = size};
  return CS_RESULT(cs_submit(stream, &operation, CS_ASYNC));
}

cudaError_t cudashimGetContext(cl_context *context, cl_device_id *device) {
  cs_device *current;
  cudaError_t error = cs_device_current(&current);
  if (!error && context)
    *context = current->context;
  if (!error && device)
    *device = current->id;
  return CS_RESULT(error);
}

cudaError_t cudashimGetBuffer(const void *pointer, cl_mem *buffer, size_t *offset, size_t *size) {
  cs_device *device;
  void *reached = (void *)pointer;
  cudaError_t error = buffer && offset ? cs_device_current(&device) : cudaErrorInvalidValue;
  if (!error)
    error = cs_mirror_reach(device, &reached);
  if (error)
    return CS_RESULT(error);
  const cs_allocation *allocation = cs_memory_find(reached);
  if (!allocation)
    return CS_RESULT(cs_refuse(cudaErrorInvalidValue, "that is not a device pointer"));
  if (size)
    *size = cs_bytes_left(allocation, reached);
  if (!allocation->buffer || !allocation->buffer->bindable)
    return CS_RESULT(
        cs_refuse(cudaErrorNotSupported, "on this device, no buffer stands for host memory"));
  *buffer = allocation->buffer->mem;
  *offset = cs_offset(allocation, reached);
  return CS_RESULT(cudaSuccess);
}

static cudaError_t begin_work(cudaStream_t handle, cl_command_queue *queue, cs_stream **stream) {
  cudaError_t error = queue ? cs_stream_get(handle, stream) : cudaErrorInvalidValue;
  if (!error)
    error = cs_capture_forbid_stream(*stream);
  if (!error)
    error = cs_stream_begin(*stream);
  if (!error) {
    cs_mirrors_reconcile();
    *queue = (*stream)->queue;
  }
  return error;
}

/* Kept, since a stream cannot be looked up once its device has failed. */
static _Thread_local cl_command_queue on_shift;

static void leave_shift(void) {
  if (on_shift)
    cs_shift_leave(on_shift, CL_SUCCESS, false);
  on_shift = NULL;
}

cudaError_t cudashimStreamBeginWork(cudaStream_t stream, cl_command_queue *queue) {
  cs_stream *found;
  leave_shift();
  cudaError_t error = begin_work(stream, queue, &found);
  if (!error && !cs_shift_enter(*queue))
    error = cudaErrorMemoryAllocation;
  if (!error) {
    on_shift = *queue;
    cs_late_links_open(found->device);
  }
  return CS_RESULT(error);
}

cudaError_t cudashimStreamEndWork(cudaStream_t stream) {
  cs_stream *found;
  leave_shift();
  cudaError_t error = cs_stream_get(stream, &found);
  cs_late_links_close(error ? NULL : found->queue);
  if (!error)
    cs_stream_end(found);
  return CS_RESULT(error);
}

cudaError_t cudashimGetQueue(cudaStream_t stream, cl_command_queue *queue) {
  cs_stream *found;
  cudaError_t error = begin_work(stream, queue, &found);
  if (!error)
    cs_stream_export(found);
  return CS_RESULT(error);
}
