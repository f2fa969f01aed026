// Sparse matrices for the cuSPARSE tests, in each format and type, made from dense ones.
#ifndef TESTS_LIBS_SPARSE_MATRICES_CUH
#define TESTS_LIBS_SPARSE_MATRICES_CUH

#include "matrices.cuh"

#include <cusparse.h>
#include <dlfcn.h>

using S = Kind<float, float>;
using Z = Kind<cuDoubleComplex, double>;
template <class K> constexpr cudaDataType TYPE = K::parts == 1 ? CUDA_R_32F : CUDA_C_64F;

constexpr auto PLAIN = CUSPARSE_OPERATION_NON_TRANSPOSE;
inline cusparseHandle_t handle;
inline size_t bytes;

inline void *buffer() { return upload(std::vector<char>(bytes + 1)); }

template <class K> typename K::value scalar(Number z) {
  if constexpr (K::parts == 1)
    return float(z.real());
  else
    return {z.real(), z.imag()};
}

template <class K> typename K::value *upload_numbers(const std::vector<Number> &numbers) {
  std::vector<typename K::value> values(numbers.size() + 1);
  std::transform(numbers.begin(), numbers.end(), values.begin(), scalar<K>);
  return upload(values);
}

template <class K> Matrix download_numbers(const void *device, int m, int n = 1) {
  const auto reals = download((const typename K::real *)device, size_t(m) * n * K::parts);
  return tabulate(m, n, [&](int i, int j) {
    const auto *z = &reals[(i + size_t(j) * m) * K::parts];
    return Number(z[0], K::parts == 2 ? z[1] : 0);
  });
}

inline Matrix apply(cusparseOperation_t operation, const Matrix &a) {
  return apply(cublasOperation_t(operation), a);
}

// alpha A B + beta C, by the host's BLAS.
inline Matrix product(Number alpha, const Matrix &a, const Matrix &b, Number beta, Matrix c) {
  static const auto gemm = (void (*)(...))dlsym(dlopen("libblas.so.3", RTLD_NOW), "zgemm_");
  if (gemm)
    gemm("N", "N", &c.m, &c.n, &a.n, &alpha, a.values.data(), &a.m, b.values.data(), &b.m, &beta,
         c.values.data(), &c.m, 1L, 1L);
  else
    fail("the host has no libblas.so.3");
  return c;
}

// Some rows are empty, every 97th is full, and the rest have one element in `gap`.
template <class K> Matrix sparse_random(int m, int n, int gap) {
  const Matrix a = K::random(m, n, false);
  return tabulate(m, n, [&](int i, int j) {
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): `gap` is positive.
    return i % 97 == 3 || (i % 11 != 5 && (i * 31 + j * j * 7 + j) % gap == 0) ? a(i, j) : 0;
  });
}

template <class K, class Index = int> struct Sparse {
  std::vector<Index> lines, indices;
  std::vector<Number> numbers;
  Index *device_lines, *device_indices;
  typename K::value *values;
  cusparseSpMatDescr_t descriptor;
  int count;

  Sparse(const Matrix &a, cusparseFormat_t format = CUSPARSE_FORMAT_CSR, int base = 0) {
    const Matrix rows = apply(format == CUSPARSE_FORMAT_CSC ? CUBLAS_OP_T : CUBLAS_OP_N, a);
    const bool listed = format == CUSPARSE_FORMAT_COO;
    for (int i = 0; i <= rows.m; i++) {
      if (!listed)
        lines.push_back(Index(indices.size()) + base);
      for (int j = 0; j < rows.n && i < rows.m; j++)
        if (rows(i, j) != 0.0) {
          if (listed)
            lines.push_back(i + base);
          indices.push_back(j + base), numbers.push_back(rows(i, j));
        }
    }
    count = int(numbers.size());
    device_lines = upload(lines), device_indices = upload(indices),
    values = upload_numbers<K>(numbers);
    const auto type = sizeof(Index) == 4 ? CUSPARSE_INDEX_32I : CUSPARSE_INDEX_64I;
    const auto from = cusparseIndexBase_t(base);
    CK(listed ? cusparseCreateCoo(&descriptor, a.m, a.n, count, device_lines, device_indices,
                                  values, type, from, TYPE<K>)
              : (format == CUSPARSE_FORMAT_CSR ? cusparseCreateCsr : cusparseCreateCsc)(
                    &descriptor, a.m, a.n, count, device_lines, device_indices, values, type, type,
                    from, TYPE<K>));
  }

  // Makes the device's arrays an output, which `check` then compares with what they held.
  void spoil() {
    CK(cudaMemset(device_lines, 7, lines.size() * sizeof(Index)));
    CK(cudaMemset(device_indices, 7, count * sizeof(Index)));
    CK(cudaMemset(values, 0, count * sizeof *values));
  }

  void check(const char *what) const {
    if (download(device_lines, lines.size()) != lines || download(device_indices, count) != indices)
      fail("%s: another pattern", what);
    K::compare(what, download_numbers<K>(values, count), by_columns(count, 1, numbers));
  }
};

template <class K> struct Dense {
  int m, n;
  bool by_rows;
  typename K::value *values;
  cusparseDnMatDescr_t matrix;
  cusparseDnVecDescr_t vector;

  Dense(const Matrix &a, bool rows = false) : m(a.m), n(a.n), by_rows(rows) {
    values = upload_numbers<K>(apply(rows ? CUBLAS_OP_T : CUBLAS_OP_N, a).values);
    CK(cusparseCreateDnMat(&matrix, m, n, rows ? n : m, values, TYPE<K>,
                           rows ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL));
    CK(cusparseCreateDnVec(&vector, m, values, TYPE<K>));
  }

  Matrix read() const {
    return by_rows ? apply(CUBLAS_OP_T, download_numbers<K>(values, n, m))
                   : download_numbers<K>(values, m, n);
  }
};

#endif
