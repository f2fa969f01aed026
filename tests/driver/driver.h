/* What the tests of cudashim-cc share. Each test works in a folder of its own. */
#ifndef TESTS_DRIVER_DRIVER_H
#define TESTS_DRIVER_DRIVER_H

#include "tests/support/support.h"

#include <unistd.h>

static const char *repository;

static inline void enter_new_folder(void) {
  repository = source_path("");
  ck_assert_int_eq(chdir(temp_folder()), 0);
}

static inline const char *in_repository(const char *name) {
  return format("%s/%s", repository, name);
}

#define COMPILER build_path("bin/cudashim-cc")
#define CC(...) RUN(COMPILER, __VA_ARGS__)
#define FIXTURE(name) in_repository("tests/driver/fixtures/" name)

static inline void expect_refusal(outcome result, const char *reason) {
  ck_assert_msg(result.status == 1, "status %d, for \"%s\":\n%.3000s", result.status, reason,
                result.err);
  ck_assert_contains(result.err, reason);
}

static inline void expect_absent(const char *text, const char *part) {
  ck_assert_msg(!strstr(text, part), "\"%s\" is in:\n%.3000s", part, text);
}

static inline const char *listing(const char *folder) {
  return run_command((command){.argv = LIST("ls", "-A", folder), .env = LIST("LC_ALL=C")}).out;
}

#endif
