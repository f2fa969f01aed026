/* The pool, and the strings, lists and files that are built on it. */
#include "text.h"

#include <errno.h>
#include <iconv.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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

const char *base_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

const char *folder_of(const char *path) {
  const char *slash = strrchr(path, '/');
  if (!slash)
    return ".";
  return slash == path ? "/" : text("%.*s", (int)(slash - path), path);
}

const char *extension(const char *path) {
  const char *dot = strrchr(base_name(path), '.');
  return dot ? dot : "";
}

const char *without_extension(const char *path) {
  return text("%.*s", (int)(strlen(path) - strlen(extension(path))), path);
}

bool exists(const char *path) {
  struct stat status;
  return stat(path, &status) == 0;
}

bool is_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool same_file(const char *a, const char *b) {
  struct stat first, second;
  return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

contents read_whole(const char *path, size_t limit) {
  FILE *file = fopen(path, "rbe");
  if (!file)
    fail("cannot read %s: %s", path, strerror(errno));
  /* A pipe has no size to ask for. */
  contents whole = {0};
  for (size_t capacity = 4096; !feof(file); capacity *= 4) {
    capacity = capacity > limit ? limit + 1 : capacity;
    char *grown = allocate(capacity + 1);
    if (whole.size)
      memcpy(grown, whole.bytes, whole.size);
    whole.bytes = grown;
    whole.size += fread(grown + whole.size, 1, capacity - whole.size, file);
    if (ferror(file))
      fail("cannot read %s: %s", path, strerror(errno));
    if (whole.size > limit)
      fail("%s is larger than the limit of %zu MiB", path, limit >> 20);
  }
  fclose(file);
  return whole;
}

void write_whole(const char *path, const void *bytes, size_t size) {
  FILE *file = fopen(path, "wbe");
  if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
    fail("cannot write %s: %s", path, strerror(errno));
}

contents read_text(const char *path, size_t limit) {
  contents file = read_whole(path, limit);
  if (starts_with(file.bytes, "\xef\xbb\xbf"))
    return (contents){file.bytes + 3, file.size - 3};
  if (!starts_with_one_of(file.bytes, WORDS("\xff\xfe", "\xfe\xff")))
    return file;
  size_t room = 2 * file.size;
  char *result = allocate(room + 1), *end = result;
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (converter == (iconv_t)-1 ||
      iconv(converter, &file.bytes, &file.size, &end, &room) == (size_t)-1)
    fail("cannot read %s as UTF-16: %s", path, strerror(errno));
  iconv_close(converter);
  return (contents){result, (size_t)(end - result)};
}
