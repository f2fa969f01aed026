/* A Check program with one test: the self-checking program that TEST_PROGRAM names must pass. */
#include "support.h"

#include <stdlib.h>
#include <string.h>

START_TEST(program_passes) {
  const char *program = getenv("TEST_PROGRAM");
  ck_assert_msg(program, "TEST_PROGRAM is not set");
  outcome result =
      expect_pass(run_command((command){.argv = LIST(program), .folder = temp_folder()}));
  /* A kernel whose text the driver refuses takes a slower route, and only this shows it. */
  ck_assert_msg(!strstr(result.err, " error generated.") &&
                    !strstr(result.err, " errors generated."),
                "the driver refused a text\n%.3000s", result.err);
}
END_TEST

void add_tests(TCase *tests) { tcase_add_test(tests, program_passes); }
