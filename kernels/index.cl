/* A thread's place in the grid. Each function takes the axis: 0, 1 or 2. */
#ifndef CUDASHIM_INDEX_CL
#define CUDASHIM_INDEX_CL
#include <cudashim/base.cl>

/* A kernel may set CS_ROUTE to another form of what CS_ROUTED names; see resume.cl. */
#define CS_ROUTE _direct
#define CS_ROUTED(name) CS_JOIN(name, CS_ROUTE)
#define CS_JOIN(a, b) CS_JOIN_NOW(a, b)
#define CS_JOIN_NOW(a, b) a##b

#ifndef CS_LONE_WARPS
#define CS_LONE_WARPS 0
#endif

#if !defined(CS_BLOCK_X) || defined(CS_UNSTATED_SIZE)
#define CS_GROUP_SIZE
#elif defined(CS_ITEMS)
#define CS_GROUP_SIZE __attribute__((reqd_work_group_size(CS_ITEMS, 1, 1)))
#else
#define CS_GROUP_SIZE                                                                              \
  __attribute__((reqd_work_group_size(CS_BLOCK_X << CS_LONE_WARPS, CS_BLOCK_Y, CS_BLOCK_Z)))
#endif
#ifdef CS_ASK_WAVE
#define CS_KERNEL kernel CS_GROUP_SIZE __attribute__((intel_reqd_sub_group_size(CS_WAVE)))
#else
#define CS_KERNEL kernel CS_GROUP_SIZE
#endif

/* A launch with slots comes in several rows of work-groups. cs_grid.w counts those before this row.
 */
#if CS_SLOTS
#define cs_index_groups(axis) ((axis) == 0 ? cs_grid.x : (axis) == 1 ? cs_grid.y : cs_grid.z)
#define cs_index_group(axis)                                                                       \
  ((cs_grid.w + get_group_id(0)) /                                                                 \
   ((axis) == 0   ? 1                                                                              \
    : (axis) == 1 ? cs_grid.x                                                                      \
                  : cs_grid.x * cs_grid.y) %                                                       \
   cs_index_groups(axis))
#else
#define cs_index_groups get_num_groups
#define cs_index_group get_group_id
#endif

#ifdef CS_BLOCK_X
#define cs_index_block_size_direct(axis)                                                           \
  ((uint)((axis) == 0 ? CS_BLOCK_X : (axis) == 1 ? CS_BLOCK_Y : CS_BLOCK_Z))
#define cs_index_thread_direct(axis)                                                               \
  (cs_index_block_size_direct(axis) == 1 ? 0 : (uint)get_local_id(axis))
#else
#define cs_index_block_size_direct(axis) ((uint)get_local_size(axis))
#define cs_index_thread_direct(axis) ((uint)get_local_id(axis))
#endif
#define cs_index_thread(axis) CS_ROUTED(cs_index_thread)(axis)
#define cs_index_block_size(axis) CS_ROUTED(cs_index_block_size)(axis)
#define cs_index_of_rank(axis, rank)                                                               \
  ((axis) == 0   ? (rank) % cs_index_block_size(0)                                                 \
   : (axis) == 1 ? (rank) / cs_index_block_size(0) % cs_index_block_size(1)                        \
                 : (rank) / cs_index_block_size(0) / cs_index_block_size(1))

/* On the split route, a block is several work-groups in a row. */
#ifdef CS_SPLIT
#define CS_PARTS(axis) ((axis) ? 1 : CS_BLOCK_X * CS_BLOCK_Y * CS_BLOCK_Z / CS_ITEMS)
#undef cs_index_thread_direct
#define cs_index_thread_direct(axis)                                                               \
  cs_index_of_rank(axis, (uint)(cs_index_group(0) % CS_PARTS(0) * CS_ITEMS + get_local_id(0)))
#define cs_index_block(axis) ((uint)(cs_index_group(axis) / CS_PARTS(axis)))
#define cs_index_grid_size(axis) ((uint)(cs_index_groups(axis) / CS_PARTS(axis)))
#else
#define cs_index_block(axis) ((uint)cs_index_group(axis))
#define cs_index_grid_size(axis) ((uint)cs_index_groups(axis))
#endif

/* A CPU driver loads neighbouring threads' elements together only if it sees that their indices
 * cannot wrap. It knows that of a signed index, and of get_global_id, which `sum` equals if the
 * block is `width` wide. */
#define cs_index_in_grid(axis, width, sum) CS_ROUTED(cs_index_in_grid)(axis, width, sum)
#if CS_CPU && !CS_SLOTS && !defined(CS_ITEMS) && !defined(CS_PART_WARPS)
#define cs_index_widen(index) ((ulong)(int)(index))
#define cs_index_in_grid_direct(axis, width, sum)                                                  \
  (cs_index_block_size_direct(axis) == (width) ? (uint)get_global_id(axis) : (sum))
#else
#define cs_index_widen(index) ((ulong)(index))
#define cs_index_in_grid_direct(axis, width, sum) (sum)
#endif
#define cs_index_in_grid_serial(axis, width, sum) (sum)

/* Warps are cut from the threads in this order. */
#define cs_index_rank()                                                                            \
  ((cs_index_thread(2) * cs_index_block_size(1) + cs_index_thread(1)) * cs_index_block_size(0) +   \
   cs_index_thread(0))
#define cs_index_threads()                                                                         \
  (cs_index_block_size(0) * cs_index_block_size(1) * cs_index_block_size(2))

#endif
