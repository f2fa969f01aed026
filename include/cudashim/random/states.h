/* The generators of cuRAND's device API: their states, laid out as cuRAND's are, with curand_init,
 * curand and the skips for each. They also work in host code. */
#ifndef CUDASHIM_RANDOM_STATES_H
#define CUDASHIM_RANDOM_STATES_H

#include "jumps.h"

#include <curand.h>

struct curandStateXORWOW {
  unsigned int d, v[5];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
};
typedef struct curandStateXORWOW curandStateXORWOW_t, curandState_t, curandState;

__CUDASHIM_RANDOM unsigned curand(curandStateXORWOW *state) {
  return cudashim_xorwow(&state->d, state->v);
}
__CUDASHIM_RANDOM void skipahead(unsigned long long n, curandStateXORWOW *state) {
  cudashim_xorwow_skip(&state->d, state->v, n, 0);
}
__CUDASHIM_RANDOM void skipahead_sequence(unsigned long long n, curandStateXORWOW *state) {
  cudashim_xorwow_skip(&state->d, state->v, 0, n);
}
/* The work is done on a copy, because the state is usually in global memory. */
__CUDASHIM_RANDOM void curand_init(unsigned long long seed, unsigned long long subsequence,
                                   unsigned long long offset, curandStateXORWOW *state) {
  curandStateXORWOW fresh = {};
  cudashim_xorwow_seed(&fresh.d, fresh.v, seed);
  cudashim_xorwow_skip(&fresh.d, fresh.v, offset, subsequence);
  *state = fresh;
}

struct curandStateMRG32k3a {
  unsigned int s1[3], s2[3];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
};
typedef struct curandStateMRG32k3a curandStateMRG32k3a_t;

__CUDASHIM_RANDOM unsigned curand(curandStateMRG32k3a *state) {
  return cudashim_mrg_word(cudashim_mrg(state->s1, state->s2));
}
__CUDASHIM_RANDOM void skipahead(unsigned long long n, curandStateMRG32k3a *state) {
  cudashim_mrg_skip(state->s1, state->s2, n, __CUDASHIM_MRG_STEPS);
}
__CUDASHIM_RANDOM void skipahead_subsequence(unsigned long long n, curandStateMRG32k3a *state) {
  cudashim_mrg_skip(state->s1, state->s2, n, __CUDASHIM_MRG_SUBSEQUENCES);
}
__CUDASHIM_RANDOM void skipahead_sequence(unsigned long long n, curandStateMRG32k3a *state) {
  cudashim_mrg_skip(state->s1, state->s2, n, __CUDASHIM_MRG_SEQUENCES);
}
__CUDASHIM_RANDOM void curand_init(unsigned long long seed, unsigned long long subsequence,
                                   unsigned long long offset, curandStateMRG32k3a *state) {
  curandStateMRG32k3a fresh = {};
  cudashim_mrg_seed(fresh.s1, fresh.s2, seed);
  skipahead_subsequence(subsequence, &fresh);
  skipahead(offset, &fresh);
  *state = fresh;
}

/* `output` is the block of `ctr`, and STATE words of it are spent. */
struct curandStatePhilox4_32_10 {
  uint4 ctr, output;
  uint2 key;
  unsigned int STATE;
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
};
typedef struct curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;

__CUDASHIM_RANDOM uint4 curand_Philox4x32_10(uint4 counter, uint2 key) {
  unsigned out[4], in[4] = {counter.x, counter.y, counter.z, counter.w}, keys[2] = {key.x, key.y};
  cudashim_philox(out, in, keys);
  return make_uint4(out[0], out[1], out[2], out[3]);
}
__CUDASHIM_RANDOM void cudashim_philox_move(curandStatePhilox4_32_10 *state, cudashim_u64 blocks,
                                            cudashim_u64 subsequences) {
  unsigned counter[4] = {state->ctr.x, state->ctr.y, state->ctr.z, state->ctr.w};
  cudashim_philox_add(counter, blocks, subsequences);
  state->ctr = make_uint4(counter[0], counter[1], counter[2], counter[3]);
  state->output = curand_Philox4x32_10(state->ctr, state->key);
}
__CUDASHIM_RANDOM unsigned curand(curandStatePhilox4_32_10 *state) {
  const uint4 block = state->output;
  const unsigned spent = state->STATE;
  state->STATE = (spent + 1) % 4;
  if (spent == 3)
    cudashim_philox_move(state, 1, 0);
  return spent == 0 ? block.x : spent == 1 ? block.y : spent == 2 ? block.z : block.w;
}
__CUDASHIM_RANDOM void skipahead(unsigned long long n, curandStatePhilox4_32_10 *state) {
  const unsigned spent = state->STATE + unsigned(n % 4);
  state->STATE = spent % 4;
  cudashim_philox_move(state, n / 4 + spent / 4, 0);
}
__CUDASHIM_RANDOM void skipahead_sequence(unsigned long long n, curandStatePhilox4_32_10 *state) {
  cudashim_philox_move(state, 0, n);
}
__CUDASHIM_RANDOM void curand_init(unsigned long long seed, unsigned long long subsequence,
                                   unsigned long long offset, curandStatePhilox4_32_10 *state) {
  curandStatePhilox4_32_10 fresh = {};
  fresh.key = make_uint2(unsigned(seed), unsigned(seed >> 32));
  fresh.STATE = unsigned(offset % 4);
  cudashim_philox_move(&fresh, offset / 4, subsequence);
  *state = fresh;
}

#endif
