/* Scans over a tile or a coalesced group. The first thread's exclusive result is T(). */
#ifndef CUDASHIM_COOPERATIVE_GROUPS_SCAN_H
#define CUDASHIM_COOPERATIVE_GROUPS_SCAN_H

#if defined(__cplusplus) && defined(__CUDACC__)
#include <cudashim/groups/operators.h>

namespace cooperative_groups {
namespace __detail {

template <bool Inclusive, class Group, class T, class Operator>
__CUDASHIM_GROUP T scan(const Group &group, T value, Operator &combine, const thread_group *) {
  value = scan_lanes(group, value, combine);
  if (Inclusive)
    return value;
  value = group.shfl_up(value, 1);
  return group.thread_rank() ? value : T();
}

template <bool Inclusive, class Group, class T, class Operator, unsigned Size>
__CUDASHIM_GROUP T scan(const Group &tile, T value, Operator &combine, const warps_tile<Size> *) {
  const lane_tile<32> warp;
  const unsigned place = tile.thread_rank() / 32;
  value = scan_lanes(warp, value, combine);
  T before = tile.__gather(value, 31, 0, place ? place - 1 : 0, combine);
  if (place)
    value = combine(value, before);
  if (Inclusive)
    return value;
  value = warp.shfl_up(value, 1);
  return warp.thread_rank() ? value : place ? before : T();
}

/* Adds the group's total to the atomic, and gives every thread what that held before. */
template <class Group, class Atomic, class T, class Operator>
__CUDASHIM_GROUP T claim(const Group &group, Atomic &atomic, T total, Operator &combine) {
  const unsigned last = group.size() - 1;
  if (group.thread_rank() == last)
    total = __detail::update(combine, atomic, total, std::is_integral<T>());
  return group.shfl(total, last);
}

} // namespace __detail

#define __CUDASHIM_SCAN(name, inclusive)                                                           \
  template <class Group, class T, class Operator = plus<T>>                                        \
  __CUDASHIM_GROUP auto name(const Group &group, T value, Operator &&combine = Operator())         \
      -> __detail::plain<decltype(combine(value, value))> {                                        \
    __detail::plain<decltype(combine(value, value))> own = value;                                  \
    return __detail::scan<inclusive>(group, own, combine, &group);                                 \
  }
__CUDASHIM_SCAN(inclusive_scan, true)
__CUDASHIM_SCAN(exclusive_scan, false)
#undef __CUDASHIM_SCAN

template <class Group, class Atomic, class T, class Operator = plus<T>>
__CUDASHIM_GROUP T inclusive_scan_update(const Group &group, Atomic &&atomic, T value,
                                         Operator &&combine = Operator()) {
  value = cooperative_groups::inclusive_scan(group, value, combine);
  return combine(__detail::claim(group, atomic, value, combine), value);
}

template <class Group, class Atomic, class T, class Operator = plus<T>>
__CUDASHIM_GROUP T exclusive_scan_update(const Group &group, Atomic &&atomic, T value,
                                         Operator &&combine = Operator()) {
  T before = cooperative_groups::exclusive_scan(group, value, combine);
  T old = __detail::claim(group, atomic, group.thread_rank() ? T(combine(before, value)) : value,
                          combine);
  return group.thread_rank() ? T(combine(old, before)) : old;
}

} // namespace cooperative_groups
#endif

#endif
