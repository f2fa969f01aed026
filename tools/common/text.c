/* The pool, and the strings and lists that are built on it. */
#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void report_list(const char *level, const char *pattern, va_list arguments) {
  fprintf(stderr, "%s: %s: ", program_name, level);
  vfprintf(stderr, pattern, arguments);
  fputc('\n', stderr);
}

void report(const char *level, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  report_list(level, pattern, arguments);
  va_end(arguments);
}

void fail(const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  report_list("error", pattern, arguments);
  va_end(arguments);
  exit(1);
}

typedef struct block {
  struct block *next;
  max_align_t bytes[];
} block;

static block *pool;

void *allocate(size_t size) {
  block *added = size <= (size_t)1 << 32 ? calloc(1, sizeof *added + size) : NULL;
  if (!added)
    fail("out of memory");
  added->next = pool;
  pool = added;
  return added->bytes;
}

char *text(const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  size_t size = (size_t)vsnprintf(NULL, 0, pattern, arguments) + 1;
  va_end(arguments);
  char *result = allocate(size);
  va_start(arguments, pattern);
  vsnprintf(result, size, pattern, arguments);
  va_end(arguments);
  return result;
}

bool equal(const char *a, const char *b) { return strcmp(a, b) == 0; }

bool starts_with(const char *string, const char *start) {
  return strncmp(string, start, strlen(start)) == 0;
}

bool ends_with(const char *string, const char *end) {
  size_t length = strlen(string), end_length = strlen(end);
  return length >= end_length && equal(string + length - end_length, end);
}

bool is_one_of(const char *string, const char *const *words) {
  while (*words && !equal(string, *words))
    words++;
  return *words != NULL;
}

bool starts_with_one_of(const char *string, const char *const *starts) {
  while (*starts && !starts_with(string, *starts))
    starts++;
  return *starts != NULL;
}

void add(list *to, const char *item) {
  if (to->count + 2 > to->capacity) {
    to->capacity = 2 * to->capacity + 8;
    const char **grown = allocate(to->capacity * sizeof *grown);
    for (size_t i = 0; i < to->count; i++)
      grown[i] = to->items[i];
    to->items = grown;
  }
  to->items[to->count++] = item;
}

void add_words(list *to, const char *const *words) {
  for (; *words; words++)
    add(to, *words);
}

void add_list(list *to, list from) {
  for (size_t i = 0; i < from.count; i++)
    add(to, from.items[i]);
}

bool list_has(list items, const char *item) { return items.count && is_one_of(item, items.items); }

list split(const char *string, const char *separators) {
  list pieces = {0};
  char *rest, *copy = text("%s", string ? string : "");
  for (char *piece = strtok_r(copy, separators, &rest); piece;
       piece = strtok_r(NULL, separators, &rest))
    add(&pieces, piece);
  return pieces;
}

const char *join(list items, const char *separator) {
  size_t size = 1;
  for (size_t i = 0; i < items.count; i++)
    size += strlen(items.items[i]) + strlen(separator);
  char *result = allocate(size), *end = result;
  for (size_t i = 0; i < items.count; i++)
    end = stpcpy(stpcpy(end, i ? separator : ""), items.items[i]);
  return result;
}

const char *quoted(const char *word) {
  static const char plain[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%";
  if (*word && !word[strspn(word, plain)])
    return word;
  char *result = allocate(4 * strlen(word) + 3), *end = result;
  *end++ = '\'';
  for (; *word; word++) {
    if (*word == '\'')
      end = stpcpy(end, "'\\''");
    else
      *end++ = *word;
  }
  *end = '\'';
  return result;
}
