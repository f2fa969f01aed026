// nvcuda::wmma in each shape and type, in both layouts, from global and from shared memory. The
// inputs are small integers, so that every product is exact.
#include "../support/check.cuh"

#include <cstring>
#include <mma.h>
#include <string>

using namespace nvcuda::wmma;
using experimental::precision::b1;
using experimental::precision::s4;
constexpr int SIZE = 32, AREA = SIZE * SIZE;

__host__ __device__ int at_a(int row, int k) { return (row * 7 + k * k) % 5; }
__host__ __device__ int at_b(int k, int column) { return (k * 3 + column * column) % 7; }
__host__ __device__ int at_c(int row, int column) { return (row + column * 3) % 11; }

struct Result {
  float product[AREA];
  // Where each of lane 5's elements came from, as 100 * row + column. It is left -1 past the last.
  int a[17], b[17], c[17];
};

template <class Fragment, class T, class Load>
__device__ void trace(int *places, T *matrix, bool by_rows, Load load) {
  Fragment fragment;
#pragma unroll 1
  for (int weight = 100; weight; weight /= 100) {
    for (int i = threadIdx.x; i < AREA; i += 32)
      matrix[i] = T(float(by_rows == (weight == 100) ? i / SIZE : i % SIZE));
    load(fragment, matrix);
    for (int i = 0; threadIdx.x == 5 && i < fragment.num_elements; i++)
      places[i] += weight * (int)float(fragment.x[i]) + (weight == 1);
  }
}

// d = a * b + 2 * c, in `room`. `ByRows` is the layout of all three.
template <int M, int N, int K, class Tag, class In, class C, class D, bool ByRows>
__device__ void product(Result *result, double *room) {
  typedef std::conditional_t<ByRows, row_major, col_major> Layout;
  typedef fragment<matrix_a, M, N, K, Tag, Layout> A;
  typedef fragment<matrix_b, M, N, K, Tag, Layout> B;
  const layout_t layout = ByRows ? mem_row_major : mem_col_major;
  In *a = (In *)room, *b = (In *)(room + AREA);
  C *c = (C *)(room + 2 * AREA);
  auto load = [](auto &to, const In *from) { load_matrix_sync(to, from, SIZE); };
  trace<A>(result->a, a, ByRows, load);
  trace<B>(result->b, b, ByRows, load);
  trace<fragment<accumulator, M, N, K, C>>(result->c, c, ByRows, [&](auto &to, const C *from) {
    load_matrix_sync(to, from, SIZE, layout);
  });
  for (int i = threadIdx.x; i < AREA; i += 32) {
    int row = ByRows ? i / SIZE : i % SIZE, column = ByRows ? i % SIZE : i / SIZE;
    a[i] = In(float(at_a(row, column))), b[i] = In(float(at_b(row, column)));
    c[i] = C(float(at_c(row, column)));
  }
  __syncwarp();
  A left;
  B right;
  fragment<accumulator, M, N, K, C> old;
  fragment<accumulator, M, N, K, D> sum;
  load(left, a), load(right, b);
  load_matrix_sync(old, c, SIZE, layout);
  for (int i = 0; i < old.num_elements; i++)
    old.x[i] = old.x[i] + old.x[i];
  mma_sync(sum, left, right, old);
  store_matrix_sync((D *)room, sum, SIZE, layout);
  __syncwarp();
  for (int i = threadIdx.x; i < M * N; i += 32)
    result->product[i] = float(((D *)room)[ByRows ? i / N * SIZE + i % N : i % N * SIZE + i / N]);
  __syncwarp();
}

// CASE(M, N, K, element, input, C, D, by rows, where)
#define CASES(CASE)                                                                                \
  CASE(16, 16, 16, half, half, float, float, true, shared)                                         \
  CASE(32, 8, 16, half, half, half, half, false, shared)                                           \
  CASE(8, 32, 16, half, half, half, float, true, global)                                           \
  CASE(8, 32, 16, __nv_bfloat16, __nv_bfloat16, float, float, false, shared)                       \
  CASE(16, 16, 16, signed char, signed char, int, int, false, shared)                              \
  CASE(32, 8, 16, unsigned char, unsigned char, int, int, true, shared)                            \
  CASE(8, 32, 16, signed char, signed char, int, int, true, global)                                \
  CASE(16, 16, 8, precision::tf32, float, float, float, true, shared)
#define DOUBLE_CASES(CASE) CASE(8, 8, 4, double, double, double, double, false, global)

#define RUN(M, N, K, Tag, In, C, D, by_rows, where)                                                \
  product<M, N, K, Tag, In, C, D, by_rows>(results++, where);
__global__ void products(Result *results, double *global) {
  __shared__ __align__(32) double shared[2 * AREA + AREA / 2];
  CASES(RUN)
}
__global__ void double_products(Result *results, double *global) { DOUBLE_CASES(RUN) }

// As an H100 gives them.
static const char layouts[] =
    "16x16 half: 102 103 902 903 110 111 910 911 102 103 902 903 110 111 910 911: 201 301 1001 "
    "1101 209 309 1009 1109 201 301 1001 1101 209 309 1009 1109: 102 103 902 903 110 111 910 911\n"
    "32x8 half: 102 103 902 903 110 111 910 911 1702 1703 2502 2503 1710 1711 2510 2511: 201 301 "
    "1001 1101 201 301 1001 1101 201 301 1001 1101 201 301 1001 1101: 102 103 902 903 1702 1703 "
    "2502 2503\n"
    "8x32 half: 102 103 110 111 102 103 110 111 102 103 110 111 102 103 110 111: 201 301 209 309 "
    "1001 1101 1009 1109 217 317 225 325 1017 1117 1025 1125: 201 301 209 309 217 317 225 325\n"
    "8x32 __nv_bfloat16: 102 103 110 111: 201 301 209 309 1001 1101 1009 1109 217 317 225 325 1017 "
    "1117 1025 1125: 201 301 209 309 217 317 225 325\n"
    "16x16 signed char: 104 105 106 107 904 905 906 907: 401 501 601 701 409 509 609 709: 102 103 "
    "902 903 110 111 910 911\n"
    "32x8 unsigned char: 104 105 106 107 904 905 906 907 1704 1705 1706 1707 2504 2505 2506 2507: "
    "401 501 601 701: 102 103 902 903 1702 1703 2502 2503\n"
    "8x32 signed char: 104 105 106 107: 401 501 601 701 409 509 609 709 417 517 617 717 425 525 "
    "625 725: 201 301 209 309 217 317 225 325\n"
    "16x16 precision::tf32: 101 901 105 905: 101 501 109 509: 102 103 902 903 110 111 910 911\n"
    "8x8 double: 101: 101: 102 103\n";

struct Case {
  int m, n, k;
  const char *name;
};
#define DESCRIBE(M, N, K, Tag, In, C, D, by_rows, where) {M, N, K, #M "x" #N " " #Tag},

static void check_products(void (*kernel)(Result *, double *), const std::vector<Case> &cases) {
  Result *on_device = upload(std::vector<Result>(cases.size()));
  CK(cudaMemset(on_device, -1, cases.size() * sizeof(Result)));
  kernel<<<1, 32>>>(on_device, upload(std::vector<double>(3 * AREA)));
  if (kernel == double_products && cudaPeekAtLastError() == cudaErrorNoKernelImageForDevice)
    return (void)cudaGetLastError(); // The device has no doubles, and has said so.
  auto results = download(on_device, cases.size());
  for (size_t n = 0; n < cases.size(); n++) {
    const Case &c = cases[n];
    for (int i = 0; i < c.m * c.n; i++) {
      int want = 2 * at_c(i / c.n, i % c.n);
      for (int k = 0; k < c.k; k++)
        want += at_a(i / c.n, k) * at_b(k, i % c.n);
      expect(c.name, i, results[n].product[i], want);
    }
    std::string places = c.name;
    for (const int *of : {results[n].a, results[n].b, results[n].c})
      for (places += ":"; *of >= 0; of++)
        places += " " + std::to_string(*of);
    if (!strstr(layouts, (places + "\n").c_str()))
      fail("the layout is not NVIDIA's: %s", places.c_str());
  }
}

// Each row of A holds its own number and B is filled, so the sums are easy to state.
__global__ void narrow_and_saturated(int *out) {
  __shared__ __align__(32) unsigned rows[8][4];
  rows[threadIdx.x / 4][threadIdx.x % 4] = threadIdx.x / 4 * 0x11111111;
  __syncwarp();
  fragment<matrix_a, 8, 8, 32, s4, row_major> nibbles;
  fragment<matrix_b, 8, 8, 32, s4, col_major> negative;
  fragment<accumulator, 8, 8, 32, int> sums;
  load_matrix_sync(nibbles, rows, 32);
  fill_fragment(negative, -3), fill_fragment(sums, -0x7fffff00);
  mma_sync(sums, nibbles, negative, sums, true);
  store_matrix_sync(out, sums, 8, mem_row_major);

  fragment<matrix_a, 8, 8, 128, b1, row_major> bits;
  fragment<matrix_b, 8, 8, 128, b1, col_major> ones;
  fragment<accumulator, 8, 8, 128, int> counts;
  load_matrix_sync(bits, rows, 128);
  fill_fragment(ones, 1), fill_fragment(counts, 0);
  bmma_sync(counts, bits, ones, counts);
  bmma_sync(counts, bits, ones, counts, experimental::bmmaBitOpAND);
  bmma_sync(counts, bits, ones, counts, experimental::bmmaBitOpAND);
  store_matrix_sync(out + 64, counts, 8, mem_row_major);
  out[128] = __float_as_int(__float_to_tf32(1 + 0x1p-11F));
}

// One warp for each tile of c = a * transpose(b) + 2 * c. The last two warps have none.
__global__ void tiled(const half *a, const half *b, float *c) {
  int tile = (blockIdx.x * blockDim.x + threadIdx.x) / 32, row = tile / 2 * 16,
      column = tile % 2 * 16;
  if (row >= SIZE)
    return;
  fragment<matrix_a, 16, 16, 16, half, row_major> left;
  fragment<matrix_b, 16, 16, 16, half, col_major> right;
  fragment<accumulator, 16, 16, 16, float> sum, old;
  fill_fragment(sum, 0);
  for (int k = 0; k < SIZE; k += 16) {
    load_matrix_sync(left, a + row * SIZE + k, SIZE);
    load_matrix_sync(right, b + column * SIZE + k, SIZE);
    mma_sync(sum, left, right, sum);
  }
  load_matrix_sync(old, c + column * SIZE + row, SIZE, mem_col_major);
  for (int i = 0; i < sum.num_elements; i++)
    sum.x[i] += 2 * old.x[i];
  store_matrix_sync(c + column * SIZE + row, sum, SIZE, mem_col_major);
}

static void check_tiled() {
  std::vector<half> a(AREA), b(AREA);
  std::vector<float> c(AREA);
  for (int i = 0; i < AREA; i++) {
    a[i] = at_a(i / SIZE, i % SIZE) - 2.0F, b[i] = at_b(i % SIZE, i / SIZE) - 3.0F;
    c[i] = (float)at_c(i % SIZE, i / SIZE);
  }
  float *on_device = upload(c);
  tiled<<<2, 96>>>(upload(a), upload(b), on_device);
  c = download(on_device, AREA);
  for (int i = 0; i < AREA; i++) {
    int want = 2 * at_c(i % SIZE, i / SIZE);
    for (int k = 0; k < SIZE; k++)
      want += (at_a(i % SIZE, k) - 2) * (at_b(k, i / SIZE) - 3);
    expect("tiled", i, c[i], want);
  }
}

int main() {
  check_products(products, {CASES(DESCRIBE)});
  check_products(double_products, {DOUBLE_CASES(DESCRIBE)});
  check_tiled();
  int *out = upload(std::vector<int>(129));
  narrow_and_saturated<<<1, 32>>>(out);
  auto got = download(out, 129);
  for (int i = 0; i < 64; i++) {
    expect("4 bits", i, got[i], std::max(-0x7fffff00LL - 96 * (i / 8), -0x80000000LL));
    expect("1 bit", i, got[64 + i], 128 + 32 * __builtin_popcount(i / 8));
  }
  expect("tf32", 0, got[128], 0x3f802000);
  return verdict();
}
