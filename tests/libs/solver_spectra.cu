// Checks cuSOLVER's eigenvalues and singular values by multiplying the results out, and its 64-bit
// routines.
#include "matrices.cuh"

#include <cusolverDn.h>

static cusolverDnHandle_t handle;
static cusolverDnParams_t params;
static int work_size, *info;
static size_t device_bytes, host_bytes;
constexpr auto VECTORS = CUSOLVER_EIG_MODE_VECTOR;
constexpr auto LOWER = CUBLAS_FILL_MODE_LOWER;

#define TYPE(letter, Value, Real, family)                                                          \
  struct letter : Kind<Value, Real> {                                                              \
    ROUTINE(evd, letter##family##evd);                                                             \
    ROUTINE(evdx, letter##family##evdx);                                                           \
    ROUTINE(gvd, letter##family##gvd);                                                             \
    ROUTINE(evjBatched, letter##family##evjBatched);                                               \
    ROUTINE(gesvd, letter##gesvd);                                                                 \
    ROUTINE(gesvdj, letter##gesvdj);                                                               \
    ROUTINE(gesvdjBatched, letter##gesvdjBatched);                                                 \
  }
#define ROUTINE(name, symbol)                                                                      \
  static constexpr auto name = cusolverDn##symbol;                                                 \
  static constexpr auto name##_size = cusolverDn##symbol##_bufferSize
TYPE(S, float, float, sy);
TYPE(Z, cuDoubleComplex, double, he);

template <class K> static typename K::value *work() {
  return upload(std::vector<typename K::value>(work_size + 1));
}

static Matrix adjoint(const Matrix &a) { return apply(CUBLAS_OP_C, a); }
static Matrix columns(const Matrix &a, int count) { return tabulate(a.m, count, a); }

template <class Real> static Matrix diagonal(const Real *device, int m, int n) {
  const auto values = download(device, std::min(m, n));
  return tabulate(m, n, [&](int i, int j) { return i == j ? double(values[i]) : 0; });
}

template <class K> static void check_eigenvalues(int n) {
  const Matrix root = K::random(n, n), b = root * adjoint(root), noise = K::random(n, n);
  const Matrix a = tabulate(n, n, [&](int i, int j) { return noise(i, j) + conj(noise(j, i)); });
  auto *w = upload(std::vector<typename K::real>(2 * n));
  const OnDevice<K> all(tabulate(n, n, [&](int i, int j) { return i >= j ? a(i, j) : 99; }));
#define PLAIN handle, VECTORS, LOWER, n, all.homes[0], all.ld, w
  CK(K::evd_size(PLAIN, &work_size));
  CK(K::evd(PLAIN, work<K>(), work_size, info));
  expect_integers("syevd's info", info, {0});
  K::compare("syevd", all[0] * diagonal(w, n, n) * adjoint(all[0]), a);
  const auto values = download(w, n);
  EQ(std::is_sorted(values.begin(), values.end()), true);

  for (auto range : {CUSOLVER_EIG_RANGE_I, CUSOLVER_EIG_RANGE_V}) {
    const OnDevice<K> some(a);
    int found = 0;
#define RANGE                                                                                      \
  handle, VECTORS, range, LOWER, n, some.homes[0], some.ld, (values[1] + values[2]) / 2,           \
      (values[4] + values[5]) / 2, 3, 5, &found, w
    CK(K::evdx_size(RANGE, &work_size));
    CK(K::evdx(RANGE, work<K>(), work_size, info));
    EQ(found, 3);
    expect("syevdx", 0, download(w, 1)[0], values[2], 1e-3);
    K::compare("its vectors", a * columns(some[0], 3), columns(some[0], 3) * diagonal(w, 3, 3));
  }

  const OnDevice<K> left(a), right(b);
#define GENERAL                                                                                    \
  handle, CUSOLVER_EIG_TYPE_1, VECTORS, CUBLAS_FILL_MODE_UPPER, n, left.homes[0], left.ld,         \
      right.homes[0], right.ld, w
  CK(K::gvd_size(GENERAL, &work_size));
  CK(K::gvd(GENERAL, work<K>(), work_size, info));
  K::compare("sygvd", a * left[0], b * left[0] * diagonal(w, n, n));

  const OnDevice<K> batch(
      tabulate(n, 2 * n, [&](int i, int j) { return j < n ? b(i, j) : a(i, j - n); }));
  syevjInfo_t settings;
  CK(cusolverDnCreateSyevjInfo(&settings));
#define BATCH handle, VECTORS, LOWER, n, batch.homes[0], batch.ld, w
  CK(K::evjBatched_size(BATCH, &work_size, settings, 2));
  CK(K::evjBatched(BATCH, work<K>(), work_size, info, settings, 2));
  expect_integers("syevjBatched's info", info, {0, 0});
  const Matrix both = batch[0],
               second = tabulate(n, n, [&](int i, int j) { return both(i, n + j); });
  K::compare("syevjBatched", second * diagonal(w + n, n, n) * adjoint(second), a);
  CK(cusolverDnDestroySyevjInfo(settings));

  EQ(K::evd(handle, VECTORS, LOWER, n, all.homes[0], n - 1, w, work<K>(), work_size, info),
     CUSOLVER_STATUS_INVALID_VALUE);
}

template <class K> static void check_singular_values(int m, int n) {
  const int k = std::min(m, n);
  const Matrix a = K::random(m, n);
  auto *s = upload(std::vector<typename K::real>(2 * k));
  gesvdjInfo_t settings;
  CK(cusolverDnCreateGesvdjInfo(&settings));
  for (int kind = m < n ? 2 : 0; kind < 4; kind++) {
    const bool square = kind % 2 == 0, jacobi = kind >= 2;
    const OnDevice<K> x(a), u(Matrix(m, square ? m : k)), v(Matrix(n, square ? n : k));
#define OPERANDS m, n, x.homes[0], x.ld, s, u.homes[0], u.ld, v.homes[0], v.ld
    CK(jacobi ? K::gesvdj_size(handle, VECTORS, !square, OPERANDS, &work_size, settings)
              : K::gesvd_size(handle, m, n, &work_size));
    CK(jacobi ? K::gesvdj(handle, VECTORS, !square, OPERANDS, work<K>(), work_size, info, settings)
              : K::gesvd(handle, square ? 'A' : 'S', 'S', OPERANDS, work<K>(), work_size, nullptr,
                         info));
    expect_integers("the SVD's info", info, {0});
    K::compare("the SVD", u[0] * diagonal(s, u.n, v.n) * (jacobi ? adjoint(v[0]) : v[0]), a);
    K::compare("U^H U", adjoint(u[0]) * u[0], identity(u.n, u.n));
  }
  double residual = -1;
  CK(cusolverDnXgesvdjGetResidual(handle, settings, &residual));
  EQ(residual >= 0 && residual < 1e-2, true);

  const OnDevice<K> x(tabulate(m, 2 * n, [&](int i, int j) { return j < n ? 1 : a(i, j - n); })),
      u(Matrix(m, 2 * m)), v(Matrix(n, 2 * n));
  CK(K::gesvdjBatched_size(handle, VECTORS, OPERANDS, &work_size, settings, 2));
  CK(K::gesvdjBatched(handle, VECTORS, OPERANDS, work<K>(), work_size, info, settings, 2));
  const auto second = [](const Matrix &both) {
    return tabulate(both.m, both.m, [&](int i, int j) { return both(i, both.m + j); });
  };
  K::compare("gesvdjBatched", second(u[0]) * diagonal(s + k, m, n) * adjoint(second(v[0])), a);
  CK(cusolverDnDestroyGesvdjInfo(settings));
}

#define LONG(name, ...)                                                                            \
  CK(cusolverDnX##name##_bufferSize(handle, params, __VA_ARGS__, &device_bytes, &host_bytes));     \
  CK(cusolverDnX##name(handle, params, __VA_ARGS__, WORK))
#define WORK                                                                                       \
  upload(std::vector<char>(device_bytes + 1)), device_bytes,                                       \
      std::vector<char>(host_bytes + 1).data(), host_bytes, info
#define MATRIX(x) CUDA_R_32F, (x).homes[0], (x).ld

static void check_long() {
  const int n = 20;
  Matrix a = S::random(n, n);
  const Matrix b = S::random(n, 2), definite = a * adjoint(a);
  const OnDevice<S> lu(a), root(definite), x(b), y(b), vectors(definite);
  int64_t *pivots = upload(std::vector<int64_t>(n, -1));
  CK(cusolverDnXgetrf_bufferSize(handle, params, n, n, MATRIX(lu), CUDA_R_32F, &device_bytes,
                                 &host_bytes));
  CK(cusolverDnXgetrf(handle, params, n, n, MATRIX(lu), pivots, CUDA_R_32F, WORK));
  CK(cusolverDnXgetrs(handle, params, CUBLAS_OP_N, n, 2, MATRIX(lu), pivots, MATRIX(x), info));
  S::compare("Xgetrs", a * x[0], b);
  const std::vector<int> rows = factor_lu(a, true);
  EQ(download(pivots, n) == std::vector<int64_t>(rows.begin(), rows.end()), true);
  LONG(potrf, LOWER, n, MATRIX(root), CUDA_R_32F);
  CK(cusolverDnXpotrs(handle, params, LOWER, n, 2, MATRIX(root), MATRIX(y), info));
  S::compare("Xpotrs", definite * y[0], b);
  float *w = upload(std::vector<float>(n));
  LONG(syevd, VECTORS, LOWER, n, MATRIX(vectors), CUDA_R_32F, w, CUDA_R_32F);
  S::compare("Xsyevd", vectors[0] * diagonal(w, n, n) * adjoint(vectors[0]), definite);
}

int main() {
  CK(cusolverDnCreate(&handle));
  CK(cusolverDnCreateParams(&params));
  info = unset_integers(2);
  check_eigenvalues<S>(19);
  check_eigenvalues<Z>(30);
  check_singular_values<S>(30, 17);
  check_singular_values<Z>(21, 9);
  check_singular_values<Z>(6, 32);
  check_long();
  CK(cusolverDnDestroyParams(params));
  CK(cusolverDnDestroy(handle));
  return verdict();
}
