/* Clusters need compute capability 9.0. A kernel that uses one compiles, and fails at its launch.
 */
#ifndef CUDASHIM_GROUPS_CLUSTER_H
#define CUDASHIM_GROUPS_CLUSTER_H

#include <cudashim/groups/block.h>

namespace cooperative_groups {
namespace __detail {
__device__ unsigned cluster() __asm__("__cs_unsupported.thread block clusters are not supported");
}

class cluster_group {
public:
  struct arrival_token {};

  static __CUDASHIM_GROUP void sync() { __detail::cluster(); }
  static __CUDASHIM_GROUP arrival_token barrier_arrive() { return sync(), arrival_token(); }
  static __CUDASHIM_GROUP void barrier_wait(arrival_token && = {}) { sync(); }

  static __CUDASHIM_GROUP unsigned thread_rank() { return __detail::cluster(); }
  static __CUDASHIM_GROUP unsigned block_rank() { return __detail::cluster(); }
  static __CUDASHIM_GROUP unsigned num_threads() { return __detail::cluster(); }
  static __CUDASHIM_GROUP unsigned num_blocks() { return __detail::cluster(); }
  static __CUDASHIM_GROUP unsigned size() { return __detail::cluster(); }
  static __CUDASHIM_GROUP dim3 dim_threads() { return __detail::cluster(); }
  static __CUDASHIM_GROUP dim3 dim_blocks() { return __detail::cluster(); }
  static __CUDASHIM_GROUP dim3 thread_index() { return __detail::cluster(); }
  static __CUDASHIM_GROUP dim3 block_index() { return __detail::cluster(); }
  static __CUDASHIM_GROUP unsigned query_shared_rank(const void *) { return __detail::cluster(); }
  template <class T> static __CUDASHIM_GROUP T *map_shared_rank(T *address, int) {
    return sync(), address;
  }
};

__CUDASHIM_GROUP cluster_group this_cluster() { return cluster_group(); }

} // namespace cooperative_groups

#endif
