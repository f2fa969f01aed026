/* The main of every Check program. It owns the temporary folder, because a test that crashes cannot
 * clean up, and closes with the line that scripts/test-summary adds up.
 *
 * With TEST_UNDER_OCLGRIND set, the program first starts itself again under Oclgrind, which its
 * children inherit. Any report then fails the test that caused it. */
#include "support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char root[4096];

char *temp_folder(void) {
  char *path = format("%s/XXXXXX", root);
  ck_assert_ptr_nonnull(mkdtemp(path));
  return path;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *where) {
  (void)status, (void)kind, (void)where;
  return remove(path);
}

static const char *oclgrind_log;

static void start_oclgrind_log(void) {
  oclgrind_log = write_file(temp_folder(), "oclgrind.log", "");
  setenv("OCLGRIND_LOG", oclgrind_log, 1);
}

static void check_oclgrind_log(void) {
  const char *reports = read_file(oclgrind_log, NULL);
  ck_assert_msg(!*reports, "Oclgrind reports:\n%.3000s", reports);
}

int main(int argc, char **argv) {
  (void)argc;
  if (getenv("TEST_UNDER_OCLGRIND") && !getenv("TEST_INSIDE_OCLGRIND")) {
    setenv("TEST_INSIDE_OCLGRIND", "1", 1);
    unsetenv("CUDASHIM_DEVICE");
    execlp("oclgrind", "oclgrind", argv[0], (char *)NULL);
    perror("oclgrind");
    return 1;
  }
  const char *parent = getenv("TMPDIR");
  snprintf(root, sizeof root, "%s/cudashim-test-XXXXXX", parent && *parent ? parent : "/tmp");
  if (!mkdtemp(root)) {
    perror(root);
    return 1;
  }

  check_set_max_msg_size(16384);
  TCase *tests = tcase_create("tests");
  tcase_set_timeout(tests, 600);
  if (getenv("TEST_INSIDE_OCLGRIND"))
    tcase_add_checked_fixture(tests, start_oclgrind_log, check_oclgrind_log);
  add_tests(tests);
  Suite *suite = suite_create(basename(argv[0]));
  suite_add_tcase(suite, tests);
  SRunner *runner = srunner_create(suite);
  srunner_run_all(runner, CK_ENV);
  int run = srunner_ntests_run(runner), failed = srunner_ntests_failed(runner);
  srunner_free(runner);

  nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
  printf("%d passed, %d failed\n", run - failed, failed);
  return failed || !run;
}
