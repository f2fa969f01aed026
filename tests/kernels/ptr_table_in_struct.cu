// Checks device pointers reached only through a by-value struct: an inline array and a table held
// in device memory.
#include "../support/check.cuh"

constexpr int ROWS = 4, LEN = 16;

struct Routes {
  int rows;
  int *near_rows[2];
  int **far_rows;
};

__global__ void scatter(Routes r, int **last_written) {
  int row = blockIdx.x, t = threadIdx.x;
  int *dst = row < 2 ? r.near_rows[row] : r.far_rows[row - 2];
  dst[t] = 100 * row + t + r.rows;
  if (t == LEN - 1)
    last_written[row] = dst + t;
}

int main() {
  int *base[ROWS], *start[ROWS], **table, **last, *last_host[ROWS];
  for (int r = 0; r < ROWS; r++) {
    CK(cudaMalloc(&base[r], 2 * LEN * sizeof(int)));
    CK(cudaMemset(base[r], 0, 2 * LEN * sizeof(int)));
    start[r] = base[r] + 3 * r;
  }
  CK(cudaMalloc(&table, 2 * sizeof(int *)));
  CK(cudaMalloc(&last, sizeof last_host));
  CK(cudaMemcpy(table, start + 2, 2 * sizeof(int *), cudaMemcpyHostToDevice));
  scatter<<<ROWS, LEN>>>(Routes{ROWS, {start[0], start[1]}, table}, last);
  CK(cudaGetLastError());
  CK(cudaMemcpy(last_host, last, sizeof last_host, cudaMemcpyDeviceToHost));
  for (int r = 0; r < ROWS; r++) {
    int got[2 * LEN];
    CK(cudaMemcpy(got, base[r], sizeof got, cudaMemcpyDeviceToHost));
    for (int i = 0; i < 2 * LEN; i++) {
      int t = i - 3 * r, want = t >= 0 && t < LEN ? 100 * r + t + ROWS : 0;
      if (got[i] != want)
        fail("row %d[%d]: got %d want %d", r, i, got[i], want);
    }
    if (last_host[r] != start[r] + LEN - 1)
      fail("row %d: pointer stored by the kernel differs from the host's", r);
  }
  return verdict();
}
