/* NVIDIA's driver tells a kernel's registers only in its assembler's log, and only when its own
 * cache misses. So the program's PTX is assembled once more, with a comment that makes it new. */
#include "registers.h"

#include "build.h"
#include "cache.h"
#include "src/core/base/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LOG_BYTES = 16384 };

/* The caller frees it. */
static char *text_of(cl_program program) {
  size_t size = 0;
  clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
  char *text = calloc(size + 1, 1);
  if (text)
    clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof text, (void *)&text, NULL);
  return text;
}

static int assemble(const cs_device *device, const char *ptx, const char *options) {
  char *novel, log[LOG_BYTES] = "";
  int length = asprintf(&novel, "%s\n// %llu\n", ptx, (unsigned long long)cs_now());
  if (length < 0)
    return 0;
  cl_program program = clCreateProgramWithBinary(device->context, 1, &device->id, &(size_t){length},
                                                 (const unsigned char **)&novel, NULL, NULL);
  free(novel);
  if (!program)
    return 0;
  cs_random_set_aside();
  clBuildProgram(program, 1, &device->id, options, NULL, NULL);
  cs_random_restore();
  clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log, NULL);
  clReleaseProgram(program);
  const char *used = strstr(log, "Used ");
  return used ? (int)strtol(used + strlen("Used "), NULL, 10) : 0;
}

int cs_program_registers(const cs_device *device, cl_program program) {
  static const char verbose[] = " -cl-nv-verbose";
  char options[CS_OPTIONS_SIZE + sizeof verbose] = "", *ptx = text_of(program);
  if (!ptx)
    return 0;
  clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_OPTIONS, CS_OPTIONS_SIZE, options,
                        NULL);
  memcpy(options + strlen(options), verbose, sizeof verbose);
  char *key = cs_cache_key(device, "registers", options, ptx);
  size_t size = 0;
  int *known = cs_cache_load(key, &size);
  int registers = known && size == sizeof *known ? *known : 0;
  if (!registers) {
    registers = assemble(device, ptx, options);
    cs_cache_store(key, &registers, sizeof registers);
  }
  free(known);
  free(key);
  free(ptx);
  return registers;
}
