// Times Thrust's sort, scan and reduce, and checks their results. It also builds with nvcc.
// Usage: thrust [LOG2_COUNT]. Each line is a name and the median time of a call in milliseconds,
// with the temporary memory that Thrust allocates and frees for it.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <vector>

constexpr int REPEATS = 15;

// Keeps one block, so that a call's time is that of its kernels.
struct KeptMemory {
  using value_type = char;
  thrust::device_vector<char> block;
  char *allocate(std::ptrdiff_t bytes) {
    if (block.size() < size_t(bytes))
      block.resize(bytes);
    return thrust::raw_pointer_cast(block.data());
  }
  void deallocate(char *, size_t) {}
};

template <class Prepare, class Call>
static void measure(const char *name, const char *suffix, Prepare prepare, Call call) {
  std::vector<double> times;
  for (int i = 0; i < REPEATS; ++i) {
    prepare();
    cudaDeviceSynchronize();
    const auto start = std::chrono::steady_clock::now();
    call();
    cudaDeviceSynchronize();
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    times.push_back(time.count());
  }
  std::sort(times.begin(), times.end());
  printf("%s%s %.4f\n", name, suffix, times[REPEATS / 2]);
}

template <class Policy>
static bool run(Policy policy, const char *suffix, const thrust::host_vector<unsigned> &keys) {
  const thrust::device_vector<unsigned> in = keys;
  thrust::device_vector<unsigned> out = in;
  const unsigned total = std::accumulate(keys.begin(), keys.end(), 0u);

  measure("sort", suffix, [&] { out = in; }, [&] { thrust::sort(policy, out.begin(), out.end()); });
  thrust::host_vector<unsigned> got = out;
  bool right = std::is_sorted(got.begin(), got.end()) &&
               std::accumulate(got.begin(), got.end(), 0u) == total;

  measure(
      "scan", suffix, [] {},
      [&] { thrust::inclusive_scan(policy, in.begin(), in.end(), out.begin()); });
  got = out;
  std::adjacent_difference(got.begin(), got.end(), got.begin());
  right &= std::equal(got.begin(), got.end(), keys.begin());

  measure(
      "reduce", suffix, [] {},
      [&] { right &= thrust::reduce(policy, in.begin(), in.end()) == total; });
  return right;
}

int main(int argc, char **argv) try {
  const int log2_count = argc > 1 ? atoi(argv[1]) : 26;
  cudaDeviceProp device;
  if (log2_count < 1 || log2_count > 30 || cudaGetDeviceProperties(&device, 0) != cudaSuccess) {
    fputs("usage: thrust [LOG2_COUNT], from 1 to 30, on a machine with a device\n", stderr);
    return 2;
  }
  printf("# %s, Thrust %d, 2^%d keys\n", device.name, THRUST_VERSION, log2_count);
  thrust::host_vector<unsigned> keys(size_t(1) << log2_count);
  unsigned long long state = 1;
  for (unsigned &key : keys)
    key = unsigned((state = state * 6364136223846793005u + 1442695040888963407u) >> 32);

  KeptMemory memory;
  const bool right =
      run(thrust::device, "", keys) && run(thrust::cuda::par(memory), "_kernels", keys);
  puts(right ? "PASS" : "FAIL");
  return !right;
} catch (const std::exception &error) {
  fprintf(stderr, "%s\n", error.what());
  return 1;
}
