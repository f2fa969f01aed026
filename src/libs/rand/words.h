/* How MTGP32 and the Sobol generators fill an array, in C that is also OpenCL C. They make each
 * value from one word, by inverting its distribution. */
#ifndef CUDASHIM_LIBS_RAND_WORDS_H
#define CUDASHIM_LIBS_RAND_WORDS_H

#ifdef __OPENCL_VERSION__
#ifdef CS_SERIAL_BLOCKS
#define CS_LOCAL __private
#else
#define CS_LOCAL __local
#endif
#define CS_LOWEST_BIT(x) (63 - (int)clz((x) & -(x)))
#else
#include "lanes.h"
#define CS_LOCAL
#define CS_LOWEST_BIT(x) __builtin_ctzll(x)
#endif

/* A word of 32 bits is given in the high half. */
__CUDASHIM_RANDOM void cs_put(cs_distribution kind, cudashim_u64 word, int wide,
                              const cs_fill *fill, __CUDASHIM_RANDOM_GLOBAL const unsigned *table,
                              __CUDASHIM_RANDOM_GLOBAL void *out, cudashim_u64 at) {
  const cs_parameter mean = {fill->parameters[0]}, deviation = {fill->parameters[1]};
  const unsigned high = (unsigned)(word >> 32);
  if (kind == CS_WORDS && wide) {
    ((__CUDASHIM_RANDOM_GLOBAL cudashim_u64 *)out)[at] = word;
  } else if (kind < CS_UNIFORM) {
    ((__CUDASHIM_RANDOM_GLOBAL unsigned *)out)[at] =
        kind == CS_DISCRETE ? cudashim_discrete(table, high) : high;
  } else if (kind < CS_UNIFORM_DOUBLE) {
    const float value = kind == CS_UNIFORM
                            ? cudashim_unit(high)
                            : mean.single + deviation.single * cudashim_word_normal(high);
    ((__CUDASHIM_RANDOM_GLOBAL float *)out)[at] =
        kind == CS_LOG_NORMAL ? __CUDASHIM_RANDOM_FLOAT(exp)(value) : value;
  } else {
#if __CUDASHIM_RANDOM_DOUBLES
    const double value = kind == CS_UNIFORM_DOUBLE
                             ? cudashim_word_unit_double(word, wide)
                             : mean.wide + deviation.wide * cudashim_word_normal_double(word, wide);
    ((__CUDASHIM_RANDOM_GLOBAL double *)out)[at] =
        kind == CS_LOG_NORMAL_DOUBLE ? exp(value) : value;
#endif
  }
}

/* MTGP32's lanes are twisters, each with parameters of its own, which take turns at a round of
 * words. A ring keeps enough of the past to make a round again, when a call ends inside one. */
enum { CS_ROUND = 256, CS_TWISTER_WORDS = 351, CS_RING = 1024 };

typedef struct {
  unsigned ring[CS_RING], recursion[16], tempering[16];
  unsigned pick, left, right, mask;
} cs_twister;

/* Makes one word of the generator's `round`, which is the twister's `own` round. */
__CUDASHIM_RANDOM void cs_twist(cs_distribution kind, CS_LOCAL cs_twister *twister,
                                const cs_fill *fill, cudashim_u64 round, cudashim_u64 own,
                                unsigned word, __CUDASHIM_RANDOM_GLOBAL const unsigned *table,
                                __CUDASHIM_RANDOM_GLOBAL void *out) {
  CS_LOCAL unsigned *ring = twister->ring;
  const unsigned at = (unsigned)own * CS_ROUND + word, picked = at + twister->pick;
  unsigned x = cudashim_mtgp_mix(ring[at % CS_RING] & twister->mask, ring[(at + 1) % CS_RING],
                                 ring[picked % CS_RING], twister->left, twister->right);
  x ^= twister->recursion[x & 15];
  ring[(at + CS_TWISTER_WORDS) % CS_RING] = x;
  x ^= twister->tempering[cudashim_mtgp_tempering(ring[(picked - 1) % CS_RING])];
  /* Before the array's start, this wraps to beyond its end. */
  const cudashim_u64 place = round * CS_ROUND + word - fill->first;
  if (place < fill->count)
    cs_put(kind, (cudashim_u64)x << 32, 0, fill, table, out, place);
}

/* Sobol's lanes are dimensions, and each fills its own part of the array. Point i is the shift xor
 * the vectors for the bits of i's Gray code. */
typedef struct {
  cudashim_u64 vectors[64], shift;
} cs_dimension;

/* Makes every `stride`th point from `start`. As the stride is a power of two, each step changes two
 * bits of the Gray code, or one if it is 1. */
__CUDASHIM_RANDOM void cs_walk(cs_engine engine, cs_distribution kind,
                               __CUDASHIM_RANDOM_GLOBAL const cs_dimension *dimensions,
                               unsigned dimension, const cs_fill *fill, cudashim_u64 start,
                               cudashim_u64 stride, __CUDASHIM_RANDOM_GLOBAL const unsigned *table,
                               __CUDASHIM_RANDOM_GLOBAL void *out) {
  __CUDASHIM_RANDOM_GLOBAL const cudashim_u64 *vectors = dimensions[dimension].vectors;
  const cudashim_u64 points = fill->count / fill->lanes, last_bit = (cudashim_u64)1 << 63;
  const cudashim_u64 always = stride > 1 ? vectors[CS_LOWEST_BIT(stride) - 1] : 0;
  cudashim_u64 index = fill->first + start, x = dimensions[dimension].shift;
  for (cudashim_u64 code = index ^ index >> 1; code; code &= code - 1)
    x ^= vectors[CS_LOWEST_BIT(code)];
  for (cudashim_u64 point = start; point < points; point += stride) {
    cs_put(kind, x, engine == CS_SOBOL64, fill, table, out, dimension * points + point);
    index += stride;
    x ^= always ^ vectors[CS_LOWEST_BIT((index & -stride) | last_bit)];
  }
}

#endif
