/* Hands a product to CLBlast as the buffers, offsets and queue behind CUDA's pointers and stream.
 */
#include "clblast.h"

#include "../common/support.h"
#include "tuning.h"

#include <clblast_c.h>
#include <limits.h>

typedef struct {
  cl_mem buffer;
  size_t offset, ld, stride; /* in elements */
  CLBlastTranspose transpose;
} operand;

static bool describe(const cs_matrix *a, int batches, operand *found) {
  const cs_view *v = &a->view;
  const size_t size = cs_type_size(v->type);
  const bool conjugated = v->flags & CS_CONJUGATED;
  const cs_lib_place place = cs_lib_locate(a->data);
  if (!cs_is_dense(a) || v->batch_step < 0 || !place.buffer || place.offset % size != 0)
    return false;
  found->buffer = place.buffer;
  if (v->row_step == 1 && v->column_step >= a->rows && !conjugated) {
    found->transpose = CLBlastTransposeNo;
    found->ld = v->column_step;
  } else if (v->column_step == 1 && v->row_step >= a->columns) {
    found->transpose = conjugated ? CLBlastTransposeConjugate : CLBlastTransposeYes;
    found->ld = v->row_step;
  } else {
    return false;
  }
  found->stride = v->batch_step;
  found->offset = place.offset / size + v->origin + v->first_row * v->row_step +
                  v->first_column * v->column_step;
  /* Its kernels index with 32 bits. */
  return found->offset + a->extent + found->stride * (batches - 1) <= INT_MAX;
}

bool cs_clblast_reads(const cs_matrix *a, cudaDataType type, int batches) {
  operand found;
  return a->view.type == (int)type && describe(a, batches, &found);
}

bool cs_clblast_writes(const cs_matrix *c, cudaDataType type, int batches) {
  operand found;
  return c->view.type == (int)type && describe(c, batches, &found) &&
         found.transpose == CLBlastTransposeNo;
}

#define SHAPE CLBlastLayoutColMajor, a.transpose, b.transpose, m, n, k
#define AT(x) (x).buffer, (x).offset, (x).ld
#define GEMM(letter, alpha, beta)                                                                  \
  (batches == 1                                                                                    \
       ? CLBlast##letter##gemm(SHAPE, alpha, AT(a), AT(b), beta, AT(c), &queue, NULL)              \
       : CLBlast##letter##gemmStridedBatched(SHAPE, alpha, AT(a), a.stride, AT(b), b.stride, beta, \
                                             AT(c), c.stride, batches, &queue, NULL))

static CLBlastStatusCode enqueue(const cs_task *task, cl_command_queue queue) {
  const size_t m = task->c.rows, n = task->c.columns, k = task->a.columns;
  const int batches = task->batches;
  operand a, b, c;
  if (!describe(&task->a, batches, &a) || !describe(&task->b, batches, &b) ||
      !describe(&task->c, batches, &c))
    return CLBlastInvalidValue;
  const cudaDataType type = task->c.view.type;
  const CLBlastStatusCode mended =
      cs_clblast_mend_tuning(queue, type == CUDA_R_32F   ? CLBlastPrecisionSingle
                                    : type == CUDA_R_64F ? CLBlastPrecisionDouble
                                    : type == CUDA_C_32F ? CLBlastPrecisionComplexSingle
                                                         : CLBlastPrecisionComplexDouble);
  if (mended)
    return mended;
  const cl_double2 alpha = {
      {task->alpha.re, task->alpha.conjugated ? -task->alpha.im : task->alpha.im}};
  const cl_double2 beta = {{task->beta.re, task->beta.im}};
  const cl_float2 single_alpha = {{(float)alpha.s[0], (float)alpha.s[1]}};
  const cl_float2 single_beta = {{(float)beta.s[0], (float)beta.s[1]}};
  switch (type) {
  case CUDA_R_32F:
    return GEMM(S, single_alpha.s[0], single_beta.s[0]);
  case CUDA_R_64F:
    return GEMM(D, alpha.s[0], beta.s[0]);
  case CUDA_C_32F:
    return GEMM(C, single_alpha, single_beta);
  default:
    return GEMM(Z, alpha, beta);
  }
}

cublasStatus_t cs_clblast_multiply(const cs_task *task) {
  if (cs_real_part(task->c.view.type) == CUDA_R_64F && cs_lib_refuses_doubles())
    return CUBLAS_STATUS_ARCH_MISMATCH;
  cl_command_queue queue;
  if (cudashimStreamBeginWork(task->handle->stream, &queue))
    return CUBLAS_STATUS_EXECUTION_FAILED;
  const CLBlastStatusCode code = enqueue(task, queue);
  if (cudashimStreamEndWork(task->handle->stream))
    return CUBLAS_STATUS_EXECUTION_FAILED;
  if (code == CLBlastSuccess)
    return CUBLAS_STATUS_SUCCESS;
  cs_lib_explain("cuBLAS: CLBlast failed with status %d", code);
  return code == CLBlastTempBufferAllocFailure ? CUBLAS_STATUS_ALLOC_FAILED
                                               : CUBLAS_STATUS_EXECUTION_FAILED;
}
