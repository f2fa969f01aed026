/* The panels of one large factorisation, which is bound by the latency of their steps. A panel is
 * WIDTH columns of C, and its rows stay in registers. Those can only have constant indices, so each
 * step works on a row's first element and then moves the others up. */
#ifdef WIDTH
#define EACH(index, count) _Pragma("unroll") for (int index = 0; index < (count); index++)
#define ELEMENT(i, j) first[(i) * job.c.row_step + (j) * job.c.column_step]

CS_FUNCTION __global number *first_of(const cs_view *v, __global void *data) {
  return (__global number *)data + place(v, v->first_row, v->first_column, 0);
}

/* Each work-group factorises the square on the diagonal for itself, and with it solves its own rows
 * below. None may write the square while others read it. So that is left to the next launch, whose
 * last work-group does the square before C, of order job.mode. A launch with no rows ends it all.
 */
#ifdef WANT_cholesky_panel
__kernel void cholesky_panel(OPERANDS, __global int *info) {
  __local number columns[2][WIDTH] __attribute__((aligned(16)));
  const bool behind = get_group_id(0) == get_num_groups(0) - 1;
  const int me = get_local_id(0), shift = behind ? job.mode : 0, n = behind ? job.mode : job.n;
  const long i = me < WIDTH ? me : me + (long)get_group_id(0) * (CS_PANEL_ITEMS - WIDTH);
  const bool reads = me < WIDTH ? me < n : !behind && i < job.m;
  const bool writes = reads && behind == (me < WIDTH);
  __global number *first = first_of(&job.c, c) - shift * (job.c.row_step + job.c.column_step);
  number x[WIDTH];
  EACH(j, WIDTH) { x[j] = reads && j < n && j <= i ? ELEMENT(i, j) : from_parts(0, 0); }
  int failed = 0;
#pragma unroll 1
  for (int k = 0; k < n; k++) {
    __local number *column = columns[k % 2];
    if (me < WIDTH)
      column[(me - k) & (WIDTH - 1)] = x[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    const real pivot = parts(column[0]).x, root = sqrt(pivot);
    if (!(pivot > 0) && !failed)
      failed = k + 1;
    if (writes && i >= k)
      ELEMENT(i, k) = i == k ? from_parts(root, 0) : x[0] / root;
    const number factor = x[0] / pivot;
    EACH(j, WIDTH - 1) { x[j] = x[j + 1] - times(factor, conjugate(column[j + 1])); }
  }
  const int top = job.c.first_row - shift;
  if (behind && n && me == 0 && info && (top == 0 || *info == 0))
    *info = failed ? top + failed : 0;
}
#endif

/* In LU and QR one work-group holds the whole panel, ROWS rows to a work-item. A finished element
 * goes to its row's end, so that after WIDTH steps all are back in place. */
#ifdef ROWS
#define ROW(r) (ME + (r) * TEAM)

CS_FUNCTION void read_panel(number x[ROWS][WIDTH], cs_job job, __global const number *first) {
  EACH(r, ROWS) EACH(j, WIDTH) {
    x[r][j] = ROW(r) < job.m && j < job.n ? ELEMENT(ROW(r), j) : from_parts(0, 0);
  }
}

/* Takes `factor` times `row` from all but the first element, whose place at the end `last` takes.
 */
CS_FUNCTION void step_row(number *x, number factor, const number *row, number last) {
  EACH(j, WIDTH - 1) { x[j] = x[j + 1] - times(factor, row[j + 1]); }
  x[WIDTH - 1] = last;
}
#endif

/* As factor_lu, for no more columns than rows. A row keeps its registers and changes its number. */
#ifdef WANT_lu_panel
__kernel void lu_panel(TEAM_OPERANDS) {
  __local board shared;
  __local number chosen[WIDTH] __attribute__((aligned(16)));
  __global number *first = first_of(&job.c, c);
  const int top = job.c.first_row;
  number x[ROWS][WIDTH];
  int places[ROWS], failed = 0;
  read_panel(x, job, first);
  EACH(r, ROWS) { places[r] = ROW(r) < job.m ? ROW(r) : -1; }
#pragma unroll 1
  for (int k = 0; k < WIDTH; k++) {
    candidate best = {-1, k};
    EACH(r, ROWS) {
      const real2 z = fabs(parts(x[r][0]));
      best = places[r] >= k ? better(best, (candidate){z.x + z.y, places[r]}) : best;
    }
    const int winner = best_of_team(best, &shared).row;
    EACH(r, ROWS) {
      if (places[r] == winner)
        EACH(j, WIDTH) { chosen[j] = j < job.n - k ? x[r][j] : from_parts(0, 0); }
      places[r] = places[r] == winner ? k : places[r] == k ? winner : places[r];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    number row[WIDTH];
    EACH(j, WIDTH) { row[j] = k < job.n ? chosen[j] : from_parts(0, 0); }
    if (k < job.n && ME == 0)
      ((__global int *)b)[top + k] = top + winner + 1;
    if (k < job.n && is_zero(row[0]) && !failed)
      failed = k + 1;
    EACH(r, ROWS) {
      const bool below = places[r] > k && !is_zero(row[0]);
      const number factor = below ? over(x[r][0], row[0]) : from_parts(0, 0);
      step_row(x[r], factor, row, below ? factor : x[r][0]);
    }
  }
  EACH(r, ROWS) EACH(j, WIDTH) {
    if (places[r] >= 0 && j < job.n)
      ELEMENT(places[r], j) = x[r][j];
  }
  report(info, 0, top, failed);
}
#endif

/* As factor_qr, for no more columns than rows. One reduction gives the column's length and its
 * products with all the others. */
#ifdef WANT_qr_panel
__kernel void qr_panel(TEAM_OPERANDS) {
  enum { SHARES = TEAM / WIDTH, PITCH = TEAM / 2 + SHARES % 32 };
  __local board shared;
  __local number terms[WIDTH * PITCH], heads[WIDTH], sums[WIDTH];
  __global number *first = first_of(&job.c, c);
  number x[ROWS][WIDTH];
  read_panel(x, job, first);
#pragma unroll 1
  for (int k = 0; k < WIDTH; k++) {
    real most = 0;
    EACH(r, ROWS) {
      const real2 z = fabs(parts(x[r][0]));
      most = ROW(r) > k ? fmax(most, fmax(z.x, z.y)) : most;
    }
    const real below = best_of_team((candidate){most, 0}, &shared).size;
    /* A power of two scales exactly, and its reciprocal is in range. */
    const int exponent = clamp(ilogb(below), WIDE ? -1000 : -120, WIDE ? 1000 : 120);
    const real scale = ldexp((real)1, exponent), inverse = ldexp((real)1, -exponent);
    number row[WIDTH];
    EACH(j, WIDTH) { row[j] = from_parts(0, 0); }
    EACH(r, ROWS) {
      const number z = ROW(r) > k ? x[r][0] * inverse : from_parts(0, 0);
      EACH(j, WIDTH) { row[j] += times(conjugate(z), j ? x[r][j] : z); }
    }
    if (ME == k)
      EACH(j, WIDTH) { heads[j] = x[0][j]; }
    if (ME >= TEAM / 2)
      EACH(j, WIDTH) { terms[j * PITCH + ME - TEAM / 2] = row[j]; }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ME < TEAM / 2)
      EACH(j, WIDTH) { terms[j * PITCH + ME] += row[j]; }
    barrier(CLK_LOCAL_MEM_FENCE);
    number sum = from_parts(0, 0);
    EACH(t, WIDTH / 2) { sum += terms[ME / SHARES * PITCH + t * SHARES + ME % SHARES]; }
    shared.terms[ME] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ME < WIDTH) {
      sum = from_parts(0, 0);
      EACH(t, SHARES) { sum += shared.terms[ME * SHARES + (t + ME) % SHARES]; }
      sums[ME] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const number head = heads[0];
    const real tail = scale * sqrt(parts(sums[0]).x);
    const real length = hypot(COMPLEX ? hypot(parts(head).x, parts(head).y) : parts(head).x, tail);
    const real diagonal = -copysign(length, parts(head).x);
    const number step = head - from_parts(diagonal, 0);
    const bool needed = k < job.n && (tail != 0 || parts(head).y != 0);
    const number tau = needed ? -step / diagonal : from_parts(0, 0);
    const number ratio = over(from_parts(scale, 0), step);
    if (k < job.n && ME == 0)
      first_of(&job.b, b)[k] = tau;
    EACH(j, WIDTH) {
      row[j] = needed && j < job.n - k
                   ? times(conjugate(tau), heads[j] + times(conjugate(ratio), sums[j]))
                   : from_parts(0, 0);
    }
    EACH(r, ROWS) {
      const number v = ROW(r) > k ? times(x[r][0] * inverse, ratio) : from_parts(1, 0);
      const bool changes = needed && ROW(r) >= k;
      step_row(x[r], changes ? v : from_parts(0, 0), row,
               !changes      ? x[r][0]
               : ROW(r) == k ? from_parts(diagonal, 0)
                             : v);
    }
  }
  EACH(r, ROWS) EACH(j, WIDTH) {
    if (ROW(r) < job.m && j < job.n)
      ELEMENT(ROW(r), j) = x[r][j];
  }
}
#endif

#endif

/* As apply_pivots, for one large matrix. The exchanges are taken in runs. Each work-item traces one
 * row that a run touches back to where its values come from, so that all of them move at once. */
#ifdef WANT_move_rows
__kernel void move_rows(OPERANDS) {
  enum { RUN = CS_THREADS / 2 };
  __local int2 pairs[RUN];
  const int me = get_local_id(0), top = job.c.first_row;
  const long left = get_group_id(0) * CS_MOVED_COLUMNS;
  __global number *first = (__global number *)c + place(&job.c, top, job.c.first_column + left, 0);
  for (int done = 0; done < job.m; done += RUN) {
    const int count = min((int)RUN, job.m - done);
    if (me < count) {
      const int k = job.mode == CS_FORWARD ? done + me : job.m - 1 - done - me;
      const int pivot = ((__global const int *)b)[top + k];
      pairs[me] = (int2)(k, pivot > 0 && pivot <= job.c.order ? pivot - 1 - top : k);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const int to = me / 2 >= count ? INT_MIN : me % 2 ? pairs[me / 2].y : pairs[me / 2].x;
    int source = to;
#pragma unroll 8
    for (int step = count - 1; step >= 0; step--) {
      const int2 pair = pairs[step];
      source = source == pair.x ? pair.y : source == pair.y ? pair.x : source;
    }
    const long columns = source == to ? 0 : job.n - left;
    number kept[CS_MOVED_COLUMNS];
#pragma unroll
    for (int j = 0; j < CS_MOVED_COLUMNS; j++)
      if (j < columns)
        kept[j] = first[source * job.c.row_step + j * job.c.column_step];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#pragma unroll
    for (int j = 0; j < CS_MOVED_COLUMNS; j++)
      if (j < columns)
        first[to * job.c.row_step + j * job.c.column_step] = kept[j];
  }
}
#endif
