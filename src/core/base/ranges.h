/* A set of disjoint address ranges that finds the one round any address in constant time. */
#ifndef CUDASHIM_CORE_RANGES_H
#define CUDASHIM_CORE_RANGES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline unsigned cs_hash_word(const void *key) {
  uint64_t word;
  memcpy(&word, key, sizeof word);
  return (word * 0x9e3779b97f4a7c15u) >> 32;
}

/* Every key is one word, and running out of memory must not end the program. */
#define HASH_NONFATAL_OOM 1
#define HASH_FUNCTION(key, length, hash) ((hash) = cs_hash_word(key))
#include <uthash.h>

/* The first member of whatever is kept in the set. */
typedef struct {
  uint64_t start, size;
  uint64_t cell;
  UT_hash_handle hh;
} cs_range;

typedef struct {
  cs_range *levels[64];
  uint64_t used; /* a bit for each level that is not empty */
} cs_ranges;

/* False when memory runs out. The size is not zero. The caller does all locking. */
bool cs_ranges_add(cs_ranges *set, cs_range *range);
void cs_ranges_remove(cs_ranges *set, cs_range *range);
cs_range *cs_ranges_find(const cs_ranges *set, uint64_t address);
bool cs_ranges_overlap(const cs_ranges *set, uint64_t start, uint64_t size);

#endif
