/* `cudashim check` misses no fault, and calls no correct program faulty. */
#include "tests/driver/driver.h"

#define PROGRAM build_path("tests/tools/checked")
#define CHECK(...) RUN(build_path("bin/cudashim"), "check", __VA_ARGS__)

START_TEST(locks_fences_and_atomics_are_no_races) {
  ck_assert_contains(expect_success(CHECK(PROGRAM, "good")).err, "0 errors in 5 kernels");
}
END_TEST

START_TEST(a_report_names_the_line_and_outlasts_a_later_process) {
  outcome result = CHECK("sh", "-c", "\"$0\" overrun; \"$0\" good", PROGRAM);
  expect_refusal(result, "checked.cu:4: error: out-of-bounds write of size 4 in global memory\n"
                         "    4 | __global__ void fill(");
  ck_assert_contains(result.err, "thread (64,0,0) of block (0,0,0); 2 times");
  ck_assert_contains(result.err, "1 error in");
}
END_TEST

START_TEST(faults_are_found_after_ten_thousand_others) {
  outcome result = CHECK(PROGRAM, "bad");
  expect_refusal(result, "; 12224 times");
  ck_assert_contains(result.err, "data race in shared memory");
  ck_assert_contains(result.err, "checked.cu:8: ");
  ck_assert_contains(result.err, "checked.cu:9: ");
  ck_assert_contains(result.err, "checked.cu:16: error: out-of-bounds write");
  ck_assert_contains(result.err,
                     "checked.cu:20: error: out-of-bounds write beside a device variable");
  ck_assert_contains(result.err, "checked.cu:25: error: read-write data race in global memory");
}
END_TEST

START_TEST(what_did_not_run_is_not_called_correct) {
  expect_refusal(CHECK(PROGRAM, "refused"), "so it was not checked");
  expect_refusal(CHECK("true"), "nothing was checked");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, locks_fences_and_atomics_are_no_races);
  tcase_add_test(tests, a_report_names_the_line_and_outlasts_a_later_process);
  tcase_add_test(tests, faults_are_found_after_ten_thousand_others);
  tcase_add_test(tests, what_did_not_run_is_not_called_correct);
}
