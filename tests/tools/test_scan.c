/* `cudashim scan`. */
#include "tests/driver/driver.h"

#include <sys/stat.h>

#define SCAN(...) RUN(build_path("bin/cudashim"), "scan", __VA_ARGS__)

START_TEST(finds_what_is_not_supported) {
  ck_assert_int_eq(mkdir("tree", 0777) | mkdir("tree/far away", 0777), 0);
  write_file("tree/far away", "own.h",
             "#define cudaCheck(x) x\n#define CALL(name) cu##name(0)\nint cuSquare(int);\n");
  write_file("tree", "unused.h",
             "#define cuArrayGetPlane hipArrayGetPlane\n"
             "inline void alone() { cudaCheck(cuSquare(2)); ncclGroupStart(); }\n");
  write_file("tree", "a b.cu",
             "\xef\xbb\xbf#include <cutensor.h>\r\n"
             "#include \"own.h\" // cuArrayGetPlane(0) caf\xe9\r\n"
             "/* cuArrayGetPlane(0)\r\n */ const char *s = \"cuArrayGetPlane(0)\", *r = "
             "R\"x(\")cuArrayGetPlane(0))x\";\r\n"
             "#if 0\r\n cuNever(0);\r\n#endif\r\n"
             "int host(int ok) { cudaCheck(cudaFree(0)); cuSquare(2);\r\n"
             "  if (ok && cuArrayGetPlane(0)) CALL(Pasted);\r\n"
             "#ifndef __CUDA_ARCH__\r\n"
             "  return cudaIpcGetMemHandle(0, 0);\r\n"
             "#else\r\n"
             "  asm(\"wgmma.fence.sync.aligned;\");\r\n"
             "#endif\r\n}");
  outcome result = SCAN("tree");
  ck_assert_int_eq(result.status, 1);
  ck_assert_str_eq(
      result.out,
      "tree/a b.cu:1: the header cutensor.h is not supported (cuTENSOR)\n"
      "tree/a b.cu:11: cudaIpcGetMemHandle is not supported, and returns an error (The runtime "
      "API)\n"
      "tree/a b.cu:9: cuArrayGetPlane is not supported (The driver API)\n"
      "tree/a b.cu:9: cuPasted is not supported (The driver API)\n"
      "tree/a b.cu:13: the PTX instruction wgmma.fence.sync.aligned is not supported\n"
      "tree/unused.h:2: ncclGroupStart is not supported (NCCL)\n");
  ck_assert_int_eq(SCAN("absent").status, 2);
}
END_TEST

START_TEST(names_a_header_that_is_left_out) {
  write_file(".", "a.cu",
             "void f(int ok) { CUdeviceptr p; if (ok && cuMemAlloc(&p, 4)) return; }\n"
             "__global__ void k() { cooperative_groups::this_grid().sync(); }\n");
  outcome result = SCAN("a.cu");
  ck_assert_int_eq(result.status, 1);
  ck_assert_contains(result.out, "a.cu:1: cuMemAlloc is used, but no header");
  ck_assert_contains(result.out, "a.cu:2: cooperative_groups is used, but no header");
}
END_TEST

START_TEST(invents_nothing) {
  write_file(".", "c.cu",
             "#ifdef X\n__device__ int f(int a) {\n#else\n__device__ int f(long a) {\n#endif\n"
             "return a; }\nvoid host() { auto cudaOwn = [] {}; cudaOwn(); k<<<1, 1>>>(); }\n");
  ck_assert_str_eq(expect_success(SCAN("c.cu", in_repository("samples/cublas_solve.cu"))).out, "");
}
END_TEST

START_TEST(follows_the_builds_commands) {
  ck_assert_int_eq(mkdir("build", 0777), 0);
  write_file("build", "flags.rsp", "-DON=1");
  write_file(".", "a.cu", "void f() {\n#if ON\n cuOn(0);\n#else\n cuOff(0);\n#endif\n}\n");
  write_file(".", "b.c", "void g(void) { NAME(0); }\n");
  write_file(".", "unbuilt.cu", "#include <nccl.h>\n");
  const char *database = write_file(
      "build", "compile_commands.json",
      "[{\"directory\": \".\", \"file\": \"../a.cu\", \"command\": \"/usr/bin/nvcc --options-file "
      "flags.rsp -x cu -c ../a.cu -o gone/a.o\"},\n"
      " {\"directory\": \".\", \"file\": \"../b.c\", \"arguments\": [\"cc\", \"-std=gnu11\", "
      "\"-D\", "
      "\"NAME=cudnnCreate\", \"-c\", \"../b.c\"]}]");
  ck_assert_str_eq(SCAN(".").out, "./a.cu:3: cuOn is not supported (The driver API)\n"
                                  "./b.c:1: cudnnCreate is not supported (cuDNN)\n");
  write_file(".", database, "[{\"directory\": ");
  expect_refusal(SCAN("."), "is not a list of compile commands");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, enter_new_folder, NULL);
  tcase_add_test(tests, finds_what_is_not_supported);
  tcase_add_test(tests, names_a_header_that_is_left_out);
  tcase_add_test(tests, invents_nothing);
  tcase_add_test(tests, follows_the_builds_commands);
}
