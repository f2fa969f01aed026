/* A launch costs a driver microseconds, which is more than a small kernel takes. So a fused kernel
 * loops over a list of launches, calls each one's kernel as a function, and has a barrier between
 * them. That is all the ordering that launches of one block need, and no parallel work is lost. The
 * list is its argument, so a build serves any order of the same kernels, with any arguments. */
#include "fusion.h"

#include "module.h"
#include "route.h"
#include "signature.h"
#include "src/core/base/text.h"
#include "src/core/build/build.h"
#include "src/core/memory/mirror.h"
#include "src/core/stream/trace.h"

#include <utlist.h>

/* The first of its kernels keeps it. */
typedef struct cs_fused {
  cs_fusion_key key;
  cl_program program;
  cl_kernel kernel; /* null if the driver refused it */
  struct cs_fused *next;
} cs_fused;

static const char title[] = "fused kernels";

/* The list holds pointers as addresses, and so binds no buffer. A device has the serial route if
 * its barriers are not to be trusted. */
static bool device_suits(const cs_capabilities *can) {
  return can->addresses && can->raw_arguments && can->maps_host && !can->mirrors_host &&
         !can->checker && !(can->routes & CS_ROUTE_SERIAL) && !cs_adopted_ranges;
}

/* The split route is open to kernels in which no thread waits. In any other, a thread that had left
 * early would meet the rest at the wrong barrier. */
static bool launch_suits(const cs_launch *launch, const cs_device *device, cs_plan *plan) {
  const cs_module_kernel *record = &launch->kernel->record;
  const uint32_t harmless = CS_KERNEL_FP64 | CS_KERNEL_ATOMICS64 | CS_KERNEL_INDIRECT |
                            CS_KERNEL_FLUSH_DENORMALS | CS_KERNEL_REAL_ATOMICS | CS_KERNEL_NESTS;
  return cs_threads_in(launch->grid) == 1 && launch->kernel->module && !launch->cooperative &&
         record->routes & CS_ROUTE_SPLIT && !(record->flags & ~harmless) && !record->shared_bytes &&
         !record->min_blocks && device->can.fp64 && device_suits(&device->can) &&
         cs_module_image(launch->kernel->module)->header.version > 1 &&
         !cs_route_choose(launch, device, plan) && plan->route->bit == CS_ROUTE_PLAIN;
}

/* One word for each OpenCL argument, but one for a pair. Gives their number, or -1. */
static int pack(const cs_launch *launch, cs_device *device, const cs_route *route, cl_ulong *words,
                unsigned room) {
  const cs_kernel *kernel = launch->kernel;
  unsigned used = 0;
  for (uint32_t i = 0; i < kernel->record.arguments.count; i++) {
    const cs_module_argument *argument = &kernel->arguments[i];
    if (!cs_argument_present(argument, &device->can, route) || argument->kind == CS_ARG_SLOTS ||
        (argument->kind == CS_ARG_LOCKS && device->can.atomics64))
      continue;
    void *pointer = cs_launch_pointer(launch, argument);
    const void *bytes = (const void *)&pointer;
    size_t size = sizeof pointer;
    if (argument->kind == CS_ARG_VALUE)
      bytes = launch->arguments[argument->parameter], size = argument->size;
    else if (argument->kind == CS_ARG_VARIABLES
                 ? cs_module_variables(kernel->module, device, &pointer)
                 : argument->kind != CS_ARG_POINTER && argument->kind != CS_ARG_MEMBER)
      return -1;
    size_t count = (size + sizeof *words - 1) / sizeof *words;
    if (count > room - used)
      return -1;
    memcpy(memset(words + used, 0, count * sizeof *words), bytes, size);
    used += count;
  }
  return (int)used;
}

bool cs_fusion_add(cs_fusion *fusion, const cs_launch *launch, cs_device *device) {
  cs_fusion_key *key = &fusion->key;
  const cs_kernel *first = key->kernels[0], *kernel = launch->kernel;
  cs_plan plan;
  unsigned place = 0, used = first ? fusion->used : 0;
  while (place < key->count && key->kernels[place] != kernel)
    place++;
  if (place == CS_FUSED_KERNELS || used == CS_FUSED_WORDS || !launch_suits(launch, device, &plan))
    return false;
  if (first && (first->module != kernel->module ||
                (first->record.flags ^ kernel->record.flags) & CS_KERNEL_FLUSH_DENORMALS ||
                memcmp(&key->block, &launch->block, sizeof key->block) != 0))
    return false;
  int count = pack(launch, device, plan.route, fusion->words + used + 1, CS_FUSED_WORDS - used - 1);
  if (count < 0)
    return false;
  fusion->words[used] = place;
  fusion->used = used + 1 + count;
  fusion->launches++;
  key->kernels[place] = launch->kernel;
  key->count += place == key->count;
  key->block = launch->block;
  return true;
}

/* A module does not say which values are floats, but the driver's signature does. */
static void write_call(FILE *out, const char *entry, const char *signature) {
  const char *line = signature;
  size_t length = strlen(entry);
  while (*line && (*line != CS_LINE_KERNEL || strncmp(line + 1, entry, length) != 0 ||
                   line[length + 1] != '\n'))
    line = strchr(line, '\n') + 1;
  unsigned words = 0;
  fprintf(out, "%s(", entry);
  while (*line && *(line = strchr(line, '\n') + 1) && *line != CS_LINE_KERNEL) {
    fputs(words ? ", " : "", out);
    if (*line == CS_LINE_VALUE) {
      fprintf(out, "CS_WORD_AS(%.*s, list.words[at + %u])", (int)strcspn(line + 1, "\n"), line + 1,
              ++words);
    } else {
      fprintf(out, "CS_WORD_AS_PAIR(list.words[at + %u])", ++words);
      line = strchr(line, '\n') + 1;
    }
  }
  fprintf(out, "); at += %u; break;\n", words + 1);
}

static cudaError_t write_source(const cs_fusion_key *key, const char *kernels,
                                const char *signature, char **source) {
  size_t size;
  FILE *out = open_memstream(source, &size);
  if (!out)
    return cudaErrorMemoryAllocation;
  fprintf(out,
          "%s\n#define CS_WORD_AS(T, word) ((union { ulong bits; T value; }){word}).value\n"
          "#define CS_WORD_AS_PAIR(word) (global uchar *)(CS_NULL_BUFFERS ? 0 : word), \\\n"
          "  (long)(CS_NULL_BUFFERS ? word : 0)\n"
          "typedef struct { ulong words[%d]; } cs_launch_list;\n"
          "CS_KERNEL void cs_fused(cs_launch_list list, uint used) {\n"
          "  for (uint at = 0; at < used;) {\n    switch ((uint)list.words[at]) {\n",
          kernels, CS_FUSED_WORDS);
  for (unsigned i = 0; i < key->count; i++) {
    fprintf(out, i ? "    case %u: " : "    default: ", i);
    write_call(out, key->kernels[i]->entry, signature);
  }
  fputs("    }\n    barrier(CLK_GLOBAL_MEM_FENCE);\n  }\n}\n", out);
  return cs_close_text(out, source, cudaSuccess);
}

static void build(cs_fused *fused, cs_device *device) {
  const cs_fusion_key *key = &fused->key;
  cs_kernel *first = key->kernels[0];
  const cs_module_kernel *records[CS_FUSED_KERNELS];
  for (unsigned i = 0; i < key->count; i++)
    records[i] = &key->kernels[i]->record;
  cs_variant_key shape = {.block = {key->block.x, key->block.y, key->block.z}};
  CS_EACH_ROUTE (route, CS_ROUTE_PLAIN)
    shape.route = route;
  char options[CS_OPTIONS_SIZE], *signature = NULL, *source = NULL;
  cs_module_options(first, device, shape, options);
  char *kernels =
      cs_image_joint_source(cs_module_image(first->module), records, key->count, CS_ROUTE_PLAIN);
  if (kernels && !cs_signature_read(device, title, kernels, options, &signature) &&
      !write_source(key, kernels, signature, &source) &&
      !cs_build_tentatively(device, title, source, options, &fused->program))
    fused->kernel = clCreateKernel(fused->program, "cs_fused", NULL);
  size_t limit = 0;
  if (fused->kernel && !device->can.understates_limits &&
      (clGetKernelWorkGroupInfo(fused->kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit,
                                &limit, NULL) ||
       limit < cs_threads_in(key->block))) {
    clReleaseKernel(fused->kernel);
    fused->kernel = NULL;
  }
  free(kernels);
  free(signature);
  free(source);
}

static cs_fused *find(const cs_kernel_state *state, const cs_fusion_key *key) {
  cs_fused *fused = state->fused;
  while (fused && memcmp(&fused->key, key, sizeof *key) != 0)
    fused = fused->next;
  return fused;
}

void cs_fusion_prepare(const cs_fusion *fusion, cs_device *device) {
  cs_kernel_state *state = &fusion->key.kernels[0]->states[device->index];
  pthread_mutex_lock(&state->lock);
  cs_fused *fused = find(state, &fusion->key) ? NULL : calloc(1, sizeof *fused);
  if (fused) {
    fused->key = fusion->key;
    build(fused, device);
    LL_PREPEND(state->fused, fused);
  }
  pthread_mutex_unlock(&state->lock);
}

static cudaError_t enqueue(const cs_fusion *fusion, cl_kernel kernel, const cs_stream *stream) {
  const size_t size[3] = {fusion->key.block.x, fusion->key.block.y, fusion->key.block.z};
  cl_int code = clSetKernelArg(kernel, 0, sizeof fusion->words, fusion->words);
  if (code == CL_SUCCESS)
    code = clSetKernelArg(kernel, 1, sizeof fusion->used, &fusion->used);
  if (code == CL_SUCCESS)
    code = clEnqueueNDRangeKernel(stream->queue, kernel, 3, NULL, size, size, 0, NULL,
                                  cs_trace_event());
  return cs_cl(code, "clEnqueueNDRangeKernel");
}

cudaError_t cs_fusion_run(const cs_fusion *fusion, cs_stream *stream) {
  cs_kernel_state *state = &fusion->key.kernels[0]->states[stream->device->index];
  pthread_mutex_lock(&state->lock);
  const cs_fused *fused = find(state, &fusion->key);
  pthread_mutex_unlock(&state->lock);
  cudaError_t error = fused && fused->kernel ? cs_stream_begin(stream) : cudaErrorNotReady;
  if (error)
    return error;
  cs_log(CS_LOG_CALLS, "launch %u kernels as one, from %s on", fusion->launches,
         fusion->key.kernels[0]->display);
  pthread_mutex_lock(&state->lock);
  error = enqueue(fusion, fused->kernel, stream);
  pthread_mutex_unlock(&state->lock);
  if (!error) {
    cs_stream_end(stream);
    cs_trace_work(stream, "kernel", title, 0, 0);
  }
  return error;
}

void cs_fusion_release(cs_kernel_state *state, const cs_device *device) {
  for (cs_fused *fused = state->fused, *next; fused; fused = next) {
    next = fused->next;
    if (fused->kernel && !cs_device_gone(device))
      clReleaseKernel(fused->kernel);
    if (fused->program && !cs_device_gone(device))
      clReleaseProgram(fused->program);
    free(fused);
  }
}
