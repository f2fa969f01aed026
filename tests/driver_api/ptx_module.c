/* Whole PTX modules: variables, calls, shared memory, both ways to pass arguments, and the errors
 * for a missing name and for text that is not PTX. */
#include "driver.h"

static CUmodule load(const char *name) {
  char path[4096];
  CUmodule module;
  snprintf(path, sizeof path, "%s/%s", getenv("PTX_FOLDER"), name);
  CK(cuModuleLoad(&module, path));
  return module;
}

static void mirror(void) {
  CUmodule module = load("mirror.ptx");
  CUfunction kernel = function_in(module, "mirror"), missing;
  CUdeviceptr bias;
  size_t size;
  unsigned values[64], extra = 100, nine = 9;
  EQ(cuModuleGetFunction(&missing, module, "absent"), CUDA_ERROR_NOT_FOUND);
  CK(cuModuleGetGlobal(&bias, &size, module, "bias"));
  EQ(size, 4);
  for (unsigned i = 0; i < 64; i++)
    values[i] = i;
  CUdeviceptr data = upload(values, sizeof values);
  LAUNCH(kernel, 64, &data, &extra);
  CK(cuMemcpyHtoD(bias, &nine, 4));
  struct {
    CUdeviceptr data;
    unsigned extra;
  } packed = {data, 1000};
  size = 12;
  void *by_buffer[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                       CU_LAUNCH_PARAM_END};
  CK(cuLaunchKernel(kernel, 1, 1, 1, 64, 1, 1, 0, NULL, NULL, by_buffer));
  CK(cuMemcpyDtoH(values, data, sizeof values));
  for (unsigned i = 0; i < 64; i++)
    AT(i, values[i], (i * 3 + 105) * 3 + 1009);
  CK(cuMemFree(data));
  CK(cuModuleUnload(module));
}

static void features(void) {
  const int wanted[] = {-6, 2, 4, 7, 7, 4, 120, 200, 88, 31, 11}, zeros[12] = {0};
  CUfunction kernel = function_in(load("features.ptx"), "features");
  CUdeviceptr words = upload(zeros, sizeof zeros), both[] = {31, words}, step = 36;
  char choice = 1;
  LAUNCH(kernel, 1, &choice, both, &step, &words);
  for (int i = 0; i < 11; i++)
    AT(i, word_at(words + 4 * i), wanted[i]);
  int most;
  size_t offset, size;
  CK(cuFuncGetAttribute(&most, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, kernel));
  EQ(most, 64);
  CK(cuFuncGetParamInfo(kernel, 1, &offset, &size));
  EQ(offset * 100 + size, 816);
}

static void malformed(void) {
  char log[200] = "";
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_ERROR_LOG_BUFFER};
  void *values[] = {(void *)sizeof log, log};
  CUmodule module;
  EQ(cuModuleLoadDataEx(&module, ".version 7.0\n.target sm_70\n.entry {", 2, options, values),
     CUDA_ERROR_INVALID_PTX);
  EQ(strstr(log, "line 3") != NULL, 1);
}

int main(void) {
  enter_context();
  mirror();
  features();
  malformed();
  puts("PASS");
}
