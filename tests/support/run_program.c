/* A Check program with one test: the self-checking program that TEST_PROGRAM names must pass. */
#include "support.h"

#include <stdlib.h>

START_TEST(program_passes) {
  const char *program = getenv("TEST_PROGRAM");
  ck_assert_msg(program, "TEST_PROGRAM is not set");
  expect_pass(run_command((command){.argv = LIST(program), .folder = temp_folder()}));
}
END_TEST

void add_tests(TCase *tests) { tcase_add_test(tests, program_passes); }
