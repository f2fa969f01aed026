/* The operations of task.h as calls of BLAS. A triangular or symmetric operand is halved until each
 * window of it is dense, so that the one product serves all of levels 2 and 3. */
#include "host.h"

#include <stdio.h>
#include <string.h>

/* A scalar as Fortran takes it. */
typedef union {
  float single[2];
  double wide[2];
} number;

static number number_of(cs_scalar s, cudaDataType type) {
  const double im = s.conjugated ? -s.im : s.im;
  return cs_real_part(type) == CUDA_R_64F ? (number){.wide = {s.re, im}}
                                          : (number){.single = {(float)s.re, (float)im}};
}
#define NUMBER(scalar, type) ((number[]){number_of(scalar, type)})

static cs_scalar fetched(cs_scalar s) {
  cs_scalar value = s.on_device ? cs_host_scalar(s.on_device, s.type) : s;
  value.conjugated = s.conjugated;
  return value;
}

static bool by_columns(const cs_matrix *a) {
  return (a->view.row_step == 1 || a->rows == 1) &&
         (a->view.column_step >= a->rows || a->columns == 1);
}

static cs_matrix flipped(cs_matrix a) { return cs_op(a, CUBLAS_OP_T); }

/* What is stored, and the letter for how it is read. R is OpenBLAS's for conjugation alone. */
typedef struct {
  void *data;
  int rows, columns, ld;
  const char *how;
} stored;

static stored stored_of(cs_matrix a) {
  const bool plain = by_columns(&a), conjugated = a.view.flags & CS_CONJUGATED;
  a = plain ? a : flipped(a);
  return (stored){cs_corner(&a), a.rows, a.columns,
                  a.view.column_step > a.rows ? (int)a.view.column_step : a.rows,
                  &"NRTC"[2 * !plain + conjugated]};
}

bool cs_host_reads(const cs_matrix *a, cudaDataType type, int batches) {
  (void)batches;
  const cs_view *v = &a->view;
  const cs_matrix other = flipped(*a);
  return v->type == (int)type && type == cs_working_type(type) && !cs_is_banded(a) &&
         !(v->flags & CS_POINTERS) && v->row_step > 0 && v->column_step > 0 &&
         (by_columns(a) || by_columns(&other));
}

bool cs_host_writes(const cs_matrix *c, cudaDataType type, int batches) {
  return cs_host_reads(c, type, batches) && (c->columns == 1 || by_columns(c));
}

static cs_task in_batch(cs_task task, int batch) {
  task.a.view.origin += batch * task.a.view.batch_step;
  task.b.view.origin += batch * task.b.view.batch_step;
  task.c.view.origin += batch * task.c.view.batch_step;
  task.alpha = fetched(task.alpha), task.beta = fetched(task.beta);
  return task;
}

static void *column_of(cs_matrix a, int j) {
  a.view.first_column += j;
  return cs_corner(&a);
}

/* y = factor y, for one column. A factor of 0 keeps NaNs only if asked. */
static void scale(cudaDataType type, int n, cs_scalar factor, void *y, int step, bool keep_nans) {
  const cs_scalar minus_one = {.re = -1};
  if (cs_scalar_is(factor, 0) && keep_nans)
    CS_FORTRAN(type, "axpy", &n, NUMBER(minus_one, type), y, &step, y, &step);
  else if (cs_scalar_is(factor, 0))
    CS_FORTRAN(type, "copy", &n, NUMBER(factor, type), CS_INT(0), y, &step);
  else if (factor.im != 0)
    CS_FORTRAN(type, "scal", &n, NUMBER(factor, type), y, &step);
  else if (factor.re != 1)
    CS_FORTRAN(type, type == CUDA_C_32F ? "sscal" : "scal/dscal", &n, NUMBER(factor, type), y,
               &step);
}

static void multiply_dense(const cs_task *task) {
  const cudaDataType type = task->c.view.type;
  const stored a = stored_of(task->a), b = stored_of(task->b), c = stored_of(task->c);
  const number alpha = number_of(task->alpha, type), beta = number_of(task->beta, type);
  const int step = (int)task->c.view.row_step;
  if (task->c.columns == 1 && !(task->b.view.flags & CS_CONJUGATED)) {
    scale(type, task->c.rows, task->beta, c.data, step, false);
    CS_FORTRAN(type, "gemv", a.how, &a.rows, &a.columns, &alpha, a.data, &a.ld, b.data,
               CS_INT(task->b.view.row_step), NUMBER(CS_ONE, type), c.data, &step);
  } else if (*c.how == 'N') {
    CS_FORTRAN(type, "gemm", a.how, b.how, &c.rows, &c.columns, &task->a.columns, &alpha, a.data,
               &a.ld, b.data, &b.ld, &beta, c.data, &c.ld);
  } else {
    const cs_task other = cs_transposed(*task);
    multiply_dense(&other);
  }
}

/* A window that lies wholly across the diagonal from what is stored. */
static bool is_unstored(const cs_matrix *a) {
  const cs_long corner = (cs_long)a->view.first_row - a->view.first_column;
  return corner - (a->columns - 1) > a->view.below || -corner - (a->rows - 1) > a->view.above;
}

/* Rewrites a window as a dense one if it can. `element` is room for one on the diagonal. */
static bool made_dense(cs_matrix *a, number *element) {
  cs_view *v = &a->view;
  if (v->flags & CS_MIRRORED && is_unstored(a)) {
    const cs_matrix across = cs_window(*a, v->first_column - v->first_row,
                                       v->first_row - v->first_column, a->columns, a->rows);
    *a = cs_op(across, v->flags & CS_HERMITIAN ? CUBLAS_OP_C : CUBLAS_OP_T);
  } else if (a->rows == 1 && a->columns == 1 && !cs_is_dense(a) && !is_unstored(a)) {
    *element = number_of(
        v->flags & CS_UNIT ? CS_ONE : cs_host_scalar(cs_corner(a), cs_real_part(v->type)), v->type);
    *a = cs_dense(element, v->type, 1, 1, 1);
  }
  return cs_is_dense(a);
}

static void multiply(cs_task task) {
  const int m = task.c.rows, n = task.c.columns, k = task.a.columns;
  const cudaDataType type = task.c.view.type;
  if (is_unstored(&task.c))
    return;
  number elements[2];
  const bool a_dense = made_dense(&task.a, elements), b_dense = made_dense(&task.b, elements + 1);
  const bool c_dense = cs_is_dense(&task.c);
  const bool empty = cs_scalar_is(task.alpha, 0) || is_unstored(&task.a) || is_unstored(&task.b);
  if ((c_dense || (m == 1 && n == 1)) && (empty || (a_dense && b_dense))) {
    const size_t part = cs_type_size(cs_real_part(type));
    if (!c_dense) /* a Hermitian diagonal is real, whatever is stored */
      memset((char *)cs_corner(&task.c) + part, 0, cs_type_size(type) - part);
    for (int j = 0; j < n && empty; j++)
      scale(type, m, task.beta, column_of(task.c, j), (int)task.c.view.row_step, false);
    if (!empty)
      multiply_dense(&task);
    if (!c_dense)
      memset((char *)cs_corner(&task.c) + part, 0, cs_type_size(type) - part);
    return;
  }
  /* The longest side of the operands that are not dense is halved. */
  const int rows = a_dense && c_dense ? 0 : m, columns = b_dense && c_dense ? 0 : n;
  const int depth = a_dense && b_dense ? 0 : k;
  const bool by_rows = rows >= columns && rows >= depth, by_depth = !by_rows && depth > columns;
  const int i = by_rows ? m / 2 : 0, j = by_rows || by_depth ? 0 : n / 2, l = by_depth ? k / 2 : 0;
  cs_task half = task;
  half.a = cs_window(task.a, 0, 0, i ? i : m, l ? l : k);
  half.b = cs_window(task.b, 0, 0, l ? l : k, j ? j : n);
  half.c = cs_window(task.c, 0, 0, i ? i : m, j ? j : n);
  multiply(half);
  half.a = cs_window(task.a, i, l, m - i, k - l);
  half.b = cs_window(task.b, l, j, k - l, n - j);
  half.c = cs_window(task.c, i, j, m - i, n - j);
  half.beta = by_depth ? CS_ONE : task.beta;
  multiply(half);
}

void cs_host_multiply(const cs_task *task) {
  for (int batch = 0; batch < task->batches; batch++)
    multiply(in_batch(*task, batch));
}

/* A C that lies by rows is solved from the right: X' A' = C'. */
void cs_host_solve(const cs_task *task) {
  const cudaDataType type = task->c.view.type;
  const bool left = task->c.columns == 1 || by_columns(&task->c);
  const cs_matrix triangle = left ? task->a : flipped(task->a);
  const stored a = stored_of(triangle), c = stored_of(task->c);
  const char *fill = (triangle.view.above == 0) == by_columns(&triangle) ? "L" : "U";
  const char *diagonal = triangle.view.flags & CS_UNIT ? "U" : "N";
  if (task->c.columns == 1)
    CS_FORTRAN(type, "trsv", fill, a.how, diagonal, &a.rows, a.data, &a.ld, c.data,
               CS_INT(task->c.view.row_step));
  else
    CS_FORTRAN(type, "trsm", left ? "L" : "R", fill, a.how, diagonal, &c.rows, &c.columns,
               NUMBER(CS_ONE, type), a.data, &a.ld, c.data, &c.ld);
}

static bool has_plain_columns(const cs_matrix *a, cudaDataType type) {
  return !a->data ||
         (cs_host_writes(a, type, 1) && cs_is_dense(a) && !(a->view.flags & CS_CONJUGATED));
}

bool cs_host_combines(const cs_task *task) {
  const cudaDataType type = task->c.view.type;
  return task->mode <= CS_SCALE && (task->a.data != task->c.data || !task->b.data) &&
         has_plain_columns(&task->a, type) && has_plain_columns(&task->b, type) &&
         has_plain_columns(&task->c, type);
}

/* C takes the multiple of B, or of A if there is no B, and then gains the other. */
void cs_host_combine(const cs_task *whole) {
  const cudaDataType type = whole->c.view.type;
  const int n = whole->c.rows, step = (int)whole->c.view.row_step;
  for (int batch = 0; batch < whole->batches || batch == 0; batch++) {
    const cs_task task = in_batch(*whole, batch);
    const cs_matrix first = task.b.data ? task.b : task.a;
    for (int j = 0; j < task.c.columns; j++) {
      void *c = column_of(task.c, j);
      if (first.data && column_of(first, j) != c)
        CS_FORTRAN(type, "copy", &n, column_of(first, j), CS_INT(first.view.row_step), c, &step);
      scale(type, n, task.b.data ? task.beta : task.alpha, c, step, task.mode == CS_SCALE);
      if (task.a.data && task.b.data)
        CS_FORTRAN(type, "axpy", &n, NUMBER(task.alpha, type), column_of(task.a, j),
                   CS_INT(task.a.view.row_step), c, &step);
    }
  }
}

/* LAPACK's laswp would follow a bad pivot out of the matrix. */
void cs_host_exchange_rows(const cs_task *task) {
  const cs_matrix c = task->c;
  const int top = c.view.first_row, *pivots = (const int *)task->b.data + top;
  for (int step = 0; step < c.rows; step++) {
    const int k = task->mode == CS_FORWARD ? step : c.rows - 1 - step;
    const cs_matrix row = cs_window(c, k, 0, 1, 1),
                    other = cs_window(c, pivots[k] - 1 - top, 0, 1, 1);
    if (pivots[k] > 0 && pivots[k] <= c.view.order)
      CS_FORTRAN(c.view.type, "swap", &c.columns, cs_corner(&row), CS_INT(c.view.column_step),
                 cs_corner(&other), CS_INT(c.view.column_step));
  }
}

void cs_host_rotate(const cs_task *task) {
  const cudaDataType type = task->c.view.type;
  const number cosine = number_of(fetched(task->alpha), type);
  CS_FORTRAN(type,
             task->mode == CS_SWAP     ? "swap"
             : task->mode == CS_GIVENS ? "rot"
                                       : "rotm",
             &task->c.rows, task->a.data, CS_INT(task->a.view.row_step), task->c.data,
             CS_INT(task->c.view.row_step), task->b.data ? task->b.data : (const void *)&cosine,
             NUMBER(fetched(task->beta), type));
}

/* cuBLAS adds in a tree, and a running sum of a million floats is far less exact than that. The
 * parts of complex numbers are summed apart, since OpenBLAS 0.3.21's scasum is wrong on Cooper
 * Lake. */
static void sum_floats_in_pieces(const cs_task *task) {
  enum { PIECE = 512 };
  typedef float sum_routine(int, const float *, int);
  typedef float dot_routine(int, const float *, int, const float *, int);
  typedef void complex_routine(int, const float *, int, const float *, int, float *);
  const bool is_complex = task->a.view.type == CUDA_C_32F, is_dot = task->mode == CS_DOT;
  void *routine = cs_host_symbol(!is_dot                              ? "cblas_sasum"
                                 : !is_complex                        ? "cblas_sdot"
                                 : task->a.view.flags & CS_CONJUGATED ? "cblas_cdotc_sub"
                                                                      : "cblas_cdotu_sub");
  const int x_step = (int)task->a.view.row_step, y_step = (int)task->b.view.row_step;
  const float *xs = cs_corner(&task->a), *ys = is_dot ? cs_corner(&task->b) : xs;
  double re = 0, im = 0;
  for (cs_long first = 0; first < task->a.rows; first += PIECE) {
    const int n = task->a.rows - first < PIECE ? (int)(task->a.rows - first) : PIECE;
    const float *x = xs + (first * x_step << is_complex), *y = ys + (first * y_step << is_complex);
    float sum[2] = {0, 0};
    if (is_dot && is_complex)
      ((complex_routine *)routine)(n, x, x_step, y, y_step, sum);
    else if (is_dot)
      *sum = ((dot_routine *)routine)(n, x, x_step, y, y_step);
    for (int part = 0; !is_dot && part <= is_complex; part++)
      *sum += ((sum_routine *)routine)(n, x + part, x_step << is_complex);
    re += sum[0], im += sum[1];
  }
  memcpy(task->c.data, (float[]){(float)re, (float)im}, sizeof(float) << (is_dot && is_complex));
}

void cs_host_reduce(const cs_task *task) {
  const cudaDataType type = task->a.view.type, real = cs_real_part(type);
  void *result = task->c.data;
  if (real == CUDA_R_32F && (task->mode == CS_DOT || task->mode == CS_ASUM)) {
    const int traps = cs_mask_traps();
    sum_floats_in_pieces(task);
    cs_restore_traps(traps);
    return;
  }
  if (task->mode == CS_DOT) {
    multiply((cs_task){
        .alpha = {.re = task->a.rows > 0}, .a = flipped(task->a), .b = task->b, .c = task->c});
    return;
  }
  static const char *const stems[] = {
      [CS_ASUM] = "asum", [CS_NORM] = "nrm2", [CS_LARGEST] = "amax", [CS_LEAST] = "amin"};
  const bool index = task->mode >= CS_LARGEST;
  char name[16];
  snprintf(name, sizeof name, "%c%c%s_", index ? 'i' : cs_type_letter(real), cs_type_letter(type),
           stems[task->mode]);
  void *routine = cs_host_symbol(name + (!index && type == real));
#define CALL(Result)                                                                               \
  ((Result(*)(const int *, const void *, const int *))routine)(&task->a.rows, task->a.data,        \
                                                               CS_INT(task->a.view.row_step))
  if (task->c.view.type == CUDA_R_64I)
    *(int64_t *)result = CALL(int);
  else if (index)
    *(int *)result = CALL(int);
  else if (real == CUDA_R_32F)
    *(float *)result = CALL(float);
  else
    *(double *)result = CALL(double);
}
