#include "strings.h"

#include <string.h>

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

void list_add_words(List *to, const char *const *words) {
  for (; *words; words++)
    list_add(to, *words);
}

bool list_has(List items, const char *item) {
  return items.count && is_one_of(item, items.strings);
}

List split(const char *string, const char *separators) {
  List pieces = {0};
  char *rest, *copy = format("%s", string ? string : "");
  for (char *piece = strtok_r(copy, separators, &rest); piece;
       piece = strtok_r(NULL, separators, &rest))
    list_add(&pieces, piece);
  return pieces;
}

const char *join(List items, const char *separator) {
  size_t size = 1;
  for (size_t i = 0; i < items.count; i++)
    size += strlen(items.strings[i]) + strlen(separator);
  char *result = allocate(size), *end = result;
  for (size_t i = 0; i < items.count; i++)
    end = stpcpy(stpcpy(end, i ? separator : ""), items.strings[i]);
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
