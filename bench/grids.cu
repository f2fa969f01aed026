// Times grid.sync() and launches from device code. It also builds with nvcc, given -rdc=true.
#include "timing.cuh"

#include <cooperative_groups.h>

namespace cg = cooperative_groups;
constexpr int THREADS = 256;

// Each sweep adds 1 to the mean of a point's two neighbours, round a ring.
__global__ void sweep(float *from, float *to, int points, int sweeps) {
  cg::grid_group grid = cg::this_grid();
  while (sweeps--) {
    for (int i = (int)grid.thread_rank(); i < points; i += (int)grid.size())
      to[i] = (from[i ? i - 1 : points - 1] + from[i + 1 < points ? i + 1 : 0]) / 2 + 1;
    grid.sync();
    float *old = from;
    from = to, to = old;
  }
}

static void measure_sweeps(const char *name, int points) {
  int each, processors, sweeps = 100;
  CK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, sweep, THREADS, 0));
  CK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
  float *from = upload(std::vector<float>(points)), *to = upload(std::vector<float>(points));
  void *arguments[] = {&from, &to, &points, &sweeps};
  measure(
      name, [&] { CK(cudaMemset(from, 0, points * sizeof *from)); },
      [&] {
        CK(cudaLaunchCooperativeKernel((void *)sweep, each * processors, THREADS, arguments));
      },
      [&] { return download(from, points) == std::vector<float>(points, float(sweeps)); });
}

__global__ void branch(unsigned *leaves, int depth) {
  if (!depth)
    atomicAdd(leaves, 1);
  else if (threadIdx.x < 2)
    branch<<<1, THREADS, 0, cudaStreamFireAndForget>>>(leaves, depth - 1);
}

__global__ void chain(unsigned *links, int length) {
  ++*links;
  if (length > 1)
    chain<<<1, 1, 0, cudaStreamTailLaunch>>>(links, length - 1);
}

int main() {
  measure_sweeps("100 small sweeps", 1 << 12);
  measure_sweeps("100 large sweeps", 1 << 20);
  unsigned *count = upload(std::vector<unsigned>(1));
  auto clear = [&] { CK(cudaMemset(count, 0, sizeof *count)); };
  measure(
      "a tree of 1023", clear, [&] { branch<<<1, THREADS>>>(count, 9); },
      [&] { return download(count, 1)[0] == 512 * THREADS; });
  measure(
      "a chain of 100", clear, [&] { chain<<<1, 1>>>(count, 100); },
      [&] { return download(count, 1)[0] == 100; });
  return failures != 0;
}
