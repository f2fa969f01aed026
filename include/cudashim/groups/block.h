/* thread_group, which can stand for any group within a block, and the block and the grid. */
#ifndef CUDASHIM_GROUPS_BLOCK_H
#define CUDASHIM_GROUPS_BLOCK_H

#include <cuda_runtime.h>
#include <type_traits>
#include <utility>

#define __CUDASHIM_GROUP __device__ inline __attribute__((always_inline, nodebug))
#define __CUDASHIM_NO_GRID_SYNC                                                                    \
  __attribute__((unavailable("grid-wide sync is not supported: OpenCL does not promise that all "  \
                             "blocks run at once. Split the kernel in two at this point")))

namespace cooperative_groups {
namespace __detail {

template <class T> using plain = typename std::decay<T>::type;

/* Any trivially copyable value, as the 32-bit words that a shuffle moves. */
template <class T> struct words {
  enum { count = (sizeof(T) + 3) / 4 };
  unsigned word[count];

  static __CUDASHIM_GROUP words of(const T &value) {
    words result = {};
    __builtin_memcpy(result.word, &value, sizeof(T));
    return result;
  }
  __CUDASHIM_GROUP T value() const {
    union holder {
      T value;
      __CUDASHIM_GROUP holder() {}
    } result;
    __builtin_memcpy(static_cast<void *>(&result.value), word, sizeof(T));
    return result.value;
  }
};

template <unsigned (*Shuffle)(unsigned, unsigned, unsigned, unsigned), class T>
__CUDASHIM_GROUP T shuffle(unsigned lanes, const T &value, unsigned lane, unsigned control = 31) {
  words<T> moved = words<T>::of(value);
#pragma unroll
  for (int i = 0; i < words<T>::count; i++)
    moved.word[i] = Shuffle(lanes, moved.word[i], lane, control);
  return moved.value();
}

__CUDASHIM_GROUP unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
__CUDASHIM_GROUP unsigned block_rank() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

/* The lanes of this thread's aligned run of `size`. */
__CUDASHIM_GROUP unsigned tile_lanes(unsigned size) {
  return size >= 32 ? ~0u : ((1u << size) - 1) << (__cs_lane() & ~(size - 1));
}

} // namespace __detail

class thread_group {
public:
  /* A null mask stands for the whole block. */
  __CUDASHIM_GROUP thread_group(unsigned lanes, unsigned size, unsigned rank)
      : __lanes(lanes), __size(size), __rank(rank) {}

  __CUDASHIM_GROUP unsigned long long num_threads() const { return __size; }
  __CUDASHIM_GROUP unsigned long long size() const { return __size; }
  __CUDASHIM_GROUP unsigned long long thread_rank() const { return __rank; }
  __CUDASHIM_GROUP void sync() const {
    if (__lanes)
      __syncwarp(__lanes);
    else
      __syncthreads();
  }

  unsigned __lanes, __size, __rank;
};

/* Tiles of more than a warp find their own shared memory, so this holds nothing. */
template <unsigned MaxBlockSize = 1024> struct block_tile_memory {};

class thread_block : public thread_group {
public:
  struct arrival_token {};

  __CUDASHIM_GROUP thread_block() : thread_group(0, num_threads(), thread_rank()) {}

  static __CUDASHIM_GROUP void sync() { __syncthreads(); }
  /* Waiting also arrives, which is later than CUDA's arrival but orders the same accesses. */
  __CUDASHIM_GROUP arrival_token barrier_arrive() const { return {}; }
  __CUDASHIM_GROUP void barrier_wait(arrival_token &&) const { sync(); }

  static __CUDASHIM_GROUP unsigned num_threads() { return __detail::block_size(); }
  static __CUDASHIM_GROUP unsigned size() { return num_threads(); }
  static __CUDASHIM_GROUP unsigned thread_rank() { return __detail::block_rank(); }
  static __CUDASHIM_GROUP dim3 group_index() { return blockIdx; }
  static __CUDASHIM_GROUP dim3 thread_index() { return threadIdx; }
  static __CUDASHIM_GROUP dim3 dim_threads() { return blockDim; }
  static __CUDASHIM_GROUP dim3 group_dim() { return blockDim; }
};

__CUDASHIM_GROUP thread_block this_thread_block() { return thread_block(); }
template <unsigned MaxBlockSize>
__CUDASHIM_GROUP thread_block this_thread_block(block_tile_memory<MaxBlockSize> &) {
  return thread_block();
}

/* It is not a thread_group, through which a sync could not be refused until it ran. */
class grid_group {
public:
  struct arrival_token {};

  /* Whether the grid can synchronise. */
  __CUDASHIM_GROUP bool is_valid() const { return false; }
  __CUDASHIM_NO_GRID_SYNC __device__ void sync() const;
  __CUDASHIM_NO_GRID_SYNC __device__ arrival_token barrier_arrive() const;
  __CUDASHIM_NO_GRID_SYNC __device__ void barrier_wait(arrival_token &&) const;

  static __CUDASHIM_GROUP unsigned long long num_blocks() {
    return static_cast<unsigned long long>(gridDim.x) * gridDim.y * gridDim.z;
  }
  static __CUDASHIM_GROUP unsigned long long block_rank() {
    return (static_cast<unsigned long long>(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x +
           blockIdx.x;
  }
  static __CUDASHIM_GROUP unsigned long long num_threads() {
    return num_blocks() * __detail::block_size();
  }
  static __CUDASHIM_GROUP unsigned long long size() { return num_threads(); }
  static __CUDASHIM_GROUP unsigned long long thread_rank() {
    return block_rank() * __detail::block_size() + __detail::block_rank();
  }
  static __CUDASHIM_GROUP dim3 dim_blocks() { return gridDim; }
  static __CUDASHIM_GROUP dim3 group_dim() { return gridDim; }
  static __CUDASHIM_GROUP dim3 block_index() { return blockIdx; }
  static __CUDASHIM_GROUP dim3 dim_threads() {
    return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
  }
  static __CUDASHIM_GROUP dim3 thread_index() {
    return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z);
  }
};

__CUDASHIM_GROUP grid_group this_grid() { return grid_group(); }

} // namespace cooperative_groups

#endif
