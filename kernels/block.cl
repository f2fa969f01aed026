/* Copies between global and local memory by a whole block, in the widest words that the addresses
 * and sizes allow. Every thread of the block must make the same call with the same arguments.
 *
 *   cs_block_copy_TO_FROM(to, from, bytes)
 *   cs_block_copy_strided_TO_FROM(to, to_pitch, from, from_pitch, row_bytes, rows)
 *
 * These are barriers on both sides. Each has a twin, cs_block_start_..., that is no barrier and
 * takes a last argument: an event to join, or 0. It returns the event for cs_block_wait. */
#ifndef CUDASHIM_BLOCK_CL
#define CUDASHIM_BLOCK_CL
#include <cudashim/index.cl>

/* wait_group_events alone does not order the copy against other threads' accesses. */
CS_FUNCTION void cs_block_wait(event_t event) {
  wait_group_events(1, &event);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

/* The largest of 16, 8, 4, 2 and 1 that divides every number that was or-ed into `bits`. */
CS_FUNCTION size_t cs_block_width(size_t bits) { return (bits | 16) & -(bits | 16); }

/* Copies `count` words that lie `to_step` and `from_step` words apart. PoCL's own copies are loops
 * in one work-item, which version 3.1 miscompiles when they stand in a branch with a barrier. */
#ifdef CS_SERIAL_BLOCKS
#define CS_BLOCK_WORDS(T, TO, FROM, to, from, count, to_step, from_step)                           \
  for (size_t i = cs_index_rank(); i < (count); i += cs_index_threads())                           \
  ((TO cs_##T *)(to))[i * (to_step)] = ((const FROM cs_##T *)(from))[i * (from_step)]
#else
#define CS_BLOCK_WORDS(T, TO, FROM, to, from, count, to_step, from_step)                           \
  if ((to_step) == (from_step))                                                                    \
    event = async_work_group_copy((TO T *)(to), (const FROM T *)(from), count, event);             \
  else                                                                                             \
    event = async_work_group_strided_copy((TO T *)(to), (const FROM T *)(from), count,             \
                                          (to_step) * (from_step), event)
#endif

#define CS_BLOCK_WIDEST(width, TO, FROM, to, from, count, to_step, from_step)                      \
  if ((width) == 16) {                                                                             \
    CS_BLOCK_WORDS(uint4, TO, FROM, to, from, count, to_step, from_step);                          \
  } else if ((width) == 8) {                                                                       \
    CS_BLOCK_WORDS(uint2, TO, FROM, to, from, count, to_step, from_step);                          \
  } else if ((width) == 4) {                                                                       \
    CS_BLOCK_WORDS(uint, TO, FROM, to, from, count, to_step, from_step);                           \
  } else if ((width) == 2) {                                                                       \
    CS_BLOCK_WORDS(ushort, TO, FROM, to, from, count, to_step, from_step);                         \
  } else {                                                                                         \
    CS_BLOCK_WORDS(uchar, TO, FROM, to, from, count, to_step, from_step);                          \
  }

#define CS_BLOCK_COPIES(pair, TO, FROM, local_pitch)                                               \
  CS_FUNCTION event_t cs_block_start_##pair(TO void *to, const FROM void *from, size_t bytes,      \
                                            event_t event) {                                       \
    const size_t width = cs_block_width((size_t)to | (size_t)from), whole = bytes & -width;        \
    CS_BLOCK_WIDEST(width, TO, FROM, to, from, bytes / width, 1, 1)                                \
    CS_BLOCK_WORDS(uchar, TO, FROM, (TO uchar *)to + whole, (const FROM uchar *)from + whole,      \
                   bytes - whole, 1, 1);                                                           \
    return event;                                                                                  \
  }                                                                                                \
                                                                                                   \
  /* OpenCL's strided copy serves rows of one word that are packed in local memory. */             \
  CS_FUNCTION event_t cs_block_start_strided_##pair(                                               \
      TO void *to, size_t to_pitch, const FROM void *from, size_t from_pitch, size_t row_bytes,    \
      size_t rows, event_t event) {                                                                \
    const size_t width = cs_block_width((size_t)to | (size_t)from | to_pitch | from_pitch);        \
    if (rows == 0 || (row_bytes == width && (local_pitch) == width)) {                             \
      CS_BLOCK_WIDEST(width, TO, FROM, to, from, rows, to_pitch / width, from_pitch / width)       \
      return event;                                                                                \
    }                                                                                              \
    for (size_t row = 0; row < rows; row++)                                                        \
      event =                                                                                      \
          cs_block_start_##pair((TO uchar *)to + row * to_pitch,                                   \
                                (const FROM uchar *)from + row * from_pitch, row_bytes, event);    \
    return event;                                                                                  \
  }                                                                                                \
                                                                                                   \
  CS_FUNCTION void cs_block_copy_##pair(TO void *to, const FROM void *from, size_t bytes) {        \
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                                           \
    cs_block_wait(cs_block_start_##pair(to, from, bytes, 0));                                      \
  }                                                                                                \
                                                                                                   \
  CS_FUNCTION void cs_block_copy_strided_##pair(TO void *to, size_t to_pitch,                      \
                                                const FROM void *from, size_t from_pitch,          \
                                                size_t row_bytes, size_t rows) {                   \
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                                           \
    cs_block_wait(                                                                                 \
        cs_block_start_strided_##pair(to, to_pitch, from, from_pitch, row_bytes, rows, 0));        \
  }

CS_BLOCK_COPIES(local_global, __local, __global, to_pitch)
CS_BLOCK_COPIES(global_local, __global, __local, from_pitch)

#endif
