/* Work in which a row needs earlier rows: triangular solves, incomplete factorisations, and banded
 * systems. */
#ifdef LANES

/* The place of a row's diagonal, or where it would be. */
CS_FUNCTION int diagonal_of(indices starts, indices columns, int row) {
  return first_from(columns, at(starts, row), at(starts, row + 1), row);
}

CS_FUNCTION bool holds(indices starts, indices columns, int row, int entry) {
  return entry < at(starts, row + 1) && at(columns, entry) == row;
}

#ifdef WANT_set_diagonal
__kernel void set_diagonal(SPARSE_OPERANDS) {
  FOR_EACH_ITEM(row) {
    const int entry = diagonal_of(ARRAY(0), ARRAY(1), (int)row);
    if (holds(ARRAY(0), ARRAY(1), (int)row, entry))
      ((__global number *)c)[entry] = ((__global const number *)a)[row];
  }
}
#endif

/* The matrix is arrays 0 and 1 with the values A, and each row is sorted. Array 2 has its rows by
 * level, and array 3 the start of each level; no row needs another of its level. A launch does the
 * levels from `first` to `second`, and has one work-group for each column if they are several. */
#ifdef WANT_by_levels

/* C = alpha A^-1 B, for one row and column. job.mode has the triangle, and CS_UNIT. */
CS_FUNCTION void substitute(const cs_job *job, indices starts, indices columns,
                            __global const void *a, number sum, __global void *c, int row, long j) {
  number pivot = from_parts(0, 0);
  for (int entry = at(starts, row), end = at(starts, row + 1); entry < end; entry++) {
    const int column = at(columns, entry);
    if (column == row)
      pivot += value(&job->a, a, entry);
    else if ((column < row) == !(job->mode & CS_BACKWARD))
      sum -= times(value(&job->a, a, entry), get(&job->c, c, column, j, 0));
  }
  put(&job->c, c, row, j, 0, job->mode & CS_UNIT ? sum : over(sum, pivot));
}

/* Returns the row's pivot. One that is no larger than `least` is replaced, if that is not negative.
 */
CS_FUNCTION number eliminate(indices starts, indices columns, __global number *v, int row,
                             real least, number boost) {
  const int end = at(starts, row + 1), own = diagonal_of(starts, columns, row);
  for (int entry = at(starts, row); entry < own; entry++) {
    const int k = at(columns, entry), pivot = diagonal_of(starts, columns, k);
    if (!holds(starts, columns, k, pivot) || is_zero(v[pivot]))
      continue;
    const number factor = v[entry] = over(v[entry], v[pivot]);
    for (int mine = entry + 1, theirs = pivot + 1, last = at(starts, k + 1);
         mine < end && theirs < last;) {
      const int left = at(columns, mine), right = at(columns, theirs);
      if (left == right)
        v[mine] -= times(factor, v[theirs]);
      mine += left <= right, theirs += right <= left;
    }
  }
  if (!holds(starts, columns, row, own))
    return from_parts(0, 0);
  if (modulus(v[own]) <= least)
    v[own] = boost;
  return v[own];
}

/* Likewise for L L^H, on the lower triangle. */
CS_FUNCTION number take_root(indices starts, indices columns, __global number *v, int row) {
  const int start = at(starts, row), own = diagonal_of(starts, columns, row);
  real squares = 0;
  for (int entry = start; entry < own; entry++) {
    const int k = at(columns, entry), pivot = diagonal_of(starts, columns, k);
    number sum = v[entry];
    for (int mine = start, theirs = at(starts, k); mine < entry && theirs < pivot;) {
      const int left = at(columns, mine), right = at(columns, theirs);
      if (left == right)
        sum -= times(v[mine], conjugate(v[theirs]));
      mine += left <= right, theirs += right <= left;
    }
    if (holds(starts, columns, k, pivot) && !is_zero(v[pivot]))
      sum /= parts(v[pivot]).x;
    v[entry] = sum;
    squares += parts(times(sum, conjugate(sum))).x;
  }
  if (!holds(starts, columns, row, own))
    return from_parts(0, 0);
  const real rest = parts(v[own]).x - squares;
  v[own] = from_parts(sqrt(fabs(rest)), 0);
  return rest > 0 ? v[own] : from_parts(0, 0);
}

/* A factorisation leaves the first row with no pivot in array 4. */
__kernel void by_levels(SPARSE_OPERANDS) {
  job = as_built(job);
  const number alpha = scalar(job.alpha, alpha_data), beta = scalar(job.beta, beta_data);
  const indices starts = ARRAY(0), columns = ARRAY(1);
  for (long j = get_group_id(1); j < job.n; j += get_num_groups(1))
    for (int level = s.first; level < s.second; level++) {
      for (long i = at(ARRAY(3), level) + get_global_id(0); i < at(ARRAY(3), level + 1);
           i += get_global_size(0)) {
        const int row = at(ARRAY(2), i);
        if (STEP == CS_SUBSTITUTE)
          substitute(&job, starts, columns, a, scaled(alpha, get(&job.b, b, row, j, 0)), c, row, j);
        else if (is_zero(STEP == CS_LU ? eliminate(starts, columns, a, row, parts(alpha).x, beta)
                                       : take_root(starts, columns, a, row)))
          atomic_min((volatile __global int *)p4, row);
      }
#if GROUP > 1
      barrier(CLK_GLOBAL_MEM_FENCE);
#endif
    }
}
#endif

/* Solves a system of order `first` for each column of C, by elimination with row exchanges. Its
 * diagonals, lowest first, are the first 2 REACH + 1 arrays, and lie as A does. B keeps the upper
 * factor, with a row for each system. */
#ifdef WANT_solve_bands
__kernel void solve_bands(SPARSE_OPERANDS) {
  enum { WIDTH = 2 * REACH + 1 };
  __global const number *const diagonals[] = {p0, p1, p2, p3, p4};
  const int order = s.first;
  job = as_built(job);
  FOR_EACH_ITEM(system) {
    /* The rows that have column k, from that column on, and then their right-hand sides. */
    number rows[REACH + 1][WIDTH + 1];
    for (int r = 0; r <= REACH; r++)
      for (int d = 0; d <= WIDTH; d++)
        rows[r][d] = from_parts(0, 0);
    for (long k = -REACH; k < order; k++) {
      const long i = k + REACH;
      for (int d = 0; d < WIDTH; d++)
        rows[REACH][d] = i < order && k + d >= 0 && k + d < order
                             ? diagonals[d][place(&job.a, i, system, 0)]
                             : from_parts(0, 0);
      rows[REACH][WIDTH] = i < order ? get(&job.c, c, i, system, 0) : from_parts(0, 0);
      for (int r = 1; r <= REACH; r++)
        if (modulus(rows[r][0]) > modulus(rows[0][0]))
          for (int d = 0; d <= WIDTH; d++) {
            const number kept = rows[0][d];
            rows[0][d] = rows[r][d], rows[r][d] = kept;
          }
      number top[WIDTH + 1];
      for (int d = 0; d <= WIDTH; d++)
        top[d] = rows[0][d];
      for (int r = 1; r <= REACH; r++) {
        const number factor = is_zero(rows[r][0]) ? rows[r][0] : over(rows[r][0], top[0]);
        for (int d = 1; d < WIDTH; d++)
          rows[r - 1][d - 1] = rows[r][d] - times(factor, top[d]);
        rows[r - 1][WIDTH - 1] = from_parts(0, 0);
        rows[r - 1][WIDTH] = rows[r][WIDTH] - times(factor, top[WIDTH]);
      }
      for (int d = 0; d < WIDTH && k >= 0; d++)
        put(&job.b, b, system, k, d, top[d]);
      if (k >= 0)
        put(&job.c, c, k, system, 0, top[WIDTH]);
    }
    number later[WIDTH];
    for (int d = 0; d < WIDTH; d++)
      later[d] = from_parts(0, 0);
    for (long k = order - 1; k >= 0; k--) {
      number sum = get(&job.c, c, k, system, 0);
      for (int d = WIDTH - 1; d > 0; d--) {
        later[d] = later[d - 1];
        sum -= times(get(&job.b, b, system, k, d), later[d]);
      }
      later[0] = over(sum, get(&job.b, b, system, k, 0));
      put(&job.c, c, k, system, 0, later[0]);
    }
  }
}
#endif

#endif
