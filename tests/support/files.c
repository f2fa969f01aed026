/* Strings, paths and whole files for tests. */
#include "support.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* Blocks stay on this list, so that leak checkers count them as in use. */
typedef struct block {
  struct block *next;
  char bytes[];
} block;
static block *blocks;

static char *keep(size_t size) {
  block *fresh = calloc(1, sizeof *fresh + size);
  if (!fresh)
    abort();
  fresh->next = blocks;
  blocks = fresh;
  return fresh->bytes;
}

char *format(const char *pattern, ...) {
  char *text;
  va_list arguments;
  va_start(arguments, pattern);
  int length = vasprintf(&text, pattern, arguments);
  va_end(arguments);
  if (length < 0)
    abort();
  char *kept = memcpy(keep(length + 1), text, length + 1);
  free(text);
  return kept;
}

static char *below(const char *folder, const char *name) {
  char absolute[4096];
  ck_assert_msg(realpath(folder, absolute), "%s: %s", folder, strerror(errno));
  return format("%s/%s", absolute, name);
}

char *build_path(const char *name) {
  const char *build = getenv("TEST_BUILD_DIR");
  return below(build ? build : "build", name);
}

char *source_path(const char *name) { return below(".", name); }

char *write_file(const char *folder, const char *name, const char *text) {
  char *path = format("%s/%s", folder, name);
  FILE *file = fopen(path, "w");
  ck_assert_msg(file, "%s: %s", path, strerror(errno));
  bool written = fputs(text, file) >= 0;
  ck_assert_msg(fclose(file) == 0 && written, "%s: %s", path, strerror(errno));
  return path;
}

char *read_file(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  ck_assert_msg(file, "%s: %s", path, strerror(errno));
  long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  ck_assert_msg(length >= 0 && fseek(file, 0, SEEK_SET) == 0, "%s: cannot seek", path);
  char *bytes = keep(length + 1);
  size_t got = fread(bytes, 1, length, file);
  fclose(file);
  ck_assert_uint_eq(got, length);
  if (size)
    *size = got;
  return bytes;
}
