/* The Sobol generators and MTGP32 in cuRAND's device API. They make each value from one word, by
 * inverting its distribution: a Sobol sequence's neighbours are not independent, and all the
 * threads of a block draw from MTGP32 together. */
#ifndef CUDASHIM_RANDOM_INVERSION_H
#define CUDASHIM_RANDOM_INVERSION_H

#include "distributions.h"

#include <curand_mtgp32.h>

/* `x` is point `i`: the constant `c` xor the vectors for the bits of i's Gray code. */
template <class Word, class State>
__CUDASHIM_RANDOM void cudashim_sobol_seek(Word i, State *state) {
  Word x = state->c;
  for (Word code = i ^ i >> 1; code; code &= code - 1)
    x ^= state->direction_vectors[__builtin_ctzll(code)];
  state->i = i, state->x = x;
}

template <class Word, class State>
__CUDASHIM_RANDOM void cudashim_sobol_start(const Word *vectors, Word c, Word offset,
                                            State *state) {
  for (unsigned bit = 0; bit < 8 * sizeof(Word); bit++)
    state->direction_vectors[bit] = vectors[bit];
  state->c = c;
  cudashim_sobol_seek(offset, state);
}

#define __CUDASHIM_SOBOL(State, Word, bits)                                                        \
  typedef struct State {                                                                           \
    Word i, x, c, direction_vectors[bits];                                                         \
  } State##_t;                                                                                     \
  __CUDASHIM_RANDOM Word curand(State##_t *state) {                                                \
    const Word x = state->x;                                                                       \
    state->x ^= state->direction_vectors[__builtin_ctzll(++state->i | 1ULL << ((bits) - 1))];      \
    return x;                                                                                      \
  }                                                                                                \
  __CUDASHIM_RANDOM void skipahead(Word n, State##_t *state) {                                     \
    cudashim_sobol_seek(state->i + n, state);                                                      \
  }
__CUDASHIM_SOBOL(curandStateSobol32, unsigned, 32)
__CUDASHIM_SOBOL(curandStateScrambledSobol32, unsigned, 32)
__CUDASHIM_SOBOL(curandStateSobol64, cudashim_u64, 64)
__CUDASHIM_SOBOL(curandStateScrambledSobol64, cudashim_u64, 64)
#undef __CUDASHIM_SOBOL

__CUDASHIM_RANDOM void curand_init(const unsigned *vectors, unsigned offset,
                                   curandStateSobol32 *state) {
  cudashim_sobol_start(vectors, 0u, offset, state);
}
__CUDASHIM_RANDOM void curand_init(const unsigned *vectors, unsigned constant, unsigned offset,
                                   curandStateScrambledSobol32 *state) {
  cudashim_sobol_start(vectors, constant, offset, state);
}
__CUDASHIM_RANDOM void curand_init(const cudashim_u64 *vectors, cudashim_u64 offset,
                                   curandStateSobol64 *state) {
  cudashim_sobol_start(vectors, 0ULL, offset, state);
}
__CUDASHIM_RANDOM void curand_init(const cudashim_u64 *vectors, cudashim_u64 constant,
                                   cudashim_u64 offset, curandStateScrambledSobol64 *state) {
  cudashim_sobol_start(vectors, constant, offset, state);
}

/* Up to 256 threads make the state's next `count` words. Host code is one thread. */
__CUDASHIM_RANDOM unsigned cudashim_mtgp_draw(curandStateMtgp32 *state, unsigned index,
                                              unsigned count) {
  const mtgp32_kernel_params_t *sets = state->k;
  const int set = state->pIdx;
  unsigned *ring = state->s;
  const unsigned at = state->offset + index, picked = at + sets->pos_tbl[set];
  unsigned x = cudashim_mtgp_mix(
      ring[at & MTGP32_STATE_MASK] & sets->mask[0], ring[(at + 1) & MTGP32_STATE_MASK],
      ring[picked & MTGP32_STATE_MASK], sets->sh1_tbl[set], sets->sh2_tbl[set]);
  x ^= sets->param_tbl[set][x & 15];
  ring[(at + MTGPDC_N) & MTGP32_STATE_MASK] = x;
  const unsigned entry = cudashim_mtgp_tempering(ring[(picked - 1) & MTGP32_STATE_MASK]);
#ifdef __CUDA_ARCH__
  __syncthreads();
#endif
  if (index == 0)
    state->offset = int((at + count) & MTGP32_STATE_MASK);
#ifdef __CUDA_ARCH__
  __syncthreads();
#endif
  return x ^ sets->temper_tbl[set][entry];
}

__CUDASHIM_RANDOM unsigned curand(curandStateMtgp32 *state) {
#ifdef __CUDA_ARCH__
  const unsigned index = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  return cudashim_mtgp_draw(state, index, blockDim.x * blockDim.y * blockDim.z);
#else
  return cudashim_mtgp_draw(state, 0, 1);
#endif
}
__CUDASHIM_RANDOM unsigned curand_mtgp32_specific(curandStateMtgp32 *state, unsigned char index,
                                                  unsigned char n) {
  return cudashim_mtgp_draw(state, index, n);
}

__CUDASHIM_RANDOM unsigned cudashim_word_poisson(unsigned word, double lambda) {
  if (lambda >= 64)
    return cudashim_poisson_quantile(word, lambda);
  unsigned count = 0;
  double term = exp(-lambda);
  for (double rest = (word + 0.5) * 0x1p-32 - term; rest > 0 && term > 0; rest -= term)
    term *= lambda / ++count;
  return count;
}

/* `bits` is the width of the generator's words. */
#define __CUDASHIM_INVERTED(State, bits)                                                           \
  __CUDASHIM_RANDOM unsigned cudashim_high_word(State##_t *state) {                                \
    return unsigned(curand(state) >> ((bits) - 32));                                               \
  }                                                                                                \
  __CUDASHIM_RANDOM float curand_uniform(State##_t *state) {                                       \
    return cudashim_unit(cudashim_high_word(state));                                               \
  }                                                                                                \
  __CUDASHIM_RANDOM double curand_uniform_double(State##_t *state) {                               \
    return cudashim_word_unit_double(cudashim_u64(curand(state)) << (64 - (bits)), (bits) == 64);  \
  }                                                                                                \
  __CUDASHIM_RANDOM float curand_normal(State##_t *state) {                                        \
    return cudashim_word_normal(cudashim_high_word(state));                                        \
  }                                                                                                \
  __CUDASHIM_RANDOM double curand_normal_double(State##_t *state) {                                \
    return cudashim_word_normal_double(cudashim_u64(curand(state)) << (64 - (bits)),               \
                                       (bits) == 64);                                              \
  }                                                                                                \
  __CUDASHIM_RANDOM float curand_log_normal(State##_t *state, float mean, float stddev) {          \
    return expf(mean + stddev * curand_normal(state));                                             \
  }                                                                                                \
  __CUDASHIM_RANDOM double curand_log_normal_double(State##_t *state, double mean,                 \
                                                    double stddev) {                               \
    return exp(mean + stddev * curand_normal_double(state));                                       \
  }                                                                                                \
  __CUDASHIM_RANDOM unsigned curand_poisson(State##_t *state, double lambda) {                     \
    return cudashim_word_poisson(cudashim_high_word(state), lambda);                               \
  }                                                                                                \
  __CUDASHIM_RANDOM unsigned curand_discrete(State##_t *state,                                     \
                                             curandDiscreteDistribution_t table) {                 \
    return cudashim_discrete(reinterpret_cast<const unsigned *>(table),                            \
                             cudashim_high_word(state));                                           \
  }
__CUDASHIM_INVERTED(curandStateSobol32, 32)
__CUDASHIM_INVERTED(curandStateScrambledSobol32, 32)
__CUDASHIM_INVERTED(curandStateSobol64, 64)
__CUDASHIM_INVERTED(curandStateScrambledSobol64, 64)
__CUDASHIM_INVERTED(curandStateMtgp32, 32)
#undef __CUDASHIM_INVERTED

#endif
