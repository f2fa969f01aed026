// The speed of cuSPARSE's products with a CSR matrix, each checked against the host.
// Usage: sparse [small]    "small" picks sizes that suit a CPU device.
#include "workload.h"

#include <cusparse.h>
#include <string>

static cusparseHandle_t handle;

struct Pattern {
  std::vector<int> starts = {0}, columns;
};

// Rows of 27, as from a cube's stencil.
static Pattern regular(int side) {
  const int n = side * side * side;
  Pattern p;
  for (int row = 0; row < n; row++) {
    for (int s = 0; s < 27; s++) {
      const int column = row + ((s / 9 - 1) * side + s / 3 % 3 - 1) * side + s % 3 - 1;
      if (column >= 0 && column < n)
        p.columns.push_back(column);
    }
    p.starts.push_back(int(p.columns.size()));
  }
  return p;
}

// Lengths that follow a power law, from 1 to a quarter of the order, and scattered columns.
static Pattern skewed(int n) {
  Pattern p;
  unsigned state = 1;
  for (float share : random_floats(n, 2)) {
    const int length = int(std::fmin(1 / (double(share) + 1e-9), n / 4.0)), gap = n / length;
    for (int k = 0; k < length; k++)
      p.columns.push_back(k * gap + int(((state = state * 1664525u + 1013904223u) >> 8) % gap));
    p.starts.push_back(int(p.columns.size()));
  }
  return p;
}

static void run(const std::string &kind, const Pattern &p, int width, cusparseOrder_t order) {
  const int n = int(p.starts.size()) - 1;
  const bool by_rows = order == CUSPARSE_ORDER_ROW;
  const auto values = random_floats(p.columns.size(), 3), b = random_floats(size_t(n) * width, 4);
  DeviceArray<int> starts(p.starts), columns(p.columns);
  DeviceArray<float> entries(values), db(b), dc(b.size());
  cusparseSpMatDescr_t a;
  cusparseDnVecDescr_t x, y;
  cusparseDnMatDescr_t right, result;
  CHECK(cusparseCreateCsr(&a, n, n, entries.n, starts.ptr, columns.ptr, entries.ptr,
                          CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                          CUDA_R_32F));
  CHECK(cusparseCreateDnVec(&x, n, db.ptr, CUDA_R_32F));
  CHECK(cusparseCreateDnVec(&y, n, dc.ptr, CUDA_R_32F));
  CHECK(cusparseCreateDnMat(&right, n, width, by_rows ? width : n, db.ptr, CUDA_R_32F, order));
  CHECK(cusparseCreateDnMat(&result, n, width, by_rows ? width : n, dc.ptr, CUDA_R_32F, order));
  const float one = 1, zero = 0;
  const auto plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
#define SPMV handle, plain, &one, a, x, &zero, y, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT
#define SPMM                                                                                       \
  handle, plain, plain, &one, a, right, &zero, result, CUDA_R_32F, CUSPARSE_SPMM_ALG_DEFAULT
  size_t bytes;
  CHECK(width == 1 ? cusparseSpMV_bufferSize(SPMV, &bytes) : cusparseSpMM_bufferSize(SPMM, &bytes));
  DeviceArray<char> work(bytes + 1);
  const double us = median_us(width == 1 ? 10 : 3, [&] {
    CHECK(width == 1 ? cusparseSpMV(SPMV, work.ptr) : cusparseSpMM(SPMM, work.ptr));
  });
  const auto c = dc.read();
  auto place = [&](size_t i, size_t j) { return by_rows ? i * width + j : i + j * n; };
  bool ok = true;
  for (int i = 0; i < n; i++) {
    double want = 0;
    for (int k = p.starts[i]; k < p.starts[i + 1]; k++)
      want += double(values[k]) * b[place(p.columns[k], i % width)];
    ok &= near(c[place(i, i % width)], want);
  }
  report(((width == 1 ? "spmv_"
           : by_rows  ? "spmm_rows_"
                      : "spmm_columns_") +
          kind)
             .c_str(),
         us, ok);
  CHECK(cusparseDestroySpMat(a));
  CHECK(cusparseDestroyDnVec(x));
  CHECK(cusparseDestroyDnVec(y));
  CHECK(cusparseDestroyDnMat(right));
  CHECK(cusparseDestroyDnMat(result));
}

int main(int argc, char **argv) {
  const int side = wants_small_sizes(argc, argv) ? 32 : 100;
  CHECK(cusparseCreate(&handle));
  for (const char *kind : {"regular", "skewed"}) {
    const Pattern p = *kind == 'r' ? regular(side) : skewed(side * side * side);
    run(kind, p, 1, CUSPARSE_ORDER_COL);
    run(kind, p, 32, CUSPARSE_ORDER_ROW);
    run(kind, p, 32, CUSPARSE_ORDER_COL);
  }
  CHECK(cusparseDestroy(handle));
  return wrong_results != 0;
}
