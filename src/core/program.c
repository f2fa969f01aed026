/* An OpenCL kernel takes whole buffers, and a CUDA pointer may point anywhere in one. So each
 * kernel is called through a generated one that takes a buffer and an offset for each pointer, as
 * translated kernels do; from there on the two kinds share the launch path, graphs and the cache.
 *
 * Writing that caller needs the parameters' types. The driver gives them after a first build, and
 * they are kept as a signature: a line with each kernel's name, then a line for each parameter,
 * which is a letter for its address space and the name of its type. */
#include "program.h"

#include "build.h"
#include "cache.h"

#include <stdio.h>
#include <stdlib.h>

enum { KERNEL = 'k', GLOBAL = 'g', CONSTANT = 'c', LOCAL = 'l', VALUE = 'v', NAME_SIZE = 1024 };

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

/* Closes a memory stream. If anything went wrong, its text is freed and null. */
static cudaError_t close_text(FILE *out, char **text, cudaError_t error) {
  bool failed = ferror(out);
  if ((fclose(out) != 0 || failed) && !error)
    error = cudaErrorMemoryAllocation;
  if (error) {
    free(*text);
    *text = NULL;
  }
  return error;
}

static cl_int describe_kernel(cl_kernel kernel, FILE *out) {
  char name[NAME_SIZE];
  cl_uint count = 0;
  cl_int code = clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
  if (code == CL_SUCCESS) {
    fprintf(out, "%c%s\n", KERNEL, name);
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
              space == CL_KERNEL_ARG_ADDRESS_GLOBAL     ? GLOBAL
              : space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? CONSTANT
              : space == CL_KERNEL_ARG_ADDRESS_LOCAL    ? LOCAL
                                                        : VALUE,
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
    return close_text(out, signature, cudaErrorMemoryAllocation);
  if (count)
    error =
        cs_cl(clCreateKernelsInProgram(built, count, kernels, NULL), "clCreateKernelsInProgram");
  for (cl_uint i = 0; kernels[i]; i++) {
    if (!error)
      error = cs_cl(describe_kernel(kernels[i], out), "clGetKernelArgInfo");
    clReleaseKernel(kernels[i]);
  }
  free(kernels);
  return close_text(out, signature, error);
}

static cudaError_t read_signature(cs_program *program, cs_device *device, const char *title) {
  char own[CS_OPTIONS_SIZE], *options;
  cs_device_options(device, own);
  if (asprintf(&options, "%s -cl-kernel-arg-info %s", own, program->options) < 0)
    return cudaErrorMemoryAllocation;
  char *key = cs_cache_key(device, "signature", options, program->source);
  size_t size;
  cudaError_t error = cudaSuccess;
  program->signature = cs_cache_load(key, &size);
  if (!program->signature) {
    cl_program built;
    error = cs_build_from_source(device, title, program->source, options, &built);
    if (!error) {
      error = describe_program(built, &program->signature);
      clReleaseProgram(built);
    }
    if (!error)
      cs_cache_store(key, program->signature, strlen(program->signature));
  }
  free(key);
  free(options);
  return error;
}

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
    if (*text == KERNEL)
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
  program->source = cs_expand_includes(title, source);

  program->options = strdup(options ? options : "");
  cudaError_t error = program->source && program->options ? read_signature(program, device, title)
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

static const char *space_of(char letter) { return letter == GLOBAL ? "global" : "constant"; }

static void write_declaration(FILE *out, const cs_program_kernel *kernel) {
  fprintf(out, "kernel void cs_call_%s(", kernel->name);
  for (unsigned i = 0; i < kernel->count; i++) {
    const char *parameter = kernel->parameters[i], *comma = i ? ", " : "";
    if (*parameter == VALUE)
      fprintf(out, "%s%s cs_a%u", comma, parameter + 1, i);
    else if (*parameter == LOCAL)
      fprintf(out, "%slocal uint4 *cs_a%u", comma, i);
    else
      fprintf(out, "%s%s uchar *cs_a%u, long cs_offset%u", comma, space_of(*parameter), i, i);
  }
  fputc(')', out);
}

/* OpenCL leaves it to the driver what becomes of a called kernel's local variables. PoCL and
 * Oclgrind give a work-group its own copy of those whose symbols start with the entry's name and a
 * dot; any other would be shared by all groups. So the kernel's definition is given such a symbol.
 */
static void write_renaming(FILE *out, const char *name) {
  fprintf(out,
          "#ifdef CS_LOCALS_BY_NAME\n"
          "#define %s(...) %s(__VA_ARGS__) __asm__(\"cs_call_%s.body\"); \\\n"
          "  __attribute__((always_inline)) kernel void %s(__VA_ARGS__)\n"
          "#endif\n",
          name, name, name, name);
}

static void write_caller(FILE *out, const cs_program_kernel *kernel) {
  fprintf(out, "#undef %s\n#line 1 \"the caller of %s\"\n", kernel->name, kernel->name);
  write_declaration(out, kernel);
  fprintf(out, " {\n  %s(", kernel->name);
  for (unsigned i = 0; i < kernel->count; i++) {
    const char *parameter = kernel->parameters[i], *comma = i ? ", " : "";
    if (*parameter == VALUE)
      fprintf(out, "%scs_a%u", comma, i);
    else if (*parameter == LOCAL)
      fprintf(out, "%s(local void *)cs_a%u", comma, i);
    else
      fprintf(out, "%s(%s void *)(cs_a%u + cs_offset%u)", comma, space_of(*parameter), i, i);
  }
  fputs(");\n}\n", out);
}

/* One block holds the source, the options and the names, since a graph may outlive the program. */
static cudaError_t write_texts(cs_kernel *made, const cs_program_kernel *kernel) {
  size_t size;
  FILE *out = open_memstream(&made->source, &size);
  if (!out)
    return cudaErrorMemoryAllocation;
  write_renaming(out, kernel->name);
  fputs(kernel->program->source, out);
  write_caller(out, kernel);
  fprintf(out, "%c%s%ccs_call_%s%c%s", 0, kernel->program->options, 0, kernel->name, 0,
          kernel->name);
  cudaError_t error = close_text(out, &made->source, cudaSuccess);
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
                                              .parameter = made->record.parameters,
                                              .size = arguments[i].size};
    made->kinds |= 1u << made->arguments[i].kind;
    made->record.parameters += arguments[i].kind != cudashimArgShared;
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
    if (space == VALUE && (argument->kind != cudashimArgValue || !argument->data ||
                           !argument->size || argument->size > 4096))
      return refuse_argument(kernel, i, "must be a CUDASHIM_VALUE");
    if (space == LOCAL && (argument->kind != cudashimArgShared || has_shared))
      return refuse_argument(kernel, i, "must be the only CUDASHIM_SHARED");
    if ((space == GLOBAL || space == CONSTANT) && argument->kind != cudashimArgPointer)
      return refuse_argument(kernel, i, "must be a CUDASHIM_POINTER");
    has_shared |= space == LOCAL;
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
