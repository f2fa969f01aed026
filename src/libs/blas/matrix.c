/* Turns BLAS's ways of describing an operand into views. */
#include "matrix.h"

#include <stdlib.h>

size_t cs_type_size(cudaDataType type) {
  switch (type) {
  case CUDA_R_8I:
  case CUDA_R_8F_E4M3:
  case CUDA_R_8F_E5M2:
    return 1;
  case CUDA_R_16F:
  case CUDA_R_16BF:
    return 2;
  case CUDA_R_32F:
  case CUDA_R_32I:
    return 4;
  case CUDA_R_64F:
  case CUDA_R_64I:
  case CUDA_C_32F:
    return 8;
  case CUDA_C_64F:
    return 16;
  default:
    return 0;
  }
}

bool cs_is_complex(cudaDataType type) { return type == CUDA_C_32F || type == CUDA_C_64F; }

char cs_type_letter(cudaDataType type) {
  return "sdcz"[2 * cs_is_complex(type) + (cs_real_part(type) == CUDA_R_64F)];
}

cudaDataType cs_real_part(cudaDataType type) {
  return type == CUDA_C_32F ? CUDA_R_32F : type == CUDA_C_64F ? CUDA_R_64F : type;
}

/* Doubles hold any sum of products of 8-bit integers exactly. */
cudaDataType cs_working_type(cudaDataType type) {
  return type == CUDA_R_32I ? CUDA_R_64F : cs_type_size(type) < 4 ? CUDA_R_32F : type;
}

cs_matrix cs_dense(const void *data, cudaDataType type, int rows, int columns, int ld) {
  return (cs_matrix){.data = (void *)data,
                     .view = {.row_step = 1,
                              .column_step = ld,
                              .below = CS_WHOLE,
                              .above = CS_WHOLE,
                              .type = type},
                     .rows = rows,
                     .columns = columns,
                     .extent = ((cs_long)columns - 1) * ld + rows,
                     .invalid = rows < 0 || columns < 0 || ld < rows || ld < 1};
}

/* With a negative increment, the first element is the last in memory. */
cs_matrix cs_vector(const void *data, cudaDataType type, int n, int increment) {
  cs_matrix x = cs_dense(data, type, n, 1, n > 1 ? n : 1);
  x.extent = ((cs_long)n - 1) * llabs(increment) + 1;
  x.view.row_step = increment;
  x.view.origin = increment < 0 ? x.extent - 1 : 0;
  return x;
}

cs_matrix cs_operand(const void *data, cudaDataType type, cublasOperation_t operation, int rows,
                     int columns, int ld) {
  const bool plain = operation == CUBLAS_OP_N;
  return cs_op(cs_dense(data, type, plain ? rows : columns, plain ? columns : rows, ld), operation);
}

cs_matrix cs_band(const void *data, cudaDataType type, int rows, int columns, int below, int above,
                  int ld) {
  cs_matrix a = cs_dense(data, type, rows, columns, ld);
  a.view.origin = above;
  a.view.column_step = (cs_long)ld - 1;
  a.view.below = below, a.view.above = above;
  a.extent = ((cs_long)columns - 1) * ld + 1;
  a.invalid = rows < 0 || columns < 0 || below < 0 || above < 0 || ld <= (cs_long)below + above;
  return a;
}

cs_matrix cs_half_band(const void *data, cudaDataType type, cublasFillMode_t fill, int n, int k,
                       int ld) {
  const bool upper = fill == CUBLAS_FILL_MODE_UPPER;
  return cs_triangle(cs_band(data, type, n, n, upper ? 0 : k, upper ? k : 0, ld), fill);
}

cs_matrix cs_packed(const void *data, cudaDataType type, cublasFillMode_t fill, int n) {
  cs_matrix a = cs_triangle(cs_dense(data, type, n, n, n > 1 ? n : 1), fill);
  a.view.flags = fill == CUBLAS_FILL_MODE_UPPER ? CS_PACKED_UPPER : CS_PACKED_LOWER;
  a.view.order = n;
  a.extent = n * ((cs_long)n + 1) / 2;
  return a;
}

cs_matrix cs_sided(const void *data, cudaDataType type, cublasSideMode_t side,
                   cublasFillMode_t fill, int m, int n, int ld) {
  const int order = side == CUBLAS_SIDE_LEFT ? m : n;
  cs_matrix a = cs_triangle(cs_dense(data, type, order, order, ld), fill);
  a.invalid |= side != CUBLAS_SIDE_LEFT && side != CUBLAS_SIDE_RIGHT;
  return a;
}

cs_matrix cs_op(cs_matrix a, cublasOperation_t operation) {
  if (operation == CUBLAS_OP_N)
    return a;
  cs_matrix t = a;
  t.rows = a.columns, t.columns = a.rows;
  t.view.row_step = a.view.column_step, t.view.column_step = a.view.row_step;
  t.view.first_row = a.view.first_column, t.view.first_column = a.view.first_row;
  t.view.below = a.view.above, t.view.above = a.view.below;
  if (operation == CUBLAS_OP_C && cs_is_complex(a.view.type))
    t.view.flags ^= CS_CONJUGATED;
  t.invalid |= operation != CUBLAS_OP_T && operation != CUBLAS_OP_C;
  return t;
}

cs_matrix cs_conjugated(cs_matrix a) { return cs_op(cs_op(a, CUBLAS_OP_C), CUBLAS_OP_T); }

cs_matrix cs_triangle(cs_matrix a, cublasFillMode_t fill) {
  if (fill == CUBLAS_FILL_MODE_UPPER)
    a.view.below = 0;
  else if (fill == CUBLAS_FILL_MODE_LOWER)
    a.view.above = 0;
  else
    a.invalid = true;
  return a;
}

cs_matrix cs_diagonal(cs_matrix a, cublasDiagType_t diagonal) {
  if (diagonal == CUBLAS_DIAG_UNIT)
    a.view.flags |= CS_UNIT;
  else if (diagonal != CUBLAS_DIAG_NON_UNIT)
    a.invalid = true;
  return a;
}

cs_matrix cs_symmetric(cs_matrix a) {
  a.view.flags |= CS_MIRRORED;
  return a;
}

cs_matrix cs_hermitian(cs_matrix a) {
  a.view.flags |= CS_MIRRORED | CS_HERMITIAN;
  return a;
}

cs_matrix cs_strided(cs_matrix a, long long stride) {
  a.view.batch_step = stride;
  return a;
}

cs_matrix cs_window(cs_matrix a, int row, int column, int rows, int columns) {
  a.view.first_row += row, a.view.first_column += column;
  a.rows = rows, a.columns = columns;
  return a;
}

cs_matrix cs_repeated(cs_matrix vector, int columns) {
  vector.columns = columns;
  vector.view.column_step = 0;
  return vector;
}

bool cs_is_dense(const cs_matrix *a) {
  const cs_view *v = &a->view;
  /* The range of row minus column in the window. */
  const cs_long corner = (cs_long)v->first_row - v->first_column;
  const cs_long least = corner - (a->columns - 1), most = corner + (a->rows - 1);
  const bool special_diagonal = v->flags & (CS_UNIT | CS_HERMITIAN) && least <= 0 && most >= 0;
  return most <= v->below && -least <= v->above && !special_diagonal &&
         !(v->flags & (CS_PACKED_UPPER | CS_PACKED_LOWER));
}

bool cs_is_banded(const cs_matrix *a) {
  const cs_view *v = &a->view;
  return (v->below != CS_WHOLE && v->above != CS_WHOLE) ||
         v->flags & (CS_PACKED_UPPER | CS_PACKED_LOWER);
}

void *cs_corner(const cs_matrix *a) {
  const cs_view *v = &a->view;
  return (char *)a->data +
         (v->origin + v->first_row * v->row_step + v->first_column * v->column_step) *
             (cs_long)cs_type_size(v->type);
}
