// Checks CUB device reduce, scan and radix sort over several tiles, with two-phase scratch sizing.
#include "../support/check.cuh"

#include <algorithm>
#include <cub/cub.cuh>
#include <numeric>
#include <random>
#include <vector>

struct Xor {
  __host__ __device__ int operator()(int a, int b) const { return a ^ b; }
};
template <class Call> void withScratch(Call call) {
  void *scratch = nullptr;
  size_t bytes = 0;
  CK(call(scratch, bytes));
  CK(cudaMalloc(&scratch, bytes));
  CK(call(scratch, bytes));
  CK(cudaDeviceSynchronize());
  CK(cudaFree(scratch));
}
#define RUN(function, ...)                                                                         \
  withScratch([&](void *p, size_t &n) { return function(p, n, __VA_ARGS__); })

void test(int count) {
  std::mt19937 rng(count);
  std::vector<int> values(count), order(count);
  std::vector<float> keys(count);
  std::iota(order.begin(), order.end(), 0);
  for (int i = 0; i < count; ++i)
    values[i] = int(rng() % 4001) - 2000, keys[i] = values[i] * 0.3f;
  int *in = upload(values), *ids = upload(order), *out = upload(order);
  float *keysIn = upload(keys), *keysOut = upload(keys);

  RUN(cub::DeviceReduce::Sum, in, out, count);
  RUN(cub::DeviceReduce::Min, in, out + 1, count);
  RUN(cub::DeviceReduce::Reduce, in, out + 2, count, Xor(), 0x55);
  auto got = download(out, 3);
  expect("sum", count, got[0], std::accumulate(values.begin(), values.end(), 0));
  expect("minimum", count, got[1], *std::min_element(values.begin(), values.end()));
  expect("xor", count, got[2], std::accumulate(values.begin(), values.end(), 0x55, Xor()));

  RUN(cub::DeviceScan::ExclusiveSum, in, out, count);
  got = download(out, count);
  for (int i = 0, sum = 0; i < count; sum += values[i++])
    expect("exclusive sum", i, got[i], sum);
  RUN(cub::DeviceScan::InclusiveScan, in, out, Xor(), count);
  got = download(out, count);
  for (int i = 0, bits = 0; i < count; ++i)
    expect("inclusive xor", i, got[i], bits ^= values[i]);

  RUN(cub::DeviceRadixSort::SortPairs, keysIn, keysOut, ids, out, count);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return keys[a] < keys[b]; });
  got = download(out, count);
  auto sorted = download(keysOut, count);
  for (int i = 0; i < count; ++i) {
    expect("sorted value", i, got[i], order[i]);
    expect("sorted key matches", i, sorted[i] == keys[order[i]], true);
  }
  cub::DoubleBuffer<int> buffers(in, out);
  RUN(cub::DeviceRadixSort::SortKeysDescending, buffers, count);
  got = download(buffers.Current(), count);
  for (int i = 0; i < count; ++i)
    expect("descending key", i, got[i], values[order[count - 1 - i]]);
}

int main() {
  test(37);
  test(20011);
  return verdict();
}
