/* The operators of reduce and the scans, and the scans themselves, on which a reduction over any
 * lanes is built. */
#ifndef CUDASHIM_GROUPS_OPERATORS_H
#define CUDASHIM_GROUPS_OPERATORS_H

#include <cooperative_groups.h>

namespace cooperative_groups {

/* `less` and `greater` give the value, not a truth. `update` applies the operator to an atomic. */
#define __CUDASHIM_OPERATOR(name, result, update)                                                  \
  template <class T> struct name {                                                                 \
    __CUDASHIM_GROUP T operator()(T a, T b) const { return result; }                               \
    template <class Atomic> static __CUDASHIM_GROUP T __update(Atomic &atomic, T value) {          \
      return atomic.update(value);                                                                 \
    }                                                                                              \
  };
__CUDASHIM_OPERATOR(plus, a + b, fetch_add)
__CUDASHIM_OPERATOR(less, b < a ? b : a, fetch_min)
__CUDASHIM_OPERATOR(greater, a < b ? b : a, fetch_max)
__CUDASHIM_OPERATOR(bit_and, (a & b), fetch_and)
__CUDASHIM_OPERATOR(bit_or, a | b, fetch_or)
__CUDASHIM_OPERATOR(bit_xor, a ^ b, fetch_xor)
#undef __CUDASHIM_OPERATOR

namespace __detail {

/* Both return what the atomic held before. */
template <class Operator, class Atomic, class T>
__CUDASHIM_GROUP auto update(Operator &, Atomic &atomic, T value, std::true_type)
    -> decltype(Operator::__update(atomic, value)) {
  return Operator::__update(atomic, value);
}
template <class Operator, class Atomic, class T>
__CUDASHIM_GROUP T update(Operator &combine, Atomic &atomic, T value, bool) {
  T old = atomic.load();
  while (!atomic.compare_exchange_weak(old, combine(old, value)))
    continue;
  return old;
}

template <class Group, class T, class Operator>
__CUDASHIM_GROUP T scan_lanes(const Group &group, T value, Operator &combine) {
#pragma unroll
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    if (distance >= group.size())
      break;
    T earlier = group.shfl_up(value, distance);
    if (distance <= group.thread_rank())
      value = combine(value, earlier);
  }
  return value;
}

} // namespace __detail
} // namespace cooperative_groups

#endif
