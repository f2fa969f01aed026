/* What cooperative groups cannot do is refused when it is compiled, with the reason. */
#include "tests/support/support.h"

START_TEST(grid_sync_is_a_compile_error) {
  const char *source = write_file(temp_folder(), "grid.cu",
                                  "#include <cooperative_groups.h>\n"
                                  "namespace cg = cooperative_groups;\n"
                                  "__global__ void a() { cg::this_grid().sync(); }\n"
                                  "__global__ void b() { cg::sync(cg::this_grid()); }\n");
  outcome result = RUN(build_path("bin/cudashim-cc"), "-c", source, "-o", format("%s.o", source));
  ck_assert_int_eq(result.status, 1);
  for (int line = 3; line <= 4; line++) {
    const char *place = format("grid.cu:%d:", line);
    ck_assert_contains(result.err, place);
    const char *message = strstr(result.err, place);
    ck_assert_contains(format("%.*s", (int)strcspn(message, "\n"), message),
                       "grid-wide sync is not supported");
  }
}
END_TEST

void add_tests(TCase *tests) { tcase_add_test(tests, grid_sync_is_a_compile_error); }
