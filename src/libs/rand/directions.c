/* Sobol's direction vectors: those of S. Joe and F. Y. Kuo, "Constructing Sobol sequences with
 * better two-dimensional projections", 2008. The build takes their 64-bit table from rocRAND's
 * header, and the 32-bit vectors are the high halves.
 *
 * A scrambled dimension has its digits multiplied by a random triangular matrix, and a random shift
 * added, which keeps the points as evenly spread. cuRAND's matrices and shifts are not published,
 * so ours come from Philox. */
#include "generator.h"

#include "../common/support.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* From extract-sobol. */
extern const cudashim_u64 cs_sobol_table[], cs_sobol_length;

bool cs_has_directions(void) {
  const bool whole = cs_sobol_length >= 64ULL * CS_MAX_DIMENSIONS;
  if (!whole)
    cs_lib_explain("cuRAND's Sobol generators were left out: install the package librocrand-dev, "
                   "and build cudashim again");
  return whole;
}

static void admit_own_scrambling(void) {
  static atomic_flag said = ATOMIC_FLAG_INIT;
  if (!atomic_flag_test_and_set(&said))
    cs_lib_explain("cuRAND's scrambled Sobol sequences are scrambled otherwise than NVIDIA's, so "
                   "their values differ");
}

static cudashim_u64 random_bits(unsigned dimension, unsigned index) {
  unsigned words[4];
  cudashim_philox(words, (const unsigned[]){index, dimension, 0, 0}, (const unsigned[]){0, 0});
  return (cudashim_u64)words[0] << 32 | words[1];
}

static cudashim_u64 shift_of(unsigned dimension) { return random_bits(dimension, 64); }

static void get_vectors(cudashim_u64 *vectors, unsigned dimension, bool scrambled) {
  /* Each digit changes itself, and some of the less significant ones. */
  cudashim_u64 columns[64];
  for (unsigned bit = 0; bit < 64; bit++)
    columns[bit] = 1ULL << bit | (scrambled ? random_bits(dimension, bit) % (1ULL << bit) : 0);
  for (unsigned i = 0; i < 64; i++) {
    const cudashim_u64 plain = cs_sobol_table[dimension * 64 + i];
    vectors[i] = scrambled ? 0 : plain;
    for (cudashim_u64 rest = scrambled ? plain : 0; rest; rest &= rest - 1)
      vectors[i] ^= columns[CS_LOWEST_BIT(rest)];
  }
}

curandStatus_t cs_seed_dimensions(curandGenerator_t generator) {
  const unsigned count = generator->dimensions;
  cs_dimension *dimensions = calloc(count, sizeof *dimensions);
  if (!dimensions)
    return CURAND_STATUS_ALLOCATION_FAILED;
  if (generator->scrambled)
    admit_own_scrambling();
  for (unsigned i = 0; i < count; i++) {
    get_vectors(dimensions[i].vectors, i, generator->scrambled);
    dimensions[i].shift = generator->scrambled ? shift_of(i) : 0;
    /* This makes the sequence start again after 2^32 points. */
    for (unsigned bit = 32; bit < 64 && generator->engine == CS_SOBOL32; bit++)
      dimensions[i].vectors[bit] = dimensions[i].vectors[31];
  }
  generator->position = (cs_fill){.lanes = count};
  const curandStatus_t status =
      cs_generator_store(generator, &generator->lanes, dimensions, count * sizeof *dimensions);
  free(dimensions);
  return status;
}

/* The arrays that programs are given. Each kind is filled when it is first asked for. */
static curandDirectionVectors32_t plain32[CS_MAX_DIMENSIONS], scrambled32[CS_MAX_DIMENSIONS];
static curandDirectionVectors64_t scrambled64[CS_MAX_DIMENSIONS];
static unsigned shifts32[CS_MAX_DIMENSIONS];
static cudashim_u64 shifts64[CS_MAX_DIMENSIONS];

static void narrow(curandDirectionVectors32_t *to, const cudashim_u64 *wide) {
  for (unsigned dimension = 0; dimension < CS_MAX_DIMENSIONS; dimension++)
    for (unsigned i = 0; i < 32; i++)
      to[dimension][i] = (unsigned)(wide[dimension * 64 + i] >> 32);
}

static void fill_plain(void) { narrow(plain32, cs_sobol_table); }

static void fill_scrambled(void) {
  admit_own_scrambling();
  for (unsigned i = 0; i < CS_MAX_DIMENSIONS; i++) {
    get_vectors(scrambled64[i], i, true);
    shifts64[i] = shift_of(i);
    shifts32[i] = (unsigned)(shifts64[i] >> 32);
  }
  narrow(scrambled32, (const cudashim_u64 *)scrambled64);
}

static curandStatus_t prepare(bool valid, bool scrambled) {
  static pthread_once_t once[2] = {PTHREAD_ONCE_INIT, PTHREAD_ONCE_INIT};
  if (!valid)
    return CURAND_STATUS_OUT_OF_RANGE;
  if (!cs_has_directions())
    return CURAND_STATUS_TYPE_ERROR;
  pthread_once(&once[scrambled], scrambled ? fill_scrambled : fill_plain);
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t *vectors[],
                                           curandDirectionVectorSet_t set) {
  const bool scrambled = set == CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6;
  const curandStatus_t status =
      prepare(vectors && (scrambled || set == CURAND_DIRECTION_VECTORS_32_JOEKUO6), scrambled);
  if (!status)
    *vectors = scrambled ? scrambled32 : plain32;
  return status;
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t *vectors[],
                                           curandDirectionVectorSet_t set) {
  const bool scrambled = set == CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6;
  const curandStatus_t status =
      prepare(vectors && (scrambled || set == CURAND_DIRECTION_VECTORS_64_JOEKUO6), scrambled);
  if (!status)
    *vectors = scrambled ? scrambled64 : (curandDirectionVectors64_t *)cs_sobol_table;
  return status;
}

curandStatus_t curandGetScrambleConstants32(unsigned int **constants) {
  const curandStatus_t status = prepare(constants, true);
  if (!status)
    *constants = shifts32;
  return status;
}

curandStatus_t curandGetScrambleConstants64(unsigned long long **constants) {
  const curandStatus_t status = prepare(constants, true);
  if (!status)
    *constants = shifts64;
  return status;
}
