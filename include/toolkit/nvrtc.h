/* Compiling CUDA C++ at run time. Link with -lnvrtc. What these give as PTX, a cubin or LTO IR is
 * for cudashim's driver API alone. */
#ifndef __NVRTC_H__
#define __NVRTC_H__

#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef enum {
  NVRTC_SUCCESS = 0,
  NVRTC_ERROR_OUT_OF_MEMORY = 1,
  NVRTC_ERROR_PROGRAM_CREATION_FAILURE = 2,
  NVRTC_ERROR_INVALID_INPUT = 3,
  NVRTC_ERROR_INVALID_PROGRAM = 4,
  NVRTC_ERROR_INVALID_OPTION = 5,
  NVRTC_ERROR_COMPILATION = 6,
  NVRTC_ERROR_BUILTIN_OPERATION_FAILURE = 7,
  NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION = 8,
  NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION = 9,
  NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID = 10,
  NVRTC_ERROR_INTERNAL_ERROR = 11
} nvrtcResult;

typedef struct _nvrtcProgram *nvrtcProgram;

const char *nvrtcGetErrorString(nvrtcResult result);
nvrtcResult nvrtcVersion(int *major, int *minor);
nvrtcResult nvrtcGetNumSupportedArchs(int *count);
nvrtcResult nvrtcGetSupportedArchs(int *all);

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                               int headerCount, const char *const *headers,
                               const char *const *headerNames);
nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program);
nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression);
nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char *const *words);
nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression, const char **name);

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram handle, size_t *size);
nvrtcResult nvrtcGetProgramLog(nvrtcProgram handle, char *to);
nvrtcResult nvrtcGetPTXSize(nvrtcProgram handle, size_t *size);
nvrtcResult nvrtcGetPTX(nvrtcProgram handle, char *to);
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram handle, size_t *size);
nvrtcResult nvrtcGetCUBIN(nvrtcProgram handle, char *to);
nvrtcResult nvrtcGetLTOIRSize(nvrtcProgram handle, size_t *size);
nvrtcResult nvrtcGetLTOIR(nvrtcProgram handle, char *to);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && NVRTC_GET_TYPE_NAME
#include <cxxabi.h>
#include <string>
#include <typeinfo>

inline nvrtcResult nvrtcGetTypeName(const std::type_info &type, std::string *result) {
  int status;
  char *name = abi::__cxa_demangle(type.name(), 0, 0, &status);
  if (!name)
    return NVRTC_ERROR_INTERNAL_ERROR;
  *result = name;
  free(name);
  return NVRTC_SUCCESS;
}

template <class T> nvrtcResult nvrtcGetTypeName(std::string *result) {
  return nvrtcGetTypeName(typeid(T), result);
}
#endif

#endif
