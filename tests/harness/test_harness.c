/* The harness itself: a test that fails must never be counted as passed. */
#include "tests/support/support.h"

#include <stdlib.h>
#include <sys/stat.h>

START_TEST(command_reports_output_status_and_time_out) {
  const char *folder = temp_folder();
  write_file(folder, "here", "");
  outcome result = run_command((command){
      .argv = LIST("sh", "-c", "echo \"$A${HOME-}\" *; echo \"$0\" >&2; exit 3", "two words"),
      .env = LIST("A=set", "HOME"),
      .folder = folder});
  ck_assert_str_eq(result.out, "set here\n");
  ck_assert_str_eq(result.err, "two words\n");
  ck_assert_int_eq(result.status, 3);
  ck_assert_int_eq(RUN(format("%s/absent", folder)).status, 127);
  result = run_command((command){.argv = LIST("sleep", "20"), .seconds = 1});
  ck_assert(result.timed_out && result.status != 0);
}
END_TEST

static int run_script(const char *body, const char *setting) {
  const char *path = write_file(temp_folder(), "program", format("#!/bin/sh\n%s\n", body));
  ck_assert_int_eq(chmod(path, 0700), 0);
  return run_command((command){.argv = LIST(build_path("tests/run-program")),
                               .env = LIST(format("TEST_PROGRAM=%s", path), setting)})
      .status;
}

START_TEST(program_must_end_with_pass_and_status_zero) {
  ck_assert_int_eq(run_script("echo note; echo PASS", NULL), 0);
  ck_assert_int_ne(run_script("echo PASS; exit 1", NULL), 0);
  ck_assert_int_ne(run_script("echo PASS; echo more", NULL), 0);
  ck_assert_int_ne(run_script("echo NOPASS", NULL), 0);
  ck_assert_int_ne(run_script("true", NULL), 0);
}
END_TEST

START_TEST(oclgrind_report_is_a_failure) {
  const char *under = "TEST_UNDER_OCLGRIND=1";
  ck_assert_int_eq(run_script("echo PASS", under), 0);
  ck_assert_int_ne(run_script("echo race >\"$OCLGRIND_LOG\"; echo PASS", under), 0);
}
END_TEST

START_TEST(summary_counts_crashes_and_missing_logs) {
  const char *folder = temp_folder(), *crashed = format("%s/crashed", folder);
  const char *good = write_file(folder, "good", "3 passed, 0 failed\n");
  RUN("scripts/test-run", crashed, "name", "sh", "-c", "echo 1 passed, 0 failed; exit 1");
  ck_assert_str_eq(expect_success(RUN("scripts/test-summary", good)).out, "3 passed, 0 failed\n");
  outcome result = RUN("scripts/test-summary", good, crashed, format("%s/absent", folder));
  ck_assert_contains(result.out, "\n3 passed, 2 failed\n");
  ck_assert_int_ne(result.status, 0);
  ck_assert_int_ne(RUN("scripts/test-summary").status, 0);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, command_reports_output_status_and_time_out);
  tcase_add_test(tests, program_must_end_with_pass_and_status_zero);
  if (!getenv("TEST_WITHOUT_OCLGRIND"))
    tcase_add_test(tests, oclgrind_report_is_a_failure);
  tcase_add_test(tests, summary_counts_crashes_and_missing_logs);
}
