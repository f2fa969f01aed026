/* Large products, C = alpha A B + beta C. A work-group makes a tile of TILE_M x TILE_N, from slices
 * of A and B that are TILE_K deep and pass through local memory.
 *
 * A and B are treated alike: a line is a row of A or a column of B. A_ALONG and B_ALONG say whether
 * neighbours in memory lie along a line, or across the lines. C's columns have no gaps. If job.mode
 * is not 0, the batch is one product that was cut along its depth, and that is the whole depth. */
#ifdef TILE_M

typedef struct {
  int i, j;
} tile_corner;

/* Work-groups that run together take a squarish part of C, so that they share more in the cache. */
CS_FUNCTION tile_corner corner_of_tile(int m, int n) {
  enum { BAND = 8 };
  const uint down = (m - 1) / TILE_M + 1, across = (n - 1) / TILE_N + 1, tile = get_group_id(0);
  const uint first = tile / (BAND * across) * BAND, rest = tile % (BAND * across);
  const uint height = min(down - first, (uint)BAND);
  return (tile_corner){(first + rest % height) * TILE_M, rest / height * TILE_N};
}

CS_FUNCTION long window_place(const cs_view *v, long i, long j, long batch) {
  return v->origin + (i + v->first_row) * v->row_step + (j + v->first_column) * v->column_step +
         batch * v->batch_step;
}

CS_FUNCTION int depth_of(const cs_job *job, long batch) {
  return job->mode ? min(job->k, job->mode - (int)batch * job->k) : job->k;
}

/* A work-item sums OWN_M x OWN_N elements, in squares of four. */
#ifdef WANT_multiply_tiled
#define DOWN (TILE_M / OWN_M)
#define ACROSS (TILE_N / OWN_N)
#define ITEMS (DOWN * ACROSS)
/* The gap spreads a slice that is stored line by line over the banks. */
#define PITCH(lines, along) ((lines) / 4 + (along))
#define QUADS(lines) ((lines) * TILE_K / 4 / ITEMS)
#define EACH(index, count) _Pragma("unroll") for (int index = 0; index < (count); index++)

#if !COMPLEX
typedef real4 quad_vector;
#elif WIDE
typedef double8 quad_vector;
#else
typedef float8 quad_vector;
#endif

typedef union {
  quad_vector whole;
  number at[4];
} quad;

/* The quads of a slice that one work-item carries. They are the same distance apart in memory. */
typedef struct {
  __global const number *next;
  long ld;
  int near, far; /* its first quad's place in the slice, with and against the order of memory */
  int rows;      /* from one of its quads to the next, against that order */
  int lines;     /* that the matrix has left, from the tile's first */
  bool along, whole, conjugated;
} carrier;

CS_FUNCTION carrier carry(__global const number *first, long ld, int lines, int tile, bool along,
                          int flags) {
  const int width = (along ? TILE_K : tile) / 4;
  const int near = get_local_id(0) % width * 4, far = get_local_id(0) / width;
  const bool whole = lines >= tile && ld % 4 == 0 && (ulong)first % sizeof(quad) == 0;
  return (carrier){
      first + far * ld + near,         ld, near, far, ITEMS / width, lines, along, whole,
      COMPLEX && flags & CS_CONJUGATED};
}

CS_FUNCTION void fetch(carrier *from, quad *held, int count, int depth) {
  if (from->whole && depth >= TILE_K) {
    EACH(q, count) {
      held[q].whole = *(__global const quad_vector *)(from->next + q * from->rows * from->ld);
    }
  } else {
    const int near = (from->along ? depth : from->lines) - from->near;
    const int far = (from->along ? from->lines : depth) - from->far;
    EACH(q, count) EACH(e, 4) {
      held[q].at[e] = e < near && q * from->rows < far ? from->next[q * from->rows * from->ld + e]
                                                       : from_parts(0, 0);
    }
  }
  from->next += from->along ? TILE_K : TILE_K * from->ld;
}

CS_FUNCTION void lay(const carrier *from, quad *held, int count, __local quad_vector *slice,
                     int pitch) {
  EACH(q, count) {
    const int far = from->far + q * from->rows;
    EACH(e, 4) {
      if (from->conjugated)
        held[q].at[e] = conjugate(held[q].at[e]);
      if (from->along)
        ((__local number *)slice)[(from->near + e) * pitch * 4 + far] = held[q].at[e];
    }
    if (!from->along)
      slice[far * pitch + from->near / 4] = held[q].whole;
  }
}

CS_FUNCTION number add_product(number sum, number x, number y) {
#if COMPLEX
  return sum + x.x * y + x.y * (real2)(-y.y, y.x);
#else
  return sum + x * y;
#endif
}

/* All of C is read before any is written, so that the loads do not wait for each other. */
CS_FUNCTION void finish_tile(const cs_job *job, __global number *c, tile_corner tile, int i, int j,
                             quad sums[OWN_N][OWN_M / 4], number beta) {
  const cs_view *v = &job->c;
  const long top = (long)v->first_row + tile.i, left = (long)v->first_column + tile.j;
  const bool whole = job->m - tile.i >= TILE_M && job->n - tile.j >= TILE_N &&
                     in_band(v, top + TILE_M - 1, left) && in_band(v, top, left + TILE_N - 1) &&
                     !(v->flags & CS_HERMITIAN) && v->column_step % 4 == 0 &&
                     (ulong)c % sizeof(quad) == 0;
#define COLUMN(y) (j + (y) / 4 * 4 * ACROSS + (y) % 4)
#define ROW(x, e) (i + (x) * 4 * DOWN + (e))
#define HOME(y, x) (c + COLUMN(y) * v->column_step + ROW(x, 0))
  if (whole) {
    if (!is_zero(beta))
      EACH(y, OWN_N) EACH(x, OWN_M / 4) {
        const quad old = {*(__global quad_vector *)HOME(y, x)};
        EACH(e, 4) { sums[y][x].at[e] += scaled(beta, old.at[e]); }
      }
    EACH(y, OWN_N) EACH(x, OWN_M / 4) { *(__global quad_vector *)HOME(y, x) = sums[y][x].whole; }
    return;
  }
  /* The range of row minus column that is stored, within the tile. */
  const int least = (int)clamp(left - top - v->above, -(long)TILE_N, (long)TILE_M);
  const int most = (int)clamp(left - top + v->below, -(long)TILE_N, (long)TILE_M);
#define STORED(y, x, e)                                                                            \
  ((ROW(x, e) < job->m - tile.i) & (COLUMN(y) < job->n - tile.j) &                                 \
   (ROW(x, e) - COLUMN(y) >= least) & (ROW(x, e) - COLUMN(y) <= most))
  if (!is_zero(beta))
    EACH(y, OWN_N) EACH(x, OWN_M / 4) EACH(e, 4) {
      sums[y][x].at[e] += scaled(beta, STORED(y, x, e) ? HOME(y, x)[e] : from_parts(0, 0));
    }
  EACH(y, OWN_N) EACH(x, OWN_M / 4) EACH(e, 4) {
    const number z = sums[y][x].at[e];
    const bool is_real = v->flags & CS_HERMITIAN && ROW(x, e) - COLUMN(y) == left - top;
    if (STORED(y, x, e))
      HOME(y, x)[e] = is_real ? from_parts(parts(z).x, 0) : z;
  }
}

__kernel void multiply_tiled(OPERANDS) {
  enum { A_PITCH = PITCH(TILE_M, A_ALONG || CS_CPU), B_PITCH = PITCH(TILE_N, B_ALONG || CS_CPU) };
  __local quad_vector a_slices[2][TILE_K * A_PITCH], b_slices[2][TILE_K * B_PITCH];
  const tile_corner tile = corner_of_tile(job.m, job.n);
  const long batch = get_group_id(1) + get_group_id(2) * get_num_groups(1);
  const long diagonal = (long)job.c.first_row + tile.i - job.c.first_column - tile.j;
  if (batch >= job.batches || diagonal - TILE_N >= job.c.below || -diagonal - TILE_M >= job.c.above)
    return;
  const number alpha = scalar(job.alpha, alpha_data);
  /* A CPU gains too little from a build for each order to repay its seconds. */
  const bool a_along = CS_CPU ? job.a.row_step != 1 : A_ALONG;
  const bool b_along = CS_CPU ? job.b.row_step == 1 : B_ALONG;
  carrier from_a = carry((__global const number *)a + window_place(&job.a, tile.i, 0, batch),
                         a_along ? job.a.row_step : job.a.column_step, job.m - tile.i, TILE_M,
                         a_along, job.a.flags);
  carrier from_b = carry((__global const number *)b + window_place(&job.b, 0, tile.j, batch),
                         b_along ? job.b.column_step : job.b.row_step, job.n - tile.j, TILE_N,
                         b_along, job.b.flags);
  /* Each 32 work-items lie as 8 x 4, so that they read few distinct quads. */
  const int me = get_local_id(0), down = me % 8 + me / 32 % (DOWN / 8) * 8,
            across = me / 8 % 4 + me / 32 / (DOWN / 8) * 4;

  quad sums[OWN_N][OWN_M / 4], a_held[QUADS(TILE_M)], b_held[QUADS(TILE_N)];
  EACH(y, OWN_N) EACH(x, OWN_M / 4) { sums[y][x].whole = 0; }
  int depth = is_zero(alpha) ? 0 : depth_of(&job, batch);
  fetch(&from_a, a_held, QUADS(TILE_M), depth);
  fetch(&from_b, b_held, QUADS(TILE_N), depth);
  for (int side = 0; depth > 0; side ^= 1) {
    lay(&from_a, a_held, QUADS(TILE_M), a_slices[side], A_PITCH);
    lay(&from_b, b_held, QUADS(TILE_N), b_slices[side], B_PITCH);
    depth -= TILE_K;
    fetch(&from_a, a_held, QUADS(TILE_M), depth);
    fetch(&from_b, b_held, QUADS(TILE_N), depth);
    barrier(CLK_LOCAL_MEM_FENCE);
#if !CS_CPU
#pragma unroll
#endif
    for (int k = 0; k < TILE_K; k++) {
      quad column[OWN_M / 4], row[OWN_N / 4];
      EACH(x, OWN_M / 4) { column[x].whole = a_slices[side][k * A_PITCH + x * DOWN + down]; }
      EACH(y, OWN_N / 4) { row[y].whole = b_slices[side][k * B_PITCH + y * ACROSS + across]; }
      EACH(y, OWN_N) EACH(x, OWN_M / 4) EACH(e, 4) {
        sums[y][x].at[e] = add_product(sums[y][x].at[e], column[x].at[e], row[y / 4].at[y % 4]);
      }
    }
  }
  EACH(y, OWN_N) EACH(x, OWN_M / 4) EACH(e, 4) {
    sums[y][x].at[e] = scaled(alpha, sums[y][x].at[e]);
  }
  finish_tile(&job, (__global number *)c + window_place(&job.c, tile.i, tile.j, batch), tile,
              4 * down, 4 * across, sums, scalar(job.beta, beta_data));
}
#endif

#endif

/* C = alpha A + beta C, where A is the sum of job.mode matrices. */
#ifdef WANT_add_batch
__kernel void add_batch(OPERANDS) {
  job = as_built(job);
  const number alpha = scalar(job.alpha, alpha_data), beta = scalar(job.beta, beta_data);
  FOR_EACH(j, job.n, 1) FOR_EACH(i, job.m, 0) {
    if (!is_stored(&job.c, i, j))
      continue;
    number sum = from_parts(0, 0);
#pragma unroll 8
    for (int batch = 0; batch < job.mode; batch++)
      sum += ((__global const number *)a)[batch * job.a.batch_step + j * job.m + i];
    accumulate(&job.c, c, i, j, 0, is_zero(alpha) ? alpha : scaled(alpha, sum), beta);
  }
}
#endif
