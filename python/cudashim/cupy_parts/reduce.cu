/* Reductions of rows, and scans. A warp takes a run of neighbouring elements, which suits a CPU's
 * vectors as well as a GPU. reduce.py defines the macros. */
#include HEADER

typedef ELEMENT Element;
typedef WIDE Wide;

/* An operation joins partial results. `empty` is one that changes nothing, given any element. */
struct ByValue {
  typedef Wide Partial;
  static __device__ Wide of(Element x, long) { return x; }
  static __device__ Element result(Wide x) { return x; }
};

struct Sum : ByValue {
  static __device__ Wide empty(Wide) { return 0; }
  static __device__ Wide join(Wide a, Wide b) { return a + b; }
};

struct Product : ByValue {
  static __device__ Wide empty(Wide) { return 1; }
  static __device__ Wide join(Wide a, Wide b) { return a * b; }
};

/* A NaN beats every number. */
template <bool LEAST> __device__ bool beats(Wide a, Wide b) {
  return b == b && (a != a || (LEAST ? a < b : b < a));
}

template <bool LEAST> struct Extreme : ByValue {
  static __device__ Wide empty(Wide any) { return any; }
  static __device__ Wide join(Wide a, Wide b) { return beats<LEAST>(b, a) ? b : a; }
};

template <bool LEAST> struct FirstExtreme {
  struct Partial {
    Wide value;
    long index;
  };
  static __device__ Partial of(Element x, long index) { return {x, index}; }
  static __device__ long result(Partial x) { return x.index; }
  static __device__ Partial empty(Partial any) { return any; }
  static __device__ Partial join(Partial a, Partial b) {
    bool second =
        beats<LEAST>(b.value, a.value) || (!beats<LEAST>(a.value, b.value) && b.index < a.index);
    return {second ? b.value : a.value, second ? b.index : a.index};
  }
};

typedef Extreme<true> Least;
typedef Extreme<false> Greatest;
typedef FirstExtreme<true> FirstLeast;
typedef FirstExtreme<false> FirstGreatest;
typedef OPERATION Operation;
typedef Operation::Partial Partial;
typedef decltype(Operation::result(Partial())) Result;

template <class Shuffle> __device__ Partial shuffled(Partial value, Shuffle shuffle) {
  unsigned words[(sizeof value + 3) / 4] = {};
  memcpy(words, &value, sizeof value);
  for (unsigned &word : words)
    word = shuffle(word);
  memcpy(&value, words, sizeof value);
  return value;
}

__device__ int lane() { return threadIdx.x % 32; }
__device__ long warp() { return long(blockIdx.x) * WARPS + threadIdx.x / 32; }

/* Every lane gets the join of read(i) from `first` to before `end`, with `total`. */
template <class Read>
__device__ Partial warp_total(Partial total, long first, long end, Read read) {
  constexpr int AT_ONCE = 8;
  for (; first + 32 * AT_ONCE <= end; first += 32 * AT_ONCE) {
    Partial some = read(first + lane());
#pragma unroll
    for (int i = 1; i < AT_ONCE; i++)
      some = Operation::join(some, read(first + 32 * i + lane()));
    total = Operation::join(total, some);
  }
  for (; first < end; first += 32)
    if (first + lane() < end)
      total = Operation::join(total, read(first + lane()));
#pragma unroll
  for (int step = 16; step; step /= 2)
    total = Operation::join(
        total, shuffled(total, [=](unsigned word) { return __shfl_xor_sync(~0u, word, step); }));
  return total;
}

__device__ Partial total_of_elements(const Element *row, long first, long end) {
  return warp_total(Operation::empty(Operation::of(row[first], first)), first, end,
                    [=](long i) { return Operation::of(row[i], i); });
}

extern "C" __global__ void reduce_rows(const Element *x, Result *y, long rows, long length) {
  if (warp() >= rows)
    return;
  Partial total = total_of_elements(x + warp() * length, 0, length);
  if (lane() == 0)
    y[warp()] = Operation::result(total);
}

extern "C" __global__ void reduce_parts(const Element *x, Partial *partials, long rows, long length,
                                        long parts, long share) {
  if (warp() >= rows * parts)
    return;
  long first = warp() % parts * share;
  Partial total = total_of_elements(x + warp() / parts * length, first, min(first + share, length));
  if (lane() == 0)
    partials[warp()] = total;
}

/* The same join for a whole block. */
__device__ Partial block_total(Partial empty, const Partial *partials, long count) {
  __shared__ __align__(16) char room[WARPS * sizeof(Partial)];
  Partial *of_warp = reinterpret_cast<Partial *>(room);
  long share = (count + WARPS - 1) / WARPS, first = threadIdx.x / 32 * share;
  Partial total =
      warp_total(empty, first, min(first + share, count), [=](long i) { return partials[i]; });
  if (lane() == 0)
    of_warp[threadIdx.x / 32] = total;
  __syncthreads();
  for (int i = 0; i < WARPS; i++)
    empty = Operation::join(empty, of_warp[i]);
  return empty;
}

/* A block for each row. */
extern "C" __global__ void join_parts(const Partial *partials, Result *y, long parts) {
  partials += blockIdx.x * parts;
  Partial total = block_total(Operation::empty(*partials), partials, parts);
  if (threadIdx.x == 0)
    y[blockIdx.x] = Operation::result(total);
}

#if IS_SCAN
extern "C" __global__ void scan(Element *x, const Wide *partials, long size, long share) {
  constexpr int AT_ONCE = 4;
  const Wide empty = Operation::empty(0);
  long first = warp() * share, end = min(first + share, size);
  Wide before = block_total(empty, partials, long(blockIdx.x) * WARPS), own = empty;
  for (long i = long(blockIdx.x) * WARPS; i < warp() && first < size; i++)
    before = Operation::join(before, partials[i]);
  for (; first < end; first += 32 * AT_ONCE) {
    Wide values[AT_ONCE];
#pragma unroll
    for (int i = 0; i < AT_ONCE; i++)
      values[i] = first + 32 * i + lane() < end ? Wide(x[first + 32 * i + lane()]) : empty;
#pragma unroll
    for (int i = 0; i < AT_ONCE; i++) {
      Wide value = values[i];
#pragma unroll
      for (int step = 1; step < 32; step *= 2) {
        Wide below =
            shuffled(value, [=](unsigned word) { return __shfl_up_sync(~0u, word, step); });
        value = lane() >= step ? Operation::join(below, value) : value;
      }
      value = Operation::join(own, value);
      if (first + 32 * i + lane() < end)
        x[first + 32 * i + lane()] = Operation::join(before, value);
      own = shuffled(value, [](unsigned word) { return __shfl_sync(~0u, word, 31); });
    }
  }
}
#endif
