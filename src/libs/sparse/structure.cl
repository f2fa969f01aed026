/* Index arrays, and the kernels that sort, count and move entries. None has a barrier, so the same
 * text suits a CPU. Every sparse kernel takes the same arguments: its values come as the operands
 * A, B and C, and job.m is its number of items. The build defines LONG_ARRAYS, with a bit for each
 * array of 64-bit indices, and how many work-items share an item (LANES) and a work-group (GROUP).
 */
#ifdef LANES

#define SPARSE_OPERANDS                                                                            \
  OPERANDS, cs_sparse_job s, __global void *p0, __global void *p1, __global void *p2,              \
      __global void *p3, __global void *p4, __global void *p5

typedef struct {
  __global void *data;
  cs_array form;
  bool is_long;
} indices;

#define ARRAY(k) ((indices){p##k, s.arrays[k], LONG_ARRAYS >> (k) & 1})
#define FOR_EACH_ITEM(item)                                                                        \
  for (long item = get_global_id(0) / LANES; item < job.m; item += get_global_size(0) / LANES)
#define LANE ((int)(get_global_id(0) % LANES))

CS_FUNCTION int at(indices a, long i) {
  const int stored =
      a.is_long ? (int)((__global const long *)a.data)[i] : ((__global const int *)a.data)[i];
  return (int)min((uint)stored - (uint)a.form.base, (uint)a.form.limit);
}

CS_FUNCTION void set(indices a, long i, int value) {
  if (a.is_long)
    ((__global long *)a.data)[i] = (long)value + a.form.base;
  else
    ((__global int *)a.data)[i] = value + a.form.base;
}

/* The first place from `low` on whose index is at least `value`, or `high`. */
CS_FUNCTION int first_from(indices a, int low, int high, int value) {
  while (low < high) {
    const int middle = low + (high - low) / 2;
    if (at(a, middle) < value)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

CS_FUNCTION int line_of(indices a, long entry) {
  return a.form.compressed ? first_from(a, 1, a.form.count - 1, (int)entry + 1) - 1 : at(a, entry);
}

/* An element of a vector with no gaps. */
CS_FUNCTION number value(const cs_view *v, __global const void *data, long i) {
  return PLAIN ? load(data, i, v->type) : get(v, data, i, 0, 0);
}

CS_FUNCTION real modulus(number z) {
  return COMPLEX ? hypot(parts(z).x, parts(z).y) : fabs(parts(z).x);
}

/* Array 1 takes the lines of array 0, or the identity, in the order of array 2 if there is one. */
#ifdef WANT_copy_indices
__kernel void copy_indices(SPARSE_OPERANDS) {
  FOR_EACH_ITEM(i) {
    const long from = p2 ? at(ARRAY(2), i) : i;
    set(ARRAY(1), i, p0 ? line_of(ARRAY(0), from) : (int)from);
  }
}
#endif

/* Array 1 takes the start of each line in the sorted array 0. */
#ifdef WANT_compress
__kernel void compress(SPARSE_OPERANDS) {
  FOR_EACH_ITEM(i) { set(ARRAY(1), i, first_from(ARRAY(0), 0, s.arrays[0].count, (int)i)); }
}
#endif

#ifdef WANT_make_keys
__kernel void make_keys(SPARSE_OPERANDS) {
  FOR_EACH_ITEM(i) {
    ((__global long *)p2)[i] = (long)line_of(ARRAY(0), i) << 32 | line_of(ARRAY(1), i);
    set(ARRAY(3), i, (int)i);
  }
}
#endif

/* One pass of a stable merge sort, over runs of `first` keys with their places. An item is `second`
 * keys of the result, and finds by bisection how many before them came from the left run. */
#ifdef WANT_merge_runs
__kernel void merge_runs(SPARSE_OPERANDS) {
  __global const long *keys = p0;
  const long count = s.arrays[1].count, width = s.first;
  FOR_EACH_ITEM(item) {
    const long first = item * s.second, start = first & -(2 * width);
    const long middle = min(start + width, count), end = min(middle + width, count);
    long left = max(start, first - (end - middle)), high = min(first, middle);
    while (left < high) {
      const long probe = (left + high) / 2;
      if (keys[probe] <= keys[middle + first - probe - 1])
        left = probe + 1;
      else
        high = probe;
    }
    long right = middle + first - left;
    for (long i = first; i < min(first + s.second, end); i++) {
      const long from =
          right == end || (left < middle && keys[left] <= keys[right]) ? left++ : right++;
      ((__global long *)p2)[i] = keys[from];
      ((__global int *)p3)[i] = ((__global const int *)p1)[from];
    }
  }
}
#endif

/* Counting leaves the sum of each run of array 0 in array 1. Filling replaces each element by the
 * sum of those before it, starting from array 1. Sums stop at INT_MAX. */
#ifdef WANT_scan_runs
__kernel void scan_runs(SPARSE_OPERANDS) {
  __global int *terms = p0, *sums = p1;
  FOR_EACH_ITEM(run) {
    int sum = job.mode == CS_FILLING && sums ? sums[run] : 0;
    for (long i = run * CS_SCAN_RUN; i < min((run + 1) * CS_SCAN_RUN, (long)s.arrays[0].count);
         i++) {
      const int term = terms[i];
      if (job.mode == CS_FILLING)
        terms[i] = sum;
      sum = add_sat(sum, term);
    }
    if (job.mode == CS_COUNTING)
      sums[run] = sum;
  }
}
#endif

/* Moves the bits of each entry between a vector and its place in a matrix, from A to C. */
#ifdef WANT_move_values
typedef struct {
  PIECE pieces[PIECES];
} bits;

__kernel void move_values(SPARSE_OPERANDS) {
  const cs_view *matrix = job.mode == CS_GATHER ? &job.a : &job.c;
  FOR_EACH_ITEM(i) {
    const long where = place(matrix, line_of(ARRAY(0), i), p1 ? at(ARRAY(1), i) : 0, 0);
    ((__global bits *)c)[job.mode == CS_GATHER ? i : where] =
        ((__global const bits *)a)[job.mode == CS_GATHER ? where : i];
  }
}
#endif

/* Picks the elements that are larger than alpha, row by row. A is a dense matrix, or the values of
 * arrays 0 and 1. Array 2 takes the counts, or holds the starts while 3, 4 and C take the rows, the
 * columns and the values. */
#ifdef WANT_select_entries
__kernel void select_entries(SPARSE_OPERANDS) {
  job = as_built(job);
  const real least = parts(scalar(job.alpha, alpha_data)).x;
  FOR_EACH_ITEM(row) {
    int next = job.mode == CS_FILLING ? at(ARRAY(2), row) : 0;
    for (int i = p0 ? at(ARRAY(0), row) : 0, end = p0 ? at(ARRAY(0), row + 1) : job.k; i < end;
         i++) {
      const number z = p0 ? value(&job.a, a, i) : get(&job.a, a, row, i, 0);
      if (modulus(z) <= least)
        continue;
      if (job.mode == CS_FILLING && next < s.arrays[4].count) {
        if (p3)
          set(ARRAY(3), next, (int)row);
        set(ARRAY(4), next, p0 ? at(ARRAY(1), i) : i);
        put(&job.c, c, next, 0, 0, z);
      }
      next++;
    }
    if (job.mode == CS_COUNTING)
      set(ARRAY(2), row, next);
  }
}
#endif

/* C = alpha A + beta B, by merging sorted rows. Each has two arrays: its starts and its columns. */
#ifdef WANT_merge_rows
__kernel void merge_rows(SPARSE_OPERANDS) {
  job = as_built(job);
  const number alpha = scalar(job.alpha, alpha_data), beta = scalar(job.beta, beta_data);
  FOR_EACH_ITEM(row) {
    int i = at(ARRAY(0), row), j = at(ARRAY(2), row);
    int next = job.mode == CS_FILLING ? at(ARRAY(4), row) : 0;
    for (const int i_end = at(ARRAY(0), row + 1), j_end = at(ARRAY(2), row + 1);
         i < i_end || j < j_end; next++) {
      const int left = i < i_end ? at(ARRAY(1), i) : INT_MAX,
                right = j < j_end ? at(ARRAY(3), j) : INT_MAX;
      if (job.mode == CS_FILLING && next < s.arrays[5].count) {
        set(ARRAY(5), next, min(left, right));
        put(&job.c, c, next, 0, 0,
            (left <= right ? scaled(alpha, value(&job.a, a, i)) : from_parts(0, 0)) +
                (right <= left ? scaled(beta, value(&job.b, b, j)) : from_parts(0, 0)));
      }
      i += left <= right, j += right <= left;
    }
    if (job.mode == CS_COUNTING)
      set(ARRAY(4), row, next);
  }
}
#endif

#endif
