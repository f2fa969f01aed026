/* The calls that fill an array. */
#include "generator.h"

#include "../common/support.h"

#include <stdio.h>
#include <stdlib.h>

static curandStatus_t fill_on_device(curandGenerator_t generator, cs_distribution kind,
                                     cs_fill fill, void *out) {
  if (fill.count > cs_lib_locate(out).room / (kind < CS_UNIFORM_DOUBLE ? 4 : 8))
    return CURAND_STATUS_LAUNCH_FAILURE;

  char options[64];
  snprintf(options, sizeof options, "-DENGINE=%d -DKIND=%d -DNEEDS_DOUBLES=%d", generator->engine,
           kind, generator->engine == CS_MRG || kind >= CS_UNIFORM_DOUBLE);
  const cudashimArg arguments[] = {CUDASHIM_POINTER(generator->lanes), CUDASHIM_VALUE(fill),
                                   CUDASHIM_POINTER(generator->poisson), CUDASHIM_POINTER(out)};
  const cudashim_u64 turns = cs_turns(generator->engine, kind, &fill);
  const unsigned threads = 32;
  const unsigned blocks = cs_lib_blocks(turns < fill.lanes ? turns : fill.lanes, threads);
  return cs_lib_run((cs_lib_launch){"fill",
                                    options,
                                    {blocks, 1, 1},
                                    {threads, 1, 1},
                                    arguments,
                                    CS_COUNT(arguments),
                                    generator->stream,
                                    0})
             ? CURAND_STATUS_LAUNCH_FAILURE
             : CURAND_STATUS_SUCCESS;
}

static curandStatus_t fill_on_host(curandGenerator_t generator, cs_distribution kind, cs_fill fill,
                                   void *out) {
  if (!out)
    return CURAND_STATUS_LAUNCH_FAILURE;
  const cudashim_u64 turns = cs_turns(generator->engine, kind, &fill);
  unsigned lane = fill.next;
  for (cudashim_u64 turn = 0; turn < turns; turn++) {
    cs_take_turn(generator->engine, kind, &generator->lanes[lane], &fill, turn, generator->poisson,
                 out);
    lane = lane + 1 < fill.lanes ? lane + 1 : 0;
  }
  return CURAND_STATUS_SUCCESS;
}

static curandStatus_t generate(curandGenerator_t generator, cs_distribution kind, void *out,
                               size_t count, double mean, double deviation) {
  if (!generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  curandStatus_t status =
      generator->seeded ? CURAND_STATUS_SUCCESS : curandGenerateSeeds(generator);
  if (status || count == 0)
    return status;
  const unsigned width = cs_draw_width(generator->engine, kind);
  if (generator->engine != CS_PHILOX && count % width != 0)
    return CURAND_STATUS_LENGTH_NOT_MULTIPLE;

  cs_fill fill = generator->position;
  fill.count = count;
  for (int i = 0; i < 2; i++) {
    cs_parameter parameter = {.wide = i == 0 ? mean : deviation};
    if (kind < CS_UNIFORM_DOUBLE)
      parameter.single = (float)parameter.wide;
    fill.parameters[i] = parameter.bits;
  }
  status = (generator->on_host ? fill_on_host : fill_on_device)(generator, kind, fill, out);
  if (!status) {
    /* As in cuRAND, a new seed does not go back to the start: it resumes at this offset. */
    const cudashim_u64 draws = (fill.spent + count) / width;
    generator->offset += draws;
    generator->position.next = (fill.next + draws) % fill.lanes;
    generator->position.spent = (fill.spent + count) % width;
  }
  return status;
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned int *out, size_t count) {
  return generate(generator, CS_WORDS, out, count, 0, 0);
}

/* Only the 64-bit quasirandom generators have it. */
curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long *out,
                                      size_t count) {
  (void)out, (void)count;
  return generator ? CURAND_STATUS_TYPE_ERROR : CURAND_STATUS_NOT_INITIALIZED;
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float *out, size_t count) {
  return generate(generator, CS_UNIFORM, out, count, 0, 0);
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double *out, size_t count) {
  return generate(generator, CS_UNIFORM_DOUBLE, out, count, 0, 0);
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float *out, size_t count,
                                    float mean, float stddev) {
  return generate(generator, CS_NORMAL, out, count, mean, stddev);
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double *out, size_t count,
                                          double mean, double stddev) {
  return generate(generator, CS_NORMAL_DOUBLE, out, count, mean, stddev);
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float *out, size_t count,
                                       float mean, float stddev) {
  return generate(generator, CS_LOG_NORMAL, out, count, mean, stddev);
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double *out, size_t count,
                                             double mean, double stddev) {
  return generate(generator, CS_LOG_NORMAL_DOUBLE, out, count, mean, stddev);
}

curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned int *out, size_t count,
                                     double lambda) {
  if (!generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  if (!generator->poisson || generator->poisson_mean != lambda) {
    unsigned *table;
    size_t size;
    curandStatus_t status = cs_poisson_table(lambda, &table, &size);
    if (status)
      return status;
    status = cs_generator_store(generator, (void **)&generator->poisson, table, size);
    free(table);
    generator->poisson_mean = status ? NAN : lambda;
    if (status)
      return status;
  }
  return generate(generator, CS_DISCRETE, out, count, 0, 0);
}
