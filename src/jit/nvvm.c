/* libnvvm. NVVM IR is what the translator reads, so compiling only checks and links it. */
#include "link.h"

#include <nvvm.h>

struct _nvvmProgram {
  cs_link link;
};

const char *nvvmGetErrorString(nvvmResult result) {
#define NAME(code) [code] = #code
  static const char *const names[] = {
      NAME(NVVM_SUCCESS),
      NAME(NVVM_ERROR_OUT_OF_MEMORY),
      NAME(NVVM_ERROR_PROGRAM_CREATION_FAILURE),
      NAME(NVVM_ERROR_IR_VERSION_MISMATCH),
      NAME(NVVM_ERROR_INVALID_INPUT),
      NAME(NVVM_ERROR_INVALID_PROGRAM),
      NAME(NVVM_ERROR_INVALID_IR),
      NAME(NVVM_ERROR_INVALID_OPTION),
      NAME(NVVM_ERROR_NO_MODULE_IN_PROGRAM),
      NAME(NVVM_ERROR_COMPILATION),
  };
  return result < CS_COUNT(names) ? names[result] : "NVVM_ERROR unknown";
}

nvvmResult nvvmVersion(int *major, int *minor) {
  if (!major || !minor)
    return NVVM_ERROR_INVALID_INPUT;
  *major = 2, *minor = 0;
  return NVVM_SUCCESS;
}

nvvmResult nvvmIRVersion(int *major, int *minor, int *debugMajor, int *debugMinor) {
  if (!debugMajor || !debugMinor)
    return NVVM_ERROR_INVALID_INPUT;
  *debugMajor = 3, *debugMinor = 1;
  return nvvmVersion(major, minor);
}

nvvmResult nvvmCreateProgram(nvvmProgram *program) {
  if (!program)
    return NVVM_ERROR_INVALID_PROGRAM;
  return (*program = calloc(1, sizeof **program)) ? NVVM_SUCCESS : NVVM_ERROR_OUT_OF_MEMORY;
}

nvvmResult nvvmDestroyProgram(nvvmProgram *program) {
  if (!program || !*program)
    return NVVM_ERROR_INVALID_PROGRAM;
  cs_link_free(&(*program)->link);
  free(*program);
  *program = NULL;
  return NVVM_SUCCESS;
}

nvvmResult nvvmAddModuleToProgram(nvvmProgram program, const char *module, size_t size,
                                  const char *name) {
  if (!program)
    return NVVM_ERROR_INVALID_PROGRAM;
  return cs_link_add(&program->link, module, size, name) ? NVVM_ERROR_INVALID_INPUT : NVVM_SUCCESS;
}

/* The translator drops whatever no kernel uses. */
nvvmResult nvvmLazyAddModuleToProgram(nvvmProgram program, const char *module, size_t size,
                                      const char *name) {
  return nvvmAddModuleToProgram(program, module, size, name);
}

nvvmResult nvvmCompileProgram(nvvmProgram program, int count, const char **options) {
  if (!program)
    return NVVM_ERROR_INVALID_PROGRAM;
  cs_link *link = &program->link;
  cs_bytes_free(&link->log);
  if (!cs_link_options(link, count, options,
                       " -g -generate-line-info -opt -arch -gen-lto -jump-table-density "))
    return NVVM_ERROR_INVALID_OPTION;
  if (!link->inputs)
    return NVVM_ERROR_NO_MODULE_IN_PROGRAM;
  return cs_link_complete(link, true) ? NVVM_ERROR_COMPILATION : NVVM_SUCCESS;
}

nvvmResult nvvmVerifyProgram(nvvmProgram program, int count, const char **options) {
  nvvmResult result = nvvmCompileProgram(program, count, options);
  return result == NVVM_ERROR_COMPILATION ? NVVM_ERROR_INVALID_IR : result;
}

#define GETTERS(name, bytes)                                                                       \
  CS_GETTERS(nvvmResult, nvvmProgram, name, char *, handle->link.bytes, true,                      \
             NVVM_ERROR_INVALID_PROGRAM, NVVM_ERROR_INVALID_INPUT)
GETTERS(nvvmGetCompiledResult, output)
GETTERS(nvvmGetProgramLog, log)
