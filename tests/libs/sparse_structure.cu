// Checks cuSPARSE's conversions, sorts and sums, its triangular and banded solves, and its
// incomplete factorisations.
#include "sparse_matrices.cuh"

#include <numeric>

static cusparseMatDescr_t general;
constexpr auto BASE = CUSPARSE_INDEX_BASE_ZERO;

static void to_and_from_dense(cusparseFormat_t format, bool by_rows) {
  const Matrix a = sparse_random<S>(50, 37, 4);
  Sparse<S> sparse(a, format, 1);
  const Dense<S> dense(S::random(50, 37), by_rows);
  CK(cusparseSparseToDense_bufferSize(handle, sparse.descriptor, dense.matrix, {}, &bytes));
  CK(cusparseSparseToDense(handle, sparse.descriptor, dense.matrix, {}, buffer()));
  S::compare("SparseToDense", dense.read(), a);
  sparse.spoil();
  CK(cusparseDenseToSparse_bufferSize(handle, dense.matrix, sparse.descriptor, {}, &bytes));
  void *work = buffer();
  CK(cusparseDenseToSparse_analysis(handle, dense.matrix, sparse.descriptor, {}, work));
  CK(cusparseDenseToSparse_convert(handle, dense.matrix, sparse.descriptor, {}, work));
  sparse.check("DenseToSparse");
}

static void convert_and_sort() {
  const int m = 120, n = 70;
  const Matrix a = sparse_random<S>(m, n, 3);
  Sparse<S> csr(a), csc(a, CUSPARSE_FORMAT_CSC), coo(a, CUSPARSE_FORMAT_COO);
  const int count = csr.count;
  csc.spoil();
#define TRANSPOSE                                                                                  \
  handle, m, n, count, csr.values, csr.device_lines, csr.device_indices, csc.values,               \
      csc.device_lines, csc.device_indices, CUDA_R_32F, CUSPARSE_ACTION_NUMERIC, BASE,             \
      CUSPARSE_CSR2CSC_ALG1
  CK(cusparseCsr2cscEx2_bufferSize(TRANSPOSE, &bytes));
  CK(cusparseCsr2cscEx2(TRANSPOSE, buffer()));
  csc.check("Csr2cscEx2");

  int *got = unset_integers(count);
  CK(cusparseXcsr2coo(handle, csr.device_lines, count, m, got, BASE));
  expect_integers("csr2coo", got, coo.lines);
  CK(cusparseXcoo2csr(handle, coo.device_lines, count, m, got, BASE));
  expect_integers("coo2csr", got, csr.lines);

  std::vector<int> order(count), backwards = csr.indices, places(count);
  std::iota(order.begin(), order.end(), 0);
  places = order;
  std::sort(order.begin(), order.end(), [&](int i, int j) {
    return std::pair(coo.indices[i], i) < std::pair(coo.indices[j], j);
  });
  CK(cusparseXcoosort_bufferSizeExt(handle, m, n, count, coo.device_lines, coo.device_indices,
                                    &bytes));
  CK(cusparseCreateIdentityPermutation(handle, count, got));
  CK(cusparseXcoosortByColumn(handle, m, n, count, coo.device_lines, coo.device_indices, got,
                              buffer()));
  expect_integers("coosortByColumn", got, order);
  expect_integers("its rows", coo.device_lines, csc.indices);
  CK(cusparseXcoosortByRow(handle, m, n, count, coo.device_lines, coo.device_indices, got,
                           buffer()));
  expect_integers("coosortByRow", got, places);
  coo.check("sorted back");

  for (int i = 0; i < m; i++)
    for (auto *array : {&backwards, &places})
      std::reverse(array->begin() + csr.lines[i], array->begin() + csr.lines[i + 1]);
  int *columns = upload(backwards);
  CK(cusparseXcsrsort_bufferSizeExt(handle, m, n, count, csr.device_lines, columns, &bytes));
  CK(cusparseXcsrsort(handle, m, n, count, general, csr.device_lines, columns, got, buffer()));
  expect_integers("csrsort", columns, csr.indices);
  expect_integers("its permutation", got, places);
}

static void count_and_add() {
  const int m = 45, n = 33;
  const Matrix a = sparse_random<S>(m, n, 4), b = sparse_random<S>(m, n, 7);
  const Sparse<S> x(a), y(b), columns(a, CUSPARSE_FORMAT_CSC);
  int total = 0, *each = unset_integers(m);
  CK(cusparseSnnz(handle, CUSPARSE_DIRECTION_COLUMN, m, n, general, Dense<S>(a).values, m, each,
                  &total));
  EQ(total, x.count);
  EQ(download(each, n)[9], columns.lines[10] - columns.lines[9]);

  Sparse<S> sum(product(2, a, identity(n, n), -1, b));
  const float two = 2, minus = -1, least = 0.5f;
  sum.spoil();
#define TERMS                                                                                      \
  handle, m, n, &two, general, x.count, x.values, x.device_lines, x.device_indices, &minus,        \
      general, y.count, y.values, y.device_lines, y.device_indices, general, sum.values,           \
      sum.device_lines, sum.device_indices
  CK(cusparseScsrgeam2_bufferSizeExt(TERMS, &bytes));
  void *work = buffer();
  CK(cusparseXcsrgeam2Nnz(handle, m, n, general, x.count, x.device_lines, x.device_indices, general,
                          y.count, y.device_lines, y.device_indices, general, sum.device_lines,
                          &total, work));
  EQ(total, sum.count);
  CK(cusparseScsrgeam2(TERMS, work));
  sum.check("csrgeam2");

  Sparse<S> large(tabulate(m, n, [&](int i, int j) { return abs(a(i, j)) > least ? a(i, j) : 0; }));
  large.spoil();
  CK(cusparseSnnz_compress(handle, m, general, x.values, x.device_lines, each, &total, least));
  EQ(total, large.count);
  CK(cusparseScsr2csr_compress(handle, m, n, general, x.values, x.device_indices, x.device_lines,
                               x.count, each, large.values, large.device_indices,
                               large.device_lines, least));
  large.check("csr2csr_compress");
  large.spoil();
#define PRUNE                                                                                      \
  handle, m, n, x.count, general, x.values, x.device_lines, x.device_indices, &least, general
  CK(cusparseSpruneCsr2csr_bufferSizeExt(PRUNE, nullptr, large.device_lines, nullptr, &bytes));
  work = buffer();
  CK(cusparseSpruneCsr2csrNnz(PRUNE, large.device_lines, &total, work));
  CK(cusparseSpruneCsr2csr(PRUNE, large.values, large.device_lines, large.device_indices, work));
  large.check("pruneCsr2csr");
}

// The other triangle is stored too, and must be passed over.
template <class K>
static void solve(int n, cusparseFillMode_t fill, cusparseDiagType_t diagonal,
                  cusparseOperation_t operation, int columns) {
  const Matrix noise = sparse_random<K>(n, n, n / 3), b = K::random(n, columns, false);
  const Matrix a =
      tabulate(n, n, [&](int i, int j) { return i == j ? Number(2 + i % 3) : noise(i, j) / 8.0; });
  const Matrix triangle = tabulate(n, n, [&](int i, int j) {
    return i == j                                          ? (diagonal ? 1 : a(i, j))
           : (i < j) == (fill == CUSPARSE_FILL_MODE_UPPER) ? a(i, j)
                                                           : 0;
  });
  const Sparse<K> sparse(a);
  const Dense<K> right(b), x(Matrix(n, columns));
  const auto alpha = scalar<K>(2);
  cusparseSpSVDescr_t one;
  cusparseSpSMDescr_t many;
  CK(cusparseSpSV_createDescr(&one));
  CK(cusparseSpSM_createDescr(&many));
  CK(cusparseSpMatSetAttribute(sparse.descriptor, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
  CK(cusparseSpMatSetAttribute(sparse.descriptor, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal,
                               sizeof diagonal));
#define ONE handle, operation, &alpha, sparse.descriptor, right.vector, x.vector, TYPE<K>, {}, one
#define MANY                                                                                       \
  handle, operation, PLAIN, &alpha, sparse.descriptor, right.matrix, x.matrix, TYPE<K>, {}, many
  CK(columns == 1 ? cusparseSpSV_bufferSize(ONE, &bytes) : cusparseSpSM_bufferSize(MANY, &bytes));
  CK(columns == 1 ? cusparseSpSV_analysis(ONE, buffer()) : cusparseSpSM_analysis(MANY, buffer()));
  CK(columns == 1 ? cusparseSpSV_solve(ONE) : cusparseSpSM_solve(MANY));
  K::compare("a triangular solve", product(0.5, apply(operation, triangle), x.read(), 0, b), b);
  if (columns == 1 && !diagonal) {
    CK(cusparseSpSV_updateMatrix(handle, one, upload_numbers<K>(std::vector<Number>(n, 5)),
                                 CUSPARSE_SPSV_UPDATE_DIAGONAL));
    CK(cusparseSpSV_solve(ONE));
    const Matrix changed =
        tabulate(n, n, [&](int i, int j) { return i == j ? 5 : triangle(i, j); });
    K::compare("a new diagonal", product(0.5, apply(operation, changed), x.read(), 0, b), b);
  }
  CK(cusparseSpSV_destroyDescr(one));
  CK(cusparseSpSM_destroyDescr(many));
}

// The factors' product is the matrix wherever that has an entry.
static void factorise(bool cholesky) {
  const int side = 6, n = side * side;
  const Matrix a = tabulate(n, n, [](int i, int j) {
    const int across = std::abs(i % side - j % side), down = std::abs(i / side - j / side);
    return i == j ? 9.0 + i % 2 : across <= 1 && down <= 1 ? -1.0 : 0.0;
  });
  Matrix singular = a;
  singular(1, 1) = cholesky ? -1 : 0.25, singular(0, 0) = 4;
  for (bool sound : {true, false}) {
    const Sparse<S> sparse(sound ? a : singular);
    csrilu02Info_t lu;
    csric02Info_t root;
    int size, position = 77;
    CK(cusparseCreateCsrilu02Info(&lu));
    CK(cusparseCreateCsric02Info(&root));
#define MATRIX                                                                                     \
  handle, n, sparse.count, general, sparse.values, sparse.device_lines, sparse.device_indices
#define EITHER(suffix, ...)                                                                        \
  (cholesky ? cusparseScsric02##suffix(MATRIX, root, __VA_ARGS__)                                  \
            : cusparseScsrilu02##suffix(MATRIX, lu, __VA_ARGS__))
    CK(EITHER(_bufferSize, &size));
    void *work = upload(std::vector<char>(size));
    CK(EITHER(_analysis, CUSPARSE_SOLVE_POLICY_USE_LEVEL, work));
    CK(EITHER(, CUSPARSE_SOLVE_POLICY_USE_LEVEL, work));
    EQ(cholesky ? cusparseXcsric02_zeroPivot(handle, root, &position)
                : cusparseXcsrilu02_zeroPivot(handle, lu, &position),
       sound ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_ZERO_PIVOT);
    EQ(position, sound ? -1 : 1);
    const Matrix got = download_numbers<S>(sparse.values, sparse.count);
    Matrix lower = identity(n, n), upper(n, n);
    for (int i = 0; i < n; i++)
      for (int entry = sparse.lines[i]; entry < sparse.lines[i + 1]; entry++) {
        const int j = sparse.indices[entry];
        (j < i || (j == i && cholesky) ? lower : upper)(i, j) = got(entry, 0);
      }
    const Matrix whole = lower * (cholesky ? apply(CUBLAS_OP_T, lower) : upper);
    if (sound)
      S::compare("an incomplete factor",
                 tabulate(n, n, [&](int i, int j) { return a(i, j) != 0.0 ? whole(i, j) : 0; }), a);
    CK(cusparseDestroyCsrilu02Info(lu));
    CK(cusparseDestroyCsric02Info(root));
  }
}

// Three equal systems. Where rows may be exchanged, the diagonal starts with a zero.
static void bands() {
  const int m = 40, count = 3;
  for (int kind = 0; kind < 4; kind++) {
    const int reach = kind == 3 ? 2 : 1;
    const bool interleaved = kind >= 2;
    const Matrix a = tabulate(m, m, [&](int i, int j) {
      return i == j                     ? (i || kind == 1 ? 7.0 : 0.0)
             : std::abs(i - j) <= reach ? 1.0 + (i + 2 * j) % 3 / 2.0
                                        : 0.0;
    });
    const Matrix b = S::random(m, count);
    const Dense<S> x(b, interleaved);
    float *d[5];
    for (int k = -2; k <= 2; k++)
      d[k + 2] =
          Dense<S>(tabulate(m, count,
                            [&](int i, int) { return i + k >= 0 && i + k < m ? a(i, i + k) : 0; }),
                   interleaved)
              .values;
#define RUN(name, ...)                                                                             \
  CK(cusparseS##name##_bufferSizeExt(handle, __VA_ARGS__, &bytes) ||                               \
     cusparseS##name(handle, __VA_ARGS__, buffer()))
    if (kind == 0)
      RUN(gtsv2, m, count, d[1], d[2], d[3], x.values, m);
    else if (kind == 1)
      RUN(gtsv2StridedBatch, m, d[1], d[2], d[3], x.values, count, m);
    else if (kind == 2)
      RUN(gtsvInterleavedBatch, 1, m, d[1], d[2], d[3], x.values, count);
    else
      RUN(gpsvInterleavedBatch, 0, m, d[0], d[1], d[2], d[3], d[4], x.values, count);
    S::compare("a banded system", a * x.read(), b);
  }
}

int main(int argc, char **) {
  CK(cusparseCreate(&handle));
  CK(cusparseCreateMatDescr(&general));
  solve<S>(60, CUSPARSE_FILL_MODE_LOWER, CUSPARSE_DIAG_TYPE_NON_UNIT, PLAIN, 1);
  solve<S>(60, CUSPARSE_FILL_MODE_LOWER, CUSPARSE_DIAG_TYPE_UNIT, CUSPARSE_OPERATION_TRANSPOSE, 3);
  factorise(false);
  factorise(true);
  if (getenv("TEST_UNDER_OCLGRIND")) // too slow for more
    return verdict();
  to_and_from_dense(CUSPARSE_FORMAT_CSR, true);
  to_and_from_dense(CUSPARSE_FORMAT_CSC, false);
  to_and_from_dense(CUSPARSE_FORMAT_COO, false);
  convert_and_sort();
  count_and_add();
  bands();
  if (argc > 1) // wide enough for a level to have its own launch
    solve<Z>(4000, CUSPARSE_FILL_MODE_UPPER, CUSPARSE_DIAG_TYPE_NON_UNIT,
             CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE, 2);
  CK(cusparseDestroyMatDescr(general));
  CK(cusparseDestroy(handle));
  return verdict();
}
