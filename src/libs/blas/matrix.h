/* Operands on the host: views with their memory and size. A constructor that is given bad arguments
 * marks its result invalid, and the operation that gets it returns the status. */
#ifndef CUDASHIM_LIBS_BLAS_MATRIX_H
#define CUDASHIM_LIBS_BLAS_MATRIX_H

#include "view.h"

#include <cublas_api.h>
#include <stdbool.h>

typedef struct {
  void *data;
  cs_view view;
  int rows, columns;
  cs_long extent; /* elements from `data` that one matrix of the batch spans */
  bool invalid;
} cs_matrix;

/* 0 for a type that the kernels cannot read. */
size_t cs_type_size(cudaDataType type);
bool cs_is_complex(cudaDataType type);
char cs_type_letter(cudaDataType type);
cudaDataType cs_real_part(cudaDataType type);
/* The one of BLAS's four types in which values of a storage type are computed. */
cudaDataType cs_working_type(cudaDataType type);

cs_matrix cs_vector(const void *data, cudaDataType type, int n, int increment);
cs_matrix cs_dense(const void *data, cudaDataType type, int rows, int columns, int ld);
/* A dense matrix that has this size after the operation. */
cs_matrix cs_operand(const void *data, cudaDataType type, cublasOperation_t operation, int rows,
                     int columns, int ld);
cs_matrix cs_band(const void *data, cudaDataType type, int rows, int columns, int below, int above,
                  int ld);
cs_matrix cs_half_band(const void *data, cudaDataType type, cublasFillMode_t fill, int n, int k,
                       int ld);
cs_matrix cs_packed(const void *data, cudaDataType type, cublasFillMode_t fill, int n);
/* The triangle that multiplies an m x n matrix from that side. */
cs_matrix cs_sided(const void *data, cudaDataType type, cublasSideMode_t side,
                   cublasFillMode_t fill, int m, int n, int ld);

cs_matrix cs_op(cs_matrix a, cublasOperation_t operation);
cs_matrix cs_conjugated(cs_matrix a);
cs_matrix cs_triangle(cs_matrix a, cublasFillMode_t fill);
cs_matrix cs_diagonal(cs_matrix a, cublasDiagType_t diagonal);
cs_matrix cs_symmetric(cs_matrix a);
cs_matrix cs_hermitian(cs_matrix a);
cs_matrix cs_strided(cs_matrix a, long long stride);
cs_matrix cs_window(cs_matrix a, int row, int column, int rows, int columns);
/* A vector as every column of a matrix. */
cs_matrix cs_repeated(cs_matrix vector, int columns);

/* Whether every element of the window is stored as it is read, but for conjugation. */
bool cs_is_dense(const cs_matrix *a);
/* Whether it is a band or is packed, so that it has no full columns in memory. */
bool cs_is_banded(const cs_matrix *a);
/* The address of the window's first element, unless it is packed. */
void *cs_corner(const cs_matrix *a);

#endif
