// Checks what cuBLAS adds to BLAS: batches, mixed types, geam, dgmm, the copies, cuBLASLt, graphs,
// and its statuses. The values are small whole numbers, so every product is exact.
#include "../support/check.cuh"

#include <algorithm>
#include <cfenv>
#include <cublasLt.h>
#include <cublas_v2.h>

static cublasHandle_t handle;
constexpr float ONE = 1, TWO = 2, ZERO = 0;
constexpr cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T;

template <class Value = float> std::vector<Value> whole_numbers(int count, int seed) {
  std::vector<Value> values(count);
  for (int i = 0; i < count; i++)
    values[i] = Value(float(int((unsigned(i + seed) * 2654435761u) >> 20) % 5 - 2));
  return values;
}

// Element `at` of the product of two dense n x n matrices.
static float product(const float *a, const float *b, int n, int at) {
  float sum = 0;
  for (int k = 0; k < n; k++)
    sum += a[at % n + k * n] * b[k + at / n * n];
  return sum;
}

static void batches(int n) {
  const int count = 7, size = n * n, order[count] = {0, 1, 2, 6, 4, 4, 3};
  const auto a = whole_numbers(count * size, 1), b = whole_numbers(size, 2);
  float *da = upload(a), *db = upload(b), *dc = upload(std::vector<float>(count * size, NAN));
  CK(cublasSgemmStridedBatched(handle, N, N, n, n, n, &TWO, da, n, size, db, n, 0, &ZERO, dc, n,
                               size, count));
  auto c = download(dc, count * size);
  for (int i = 0; i < count * size; i++)
    expect("strided", i, c[i], 2 * product(&a[i / size * size], b.data(), n, i % size));

  std::vector<float *> as, bs, cs;
  for (int i = 0; i < count; i++)
    as.push_back(da + order[i] * size), bs.push_back(i < 5 ? db : upload(b)),
        cs.push_back(dc + i * size);
  CK(cublasSgemmBatched(handle, N, N, n, n, n, &ONE, upload(as), n, upload(bs), n, &ONE, upload(cs),
                        n, count));
  auto sum = download(dc, count * size);
  for (int i = 0; i < count * size; i++)
    expect("pointers", i, sum[i],
           c[i] + product(&a[order[i / size] * size], b.data(), n, i % size));

  CK(cublasSgemvStridedBatched(handle, N, n, n, &ONE, da, n, size, db, 1, 0, &ZERO, dc, 1, n,
                               count));
  c = download(dc, count * n);
  for (int i = 0; i < count * n; i++)
    expect("gemv batch", i, c[i], product(&a[i / n * size], b.data(), n, i % n));
}

// Large enough for CLBlast to pad and transpose its operands.
static void large_product() {
  const int n = 1030;
  const auto a = whole_numbers(n * n, 1), b = whole_numbers(n * n + 1, 2);
  float *dc = upload(std::vector<float>(n * n, NAN));
  CK(cublasSgemm(handle, N, N, n, n, n, &ONE, upload(a), n, upload(b) + 1, n, &ZERO, dc, n));
  const auto c = download(dc, n * n);
  for (int i = 0; i < n * n; i += 997)
    expect("large", i, c[i], product(a.data(), &b[1], n, i));
}

// On some devices no OpenCL buffer stands for such memory.
static void in_mapped_memory() {
  const int n = 80;
  const auto a = whole_numbers(n * n, 1);
  float *mapped;
  CK(cudaMallocHost(&mapped, 2 * a.size() * sizeof(float)));
  std::copy(a.begin(), a.end(), mapped);
  CK(cublasSgemm(handle, N, N, n, n, n, &ONE, mapped, n, mapped, n, &ZERO, mapped + n * n, n));
  CK(cudaDeviceSynchronize());
  CK(cudaGetLastError());
  for (int i = 0; i < n * n; i++)
    expect("mapped", i, mapped[n * n + i], product(a.data(), a.data(), n, i));
  CK(cudaFreeHost(mapped));
}

template <class In, class Out, class Scalar, class Compute>
void mixed(const char *name, int n, cudaDataType in, cudaDataType out, Compute compute) {
  const auto a = whole_numbers(n * n, 3), b = whole_numbers(n * n, 4), c = whole_numbers(n * n, 5);
  const Scalar alpha(1.0f), beta(2.0f);
  Out *dc = upload(whole_numbers<Out>(n * n, 5));
  // cuBLAS takes 8-bit integers only with A transposed.
  std::vector<In> transposed(n * n);
  for (int i = 0; i < n * n; i++)
    transposed[i] = In(a[i / n + i % n * n]);
  CK(cublasGemmEx(handle, T, N, n, n, n, &alpha, upload(transposed), in, n,
                  upload(whole_numbers<In>(n * n, 4)), in, n, &beta, dc, out, n, compute,
                  CUBLAS_GEMM_DEFAULT));
  const auto got = download(dc, n * n);
  for (int i = 0; i < n * n; i++)
    expect(name, i, float(got[i]), product(a.data(), b.data(), n, i) + 2 * c[i]);
}

static void elementwise() {
  const int m = 37, n = 21;
  const auto a = whole_numbers(m * n, 6), b = whole_numbers(m * n, 7);
  float *da = upload(a), *db = upload(b), *dc = upload(b);
  CK(cublasSgeam(handle, T, N, m, n, &TWO, da, n, &ONE, dc, m, dc, m));
  const auto sum = download(dc, m * n);
  CK(cublasSgeam(handle, T, N, m, n, &ONE, da, n, &ZERO, nullptr, m, dc, m));
  const auto transposed = download(dc, m * n);
  CK(cublasSdgmm(handle, CUBLAS_SIDE_LEFT, m, n, da, m, db, 2, dc, m));
  const auto left = download(dc, m * n);
  CK(cublasSdgmm(handle, CUBLAS_SIDE_RIGHT, m, n, da, m, db, -1, dc, m));
  const auto right = download(dc, m * n);
  for (int i = 0; i < m * n; i++) {
    expect("geam", i, sum[i], 2 * a[i / m + i % m * n] + b[i]);
    expect("transpose", i, transposed[i], a[i / m + i % m * n]);
    expect("dgmm left", i, left[i], a[i] * b[i % m * 2]);
    expect("dgmm right", i, right[i], a[i] * b[n - 1 - i / m]);
  }
  EQ(cublasSgeam(handle, T, N, n, n, &ONE, dc, n, &ONE, db, n, dc, n), CUBLAS_STATUS_INVALID_VALUE);

  float *packed = upload(std::vector<float>(6)), *square = upload(std::vector<float>(9, 7));
  CK(cublasStrttp(handle, CUBLAS_FILL_MODE_LOWER, 3, da, 3, packed));
  CK(cublasStpttr(handle, CUBLAS_FILL_MODE_LOWER, 3, packed, square, 3));
  const auto back = download(square, 9);
  for (int i = 0; i < 9; i++)
    expect("packed", i, back[i], i % 3 >= i / 3 ? a[i] : 7);
}

static void extremes() {
  float *x = upload(std::vector<float>{3e30f, 1, -4e30f, 3e-30f, 4e-30f, -3e-30f}), norm;
  int index;
  CK(cublasSnrm2(handle, 3, x, 1, &norm));
  expect("huge norm", 0, norm, 5e30, 5e24);
  CK(cublasSnrm2(handle, 2, x + 3, 1, &norm));
  expect("tiny norm", 0, norm, 5e-30, 5e-36);
  CK(cublasIsamin(handle, 6, x, 1, &index));
  EQ(index, 4);
  cuComplex a{0, 0}, b{3, 4}, sine;
  float cosine;
  CK(cublasCrotg(handle, &a, &b, &cosine, &sine));
  expect("rotation of 0", 0,
         std::fabs(a.x - 3) + std::fabs(a.y - 4) + std::fabs(cosine) + std::fabs(sine.x - 1) +
             std::fabs(sine.y),
         0, 1e-6);
  __half dot, *halves = upload(std::vector<__half>(40, __half(1.5f)));
  CK(cublasDotEx(handle, 40, halves, CUDA_R_16F, 1, halves, CUDA_R_16F, 1, &dot, CUDA_R_16F,
                 CUDA_R_32F));
  expect("half dot", 0, float(dot), 90);
}

static void copies() {
  const auto a = whole_numbers(60, 8);
  std::vector<float> vector(20, 9), matrix(60, 9);
  float *device = upload(matrix);
  CK(cublasSetVector(5, sizeof(float), a.data(), 3, device, 2));
  CK(cublasGetVector(5, sizeof(float), device, 2, vector.data(), 4));
  CK(cublasSetMatrixAsync(3, 4, sizeof(float), a.data(), 5, device, 7, nullptr));
  CK(cublasGetMatrix(3, 4, sizeof(float), device, 7, matrix.data(), 15));
  for (int i = 0; i < 20; i++)
    expect("vector", i, vector[i], i % 4 ? 9 : a[i / 4 * 3]);
  for (int i = 0; i < 60; i++)
    expect("matrix", i, matrix[i], i % 15 < 3 ? a[i / 15 * 5 + i % 15] : 9);
}

static void lightweight(cublasLtEpilogue_t epilogue, cublasLtOrder_t order) {
  const int n = 72;
  const auto a = whole_numbers(n * n, 9), b = whole_numbers(n * n, 10),
             c = whole_numbers(n * n, 11);
  const float alpha = 0.125f, *bias = upload(c);
  float *d = upload(c);
  cublasLtHandle_t light;
  cublasLtMatmulDesc_t description;
  cublasLtMatrixLayout_t layout;
  cublasLtMatmulPreference_t preference;
  cublasLtMatmulHeuristicResult_t best;
  int found;
  CK(cublasLtCreate(&light));
  CK(cublasLtMatmulDescCreate(&description, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  CK(cublasLtMatmulDescSetAttribute(description, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue,
                                    sizeof epilogue));
  if (epilogue & CUBLASLT_EPILOGUE_BIAS)
    CK(cublasLtMatmulDescSetAttribute(description, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &bias,
                                      sizeof bias));
  CK(cublasLtMatrixLayoutCreate(&layout, CUDA_R_32F, n, n, n));
  CK(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order));
  CK(cublasLtMatmulPreferenceCreate(&preference));
  CK(cublasLtMatmulAlgoGetHeuristic(light, description, layout, layout, layout, layout, preference,
                                    1, &best, &found));
  EQ(found, 1);
  CK(cublasLtMatmul(light, description, &alpha, upload(a), layout, upload(b), layout, &TWO,
                    upload(c), layout, d, layout, &best.algo, nullptr, 0, nullptr));
  const auto got = download(d, n * n);
  for (int i = 0; i < n * n; i++) {
    const bool by_rows = order == CUBLASLT_ORDER_ROW;
    double x = alpha * product((by_rows ? b : a).data(), (by_rows ? a : b).data(), n, i) + 2 * c[i];
    x += epilogue & CUBLASLT_EPILOGUE_BIAS ? c[i % n] : 0;
    if (epilogue & CUBLASLT_EPILOGUE_GELU)
      x *= (1 + std::tanh(std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))) / 2;
    expect("epilogue", i, got[i], epilogue & CUBLASLT_EPILOGUE_RELU ? std::fmax(x, 0) : x, 2e-3);
  }
  CK(cublasLtMatmulPreferenceDestroy(preference));
  CK(cublasLtMatrixLayoutDestroy(layout));
  CK(cublasLtMatmulDescDestroy(description));
  CK(cublasLtDestroy(light));
}

static void captured() {
  const int n = 72;
  const auto a = whole_numbers(n * n, 12);
  float *da = upload(a), *dc = upload(std::vector<float>(n * n)), *dot = upload(a), want = 0;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  CK(cudaStreamCreate(&stream));
  CK(cublasSetStream(handle, stream));
  CK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CK(cublasSgemm(handle, N, N, n, n, n, &ONE, da, n, da, n, &ONE, dc, n));
  CK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
  CK(cublasSdot(handle, n * n, dc, 1, da, 1, dot));
  CK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));
  CK(cudaStreamEndCapture(stream, &graph));
  CK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  for (int launch = 0; launch < 3; launch++)
    CK(cudaGraphLaunch(executable, stream));
  for (int i = 0; i < n * n; i++)
    want += 3 * product(a.data(), a.data(), n, i) * a[i];
  expect("graph", 0, download(dot, 1)[0], want);
}

static void refusals() {
  const std::vector<float> before(64, 5);
  float *a = upload(before);
  EQ(cublasSgemm(nullptr, N, N, 2, 2, 2, &ONE, a, 2, a, 2, &ONE, a, 2),
     CUBLAS_STATUS_NOT_INITIALIZED);
  EQ(cublasSgemm(handle, N, N, -1, 2, 2, &ONE, a, 2, a, 2, &ONE, a, 2),
     CUBLAS_STATUS_INVALID_VALUE);
  EQ(cublasSgemm(handle, T, N, 2, 2, 4, &ONE, a, 2, a, 4, &ONE, a, 2), CUBLAS_STATUS_INVALID_VALUE);
#ifdef __CUDASHIM__ // cuBLAS documents this refusal, and does not make it.
  EQ(cublasSgemv(handle, N, 2, 2, &ONE, a, 2, a, 0, &ONE, a, 1), CUBLAS_STATUS_INVALID_VALUE);
#endif
  EQ(cublasGemmEx(handle, N, N, 2, 2, 2, &ONE, a, CUDA_R_64F, 2, a, CUDA_R_32F, 2, &ONE, a,
                  CUDA_R_32F, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
     CUBLAS_STATUS_NOT_SUPPORTED);
  CK(cublasSgemm(handle, N, N, 0, 2, 2, &ONE, nullptr, 1, nullptr, 2, &ONE, nullptr, 1));
#ifdef __CUDASHIM__ // A GPU would fault or overwrite its neighbours here.
  float on_host[4];
  EQ(cublasSscal(handle, 65, &TWO, a, 1), CUBLAS_STATUS_EXECUTION_FAILED);
  EQ(cublasSaxpy(handle, 4, &TWO, on_host, 1, a, 1), CUBLAS_STATUS_EXECUTION_FAILED);
  cudaGetLastError();
#endif
  EQ(download(a, 64) == before, true);
}

// A running sum of this many equal floats would be wrong in its fourth digit.
static void long_sums() {
  const int n = 1 << 22;
  const float value = 0.12497F;
  const double sum = double(value) * n, squares = sum * value;
  const float *x = upload(std::vector<float>(n, value));
  const cuComplex *z = (const cuComplex *)x;
  cuComplex got;
  CK(cublasSdot(handle, n, x, 1, x, 1, &got.x));
  expect("Sdot", 0, got.x, squares, 5e-6 * squares);
  CK(cublasSasum(handle, n / 2, x, 2, &got.x));
  expect("Sasum", 0, got.x, sum / 2, 5e-6 * sum);
  CK(cublasScasum(handle, n / 2, z, 1, &got.x));
  expect("Scasum", 0, got.x, sum, 5e-6 * sum);
  CK(cublasCdotc(handle, n / 2, z, 1, z, 1, &got));
  expect("Cdotc", 0, got.x, squares, 5e-6 * squares);
  CK(cublasCdotu(handle, n / 2, z, 1, z, 1, &got));
  expect("Cdotu", 0, got.y, squares, 5e-6 * squares);

  // The host's traps are not the device's.
  const float *large = upload(std::vector<float>(4, 1e30F));
  CK(cudaDeviceSynchronize());
  feenableexcept(FE_OVERFLOW);
  CK(cublasSdot(handle, 4, large, 1, large, 1, &got.x));
  fedisableexcept(FE_OVERFLOW);
  expect("Sdot that overflows", 0, got.x, INFINITY);
}

int main() {
  CK(cublasCreate(&handle));
  for (int n : {16, 80}) {
    batches(n);
    mixed<__half, __half, __half>("half", n, CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F);
    mixed<__half, float, float>("half to float", n, CUDA_R_16F, CUDA_R_32F, CUDA_R_32F);
    mixed<__nv_bfloat16, __nv_bfloat16, float>("bfloat16", n, CUDA_R_16BF, CUDA_R_16BF,
                                               CUBLAS_COMPUTE_32F);
    mixed<signed char, int, int>("int8", n, CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I);
  }
  large_product();
  in_mapped_memory();
  elementwise();
  extremes();
  long_sums();
  copies();
  lightweight(CUBLASLT_EPILOGUE_DEFAULT, CUBLASLT_ORDER_ROW);
  lightweight(CUBLASLT_EPILOGUE_RELU, CUBLASLT_ORDER_COL);
  lightweight(CUBLASLT_EPILOGUE_GELU_BIAS, CUBLASLT_ORDER_COL);
  refusals();
  captured();
  CK(cublasDestroy(handle));
  return verdict();
}
