/* A launch costs a driver microseconds, which is more than a small kernel takes. So a fused kernel
 * loops over a list of launches, calls each one's kernel as a function, and has its blocks meet
 * between them. The list is its argument, so a build serves any order of the same kernels, with any
 * arguments. kernels/fused.cl has the parts that do not depend on the kernels. */
#include "fusion.h"

#include "module.h"
#include "route.h"
#include "signature.h"
#include "src/core/base/text.h"
#include "src/core/build/build.h"
#include "src/core/build/includes.h"
#include "src/core/memory/mirror.h"
#include "src/core/memory/service.h"
#include "src/core/stream/trace.h"

#include <utlist.h>

/* The first of its kernels keeps it. */
typedef struct cs_fused {
  cs_fusion_key key;
  cl_program program;
  cl_kernel kernel; /* null if the driver refused it */
  struct cs_fused *next;
} cs_fused;

static const char title[] = "fused kernels", frame[] = "fused.cl";

/* The list holds pointers as addresses, and so binds no buffer. A device has the serial route if
 * its barriers are not to be trusted. */
static bool device_suits(const cs_capabilities *can) {
  return can->addresses && can->raw_arguments && can->maps_host && !can->mirrors_host &&
         !can->checker && !(can->routes & CS_ROUTE_SERIAL) && !cs_adopted_ranges;
}

/* Blocks can only meet if all are running. NVIDIA's cards start a launch's blocks together when
 * there is room, and this leaves room for as many again. */
static bool runs_at_once(dim3 grid, const cs_capabilities *can) {
  size_t blocks = cs_threads_in(grid);
  return blocks == 1 || (can->ptx && can->ptx_arch >= 70 && blocks <= (size_t)can->processors / 2);
}

/* The split route is open to kernels in which no thread waits. In any other, a thread that had left
 * early would meet the rest at the wrong barrier. */
static bool launch_suits(const cs_launch *launch, const cs_device *device, cs_plan *plan) {
  const cs_module_kernel *record = &launch->kernel->record;
  const uint32_t harmless = CS_KERNEL_FP64 | CS_KERNEL_ATOMICS64 | CS_KERNEL_INDIRECT |
                            CS_KERNEL_FLUSH_DENORMALS | CS_KERNEL_REAL_ATOMICS | CS_KERNEL_NESTS |
                            CS_KERNEL_NO_LOOPS | CS_KERNEL_FEW_FLOATS;
  return runs_at_once(launch->grid, &device->can) && launch->kernel->module &&
         !launch->cooperative && record->routes & CS_ROUTE_SPLIT && !(record->flags & ~harmless) &&
         !record->shared_bytes && !record->min_blocks && device->can.fp64 &&
         device_suits(&device->can) &&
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
  unsigned place = 0, used = key->count ? fusion->used : 0;
  while (place < key->count && key->kernels[place] != kernel)
    place++;
  if (place == CS_FUSED_KERNELS || used == CS_FUSED_WORDS || !launch_suits(launch, device, &plan))
    return false;
  if (key->count &&
      (first->module != kernel->module ||
       (first->record.flags ^ kernel->record.flags) &
           (CS_KERNEL_FLUSH_DENORMALS | (device->can.flushes ? CS_KERNEL_FEW_FLOATS : 0)) ||
       memcmp(&fusion->grid, &launch->grid, sizeof fusion->grid) != 0 ||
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
  fusion->grid = launch->grid;
  fusion->route = plan.route;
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
  fprintf(out, "%s\n#define CS_FUSED_WORDS %d\n%s\nCS_FUSED_BEGIN\n", kernels, CS_FUSED_WORDS,
          cs_helper_text(frame, sizeof frame - 1));
  for (unsigned i = 0; i < key->count; i++) {
    fprintf(out, i ? "    case %u: " : "    default: ", i);
    write_call(out, key->kernels[i]->entry, signature);
  }
  fputs("CS_FUSED_END\n", out);
  return cs_close_text(out, source, cudaSuccess);
}

/* NVIDIA's driver cannot describe a kernel that has no parameters. */
static cudaError_t read_signature(const cs_fusion_key *key, cs_device *device, const char *options,
                                  char **signature) {
  const cs_module_kernel *records[CS_FUSED_KERNELS];
  size_t count = 0;
  for (unsigned i = 0; i < key->count; i++)
    if (key->kernels[i]->record.parameters.count ||
        cs_kernel_takes(key->kernels[i], CS_ARG_VARIABLES))
      records[count++] = &key->kernels[i]->record;
  char *text = cs_image_joint_source(cs_module_image(key->kernels[0]->module), records, count,
                                     CS_ROUTE_PLAIN);
  if (!text || !count) {
    *signature = text;
    return text ? cudaSuccess : cudaErrorMemoryAllocation;
  }
  cudaError_t error = cs_signature_read(device, title, text, options, signature);
  free(text);
  return error;
}

static void build(cs_fused *fused, cs_device *device, const cs_route *route) {
  const cs_fusion_key *key = &fused->key;
  cs_kernel *first = key->kernels[0];
  const cs_module_kernel *records[CS_FUSED_KERNELS];
  for (unsigned i = 0; i < key->count; i++)
    records[i] = &key->kernels[i]->record;
  cs_variant_key shape = {.block = {key->block.x, key->block.y, key->block.z}};
  shape.route = route;
  char options[CS_OPTIONS_SIZE], *signature = NULL, *source = NULL;
  cs_module_options(first, device, shape, options);
  char *kernels =
      cs_image_joint_source(cs_module_image(first->module), records, key->count, CS_ROUTE_PLAIN);
  if (kernels && !read_signature(key, device, options, &signature) &&
      !write_source(key, kernels, signature, &source) &&
      !cs_build_as(CS_BUILD_TENTATIVE, device, title, source, options, &fused->program))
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
    build(fused, device, fusion->route);
    LL_PREPEND(state->fused, fused);
  }
  pthread_mutex_unlock(&state->lock);
}

/* `meeting` is a word of zero, or null for one block. */
static cudaError_t enqueue(const cs_fusion *fusion, cl_kernel kernel, const cs_stream *stream,
                           const void *meeting) {
  const dim3 block = fusion->key.block, grid = fusion->grid;
  const size_t local[3] = {block.x, block.y, block.z};
  const size_t global[3] = {local[0] * grid.x, local[1] * grid.y, local[2] * grid.z};
  cl_int code = clSetKernelArg(kernel, 0, sizeof fusion->words, fusion->words);
  if (code == CL_SUCCESS)
    code = clSetKernelArg(kernel, 1, sizeof fusion->used, &fusion->used);
  if (code == CL_SUCCESS)
    code = clSetKernelArg(kernel, 2, sizeof(cl_ulong), &(cl_ulong){(uintptr_t)meeting});
  if (code == CL_SUCCESS)
    code = clEnqueueNDRangeKernel(stream->queue, kernel, 3, NULL, global, local, 0, NULL,
                                  cs_trace_event());
  return cs_cl(code, "clEnqueueNDRangeKernel");
}

static cudaError_t make_meeting(cs_stream *stream, cs_allocation **meeting) {
  const size_t size = sizeof(cl_uint);
  cs_rows word = {.pitch = size, .slice = size};
  cudaError_t error = cs_memory_take(stream->device, CS_MEMORY_DEVICE, size, meeting);
  if (!error)
    error = cs_pair_of(stream->device, cs_pointer(*meeting), &word.start);
  return error ? error
               : cs_service_fill(stream->device, stream->queue, word, (cudaExtent){size, 1, 1}, 0,
                                 NULL);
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
  cs_allocation *meeting = NULL;
  if (cs_threads_in(fusion->grid) > 1)
    error = make_meeting(stream, &meeting);
  pthread_mutex_lock(&state->lock);
  if (!error)
    error = enqueue(fusion, fused->kernel, stream, meeting ? cs_pointer(meeting) : NULL);
  pthread_mutex_unlock(&state->lock);
  cs_stream_end(stream);
  if (!error)
    cs_trace_work(stream, "kernel", title, 0, 0);
  if (meeting)
    cs_stream_retire(stream, meeting);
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
