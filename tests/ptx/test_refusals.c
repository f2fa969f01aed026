/* PTX that cannot be translated is refused by name, at the user's line; and the parser survives a
 * short run of libFuzzer. */
#include "tests/support/support.h"

static const struct {
  const char *text, *message;
} faults[] = {
    {"wgmma.fence.sync.aligned;", "'wgmma.fence.sync.aligned': this instruction is not supported"},
    {"add.u8 %0, %0, 1;", "'add.u8': the type .u8 is not supported"},
    {"add.odd.u32 %0, %0, 1;", "the modifier .odd is not supported"},
    {"mul.u32 %0, %0, 3;", "one of these modifiers: lo hi wide"},
    {"add.u32 %0, %0;", "it takes 3 operands, not 2"},
    {"mov.u32 %0, %%pm0;", "'%pm0' is not a declared register or a supported special one"},
    {"{ .reg .u32 t; } mov.u32 %0, t;", "'t' is not a declared register"},
    {"@%0 exit;", "'%0' is not a predicate"},
    {"mov.u32 7, %0;", "a constant stands where a register must"},
    {"ld.v2.u32 %0, [0];", "operand 1 must be a vector"},
    {"bra away; here: bra here;", "the label 'away' is not in this asm statement"},
    {"twice: twice: exit;", "the label 'twice' is defined twice"},
    {"bar.sync 1, 64;", "a barrier with a thread count is not supported"},
    {".shared .u32 word;", "'.shared': this directive is not supported"},
    {"mov.u32 %0, 1 / 0;", "divides by zero"},
    {"tex.1d.v4.u32.s32 {%0, _, _, _}, [t, {0}];", "'tex.1d.v4.u32.s32': expected ']'"},
    {"mov.u32 %0, 1", "'mov.u32': expected ';'"},
    {"}", "this '}' closes no scope"},
};
enum { FAULTS = sizeof faults / sizeof *faults };

START_TEST(each_fault_is_named_at_its_line) {
  const char *source = "", *folder = temp_folder();
  for (int i = 0; i < FAULTS; i++)
    source = format("%s__global__ void k%d(unsigned *p) { asm volatile(\"%s\" : \"+r\"(*p)); }\n",
                    source, i, faults[i].text);
  outcome result = RUN(build_path("bin/cudashim-cc"), "-c", write_file(folder, "bad.cu", source),
                       "-o", format("%s/bad.o", folder));
  ck_assert_int_eq(result.status, 1);
  for (int i = 0; i < FAULTS; i++) {
    const char *place = format("bad.cu:%d:", i + 1);
    ck_assert_contains(result.err, place);
    const char *line = strstr(result.err, place);
    ck_assert_contains(format("%.*s", (int)strcspn(line, "\n"), line), faults[i].message);
  }
}
END_TEST

START_TEST(code_that_no_kernel_reaches_is_not_judged) {
  const char *folder = temp_folder();
  const char *source =
      write_file(folder, "unused.cu",
                 "__device__ void newer() { asm(\"wgmma.fence.sync.aligned;\"); }\n"
                 "__device__ void choose(bool is_new) { if (is_new) newer(); }\n"
                 "__global__ void kernel() { choose(false); }\n");
  expect_success(RUN(build_path("bin/cudashim-cc"), "-c", source, "-o", format("%s.o", source)));
}
END_TEST

START_TEST(the_parser_survives_fuzzing) {
  const char *corpus = temp_folder();
  for (int i = 0; i < FAULTS; i++)
    write_file(corpus, format("%d", i), faults[i].text);
  write_file(corpus, "more", ".reg .f32 r<4>, s; @!p add.f32 r0|q, -0f3F800000, 1.5e3; /* */ // x");
  expect_success(RUN(build_path("tests/ptx/fuzz-parse"), "-seed=1", "-max_total_time=2",
                     format("-artifact_prefix=%s/", corpus), corpus));
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, each_fault_is_named_at_its_line);
  tcase_add_test(tests, code_that_no_kernel_reaches_is_not_judged);
  tcase_add_test(tests, the_parser_survives_fuzzing);
}
