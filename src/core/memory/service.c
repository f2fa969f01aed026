/* The runtime's own kernels are built at their first use, so most programs on a CPU never pay for
 * them. */
#include "service.h"

#include "src/core/build/build.h"
#include "src/core/build/includes.h"
#include "src/core/build/late_links.h"

#include <stdlib.h>

typedef enum { ADDRESS, INCREMENT, FILL, COPY, KERNELS } kernel_name;

typedef struct cs_service {
  pthread_mutex_t lock;
  cl_program program;
  cl_kernel kernels[KERNELS];
} cs_service;

typedef struct {
  size_t size;
  const void *value;
} argument;

#define ARGUMENT(variable) {sizeof(__typeof__(variable)), &(variable)}

/* A compiler takes a null buffer to mean a null pointer, whatever the offset. So a pointer that
 * needs no buffer of its own travels as its distance from the anchor. That argument then never
 * changes, and the launch needs no look-up. NVIDIA's launches are faster with no buffer at all, so
 * there the compiler is tested. */
cudaError_t cs_pair_of(cs_device *device, const void *pointer, cs_pair *pair) {
  const cs_buffer *anchor = device->anchor;
  *pair =
      pointer ? (cs_pair){anchor->mem, (cl_long)((uintptr_t)pointer - anchor->base)} : (cs_pair){0};
  if (device->can.null_buffers)
    *pair = (cs_pair){NULL, (cl_long)pointer};
  if (!pointer || (device->can.raw_arguments && device->can.maps_host))
    return cudaSuccess;
  const cs_buffer *buffer = cs_memory_find_buffer(pointer);
  if (!buffer) {
    /* Any value may be passed on. Following one that is no handle must fault, not hit other data.
     */
    if (!device->can.addresses)
      pair->offset = (cl_long)((uintptr_t)pointer + ((uint64_t)1 << 62));
    return cudaSuccess;
  }
  if (buffer->for_host && !device->can.maps_host) {
    cs_say("a kernel was given host memory, which %s cannot map", device->name);
    return cudaErrorNotSupported;
  }
  if (device->can.raw_arguments)
    return cudaSuccess;
  if (buffer->device != device) {
    cs_say("a kernel on device %d was given memory of device %d, which it cannot reach",
           device->index, buffer->device->index);
    return cudaErrorInvalidDevicePointer;
  }
  if (!buffer->usm)
    *pair = (cs_pair){cs_buffer_mem(buffer), (cl_long)((uintptr_t)pointer - buffer->base)};
  return cudaSuccess;
}

cudaError_t cs_service_open(cs_device *device) {
  device->service = malloc(sizeof *device->service);
  if (!device->service)
    return cudaErrorMemoryAllocation;
  *device->service = (cs_service){.lock = PTHREAD_MUTEX_INITIALIZER};
  return cudaSuccess;
}

static cudaError_t prepare(cs_device *device, kernel_name name) {
  static const char *const entries[KERNELS] = {"cs_service_address", "cs_service_increment",
                                               "cs_service_fill", "cs_service_copy"};
  static const char file[] = "service.cl";
  cs_service *service = device->service;
  cudaError_t error = cudaSuccess;
  if (!service->program)
    error = cs_build(device, file, cs_helper_text(file, strlen(file)),
                     device->can.bounds_arguments ? CS_UNBOUNDED : "", &service->program);
  if (!error && !service->kernels[name]) {
    cl_int code;
    service->kernels[name] = clCreateKernel(service->program, entries[name], &code);
    error = cs_cl(code, "clCreateKernel");
  }
  return error;
}

/* Runs at least `items` along each row. */
static cudaError_t enqueue(cs_device *device, cl_command_queue queue, kernel_name name,
                           const argument *arguments, cl_uint count, cudaExtent items,
                           cl_event *event) {
  /* Few shapes, since a CPU driver compiles for each. */
  size_t group = items.width == 1 ? 1 : 32;
  if (items.width >= 256 && !device->can.cpu && device->can.max_group >= 256)
    group = 256;
  size_t local[3] = {group, 1, 1};
  size_t global[3] = {(items.width + group - 1) / group * group, items.height, items.depth};
  pthread_mutex_lock(&device->service->lock);
  cudaError_t error = prepare(device, name);
  cl_kernel kernel = device->service->kernels[name];
  for (cl_uint i = 0; i < count && !error; i++)
    error =
        cs_cl(clSetKernelArg(kernel, i, arguments[i].size, arguments[i].value), "clSetKernelArg");
  if (!error)
    error = cs_enqueue_kernel(device, queue, kernel, global, local, event);
  pthread_mutex_unlock(&device->service->lock);
  return error;
}

cudaError_t cs_service_fill(cs_device *device, cl_command_queue queue, cs_rows rows,
                            cudaExtent extent, uint32_t pattern, cl_event *event) {
  const argument arguments[] = {ARGUMENT(rows.start.mem), ARGUMENT(rows.start.offset),
                                ARGUMENT(extent.width),   ARGUMENT(rows.pitch),
                                ARGUMENT(rows.slice),     ARGUMENT(pattern)};
  cudaExtent items = {(extent.width + 15) / 16 + 1, extent.height, extent.depth};
  return enqueue(device, queue, FILL, arguments, CS_COUNT(arguments), items, event);
}

cudaError_t cs_service_copy(cs_device *device, cl_command_queue queue, cs_rows to, cs_rows from,
                            cudaExtent extent, cl_event *event) {
  const argument arguments[] = {
      ARGUMENT(to.start.mem), ARGUMENT(to.start.offset), ARGUMENT(to.pitch),
      ARGUMENT(to.slice),     ARGUMENT(from.start.mem),  ARGUMENT(from.start.offset),
      ARGUMENT(from.pitch),   ARGUMENT(from.slice),      ARGUMENT(extent.width)};
  cudaExtent items = {(extent.width + 15) / 16, extent.height, extent.depth};
  return enqueue(device, queue, COPY, arguments, CS_COUNT(arguments), items, event);
}

static cudaError_t read_mem(cs_device *device, cl_mem mem, size_t offset, void *to, size_t size) {
  return cs_device_waited(
      device,
      clEnqueueReadBuffer(device->service_queue, mem, CL_TRUE, offset, size, to, 0, NULL, NULL),
      "clEnqueueReadBuffer");
}

static cudaError_t write_mem(cs_device *device, cl_mem mem, size_t offset, const void *from,
                             size_t size) {
  cl_int code =
      clEnqueueWriteBuffer(device->service_queue, mem, CL_TRUE, offset, size, from, 0, NULL, NULL);
  /* A blocking write only promises that the source has been read. */
  if (code == CL_SUCCESS)
    code = clFinish(device->service_queue);
  return cs_device_waited(device, code, "clEnqueueWriteBuffer");
}

cudaError_t cs_service_address_of(cs_device *device, cl_mem mem, uint64_t *address) {
  cl_int code;
  cl_mem answer = clCreateBuffer(device->context, CL_MEM_READ_WRITE, sizeof *address, NULL, &code);
  cudaError_t error = cs_cl(code, "clCreateBuffer");
  if (error)
    return error;
  const argument arguments[] = {ARGUMENT(mem), ARGUMENT(answer)};
  error =
      enqueue(device, device->service_queue, ADDRESS, arguments, 2, (cudaExtent){1, 1, 1}, NULL);
  if (!error)
    error = read_mem(device, answer, 0, address, sizeof *address);
  clReleaseMemObject(answer);
  return error;
}

/* Whether a kernel that is told only the address of a new buffer can change what it holds. */
static cudaError_t reachable(cs_device *device, bool for_host, bool *works, bool *seen_as_null) {
  cs_buffer *buffer;
  cudaError_t error = cs_buffer_create(device, 4096, for_host, &buffer);
  if (error)
    return error;
  cs_allocation word = {.range = {.start = buffer->base}, .device = device, .buffer = buffer};
  cs_pair pair = {NULL, (cl_long)buffer->base};
  const argument arguments[] = {ARGUMENT(pair.mem), ARGUMENT(pair.offset)};
  uint32_t value = 41;
  uint64_t again = buffer->base;
  error = cs_service_write(&word, 0, &value, sizeof value);
  if (!error && !for_host)
    error = cs_service_address_of(device, buffer->mem, &again);
  if (!error && again == buffer->base)
    error = enqueue(device, device->service_queue, INCREMENT, arguments, 2, (cudaExtent){1, 1, 1},
                    NULL);
  if (!error)
    error = cs_cl(clFinish(device->service_queue), "clFinish");
  if (!error)
    error = cs_service_read(&word, 0, &value, sizeof value);
  *seen_as_null = value == 43;
  *works = value == 42 || *seen_as_null;
  cs_buffer_destroy(buffer);
  return error;
}

cudaError_t cs_service_test_addresses(cs_device *device) {
  bool works = false, seen_as_null = true;
  cudaError_t error = reachable(device, false, &works, &seen_as_null);
  device->can.null_buffers &= works && !seen_as_null;
  if (!error && !works) {
    cs_log(CS_LOG_ERRORS, "%s has no stable addresses, so pointers are handles", device->name);
    cs_capabilities_use_handles(&device->can);
  } else if (!error && device->can.maps_host) {
    error = reachable(device, true, &works, &seen_as_null);
    if (!error && !works)
      cs_capabilities_use_handles(&device->can);
  }
  return error;
}

cudaError_t cs_service_read(const cs_allocation *from, size_t offset, void *to, size_t size) {
  const char *start = (const char *)cs_pointer(from) + offset;
  if (!from->buffer->host_visible)
    return read_mem(from->device, from->buffer->mem, cs_offset(from, start), to, size);
  memcpy(to, start, size);
  return cudaSuccess;
}

cudaError_t cs_service_write(const cs_allocation *to, size_t offset, const void *from,
                             size_t size) {
  char *start = (char *)cs_pointer(to) + offset;
  if (!to->buffer->host_visible)
    return write_mem(to->device, to->buffer->mem, cs_offset(to, start), from, size);
  memcpy(start, from, size);
  return cudaSuccess;
}

cudaError_t cs_service_zero(const cs_allocation *allocation) {
  if (allocation->buffer->host_visible) {
    memset(cs_pointer(allocation), 0, allocation->size);
    return cudaSuccess;
  }
  cs_device *device = allocation->device;
  const unsigned char zero = 0;
  cudaError_t error =
      cs_cl(clEnqueueFillBuffer(device->service_queue, allocation->buffer->mem, &zero, 1,
                                cs_offset(allocation, cs_pointer(allocation)), allocation->size, 0,
                                NULL, NULL),
            "clEnqueueFillBuffer");
  return error ? error : cs_device_waited(device, clFinish(device->service_queue), "clFinish");
}
