/* Transforms real rows whose length is a power of two, in one pass over memory. A row is taken as
 * POINTS complex numbers, whose spectrum is then untangled into that of the real one. Rows never
 * mix, so they share neither rounding errors nor NaNs.
 *
 * The transform is Stockham's. Each work-item keeps CS_OWN_POINTS, evenly spread over the row, and
 * they are exchanged through local memory after each pass. An inverse is the conjugate of the
 * forward transform of the conjugate. layout.h describes the table of roots. */
#ifdef POINTS
#define JOIN(a, b) a##b
#define PAIR_OF(type) JOIN(type, 2)
typedef PAIR_OF(REAL) point;

#define OWN CS_OWN_POINTS
#define ITEMS (POINTS / OWN)
#define SPREAD(i) ((i) + (i) / OWN)
#define EACH(index, count) _Pragma("unroll") for (int index = 0; index < (count); index++)

CS_FUNCTION point times(point a, point b) {
  return (point)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

CS_FUNCTION point conjugate(point z) { return (point)(z.x, -z.y); }

/* Turns it clockwise by so many sixteenths, below 8. */
CS_FUNCTION point turned(point z, int sixteenths) {
  const REAL near = (REAL)0.92387953251128676, far = (REAL)0.38268343236508977;
  const REAL middle = (REAL)0.70710678118654752;
  if (sixteenths >= 4)
    z = (point)(z.y, -z.x);
  return sixteenths % 4 == 0 ? z
         : sixteenths % 4 == 2
             ? (point)(z.x + z.y, z.y - z.x) * middle
             : times(z, sixteenths % 4 == 1 ? (point)(near, -far) : (point)(far, -near));
}

CS_FUNCTION int reversed(int i, int radix) {
  return ((i & 1) << 3 | (i & 2) << 1 | (i & 4) >> 1 | (i & 8) >> 3) / (16 / radix);
}

/* Joins `radix` transforms of `done` points each, and leaves the results in `row`. */
CS_FUNCTION void pass(point *x, int radix, int done, int me, __global const point *roots,
                      __local point *row) {
  const int each = OWN / radix;
  EACH(b, each) {
    const int j = me + b * ITEMS, k = j % done;
    point y[OWN];
    EACH(q, radix) {
      y[q] = x[b + q * each];
      if (q > 0 && done > 1)
        y[q] = times(y[q], roots[done * (radix + q) + k]);
    }
    EACH(level, 4) EACH(q, radix) {
      const int span = 8 >> level;
      if (span < radix && !(q & span)) {
        const point difference = y[q] - y[q + span];
        y[q] += y[q + span];
        y[q + span] = turned(difference, q % span << level);
      }
    }
    EACH(q, radix) { row[SPREAD((j - k) * radix + k + q * done)] = y[reversed(q, radix)]; }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

CS_FUNCTION void take(point *x, int me, __local const point *row) {
  EACH(s, OWN) { x[s] = row[SPREAD(me + s * ITEMS)]; }
}

/* Twice a bin of the real signal, from that bin of the complex one and its mirror image. The same
 * takes the conjugates of the real signal's bins back. */
CS_FUNCTION point untangled(point z, point mirrored, point root) {
  const point odd = times(z - conjugate(mirrored), root);
  return z + conjugate(mirrored) + (point)(odd.y, -odd.x);
}

/* The steps between rows are in points. */
__kernel void real_rows(__global const point *in, long in_step, __global point *out, long out_step,
                        long count, __global const point *roots) {
  __local point rows[ROWS][SPREAD(POINTS)];
  const int me = get_local_id(0) % ITEMS;
  const long number = get_global_id(0) / ITEMS;
  const bool exists = number < count;
  __local point *row = rows[get_local_id(0) / ITEMS];
  in += exists ? number * in_step : 0, out += number * out_step;
  point x[OWN];
  EACH(s, OWN) {
    const int k = me + s * ITEMS;
    x[s] = exists ? in[k] : 0;
    if (INVERSE) {
      point mirrored = exists ? in[POINTS - k] : 0;
      if (k == 0)
        x[s].y = mirrored.y = 0;
      x[s] = untangled(conjugate(x[s]), conjugate(mirrored), roots[2 * POINTS + k]);
    }
  }
  EACH(level, 3) {
    const int done = 1 << 4 * level;
    if (done < POINTS) {
      if (level > 0)
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
      pass(x, POINTS / done < OWN ? POINTS / done : OWN, done, me, roots, row);
      take(x, me, row);
    }
  }
  if (!exists)
    return;
  EACH(s, OWN) {
    const int k = me + s * ITEMS;
    out[k] = INVERSE ? conjugate(x[s])
                     : untangled(x[s], row[SPREAD((POINTS - k) % POINTS)], roots[2 * POINTS + k]) *
                           (REAL)0.5;
  }
  if (!INVERSE && me == 0)
    out[POINTS] = (point)(x[0].x - x[0].y, 0);
}
#endif
