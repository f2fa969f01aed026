/* Making, setting and seeding generators. Seeding is done on the host, where each lane is one cheap
 * jump from the lane before it. */
#include "generator.h"

#include "../common/support.h"

#include <cudashim/random/jumps.h>
#include <stdlib.h>
#include <string.h>

curandStatus_t curandGetVersion(int *version) {
  if (!version)
    return CURAND_STATUS_OUT_OF_RANGE;
  *version = CURAND_VERSION;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetProperty(libraryPropertyType type, int *value) {
  return cs_lib_version_part(type, CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH, value)
             ? CURAND_STATUS_SUCCESS
             : CURAND_STATUS_OUT_OF_RANGE;
}

static curandStatus_t create(curandGenerator_t *generator, curandRngType_t type, bool on_host) {
  if (!generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  *generator = NULL;
  struct curandGenerator_st fresh = {
      .on_host = on_host, .dimensions = 1, .ordering = CURAND_ORDERING_PSEUDO_DEFAULT};
  if (type == CURAND_RNG_PSEUDO_DEFAULT || type == CURAND_RNG_PSEUDO_XORWOW) {
    fresh.engine = CS_XORWOW;
  } else if (type == CURAND_RNG_PSEUDO_MRG32K3A) {
    fresh.engine = CS_MRG;
  } else if (type == CURAND_RNG_PSEUDO_PHILOX4_32_10) {
    fresh.engine = CS_PHILOX;
  } else if (type == CURAND_RNG_PSEUDO_MTGP32) {
    fresh.engine = CS_MTGP;
  } else if (type >= CURAND_RNG_QUASI_DEFAULT && type <= CURAND_RNG_QUASI_SCRAMBLED_SOBOL64) {
    fresh.engine = type >= CURAND_RNG_QUASI_SOBOL64 ? CS_SOBOL64 : CS_SOBOL32;
    fresh.scrambled =
        type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 || type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL64;
    fresh.ordering = CURAND_ORDERING_QUASI_DEFAULT;
    if (!cs_has_directions())
      return CURAND_STATUS_TYPE_ERROR;
  } else {
    cs_lib_explain(
        "cuRAND has no generator of type %d here: use XORWOW, MRG32k3a, Philox, MTGP32 or Sobol",
        type);
    return CURAND_STATUS_TYPE_ERROR;
  }
  int device;
  if (!on_host && cudaGetDevice(&device))
    return CURAND_STATUS_INITIALIZATION_FAILED;
  *generator = malloc(sizeof fresh);
  if (!*generator)
    return CURAND_STATUS_ALLOCATION_FAILED;
  **generator = fresh;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t type) {
  return create(generator, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t type) {
  return create(generator, type, true);
}

/* cudaFree waits for the kernels that still use the memory. */
static void release(curandGenerator_t generator, void *memory) {
  if (generator->on_host)
    free(memory);
  else if (memory)
    cudaFree(memory);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  if (!generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  release(generator, generator->lanes);
  release(generator, generator->poisson);
  free(generator);
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t cs_generator_store(curandGenerator_t generator, void **home, const void *bytes,
                                  size_t size) {
  void *copy = generator->on_host ? malloc(size) : NULL;
  if (generator->on_host ? !copy : cudaMalloc(&copy, size) != cudaSuccess)
    return CURAND_STATUS_ALLOCATION_FAILED;
  release(generator, *home);
  *home = copy;
  if (generator->on_host)
    memcpy(copy, bytes, size);
  else if (cudaMemcpyAsync(copy, bytes, size, cudaMemcpyHostToDevice, generator->stream) ||
           cudaStreamSynchronize(generator->stream))
    return CURAND_STATUS_LAUNCH_FAILURE;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  if (!generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  generator->stream = stream;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed) {
  if (!generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  if (cs_is_quasi(generator))
    return CURAND_STATUS_TYPE_ERROR;
  /* MTGP32 starts again when it is seeded, which cuRAND does only if something changed. */
  generator->seeded &= generator->engine == CS_MTGP && generator->seed == seed;
  generator->seed = seed;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  if (!generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  if (generator->engine == CS_MTGP)
    return CURAND_STATUS_TYPE_ERROR;
  generator->offset = offset;
  generator->seeded &= cs_is_quasi(generator);
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t order) {
  if (!generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  if (cs_is_quasi(generator))
    return order == CURAND_ORDERING_QUASI_DEFAULT ? CURAND_STATUS_SUCCESS
                                                  : CURAND_STATUS_OUT_OF_RANGE;
  if (order == CURAND_ORDERING_PSEUDO_SEEDED) {
    cs_lib_explain("cuRAND's CURAND_ORDERING_PSEUDO_SEEDED is not supported");
    return CURAND_STATUS_OUT_OF_RANGE;
  }
  if (order < CURAND_ORDERING_PSEUDO_BEST || order > CURAND_ORDERING_PSEUDO_DYNAMIC ||
      (order == CURAND_ORDERING_PSEUDO_DYNAMIC && generator->on_host))
    return CURAND_STATUS_OUT_OF_RANGE;
  generator->seeded &= generator->engine == CS_MTGP && generator->ordering == order;
  generator->ordering = order;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
                                                       unsigned int dimensions) {
  if (!generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  if (!cs_is_quasi(generator))
    return CURAND_STATUS_TYPE_ERROR;
  if (dimensions < 1 || dimensions > CS_MAX_DIMENSIONS)
    return CURAND_STATUS_OUT_OF_RANGE;
  generator->seeded &= generator->dimensions == dimensions;
  generator->dimensions = dimensions;
  return CURAND_STATUS_SUCCESS;
}

static unsigned lane_count(curandGenerator_t generator) {
  if (generator->engine == CS_PHILOX)
    return 65536;
  bool legacy = generator->ordering == CURAND_ORDERING_PSEUDO_LEGACY;
  return generator->engine == CS_MRG && !legacy ? 81920 : 4096;
}

static void skip(cs_engine engine, cs_lane *lane, cudashim_u64 draws, cudashim_u64 subsequences) {
  unsigned *words = lane->words;
  if (engine == CS_XORWOW) {
    cudashim_xorwow_skip(words, words + 1, draws, subsequences);
  } else if (engine == CS_MRG) {
    cudashim_mrg_skip(words, words + 3, draws, __CUDASHIM_MRG_STEPS);
    cudashim_mrg_skip(words, words + 3, subsequences, __CUDASHIM_MRG_SUBSEQUENCES);
  } else {
    cudashim_philox_add(words, draws, subsequences);
  }
}

static cs_lane first_lane(cs_engine engine, cudashim_u64 seed) {
  cs_lane lane = {{0, 0, 0, 0, (unsigned)seed, (unsigned)(seed >> 32)}};
  if (engine == CS_XORWOW)
    cudashim_xorwow_seed(lane.words, lane.words + 1, seed);
  else if (engine == CS_MRG)
    cudashim_mrg_seed(lane.words, lane.words + 3, seed);
  return lane;
}

static curandStatus_t seed_lanes(curandGenerator_t generator) {
  const cs_engine engine = generator->engine;
  const unsigned count = lane_count(generator), width = cs_draw_width(engine, CS_WORDS);
  const cudashim_u64 draws = generator->offset / width;
  generator->position = (cs_fill){
      .lanes = count, .next = (unsigned)(draws % count), .spent = generator->offset % width};

  cs_lane *lanes = malloc(count * sizeof *lanes), lane = first_lane(engine, generator->seed);
  if (!lanes)
    return CURAND_STATUS_ALLOCATION_FAILED;
  skip(engine, &lane, draws / count, 0);
  for (unsigned i = 0; i < count; i++) {
    lanes[i] = lane;
    skip(engine, &lanes[i], i < generator->position.next, 0);
    skip(engine, &lane, 0, 1);
  }
  curandStatus_t status =
      cs_generator_store(generator, &generator->lanes, lanes, count * sizeof *lanes);
  free(lanes);
  return status;
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
  if (!generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  generator->seeded = false;
  if (cs_leftovers(generator))
    return CURAND_STATUS_SUCCESS; /* the call that takes the last of them seeds it */
  const curandStatus_t status = cs_is_quasi(generator)         ? cs_seed_dimensions(generator)
                                : generator->engine == CS_MTGP ? cs_seed_twisters(generator)
                                                               : seed_lanes(generator);
  generator->seeded = !status;
  return status;
}
