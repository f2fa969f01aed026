/* Scalars, checks, temporaries and launches: what every operation needs. */
#include "task.h"

#include "../common/support.h"
#include "host.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static double half_value(uint16_t bits) {
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
  if (exponent == 31)
    size = fraction ? NAN : INFINITY;
  return bits >> 15 ? -size : size;
}

cs_scalar cs_host_scalar(const void *pointer, cudaDataType type) {
  union {
    uint16_t half;
    int32_t integer;
    float single[2];
    double wide[2];
  } value = {.wide = {0, 0}};
  cs_scalar scalar = {.type = type, .invalid = !pointer};
  if (pointer)
    memcpy(&value, pointer, cs_type_size(type));
  if (cs_real_part(type) == CUDA_R_32F)
    scalar.re = value.single[0], scalar.im = value.single[1];
  else if (cs_real_part(type) == CUDA_R_64F)
    scalar.re = value.wide[0], scalar.im = value.wide[1];
  else if (type == CUDA_R_16F)
    scalar.re = half_value(value.half);
  else if (type == CUDA_R_32I)
    scalar.re = value.integer;
  else
    scalar.invalid = true;
  return scalar;
}

cs_scalar cs_scalar_at(cublasHandle_t handle, const void *pointer, cudaDataType type) {
  if (handle && handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE)
    return (cs_scalar){.on_device = pointer, .type = type, .invalid = !pointer};
  return cs_host_scalar(pointer, type);
}

bool cs_scalar_is(cs_scalar scalar, double value) {
  return !scalar.on_device && scalar.re == value && scalar.im == 0;
}

cs_task cs_transposed(cs_task task) {
  const cs_matrix a = task.a;
  task.a = cs_op(task.b, CUBLAS_OP_T);
  task.b = cs_op(a, CUBLAS_OP_T);
  task.c = cs_op(task.c, CUBLAS_OP_T);
  return task;
}

bool cs_sizes_fit(const int64_t *sizes, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (sizes[i] != (int)sizes[i]) {
      cs_lib_explain("a size or an increment of %lld is not supported: the limit is 2^31 - 1",
                     (long long)sizes[i]);
      return false;
    }
  return true;
}

cublasStatus_t cs_check(const cs_task *task) {
  if (!task->handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  if (task->a.invalid || task->b.invalid || task->c.invalid || task->alpha.invalid ||
      task->beta.invalid || task->batches < 0)
    return CUBLAS_STATUS_INVALID_VALUE;
  return CUBLAS_STATUS_SUCCESS;
}

bool cs_fits(const cs_matrix *a, int batches) {
  if (a->rows == 0 || a->columns == 0)
    return true;
  const cs_lib_place place = cs_lib_locate(a->data);
  if (!place.room) {
    cs_lib_explain("a library's operand at %p is not device memory", a->data);
    return false;
  }
  const double size = (double)cs_type_size(a->view.type);
  const double shift = batches > 1 ? (double)a->view.batch_step * (batches - 1) : 0;
  if (((double)a->extent + fmax(shift, 0)) * size > (double)place.room ||
      (place.buffer && -shift * size > (double)place.offset)) {
    cs_lib_explain("a library's operand at %p does not fit in its allocation", a->data);
    return false;
  }
  return true;
}

static cs_scalar_value value_of(cs_scalar scalar) {
  cs_scalar_value value = {.single = {(float)scalar.re, (float)scalar.im},
                           .type = scalar.type,
                           .conjugated = scalar.conjugated};
  memcpy(&value.wide_bits[0], &scalar.re, sizeof scalar.re);
  memcpy(&value.wide_bits[1], &scalar.im, sizeof scalar.im);
  return value;
}

static bool is_simple(const cs_matrix *a) {
  return !a->data || (cs_is_dense(a) && !(a->view.flags & CS_CONJUGATED));
}

/* A build is for one storage type of each operand if they are all dense, and otherwise for any. */
static int built_type(const cs_task *task, const cs_matrix *a, cudaDataType working) {
  const bool dense =
      !task->team && is_simple(&task->a) && is_simple(&task->b) && is_simple(&task->c);
  return !dense ? -1 : a->data ? a->view.type : (int)working;
}

cublasStatus_t cs_launch(const cs_task *task, const char *kernel, cudaDataType working, int m,
                         int n, dim3 grid, dim3 block) {
  if (cs_real_part(working) == CUDA_R_64F && cs_lib_refuses_doubles())
    return CUBLAS_STATUS_ARCH_MISMATCH;
  const cs_job job = {.a = task->a.view,
                      .b = task->b.view,
                      .c = task->c.view,
                      .alpha = value_of(task->alpha),
                      .beta = value_of(task->beta),
                      .m = m,
                      .n = n,
                      .k = task->a.columns,
                      .batches = task->batches ? task->batches : 1,
                      .mode = task->mode};
  cudashimArg arguments[24] = {CUDASHIM_VALUE(job),
                               CUDASHIM_POINTER(task->a.data),
                               CUDASHIM_POINTER(task->b.data),
                               CUDASHIM_POINTER(task->c.data),
                               CUDASHIM_POINTER(task->alpha.on_device),
                               CUDASHIM_POINTER(task->beta.on_device),
                               CUDASHIM_POINTER(task->info),
                               CUDASHIM_SHARED};
  unsigned count = task->team ? 8 : 6;
  for (unsigned i = 0; i < task->argument_count; i++)
    arguments[count++] = task->arguments[i];
  char options[512];
  snprintf(options, sizeof options,
           "-DWANT_%s -DWIDE=%d -DCOMPLEX=%d -DA_TYPE=%d -DB_TYPE=%d -DC_TYPE=%d -DTEAM=%d "
           "-DSTAGED=%d %s",
           kernel, cs_real_part(working) == CUDA_R_64F, cs_is_complex(working),
           built_type(task, &task->a, working), built_type(task, &task->b, working),
           built_type(task, &task->c, working), task->team, task->stage_bytes > 0,
           task->options ? task->options : "");
  return cs_lib_run((cs_lib_launch){kernel, options, grid, block, arguments, count,
                                    task->handle->stream, task->stage_bytes})
             ? CUBLAS_STATUS_EXECUTION_FAILED
             : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cs_launch_over_c(const cs_task *task, const char *kernel) {
  const int m = task->c.rows, n = task->c.columns;
  const unsigned width = n == 1 ? CS_THREADS : 16;
  const dim3 block = {width, CS_THREADS / width, 1};
  const dim3 grid = {cs_lib_blocks(m, block.x), cs_lib_blocks(n, block.y),
                     cs_lib_blocks(task->batches ? task->batches : 1, 1)};
  return cs_launch(task, kernel, cs_working_type(task->c.view.type), m, n, grid, block);
}

cublasStatus_t cs_temporary(cublasHandle_t handle, cs_matrix *made, cudaDataType type, int rows,
                            int columns, int batches) {
  *made = cs_dense(NULL, type, rows, columns, rows);
  made->view.batch_step = batches > 1 ? made->extent : 0;
  size_t size;
  if (__builtin_mul_overflow(made->extent, cs_type_size(type) * (batches > 1 ? batches : 1),
                             &size) ||
      cudaMallocAsync(&made->data, size, handle->stream))
    return CUBLAS_STATUS_ALLOC_FAILED;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cs_temporary_copy(cublasHandle_t handle, cs_matrix *made, cs_matrix source,
                                 cudaDataType type, int batches) {
  if (!source.view.batch_step)
    batches = 1;
  cublasStatus_t status = cs_temporary(handle, made, type, source.rows, source.columns, batches);
  return status
             ? status
             : cs_combine((cs_task){
                   .handle = handle, .alpha = CS_ONE, .a = source, .c = *made, .batches = batches});
}

void cs_release(cublasHandle_t handle, const cs_matrix *temporary) {
  if (temporary->data)
    cudaFreeAsync(temporary->data, handle->stream);
}

cublasStatus_t cs_transfer(cublasHandle_t handle, void *to, const void *from, size_t size) {
  return cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, handle->stream) ||
                 cudaStreamSynchronize(handle->stream)
             ? CUBLAS_STATUS_EXECUTION_FAILED
             : CUBLAS_STATUS_SUCCESS;
}

static bool only_converts(const cs_task *task) {
  return cs_lib_device().cpu && task->mode == CS_SUM && cs_scalar_is(task->alpha, 1) &&
         !task->b.data && is_simple(&task->a) && is_simple(&task->c) &&
         task->a.view.row_step == 1 && task->c.view.row_step == 1 && task->c.columns > 1;
}

static cublasStatus_t convert(const cs_task *task) {
  const dim3 grid = {cs_lib_blocks(task->c.columns, 1), 1,
                     cs_lib_blocks(task->batches ? task->batches : 1, 1)};
  return cs_launch(task, "convert", cs_working_type(task->c.view.type), task->c.rows,
                   task->c.columns, grid, (dim3){1, 1, 1});
}

cublasStatus_t cs_combine(cs_task task) {
  /* An operand that is not read may be null. */
  if (cs_scalar_is(task.alpha, 0) && task.mode != CS_SCALE)
    task.a = (cs_matrix){0};
  if (cs_scalar_is(task.beta, 0) && task.mode != CS_PRODUCT)
    task.b = (cs_matrix){0};
  cublasStatus_t status = cs_check(&task);
  if (status || task.c.rows == 0 || task.c.columns == 0)
    return status;
  if (!cs_fits(&task.a, task.batches) || !cs_fits(&task.b, task.batches) ||
      !cs_fits(&task.c, task.batches))
    return CUBLAS_STATUS_EXECUTION_FAILED;
  if (cs_host_serves() && cs_host_combines(&task))
    return cs_on_host(&task, cs_host_combine);
  return only_converts(&task) ? convert(&task) : cs_launch_over_c(&task, "combine");
}

cublasStatus_t cs_copy(cublasHandle_t handle, cs_matrix from, cs_matrix to) {
  return cs_combine((cs_task){.handle = handle, .alpha = CS_ONE, .a = from, .c = to});
}
