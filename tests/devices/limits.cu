// What CUDA allows a launch holds on every device: 1,024 threads, 48 KiB of shared memory, doubles,
// 64-bit atomics, fences across blocks, and rounding as asked.
#include "../support/check.cuh"

#include <cooperative_groups.h>

__device__ unsigned rank() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__device__ unsigned threads() { return blockDim.x * blockDim.y * blockDim.z; }
__device__ unsigned place() { return (blockIdx.y * gridDim.x + blockIdx.x) * threads() + rank(); }

__global__ void mark(unsigned *out) { out[place()] = place() + gridDim.x; }

__global__ void reverse(unsigned *out) {
  __shared__ unsigned row[1024];
  row[rank()] = place();
  __syncthreads();
  out[place()] = row[threads() - 1 - rank()];
}

// Each warp goes round a different number of times, and some threads leave before the barrier.
__global__ void count_up(unsigned *out) {
  unsigned sum = 0;
  for (unsigned i = 0; i <= rank() / 32 % 3; i++)
    sum += __popc(__ballot_sync(~0U, rank() % 2));
  out[place()] = sum;
  if (rank() % 5 == 0)
    return;
  out[place()] = sum + __syncthreads_count(1);
}

static void large_blocks() {
  const dim3 grid(3, 2);
  unsigned *out = upload(std::vector<unsigned>(6 * 1024));
  for (dim3 block : {dim3(1024), dim3(8, 2, 37)}) {
    const unsigned size = block.x * block.y * block.z, all = 6 * size;
    mark<<<grid, block>>>(out);
    auto got = download(out, all);
    for (unsigned i = 0; i < all; i++)
      expect("mark", i, got[i], i + 3);
    reverse<<<grid, block>>>(out);
    got = download(out, all);
    for (unsigned i = 0; i < all; i++)
      expect("reverse", i, got[i], i / size * size + size - 1 - i % size);
  }
  count_up<<<1, 1024>>>(out);
  auto got = download(out, 1024);
  for (unsigned i = 0; i < 1024; i++)
    expect("count_up", i, got[i], 16 * (i / 32 % 3 + 1) + (i % 5 ? 819 : 0));
}

__global__ void swap_lanes(unsigned *out, unsigned words) {
  extern __shared__ unsigned row[];
  row[words - 1 - threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = __shfl_xor_sync(~0U, row[words - blockDim.x + threadIdx.x], 1);
}

// The pointer's space is known only at run time.
__global__ void tally(unsigned *out, bool in_shared) {
  __shared__ unsigned low[6144], high[6143], total;
  unsigned *sum = in_shared ? &total : out;
  total = 0;
  low[6143 - rank()] = place();
  high[6142 - rank()] = rank();
  __syncthreads();
  atomicAdd(sum, low[6112 + rank()] - high[6111 + rank()]);
  __syncthreads();
  out[blockIdx.y * gridDim.x + blockIdx.x] = total;
}

static void much_shared_memory() {
  cudaDeviceProp device;
  CK(cudaGetDeviceProperties(&device, 0));
  const unsigned size = device.maxThreadsPerBlock;
  expect("threads", 0, size, 1024);
  unsigned *out = upload(std::vector<unsigned>(size));
  for (size_t bytes : {device.sharedMemPerBlock, size_t(48 << 10)}) {
    swap_lanes<<<1, size, bytes>>>(out, bytes / 4);
    auto got = download(out, size);
    for (unsigned i = 0; i < size; i++)
      expect("swap_lanes", i, got[i], size - 1 - (i ^ 1));
  }
  int blocks = 0;
  CK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, swap_lanes, size,
                                                   device.sharedMemPerBlock));
  expect("resident", 0, blocks > 0, true);
  tally<<<dim3(200, 3), 32>>>(out, true);
  auto got = download(out, 600);
  for (unsigned i = 0; i < 600; i++)
    expect("tally", i, got[i], 32 * 32 * i);
}

struct Totals {
  unsigned long long count, largest;
  double sum;
};

__global__ void add_wide(Totals *totals) {
  __shared__ unsigned long long count;
  count = 0;
  __syncthreads();
  atomicAdd(&count, 0xffffffffULL);
  atomicMax(&totals->largest, (unsigned long long)place() << 31);
  atomicAdd(&totals->sum, 0.5 + 0x1p-30);
  __syncthreads();
  if (!rank())
    atomicAdd(&totals->count, count);
}

__global__ void scale(float *x) {
  printf("%f\n", x[3]);
  x[0] = __fmul_rn(x[0], x[1]);
  x[1] = __int2float_rz(0x1000003 + int(x[2]));
  x[2] = float(x[3] * 0.1);
}

static void numbers() {
  Totals *totals = upload(std::vector<Totals>(1));
  add_wide<<<16, 64>>>(totals);
  Totals got = download(totals, 1)[0];
  expect("count", 0, got.count, 1024 * 0xffffffffULL);
  expect("largest", 0, got.largest, 1023ULL << 31);
  expect("sum", 0, got.sum, 512 + 0x1p-20);

  float *x = upload(std::vector<float>{0x1p-140F, 4, 0, 9});
  scale<<<1, 1>>>(x);
  const float want[] = {0x1p-138F, 0x1000002, float(9 * 0.1)};
  for (int i = 0; i < 3; i++)
    expect("scale", i, download(x, 3)[i], want[i]);
}

// The last block adds up the others' sums, which only the fences put in order.
__global__ void total(int *sums, unsigned *arrived, int round) {
  if (threadIdx.x != 0)
    return;
  sums[blockIdx.x] = int(blockIdx.x) * 7 + round;
  __threadfence();
  if (atomicInc(arrived, gridDim.x - 1) == gridDim.x - 1) {
    __threadfence();
    int sum = 0;
    for (unsigned i = 0; i < gridDim.x; i++)
      sum += sums[i];
    sums[gridDim.x] = sum;
  }
}

static void fences() {
  const int blocks = 512;
  int *sums = upload(std::vector<int>(blocks + 1));
  unsigned *arrived = upload(std::vector<unsigned>(1));
  for (int round = 0; round < 200; round++) {
    total<<<blocks, 32>>>(sums, arrived, round);
    expect("total", round, download(sums + blocks, 1)[0],
           7 * blocks * (blocks - 1) / 2 + blocks * round);
  }
}

// A load that no thread reaches is not made.
__global__ void read_if(const int *optional, int *out, bool present) {
  out[threadIdx.x] = present ? *optional : -1;
}

static void absent_arguments() {
  int *out = upload(std::vector<int>(32));
  for (int threads : {1, 32}) {
    read_if<<<1, threads>>>(nullptr, out, false);
    expect("read_if", threads, download(out, threads).back(), -1);
  }
}

// How floats are added atomically depends on the arguments, and this is built before it has any.
__global__ void add_then_read(float *sums) {
  atomicAdd(sums, 0.5F);
  cooperative_groups::this_grid().sync();
  sums[1 + blockIdx.x] = sums[0];
}

static void atomics_across_a_grid() {
  float *sums = upload(std::vector<float>(3));
  void *arguments[] = {&sums};
  CK(cudaLaunchCooperativeKernel((void *)add_then_read, 2, 32, arguments));
  for (float sum : download(sums, 3))
    expect("add_then_read", 0, sum, 32);
}

int main() {
  large_blocks();
  much_shared_memory();
  numbers();
  fences();
  absent_arguments();
  atomics_across_a_grid();
  return verdict();
}
