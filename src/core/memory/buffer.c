/* The ways to back a buffer and give it pointers: shared virtual memory; a plain buffer with its
 * own address, or with handles from reserved address space; and, for host memory, a buffer that
 * stays mapped or one made over our own pages. */
#include "buffer.h"

#include "service.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SLACK = 64 << 10 };

static size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

static cudaError_t create_mem(cs_buffer *buffer, cl_mem_flags flags, void *host) {
  cl_int code;
  buffer->mem =
      clCreateBuffer(buffer->device->context, CL_MEM_READ_WRITE | flags, buffer->size, host, &code);
  return cs_cl(code, "clCreateBuffer");
}

/* Programs pass pointers such as `p - 1` to kernels. The margins make those name the same buffer.
 */
static cudaError_t reserve_pointers(cs_buffer *buffer) {
  size_t margin = buffer->size < (1 << 20) ? 1 << 20 : round_up(buffer->size, 1 << 20);
  size_t size = 3 * margin;
  void *start = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED)
    return cudaErrorMemoryAllocation;
  buffer->reserved = true;
  buffer->range = (cs_range){.start = (uintptr_t)start, .size = size};
  buffer->base = buffer->range.start + margin;
  return cudaSuccess;
}

static cudaError_t back_with_svm(cs_buffer *buffer) {
  const cs_capabilities *can = &buffer->device->can;
  size_t page = sysconf(_SC_PAGESIZE);
  buffer->host_visible = can->fine_svm && (can->unified || buffer->for_host);
  buffer->size += 2 * page;
  void *start =
      clSVMAlloc(buffer->device->context,
                 CL_MEM_READ_WRITE | (buffer->host_visible ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0),
                 buffer->size, 0);
  if (!start)
    return cudaErrorMemoryAllocation;
  buffer->svm = true;
  buffer->base = (uintptr_t)start;
  buffer->skip = round_up(buffer->base, page) - buffer->base;
  if (can->cpu) {
    /* New memory is zero on a GPU, and careless programs depend on it. This costs no writes. */
    size_t whole_pages = (buffer->size - buffer->skip) / page * page;
    madvise((char *)start + buffer->skip, whole_pages, MADV_DONTNEED);
    madvise((char *)start + buffer->skip, whole_pages, MADV_HUGEPAGE);
  }
  return create_mem(buffer, CL_MEM_USE_HOST_PTR, start);
}

static cudaError_t back_with_own_pages(cs_buffer *buffer) {
  cudaError_t error = reserve_pointers(buffer);
  if (!error && mprotect((void *)buffer->base, buffer->size, PROT_READ | PROT_WRITE) != 0)
    error = cudaErrorMemoryAllocation;
  buffer->host_visible = true;
  return error ? error : create_mem(buffer, CL_MEM_USE_HOST_PTR, (void *)buffer->base);
}

/* Drivers pin such a buffer. A kernel that was given it would work on a copy. */
static cudaError_t back_with_mapping(cs_buffer *buffer) {
  buffer->size += CS_ALIGNMENT;
  cudaError_t error = create_mem(buffer, CL_MEM_ALLOC_HOST_PTR, NULL);
  if (error)
    return error;
  cl_int code;
  void *start =
      clEnqueueMapBuffer(buffer->device->service_queue, buffer->mem, CL_TRUE,
                         CL_MAP_WRITE_INVALIDATE_REGION, 0, buffer->size, 0, NULL, NULL, &code);
  buffer->mapped = code == CL_SUCCESS;
  buffer->host_visible = true;
  buffer->bindable = false;
  buffer->base = (uintptr_t)start;
  buffer->skip = round_up(buffer->base, CS_ALIGNMENT) - buffer->base;
  return cs_cl(code, "clEnqueueMapBuffer");
}

static cudaError_t back_with_device_memory(cs_buffer *buffer) {
  cs_device *device = buffer->device;
  /* Room to round the address up. */
  if (device->can.addresses && !device->can.checker)
    buffer->size += CS_ALIGNMENT;
  cudaError_t error = create_mem(buffer, 0, NULL);
  if (error)
    return error;
  if (!device->can.addresses) {
    /* Drivers allocate at the first use, which is too late to report that memory has run out. */
    error =
        cs_cl(clEnqueueMigrateMemObjects(device->service_queue, 1, &buffer->mem,
                                         CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, NULL, NULL),
              "clEnqueueMigrateMemObjects");
    if (!error)
      error = cs_cl(clFinish(device->service_queue), "clFinish");
    return error ? error : reserve_pointers(buffer);
  }
  error = cs_service_address_of(device, buffer->mem, &buffer->base);
  buffer->skip = round_up(buffer->base, CS_ALIGNMENT) - buffer->base;
  return error;
}

cudaError_t cs_buffer_create(cs_device *device, size_t size, bool for_host, cs_buffer **result) {
  const cs_capabilities *can = &device->can;
  if (size > can->max_allocation)
    return cs_refuse(cudaErrorMemoryAllocation, "that is more than the device's largest buffer");
  cs_buffer *buffer = malloc(sizeof *buffer);
  if (!buffer)
    return cudaErrorMemoryAllocation;
  /* Old programs read a little past their arrays and ignore the result, and on CUDA there is nearly
   * always memory there. */
  size_t slack = for_host || can->checker || size > can->max_allocation - 3 * SLACK ? 0 : SLACK;
  *buffer = (cs_buffer){
      .device = device, .size = size + 2 * slack, .for_host = for_host, .bindable = true};
  cudaError_t error;
  if (for_host ? can->fine_svm : can->svm)
    error = back_with_svm(buffer);
  else if (!for_host)
    error = back_with_device_memory(buffer);
  else
    error = can->cpu ? back_with_own_pages(buffer) : back_with_mapping(buffer);
  if (error) {
    cs_buffer_destroy(buffer);
    return error == cudaErrorLaunchOutOfResources ? cudaErrorMemoryAllocation : error;
  }
  buffer->skip += slack;
  if (!buffer->reserved)
    buffer->range = (cs_range){.start = buffer->base, .size = buffer->size};
  *result = buffer;
  return cudaSuccess;
}

void cs_buffer_destroy(cs_buffer *buffer) {
  cs_device *device = buffer->device;
  if (buffer->mapped) {
    clEnqueueUnmapMemObject(device->service_queue, buffer->mem, (void *)buffer->base, 0, NULL,
                            NULL);
    clFinish(device->service_queue);
  }
  if (buffer->mem)
    clReleaseMemObject(buffer->mem);
  if (buffer->svm)
    clSVMFree(device->context, (void *)buffer->base);
  if (buffer->reserved)
    munmap((void *)buffer->range.start, buffer->range.size);
  free(buffer);
}
