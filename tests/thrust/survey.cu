// Checks a wide range of Thrust's algorithms, each by running it on the host's vectors too, and the
// CUB device algorithms that Thrust does not reach.
#include "../support/check.cuh"

#include <cub/cub.cuh>
#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/complex.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/gather.h>
#include <thrust/host_vector.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/merge.h>
#include <thrust/partition.h>
#include <thrust/random.h>
#include <thrust/remove.h>
#include <thrust/set_operations.h>
#include <thrust/shuffle.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>
#include <thrust/transform_reduce.h>
#include <thrust/unique.h>

constexpr int COUNT = 9001, RANGE = 500;

struct Draw {
  __host__ __device__ int operator()(int i) const {
    thrust::default_random_engine engine;
    engine.discard(i);
    return thrust::uniform_int_distribution<int>(0, RANGE - 1)(engine);
  }
};
struct IsOdd {
  __host__ __device__ bool operator()(int v) const { return v % 2; }
};
struct Modulus {
  __host__ __device__ long long operator()(thrust::tuple<int, int> pair) const {
    const thrust::complex<double> z(thrust::get<0>(pair), thrust::get<1>(pair));
    return (long long)(thrust::abs(thrust::sqrt(z) * z) + 0.31);
  }
};

struct Result {
  const char *name;
  thrust::host_vector<int> values;
};

template <class Vector> std::vector<Result> survey() {
  std::vector<Result> results;
  Vector a(COUNT), out(2 * COUNT);
  const auto keep = [&](const char *name, typename Vector::iterator end) {
    results.push_back({name, thrust::host_vector<int>(out.begin(), end)});
  };
  const auto number = [&](const char *name, long long value) {
    results.push_back({name, thrust::host_vector<int>(1, int(value % 1000000007))});
  };
  thrust::tabulate(a.begin(), a.end(), Draw());
  Vector sorted = a, other = a;
  thrust::sort(sorted.begin(), sorted.end());
  thrust::shuffle(other.begin(), other.end(), thrust::default_random_engine(5));
  results.push_back({"shuffle", other});

  const auto first = a.begin(), last = a.end(), low = sorted.begin(), high = sorted.end();
  const auto pairs = thrust::make_zip_iterator(thrust::make_tuple(first, low));
  number("count_if", thrust::count_if(first, last, IsOdd()));
  number("find", thrust::find(first, last, 77) - first);
  number("max_element", thrust::max_element(first, last) - first);
  number("minmax_element", thrust::minmax_element(first, last).first - first);
  number("is_sorted", thrust::is_sorted(low, high) + 2 * thrust::is_sorted(first, last));
  number("inner_product", thrust::inner_product(first, last, low, 0ll));
  number("complex",
         thrust::transform_reduce(pairs, pairs + COUNT, Modulus(), 0ll, thrust::plus<long long>()));
  keep("adjacent_difference", thrust::adjacent_difference(first, last, out.begin()));
  keep("gather", thrust::gather(low, high, first, out.begin()));
  keep("lower_bound", thrust::lower_bound(low, high, first, last, out.begin()));
  keep("unique_copy", thrust::unique_copy(low, high, out.begin()));
  keep("remove_copy_if", thrust::remove_copy_if(first, last, out.begin(), IsOdd()));
  keep("scan_by_key", thrust::inclusive_scan_by_key(low, high, first, out.begin()));
  keep("merge", thrust::merge(low, high, low + 1000, high, out.begin()));
  keep("set_difference", thrust::set_difference(low, high, low + 900, low + 5000, out.begin()));
  keep("reduce_by_key", thrust::reduce_by_key(low, high, first, other.begin(), out.begin()).second);
  thrust::stable_partition(first, last, IsOdd());
  results.push_back({"stable_partition", a});
  return results;
}

template <class Call> void withScratch(Call call) {
  size_t bytes = 0;
  CK(call(nullptr, bytes));
  CK(call(upload(std::vector<char>(bytes)), bytes));
}
#define RUN(function, ...)                                                                         \
  withScratch([&](void *p, size_t &n) { return function(p, n, __VA_ARGS__); })

static void checkCub() {
  std::vector<int> in(COUNT), bins(RANGE / 10), sums(3);
  const std::vector<int> starts = {0, 40, 40, COUNT};
  for (int i = 0; i < COUNT; ++i)
    in[i] = Draw()(i), bins[in[i] / 10]++, sums[i < 40 ? 0 : 2] += in[i];
  int *values = upload(in), *out = upload(in), *offsets = upload(starts);
  RUN(cub::DeviceHistogram::HistogramEven, values, out, RANGE / 10 + 1, 0, RANGE, COUNT);
  expect("histogram", 0, download(out, bins.size()) == bins, true);
  RUN(cub::DeviceSegmentedReduce::Sum, values, out, 3, offsets, offsets + 1);
  expect("segmented sum", 0, download(out, 3) == sums, true);
  RUN(cub::DeviceSegmentedRadixSort::SortKeys, values, out, COUNT, 3, offsets, offsets + 1);
  std::sort(in.begin(), in.begin() + 40);
  std::sort(in.begin() + 40, in.end());
  expect("segmented sort", 0, download(out, COUNT) == in, true);
}

int main() {
  const auto want = survey<thrust::host_vector<int>>(), got = survey<thrust::device_vector<int>>();
  for (size_t i = 0; i < want.size(); ++i)
    expect(want[i].name, 0, got[i].values == want[i].values, true);
  checkCub();
  return verdict();
}
