/* A host-API generator. It runs on the device or, from curandCreateGeneratorHost, on the host. */
#ifndef CUDASHIM_LIBS_RAND_GENERATOR_H
#define CUDASHIM_LIBS_RAND_GENERATOR_H

#include "lanes.h"

#include <curand.h>
#include <stdbool.h>

struct curandGenerator_st {
  cs_engine engine;
  bool on_host;
  curandOrdering_t ordering;
  cudashim_u64 seed, offset;
  cudaStream_t stream;

  bool seeded;    /* `lanes` and `position` follow from the settings above */
  cs_lane *lanes; /* where the generator runs */
  cs_fill position;

  unsigned *poisson; /* the last table used, where the generator runs */
  double poisson_mean;
};

/* Puts a copy of the bytes where the generator runs, in place of what `*home` held. */
curandStatus_t cs_generator_store(curandGenerator_t generator, void **home, const void *bytes,
                                  size_t size);

/* The table for cudashim_discrete, from malloc. */
curandStatus_t cs_poisson_table(double mean, unsigned **table, size_t *size);

#endif
