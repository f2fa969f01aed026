/* Paths are taken apart as text, and files are read and written whole. */
#include "files.h"

#include <errno.h>
#include <iconv.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *base_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

const char *folder_of(const char *path) {
  const char *slash = strrchr(path, '/');
  if (!slash)
    return ".";
  return slash == path ? "/" : format("%.*s", (int)(slash - path), path);
}

const char *extension(const char *path) {
  const char *dot = strrchr(base_name(path), '.');
  return dot ? dot : "";
}

const char *without_extension(const char *path) {
  return format("%.*s", (int)(strlen(path) - strlen(extension(path))), path);
}

const char *resolved(const char *folder, const char *path) {
  char real[PATH_MAX];
  path = *path == '/' ? path : format("%s/%s", folder, path);
  return realpath(path, real) ? format("%s", real) : path;
}

bool is_within(const char *path, const char *folder) {
  return starts_with(path, folder) && (strchr("/", path[strlen(folder)]) || equal(folder, "/"));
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
    fatal("cannot read %s: %s", path, strerror(errno));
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
      fatal("cannot read %s: %s", path, strerror(errno));
    if (whole.size > limit)
      fatal("%s is larger than the limit of %zu MiB", path, limit >> 20);
  }
  fclose(file);
  return whole;
}

void write_whole(const char *path, const void *bytes, size_t size) {
  FILE *file = fopen(path, "wbe");
  if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
    fatal("cannot write %s: %s", path, strerror(errno));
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
    fatal("cannot read %s as UTF-16: %s", path, strerror(errno));
  iconv_close(converter);
  return (contents){result, (size_t)(end - result)};
}
