/* PTX that cannot be translated is refused by name, at the user's line; and the parser survives a
 * short run of libFuzzer. */
#include "tests/support/support.h"

/* What may be good PTX comes first. It gives a warning, and its kernel fails at the launch. */
static const struct {
  const char *text, *message;
} faults[] = {
    {"wgmma.fence.sync.aligned;", "'wgmma.fence.sync.aligned': this instruction is not supported"},
    {"add.u8 %0, %0, 1;", "'add.u8': the type .u8 is not supported"},
    {"add.odd.u32 %0, %0, 1;", "the modifier .odd is not supported"},
    {"mul.u32 %0, %0, 3;", "one of these modifiers: lo hi wide"},
    {"mov.u32 %0, %%cluster_ctarank;", "'%cluster_ctarank' is not a declared register or a supp"},
    {"{ .reg .u32 t; } mov.u32 %0, t;", "'t' is not a declared register"},
    {"bra on; barrier.cluster.wait; on:", "'barrier.cluster.wait'"},
    {"cp.async.bulk.commit_group;", "the modifier .bulk is not supported"},
    {".shared .u32 word;", "'.shared': this directive is not supported"},
    {"tex.1d.v4.u32.s32 {%0, _, _, _}, [t, {0}];", "an address with coordinates is not supported"},
    {"wgmma.mma_async {%0, %0, %0, %0, %0, %0, %0, %0, %0};", "'wgmma.mma_async': a vector this"},

    {"add.u32 %0, %0;", "it takes 3 operands, not 2"},
    {"@%0 exit;", "'%0' is not a predicate"},
    {"mov.u32 7, %0;", "a constant stands where a register must"},
    {"ld.v2.u32 %0, [0];", "operand 1 must be a vector"},
    {"bra away; here: bra here;", "the label 'away' is not in this asm statement"},
    {"twice: twice: exit;", "the label 'twice' is defined twice"},
    {"mov.u32 %0, 1 / 0;", "divides by zero"},
    {"mov.u32 %0, 1", "'mov.u32': expected ';'"},
    {"}", "this '}' closes no scope"},
};
enum { UNSUPPORTED = 11, FAULTS = sizeof faults / sizeof *faults };

/* Builds the folder's `program` from a kernel for each of these faults, and `rest`. */
static outcome build_faults(const char *folder, int first, int end, const char *rest) {
  const char *source = "";
  for (int i = first; i < end; i++)
    source = format("%s__global__ void k%d(unsigned *p) { asm volatile(\"%s\" : \"+r\"(*p)); }\n",
                    source, i, faults[i].text);
  outcome result =
      RUN(build_path("bin/cudashim-cc"), write_file(folder, "bad.cu", format("%s%s", source, rest)),
          "-o", format("%s/program", folder));
  for (int i = first; i < end; i++) {
    const char *place = format("bad.cu:%d:", i - first + 1);
    ck_assert_contains(result.err, place);
    const char *line = strstr(result.err, place);
    line = format("%.*s", (int)strcspn(line, "\n"), line);
    ck_assert_contains(line, i < UNSUPPORTED ? ": warning: " : ": error: ");
    ck_assert_contains(line, faults[i].message);
  }
  return result;
}

START_TEST(each_fault_is_named_at_its_line) {
  ck_assert_int_eq(build_faults(temp_folder(), UNSUPPORTED, FAULTS, "").status, 1);
}
END_TEST

START_TEST(only_the_launch_of_an_unsupported_kernel_fails) {
  const char *folder = temp_folder();
  expect_success(build_faults(folder, 0, UNSUPPORTED,
                              "#include <cstdio>\n"
                              "__global__ void good() { printf(\"good\\n\"); }\n"
                              "int main() {\n"
                              "  k0<<<1, 1>>>(0);\n"
                              "  puts(cudaGetErrorName(cudaGetLastError()));\n"
                              "  good<<<1, 1>>>();\n"
                              "  return cudaDeviceSynchronize();\n"
                              "}\n"));
  outcome result = expect_success(RUN(format("%s/program", folder)));
  ck_assert_str_eq(result.out, "cudaErrorNoKernelImageForDevice\ngood\n");
  ck_assert_contains(result.err, "k0(unsigned int*) cannot be launched: inline PTX 'wgmma.fence");
}
END_TEST

START_TEST(code_that_no_kernel_reaches_is_not_judged) {
  const char *folder = temp_folder();
  const char *source =
      write_file(folder, "unused.cu",
                 "__device__ void newer() { asm(\"wgmma.fence.sync.aligned;\"); }\n"
                 "__device__ void choose(bool is_new) { if (is_new) newer(); }\n"
                 "__global__ void kernel() { choose(false); }\n");
  outcome result = RUN(build_path("bin/cudashim-cc"), "-c", source, "-o", format("%s.o", source));
  ck_assert_str_eq(expect_success(result).err, "");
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
  tcase_add_test(tests, only_the_launch_of_an_unsupported_kernel_fails);
  tcase_add_test(tests, code_that_no_kernel_reaches_is_not_judged);
  tcase_add_test(tests, the_parser_survives_fuzzing);
}
