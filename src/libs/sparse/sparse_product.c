/* The product of two sparse matrices. Its pattern is found first, by a hash table for each row, and
 * sorted. The values are then summed in a fixed order. */
#include "sparse.h"

struct cusparseSpGEMMDescr {
  cs_kind kind;
  bool has_pattern;
  cs_sparse result; /* its arrays are the three below, and its values lack alpha */
  void *owned[3];
  int64_t products;
};

typedef struct {
  cs_sparse a, b;
  cs_descriptor *c;
  cudaDataType type;
  cusparseSpGEMMDescr_t state;
} factors;

static cusparseStatus_t destroy(cusparseSpGEMMDescr_t state) {
  for (int i = 0; i < 3 && cs_is(state, CS_PRODUCT_STATE); i++)
    if (state->owned[i])
      cudaFree(state->owned[i]);
  return cs_destroy(state, CS_PRODUCT_STATE);
}

/* A `compute` type below 0 stands for C's working type. */
static factors factors_of(cs_call *call, cusparseOperation_t a_operation,
                          cusparseOperation_t b_operation, const void *a_object,
                          const void *b_object, void *c_object, int compute,
                          cusparseSpGEMMDescr_t state) {
  const cs_descriptor *a = cs_described(call, a_object, CS_SPARSE_MATRIX),
                      *b = cs_described(call, b_object, CS_SPARSE_MATRIX),
                      *c = cs_described(call, c_object, CS_SPARSE_MATRIX);
  factors f = {cs_sparse_op(call, cs_sparse_of(call, a, 0), a_operation),
               cs_sparse_op(call, cs_sparse_of(call, b, 0), b_operation), c_object,
               compute < 0 ? cs_working_type(c->type) : (cudaDataType)compute, state};
  cs_require(call, cs_is(state, CS_PRODUCT_STATE) && f.a.columns == f.b.rows &&
                       f.a.rows == c->rows && f.b.columns == c->columns);
  cs_refuse_unless(call, c->format == CUSPARSE_FORMAT_CSR,
                   "a product that is not stored by compressed rows");
  cs_types_suit(call, f.type, a->type, b->type, c->type);
  f.a = cs_by_rows(call, f.a), f.b = cs_by_rows(call, f.b);
  return f;
}

static cs_kernel over_rows(const char *name, const factors *f, cs_indices fifth, cs_indices sixth) {
  return (cs_kernel){.name = name,
                     .items = f->a.rows,
                     .arrays = {f->a.row, f->a.column, f->b.row, f->b.column, fifth, sixth},
                     .first = f->b.columns};
}

static int lanes(void) { return cs_lib_device().cpu ? 1 : 32; }

static void count_products(cs_call *call, factors f) {
  cs_kernel count =
      over_rows("size_tables", &f, cs_new_indices(call, f.a.rows + 1, INT_MAX), (cs_indices){0});
  count.first = 0;
  cs_run(call, count);
  const int products = cs_counts_to_starts(call, &count.arrays[4]);
  if (cs_working(call))
    f.state->products = products;
}

static void find_pattern(cs_call *call, factors f) {
  const int rows = f.a.rows;
  cs_indices tables = cs_new_indices(call, rows + 1, INT_MAX),
             starts = cs_new_indices(call, rows + 1, INT_MAX);
  cs_run(call, over_rows("size_tables", &f, tables, (cs_indices){0}));
  const cs_indices slots = cs_new_indices(call, cs_counts_to_starts(call, &tables), INT_MAX);
  cs_clear(call, slots.data, slots.form.count * sizeof(int));
  cs_kernel pass = over_rows("fill_tables", &f, tables, slots);
  pass.lanes = pass.group = lanes();
  cs_run(call, pass);

  pass = (cs_kernel){.name = "empty_tables", .items = rows, .arrays = {tables, slots, starts}};
  cs_run(call, pass);
  const int entries = cs_counts_to_starts(call, &starts);
  const cs_indices unsorted = cs_new_indices(call, entries, f.b.columns - 1),
                   columns = cs_new_indices(call, entries, f.b.columns - 1);
  pass.task.mode = CS_FILLING, pass.arrays[2] = starts, pass.arrays[3] = unsorted;
  cs_run(call, pass);
  cs_copy_indices(call, unsorted,
                  cs_sorted_order(call, (cs_sparse){.row = starts, .column = unsorted}), columns);
  if (!cs_working(call))
    return;
  f.state->has_pattern = true;
  f.state->result =
      (cs_sparse){.rows = rows, .columns = f.b.columns, .row = starts, .column = columns};
  cs_keep(call, &f.state->owned[0], starts.data);
  cs_keep(call, &f.state->owned[1], columns.data);
  f.c->entries = entries;
}

/* The pattern that was found, which must still be C's. */
static cs_sparse *pattern_of(cs_call *call, const factors *f) {
  static cs_sparse nothing;
  return cs_working(call) &&
                 cs_require(call, f->state->has_pattern && f->state->result.rows == f->a.rows &&
                                      f->state->result.columns == f->b.columns &&
                                      f->state->result.column.form.count == f->c->entries)
             ? &f->state->result
             : &nothing;
}

static void find_values(cs_call *call, factors f) {
  cs_sparse *result = pattern_of(call, &f);
  const cudaDataType working = cs_working_type(f.type);
  cs_kernel pass = over_rows("add_products", &f, result->row, result->column);
  pass.task = (cs_task){.a = f.a.values,
                        .b = f.b.values,
                        .c = cs_new_matrix(call, working, result->column.form.count, 1)};
  pass.lanes = pass.group = lanes(), pass.working = working;
  cs_clear(call, pass.task.c.data, pass.task.c.rows * cs_type_size(working));
  cs_run(call, pass);
  if (!cs_working(call))
    return;
  result->values = pass.task.c;
  cs_keep(call, &f.state->owned[2], pass.task.c.data);
}

static void give_pattern(cs_call *call, factors f) {
  const cs_sparse *result = pattern_of(call, &f);
  const cs_sparse c = cs_working(call) ? cs_sparse_of(call, f.c, 0) : *result;
  cs_copy_indices(call, result->row, (cs_indices){0}, c.row);
  cs_copy_indices(call, result->column, (cs_indices){0}, c.column);
}

/* As in cuSPARSE, a C that is added must have the product's pattern. */
static void give_values(cs_call *call, factors f, const void *alpha, const void *beta) {
  const cs_sparse *result = pattern_of(call, &f);
  if (!cs_working(call) || !cs_require(call, result->values.data))
    return;
  const cs_matrix c = cs_sparse_of(call, f.c, 0).values;
  const cs_task task = {.handle = call->blas,
                        .alpha = cs_given_scalar(call, alpha, f.type),
                        .a = result->values,
                        .beta = cs_given_scalar(call, beta, f.type),
                        .b = c,
                        .c = c};
  (void)CS_BLAS(call, cs_combine(task));
}

/* Most stages are called twice. With no buffer, they only say how large one must be. */
static void asks_size(cs_call *call, const void *buffer, size_t *size) {
  call->planning = !buffer;
  if (cs_require(call, size) && !buffer)
    *size = 256;
}

#define FACTORS(compute) factors_of(call, opA, opB, A, B, C, compute, product)
#pragma GCC diagnostic ignored "-Wunused-parameter"
static void compute_all(cs_call *call, factors f) { find_pattern(call, f), find_values(call, f); }
static void give_all(cs_call *call, factors f, const void *alpha, const void *beta) {
  give_values(call, f, alpha, beta), give_pattern(call, f);
}
static void recompute(cs_call *call, factors f, const void *alpha, const void *beta) {
  find_values(call, f), give_values(call, f, alpha, beta);
}
#include <cudashim/sparse/sparse_product.def>
