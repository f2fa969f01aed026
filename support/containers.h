/* Memory and containers for the short-lived programs: the translator and the tools. Everything
 * comes from one pool that is freed at once, and running out ends the program, so no caller checks
 * or frees. */
#ifndef CUDASHIM_SUPPORT_CONTAINERS_H
#define CUDASHIM_SUPPORT_CONTAINERS_H

#include "messages.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])
#define NEW(type, count) ((type *)allocate(sizeof(type) * (count)))

/* Zeroed. */
void *allocate(size_t bytes) __attribute__((returns_nonnull));
void free_pool(void);
char *format(const char *pattern, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));

static inline size_t align_up(size_t value, size_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

/* Growing bytes, always followed by a NUL. All three containers start as {0}. */
typedef struct {
  char *data;
  size_t size, capacity;
} Text;
void text_append(Text *text, const void *bytes, size_t size);
void text_print(Text *text, const char *pattern, ...) PRINTF_LIKE(2);
void text_vprint(Text *text, const char *pattern, va_list arguments);
const char *text_string(const Text *text);

/* Once it has an item, a null follows the last, so that it can serve as an argument vector. */
typedef struct {
  union {
    void **items;
    const char **strings;
  };
  size_t count, capacity;
} List;
void list_add(List *list, const void *item);
bool list_holds(const List *list, const void *item);
void list_extend(List *to, List from);

/* From pointers to pointers. A missing key gives NULL. */
typedef struct {
  struct MapEntry *entries;
} Map;
void *map_get(const Map *map, const void *key);
void map_put(Map *map, const void *key, void *value);

#endif
