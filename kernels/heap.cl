/* Device malloc and free, with no lock, since a thread that held one might never get to run.
 *
 * After the cs_heap header come three counts, a bitmap and the units of 32 bytes that its bits
 * stand for. A small block, of up to 32 units, lies within one word of the bitmap; a large one
 * takes whole words. Its first 16 bytes hold its length. Freed neighbours merge by themselves.
 *
 * Small blocks gather at the bottom and large ones at the top, which leaves the middle in one
 * piece. A search starts as far in as the live blocks of its kind would reach, and so threads that
 * allocate at once seldom compete for a word. The first count is module format 1's. */
#ifndef CUDASHIM_HEAP_CL
#define CUDASHIM_HEAP_CL
#include <cudashim/fence.cl>

enum { CS_HEAP_LIVE = 20, CS_HEAP_BITMAP = 32, CS_HEAP_UNIT = 32, CS_HEAP_HEADER = 16 };

#define CS_HEAP_POINTER(heap) (((global cs_ulong *)(heap))[0])
#define CS_HEAP_BITS(heap) ((volatile global uint *)((heap) + CS_HEAP_BITMAP))

CS_FUNCTION uint cs_heap_words(global uchar *heap) {
  ulong size = ((global cs_ulong *)heap)[1], spare = CS_HEAP_BITMAP + CS_HEAP_UNIT;
  return size < spare ? 0 : (uint)min((size - spare) / (32 * CS_HEAP_UNIT + 4), 1UL << 26);
}

/* The offset of the first unit. */
CS_FUNCTION ulong cs_heap_start(global uchar *heap) {
  return (CS_HEAP_BITMAP + 4UL * cs_heap_words(heap) + CS_HEAP_UNIT - 1) & -(ulong)CS_HEAP_UNIT;
}

/* Returns the first of the bits that it took, or 32. */
CS_FUNCTION uint cs_heap_claim_bits(volatile global uint *word, uint units) {
  uint run = ~0U >> (32 - units), seen = atomic_or(word, 0);
  for (uint shift = 0; shift + units <= 32 && ~seen;) {
    if (seen & run << shift) {
      shift++;
      continue;
    }
    uint found = atomic_cmpxchg(word, seen, seen | run << shift);
    if (found == seen)
      return shift;
    seen = found;
  }
  return 32;
}

/* Takes all the words or none. Returns how many were free in a row. */
CS_FUNCTION uint cs_heap_claim_words(volatile global uint *first, uint count) {
  uint taken = 0;
  while (taken < count && atomic_cmpxchg(first + taken, 0, ~0U) == 0)
    taken++;
  for (uint i = 0; taken < count && i < taken; i++)
    atomic_xchg(first + i, 0);
  return taken;
}

/* Counts a block in or out, and returns how many words those of its kind filled before. */
CS_FUNCTION uint cs_heap_count(global uchar *heap, uint units, int sign) {
  volatile global uint *live = (volatile global uint *)(heap + CS_HEAP_LIVE);
  return units > 32 ? atomic_add(live + 1, sign * ((units + 31) / 32))
                    : atomic_add(live, sign * (32 / (32 / units))) / 32;
}

/* Returns the first unit that it took, or ~0. */
CS_FUNCTION uint cs_heap_find(volatile global uint *bits, uint words, uint units, uint start) {
  uint span = (units + 31) / 32, last = words - span;
  /* Steps that double soon pass a full stretch. The second search misses nothing. */
  for (uint step = 0; start <= last && step <= last - start; step = 2 * step + span) {
    uint word = units > 32 ? last - start - step : start + step;
    uint bit = units > 32 ? 32 * (cs_heap_claim_words(bits + word, span) < span)
                          : cs_heap_claim_bits(bits + word, units);
    if (bit < 32)
      return 32 * word + bit;
  }
  for (uint word = 0; word <= last; word++) {
    uint free = units > 32 ? cs_heap_claim_words(bits + word, span) : 0;
    uint bit = units > 32 ? 32 * (free < span) : cs_heap_claim_bits(bits + word, units);
    if (bit < 32)
      return 32 * word + bit;
    word += free;
  }
  return ~0U;
}

static __attribute__((noinline)) ulong cs_heap_allocate(global uchar *heap, ulong bytes) {
  uint words = cs_heap_words(heap);
  if (!words || bytes > 32UL * CS_HEAP_UNIT * words - CS_HEAP_HEADER)
    return 0;
  uint units = (uint)((bytes + CS_HEAP_HEADER + CS_HEAP_UNIT - 1) / CS_HEAP_UNIT);
  uint first = cs_heap_find(CS_HEAP_BITS(heap), words, units, cs_heap_count(heap, units, 1));
  if (first == ~0U) {
    cs_heap_count(heap, units, -1);
    return 0;
  }
  ulong offset = cs_heap_start(heap) + (ulong)first * CS_HEAP_UNIT;
  CS_WRITE(volatile, uint, 4, heap + offset, units);
  return CS_HEAP_POINTER(heap) + offset + CS_HEAP_HEADER;
}

static __attribute__((noinline)) void cs_heap_free(global uchar *heap, ulong pointer) {
  ulong offset = pointer - CS_HEAP_POINTER(heap) - CS_HEAP_HEADER;
  ulong unit = (offset - cs_heap_start(heap)) / CS_HEAP_UNIT;
  if (!pointer || unit / 32 >= cs_heap_words(heap))
    return;
  uint units = CS_READ(volatile, uint, 4, heap + offset);
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  cs_heap_count(heap, units, -1);
  if (units <= 32)
    atomic_and(CS_HEAP_BITS(heap) + unit / 32, ~(~0U >> (32 - units) << unit % 32));
  for (uint i = 0; units > 32 && 32 * i < units; i++)
    atomic_xchg(CS_HEAP_BITS(heap) + unit / 32 + i, 0);
}

#endif
