/* The tables in docs/ptx.md list exactly what the translator's tables hold. Each side is reduced to
 * words such as "add.u32" and "%laneid". */
#include "../support/expect.h"
#include "translator/ptx/lower.h"

#include <string.h>

const char program_name[] = "manual";

#define EACH_WORD(word, text, separators)                                                          \
  for (char *word##_rest = format("%s", text), *(word);                                            \
       ((word) = strtok_r(word##_rest, separators, &word##_rest));)

static const char *with_types(const char *words, const char *name, const char *types) {
  static const char *const groups[][2] = {{"bits", PTX_BIT_TYPES},
                                          {"integer", PTX_INTEGER_TYPES},
                                          {"real", "f32 f64"},
                                          {"narrow", PTX_NARROW_TYPES}};
  EACH_WORD(type, types[strspn(types, " ")] ? types : "none", " ") {
    size_t group = 0;
    while (group < COUNT_OF(groups) && strcmp(type, groups[group][0]) != 0)
      group++;
    words = group < COUNT_OF(groups) ? with_types(words, name, groups[group][1])
                                     : format("%s%s.%s ", words, name, type);
  }
  return words;
}

static const char *documented(void) {
  const char *words = " ";
  const char *path = getenv("MANUAL");
  FILE *manual = path ? fopen(path, "r") : NULL;
  EQ(manual != NULL, true);
  for (char line[1024], *rest; fgets(line, sizeof line, manual);) {
    /* A directive starts with a dot. */
    if (strncmp(line, "| `", 3) != 0 || line[3] == '.')
      continue;
    const char *names = strtok_r(line, "|", &rest), *types = strtok_r(NULL, "|", &rest);
    EACH_WORD(name, names, "` ") {
      words = *name == '%' ? format("%s%s ", words, name) : with_types(words, name, types);
    }
  }
  fclose(manual);
  return words;
}

static const char *implemented(void) {
  const char *words = " ";
  for (const ptx_row *const *family = ptx_families; *family; family++)
    for (const ptx_row *row = *family; row->name; row++)
      words = with_types(words, row->name, row->types);
  for (const ptx_special *special = ptx_specials; special->name; special++)
    words = format("%s%s ", words, special->name);
  return words;
}

static int count_missing(const char *words, const char *among, const char *complaint) {
  int missing = 0;
  EQ(strlen(words) > 1000, true);
  EACH_WORD(word, words, " ") {
    if (!strstr(among, format(" %s ", word)))
      missing += printf("%s %s\n", word, complaint) > 0;
  }
  return missing;
}

int main(void) {
  EQ(count_missing(implemented(), documented(), "is not in the manual"), 0);
  EQ(count_missing(documented(), implemented(), "is not implemented"), 0);
  puts("PASS");
  return 0;
}
