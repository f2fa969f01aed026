/* The precompiled prelude must never change what a compile gives. */
#include "driver.h"

#define COMPILE(cache_size, ...)                                                                   \
  run_command(                                                                                     \
      (command){.argv = LIST(COMPILER, "-v", "-c", "a.cu", "-I.", __VA_ARGS__),                    \
                .env = LIST("CUDASHIM_CACHE_DIR=cache", "CUDASHIM_CACHE_SIZE=" cache_size)})

START_TEST(the_object_is_the_same_from_a_new_a_used_and_a_damaged_cache) {
  write_file(".", "a.cu",
             "#include <cassert>\n__global__ void k(float *p) { assert(p); *p = sinf(*p); }\n"
             "int main() { k<<<1, __COUNTER__ + 1>>>(0); }\n");
  expect_absent(expect_success(COMPILE("0", "-o", "plain.o")).err, "-include-pch");
  for (int round = 0; round < 3; round++) {
    ck_assert_contains(expect_success(COMPILE("64", "-MD")).err, "-include-pch");
    expect_success(RUN("cmp", "a.o", "plain.o"));
    ck_assert_contains(read_file("a.d", NULL), "cuda_runtime.h");
    expect_absent(read_file("a.d", NULL), "prelude-");
    ck_assert_int_eq(strlen(listing("cache")), 2 * strlen("0123456789abcdef.kernel\n"));
    if (round == 1)
      expect_success(RUN("find", "cache", "-type", "f", "-exec", "dd", "if=a.cu", "of={}",
                         "seek=99", "conv=notrunc", ";"));
  }
}
END_TEST

static const char *const standards[] = {"-std=c++11", "-std=c++20"};

START_TEST(each_side_keeps_its_overloads_in_every_standard) {
  write_file(
      ".", "a.cu",
      "#include <iostream>\n__global__ void k(int **p) { delete *p; *p = new int(abs(-2)); }\n"
      "int main() { std::cout << *new int(abs(-3)); }\n");
  expect_success(COMPILE("0", standards[_i], "--extended-lambda", "-o", "plain.o"));
  ck_assert_contains(expect_success(COMPILE("64", standards[_i], "--extended-lambda")).err,
                     "-include-pch");
  expect_success(RUN("cmp", "a.o", "plain.o"));
}
END_TEST

START_TEST(a_new_or_edited_header_and_a_macro_are_seen) {
  write_file(".", "a.cu", "#if SEEN\n#error seen\n#endif\n");
  expect_success(COMPILE("64", "-O1"));
  expect_refusal(COMPILE("64", "-O1", "-DSEEN"), "error: seen");
  write_file(".", "ctype.h", "#include_next <ctype.h>\n#define SEEN 1\n");
  expect_refusal(COMPILE("64", "-O1"), "error: seen");
  write_file(".", "ctype.h", "#include_next <ctype.h>\n#define SEEN 0\n");
  expect_success(COMPILE("64", "-O1"));
}
END_TEST

START_TEST(a_cache_that_cannot_be_written_does_no_harm) {
  write_file(".", "a.cu", "__global__ void k() {}\n");
  write_file(".", "cache", "not a folder");
  expect_success(COMPILE("64", "-O1"));
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, enter_new_folder, NULL);
  tcase_add_test(tests, the_object_is_the_same_from_a_new_a_used_and_a_damaged_cache);
  tcase_add_loop_test(tests, each_side_keeps_its_overloads_in_every_standard, 0, 2);
  tcase_add_test(tests, a_new_or_edited_header_and_a_macro_are_seen);
  tcase_add_test(tests, a_cache_that_cannot_be_written_does_no_harm);
}
