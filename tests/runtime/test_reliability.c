/* Runs the other programs on builds of the runtime with sanitizers, and runs the fault injector and
 * the fuzzers. rules.mk builds them all. */
#include "tests/support/support.h"

#include <stdlib.h>

static const char *const modes[] = {"CUDASHIM_POINTERS=addresses", "CUDASHIM_POINTERS=handles",
                                    "CUDASHIM_DISABLE=svm"};

/* LLVM replaces the signal stack, which the sanitizer would then try to free. */
#define ADDRESS_OPTIONS "ASAN_OPTIONS=use_sigaltstack=0"

static char *program(const char *name) { return build_path(format("tests/runtime/%s", name)); }

static char *leak_options(void) {
  return format("LSAN_OPTIONS=suppressions='%s'", source_path("tests/runtime/parts/leaks.supp"));
}

static void run_sanitized(const char *name, const char *build, const char *library,
                          const char *mode) {
  const char *const *env =
      LIST(format("LD_PRELOAD=%s", getenv(library)), format("LD_LIBRARY_PATH=%s", program(build)),
           "CUDASHIM_LOG=errors", ADDRESS_OPTIONS, leak_options(), mode);
  expect_pass(run_command((command){.argv = LIST(program(name)), .env = env}));
}

START_TEST(no_data_races) { run_sanitized("stress", "thread", "THREAD_SANITIZER", modes[_i]); }
END_TEST

START_TEST(no_memory_errors) {
  static const char *const names[] = {"stress", "memory", "graphs", "hand_port",
                                      "graph_conditions"};
  run_sanitized(names[_i], "address", "ADDRESS_SANITIZER", modes[_i % 3]);
}
END_TEST

/* Otherwise the two tests above could pass on the plain library. */
START_TEST(sanitized_library_is_loaded) {
  const char *const *env = LIST(format("LD_LIBRARY_PATH=%s", program("thread")));
  for (const char *const *name = LIST("stress", "memory"); *name; name++)
    ck_assert_contains(run_command((command){.argv = LIST("ldd", program(*name)), .env = env}).out,
                       program("thread/libcudashim.so"));
}
END_TEST

START_TEST(each_call_may_fail) {
  const char *const *env =
      LIST(modes[_i], ADDRESS_OPTIONS, leak_options(), "CUDASHIM_CACHE_SIZE=100",
           format("CUDASHIM_CACHE_DIR=%s", temp_folder()));
  expect_pass(
      run_command((command){.argv = LIST(program("faults"), _i ? "brief" : NULL), .env = env}));
}
END_TEST

START_TEST(parsers_survive_fuzzing) {
  const char *const *argv =
      LIST(program(_i ? "fuzz-records" : "fuzz-loader"), "-seed=1", "-runs=200000", "-max_len=256");
  ck_assert_contains(
      expect_success(run_command((command){.argv = argv, .folder = temp_folder()})).err,
      "Done 200000 runs");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, sanitized_library_is_loaded);
  tcase_add_loop_test(tests, no_data_races, 0, 3);
  tcase_add_loop_test(tests, no_memory_errors, 0, 5);
  tcase_add_loop_test(tests, each_call_may_fail, 0, 3);
  tcase_add_loop_test(tests, parsers_survive_fuzzing, 0, 2);
}
