/* The translator's memory and containers. Everything comes from one pool that is freed at once,
 * and running out ends the program, so no caller checks or frees. */
#ifndef CUDASHIM_TRANSLATOR_MEMORY_H
#define CUDASHIM_TRANSLATOR_MEMORY_H

#include <stdarg.h>
#include <stddef.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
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

typedef struct {
  void **items;
  size_t count, capacity;
} List;
void list_add(List *list, void *item);

/* From pointers to pointers. A missing key gives NULL. */
typedef struct {
  struct MapEntry *entries;
} Map;
void *map_get(const Map *map, const void *key);
void map_put(Map *map, const void *key, void *value);

#endif
