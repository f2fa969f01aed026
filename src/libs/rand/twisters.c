/* Seeds MTGP32 as the device API does. It cannot skip, so it always starts from the beginning. */
#include "generator.h"

#include <curand_mtgp32_host.h>

size_t cs_leftovers(curandGenerator_t generator) {
  if (generator->engine != CS_MTGP || generator->on_host || generator->offset == 0)
    return 0;
  const size_t cycle = (size_t)generator->position.lanes * CS_ROUND;
  return (cycle - generator->offset % cycle) % cycle;
}

curandStatus_t cs_seed_twisters(curandGenerator_t generator) {
  const unsigned count = generator->ordering == CURAND_ORDERING_PSEUDO_LEGACY ? 64 : 192;
  cs_twister *twisters = calloc(count, sizeof *twisters);
  if (!twisters)
    return CURAND_STATUS_ALLOCATION_FAILED;
  for (unsigned i = 0; i < count; i++) {
    const mtgp32_params_fast_t *set = &mtgp32dc_params_fast_11213[i];
    cs_twister *twister = &twisters[i];
    mtgp32_init_state(twister->ring, set, cudashim_mtgp_seed(generator->seed, i));
    memcpy(twister->recursion, set->tbl, sizeof set->tbl);
    memcpy(twister->tempering, set->tmp_tbl, sizeof set->tmp_tbl);
    twister->pick = set->pos, twister->left = set->sh1, twister->right = set->sh2;
    twister->mask = set->mask;
  }
  generator->position = (cs_fill){.lanes = count};
  generator->offset = 0;
  const curandStatus_t status =
      cs_generator_store(generator, &generator->lanes, twisters, count * sizeof *twisters);
  free(twisters);
  return status;
}
