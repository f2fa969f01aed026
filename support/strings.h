/* Strings and lists of strings, from the pool. */
#ifndef CUDASHIM_SUPPORT_STRINGS_H
#define CUDASHIM_SUPPORT_STRINGS_H

#include "containers.h"
#include "messages.h"

#include <stdbool.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

bool equal(const char *a, const char *b);
bool starts_with(const char *string, const char *start);
bool ends_with(const char *string, const char *end);
bool is_one_of(const char *string, const char *const *words);
bool starts_with_one_of(const char *string, const char *const *starts);

void list_add_words(List *to, const char *const *words);
#define ADD(to, ...) list_add_words(to, WORDS(__VA_ARGS__))
bool list_has(List items, const char *item);
/* Empty pieces are left out, and a null string has none. */
List split(const char *string, const char *separators);
const char *join(List items, const char *separator);

/* As a POSIX shell would need it. For showing only: no shell is ever run. */
const char *quoted(const char *word);

#endif
