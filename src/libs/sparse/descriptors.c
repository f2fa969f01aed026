/* Handles and descriptors, and the operands that they stand for. */
#include "sparse.h"

#include <string.h>

static cusparseStatus_t verdict(bool valid) {
  return valid ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_INVALID_VALUE;
}

static cusparseStatus_t create_handle(cusparseHandle_t *handle) {
  int device;
  return cudaGetDevice(&device)
             ? CUSPARSE_STATUS_NOT_INITIALIZED
             : cs_create((void *)handle, &(struct cusparseContext){.kind = CS_HANDLE},
                         sizeof **handle);
}

#define STATUS(name, meaning) [CUSPARSE_STATUS_##name] = {"CUSPARSE_STATUS_" #name, meaning}
static const char *const statuses[][2] = {
    STATUS(SUCCESS, "success"),
    STATUS(NOT_INITIALIZED, "the handle is missing, or there is no device"),
    STATUS(ALLOC_FAILED, "out of memory"),
    STATUS(INVALID_VALUE, "an argument is out of range"),
    STATUS(ARCH_MISMATCH, "the device lacks a feature that the routine needs"),
    STATUS(MAPPING_ERROR, "a copy to or from the device failed"),
    STATUS(EXECUTION_FAILED, "the work could not be run on the device"),
    STATUS(INTERNAL_ERROR, "the library failed"),
    STATUS(MATRIX_TYPE_NOT_SUPPORTED, "the routine does not take this type of matrix"),
    STATUS(ZERO_PIVOT, "a pivot is zero"),
    STATUS(NOT_SUPPORTED, "the request is not supported"),
    STATUS(INSUFFICIENT_RESOURCES, "the result is too large"),
};

const char *cusparseGetErrorName(cusparseStatus_t status) {
  return status < CS_COUNT(statuses) ? statuses[status][0] : "unrecognized error code";
}

const char *cusparseGetErrorString(cusparseStatus_t status) {
  return status < CS_COUNT(statuses) ? statuses[status][1] : "unrecognized error code";
}

#define SETTING(name, Type, field, parameter, last)                                                \
  cusparseStatus_t cusparseSetMat##name(cusparseMatDescr_t settings, Type parameter) {             \
    const bool valid = cs_is(settings, CS_SETTINGS) && (parameter) <= (last);                      \
    if (valid)                                                                                     \
      settings->field = parameter;                                                                 \
    return verdict(valid);                                                                         \
  }                                                                                                \
  Type cusparseGetMat##name(cusparseMatDescr_t settings) {                                         \
    return cs_is(settings, CS_SETTINGS) ? settings->field : 0;                                     \
  }
SETTING(Type, cusparseMatrixType_t, type, value, CUSPARSE_MATRIX_TYPE_TRIANGULAR)
SETTING(FillMode, cusparseFillMode_t, fill, value, CUSPARSE_FILL_MODE_UPPER)
SETTING(DiagType, cusparseDiagType_t, diagonal, value, CUSPARSE_DIAG_TYPE_UNIT)
SETTING(IndexBase, cusparseIndexBase_t, base, value, CUSPARSE_INDEX_BASE_ONE)

static bool is_index_type(cusparseIndexType_t type) {
  return type >= CUSPARSE_INDEX_16U && type <= CUSPARSE_INDEX_64I;
}

static bool is_sound(const cs_descriptor *d) {
  if (d->rows < 0 || d->columns < 0 || d->batches < 1 || d->line_stride < 0 ||
      d->entry_stride < 0 || d->type > CUDA_R_8F_E5M2)
    return false;
  if (d->kind == CS_DENSE_MATRIX || d->kind == CS_DENSE_VECTOR)
    return d->order == CUSPARSE_ORDER_COL ? d->ld >= d->rows
                                          : d->order == CUSPARSE_ORDER_ROW && d->ld >= d->columns;
  return d->entries >= 0 && (double)d->entries <= (double)d->rows * (double)d->columns &&
         d->base <= CUSPARSE_INDEX_BASE_ONE && is_index_type(d->line_type) &&
         is_index_type(d->index_type) && d->fill <= CUSPARSE_FILL_MODE_UPPER &&
         d->diagonal <= CUSPARSE_DIAG_TYPE_UNIT;
}

static cusparseStatus_t create(const void *result, cs_descriptor d) {
  d.batches = 1;
  return is_sound(&d) ? cs_create((void *)result, &d, sizeof d) : CUSPARSE_STATUS_INVALID_VALUE;
}

#define SPARSE(form, lines_, indices_, lineType_, indexType_)                                      \
  .kind = CS_SPARSE_MATRIX, .format = CUSPARSE_FORMAT_##form, .rows = rows, .columns = columns,    \
  .entries = entries, .lines = (void *)(lines_), .indices = (void *)(indices_),                    \
  .values = (void *)values, .line_type = (lineType_), .index_type = (indexType_), .base = base,    \
  .type = type
#define CREATE(...) create((const void *)made, (cs_descriptor){__VA_ARGS__})

/* One field of a descriptor, and the caller's copy of it. */
typedef struct {
  size_t offset, size;
  const void *copy;
} field;
#define FIELD(name, pointer)                                                                       \
  {offsetof(cs_descriptor, name), sizeof *(pointer), (const void *)(pointer)}
#define FIELDS(...) (const field[]){__VA_ARGS__}, CS_COUNT(((const field[]){__VA_ARGS__}))

/* A format of 0 stands for any. */
static bool has_form(const cs_descriptor *d, cs_kind kind, cusparseFormat_t format) {
  return cs_is(d, kind) && (!format || d->format == format);
}

static cusparseStatus_t get(const void *object, cs_kind kind, cusparseFormat_t format,
                            const field *fields, size_t count) {
  bool valid = has_form(object, kind, format);
  for (size_t i = 0; i < count; i++)
    valid &= fields[i].copy != NULL;
  for (size_t i = 0; i < count && valid; i++)
    memcpy((void *)fields[i].copy, (const char *)object + fields[i].offset, fields[i].size);
  return verdict(valid);
}

static cusparseStatus_t set(void *object, cs_kind kind, cusparseFormat_t format,
                            const field *fields, size_t count) {
  if (!has_form(object, kind, format))
    return CUSPARSE_STATUS_INVALID_VALUE;
  cs_descriptor changed = *(cs_descriptor *)object;
  for (size_t i = 0; i < count; i++)
    memcpy((char *)&changed + fields[i].offset, fields[i].copy, fields[i].size);
  if (is_sound(&changed))
    *(cs_descriptor *)object = changed;
  return verdict(is_sound(&changed));
}

static cusparseStatus_t attribute(const void *object, cusparseSpMatAttribute_t which, void *data,
                                  size_t size, bool setting) {
  if (which > CUSPARSE_SPMAT_DIAG_TYPE || !data || size != sizeof(int))
    return CUSPARSE_STATUS_INVALID_VALUE;
  const field at = {which ? offsetof(cs_descriptor, diagonal) : offsetof(cs_descriptor, fill), size,
                    data};
  // NOLINTBEGIN(clang-analyzer-optin.core.EnumCastOutOfRange): 0 stands for any format.
  return setting ? set((void *)object, CS_SPARSE_MATRIX, 0, &at, 1)
                 : get(object, CS_SPARSE_MATRIX, 0, &at, 1);
  // NOLINTEND(clang-analyzer-optin.core.EnumCastOutOfRange)
}

// NOLINTBEGIN(bugprone-sizeof-expression): some fields are pointers.
#include <cudashim/sparse/descriptors.def>
// NOLINTEND(bugprone-sizeof-expression)

const cs_descriptor *cs_described(cs_call *call, const void *object, cs_kind kind) {
  static const cs_descriptor nothing = {
      .order = CUSPARSE_ORDER_COL, .format = CUSPARSE_FORMAT_COO, .batches = 1};
  const cs_descriptor *d = object;
  if (!cs_require(call, cs_is(d, kind)) ||
      !cs_refuse_unless(call, (d->rows | d->columns | d->entries | d->ld) < INT_MAX,
                        "a size of 2^31 - 1 or more") ||
      !cs_refuse_unless(call, cs_type_size(d->type), "this type of value"))
    return &nothing;
  return d;
}

static void *in_batch(const cs_descriptor *d, void *data, int batch, int64_t stride, size_t size) {
  return data && d->batches > 1 ? (char *)data + batch * stride * size : data;
}

static cs_indices indices_of(cs_call *call, const cs_descriptor *d, void *data,
                             cusparseIndexType_t type, int batch, int64_t size, bool compressed) {
  const int entries = (int)d->entries;
  const cs_array form = compressed
                            ? (cs_array){(int)size + 1, (int)d->base, entries, true}
                            : (cs_array){entries, (int)d->base, size ? (int)size - 1 : 0, false};
  return cs_given_indices(call,
                          in_batch(d, data, batch, compressed ? d->line_stride : d->entry_stride,
                                   type == CUSPARSE_INDEX_64I ? 8 : 4),
                          type, form);
}

cs_sparse cs_sparse_of(cs_call *call, const cs_descriptor *d, int batch) {
  const bool by_columns = d->format == CUSPARSE_FORMAT_CSC;
  const bool compressed = by_columns || d->format == CUSPARSE_FORMAT_CSR;
  const cs_indices lines = indices_of(call, d, d->lines, d->line_type, batch,
                                      by_columns ? d->columns : d->rows, compressed);
  const cs_indices others = d->kind == CS_SPARSE_VECTOR
                                ? (cs_indices){0}
                                : indices_of(call, d, d->indices, d->index_type, batch,
                                             by_columns ? d->rows : d->columns, false);
  void *values = in_batch(d, d->values, batch, d->entry_stride, cs_type_size(d->type));
  return (cs_sparse){(int)d->rows, (int)d->columns, by_columns ? others : lines,
                     by_columns ? lines : others,
                     cs_given(call, cs_vector(values, d->type, (int)d->entries, 1))};
}

cs_matrix cs_dense_of(cs_call *call, const cs_descriptor *d, int batch) {
  void *values = in_batch(d, d->values, batch, d->entry_stride, cs_type_size(d->type));
  return cs_given(call, cs_operand(values, d->type,
                                   d->order == CUSPARSE_ORDER_ROW ? CUBLAS_OP_T : CUBLAS_OP_N,
                                   (int)d->rows, (int)d->columns, d->ld ? (int)d->ld : 1));
}

cs_sparse cs_csr(cs_call *call, int m, int n, int entries, int base, cudaDataType type,
                 const void *values, const int *starts, const int *columns) {
  if (!cs_require(call,
                  m >= 0 && m < INT_MAX && n >= 0 && entries >= 0 && (base == 0 || base == 1)))
    return (cs_sparse){0};
  return (cs_sparse){
      m, n,
      cs_given_indices(call, starts, CUSPARSE_INDEX_32I, (cs_array){m + 1, base, entries, true}),
      cs_given_indices(call, columns, CUSPARSE_INDEX_32I,
                       (cs_array){entries, base, n ? n - 1 : 0, false}),
      cs_given(call, cs_vector(values, type, cs_type_size(type) ? entries : 0, 1))};
}

int cs_base_of(cs_call *call, cusparseMatDescr_t settings) {
  if (!cs_require(call, cs_is(settings, CS_SETTINGS)))
    return 0;
  if (settings->type != CUSPARSE_MATRIX_TYPE_GENERAL)
    cs_fail(call, CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED);
  return (int)settings->base;
}

cs_sparse cs_sparse_op(cs_call *call, cs_sparse a, cusparseOperation_t operation) {
  if (!cs_require(call, operation <= CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE) || !operation)
    return a;
  return (cs_sparse){a.columns, a.rows, a.column, a.row,
                     operation == CUSPARSE_OPERATION_TRANSPOSE ? a.values
                                                               : cs_conjugated(a.values)};
}

cs_matrix cs_dense_op(cs_call *call, cs_matrix a, cusparseOperation_t operation) {
  return cs_require(call, operation <= CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE)
             ? cs_op(a, (cublasOperation_t)operation)
             : a;
}

static bool is_readable(cudaDataType type, cudaDataType compute) {
  if (compute == CUDA_R_32I)
    return type == CUDA_R_8I || type == compute;
  return type == compute || (!cs_is_complex(type) && type != CUDA_R_32I && type != CUDA_R_64I &&
                             cs_type_size(type) <= cs_type_size(cs_real_part(compute)));
}

bool cs_types_suit(cs_call *call, cudaDataType compute, cudaDataType a, cudaDataType b,
                   cudaDataType c) {
  const cudaDataType working = cs_working_type(compute);
  return cs_refuse_unless(call,
                          cs_type_size(compute) > 1 && compute != CUDA_R_16BF &&
                              compute != CUDA_R_64I && is_readable(a, compute) &&
                              is_readable(b, compute) && is_readable(c, compute) &&
                              cs_type_size(c) > 1 && cs_working_type(c) == working,
                          "this mixture of types");
}
