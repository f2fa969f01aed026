/* What every Check program gets: a main, files and temporary folders, and other programs.
 *
 * A function here that cannot do its job fails the test. The strings that they return last until
 * the test ends, and are never freed by the caller. */
#ifndef TESTS_SUPPORT_SUPPORT_H
#define TESTS_SUPPORT_SUPPORT_H

#include <check.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* Each program defines this. Every test runs in a process of its own, for at most 600 seconds. */
void add_tests(TCase *tests);

__attribute__((format(printf, 1, 2))) char *format(const char *pattern, ...);

/* Absolute paths, from paths relative to the build tree and to the repository. */
char *build_path(const char *name);
char *source_path(const char *name);

/* A new empty folder. It is removed when the Check program ends. */
char *temp_folder(void);

/* Returns the file's path. */
char *write_file(const char *folder, const char *name, const char *text);
/* The bytes are followed by a NUL. `size` may be null. */
char *read_file(const char *path, size_t *size);

typedef struct {
  const char *const *argv; /* ends with null; argv[0] is looked up in PATH */
  const char *const *env;  /* changes, ending with null: "NAME=value" sets and "NAME" unsets */
  const char *folder;      /* to run in, or null */
  int seconds;             /* until it is killed with its children; 0 means 540 */
} command;

typedef struct {
  int status; /* the exit status, or 128 plus the signal; 127 if it could not start */
  bool timed_out;
  const char *out, *err;
} outcome;

outcome run_command(command what);
/* Fails the test, showing the output, unless the status is 0. */
outcome expect_success(outcome result);
/* Also fails it unless the last line of the standard output is PASS. */
outcome expect_pass(outcome result);

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define RUN(...) run_command((command){.argv = LIST(__VA_ARGS__)})

#define ck_assert_contains(text, part)                                                             \
  ck_assert_msg(strstr(text, part), "\"%s\" is not in:\n%.3000s", part, text)

#endif
