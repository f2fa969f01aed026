/* A text that the driver cannot build only costs speed, so no result would show it. */
#include "tests/support/support.h"

START_TEST(products_are_wide_where_that_route_is_open) {
  const char *const programs[] = {"tests/tensor/wmma", "tests/tensor/instructions"};
  outcome result = expect_success(run_command(
      (command){.argv = LIST(build_path(programs[_i])), .env = LIST("CUDASHIM_LOG=1")}));
  ck_assert_contains(result.err, "products(");
  ck_assert_msg(!strstr(result.err, "could not build") && !strstr(result.err, "not wide"), "%s",
                result.err);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, products_are_wide_where_that_route_is_open, 0, 2);
}
