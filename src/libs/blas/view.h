/* What the host tells the kernels, in C that is also OpenCL C.
 *
 * Every operand of BLAS is a view: a rule for finding element (i, j). A vector is a matrix of one
 * column, a triangle is a band with nothing on one side, and BLAS's band storage is a dense matrix
 * whose columns are one element closer together. So a few kernels serve all the routines. */
#ifndef CUDASHIM_LIBS_BLAS_VIEW_H
#define CUDASHIM_LIBS_BLAS_VIEW_H

#ifdef __OPENCL_VERSION__
typedef long cs_long;
#else
#include <library_types.h>
#include <stdint.h>
typedef int64_t cs_long;
#endif

enum {
  CS_CONJUGATED = 1 << 0,
  CS_MIRRORED = 1 << 1,  /* what lies outside the band is read from across the diagonal */
  CS_HERMITIAN = 1 << 2, /* and is conjugated; the diagonal is real */
  CS_UNIT = 1 << 3,      /* the diagonal is 1, whatever is stored */
  CS_PACKED_UPPER = 1 << 4,
  CS_PACKED_LOWER = 1 << 5,
  CS_POINTERS = 1 << 6 /* the data is an array with the address of each matrix in the batch */
};

#define CS_WHOLE 0x7fffffff

typedef struct {
  cs_long origin, row_step, column_step, batch_step; /* in elements */
  int first_row, first_column;                       /* of a window into the matrix */
  int below, above;                                  /* stored diagonals, or CS_WHOLE */
  int order;                                         /* of a packed matrix, or one being pivoted */
  int flags;
  int type; /* a cudaDataType */
  int unused;
} cs_view;

/* The value in both precisions, so that a device without doubles never meets one. */
typedef struct {
  cs_long wide_bits[2];
  float single[2];
  int type; /* of the value in device memory, if it is there instead */
  int conjugated;
} cs_scalar_value;

enum { CS_SUM, CS_SCALE, CS_PRODUCT };                   /* modes of `combine` */
enum { CS_SWAP, CS_GIVENS, CS_MODIFIED_GIVENS };         /* of `rotate_pairs` */
enum { CS_DOT, CS_ASUM, CS_NORM, CS_LARGEST, CS_LEAST }; /* of `reduce` */
enum { CS_ROWS_ADJACENT, CS_COLUMNS_ADJACENT };          /* of `multiply_vector` */
enum { CS_BY_MODULUS, CS_BY_PARTS }; /* of `factor_lu`: how a complex pivot is chosen */
enum { CS_FORWARD, CS_BACKWARD };    /* of `solve` and `apply_*` */

enum { CS_THREADS = 256, CS_SOLVE_ORDER = 64, CS_PARTIAL_BYTES = 32 };
/* How many rows a work-group of `multiply_vector` takes. */
enum { CS_GROUP_ROWS = 8 };
/* How many columns a team of factor.cl takes, where they are independent. */
enum { CS_STRIP = 16 };
/* The work-group of `cholesky_panel`, and how many columns one of `move_rows` takes. */
enum { CS_PANEL_ITEMS = 128, CS_MOVED_COLUMNS = 8 };

typedef struct {
  cs_view a, b, c;
  cs_scalar_value alpha, beta;
  int m, n, k, batches;
  int mode;
  int unused;
} cs_job;

/* What follows a product of cuBLASLt. Up to CS_AUX, these are the bits of its epilogues. */
enum { CS_RELU = 2, CS_BIAS = 4, CS_RELU_SLOPE = 8, CS_GELU = 32, CS_GELU_SLOPE = 64 };
enum {
  CS_ROW_SUMS = 16,
  CS_AUX = 128,
  CS_ALPHAS = 1 << 10,
  CS_BETAS = 1 << 11,
  CS_MASK_ONLY = 1 << 12
};

typedef struct {
  cs_view bias, aux, factors;
} cs_epilogue;

#endif
