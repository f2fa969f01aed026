// Checks Thrust device_vector with transform, reduce, sort_by_key, scans and copy_if.
#include "../support/check.cuh"

#include <algorithm>
#include <numeric>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/functional.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <vector>
template <class T>
void compare(const char *what, const thrust::device_vector<T> &device, const std::vector<T> &want) {
  thrust::host_vector<T> got = device;
  expect(what, -1, got.size(), want.size()); // Index -1 stands for the length.
  for (size_t i = 0; i < std::min(got.size(), want.size()); ++i)
    expect(what, i, got[i], want[i]);
}

struct Scramble {
  int modulus;
  __host__ __device__ int operator()(int i) const { return i * 7919 % modulus - modulus / 2; }
};
struct ByLastDigit {
  __host__ __device__ bool operator()(int a, int b) const { return a % 10 > b % 10; }
};
__global__ void negate(int *v) { v[threadIdx.x] = -v[threadIdx.x]; }

int main() {
  const int n = 6007;
  std::vector<int> ids(n), keys(n), want(n);
  std::iota(ids.begin(), ids.end(), 0);
  std::transform(ids.begin(), ids.end(), keys.begin(), Scramble{10007});
  thrust::device_vector<int> dIds(n), dKeys(n), dOut(n);
  thrust::sequence(dIds.begin(), dIds.end());
  thrust::transform(dIds.begin(), dIds.end(), dKeys.begin(), Scramble{10007});
  compare("transform", dKeys, keys);
  thrust::transform(dKeys.begin(), dKeys.end(), dIds.begin(), dOut.begin(),
                    thrust::multiplies<int>());
  expect("64-bit reduce", 0, thrust::reduce(dOut.begin(), dOut.end(), 1LL << 40),
         std::inner_product(keys.begin(), keys.end(), ids.begin(), 1LL << 40));
  expect("maximum", 0, thrust::reduce(dKeys.begin(), dKeys.end(), -9999, thrust::maximum<int>()),
         *std::max_element(keys.begin(), keys.end()));

  thrust::inclusive_scan(dKeys.begin(), dKeys.end(), dOut.begin());
  std::partial_sum(keys.begin(), keys.end(), want.begin());
  compare("inclusive_scan", dOut, want);
  dOut = dKeys;
  thrust::exclusive_scan(dOut.begin(), dOut.end(), dOut.begin(), 11);
  std::exclusive_scan(keys.begin(), keys.end(), want.begin(), 11);
  compare("exclusive_scan in place", dOut, want);

  int divisor = 3;
  auto wanted = [divisor] __host__ __device__(int v) { return v % divisor == 0; };
  dOut.erase(thrust::copy_if(dKeys.begin(), dKeys.end(), dOut.begin(), wanted), dOut.end());
  want.erase(std::copy_if(keys.begin(), keys.end(), want.begin(), wanted), want.end());
  compare("copy_if", dOut, want);

  thrust::sort_by_key(dKeys.begin(), dKeys.end(), dIds.begin()); // The keys are all different.
  std::sort(ids.begin(), ids.end(), [&](int a, int b) { return keys[a] < keys[b]; });
  std::sort(keys.begin(), keys.end());
  compare("sort_by_key keys", dKeys, keys);
  compare("sort_by_key values", dIds, ids);
  thrust::stable_sort(dIds.begin(), dIds.end(), ByLastDigit());
  std::stable_sort(ids.begin(), ids.end(), ByLastDigit());
  compare("stable_sort with a comparator", dIds, ids);

  dKeys[8] = 42;
  negate<<<1, 2>>>(thrust::raw_pointer_cast(dKeys.data()) + 7);
  dKeys.push_back(5);
  keys[7] = -keys[7], keys[8] = -42, keys.push_back(5);
  compare("raw pointer and growth", dKeys, keys);
  return verdict();
}
