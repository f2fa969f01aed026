/* cuBLASLt's product. What it does beyond GEMM is one further pass, over a temporary that keeps the
 * working precision. */
#include "lt.h"

#include "../common/support.h"
#include "task.h"

#include <limits.h>
#include <stdio.h>

/* A request, with each operand as it is used. */
typedef struct {
  const cs_lt_product *asked;
  cs_matrix a, b, c, d;
  int batches;
} product;

static cs_matrix matrix_of(const void *data, cublasLtMatrixLayout_t opaque, int operation) {
  const cs_lt_layout *layout = (const cs_lt_layout *)opaque;
  if (!layout)
    return (cs_matrix){.invalid = true};
  const cublasOperation_t order = layout->order == CUBLASLT_ORDER_ROW ? CUBLAS_OP_T : CUBLAS_OP_N;
  cs_matrix a = cs_operand(data, layout->type, order, (int)layout->rows, (int)layout->columns,
                           (int)layout->ld);
  a.invalid |= (layout->rows | layout->columns | (uint64_t)layout->ld) > INT_MAX;
  return cs_op(cs_strided(a, layout->stride), operation);
}

/* The layouts' common number of batches, or a refusal. Null ones are passed over. */
static cublasStatus_t check_layouts(const cublasLtMatrixLayout_t layouts[4], int *batches) {
  *batches = 0;
  for (int i = 0; i < 4; i++) {
    const cs_lt_layout *layout = (const cs_lt_layout *)layouts[i];
    if (!layout)
      continue;
    if ((uint32_t)layout->order > CUBLASLT_ORDER_ROW) {
      cs_lib_explain("cuBLASLt: matrices must lie by rows or by columns, and not in tiles");
      return CUBLAS_STATUS_NOT_SUPPORTED;
    }
    if (layout->batches < 1 || (*batches && layout->batches != *batches))
      return CUBLAS_STATUS_INVALID_VALUE;
    *batches = layout->batches;
  }
  return CUBLAS_STATUS_SUCCESS;
}

static bool is_fp8(int type) { return type == CUDA_R_8F_E4M3 || type == CUDA_R_8F_E5M2; }
static bool is_16_bits(int type) { return type == CUDA_R_16F || type == CUDA_R_16BF; }
static bool same_shape(cs_matrix a, cs_matrix b) {
  return a.rows == b.rows && a.columns == b.columns;
}

static cublasStatus_t check_types(int compute, int scale, int a, int b, int c, int d) {
  const bool counts = compute == CUBLAS_COMPUTE_32I || compute == CUBLAS_COMPUTE_32I_PEDANTIC;
  cudaDataType wanted = CUDA_R_32F;
  bool supported = c == d;
  if (is_fp8(a) && is_fp8(b))
    supported = compute == CUBLAS_COMPUTE_32F &&
                (is_16_bits(c) ? c == d || is_fp8(d) : c == CUDA_R_32F && c == d);
  else if (!(counts && a == CUDA_R_8I && b == a && d == a) &&
           cs_scalar_type(compute, a, b, d, &wanted))
    return CUBLAS_STATUS_NOT_SUPPORTED;
  if (supported && scale == (int)wanted)
    return CUBLAS_STATUS_SUCCESS;
  cs_lib_explain("cuBLASLt: no product of types %d and %d, plus %d, into %d, with scale type %d", a,
                 b, c, d, scale);
  return CUBLAS_STATUS_NOT_SUPPORTED;
}

static bool is_epilogue(int epilogue) {
  static const int known[] = {CUBLASLT_EPILOGUE_RELU,  CUBLASLT_EPILOGUE_RELU_AUX,
                              CUBLASLT_EPILOGUE_GELU,  CUBLASLT_EPILOGUE_GELU_AUX,
                              CUBLASLT_EPILOGUE_DRELU, CUBLASLT_EPILOGUE_DGELU};
  for (size_t i = 0; i < CS_COUNT(known); i++)
    if (epilogue == known[i] || epilogue == (known[i] | (i < 4 ? CS_BIAS : CS_ROW_SUMS)))
      return true;
  return epilogue == CUBLASLT_EPILOGUE_BIAS || epilogue == CUBLASLT_EPILOGUE_BGRADA ||
         epilogue == CUBLASLT_EPILOGUE_BGRADB;
}

static cublasStatus_t describe(product *p, cublasLtHandle_t handle, cublasLtMatmulDesc_t opaque,
                               const cublasLtMatrixLayout_t layouts[4], const void *const data[4]) {
  const cs_lt_product *asked = (const cs_lt_product *)opaque;
  if (!handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  if (!asked)
    return CUBLAS_STATUS_INVALID_VALUE;
  *p = (product){.asked = asked,
                 .a = matrix_of(data[0], layouts[0], asked->a_operation),
                 .b = matrix_of(data[1], layouts[1], asked->b_operation),
                 .c = matrix_of(data[2], layouts[2], asked->c_operation),
                 .d = matrix_of(data[3], layouts[3], CUBLAS_OP_N)};
  cublasStatus_t status = check_layouts(layouts, &p->batches);
  if (status)
    return status;
  if (p->a.invalid || p->b.invalid || p->c.invalid || p->d.invalid || p->a.columns != p->b.rows ||
      p->a.rows != p->d.rows || p->b.columns != p->d.columns || !same_shape(p->c, p->d))
    return CUBLAS_STATUS_INVALID_VALUE;
  const int type = asked->scale_type;
  status = check_types(asked->compute, type, p->a.view.type, p->b.view.type, p->c.view.type,
                       p->d.view.type);
  const cudaDataType working = cs_working_type(type);
  if (status ||
      (asked->fill == CUBLAS_FILL_MODE_FULL &&
       (uint32_t)asked->pointer_mode <= CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST &&
       (asked->epilogue == CUBLASLT_EPILOGUE_DEFAULT ||
        (is_epilogue(asked->epilogue) && !cs_is_complex(type) && type != CUDA_R_32I)) &&
       (asked->bias_type < 0 ||
        (cs_type_size(asked->bias_type) && cs_working_type(asked->bias_type) == working)) &&
       (asked->aux_type < 0 ||
        (cs_type_size(asked->aux_type) && cs_working_type(asked->aux_type) == working))))
    return status;
  cs_lib_explain("cuBLASLt: epilogue %d is not supported with these types and modes",
                 asked->epilogue);
  return CUBLAS_STATUS_NOT_SUPPORTED;
}

cublasStatus_t cublasLtMatmulAlgoInit(cublasLtHandle_t handle, cublasComputeType_t compute,
                                      cudaDataType scaleType, cudaDataType aType,
                                      cudaDataType bType, cudaDataType cType, cudaDataType dType,
                                      int id, cublasLtMatmulAlgo_t *algorithm) {
  if (!handle || !algorithm)
    return handle ? CUBLAS_STATUS_INVALID_VALUE : CUBLAS_STATUS_NOT_INITIALIZED;
  /* Programs name the ids that were best on their card. Each is the one algorithm here. */
  *algorithm = (cublasLtMatmulAlgo_t){{(uint32_t)id}};
  return check_types(compute, scaleType, aType, bType, cType, dType);
}

cublasStatus_t cublasLtMatmulAlgoGetIds(cublasLtHandle_t handle, cublasComputeType_t compute,
                                        cudaDataType scaleType, cudaDataType aType,
                                        cudaDataType bType, cudaDataType cType, cudaDataType dType,
                                        int wanted, int ids[], int *found) {
  if (!handle || wanted < 1 || !ids || !found)
    return handle ? CUBLAS_STATUS_INVALID_VALUE : CUBLAS_STATUS_NOT_INITIALIZED;
  ids[0] = 0;
  *found = !check_types(compute, scaleType, aType, bType, cType, dType);
  return CUBLAS_STATUS_SUCCESS;
}

#define LAYOUTS ((const cublasLtMatrixLayout_t[4]){aLayout, bLayout, cLayout, dLayout})

cublasStatus_t cublasLtMatmulAlgoCheck(
    cublasLtHandle_t handle, cublasLtMatmulDesc_t description, cublasLtMatrixLayout_t aLayout,
    cublasLtMatrixLayout_t bLayout, cublasLtMatrixLayout_t cLayout, cublasLtMatrixLayout_t dLayout,
    const cublasLtMatmulAlgo_t *algorithm, cublasLtMatmulHeuristicResult_t *result) {
  if (!algorithm || !result)
    return CUBLAS_STATUS_INVALID_VALUE;
  product p;
  const cublasStatus_t status = describe(&p, handle, description, LAYOUTS, (const void *[4]){0});
  *result = (cublasLtMatmulHeuristicResult_t){.algo = *algorithm, .state = status, .wavesCount = 1};
  return status;
}

cublasStatus_t
cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t description,
                               cublasLtMatrixLayout_t aLayout, cublasLtMatrixLayout_t bLayout,
                               cublasLtMatrixLayout_t cLayout, cublasLtMatrixLayout_t dLayout,
                               cublasLtMatmulPreference_t preference, int wanted,
                               cublasLtMatmulHeuristicResult_t results[], int *found) {
  if (!preference || wanted < 1 || !found)
    return CUBLAS_STATUS_INVALID_VALUE;
  const cublasStatus_t status =
      cublasLtMatmulAlgoCheck(handle, description, aLayout, bLayout, cLayout, dLayout,
                              &(cublasLtMatmulAlgo_t){{0}}, results);
  *found = !status;
  return status;
}

static cs_matrix bias_of(const product *p) {
  const cs_lt_product *asked = p->asked;
  int type = p->d.view.type == CUDA_R_8I ? CUDA_R_32F : p->c.view.type;
  if (is_fp8(p->a.view.type) && type == CUDA_R_32F)
    type = CUDA_R_16BF;
  const bool wanted =
      asked->epilogue & (CS_BIAS | CS_ROW_SUMS) || asked->epilogue >= CUBLASLT_EPILOGUE_BGRADA;
  const int length = asked->epilogue == CUBLASLT_EPILOGUE_BGRADB ? p->d.columns : p->d.rows;
  cs_matrix bias = cs_vector(asked->bias, asked->bias_type < 0 ? type : asked->bias_type,
                             wanted ? length : 0, 1);
  bias.invalid |= wanted && !bias.data;
  return cs_strided(bias, asked->bias_stride);
}

/* ReLU's mask is laid out in bits, in columns of whole 16-byte units. */
static cs_matrix aux_of(const product *p, cs_matrix *in_memory) {
  const cs_lt_product *asked = p->asked;
  *in_memory = (cs_matrix){0};
  if (!(asked->epilogue & CS_AUX))
    return *in_memory;
  const int type = asked->aux_type < 0 ? p->c.view.type : asked->aux_type;
  cs_matrix aux = cs_strided(
      cs_dense(asked->aux, type, p->d.rows, p->d.columns, (int)asked->aux_ld), asked->aux_stride);
  aux.invalid |= !aux.data || asked->aux_ld > INT_MAX;
  *in_memory = aux;
  if (asked->epilogue & (CS_RELU | CS_RELU_SLOPE)) {
    aux.invalid |= (asked->aux_ld | asked->aux_stride) % 128 != 0;
    *in_memory = cs_strided(
        cs_dense(aux.data, CUDA_R_8I, (aux.rows + 7) / 8, aux.columns, (int)(asked->aux_ld / 8)),
        asked->aux_stride / 8);
  }
  return aux;
}

/* A bias gradient is a product with a vector of ones. */
static cublasStatus_t sum_rows(cublasHandle_t handle, cs_matrix a, cs_matrix sums, int batches) {
  cs_task task = {.handle = handle, .alpha = CS_ONE, .a = a, .c = sums, .batches = batches};
  cublasStatus_t status = cs_temporary(handle, &task.b, CUDA_R_8I, a.columns ? a.columns : 1, 1, 1);
  if (!status && cudaMemsetAsync(task.b.data, 1, task.b.rows, handle->stream))
    status = CUBLAS_STATUS_EXECUTION_FAILED;
  if (!status)
    status = cs_multiply(task);
  cs_release(handle, &task.b);
  return status;
}

static cublasStatus_t finish(cs_task task, const cs_lt_product *asked, cs_epilogue more,
                             int steps) {
  const cudashimArg arguments[] = {CUDASHIM_VALUE(more),
                                   CUDASHIM_POINTER(steps & CS_BIAS ? asked->bias : NULL),
                                   CUDASHIM_POINTER(steps & CS_AUX ? asked->aux : NULL),
                                   CUDASHIM_POINTER(asked->a_scale),
                                   CUDASHIM_POINTER(asked->b_scale),
                                   CUDASHIM_POINTER(asked->c_scale),
                                   CUDASHIM_POINTER(asked->d_scale),
                                   CUDASHIM_POINTER(asked->aux_scale),
                                   CUDASHIM_POINTER(asked->d_largest),
                                   CUDASHIM_POINTER(asked->aux_largest)};
  char options[32];
  snprintf(options, sizeof options, "-DSTEPS=%d", steps);
  task.options = options, task.arguments = arguments, task.argument_count = CS_COUNT(arguments);
  return cs_launch_over_c(&task, "finish_product");
}

/* The task has the scalars, with C in B's place and D in C's. */
static cublasStatus_t multiply_and_finish(const product *p, cs_task task) {
  const cs_lt_product *asked = p->asked;
  const int mode = asked->pointer_mode;
  const int steps = (asked->epilogue & 0xfe) |
                    (mode > CUBLASLT_POINTER_MODE_DEVICE ? CS_ALPHAS : 0) |
                    (mode == CUBLASLT_POINTER_MODE_DEVICE_VECTOR ? CS_BETAS : 0);
  cs_matrix aux_memory;
  const cs_matrix bias = bias_of(p), aux = aux_of(p, &aux_memory);
  const cs_matrix alphas = cs_strided(
      cs_vector(task.alpha.on_device, asked->scale_type, steps & CS_ALPHAS ? p->d.rows : 0, 1),
      asked->alpha_stride);
  const cs_matrix betas =
      cs_vector(task.beta.on_device, asked->scale_type, steps & CS_BETAS ? p->d.rows : 0, 1);
  if (bias.invalid || aux.invalid || cs_check(&task))
    return CUBLAS_STATUS_INVALID_VALUE;
  const cs_matrix *const operands[] = {&task.b, &task.c, &bias, &aux_memory, &alphas, &betas};
  for (size_t i = 0; i < CS_COUNT(operands); i++)
    if (!cs_fits(operands[i], p->batches))
      return CUBLAS_STATUS_EXECUTION_FAILED;

  const bool counts = p->a.view.type == CUDA_R_8I && p->d.view.type != CUDA_R_32F;
  cublasStatus_t status =
      cs_temporary(task.handle, &task.a, counts ? CUDA_R_32I : cs_working_type(p->d.view.type),
                   p->d.rows, p->d.columns, p->batches);
  if (!status)
    status = cs_multiply((cs_task){.handle = task.handle,
                                   .alpha = {.re = !cs_scalar_is(task.alpha, 0)},
                                   .a = p->a,
                                   .b = p->b,
                                   .c = task.a,
                                   .batches = p->batches});
  void *const largest[] = {asked->d_largest, asked->aux_largest};
  for (int i = 0; i < 2 && !status; i++)
    if (largest[i] && cudaMemsetAsync(largest[i], 0, sizeof(float), task.handle->stream))
      status = CUBLAS_STATUS_EXECUTION_FAILED;
  const cs_epilogue more = {bias.view, aux.view, alphas.view};
  if (!status && steps & CS_RELU && steps & CS_AUX)
    status = finish(task, asked, more, steps | CS_MASK_ONLY);
  if (!status)
    status = finish(task, asked, more, steps);
  if (!status && bias.rows && !(steps & CS_BIAS))
    status = sum_rows(task.handle,
                      steps & CS_ROW_SUMS                           ? task.a
                      : asked->epilogue == CUBLASLT_EPILOGUE_BGRADA ? p->a
                                                                    : cs_op(p->b, CUBLAS_OP_T),
                      bias, p->batches);
  cs_release(task.handle, &task.a);
  return status;
}

static bool is_gemm(const product *p, cs_scalar beta) {
  const cs_lt_product *asked = p->asked;
  const cs_view *c = &p->c.view, *d = &p->d.view;
  const bool in_place = p->c.data == p->d.data && c->type == d->type &&
                        c->row_step == d->row_step && c->column_step == d->column_step &&
                        c->batch_step == d->batch_step && !c->flags;
  return asked->epilogue == CUBLASLT_EPILOGUE_DEFAULT &&
         asked->pointer_mode <= CUBLASLT_POINTER_MODE_DEVICE && !asked->a_scale &&
         !asked->b_scale && !asked->c_scale && !asked->d_scale && !asked->d_largest &&
         cs_type_size(d->type) > 1 && (in_place || cs_scalar_is(beta, 0));
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t description,
                              const void *alpha, const void *A, cublasLtMatrixLayout_t aLayout,
                              const void *B, cublasLtMatrixLayout_t bLayout, const void *beta,
                              const void *C, cublasLtMatrixLayout_t cLayout, void *D,
                              cublasLtMatrixLayout_t dLayout, const cublasLtMatmulAlgo_t *algorithm,
                              void *workspace, size_t workspaceSize, cudaStream_t stream) {
  (void)algorithm, (void)workspace, (void)workspaceSize;
  product p;
  const cublasStatus_t status =
      describe(&p, handle, description, LAYOUTS, (const void *[]){A, B, C, D});
  if (status || p.d.rows == 0 || p.d.columns == 0)
    return status;
  const int mode = p.asked->pointer_mode, type = p.asked->scale_type;
  struct cublasContext call = {.stream = stream,
                               .pointer_mode = mode != CUBLASLT_POINTER_MODE_HOST};
  cs_task task = {
      .handle = &call, .alpha = cs_scalar_at(&call, alpha, type), .c = p.d, .batches = p.batches};
  if (mode != CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO)
    task.beta = mode == CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST
                    ? cs_host_scalar(beta, type)
                    : cs_scalar_at(&call, beta, type);
  if (is_gemm(&p, task.beta)) {
    task.a = p.a, task.b = p.b;
    return cs_multiply(task);
  }
  task.b = cs_scalar_is(task.beta, 0) ? (cs_matrix){0} : p.c;
  return multiply_and_finish(&p, task);
}

/* A kernel computes in C's working type, and can read what is no wider. */
static bool converts(cs_matrix from, cs_matrix to) {
  const cudaDataType source = from.view.type, working = cs_working_type(to.view.type);
  return cs_type_size(source) && source != CUDA_R_64I && to.view.type != CUDA_R_64I &&
         (cs_is_complex(source) || source == CUDA_R_64F ? source == working
                                                        : cs_type_size(to.view.type) > 0);
}

cublasStatus_t cublasLtMatrixTransform(cublasLtHandle_t handle,
                                       cublasLtMatrixTransformDesc_t transform, const void *alpha,
                                       const void *A, cublasLtMatrixLayout_t aLayout,
                                       const void *beta, const void *B,
                                       cublasLtMatrixLayout_t bLayout, void *C,
                                       cublasLtMatrixLayout_t cLayout, cudaStream_t stream) {
  const cs_lt_transform *asked = (const cs_lt_transform *)transform;
  if (!handle || !asked || (uint32_t)asked->pointer_mode > CUBLASLT_POINTER_MODE_DEVICE)
    return handle ? CUBLAS_STATUS_INVALID_VALUE : CUBLAS_STATUS_NOT_INITIALIZED;
  struct cublasContext call = {.stream = stream, .pointer_mode = asked->pointer_mode};
  cs_task task = {.handle = &call, .c = matrix_of(C, cLayout, CUBLAS_OP_N)};
  if (A)
    task.a = matrix_of(A, aLayout, asked->a_operation),
    task.alpha = cs_scalar_at(&call, alpha, asked->scale_type);
  if (B)
    task.b = matrix_of(B, bLayout, asked->b_operation),
    task.beta = cs_scalar_at(&call, beta, asked->scale_type);
  const cublasStatus_t status = check_layouts(
      (const cublasLtMatrixLayout_t[4]){A ? aLayout : NULL, B ? bLayout : NULL, cLayout},
      &task.batches);
  if (status || cs_check(&task) || (A && !same_shape(task.a, task.c)) ||
      (B && !same_shape(task.b, task.c)))
    return status ? status : CUBLAS_STATUS_INVALID_VALUE;
  if (converts(task.a, task.c) && converts(task.b, task.c))
    return cs_combine(task);
  cs_lib_explain("cuBLASLt: no conversion of types %d and %d into %d", task.a.view.type,
                 task.b.view.type, task.c.view.type);
  return CUBLAS_STATUS_NOT_SUPPORTED;
}
