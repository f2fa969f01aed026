/* Hashing by size. A range of 2^n to 2^(n+1) bytes goes in table n, keyed by the 2^n-byte cell in
 * which it starts. No two can start in one cell, and the range round an address starts in that
 * address's cell or in one of the two before. So a range costs one entry whatever its size, and a
 * look-up three probes for each size class in use, however many ranges there are. */
#include "ranges.h"

static int level_of(uint64_t size) { return 63 - __builtin_clzll(size); }

bool cs_ranges_add(cs_ranges *set, cs_range *range) {
  int level = level_of(range->size);
  range->cell = range->start >> level;
  HASH_ADD(hh, set->levels[level], cell, sizeof range->cell, range);
  if (!range->hh.tbl)
    return false;
  set->used |= (uint64_t)1 << level;
  return true;
}

void cs_ranges_remove(cs_ranges *set, cs_range *range) {
  int level = level_of(range->size);
  HASH_DELETE(hh, set->levels[level], range);
  if (!set->levels[level])
    set->used &= ~((uint64_t)1 << level);
}

cs_range *cs_ranges_find(const cs_ranges *set, uint64_t address) {
  for (uint64_t left = set->used; left; left &= left - 1) {
    int level = __builtin_ctzll(left);
    for (uint64_t back = 0; back < 3; back++) {
      uint64_t cell = (address >> level) - back;
      cs_range *range;
      HASH_FIND(hh, set->levels[level], &cell, sizeof cell, range);
      if (range && address - range->start < range->size)
        return range;
    }
  }
  return NULL;
}

bool cs_ranges_overlap(const cs_ranges *set, uint64_t start, uint64_t size) {
  for (int level = 0; level < 64; level++)
    for (const cs_range *range = set->levels[level]; range; range = range->hh.next)
      if (range->start - start < size || start - range->start < range->size)
        return true;
  return false;
}
