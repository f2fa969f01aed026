/* What is supported is learnt from the installed headers and libraries, not from a list. */
#include "scan.h"
#include "tools/common/missing.h"
#include "tools/common/tokens.h"

#include <ctype.h>
#include <search.h>
#include <stdio.h>
#include <string.h>

static void *names;

static int compare_names(const void *a, const void *b) {
  return strcmp(((const notable_name *)a)->spelling, ((const notable_name *)b)->spelling);
}

static bool starts_like(const char *name, const char *start) {
  return starts_with(name, start) && isupper((unsigned char)name[strlen(start)]);
}

/* What the name would belong to, if it were NVIDIA's. */
static const char *owner_of(const char *name) {
  const char *part = part_of_identifier(name);
  if (part)
    return part;
  return starts_like(name, "cuda")           ? "The runtime API"
         : starts_like(name, "cu")           ? "The driver API"
         : equal(name, "cooperative_groups") ? "Cooperative groups"
                                             : NULL;
}

notable_name *notable(const char *start, size_t length) {
  char spelling[128];
  if (!length || length >= sizeof spelling || !strchr("cn_", *start))
    return NULL;
  snprintf(spelling, sizeof spelling, "%.*s", (int)length, start);
  notable_name key = {.spelling = spelling, .owner = owner_of(spelling)};
  if (!key.owner)
    return NULL;
  notable_name **found = tfind(&key, &names, compare_names);
  if (found)
    return *found;
  notable_name *added = NEW(notable_name, 1);
  *added = (notable_name){.spelling = format("%s", spelling), .owner = key.owner};
  tsearch(added, &names, compare_names);
  return added;
}

static void learn_header(const char *path) {
  contents text = read_text(path, MAX_FILE_BYTES);
  tokenizer tokens = {text.bytes, text.bytes + text.size, 1};
  token before = {0}, word = next_token(&tokens);
  for (token after; word.kind != TOKEN_END; before = word, word = after) {
    after = next_token(&tokens);
    notable_name *name = word.kind == TOKEN_NAME ? notable(word.start, word.length) : NULL;
    /* A function there is declared, or is the start of a table's row. */
    if (name) {
      name->provided = true;
      name->refused |= starts_with(base_name(path), "external.") &&
                       (token_is(after, "(") || (token_is(before, "(") && token_is(after, ",")));
    }
  }
}

/* The libraries' headers paste names together, so those are taken from the strings of the built
 * libraries. A function's symbol may have a version after its name. */
static void learn_library(const char *path) {
  contents whole = exists(path) ? read_whole(path, MAX_FILE_BYTES) : (contents){0};
  for (const char *at = whole.bytes; at < whole.bytes + whole.size; at += strlen(at) + 1) {
    notable_name *name = notable(at, strlen(at) - (ends_with(at, "_v2") ? strlen("_v2") : 0));
    if (name)
      name->provided = true;
  }
}

void learn_our_names(void) {
  bool complete;
  List headers = files_below(toolkit_path("include"), &complete);
  for (size_t i = 0; i < headers.count; i++)
    learn_header(headers.strings[i]);
  for (const char *const *library = WORDS("blas", "fft", "rand"); *library; library++)
    learn_library(tree_path(format("lib/libcudashim_%s.so.0", *library)));
}
