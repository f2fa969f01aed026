/* A thread's place in the grid. Each function takes the axis: 0, 1 or 2. */
#ifndef CUDASHIM_INDEX_CL
#define CUDASHIM_INDEX_CL
#include <cudashim/base.cl>

#ifdef CS_BLOCK_X
#define CS_KERNEL kernel __attribute__((reqd_work_group_size(CS_BLOCK_X, CS_BLOCK_Y, CS_BLOCK_Z)))
#define cs_index_block_size(axis)                                                                  \
  ((uint)((axis) == 0 ? CS_BLOCK_X : (axis) == 1 ? CS_BLOCK_Y : CS_BLOCK_Z))
#define cs_index_is_flat(axis) (cs_index_block_size(axis) == 1)
#else
#define CS_KERNEL kernel
#define cs_index_block_size(axis) ((uint)get_local_size(axis))
#define cs_index_is_flat(axis) 0
#endif
#define cs_index_item(axis) (cs_index_is_flat(axis) ? 0 : (uint)get_local_id(axis))
/* A resumable kernel redefines this, since its threads need not be work-items. */
#define cs_index_thread cs_index_item
#define cs_index_block(axis) ((uint)get_group_id(axis))
#define cs_index_grid_size(axis) ((uint)get_num_groups(axis))

/* Warps are cut from the threads in this order. */
#define cs_index_rank()                                                                            \
  ((cs_index_thread(2) * cs_index_block_size(1) + cs_index_thread(1)) * cs_index_block_size(0) +   \
   cs_index_thread(0))
#define cs_index_threads()                                                                         \
  (cs_index_block_size(0) * cs_index_block_size(1) * cs_index_block_size(2))

#endif
