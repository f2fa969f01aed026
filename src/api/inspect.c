/* What programs and tools ask about the library itself. */
#include "api.h"
#include "src/core/build/cache.h"
#include "src/core/device/faults.h"
#include "src/core/kernel/ahead.h"

static cudaError_t give_version(int *version, int value) {
  if (!version)
    return cudaErrorInvalidValue;
  *version = value;
  return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *version) {
  return CS_RESULT(give_version(version, CS_DRIVER_VERSION));
}

cudaError_t cudaRuntimeGetVersion(int *version) {
  return CS_RESULT(give_version(version, CUDART_VERSION));
}

const char *cudashimGetVersion(void) { return CUDASHIM_VERSION; }

static const char *yes_no(bool fact) { return fact ? "yes" : "no"; }

cudaError_t cudashimDeviceDescribe(int device, unsigned index, const char **name,
                                   const char **value) {
  cs_device *found;
  cudaError_t error = name && value ? cs_device_get(device, &found) : cudaErrorInvalidValue;
  if (!error)
    error = cs_device_use(found);
  if (error)
    return CS_RESULT(error);
  const cs_capabilities *can = &found->can;
  const char *const facts[][2] = {
      {"platform", found->platform_name},
      {"version", found->version},
      {"driver", found->driver},
      {"type", found->type},
      {"pointers", can->addresses ? "addresses" : "handles"},
      {"warps", can->routes & (CS_ROUTE_NATIVE | CS_ROUTE_WAVES) ? "native"
                : can->routes & (CS_ROUTE_SUB_GROUPS | CS_ROUTE_PART_WARPS)
                    ? "sub-groups or portable"
                    : "portable"},
      {"routes, best first", found->route_names},
      {"inline PTX", !can->ptx             ? "no"
                     : can->ptx_arch >= 80 ? "with tensor cores"
                                           : "yes"},
      {"double precision", can->fp64         ? "yes"
                           : can->lists_fp64 ? "in software, in place of the driver's"
                                             : "in software"},
      {"subnormal floats", can->flushes ? "flushed to 0, as by nvcc's -ftz=true" : "yes"},
      {"64-bit atomics", can->atomics64 ? "yes" : "by locks"},
      {"fences of device scope", yes_no(can->fences)},
      {"managed and mapped memory", can->mirrors_host ? "by a mirror" : yes_no(can->maps_host)},
  };
  *value =
      index < CS_COUNT(facts) ? facts[index][1] : cs_fault_text(found, index - CS_COUNT(facts));
  *name = index < CS_COUNT(facts) ? facts[index][0] : *value ? "known fault" : NULL;
  return CS_RESULT(cudaSuccess);
}

cudaError_t cudashimCacheGetInfo(cudashimCacheInfo *info) {
  return CS_RESULT(info ? cs_cache_describe(info) : cudaErrorInvalidValue);
}

cudaError_t cudashimCacheClear(void) { return CS_RESULT(cs_cache_clear()); }

cudaError_t cudashimCacheFill(const void *bytes, size_t size, unsigned int part, unsigned int parts,
                              unsigned int *kernels) {
  cs_device *device;
  if (!bytes || part >= parts || !kernels)
    return CS_RESULT(cudaErrorInvalidValue);
  *kernels = 0;
  cudaError_t error = cs_device_current(&device);
  if (!error && (!device->can.cpu || !cs_cache_is_on()))
    error = cs_refuse(cudaErrorNotSupported, "the device is no CPU, or the cache is off");
  return CS_RESULT(error ? error : cs_build_ahead(device, bytes, size, part, parts, kernels));
}
