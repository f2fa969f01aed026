/* LAPACK's unblocked algorithms, for a batch of matrices or for one panel of a large matrix. Each
 * kernel changes C, which is m x n. Where C's columns are independent, the grid's second axis
 * divides them. */
#if TEAM

#define FOR_EACH_STRIP(first)                                                                      \
  for (long first = get_group_id(1) * CS_STRIP; first < job.n;                                     \
       first += get_num_groups(1) * CS_STRIP)

CS_FUNCTION void swap_rows(grid c, int i, int other, int j) {
  const number kept = AT(c, i, j);
  AT(c, i, j) = AT(c, other, j);
  AT(c, other, j) = kept;
}

/* C = P L U. B, unless it is null, takes the pivots, which count the whole matrix's rows from 1.
 * Without pivots, it stops at a zero. */
#ifdef WANT_factor_lu
__kernel void factor_lu(TEAM_OPERANDS) {
  __local board shared;
  const int m = job.m, n = job.n, top = job.c.first_row;
  FOR_EACH_MATRIX(batch) {
    const grid g = open_grid(&job.c, c, batch, m, n, stage);
    int failed = 0;
    for (int k = 0; k < min(m, n) && (b || !failed); k++) {
      const int row =
          k + largest(from(g, k, k), b ? m - k : 1, job.mode == CS_BY_MODULUS, &shared).row;
      if (b && ME == 0)
        ((__global int *)b)[batch * job.b.batch_step + top + k] = top + row + 1;
      SHARE(j, 0, row == k ? 0 : n) { swap_rows(g, k, row, j); }
      MEET();
      const number pivot = AT(g, k, k);
      if (is_zero(pivot) && !failed)
        failed = k + 1;
      SHARE(i, k + 1, is_zero(pivot) ? 0 : m) { AT(g, i, k) = over(AT(g, i, k), pivot); }
      MEET();
      subtract_product(from(g, k + 1, k + 1), is_zero(pivot) ? 0 : m - k - 1, n - k - 1,
                       from(g, k + 1, k), from(g, k, k + 1), false);
      MEET();
    }
    close_grid(g, &job.c, c, batch, m, n);
    report(info, batch, top, failed);
  }
}
#endif

/* C = L L^H, on the lower triangle. As in cuSOLVER, a pivot that is not positive spoils the rest.
 */
#ifdef WANT_factor_cholesky
__kernel void factor_cholesky(TEAM_OPERANDS) {
  const int n = job.n;
  FOR_EACH_MATRIX(batch) {
    const grid g = open_grid(&job.c, c, batch, n, n, stage);
    int failed = 0;
    for (int k = 0; k < n; k++) {
      const real pivot = parts(AT(g, k, k)).x, root = sqrt(pivot);
      if (!(pivot > 0) && !failed)
        failed = k + 1;
      MEET();
      SHARE(i, k, n) { AT(g, i, k) = i == k ? from_parts(root, 0) : AT(g, i, k) / root; }
      MEET();
      const grid column = from(g, k + 1, k), row = {column.corner, g.across, g.down, true};
      subtract_product(from(g, k + 1, k + 1), n - k - 1, n - k - 1, column, row, true);
      MEET();
    }
    close_grid(g, &job.c, c, batch, n, n);
    report(info, batch, job.c.first_row, failed);
  }
}
#endif

/* C -= tau v v^H C, where v starts with a 1 that is not stored. */
CS_FUNCTION void reflect(grid c, int m, int n, grid v, number tau, __local board *shared) {
  int shares = 1;
  while (shares < TEAM && shares * shares < m && (shares < 8 || 2 * shares * n <= TEAM))
    shares *= 2;
  for (int first = 0; first < n; first += TEAM / shares) {
    const int j = first + ME / shares, end = j < n && !is_zero(tau) ? m : 0;
    const int share = ME % shares, start = share ? share : shares;
    const bool has_head = share == 0 && end > 0;
    number sum = has_head ? AT(c, 0, j) : from_parts(0, 0);
#pragma unroll 8
    for (int i = start; i < end; i += shares)
      sum += times(conjugate(element(v, i, 0)), AT(c, i, j));
    sum = times(tau, total(sum, shares, shared));
    if (has_head)
      AT(c, 0, j) -= sum;
    subtract_multiple(from(c, 0, j), v, sum, start, end, shares);
  }
  MEET();
}

/* Turns a column into R's element and Householder's vector below it, and returns their tau. */
CS_FUNCTION number make_reflector(grid x, int m, __local board *shared) {
  const number head = AT(x, 0, 0);
  const real below = largest(from(x, 1, 0), m - 1, false, shared).size;
  const real scale = fmax(below, fmax(fabs(parts(head).x), fabs(parts(head).y)));
  number squares = from_parts(0, 0);
  SHARE(i, 0, scale > 0 ? m : 0) {
    const number z = AT(x, i, 0) / scale;
    squares += times(conjugate(z), z);
  }
  const real length = scale * sqrt(parts(total(squares, TEAM, shared)).x);
  const real diagonal = -copysign(length, parts(head).x);
  const number step = head - from_parts(diagonal, 0);
  const bool needed = below > 0 || parts(head).y != 0;
  SHARE(i, 0, needed ? m : 0) {
    AT(x, i, 0) = i ? over(AT(x, i, 0), step) : from_parts(diagonal, 0);
  }
  MEET();
  return needed ? -step / diagonal : from_parts(0, 0);
}

/* C = Q R. B takes the reflectors' factors, and `info` the first zero on R's diagonal. */
#ifdef WANT_factor_qr
__kernel void factor_qr(TEAM_OPERANDS) {
  __local board shared;
  const int m = job.m, n = job.n;
  FOR_EACH_MATRIX(batch) {
    const grid g = open_grid(&job.c, c, batch, m, n, stage);
    int failed = 0;
    for (int k = 0; k < min(m, n); k++) {
      const number tau = make_reflector(from(g, k, k), m - k, &shared);
      if (!failed && is_zero(AT(g, k, k)))
        failed = k + 1;
      if (ME == 0)
        corner_of(&job.b, b, batch)[k] = tau;
      reflect(from(g, k, k + 1), m - k, n - k - 1, from(g, k, k), conjugate(tau), &shared);
    }
    close_grid(g, &job.c, c, batch, m, n);
    report(info, batch, 0, failed);
  }
}
#endif

/* C = Q^H C going forward, or Q C going backward, for the k reflectors in A and B. */
#ifdef WANT_apply_reflectors
__kernel void apply_reflectors(TEAM_OPERANDS) {
  __local board shared;
  const bool forward = job.mode == CS_FORWARD;
  FOR_EACH_MATRIX(batch) FOR_EACH_STRIP(first) {
    const grid v = open_grid(&job.a, a, batch, 0, 0, 0), g = open_grid(&job.c, c, batch, 0, 0, 0);
    const grid taus = open_grid(&job.b, b, batch, 0, 0, 0);
    for (int step = 0; step < job.k; step++) {
      const int k = forward ? step : job.k - 1 - step;
      const number tau = element(taus, k, 0);
      reflect(from(g, k, first), job.m - k, min(job.n - first, (long)CS_STRIP), from(v, k, k),
              forward ? conjugate(tau) : tau, &shared);
    }
  }
}
#endif

/* Exchanges C's rows as the pivots in B say, one for each row of the window. */
#ifdef WANT_apply_pivots
__kernel void apply_pivots(TEAM_OPERANDS) {
  const int top = job.c.first_row;
  FOR_EACH_MATRIX(batch) FOR_EACH_STRIP(first) {
    const grid g = open_grid(&job.c, c, batch, 0, 0, 0);
    __global const int *pivots = (__global const int *)b + batch * job.b.batch_step + top;
    SHARE(j, first, min(first + CS_STRIP, (long)job.n)) {
      for (int step = 0; step < job.m; step++) {
        const int k = job.mode == CS_FORWARD ? step : job.m - 1 - step;
        if (pivots[k] > 0 && pivots[k] <= job.c.order)
          swap_rows(g, k, pivots[k] - 1 - top, j);
      }
    }
  }
}
#endif

/* C = alpha A^-1 C for a triangle A. `info` takes the first zero on its diagonal. */
#ifdef WANT_solve_each
__kernel void solve_each(TEAM_OPERANDS) {
  const number alpha = scalar(job.alpha, alpha_data);
  const bool forward = job.a.above == 0, unit = job.a.flags & CS_UNIT;
  const int m = job.m, steps = is_zero(alpha) ? 0 : m;
  FOR_EACH_MATRIX(batch) FOR_EACH_STRIP(first) {
    const grid g = from(open_grid(&job.c, c, batch, 0, 0, 0), 0, first);
    const grid t = steps ? open_grid(&job.a, a, batch, 0, 0, 0) : g;
    const int n = min(job.n - first, (long)CS_STRIP);
    for (int j = 0; j < n && !is_zero(alpha - from_parts(1, 0)); j++)
      SHARE(i, 0, m) { AT(g, i, j) = steps ? scaled(alpha, AT(g, i, j)) : alpha; }
    MEET();
    int failed = 0;
    for (int step = 0; step < steps; step++) {
      const int k = forward ? step : m - 1 - step, next = forward ? k + 1 : 0;
      const number pivot = unit ? from_parts(1, 0) : element(t, k, k);
      if (is_zero(pivot) && !(forward && failed))
        failed = k + 1;
      SHARE(j, 0, unit ? 0 : n) { AT(g, k, j) = over(AT(g, k, j), pivot); }
      MEET();
      subtract_product(from(g, next, 0), m - 1 - step, n, from(t, next, k), from(g, k, 0), false);
      MEET();
    }
    if (first == 0)
      report(info, batch, 0, failed);
  }
}
#endif

/* C = A, or the identity if A is null. */
#ifdef WANT_copy_each
__kernel void copy_each(TEAM_OPERANDS) {
  FOR_EACH_MATRIX(batch) FOR_EACH_STRIP(first) {
    const grid to = open_grid(&job.c, c, batch, 0, 0, 0);
    const grid source = a ? open_grid(&job.a, a, batch, 0, 0, 0) : to;
    for (int j = first; j < min(first + CS_STRIP, (long)job.n); j++)
      SHARE(i, 0, job.m) { AT(to, i, j) = a ? AT(source, i, j) : from_parts(i == j, 0); }
  }
}
#endif

#endif
