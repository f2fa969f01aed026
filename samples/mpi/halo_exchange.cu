// Heat spreads over a plate whose rows are split between MPI ranks, each with a device. After every
// step, neighbours exchange their edge rows through pinned host memory.
//
//   cudashim-cc -ccbin mpicxx -O2 halo_exchange.cu -o halo_exchange && mpirun -n 2 ./halo_exchange
#include "../sample.h"

#include <cmath>
#include <mpi.h>
#include <utility>
#include <vector>

constexpr int WIDTH = 128, ROWS_PER_RANK = 32, STEPS = 50;
constexpr size_t ROW_BYTES = WIDTH * sizeof(float);

// The plate's left and right edges are joined, and all is cold above and below it.
__host__ __device__ float relaxed(const float *row, int x) {
  return (row[x - WIDTH] + row[x + WIDTH] + row[(x + 1) % WIDTH] + row[(x + WIDTH - 1) % WIDTH]) /
         4;
}

// Each array has a halo row before and after the rank's own.
__global__ void step(float *next, const float *now) {
  int x = int(threadIdx.x), start = int(blockIdx.x + 1) * WIDTH;
  next[start + x] = relaxed(now + start, x);
}

static std::vector<float> initial_plate(int rows) {
  std::vector<float> plate(size_t(rows + 2) * WIDTH);
  for (int i = 0; i < rows * WIDTH; i++)
    plate[WIDTH + i] = float(i * 7 % 1031) / 32;
  return plate;
}

static std::vector<float> solve_on_host(int rows) {
  std::vector<float> now = initial_plate(rows), next = now;
  for (int i = 0; i < STEPS; i++, std::swap(now, next))
    for (int start = WIDTH; start <= rows * WIDTH; start += WIDTH)
      for (int x = 0; x < WIDTH; x++)
        next[start + x] = relaxed(&now[start], x);
  return now;
}

// The ranks of one machine share out its devices.
static void choose_device() {
  MPI_Comm machine;
  int local_rank = 0, devices = 0;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &local_rank);
  MPI_Comm_free(&machine);
  CHECK(cudaGetDeviceCount(&devices));
  CHECK(cudaSetDevice(local_rank % devices));
}

static void pass_row(const float *edge, int to, float *halo, int from, float *staging) {
  CHECK(cudaMemcpy(staging, edge, ROW_BYTES, cudaMemcpyDeviceToHost));
  MPI_Sendrecv_replace(staging, WIDTH, MPI_FLOAT, to, 0, from, 0, MPI_COMM_WORLD,
                       MPI_STATUS_IGNORE);
  if (from != MPI_PROC_NULL)
    CHECK(cudaMemcpy(halo, staging, ROW_BYTES, cudaMemcpyHostToDevice));
}

int main(int count, char **words) {
  int rank = 0, ranks = 0;
  MPI_Init(&count, &words);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  choose_device();
  const int above = rank ? rank - 1 : MPI_PROC_NULL;
  const int below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
  const int own = ROWS_PER_RANK * WIDTH, first = rank * own;

  const size_t bytes = (ROWS_PER_RANK + 2) * ROW_BYTES;
  std::vector<float> plate = initial_plate(ranks * ROWS_PER_RANK);
  float *now, *next, *staging;
  CHECK(cudaMalloc(&now, bytes));
  CHECK(cudaMalloc(&next, bytes));
  CHECK(cudaMallocHost(&staging, ROW_BYTES));
  CHECK(cudaMemcpy(now, &plate[first], bytes, cudaMemcpyHostToDevice));
  CHECK(cudaMemset(next, 0, bytes));
  for (int i = 0; i < STEPS; i++, std::swap(now, next)) {
    step<<<ROWS_PER_RANK, WIDTH>>>(next, now);
    CHECK(cudaGetLastError());
    pass_row(next + WIDTH, above, next + WIDTH + own, below, staging);
    pass_row(next + own, below, next, above, staging);
  }
  CHECK(cudaMemcpy(&plate[first], now, bytes, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(now));
  CHECK(cudaFree(next));
  CHECK(cudaFreeHost(staging));

  const std::vector<float> wanted = solve_on_host(ranks * ROWS_PER_RANK);
  int wrong = 0;
  for (int i = first + WIDTH; i < first + WIDTH + own; i++)
    wrong += !(std::fabs(plate[i] - wanted[i]) <= 1e-4F);
  MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Finalize();
  if (rank)
    return wrong != 0;
  printf("%d ranks, %d steps\n", ranks, STEPS);
  return verdict(wrong);
}
