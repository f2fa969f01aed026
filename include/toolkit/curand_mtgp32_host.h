/* Prepares MTGP32's parameters and states in device memory, for kernels. It needs no library. */
#ifndef CURAND_MTGP32_HOST_H
#define CURAND_MTGP32_HOST_H

#include <curand.h>
#include <curand_mtgp32dc_p_11213.h>
#include <stdlib.h>
#include <string.h>

/* The seeding of Saito and Matsumoto's paper. */
static __inline__ void mtgp32_init_state(unsigned int state[], const mtgp32_params_fast_t *set,
                                         unsigned int seed) {
  const unsigned hidden = set->tbl[4] ^ set->tbl[8] << 16, half = hidden + (hidden >> 16);
  const unsigned filler = (half + (half >> 8)) % 256 * 0x01010101u;
  state[0] = seed;
  for (unsigned i = 1; i <= (unsigned)set->mexp / 32; i++)
    state[i] = (i == 1 ? hidden : filler) ^ (1812433253u * (state[i - 1] ^ state[i - 1] >> 30) + i);
}

static __inline__ unsigned cudashim_mtgp_seed(unsigned long long seed, unsigned set) {
  return (unsigned)(seed ^ seed >> 32) + set + 1;
}

/* Frees `staged`. */
static __inline__ curandStatus_t cudashim_mtgp_send(void *device, void *staged, size_t size) {
  const cudaError_t error = cudaMemcpy(device, staged, size, cudaMemcpyHostToDevice);
  free(staged);
  return error ? CURAND_STATUS_INITIALIZATION_FAILED : CURAND_STATUS_SUCCESS;
}

static __inline__ curandStatus_t curandMakeMTGP32Constants(const mtgp32_params_fast_t sets[],
                                                           mtgp32_kernel_params_t *device) {
  mtgp32_kernel_params_t *all = (mtgp32_kernel_params_t *)malloc(sizeof *all);
  if (!all)
    return CURAND_STATUS_ALLOCATION_FAILED;
  for (int i = 0; i < CURAND_NUM_MTGP32_PARAMS; i++) {
    all->pos_tbl[i] = sets[i].pos, all->sh1_tbl[i] = sets[i].sh1, all->sh2_tbl[i] = sets[i].sh2;
    memcpy(all->param_tbl[i], sets[i].tbl, sizeof sets[i].tbl);
    memcpy(all->temper_tbl[i], sets[i].tmp_tbl, sizeof sets[i].tmp_tbl);
    memcpy(all->single_temper_tbl[i], sets[i].flt_tmp_tbl, sizeof sets[i].flt_tmp_tbl);
  }
  all->mask[0] = sets[0].mask;
  return cudashim_mtgp_send(device, all, sizeof *all);
}

static __inline__ curandStatus_t curandMakeMTGP32KernelState(curandStateMtgp32_t *device,
                                                             mtgp32_params_fast_t sets[],
                                                             mtgp32_kernel_params_t *constants,
                                                             int count, unsigned long long seed) {
  if (count < 0 || count > CURAND_NUM_MTGP32_PARAMS)
    return CURAND_STATUS_OUT_OF_RANGE;
  curandStateMtgp32_t *states = (curandStateMtgp32_t *)calloc(count + 1, sizeof *states);
  if (!states)
    return CURAND_STATUS_ALLOCATION_FAILED;
  for (int i = 0; i < count; i++) {
    mtgp32_init_state(states[i].s, &sets[i], cudashim_mtgp_seed(seed, i));
    states[i].pIdx = i, states[i].k = constants;
  }
  return cudashim_mtgp_send(device, states, count * sizeof *states);
}

#endif
