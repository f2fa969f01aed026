// Matrices on the host in double precision, plain factorisations of them, and their copies on the
// device in any of the four types, for checking the LAPACK-like routines.
#ifndef TESTS_LIBS_MATRICES_CUH
#define TESTS_LIBS_MATRICES_CUH

#include "../support/check.cuh"

#include <algorithm>
#include <complex>
#include <cublas_v2.h>

using Number = std::complex<double>;

struct Matrix {
  int m, n;
  std::vector<Number> values;
  Matrix(int rows, int columns) : m(rows), n(columns), values(size_t(rows) * columns) {}
  Number &operator()(int i, int j) { return values[i + size_t(j) * m]; }
  Number operator()(int i, int j) const { return values[i + size_t(j) * m]; }
};
using Matrices = std::vector<Matrix>;

template <class Rule> Matrix tabulate(int m, int n, Rule rule) {
  Matrix a(m, n);
  for (int j = 0; j < n; j++)
    for (int i = 0; i < m; i++)
      a(i, j) = rule(i, j);
  return a;
}

inline Matrix by_columns(int m, int n, std::vector<Number> values) {
  return tabulate(m, n, [&](int i, int j) { return values[i + j * m]; });
}

inline Matrix identity(int m, int n) {
  return tabulate(m, n, [](int i, int j) { return double(i == j); });
}

inline Matrix operator*(const Matrix &a, const Matrix &b) {
  return tabulate(a.m, b.n, [&](int i, int j) {
    Number sum = 0;
    for (int k = 0; k < a.n; k++)
      sum += a(i, k) * b(k, j);
    return sum;
  });
}

inline Matrix apply(cublasOperation_t operation, const Matrix &a) {
  return operation == CUBLAS_OP_N ? a : tabulate(a.n, a.m, [&](int i, int j) {
    return operation == CUBLAS_OP_C ? conj(a(j, i)) : a(j, i);
  });
}

inline Matrix top(const Matrix &a, int rows) { return tabulate(rows, a.n, a); }

inline std::vector<int> factor_lu(Matrix &a, bool pivoting) {
  std::vector<int> pivots;
  for (int k = 0; k < std::min(a.m, a.n); k++) {
    int best = k;
    for (int i = k; i < a.m && pivoting; i++)
      best = abs(a(i, k)) > abs(a(best, k)) ? i : best;
    pivots.push_back(best + 1);
    for (int j = 0; j < a.n; j++)
      std::swap(a(k, j), a(best, j));
    for (int i = k + 1; i < a.m; i++) {
      a(i, k) /= a(k, k);
      for (int j = k + 1; j < a.n; j++)
        a(i, j) -= a(i, k) * a(k, j);
    }
  }
  return pivots;
}

// Returns the reflectors' factors as a column.
inline Matrix factor_qr(Matrix &a) {
  Matrix taus(std::min(a.m, a.n), 1);
  for (int k = 0; k < taus.m; k++) {
    const Number head = a(k, k);
    double below = 0;
    for (int i = k + 1; i < a.m; i++)
      below += norm(a(i, k));
    if (below == 0 && head.imag() == 0)
      continue;
    const double diagonal = -std::copysign(std::sqrt(below + norm(head)), head.real());
    taus(k, 0) = (diagonal - head) / diagonal;
    for (int i = k; i < a.m; i++)
      a(i, k) = i == k ? 1 : a(i, k) / (head - diagonal);
    for (int j = k + 1; j < a.n; j++) {
      Number sum = 0;
      for (int i = k; i < a.m; i++)
        sum += conj(a(i, k)) * a(i, j);
      for (int i = k; i < a.m; i++)
        a(i, j) -= conj(taus(k, 0)) * a(i, k) * sum;
    }
    a(k, k) = diagonal;
  }
  return taus;
}

template <class Value, class Real> struct Kind {
  using value = Value;
  using real = Real;
  static constexpr int parts = sizeof(Value) == sizeof(Real) ? 1 : 2;
  static constexpr double tolerance = sizeof(Real) == 4 ? 2e-4 : 1e-12;

  // Well conditioned, with one large element in each column: on the diagonal unless `shuffled`.
  static Matrix random(int m, int n, bool shuffled = true) {
    static unsigned state = 1;
    auto noise = [] { return double((state = state * 1664525u + 1013904223u) >> 8) / 0x1p23 - 1; };
    Matrix a = tabulate(m, n, [&](int, int) { return Number{noise(), parts == 2 ? noise() : 0}; });
    for (int k = 0; k < std::min(m, n); k++)
      a(k, k) += (k % 3 ? 4 : -4) * std::ceil(std::sqrt(double(m)));
    for (int i = 1; i < m && shuffled; i++)
      for (int j = 0, other = int((noise() + 1) / 2 * i); j < n; j++)
        std::swap(a(i, j), a(other, j));
    return a;
  }

  static Matrices randoms(int count, int m, int n, bool shuffled = true) {
    Matrices all;
    while (int(all.size()) < count)
      all.push_back(random(m, n, shuffled));
    return all;
  }

  static void compare(const char *what, const Matrix &got, const Matrix &want) {
    double largest = 0;
    for (Number z : want.values)
      largest = std::max(largest, abs(z));
    for (size_t i = 0; i < want.values.size(); i++)
      if (!(abs(got.values[i] - want.values[i]) <= tolerance * largest))
        return fail("%s, %d x %d of %zu bytes, at %zu: got %g%+gi, want %g%+gi", what, want.m,
                    want.n, sizeof(Value), i, got.values[i].real(), got.values[i].imag(),
                    want.values[i].real(), want.values[i].imag());
  }
};

// The matrices have padding, which must stay as it is. The first is in an allocation of its own.
template <class K> struct OnDevice {
  using Value = typename K::value;
  using Real = typename K::real;
  static constexpr Real PADDING = 77;
  int m, n, ld;
  std::vector<Value *> homes;
  Value **pointers;

  OnDevice(const Matrices &all) : m(all[0].m), n(all[0].n), ld(m + 2) {
    const size_t size = size_t(ld) * n;
    std::vector<Real> reals(all.size() * size * K::parts, PADDING);
    for (size_t at = 0; at < reals.size(); at++) {
      const size_t index = at / K::parts;
      if (int(index % ld) < m) {
        const Number z = all[index / size](int(index % ld), int(index % size / ld));
        reals[at] = Real(at % K::parts ? z.imag() : z.real());
      }
    }
    Value *first = (Value *)upload(reals), *others = (Value *)upload(reals);
    for (size_t i = 0; i < all.size(); i++)
      homes.push_back((i ? others : first) + i * size);
    pointers = upload(homes);
  }
  OnDevice(const Matrix &a) : OnDevice(Matrices{a}) {}

  Matrix operator[](int index) const {
    const auto reals = download((Real *)homes[index], size_t(ld) * n * K::parts);
    for (size_t at = 0; at < reals.size(); at++)
      if (int(at / K::parts % ld) >= m)
        expect("padding", at, reals[at], PADDING);
    return tabulate(m, n, [&](int i, int j) {
      const Real *z = &reals[(i + size_t(j) * ld) * K::parts];
      return Number(z[0], K::parts == 2 ? z[1] : 0);
    });
  }
};

inline int *unset_integers(size_t count) { return upload(std::vector<int>(count, 77)); }

inline void expect_integers(const char *what, const int *device, const std::vector<int> &want) {
  const std::vector<int> got = download(device, want.size());
  for (size_t i = 0; i < want.size(); i++)
    expect(what, i, got[i], want[i]);
}

#endif
