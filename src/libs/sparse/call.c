/* The state of one call: its status, its temporaries, the checks of its arrays, and its launches.
 */
#include "sparse.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

cs_call cs_begin(cusparseHandle_t handle, bool planning) {
  return cs_is(handle, CS_HANDLE) ? (cs_call){.blas = &handle->blas, .planning = planning}
                                  : (cs_call){.status = CUSPARSE_STATUS_NOT_INITIALIZED};
}

cusparseStatus_t cs_finish(cs_call *call) {
  for (; call->count; call->count--)
    if (call->temporaries[call->count - 1])
      cudaFreeAsync(call->temporaries[call->count - 1], call->blas->stream);
  return call->status;
}

bool cs_fail(cs_call *call, cusparseStatus_t status) {
  if (!call->status)
    call->status = status;
  return !call->status;
}

bool cs_require(cs_call *call, bool valid) {
  return cs_fail(call, valid ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_INVALID_VALUE) && valid;
}

bool cs_refuse_unless(cs_call *call, bool supported, const char *what) {
  if (!supported && !call->status)
    cs_lib_explain("cuSPARSE: %s is not supported", what);
  return cs_fail(call, supported ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_NOT_SUPPORTED);
}

bool cs_blas_status(cs_call *call, cublasStatus_t status) {
  return cs_fail(call, !status                                 ? CUSPARSE_STATUS_SUCCESS
                       : status == CUBLAS_STATUS_ALLOC_FAILED  ? CUSPARSE_STATUS_ALLOC_FAILED
                       : status == CUBLAS_STATUS_INVALID_VALUE ? CUSPARSE_STATUS_INVALID_VALUE
                       : status == CUBLAS_STATUS_NOT_SUPPORTED ? CUSPARSE_STATUS_NOT_SUPPORTED
                                                               : CUSPARSE_STATUS_EXECUTION_FAILED);
}

cusparseStatus_t cs_create(void *result, const void *initial, size_t size) {
  if (!result)
    return CUSPARSE_STATUS_INVALID_VALUE;
  void *made = malloc(size);
  if (!made)
    return CUSPARSE_STATUS_ALLOC_FAILED;
  memcpy(made, initial, size);
  memcpy(result, (const void *)&made, sizeof made);
  return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cs_destroy(const void *object, cs_kind kind) {
  if (!cs_is(object, kind))
    return object ? CUSPARSE_STATUS_INVALID_VALUE : CUSPARSE_STATUS_SUCCESS;
  explicit_bzero((void *)object, sizeof kind);
  free((void *)object);
  return CUSPARSE_STATUS_SUCCESS;
}

void *cs_scratch(cs_call *call, size_t bytes) {
  void *made = NULL;
  if (!cs_working(call))
    return NULL;
  if (call->count == CS_COUNT(call->temporaries))
    cs_fail(call, CUSPARSE_STATUS_INTERNAL_ERROR);
  else if (cudaMallocAsync(&made, bytes ? bytes : 1, call->blas->stream))
    cs_fail(call, CUSPARSE_STATUS_ALLOC_FAILED);
  else
    call->temporaries[call->count++] = made;
  return made;
}

void cs_keep(cs_call *call, void **home, void *temporary) {
  for (size_t i = 0; i < call->count; i++)
    if (call->temporaries[i] == temporary)
      call->temporaries[i] = NULL;
  if (*home)
    cudaFreeAsync(*home, call->blas->stream);
  *home = temporary;
}

void cs_clear(cs_call *call, void *data, size_t bytes) {
  (void)CS_CUDA(call, cudaMemsetAsync(data, 0, bytes, call->blas->stream));
}

void cs_give_int(cs_call *call, int *result, int value) {
  if (cs_require(call, result))
    (void)CS_BLAS(call, cs_transfer(call->blas, result, &value, sizeof value));
}

int cs_read_int(cs_call *call, const int *device) {
  int value = 0;
  (void)CS_BLAS(call, cs_transfer(call->blas, &value, device, sizeof value));
  return value;
}

cs_matrix cs_given(cs_call *call, cs_matrix operand) {
  if (cs_require(call, !operand.invalid) && cs_working(call))
    cs_require(call, cs_fits(&operand, 1));
  if (operand.rows == 0 || operand.columns == 0)
    operand.data = NULL;
  return operand;
}

cs_indices cs_given_indices(cs_call *call, const void *data, cusparseIndexType_t type,
                            cs_array form) {
  const bool is_long = type == CUSPARSE_INDEX_64I;
  cs_refuse_unless(call, type != CUSPARSE_INDEX_16U, "an index of 16 bits");
  const cs_matrix array = cs_vector(data, is_long ? CUDA_R_64I : CUDA_R_32I, form.count, 1);
  return (cs_indices){cs_given(call, array).data, form, is_long};
}

cs_scalar cs_given_scalar(cs_call *call, const void *pointer, cudaDataType type) {
  const cs_scalar scalar = call->planning ? CS_ONE : cs_scalar_at(call->blas, pointer, type);
  cs_require(call, !scalar.invalid);
  return scalar;
}

cs_indices cs_new_indices(cs_call *call, int count, int limit) {
  return (cs_indices){
      cs_scratch(call, count * sizeof(int)), {.count = count, .limit = limit}, false};
}

cs_matrix cs_new_matrix(cs_call *call, cudaDataType type, int rows, int columns) {
  return cs_dense(cs_scratch(call, cs_type_size(type) * rows * columns), type, rows, columns,
                  rows ? rows : 1);
}

void cs_run(cs_call *call, cs_kernel kernel) {
  if (!cs_working(call) || kernel.items == 0)
    return;
  cs_sparse_job job = {.first = kernel.first, .second = kernel.second};
  cudashimArg arguments[1 + CS_ARRAYS] = {CUDASHIM_VALUE(job)};
  int long_arrays = 0;
  for (int i = 0; i < CS_ARRAYS; i++) {
    job.arrays[i] = kernel.arrays[i].form;
    arguments[1 + i] = (cudashimArg)CUDASHIM_POINTER(kernel.arrays[i].data);
    long_arrays |= kernel.arrays[i].is_long << i;
  }
  const int lanes = kernel.lanes ? kernel.lanes : 1, group = kernel.group ? kernel.group : 128;
  char options[128];
  snprintf(options, sizeof options, "-DLONG_ARRAYS=%d -DLANES=%d -DGROUP=%d %s", long_arrays, lanes,
           group, kernel.options ? kernel.options : "");
  cs_task *task = &kernel.task;
  task->handle = call->blas, task->options = options;
  task->arguments = arguments, task->argument_count = CS_COUNT(arguments);
  const int64_t groups = (kernel.items * lanes - 1) / group + 1;
  const dim3 grid = {groups < 1 << 22 ? groups : 1 << 22,
                     cs_lib_blocks(kernel.strips ? kernel.strips : 1, 1), 1};
  cs_blas_status(call, cs_launch(task, kernel.name, cs_working_type(kernel.working),
                                 (int)kernel.items, kernel.columns, grid, (dim3){group, 1, 1}));
}
