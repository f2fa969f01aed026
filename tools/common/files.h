/* Paths and whole files. As in support/, results come from the pool and a failure ends the program.
 */
#ifndef TOOLS_COMMON_FILES_H
#define TOOLS_COMMON_FILES_H

#include "support/strings.h"

const char *base_name(const char *path);
const char *folder_of(const char *path);
/* With its dot, or "". */
const char *extension(const char *path);
const char *without_extension(const char *path);

/* The absolute path, with links resolved, of one that starts at `folder`. */
const char *resolved(const char *folder, const char *path);
/* Is it `folder`, or below it? Both are resolved. */
bool is_within(const char *path, const char *folder);

bool exists(const char *path);
bool is_folder(const char *path);
bool same_file(const char *a, const char *b);

/* A NUL follows the bytes. */
typedef struct {
  char *bytes;
  size_t size;
} contents;

contents read_whole(const char *path, size_t limit);
/* Without a byte-order mark, and as UTF-8 if the mark was UTF-16's. */
contents read_text(const char *path, size_t limit);
void write_whole(const char *path, const void *bytes, size_t size);

#endif
