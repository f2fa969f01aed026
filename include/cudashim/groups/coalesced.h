/* Groups of any lanes of one warp. A thread's rank is the number of the group's lanes below it. */
#ifndef CUDASHIM_GROUPS_COALESCED_H
#define CUDASHIM_GROUPS_COALESCED_H

#include <cudashim/groups/block.h>

namespace cooperative_groups {
namespace __detail {

/* The lane of the member with this rank, by halving. */
__CUDASHIM_GROUP unsigned lane_of_rank(unsigned lanes, unsigned rank) {
  unsigned lane = 0;
#pragma unroll
  for (unsigned step = 16; step; step /= 2)
    if (static_cast<unsigned>(__builtin_popcount(lanes & ((1u << (lane + step)) - 1))) <= rank)
      lane += step;
  return lane;
}

/* Turns a bit for each lane into a bit for each rank. */
__CUDASHIM_GROUP unsigned by_rank(unsigned lanes, unsigned chosen) {
  if (lanes == ~0u)
    return chosen;
  unsigned ranks = 0;
  for (unsigned rank = 0; lanes; lanes &= lanes - 1, rank++)
    ranks |= (chosen >> __builtin_ctz(lanes) & 1) << rank;
  return ranks;
}

} // namespace __detail

class coalesced_group : public thread_group {
public:
  __CUDASHIM_GROUP explicit coalesced_group(unsigned lanes, unsigned place = 0, unsigned places = 1)
      : thread_group(lanes, __builtin_popcount(lanes),
                     __builtin_popcount(lanes & ((1u << __cs_lane()) - 1))),
        __place(place), __places(places) {}

  __CUDASHIM_GROUP void sync() const { __syncwarp(__lanes); }
  __CUDASHIM_GROUP unsigned num_threads() const { return __size; }
  __CUDASHIM_GROUP unsigned size() const { return __size; }
  __CUDASHIM_GROUP unsigned thread_rank() const { return __rank; }
  __CUDASHIM_GROUP unsigned meta_group_rank() const { return __place; }
  __CUDASHIM_GROUP unsigned meta_group_size() const { return __places; }

  /* A rank outside the group gives the caller's own value. */
  template <class T> __CUDASHIM_GROUP T shfl(T value, unsigned rank) const {
    unsigned lane = rank < __size ? __detail::lane_of_rank(__lanes, rank) : __cs_lane();
    return __detail::shuffle<__cs_shuffle_idx>(__lanes, value, __size == 32 ? rank : lane);
  }
  template <class T> __CUDASHIM_GROUP T shfl_up(T value, unsigned distance) const {
    return shfl(value, distance <= __rank ? __rank - distance : __rank);
  }
  template <class T> __CUDASHIM_GROUP T shfl_down(T value, unsigned distance) const {
    return shfl(value, distance < __size - __rank ? __rank + distance : __rank);
  }

  __CUDASHIM_GROUP int any(int predicate) const { return __any_sync(__lanes, predicate); }
  __CUDASHIM_GROUP int all(int predicate) const { return __all_sync(__lanes, predicate); }
  __CUDASHIM_GROUP unsigned ballot(int predicate) const {
    return __detail::by_rank(__lanes, __ballot_sync(__lanes, predicate));
  }
  template <class T> __CUDASHIM_GROUP unsigned match_any(T value) const {
    return __detail::by_rank(__lanes, __match_any_sync(__lanes, value));
  }
  template <class T> __CUDASHIM_GROUP unsigned match_all(T value, int &all) const {
    return __detail::by_rank(__lanes, __match_all_sync(__lanes, value, &all));
  }

private:
  unsigned __place, __places;
};

__CUDASHIM_GROUP coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

/* `size` is a power of two, at most 32. */
__CUDASHIM_GROUP coalesced_group tiled_partition(const coalesced_group &parent, unsigned size) {
  unsigned place = parent.thread_rank() / size, first = place * size, end = first + size;
  unsigned lanes = parent.__lanes & ~0u << __detail::lane_of_rank(parent.__lanes, first);
  if (end < parent.size())
    lanes &= (1u << __detail::lane_of_rank(parent.__lanes, end)) - 1;
  return coalesced_group(lanes, place, (parent.size() + size - 1) / size);
}

__CUDASHIM_GROUP thread_group tiled_partition(const thread_group &parent, unsigned size) {
  if (size == 0 || size > 32 || (size & (size - 1)))
    __trap();
  if (parent.__lanes)
    return tiled_partition(coalesced_group(parent.__lanes), size);
  /* The block may end within its last tile. */
  unsigned left = parent.__size - (parent.__rank & ~(size - 1)), count = left < size ? left : size;
  return thread_group(~0u >> (32 - count) << (__cs_lane() & ~(size - 1)), count,
                      parent.__rank & (size - 1));
}

/* The groups are numbered in the order of their first lanes. */
template <class Label>
__CUDASHIM_GROUP coalesced_group labeled_partition(const thread_group &parent, Label label) {
  unsigned lanes = __cs_match_any(parent.__lanes, (unsigned long long)label);
  unsigned first = __builtin_ctz(lanes),
           firsts = __ballot_sync(parent.__lanes, __cs_lane() == first);
  return coalesced_group(lanes, __builtin_popcount(firsts & ((1u << first) - 1)),
                         __builtin_popcount(firsts));
}

__CUDASHIM_GROUP coalesced_group binary_partition(const thread_group &parent, bool side) {
  unsigned yes = __ballot_sync(parent.__lanes, side);
  if (yes == 0 || yes == parent.__lanes)
    return coalesced_group(parent.__lanes);
  return coalesced_group(side ? yes : parent.__lanes ^ yes, side, 2);
}

/* Only a group within a warp can be divided by value. */
template <class Label> __device__ void labeled_partition(const thread_block &, Label) = delete;
__device__ void binary_partition(const thread_block &, bool) = delete;

} // namespace cooperative_groups

#endif
