// Kernel speed: the usual shapes of CUDA code, each checked against the host.
// Usage: kernels [small]    "small" picks sizes that suit a CPU device.
#include "workload.h"

static bool small_sizes;
static int batch() { return small_sizes ? 1 : 10; }

__global__ void triad(float *a, const float *b, const float *c, float s, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    a[i] = b[i] + s * c[i];
}

static void run_triad() {
  int n = small_sizes ? 1 << 23 : 1 << 26;
  auto b = random_floats(n, 1), c = random_floats(n, 2);
  DeviceArray<float> da(n), db(b), dc(c);
  double us =
      median_us(batch(), [&] { LAUNCH(triad, n / 256, 256, 0, da.ptr, db.ptr, dc.ptr, 3.0f, n); });
  auto a = da.read();
  bool ok = true;
  for (int i = 0; i < n; i++)
    ok &= near(a[i], b[i] + 3.0f * c[i]);
  report("triad", us, ok);
}

__global__ void transpose(float *out, const float *in, int n) {
  __shared__ float tile[32][33];
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8)
    tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * n + x];
  __syncthreads();
  x = blockIdx.y * 32 + threadIdx.x, y = blockIdx.x * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8)
    out[(y + j) * n + x] = tile[threadIdx.x][threadIdx.y + j];
}

static void run_transpose() {
  int n = small_sizes ? 2048 : 8192;
  auto in = random_floats((size_t)n * n, 3);
  DeviceArray<float> din(in), dout(in.size());
  double us = median_us(batch(), [&] {
    LAUNCH(transpose, dim3(n / 32, n / 32), dim3(32, 8), 0, dout.ptr, din.ptr, n);
  });
  auto out = dout.read();
  bool ok = true;
  for (int y = 0; y < n; y += 7)
    for (int x = 0; x < n; x++)
      ok &= out[y * n + x] == in[x * n + y];
  report("transpose", us, ok);
}

template <int TILE> __global__ void gemm_tiled(float *c, const float *a, const float *b, int n) {
  __shared__ float ta[TILE][TILE], tb[TILE][TILE];
  int row = blockIdx.y * TILE + threadIdx.y, col = blockIdx.x * TILE + threadIdx.x;
  float sum = 0;
  for (int t = 0; t < n; t += TILE) {
    ta[threadIdx.y][threadIdx.x] = a[row * n + t + threadIdx.x];
    tb[threadIdx.y][threadIdx.x] = b[(t + threadIdx.y) * n + col];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < TILE; k++)
      sum += ta[threadIdx.y][k] * tb[k][threadIdx.x];
    __syncthreads();
  }
  c[row * n + col] = sum;
}

// 128x128 outputs a block, 8x8 a thread, 16-byte loads.
__global__ void __launch_bounds__(256)
    gemm_registers(float *__restrict__ c, const float *__restrict__ a, const float *__restrict__ b,
                   int n) {
  __shared__ __align__(16) float ta[8][128], tb[8][128];
  int t = threadIdx.x, tr = t / 16 * 8, tc = t % 16 * 8;
  a += blockIdx.y * 128 * n, b += blockIdx.x * 128, c += blockIdx.y * 128 * n + blockIdx.x * 128;
  float acc[8][8] = {};
  for (int k0 = 0; k0 < n; k0 += 8) {
    float4 v = *(const float4 *)&a[t / 2 * n + k0 + t % 2 * 4];
    int k = t % 2 * 4;
    ta[k][t / 2] = v.x, ta[k + 1][t / 2] = v.y, ta[k + 2][t / 2] = v.z, ta[k + 3][t / 2] = v.w;
    *(float4 *)&tb[t / 32][t % 32 * 4] = *(const float4 *)&b[(k0 + t / 32) * n + t % 32 * 4];
    __syncthreads();
#pragma unroll
    for (k = 0; k < 8; k++)
#pragma unroll
      for (int i = 0; i < 8; i++)
#pragma unroll
        for (int j = 0; j < 8; j++)
          acc[i][j] += ta[k][tr + i] * tb[k][tc + j];
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < 8; i++)
#pragma unroll
    for (int j = 0; j < 8; j++)
      c[(tr + i) * n + tc + j] = acc[i][j];
}

static void run_gemms() {
  int n = small_sizes ? 512 : 4096;
  auto a = random_floats(n * n, 4), b = random_floats(n * n, 5);
  DeviceArray<float> da(a), db(b), dc(n * n);
  auto check_and_clear = [&] {
    auto c = dc.read();
    bool ok = true;
    for (int s = 0; s < 500; s++) {
      int row = s * 131 % n, col = s * 977 % n;
      double want = 0;
      for (int k = 0; k < n; k++)
        want += (double)a[row * n + k] * b[k * n + col];
      ok &= near(c[row * n + col], want);
    }
    dc.spoil();
    return ok;
  };
  double us = median_us(1, [&] {
    LAUNCH(gemm_tiled<16>, dim3(n / 16, n / 16), dim3(16, 16), 0, dc.ptr, da.ptr, db.ptr, n);
  });
  report("gemm_tiled", us, check_and_clear());
  us = median_us(1, [&] {
    LAUNCH(gemm_registers, dim3(n / 128, n / 128), 256, 0, dc.ptr, da.ptr, db.ptr, n);
  });
  report("gemm_registers", us, check_and_clear());
}

__global__ void stencil(double *out, const double *in, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1)
    return;
  int i = y * n + x;
  out[i] = 0.25 * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

static void run_stencil() {
  int n = small_sizes ? 2048 : 8192;
  auto f = random_floats((size_t)n * n, 6);
  std::vector<double> in(f.begin(), f.end());
  DeviceArray<double> din(in), dout(in.size());
  double us = median_us(
      batch(), [&] { LAUNCH(stencil, dim3(n / 32, n / 8), dim3(32, 8), 0, dout.ptr, din.ptr, n); });
  auto out = dout.read();
  bool ok = true;
  for (int y = 1; y < n - 1; y += 5)
    for (int i = y * n + 1; i < y * n + n - 1; i++)
      ok &= near(out[i], 0.25 * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]), 1e-12);
  report("stencil", us, ok);
}

__global__ void nbody(float *pull, const float4 *bodies, int n) {
  extern __shared__ float4 cache[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 me = bodies[i];
  float sum = 0;
  for (int base = 0; base < n; base += blockDim.x) {
    cache[threadIdx.x] = bodies[base + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < blockDim.x; j++) {
      float dx = cache[j].x - me.x, dy = cache[j].y - me.y, dz = cache[j].z - me.z;
      float inv = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
      sum += cache[j].w * inv * inv * inv;
    }
    __syncthreads();
  }
  pull[i] = sum;
}

static void run_nbody() {
  int n = small_sizes ? 4096 : 131072;
  auto p = random_floats(4 * n, 7);
  DeviceArray<float> dp(p), dpull(n);
  double us = median_us(1, [&] {
    LAUNCH(nbody, n / 256, 256, 256 * sizeof(float4), dpull.ptr, (float4 *)dp.ptr, n);
  });
  auto pull = dpull.read();
  bool ok = true;
  for (int i = 0; i < n; i += n / 16 + 1) {
    double want = 0;
    for (int j = 0; j < n; j++) {
      double d = 0.01;
      for (int k = 0; k < 3; k++)
        d += (p[4 * j + k] - p[4 * i + k]) * (p[4 * j + k] - p[4 * i + k]);
      want += p[4 * j + 3] / (d * std::sqrt(d));
    }
    ok &= near(pull[i], want);
  }
  report("nbody", us, ok);
}

__global__ void histogram(unsigned *bins, const float *in, int n) {
  __shared__ unsigned block_bins[256];
  block_bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
    atomicAdd(&block_bins[(int)(in[i] * 256)], 1u);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], block_bins[threadIdx.x]);
}

static void run_histogram() {
  int n = small_sizes ? 1 << 22 : 1 << 26;
  auto in = random_floats(n, 8);
  DeviceArray<float> din(in);
  DeviceArray<unsigned> dbins(std::vector<unsigned>(256));
  unsigned launches = 0;
  double us = median_us(
      batch(), [&] { LAUNCH(histogram, 2048, 256, 0, dbins.ptr, din.ptr, n), launches++; });
  std::vector<unsigned> want(256);
  for (float x : in)
    want[(int)(x * 256)] += launches;
  report("histogram", us, dbins.read() == want);
}

__device__ float warp_sum(float v) {
  for (int d = 16; d; d /= 2)
    v += __shfl_xor_sync(0xffffffff, v, d);
  return v;
}

// The second warp_sum runs in the first warp alone.
__global__ void reduce(float *block_sums, const float *in, int n) {
  __shared__ float warp_sums[8];
  float v = 0;
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
    v += in[i];
  v = warp_sum(v);
  if (threadIdx.x % 32 == 0)
    warp_sums[threadIdx.x / 32] = v;
  __syncthreads();
  if (threadIdx.x >= 32)
    return;
  v = warp_sum(threadIdx.x < 8 ? warp_sums[threadIdx.x] : 0);
  if (threadIdx.x == 0)
    block_sums[blockIdx.x] = v;
}

static void run_reduce() {
  int n = small_sizes ? 1 << 22 : 1 << 26;
  auto in = random_floats(n, 9);
  DeviceArray<float> din(in), dsums(2048);
  double us = median_us(batch(), [&] { LAUNCH(reduce, 2048, 256, 0, dsums.ptr, din.ptr, n); });
  std::vector<double> want(2048);
  for (int i = 0; i < n; i++)
    want[i / 256 % 2048] += in[i];
  auto sums = dsums.read();
  bool ok = true;
  for (int b = 0; b < 2048; b++)
    ok &= near(sums[b], want[b]);
  report("reduce", us, ok);
}

// One warp a row.
__global__ void softmax(float *out, const float *in, int rows, int width) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (row >= rows)
    return;
  in += (size_t)row * width, out += (size_t)row * width;
  float sum = 0;
  for (int i = lane; i < width; i += 32)
    sum += expf(in[i]);
  sum = warp_sum(sum);
  for (int i = lane; i < width; i += 32)
    out[i] = expf(in[i]) / sum;
}

static void run_softmax() {
  int rows = small_sizes ? 2045 : 65533, width = 1024;
  auto in = random_floats((size_t)rows * width, 10);
  DeviceArray<float> din(in), dout(in.size());
  double us = median_us(
      batch(), [&] { LAUNCH(softmax, (rows + 7) / 8, 256, 0, dout.ptr, din.ptr, rows, width); });
  auto out = dout.read();
  bool ok = true;
  for (int row = rows - 1; row >= 0; row -= 61) {
    double sum = 0;
    for (int i = 0; i < width; i++)
      sum += std::exp((double)in[row * width + i]);
    for (int i = row * width; i < (row + 1) * width; i++)
      ok &= near(out[i], std::exp((double)in[i]) / sum);
  }
  report("softmax", us, ok);
}

struct Csr {
  const int *row_start, *column;
  const float *value;
  int rows;
};

#ifdef OPENCL_TWIN
static void add_argument(cl_kernel kernel, cl_uint &index, Csr m) {
  add_arguments(kernel, index, m.row_start, m.column, m.value, m.rows);
}
#endif

// The matrix arrives as a struct of device pointers.
__global__ void spmv(float *y, Csr m, const float *x) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= m.rows)
    return;
  float sum = 0;
  for (int i = m.row_start[row]; i < m.row_start[row + 1]; i++)
    sum += m.value[i] * x[m.column[i]];
  y[row] = sum;
}

static void run_spmv() {
  int rows = small_sizes ? 1 << 18 : 1 << 22;
  std::vector<int> start{0}, column;
  for (int r = 0; r < rows; r++) {
    for (int k = 0; k < 3 + r % 9; k++)
      column.push_back((r + k * k * 37) % rows);
    start.push_back(column.size());
  }
  auto value = random_floats(column.size(), 11), x = random_floats(rows, 12);
  DeviceArray<int> dstart(start), dcolumn(column);
  DeviceArray<float> dvalue(value), dx(x), dy(rows);
  Csr m{dstart.ptr, dcolumn.ptr, dvalue.ptr, rows};
  double us = median_us(batch(), [&] { LAUNCH(spmv, rows / 256, 256, 0, dy.ptr, m, dx.ptr); });
  auto y = dy.read();
  bool ok = true;
  for (int r = 0; r < rows; r++) {
    double want = 0;
    for (int i = start[r]; i < start[r + 1]; i++)
      want += value[i] * x[column[i]];
    ok &= near(y[r], want);
  }
  report("spmv", us, ok);
}

int main(int argc, char **argv) {
  small_sizes = wants_small_sizes(argc, argv);
  run_triad();
  run_transpose();
  run_gemms();
  run_stencil();
  run_nbody();
  run_histogram();
  run_spmv();
  run_reduce();
  run_softmax();
  return wrong_results != 0;
}
