/* The driver gives the parameters' types after a first build, and the cache keeps them. */
#include "signature.h"

#include "src/core/base/text.h"
#include "src/core/build/build.h"
#include "src/core/build/cache.h"

#include <string.h>

enum { NAME_SIZE = 1024 };

static cl_int describe_kernel(cl_kernel kernel, FILE *out) {
  char name[NAME_SIZE];
  cl_uint count = 0;
  cl_int code = clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
  if (code == CL_SUCCESS) {
    fprintf(out, "%c%s\n", CS_LINE_KERNEL, name);
    code = clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
  }
  for (cl_uint i = 0; i < count && code == CL_SUCCESS; i++) {
    cl_kernel_arg_address_qualifier space;
    code =
        clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL);
    if (code == CL_SUCCESS)
      code = clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_TYPE_NAME, sizeof name, name, NULL);
    if (code == CL_SUCCESS)
      fprintf(out, "%c%s\n",
              space == CL_KERNEL_ARG_ADDRESS_GLOBAL     ? CS_LINE_GLOBAL
              : space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? CS_LINE_CONSTANT
              : space == CL_KERNEL_ARG_ADDRESS_LOCAL    ? CS_LINE_LOCAL
                                                        : CS_LINE_VALUE,
              name);
  }
  return code;
}

static cudaError_t describe_program(cl_program built, char **signature) {
  cl_uint count = 0;
  cudaError_t error =
      cs_cl(clCreateKernelsInProgram(built, 0, NULL, &count), "clCreateKernelsInProgram");
  if (error)
    return error;
  size_t size;
  FILE *out = open_memstream(signature, &size);
  if (!out)
    return cudaErrorMemoryAllocation;
  cl_kernel *kernels = calloc(count + 1, sizeof(cl_kernel));
  if (!kernels)
    return cs_close_text(out, signature, cudaErrorMemoryAllocation);
  if (count)
    error =
        cs_cl(clCreateKernelsInProgram(built, count, kernels, NULL), "clCreateKernelsInProgram");
  for (cl_uint i = 0; kernels[i]; i++) {
    if (!error)
      error = cs_cl(describe_kernel(kernels[i], out), "clGetKernelArgInfo");
    clReleaseKernel(kernels[i]);
  }
  free(kernels);
  return cs_close_text(out, signature, error);
}

cudaError_t cs_signature_read(cs_device *device, const char *title, const char *source,
                              const char *given_options, char **signature) {
  char own[CS_OPTIONS_SIZE], *options;
  cs_program_options(device, own);
  if (asprintf(&options, "%s -cl-kernel-arg-info %s", own, given_options) < 0)
    return cudaErrorMemoryAllocation;
  char *key = cs_cache_key(device, "signature", options, source);
  size_t size;
  cudaError_t error = cudaSuccess;
  *signature = cs_cache_load(key, &size);
  if (!*signature) {
    cl_program built;
    error = cs_build_as(CS_BUILD_UNCACHED, device, title, source, options, &built);
    if (!error) {
      error = describe_program(built, signature);
      clReleaseProgram(built);
    }
    if (!error)
      cs_cache_store(key, *signature, strlen(*signature));
  }
  free(key);
  free(options);
  return error;
}
