// Checks cuSOLVER's sparse direct solvers, its orderings and its refactorisation.
#include "sparse_matrices.cuh"

#include <cusolverRf.h>
#include <cusolverSp.h>
#include <cusolverSp_LOWLEVEL_PREVIEW.h>
#include <numeric>

static cusolverSpHandle_t solver;
static cusparseMatDescr_t general;
constexpr int N = 40;

// A path whose nodes are numbered out of order. It is Hermitian and definite.
template <class K> static Matrix path() {
  return tabulate(N, N, [](int i, int j) {
    const int step = i * 17 % N - j * 17 % N;
    return step == 0 ? Number(4) : std::abs(step) == 1 ? Number(-1, step * (K::parts - 1)) : 0;
  });
}

template <class K, class Routine> static void solve(Routine routine, int reorder, bool cholesky) {
  const Matrix b = K::random(N, 1);
  Matrix a = path<K>();
  for (int singular : {-1, 7}) {
    if (singular > 0)
      a = tabulate(N, N, [&](int i, int j) {
        return i == j && i == singular          ? 1e-30 - cholesky
               : i == singular || j == singular ? 0
                                                : a(i, j);
      });
    const Sparse<K> sparse(a);
    const Dense<K> right(b), x(b);
    int position = 77;
    CK(routine(solver, N, sparse.count, general, sparse.values, sparse.device_lines,
               sparse.device_indices, right.values, 1e-9, singular > 0 ? 0 : reorder, x.values,
               &position));
    EQ(position, singular);
    if (singular < 0)
      K::compare("a sparse solve", a * x.read(), b);
  }
}

static void reorder() {
  const Sparse<S> a(path<S>());
  int symmetric = 0;
  CK(cusolverSpXcsrissymHost(solver, N, a.count, general, a.lines.data(), a.lines.data() + 1,
                             a.indices.data(), &symmetric));
  EQ(symmetric, 1);
  for (auto ordering : {cusolverSpXcsrsymamdHost, cusolverSpXcsrsymrcmHost}) {
    std::vector<int> p(N), map(a.count), starts = a.lines, columns = a.indices;
    std::iota(map.begin(), map.end(), 0);
#define PATTERN N, a.count, general, starts.data(), columns.data()
    CK(ordering(solver, PATTERN, p.data()));
    CK(cusolverSpXcsrperm_bufferSizeHost(solver, N, PATTERN, p.data(), p.data(), &bytes));
    CK(cusolverSpXcsrpermHost(solver, N, PATTERN, p.data(), p.data(), map.data(),
                              std::vector<char>(bytes).data()));
    for (int i = 0; i < N; i++)
      for (int k = starts[i]; k < starts[i + 1]; k++) {
        expect("the map", k, a.numbers[map[k]].real(), path<S>()(p[i], p[columns[k]]).real());
        if (ordering == cusolverSpXcsrsymrcmHost)
          expect("within the band", k, std::abs(columns[k] - i) <= 1, true);
      }
  }
}

static void refactor() {
  using D = Kind<double, double>;
  const Matrix a = tabulate(N, N, [](int i, int j) { return path<S>()((i + 3) % N, j); }),
               b = D::random(N, 1);
  Sparse<S> sparse(a);
  std::vector<double> values, doubled, right;
  for (Number z : sparse.numbers)
    values.push_back(z.real()), doubled.push_back(2 * z.real());
  for (Number z : b.values)
    right.push_back(z.real());
  csrluInfoHost_t lu;
  size_t own;
  int counts[2];
#define MATRIX                                                                                     \
  solver, N, sparse.count, general, values.data(), sparse.lines.data(), sparse.indices.data(), lu
  CK(cusolverSpCreateCsrluInfoHost(&lu));
  CK(cusolverSpXcsrluAnalysisHost(solver, N, sparse.count, general, sparse.lines.data(),
                                  sparse.indices.data(), lu));
  CK(cusolverSpDcsrluBufferInfoHost(MATRIX, &own, &bytes));
  std::vector<char> work(bytes);
  CK(cusolverSpDcsrluFactorHost(MATRIX, 1, work.data()));
  CK(cusolverSpXcsrluNnzHost(solver, counts, counts + 1, lu));
  std::vector<int> p(N), q(N), starts[2], columns[2];
  std::vector<double> factors[2];
  for (int k : {0, 1})
    starts[k].resize(N + 1), columns[k].resize(counts[k]), factors[k].resize(counts[k]);
#define OUT(k) general, factors[k].data(), starts[k].data(), columns[k].data()
  CK(cusolverSpDcsrluExtractHost(solver, p.data(), q.data(), OUT(0), OUT(1), lu, work.data()));
  Matrix triangles[] = {identity(N, N), Matrix(N, N)};
  for (int k : {0, 1})
    for (int i = 0; i < N; i++)
      for (int entry = starts[k][i]; entry < starts[k][i + 1]; entry++)
        triangles[k](i, columns[k][entry]) = factors[k][entry];
  D::compare("L U", triangles[0] * triangles[1],
             tabulate(N, N, [&](int i, int j) { return a(p[i], q[j]); }));

  cusolverRfHandle_t again;
  int *rows = upload(p), *others = upload(q);
  double *x = upload(right);
#define IN(k) counts[k], starts[k].data(), columns[k].data(), factors[k].data()
  CK(cusolverRfCreate(&again));
  CK(cusolverRfSetMatrixFormat(again, CUSOLVERRF_MATRIX_FORMAT_CSR,
                               CUSOLVERRF_UNIT_DIAGONAL_ASSUMED_L));
  CK(cusolverRfSetupHost(N, sparse.count, sparse.lines.data(), sparse.indices.data(), values.data(),
                         IN(0), IN(1), p.data(), q.data(), again));
  CK(cusolverRfAnalyze(again));
  CK(cusolverRfResetValues(N, sparse.count, sparse.device_lines, sparse.device_indices,
                           upload(doubled), rows, others, again));
  CK(cusolverRfRefactor(again));
  CK(cusolverRfSolve(again, rows, others, 1, upload(right), N, x, N));
  D::compare("a refactorised solve", product(2, a, download_numbers<D>(x, N), 0, b), b);
  CK(cusolverRfDestroy(again));
  CK(cusolverSpDestroyCsrluInfoHost(lu));
}

int main() {
  CK(cusolverSpCreate(&solver));
  CK(cusparseCreateMatDescr(&general));
  solve<S>(cusolverSpScsrlsvchol, 1, true);
  solve<Z>(cusolverSpZcsrlsvchol, 0, true);
  solve<S>(cusolverSpScsrlsvqr, 0, false);
  solve<Z>(cusolverSpZcsrlsvqr, 2, false);
  reorder();
  refactor();
  CK(cusolverSpDestroy(solver));
  return verdict();
}
