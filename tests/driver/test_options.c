/* nvcc's command line: what is accepted, what each option does, and what is refused. */
#include "driver.h"

#include <stdio.h>

static outcome dry_run(const char *flags) {
  write_file(".", "flags", flags);
  return CC("--dryrun", "-optf", "flags", "a.cu");
}

/* Spellings of one option, and what each must put in the commands. */
static const struct {
  const char *spellings[6], *effect;
} effects[] = {
    {{"-O3", "-O 3", "-O=3", "--optimize 3", "--optimize=3", "-O6"}, " -O3 "},
    {{"-std=c++20", "--std c++20", "--std=c++20"}, " -std=c++20 "},
    {{"-DA=1", "-D A=1", "--define-macro=A=1", "-DB,A=1"}, " -DA=1 "},
    {{"-DA=1,2", "-DA=1\\,2"}, " -DA=1,2 "},
    {{"'-DA=f(x,y)'"}, " \"-DA=f(x,y)\" "},
    {{"-UA", "--undefine-macro A"}, " -UA "},
    {{"-Ix", "-I x", "-I=x", "--include-path x", "-Iy,x"}, " -I x "},
    {{"-isystem x", "-isystem=x", "--system-include=x"}, " -isystem x "},
    {{"-include x.h", "--pre-include=x.h"}, " -include x.h "},
    {{"-lx", "-l x", "--library=y,x"}, " -lx "},
    {{"-Lx", "-L x", "--library-path=x"}, " -Lx "},
    {{"-Xcompiler -Wall,-fPIC", "-Xcompiler=-Wall,-fPIC", "--compiler-options '-Wall -fPIC'",
      "-Xcompiler ,\\\"-Wall\\\",\\\"-fPIC\\\"", "-Wall -fPIC"},
     " -Wall -fPIC "},
    {{"-Xlinker -rpath,/x", "--linker-options=-rpath,/x", "-Xlinker -rpath -Xlinker /x"},
     " -Xlinker -rpath -Xlinker /x "},
    {{"-Wl,-z,now", "-Xcompiler '\"-Wl,-z,now\"'", "-Xcompiler '-Wl\\,-z\\,now'"}, " -Wl,-z,now "},
    {{"-ccbin c++", "--compiler-bindir=c++"}, "#$ c++ "},
    {{"-ccbin /usr/bin"}, "#$ /usr/bin/g++ "},
    {{"-g", "--debug"}, " -g "},
    {{"-pg", "--profile"}, " -pg "},
    {{"-shared", "--shared"}, " -shared "},
    {{"-G", "--device-debug"}, " -D__CUDACC_DEBUG__ "},
    {{"-rdc=true", "-rdc true", "--relocatable-device-code=true", "-dc"}, " -fgpu-rdc "},
    {{"-use_fast_math", "--use_fast_math"}, " --ftz --approx-divide "},
    {{"-ftz=false --use_fast_math"}, " --lines --approx-divide "},
    {{"-ftz=true", "--ftz true"}, " --ftz "},
    {{"-prec-div=false"}, " --approx-divide "},
    {{"-prec-sqrt=false", "-use_fast_math"}, " -D__CUDASHIM_APPROX_SQRT__ "},
    {{"-fmad=false", "--fmad false", "-Xptxas -v,--fmad=false"}, " --fmad=false "},
    {{"-default-stream per-thread", "--default-stream=per-thread"}, "PER_THREAD_DEFAULT_STREAM=1"},
    {{"-extended-lambda", "--expt-extended-lambda"}, " -D__CUDACC_EXTENDED_LAMBDA__ "},
    {{"--expt-relaxed-constexpr"}, " -D__CUDACC_RELAXED_CONSTEXPR__ "},
    {{"--cudashim-arch=610 -arch=sm_90"}, " -D__CUDA_ARCH__=610 "},
    {{"-O2", "-arch=sm_80", "-arch=native", "-arch compute_90a",
      "-gencode code=sm_86,arch=compute_86",
      "-gencode=arch=compute_120,code=sm_120 -gencode arch=compute_52,code=sm_52"},
     " -D__CUDA_ARCH__=800 "},
    {{"-arch=sm_75", "-gencode arch=compute_70,code=sm_80"}, " -D__CUDA_ARCH_LIST__=700 "},
    {{"-c -MMD -MP -odir out"}, " -MMD -MQ \"out/a.o\" -MF out/a.d -MP "},
    {{"/usr/local/cuda/lib64/libcudart_static.a"}, " -lcudart_static "},
};

START_TEST(each_spelling_has_its_effect) {
  for (size_t i = 0; i < 6 && effects[_i].spellings[i]; i++)
    ck_assert_contains(expect_success(dry_run(effects[_i].spellings[i])).err, effects[_i].effect);
  ck_assert_str_eq(listing("."), "flags\n");
}
END_TEST

START_TEST(options_without_meaning_are_accepted) {
  const char *shown =
      expect_success(
          dry_run("-arch sm_13 -arch=native --gpu-architecture=compute_20 -code sm_20,sm_21 "
                  "-gencode arch=compute_10,code=\\\"sm_10,compute_10\\\" -m64 -m 64 --machine=64 "
                  "--generate-code=arch=compute_120,code=[sm_120] -maxrregcount=32 -t4 -t 0 "
                  "--threads=2 -Xptxas -v,-O3 --ptxas-options=-v -lineinfo -src-in-ptx -dlto "
                  "-Wno-deprecated-gpu-targets -Werror all-warnings -cudart shared -res-usage "
                  "-Xcudafe --diag_suppress=177 -diag-suppress 177 -Xfatbin -compress-all"))
          .err;
  ck_assert_contains(shown, "--cuda-gpu-arch=sm_70");
  ck_assert_contains(shown, "#$ g++ -o \"a.out\" -L");
  expect_absent(shown, "sm_13");
  expect_absent(expect_success(dry_run("--use_fast_math")).err, "-ffast-math");
  expect_absent(expect_success(dry_run("-cudart none")).err, "-lcudart");
}
END_TEST

static const char *const refusals[][2] = {
    {"-optix-ir", "--optix-ir is not supported"},
    {"-m32", "-m32 is not supported"},
    {"--use_fastmath", "unknown option --use_fastmath"},
    {"-rdc=yes", "takes true|false, not yes"},
    {"--default-stream=mine", "takes legacy|null|per-thread"},
    {"--shared=1", "takes no value"},
    {"-Xcompiler -fsingle-precision-constant", "-fsingle-precision-constant is not supported"},
    {"-Xcompiler -fno-such-thing", "does not know the flag -fno-such-thing"},
    {"-DA=\"x", "quotation mark is not closed in flags"},
    {"-optf flags", "nested more than 32 deep"},
    {"-optf absent", "cannot read absent"},
    {"-optf /dev/zero", "larger than the limit of 16 MiB"},
    {"k.ptx", "k.ptx is device code alone"},
};

START_TEST(refusals_name_the_cause) { expect_refusal(dry_run(refusals[_i][0]), refusals[_i][1]); }
END_TEST

START_TEST(bad_inputs_are_refused) {
  expect_refusal(RUN(COMPILER), "no input files");
  expect_refusal(CC("absent.cu"), "cannot read absent.cu");
  expect_refusal(CC("."), ". is a folder");
  write_file(".", "a.cu", "precious");
  expect_refusal(CC("a.cu", "-o"), "-o needs a value");
  expect_refusal(CC("a.cu", "-o", "./a.cu"), "would overwrite the input a.cu");
  expect_refusal(CC("a.cu", "-o", "absent/a"), "its folder does not exist");
  expect_refusal(CC("-c", "a.cu", "a.cu", "-o", "a.o"), "-o names one file");
  ck_assert_str_eq(read_file("a.cu", NULL), "precious");
  ck_assert_int_eq(truncate("a.cu", (256 << 20) + 1), 0);
  expect_refusal(CC("a.cu"), "larger than the limit of 256 MiB");
}
END_TEST

START_TEST(options_files_as_people_save_them) {
  static const char *const saved[] = {"-DA=1\n-I \"a b\"\n", "-DA=1\r\n-I \"a b\"\r\n",
                                      "\xef\xbb\xbf-DA=1\n-I 'a b'", "-DA=1 \\\r\n\t-I a\\ b",
                                      "\n\n -DA=1\r-I\"a b\""};
  for (size_t i = 0; i < sizeof saved / sizeof *saved; i++) {
    const char *shown = expect_success(dry_run(saved[i])).err;
    ck_assert_contains(shown, " -DA=1 ");
    ck_assert_contains(shown, " -I \"a b\" ");
  }
  static const char utf16[] = "\xff\xfe-\0D\0A\0=\0\x2d\x4e\r\0\n";
  FILE *file = fopen("wide", "wb");
  ck_assert(file && fwrite(utf16, sizeof utf16, 1, file) == 1 && fclose(file) == 0);
  ck_assert_contains(expect_success(CC("--dryrun", "@wide", "a.cu")).err, " \"-DA=中\" ");
}
END_TEST

START_TEST(the_environment_adds_options) {
  command what = {.argv = LIST(COMPILER, "--dryrun", "-DB", "a.cu"),
                  .env = LIST("NVCC_PREPEND_FLAGS=-DA", "NVCC_APPEND_FLAGS=-DC")};
  ck_assert_contains(expect_success(run_command(what)).err, " -DA -DB -DC ");
}
END_TEST

START_TEST(version_and_help) {
  ck_assert_contains(expect_success(CC("--version")).out, "release 12.4, V12.4.");
  ck_assert_contains(expect_success(CC("-h")).out, "--relocatable-device-code true|false");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, enter_new_folder, NULL);
  tcase_add_loop_test(tests, each_spelling_has_its_effect, 0, sizeof effects / sizeof *effects);
  tcase_add_test(tests, options_without_meaning_are_accepted);
  tcase_add_loop_test(tests, refusals_name_the_cause, 0, sizeof refusals / sizeof *refusals);
  tcase_add_test(tests, bad_inputs_are_refused);
  tcase_add_test(tests, options_files_as_people_save_them);
  tcase_add_test(tests, the_environment_adds_options);
  tcase_add_test(tests, version_and_help);
}
