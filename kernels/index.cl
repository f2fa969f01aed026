/* A thread's place in the grid. Each function takes the axis: 0, 1 or 2. */
#ifndef CUDASHIM_INDEX_CL
#define CUDASHIM_INDEX_CL
#include <cudashim/base.cl>

/* A kernel may set CS_ROUTE to another form of what CS_ROUTED names; see resume.cl. */
#define CS_ROUTE _direct
#define CS_ROUTED(name) CS_JOIN(name, CS_ROUTE)
#define CS_JOIN(a, b) CS_JOIN_NOW(a, b)
#define CS_JOIN_NOW(a, b) a##b

/* NVIDIA's assembler ignores a limit on registers once it is told the block's size. */
#if defined(CS_BLOCK_X) && !defined(CS_FEW_REGISTERS)
#define CS_KERNEL kernel __attribute__((reqd_work_group_size(CS_BLOCK_X, CS_BLOCK_Y, CS_BLOCK_Z)))
#else
#define CS_KERNEL kernel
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
#define cs_index_block(axis) ((uint)get_group_id(axis))
#define cs_index_grid_size(axis) ((uint)get_num_groups(axis))

/* A CPU driver loads neighbouring threads' elements together only if it sees that their indices
 * cannot wrap. It knows that of a signed index, and of get_global_id, which `sum` equals if the
 * block is `width` wide. */
#define cs_index_in_grid(axis, width, sum) CS_ROUTED(cs_index_in_grid)(axis, width, sum)
#if CS_CPU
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
