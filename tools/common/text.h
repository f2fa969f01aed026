/* Strings and lists of strings, for the short-lived command-line programs.
 *
 * Everything here is allocated from one pool that lasts until the program ends, and a failure
 * ends the program with a message. */
#ifndef TOOLS_COMMON_TEXT_H
#define TOOLS_COMMON_TEXT_H

#include <stdbool.h>
#include <stddef.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Each program defines the name that its messages start with. */
extern const char program_name[];

__attribute__((format(printf, 1, 2))) _Noreturn void fail(const char *pattern, ...);
__attribute__((format(printf, 2, 3))) void report(const char *level, const char *pattern, ...);

/* The bytes are zero. */
__attribute__((returns_nonnull)) void *allocate(size_t size);
__attribute__((format(printf, 1, 2), returns_nonnull)) char *text(const char *pattern, ...);

bool equal(const char *a, const char *b);
bool starts_with(const char *string, const char *start);
bool ends_with(const char *string, const char *end);
bool is_one_of(const char *string, const char *const *words);
bool starts_with_one_of(const char *string, const char *const *starts);

/* Once it has an item, `items` ends with null, so that it can serve as an argument vector. */
typedef struct {
  const char **items;
  size_t count, capacity;
} list;

void add(list *to, const char *item);
void add_words(list *to, const char *const *words);
void add_list(list *to, list from);
#define ADD(to, ...) add_words(to, WORDS(__VA_ARGS__))
bool list_has(list items, const char *item);
/* Empty pieces are left out, and a null string has none. */
list split(const char *string, const char *separators);
const char *join(list items, const char *separator);

/* As a POSIX shell would need it. For showing only: no shell is ever run. */
const char *quoted(const char *word);

#endif
