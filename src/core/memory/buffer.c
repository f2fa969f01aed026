/* The ways to back a buffer and give it pointers: shared virtual memory; a plain buffer with its
 * own address, or with handles from reserved address space; and, for host memory, a buffer that
 * stays mapped, one made over our own pages, or Intel's unified shared memory. */
#include "buffer.h"

#include "service.h"
#include "src/core/device/pocl.h"

#include <CL/cl_ext.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SLACK = 64 << 10, INTEL_UNRESTRICTED_SIZE = 1 << 23 };

#define INTEL(device, function)                                                                    \
  ((function##_fn)clGetExtensionFunctionAddressForPlatform((device)->platform, #function))

static cl_mem_flags usual_flags(const cs_buffer *buffer) {
  return CL_MEM_READ_WRITE | (buffer->device->can.bounds_arguments ? INTEL_UNRESTRICTED_SIZE : 0);
}

static cudaError_t create_mem(cs_buffer *buffer, cl_mem_flags flags, void *host) {
  cl_int code;
  buffer->mem = clCreateBuffer(buffer->device->context, usual_flags(buffer) | flags, buffer->size,
                               host, &code);
  return cs_cl(code, "clCreateBuffer");
}

/* Programs pass pointers such as `p - first` to kernels. The margins make those name the same
 * buffer: for any 32-bit index into doubles, where address space can be spared. */
static cudaError_t reserve_pointers(cs_buffer *buffer) {
  const size_t wide = (size_t)16 << 30, room = cs_round_up(buffer->size, 1 << 20);
  bool spare = !buffer->device->can.checker && !cs_address_space_is_limited() && room < wide;
  size_t margin, size;
  void *start = MAP_FAILED;
  for (int tries = spare ? 2 : 1; start == MAP_FAILED && tries; tries--) {
    margin = tries == 2 ? wide : room;
    size = room + 2 * margin;
    start = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  }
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
  cl_svm_mem_flags shared = CL_MEM_SVM_FINE_GRAIN_BUFFER |
                            (can->svm_atomics && buffer->for_host ? CL_MEM_SVM_ATOMICS : 0);
  void *start =
      clSVMAlloc(buffer->device->context, usual_flags(buffer) | (buffer->host_visible ? shared : 0),
                 buffer->size, 0);
  if (!start)
    return cudaErrorMemoryAllocation;
  buffer->svm = true;
  buffer->base = (uintptr_t)start;
  buffer->skip = cs_round_up(buffer->base, page) - buffer->base;
  if (can->cpu) {
    /* New memory is zero on a GPU, and careless programs depend on it. This costs no writes. */
    size_t whole_pages = (buffer->size - buffer->skip) / page * page;
    madvise((char *)start + buffer->skip, whole_pages, MADV_DONTNEED);
    madvise((char *)start + buffer->skip, whole_pages, MADV_HUGEPAGE);
  }
  return create_mem(buffer, CL_MEM_USE_HOST_PTR, start);
}

/* A discrete GPU would copy it into a cl_mem, so kernels are given only its address. */
static cudaError_t back_with_usm(cs_buffer *buffer) {
  const cl_mem_properties_intel unrestricted[] = {CL_MEM_FLAGS, INTEL_UNRESTRICTED_SIZE, 0};
  cs_device *device = buffer->device;
  buffer->size += CS_ALIGNMENT;
  void *start = INTEL(device, clHostMemAllocINTEL)(
      device->context, device->can.bounds_arguments ? unrestricted : NULL, buffer->size, 0, NULL);
  buffer->usm = buffer->host_visible = start != NULL;
  buffer->bindable = false;
  buffer->base = (uintptr_t)start;
  buffer->skip = cs_round_up(buffer->base, CS_ALIGNMENT) - buffer->base;
  return start ? cudaSuccess : cudaErrorMemoryAllocation;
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
  buffer->skip = cs_round_up(buffer->base, CS_ALIGNMENT) - buffer->base;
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
  buffer->skip = cs_round_up(buffer->base, CS_ALIGNMENT) - buffer->base;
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
  else if (can->usm)
    error = back_with_usm(buffer);
  else
    error =
        can->cpu && !can->mirrors_host ? back_with_own_pages(buffer) : back_with_mapping(buffer);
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

cudaError_t cs_buffer_add_mirror(cs_buffer *buffer) {
  buffer->agreed = calloc(buffer->size, 1);
  cl_int code = CL_OUT_OF_HOST_MEMORY;
  if (buffer->agreed)
    buffer->mirror =
        clCreateBuffer(buffer->device->context, usual_flags(buffer) | CL_MEM_COPY_HOST_PTR,
                       buffer->size, buffer->agreed, &code);
  if (buffer->mirror)
    return cudaSuccess;
  free(buffer->agreed);
  buffer->agreed = NULL;
  return cs_cl(code, "clCreateBuffer");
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
  if (buffer->usm)
    INTEL(device, clMemFreeINTEL)(device->context, (void *)buffer->base);
  if (buffer->mirror)
    clReleaseMemObject(buffer->mirror);
  free(buffer->agreed);
  if (buffer->reserved)
    munmap((void *)buffer->range.start, buffer->range.size);
  free(buffer);
}
