/* thread_group, which can stand for any group, and the block and the grid. */
#ifndef CUDASHIM_GROUPS_BLOCK_H
#define CUDASHIM_GROUPS_BLOCK_H

#include <cuda_runtime.h>
#include <type_traits>
#include <utility>

#define __CUDASHIM_GROUP __device__ inline __attribute__((always_inline, nodebug))

__CUDASHIM_HELPER void __cs_grid_sync(void);
__CUDASHIM_HELPER unsigned __cs_grid_is_cooperative(void);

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

__CUDASHIM_GROUP unsigned long long grid_blocks() {
  return static_cast<unsigned long long>(gridDim.x) * gridDim.y * gridDim.z;
}
__CUDASHIM_GROUP unsigned long long grid_block_rank() {
  return (static_cast<unsigned long long>(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x +
         blockIdx.x;
}
__CUDASHIM_GROUP unsigned long long grid_size() { return grid_blocks() * block_size(); }
__CUDASHIM_GROUP unsigned long long grid_rank() {
  return grid_block_rank() * block_size() + block_rank();
}

/* The lanes of this thread's aligned run of `size`. */
__CUDASHIM_GROUP unsigned tile_lanes(unsigned size) {
  return size >= 32 ? ~0u : ((1u << size) - 1) << (__cs_lane() & ~(size - 1));
}

} // namespace __detail

class thread_group {
public:
  /* A null mask stands for the whole block. The grid has its block's size and rank here. */
  __CUDASHIM_GROUP thread_group(unsigned lanes, unsigned size, unsigned rank, bool is_grid = false)
      : __lanes(lanes), __size(size), __rank(rank), __is_grid(is_grid) {}

  __CUDASHIM_GROUP unsigned long long num_threads() const {
    return __is_grid ? __detail::grid_size() : __size;
  }
  __CUDASHIM_GROUP unsigned long long size() const { return num_threads(); }
  __CUDASHIM_GROUP unsigned long long thread_rank() const {
    return __is_grid ? __detail::grid_rank() : __rank;
  }
  __CUDASHIM_GROUP void sync() const {
    if (__is_grid)
      __cs_grid_sync();
    else if (__lanes)
      __syncwarp(__lanes);
    else
      __syncthreads();
  }

  unsigned __lanes, __size, __rank;
  bool __is_grid;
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

class grid_group : public thread_group {
public:
  struct arrival_token {};

  __CUDASHIM_GROUP grid_group()
      : thread_group(0, __detail::block_size(), __detail::block_rank(), true) {}

  /* Whether the grid can synchronise. */
  __CUDASHIM_GROUP bool is_valid() const { return __cs_grid_is_cooperative(); }
  __CUDASHIM_GROUP void sync() const { __cs_grid_sync(); }
  __CUDASHIM_GROUP arrival_token barrier_arrive() const { return {}; }
  __CUDASHIM_GROUP void barrier_wait(arrival_token &&) const { sync(); }

  static __CUDASHIM_GROUP unsigned long long num_blocks() { return __detail::grid_blocks(); }
  static __CUDASHIM_GROUP unsigned long long block_rank() { return __detail::grid_block_rank(); }
  static __CUDASHIM_GROUP unsigned long long num_threads() { return __detail::grid_size(); }
  static __CUDASHIM_GROUP unsigned long long size() { return num_threads(); }
  static __CUDASHIM_GROUP unsigned long long thread_rank() { return __detail::grid_rank(); }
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
