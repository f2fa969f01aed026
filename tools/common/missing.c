/* The toolkit folder has a stand-in for each missing header and library, which keeps NVIDIA's from
 * being found. A stand-in opens with a mark that tells it from the real thing. */
#include "missing.h"

#include "files.h"
#include "layout.h"

#include <stdio.h>
#include <string.h>

static const struct {
  const char *name, *headers, *libraries, *functions;
} parts[] = {
#define PART(name, headers, libraries, functions) {name, headers, libraries, functions},
#include "missing.def"
#undef PART
};

static bool is_stand_in(const char *path) {
  char start[32] = "";
  FILE *file = fopen(path, "re");
  if (!file)
    return false;
  bool marked = fgets(start, sizeof start, file) && starts_with(start, "/* Not in cudashim");
  fclose(file);
  return marked;
}

const char *missing_part_of_header(const char *header) {
  if (is_stand_in(toolkit_path(format("include/%s", header))))
    for (size_t i = 0; i < COUNT_OF(parts); i++)
      if (list_has(split(parts[i].headers, " "), header))
        return parts[i].name;
  return NULL;
}

const char *missing_part_of_library(const char *library) {
  const char *variant = strstr(library, "_static");
  const char *name = variant ? format("%.*s", (int)(variant - library), library) : library;
  if (is_stand_in(toolkit_path(format("lib64/lib%s.so", name))))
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
