/* Finds the devices and numbers them. All usable OpenCL devices are ranked, GPUs first.
 * CUDASHIM_DEVICE picks from that list, and CUDA_VISIBLE_DEVICES picks from the result. By default
 * a program sees the best device and its like on the same platform: one that spreads work over
 * every device would otherwise wait for a CPU beside its GPUs. */
#include "faults.h"
#include "forks.h"
#include "pocl.h"
#include "src/core/base/shield.h"

#include <CL/cl_ext.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_PLATFORMS = 16, MAX_CANDIDATES = 64 };
enum { DISCRETE_GPU, INTEGRATED_GPU, ACCELERATOR, CPU, RANKS };

static const char *const types[RANKS] = {"gpu", "gpu", "accelerator", "cpu"};

typedef struct {
  int rank;
  cs_device described; /* its ids, names, versions and known faults */
} candidate;

typedef struct {
  const candidate *items[MAX_CANDIDATES];
  int count;
} selection;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool discovered;
static cs_device devices[CS_MAX_DEVICES];
static int device_count;
static bool failure_explained;

/* Kernels share pointers and structs with the host, so the device must lay them out alike. */
static cl_int examine(candidate *item, bool *usable) {
  cs_device *found = &item->described;
  cl_device_type type = 0;
  cl_bool available = 0, compiler = 0, little = 0, unified = 0;
  cl_uint bits = 0;
  const struct {
    cl_device_info what;
    size_t size;
    void *value;
  } queries[] = {{CL_DEVICE_TYPE, sizeof type, &type},
                 {CL_DEVICE_AVAILABLE, sizeof available, &available},
                 {CL_DEVICE_COMPILER_AVAILABLE, sizeof compiler, &compiler},
                 {CL_DEVICE_ENDIAN_LITTLE, sizeof little, &little},
                 {CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof unified, &unified},
                 {CL_DEVICE_ADDRESS_BITS, sizeof bits, &bits},
                 {CL_DEVICE_NAME, sizeof found->name, found->name},
                 {CL_DRIVER_VERSION, sizeof found->driver, found->driver},
                 {CL_DEVICE_VERSION, sizeof found->version, found->version}};
  cl_int code = clGetPlatformInfo(found->platform, CL_PLATFORM_NAME, sizeof found->platform_name,
                                  found->platform_name, NULL);
  for (size_t i = 0; i < CS_COUNT(queries) && code == CL_SUCCESS; i++)
    code = clGetDeviceInfo(found->id, queries[i].what, queries[i].size, queries[i].value, NULL);
  *usable = code == CL_SUCCESS && available && compiler && little && bits == 64 &&
            strverscmp(found->version, "OpenCL 1.2") >= 0;
  if (type & CL_DEVICE_TYPE_CPU)
    item->rank = CPU;
  else if (type & CL_DEVICE_TYPE_GPU)
    item->rank = unified ? INTEGRATED_GPU : DISCRETE_GPU;
  else
    item->rank = ACCELERATOR;
  if (code == CL_SUCCESS && !*usable)
    cs_log(CS_LOG_ERRORS,
           "skipping %s: it must be available, 64-bit, little-endian and have a compiler for "
           "OpenCL 1.2",
           found->name);
  cs_faults_apply(found);
  if (*usable && found->can.refused && !cs_disabled("refusals")) {
    cs_say("%s, with the driver %s %s: %s", found->name, found->platform_name, found->driver,
           cs_fault_text(found, 0));
    *usable = false;
  }
  return code;
}

/* A platform that is broken or empty is passed over. Only a lack of memory is an error. */
static cudaError_t list_candidates(candidate *all, int *count) {
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint platform_count = 0;
  cl_int code = clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count);
  if (code != CL_SUCCESS)
    platform_count = 0;
  for (cl_uint p = 0; p < platform_count && p < MAX_PLATFORMS && code != CL_OUT_OF_HOST_MEMORY;
       p++) {
    cl_device_id ids[CS_MAX_DEVICES];
    cl_uint id_count = 0;
    code = cs_get_device_ids(platforms[p], CS_MAX_DEVICES, ids, &id_count);
    failure_explained |= code == CL_DEVICE_NOT_AVAILABLE;
    if (code != CL_SUCCESS)
      continue;
    for (cl_uint d = 0; d < id_count && d < CS_MAX_DEVICES && *count < MAX_CANDIDATES &&
                        code != CL_OUT_OF_HOST_MEMORY;
         d++) {
      bool usable;
      all[*count] = (candidate){.described = {.platform = platforms[p], .id = ids[d]}};
      code = examine(&all[*count], &usable);
      *count += usable;
    }
  }
  return code == CL_OUT_OF_HOST_MEMORY ? cudaErrorMemoryAllocation : cudaSuccess;
}

static bool add(selection *to, const candidate *item) {
  for (int i = 0; i < to->count; i++)
    if (to->items[i] == item)
      return false;
  to->items[to->count++] = item;
  return true;
}

static bool matches(const candidate *item, int index, const char *word) {
  char *end;
  long number = strtol(word, &end, 10);
  /* A larger number is part of a name, such as 4090. */
  if (!*end && number < MAX_CANDIDATES)
    return number == index;
  for (int rank = 0; rank < RANKS; rank++)
    if (strcasecmp(word, types[rank]) == 0)
      return strcmp(types[rank], types[item->rank]) == 0;
  return strcasecmp(word, "all") == 0 || strcasestr(item->described.name, word) ||
         strcasestr(item->described.platform_name, word);
}

static selection choose(const selection *ranked, const char *wish) {
  selection chosen = {0};
  if (!wish || !*wish) {
    for (int i = 0; i < ranked->count; i++)
      if (ranked->items[i]->described.platform == ranked->items[0]->described.platform &&
          ranked->items[i]->rank == ranked->items[0]->rank)
        add(&chosen, ranked->items[i]);
    return chosen;
  }
  while (*wish) {
    char word[256] = "";
    size_t length = strcspn(wish, ",");
    if (length < sizeof word)
      memcpy(word, wish, length);
    for (int i = 0; i < ranked->count && *word; i++)
      if (matches(ranked->items[i], i, word))
        add(&chosen, ranked->items[i]);
    wish += length + (wish[length] == ',');
  }
  return chosen;
}

/* Job schedulers name NVIDIA's devices by a prefix of their UUID. */
static int find_by_uuid(const selection *chosen, const char *text, size_t length) {
  for (int i = 0; i < chosen->count; i++) {
    unsigned char uuid[CL_UUID_SIZE_KHR];
    if (clGetDeviceInfo(chosen->items[i]->described.id, CL_DEVICE_UUID_KHR, sizeof uuid, uuid,
                        NULL))
      continue;
    size_t at = 0;
    for (size_t digit = 0; at < length && digit < 2 * sizeof uuid; at++) {
      if (text[at] == '-')
        continue;
      if (tolower((unsigned char)text[at]) !=
          "0123456789abcdef"[(uuid[digit / 2] >> (digit % 2 ? 0 : 4)) & 15])
        break;
      digit++;
    }
    if (length && at == length)
      return i;
  }
  return -1;
}

/* As in CUDA, the list ends at the first entry that names no device. */
static selection keep_visible(const selection *chosen, const char *list) {
  selection visible = {0};
  while (*list) {
    size_t length = strcspn(list, ",");
    char *end;
    long index = strtol(list, &end, 10);
    if (strncmp(list, "GPU-", 4) == 0)
      index = find_by_uuid(chosen, list + 4, length - 4);
    else if (end == list)
      break;
    if (index < 0 || index >= chosen->count || !add(&visible, chosen->items[index]))
      break;
    list += length + (list[length] == ',');
  }
  return visible;
}

static cudaError_t discover(void *unused) {
  (void)unused;
  static candidate all[MAX_CANDIDATES];
  int count = 0;
  cudaError_t error = list_candidates(all, &count);
  if (error)
    return error;
  selection ranked = {0};
  for (int rank = 0; rank < RANKS; rank++)
    for (int i = 0; i < count; i++)
      if (all[i].rank == rank)
        add(&ranked, &all[i]);

  const char *wish = getenv("CUDASHIM_DEVICE"), *visible = getenv("CUDA_VISIBLE_DEVICES");
  selection chosen = choose(&ranked, wish);
  if (!count && !failure_explained)
    cs_say("no OpenCL device found: install your GPU's OpenCL driver, or pocl-opencl-icd to run on "
           "the CPU");
  else if (count && !chosen.count)
    cs_say("CUDASHIM_DEVICE=%s matches no device; `cudashim devices` lists them", wish);
  if (visible)
    chosen = keep_visible(&chosen, visible);

  device_count = chosen.count < CS_MAX_DEVICES ? chosen.count : CS_MAX_DEVICES;
  for (int i = 0; i < device_count && !error; i++) {
    const candidate *item = chosen.items[i];
    devices[i] = item->described;
    devices[i].index = i;
    devices[i].type = types[item->rank];
    pthread_mutex_init(&devices[i].lock, NULL);
    error = cs_capabilities_read(&devices[i]);
  }
  return error;
}

cudaError_t cs_device_count(int *count) {
  cudaError_t error = cs_forked ? cs_refuse_forked() : cudaSuccess;
  if (!error && !discovered) {
    pthread_mutex_lock(&lock);
    if (!discovered) {
      error =
          cs_forks_before_drivers() ? cs_shield_start(discover, NULL) : cudaErrorMemoryAllocation;
      if (!error && !cs_forks_after_drivers())
        error = cudaErrorMemoryAllocation;
    }
    discovered = !error;
    pthread_mutex_unlock(&lock);
  }
  *count = error ? 0 : device_count;
  return error || *count ? error : cudaErrorNoDevice;
}

cudaError_t cs_device_get(int index, cs_device **device) {
  int count;
  cudaError_t error = cs_device_count(&count);
  if (error)
    return error;
  if (index < 0 || index >= count)
    return cudaErrorInvalidDevice;
  *device = &devices[index];
  return cudaSuccess;
}
