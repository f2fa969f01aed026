// Checks cuBLAS's batched factorisations against plain ones on the host, and what they report of
// singular matrices and bad arguments. The sizes reach each size of team, with and without staging.
#include "matrices.cuh"

static cublasHandle_t handle;

#define TYPE(letter, Value, Real)                                                                  \
  struct letter : Kind<Value, Real> {                                                              \
    static constexpr auto getrf = cublas##letter##getrfBatched;                                    \
    static constexpr auto getrs = cublas##letter##getrsBatched;                                    \
    static constexpr auto getri = cublas##letter##getriBatched;                                    \
    static constexpr auto matinv = cublas##letter##matinvBatched;                                  \
    static constexpr auto geqrf = cublas##letter##geqrfBatched;                                    \
    static constexpr auto trsm = cublas##letter##trsmBatched;                                      \
    static constexpr auto gels = cublas##letter##gelsBatched;                                      \
  }
TYPE(S, float, float);
TYPE(D, double, double);
TYPE(C, cuComplex, float);
TYPE(Z, cuDoubleComplex, double);

// Of a large batch, only a few matrices are read back.
static int after(int i, int count) { return i + 1 + count / 8; }

template <class K> static void check_lu(int n, int nrhs, int count, bool pivoting) {
  const Matrices a = K::randoms(count, n, n, pivoting), b = K::randoms(count, n, nrhs);
  const OnDevice<K> factors(a), inverses(a);
  int *pivots = pivoting ? unset_integers(size_t(n) * count) : nullptr;
  int *infos = unset_integers(count);
  if (n <= 32) {
    CK(K::matinv(handle, n, factors.pointers, factors.ld, inverses.pointers, inverses.ld, infos,
                 count));
    expect_integers("matinv's info", infos, std::vector<int>(count));
    for (int i = 0; i < count; i = after(i, count))
      K::compare("matinv", inverses[i] * a[i], identity(n, n));
  }

  infos = unset_integers(count);
  CK(K::getrf(handle, n, factors.pointers, factors.ld, pivots, infos, count));
  expect_integers("getrf's info", infos, std::vector<int>(count));
  for (int i = 0; i < count; i = after(i, count)) {
    Matrix want = a[i];
    const std::vector<int> rows = factor_lu(want, pivoting);
    K::compare("getrf", factors[i], want);
    if (pivoting)
      expect_integers("pivots", pivots + size_t(i) * n, rows);
  }

  for (cublasOperation_t operation : {CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C}) {
    const OnDevice<K> x(b);
    int info = 77;
    CK(K::getrs(handle, operation, n, nrhs, factors.pointers, factors.ld, pivots, x.pointers, x.ld,
                &info, count));
    EQ(info, 0);
    for (int i = 0; i < count; i = after(i, count))
      K::compare("getrs", apply(operation, a[i]) * x[i], b[i]);
  }

  const OnDevice<K> again(a);
  infos = unset_integers(count);
  CK(K::getri(handle, n, factors.pointers, factors.ld, pivots, again.pointers, again.ld, infos,
              count));
  expect_integers("getri's info", infos, std::vector<int>(count));
  for (int i = 0; i < count; i = after(i, count))
    K::compare("getri", again[i] * a[i], identity(n, n));
}

template <class K> static void check_qr(int m, int n, int nrhs, int count) {
  const Matrices a = K::randoms(count, m, n, false), b = K::randoms(count, m, nrhs);
  const OnDevice<K> factors(a), taus(K::randoms(count, std::min(m, n), 1));
  int info = 77;
  CK(K::geqrf(handle, m, n, factors.pointers, factors.ld, taus.pointers, &info, count));
  EQ(info, 0);
  for (int i = 0; i < count; i = after(i, count)) {
    Matrix want = a[i];
    K::compare("geqrf's tau", taus[i], factor_qr(want));
    K::compare("geqrf", factors[i], want);
  }
  if (m < n)
    return;

  const OnDevice<K> system(a), x(b);
  int *infos = unset_integers(count);
  CK(K::gels(handle, CUBLAS_OP_N, m, n, nrhs, system.pointers, system.ld, x.pointers, x.ld, &info,
             infos, count));
  EQ(info, 0);
  expect_integers("gels's info", infos, std::vector<int>(count));
  for (int i = 0; i < count; i = after(i, count)) {
    const Matrix adjoint = apply(CUBLAS_OP_C, a[i]);
    K::compare("gels's normal equations", adjoint * (a[i] * top(x[i], n)), adjoint * b[i]);
  }
}

template <class K> static void check_trsm(int order, int others, int variants) {
  for (int bits = 0; bits < variants; bits++) {
    const bool right = bits & 1, upper = bits & 2, unit = bits & 4;
    const auto operation = cublasOperation_t(bits / 8);
    const int m = right ? others : order, n = right ? order : others;
    Matrices a = K::randoms(3, order, order, false);
    for (Number &z : a[2].values)
      z /= unit ? order : 1;
    const Matrix used =
        apply(operation, tabulate(order, order, [&](int i, int j) {
                return i == j && unit ? 1 : (upper ? i <= j : i >= j) ? a[2](i, j) : 0;
              }));
    const Matrices b = K::randoms(3, m, n);
    const OnDevice<K> triangles(a), x(b);
    typename K::value half = {};
    *(typename K::real *)&half = 0.5;
    CK(K::trsm(handle, cublasSideMode_t(right), cublasFillMode_t(upper), operation,
               cublasDiagType_t(unit), m, n, &half, triangles.pointers, triangles.ld, x.pointers,
               x.ld, 3));
    K::compare("trsm", right ? x[2] * used : used * x[2],
               tabulate(m, n, [&](int i, int j) { return b[2](i, j) / 2.0; }));
  }
}

template <class K> static void check_type() {
  check_trsm<K>(11, 19, 24);
  check_lu<K>(1, 1, 2, true);
  check_lu<K>(3, 2, 1100, true);
  check_lu<K>(19, 18, 3, true);
  check_lu<K>(19, 1, 3, false);
  check_lu<K>(35, 1, 3, true);
  check_lu<K>(81, 3, 2, true);
  check_qr<K>(4, 3, 2, 1100);
  check_qr<K>(9, 9, 1, 3);
  check_qr<K>(5, 12, 1, 3);
  check_qr<K>(50, 18, 17, 3);
  check_qr<K>(300, 21, 2, 2);
}

static void check_singular() {
  const Matrix regular = by_columns(3, 3, {1, 4, 2, 3, -1, 5, 2, 2, 7});
  const Matrices a = {by_columns(3, 3, {1, 2, 4, 2, 4, 8, 1, 1, 3}), regular, Matrix(3, 3)};
  const OnDevice<S> factors(a), inverses(a);
  int *pivots = unset_integers(9), *infos = unset_integers(3);
  CK(S::matinv(handle, 3, factors.pointers, 5, inverses.pointers, 5, infos, 3));
  expect_integers("matinv of singular matrices", infos, {2, 0, 1});
  CK(S::getrf(handle, 3, factors.pointers, 5, pivots, infos = unset_integers(3), 3));
  expect_integers("getrf of singular matrices", infos, {2, 0, 1});
  CK(S::getri(handle, 3, factors.pointers, 5, pivots, inverses.pointers, 5,
              infos = unset_integers(3), 3));
  expect_integers("getri of singular matrices", infos, {2, 0, 1});
  S::compare("the inverse between them", inverses[1] * regular, identity(3, 3));
  S::compare("singular factors", factors[0], by_columns(3, 3, {4, .5, .25, 8, 0, 0, 3, -.5, .25}));
  expect_integers("their pivots", pivots, {3, 2, 3});
  CK(S::getri(handle, 3, factors.pointers, 5, pivots, factors.pointers, 5, infos, 3));
  S::compare("an inverse in place", factors[1] * regular, identity(3, 3));

  const Matrix needs_pivots = by_columns(3, 3, {0, 1, 2, 1, 1, 1, 2, 5, 3});
  const OnDevice<S> stopped(needs_pivots), flat(by_columns(3, 3, {1, 4, 2, 0, 0, 0, 0, 0, 0}));
  CK(S::getrf(handle, 3, stopped.pointers, 5, nullptr, infos, 1));
  expect_integers("getrf without pivots", infos, {1});
  S::compare("what it leaves", stopped[0], needs_pivots);
  int info;
  CK(S::gels(handle, CUBLAS_OP_N, 3, 3, 1, flat.pointers, 5, stopped.pointers, 5, &info, infos, 1));
  expect_integers("gels of rank 1", infos, {2});
}

// LAPACK would take 3+3i, whose parts have the larger sum.
static void check_complex_pivot() {
  const OnDevice<Z> a(by_columns(2, 2, {{3, 3}, 5, {2, 2}, {0, 5}}));
  int *pivots = unset_integers(2);
  CK(Z::getrf(handle, 2, a.pointers, a.ld, pivots, unset_integers(1), 1));
  expect_integers("complex pivots", pivots, {2, 2});
}

// With handles, the host must read the arrays, and cannot while capturing.
static void check_capture() {
  const Matrix a = S::random(5, 5), b = S::random(5, 1);
  const OnDevice<S> system(a), x(b);
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  int info, *pivots = unset_integers(5), *infos = unset_integers(1);
  CK(cudaStreamCreate(&stream));
  CK(cublasSetStream(handle, stream));
  CK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CK(S::getrf(handle, 5, system.pointers, system.ld, pivots, infos, 1));
  CK(S::getrs(handle, CUBLAS_OP_N, 5, 1, system.pointers, system.ld, pivots, x.pointers, x.ld,
              &info, 1));
  CK(cudaStreamEndCapture(stream, &graph));
  S::compare("before the graph runs", x[0], b);
  CK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  CK(cudaGraphLaunch(executable, stream));
  S::compare("getrs in a graph", a * x[0], b);
  CK(cublasSetStream(handle, nullptr));
}

static void check_refusals() {
  const OnDevice<S> a(Matrix(33, 33));
  float **p = a.pointers;
  int info, *infos = unset_integers(1);
  const cublasStatus_t invalid = CUBLAS_STATUS_INVALID_VALUE;
  EQ(S::getrf(handle, 3, p, 2, nullptr, infos, 1), invalid);
  EQ(S::getrf(handle, 3, p, 3, nullptr, infos, -1), invalid);
  CK(S::getrf(handle, 0, p, 0, nullptr, infos, 1));
  CK(S::getrf(handle, 3, p, 3, nullptr, infos, 0));
  EQ(S::getri(handle, 3, p, 3, nullptr, p, 2, infos, 1), invalid);
  EQ(S::matinv(handle, 33, p, 35, p, 35, infos, 1), invalid);
  EQ(S::getrs(handle, CUBLAS_OP_N, 3, 1, p, 3, nullptr, p, 2, &info, 1), invalid);
  EQ(info, -8);
  EQ(S::geqrf(handle, 3, 2, p, 2, p, &info, 1), invalid);
  EQ(info, -4);
  EQ(S::gels(handle, CUBLAS_OP_N, 3, 2, 1, p, 3, p, 2, &info, infos, 1), invalid);
  EQ(info, -7);
  EQ(S::gels(handle, CUBLAS_OP_T, 3, 2, 1, p, 3, p, 3, &info, infos, 1),
     CUBLAS_STATUS_NOT_SUPPORTED);
  EQ(S::gels(handle, CUBLAS_OP_N, 2, 3, 1, p, 3, p, 3, &info, infos, 1),
     CUBLAS_STATUS_NOT_SUPPORTED);
  expect_integers("info after no work", infos, {77});
}

int main(int argc, char **) {
  CK(cublasCreate(&handle));
  check_refusals();
  check_singular();
  if (getenv("TEST_UNDER_OCLGRIND")) { // too slow for more
    check_lu<S>(6, 17, 2, true);
    check_qr<S>(34, 3, 2, 2);
    return verdict();
  }
  if (!getenv("CUDASHIM_POINTERS"))
    check_capture();
  check_complex_pivot();
  check_type<S>();
  check_type<Z>();
  if (argc > 1) { // each type takes many seconds to build on a CPU
    check_trsm<S>(520, 2, 2);
    check_type<D>();
    check_type<C>();
  }
  CK(cublasDestroy(handle));
  return verdict();
}
