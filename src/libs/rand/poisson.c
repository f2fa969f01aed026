/* Poisson distributions as tables of the cumulative probability, which turn one word into one value
 * with no arithmetic on the device. */
#include "generator.h"

#include <stdlib.h>

curandStatus_t cs_poisson_table(double mean, unsigned **table, size_t *size) {
  if (!(mean > 0 && mean <= 400000)) /* cuRAND's range */
    return CURAND_STATUS_OUT_OF_RANGE;
  /* The values beyond this reach are together less likely than one word. */
  const double reach = 7 * sqrt(mean) + 12;
  const unsigned least = (unsigned)fmax(mean - reach, 0);
  const unsigned count = (unsigned)(mean + reach) - least + 1;
  *size = (2 + count) * sizeof **table;
  unsigned *words = *table = malloc(*size);
  if (!words)
    return CURAND_STATUS_ALLOCATION_FAILED;
  words[0] = least, words[1] = count;
  double sum = 0;
  for (unsigned i = 0; i < count; i++) {
    int sign;
    double value = least + i;
    sum += exp(value * log(mean) - mean - lgamma_r(value + 1, &sign));
    words[2 + i] = (unsigned)fmin(sum * 0x1p32, 0x1p32 - 1);
  }
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandCreatePoissonDistribution(double lambda,
                                               curandDiscreteDistribution_t *distribution) {
  if (!distribution)
    return CURAND_STATUS_NOT_INITIALIZED;
  unsigned *table;
  size_t size;
  curandStatus_t status = cs_poisson_table(lambda, &table, &size);
  if (status)
    return status;
  struct curandGenerator_st on_device = {.on_host = false};
  *distribution = NULL;
  status = cs_generator_store(&on_device, (void **)distribution, table, size);
  free(table);
  return status;
}

curandStatus_t curandDestroyDistribution(curandDiscreteDistribution_t distribution) {
  return distribution && !cudaFree(distribution) ? CURAND_STATUS_SUCCESS
                                                 : CURAND_STATUS_NOT_INITIALIZED;
}
