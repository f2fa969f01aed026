// Checks cuSPARSE's products against the host's dense BLAS.
#include "sparse_matrices.cuh"

template <class K> static const Number ALPHA(2, K::parts - 1);
template <class K> static const Number BETA(-0.5, K::parts - 1);

template <class K, class Index>
static void multiply(cusparseFormat_t format, cusparseOperation_t operation, int n, bool by_rows) {
  const Matrix a = sparse_random<K>(200, 4500, 301), used = apply(operation, a);
  const Matrix b = K::random(used.n, n, false), c = K::random(used.m, n, false);
  const Sparse<K, Index> sparse(a, format, sizeof(Index) == 8);
  const Dense<K> x(b, by_rows), y(c, by_rows);
  const auto alpha = scalar<K>(ALPHA<K>), beta = scalar<K>(BETA<K>);
#define VECTORS                                                                                    \
  handle, operation, &alpha, sparse.descriptor, x.vector, &beta, y.vector, TYPE<K>,                \
      CUSPARSE_SPMV_ALG_DEFAULT
#define MATRICES                                                                                   \
  handle, operation, PLAIN, &alpha, sparse.descriptor, x.matrix, &beta, y.matrix, TYPE<K>,         \
      CUSPARSE_SPMM_ALG_DEFAULT
  CK(n == 1 ? cusparseSpMV_bufferSize(VECTORS, &bytes) : cusparseSpMM_bufferSize(MATRICES, &bytes));
  CK(n == 1 ? cusparseSpMV(VECTORS, buffer()) : cusparseSpMM(MATRICES, buffer()));
  K::compare(n == 1 ? "SpMV" : "SpMM", y.read(), product(ALPHA<K>, used, b, BETA<K>, c));
}

// One sparse matrix serves both products, and a factor of 0 hides the NaNs in C.
static void multiply_batch() {
  const Matrix a = sparse_random<S>(30, 20, 3), b = S::random(20, 80);
  const Sparse<S> sparse(a);
  const Dense<S> x(b), y(tabulate(30, 80, [](int, int) { return NAN; }));
  cusparseDnMatDescr_t left, right;
  CK(cusparseCreateDnMat(&right, 20, 40, 20, x.values, CUDA_R_32F, CUSPARSE_ORDER_COL));
  CK(cusparseCreateDnMat(&left, 30, 40, 30, y.values, CUDA_R_32F, CUSPARSE_ORDER_COL));
  CK(cusparseDnMatSetStridedBatch(right, 2, 800));
  CK(cusparseDnMatSetStridedBatch(left, 2, 1200));
  CK(cusparseCsrSetStridedBatch(sparse.descriptor, 2, 0, 0));
  const float *factors = upload(std::vector<float>{1, 0});
  CK(cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_DEVICE));
#define BATCH                                                                                      \
  handle, PLAIN, PLAIN, factors, sparse.descriptor, right, factors + 1, left, CUDA_R_32F,          \
      CUSPARSE_SPMM_CSR_ALG2
  CK(cusparseSpMM_bufferSize(BATCH, &bytes));
  CK(cusparseSpMM(BATCH, buffer()));
  CK(cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_HOST));
  S::compare("a batch", y.read(), a * b);
}

template <class K> static void sample() {
  const Matrix a = K::random(40, 9), b = K::random(50, 9), c = sparse_random<K>(40, 50, 5);
  const Matrix whole = product(ALPHA<K>, a, apply(CUBLAS_OP_T, b), BETA<K>, c);
  Sparse<K> sparse(c);
  const Dense<K> x(a, true), y(b, true);
  const auto alpha = scalar<K>(ALPHA<K>), beta = scalar<K>(BETA<K>);
#define SAMPLE                                                                                     \
  handle, PLAIN, CUSPARSE_OPERATION_TRANSPOSE, &alpha, x.matrix, y.matrix, &beta,                  \
      sparse.descriptor, TYPE<K>, CUSPARSE_SDDMM_ALG_DEFAULT
  CK(cusparseSDDMM_bufferSize(SAMPLE, &bytes));
  void *work = buffer();
  CK(cusparseSDDMM_preprocess(SAMPLE, work));
  CK(cusparseSDDMM(SAMPLE, work));
  sparse.numbers = Sparse<K>(tabulate(40, 50, [&](int i, int j) {
                     return c(i, j) != 0.0 ? whole(i, j) : 0;
                   })).numbers;
  sparse.check("SDDMM");
}

template <class K> static void multiply_sparse() {
  const Matrix a = sparse_random<K>(110, 90, 23), b = sparse_random<K>(90, 400, 41);
  const Sparse<K> left(a), right(b);
  Sparse<K> want(product(ALPHA<K>, a, b, 0, Matrix(110, 400)));
  want.spoil();
  const auto alpha = scalar<K>(ALPHA<K>), zero = scalar<K>(0);
  cusparseSpMatDescr_t c;
  cusparseSpGEMMDescr_t state;
  int64_t rows, columns, count;
  CK(cusparseCreateCsr(&c, 110, 400, 0, want.device_lines, nullptr, nullptr, CUSPARSE_INDEX_32I,
                       CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, TYPE<K>));
  CK(cusparseSpGEMM_createDescr(&state));
#define FACTORS                                                                                    \
  handle, PLAIN, PLAIN, &alpha, left.descriptor, right.descriptor, &zero, c, TYPE<K>,              \
      CUSPARSE_SPGEMM_DEFAULT, state
  for (auto stage : {cusparseSpGEMM_workEstimation, cusparseSpGEMM_compute}) {
    CK(stage(FACTORS, &bytes, nullptr));
    CK(stage(FACTORS, &bytes, buffer()));
  }
  CK(cusparseSpMatGetSize(c, &rows, &columns, &count));
  EQ(count, want.count);
  CK(cusparseCsrSetPointers(c, want.device_lines, want.device_indices, want.values));
  CK(cusparseSpGEMM_copy(FACTORS));
  want.check("SpGEMM");
  CK(cusparseSpGEMM_destroyDescr(state));
}

static void vectors() {
  const Dense<S> y(by_columns(5, 1, {1, 2, 3, 4, 5}));
  float *values = upload(std::vector<float>{10, 20}), dot = 0;
  const float two = 2, minus = -1, zero = 0, one = 1;
  cusparseSpVecDescr_t x;
  CK(cusparseCreateSpVec(&x, 5, 2, upload(std::vector<int>{2, 5}), values, CUSPARSE_INDEX_32I,
                         CUSPARSE_INDEX_BASE_ONE, CUDA_R_32F));
  CK(cusparseSpVV_bufferSize(handle, PLAIN, x, y.vector, &dot, CUDA_R_32F, &bytes));
  CK(cusparseSpVV(handle, PLAIN, x, y.vector, &dot, CUDA_R_32F, buffer()));
  expect("SpVV", 0, dot, 120);
  CK(cusparseAxpby(handle, &two, x, &minus, y.vector));
  S::compare("Axpby", y.read(), by_columns(5, 1, {-1, 18, -3, -4, 35}));
  CK(cusparseRot(handle, &zero, &one, x, y.vector));
  S::compare("Rot", y.read(), by_columns(5, 1, {-1, -10, -3, -4, -20}));
  CK(cusparseScatter(handle, x, y.vector));
  S::compare("Scatter", y.read(), by_columns(5, 1, {-1, 18, -3, -4, 35}));
  CK(cusparseGather(handle, Dense<S>(by_columns(5, 1, {5, 6, 7, 8, 9})).vector, x));
  EQ(download(values, 2) == std::vector<float>({6, 9}), true);
}

static void refusals() {
  const Sparse<S> a(identity(4, 4));
  const Matrix before = S::random(4, 1);
  const Dense<S> x(before), y(before), shorter(Matrix(3, 1));
  const float one = 1;
  const auto run = [&](cusparseSpMatDescr_t matrix, cusparseDnVecDescr_t in, cudaDataType type) {
    return cusparseSpMV(handle, PLAIN, &one, matrix, in, &one, y.vector, type,
                        CUSPARSE_SPMV_ALG_DEFAULT, buffer());
  };
  cusparseDnVecDescr_t other;
  EQ(cusparseCreateDnVec(&other, -1, x.values, CUDA_R_32F), CUSPARSE_STATUS_INVALID_VALUE);
  EQ(run(nullptr, x.vector, CUDA_R_32F), CUSPARSE_STATUS_INVALID_VALUE);
  EQ(run(a.descriptor, shorter.vector, CUDA_R_32F), CUSPARSE_STATUS_INVALID_VALUE);
  EQ(run(a.descriptor, x.vector, CUDA_R_32I), CUSPARSE_STATUS_NOT_SUPPORTED);
#ifdef __CUDASHIM__ // A GPU would read what lies there.
  EQ(run((cusparseSpMatDescr_t)x.vector, x.vector, CUDA_R_32F), CUSPARSE_STATUS_INVALID_VALUE);
  CK(cusparseCreateDnVec(&other, 4, x.values + 3, CUDA_R_32F));
  EQ(run(a.descriptor, other, CUDA_R_32F), CUSPARSE_STATUS_INVALID_VALUE);
#endif
  S::compare("after the refusals", y.read(), before);
}

int main(int argc, char **) {
  CK(cusparseCreate(&handle));
  multiply<S, int>(CUSPARSE_FORMAT_CSR, PLAIN, 1, false);
  multiply_batch();
  multiply_sparse<S>();
  if (getenv("TEST_UNDER_OCLGRIND")) // too slow for more
    return verdict();
  multiply<S, int>(CUSPARSE_FORMAT_CSR, PLAIN, 45, true);
  multiply<S, int>(CUSPARSE_FORMAT_COO, PLAIN, 1, false);
  multiply<S, int>(CUSPARSE_FORMAT_CSC, PLAIN, 1, false);
  sample<S>();
  vectors();
  refusals();
  if (argc > 1) { // each type and width of index has kernels of its own
    for (auto format : {CUSPARSE_FORMAT_CSR, CUSPARSE_FORMAT_CSC, CUSPARSE_FORMAT_COO})
      for (auto operation : {PLAIN, CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE})
        for (int n : {1, 5})
          multiply<Z, int64_t>(format, operation, n, false);
    sample<Z>();
    multiply_sparse<Z>();
  }
  CK(cusparseDestroy(handle));
  return verdict();
}
