// Checks cuBLASLt's gradient epilogues, scales, 8-bit types and descriptors on the stack, and
// cuBLAS's _64 routines.
#include "../support/check.cuh"

#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda_fp8.h>

constexpr int M = 48, N = 32, K = 16, AUX_LD = 128;
static cublasLtHandle_t handle;

template <class T> static std::vector<T> numbers(int count, int seed, float unit) {
  std::vector<T> values(count);
  for (int i = 0; i < count; i++)
    values[i] = T(float((i * i + seed * i + seed) % 7 - 3) * unit);
  return values;
}

// D = A' B, which is the form that every type allows.
template <class In, class Out> struct Product {
  std::vector<In> a, b;
  cublasLtMatmulDescOpaque_t description;
  cublasLtMatrixLayoutOpaque_t a_layout, b_layout, c_layout, d_layout;

  Product(cudaDataType in, cudaDataType c, cudaDataType d, float unit = 0.5f)
      : a(numbers<In>(K * M, 1, unit)), b(numbers<In>(K * N, 2, unit)) {
    CK(cublasLtMatmulDescInit(
        &description, in == CUDA_R_8I ? CUBLAS_COMPUTE_32I : CUBLAS_COMPUTE_32F, CUDA_R_32F));
    CK(cublasLtMatrixLayoutInit(&a_layout, in, K, M, K));
    CK(cublasLtMatrixLayoutInit(&b_layout, in, K, N, K));
    CK(cublasLtMatrixLayoutInit(&c_layout, c, M, N, M));
    CK(cublasLtMatrixLayoutInit(&d_layout, d, M, N, M));
    set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
  }
  template <class T> void set(cublasLtMatmulDescAttributes_t attribute, T value) {
    CK(cublasLtMatmulDescSetAttribute(&description, attribute, &value, sizeof value)); // NOLINT
  }
  void keep_in(void *aux) {
    set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, aux);
    set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, int64_t(AUX_LD));
  }
  double operator[](int at) const {
    double sum = 0;
    for (int k = 0; k < K; k++)
      sum += double(float(a[k + at % M * K])) * float(b[k + at / M * K]);
    return sum;
  }
  cublasStatus_t launch(Out *d, const float *alpha) {
    static void *work = upload(std::vector<char>(1 << 22));
    const float zero = 0;
    return cublasLtMatmul(handle, &description, alpha, upload(a), &a_layout, upload(b), &b_layout,
                          &zero, upload(std::vector<float>(M * N)), &c_layout, d, &d_layout,
                          nullptr, work, 1 << 22, nullptr);
  }
  std::vector<Out> run(float alpha = 1, const float *alphas = nullptr) {
    Out *d = upload(std::vector<Out>(M * N));
    CK(launch(d, alphas ? alphas : &alpha));
    return download(d, M * N);
  }
};

static double gelu(double x) {
  return x * (1 + std::tanh(std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))) / 2;
}

// The forward pass leaves what the backward one needs.
static void gradient(bool relu) {
  Product<__half, __half> p(CUDA_R_16F, CUDA_R_16F, CUDA_R_16F);
  const auto bias = numbers<__half>(M, 3, 0.375f);
  __half *sums = upload(bias);
  p.keep_in(upload(std::vector<__half>(AUX_LD * N)));
  p.set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, sums);
  p.set(CUBLASLT_MATMUL_DESC_EPILOGUE,
        relu ? CUBLASLT_EPILOGUE_RELU_AUX_BIAS : CUBLASLT_EPILOGUE_GELU_AUX_BIAS);
  const auto forward = p.run(0.25f);
  p.set(CUBLASLT_MATMUL_DESC_EPILOGUE,
        relu ? CUBLASLT_EPILOGUE_DRELU_BGRAD : CUBLASLT_EPILOGUE_DGELU_BGRAD);
  const auto backward = p.run();
  std::vector<double> want(M);
  for (int at = 0; at < M * N; at++) {
    const double x = p[at] / 4 + float(bias[at % M]);
    const double slope = relu ? x > 0 : (gelu(x + 1e-6) - gelu(x - 1e-6)) / 2e-6;
    expect("forward", at, float(forward[at]), relu ? std::fmax(x, 0) : gelu(x), 5e-3);
    expect("backward", at, float(backward[at]), p[at] * slope, 3e-2);
    want[at % M] += p[at] * slope;
  }
  const auto got = download(sums, M);
  for (int i = 0; i < M; i++)
    expect("bias gradient", i, float(got[i]), want[i], 0.3);
}

static void input_gradient() {
  Product<float, float> p(CUDA_R_32F, CUDA_R_32F, CUDA_R_32F);
  float *sums = upload(std::vector<float>(M));
  p.set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, sums);
#ifdef __CUDASHIM__ // NVIDIA's has these two only for other layouts.
  for (auto epilogue : {CUBLASLT_EPILOGUE_BGRADA, CUBLASLT_EPILOGUE_BGRADB}) {
    p.set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
    expect("product", 77, p.run()[77], p[77]);
    const auto &input = epilogue == CUBLASLT_EPILOGUE_BGRADA ? p.a : p.b;
    auto got = download(sums, input.size() / K);
    for (size_t at = 0; at < input.size(); at++)
      got[at / K] -= input[at];
    EQ(got == std::vector<float>(got.size()), true);
  }
#endif
  p.set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_DGELU);
  float *d = upload(std::vector<float>(M * N, 5)), one = 1;
  EQ(p.launch(d, &one) != CUBLAS_STATUS_SUCCESS, true);
  EQ(download(d, M * N) == std::vector<float>(M * N, 5), true);
}

static void eight_bits() {
  Product<__nv_fp8_e4m3, __nv_fp8_e4m3> p(CUDA_R_8F_E4M3, CUDA_R_16BF, CUDA_R_8F_E4M3);
  float *scales = upload(std::vector<float>{2, 0, 0, 0, 0.25f, 0, 0, 0, 64, 0, 0, 0, 999});
  p.set(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, scales);
  p.set(CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, scales + 4);
  p.set(CUBLASLT_MATMUL_DESC_D_SCALE_POINTER, scales + 8);
  p.set(CUBLASLT_MATMUL_DESC_AMAX_D_POINTER, scales + 12);
  const auto got = p.run();
  double largest = 0;
  for (int at = 0; at < M * N; at++) {
    expect("fp8", at, float(got[at]), float(__nv_fp8_e4m3(p[at] * 32)));
    largest = std::fmax(largest, std::fabs(p[at] / 2));
  }
  expect("largest", 0, download(scales + 12, 1)[0], largest);

  Product<signed char, signed char> q(CUDA_R_8I, CUDA_R_8I, CUDA_R_8I, 3);
  const auto alphas = numbers<float>(M, 4, 0.25f);
  q.set(CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO);
  const auto bytes = q.run(0, upload(alphas));
  for (int at = 0; at < M * N; at++)
    expect("int8", at, bytes[at],
           std::fmin(std::fmax(std::rint(q[at] * alphas[at % M]), -128), 127));
}

static void transform() {
  cublasLtMatrixTransformDescOpaque_t description;
  cublasLtMatrixLayoutOpaque_t from, to;
  const auto a = numbers<float>(M * N, 5, 1);
  const cublasLtOrder_t order = CUBLASLT_ORDER_ROW;
  const float two = 2, zero = 0;
  float *c = upload(a);
  CK(cublasLtMatrixTransformDescInit(&description, CUDA_R_32F));
  CK(cublasLtMatrixLayoutInit(&from, CUDA_R_32F, M, N, M));
  CK(cublasLtMatrixLayoutInit(&to, CUDA_R_32F, M, N, N));
  CK(cublasLtMatrixLayoutSetAttribute(&to, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order));
  CK(cublasLtMatrixTransform(handle, &description, &two, upload(a), &from, &zero, nullptr, nullptr,
                             c, &to, nullptr));
  const auto got = download(c, M * N);
  for (int at = 0; at < M * N; at++)
    expect("transform", at, got[at], 2 * a[at / N + at % N * M]);
}

static void long_sizes() {
  cublasHandle_t blas;
  CK(cublasCreate(&blas));
  float *x = upload(std::vector<float>{1, -7, 3, 2}), *y = upload(std::vector<float>(4)), got[4];
  const float one = 1, zero = 0;
  int64_t index = -1;
  CK(cublasIsamax_64(blas, 4, x, 1, &index));
  EQ(index, 2);
  CK(cublasSgemm_64(blas, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, x, 2, x, 2, &zero, y, 2));
  CK(cublasAxpyEx_64(blas, 4, &one, CUDA_R_32F, x, CUDA_R_32F, 1, y, CUDA_R_32F, 1, CUDA_R_32F));
#ifdef __CUDASHIM__
  EQ(cublasSscal_64(blas, (1LL << 32) + 4, &zero, y, 1), CUBLAS_STATUS_NOT_SUPPORTED);
#endif
  CK(cublasGetVector_64(4, sizeof(float), y, 1, got, 1));
  EQ(std::vector<float>(got, got + 4) == std::vector<float>({-19, -28, 12, -15}), true);
  CK(cublasDestroy(blas));
}

int main() {
  CK(cublasLtCreate(&handle));
  gradient(true);
  gradient(false);
  input_gradient();
  eight_bits();
  transform();
  long_sizes();
  CK(cublasLtDestroy(handle));
  return verdict();
}
