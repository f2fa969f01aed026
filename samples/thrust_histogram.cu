// Counts how often each value occurs, with Thrust: generate, sort, then reduce each run.
#include "sample.h"

#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>

constexpr int SIDES = 6;

// The sum of two dice, from a hash of the throw's number.
struct Throw {
  __host__ __device__ int operator()(unsigned number) const {
    number = (number ^ number >> 7) * 0x9e3779b1u;
    number = (number ^ number >> 15) * 0x85ebca6bu >> 8;
    return int(2 + number % SIDES + number / SIDES % SIDES);
  }
};

int main() try {
  const unsigned throws = 100000;
  thrust::device_vector<int> sums(throws), values(2 * SIDES - 1), counts(values.size());
  thrust::tabulate(sums.begin(), sums.end(), Throw());
  thrust::sort(sums.begin(), sums.end());
  thrust::reduce_by_key(sums.begin(), sums.end(), thrust::make_constant_iterator(1), values.begin(),
                        counts.begin());

  int expected[2 * SIDES + 1] = {}, wrong = 0;
  for (unsigned i = 0; i < throws; i++)
    expected[Throw()(i)]++;
  const thrust::host_vector<int> host_values = values, host_counts = counts;
  for (int i = 0; i < 2 * SIDES - 1; i++) {
    printf("%2d came up %d times\n", host_values[i], host_counts[i]);
    wrong += host_values[i] != i + 2 || host_counts[i] != expected[i + 2];
  }
  return verdict(wrong);
} catch (const std::exception &error) {
  fprintf(stderr, "%s\n", error.what());
  return 1;
}
