/* How a host-API generator fills an array, in C that is also OpenCL C.
 *
 * A generator is a ring of lanes, and lane k is the device API's subsequence k. They take turns at
 * a draw, which gives a few neighbouring values of the output. The number of lanes and the width of
 * a draw are cuRAND's, because they decide the order of its results. MTGP32 and the Sobol
 * generators are in words.h. */
#ifndef CUDASHIM_LIBS_RAND_LANES_H
#define CUDASHIM_LIBS_RAND_LANES_H

#ifndef __OPENCL_VERSION__
#include <cudashim/random/engines.h>
#endif

typedef enum { CS_XORWOW, CS_MRG, CS_PHILOX, CS_MTGP, CS_SOBOL32, CS_SOBOL64 } cs_engine;

/* The doubles come last. */
typedef enum {
  CS_WORDS,
  CS_DISCRETE,
  CS_UNIFORM,
  CS_NORMAL,
  CS_LOG_NORMAL,
  CS_UNIFORM_DOUBLE,
  CS_NORMAL_DOUBLE,
  CS_LOG_NORMAL_DOUBLE
} cs_distribution;

/* XORWOW's counter and five words, MRG32k3a's two triples, or Philox's counter and key. */
typedef struct {
  unsigned words[6];
} cs_lane;

typedef struct {
  cudashim_u64 count;         /* values to write */
  cudashim_u64 parameters[2]; /* the bits of the mean and the deviation, in the output's type */
  unsigned lanes;
  unsigned next;  /* the lane whose turn it is */
  unsigned spent; /* values of its draw that an earlier call took */
  unsigned unused;
  cudashim_u64 first; /* for words.h: the place in the sequence of the first value */
} cs_fill;

typedef union {
  cudashim_u64 bits;
  float single;
#if __CUDASHIM_RANDOM_DOUBLES
  double wide;
#endif
} cs_parameter;

__CUDASHIM_RANDOM int cs_is_normal(cs_distribution kind) {
  return kind > CS_UNIFORM && kind != CS_UNIFORM_DOUBLE;
}

__CUDASHIM_RANDOM unsigned cs_draw_width(cs_engine engine, cs_distribution kind) {
  return engine == CS_PHILOX ? 4 : engine < CS_MTGP && cs_is_normal(kind) ? 2 : 1;
}

/* `count` is a multiple of 4 for Philox. MRG32k3a's numbers are left unstretched. */
__CUDASHIM_RANDOM void cs_advance(cs_engine engine, cs_lane *lane, unsigned *out, unsigned count) {
  for (unsigned i = 0; i < count; i++) {
    if (engine == CS_XORWOW) {
      out[i] = cudashim_xorwow(lane->words, lane->words + 1);
    } else if (engine == CS_MRG) {
      out[i] = cudashim_mrg(lane->words, lane->words + 3);
    } else if (i % 4 == 0) {
      cudashim_philox(out + i, lane->words, lane->words + 4);
      cudashim_philox_add(lane->words, 1, 0);
    }
  }
}

/* A draw's values, as whichever type the distribution has. */
typedef union {
  unsigned words[4];
  float singles[4];
#if __CUDASHIM_RANDOM_DOUBLES
  double doubles[4];
#endif
} cs_draw;

__CUDASHIM_RANDOM void cs_draw_singles(cs_engine engine, cs_distribution kind, cs_lane *lane,
                                       const cs_fill *fill, cs_draw *draw) {
  const unsigned width = cs_draw_width(engine, kind);
  unsigned words[4] = {0};
  cs_advance(engine, lane, words, width);
  for (unsigned i = 0; i < width; i++) {
    float unit = cudashim_unit(words[i]);
#if __CUDASHIM_RANDOM_DOUBLES
    if (engine == CS_MRG) {
      unit = (float)cudashim_mrg_unit(words[i]);
      words[i] = cudashim_mrg_word(words[i]);
    }
#endif
    if (kind < CS_UNIFORM)
      draw->words[i] = words[i];
    else
      draw->singles[i] = unit;
  }
  const cs_parameter mean = {fill->parameters[0]}, deviation = {fill->parameters[1]};
  for (unsigned i = 0; i < width && cs_is_normal(kind); i++) {
    if (i % 2 == 0)
      cudashim_normals(draw->singles + i, draw->singles[i], draw->singles[i + 1]);
    float value = mean.single + deviation.single * draw->singles[i];
    draw->singles[i] = kind == CS_LOG_NORMAL ? __CUDASHIM_RANDOM_FLOAT(exp)(value) : value;
  }
}

#if __CUDASHIM_RANDOM_DOUBLES
__CUDASHIM_RANDOM void cs_draw_doubles(cs_engine engine, cs_distribution kind, cs_lane *lane,
                                       const cs_fill *fill, cs_draw *draw) {
  const unsigned width = cs_draw_width(engine, kind);
  unsigned words[8] = {0};
  cs_advance(engine, lane, words, engine == CS_MRG ? width : 2 * width);
  for (unsigned i = 0; i < width; i++)
    draw->doubles[i] = engine == CS_MRG ? cudashim_mrg_unit(words[i])
                                        : cudashim_unit_double(words[2 * i], words[2 * i + 1]);
  const cs_parameter mean = {fill->parameters[0]}, deviation = {fill->parameters[1]};
  for (unsigned i = 0; i < width && cs_is_normal(kind); i++) {
    if (i % 2 == 0)
      cudashim_normals_double(draw->doubles + i, draw->doubles[i], draw->doubles[i + 1]);
    double value = mean.wide + deviation.wide * draw->doubles[i];
    draw->doubles[i] = kind == CS_LOG_NORMAL_DOUBLE ? exp(value) : value;
  }
}
#endif

/* Makes draw number `turn` of the call. A lane moves on only if the call reaches the draw's end.
 * `inside` promises that the whole draw is within the array. */
__CUDASHIM_RANDOM void cs_take_turn(cs_engine engine, cs_distribution kind, cs_lane *lane,
                                    const cs_fill *fill, cudashim_u64 turn, int inside,
                                    __CUDASHIM_RANDOM_GLOBAL const unsigned *table,
                                    __CUDASHIM_RANDOM_GLOBAL void *out) {
  const unsigned width = cs_draw_width(engine, kind);
  cs_lane moved = *lane;
  cs_draw draw = {{0}};
  if (kind < CS_UNIFORM_DOUBLE)
    cs_draw_singles(engine, kind, &moved, fill, &draw);
#if __CUDASHIM_RANDOM_DOUBLES
  else
    cs_draw_doubles(engine, kind, &moved, fill, &draw);
#endif
  for (unsigned i = 0; i < width; i++) {
    /* Before the array's start, this wraps to beyond its end. */
    cudashim_u64 at = turn * width + i - fill->spent;
    if (!inside && at >= fill->count)
      continue;
    if (kind < CS_UNIFORM)
      ((__CUDASHIM_RANDOM_GLOBAL unsigned *)out)[at] =
          kind == CS_DISCRETE ? cudashim_discrete(table, draw.words[i]) : draw.words[i];
    else if (kind < CS_UNIFORM_DOUBLE)
      ((__CUDASHIM_RANDOM_GLOBAL float *)out)[at] = draw.singles[i];
#if __CUDASHIM_RANDOM_DOUBLES
    else
      ((__CUDASHIM_RANDOM_GLOBAL double *)out)[at] = draw.doubles[i];
#endif
    if (i == width - 1)
      *lane = moved;
  }
}

__CUDASHIM_RANDOM cudashim_u64 cs_turns(cs_engine engine, cs_distribution kind,
                                        const cs_fill *fill) {
  const unsigned width = cs_draw_width(engine, kind);
  return (fill->spent + fill->count + width - 1) / width;
}

#endif
