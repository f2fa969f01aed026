/* What the runtime makes of other drivers, with the real one posing as each. */
#include "tests/support/support.h"

#define POSING(program, word, ...)                                                                 \
  run_command((command){                                                                           \
      .argv = LIST(build_path(program), word),                                                     \
      .env = LIST(format("LD_PRELOAD=%s", build_path("tests/devices/pose.so")), __VA_ARGS__)})
#define DEVICES(...) POSING("bin/cudashim", "devices", __VA_ARGS__)

START_TEST(drivers_that_cannot_serve_are_passed_over) {
  outcome result = DEVICES("POSE_DEVICE_VERSION=OpenCL 1.1 Mesa 22.3.6", "CUDASHIM_LOG=errors");
  ck_assert_int_ne(result.status, 0);
  ck_assert_contains(result.err, "OpenCL 1.2");
  result = DEVICES("POSE_PLATFORM_NAME=rusticl", "POSE_DRIVER_VERSION=22.3.6");
  ck_assert_int_ne(result.status, 0);
  ck_assert_contains(result.err, "install Mesa 25");
}
END_TEST

START_TEST(a_new_driver_is_probed_once) {
  const char *cache = format("CUDASHIM_CACHE_DIR=%s", temp_folder());
  for (int run = 0; run < 2; run++) {
    outcome result = expect_success(DEVICES("POSE_DRIVER_VERSION=99", "POSE_BREAK=-Droot=0", cache,
                                            "CUDASHIM_CACHE_SIZE", "CUDASHIM_LOG=1"));
    ck_assert_int_eq(strstr(result.err, "compiled probe.cl") != NULL, run == 0);
    ck_assert_contains(result.err, "gets doubles wrong");
    ck_assert_contains(result.out, "in software");
  }
  outcome result =
      DEVICES("POSE_DRIVER_VERSION=100", "POSE_BREAK=-Dargument=row", cache, "CUDASHIM_CACHE_SIZE");
  ck_assert_int_ne(result.status, 0);
  ck_assert_contains(result.err, "gets a simple kernel wrong");
}
END_TEST

START_TEST(rocm_has_waves_and_large_blocks) {
  outcome result = expect_success(
      POSING("libexec/cudashim-selftest", "a barrier of 1,024",
             "POSE_PLATFORM_NAME=AMD Accelerated Parallel Processing", "POSE_DEVICE_TYPE=4",
             "POSE_MAX_WORK_GROUP_SIZE=256", "POSE_MAX_WORK_GROUP_SIZE_AMD=1024",
             "POSE_WAVEFRONT_WIDTH_AMD=64", "CUDASHIM_DISABLE=probe", "CUDASHIM_LOG=1"));
  ck_assert_contains(result.out, "best first: waves");
  ck_assert_contains(result.err, "takes the plain route");
}
END_TEST

START_TEST(shared_virtual_memory_outlives_the_launches_that_list_it) {
  expect_pass(POSING("tests/devices/memory", NULL, "POSE_DEVICE_TYPE=4"));
}
END_TEST

START_TEST(the_selftest_reports_wrong_answers_and_goes_on) {
  outcome result = POSING("libexec/cudashim-selftest", "__brevll",
                          "POSE_BREAK=-Dcs_arith_reverse_bits64=~ -DCUDASHIM_ARITH_CL");
  ck_assert_int_eq(result.status, 1);
  ck_assert_contains(result.out, "FAIL __brevll(x): thread 0 has");
  result = run_command((command){.argv = LIST(build_path("bin/cudashim"), "selftest", "lock"),
                                 .env = LIST("CUDASHIM_DISABLE=fences")});
  ck_assert_contains(result.out, "FAIL a lock for each thread: cudaErrorNoKernelImageForDevice");
  ck_assert_contains(result.out, "1 passed, 2 failed");
  expect_success(RUN(build_path("bin/cudashim"), "selftest", "__brevll"));
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, drivers_that_cannot_serve_are_passed_over);
  tcase_add_test(tests, a_new_driver_is_probed_once);
  tcase_add_test(tests, rocm_has_waves_and_large_blocks);
  tcase_add_test(tests, shared_virtual_memory_outlives_the_launches_that_list_it);
  tcase_add_test(tests, the_selftest_reports_wrong_answers_and_goes_on);
}
