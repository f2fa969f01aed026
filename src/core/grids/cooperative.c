/* A cooperative launch of a kernel with grid.sync(). Where blocks can wait for each other, the
 * resident twin is tried. If another stream's work keeps some of its blocks out, or on any other
 * device, the split twin is launched round after round until no thread stops at a sync. */
#include "job.h"

#include <stdlib.h>

/* A round after the last does nothing, so several are enqueued before each look at the result. */
enum { FIRST_ROUNDS = 2, MOST_ROUNDS = 16 };

/* The caller frees them. The twin's own are left to set. */
static void **arguments_for(const cs_launch *twin) {
  return (void **)calloc(twin->kernel->record.parameters.count, sizeof(void *));
}

static cudaError_t set(cs_stream *stream, void *word, uint32_t value) {
  return cs_fill_run(stream, &(cs_fill){{.start = word}, {sizeof(uint32_t), 1, 1}, value},
                     CS_ASYNC);
}

static cudaError_t run_rounds(cs_job *job, cs_stream *stream, const cs_launch *twin) {
  const cs_kernel *kernel = job->launch.kernel;
  const cs_module_kernel *record = &twin->kernel->record;
  uint64_t stride =
      cs_round_up(record->saved_by_block + twin->shared_bytes, CS_STATE_ALIGNMENT) +
      cs_round_up(record->saved_by_thread * cs_threads_in(twin->block), CS_STATE_ALIGNMENT);
  cudaError_t error = cs_job_allocate(
      job->device, CS_STATE_ALIGNMENT + stride * twin->grid.x * twin->grid.y * twin->grid.z,
      &job->memory);
  if (error)
    return error;
  void *state = cs_pointer(job->memory), **next = twin->arguments;
  for (uint32_t i = 0; i < kernel->record.parameters.count; i++) {
    cs_module_parameter place;
    cs_image_parameter(cs_module_image(kernel->module), &kernel->record, i, &place);
    *next++ = job->parameters + place.offset;
  }
  uint32_t round = 0, wanted = 0;
  next[0] = (void *)&state, next[1] = &stride, next[2] = &round;
  error = set(stream, state, 0);
  for (uint32_t batch = FIRST_ROUNDS; !error && round == wanted;
       batch *= batch < MOST_ROUNDS ? 2 : 1) {
    for (uint32_t end = round + batch; !error && round < end; round++)
      error = cs_launch_run(stream, twin);
    if (!error)
      error = cs_job_read(stream, &wanted, state, sizeof wanted);
  }
  return error;
}

static cudaError_t run_split(cs_job *job, cs_stream *stream) {
  cs_launch twin;
  cudaError_t error = cs_launch_of_twin(&job->launch, job->device, CS_TWIN_ROUNDS, &twin);
  if (error)
    return error;
  twin.arguments = arguments_for(&twin);
  error = twin.arguments ? run_rounds(job, stream, &twin) : cudaErrorMemoryAllocation;
  free((void *)twin.arguments);
  return error;
}

static cudaError_t run_split_if_abandoned(cs_job *job, cs_stream *stream) {
  uint32_t word;
  cudaError_t error = cs_job_read(stream, &word, cs_pointer(job->memory), sizeof word);
  if (error || !(word & CS_STATE_ABANDONED))
    return error;
  cs_log(CS_LOG_CALLS, "the blocks of %s were not all resident, so it runs in rounds",
         job->launch.kernel->display);
  return run_split(job, stream);
}

static cudaError_t run_resident(cs_stream *stream, const cs_launch *launch, bool patient) {
  cs_launch twin;
  cs_allocation *memory = NULL;
  cudaError_t error = cs_launch_of_twin(launch, stream->device, CS_TWIN_RESIDENT, &twin);
  if (!error)
    error = cs_job_allocate(stream->device, sizeof(uint32_t), &memory);
  if (error)
    return error;
  void *state = cs_pointer(memory);
  uint32_t count = launch->kernel->record.parameters.count;
  twin.arguments = arguments_for(&twin);
  error = twin.arguments ? set(stream, state, patient ? CS_STATE_PATIENT : 0)
                         : cudaErrorMemoryAllocation;
  if (!error) {
    for (uint32_t i = 0; i <= count; i++)
      twin.arguments[i] = i < count ? launch->arguments[i] : (void *)&state;
    error = cs_launch_run(stream, &twin);
  }
  free((void *)twin.arguments);
  if (!error && !patient)
    return cs_job_submit(stream, launch, memory, run_split_if_abandoned);
  cs_stream_retire(stream, memory);
  return error;
}

/* A grid that has the device to itself fits, by its occupancy. So it can wait for its blocks, and
 * the stream need not stop for the host to look at the result. Two that waited so could keep each
 * other out. */
static cudaError_t try_resident(cs_stream *stream, const cs_launch *launch) {
  static atomic_bool deciding[CS_MAX_DEVICES];
  atomic_bool *own = &deciding[stream->device->index];
  bool first = !atomic_exchange(own, true);
  cudaError_t error = run_resident(stream, launch, first && !cs_others_busy(stream));
  if (first)
    *own = false;
  return error;
}

cudaError_t cs_cooperative_run(cs_stream *stream, const cs_launch *launch) {
  if (stream->device->can.blocks_meet && stream->device->can.addresses)
    return try_resident(stream, launch);
  cs_launch twin;
  cudaError_t error = cs_launch_of_twin(launch, stream->device, CS_TWIN_ROUNDS, &twin);
  if (!error)
    error = cs_launch_prepare(&twin, stream->device);
  return error ? error : cs_job_submit(stream, launch, NULL, run_split);
}
