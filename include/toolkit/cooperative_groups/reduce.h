/* A reduction over a tile or a coalesced group, whose result every thread gets. */
#ifndef CUDASHIM_COOPERATIVE_GROUPS_REDUCE_H
#define CUDASHIM_COOPERATIVE_GROUPS_REDUCE_H

#if defined(__cplusplus) && defined(__CUDACC__)
#include <cudashim/groups/operators.h>

namespace cooperative_groups {
namespace __detail {

/* From the widest step down, which is the order in which CUDA rounds a sum of floats. */
template <unsigned Size, class T, class Operator>
__CUDASHIM_GROUP T reduce(const lane_tile<Size> &tile, T value, Operator &combine) {
#pragma unroll
  for (unsigned flip = Size / 2; flip; flip /= 2)
    value = combine(value, tile.shfl_xor(value, flip));
  return value;
}

template <unsigned Size, class T, class Operator>
__CUDASHIM_GROUP T reduce(const warps_tile<Size> &tile, T value, Operator &combine) {
  return tile.__gather(__detail::reduce(lane_tile<32>(), value, combine), 0, 0, Size / 32 - 1,
                       combine);
}

template <class T, class Operator>
__CUDASHIM_GROUP T reduce(const coalesced_group &group, T value, Operator &combine) {
  if (group.size() == 32)
    return __detail::reduce(lane_tile<32>(), value, combine);
  return group.shfl(scan_lanes(group, value, combine), group.size() - 1);
}

} // namespace __detail

template <class Group, class T, class Operator>
__CUDASHIM_GROUP auto reduce(const Group &group, T value, Operator &&combine)
    -> __detail::plain<decltype(combine(value, value))> {
  __detail::plain<decltype(combine(value, value))> own = value;
  return __detail::reduce(group, own, combine);
}

template <class Group, class Atomic, class T, class Operator>
__CUDASHIM_GROUP void reduce_update_async(const Group &group, Atomic &&atomic, T value,
                                          Operator &&combine) {
  auto result = cooperative_groups::reduce(group, value, combine);
  if (group.thread_rank() == 0)
    __detail::update(combine, atomic, result, std::is_integral<decltype(result)>());
}

template <class Group, class Atomic, class T, class Operator>
__CUDASHIM_GROUP auto reduce_store_async(const Group &group, Atomic &&atomic, T value,
                                         Operator &&combine) -> decltype(atomic.store(value)) {
  auto result = cooperative_groups::reduce(group, value, combine);
  if (group.thread_rank() == 0)
    atomic.store(result);
}

template <class Group, class Place, class T, class Operator>
__CUDASHIM_GROUP void reduce_store_async(const Group &group, Place *place, T value,
                                         Operator &&combine) {
  auto result = cooperative_groups::reduce(group, value, combine);
  if (group.thread_rank() == 0)
    *place = result;
}

} // namespace cooperative_groups
#endif

#endif
