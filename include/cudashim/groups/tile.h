/* Tiles whose size is a constant. Up to 32 threads are lanes of a warp; a larger tile is whole
 * warps, which meet and exchange values in shared memory. */
#ifndef CUDASHIM_GROUPS_TILE_H
#define CUDASHIM_GROUPS_TILE_H

#include <cudashim/groups/block.h>

namespace cooperative_groups {
namespace __detail {

template <unsigned Size> class lane_tile : public thread_group {
  /* PTX's segment mask. */
  enum : unsigned { segment = (32 - Size) << 8 };

  static __CUDASHIM_GROUP unsigned lanes() { return tile_lanes(Size); }
  static __CUDASHIM_GROUP unsigned by_rank(unsigned chosen) {
    return chosen >> (__cs_lane() & (32 - Size));
  }

public:
  __CUDASHIM_GROUP lane_tile() : thread_group(lanes(), Size, thread_rank()) {}

  static __CUDASHIM_GROUP constexpr unsigned num_threads() { return Size; }
  static __CUDASHIM_GROUP constexpr unsigned size() { return Size; }
  static __CUDASHIM_GROUP unsigned thread_rank() { return __cs_lane() & (Size - 1); }
  static __CUDASHIM_GROUP void sync() { __syncwarp(lanes()); }

  template <class T> __CUDASHIM_GROUP T shfl(T value, int rank) const {
    return shuffle<__cs_shuffle_idx>(lanes(), value, rank, segment | 31);
  }
  template <class T> __CUDASHIM_GROUP T shfl_up(T value, unsigned distance) const {
    return shuffle<__cs_shuffle_up>(lanes(), value, distance, segment);
  }
  template <class T> __CUDASHIM_GROUP T shfl_down(T value, unsigned distance) const {
    return shuffle<__cs_shuffle_down>(lanes(), value, distance, segment | 31);
  }
  template <class T> __CUDASHIM_GROUP T shfl_xor(T value, unsigned flip) const {
    return shuffle<__cs_shuffle_xor>(lanes(), value, flip, segment | 31);
  }

  __CUDASHIM_GROUP int any(int predicate) const { return __any_sync(lanes(), predicate); }
  __CUDASHIM_GROUP int all(int predicate) const { return __all_sync(lanes(), predicate); }
  __CUDASHIM_GROUP unsigned ballot(int predicate) const {
    return by_rank(__ballot_sync(lanes(), predicate) & lanes());
  }
  template <class T> __CUDASHIM_GROUP unsigned match_any(T value) const {
    return by_rank(__match_any_sync(lanes(), value));
  }
  template <class T> __CUDASHIM_GROUP unsigned match_all(T value, int &all) const {
    return by_rank(__match_all_sync(lanes(), value, &all));
  }
};

struct tile_memory {
  /* How many warps have ever arrived, for each tile of each size: a binary heap. */
  unsigned arrivals[32];
  /* A value of up to 32 bytes from each warp. */
  unsigned slots[32][8];
};

__CUDASHIM_GROUP tile_memory &shared_tile_memory() {
  __shared__ tile_memory memory;
  return memory;
}

/* Dividing a block is collective, so no warp can be counting meanwhile. */
__CUDASHIM_GROUP void reset_tile_memory() {
  __syncthreads();
  if (block_rank() < 32)
    shared_tile_memory().arrivals[block_rank()] = 0;
  __syncthreads();
}

template <unsigned Size> class warps_tile {
public:
  enum : unsigned { __warps = Size / 32 };

  static __CUDASHIM_GROUP constexpr unsigned num_threads() { return Size; }
  static __CUDASHIM_GROUP constexpr unsigned size() { return Size; }
  static __CUDASHIM_GROUP unsigned thread_rank() { return block_rank() & (Size - 1); }

  static __CUDASHIM_GROUP void sync() {
    unsigned *arrivals = &shared_tile_memory().arrivals[(1024 + block_rank()) / Size];
    __syncwarp();
    if (__cs_lane() == 0) {
      __threadfence_block();
      unsigned last = atomicAdd(arrivals, 1u) | (__warps - 1);
      while (static_cast<int>(atomicAdd(arrivals, 0u) - last) <= 0)
        __cs_yield();
      __threadfence_block();
    }
    __syncwarp();
  }

  /* Each warp offers the value of one lane. Every thread gets those of the tile's warps from
   * `first` to `last`, combined with the later on the left, as CUDA's scans do. */
  template <class T, class Combine>
  static __CUDASHIM_GROUP T __gather(const T &value, unsigned lane, unsigned first, unsigned last,
                                     Combine &&combine) {
    static_assert(sizeof(T) <= 32, "a tile exchanges values of at most 32 bytes");
    unsigned(*slots)[8] = shared_tile_memory().slots + block_rank() / Size * __warps;
    if (__cs_lane() == lane)
      *reinterpret_cast<words<T> *>(slots[thread_rank() / 32]) = words<T>::of(value);
    sync();
    T result = reinterpret_cast<words<T> *>(slots[first])->value();
    for (unsigned warp = first + 1; warp <= last; warp++)
      result = combine(reinterpret_cast<words<T> *>(slots[warp])->value(), result);
    sync();
    return result;
  }

  /* Every thread must name the same rank. */
  template <class T> __CUDASHIM_GROUP T shfl(T value, unsigned rank) const {
    return __gather(value, rank % 32, rank % Size / 32, 0, [](T a, T) { return a; });
  }
  __CUDASHIM_GROUP int any(int predicate) const {
    return __gather(__any_sync(~0u, predicate), 0, 0, __warps - 1,
                    [](int a, int b) { return a | b; });
  }
  __CUDASHIM_GROUP int all(int predicate) const { return !any(!predicate); }
};

template <unsigned Size>
using tile_base = typename std::conditional<(Size > 32), warps_tile<Size>, lane_tile<Size>>::type;

} // namespace __detail

template <unsigned Size, class Parent = void> class thread_block_tile;

template <unsigned Size> class thread_block_tile<Size, void> : public __detail::tile_base<Size> {
  static_assert(Size && Size <= 1024 && !(Size & (Size - 1)),
                "a tile's size is a power of two, at most 1024");

public:
  __CUDASHIM_GROUP thread_block_tile(unsigned parent_rank, unsigned parent_size)
      : __place(parent_rank / Size), __places((parent_size + Size - 1) / Size) {}

  __CUDASHIM_GROUP unsigned meta_group_rank() const { return __place; }
  __CUDASHIM_GROUP unsigned meta_group_size() const { return __places; }

private:
  unsigned __place, __places;
};

/* A tile that knows its parent's type needs no object to find its place. */
template <unsigned Size, class Parent> class thread_block_tile : public thread_block_tile<Size> {
public:
  __CUDASHIM_GROUP thread_block_tile()
      : thread_block_tile<Size>(Parent::thread_rank(), Parent::num_threads()) {}

  static __CUDASHIM_GROUP unsigned meta_group_rank() { return Parent::thread_rank() / Size; }
  static __CUDASHIM_GROUP unsigned meta_group_size() {
    return (Parent::num_threads() + Size - 1) / Size;
  }
};

template <unsigned Size>
__CUDASHIM_GROUP thread_block_tile<Size, thread_block> tiled_partition(const thread_block &) {
  if (Size > 32)
    __detail::reset_tile_memory();
  return thread_block_tile<Size, thread_block>();
}

template <unsigned Size, unsigned ParentSize, class Grandparent>
__CUDASHIM_GROUP thread_block_tile<Size, thread_block_tile<ParentSize, Grandparent>>
tiled_partition(const thread_block_tile<ParentSize, Grandparent> &) {
  static_assert(Size <= ParentSize, "a tile cannot be larger than its parent");
  return thread_block_tile<Size, thread_block_tile<ParentSize, Grandparent>>();
}

__CUDASHIM_GROUP thread_block_tile<1> this_thread() { return thread_block_tile<1>(0, 1); }

/* Where CUDA 11 kept the larger tiles. */
namespace experimental {
template <unsigned ValueBytes = 8, unsigned MaxBlockSize = 1024>
struct block_tile_memory : cooperative_groups::block_tile_memory<MaxBlockSize> {};
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;
} // namespace experimental

} // namespace cooperative_groups

#endif
