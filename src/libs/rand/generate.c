/* The calls that fill an array. */
#include "generator.h"

#include "../common/support.h"

#include <stdio.h>
#include <stdlib.h>

static size_t value_size(cs_engine engine, cs_distribution kind) {
  return kind >= CS_UNIFORM_DOUBLE || (kind == CS_WORDS && engine == CS_SOBOL64) ? 8 : 4;
}

/* The rounds of MTGP32 that a call reaches into. */
static cudashim_u64 rounds_of(const cs_fill *fill) {
  return (fill->first % CS_ROUND + fill->count + CS_ROUND - 1) / CS_ROUND;
}

static cs_lib_launch shape_of(cs_engine engine, cs_distribution kind, const cs_fill *fill) {
  const cudashim_u64 turns = engine == CS_MTGP ? rounds_of(fill) : cs_turns(engine, kind, fill);
  const unsigned busy = turns < fill->lanes ? (unsigned)turns : fill->lanes;
  if (engine < CS_MTGP)
    return (cs_lib_launch){
        .name = "fill", .grid = {cs_lib_blocks(busy, 32), 1, 1}, .block = {32, 1, 1}};
  if (engine == CS_MTGP)
    return (cs_lib_launch){.name = "twist", .grid = {busy, 1, 1}, .block = {CS_ROUND, 1, 1}};
  /* A work-item's first point costs as much as many later ones. */
  const unsigned threads = 128;
  unsigned blocks = 1;
  while (blocks * fill->lanes < 1024 &&
         (cudashim_u64)blocks * fill->lanes * threads * 16 < fill->count)
    blocks *= 2;
  return (cs_lib_launch){
      .name = "walk", .grid = {blocks, fill->lanes, 1}, .block = {threads, 1, 1}};
}

static curandStatus_t fill_on_device(curandGenerator_t generator, cs_distribution kind,
                                     cs_fill fill, void *out) {
  const cs_engine engine = generator->engine;
  if (fill.count > cs_lib_locate(out).room / value_size(engine, kind))
    return CURAND_STATUS_LAUNCH_FAILURE;

  if ((engine == CS_MRG || kind >= CS_UNIFORM_DOUBLE) && cs_lib_refuses_doubles())
    return CURAND_STATUS_DOUBLE_PRECISION_REQUIRED;

  cs_lib_launch launch = shape_of(engine, kind, &fill);
  char options[96];
  snprintf(options, sizeof options, "-DWANT_%s -DENGINE=%d -DKIND=%d -DLANES=%u", launch.name,
           engine, kind, engine < CS_MTGP ? fill.lanes : 0);
  const cudashimArg arguments[] = {CUDASHIM_POINTER(generator->lanes), CUDASHIM_VALUE(fill),
                                   CUDASHIM_POINTER(generator->poisson), CUDASHIM_POINTER(out)};
  launch.options = options, launch.stream = generator->stream;
  launch.arguments = arguments, launch.count = CS_COUNT(arguments);
  return cs_lib_run(launch) ? CURAND_STATUS_LAUNCH_FAILURE : CURAND_STATUS_SUCCESS;
}

static curandStatus_t fill_on_host(curandGenerator_t generator, cs_distribution kind, cs_fill fill,
                                   void *out) {
  const cs_engine engine = generator->engine;
  const unsigned *table = generator->poisson;
  if (!out)
    return CURAND_STATUS_LAUNCH_FAILURE;
  if (cs_is_quasi(generator)) {
    for (unsigned dimension = 0; dimension < fill.lanes; dimension++)
      cs_walk(engine, kind, generator->lanes, dimension, &fill, 0, 1, table, out);
  } else if (engine == CS_MTGP) {
    const cudashim_u64 first = fill.first / CS_ROUND, end = first + rounds_of(&fill);
    for (cudashim_u64 round = first; round < end; round++) {
      cs_twister *twister = (cs_twister *)generator->lanes + round % fill.lanes;
      const cudashim_u64 own = round / fill.lanes;
      for (unsigned word = 0; word < CS_ROUND; word++)
        cs_twist(kind, twister, &fill, round, own, word, table, out);
    }
  } else {
    const cudashim_u64 turns = cs_turns(engine, kind, &fill);
    unsigned lane = fill.next;
    for (cudashim_u64 turn = 0; turn < turns; turn++) {
      cs_take_turn(engine, kind, (cs_lane *)generator->lanes + lane, &fill, turn, false, table,
                   out);
      lane = lane + 1 < fill.lanes ? lane + 1 : 0;
    }
  }
  return CURAND_STATUS_SUCCESS;
}

static curandStatus_t generate(curandGenerator_t generator, cs_distribution kind, void *out,
                               size_t count, double mean, double deviation) {
  if (!generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  const size_t old = generator->seeded ? 0 : cs_leftovers(generator);
  if (old && old < count && out) {
    const curandStatus_t status = generate(generator, kind, out, old, mean, deviation);
    void *rest = (char *)out + old * value_size(generator->engine, kind);
    return status ? status : generate(generator, kind, rest, count - old, mean, deviation);
  }
  curandStatus_t status =
      generator->seeded ? CURAND_STATUS_SUCCESS : curandGenerateSeeds(generator);
  if (status || count == 0)
    return status;
  const unsigned width =
      cs_is_quasi(generator) ? generator->dimensions : cs_draw_width(generator->engine, kind);
  if (generator->engine != CS_PHILOX && count % width != 0)
    return CURAND_STATUS_LENGTH_NOT_MULTIPLE;

  cs_fill fill = generator->position;
  fill.count = count, fill.first = generator->offset;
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
  return generator && generator->engine == CS_SOBOL64
             ? CURAND_STATUS_TYPE_ERROR
             : generate(generator, CS_WORDS, out, count, 0, 0);
}

curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long *out,
                                      size_t count) {
  return generator && generator->engine != CS_SOBOL64
             ? CURAND_STATUS_TYPE_ERROR
             : generate(generator, CS_WORDS, out, count, 0, 0);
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
