/* A program's kernels, and the check of a launch's arguments against their parameters. */
#include "program.h"

#include "caller.h"
#include "signature.h"
#include "src/core/base/text.h"
#include "src/core/build/includes.h"
#include "src/core/device/pocl.h"

#include <stdlib.h>

struct cudashimKernel_st {
  const cs_program *program;
  const char *name;
  char **parameters; /* lines of the signature */
  unsigned count;
  cs_kernel *_Atomic kernel; /* made at the first launch, which gives the values' sizes */
};

struct cudashimProgram_st {
  char *source, *options, *signature;
  char **lines;
  cs_program_kernel *kernels;
  size_t kernel_count;
};

static cudaError_t index_kernels(cs_program *program) {
  size_t count = 1;
  for (const char *at = program->signature; *at; at++)
    count += *at == '\n';
  program->lines = calloc(count, sizeof *program->lines);
  program->kernels = calloc(count, sizeof *program->kernels);
  if (!program->lines || !program->kernels)
    return cudaErrorMemoryAllocation;
  char **line = program->lines, *rest = NULL;
  for (char *text = strtok_r(program->signature, "\n", &rest); text;
       text = strtok_r(NULL, "\n", &rest)) {
    *line++ = text;
    if (*text == CS_LINE_KERNEL)
      program->kernels[program->kernel_count++] =
          (cs_program_kernel){.program = program, .name = text + 1, .parameters = line};
    else if (program->kernel_count)
      program->kernels[program->kernel_count - 1].count++;
  }
  return cudaSuccess;
}

cudaError_t cs_program_create(cs_device *device, const char *title, const char *source,
                              const char *options, cs_program **result) {
  cs_program *program = calloc(1, sizeof *program);
  if (!program)
    return cudaErrorMemoryAllocation;
  cs_pocl_allow_division_by_zero();
  program->source = cs_expand_includes(title, source);

  program->options = strdup(options ? options : "");
  cudaError_t error =
      program->source && program->options
          ? cs_signature_read(device, title, program->source, program->options, &program->signature)
          : cudaErrorMemoryAllocation;
  if (!error)
    error = index_kernels(program);
  if (error)
    cs_program_destroy(program);
  else
    *result = program;
  return error;
}

void cs_program_destroy(cs_program *program) {
  for (size_t i = 0; i < program->kernel_count; i++)
    cs_kernel_release(program->kernels[i].kernel);
  free(program->source);
  free(program->options);
  free(program->signature);
  free(program->lines);
  free(program->kernels);
  free(program);
}

cs_program_kernel *cs_program_find(cs_program *program, const char *name) {
  for (size_t i = 0; i < program->kernel_count; i++)
    if (strcmp(program->kernels[i].name, name) == 0)
      return &program->kernels[i];
  return NULL;
}

/* One block holds the source, the options and the names, since a graph may outlive the program. */
static cudaError_t write_texts(cs_kernel *made, const cs_program_kernel *kernel) {
  size_t size;
  FILE *out = open_memstream(&made->source, &size);
  if (!out)
    return cudaErrorMemoryAllocation;
  cs_write_with_caller(out, kernel->program->source,
                       &(cs_callee){kernel->name, kernel->parameters, kernel->count});
  fprintf(out, "%c%s%ccs_call_%s%c%s", 0, kernel->program->options, 0, kernel->name, 0,
          kernel->name);
  cudaError_t error = cs_close_text(out, &made->source, cudaSuccess);
  if (!error) {
    made->options = strchr(made->source, 0) + 1;
    made->entry = strchr(made->options, 0) + 1;
    made->display = strchr(made->entry, 0) + 1;
  }
  return error;
}

static cudaError_t make_kernel(cs_program_kernel *kernel, const cudashimArg *arguments) {
  static const uint16_t kinds[] = {[cudashimArgValue] = CS_ARG_VALUE,
                                   [cudashimArgPointer] = CS_ARG_POINTER,
                                   [cudashimArgShared] = CS_ARG_DYNAMIC_SHARED};
  cs_kernel *made = cs_kernel_create(kernel->count), *none = NULL;
  if (!made)
    return cudaErrorMemoryAllocation;
  made->handle = kernel;
  made->has_siblings = kernel->program->kernel_count > 1;
  for (unsigned i = 0; i < kernel->count; i++) {
    made->arguments[i] = (cs_module_argument){.kind = kinds[arguments[i].kind],
                                              .parameter = made->record.parameters.count,
                                              .size = arguments[i].size};
    made->kinds |= 1u << made->arguments[i].kind;
    made->record.parameters.count += arguments[i].kind != cudashimArgShared;
  }
  cudaError_t error = write_texts(made, kernel);
  if (error || !atomic_compare_exchange_strong(&kernel->kernel, &none, made))
    cs_kernel_release(made);
  return error;
}

static cudaError_t refuse_argument(const cs_program_kernel *kernel, unsigned index,
                                   const char *why) {
  cs_say("argument %u of %s, for a parameter of type %s, %s", index + 1, kernel->name,
         kernel->parameters[index] + 1, why);
  return cudaErrorInvalidValue;
}

static cudaError_t check_kinds(const cs_program_kernel *kernel, const cudashimArg *arguments) {
  bool has_shared = false;
  for (unsigned i = 0; i < kernel->count; i++) {
    char space = *kernel->parameters[i];
    const cudashimArg *argument = &arguments[i];
    if (space == CS_LINE_VALUE && (argument->kind != cudashimArgValue || !argument->data ||
                                   !argument->size || argument->size > 4096))
      return refuse_argument(kernel, i, "must be a CUDASHIM_VALUE");
    if (space == CS_LINE_LOCAL && (argument->kind != cudashimArgShared || has_shared))
      return refuse_argument(kernel, i, "must be the only CUDASHIM_SHARED");
    if ((space == CS_LINE_GLOBAL || space == CS_LINE_CONSTANT) &&
        argument->kind != cudashimArgPointer)
      return refuse_argument(kernel, i, "must be a CUDASHIM_POINTER");
    has_shared |= space == CS_LINE_LOCAL;
  }
  return cudaSuccess;
}

cudaError_t cs_program_bind(cs_program_kernel *kernel, const cudashimArg *arguments, unsigned count,
                            cs_launch *launch) {
  if (count != kernel->count) {
    cs_say("%s takes %u arguments, and was given %u", kernel->name, kernel->count, count);
    return cudaErrorInvalidValue;
  }
  cudaError_t error = check_kinds(kernel, arguments);
  if (!error && !kernel->kernel)
    error = make_kernel(kernel, arguments);
  if (error)
    return error;
  launch->kernel = kernel->kernel;
  for (unsigned i = 0; i < count; i++) {
    const cs_module_argument *expected = &launch->kernel->arguments[i];
    if (expected->kind == CS_ARG_VALUE && expected->size != arguments[i].size)
      return refuse_argument(kernel, i, "had another size at the first launch");
    if (expected->kind != CS_ARG_DYNAMIC_SHARED)
      launch->arguments[expected->parameter] =
          (void *)(expected->kind == CS_ARG_VALUE ? arguments[i].data : &arguments[i].data);
  }
  return cudaSuccess;
}
