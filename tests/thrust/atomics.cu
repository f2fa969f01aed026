// Every operation of cuda::atomic and cuda::atomic_ref, on the host and the device, in each type.
// Neighbouring objects must keep their values.
#include "../support/check.cuh"

#include <cuda/barrier> // before <cuda/atomic>, which it also defines

#include <cuda/atomic>
#include <new>

constexpr auto BLOCK = cuda::thread_scope_block, DEVICE = cuda::thread_scope_device;

// The line of the first step that went wrong, or 0.
template <class T, class Atomic> __host__ __device__ int steps(Atomic &&a) {
#define STEP(call, old, now)                                                                       \
  if ((call) != T(old) || a.load() != T(now))                                                      \
  return __LINE__
  constexpr int LOW = std::is_signed_v<T> ? -5 : 3;
  a.store(T(LOW));
  STEP(a.fetch_max(T(9)), LOW, 9);
  STEP(a.fetch_max(T(LOW), cuda::memory_order_relaxed), 9, 9);
  STEP(a.fetch_min(T(LOW), cuda::memory_order_release), 9, LOW);
  STEP(a.fetch_min(T(9)), LOW, LOW);
  STEP(a.fetch_add(T(20)), LOW, LOW + 20);
  STEP(a.fetch_sub(T(20)), LOW + 20, LOW);
  STEP(a += T(2), LOW + 2, LOW + 2);
  STEP(a.exchange(T(LOW)), LOW + 2, LOW);
  T expected = T(1);
  STEP(a.compare_exchange_strong(expected, T(2)) ? T(0) : expected, LOW, LOW);
  STEP(T(a.compare_exchange_strong(expected, T(LOW - 1))), 1, LOW - 1);
  if constexpr (std::is_integral_v<T>) {
    a = T(-1);
    STEP(++a, 0, 0); // a carry that later steps must not see
    STEP(a.fetch_max(T(7)), 0, 7);
    STEP(a.fetch_xor(T(-1)), 7, ~7);
    STEP(a.fetch_or(T(1)), ~7, ~6);
    STEP(a.fetch_and(T(~8)), ~6, ~14);
  }
  return 0;
}

template <class T> __host__ __device__ int all_steps(T *four, void *room) {
  four[0] = four[2] = four[3] = T(77);
  const int line = steps<T>(cuda::atomic_ref<T, DEVICE>(four[1]));
  if (line || four[0] != T(77) || four[2] != T(77) || four[3] != T(77))
    return line ? line : __LINE__;
  return steps<T>(*new (room) cuda::atomic<T>);
}

// NOLINTBEGIN(bugprone-sizeof-expression)
__host__ __device__ int pointer_steps(double **place, double *start) {
  using T = double *;
  cuda::atomic_ref<T, DEVICE> a(*place);
  a.store(start);
  STEP(a.fetch_add(3), start, start + 3);
  STEP(a.fetch_sub(2), start + 3, start + 1);
  STEP(--a, start, start);
  return 0;
}
// NOLINTEND(bugprone-sizeof-expression)

// Each thread offers its own value. Narrow counters share a word, and each must wrap alone.
template <class T> __device__ void contend(T *four, double *results) {
  alignas(8) __shared__ char room[2][8];
  __shared__ T least;
  using Atomic = cuda::atomic<T, BLOCK>;
  const int me = threadIdx.x;
  const T mine = T(me * 7 % 64 + (std::is_signed_v<T> ? -30 : 3));
  if (me < 2)
    new (room[me]) Atomic(T(20));
  if (me == 0)
    results[0] = all_steps(four, four + 8), four[0] = four[1] = four[2] = four[3] = 0, least = 5;
  __syncthreads();
  ((Atomic *)room[0])->fetch_min(mine);
  ((Atomic *)room[1])->fetch_max(mine);
  cuda::atomic_ref<T, BLOCK>(least).fetch_min(mine);
  cuda::atomic_ref<T, DEVICE>(four[me % 4]).fetch_add(T(me % 4 * 40 + 1));
  __syncthreads();
  if (me < 4)
    results[1 + me] = double(four[me]),
                results[5 + me] = double(me < 2 ? ((Atomic *)room[me])->load() : least);
}

template <class T> __global__ void check_on_device(T *four, double *results) {
  contend(four, results);
}
__global__ void check_pointer(double **place, double *results) {
  *results = pointer_steps(place, results);
}

template <class T> static void check(const char *name) {
  alignas(8) T four[16];
  expect(name, -1, all_steps(four, four + 8), 0);
  double *results = upload(std::vector<double>(9));
  check_on_device<<<1, 64>>>(upload(std::vector<T>(16)), results);
  const double low = std::is_signed_v<T> ? -30 : 3;
  const double want[] = {
      0, double(T(16)), double(T(656)), double(T(1296)), double(T(1936)), low, low + 63, low};
  const auto got = download(results, 8);
  for (int i = 0; i < 8; i++)
    expect(name, i, got[i], want[i]);
}

int main(int argc, char **) {
  check<signed char>("signed char");
  check<float>("float");
  if (argc == 1) // each type takes seconds to build
    return verdict();
  check<unsigned short>("unsigned short");
  check<int>("int");
  check<unsigned char>("unsigned char");
  check<short>("short");
  check<unsigned>("unsigned");
  check<long long>("long long");
  check<double>("double");
  double *place, *results = upload(std::vector<double>(9));
  expect("a pointer on the host", 0, pointer_steps(&place, results), 0);
  check_pointer<<<1, 1>>>(upload(std::vector<double *>(1)), results);
  expect("a pointer", 0, download(results, 1)[0], 0);
  return verdict();
}
