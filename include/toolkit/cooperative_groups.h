/* Cooperative groups: the block, the grid, and the ways to divide a block. */
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_

#if defined(__cplusplus) && defined(__CUDACC__)
#include <cudashim/groups/block.h>
#include <cudashim/groups/cluster.h>
#include <cudashim/groups/coalesced.h>
#include <cudashim/groups/tile.h>

namespace cooperative_groups {

template <class Group> __CUDASHIM_GROUP void sync(const Group &group) { group.sync(); }
template <class Group> __CUDASHIM_GROUP void synchronize(const Group &group) { group.sync(); }

template <class Group>
__CUDASHIM_GROUP auto thread_rank(const Group &group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}
template <class Group>
__CUDASHIM_GROUP auto group_size(const Group &group) -> decltype(group.num_threads()) {
  return group.num_threads();
}

template <class Group, class Function, class... Arguments>
__CUDASHIM_GROUP void invoke_one(const Group &group, Function &&function,
                                 Arguments &&...arguments) {
  if (group.thread_rank() == 0)
    function(static_cast<Arguments &&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
__CUDASHIM_GROUP auto invoke_one_broadcast(const Group &group, Function &&function,
                                           Arguments &&...arguments)
    -> __detail::plain<decltype(function(static_cast<Arguments &&>(arguments)...))> {
  typedef __detail::plain<decltype(function(static_cast<Arguments &&>(arguments)...))> Result;
  __detail::words<Result> result = {};
  if (group.thread_rank() == 0)
    result = __detail::words<Result>::of(function(static_cast<Arguments &&>(arguments)...));
  return group.shfl(result, 0).value();
}

} // namespace cooperative_groups
#endif

#endif
