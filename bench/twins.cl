/* The kernels of kernels.cu and launch.cu as one would write them in OpenCL C 1.2, with the same
 * work-groups. Sums over a warp go through local memory. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void count(global uint *counter) { ++*counter; }

kernel void triad(global float *a, global const float *b, global const float *c, float s, int n) {
  int i = get_global_id(0);
  if (i < n)
    a[i] = b[i] + s * c[i];
}

kernel void transpose(global float *out, global const float *in, int n) {
  local float tile[32][33];
  int lx = get_local_id(0), ly = get_local_id(1);
  int x = get_group_id(0) * 32 + lx, y = get_group_id(1) * 32 + ly;
  for (int j = 0; j < 32; j += 8)
    tile[ly + j][lx] = in[(y + j) * n + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  x = get_group_id(1) * 32 + lx, y = get_group_id(0) * 32 + ly;
  for (int j = 0; j < 32; j += 8)
    out[(y + j) * n + x] = tile[lx][ly + j];
}

kernel void gemm_tiled(global float *c, global const float *a, global const float *b, int n) {
  local float ta[16][16], tb[16][16];
  int lx = get_local_id(0), ly = get_local_id(1), col = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int t = 0; t < n; t += 16) {
    ta[ly][lx] = a[row * n + t + lx];
    tb[ly][lx] = b[(t + ly) * n + col];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int k = 0; k < 16; k++)
      sum += ta[ly][k] * tb[k][lx];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + col] = sum;
}

kernel __attribute__((reqd_work_group_size(256, 1, 1))) void
gemm_registers(global float *restrict c, global const float *restrict a,
               global const float *restrict b, int n) {
  local float ta[8][128] __attribute__((aligned(16))), tb[8][128] __attribute__((aligned(16)));
  int t = get_local_id(0), tr = t / 16 * 8, tc = t % 16 * 8;
  int top = get_group_id(1) * 128, left = get_group_id(0) * 128;
  a += top * n, b += left, c += top * n + left;
  float acc[8][8] = {{0}};
  for (int k0 = 0; k0 < n; k0 += 8) {
    int k = t % 2 * 4;
    float4 v = *(global const float4 *)&a[t / 2 * n + k0 + k];
    ta[k][t / 2] = v.x, ta[k + 1][t / 2] = v.y, ta[k + 2][t / 2] = v.z, ta[k + 3][t / 2] = v.w;
    *(local float4 *)&tb[t / 32][t % 32 * 4] =
        *(global const float4 *)&b[(k0 + t / 32) * n + t % 32 * 4];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (k = 0; k < 8; k++)
#pragma unroll
      for (int i = 0; i < 8; i++)
#pragma unroll
        for (int j = 0; j < 8; j++)
          acc[i][j] += ta[k][tr + i] * tb[k][tc + j];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#pragma unroll
  for (int i = 0; i < 8; i++)
#pragma unroll
    for (int j = 0; j < 8; j++)
      c[(tr + i) * n + tc + j] = acc[i][j];
}

kernel void stencil(global double *out, global const double *in, int n) {
  int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
  if (x >= 1 && y >= 1 && x < n - 1 && y < n - 1)
    out[i] = 0.25 * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

kernel void nbody(global float *pull, global const float4 *bodies, int n, local float4 *cache) {
  int i = get_global_id(0), me = get_local_id(0), size = get_local_size(0);
  float4 body = bodies[i];
  float sum = 0;
  for (int base = 0; base < n; base += size) {
    cache[me] = bodies[base + me];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < size; j++) {
      float4 d = cache[j] - body;
      float inv = rsqrt(d.x * d.x + d.y * d.y + d.z * d.z + 0.01f);
      sum += cache[j].w * inv * inv * inv;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  pull[i] = sum;
}

kernel void histogram(global uint *bins, global const float *in, int n) {
  local uint group_bins[256];
  int me = get_local_id(0);
  group_bins[me] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_global_id(0); i < n; i += get_global_size(0))
    atomic_inc(&group_bins[(int)(in[i] * 256)]);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&bins[me], group_bins[me]);
}

/* Sums over each run of `width` work-items. */
float group_sum(local float *sums, float value, int width) {
  int me = get_local_id(0);
  sums[me] = value;
  for (int distance = width / 2; distance > 0; distance /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me % width < distance)
      sums[me] += sums[me + distance];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return sums[me / width * width];
}

kernel void reduce(global float *group_sums, global const float *in, int n) {
  local float sums[256];
  float v = 0;
  for (int i = get_global_id(0); i < n; i += get_global_size(0))
    v += in[i];
  v = group_sum(sums, v, 256);
  if (get_local_id(0) == 0)
    group_sums[get_group_id(0)] = v;
}

kernel void softmax(global float *out, global const float *in, int rows, int width) {
  local float sums[256];
  int row = get_global_id(0) / 32, lane = get_local_id(0) % 32, end = row < rows ? width : 0;
  in += (size_t)row * width, out += (size_t)row * width;
  float sum = 0;
  for (int i = lane; i < end; i += 32)
    sum += exp(in[i]);
  sum = group_sum(sums, sum, 32);
  for (int i = lane; i < end; i += 32)
    out[i] = exp(in[i]) / sum;
}

kernel void spmv(global float *y, global const int *row_start, global const int *column,
                 global const float *value, int rows, global const float *x) {
  int row = get_global_id(0);
  if (row >= rows)
    return;
  float sum = 0;
  for (int i = row_start[row]; i < row_start[row + 1]; i++)
    sum += value[i] * x[column[i]];
  y[row] = sum;
}
