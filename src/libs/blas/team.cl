/* What the factorisations are written in. A team of TEAM work-items does all the steps of one
 * matrix. It is a work-group, or else one work-item, which needs no barriers: that suits a CPU, and
 * tiny matrices anywhere. With STAGED, the team works on a copy in local memory. */
#if TEAM

#define TEAM_OPERANDS OPERANDS, __global int *info, __local number *stage

#if TEAM == 1
#define ME 0
#define MEET()
#define FOR_EACH_MATRIX(batch) FOR_EACH(batch, job.batches, 0)
#else
#define ME ((int)get_local_id(0))
#define MEET() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define FOR_EACH_MATRIX(batch)                                                                     \
  for (long batch = get_group_id(0); batch < job.batches; batch += get_num_groups(0))
#endif

#define SHARE(index, first, end) for (int index = (first) + ME; index < (end); index += TEAM)

#if STAGED
#define SPACE __local
typedef int stride;
#else
#define SPACE __global
typedef long stride;
#endif

typedef struct {
  SPACE number *corner;
  stride down, across;
  bool conjugated; /* when read through `element` */
} grid;

#define AT(g, i, j) (g).corner[(i) * (g).down + (j) * (g).across]

CS_FUNCTION number element(grid g, int i, int j) {
  return g.conjugated ? conjugate(AT(g, i, j)) : AT(g, i, j);
}

CS_FUNCTION grid from(grid g, int i, int j) {
  g.corner = &AT(g, i, j);
  return g;
}

CS_FUNCTION grid flipped(grid g) { return (grid){g.corner, g.across, g.down, g.conjugated}; }

CS_FUNCTION __global number *corner_of(const cs_view *v, __global void *data, long batch) {
  if (v->flags & CS_POINTERS)
    data = (__global void *)((__global const ulong *)data)[batch];
  return (__global number *)data + place(v, v->first_row, v->first_column, batch);
}

/* A column is an odd number of elements long in local memory, to spread a row over the banks. */
CS_FUNCTION grid open_grid(const cs_view *v, __global void *data, long batch, int m, int n,
                           __local number *stage) {
  __global number *home = corner_of(v, data, batch);
#if STAGED
  const grid g = {stage, 1, m | 1, false};
#pragma unroll 4
  SHARE(at, 0, m * n) {
    AT(g, at % m, at / m) = home[at % m * v->row_step + at / m * v->column_step];
  }
  MEET();
  return g;
#else
  return (grid){home, v->row_step, v->column_step, v->flags & CS_CONJUGATED};
#endif
}

/* Writes back only what the view stores. */
CS_FUNCTION void close_grid(grid g, const cs_view *v, __global void *data, long batch, int m,
                            int n) {
#if STAGED
  __global number *home = corner_of(v, data, batch);
  SHARE(at, 0, m * n) {
    if (is_stored(v, at % m, at / m))
      home[at % m * v->row_step + at / m * v->column_step] = AT(g, at % m, at / m);
  }
  MEET();
#endif
}

/* y -= factor x on every `step`th element of two columns. The compiler cannot know that they are
 * apart, so the loads are put first for it: a GPU then waits for several at once. */
CS_FUNCTION void subtract_multiple(grid y, grid x, number factor, int i, int end, int step) {
  enum { RUN = CS_CPU ? 1 : STAGED ? 4 : 8 };
  for (; i + (RUN - 1) * step < end; i += RUN * step) {
    number rest[RUN];
    for (int k = 0; k < RUN; k++)
      rest[k] = AT(y, i + k * step, 0) - times(element(x, i + k * step, 0), factor);
    for (int k = 0; k < RUN; k++)
      AT(y, i + k * step, 0) = rest[k];
  }
  for (; i < end; i += step)
    AT(y, i, 0) -= times(element(x, i, 0), factor);
}

/* C -= x y for a column x and a row y, on all of C or on its lower triangle. A CPU goes down the
 * columns. On a GPU each work-item keeps to a row, and its neighbours go down the column. */
CS_FUNCTION void subtract_product(grid c, int m, int n, grid x, grid y, bool lower) {
#if TEAM == 1
  for (int j = 0; j < n; j++)
    subtract_multiple(from(c, 0, j), x, element(y, 0, j), lower ? j : 0, m, 1);
#else
  const int shift = min(32 - (int)clz(max(m, 1) - 1), 31 - (int)clz(TEAM));
  const int lanes = 1 << shift, gangs = TEAM >> shift;
  for (int i = ME & (lanes - 1); i < m; i += lanes)
    subtract_multiple(flipped(from(c, i, 0)), flipped(y), element(x, i, 0), ME >> shift,
                      lower ? i + 1 : n, gangs);
#endif
}

typedef struct {
  real size;
  int row;
} candidate;

enum { FAN = TEAM > 64 ? 16 : 8 };

/* Where a team's members leave their parts of a reduction. */
typedef struct {
  number terms[TEAM];
  candidate candidates[TEAM + FAN];
} board;

CS_FUNCTION candidate better(candidate p, candidate q) {
  return q.size > p.size || (q.size == p.size && q.row < p.row) ? q : p;
}

CS_FUNCTION candidate best_of_team(candidate best, __local board *shared) {
#if TEAM > 1
  shared->candidates[ME] = best;
  MEET();
  if (ME < FAN) {
    for (int i = FAN; i < TEAM; i += FAN)
      best = better(best, shared->candidates[i + ME]);
    shared->candidates[TEAM + ME] = best;
  }
  MEET();
  for (int i = 0; i < FAN; i++)
    best = better(best, shared->candidates[TEAM + i]);
#endif
  return best;
}

/* The first of a column's largest elements, by modulus or by the sum of the parts. */
CS_FUNCTION candidate largest(grid x, int m, bool by_modulus, __local board *shared) {
  candidate best = {-1, 0};
  SHARE(i, 0, m) {
    const real2 z = fabs(parts(AT(x, i, 0)));
    best = better(best, (candidate){COMPLEX && by_modulus ? hypot(z.x, z.y) : z.x + z.y, i});
  }
  return best_of_team(best, shared);
}

/* The sum over each run of `shares` neighbours, which all get the same bits. */
CS_FUNCTION number total(number term, int shares, __local board *shared) {
#if TEAM > 1
  shared->terms[ME] = term;
  MEET();
  term = from_parts(0, 0);
  for (int i = 0; i < shares; i++)
    term += shared->terms[(ME & -shares) + i];
  MEET();
#endif
  return term;
}

/* LAPACK's `info` is the first step that failed, counted from 1. A matrix's earlier panels have
 * already had their say. */
CS_FUNCTION void report(__global int *info, long batch, int first_step, int failed) {
  if (info && ME == 0 && (first_step == 0 || info[batch] == 0))
    info[batch] = failed ? first_step + failed : 0;
}

#endif
