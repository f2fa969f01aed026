/* Real compiles: the phases, files as people save them, and what a failure leaves behind. */
#include "driver.h"

#include <sys/stat.h>

#define PROGRAM(newline)                                                                           \
  "#include <stdio.h>" newline "#define TWICE(x) \\" newline "  (2 * (x))" newline                 \
  "__global__ void answer(int *out) { *out = TWICE(21); }" newline "int main() {" newline          \
  "  int *out, seen = 0;" newline "  cudaMalloc(&out, 4);" newline                                 \
  "  answer<<<1, 1>>>(out);" newline                                                               \
  "  cudaMemcpy(&seen, out, 4, cudaMemcpyDeviceToHost);" newline                                   \
  "  puts(seen == 42 ? \"PASS\" : \"FAIL\");" newline "}"

START_TEST(odd_files_and_names_give_the_same_program) {
  const char *folder = "my \"files\" $(touch x) 中文, it's";
  ck_assert_int_eq(mkdir(folder, 0777), 0);
  write_file(folder, "h `touch y`.h", "// caf\xe9, and \xd6\xd0\xce\xc4\r\n#define INCLUDED");
  const char *source = write_file(
      folder, "a \"b\" $c\\ 核.cu",
      "\xef\xbb\xbf#include <h `touch y`.h>\r\n#ifdef INCLUDED\r\n" PROGRAM("\r\n") "\r\n#endif");
  const char *output = format("%s/o $ 'x'", folder);
  expect_success(CC(source, "-I", folder, "-g", "-lineinfo", "-o", output));
  expect_pass(RUN(output));
  ck_assert_str_eq(listing("."), format("%s\n", folder));
}
END_TEST

START_TEST(phases_write_what_they_name) {
  write_file(".", "mine.h", "int arch = __CUDA_ARCH__;\n");
  write_file(".", "e.cu", "#include \"mine.h\"\n");
  ck_assert_contains(expect_success(CC("-E", "e.cu", "-arch=sm_90")).out, "int arch = 800;");
  ck_assert_str_eq(expect_success(CC("-MM", "e.cu")).out, "e.o: e.cu mine.h\n");
  ck_assert_contains(expect_success(CC("-M", "-MT", "t", "e.cu")).out, "cuda_runtime.h");
  write_file(".", "a b.h", "");
  write_file(".", "c.h", "");
  write_file(".", "two.cu", "#include \"a b.h\"\n#include \"c.h\"\n");
  const char *rule = expect_success(CC("-M", "two.cu")).out;
  ck_assert_contains(rule, "two.o : two.cu \\\n");
  ck_assert_contains(rule, " \\\n    a\\ b.h \\\n    c.h\n");

  write_file(".", "a.cpp", PROGRAM("\n"));
  expect_success(CC("-x", "cu", "--emit-cl", "a.cpp"));
  ck_assert_contains(read_file("a.cl", NULL), "kernel ");
  expect_success(CC("-x", "cu", "-c", "-MMD", "--keep", "--keep-dir", "kept", "a.cpp"));
  ck_assert_str_eq(read_file("a.d", NULL), "a.o: a.cpp\n");
  ck_assert_contains(listing("kept"), "a.cudashim.cl");
  expect_pass(CC("a.o", "-lcuda", "-lcudart", "-lcudart_static", "-lcudadevrt", "--run"));
  expect_pass(CC("--run", "\"a.out\""));
  ck_assert_contains(RUN("readelf", "-d", "a.out").out, "(RUNPATH)");

  expect_success(CC("-x", "cu", "-cuda", "a.cpp"));
  expect_pass(CC("a.cpp.cpp.ii", "--run"));
}
END_TEST

START_TEST(gcc_flags_and_openmp_work) {
  expect_success(CC(FIXTURE("openmp.cu"), FIXTURE("openmp_part.cpp"), "-lgomp", "-O2", "-Xcompiler",
                    "-fopenmp,-Wall,-Werror,-Wno-maybe-uninitialized,-fno-tree-pre,-fpermissive",
                    "-Xcompiler", "-fipa-pta -flto -march=native -DFROM_HOST_FLAGS"));
  expect_pass(RUN("./a.out"));
}
END_TEST

START_TEST(a_newer_cccl_is_taken_when_named_or_installed) {
  expect_success(RUN("mkdir", "-p", "cudashim/cccl/include/cccl/cuda"));
  write_file("cudashim/cccl/include/cccl/cuda", "version", "#define NEWER\n");
  write_file("cudashim/cccl/include/cccl/cuda", "atomic", "#include <cuda/version>\n");
  write_file(".", "a.cpp", "#include <cuda/atomic>\n#ifndef NEWER\n#error older\n#endif\n");
  const char *const *argv = LIST(COMPILER, "-E", "a.cpp", "-o", "a.ii");
  expect_success(run_command((command){.argv = argv, .env = LIST("CUDASHIM_CCCL=cudashim/cccl")}));
  expect_success(
      run_command((command){.argv = argv, .env = LIST("XDG_DATA_HOME=.", "CUDASHIM_CCCL=")}));
  expect_refusal(
      run_command((command){.argv = argv, .env = LIST("XDG_DATA_HOME=.", "CUDASHIM_CCCL=system")}),
      "error");
  expect_refusal(run_command((command){.argv = argv, .env = LIST("CUDASHIM_CCCL=.")}),
                 "holds no CCCL");
}
END_TEST

/* Folders shaped like NVIDIA's stand for an installed toolkit. */
START_TEST(nothing_comes_from_another_toolkit) {
  ck_assert_int_eq(mkdir("theirs", 0777), 0);
  const char *names[] = {"cuda_runtime_api.h", "driver_types.h", "cuda.h", "libcudart.so"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    write_file("theirs", names[i], "#error theirs\n");
  write_file("theirs", "cudnn.h", "");
  write_file("theirs", "other.h", "#define STATUS 0\n");
  write_file(".", "a.c",
             "#include <cuda.h>\n#include <cuda_runtime_api.h>\n#include <other.h>\n"
             "_Static_assert(CUDA_VERSION == CUDART_VERSION, \"\");\n"
             "int main(void) { return cudaPeekAtLastError() + STATUS; }\n");
  outcome linked = run_command((command){
      .argv = LIST(COMPILER, "a.c", "-Itheirs", "-Ltheirs", "-lcudart", "-lcudnn", "--run"),
      .env = LIST("CPATH=theirs")});
  ck_assert_contains(expect_success(linked).err, "warning: -lcudnn links nothing: cuDNN");

  write_file(".", "own.c", "int main(void) { return 0; }\n");
  expect_success(CC("-lib", "own.c", "-o", "libcuda.a"));
  expect_success(CC("libcuda.a", "--run"));
  expect_success(CC("-L.", "-lcuda", "--run"));

  write_file(".", "b.c", "#include <cudnn.h>\n");
  expect_refusal(CC("-c", "b.c", "-Itheirs"), "cudashim has no <cudnn.h> (cuDNN)");
  write_file(".", "b.cu",
             "#if __has_include(<nccl.h>) || __has_include(<cudnn.h>)\n#error found\n#endif\n");
  ck_assert_int_eq(symlink("theirs", "their \"s"), 0);
  expect_success(CC("-E", "b.cu", "-Itheirs", "-isystem", "their \"s", "-o", "b.ii"));
  expect_refusal(CC("-x", "cu", "-E", "b.c", "-Itheirs"), "cudashim has no <cudnn.h> (cuDNN)");
  write_file(".", "c.c", "int cudnnCreate(void);\nint main(void) { cudnnCreate(); }\n");
  expect_refusal(CC("c.c", "-lcudnn"), "error: -lcudnn links nothing");
}
END_TEST

static outcome compile_with_own_temporary_folder(const char *const *argv) {
  const char *temporary = temp_folder();
  outcome result =
      run_command((command){.argv = argv, .env = LIST(format("TMPDIR=%s", temporary))});
  ck_assert_str_eq(listing(temporary), "");
  return result;
}

START_TEST(a_failure_leaves_nothing) {
  write_file(".", "a.cu", "\n__global__ void k() { oops; }\n");
  write_file(".", "a.o", "the last good object");
  outcome result = compile_with_own_temporary_folder(LIST(COMPILER, "-c", "a.cu"));
  expect_refusal(result, "a.cu:2:");
  expect_absent(strstr(result.err, "a.cu:2:") + 1, "a.cu:2:");
  ck_assert_str_eq(read_file("a.o", NULL), "the last good object");

  write_file(".", "a.cu", "#ifndef __CUDA_ARCH__\n#error host only\n#endif\n");
  expect_refusal(compile_with_own_temporary_folder(LIST(COMPILER, "a.cu")), "host only");
  write_file(".", "b.c", "int absent(void);\nint main(void) { return absent(); }\n");
  expect_refusal(compile_with_own_temporary_folder(LIST(COMPILER, "b.c")), "absent");
  ck_assert_str_eq(listing("."), "a.cu\na.o\nb.c\n");
}
END_TEST

/* The linker here writes half of its output, and then interrupts the driver. */
START_TEST(an_interrupt_leaves_nothing) {
  write_file(".", "a.o", "");
  write_file(".", "linker",
             "#!/bin/sh\nfor last; do :; done\necho half >\"$last\"\nkill $PPID\nexec sleep 60\n");
  ck_assert_int_eq(chmod("linker", 0755), 0);
  outcome result = compile_with_own_temporary_folder(LIST(COMPILER, "-ccbin", "./linker", "a.o"));
  ck_assert_int_eq(result.status, 128 + 15);
  ck_assert_str_eq(listing("."), "a.o\nlinker\n");
}
END_TEST

START_TEST(deep_nesting_is_refused) {
  char open[2001] = "", close[2001] = "";
  memset(open, '(', 2000);
  memset(close, ')', 2000);
  write_file(".", "a.cu", format("int x = %s1%s;\n", open, close));
  expect_refusal(CC("-c", "a.cu"), "nesting level exceeded maximum of 512");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, enter_new_folder, NULL);
  tcase_add_test(tests, odd_files_and_names_give_the_same_program);
  tcase_add_test(tests, phases_write_what_they_name);
  tcase_add_test(tests, gcc_flags_and_openmp_work);
  tcase_add_test(tests, nothing_comes_from_another_toolkit);
  tcase_add_test(tests, a_newer_cccl_is_taken_when_named_or_installed);
  tcase_add_test(tests, a_failure_leaves_nothing);
  tcase_add_test(tests, an_interrupt_leaves_nothing);
  tcase_add_test(tests, deep_nesting_is_refused);
}
