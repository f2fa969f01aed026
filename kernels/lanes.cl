/* The wide route: its vectors, its rows, and the loop over a block's warps. Only the translator's
 * text uses this, and that first defines:
 *
 *   CS_FEWEST_LANES, CS_MOST_LANES  how many lanes it may run at once: 8, 16 or 32
 *   CS_LONGEST_ROW                  the longest row that its scalars can stand for
 *   CS_ROWS_ALIKE                   whether threads that differ only in y and z do the same
 *   CS_ALIGNED_ROWS                 whether a row's length must divide blockDim.x
 *
 * Where fewer than 32 lanes run at once, "warp" here means that many. A mask has a bit for each. */
#ifndef CUDASHIM_LANES_CL
#define CUDASHIM_LANES_CL
#include <cudashim/index.cl>
#include <cudashim/pointer.cl>

#ifdef CS_BLOCK_X
#define CS_MOST_THREADS (CS_BLOCK_X * CS_BLOCK_Y * CS_BLOCK_Z)
#define CS_WIDTH_MULTIPLE (CS_BLOCK_X & -CS_BLOCK_X)
#define CS_ONE_ROW (CS_BLOCK_Y * CS_BLOCK_Z == 1)
#define cs_index_block_size_wide cs_index_block_size_direct
#else
#ifndef CS_ONE_ROW
#define CS_ONE_ROW 0
#endif
#define cs_index_block_size_wide(axis) (CS_ONE_ROW && axis ? 1 : cs_shape.s##axis)
#endif

#if CS_MOST_LANES == 8 || (CS_FEWEST_LANES == 8 && CS_MOST_THREADS <= 8)
#define CS_LANES_AT_ONCE 8
#elif CS_MOST_LANES == 16 || (CS_FEWEST_LANES <= 16 && CS_MOST_THREADS <= 16)
#define CS_LANES_AT_ONCE 16
#else
#define CS_LANES_AT_ONCE 32
#endif

#define CS_ROW_CAN_BE(n)                                                                           \
  (n <= CS_LANES_AT_ONCE && n <= CS_LONGEST_ROW &&                                                 \
   (n <= CS_WIDTH_MULTIPLE || (CS_ONE_ROW && !CS_ALIGNED_ROWS)))
#if CS_ROW_CAN_BE(32)
#define CS_ROW 32
#elif CS_ROW_CAN_BE(16)
#define CS_ROW 16
#elif CS_ROW_CAN_BE(8)
#define CS_ROW 8
#elif CS_ROW_CAN_BE(4)
#define CS_ROW 4
#elif CS_ROW_CAN_BE(2)
#define CS_ROW 2
#else
#define CS_ROW 1
#endif
#define CS_ROWS (CS_LANES_AT_ONCE / CS_ROW)
#define CS_EVERY_LANE (~0U >> (32 - CS_LANES_AT_ONCE))
#define CS_EVERY_LANE_OF_ROW (~0U >> (32 - CS_ROW))

#define CS_VECTOR(T)                                                                               \
  typedef T T##W __attribute__((ext_vector_type(CS_LANES_AT_ONCE)));                               \
  typedef T T##_row __attribute__((ext_vector_type(CS_ROW)));                                      \
  typedef union {                                                                                  \
    T##W all;                                                                                      \
    T lane[CS_LANES_AT_ONCE];                                                                      \
  } T##_stash;
CS_VECTOR(char)
CS_VECTOR(uchar)
CS_VECTOR(ushort)
CS_VECTOR(int)
CS_VECTOR(uint)
CS_VECTOR(long)
CS_VECTOR(ulong)
CS_VECTOR(float)
CS_VECTOR(double)

#define CS_AS(T, vector) __builtin_astype(vector, T##W)
#define CS_TO(T, vector) __builtin_convertvector(vector, T##W)
#define CS_INLINE static inline __attribute__((always_inline))
/* Unless told, clang keeps a function with no vector parameter to 256 bits, and its caller then
 * waits long for each register that it stored in halves. */
#define CS_OUTLINE static __attribute__((noinline, min_vector_width(512)))
#define CS_ROLLED _Pragma("clang loop unroll(disable) vectorize(disable)")

/* A CPU has one memory, so any pointer can be used as a global one. */
#define CS_FLAT(pointer) ((global uchar *)(ulong)(pointer))
/* PoCL crashes on arithmetic with a local array's address, unless it cannot see what that is. */
#define CS_FLAT_ARRAY(name, bytes, alignment, at)                                                  \
  CS_SHARED_ARRAY(name##_local, bytes, alignment, at);                                             \
  local uchar *volatile name##_hidden = name##_local;                                              \
  global uchar *const name = CS_FLAT(name##_hidden)

/* CS_FROM_n(first) is a list of n numbers. */
#define CS_FROM_2(i) (i), (i) + 1
#define CS_FROM_4(i) CS_FROM_2(i), CS_FROM_2(i + 2)
#define CS_FROM_8(i) CS_FROM_4(i), CS_FROM_4(i + 4)
#define CS_FROM_16(i) CS_FROM_8(i), CS_FROM_8(i + 8)
#define CS_FROM_32(i) CS_FROM_16(i), CS_FROM_16(i + 16)
#define CS_FROM(count, i) CS_JOIN(CS_FROM_, count)(i)
#define CS_PAIR(count, a, b) __builtin_shufflevector(a, b, CS_FROM(count, 0))
#if CS_LANES_AT_ONCE == 32
#define CS_HALF 16
#elif CS_LANES_AT_ONCE == 16
#define CS_HALF 8
#else
#define CS_HALF 4
#endif

static constant uintW cs_lane_numbers = {CS_FROM(CS_LANES_AT_ONCE, 0)};

/* Statements or an expression for each row r, whose first lane is l. A few rows are written out, so
 * that their scalars stay in registers. */
#define CS_IN_ROW(row, ...)                                                                        \
  {                                                                                                \
    enum { r = row, l = row * CS_ROW };                                                            \
    __VA_ARGS__                                                                                    \
  }
#define CS_OF_ROW(row, value) (CS_IN_ROW(row, value;))
#if CS_ROWS == 1
#define CS_BY_ROW(...) CS_IN_ROW(0, __VA_ARGS__)
#define CS_JOIN_ROWS(value) CS_OF_ROW(0, value)
#elif CS_ROWS == 2
#define CS_BY_ROW(...) CS_IN_ROW(0, __VA_ARGS__) CS_IN_ROW(1, __VA_ARGS__)
#define CS_JOIN_ROWS(value) CS_PAIR(CS_LANES_AT_ONCE, CS_OF_ROW(0, value), CS_OF_ROW(1, value))
#elif CS_ROWS == 4
#define CS_BY_ROW(...)                                                                             \
  CS_IN_ROW(0, __VA_ARGS__)                                                                        \
  CS_IN_ROW(1, __VA_ARGS__) CS_IN_ROW(2, __VA_ARGS__) CS_IN_ROW(3, __VA_ARGS__)
#define CS_JOIN_ROWS(value)                                                                        \
  CS_PAIR(CS_LANES_AT_ONCE, CS_PAIR(CS_HALF, CS_OF_ROW(0, value), CS_OF_ROW(1, value)),            \
          CS_PAIR(CS_HALF, CS_OF_ROW(2, value), CS_OF_ROW(3, value)))
#else
#define CS_BY_ROW(...)                                                                             \
  CS_ROLLED for (uint r = 0, l = 0; r < CS_ROWS; r++, l += CS_ROW) { __VA_ARGS__ }
#endif

/* A vector in which each row has that scalar. */
#if CS_ROWS <= 4
#define CS_SPREAD(T, scalar) CS_JOIN_ROWS((T##_row)(scalar))
#else
#define CS_SPREAD(T, scalar)                                                                       \
  ({                                                                                               \
    T##_stash spread;                                                                              \
    CS_BY_ROW(((T##_row *)spread.lane)[r] = (T##_row)(scalar);)                                    \
    spread.all;                                                                                    \
  })
#endif
#define CS_STEPS(T, stride) (CS_TO(T, cs_lane_numbers & (CS_ROW - 1)) * (T)(stride))
/* The values of a row that follow from a 32-bit value which was widened and scaled. */
#define CS_WIDENED_STEPS(first, narrow, step, scale)                                               \
  (CS_SPREAD(ulong, first - (ulong)(narrow) * (scale)) +                                           \
   CS_TO(ulong, CS_SPREAD(uint, narrow) + CS_STEPS(uint, step)) * (ulong)(scale))
#define CS_WRAPS(narrow, step) (((long)(narrow) + (step) * (CS_ROW - 1L)) >> 32)

#define CS_ROW_OF(mask) ((mask) >> l & CS_EVERY_LANE_OF_ROW)
#define CS_ROW_IS_ACTIVE(mask) (CS_ROW_OF(mask) != 0)
#define CS_IF_ACTIVE(mask, pointer)                                                                \
  (CS_ROWS == 1 || CS_ROW_IS_ACTIVE(mask) ? pointer : CS_FLAT(cs_lanes_nothing))
static constant ulong cs_lanes_nothing[32] __attribute__((aligned(256))) = {0};
#define CS_COMBINE_ROWS(bits)                                                                      \
  ({                                                                                               \
    uint combined = 0;                                                                             \
    CS_BY_ROW(combined |= (bits) << l;)                                                            \
    combined;                                                                                      \
  })
#define CS_ROW_BITS(truth) CS_COMBINE_ROWS((truth) ? CS_EVERY_LANE_OF_ROW : 0)

/* A truth value is either a mask, or a vector of 0 and -1. */
#define CS_TRUTH(mask) (((uintW)(mask) & (uintW)1 << cs_lane_numbers) != 0)
#if defined(__AVX2__) && CS_LANES_AT_ONCE == 32
#define CS_MASK(truth) ((uint)__builtin_ia32_pmovmskb256(CS_X86(char, 32, CS_TO(char, truth))))
#elif defined(__AVX2__) && CS_LANES_AT_ONCE == 16
#define CS_MASK(truth) ((uint)__builtin_ia32_pmovmskb128(CS_X86(char, 16, CS_TO(char, truth))))
#elif defined(__AVX2__)
#define CS_MASK(truth) ((uint)__builtin_ia32_movmskps256(CS_X86(float, 32, truth)))
#else
#define CS_MASK(truth) __builtin_reduce_or(CS_AS(uint, truth) & (uintW)1 << cs_lane_numbers)
#endif
#define CS_X86(T, bytes, vector) __builtin_astype(vector, T __attribute__((vector_size(bytes))))

/* The lanes of each row whose 64-bit value is below a bound. */
#define CS_BELOW(T, bound, first, narrow, step, scale)                                             \
  CS_COMBINE_ROWS(cs_lanes_below((ulong)(bound) + CS_BIAS_##T, (ulong)(first) + CS_BIAS_##T,       \
                                 narrow, step, scale))
#define CS_BIAS_ulong 0
#define CS_BIAS_long (1UL << 63)

CS_INLINE long cs_lanes_distance(uint lane, uint narrow, int step, long scale) {
  return ((long)(narrow + lane * step) - narrow) * scale;
}
CS_OUTLINE __attribute__((const)) uint cs_lanes_count_below(ulong bound, ulong first, uint narrow,
                                                            int step, long scale) {
  uint bits = 0;
  CS_ROLLED for (uint lane = 0; lane < CS_ROW; lane++) bits |=
      (uint)(first + cs_lanes_distance(lane, narrow, step, scale) < bound) << lane;
  return bits;
}
CS_INLINE uint cs_lanes_below(ulong bound, ulong first, uint narrow, int step, long scale) {
  ulong last = first + (CS_ROW - 1) * step * scale;
  if (__builtin_expect(last < bound && first <= last && !CS_WRAPS(narrow, step), 1))
    return CS_EVERY_LANE_OF_ROW;
  return first >= bound && first <= last && !CS_WRAPS(narrow, step)
             ? 0
             : cs_lanes_count_below(bound, first, narrow, step, scale);
}

/* The same for a 32-bit value that counts up by one, and may wrap. `sense` is ~ for the other
 * lanes. AVX2 takes long to make a mask of `truth`, which is the comparison of the vectors. */
#if CS_ROWS == 1 && defined(__AVX2__) && !defined(__AVX512F__)
#define CS_COUNTED(sense, T, bound, first, truth)                                                  \
  CS_COMBINE_ROWS(CS_EVERY_LANE &sense cs_lanes_counted((uint)(bound) ^ CS_BIAS_##T,               \
                                                        (uint)(first) ^ CS_BIAS_##T))
#else
#define CS_COUNTED(sense, T, bound, first, truth) CS_MASK(truth)
#endif
#define CS_BIAS_uint 0
#define CS_BIAS_int (1U << 31)

CS_INLINE uint cs_lanes_first(long count) {
  return (1UL << (count < 0 ? 0 : count > 32 ? 32 : count)) - 1;
}
CS_INLINE uint cs_lanes_counted(long bound, long first) {
  long wrap = (1L << 32) - first;
  return cs_lanes_first(bound - first) | (cs_lanes_first(wrap + bound) & ~cs_lanes_first(wrap));
}

/* As in arith.cl, a shift by the width or more shifts every bit out. */
#define CS_SHIFT(T, value, shift, count) ((count) < 8 * (T)sizeof(T) ? (value)shift(count) : 0)
#define CS_LONGEST_SHIFT(T, count) ((count) < 8 * (T)sizeof(T) ? (count) : 8 * (T)sizeof(T) - 1)
/* A double's quotient or root, rounded again, is the correctly rounded one of two floats. */
#if CS_EXACT_DIVIDE
#define CS_QUOTIENT(a, b) ((a) / (b))
#else
#define CS_QUOTIENT(a, b) CS_TO(float, CS_TO(double, a) / CS_TO(double, b))
#endif
/* A product that no driver can fuse into a sum. */
#define CS_ROUNDED(T, product)                                                                     \
  ({                                                                                               \
    volatile T##W rounded = product;                                                               \
    rounded;                                                                                       \
  })

/* For what is done lane by lane. */
#define CS_STASH(T, name, vector) T##_stash name = {(T##W)(vector)};
#define CS_BY_LANE(mask)                                                                           \
  CS_ROLLED for (uint rest = mask, l, r; rest && (l = __builtin_ctz(rest), r = l / CS_ROW, true);  \
                 rest &= rest - 1)
#define CS_LAST_LANE(mask) (0x80000000U >> __builtin_clz(mask))

/* The lane l of the warp that is running. */
#undef CS_ROUTE
#define CS_ROUTE _wide
#define CS_RANK (cs_warp * CS_LANES_AT_ONCE + l)
#define cs_index_thread_wide(axis) cs_index_thread_wide##axis
#define cs_index_thread_wide0 (CS_ONE_ROW ? CS_RANK : CS_RANK % cs_index_block_size(0))
#define cs_index_thread_wide1                                                                      \
  (CS_ONE_ROW ? 0 : CS_RANK / cs_index_block_size(0) % cs_index_block_size(1))
#define cs_index_thread_wide2                                                                      \
  (CS_ONE_ROW ? 0 : CS_RANK / (cs_index_block_size(0) * cs_index_block_size(1)))
#define cs_index_in_grid_wide(axis, width, sum) (sum)

/* Intel's driver would vectorise across work-items too. */
#define CS_WIDE_KERNEL kernel __attribute__((reqd_work_group_size(1, 1, 1), vec_type_hint(float16)))

#define CS_MOST_WARPS ((CS_MOST_THREADS + CS_LANES_AT_ONCE - 1) / CS_LANES_AT_ONCE)
/* Such threads store the same values, or else race. On a GPU they then all read before any writes,
 * so the first row gives its answer. */
#define CS_RUNNING (CS_ROWS_ALIKE ? cs_index_block_size(0) : cs_index_threads())
#define CS_EACH_WARP                                                                               \
  CS_ROLLED for (uint cs_warp = 0; cs_warp * CS_LANES_AT_ONCE < CS_RUNNING; cs_warp++)
#define CS_PRESENT_LANES                                                                           \
  const uint cs_all = CS_RUNNING % CS_LANES_AT_ONCE == 0 ||                                        \
                              CS_WIDTH_MULTIPLE >= CS_LANES_AT_ONCE ||                             \
                              cs_warp < CS_RUNNING / CS_LANES_AT_ONCE                              \
                          ? CS_EVERY_LANE                                                          \
                          : (1U << CS_RUNNING % CS_LANES_AT_ONCE) - 1;

/* The start of the warp's private memory, or with 1 its end. */
#define CS_PRIVATE_MEMORY(warps, bytes, alignment)                                                 \
  enum { cs_private_bytes = bytes * CS_LANES_AT_ONCE, cs_private_warps = warps };                  \
  uchar cs_private[cs_private_warps * cs_private_bytes + 1] __attribute__((aligned(alignment)));
#define CS_PRIVATE(end)                                                                            \
  (CS_FLAT(cs_private) + ((cs_private_warps > 1 ? cs_warp : 0) + end) * (ulong)cs_private_bytes)

/* A kernel with no stop runs each warp to its end. */
#define CS_BEGIN_WARPS                                                                             \
  CS_EACH_WARP {                                                                                   \
    CS_PRESENT_LANES
#define CS_END_WARPS                                                                               \
  cs_done:;                                                                                        \
  }

/* Any other runs in rounds, in which each warp goes on to its next stop. A barrier opens when no
 * warp has stopped merely to give the others a turn. `cs_site` is twice the stop's number, plus 1
 * at a barrier. */
#define CS_BEGIN_ROUNDS(takes_turns)                                                               \
  struct cs_own_t cs_warps[CS_MOST_WARPS];                                                         \
  CS_EACH_WARP cs_warps[cs_warp].cs_site = 0;                                                      \
  uint cs_votes = 0, cs_count = 0;                                                                 \
  for (bool cs_again = true, cs_turned = false; cs_again;) {                                       \
    const bool cs_shut = takes_turns && cs_turned;                                                 \
    cs_again = cs_turned = false;                                                                  \
    if (!cs_shut)                                                                                  \
      cs_count = cs_votes, cs_votes = 0;                                                           \
    CS_EACH_WARP {                                                                                 \
      CS_PRESENT_LANES                                                                             \
      struct cs_own_t *const cs_own = cs_warps + cs_warp;                                          \
      if (cs_shut && cs_own->cs_site & 1) {                                                        \
        cs_again = true;                                                                           \
        continue;                                                                                  \
      }                                                                                            \
      switch (cs_own->cs_site >> 1) {                                                              \
      default:                                                                                     \
        continue;                                                                                  \
      case 0:;
#define CS_STOP(number, at_barrier)                                                                \
  cs_own->cs_site = 2 * number + at_barrier;                                                       \
  cs_again = true;                                                                                 \
  cs_turned |= !at_barrier;                                                                        \
  continue;                                                                                        \
  case number:;
#define CS_STOP_AT_BARRIER(number) CS_STOP(number, 1)
#define CS_STOP_FOR_A_TURN(number) CS_STOP(number, 0)
#define CS_END_ROUNDS                                                                              \
  }                                                                                                \
  cs_done:                                                                                         \
  cs_own->cs_site = ~1U;                                                                           \
  }                                                                                                \
  }

#endif
