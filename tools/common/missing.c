/* The table in missing.def, less what the toolkit folder turns out to hold. */
#include "missing.h"

#include "files.h"
#include "layout.h"

#include <string.h>

static const struct {
  const char *name, *headers, *libraries, *functions;
} parts[] = {
#define PART(name, headers, libraries, functions) {name, headers, libraries, functions},
#include "missing.def"
#undef PART
};

List missing_headers(void) {
  List all = {0};
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    List headers = split(parts[i].headers, " ");
    for (size_t j = 0; j < headers.count; j++)
      if (!exists(toolkit_path(format("include/%s", headers.strings[j]))))
        list_add(&all, headers.strings[j]);
  }
  return all;
}

const char *missing_part_of_header(const char *header) {
  if (!exists(toolkit_path(format("include/%s", header))))
    for (size_t i = 0; i < COUNT_OF(parts); i++)
      if (list_has(split(parts[i].headers, " "), header))
        return parts[i].name;
  return NULL;
}

const char *missing_part_of_library(const char *library) {
  const char *variant = strstr(library, "_static");
  const char *name = variant ? format("%.*s", (int)(variant - library), library) : library;
  if (exists(toolkit_path(format("unprovided/lib%s.so", name))))
    for (size_t i = 0; i < COUNT_OF(parts); i++)
      if (list_has(split(parts[i].libraries, " "), name))
        return parts[i].name;
  return NULL;
}

const char *part_of_identifier(const char *identifier) {
  const char *best = NULL;
  size_t longest = 0;
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    const char *start = parts[i].functions;
    for (size_t length; (length = strcspn(start, " ")); start += length + (start[length] == ' '))
      if (length > longest && strncmp(identifier, start, length) == 0) {
        best = parts[i].name;
        longest = length;
      }
  }
  return best;
}
