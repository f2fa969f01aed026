/* A kernel that launches, and the tree of grids that comes of it. Each round runs the grids that
 * may start, with one launch for all those of one kernel and block shape, and reads what they asked
 * for.
 */
#include "job.h"
#include "src/core/device/attributes.h"
#include "src/core/kernel/occupancy.h"
#include "tasks.h"

#include <stdlib.h>

/* A queue holds more than the limit counts: events, and a thread's later launches. */
enum {
  REQUESTS_PER_LAUNCH = 3,
  LEAST_QUEUE = 12 << 20,
  LEAST_READ = 4 << 10,
  MOST_READ = 64 << 10
};
/* The launches of a round's grids all count against one limit, so a round has few grids that
 * launch.
 */
enum { LAUNCHES_PER_PARENT = 8, MOST_GRIDS = 2048 };

/* The device's memory and the host's copy are alike: facts, kernels, a table that ends at the
 * queue, and the queue. */
typedef struct {
  cs_job *job;
  cs_stream *stream;
  cs_kernel **kernels;
  uint32_t kernel_count, limit;
  uint64_t refused;
  size_t queue_offset, last_size; /* the second, of the queue after the round before */
  char *device, *host;
  __cudashim_queue empty;
  cs_tasks tasks;
  cs_task *round[MOST_GRIDS];
} tree;

static cudaError_t find_kernels(tree *t) {
  cs_module *module = t->job->launch.kernel->module;
  const cs_image *image = cs_module_image(module);
  t->kernels = (cs_kernel **)calloc(image->header.kernels.count, sizeof(cs_kernel *));
  cudaError_t error = t->kernels ? cudaSuccess : cudaErrorMemoryAllocation;
  size_t longest = 0;
  for (uint32_t i = 0; i < image->header.kernels.count && !error; i++) {
    cs_module_kernel record = cs_image_kernel(image, i);
    if (!(record.flags & CS_KERNEL_NESTS))
      continue;
    cs_kernel **kernel = &t->kernels[t->kernel_count++];
    error = cs_module_find_kernel(module, cs_image_string(image, record.name), NULL, kernel);
    if (!error && cs_parameter_bytes(*kernel) > longest)
      longest = cs_parameter_bytes(*kernel);
  }
  t->tasks.stride = sizeof(__cudashim_request) + (longest + 15) / 16 * 16;
  return error;
}

static size_t write_facts(const tree *t) {
  cs_device *device = t->job->device;
  __cudashim_facts *facts = (__cudashim_facts *)t->host;
  *facts = (__cudashim_facts){.device = device->index,
                              .cache_config = device->cache_config,
                              .kernel_count = (int32_t)t->kernel_count};
  (void)cs_device_count(&facts->devices);
  for (int i = 0; i < CS_LIMITS; i++)
    facts->limits[i] = device->limits[i];
  cudaDeviceProp properties;
  cs_device_known_properties(device, &properties);
  for (size_t i = 0; i < CS_COUNT(facts->attributes); i++)
    if (!cs_device_attribute(&properties, (cudaDeviceAttr)i, &facts->attributes[i]))
      facts->attributes[i] = __CUDASHIM_NO_ATTRIBUTE;
  __cudashim_kernel *next = (__cudashim_kernel *)(facts + 1);
  for (uint32_t i = 0; i < t->kernel_count; i++) {
    cudaFuncAttributes a = cs_kernel_attributes(t->kernels[i], device);
    *next++ = (__cudashim_kernel){t->kernels[i]->record.address,
                                  a.maxThreadsPerBlock,
                                  a.maxDynamicSharedSizeBytes,
                                  (int32_t)a.sharedSizeBytes,
                                  (int32_t)a.localSizeBytes,
                                  a.numRegs,
                                  a.ptxVersion};
  }
  return (char *)next - t->host;
}

static cudaError_t lay_out(tree *t) {
  size_t stride = t->tasks.stride,
         limit = t->job->device->limits[cudaLimitDevRuntimePendingLaunchCount];
  if (limit > UINT32_MAX / 2 / REQUESTS_PER_LAUNCH)
    return cudaErrorMemoryAllocation;
  t->limit = (uint32_t)limit;
  t->queue_offset =
      sizeof(__cudashim_facts) + t->kernel_count * sizeof(__cudashim_kernel) + MOST_GRIDS * stride;
  t->empty = (__cudashim_queue){.capacity = REQUESTS_PER_LAUNCH * t->limit,
                                .stride = (uint32_t)stride,
                                .facts = (uint32_t)t->queue_offset};
  if (t->empty.capacity < LEAST_QUEUE / stride)
    t->empty.capacity = LEAST_QUEUE / stride;
  size_t size = t->queue_offset + sizeof t->empty + t->empty.capacity * stride;
  t->host = malloc(size);
  cudaError_t error =
      t->host ? cs_job_allocate(t->job->device, size, &t->job->memory) : cudaErrorMemoryAllocation;
  if (error)
    return error;
  t->device = cs_pointer(t->job->memory);
  return cs_job_write(t->stream, t->device, t->host, write_facts(t));
}

static cudaError_t add_root(tree *t) {
  const cs_launch *launch = &t->job->launch;
  __cudashim_request *request = (__cudashim_request *)(t->host + t->queue_offset);
  *request = (__cudashim_request){.kind = __cudashim_grid,
                                  .grid = {launch->grid.x, launch->grid.y, launch->grid.z},
                                  .block = {launch->block.x, launch->block.y, launch->block.z},
                                  .shared_bytes = (uint32_t)launch->shared_bytes};
  while (t->kernels[request->subject] != launch->kernel)
    request->subject++;
  memcpy(request + 1, t->job->parameters, t->job->parameter_bytes);
  return cs_tasks_add(&t->tasks, NULL, request) ? cudaSuccess : cudaErrorMemoryAllocation;
}

static uint32_t flags_of(const tree *t, const cs_task *task) {
  return t->kernels[task->request.subject]->record.flags;
}

/* Equal for grids that can share a launch. */
static int compare(const void *first, const void *second) {
  const __cudashim_request *a = &(*(cs_task *const *)first)->request,
                           *b = &(*(cs_task *const *)second)->request;
  int order = memcmp(a->block, b->block, sizeof a->block);
  return a->subject != b->subject ? (a->subject < b->subject ? -1 : 1)
         : order                  ? order
                 : (a->shared_bytes > b->shared_bytes) - (a->shared_bytes < b->shared_bytes);
}

static uint32_t blocks_of(const __cudashim_request *request) {
  return request->grid[0] * request->grid[1] * request->grid[2];
}

static size_t entry_offset(const tree *t, uint32_t index, uint32_t count) {
  return t->queue_offset - (count - index) * t->tasks.stride;
}

/* An entry whose first block is 0 starts a launch. */
static cudaError_t write_table(tree *t, uint32_t count) {
  qsort((void *)t->round, count, sizeof *t->round, compare);
  uint32_t blocks = 0;
  for (uint32_t i = 0; i < count; i++) {
    __cudashim_request *entry =
        memcpy(t->host + entry_offset(t, i, count), &t->round[i]->request, t->tasks.stride);
    if (!i || compare(&t->round[i - 1], &t->round[i]) || blocks + blocks_of(entry) > INT32_MAX ||
        flags_of(t, t->round[i]) & CS_KERNEL_RUNS_ALONE)
      blocks = 0;
    entry->task = i, entry->first_block = blocks;
    blocks += blocks_of(entry);
  }
  memcpy(t->host + t->queue_offset, &t->empty, sizeof t->empty);
  size_t start = entry_offset(t, 0, count);
  return cs_job_write(t->stream, t->device + start, t->host + start,
                      t->queue_offset + sizeof t->empty - start);
}

static cudaError_t launch_table(const tree *t, uint32_t count) {
  cudaError_t error = cudaSuccess;
  for (uint32_t end = count, first = end; first-- && !error;) {
    const __cudashim_request *entry =
        (__cudashim_request *)(t->host + entry_offset(t, first, count));
    if (entry->first_block)
      continue;
    const __cudashim_request *last =
        (__cudashim_request *)(t->host + entry_offset(t, end - 1, count));
    uint32_t entries = end - first;
    cs_launch twin, launch = {.kernel = t->kernels[entry->subject],
                              .grid = {entry->grid[0], entry->grid[1], entry->grid[2]},
                              .block = {entry->block[0], entry->block[1], entry->block[2]},
                              .shared_bytes = entry->shared_bytes};
    if (entries > 1)
      launch.grid = (dim3){last->first_block + blocks_of(last), 1, 1};
    char *queue = t->device + t->queue_offset, *table = t->device + entry_offset(t, first, count);
    error = cs_launch_of_twin(&launch, t->job->device, CS_TWIN_NESTED, &twin);
    twin.arguments = (void *[]){(void *)&queue, (void *)&table, &entries};
    if (!error)
      error = cs_launch_run(t->stream, &twin);
    end = first;
  }
  return error;
}

static bool is_sound(const tree *t, const __cudashim_request *request, uint32_t count) {
  return request->task < count && request->kind <= __cudashim_wait &&
         (request->kind != __cudashim_grid ||
          (request->subject < t->kernel_count && blocks_of(request)));
}

static cudaError_t read_requests(tree *t, uint32_t count) {
  char *host = t->host + t->queue_offset, *device = t->device + t->queue_offset;
  const __cudashim_queue *queue = (__cudashim_queue *)host;
  /* A second read costs more than a longer first one. */
  size_t guess = LEAST_READ + 2 * t->last_size;
  guess = guess < MOST_READ ? guess : MOST_READ;
  cudaError_t error = cs_job_read(t->stream, host, device, guess);
  if (error)
    return error;
  uint32_t requests = queue->requests < t->empty.capacity ? queue->requests : t->empty.capacity;
  size_t size = sizeof *queue + requests * t->tasks.stride;
  if (size > guess)
    error = cs_job_read(t->stream, host + guess, device + guess, size - guess);
  t->last_size = size;
  t->refused += queue->refused;
  for (size_t at = sizeof *queue; at < size && !error; at += t->tasks.stride) {
    const __cudashim_request *request = (__cudashim_request *)(host + at);
    if (request->kind == __cudashim_void)
      continue;
    if (!is_sound(t, request, count)) {
      cs_say("a kernel has written over the queue of its launches");
      error = cudaErrorIllegalAddress;
    } else if (!cs_tasks_add(&t->tasks, t->round[request->task], request)) {
      error = cudaErrorMemoryAllocation;
    }
  }
  return error;
}

/* The stream is in order, so a grid that launches nothing counts as run once it is enqueued. */
static cudaError_t run_round(tree *t) {
  uint32_t count = 0, parents = 0, depth = 0;
  for (cs_task *task; count < MOST_GRIDS && parents <= t->limit / LAUNCHES_PER_PARENT &&
                      (task = cs_tasks_take(&t->tasks));) {
    t->round[count++] = task;
    parents += (flags_of(t, task) & CS_KERNEL_LAUNCHES) != 0;
    depth = task->depth > depth ? task->depth : depth;
  }
  if (!count)
    return cudaSuccess;
  /* As in CUDA, a grid is pending until its children end, which stops a runaway recursion. */
  t->empty.limit = depth < t->limit ? t->limit - depth : 0;
  cudaError_t error = write_table(t, count);
  if (!error)
    error = launch_table(t, count);
  if (!error && parents)
    error = read_requests(t, count);
  for (uint32_t i = 0; i < count && !error; i++)
    cs_tasks_ran(&t->tasks, t->round[i]);
  return error;
}

static cudaError_t run_tree(cs_job *job, cs_stream *stream) {
  tree t = {.job = job, .stream = stream};
  cudaError_t error = find_kernels(&t);
  if (!error)
    error = lay_out(&t);
  if (!error)
    error = add_root(&t);
  while (!error && t.tasks.ready)
    error = run_round(&t);
  if (t.refused)
    cs_say("%llu launches below %s failed with cudaErrorLaunchPendingCountExceeded; raise "
           "cudaLimitDevRuntimePendingLaunchCount from %u",
           (unsigned long long)t.refused, job->launch.kernel->display, t.limit);
  cs_tasks_free(&t.tasks);
  free((void *)t.kernels);
  free(t.host);
  return error;
}

cudaError_t cs_nested_run(cs_stream *stream, const cs_launch *launch) {
  if ((uint64_t)launch->grid.x * launch->grid.y * launch->grid.z > INT32_MAX)
    return cs_refuse(cudaErrorInvalidConfiguration,
                     "a grid that launches must have under 2^31 blocks");
  cs_launch twin;
  cudaError_t error = cs_launch_of_twin(launch, stream->device, CS_TWIN_NESTED, &twin);
  if (!error)
    error = cs_launch_prepare(&twin, stream->device);
  return error ? error : cs_job_submit(stream, launch, NULL, run_tree);
}
