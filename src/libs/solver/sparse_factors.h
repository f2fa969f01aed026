/* Sparse factorisations on the host, by SuiteSparse's CXSparse, in double precision. */
#ifndef CUDASHIM_LIBS_SOLVER_SPARSE_FACTORS_H
#define CUDASHIM_LIBS_SOLVER_SPARSE_FACTORS_H

#include "../blas/matrix.h"

#include <cusolverSp.h>
#include <stdbool.h>

#include <suitesparse/cs.h>

struct cusolverSpContext {
  cudaStream_t stream;
};

/* A caller's matrix by compressed rows, on either side. With no values, only its pattern counts. */
typedef struct {
  int rows, columns, entries;
  cusparseMatDescr_t settings; /* null for indices from 0 */
  cudaDataType type;
  const void *values;
  const int *starts, *indices;
} cs_given_rows;

typedef enum { CS_BY_CHOLESKY, CS_BY_LU, CS_BY_QR } cs_method;

/* A complex matrix has the same fields as a real one, so both are kept as the real type. */
typedef struct {
  cs_method method;
  cudaDataType type;
  int rows, columns;
  cs_dis *symbolic;
  cs_din *numeric; /* null if the method broke down */
  int failed;      /* and then at which step */
} cs_factors;

/* A checked copy, whose columns are the caller's rows. */
cusolverStatus_t cs_fetch_rows(cudaStream_t stream, cs_given_rows given, cs_di **copy);
/* Copies `count` of the caller's numbers to or from doubles, or pairs of them. */
cusolverStatus_t cs_fetch_numbers(cudaStream_t stream, cudaDataType type, const void *from,
                                  double *to, size_t count);
cusolverStatus_t cs_deliver_numbers(cudaStream_t stream, cudaDataType type, double *from, void *to,
                                    size_t count);

/* `rows` is such a copy, and `threshold` is LU's for leaving the diagonal. */
cusolverStatus_t cs_factorise(cs_factors *factors, const cs_di *rows, bool reorder,
                              double threshold);
void cs_drop_factors(cs_factors *factors);
/* The first step whose pivot is no larger than `tolerance`, or -1. */
int cs_zero_pivot(const cs_factors *factors, double tolerance);
/* With QR, in the sense of least squares. */
cusolverStatus_t cs_solve_with(const cs_factors *factors, cudaStream_t stream, const void *b,
                               void *x);

/* CXSparse's function for the type. */
#define CS_EITHER(type, name, ...)                                                                 \
  (cs_is_complex(type) ? cs_ci_##name(__VA_ARGS__) : cs_di_##name(__VA_ARGS__))
#define CS_MAKE(type, name, ...)                                                                   \
  (cs_is_complex(type) ? (void *)cs_ci_##name(__VA_ARGS__) : (void *)cs_di_##name(__VA_ARGS__))

#endif
