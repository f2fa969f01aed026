/* The wide route's accesses at addresses that differ between lanes. An idle lane never touches its
 * address. Each CS_DEFINE_ macro makes the functions for one type of word, and a kernel's text asks
 * for those that it calls. */
#ifndef CUDASHIM_LANES_MEMORY_CL
#define CUDASHIM_LANES_MEMORY_CL
#include <cudashim/lanes.cl>

/* What a kernel hands to these functions. A lane's address has one of three forms:
 *   strided   its row's base, and the steps of a 32-bit value from that row's `narrow`, scaled
 *   indexed   its row's base, and its own index, scaled
 *   anywhere  the address itself */
typedef struct {
  union {
    ucharW uchar_words[1];
    ushortW ushort_words[1];
    uintW uint_words[4];
    ulongW ulong_words[2];
  };
  union {
    ulongW address;
    ulong addresses[CS_LANES_AT_ONCE];
  };
  union {
    intW index;
    int indices[CS_LANES_AT_ONCE];
  };
  ulong base[CS_ROWS];
  uint narrow[CS_ROWS];
  ulong2 sink;
} cs_places;

#define CS_AT_STRIDED(first, from) CS_BY_ROW(cs_at.base[r] = first; cs_at.narrow[r] = from;)
#define CS_AT_INDEXED(first, vector)                                                               \
  CS_BY_ROW(cs_at.base[r] = first;) cs_at.index = CS_AS(int, vector);

#define CS_PLACE_strided(l)                                                                        \
  (at->base[(l) / CS_ROW] + cs_lanes_distance((l) % CS_ROW, at->narrow[(l) / CS_ROW], step, scale))
#define CS_PLACE_indexed(l) (at->base[(l) / CS_ROW] + at->indices[l] * scale)
#define CS_PLACE_anywhere(l) at->addresses[l]
#define CS_PLACES_PARAMETERS cs_places *restrict at, int step, long scale, uint mask

/* If an index wrapped between two lanes that both use it, their addresses would be 4 GiB apart. */
#ifdef CS_HUGE_BUFFERS
#define CS_MAY_WRAP(narrow, step) CS_WRAPS(narrow, step)
#else
#define CS_MAY_WRAP(narrow, step) 0
#endif

CS_OUTLINE void cs_lanes_hold_compiler(cs_places *at) {
  *(volatile ulong *)&at->sink = 0;
  __c11_atomic_signal_fence(__ATOMIC_SEQ_CST);
}

#define CS_UNALIGNED(name, T) typedef T __attribute__((may_alias, aligned(1))) name;

/* Whole rows of neighbouring words. The functions serve a row with idle lanes. */
#if defined(__AVX2__) && CS_ROW >= 8
typedef int __attribute__((vector_size(32))) cs_piece;
/* The sign bits tell which ints of a row's `i`th register belong to active lanes. */
#define CS_PIECE_TRUTH(T, mask, i)                                                                 \
  CS_X86(int, 32,                                                                                  \
         (uint8)(mask) << (31 - ((uint8)(0, 1, 2, 3, 4, 5, 6, 7) + 8 * i) * 4 / (uint)sizeof(T)))
#define CS_MASKED_PIECES(T, ...)                                                                   \
  if (sizeof(T) >= 4 && !CS_WRAPS(narrow, step)) {                                                 \
    for (uint i = 0; i < CS_ROW * sizeof(T) / 32; i++)                                             \
      __VA_ARGS__;                                                                                 \
    return;                                                                                        \
  }
#else
#define CS_MASKED_PIECES(T, ...)
#endif

#define CS_ROW_WORD(T) *(global cs_loose_##T *)(first + cs_lanes_distance(l, narrow, step, scale))
#define CS_DEFINE_rows(T) CS_DEFINE_masked_rows(T) CS_DEFINE_rows_by_lane(T)
#define CS_DEFINE_rows_by_lane(T)                                                                  \
  CS_UNALIGNED(cs_loose_##T, T)                                                                    \
  CS_UNALIGNED(cs_loose_##T##_row, T##_row)                                                        \
  CS_OUTLINE void cs_fetch_##T(T *words, ulong first, uint mask, uint narrow, int step,            \
                               long scale) {                                                       \
    CS_MASKED_PIECES(T, ((cs_piece *)words)[i] = __builtin_ia32_maskloadd256(                      \
                            (cs_piece *)first + i, CS_PIECE_TRUTH(T, mask, i)))                    \
    *(T##_row *)words = 0;                                                                         \
    CS_BY_LANE(mask) words[l] = CS_ROW_WORD(T);                                                    \
  }                                                                                                \
  CS_OUTLINE void cs_put_##T(const T *words, ulong first, uint mask, uint narrow, int step,        \
                             long scale) {                                                         \
    if (__builtin_popcount(mask) > 4) {                                                            \
      CS_MASKED_PIECES(                                                                            \
          T, if ((uchar)(mask >> 32 / sizeof(T) * i)) __builtin_ia32_maskstored256(                \
                 (cs_piece *)first + i, CS_PIECE_TRUTH(T, mask, i), ((const cs_piece *)words)[i])) \
    }                                                                                              \
    CS_BY_LANE(mask) CS_ROW_WORD(T) = words[l];                                                    \
  }

#define CS_ROW_IS_WHOLE(mask, narrow, step)                                                        \
  __builtin_expect(CS_ROW_OF(mask) == CS_EVERY_LANE_OF_ROW && !CS_MAY_WRAP(narrow, step), 1)
#define CS_SPARE(T) ((T *)cs_at.T##_words + l)

/* An idle first lane's index may lie across a wrap from those of the others. */
CS_INLINE ulong cs_lanes_start(ulong first, uint mask, uint narrow, int step, long scale) {
  uint lane = __builtin_ctz(mask | 1U << (CS_ROW - 1));
  return first + (((long)narrow + (long)lane * step) >> 32 << 32) * -scale;
}

#if defined(__AVX512BW__) && defined(__AVX512VL__) && CS_ROW >= 8 && !defined(CS_HUGE_BUFFERS) &&  \
    __has_builtin(__builtin_ia32_loaddqusi512_mask)
/* AVX-512 takes the mask as it is. A row is one or more registers, or the start of one. */
#define CS_MOVE_uchar(how) CS_JOIN(__builtin_ia32_##how##dquqi, CS_JOIN(CS_BITS(8), _mask))
#define CS_MOVE_ushort(how) CS_JOIN(__builtin_ia32_##how##dquhi, CS_JOIN(CS_BITS(16), _mask))
#define CS_MOVE_uint(how) CS_JOIN(__builtin_ia32_##how##dqusi, CS_JOIN(CS_BITS(32), _mask))
#define CS_MOVE_ulong(how) __builtin_ia32_##how##dqudi512_mask
#define CS_BITS(word) CS_JOIN(CS_BITS_##word##_, CS_ROW)
#define CS_BITS_8_8 128
#define CS_BITS_8_16 128
#define CS_BITS_8_32 256
#define CS_BITS_16_8 128
#define CS_BITS_16_16 256
#define CS_BITS_16_32 512
#define CS_BITS_32_8 256
#define CS_BITS_32_16 512
#define CS_BITS_32_32 512
#define CS_SIGNED_uchar_type char
#define CS_SIGNED_ushort_type short
#define CS_SIGNED_uint_type int
#define CS_SIGNED_ulong_type long
#define CS_REGISTERS(T)                                                                            \
  enum { bytes = sizeof(T##_row) < 16 ? 16 : sizeof(T##_row) > 64 ? 64 : sizeof(T##_row) };        \
  typedef CS_SIGNED_##T##_type __attribute__((vector_size(bytes))) piece;                          \
  union {                                                                                          \
    piece pieces[(sizeof(T##_row) + bytes - 1) / bytes];                                           \
    T##_row row;                                                                                   \
  } words;                                                                                         \
  const piece zero =                                                                               \
      __builtin_astype((T __attribute__((ext_vector_type(bytes / sizeof(T)))))0, piece)
#define CS_EACH_REGISTER _Pragma("unroll") for (uint i = 0; i < sizeof words / bytes; i++)
#define CS_DEFINE_masked_rows(T)                                                                   \
  CS_INLINE T##_row cs_load_##T(ulong first, uint mask) {                                          \
    CS_REGISTERS(T);                                                                               \
    CS_EACH_REGISTER words.pieces[i] =                                                             \
        CS_MOVE_##T(load)((void *)(first + bytes * i), zero, mask >> bytes / sizeof(T) * i);       \
    return words.row;                                                                              \
  }                                                                                                \
  CS_INLINE void cs_store_##T(ulong first, uint mask, T##_row row) {                               \
    CS_REGISTERS(T);                                                                               \
    words.row = row;                                                                               \
    CS_EACH_REGISTER CS_MOVE_##T(store)((void *)(first + bytes * i), words.pieces[i],              \
                                        mask >> bytes / sizeof(T) * i);                            \
  }
#define CS_LOAD_ROW(T, first, mask, ...)                                                           \
  cs_load_##T(cs_lanes_start(first, CS_ROW_OF(mask), __VA_ARGS__), CS_ROW_OF(mask))
#define CS_STORE_ROW(T, row, first, mask, ...)                                                     \
  cs_store_##T(cs_lanes_start(first, CS_ROW_OF(mask), __VA_ARGS__), CS_ROW_OF(mask), row);
#else
#define CS_FETCH_ROW(T, first, mask, narrow, step, scale)                                          \
  *(global cs_loose_##T##_row *)(CS_ROW_IS_WHOLE(mask, narrow, step)                               \
                                     ? first                                                       \
                                     : (cs_fetch_##T(CS_SPARE(T), first, CS_ROW_OF(mask), narrow,  \
                                                     step, scale),                                 \
                                        (ulong)CS_SPARE(T)))
#if defined(__AVX2__) && CS_ROW >= 8 && !defined(CS_HUGE_BUFFERS)
/* AVX2 masks only words of 4 and 8 bytes, and on AMD's processors its masked stores are slow. A
 * branch for whole rows would gain little, and take much longer to build. */
#define CS_DEFINE_masked_rows(T)                                                                   \
  CS_INLINE T##_row cs_load_##T(ulong first, uint mask) {                                          \
    union {                                                                                        \
      cs_piece pieces[(sizeof(T##_row) + 31) / 32];                                                \
      T##_row row;                                                                                 \
    } words;                                                                                       \
    _Pragma("unroll") for (uint i = 0; i < sizeof words / 32; i++) words.pieces[i] =               \
        __builtin_ia32_maskloadd256((cs_piece *)first + i, CS_PIECE_TRUTH(T, mask, i));            \
    return words.row;                                                                              \
  }
#define CS_LOAD_ROW(T, first, mask, narrow, step, scale)                                           \
  (sizeof(T) < 4 ? CS_FETCH_ROW(T, first, mask, narrow, step, scale)                               \
                 : cs_load_##T(cs_lanes_start(first, CS_ROW_OF(mask), narrow, step, scale),        \
                               CS_ROW_OF(mask)))
#else
#define CS_DEFINE_masked_rows(T)
#define CS_LOAD_ROW CS_FETCH_ROW
#endif
#define CS_STORE_ROW(T, row, first, mask, narrow, step, scale)                                     \
  if (CS_ROW_IS_WHOLE(mask, narrow, step)) {                                                       \
    *(global cs_loose_##T##_row *)(first) = row;                                                   \
  } else {                                                                                         \
    *(T##_row *)CS_SPARE(T) = row;                                                                 \
    cs_put_##T(CS_SPARE(T), first, CS_ROW_OF(mask), narrow, step, scale);                          \
  }
#endif

/* The next warps or blocks will want what follows a row in global memory. A processor cannot tell,
 * since it sees them take turns between many places. */
#if defined(__x86_64__) || defined(__aarch64__)
#define CS_FETCH_AHEAD(bytes, first)                                                               \
  CS_BY_ROW(_Pragma("unroll") for (uint at = 0; at < bytes * CS_ROW; at += 64)                     \
                __builtin_prefetch((void *)(first + 1024 + at));)
#else
#define CS_FETCH_AHEAD(bytes, first)
#endif

#if CS_ROWS <= 4
#define CS_LOAD_ROWS(T, ...) CS_JOIN_ROWS(CS_LOAD_ROW(T, __VA_ARGS__))
#define CS_STORE_ROWS(T, first, mask, narrow, step, scale, vector)                                 \
  {                                                                                                \
    T##W stored = vector;                                                                          \
    CS_BY_ROW(CS_STORE_ROW(T, __builtin_shufflevector(stored, stored, CS_FROM(CS_ROW, l)), first,  \
                           mask, narrow, step, scale))                                             \
  }
#else
#define CS_LOAD_ROWS(T, ...)                                                                       \
  ({                                                                                               \
    CS_BY_ROW(*(T##_row *)CS_SPARE(T) = CS_LOAD_ROW(T, __VA_ARGS__);)                              \
    cs_at.T##_words[0];                                                                            \
  })
#define CS_STORE_ROWS(T, first, mask, narrow, step, scale, vector)                                 \
  cs_at.T##_words[0] = vector;                                                                     \
  CS_BY_ROW(CS_STORE_ROW(T, *(T##_row *)CS_SPARE(T), first, mask, narrow, step, scale))
#endif

/* Eight lanes at a time, where each has 1, 2 or 4 words side by side. `words` has a vector for each
 * of those, and LANE(k) is where the kth lane's lie. */
#define CS_EIGHT_LANES(LANE) LANE(0), LANE(1), LANE(2), LANE(3), LANE(4), LANE(5), LANE(6), LANE(7)
#define CS_WORDS(T, k) ((T##8 *)(at->T##_words + k))[first / 8]
/* A register that was stored in halves is slow to load. LLVM does not split a volatile store. */
#define CS_UNSPLIT(T, k) *(volatile T##8 *)&CS_WORDS(T, k)
#if defined(__AVX512F__) && CS_LANES_AT_ONCE > 8
#define CS_GATHER_1(T, LANE)                                                                       \
  T##8 low = (T##8)(CS_EIGHT_LANES(LANE));                                                         \
  first += 8;                                                                                      \
  ((T##16 *)at->T##_words)[first / 16] = (T##16)(low, CS_EIGHT_LANES(LANE));
#else
#define CS_GATHER_1(T, LANE) CS_UNSPLIT(T, 0) = (T##8)(CS_EIGHT_LANES(LANE));
#endif
#define CS_GATHER_2(T, LANE)                                                                       \
  T##16 all = (T##16)(CS_EIGHT_LANES(LANE));                                                       \
  CS_UNSPLIT(T, 0) = all.even;                                                                     \
  CS_UNSPLIT(T, 1) = all.odd;
/* Lanes k and k + 4 share a register, so that no word has to cross between its halves. */
#define CS_UNPACK(a, b, i)                                                                         \
  __builtin_shufflevector(a, b, i, i + 8, i + 1, i + 9, i + 4, i + 12, i + 5, i + 13)
#define CS_UNPACK_PAIRS(a, b, i)                                                                   \
  __builtin_shufflevector(a, b, i, i + 1, i + 8, i + 9, i + 4, i + 5, i + 12, i + 13)
#define CS_TRANSPOSE(T, a, b, c, d)                                                                \
  T##8 ab0 = CS_UNPACK(a, b, 0), ab1 = CS_UNPACK(a, b, 2);                                         \
  T##8 cd0 = CS_UNPACK(c, d, 0), cd1 = CS_UNPACK(c, d, 2);                                         \
  a = CS_UNPACK_PAIRS(ab0, cd0, 0), b = CS_UNPACK_PAIRS(ab0, cd0, 2);                              \
  c = CS_UNPACK_PAIRS(ab1, cd1, 0), d = CS_UNPACK_PAIRS(ab1, cd1, 2);
#define CS_GATHER_4(T, LANE)                                                                       \
  T##8 a = (T##8)(LANE(0), LANE(4)), b = (T##8)(LANE(1), LANE(5));                                 \
  T##8 c = (T##8)(LANE(2), LANE(6)), d = (T##8)(LANE(3), LANE(7));                                 \
  CS_TRANSPOSE(T, a, b, c, d)                                                                      \
  CS_WORDS(T, 0) = a, CS_WORDS(T, 1) = b, CS_WORDS(T, 2) = c, CS_WORDS(T, 3) = d;
#define CS_SCATTER_1(T, LANE)                                                                      \
  const T *a = (T *)at->T##_words + first;                                                         \
  LANE(0) = a[0], LANE(1) = a[1], LANE(2) = a[2], LANE(3) = a[3];                                  \
  LANE(4) = a[4], LANE(5) = a[5], LANE(6) = a[6], LANE(7) = a[7];
#define CS_SCATTER_2(T, LANE)                                                                      \
  T##16 all;                                                                                       \
  all.even = CS_WORDS(T, 0), all.odd = CS_WORDS(T, 1);                                             \
  LANE(0) = all.s01, LANE(1) = all.s23, LANE(2) = all.s45, LANE(3) = all.s67;                      \
  LANE(4) = all.s89, LANE(5) = all.sab, LANE(6) = all.scd, LANE(7) = all.sef;
#define CS_SCATTER_4(T, LANE)                                                                      \
  T##8 a = CS_WORDS(T, 0), b = CS_WORDS(T, 1), c = CS_WORDS(T, 2), d = CS_WORDS(T, 3);             \
  CS_TRANSPOSE(T, a, b, c, d)                                                                      \
  LANE(0) = a.lo, LANE(1) = b.lo, LANE(2) = c.lo, LANE(3) = d.lo;                                  \
  LANE(4) = a.hi, LANE(5) = b.hi, LANE(6) = c.hi, LANE(7) = d.hi;
#define CS_GROUP_1(T) T
#define CS_GROUP_2(T) T##2
#define CS_GROUP_4(T) T##4

/* With every lane active, no index wraps. */
#define CS_WHOLE_PLACE_strided(l) (at->base[(l) / CS_ROW] + (l) % CS_ROW * (step * scale))
#define CS_WHOLE_PLACE_indexed CS_PLACE_indexed
#define CS_WHOLE_PLACE_anywhere CS_PLACE_anywhere
#ifdef CS_HUGE_BUFFERS
#undef CS_WHOLE_PLACE_strided
#define CS_WHOLE_PLACE_strided CS_PLACE_strided
#endif
#define CS_LANE_strided(k) *(global group *)CS_WHOLE_PLACE_strided(first + k)
#define CS_LANE_indexed(k) *(global group *)CS_WHOLE_PLACE_indexed(first + k)
#define CS_LANE_anywhere(k) *(global group *)CS_WHOLE_PLACE_anywhere(first + k)

/* Words that lie 2 to 4 apart, as the members of small structs do, are picked from one load. */
#define CS_TIMES_2(k, from, i) k *(i) + from, k *(i + 1) + from
#define CS_TIMES_8(k, from, i)                                                                     \
  CS_TIMES_2(k, from, i), CS_TIMES_2(k, from, i + 2), CS_TIMES_2(k, from, i + 4),                  \
      CS_TIMES_2(k, from, i + 6)
#define CS_TIMES_16(k, from, i) CS_TIMES_8(k, from, i), CS_TIMES_8(k, from, i + 8)
#define CS_TIMES_32(k, from, i) CS_TIMES_16(k, from, i), CS_TIMES_16(k, from, i + 16)
#if CS_ROW >= 8 && !defined(CS_HUGE_BUFFERS) && (defined(__x86_64__) || defined(__aarch64__))
#define CS_PICK(T, k, count, from, first)                                                          \
  CS_JOIN_ROWS(({                                                                                  \
    typedef T                                                                                      \
        __attribute__((ext_vector_type(k * (CS_ROW - 1) + count), may_alias, aligned(1))) span;    \
    span all = *(global span *)(first);                                                            \
    __builtin_shufflevector(all, all, CS_JOIN(CS_TIMES_, CS_ROW)(k, from, 0));                     \
  }))
#define CS_IF_SPACED(mask, ...)                                                                    \
  if (__builtin_expect(mask == CS_EVERY_LANE, 1)) {                                                \
    __VA_ARGS__                                                                                    \
  } else
#else
#define CS_IF_SPACED(mask, ...)
#endif

/* An index or an address that was worked out by a division or a choice is often just the next one
 * in each lane. */
#define CS_IS_RUN_strided(T, count) false
#define CS_IS_RUN_anywhere(T, count)                                                               \
  (count == 1 && mask == CS_EVERY_LANE &&                                                          \
   at->addresses[CS_LANES_AT_ONCE - 1] == at->addresses[0] + (CS_LANES_AT_ONCE - 1) * sizeof(T) && \
   !CS_MASK(                                                                                       \
       CS_TO(int, at->address != at->addresses[0] + CS_TO(ulong, cs_lane_numbers) * sizeof(T))))
#define CS_IS_RUN_indexed(T, count)                                                                \
  (count == 1 && CS_ROWS == 1 && scale == sizeof(T) && mask == CS_EVERY_LANE &&                    \
   at->indices[0] < INT_MAX - 32 &&                                                                \
   !(CS_MASK(at->index != at->indices[0] + CS_AS(int, cs_lane_numbers))))

/* An array of float2, int4 or the like is moved in whole registers, 16 lanes at a time. */
#if defined(__AVX512F__) && CS_ROW >= 16 && !defined(CS_HUGE_BUFFERS)
#define CS_IS_PACKED_strided(T, count) (count > 1 && step * scale == count * sizeof(T))
#define CS_EACH_PACK(T, count, ...)                                                                \
  _Pragma("unroll") for (uint first = 0; first < CS_LANES_AT_ONCE; first += 16) {                  \
    typedef T __attribute__((ext_vector_type(16 * count), may_alias, aligned(1))) pack;            \
    global pack *place = (global pack *)CS_WHOLE_PLACE_strided(first);                             \
    __VA_ARGS__                                                                                    \
  }
#else
#define CS_IS_PACKED_strided(T, count) false
#define CS_EACH_PACK(...)
#endif
#define CS_IS_PACKED_indexed(T, count) false
#define CS_IS_PACKED_anywhere(T, count) false
#define CS_SIXTEEN(T, k) ((T##16 *)(at->T##_words + k))[first / 16]
#define CS_TURNS_2(n, i) i, i + n, i + 1, i + 1 + n
#define CS_TURNS_8(n, i)                                                                           \
  CS_TURNS_2(n, i), CS_TURNS_2(n, i + 2), CS_TURNS_2(n, i + 4), CS_TURNS_2(n, i + 6)
#define CS_TURNS_16(n, i) CS_TURNS_8(n, i), CS_TURNS_8(n, i + 8)
#define CS_ZIP(a, b) __builtin_shufflevector(a, b, CS_TURNS_16(16, 0))
#define CS_EVERY(k, from) __builtin_shufflevector(all, all, CS_TIMES_16(k, from, 0))
#define CS_UNZIP_1(T)
#define CS_UNZIP_2(T)                                                                              \
  pack all = *place;                                                                               \
  CS_SIXTEEN(T, 0) = CS_EVERY(2, 0), CS_SIXTEEN(T, 1) = CS_EVERY(2, 1);
#define CS_UNZIP_4(T)                                                                              \
  pack all = *place;                                                                               \
  CS_SIXTEEN(T, 0) = CS_EVERY(4, 0), CS_SIXTEEN(T, 1) = CS_EVERY(4, 1);                            \
  CS_SIXTEEN(T, 2) = CS_EVERY(4, 2), CS_SIXTEEN(T, 3) = CS_EVERY(4, 3);
#define CS_ZIP_UP_1(T)
#define CS_ZIP_UP_2(T) *place = CS_ZIP(CS_SIXTEEN(T, 0), CS_SIXTEEN(T, 1));
#define CS_ZIP_UP_4(T)                                                                             \
  *place = __builtin_shufflevector(CS_ZIP(CS_SIXTEEN(T, 0), CS_SIXTEEN(T, 2)),                     \
                                   CS_ZIP(CS_SIXTEEN(T, 1), CS_SIXTEEN(T, 3)), CS_TURNS_16(32, 0), \
                                   CS_TURNS_16(32, 16));

/* Of lanes that store to one place, the last wins. */
#define CS_IS_ONE_PLACE_strided (CS_ROWS == 1 && !scale)
#define CS_IS_ONE_PLACE_indexed false
#define CS_IS_ONE_PLACE_anywhere false
#define CS_LANES_THAT_gather(form) mask
#define CS_LANES_THAT_scatter(form) (CS_IS_ONE_PLACE_##form && mask ? CS_LAST_LANE(mask) : mask)

#define CS_DEFINE_TRANSFER(name, form, T, count, RUN, PACK, WHOLE, CLEAR, ONE)                     \
  CS_OUTLINE void cs_##name##_##form##_##T##count(CS_PLACES_PARAMETERS) {                          \
    CS_UNALIGNED(word, T)                                                                          \
    CS_UNALIGNED(group, CS_GROUP_##count(T))                                                       \
    CS_UNALIGNED(run, T##W)                                                                        \
    mask = CS_LANES_THAT_##name(form);                                                             \
    if (CS_IS_RUN_##form(T, count)) {                                                              \
      RUN;                                                                                         \
    } else if (mask == CS_EVERY_LANE && CS_IS_PACKED_##form(T, count)) {                           \
      CS_EACH_PACK(T, count, PACK(T))                                                              \
    } else if (mask == CS_EVERY_LANE) {                                                            \
      CS_ROLLED for (uint first = 0; first < CS_LANES_AT_ONCE; first += 8) {                       \
        __builtin_assume(first % 8 == 0 && first < CS_LANES_AT_ONCE);                              \
        WHOLE(T, CS_LANE_##form)                                                                   \
      }                                                                                            \
    } else {                                                                                       \
      for (uint k = 0; k < count; k++)                                                             \
        CLEAR;                                                                                     \
      CS_BY_LANE(mask) {                                                                           \
        global word *place = (global word *)CS_PLACE_##form(l);                                    \
        for (uint k = 0; k < count; k++)                                                           \
          ONE;                                                                                     \
      }                                                                                            \
    }                                                                                              \
  }
#define CS_DEFINE_gather(form, T, count)                                                           \
  CS_DEFINE_TRANSFER(gather, form, T, count, at->T##_words[0] = *(global run *)CS_PLACE_##form(0), \
                     CS_UNZIP_##count, CS_GATHER_##count, at->T##_words[k] = 0,                    \
                     ((T *)(at->T##_words + k))[l] = place[k])
#define CS_DEFINE_scatter(form, T, count)                                                          \
  CS_DEFINE_TRANSFER(scatter, form, T, count,                                                      \
                     *(global run *)CS_PLACE_##form(0) = at->T##_words[0], CS_ZIP_UP_##count,      \
                     CS_SCATTER_##count, (void)0, place[k] = ((T *)(at->T##_words + k))[l])

/* Sets `count` words of an interleaved array to each lane's own byte. */
#define CS_DEFINE_fill(form, T)                                                                    \
  CS_OUTLINE void cs_fill_##form##_##T(CS_PLACES_PARAMETERS, uint count) {                         \
    T##_stash words = {CS_TO(T, at->uint_words[0]) * (T)0x0101010101010101UL};                     \
    uint together = 0;                                                                             \
    CS_BY_LANE(mask)                                                                               \
    together |= (uint)(CS_PLACE_##form(l) == CS_PLACE_##form(0) + l * sizeof(T)) << l;             \
    CS_UNALIGNED(run, T##W)                                                                        \
    if (together == CS_EVERY_LANE) {                                                               \
      CS_ROLLED for (uint i = 0; i < count; i++)((global run *)CS_PLACE_##form(0))[i] = words.all; \
      return;                                                                                      \
    }                                                                                              \
    CS_BY_LANE(mask) {                                                                             \
      CS_ROLLED for (uint i = 0; i < count; i++)(                                                  \
          (global cs_##T *)CS_PLACE_##form(l))[i * CS_LANES_AT_ONCE] = words.lane[l];              \
    }                                                                                              \
  }

/* What each atomic operation makes of `old` and `v`. */
#define CS_NEXT_exchange(T) v
#define CS_NEXT_add(T) old + v
#define CS_NEXT_sub(T) old - v
#define CS_NEXT_and(T) (old & v)
#define CS_NEXT_nand(T) ~(old & v)
#define CS_NEXT_or(T) old | v
#define CS_NEXT_xor(T) old ^ v
#define CS_NEXT_min(T) CS_LEAST_##T(old, v)
#define CS_NEXT_max(T) CS_MOST_##T(old, v)
#define CS_NEXT_smin(T) CS_SIGNED_##T(old) < CS_SIGNED_##T(v) ? old : v
#define CS_NEXT_smax(T) CS_SIGNED_##T(old) > CS_SIGNED_##T(v) ? old : v
#define CS_NEXT_inc(T) old >= v ? 0 : old + 1
#define CS_NEXT_dec(T) old == 0 || old > v ? v : old - 1
#define CS_SIGNED_uint (int)
#define CS_SIGNED_ulong (long)
#define CS_LEAST_uint min
#define CS_LEAST_ulong min
#define CS_LEAST_float fmin
#define CS_LEAST_double fmin
#define CS_MOST_uint max
#define CS_MOST_ulong max
#define CS_MOST_float fmax
#define CS_MOST_double fmax

/* The lanes' operands come in the first words, and the old values go back there. No other work-item
 * sees shared memory, so its updates are plain. */
#define CS_DEFINE_shared_update(form, operation, T, Bits)                                          \
  CS_OUTLINE void cs_shared_##form##operation##_##T(CS_PLACES_PARAMETERS) {                        \
    cs_##T *words = (cs_##T *)at->Bits##_words;                                                    \
    CS_BY_LANE(mask) {                                                                             \
      global cs_##T *place = (global cs_##T *)CS_PLACE_##form(l);                                  \
      T old = *place, v = words[l];                                                                \
      *place = CS_NEXT##operation(T);                                                              \
      words[l] = old;                                                                              \
    }                                                                                              \
  }

/* Lanes in a row that have the same address share one compare-and-swap, if they change anything. */
#define CS_DEFINE_global_update(form, operation, T, Bits)                                          \
  CS_OUTLINE void cs_global_##form##operation##_##T(CS_PLACES_PARAMETERS) {                        \
    T##_stash operands = {CS_AS(T, at->Bits##_words[0])};                                          \
    while (mask) {                                                                                 \
      ulong address = CS_PLACE_##form(__builtin_ctz(mask));                                        \
      volatile global Bits *place = (volatile global Bits *)address;                               \
      uint others;                                                                                 \
      for (Bits found = *place, seen = ~found; found != seen;) {                                   \
        T old = as_##T(seen = found);                                                              \
        others = mask;                                                                             \
        CS_ROLLED do {                                                                             \
          uint l = __builtin_ctz(others);                                                          \
          T v = operands.lane[l];                                                                  \
          ((cs_##T *)at->Bits##_words)[l] = old;                                                   \
          old = CS_NEXT##operation(T);                                                             \
          others &= others - 1;                                                                    \
        }                                                                                          \
        while (others && CS_PLACE_##form(__builtin_ctz(others)) == address)                        \
          ;                                                                                        \
        if (as_##Bits(old) != seen)                                                                \
          found = cs_atomic_cas_##Bits##_global(place, seen, as_##Bits(old));                      \
      }                                                                                            \
      mask = others;                                                                               \
    }                                                                                              \
  }

#endif
