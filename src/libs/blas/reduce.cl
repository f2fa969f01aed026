/* Reductions, in two launches and a fixed order, so that a result repeats exactly. */

/* A dot product's two parts, a sum, a norm's three sums of squares, or a magnitude and its index.
 */
typedef real4 partial;

/* An index counts from 1, with 0 for none. It is kept in two halves, which a float holds exactly.
 */
CS_FUNCTION int index_of(partial p) { return (int)p.y << 16 | (int)p.z; }

/* Blue's norm: elements beyond these bounds are summed apart, scaled so that their squares fit. */
#if WIDE
#define LARGE 0x1p480
#define SCALE 0x1p560
#else
#define LARGE 0x1p46f
#define SCALE 0x1p88f
#endif

CS_FUNCTION partial term(const cs_job *job, __global const void *a, __global const void *b,
                         long i) {
  const number element = get(&job->a, a, i, 0, 0);
  real2 z = parts(job->mode == CS_DOT ? times(element, get(&job->b, b, i, 0, 0)) : element);
  const real size = fabs(z.x) + fabs(z.y);
  if (job->mode == CS_DOT)
    return (partial)(z.x, z.y, 0, 0);
  if (job->mode != CS_NORM)
    return (partial)(size, (real)((i + 1) >> 16), (real)((i + 1) & 0xffff), 0);
  const bool large = size > LARGE, small = size < 1 / LARGE;
  z *= large ? 1 / SCALE : small ? SCALE : 1;
  const real square = z.x * z.x + z.y * z.y;
  return (partial)(small ? square : 0, small || large ? 0 : square, large ? square : 0, 0);
}

CS_FUNCTION partial join(int mode, partial p, partial q) {
  if (mode != CS_LARGEST && mode != CS_LEAST)
    return p + q;
  const bool better = (mode == CS_LARGEST ? q.x > p.x : q.x < p.x) || (isnan(p.x) && !isnan(q.x));
  const bool level = q.x == p.x || (isnan(p.x) && isnan(q.x));
  const int first = index_of(p), second = index_of(q);
  return !first || (second && (better || (level && second < first))) ? q : p;
}

CS_FUNCTION void join_group(int mode, __local partial *shared, partial mine) {
  const int me = get_local_id(0);
  shared[me] = mine;
  for (int distance = CS_THREADS / 2; distance > 0; distance /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < distance)
      shared[me] = join(mode, shared[me], shared[me + distance]);
  }
}

/* Leaves a partial result for each work-group in C. */
#ifdef WANT_reduce
__kernel void reduce(OPERANDS) {
  __local partial shared[CS_THREADS];
  job = as_built(job);
  partial mine = 0;
#pragma unroll 4
  FOR_EACH(i, job.m, 0) { mine = join(job.mode, mine, term(&job, a, b, i)); }
  join_group(job.mode, shared, mine);
  if (get_local_id(0) == 0)
    ((__global partial *)c)[get_group_id(0)] = shared[0];
}
#endif

/* Joins the partial results in A into the value C. */
#ifdef WANT_finish_reduction
__kernel void finish_reduction(OPERANDS) {
  __local partial shared[CS_THREADS];
  partial all = 0;
  FOR_EACH(i, job.m, 0) { all = join(job.mode, all, ((__global const partial *)a)[i]); }
  join_group(job.mode, shared, all);
  if (get_local_id(0) != 0)
    return;
  all = shared[0];
  if (job.mode == CS_NORM)
    all.x = hypot(hypot(sqrt(all.x) / SCALE, sqrt(all.y)), sqrt(all.z) * SCALE);
  if (job.c.type == CUDA_R_64I)
    *(__global long *)c = index_of(all);
  else if (job.mode == CS_LARGEST || job.mode == CS_LEAST)
    *(__global int *)c = index_of(all);
  else
    store(c, 0, job.c.type, from_parts(all.x, all.y));
}
#endif
