// Comparisons and loops that a thread's own index bounds. A CPU works out which lanes pass from the
// first lane's index alone, so here the indices cross every place where they wrap.
#include "../support/check.cuh"

#include <climits>

constexpr int THREADS = 80;

// Each comparison guards a store, and seems to have its own bound, so that it must become a mask.
template <class T> __host__ __device__ void compare(int *out, T index, uint4 bound) {
  if (index < T(bound.x))
    out[0] = 1;
  if (index <= T(bound.y))
    out[THREADS] = 1;
  if (index > T(bound.z))
    out[2 * THREADS] = 1;
  if (T(bound.w) <= index)
    out[3 * THREADS] = 1;
}

template <class T> __global__ void bounds(int *out, unsigned first, uint4 bound) {
  compare(out + threadIdx.x, T(first + threadIdx.x), bound);
}

template <class T> void check_bounds(const char *what) {
  const unsigned edges[] = {0,           1,       31,           32,       45,      INT_MAX - 40U,
                            INT_MAX - 7, INT_MAX, INT_MAX + 9U, ~0U - 50, ~0U - 3, ~0U};
  int *out = upload(std::vector<int>(4 * THREADS));
  for (unsigned first : edges)
    for (unsigned bound : edges) {
      std::vector<int> want(4 * THREADS);
      CK(cudaMemset(out, 0, want.size() * sizeof(int)));
      bounds<T><<<1, THREADS>>>(out, first, {bound, bound, bound, bound});
      for (unsigned t = 0; t < THREADS; t++)
        compare(&want[t], T(first + t), {bound, bound, bound, bound});
      if (download(out, want.size()) != want)
        fail("%s indices from %#x against %#x", what, first, bound);
    }
  CK(cudaFree(out));
}

// A warp's lanes leave the loop together, one after another, or never enter it.
__host__ __device__ inline int stride_over(const int2 *pairs, int t, int count) {
  int sum = -1, last = -2;
  for (int i = t; i < count; i += THREADS) {
    int2 pair = pairs[i];
    sum = sum * 3 + pair.x;
    last = pair.y;
  }
  return sum * 5 + last;
}

__global__ void strides(int *out, const int2 *pairs, int count) {
  int t = threadIdx.y * blockDim.x + threadIdx.x;
  out[t] = stride_over(pairs, t, count) + __shfl_xor_sync(0xffffU << (t & 16), t, 1);
}

int main() {
  check_bounds<int>("signed");
  check_bounds<unsigned>("unsigned");

  std::vector<int2> pairs(3 * THREADS);
  for (int i = 0; i < 3 * THREADS; i++)
    pairs[i] = {i * 7 - 300, 1000 - i * i};
  int2 *data = upload(pairs);
  int *out = upload(std::vector<int>(THREADS));
  for (dim3 block : {dim3(THREADS), dim3(16, THREADS / 16)})
    for (int count : {0, 1, 32, 45, THREADS, THREADS + 32, THREADS + 33, 3 * THREADS}) {
      strides<<<1, block>>>(out, data, count);
      auto got = download(out, THREADS);
      for (int t = 0; t < THREADS; t++)
        expect("strides", count * 1000 + t, got[t], stride_over(pairs.data(), t, count) + (t ^ 1));
    }
  return verdict();
}
