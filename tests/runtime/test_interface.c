/* The headers, the libraries' symbols and the support table must all name the same functions. */
#include "tests/support/support.h"

#include <ctype.h>

static char *symbols(const char *library, const char *flag) {
  return format("\n%s", expect_success(RUN("nm", flag, "--defined-only", "--format=just-symbols",
                                           build_path(library)))
                            .out);
}

static char *preprocess(const char *definition) {
  return format(
      "%s", expect_success(RUN("cc", "-std=c99", "-E", "-P", definition, "-I",
                               build_path("include"), build_path("include/cuda_runtime_shim.h")))
                .out);
}

/* Finds the next `cudaName` that `before` precedes and `after` follows. */
static char *next_name(const char **text, const char *before, char after) {
  for (const char *start; (start = strstr(*text, format("%scuda", before)));) {
    start += strlen(before);
    for (*text = start; isalnum((unsigned char)**text) || **text == '_';)
      ++*text;
    if (**text == after)
      return format("%.*s", (int)(*text - start), start);
  }
  return NULL;
}

START_TEST(only_public_names_are_exported) {
  char *list = _i ? symbols("lib/libcudashim.a", "--extern-only")
                  : symbols("lib/libcudashim.so", "--dynamic");
  ck_assert_contains(list, "\ncudaMalloc\n");
  for (char *name = strtok(list, "\n"); name; name = strtok(NULL, "\n"))
    ck_assert_msg(!strncmp(name, "cu", 2) || !strncmp(name, "__cuda", 6) || !strncmp(name, "nv", 2),
                  "%s is exported", name);
}
END_TEST

START_TEST(every_declared_function_exists) {
  const char *exported = symbols("lib/libcudashim.so", "--dynamic");
  const char *text = preprocess("-DCUDA_API_PER_THREAD_DEFAULT_STREAM"), *twins = text;
  int count = 0;
  for (char *name; (name = next_name(&text, "cudaError_t ", '(')); count++)
    ck_assert_contains(exported, format("\n%s\n", name));
  for (char *name; (name = next_name(&twins, "__asm__(\"", '"')); count++)
    ck_assert_contains(exported, format("\n%s_ptsz\n", name));
  ck_assert_int_gt(count, 200);
}
END_TEST

START_TEST(the_header_is_c99) {
  expect_success(RUN("cc", "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-fsyntax-only",
                     "-I", build_path("include"), "-x", "c",
                     build_path("include/cudashim/opencl.h")));
}
END_TEST

START_TEST(the_support_table_is_true) {
  const char *table = read_file(source_path("docs/runtime-api.md"), NULL);
  const char *refused = strstr(table, "\n## Not supported\n");
  const char *stubs = read_file(source_path("src/api/unsupported.c"), NULL);
  ck_assert_ptr_nonnull(refused);
  char *list = symbols("lib/libcudashim.so", "--dynamic");
  for (char *name = strtok(list, "\n"); name; name = strtok(NULL, "\n")) {
    if (strncmp(name, "cuda", 4) != 0 || !strncmp(name, "cudashim", 8) || strstr(name, "_ptsz"))
      continue;
    const char *row = strstr(table, format("`%s`", name));
    ck_assert_msg(row, "%s is not in the table", name);
    ck_assert_msg((row > refused) == (strstr(stubs, format("%s(", name)) != NULL),
                  "%s is in the wrong part of the table", name);
  }
  /* The first column may name nothing else. */
  const char *exported = symbols("lib/libcudashim.so", "--dynamic");
  for (const char *row = table; (row = strstr(row, "\n| `")); row++) {
    const char *cell = format("%.*s", (int)strcspn(row + 2, "|"), row + 2);
    for (char *name; (name = next_name(&cell, "`", '`'));)
      ck_assert_contains(exported, format("\n%s\n", name));
  }
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, only_public_names_are_exported, 0, 2);
  tcase_add_test(tests, every_declared_function_exists);
  tcase_add_test(tests, the_header_is_c99);
  tcase_add_test(tests, the_support_table_is_true);
}
