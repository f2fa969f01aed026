/* What only a CPU's wide route gives, and what a user sees of its builds. */
#include "tests/driver/driver.h"

#include <sys/stat.h>

/* A text that the driver refuses falls back in silence, so the log must show that none did. */
START_TEST(lanes_run_in_step) {
  expect_success(CC(in_repository("tests/wide/parts/in_step.cu"), "-o", "in_step"));
  outcome result = run_command(
      (command){.argv = LIST("./in_step"), .env = LIST("CUDASHIM_DEVICE=cpu", "CUDASHIM_LOG=1")});
  expect_pass(result);
  ck_assert_contains(result.err, "int) takes the wide route");
  expect_absent(result.err, "could not build");
  expect_absent(result.err, "not wide");
}
END_TEST

START_TEST(routes_gives_the_reason) {
  write_file(
      ".", "k.cu",
      "__global__ void rows(float *y, const int *start, const int *column, const float *x) {\n"
      "  float sum = 0;\n"
      "  for (int i = start[threadIdx.x]; i < start[threadIdx.x + 1]; i++)\n"
      "    sum += x[column[i]];\n"
      "  y[threadIdx.x] = sum; }\n"
      "__global__ void lock(int *p) { while (atomicCAS(p, 0, 1)) {} p[1]++; "
      "atomicExch(p, 0); }\n"
      "__global__ void halo(float *p) { __shared__ float s[18][18];\n"
      "  int x = threadIdx.x + 1, y = threadIdx.y + 1; s[y][x] = p[y * 18 + x];\n"
      "  if (x == 16) s[y][17] = 0;\n"
      "  if (y == 1) s[0][x] = 0;\n"
      "  __syncthreads(); p[y * 18 + x] = s[y][x + 1] + s[y - 1][x]; }\n");
  const char *routes = expect_success(CC("-c", "-Xtranslator", "--routes", "k.cu")).out;
  ck_assert_contains(routes, "not wide: its accesses are scattered");
  ck_assert_contains(routes, "not wide: a lane may be polling for another of its warp");
  ck_assert_contains(routes, "halo(float*): wide, serial, plain, folded\n");
}
END_TEST

/* PoCL links each kernel, and here its linker is slow. */
START_TEST(a_terminal_is_told_of_a_long_build) {
  expect_success(CC(in_repository("samples/vector_add.cu"), "-o", "add"));
  const char *folder = temp_folder();
  chmod(write_file(folder, "ld", "#!/bin/sh\nsleep 2.1\nexec /usr/bin/ld \"$@\"\n"), 0755);
  const char *const *env =
      LIST(format("COMPILER_PATH=%s", folder), format("XDG_CACHE_HOME=%s", folder),
           "CUDASHIM_CACHE_SIZE", "CUDASHIM_DEVICE=portable");
  command on_terminal = {.argv = LIST("script", "-qec", "./add", "/dev/null"), .env = env};
  ck_assert_contains(expect_success(run_command(on_terminal)).out, "cudashim: building ");
  expect_absent(expect_success(run_command(on_terminal)).out, "cudashim: building ");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, enter_new_folder, NULL);
  tcase_add_test(tests, lanes_run_in_step);
  tcase_add_test(tests, routes_gives_the_reason);
  tcase_add_test(tests, a_terminal_is_told_of_a_long_build);
}
