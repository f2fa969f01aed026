// A case is a kernel in which each thread works out one word, and the host's idea of that word.
#ifndef TOOLS_SELFTEST_CASES_CUH
#define TOOLS_SELFTEST_CASES_CUH

#include <cstring>
#include <cuda_runtime.h>
#include <vector>

using Word = unsigned long long;
using Long = long long;
using Short = unsigned short;
using Byte = signed char;

// Every case runs in this many blocks.
constexpr unsigned BLOCKS = 3, MOST_THREADS = BLOCKS * 1024;

// What a thread knows. Of the words at `cells`, which start as 0, each block has one to itself.
struct Thread {
  const Word *inputs;
  Word *cells;
  unsigned block, rank, size;

  __host__ __device__ unsigned place() const { return block * size + rank; }
  __host__ __device__ unsigned lane() const { return rank % 32; }
  // Random bits, for each of a thread's three operands.
  __host__ __device__ Word input(int which = 0) const { return inputs[3 * place() + which]; }
  __host__ __device__ Thread at(unsigned other) const {
    return {inputs, cells, block, other, size};
  }
  __host__ __device__ Thread at_lane(unsigned other) const { return at(rank - lane() + other); }
};

struct Case {
  const char *name;
  void (*kernel)(const Word *inputs, Word *cells, Word *out);
  Word (*want)(Thread);
  dim3 block;
  Word ulps; // that the two may be apart
};
inline std::vector<Case> cases;

template <class T> __host__ __device__ Word bits_of(T value) {
  Word word = 0;
  memcpy(&word, &value, sizeof value);
  return word;
}

__device__ inline Thread this_thread(const Word *inputs, Word *cells) {
  return {inputs, cells, blockIdx.x,
          (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x,
          blockDim.x * blockDim.y * blockDim.z};
}

// `got` and `want` are expressions of the Thread `t`.
#define CASE(name, block, ulps, got, want) NUMBERED_CASE(__COUNTER__, name, block, ulps, got, want)
#define NUMBERED_CASE(...) DEFINE_CASE(__VA_ARGS__)
#define DEFINE_CASE(number, name, block, ulps, got, want)                                          \
  static __global__ void kernel_##number(const Word *inputs, Word *cells, Word *out) {             \
    const Thread t = this_thread(inputs, cells);                                                   \
    out[t.place()] = bits_of(got);                                                                 \
  }                                                                                                \
  static const bool listed_##number =                                                              \
      (cases.push_back(                                                                            \
           {name, kernel_##number, [](Thread t) { return bits_of(want); }, block, ulps}),          \
       true);

#endif
