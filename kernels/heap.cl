/* Device malloc and free, with no lock, since a thread that held one might never get to run.
 *
 * After the cs_heap header come a cursor, a bitmap and the units of 32 bytes that its bits stand
 * for. A block of up to 32 units lies within one word of the bitmap; a larger one takes whole
 * words. Its first 16 bytes hold its length. Freed neighbours merge by themselves. */
#ifndef CUDASHIM_HEAP_CL
#define CUDASHIM_HEAP_CL
#include <cudashim/base.cl>

enum { CS_HEAP_CURSOR = 16, CS_HEAP_BITMAP = 32, CS_HEAP_UNIT = 32, CS_HEAP_HEADER = 16 };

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

static __attribute__((noinline)) ulong cs_heap_allocate(global uchar *heap, ulong bytes) {
  uint words = cs_heap_words(heap);
  if (!words || bytes > 32UL * CS_HEAP_UNIT * words - CS_HEAP_HEADER)
    return 0;
  uint units = (uint)((bytes + CS_HEAP_HEADER + CS_HEAP_UNIT - 1) / CS_HEAP_UNIT);
  uint span = (units + 31) / 32;
  /* The cursor spreads the threads out, so that few compete for a word. */
  uint start =
      atomic_add((volatile global uint *)(heap + CS_HEAP_CURSOR), units > 32 ? 32 * span : units) /
      32;
  for (uint tried = 0; tried < words; tried++) {
    uint word = (start + tried) % words, bit = 32;
    if (units <= 32) {
      bit = cs_heap_claim_bits(CS_HEAP_BITS(heap) + word, units);
    } else if (word + span <= words) {
      uint free = cs_heap_claim_words(CS_HEAP_BITS(heap) + word, span);
      bit = free == span ? 0 : 32;
      tried += free;
    }
    if (bit < 32) {
      ulong offset = cs_heap_start(heap) + (32UL * word + bit) * CS_HEAP_UNIT;
      *(volatile global cs_uint *)(heap + offset) = units;
      return CS_HEAP_POINTER(heap) + offset + CS_HEAP_HEADER;
    }
  }
  return 0;
}

static __attribute__((noinline)) void cs_heap_free(global uchar *heap, ulong pointer) {
  ulong offset = pointer - CS_HEAP_POINTER(heap) - CS_HEAP_HEADER;
  ulong unit = (offset - cs_heap_start(heap)) / CS_HEAP_UNIT;
  if (!pointer || unit / 32 >= cs_heap_words(heap))
    return;
  uint units = *(volatile global cs_uint *)(heap + offset);
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  if (units <= 32)
    atomic_and(CS_HEAP_BITS(heap) + unit / 32, ~(~0U >> (32 - units) << unit % 32));
  for (uint i = 0; units > 32 && 32 * i < units; i++)
    atomic_xchg(CS_HEAP_BITS(heap) + unit / 32 + i, 0);
}

#endif
