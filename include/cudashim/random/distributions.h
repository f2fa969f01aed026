/* The distributions of cuRAND's device API. Each is written once for XORWOW, MRG32k3a and Philox,
 * on curand, curand_uniform and a uniform double of as many bits as the generator gives. */
#ifndef CUDASHIM_RANDOM_DISTRIBUTIONS_H
#define CUDASHIM_RANDOM_DISTRIBUTIONS_H

#include "states.h"

template <class State> __CUDASHIM_RANDOM double cudashim_fine_uniform(State *state) {
  unsigned low = curand(state);
  return cudashim_unit_double(low, curand(state));
}
__CUDASHIM_RANDOM double cudashim_fine_uniform(curandStateMRG32k3a *state) {
  return cudashim_mrg_unit(cudashim_mrg(state->s1, state->s2));
}

__CUDASHIM_RANDOM float curand_uniform(curandStateXORWOW *state) {
  return cudashim_unit(curand(state));
}
__CUDASHIM_RANDOM float curand_uniform(curandStatePhilox4_32_10 *state) {
  return cudashim_unit(curand(state));
}
__CUDASHIM_RANDOM float curand_uniform(curandStateMRG32k3a *state) {
  return float(cudashim_fine_uniform(state));
}

__CUDASHIM_RANDOM double curand_uniform_double(curandStateXORWOW *state) {
  return cudashim_fine_uniform(state);
}
__CUDASHIM_RANDOM double curand_uniform_double(curandStateMRG32k3a *state) {
  return cudashim_fine_uniform(state);
}
/* cuRAND spends only one word on this one. */
__CUDASHIM_RANDOM double curand_uniform_double(curandStatePhilox4_32_10 *state) {
  return (curand(state) + 1.0) * 0x1p-32;
}

template <class State> __CUDASHIM_RANDOM float2 curand_normal2(State *state) {
  float pair[2], u = curand_uniform(state);
  cudashim_normals(pair, u, curand_uniform(state));
  return make_float2(pair[0], pair[1]);
}

template <class State> __CUDASHIM_RANDOM double2 curand_normal2_double(State *state) {
  double pair[2], u = cudashim_fine_uniform(state);
  cudashim_normals_double(pair, u, cudashim_fine_uniform(state));
  return make_double2(pair[0], pair[1]);
}

template <class State>
__CUDASHIM_RANDOM float2 curand_log_normal2(State *state, float mean, float stddev) {
  float2 pair = curand_normal2(state);
  return make_float2(expf(mean + stddev * pair.x), expf(mean + stddev * pair.y));
}
template <class State>
__CUDASHIM_RANDOM double2 curand_log_normal2_double(State *state, double mean, double stddev) {
  double2 pair = curand_normal2_double(state);
  return make_double2(exp(mean + stddev * pair.x), exp(mean + stddev * pair.y));
}

/* Single values are made in pairs, and the state keeps the second for the next call of the same
 * distribution. As in cuRAND, a kept log-normal value has the parameters of the call that made it.
 */
enum { __CUDASHIM_KEPT_NORMAL = 1, __CUDASHIM_KEPT_LOG_NORMAL = 2 };

template <class Real, class MakePair>
__CUDASHIM_RANDOM Real cudashim_one_of_pair(int &kept_kind, Real &kept, int kind, MakePair make) {
  if (kept_kind == kind) {
    kept_kind = 0;
    return kept;
  }
  auto pair = make();
  kept_kind = kind, kept = pair.y;
  return pair.x;
}

template <class State> __CUDASHIM_RANDOM float curand_normal(State *state) {
  return cudashim_one_of_pair(state->boxmuller_flag, state->boxmuller_extra, __CUDASHIM_KEPT_NORMAL,
                              [=] { return curand_normal2(state); });
}
template <class State> __CUDASHIM_RANDOM double curand_normal_double(State *state) {
  return cudashim_one_of_pair(state->boxmuller_flag_double, state->boxmuller_extra_double,
                              __CUDASHIM_KEPT_NORMAL, [=] { return curand_normal2_double(state); });
}
template <class State>
__CUDASHIM_RANDOM float curand_log_normal(State *state, float mean, float stddev) {
  return cudashim_one_of_pair(state->boxmuller_flag, state->boxmuller_extra,
                              __CUDASHIM_KEPT_LOG_NORMAL,
                              [=] { return curand_log_normal2(state, mean, stddev); });
}
template <class State>
__CUDASHIM_RANDOM double curand_log_normal_double(State *state, double mean, double stddev) {
  return cudashim_one_of_pair(state->boxmuller_flag_double, state->boxmuller_extra_double,
                              __CUDASHIM_KEPT_LOG_NORMAL,
                              [=] { return curand_log_normal2_double(state, mean, stddev); });
}

/* The Poisson distribution's inverse for a mean of 64 or more, by its expansion about the normal
 * (Giles, "Algorithm 955", 2016). */
__CUDASHIM_RANDOM unsigned cudashim_poisson_quantile(unsigned word, double lambda) {
  const double root = sqrt(lambda), w = cudashim_word_normal_double(cudashim_u64(word) << 32, 0);
  return unsigned(lambda + root * w + (2 + w * w) / 6 * (1 - w / (12 * root)));
}

/* Knuth's product for a small mean, and a rounded normal value for a large one. */
template <class State> __CUDASHIM_RANDOM unsigned curand_poisson(State *state, double lambda) {
  if (lambda < 64) {
    unsigned count = 0;
    float product = expf(float(lambda)) * curand_uniform(state);
    for (; product > 1; count++)
      product *= curand_uniform(state);
    return count;
  }
  if (lambda > 4000)
    return unsigned(round(lambda + sqrt(lambda) * curand_normal_double(state)));
  return cudashim_poisson_quantile(curand(state), lambda);
}

template <class State>
__CUDASHIM_RANDOM unsigned curand_discrete(State *state, curandDiscreteDistribution_t table) {
  return cudashim_discrete(reinterpret_cast<const unsigned *>(table), curand(state));
}

/* Philox alone has calls for several values. Braces evaluate from left to right. */
__CUDASHIM_RANDOM uint4 curand4(curandStatePhilox4_32_10 *state) {
  return uint4{curand(state), curand(state), curand(state), curand(state)};
}
__CUDASHIM_RANDOM float4 curand_uniform4(curandStatePhilox4_32_10 *state) {
  uint4 words = curand4(state);
  return make_float4(cudashim_unit(words.x), cudashim_unit(words.y), cudashim_unit(words.z),
                     cudashim_unit(words.w));
}
__CUDASHIM_RANDOM double2 curand_uniform2_double(curandStatePhilox4_32_10 *state) {
  return double2{cudashim_fine_uniform(state), cudashim_fine_uniform(state)};
}
__CUDASHIM_RANDOM double4 curand_uniform4_double(curandStatePhilox4_32_10 *state) {
  double2 first = curand_uniform2_double(state), second = curand_uniform2_double(state);
  return make_double4(first.x, first.y, second.x, second.y);
}
__CUDASHIM_RANDOM float4 curand_normal4(curandStatePhilox4_32_10 *state) {
  float2 first = curand_normal2(state), second = curand_normal2(state);
  return make_float4(first.x, first.y, second.x, second.y);
}
__CUDASHIM_RANDOM double4 curand_normal4_double(curandStatePhilox4_32_10 *state) {
  double2 first = curand_normal2_double(state), second = curand_normal2_double(state);
  return make_double4(first.x, first.y, second.x, second.y);
}
__CUDASHIM_RANDOM float4 curand_log_normal4(curandStatePhilox4_32_10 *state, float mean,
                                            float stddev) {
  float2 first = curand_log_normal2(state, mean, stddev);
  float2 second = curand_log_normal2(state, mean, stddev);
  return make_float4(first.x, first.y, second.x, second.y);
}
__CUDASHIM_RANDOM double4 curand_log_normal4_double(curandStatePhilox4_32_10 *state, double mean,
                                                    double stddev) {
  double2 first = curand_log_normal2_double(state, mean, stddev);
  double2 second = curand_log_normal2_double(state, mean, stddev);
  return make_double4(first.x, first.y, second.x, second.y);
}
__CUDASHIM_RANDOM uint4 curand_poisson4(curandStatePhilox4_32_10 *state, double lambda) {
  return uint4{curand_poisson(state, lambda), curand_poisson(state, lambda),
               curand_poisson(state, lambda), curand_poisson(state, lambda)};
}
__CUDASHIM_RANDOM uint4 curand_discrete4(curandStatePhilox4_32_10 *state,
                                         curandDiscreteDistribution_t table) {
  return uint4{curand_discrete(state, table), curand_discrete(state, table),
               curand_discrete(state, table), curand_discrete(state, table)};
}

#endif
