/* The manual's hand-kept tables name what the code has, and its links lead somewhere. */
#include "tests/support/support.h"

#include <unistd.h>

/* The lines that a shell script prints. It gets the `cudashim` command as $0. */
static char *lines_of(const char *script) {
  outcome result = run_command((command){
      .argv = LIST("sh", "-c", script, build_path("bin/cudashim")), .env = LIST("LC_ALL=C")});
  ck_assert_msg(*result.out, "nothing came from: %s\n%s", script, result.err);
  return format("%s", result.out);
}

/* Each pair prints the same set of names: one from the code, and one from the manual. */
static const char *const pairs[][2] = {
    {"grep -rhoE '(getenv|forced)\\(\"CUDA[A-Z_]+' src/api src/core | cut -d'\"' -f2",
     "sed -n 's/^| `\\(CUDA[A-Z_]*\\)` .*/\\1/p' docs/runtime.md"},
    {"grep -rhoE 'disabled\\(\"[a-z0-9_]+' src/core | cut -d'\"' -f2",
     "grep '^| `CUDASHIM_DISABLE`' docs/runtime.md | grep -oE '`[a-z0-9_]+`' | tr -d '`'"},
    {"\"$0\" --help | sed -n 's/^  \\([a-z][a-z]*\\) .*/\\1/p'",
     "sed -n 's/^| `cudashim \\([a-z]*\\).*/\\1/p' docs/tools.md"},
    {"\"$0\" --help | sed -n 's/^  \\([a-z][a-z]*\\) .*/\\1/p'",
     "sed -n '/^.SH COMMANDS/,/^.SH EXIT/{/^.TP/{n;p}}' packaging/cudashim.1 | cut -d' ' -f2"},
    {"env -i \"$0\" env | sed 's/^export //; s/=.*//'",
     "sed -n '/^## exec/,/^## scan/p' docs/tools.md | cut -s -d'|' -f2 | grep -oE '`\\w+`' | "
     "tr -d '`' | grep -vx CPATH"}, /* which is set only where NVIDIA's headers are on it */
};

START_TEST(a_table_matches_the_code) {
  ck_assert_str_eq(lines_of(format("%s | sort -u", pairs[_i][0])),
                   lines_of(format("%s | sort -u", pairs[_i][1])));
}
END_TEST

START_TEST(links_lead_to_files) {
  char *links = lines_of("grep -oE '\\]\\([^)#:]+[)#]' README.md docs/*.md | "
                         "sed -E 's,[^/]*:\\]\\(,,; s,.$,,'");
  for (char *path = strtok(links, "\n"); path; path = strtok(NULL, "\n"))
    ck_assert_msg(access(path, F_OK) == 0, "%s is linked to, and does not exist", path);
}
END_TEST

START_TEST(the_readme_lists_every_page) {
  const char *readme = read_file(source_path("README.md"), NULL);
  char *pages = lines_of("ls docs/*.md");
  for (char *page = strtok(pages, "\n"); page; page = strtok(NULL, "\n"))
    ck_assert_msg(strstr(readme, format("(%s)", page)), "the README does not link to %s", page);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, a_table_matches_the_code, 0, sizeof pairs / sizeof *pairs);
  tcase_add_test(tests, links_lead_to_files);
  tcase_add_test(tests, the_readme_lists_every_page);
}
