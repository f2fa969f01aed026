/* A small module written by hand in format 2, for tests of the runtime that need no compiler. Its
 * one kernel is `step(unsigned *data, unsigned add)`: each thread sets its element to `scale *
 * element + add`, where `scale` is a variable that starts as 3. */
#ifndef TESTS_RUNTIME_PARTS_MODULE_H
#define TESTS_RUNTIME_PARTS_MODULE_H

#include "src/api/registration.h"
#include "src/module_format.h"

#define STEP_SOURCE                                                                                \
  "kernel void entry(global uchar *data, long offset, uint add, global uchar *variables,\n"        \
  "                  long start, global uchar *status, long status_offset) {\n"                    \
  "  global uint *element = (global uint *)(data + offset) + get_global_id(0);\n"                  \
  "  *element = *(global uint *)(variables + start) * *element + add;\n"                           \
  "}\n"

typedef struct {
  cs_module_header header;
  cs_span pieces[1];
  cs_module_kernel kernels[1];
  cs_module_variable variables[1];
  cs_module_argument arguments[4];
  cs_module_text texts[1];
  cs_module_parameter parameters[2];
  uint64_t relocations[1];
  uint32_t text_pieces[1], image[1];
  char name[sizeof "step"], entry[sizeof "entry"], variable[sizeof "scale"];
  char source[sizeof STEP_SOURCE];
} test_module;

#define MODULE_SPAN(field, count) {offsetof(test_module, field), count}

static inline void seal_module(void *module, size_t size) {
  size_t start = offsetof(cs_module_header, pieces);
  uint64_t checksum = cs_module_checksum((unsigned char *)module + start, size - start);
  memcpy((char *)module + offsetof(cs_module_header, checksum), &checksum, sizeof checksum);
}

static inline void write_module(test_module *module) {
  static const test_module model = {
      .header = {.magic = {'C', 'U', 'D', 'A', 'S', 'H', 'I', 'M'},
                 .version = 2,
                 .size = sizeof model,
                 .pieces = MODULE_SPAN(pieces, 1),
                 .kernels = MODULE_SPAN(kernels, 1),
                 .variables = MODULE_SPAN(variables, 1),
                 .relocations = MODULE_SPAN(relocations, 1),
                 .image = MODULE_SPAN(image, 4),
                 .variable_bytes = 256},
      .pieces = {MODULE_SPAN(source, sizeof STEP_SOURCE - 1)},
      .kernels = {{.name = MODULE_SPAN(name, 4),
                   .display = MODULE_SPAN(name, 4),
                   .entry = MODULE_SPAN(entry, 5),
                   .remark = MODULE_SPAN(name, 4),
                   .texts = MODULE_SPAN(texts, 1),
                   .arguments = MODULE_SPAN(arguments, 4),
                   .parameters = MODULE_SPAN(parameters, 2),
                   .routes = CS_ROUTE_PLAIN}},
      .texts = {{.routes = CS_ROUTE_PLAIN, .pieces = MODULE_SPAN(text_pieces, 1)}},
      .parameters = {{0, 8, 8}, {8, 4, 4}},
      .variables = {{.name = MODULE_SPAN(variable, 5), .size = 4}},
      .arguments = {{.kind = CS_ARG_POINTER},
                    {.kind = CS_ARG_VALUE, .parameter = 1, .size = 4},
                    {.kind = CS_ARG_VARIABLES},
                    {.kind = CS_ARG_STATUS}},
      .relocations = {8},
      .image = {3},
      .name = "step",
      .entry = "entry",
      .variable = "scale",
      .source = STEP_SOURCE};
  memcpy(module, &model, sizeof model);
  seal_module(module, sizeof model);
}

/* Once it is registered, its name is the kernel's stub and its variable's name is the symbol. */
static inline void register_module(const test_module *module) {
  static cs_module_wrapper wrapper;
  wrapper.module = module;
  void **handle = __cudaRegisterFatBinary(&wrapper);
  __cudaRegisterFunction(handle, module->name, "step");
  __cudaRegisterVar(handle, module->variable, "scale");
  __cudaRegisterFatBinaryEnd(handle);
}

/* Runs `count` threads. */
static inline cudaError_t launch_step(const test_module *module, unsigned *data, unsigned count,
                                      unsigned add, cudaStream_t stream) {
  void *arguments[] = {&data, &add};
  return cudaLaunchKernel(module->name, (dim3){count, 1, 1}, (dim3){1, 1, 1}, arguments, 0, stream);
}

#endif
