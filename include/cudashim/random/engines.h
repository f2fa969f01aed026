/* cuRAND's pseudorandom generators, and the maps from their words to uniform and normal values.
 *
 *   XORWOW       Marsaglia, "Xorshift RNGs", 2003
 *   MRG32k3a     L'Ecuyer, "Good parameters and implementations for combined multiple recursive
 *                random number generators", 1999
 *   Philox4x32   Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3", 2011
 *   MTGP32       Saito and Matsumoto, "Variants of Mersenne Twister suitable for graphic
 *                processors", 2013
 *
 * This file is at once C, CUDA C++ and OpenCL C, so that the device API and both halves of the host
 * API cannot drift apart. */
#ifndef CUDASHIM_RANDOM_ENGINES_H
#define CUDASHIM_RANDOM_ENGINES_H

#ifdef __OPENCL_VERSION__
typedef ulong cudashim_u64;
#define __CUDASHIM_RANDOM static inline
#define __CUDASHIM_RANDOM_FLOAT(function) function
#define __CUDASHIM_RANDOM_DOUBLES CS_FP64
#define __CUDASHIM_RANDOM_GLOBAL __global
#else
#include <math.h>
typedef unsigned long long cudashim_u64;
#ifdef __CUDACC__
#define __CUDASHIM_RANDOM static __attribute__((host, device, unused)) __inline__
#else
#define __CUDASHIM_RANDOM static __attribute__((unused)) __inline__
#endif
#define __CUDASHIM_RANDOM_FLOAT(function) function##f
#define __CUDASHIM_RANDOM_DOUBLES 1
#define __CUDASHIM_RANDOM_GLOBAL
#endif

/* XORWOW adds a counter with this step to a 160-bit xorshift. */
#define __CUDASHIM_XORWOW_STEP 362437u

__CUDASHIM_RANDOM void cudashim_xorshift(unsigned *v) {
  unsigned oldest = v[0] ^ v[0] >> 2;
  v[0] = v[1], v[1] = v[2], v[2] = v[3], v[3] = v[4];
  v[4] ^= v[4] << 4 ^ oldest ^ oldest << 1;
}

__CUDASHIM_RANDOM unsigned cudashim_xorwow(unsigned *counter, unsigned *v) {
  cudashim_xorshift(v);
  *counter += __CUDASHIM_XORWOW_STEP;
  return v[4] + *counter;
}

#define __CUDASHIM_MRG_M1 4294967087u
#define __CUDASHIM_MRG_M2 4294944443u

/* Returns a number from 1 to M1. A negative coefficient multiplies the term's complement. */
__CUDASHIM_RANDOM unsigned cudashim_mrg(unsigned *x, unsigned *y) {
  const cudashim_u64 m1 = __CUDASHIM_MRG_M1, m2 = __CUDASHIM_MRG_M2;
  unsigned a = (unsigned)((1403580 * (cudashim_u64)x[1] + 810728 * (m1 - x[0])) % m1);
  unsigned b = (unsigned)((527612 * (cudashim_u64)y[2] + 1370589 * (m2 - y[0])) % m2);
  x[0] = x[1], x[1] = x[2], x[2] = a;
  y[0] = y[1], y[1] = y[2], y[2] = b;
  return a > b ? a - b : a - b + __CUDASHIM_MRG_M1;
}

/* Philox's four words for a counter of four and a key of two. */
__CUDASHIM_RANDOM void cudashim_philox(unsigned *out, const unsigned *counter,
                                       const unsigned *key) {
  unsigned a = counter[0], b = counter[1], c = counter[2], d = counter[3];
  for (unsigned round = 0; round < 10; round++) {
    cudashim_u64 left = (cudashim_u64)a * 0xd2511f53u, right = (cudashim_u64)c * 0xcd9e8d57u;
    a = (unsigned)(right >> 32) ^ b ^ (key[0] + round * 0x9e3779b9u);
    c = (unsigned)(left >> 32) ^ d ^ (key[1] + round * 0xbb67ae85u);
    b = (unsigned)right, d = (unsigned)left;
  }
  out[0] = a, out[1] = b, out[2] = c, out[3] = d;
}

/* The counter's low half counts blocks, and its high half subsequences. */
__CUDASHIM_RANDOM void cudashim_philox_add(unsigned *counter, cudashim_u64 low, cudashim_u64 high) {
  cudashim_u64 sum = ((cudashim_u64)counter[1] << 32 | counter[0]) + low;
  high += ((cudashim_u64)counter[3] << 32 | counter[2]) + (sum < low);
  counter[0] = (unsigned)sum, counter[1] = (unsigned)(sum >> 32);
  counter[2] = (unsigned)high, counter[3] = (unsigned)(high >> 32);
}

/* MTGP32's next word is this mixture of three earlier ones, xor a table's entry for its low four
 * bits. It is given out xor another table's entry for a fourth word. */
__CUDASHIM_RANDOM unsigned cudashim_mtgp_mix(unsigned masked, unsigned next, unsigned picked,
                                             unsigned left, unsigned right) {
  const unsigned x = masked ^ next;
  return x ^ x << left ^ picked >> right;
}
__CUDASHIM_RANDOM unsigned cudashim_mtgp_tempering(unsigned word) {
  word ^= word >> 16;
  return (word ^ word >> 8) & 15;
}

/* Uniform values exclude 0 and include 1. */
__CUDASHIM_RANDOM float cudashim_unit(unsigned word) { return (float)word * 0x1p-32f + 0x1p-33f; }

/* Box and Muller's two normal values from two uniform ones. */
__CUDASHIM_RANDOM void cudashim_normals(float *pair, float u, float v) {
  float radius = __CUDASHIM_RANDOM_FLOAT(sqrt)(-2 * __CUDASHIM_RANDOM_FLOAT(log)(u)),
        angle = v * 6.2831855f;
  pair[0] = radius * __CUDASHIM_RANDOM_FLOAT(sin)(angle);
  pair[1] = radius * __CUDASHIM_RANDOM_FLOAT(cos)(angle);
}

/* The x above which the normal distribution has a `tail` of at most a half: Hastings's fit, then
 * steps of Halley's method. Near the middle, erf keeps the digits that erfc would lose. */
#define __CUDASHIM_TAIL_POINT(name, real, math, literal, steps)                                    \
  __CUDASHIM_RANDOM real name(real tail) {                                                         \
    const real t = math(sqrt)(-2 * math(log)(tail)), half_ = literal(0.5);                         \
    real x = t - (2.515517f + t * (0.802853f + t * 0.010328f)) /                                   \
                     (1 + t * (1.432788f + t * (0.189269f + t * 0.001308f)));                      \
    x = tail > 0.49f ? (half_ - tail) * 2.5066283f : x;                                            \
    for (int i = 0; i < (steps); i++) {                                                            \
      const real z = x * literal(0.7071067811865476);                                              \
      const real excess =                                                                          \
          tail > 0.25f ? half_ - tail - math(erf)(z) / 2 : math(erfc)(z) / 2 - tail;               \
      const real step = excess * literal(2.5066282746310002) * math(exp)(z * z);                   \
      x += step / (1 - x * step / 2);                                                              \
    }                                                                                              \
    return x;                                                                                      \
  }
#define __CUDASHIM_SUFFIXED(literal) literal##f
#define __CUDASHIM_AS_IS(name) name
__CUDASHIM_TAIL_POINT(cudashim_tail_point, float, __CUDASHIM_RANDOM_FLOAT, __CUDASHIM_SUFFIXED, 1)

/* One normal value from one word, by inverting the distribution. */
__CUDASHIM_RANDOM float cudashim_word_normal(unsigned word) {
  const float x = cudashim_tail_point(cudashim_unit(word >> 31 ? ~word : word));
  return word >> 31 ? x : -x;
}

#if __CUDASHIM_RANDOM_DOUBLES
__CUDASHIM_TAIL_POINT(cudashim_tail_point_double, double, __CUDASHIM_AS_IS, __CUDASHIM_AS_IS, 2)

/* These two take one word of 64 bits, or one of 32 in the high half. */
__CUDASHIM_RANDOM double cudashim_word_unit_double(cudashim_u64 word, int wide) {
  return wide ? (double)(word >> 11) * 0x1p-53 + 0x1p-54 : (double)((word >> 32) + 1) * 0x1p-32;
}
__CUDASHIM_RANDOM double cudashim_word_normal_double(cudashim_u64 word, int wide) {
  const double end = cudashim_word_unit_double(word >> 63 ? ~word : word, wide);
  const double x = cudashim_tail_point_double(wide ? end : end - 0x1p-33);
  return word >> 63 ? x : -x;
}

__CUDASHIM_RANDOM double cudashim_unit_double(unsigned low, unsigned high) {
  return (double)((cudashim_u64)high << 21 ^ low) * 0x1p-53 + 0x1p-54;
}

__CUDASHIM_RANDOM void cudashim_normals_double(double *pair, double u, double v) {
  double radius = sqrt(-2 * log(u)), angle = v * 6.283185307179586;
  pair[0] = radius * sin(angle);
  pair[1] = radius * cos(angle);
}

/* cuRAND stretches MRG32k3a's numbers by these factors, over (0, 1] and over all 32-bit words. */
__CUDASHIM_RANDOM double cudashim_mrg_unit(unsigned number) {
  return number * 2.3283065498378288e-10;
}
__CUDASHIM_RANDOM unsigned cudashim_mrg_word(unsigned number) {
  return (unsigned)(number * 1.000000048662);
}
#endif

/* Draws from a discrete distribution, given as its least value, the number of values, and for each
 * the greatest word that maps to it. */
__CUDASHIM_RANDOM unsigned cudashim_discrete(__CUDASHIM_RANDOM_GLOBAL const unsigned *table,
                                             unsigned word) {
  unsigned low = 0, high = table[1] - 1;
  while (low < high) {
    unsigned middle = (low + high) / 2;
    if (table[2 + middle] < word)
      low = middle + 1;
    else
      high = middle;
  }
  return table[0] + low;
}

#endif
