/* Two drivers have given wrong answers with no error. So one that faults.def does not call tried
 * runs kernels/probe.cl, once for each version, and loses what it gets wrong. */
#include "lifecycle.h"

#include "src/core/build/build.h"
#include "src/core/build/cache.h"
#include "src/core/build/includes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BASICS, LOCAL_ARGUMENT, SUBNORMALS, DOUBLES, ATOMICS64, WAVES, CHECKS };
enum { ITEMS = 64 };

/* The wait is that of a stream: clFlush, and later clFinish. */
static cl_int run(cs_device *device, cl_program program, bool *passed) {
  static cl_uint words[CS_MAX_DEVICES]
                      [ITEMS]; /* A driver that does not wait may write them late. */
  cl_uint *own = words[device->index];
  for (cl_uint i = 0; i < ITEMS; i++)
    own[i] = i;
  cl_command_queue queue = device->service_queue;
  cl_int code;
  cl_mem mem = clCreateBuffer(device->context, CL_MEM_COPY_HOST_PTR, sizeof *words, own, &code);
  cl_kernel kernel = mem ? clCreateKernel(program, "cs_probe", &code) : NULL;
  const size_t size = ITEMS;
  if (!code)
    code = clSetKernelArg(kernel, 0, sizeof(cl_mem), &mem);
  if (!code)
    code = clSetKernelArg(kernel, 1, sizeof *words, NULL);
  if (!code)
    code = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, &size, 0, NULL, NULL);
  if (!code)
    code = clEnqueueReadBuffer(queue, mem, CL_FALSE, 0, sizeof *words, own, 0, NULL, NULL);
  if (!code)
    code = clFlush(queue);
  if (!code)
    code = clFinish(queue);
  *passed = !code;
  for (cl_uint i = 0; i < ITEMS; i++)
    *passed &= own[i] == 1;
  if (kernel)
    clReleaseKernel(kernel);
  if (mem)
    clReleaseMemObject(mem);
  return code;
}

static cudaError_t find_failures(cs_device *device, const char *source, unsigned wanted,
                                 const char *options, unsigned *failed) {
  static const char *const checks[CHECKS] = {
      "BASICS",     "LOCAL_ARGUMENT -DCS_BLOCK_X=64 -DCS_BLOCK_Y=1 -DCS_BLOCK_Z=1",
      "SUBNORMALS", "DOUBLES",
      "ATOMICS64",  "WAVES -DCS_WAVES=1"};
  for (int i = 0; i < CHECKS; i++) {
    if (!(wanted >> i & 1))
      continue;
    char all[CS_OPTIONS_SIZE + 128];
    snprintf(all, sizeof all, "%s -DPROBE_%s%s", options, checks[i],
             i == WAVES && device->can.asks_wave ? " -DCS_ASK_WAVE=1" : "");
    cl_program program;
    bool passed = false;
    cudaError_t error = cs_build_as(CS_BUILD_TENTATIVE, device, "probe.cl", source, all, &program);
    if (!error) {
      error = cs_cl(run(device, program, &passed), "the probe");
      clReleaseProgram(program);
    }
    if (error == cudaErrorMemoryAllocation)
      return error;
    *failed |= !passed << i;
  }
  return cudaSuccess;
}

static cudaError_t act_on(cs_device *device, unsigned failed) {
  static const char *const losses[CHECKS] = {
      [DOUBLES] = "doubles", [ATOMICS64] = "64-bit atomics", [WAVES] = "waves"};
  cs_capabilities *can = &device->can;
  if (failed >> BASICS & 1 && !cs_disabled("refusals")) {
    cs_say("%s gets a simple kernel wrong with the driver %s, and is not used: update the driver",
           device->name, device->driver);
    return cudaErrorDevicesUnavailable;
  }
  for (int i = 0; i < CHECKS; i++)
    if (failed >> i & 1 && losses[i])
      cs_say("the driver of %s gets %s wrong, so its own are not used", device->name, losses[i]);
  can->misplaces_local_arguments |= failed >> LOCAL_ARGUMENT & 1;
  can->flushes = failed >> SUBNORMALS & 1;
  can->fp64 &= !(failed >> DOUBLES & 1);
  can->atomics64 &= !(failed >> ATOMICS64 & 1);
  if (failed >> WAVES & 1)
    cs_capabilities_set_routes(device, can->routes & ~(CS_ROUTE_WAVES | CS_ROUTE_PART_WARPS));
  return cudaSuccess;
}

cudaError_t cs_probe(cs_device *device) {
  const cs_capabilities *can = &device->can;
  if (can->tried || cs_disabled("probe"))
    return cudaSuccess;
  unsigned wanted = 1 << BASICS | 1 << LOCAL_ARGUMENT | !can->subnormals << SUBNORMALS |
                    can->fp64 << DOUBLES | can->atomics64 << ATOMICS64 |
                    !!(can->routes & CS_ROUTE_WAVES) << WAVES;
  char options[CS_OPTIONS_SIZE];
  int length = cs_device_options(device, can->ptx, options);
  snprintf(options + length, sizeof options - length, "%s -DCS_WAVE=%u -DPROBES=%u",
           cs_language_options(can), can->wave, wanted);
  char *source = cs_expand_includes("probe", "#include <cudashim/probe.cl>\n");
  if (!source)
    return cudaErrorMemoryAllocation;
  char *key = cs_cache_key(device, "probe", options, source);
  size_t size = 0;
  unsigned *known = cs_cache_load(key, &size), failed = 0;
  cudaError_t error = cudaSuccess;
  if (known && size == sizeof failed) {
    failed = *known;
  } else {
    error = find_failures(device, source, wanted, options, &failed);
    if (!error)
      cs_cache_store(key, &failed, sizeof failed);
  }
  free(known);
  free(key);
  free(source);
  return error ? error : act_on(device, failed);
}
