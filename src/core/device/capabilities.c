/* Decides, once for each device, which route every part of the runtime takes on it. */
#include "faults.h"
#include "pocl.h"
#include "src/module_format.h"

#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>

enum { KIB = 1024, AMD_MAX_WORK_GROUP_SIZE = 0x4031 };
/* From cl_ext_float_atomics: the query, and the bits for sums in global and local memory. */
enum { FLOAT_ATOMICS = 0x4231, FLOAT_SUMS = 1 << 1 | 1 << 17 };

/* What a device lists that takes more than one step to decide on. */
typedef struct {
  bool intel_sub_groups, shuffles, ballots, usm;
} extensions;

static bool has_word(const char *list, const char *word) {
  size_t length = strlen(word);
  for (const char *at = list; at && (at = strstr(at, word)); at += length)
    if ((at == list || strchr(" ,", at[-1])) && strchr(" ,", at[length]))
      return true;
  return false;
}

/* For working round a driver's fault, and for testing the routes of lesser devices. */
bool cs_disabled(const char *feature) { return has_word(getenv("CUDASHIM_DISABLE"), feature); }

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

/* For an optional number, which is 0 if the driver lacks it. */
static uint64_t number(const cs_device *device, cl_device_info what) {
  uint64_t value = 0;
  return clGetDeviceInfo(device->id, what, sizeof value, &value, NULL) ? 0 : value;
}

static cl_int read_extensions(cs_device *device, extensions *has) {
  size_t size = 0;
  cl_int code = clGetDeviceInfo(device->id, CL_DEVICE_EXTENSIONS, 0, NULL, &size);
  if (code != CL_SUCCESS)
    return code;
  char *list = calloc(size + 1, 1);
  if (!list)
    return CL_OUT_OF_HOST_MEMORY;
  code = clGetDeviceInfo(device->id, CL_DEVICE_EXTENSIONS, size, list, NULL);
  device->can.fp64 = has_word(list, "cl_khr_fp64") && !cs_disabled("fp64");
  device->can.lists_fp64 = device->can.fp64;
  device->can.atomics64 = has_word(list, "cl_khr_int64_base_atomics") && !cs_disabled("atomics64");
  device->can.nvidia = has_word(list, "cl_nv_compiler_options");
  *has =
      (extensions){.intel_sub_groups = has_word(list, "cl_intel_subgroups") &&
                                       has_word(list, "cl_intel_required_subgroup_size"),
                   .shuffles = has_word(list, "cl_khr_subgroup_shuffle"),
                   .ballots = has_word(list, "cl_khr_subgroup_ballot"),
                   .usm = has_word(list, "cl_intel_unified_shared_memory") && !cs_disabled("usm")};
  free(list);
  return code;
}

static cl_int read_limits(cs_device *device) {
  cs_capabilities *can = &device->can;
  cl_device_type type = 0;
  cl_bool unified = 0;
  cl_device_fp_config single = 0;
  size_t parameters = 0;
  const struct {
    cl_device_info what;
    size_t size;
    void *value;
  } queries[] = {{CL_DEVICE_TYPE, sizeof type, &type},
                 {CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof unified, &unified},
                 {CL_DEVICE_SINGLE_FP_CONFIG, sizeof single, &single},
                 {CL_DEVICE_GLOBAL_MEM_SIZE, sizeof(cl_ulong), &can->memory_bytes},
                 {CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong), &can->max_allocation},
                 {CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint), &can->processors},
                 {CL_DEVICE_LOCAL_MEM_SIZE, sizeof(cl_ulong), &can->local_bytes},
                 {CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof can->max_group, &can->max_group},
                 {CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof can->max_items, can->max_items},
                 {CL_DEVICE_MAX_PARAMETER_SIZE, sizeof parameters, &parameters}};
  cl_int code = CL_SUCCESS;
  for (size_t i = 0; i < CS_COUNT(queries) && code == CL_SUCCESS; i++)
    code = clGetDeviceInfo(device->id, queries[i].what, queries[i].size, queries[i].value, NULL);
  can->cpu = type & CL_DEVICE_TYPE_CPU;
  can->unified = unified;
  can->exact_divide = single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  can->subnormals = single & CL_FP_DENORM && !cs_disabled("subnormals");
  if (can->amd && number(device, AMD_MAX_WORK_GROUP_SIZE) > can->max_group)
    can->max_group = number(device, AMD_MAX_WORK_GROUP_SIZE);
  if (can->understates_limits || can->bounds_arguments)
    can->max_allocation = can->memory_bytes;
  if (cs_disabled("large_groups"))
    can->max_group = smaller(can->max_group, 256);
  if (cs_disabled("large_local"))
    can->local_bytes = smaller(can->local_bytes, 32 * KIB);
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
  device->can.ptx_arch = cs_disabled("ptx80") && major >= 8 ? 70 : 10 * major + minor;
  return code;
}

static bool can_ask_for(const cs_device *device, size_t wave) {
  size_t sizes[16] = {0};
  if (clGetDeviceInfo(device->id, CL_DEVICE_SUB_GROUP_SIZES_INTEL, sizeof sizes, sizes, NULL))
    return false;
  for (size_t i = 0; i < CS_COUNT(sizes); i++)
    if (sizes[i] == wave)
      return true;
  return false;
}

/* Some drivers have their own fences, which OpenCL C 1.2 can reach. */
static void choose_language(cs_device *device, bool pocl) {
  cs_capabilities *can = &device->can;
  char language[128] = "";
  clGetDeviceInfo(device->id, CL_DEVICE_OPENCL_C_VERSION, sizeof language - 1, language, NULL);
  bool own = can->ptx || can->amd || can->checker || (pocl && can->cpu);
  can->opencl_c_3 = can->hides_features || (number(device, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES) &
                                            CL_DEVICE_ATOMIC_SCOPE_DEVICE);
  can->scopes = !own && (can->opencl_c_3 || strncmp(language, "OpenCL C 2", 10) == 0);
  /* Mesa's compiler defines the extension's macros whether or not the device has it. */
  can->float_atomics = can->scopes && (number(device, FLOAT_ATOMICS) & FLOAT_SUMS) == FLOAT_SUMS;
  can->fences = (own || can->scopes) && !cs_disabled("fences");
}

/* No query promises a sub-group's size, so each build is checked too. A CPU's sub-groups keep no
 * pace with each other, which some programs count on, so it has waves only on request. */
static void choose_waves(cs_device *device, const extensions *has) {
  cs_capabilities *can = &device->can;
  const char *asked = getenv("CUDASHIM_WAVE");
  unsigned size = asked ? strtoul(asked, NULL, 10) : 32;
  bool intel = has->intel_sub_groups && !can->frail_barriers;
  if (intel && can_ask_for(device, 32))
    can->routes |= CS_ROUTE_SUB_GROUPS;
  if (can->amd) {
    can->wave = number(device, CL_DEVICE_WAVEFRONT_WIDTH_AMD);
    can->fixed_wave = true;
  } else if (can->scopes && has->shuffles) {
    can->asks_wave = intel && can_ask_for(device, size);
    can->wave =
        can->asks_wave ? size : number(device, CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
    uint64_t most = number(device, CL_DEVICE_MAX_NUM_SUB_GROUPS);
    uint64_t group = number(device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    can->least_wave = most && !intel ? smaller(smaller(group / most, can->wave), 32) : 0;
  }
  if (can->least_wave >= 8 && !(can->least_wave & (can->least_wave - 1)))
    can->routes |= CS_ROUTE_PART_WARPS;
  if ((can->wave == 32 || can->wave == 64) && (can->amd || has->ballots || can->hides_features) &&
      (!can->cpu || asked))
    can->routes |= CS_ROUTE_WAVES;
}

void cs_capabilities_set_routes(cs_device *device, cs_route_set routes) {
  char *end = device->route_names;
  device->can.routes = routes;
  CS_EACH_ROUTE (route, routes)
    end = stpcpy(stpcpy(end, end == device->route_names ? "" : ", "), route->name);
}

/* `portable` leaves the routes that every device has. */
static void choose_routes(cs_device *device, bool portable) {
  cs_capabilities *can = &device->can;
  if (can->ptx)
    can->routes |= CS_ROUTE_NATIVE;
  if (can->frail_barriers && !cs_disabled("serial"))
    can->routes |= CS_ROUTE_SERIAL;
  if (can->cpu && can->takes_vectors && can->fp64 && !cs_disabled("wide"))
    can->routes |= CS_ROUTE_WIDE;
  if (portable)
    can->routes &= CS_ROUTE_SERIAL;
  can->routes |= CS_ROUTE_PLAIN | CS_ROUTE_RESUMABLE | CS_ROUTE_SPLIT | CS_ROUTE_FOLDED;
  if (!cs_disabled("turns"))
    can->routes |= CS_ROUTE_TURNS;
  cs_capabilities_set_routes(device, can->routes);
}

void cs_capabilities_use_handles(cs_capabilities *can) {
  can->addresses = can->svm = can->fine_svm = can->usm = false;
  can->raw_arguments = can->any_host_address = can->null_buffers = false;
  /* A CPU works in place on a buffer made over host memory. A GPU may work on a copy. */
  can->maps_host = true;
  can->mirrors_host = can->names_all_buffers = !can->cpu || cs_disabled("mapping");
  can->host_atomics &= !can->mirrors_host;
}

static cl_int choose_pointers(cs_device *device, const extensions *has, bool force_addresses,
                              bool force_handles) {
  cs_capabilities *can = &device->can;
  cl_device_svm_capabilities svm = 0;
  if (strncmp(device->version, "OpenCL 1.", 9) != 0 && !can->nvidia && !cs_disabled("svm")) {
    cl_int code = clGetDeviceInfo(device->id, CL_DEVICE_SVM_CAPABILITIES, sizeof svm, &svm, NULL);
    if (code == CL_OUT_OF_HOST_MEMORY)
      return code;
  }
  can->svm = svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER;
  can->fine_svm = can->svm && svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER && !cs_disabled("fine_svm");
  can->svm_atomics = can->fine_svm && svm & CL_DEVICE_SVM_ATOMICS;
  can->usm =
      can->svm && !can->fine_svm && has->usm &&
      number(device, CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL) & CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL;
  can->raw_arguments = can->cpu || !can->svm;
  can->names_all_buffers = !can->raw_arguments;
  can->any_host_address = can->cpu && can->fine_svm && !cs_disabled("mapping");
  can->maps_host =
      (can->fine_svm || can->usm || can->nvidia || (can->cpu && !can->checker && !can->svm)) &&
      !cs_disabled("mapping");
  can->host_atomics = (can->cpu || can->svm_atomics) && !cs_disabled("host_atomics");
  /* Without SVM, addresses are tested when the device is opened. A wrong guess can fault a GPU, so
   * they are only tried where they are known to work, or on request. Host memory that has to be
   * mirrored has another address on the device, so that takes handles too. */
  can->addresses =
      force_addresses || (!force_handles && can->maps_host && (can->svm || can->nvidia));
  if (!can->addresses)
    cs_capabilities_use_handles(can);
  return CL_SUCCESS;
}

/* NVIDIA's OpenCL does not tell these. A row serves from its compute capability on. */
static void describe_processors(cs_capabilities *can) {
  static const struct {
    unsigned arch, shared_kib, threads, blocks;
  } cards[] = {{120, 100, 1536, 24}, {110, 228, 1536, 24}, {90, 228, 2048, 32},
               {89, 100, 1536, 24},  {87, 164, 1536, 16},  {86, 100, 1536, 16},
               {80, 164, 2048, 32},  {75, 64, 1024, 16},   {0, 96, 2048, 32}};
  size_t i = 0;
  while (cards[i].arch > can->ptx_arch)
    i++;
  can->processor_threads = cards[i].threads, can->processor_blocks = cards[i].blocks;
  can->shared_processor = can->nvidia ? cards[i].shared_kib * KIB : can->shared_optin;
  can->shared_reserved = can->ptx_arch >= 80 ? KIB : 0;
  can->large_arrays = can->ptx_arch >= 80;
  if (can->large_arrays)
    can->shared_optin = can->shared_processor - can->shared_reserved - KIB;
  can->tells_registers = can->nvidia;
  can->blocks_meet = can->routes & CS_ROUTE_NATIVE;
}

cudaError_t cs_capabilities_read(cs_device *device) {
  cs_capabilities *can = &device->can;
  bool addresses, handles, native, portable;
  extensions has;
  cudaError_t error = forced("CUDASHIM_POINTERS", "addresses", "handles", &addresses, &handles);
  if (!error)
    error = forced("CUDASHIM_WARPS", "native", "portable", &native, &portable);
  if (!error)
    error = choose_architecture(can);
  if (!error)
    error = cs_cl(read_extensions(device, &has), "clGetDeviceInfo");
  if (!error)
    error = cs_cl(read_limits(device), "clGetDeviceInfo");
  if (error)
    return error;

  if (can->nvidia)
    error = cs_cl(read_architecture(device), "clGetDeviceInfo");
  if (error)
    return error;
  can->null_buffers = can->nvidia;
  bool pocl = cs_is_pocl(device->platform_name);
  can->loses_concurrent_writes |= cs_disabled("overlap");
  can->needs_flush = !can->nvidia && !pocl;
  can->frail_barriers &= can->cpu;
  can->stack_bytes = pocl && can->cpu ? cs_worker_stack_bytes() : 0;
  can->ptx = can->nvidia && !cs_disabled("ptx");
  can->atomics64 |= can->ptx;
  choose_language(device, pocl);
  choose_waves(device, &has);
  choose_routes(device, portable);
  if (native &&
      !(can->routes & (CS_ROUTE_NATIVE | CS_ROUTE_WAVES | CS_ROUTE_SUB_GROUPS | CS_ROUTE_WIDE)))
    cs_say("CUDASHIM_WARPS=native: %s has no native route, and takes the portable one",
           device->name);
  can->local_overhead = can->nvidia ? 16 : 0;
  /* Where there is room, some local memory is kept back for the resumable route. */
  can->shared_default = CS_BLOCK_SHARED - can->local_overhead;
  can->shared_optin = can->local_bytes >= 96 * KIB ? smaller(can->local_bytes - 32 * KIB, 227 * KIB)
                                                   : can->shared_default;
  describe_processors(can);
  return cs_cl(choose_pointers(device, &has, addresses, handles), "clGetDeviceInfo");
}
