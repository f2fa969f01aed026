/* cuSPARSE's objects, and the steps that its routines are made of. It is part of the cuBLAS
 * library, whose views and kernels it shares.
 *
 * A routine's steps share a `cs_call`. It keeps the first failure, after which the steps do
 * nothing, and frees their temporaries at the end. */
#ifndef CUDASHIM_LIBS_SPARSE_SPARSE_H
#define CUDASHIM_LIBS_SPARSE_SPARSE_H

#include "../blas/task.h"
#include "../common/support.h"
#include "job.h"

#include <cusparse.h>
#include <limits.h>

/* Each object starts with one of these, so that one is not taken for another. */
typedef enum {
  CS_HANDLE = 0x53504100,
  CS_SETTINGS,
  CS_SPARSE_MATRIX,
  CS_SPARSE_VECTOR,
  CS_DENSE_MATRIX,
  CS_DENSE_VECTOR,
  CS_PRODUCT_STATE,
  CS_SOLVE_STATE,
  CS_FACTOR_STATE
} cs_kind;

static inline bool cs_is(const void *object, cs_kind kind) {
  return object && *(const cs_kind *)object == kind;
}

struct cusparseContext {
  cs_kind kind;
  struct cublasContext blas;
};

struct cusparseMatDescr {
  cs_kind kind;
  cusparseMatrixType_t type;
  cusparseFillMode_t fill;
  cusparseDiagType_t diagonal;
  cusparseIndexBase_t base;
};

/* Any matrix or vector of the generic API. `lines` holds the starts or each entry's row. */
typedef struct {
  cs_kind kind;
  cudaDataType type;
  int64_t rows, columns, entries, ld, line_stride, entry_stride;
  void *lines, *indices, *values;
  cusparseIndexType_t line_type, index_type;
  cusparseIndexBase_t base;
  cusparseFormat_t format;
  cusparseOrder_t order;
  cusparseFillMode_t fill;
  cusparseDiagType_t diagonal;
  int batches;
} cs_descriptor;

typedef struct {
  void *data;
  cs_array form;
  bool is_long;
} cs_indices;

/* Each entry has a row, a column and a value. One of the two arrays may be compressed. */
typedef struct {
  int rows, columns;
  cs_indices row, column;
  cs_matrix values;
} cs_sparse;

typedef struct {
  cublasHandle_t blas;
  cusparseStatus_t status;
  bool planning; /* only the arguments are checked, and their arrays need not exist yet */
  void *temporaries[32];
  size_t count;
} cs_call;

/* call.c */
cs_call cs_begin(cusparseHandle_t handle, bool planning);
cusparseStatus_t cs_finish(cs_call *call);
/* Each gives false if the call has failed, now or before. */
bool cs_fail(cs_call *call, cusparseStatus_t status);
bool cs_require(cs_call *call, bool valid);
bool cs_refuse_unless(cs_call *call, bool supported, const char *what);
/* Whether work is to be done. */
static inline bool cs_working(const cs_call *call) { return !call->status && !call->planning; }
bool cs_blas_status(cs_call *call, cublasStatus_t status);
#define CS_BLAS(call, operation) (cs_working(call) && cs_blas_status(call, operation))
#define CS_CUDA(call, operation) CS_BLAS(call, (operation) ? CUBLAS_STATUS_EXECUTION_FAILED : 0)

/* Objects on the heap. */
cusparseStatus_t cs_create(void *result, const void *initial, size_t size);
cusparseStatus_t cs_destroy(const void *object, cs_kind kind);

void *cs_scratch(cs_call *call, size_t bytes);
/* Takes a temporary out of the call's care, and frees what `home` held. */
void cs_keep(cs_call *call, void **home, void *temporary);
void cs_clear(cs_call *call, void *data, size_t bytes);
/* Copies to wherever the pointer mode says that results go. */
void cs_give_int(cs_call *call, int *result, int value);
int cs_read_int(cs_call *call, const int *device);

/* The user's arrays, checked against their allocations. */
cs_indices cs_given_indices(cs_call *call, const void *data, cusparseIndexType_t type,
                            cs_array form);
cs_matrix cs_given(cs_call *call, cs_matrix operand);
cs_scalar cs_given_scalar(cs_call *call, const void *pointer, cudaDataType type);
cs_indices cs_new_indices(cs_call *call, int count, int limit);
cs_matrix cs_new_matrix(cs_call *call, cudaDataType type, int rows, int columns);

typedef struct {
  const char *name, *options;
  cs_task task;
  int64_t items;
  cs_indices arrays[CS_ARRAYS];
  int first, second;
  int lanes, group;    /* 0 for one lane, and for the usual work-group */
  int columns, strips; /* job.n, and the grid's second axis */
  cudaDataType working;
} cs_kernel;

void cs_run(cs_call *call, cs_kernel kernel);

/* descriptors.c. These check a descriptor, and give one matrix of its batch. */
const cs_descriptor *cs_described(cs_call *call, const void *object, cs_kind kind);
cs_sparse cs_sparse_of(cs_call *call, const cs_descriptor *d, int batch);
cs_matrix cs_dense_of(cs_call *call, const cs_descriptor *d, int batch);
/* A matrix of the older routines. */
cs_sparse cs_csr(cs_call *call, int m, int n, int entries, int base, cudaDataType type,
                 const void *values, const int *starts, const int *columns);
int cs_base_of(cs_call *call, cusparseMatDescr_t settings);
cs_sparse cs_sparse_op(cs_call *call, cs_sparse a, cusparseOperation_t operation);
cs_matrix cs_dense_op(cs_call *call, cs_matrix a, cusparseOperation_t operation);
/* Fails unless a kernel that computes in `compute` can read the first and write the second. */
bool cs_types_suit(cs_call *call, cudaDataType compute, cudaDataType a, cudaDataType b,
                   cudaDataType c);

/* structure.c. `order` may be absent. */
void cs_copy_indices(cs_call *call, cs_indices from, cs_indices order, cs_indices to);
/* The places of the entries, by row and then by column. */
cs_indices cs_sorted_order(cs_call *call, cs_sparse a);
/* Writes the entries in that order, into a matrix whose rows may be compressed. */
void cs_reorder(cs_call *call, cs_sparse from, cs_indices order, cs_sparse to);
/* A matrix with room for the same entries, and compressed rows. */
cs_sparse cs_new_like(cs_call *call, cs_sparse a);
/* The matrix itself if its rows are compressed, and otherwise such a copy. */
cs_sparse cs_by_rows(cs_call *call, cs_sparse a);
/* Turns counts, with room for one more, into starts. Gives their sum. */
int cs_counts_to_starts(cs_call *call, cs_indices *counts);
void cs_move(cs_call *call, int mode, cs_indices row, cs_indices column, cs_matrix from,
             cs_matrix to);

/* How a file defines the routines of its list in cudashim/sparse. A routine finds its own scratch
 * memory, but programs allocate the size that they are told and check the pointer. */
#define _ROUTINE(name, parameters, work)                                                           \
  cusparseStatus_t name parameters { return work; }
#define _BODY(planning, ...)                                                                       \
  {                                                                                                \
    cs_call state = cs_begin(handle, planning), *call = &state;                                    \
    if (!call->status)                                                                             \
      (void)(__VA_ARGS__);                                                                         \
    return cs_finish(call);                                                                        \
  }
#define _CALL(name, parameters, work) cusparseStatus_t name parameters _BODY(false, work)
#define _CHECK(name, parameters, work) cusparseStatus_t name parameters _BODY(true, work)
#define _SIZE(name, parameters, work)                                                              \
  _CHECK(name, parameters, (work, cs_require(call, size) && (*size = 256)))

#endif
