// Checks cuSOLVER's dense factorisations and solvers against plain ones on the host. The larger
// sizes are split into panels.
#include "matrices.cuh"

#include <cusolverDn.h>

static cusolverDnHandle_t handle;

#define TYPE(letter, Value, Real, family)                                                          \
  struct letter : Kind<Value, Real> {                                                              \
    static constexpr auto potrf_size = cusolverDn##letter##potrf_bufferSize;                       \
    static constexpr auto potrf = cusolverDn##letter##potrf;                                       \
    static constexpr auto potrs = cusolverDn##letter##potrs;                                       \
    static constexpr auto potrf_batched = cusolverDn##letter##potrfBatched;                        \
    static constexpr auto potrs_batched = cusolverDn##letter##potrsBatched;                        \
    static constexpr auto getrf_size = cusolverDn##letter##getrf_bufferSize;                       \
    static constexpr auto getrf = cusolverDn##letter##getrf;                                       \
    static constexpr auto getrs = cusolverDn##letter##getrs;                                       \
    static constexpr auto geqrf_size = cusolverDn##letter##geqrf_bufferSize;                       \
    static constexpr auto geqrf = cusolverDn##letter##geqrf;                                       \
    static constexpr auto ormqr_size = cusolverDn##letter##family##mqr_bufferSize;                 \
    static constexpr auto ormqr = cusolverDn##letter##family##mqr;                                 \
    static constexpr auto orgqr_size = cusolverDn##letter##family##gqr_bufferSize;                 \
    static constexpr auto orgqr = cusolverDn##letter##family##gqr;                                 \
  }
TYPE(S, float, float, or);
TYPE(D, double, double, or);
TYPE(C, cuComplex, float, un);
TYPE(Z, cuDoubleComplex, double, un);

static int work_size, *info;

// Also makes a fresh `info`.
template <class K> static typename K::value *work() {
  info = unset_integers(3);
  return upload(std::vector<typename K::value>(work_size + 1));
}

static Matrix triangle(const Matrix &a, bool lower) {
  return tabulate(a.m, a.n, [&](int i, int j) { return (lower ? i >= j : i <= j) ? a(i, j) : 0; });
}

template <class K> static void check_cholesky(int n, cublasFillMode_t fill) {
  const bool lower = fill == CUBLAS_FILL_MODE_LOWER;
  const Matrix root = K::random(n, n), a = root * apply(CUBLAS_OP_C, root), b = K::random(n, 3);
  auto check_factor = [&](const char *what, const Matrix &got) {
    const Matrix l = apply(lower ? CUBLAS_OP_N : CUBLAS_OP_C, triangle(got, lower));
    K::compare(what, l * apply(CUBLAS_OP_C, l), a);
  };
  const OnDevice<K> factor(triangle(a, lower)), x(b);
  CK(K::potrf_size(handle, fill, n, factor.homes[0], factor.ld, &work_size));
  auto *area = work<K>();
  CK(K::potrf(handle, fill, n, factor.homes[0], factor.ld, area, work_size, info));
  expect_integers("potrf's info", info, {0, 77});
  check_factor("potrf", factor[0]);
  K::compare("the other triangle", factor[0], triangle(factor[0], lower));
  CK(K::potrs(handle, fill, n, 3, factor.homes[0], factor.ld, x.homes[0], x.ld,
              info = unset_integers(1)));
  expect_integers("potrs's info", info, {0});
  K::compare("potrs", a * x[0], b);

  Matrix indefinite = a;
  indefinite(n - 2, n - 2) = -1;
  const OnDevice<K> failing(indefinite), batch({a, indefinite, a});
  CK(K::potrf(handle, fill, n, failing.homes[0], failing.ld, area, work_size, info));
  expect_integers("potrf of an indefinite matrix", info, {n - 1});
  CK(K::potrf_batched(handle, fill, n, batch.pointers, batch.ld, info = unset_integers(3), 3));
  expect_integers("potrfBatched's info", info, {0, n - 1, 0});
  check_factor("potrfBatched", batch[2]);
  const Matrices columns = K::randoms(3, n, 1);
  const OnDevice<K> xs(columns);
  CK(K::potrs_batched(handle, fill, n, 1, batch.pointers, batch.ld, xs.pointers, xs.ld, info, 3));
  K::compare("potrsBatched", a * xs[2], columns[2]);
}

template <class K> static void check_lu(int m, int n, bool pivoting) {
  const Matrix a = K::random(m, n, pivoting), b = K::random(m, 2);
  const OnDevice<K> factors(a);
  int *pivots = pivoting ? unset_integers(std::min(m, n)) : nullptr;
  CK(K::getrf_size(handle, m, n, factors.homes[0], factors.ld, &work_size));
  auto *area = work<K>();
  CK(K::getrf(handle, m, n, factors.homes[0], factors.ld, area, pivots, info));
  expect_integers("getrf's info", info, {0});
  Matrix want = a;
  const std::vector<int> rows = factor_lu(want, pivoting);
  K::compare("getrf", factors[0], want);
  if (pivoting)
    expect_integers("pivots", pivots, rows);
  if (m != n)
    return;

  for (cublasOperation_t operation : {CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C}) {
    const OnDevice<K> x(b);
    CK(K::getrs(handle, operation, n, 2, factors.homes[0], factors.ld, pivots, x.homes[0], x.ld,
                info));
    K::compare("getrs", apply(operation, a) * x[0], b);
  }
  const OnDevice<K> singular(
      tabulate(n, n, [&](int i, int j) { return j == n / 2 || j == n - 1 ? 0 : a(i, j); }));
  CK(K::getrf(handle, n, n, singular.homes[0], singular.ld, area, pivots, info));
  expect_integers("getrf of a singular matrix", info, {n / 2 + 1});
}

template <class K> static void check_qr(int m, int n) {
  const int k = std::min(m, n);
  const Matrix a = K::random(m, n, false);
  const OnDevice<K> factors(a), taus(Matrix(k, 1));
  auto *v = factors.homes[0], *tau = taus.homes[0];
  CK(K::geqrf_size(handle, m, n, v, factors.ld, &work_size));
  auto *area = work<K>();
  CK(K::geqrf(handle, m, n, v, factors.ld, tau, area, work_size, info));
  expect_integers("geqrf's info", info, {0});
  Matrix want = a;
  K::compare("geqrf's tau", taus[0], factor_qr(want));
  K::compare("geqrf", factors[0], want);

  const OnDevice<K> whole(tabulate(m, m, [&](int i, int j) { return j < k ? want(i, j) : 5; }));
  CK(K::orgqr_size(handle, m, m, k, whole.homes[0], whole.ld, tau, &work_size));
  area = work<K>();
  CK(K::orgqr(handle, m, m, k, whole.homes[0], whole.ld, tau, area, work_size, info));
  const Matrix q = whole[0];
  K::compare("Q R", q * triangle(want, false), a);
  K::compare("Q Q^H", q * apply(CUBLAS_OP_C, q), identity(m, m));

  for (cublasSideMode_t side : {CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT})
    for (cublasOperation_t operation : {CUBLAS_OP_N, K::parts == 2 ? CUBLAS_OP_C : CUBLAS_OP_T}) {
      const bool left = side == CUBLAS_SIDE_LEFT;
      const Matrix c = K::random(left ? m : 18, left ? 18 : m), used = apply(operation, q);
      const OnDevice<K> x(c);
      CK(K::ormqr_size(handle, side, operation, c.m, c.n, k, v, factors.ld, tau, x.homes[0], x.ld,
                       &work_size));
      area = work<K>();
      CK(K::ormqr(handle, side, operation, c.m, c.n, k, v, factors.ld, tau, x.homes[0], x.ld, area,
                  work_size, info));
      K::compare("ormqr", x[0], left ? used * c : c * used);
    }
}

template <class K> static void check_type(int large) {
  for (cublasFillMode_t fill : {CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER})
    for (int n : {7, large})
      check_cholesky<K>(n, fill);
  check_lu<K>(6, 6, true);
  check_lu<K>(large, large, true);
  check_lu<K>(large, large, false);
  check_lu<K>(large, 40, true);
  check_lu<K>(40, large + 40, true);
  check_qr<K>(large, 40);
  check_qr<K>(34, large);
}

// Unlike cuBLAS's batches, it takes 3+3i, whose parts have the larger sum.
static void check_complex_pivot() {
  const OnDevice<Z> a(by_columns(2, 2, {{3, 3}, 5, {2, 2}, {0, 5}}));
  int *pivots = unset_integers(2);
  CK(Z::getrf_size(handle, 2, 2, a.homes[0], a.ld, &work_size));
  auto *area = work<Z>();
  CK(Z::getrf(handle, 2, 2, a.homes[0], a.ld, area, pivots, info));
  expect_integers("complex pivots", pivots, {1, 2});

  EQ(Z::potrf(handle, CUBLAS_FILL_MODE_LOWER, 2, a.homes[0], 1, area, work_size, info),
     CUSOLVER_STATUS_INVALID_VALUE);
  expect_integers("a short leading dimension", info, {-4});
}

int main(int argc, char **) {
  cudaStream_t stream, got;
  CK(cudaStreamCreate(&stream));
  CK(cusolverDnCreate(&handle));
  CK(cusolverDnSetStream(handle, stream));
  CK(cusolverDnGetStream(handle, &got));
  EQ(got, stream);
  if (getenv("TEST_UNDER_OCLGRIND")) { // too slow for more
    check_cholesky<S>(5, CUBLAS_FILL_MODE_UPPER);
    return verdict();
  }
  check_complex_pivot();
  check_type<Z>(99);
  if (argc > 1) { // each type, and CLBlast, takes many seconds to build on a CPU
    check_type<S>(301);
    check_type<D>(301);
    check_type<C>(200);
  }
  CK(cusolverDnDestroy(handle));
  return verdict();
}
