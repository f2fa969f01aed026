// Host code that reads a const __device__ or __constant__ variable sees its initial value.
#include "../support/check.cuh"

struct Lens {
  char kind;
  double focus = 1.5;
  short stops[40] = {2, 4};
};
union Word {
  char letter;
  double wide;
};

__device__ const float curves[2][3] = {{1, 2, 3}, {4, 5, 6}};
__constant__ const int wide[2] = {1, 2};
__constant__ const char narrow[2] = {1, 2};
static __device__ const Lens lens = {'z'};
__device__ const Word word = {'w'};
__device__ const bool flag = true;
__device__ constexpr long primes[] = {2, 3, 5};
__device__ const char *const names[] = {"one", "two"};
namespace outer {
extern "C" {
__device__ const int sparse[1000] = {7, 8};
}
} // namespace outer
template <class T> __device__ const T steps[2] = {T(10), T(20)};
__constant__ int changing[2] = {1, 2};

// The host has no such function, and must still link.
__device__ int twice(int x) { return 2 * x; }
struct Operation {
  int (*apply)(int);
  int cost;
};
__device__ const Operation operations[] = {{twice, 3}, {twice, 9}};

__global__ void read_all(int *out, int one) {
  *out = operations[one].apply(curves[one][2]) + wide[one] + lens.stops[one] + steps<int>[one] +
         changing[one];
}

template <class T> T through_memory(const T &value) {
  const T *volatile place = &value;
  return *place;
}

int main(int one, char **) {
  expect("an array", 0, curves[one][one], 5);
  expect("equal values of two types", 0, wide[one], 2);
  expect("equal values of two types", 1, narrow[one], 2);
  Lens copy = through_memory(lens);
  expect("a struct", 0, copy.kind, 'z');
  expect("a struct", 1, copy.focus, 1.5);
  expect("a struct", 2, copy.stops[one], 4);
  expect("a union", 0, through_memory(word).letter, 'w');
  expect("a bool", 0, through_memory(flag), true);
  expect("constexpr", 0, primes[one], 3);
  expect("a string", 0, names[one][1], 'w');
  expect("mostly zeros", 0, outer::sparse[one], 8);
  expect("mostly zeros", 1, outer::sparse[998 + one], 0);
  expect("a template", 0, steps<int>[one], 20);
  expect("a template", 1, steps<double>[one], 20.0);
  expect("beside a device function", 0, operations[one].cost, 9);

  float fetched[2][3];
  CK(cudaMemcpyFromSymbol(fetched, curves, sizeof fetched));
  expect("still a symbol", 0, fetched[1][2], 6);
  int *out = upload(std::vector<int>(1));
  read_all<<<1, 1>>>(out, one);
  expect("the device", 0, download(out, 1)[0], 12 + 2 + 4 + 20 + 2);
  return verdict();
}
