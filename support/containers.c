#include "containers.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define uthash_malloc(size) allocate(size)
#define uthash_free(pointer, size) (void)(pointer)
#define HASH_FUNCTION(key, length, hash)                                                           \
  ((hash) = (unsigned)((uintptr_t)*(const void *const *)(key) * 0x9e3779b97f4a7c15u >> 32))
#include <uthash.h>

enum { CHUNK_BYTES = 1 << 20 };

typedef struct Chunk {
  struct Chunk *next;
  size_t used, size;
  alignas(max_align_t) char bytes[];
} Chunk;

static Chunk *pool;

void *allocate(size_t bytes) {
  if (bytes > (size_t)1 << 32)
    fatal("out of memory");
  bytes = align_up(bytes, alignof(max_align_t));
  if (!pool || pool->size - pool->used < bytes) {
    size_t size = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
    Chunk *chunk = calloc(1, sizeof *chunk + size);
    if (!chunk)
      fatal("out of memory");
    chunk->next = pool;
    chunk->size = size;
    pool = chunk;
  }
  pool->used += bytes;
  return pool->bytes + pool->used - bytes;
}

void free_pool(void) {
  while (pool) {
    Chunk *next = pool->next;
    free(pool);
    pool = next;
  }
}

static void reserve(Text *text, size_t more) {
  if (text->data && text->size + more < text->capacity)
    return;
  text->capacity = 2 * text->size + more + 1;
  char *data = allocate(text->capacity);
  if (text->data)
    memcpy(data, text->data, text->size);
  text->data = data;
}

void text_append(Text *text, const void *bytes, size_t size) {
  reserve(text, size);
  if (size)
    memcpy(text->data + text->size, bytes, size);
  text->size += size;
}

void text_vprint(Text *text, const char *pattern, va_list arguments) {
  char usual[256];
  va_list again;
  va_copy(again, arguments);
  size_t size = (size_t)vsnprintf(usual, sizeof usual, pattern, arguments);
  reserve(text, size);
  if (size < sizeof usual)
    memcpy(text->data + text->size, usual, size);
  else
    vsnprintf(text->data + text->size, size + 1, pattern, again);
  text->size += size;
  va_end(again);
}

void text_print(Text *text, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  text_vprint(text, pattern, arguments);
  va_end(arguments);
}

const char *text_string(const Text *text) { return text->data ? text->data : ""; }

char *format(const char *pattern, ...) {
  Text text = {0};
  va_list arguments;
  va_start(arguments, pattern);
  text_vprint(&text, pattern, arguments);
  va_end(arguments);
  return text.data;
}

void list_add(List *list, const void *item) {
  if (list->count + 2 > list->capacity) {
    list->capacity = 2 * list->count + 4;
    void **items = NEW(void *, list->capacity);
    for (size_t i = 0; i < list->count; i++)
      items[i] = list->items[i];
    list->items = items;
  }
  list->items[list->count++] = (void *)item;
  list->items[list->count] = NULL;
}

bool list_holds(const List *list, const void *item) {
  for (size_t i = 0; i < list->count; i++)
    if (list->items[i] == item)
      return true;
  return false;
}

void list_extend(List *to, List from) {
  for (size_t i = 0; i < from.count; i++)
    list_add(to, from.items[i]);
}

struct MapEntry {
  const void *key;
  void *value;
  UT_hash_handle hh;
};

static struct MapEntry *find(const Map *map, const void *key) {
  struct MapEntry *entry;
  HASH_FIND_PTR(map->entries, &key, entry);
  return entry;
}

void *map_get(const Map *map, const void *key) {
  struct MapEntry *entry = find(map, key);
  return entry ? entry->value : NULL;
}

void map_put(Map *map, const void *key, void *value) {
  struct MapEntry *entry = find(map, key);
  if (!entry) {
    entry = NEW(struct MapEntry, 1);
    entry->key = key;
    HASH_ADD_PTR(map->entries, key, entry);
  }
  entry->value = value;
}
