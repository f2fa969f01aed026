/* Decides, once for each device, which route every part of the runtime takes on it. */
#include "device.h"
#include "pocl.h"
#include "src/module_format.h"

#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>

enum { KIB = 1024 };

static bool has_word(const char *list, const char *word) {
  size_t length = strlen(word);
  for (const char *at = list; at && (at = strstr(at, word)); at += length)
    if ((at == list || strchr(" ,", at[-1])) && strchr(" ,", at[length]))
      return true;
  return false;
}

/* For working round a driver's fault, and for testing the routes of lesser devices. */
static bool disabled(const char *feature) { return has_word(getenv("CUDASHIM_DISABLE"), feature); }

/* Reads a variable that may force one of two routes. */
static cudaError_t forced(const char *variable, const char *first, const char *second,
                          bool *is_first, bool *is_second) {
  const char *value = getenv(variable);
  *is_first = value && strcmp(value, first) == 0;
  *is_second = value && strcmp(value, second) == 0;
  if (!value || !*value || *is_first || *is_second)
    return cudaSuccess;
  cs_say("%s must be %s or %s, not %s", variable, first, second, value);
  return cudaErrorInitializationError;
}

static cudaError_t choose_architecture(cs_capabilities *can) {
  const char *value = getenv("CUDASHIM_ARCH");
  char *end = "";
  can->architecture = value && *value ? strtoul(value, &end, 10) : CS_ARCHITECTURE;
  if (!*end && can->architecture >= 100 && can->architecture <= CS_ARCHITECTURE &&
      can->architecture % 10 == 0)
    return cudaSuccess;
  cs_say("CUDASHIM_ARCH must be a value of __CUDA_ARCH__ up to %d, not %s", CS_ARCHITECTURE, value);
  return cudaErrorInitializationError;
}

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

static cl_int read_extensions(cs_device *device) {
  size_t size = 0;
  cl_int code = clGetDeviceInfo(device->id, CL_DEVICE_EXTENSIONS, 0, NULL, &size);
  if (code != CL_SUCCESS)
    return code;
  char *list = calloc(size + 1, 1);
  if (!list)
    return CL_OUT_OF_HOST_MEMORY;
  code = clGetDeviceInfo(device->id, CL_DEVICE_EXTENSIONS, size, list, NULL);
  device->can.fp64 = has_word(list, "cl_khr_fp64") && !disabled("fp64");
  device->can.atomics64 = has_word(list, "cl_khr_int64_base_atomics") && !disabled("atomics64");
  device->can.nvidia = has_word(list, "cl_nv_compiler_options");
  if (has_word(list, "cl_intel_subgroups") && has_word(list, "cl_intel_required_subgroup_size"))
    device->can.routes = CS_ROUTE_SUB_GROUPS;
  free(list);
  return code;
}

static cl_int read_limits(cs_device *device) {
  cs_capabilities *can = &device->can;
  cl_device_type type = 0;
  cl_bool unified = 0;
  cl_device_fp_config single = 0;
  size_t group = 0, items[16] = {0}, parameters = 0;
  const struct {
    cl_device_info what;
    size_t size;
    void *value;
  } queries[] = {{CL_DRIVER_VERSION, sizeof device->driver, device->driver},
                 {CL_DEVICE_VERSION, sizeof device->version, device->version},
                 {CL_DEVICE_TYPE, sizeof type, &type},
                 {CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof unified, &unified},
                 {CL_DEVICE_SINGLE_FP_CONFIG, sizeof single, &single},
                 {CL_DEVICE_GLOBAL_MEM_SIZE, sizeof(cl_ulong), &can->memory_bytes},
                 {CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong), &can->max_allocation},
                 {CL_DEVICE_LOCAL_MEM_SIZE, sizeof(cl_ulong), &can->local_bytes},
                 {CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof group, &group},
                 {CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof items, items},
                 {CL_DEVICE_MAX_PARAMETER_SIZE, sizeof parameters, &parameters}};
  cl_int code = CL_SUCCESS;
  for (size_t i = 0; i < CS_COUNT(queries) && code == CL_SUCCESS; i++)
    code = clGetDeviceInfo(device->id, queries[i].what, queries[i].size, queries[i].value, NULL);
  can->cpu = type & CL_DEVICE_TYPE_CPU;
  can->unified = unified;
  can->exact_divide = single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  /* Programs size their arrays for CUDA's limits, so a device that allows more reports those. */
  can->max_threads = smaller(group, 1024);
  for (int i = 0; i < 3; i++)
    can->max_block[i] = smaller(items[i], i < 2 ? can->max_threads : 64);
  /* The module format keeps a kernel's other arguments within 504 bytes. */
  can->max_buffers = parameters >= 512 + 96 * sizeof(cl_mem) ? 96 : 64;
  return code;
}

static cl_int read_architecture(cs_device *device) {
  cl_uint major = 0, minor = 0;
  cl_int code = clGetDeviceInfo(device->id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, sizeof major,
                                &major, NULL);
  if (code == CL_SUCCESS)
    code = clGetDeviceInfo(device->id, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, sizeof minor, &minor,
                           NULL);
  device->can.ptx_arch = disabled("ptx80") && major >= 8 ? 70 : 10 * major + minor;
  return code;
}

static bool has_sub_groups_of_32(const cs_device *device) {
  size_t sizes[16] = {0};
  if (clGetDeviceInfo(device->id, CL_DEVICE_SUB_GROUP_SIZES_INTEL, sizeof sizes, sizes, NULL))
    return false;
  for (size_t i = 0; i < CS_COUNT(sizes); i++)
    if (sizes[i] == 32)
      return true;
  return false;
}

/* `portable` leaves the routes that every device has. */
static void choose_routes(cs_device *device, bool portable) {
  cs_capabilities *can = &device->can;
  if (can->frail_barriers || !has_sub_groups_of_32(device))
    can->routes = 0;
  if (can->ptx)
    can->routes |= CS_ROUTE_NATIVE;
  if (can->frail_barriers && !disabled("serial"))
    can->routes |= CS_ROUTE_SERIAL;
  if (portable)
    can->routes &= CS_ROUTE_SERIAL;
  can->routes |= CS_ROUTE_PLAIN | CS_ROUTE_RESUMABLE;
  char *end = device->route_names;
  CS_EACH_ROUTE (route, can->routes)
    end = stpcpy(stpcpy(end, end == device->route_names ? "" : ", "), route->name);
}

void cs_capabilities_use_handles(cs_capabilities *can) {
  can->addresses = can->svm = can->fine_svm = false;
  can->raw_arguments = can->any_host_address = can->null_buffers = false;
  /* A CPU works in place on a buffer made over host memory. A GPU may work on a copy. */
  can->maps_host = can->cpu && !disabled("mapping");
}

static cl_int choose_pointers(cs_device *device, bool force_addresses, bool force_handles) {
  cs_capabilities *can = &device->can;
  cl_device_svm_capabilities svm = 0;
  if (strncmp(device->version, "OpenCL 1.", 9) != 0 && !can->nvidia && !disabled("svm")) {
    cl_int code = clGetDeviceInfo(device->id, CL_DEVICE_SVM_CAPABILITIES, sizeof svm, &svm, NULL);
    if (code == CL_OUT_OF_HOST_MEMORY)
      return code;
  }
  can->svm = svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER;
  can->fine_svm = can->svm && (svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER);
  /* Without SVM, addresses are tested when the device is opened. A wrong guess can fault a GPU, so
   * they are only tried where they are known to work, or on request. */
  can->addresses = !force_handles && (can->svm || can->nvidia || force_addresses);
  can->raw_arguments = can->cpu || !can->svm;
  can->any_host_address = can->cpu && can->fine_svm && !disabled("mapping");
  can->maps_host = (can->fine_svm || can->nvidia || (can->cpu && !can->checker && !can->svm)) &&
                   !disabled("mapping");
  can->host_atomics = (can->cpu || (svm & CL_DEVICE_SVM_ATOMICS)) && !disabled("host_atomics");
  if (!can->addresses)
    cs_capabilities_use_handles(can);
  return CL_SUCCESS;
}

cudaError_t cs_capabilities_read(cs_device *device) {
  cs_capabilities *can = &device->can;
  bool addresses, handles, native, portable;
  cudaError_t error = forced("CUDASHIM_POINTERS", "addresses", "handles", &addresses, &handles);
  if (!error)
    error = forced("CUDASHIM_WARPS", "native", "portable", &native, &portable);
  if (!error)
    error = choose_architecture(can);
  if (!error)
    error = cs_cl(read_extensions(device), "clGetDeviceInfo");
  if (!error)
    error = cs_cl(read_limits(device), "clGetDeviceInfo");
  if (error)
    return error;

  if (can->nvidia)
    error = cs_cl(read_architecture(device), "clGetDeviceInfo");
  if (error)
    return error;
  can->null_buffers = can->compiler_uses_rand = can->nvidia;
  can->checker = strstr(device->platform_name, "Oclgrind");
  bool pocl = cs_is_pocl(device->platform_name);
  can->needs_flush = !can->nvidia && !pocl;
  can->frail_barriers = pocl && can->cpu;
  can->costly_binaries = can->outlives_exit = pocl;
  can->stack_bytes = pocl && can->cpu ? cs_worker_stack_bytes() : 0;
  can->locals_by_name = pocl || can->checker;
  can->ptx = can->nvidia && !disabled("ptx");
  can->atomics64 |= can->ptx;
  choose_routes(device, portable);
  if (native && !(can->routes & (CS_ROUTE_NATIVE | CS_ROUTE_SUB_GROUPS | CS_ROUTE_WIDE)))
    cs_say("CUDASHIM_WARPS=native: %s has no native route, and takes the portable one",
           device->name);
  /* NVIDIA reports a quarter of its memory as the largest buffer, but allows any that fits. */
  if (can->nvidia)
    can->max_allocation = can->memory_bytes;
  can->local_overhead = can->nvidia ? 16 : 0;
  /* Where there is room, some local memory is kept back for the resumable route. */
  can->shared_default = smaller(can->local_bytes - can->local_overhead, 48 * KIB);
  can->shared_optin = can->local_bytes >= 96 * KIB ? smaller(can->local_bytes - 32 * KIB, 227 * KIB)
                                                   : can->shared_default;
  can->shared_processor = can->nvidia ? 2 * can->local_bytes : can->shared_optin;
  return cs_cl(choose_pointers(device, addresses, handles), "clGetDeviceInfo");
}
