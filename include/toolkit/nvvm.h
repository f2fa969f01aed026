/* Compiling NVVM IR at run time, for cudashim's driver API. Link with -lnvvm. */
#ifndef NVVM_H
#define NVVM_H

#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef enum {
  NVVM_SUCCESS = 0,
  NVVM_ERROR_OUT_OF_MEMORY = 1,
  NVVM_ERROR_PROGRAM_CREATION_FAILURE = 2,
  NVVM_ERROR_IR_VERSION_MISMATCH = 3,
  NVVM_ERROR_INVALID_INPUT = 4,
  NVVM_ERROR_INVALID_PROGRAM = 5,
  NVVM_ERROR_INVALID_IR = 6,
  NVVM_ERROR_INVALID_OPTION = 7,
  NVVM_ERROR_NO_MODULE_IN_PROGRAM = 8,
  NVVM_ERROR_COMPILATION = 9
} nvvmResult;

typedef struct _nvvmProgram *nvvmProgram;

const char *nvvmGetErrorString(nvvmResult result);
nvvmResult nvvmVersion(int *major, int *minor);
nvvmResult nvvmIRVersion(int *major, int *minor, int *debugMajor, int *debugMinor);
nvvmResult nvvmCreateProgram(nvvmProgram *program);
nvvmResult nvvmDestroyProgram(nvvmProgram *program);
nvvmResult nvvmAddModuleToProgram(nvvmProgram program, const char *module, size_t size,
                                  const char *name);
nvvmResult nvvmLazyAddModuleToProgram(nvvmProgram program, const char *module, size_t size,
                                      const char *name);
nvvmResult nvvmVerifyProgram(nvvmProgram program, int count, const char **options);
nvvmResult nvvmCompileProgram(nvvmProgram program, int count, const char **options);
nvvmResult nvvmGetCompiledResultSize(nvvmProgram handle, size_t *size);
nvvmResult nvvmGetCompiledResult(nvvmProgram handle, char *to);
nvvmResult nvvmGetProgramLogSize(nvvmProgram handle, size_t *size);
nvvmResult nvvmGetProgramLog(nvvmProgram handle, char *to);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
