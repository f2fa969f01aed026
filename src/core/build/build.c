/* A program comes from the cache if it can, and else from source. */
#include "build.h"

#include "cache.h"
#include "compiler_life.h"
#include "late_links.h"
#include "notice.h"
#include "src/core/base/random.h"
#include "src/core/base/shield.h"
#include "src/core/device/pocl.h"

#include <stdio.h>
#include <stdlib.h>

int cs_device_options(const cs_device *device, bool ptx, char options[CS_OPTIONS_SIZE]) {
  const cs_capabilities *can = &device->can;
  /* Some drivers print warnings on the program's stderr. */
  int length = snprintf(
      options, CS_OPTIONS_SIZE, "-w%s%s%s%s%s", can->bounds_arguments ? CS_UNBOUNDED : "",
      can->subnormals ? "" : " -DCS_ROUGH_FLOATS=1", can->cpu ? " -DCS_CPU=1" : "",
      can->addresses ? "" : " -DCS_HANDLES=1",
      can->exact_divide ? " -DCS_EXACT_DIVIDE=1 -cl-fp32-correctly-rounded-divide-sqrt" : "");
  /* Oclgrind's optimiser makes integers of odd widths that it cannot then run. */
  if (can->checker)
    length +=
        snprintf(options + length, CS_OPTIONS_SIZE - length, " -cl-opt-disable -DCS_CHECKING=1");
  if (can->stray_loads)
    length += snprintf(options + length, CS_OPTIONS_SIZE - length, " -DCS_STRAY_LOADS=1");
  if (can->null_buffers)
    length += snprintf(options + length, CS_OPTIONS_SIZE - length, " -DCS_NULL_BUFFERS=1");
  if (ptx)
    length += snprintf(options + length, CS_OPTIONS_SIZE - length, " -DCS_PTX=1 -DCS_PTX_ARCH=%u",
                       can->ptx_arch);
  return length;
}

const char *cs_language_options(const cs_capabilities *can) {
  return !can->scopes      ? " -cl-std=CL1.2"
         : can->opencl_c_3 ? " -cl-std=CL3.0 -cl-uniform-work-group-size -DCS_SCOPES=1"
                           : " -cl-std=CL2.0 -cl-uniform-work-group-size -DCS_SCOPES=1";
}

int cs_program_options(const cs_device *device, char options[CS_OPTIONS_SIZE]) {
  int length = cs_device_options(device, device->can.ptx, options);
  return length + snprintf(options + length, CS_OPTIONS_SIZE - length, "%s",
                           device->can.frail_barriers ? " -DCS_SERIAL_BLOCKS=1" : "");
}

static cl_int build(cs_device *device, cl_program program, const char *options) {
  /* Only where it is needed: meanwhile, the program's other threads draw from ours too. */
  if (device->can.compiler_uses_rand)
    cs_random_set_aside();
  cl_int code = clBuildProgram(program, 1, &device->id, options, NULL, NULL);
  if (device->can.compiler_uses_rand)
    cs_random_restore();
  return code;
}

static void print_log(cs_device *device, const char *title, cl_program program, cl_int code) {
  size_t size = 0;
  clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  char *log = calloc(size + 1, 1);
  if (log)
    clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
  cs_say("the driver of %s could not build %s (OpenCL error %d):\n%s", device->name, title, code,
         log ? log : "");
  free(log);
}

static cudaError_t compile(cs_device *device, const char *title, const char *source,
                           const char *options, bool tentative, cl_program *result) {
  if (cs_compiler_gone()) {
    cs_say("%s cannot be built: the process is ending, and has destroyed the driver's compiler",
           title);
    return cudaErrorCudartUnloading;
  }
  if (device->can.links_late)
    cs_pocl_mend_all();
  uint64_t start = cs_now();
  cl_int code;
  cl_program program = clCreateProgramWithSource(device->context, 1, &source, NULL, &code);
  cudaError_t error = cs_cl(code, "clCreateProgramWithSource");
  if (error)
    return error;
  code = build(device, program, options);

  if (code == CL_SUCCESS) {
    cs_log(CS_LOG_CALLS, "compiled %s from source in %.0f ms with %s", title,
           (double)(cs_now() - start) / 1e6, options);
    *result = program;
    return cudaSuccess;
  }
  if (code != CL_OUT_OF_HOST_MEMORY && (!tentative || cs_logging(CS_LOG_CALLS)))
    print_log(device, title, program, code);
  clReleaseProgram(program);
  return code == CL_OUT_OF_HOST_MEMORY ? cudaErrorMemoryAllocation : cudaErrorInvalidSource;
}

typedef struct {
  cs_device *device;
  const char *title, *source, *options;
  cl_program *program;
  unsigned how;
} request;

static void spare_second_build(const request *job, const unsigned char *binary, size_t size) {
  if (job->how & CS_BUILD_ONE_ITEM && job->device->can.costly_binaries)
    cs_pocl_reuse_general_build(binary, size);
}

static cl_program load(const request *job, const char *key) {
  cs_device *device = job->device;
  size_t size;
  unsigned char *binary = cs_cache_load(key, &size);
  if (!binary)
    return NULL;
  if (device->can.links_late)
    cs_pocl_mend_for_binary(binary, size);
  cl_program program = clCreateProgramWithBinary(device->context, 1, &device->id, &size,
                                                 (const unsigned char **)&binary, NULL, NULL);
  if (program && build(device, program, job->options) != CL_SUCCESS) {
    clReleaseProgram(program);
    program = NULL;
  }
  spare_second_build(job, binary, size);
  free(binary);
  return program;
}

static void store(const request *job, const char *key) {
  cl_program program = *job->program;
  size_t size = 0;
  if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) || !size)
    return;
  unsigned char *binary = malloc(size);
  if (binary && !clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL)) {
    cs_cache_store(key, binary, size);
    spare_second_build(job, binary, size);
  }
  free(binary);
}

static cudaError_t load_or_compile(void *data) {
  const request *job = data;
  cs_device *device = job->device;
  char *key = job->how & CS_BUILD_UNCACHED
                  ? NULL
                  : cs_cache_key(device, "binary", job->options, job->source);
  cudaError_t error = cudaSuccess;
  /* A GPU's binary may be an intermediate form, which takes the compiler too. */
  *job->program = cs_compiler_gone() && !device->can.cpu ? NULL : load(job, key);
  if (*job->program) {
    cs_log(CS_LOG_CALLS, "loaded %s from the cache", job->title);
  } else if (job->how & CS_BUILD_ONLY_CACHED) {
    error = cudaErrorNotReady;
  } else {
    cs_notice notice;
    cs_notice_begin(&notice, job->title);
    error = compile(device, job->title, job->source, job->options, job->how & CS_BUILD_TENTATIVE,
                    job->program);
    if (!error && key)
      store(job, key);
    cs_notice_end(&notice);
    cs_compiler_note_build(!error && key);
  }
  free(key);
  return error;
}

static cudaError_t obtain(request job) {
  cudaError_t error =
      job.device->can.links_late ? cs_pocl_prepare_build(job.device->platform) : cudaSuccess;
  cs_late_links_forget();
  /* A driver that is asked for a binary links it there and then. */
  cs_late_links_open(job.device);
  if (!error)
    error = cs_shield_build(load_or_compile, &job);
  cs_late_links_close(NULL);
  return error;
}

cudaError_t cs_build_as(unsigned how, cs_device *device, const char *title, const char *source,
                        const char *options, cl_program *program) {
  char *key = how & CS_BUILD_TENTATIVE ? cs_cache_key(device, "refusal", options, source) : NULL;
  size_t size;
  void *refusal = cs_cache_load(key, &size);
  cudaError_t error = refusal ? cudaErrorInvalidSource
                              : obtain((request){device, title, source, options, program, how});
  if (error == cudaErrorInvalidSource && !refusal)
    cs_cache_store(key, "", 1);
  free(refusal);
  free(key);
  return error;
}

cudaError_t cs_build(cs_device *device, const char *title, const char *source, const char *options,
                     cl_program *program) {
  return cs_build_as(0, device, title, source, options, program);
}
