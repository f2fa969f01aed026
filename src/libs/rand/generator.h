/* A host-API generator. It runs on the device or, from curandCreateGeneratorHost, on the host. */
#ifndef CUDASHIM_LIBS_RAND_GENERATOR_H
#define CUDASHIM_LIBS_RAND_GENERATOR_H

#include "words.h"

#include <curand.h>
#include <stdbool.h>

struct curandGenerator_st {
  cs_engine engine;
  bool on_host, scrambled;
  unsigned dimensions;
  curandOrdering_t ordering;
  cudashim_u64 seed, offset;
  cudaStream_t stream;

  bool seeded; /* `lanes` and `position` follow from the settings above */
  void *lanes; /* or twisters or dimensions, where the generator runs */
  cs_fill position;

  unsigned *poisson; /* the last table used, where the generator runs */
  double poisson_mean;
};

/* Puts a copy of the bytes where the generator runs, in place of what `*home` held. */
curandStatus_t cs_generator_store(curandGenerator_t generator, void **home, const void *bytes,
                                  size_t size);

enum { CS_MAX_DIMENSIONS = 20000 };

static inline bool cs_is_quasi(curandGenerator_t generator) { return generator->engine > CS_MTGP; }

/* Says so on stderr if the library was built without Sobol's direction vectors. */
bool cs_has_directions(void);

/* On a device, cuRAND's MTGP32 makes a round of every twister at once, and gives all of that out
 * before a new seed takes effect. This is how many such values are still to come. */
size_t cs_leftovers(curandGenerator_t generator);

/* These two do the work of curandGenerateSeeds. */
curandStatus_t cs_seed_dimensions(curandGenerator_t generator);
curandStatus_t cs_seed_twisters(curandGenerator_t generator);

/* The table for cudashim_discrete, from malloc. */
curandStatus_t cs_poisson_table(double mean, unsigned **table, size_t *size);

#endif
