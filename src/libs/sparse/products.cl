/* Products with a sparse matrix, whose rows are array 0, whose columns are array 1 and whose values
 * are A.
 *
 * Rows can be of any lengths, so work is shared along the merge path (Merrill and Garland, 2016):
 * the entries and the ends of the rows, in one sequence, are cut into tiles of `first` steps. Array
 * 2 holds the row in which each tile starts. A tile finishes the rows that end in it, and leaves
 * the sum of its last entries in array 3, to be added in a fixed order. */
#ifdef LANES

#ifdef WANT_find_tiles
__kernel void find_tiles(SPARSE_OPERANDS) {
  FOR_EACH_ITEM(tile) {
    /* A GPU waits no longer for several probes than for one. */
    enum { WAYS = CS_CPU ? 2 : 16 };
    int low = 0, high = s.arrays[0].count - 1;
    while (low < high) {
      const int step = (high - low) / WAYS + 1;
      int passed = 0;
#pragma unroll
      for (int way = 1; way < WAYS; way++) {
        const long row = low + (long)way * step - 1;
        passed += (row < high) & (at(ARRAY(0), min(row + 1, (long)high)) + row < tile * s.first);
      }
      low += passed * step;
      high = (int)min((long)high, (long)low + step - 1);
    }
    set(ARRAY(2), tile, low);
  }
}
#endif

typedef struct {
  int row, last_row, entry, end;
} tile_span;

CS_FUNCTION tile_span span_of(const cs_sparse_job *s, __global const int *rows, long tile) {
  const long steps = (long)s->arrays[0].count - 1 + s->arrays[1].count;
  return (tile_span){rows[tile], rows[tile + 1], (int)(tile * s->first - rows[tile]),
                     (int)(min((tile + 1) * s->first, steps) - rows[tile + 1])};
}

/* C = alpha A B + beta C. A work-item goes through a tile for COLUMNS of B's columns, which lie
 * side by side. The last strip of columns overlaps the one before, so that the loop needs no test.
 */
#ifdef WANT_multiply_tiles
__kernel void multiply_tiles(SPARSE_OPERANDS) {
  job = as_built(job);
  const number alpha = scalar(job.alpha, alpha_data), beta = scalar(job.beta, beta_data);
  FOR_EACH(strip, (job.n - 1) / (LANES * COLUMNS) + 1, 1) FOR_EACH_ITEM(tile) {
    const int own = (int)strip * LANES * COLUMNS, j = min(own, job.n - LANES * COLUMNS) + LANE;
    const tile_span span = span_of(&s, p2, tile);
    for (int row = span.row, entry = span.entry; row <= span.last_row; row++) {
      const int end = row < span.last_row ? min(at(ARRAY(0), row + 1), span.end) : span.end;
      number sums[COLUMNS];
      for (int k = 0; k < COLUMNS; k++)
        sums[k] = from_parts(0, 0);
#pragma unroll 4
      for (; entry < end; entry++) {
        const number factor = value(&job.a, a, entry);
        const int column = at(ARRAY(1), entry);
        for (int k = 0; k < COLUMNS; k++)
          sums[k] +=
              times(factor, PLAIN ? load(b, column * job.b.row_step + j + k * LANES, job.b.type)
                                  : get(&job.b, b, column, j + k * LANES, 0));
      }
      for (int k = 0; k < COLUMNS; k++)
        if (row == span.last_row)
          ((__global number *)p3)[tile * job.n + j + k * LANES] = sums[k];
        else if (j + k * LANES >= own)
          accumulate(&job.c, c, row, j + k * LANES, 0, scaled(alpha, sums[k]), beta);
    }
  }
}
#endif

/* The same for a vector on a GPU. A work-group reads a tile's entries in order into local memory,
 * where a gap after every 32 spreads them over the banks, and then each work-item sums a row. */
#ifdef WANT_multiply_staged
#define SPREAD(i) ((i) + (i) / 32)
__kernel void multiply_staged(SPARSE_OPERANDS) {
  __local number terms[SPREAD(TILE)];
  job = as_built(job);
  const number alpha = scalar(job.alpha, alpha_data), beta = scalar(job.beta, beta_data);
  const int me = get_local_id(0);
  for (long tile = get_group_id(0); tile < job.m; tile += get_num_groups(0)) {
    const tile_span span = span_of(&s, p2, tile);
    const int count = span.end - span.entry;
    int start = at(ARRAY(0), min(span.row + me, span.last_row));
    int end = span.row + me < span.last_row ? at(ARRAY(0), span.row + me + 1) : 0;
    int columns[TILE / LANES];
    number factors[TILE / LANES];
    for (int k = 0; k < TILE / LANES && count > 0; k++) {
      const int entry = span.entry + min(me + k * LANES, count - 1);
      columns[k] = at(ARRAY(1), entry), factors[k] = value(&job.a, a, entry);
    }
    for (int k = 0; k < TILE / LANES && count > 0; k++)
      terms[SPREAD(me + k * LANES)] = times(factors[k], get(&job.b, b, columns[k], 0, 0));
    barrier(CLK_LOCAL_MEM_FENCE);
    /* Each gap takes the sum of the 32 before it. */
    if (me < count / 32) {
      number sum = from_parts(0, 0);
      for (int k = 0; k < 32; k++)
        sum += terms[33 * me + k];
      terms[33 * me + 32] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int row = span.row + me; row <= span.last_row; row += LANES) {
      if (row >= span.row + LANES)
        start = at(ARRAY(0), row), end = row < span.last_row ? at(ARRAY(0), row + 1) : 0;
      start = max(start - span.entry, 0);
      end = row < span.last_row ? min(end - span.entry, count) : count;
      const int head = min((start + 31) & -32, end), tail = max(end & -32, head);
      number sum = from_parts(0, 0);
#pragma unroll 4
      for (int i = start; i < head; i++)
        sum += terms[SPREAD(i)];
      for (int i = head; i < tail; i += 32)
        sum += terms[SPREAD(i) + 32];
#pragma unroll 4
      for (int i = tail; i < end; i++)
        sum += terms[SPREAD(i)];
      if (row < span.last_row)
        accumulate(&job.c, c, row, 0, 0, scaled(alpha, sum), beta);
      else
        ((__global number *)p3)[tile] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
#endif

/* The first tile that a row leaves unfinished adds the sums of all of them. */
#ifdef WANT_add_remainders
__kernel void add_remainders(SPARSE_OPERANDS) {
  job = as_built(job);
  __global const int *rows = p2;
  const number alpha = scalar(job.alpha, alpha_data);
  FOR_EACH(strip, (job.n - 1) / LANES + 1, 1) FOR_EACH_ITEM(tile) {
    const int row = rows[tile + 1], j = (int)strip * LANES + LANE;
    if (j >= job.n || row >= s.arrays[0].count - 1 || (tile > 0 && rows[tile] == row))
      continue;
    const long end = ((long)at(ARRAY(0), row + 1) + row) / s.first;
    number sum = from_parts(0, 0);
#pragma unroll 8
    for (long other = tile; other < end; other++)
      sum += ((__global const number *)p3)[other * job.n + j];
    accumulate(&job.c, c, row, j, 0, scaled(alpha, sum), from_parts(1, 0));
  }
}
#endif

/* C += A B by atomics, for entries in any order. An item is `first` entries. */
#ifdef WANT_scatter_products
#include <cudashim/atomic.cl>

CS_FUNCTION void add_to(__global number *target, number term) {
  for (int part = 0; part <= COMPLEX; part++)
#if WIDE
    cs_atomic_add_double_global((__global real *)target + part,
                                part ? parts(term).y : parts(term).x);
#else
    cs_atomic_add_float_global((__global real *)target + part,
                               part ? parts(term).y : parts(term).x);
#endif
}

__kernel void scatter_products(SPARSE_OPERANDS) {
  job = as_built(job);
  FOR_EACH(strip, (job.n - 1) / LANES + 1, 1) FOR_EACH_ITEM(item) {
    const int j = (int)strip * LANES + LANE, end = (int)min((item + 1) * s.first, (long)s.second);
    const indices lines = ARRAY(1);
    number sum = from_parts(0, 0);
    for (int entry = (int)item * s.first, column = line_of(lines, entry); entry < end && j < job.n;
         entry++) {
      const int row = at(ARRAY(0), entry);
      if (!lines.form.compressed)
        column = at(lines, entry);
      else if (at(lines, column + 1) <= entry)
        column = line_of(lines, entry);
      sum += times(value(&job.a, a, entry), get(&job.b, b, column, j, 0));
      if (entry + 1 == end || at(ARRAY(0), entry + 1) != row) {
        add_to((__global number *)c + place(&job.c, row, j, 0), sum);
        sum = from_parts(0, 0);
      }
    }
  }
}
#endif

/* C = alpha A B + beta C at the entries of arrays 0 and 1, for dense A and B. */
#ifdef WANT_sample_product
__kernel void sample_product(SPARSE_OPERANDS) {
  job = as_built(job);
  const number alpha = scalar(job.alpha, alpha_data), beta = scalar(job.beta, beta_data);
  FOR_EACH_ITEM(entry) {
    const int i = line_of(ARRAY(0), entry), j = at(ARRAY(1), entry);
    number sum = from_parts(0, 0);
#pragma unroll 4
    for (int k = 0; k < job.k; k++)
      sum += times(get(&job.a, a, i, k, 0), get(&job.b, b, k, j, 0));
    accumulate(&job.c, c, entry, 0, 0, scaled(alpha, sum), beta);
  }
}
#endif

/* Adds alpha times the sparse vector A to C, or rotates the two by a cosine and a sine. */
#ifdef WANT_update_vector
__kernel void update_vector(SPARSE_OPERANDS) {
  job = as_built(job);
  const number alpha = scalar(job.alpha, alpha_data), beta = scalar(job.beta, beta_data);
  FOR_EACH_ITEM(entry) {
    const int i = at(ARRAY(0), entry);
    const number x = value(&job.a, a, entry), y = value(&job.c, c, i);
    if (job.mode == CS_ROTATE)
      put(&job.a, a, entry, 0, 0, scaled(alpha, x) + scaled(beta, y));
    put(&job.c, c, i, 0, 0,
        job.mode == CS_ADD ? y + scaled(alpha, x) : scaled(alpha, y) - scaled(beta, x));
  }
}
#endif

/* The product of two sparse matrices, the second in arrays 2 and 3. Each row of it finds its
 * columns in a hash table of its own. Array 4 takes each table's size, given `first` columns; with
 * none, it takes the number of products. */
#ifdef WANT_size_tables
__kernel void size_tables(SPARSE_OPERANDS) {
  FOR_EACH_ITEM(row) {
    long products = 0;
    for (int entry = at(ARRAY(0), row); entry < at(ARRAY(0), row + 1); entry++)
      products += max(at(ARRAY(2), at(ARRAY(1), entry) + 1) - at(ARRAY(2), at(ARRAY(1), entry)), 0);
    set(ARRAY(4), row,
        (int)(s.first ? min(2 * products, (long)s.first) : min(products, (long)INT_MAX)));
  }
}
#endif

/* Array 4 holds the tables' starts and array 5 the tables, where a slot is 0 or its column plus 1.
 * One that has room for all the columns needs no hash. */
#ifdef WANT_fill_tables
CS_FUNCTION bool claim(__global int *slot, int mark) {
  const int old = LANES > 1 ? atomic_cmpxchg(slot, 0, mark) : *slot;
  if (LANES == 1 && !old)
    *slot = mark;
  return !old || old == mark;
}

__kernel void fill_tables(SPARSE_OPERANDS) {
  FOR_EACH_ITEM(row) {
    __global int *table = (__global int *)p5 + at(ARRAY(4), row);
    const uint size = at(ARRAY(4), row + 1) - at(ARRAY(4), row);
    for (int entry = at(ARRAY(0), row); entry < at(ARRAY(0), row + 1); entry++) {
      const int middle = at(ARRAY(1), entry), end = at(ARRAY(2), middle + 1);
      for (int other = at(ARRAY(2), middle) + LANE; other < end; other += LANES) {
        const int mark = at(ARRAY(3), other) + 1;
        uint slot = size == (uint)s.first ? mark - 1 : mul_hi(mark * 0x9e3779b9u, size);
        while (!claim(table + slot, mark))
          slot = slot + 1 < size ? slot + 1 : 0;
      }
    }
  }
}
#endif

/* Array 2 takes the number of columns in each table, or holds the starts while array 3 takes them.
 */
#ifdef WANT_empty_tables
__kernel void empty_tables(SPARSE_OPERANDS) {
  __global const int *slots = p1;
  FOR_EACH_ITEM(row) {
    int next = job.mode == CS_FILLING ? at(ARRAY(2), row) : 0;
    for (int slot = at(ARRAY(0), row), end = at(ARRAY(0), row + 1); slot < end; slot++) {
      if (slots[slot] && job.mode == CS_FILLING)
        set(ARRAY(3), next, slots[slot] - 1);
      next += slots[slot] != 0;
    }
    if (job.mode == CS_COUNTING)
      set(ARRAY(2), row, next);
  }
}
#endif

/* C += A B, where C's sorted pattern is arrays 4 and 5. A work-group takes a row, and its lanes
 * share a row of B, so no two add to one entry at once. */
#ifdef WANT_add_products
__kernel void add_products(SPARSE_OPERANDS) {
  job = as_built(job);
  FOR_EACH_ITEM(row) {
    const int start = at(ARRAY(4), row), end = at(ARRAY(4), row + 1);
    const int least = start < end ? at(ARRAY(5), start) : 0,
              most = start < end ? at(ARRAY(5), end - 1) : 0;
    for (int entry = at(ARRAY(0), row); entry < at(ARRAY(0), row + 1); entry++) {
      const number factor = value(&job.a, a, entry);
      const int middle = at(ARRAY(1), entry), last = at(ARRAY(2), middle + 1);
      for (int other = at(ARRAY(2), middle) + LANE; other < last; other += LANES) {
        /* Columns rise by at least 1, which in a full row leaves nothing to search. */
        const int j = at(ARRAY(3), other);
        const int found = first_from(ARRAY(5), (int)max((long)start, (long)end - 1 - (most - j)),
                                     (int)min((long)end, (long)start + (j - least)), j);
        if (found < end)
          ((__global number *)c)[found] += times(factor, value(&job.b, b, other));
      }
#if LANES > 1
      barrier(CLK_GLOBAL_MEM_FENCE);
#endif
    }
  }
}
#endif

#endif
