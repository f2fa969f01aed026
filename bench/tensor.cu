// Times products of half matrices, and a tiled product of floats beside them. It also builds with
// nvcc. Usage: tensor [SIZE], a multiple of 128.
#include "timing.cuh"

#include <cuda_pipeline.h>
#include <mma.h>

using namespace nvcuda::wmma;

// Each kernel gives c = a * transpose(b), but the first, which gives a * b.
__global__ void tiled_floats(float *c, const float *a, const float *b, int n) {
  __shared__ float left[16][16], right[16][16];
  int row = blockIdx.y * 16 + threadIdx.y, column = blockIdx.x * 16 + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < n; k += 16) {
    left[threadIdx.y][threadIdx.x] = a[row * n + k + threadIdx.x];
    right[threadIdx.y][threadIdx.x] = b[(k + threadIdx.y) * n + column];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < 16; i++)
      sum += left[threadIdx.y][i] * right[i][threadIdx.x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

typedef fragment<matrix_a, 16, 16, 16, half, row_major> Left;
typedef fragment<matrix_b, 16, 16, 16, half, col_major> Right;
typedef fragment<accumulator, 16, 16, 16, float> Sum;

__global__ void wmma_simple(float *c, const half *a, const half *b, int n) {
  int row = (blockIdx.y * 4 + threadIdx.y) * 16, column = (blockIdx.x * 4 + threadIdx.x / 32) * 16;
  Left left;
  Right right;
  Sum sum;
  fill_fragment(sum, 0);
  for (int k = 0; k < n; k += 16) {
    load_matrix_sync(left, a + row * n + k, n);
    load_matrix_sync(right, b + column * n + k, n);
    mma_sync(sum, left, right, sum);
  }
  store_matrix_sync(c + row * n + column, sum, n, mem_row_major);
}

// A block of eight warps makes 128 by 128 results, from two stages of asynchronous copies.
typedef half Stage[2][128][40];

template <class Multiply>
__device__ void for_each_stage(const half *a, const half *b, int n, Multiply multiply) {
  __shared__ __align__(128) Stage stages[2];
  for (int k = 0; k <= n; k += 32) {
    for (int pass = 0; pass < 4 && k < n; pass++) {
      int row = pass % 2 * 64 + threadIdx.x / 4, part = threadIdx.x % 4 * 8;
      const half *from = pass < 2 ? a + blockIdx.y * 128 * n : b + blockIdx.x * 128 * n;
      __pipeline_memcpy_async(&stages[k / 32 % 2][pass / 2][row][part], from + row * n + k + part,
                              16);
    }
    __pipeline_commit();
    __pipeline_wait_prior(1);
    __syncthreads();
    if (k)
      multiply(stages[(k / 32 + 1) % 2]);
    __syncthreads();
  }
}

__global__ void wmma_staged(float *c, const half *a, const half *b, int n) {
  int row = threadIdx.x / 64 * 32, column = threadIdx.x / 32 % 2 * 64;
  Sum sums[8];
  for (Sum &sum : sums)
    fill_fragment(sum, 0);
  for_each_stage(a, b, n, [&](const Stage &stage) {
#pragma unroll
    for (int k = 0; k < 32; k += 16) {
      Left left[2];
      Right right;
#pragma unroll
      for (int i = 0; i < 2; i++)
        load_matrix_sync(left[i], &stage[0][row + 16 * i][k], 40);
#pragma unroll
      for (int i = 0; i < 8; i++) {
        if (i % 2 == 0)
          load_matrix_sync(right, &stage[1][column + 8 * i][k], 40);
        mma_sync(sums[i], left[i % 2], right, sums[i]);
      }
    }
  });
  c += (blockIdx.y * 128 + row) * n + blockIdx.x * 128 + column;
#pragma unroll
  for (int i = 0; i < 8; i++)
    store_matrix_sync(c + i % 2 * 16 * n + i / 2 * 16, sums[i], n, mem_row_major);
}

__device__ void load_rows(unsigned (&words)[4], const half *row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
               : "r"((unsigned)__cvta_generic_to_shared(row)));
}

__global__ void mma_staged(float *c, const half *a, const half *b, int n) {
  int row = threadIdx.x / 64 * 32, column = threadIdx.x / 32 % 2 * 64, lane = threadIdx.x % 32;
  float sums[16][4] = {};
  for_each_stage(a, b, n, [&](const Stage &stage) {
    unsigned left[4][4], right[4];
#pragma unroll
    for (int i = 0; i < 4; i++)
      load_rows(left[i], &stage[0][row + i / 2 * 16 + lane % 16][i % 2 * 16 + lane / 16 * 8]);
#pragma unroll
    for (int i = 0; i < 32; i++) {
      if (i % 4 == 0)
        load_rows(right, &stage[1][column + i / 4 * 8 + lane % 8][lane / 8 * 8]);
      float *d = sums[i / 2];
      const unsigned *l = left[i % 4], *r = right + i % 2 * 2;
      asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
                   "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
                   : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
                   : "r"(l[0]), "r"(l[1]), "r"(l[2]), "r"(l[3]), "r"(r[0]), "r"(r[1]));
    }
  });
  c += (blockIdx.y * 128 + row + lane / 4) * n + blockIdx.x * 128 + column + lane % 4 * 2;
#pragma unroll
  for (int i = 0; i < 64; i++)
    c[i / 2 % 4 * 8 * n + i / 8 * 8 + i % 2] = sums[i / 4][i % 4];
}

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : on_cpu() ? 512 : 4096;
  if (n <= 0 || n % 128)
    return puts("usage: tensor [SIZE], a multiple of 128"), 2;
  // b is symmetric, so that all give the same.
  std::vector<float> a(size_t(n) * n), b(a);
  for (size_t i = 0; i < a.size(); i++)
    a[i] = float(i * 7 % 11 % 3), b[i] = float(i / n * (i % n) % 5) - 2;
  float *floats[] = {upload(a), upload(b)}, *c = upload(a);
  half *halves[] = {upload(std::vector<half>(a.begin(), a.end())),
                    upload(std::vector<half>(b.begin(), b.end()))};
  auto clear = [&] { CK(cudaMemset(c, -1, a.size() * sizeof *c)); };
  auto is_right = [&] {
    auto got = download(c, a.size());
    for (size_t i = 0; i < got.size(); i += got.size() / 997) {
      for (size_t k = 0; k < size_t(n); k++)
        got[i] -= a[i / n * n + k] * b[i % n * n + k];
      if (got[i] != 0)
        return false;
    }
    return true;
  };
  const dim3 wide(n / 128, n / 128);
  measure(
      "tiled floats", clear,
      [&] { tiled_floats<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(c, floats[0], floats[1], n); },
      is_right);
  measure(
      "wmma, simple", clear,
      [&] { wmma_simple<<<dim3(n / 64, n / 64), dim3(128, 4)>>>(c, halves[0], halves[1], n); },
      is_right);
  measure(
      "wmma, staged", clear, [&] { wmma_staged<<<wide, 256>>>(c, halves[0], halves[1], n); },
      is_right);
  measure(
      "mma.sync, staged", clear, [&] { mma_staged<<<wide, 256>>>(c, halves[0], halves[1], n); },
      is_right);
  return failures != 0;
}
