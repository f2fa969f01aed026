/* Sorting and counting entries, and the conversions between formats that are made of those. */
#include "sparse.h"

#include <stdio.h>

/* For a matrix of which only the pattern is used. */
#define NO_VALUES CUDA_R_4I
#define ABSENT ((cs_indices){0})

void cs_copy_indices(cs_call *call, cs_indices from, cs_indices order, cs_indices to) {
  from.form.compressed &= !to.form.compressed;
  cs_run(call,
         (cs_kernel){.name = "copy_indices", .items = to.form.count, .arrays = {from, to, order}});
}

cs_indices cs_sorted_order(cs_call *call, cs_sparse a) {
  const int count = a.row.form.compressed ? a.column.form.count : a.row.form.count;
  const int run = cs_lib_device().cpu ? 1024 : 8;
  cs_indices keys[2], order[2];
  for (int i = 0; i < 2; i++) {
    keys[i] = (cs_indices){.data = cs_scratch(call, count * sizeof(int64_t))};
    order[i] = cs_new_indices(call, count, count);
  }
  cs_run(call, (cs_kernel){.name = "make_keys",
                           .items = count,
                           .arrays = {a.row, a.column, keys[0], order[0]}});
  int from = 0;
  for (int64_t width = 1; width < count; width *= 2, from = !from) {
    const int step = 2 * width < run ? 2 * (int)width : run;
    cs_run(call, (cs_kernel){.name = "merge_runs",
                             .items = (count - 1) / step + 1,
                             .arrays = {keys[from], order[from], keys[!from], order[!from]},
                             .first = (int)width,
                             .second = step});
  }
  return order[from];
}

void cs_move(cs_call *call, int mode, cs_indices row, cs_indices column, cs_matrix from,
             cs_matrix to) {
  const size_t size = cs_type_size(from.view.type),
               piece = cs_type_size(cs_real_part(from.view.type));
  char options[64];
  snprintf(options, sizeof options, "-DPIECE=%s -DPIECES=%d",
           piece == 1   ? "uchar"
           : piece == 2 ? "ushort"
           : piece == 4 ? "uint"
                        : "ulong",
           size > piece ? 2 : 1);
  from.view.flags = from.view.type = to.view.type = 0; /* one build serves all types of a size */
  cs_run(call, (cs_kernel){.name = "move_values",
                           .options = options,
                           .task = {.a = from, .c = to, .mode = mode},
                           .items = mode == CS_GATHER ? to.rows : from.rows,
                           .arrays = {row, column}});
}

static void compress(cs_call *call, cs_indices lines, cs_indices starts) {
  cs_run(call,
         (cs_kernel){.name = "compress", .items = starts.form.count, .arrays = {lines, starts}});
}

void cs_reorder(cs_call *call, cs_sparse from, cs_indices order, cs_sparse to) {
  const cs_indices rows =
      to.row.form.compressed ? cs_new_indices(call, order.form.count, to.rows) : to.row;
  cs_copy_indices(call, from.row, order, rows);
  cs_copy_indices(call, from.column, order, to.column);
  if (to.row.form.compressed)
    compress(call, rows, to.row);
  cs_move(call, CS_GATHER, order, ABSENT, from.values, to.values);
}

cs_sparse cs_new_like(cs_call *call, cs_sparse a) {
  const int entries = a.values.rows;
  cs_sparse made = {a.rows, a.columns, cs_new_indices(call, a.rows + 1, entries),
                    cs_new_indices(call, entries, a.columns - 1),
                    cs_new_matrix(call, a.values.view.type, entries, 1)};
  made.row.form.compressed = true;
  made.values.view.flags = a.values.view.flags;
  return made;
}

cs_sparse cs_by_rows(cs_call *call, cs_sparse a) {
  if (a.row.form.compressed)
    return a;
  const cs_sparse made = cs_new_like(call, a);
  cs_reorder(call, a, cs_sorted_order(call, a), made);
  return made;
}

static void scan(cs_call *call, cs_indices terms) {
  const int runs = (terms.form.count - 1) / CS_SCAN_RUN + 1;
  cs_kernel pass = {.name = "scan_runs", .items = runs, .arrays = {terms}};
  if (runs > 1) {
    pass.arrays[1] = cs_new_indices(call, runs, INT_MAX);
    cs_run(call, pass);
    scan(call, pass.arrays[1]);
  }
  pass.task.mode = CS_FILLING;
  cs_run(call, pass);
}

int cs_counts_to_starts(cs_call *call, cs_indices *counts) {
  if (!cs_working(call))
    return 0;
  int *last = (int *)counts->data + counts->form.count - 1;
  cs_clear(call, last, sizeof *last);
  scan(call, *counts);
  counts->form.limit = cs_read_int(call, last);
  counts->form.compressed = true;
  if (counts->form.limit == INT_MAX)
    cs_fail(call, CUSPARSE_STATUS_INSUFFICIENT_RESOURCES);
  return counts->form.limit;
}

static cs_indices plain(cs_call *call, const int *data, int count, int base, int limit) {
  cs_require(call, base == 0 || base == 1);
  return cs_given_indices(call, data, CUSPARSE_INDEX_32I, (cs_array){count, base, limit, false});
}

static cs_indices starts_of(cs_call *call, const int *data, int lines, int base, int entries) {
  cs_indices starts =
      plain(call, data, lines >= 0 && lines < INT_MAX ? lines + 1 : -1, base, entries);
  starts.form.compressed = true;
  return starts;
}

static void reorder_in_place(cs_call *call, cs_indices array, cs_indices order) {
  const cs_indices copy = cs_new_indices(call, array.form.count, INT_MAX);
  cs_copy_indices(call, array, order, copy);
  cs_copy_indices(call, copy, ABSENT, array);
}

/* `permutation` is put in the same order as the entries. */
static void sort(cs_call *call, int m, int n, cs_indices major, cs_indices minor,
                 int *permutation) {
  const cs_indices places = plain(call, permutation, minor.form.count, 0, INT_MAX);
  cs_require(call, m >= 0 && n >= 0);
  const cs_indices order = cs_sorted_order(call, (cs_sparse){.row = major, .column = minor});
  if (!major.form.compressed)
    reorder_in_place(call, major, order);
  reorder_in_place(call, minor, order);
  reorder_in_place(call, places, order);
}

static void csr_to_csc(cs_call *call, cs_sparse from, cs_sparse to) {
  from = cs_sparse_op(call, from, CUSPARSE_OPERATION_TRANSPOSE);
  cs_reorder(call, from, cs_sorted_order(call, from), to);
}

/* `source` has the input of select_entries or merge_rows, whose counts go to `counts`. */
static int count_entries(cs_call *call, cs_kernel source, int counts, cs_indices starts,
                         cs_indices *own) {
  source.arrays[counts] = cs_new_indices(call, (int)source.items + 1, INT_MAX);
  cs_run(call, source);
  const int entries = cs_counts_to_starts(call, &source.arrays[counts]);
  cs_copy_indices(call, source.arrays[counts], ABSENT, starts);
  if (own)
    *own = source.arrays[counts];
  return entries;
}

static cs_kernel selection_of(cs_matrix values, cs_scalar least) {
  return (cs_kernel){.name = "select_entries",
                     .task = {.a = values, .alpha = least},
                     .items = values.rows,
                     .working = values.view.type};
}

static cs_kernel selection_from(cs_sparse a, cs_scalar least) {
  cs_kernel selection = selection_of(a.values, least);
  selection.items = a.rows, selection.arrays[0] = a.row, selection.arrays[1] = a.column;
  return selection;
}

static void fill_entries(cs_call *call, cs_kernel selection, cs_indices starts, cs_sparse to) {
  selection.task.mode = CS_FILLING, selection.task.c = to.values;
  selection.arrays[2] = starts, selection.arrays[4] = to.column;
  selection.arrays[3] = to.row.form.compressed ? ABSENT : to.row;
  cs_run(call, selection);
}

static bool same_shape(const cs_descriptor *a, const cs_descriptor *b) {
  return a->rows == b->rows && a->columns == b->columns;
}

static void dense_to_sparse(cs_call *call, const void *from, void *to, int mode) {
  const cs_descriptor *dense = cs_described(call, from, CS_DENSE_MATRIX);
  cs_descriptor sparse = *cs_described(call, to, CS_SPARSE_MATRIX);
  cs_require(call, same_shape(dense, &sparse));
  cs_refuse_unless(call, dense->type == sparse.type, "a change of type");
  const cusparseOperation_t flip = sparse.format == CUSPARSE_FORMAT_CSC;
  const cs_kernel selection =
      selection_of(cs_dense_op(call, cs_dense_of(call, dense, 0), flip), (cs_scalar){0});
  /* The analysis gives the number of entries, and their starts if there is room for those yet. */
  if (mode == CS_COUNTING) {
    sparse.entries = 0;
    sparse.format = sparse.lines ? sparse.format : CUSPARSE_FORMAT_COO;
  }
  const cs_sparse result = cs_sparse_op(call, cs_sparse_of(call, &sparse, 0), flip);
  cs_indices starts;
  const int entries =
      count_entries(call, selection, 2, result.row.form.compressed ? result.row : ABSENT, &starts);
  if (cs_working(call) && mode == CS_COUNTING)
    ((cs_descriptor *)to)->entries = entries;
  else if (cs_require(call, entries <= sparse.entries))
    fill_entries(call, selection, starts, result);
}

static void sparse_to_dense(cs_call *call, const void *from, const void *to) {
  const cs_descriptor *sparse = cs_described(call, from, CS_SPARSE_MATRIX),
                      *dense = cs_described(call, to, CS_DENSE_MATRIX);
  cs_require(call, same_shape(dense, sparse));
  cs_refuse_unless(call, dense->type == sparse->type, "a change of type");
  const cusparseOperation_t flip = sparse->format == CUSPARSE_FORMAT_CSC;
  const cs_sparse a = cs_sparse_op(call, cs_sparse_of(call, sparse, 0), flip);
  const cs_matrix c = cs_dense_op(call, cs_dense_of(call, dense, 0), flip);
  const bool by_rows = dense->order == CUSPARSE_ORDER_ROW;
  const size_t size = cs_type_size(dense->type);
  if (c.data)
    (void)CS_CUDA(call,
                  cudaMemset2DAsync(c.data, dense->ld * size, 0,
                                    (by_rows ? dense->columns : dense->rows) * size,
                                    by_rows ? dense->rows : dense->columns, call->blas->stream));
  cs_move(call, CS_SCATTER, a.row, a.column, a.values, c);
}

/* `each` takes the count of each row. */
static void count_each(cs_call *call, cs_kernel selection, int *each, int *total) {
  selection.arrays[2] = plain(call, each, (int)selection.items, 0, INT_MAX);
  cs_require(call, total);
  cs_run(call, selection);
  cs_give_int(call, total, count_entries(call, selection, 2, ABSENT, NULL));
}

static cs_matrix dense(cs_call *call, cusparseMatDescr_t settings, cudaDataType type, int m, int n,
                       const void *values, int ld) {
  cs_base_of(call, settings);
  return cs_given(call, cs_dense(values, type, m, n, ld));
}

/* The older routines are not told the number of entries, but the last start gives it. */
static int entries_before(cs_call *call, const int *starts, int m, int base) {
  starts_of(call, starts, m, base, 0);
  return cs_working(call) ? cs_read_int(call, starts + m) - base : 0;
}

static cs_sparse whole_csr(cs_call *call, cusparseMatDescr_t settings, int m, int n,
                           cudaDataType type, const void *values, const int *starts,
                           const int *columns) {
  const int base = cs_base_of(call, settings);
  return cs_csr(call, m, n, entries_before(call, starts, m, base), base, type, values, starts,
                columns);
}

static void count_into(cs_call *call, cs_kernel source, int counts, cusparseMatDescr_t settings,
                       int *starts, int *total) {
  const cs_indices given =
      starts_of(call, starts, (int)source.items, cs_base_of(call, settings), INT_MAX);
  cs_require(call, total);
  cs_give_int(call, total, count_entries(call, source, counts, given, NULL));
}

static void prune(cs_call *call, cs_kernel selection, cs_sparse to) {
  fill_entries(call, selection, to.row, to);
}

static void compress_csr(cs_call *call, cs_sparse a, cs_scalar least, void *values, int *starts,
                         int *columns) {
  const cs_kernel selection = selection_from(a, least);
  const int base = a.row.form.base;
  cs_indices own;
  const int entries = count_entries(call, selection, 2, ABSENT, &own);
  const cs_sparse to =
      cs_csr(call, a.rows, a.columns, entries, base, a.values.view.type, values, starts, columns);
  cs_copy_indices(call, own, ABSENT, to.row);
  prune(call, selection, to);
}

/* nnz_compress is not given the columns, and counting does not read them. */
static cs_sparse without_columns(cs_call *call, cusparseMatDescr_t settings, int m,
                                 cudaDataType type, const void *values, const int *starts) {
  const int base = cs_base_of(call, settings), entries = entries_before(call, starts, m, base);
  return (cs_sparse){.rows = m,
                     .row = starts_of(call, starts, m, base, entries),
                     .values = cs_given(call, cs_vector(values, type, entries, 1))};
}

static cs_scalar tolerance(cs_call *call, const void *value, cudaDataType type) {
  const cs_scalar least = cs_host_scalar(value, cs_real_part(type));
  cs_require(call, least.re >= 0);
  return least;
}

static cs_kernel sum_of(cs_sparse a, cs_sparse b) {
  return (cs_kernel){.name = "merge_rows",
                     .task = {.a = a.values, .b = b.values},
                     .items = a.rows,
                     .arrays = {a.row, a.column, b.row, b.column}};
}

static void add(cs_call *call, const void *alpha, cs_sparse a, const void *beta, cs_sparse b,
                cs_sparse c) {
  cs_kernel sum = sum_of(a, b);
  sum.working = c.values.view.type;
  sum.task.alpha = cs_given_scalar(call, alpha, sum.working);
  sum.task.beta = cs_given_scalar(call, beta, sum.working);
  sum.task.c = c.values, sum.task.mode = CS_FILLING;
  sum.arrays[4] = c.row, sum.arrays[5] = c.column;
  cs_run(call, sum);
}

#define CSR(x, type, values)                                                                       \
  cs_csr(call, m, n, nnz##x, cs_base_of(call, settings##x), type, values, starts##x, columns##x)
#define WHOLE_C whole_csr(call, settingsC, m, n, _VALUE, valuesC, startsC, columnsC)
#define DENSE_A(settings) dense(call, settings, _VALUE, m, n, A, lda)
#define THRESHOLD cs_given_scalar(call, threshold, _VALUE)
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define __CUDASHIM_BLAS_LIST "../sparse/structure.def"
#include <cudashim/blas/types.def>
