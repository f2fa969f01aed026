/* The kernels for everything but large matrix products. All take the same arguments. As BLAS
 * requires, an operand whose factor is zero is not read, so that it may hold NaNs.
 *
 * A build holds only the kernel that it wants, because PoCL compiles all of a program's kernels
 * when its binary is saved. */
#define OPERANDS                                                                                   \
  cs_job job, __global void *a, __global void *b, __global void *c,                                \
      __global const void *alpha_data, __global const void *beta_data

#define FOR_EACH(index, count, axis)                                                               \
  for (long index = get_global_id(axis); index < (count); index += get_global_size(axis))

/* C = alpha A + beta B, element by element, or one of the variations on it. */
#ifdef WANT_combine
__kernel void combine(OPERANDS) {
  job = as_built(job);
  const number alpha = scalar(job.alpha, alpha_data), beta = scalar(job.beta, beta_data);
  FOR_EACH(batch, job.batches, 2) FOR_EACH(j, job.n, 1) FOR_EACH(i, job.m, 0) {
    if (!is_stored(&job.c, i, j))
      continue;
    const bool first = !is_zero(alpha) || job.mode == CS_SCALE;
    number z = first ? scaled(alpha, get(&job.a, a, i, j, batch)) : from_parts(0, 0);
    if (job.mode == CS_PRODUCT)
      z = times(z, get(&job.b, b, i, j, batch));
    else if (!is_zero(beta))
      z += scaled(beta, get(&job.b, b, i, j, batch));
    put(&job.c, c, i, j, batch, z);
  }
}
#endif

/* C = A, for dense columns on a CPU, where vload_half works in software. */
#ifdef WANT_convert
__kernel void convert(OPERANDS) {
  job = as_built(job);
  FOR_EACH(batch, job.batches, 2) FOR_EACH(j, job.n, 0) {
    const long from = place(&job.a, job.a.first_row, job.a.first_column + j, batch),
               to = place(&job.c, job.c.first_row, job.c.first_column + j, batch);
    int i = 0;
#ifdef __F16C__
    typedef short __attribute__((vector_size(16), aligned(2), may_alias)) halves;
    typedef float __attribute__((vector_size(32), aligned(4), may_alias)) floats;
    for (; A_TYPE == CUDA_R_16F && C_TYPE == CUDA_R_32F && i < job.m - 7; i += 8)
      *(__global floats *)((__global float *)c + to + i) =
          __builtin_ia32_vcvtph2ps256(*(__global halves *)((__global short *)a + from + i));
    for (; A_TYPE == CUDA_R_32F && C_TYPE == CUDA_R_16F && i < job.m - 7; i += 8)
      *(__global halves *)((__global short *)c + to + i) =
          __builtin_ia32_vcvtps2ph256(*(__global floats *)((__global float *)a + from + i), 0);
#endif
    for (; i < job.m; i++)
      store(c, to + i, C_TYPE, load(a, from + i, A_TYPE));
  }
}
#endif

CS_FUNCTION void accumulate(const cs_view *v, __global void *c, long i, long j, long batch,
                            number term, number beta) {
  put(v, c, i, j, batch, is_zero(beta) ? term : term + scaled(beta, get(v, c, i, j, batch)));
}

/* C = alpha A B + beta C, with a work-item for each element. */
#ifdef WANT_multiply
__kernel void multiply(OPERANDS) {
  job = as_built(job);
  const number alpha = scalar(job.alpha, alpha_data), beta = scalar(job.beta, beta_data);
  const int depth = is_zero(alpha) ? 0 : job.k;
  FOR_EACH(batch, job.batches, 2) FOR_EACH(j, job.n, 1) FOR_EACH(i, job.m, 0) {
    if (!is_stored(&job.c, i, j))
      continue;
    number sum = from_parts(0, 0);
    for (int k = 0; k < depth; k++)
      sum += times(get(&job.a, a, i, k, batch), get(&job.b, b, k, j, batch));
    accumulate(&job.c, c, i, j, batch, scaled(alpha, sum), beta);
  }
}
#endif

/* The same for one column. Several work-items share a row, and neighbours read neighbours. */
#ifdef WANT_multiply_vector
__kernel void multiply_vector(OPERANDS) {
  __local number sums[CS_THREADS];
  job = as_built(job);
  const number alpha = scalar(job.alpha, alpha_data), beta = scalar(job.beta, beta_data);
  const bool by_rows = job.mode == CS_ROWS_ADJACENT;
  const int me = get_local_id(0), rows = CS_GROUP_ROWS, shares = CS_THREADS / rows;
  const int row = by_rows ? me % rows : me / shares, share = by_rows ? me / rows : me % shares;
  const long i = (long)get_group_id(0) * rows + row;

  const bool mirrored = job.a.flags & CS_MIRRORED;
  const long diagonal = i + job.a.first_row - job.a.first_column;
  const long reach = max(job.a.below, job.a.above);
  const long first = max(diagonal - (mirrored ? reach : job.a.below), 0L);
  long end = min(diagonal + (mirrored ? reach : job.a.above) + 1, (long)job.k);
  if (i >= job.m || is_zero(alpha))
    end = 0;

  for (long batch = get_group_id(2); batch < job.batches; batch += get_num_groups(2)) {
    number sum = from_parts(0, 0);
#pragma unroll 4
    for (long k = first + share; k < end; k += shares)
      sum += times(get(&job.a, a, i, k, batch), get(&job.b, b, k, 0, batch));
    sums[share * rows + row] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (share == 0 && i < job.m) {
      for (int other = 1; other < shares; other++)
        sum += sums[other * rows + row];
      accumulate(&job.c, c, i, 0, batch, scaled(alpha, sum), beta);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
#endif

/* Replaces C by the solution of A X = C, for a triangle of order up to CS_SOLVE_ORDER. A work-group
 * takes a column, and each work-item keeps one unknown. It loads its row ahead, in runs, so that a
 * step does not wait for memory. */
#ifdef WANT_solve
__kernel void solve(OPERANDS) {
  enum { RUN = CS_CPU ? 1 : 16 };
  __local number known[CS_SOLVE_ORDER];
  job = as_built(job);
  const int me = get_local_id(0), i = job.mode == CS_FORWARD ? me : job.m - 1 - me;
  const long column = get_group_id(0);
  number x = me < job.m ? get(&job.c, c, i, column, 0) : from_parts(0, 0);
  const bool unit = job.a.flags & CS_UNIT;
  const number pivot = me < job.m ? get(&job.a, a, i, i, 0) : from_parts(1, 0);
  for (int first = 0; first < job.m; first += RUN) {
    number row[RUN];
    uint stored = 0;
#pragma unroll
    for (int s = 0; s < RUN; s++) {
      const int j = job.mode == CS_FORWARD ? first + s : job.m - 1 - first - s;
      const bool used = (me > first + s) & (me < job.m) & is_stored(&job.a, i, j);
      const long at = place(&job.a, (long)i + job.a.first_row, (long)j + job.a.first_column, 0);
      row[s] = used ? ((__global const number *)a)[at] : from_parts(0, 0);
      stored |= (uint)used << s;
    }
#pragma unroll
    for (int s = 0; s < RUN; s++) {
      if (me == first + s)
        known[me] = x = unit ? x : over(x, pivot);
      barrier(CLK_LOCAL_MEM_FENCE);
      if (stored >> s & 1)
        x -= times(job.a.flags & CS_CONJUGATED ? conjugate(row[s]) : row[s], known[first + s]);
    }
  }
  if (me < job.m)
    put(&job.c, c, i, column, 0, x);
}
#endif

/* Replaces the vectors A and C by a 2 x 2 matrix's product with them. For a modified Givens
 * rotation, B is BLAS's five parameters. */
#ifdef WANT_rotate_pairs
__kernel void rotate_pairs(OPERANDS) {
  job = as_built(job);
  const number cosine = scalar(job.alpha, alpha_data), sine = scalar(job.beta, beta_data);
  number h11 = cosine, h12 = sine, h21 = -conjugate(sine), h22 = cosine;
  if (job.mode == CS_MODIFIED_GIVENS) {
    const real flag = parts(get(&job.b, b, 0, 0, 0)).x;
    if (flag == -2)
      return;
    h11 = flag == 0 ? from_parts(1, 0) : get(&job.b, b, 1, 0, 0);
    h21 = flag > 0 ? from_parts(-1, 0) : get(&job.b, b, 2, 0, 0);
    h12 = flag > 0 ? from_parts(1, 0) : get(&job.b, b, 3, 0, 0);
    h22 = flag == 0 ? from_parts(1, 0) : get(&job.b, b, 4, 0, 0);
  }
  FOR_EACH(i, job.m, 0) {
    const number x = get(&job.a, a, i, 0, 0), y = get(&job.c, c, i, 0, 0);
    put(&job.a, a, i, 0, 0, job.mode == CS_SWAP ? y : scaled(h11, x) + scaled(h12, y));
    put(&job.c, c, i, 0, 0, job.mode == CS_SWAP ? x : scaled(h21, x) + scaled(h22, y));
  }
}
#endif
