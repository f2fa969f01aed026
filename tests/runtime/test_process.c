/* What a whole process sees: device output and its order, sticky errors, limits, and the runtime
 * before main, after it and in libraries. */
#include "tests/support/support.h"

static outcome act(const char *scene, const char *setting) {
  return expect_success(run_command((command){.argv = LIST(build_path("tests/runtime/actor"), scene,
                                                           build_path("tests/runtime/plug_in.so")),
                                              .env = LIST(setting)}));
}

START_TEST(output_appears_at_each_wait_and_at_exit) {
  ck_assert_str_eq(act("order", _i ? "CUDASHIM_POINTERS=handles" : NULL).out,
                   "device 1\nhost\ndevice 2\nfunction\ndevice 3\n");
}
END_TEST

START_TEST(an_assert_lasts_until_a_reset) {
  outcome result = act("sticky", NULL);
  ck_assert_contains(result.err, "actor.cu:11: void say(int): block: [0,0,0], thread: [0,0,0] "
                                 "Assertion `number >= 0` failed.\n");
  ck_assert_str_eq(result.out, "device 4\n");
}
END_TEST

START_TEST(limits_size_the_heap_and_the_output) {
  outcome result = act("limits", NULL);
  ck_assert_contains(result.err, "raise cudaLimitPrintfFifoSize");
  ck_assert_contains(result.out, "device 5\ndevice 6\n");
}
END_TEST

START_TEST(a_missing_feature_is_stood_in_for_or_refused_by_name) {
  outcome result = act("features", "CUDASHIM_DISABLE=fp64,atomics64,fences");
  ck_assert_contains(strstr(result.err, "halve"), "computed in software");
  ck_assert_contains(strstr(result.err, "publish"), "needs a memory fence of device scope");
  ck_assert_str_eq(result.out, "device 7\n");
}
END_TEST

START_TEST(a_launch_that_waits_gives_up_on_a_kernel_that_waits_for_the_host) {
  ck_assert_str_eq(act("dialogue", NULL).err, "");
  ck_assert_contains(act("dialogue", "CUDASHIM_DISABLE=host_atomics").err, "updates are lost");
}
END_TEST

START_TEST(a_kernel_that_waits_on_a_mirror_is_explained) {
  outcome result =
      _i ? act("monologue", "CUDASHIM_DISABLE=mapping") : act("monologue-variable", NULL);
  ck_assert_contains(strstr(result.out, "await_one"), "that memory is a mirror");
}
END_TEST

/* The first run finds empty caches, so the driver has to compile while the process is ending. */
START_TEST(static_constructors_and_destructors_may_launch) {
  const char *const *env = LIST("ACT_IN_STATICS=1", "ACT_LATE=1", "CUDASHIM_CACHE_SIZE=100",
                                format("XDG_CACHE_HOME=%s", temp_folder()));
  for (int run = 0; run < 2; run++)
    ck_assert_str_eq(
        expect_success(
            run_command((command){.argv = LIST(build_path("tests/runtime/actor")), .env = env}))
            .out,
        "device 1\ndevice 2\ndevice 3\n");
}
END_TEST

START_TEST(libraries_come_and_go) { ck_assert_str_eq(act("plug-in", NULL).err, ""); }
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, output_appears_at_each_wait_and_at_exit, 0, 2);
  tcase_add_test(tests, an_assert_lasts_until_a_reset);
  tcase_add_test(tests, limits_size_the_heap_and_the_output);
  tcase_add_test(tests, a_missing_feature_is_stood_in_for_or_refused_by_name);
  tcase_add_test(tests, a_launch_that_waits_gives_up_on_a_kernel_that_waits_for_the_host);
  tcase_add_loop_test(tests, a_kernel_that_waits_on_a_mirror_is_explained, 0, 2);
  tcase_add_test(tests, static_constructors_and_destructors_may_launch);
  tcase_add_test(tests, libraries_come_and_go);
}
