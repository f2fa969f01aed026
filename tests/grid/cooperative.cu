// Cooperative launches: what a thread and a block keep across grid.sync(), wherever it stands.
#include "../support/check.cuh"

#include <algorithm>
#include <cooperative_groups.h>

namespace cg = cooperative_groups;
constexpr int THREADS = 64, STEPS = 9;

__global__ void rotate(unsigned *a, unsigned *b, unsigned *totals) {
  __shared__ unsigned seen[THREADS];
  cg::grid_group grid = cg::this_grid();
  unsigned me = grid.thread_rank(), n = grid.size(), mine = 0;
  seen[threadIdx.x] = 0;
  __syncthreads();
  for (int step = 0; step < STEPS; step++) {
    unsigned v = a[(me + THREADS + 1) % n];
    b[me] = v * 3 + 1, mine += v, seen[THREADS - 1 - threadIdx.x] ^= v;
    grid.sync();
    unsigned *t = a;
    a = b, b = t;
  }
  totals[me] = mine + seen[THREADS - 1 - threadIdx.x];
}

static void check_rotation() {
  cudaDeviceProp device;
  int each = 0;
  CK(cudaGetDeviceProperties(&device, 0));
  expect("cooperativeLaunch", 0, device.cooperativeLaunch, 1);
  CK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, rotate, THREADS, 0));
  int resident = each * device.multiProcessorCount;
  unsigned n = resident * THREADS;
  std::vector<unsigned> now(n), next(n), sums(n), bits(n);
  for (unsigned i = 0; i < n; i++)
    now[i] = i * i;
  unsigned *a = upload(now), *b = upload(now), *totals = upload(now);
  void *arguments[] = {&a, &b, &totals};
  CK(cudaLaunchCooperativeKernel((void *)rotate, resident, THREADS, arguments));
  auto got = download(totals, n);
  for (int step = 0; step < STEPS; step++, now.swap(next))
    for (unsigned i = 0; i < n; i++) {
      unsigned v = now[(i + THREADS + 1) % n];
      next[i] = v * 3 + 1, sums[i] += v, bits[i] ^= v;
    }
  for (unsigned i = 0; i < n; i++)
    expect("rotation", i, got[i], sums[i] + bits[i]);
  expect("too large", 0,
         cudaLaunchCooperativeKernel((void *)rotate, resident + 1, THREADS, arguments),
         cudaErrorCooperativeLaunchTooLarge);
  cudaGetLastError();
}

struct Plan {
  int steps, weights[4];
  int *counts, *out;
};

__device__ __noinline__ int count_all(const cg::thread_group &group, int *count, int mine) {
  atomicAdd(count, mine);
  group.sync();
  return *count;
}

// Arrays, both kinds of shared memory, and pointers to them in every form. The last warp of each
// block ends early, and some trips of the loop have no sync.
__global__ void keep_everything(Plan plan) {
  extern __shared__ int dynamic[];
  __shared__ __align__(1024) int fixed[48];
  __shared__ int *pointers[48];
  cg::grid_group grid = cg::this_grid();
  int rank = cg::this_thread_block().thread_rank(), own[8] = {}, sum = 0;
  if (rank >= 32)
    return;
  if (!grid.is_valid()) {
    plan.out[0] = -1;
    return;
  }
  fixed[rank] = rank, dynamic[rank] = 100 * (int)grid.block_rank();
  pointers[rank] = rank % 3 == 0   ? &own[plan.steps % 8]
                   : rank % 3 == 1 ? fixed + rank
                                   : dynamic + rank;
  unsigned address = __cvta_generic_to_shared(fixed + 31 - rank);
  const int *weight = plan.weights + rank % 4;
  for (int step = 0; step < plan.steps; step++) {
    if (step % 3 != 1)
      sum += count_all(grid, plan.counts + step, *weight);
    *pointers[rank] += 1;
    own[step % 8] += __shfl_xor_sync(~0U, step + rank, 1);
  }
  grid.barrier_wait(grid.barrier_arrive());
  int mirrored;
  asm volatile("ld.shared.s32 %0, [%1];" : "=r"(mirrored) : "r"(address));
  plan.out[grid.block_rank() * 32 + rank] = sum + mirrored + dynamic[rank] + own[plan.steps % 8] +
                                            own[rank % 2] + (int)(size_t(fixed) % 1024);
  pointers[rank] = nullptr;
}

static void check_kept(bool in_graph) {
  const dim3 grid(3, 2), block(16, 3);
  Plan plan = {7, {1, 2, 3, 4}, upload(std::vector<int>(7)), upload(std::vector<int>(6 * 32))};
  cudaLaunchAttribute cooperative = {};
  cooperative.id = cudaLaunchAttributeCooperative;
  cooperative.val.cooperative = 1;
  cudaLaunchConfig_t config = {grid, block, 32 * sizeof(int) + 2, nullptr, &cooperative, 1};
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  CK(cudaStreamCreate(&config.stream));
  if (in_graph)
    CK(cudaStreamBeginCapture(config.stream, cudaStreamCaptureModeGlobal));
  CK(cudaLaunchKernelEx(&config, keep_everything, plan));
  if (in_graph) {
    CK(cudaStreamEndCapture(config.stream, &graph));
    CK(cudaGraphInstantiate(&executable, graph, 0));
    CK(cudaGraphLaunch(executable, config.stream));
  }
  auto got = download(plan.out, 6 * 32);
  for (int i = 0; i < 6 * 32; i++) {
    int rank = i % 32, mirror = 31 - rank;
    expect("kept", i, got[i],
           5 * 6 * 80 + mirror + (mirror % 3 == 1) * 7 + i / 32 * 100 + (rank % 3 != 1) * 7 +
               rank % 2 + (rank ^ 1));
  }
  keep_everything<<<100, 32, 128>>>(plan);
  expect("an ordinary launch", 0, download(plan.out, 1)[0], -1);
}

// A lone block's warps start together, so on a GPU this race is never lost.
__global__ void clear_with_no_barrier(unsigned *values) {
  __shared__ unsigned sums[THREADS];
  sums[threadIdx.x] = 0;
  sums[THREADS - 1 - threadIdx.x] += values[threadIdx.x];
  cg::this_grid().sync();
  values[threadIdx.x] = sums[threadIdx.x];
}

static void check_start() {
  unsigned *values = upload(std::vector<unsigned>(THREADS, 7));
  void *arguments[] = {&values};
  CK(cudaLaunchCooperativeKernel((void *)clear_with_no_barrier, 1, THREADS, arguments));
  for (unsigned value : download(values, THREADS))
    expect("after the start", 0, value, 7);
}

__global__ void take_turns(int *count, int turns) {
  cg::grid_group grid = cg::this_grid();
  for (int turn = 0; turn < turns; turn++, grid.sync())
    if (grid.thread_rank() == turn * 37 % grid.size())
      ++*count;
}

// Each grid fills the device, so the two cannot be resident together.
static void check_two_streams() {
  int each, processors, turns = 50;
  CK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, take_turns, THREADS, 0));
  CK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
  int *counts = upload(std::vector<int>(2));
  cudaStream_t streams[2];
  for (cudaStream_t &stream : streams)
    CK(cudaStreamCreate(&stream));
  for (int i = 0; i < 6; i++) {
    int *count = counts + i % 2;
    void *arguments[] = {&count, &turns};
    CK(cudaLaunchCooperativeKernel((void *)take_turns, each * processors, THREADS, arguments, 0,
                                   streams[i % 2]));
  }
  for (int count : download(counts, 2))
    expect("two streams", 0, count, 3 * turns);
}

// A node stays cooperative when its parameters change.
static void check_node() {
  int *count = upload(std::vector<int>(1)), turns = 5;
  void *arguments[] = {&count, &turns};
  cudaKernelNodeParams parameters = {(void *)take_turns, 4, THREADS, 0, arguments, nullptr};
  cudaKernelNodeAttrValue value = {};
  cudaGraph_t graph;
  cudaGraphNode_t node;
  cudaGraphExec_t executable;
  value.cooperative = 1;
  CK(cudaGraphCreate(&graph, 0));
  CK(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &parameters));
  CK(cudaGraphKernelNodeSetAttribute(node, cudaKernelNodeAttributeCooperative, &value));
  CK(cudaGraphInstantiate(&executable, graph, 0));
  CK(cudaGraphLaunch(executable, nullptr));
  turns = 7;
  CK(cudaGraphExecKernelNodeSetParams(executable, node, &parameters));
  CK(cudaGraphLaunch(executable, nullptr));
  expect("a node", 0, download(count, 1)[0], 12);
}

// With no grid.sync(), blocks that the occupancy call counts can still wait for each other.
__global__ void own_barrier(unsigned *arrived) {
  if (threadIdx.x == 0)
    for (atomicAdd(arrived, 1); atomicAdd(arrived, 0) < gridDim.x;)
      continue;
}

static void check_occupancy() {
  int each, processors;
  CK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, own_barrier, 32, 0));
  CK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
  unsigned *arrived = upload(std::vector<unsigned>(1));
  void *arguments[] = {&arrived};
  CK(cudaLaunchCooperativeKernel((void *)own_barrier, each * processors, 32, arguments));
  expect("resident blocks", 0, download(arrived, 1)[0], each * processors);
}

__global__ void idle() {}

int main() {
  int each;
  CK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, idle, 256, 0));
  expect("a kernel that cannot wait fills a multiprocessor", 0, each >= 4, true);
  check_rotation();
  check_kept(false);
  check_kept(true);
  check_start();
  check_two_streams();
  check_node();
  // OpenCL promises nothing of this, so it is asked only of the devices that are known to keep it.
  if (getenv("BLOCKS_RUN_AT_ONCE"))
    check_occupancy();
  return verdict();
}
