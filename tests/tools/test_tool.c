/* The commands of `cudashim`. */
#include "tests/driver/driver.h"

#include <sys/stat.h>

#define TOOL build_path("bin/cudashim")

static outcome tool_with(const char *const *env, const char *name) {
  return run_command((command){.argv = LIST(TOOL, name), .env = env});
}

START_TEST(usage_is_explained) {
  ck_assert_contains(expect_success(RUN(TOOL, "--help")).out, "doctor");
  outcome result = RUN(TOOL, "nonsense");
  ck_assert_int_eq(result.status, 2);
  ck_assert_contains(result.err, "no command nonsense");
  ck_assert_int_eq(RUN(TOOL, "exec").status, 2);
  ck_assert_int_eq(RUN(TOOL, "cache", "burn").status, 2);
}
END_TEST

START_TEST(exec_and_env_agree) {
  ck_assert_contains(expect_success(RUN(TOOL, "exec", "nvcc", "--version")).out, "cudashim-cc");
  ck_assert_int_eq(RUN(TOOL, "exec", "sh", "-c", "exit 7").status, 7);
  ck_assert_int_eq(RUN(TOOL, "exec", "./absent").status, 127);
  const char *const *odd = LIST("C_INCLUDE_PATH=it's $HOME \"`x`\"");
  const char *show = "env | grep -v '^_=' | sort";
  outcome by_exec =
      run_command((command){.argv = LIST(TOOL, "exec", "sh", "-c", show), .env = odd});
  outcome by_env = run_command((command){
      .argv = LIST("sh", "-c", format("eval \"$(\"$0\" env)\"; eval \"$(\"$0\" env)\"; %s", show),
                   TOOL),
      .env = odd});
  ck_assert(strcmp(expect_success(by_exec).out, expect_success(by_env).out) == 0);
  ck_assert_contains(by_exec.out, "/toolkit/default-include:it's $HOME \"`x`\"\n");
}
END_TEST

START_TEST(devices_shows_the_routes) {
  const char *shown = expect_success(tool_with(LIST("CUDASHIM_POINTERS=handles"), "devices")).out;
  ck_assert_contains(shown, "Device 0: ");
  ck_assert_contains(shown, "handles");
  expect_refusal(tool_with(LIST("CUDA_VISIBLE_DEVICES=-1"), "devices"), "cudashim doctor");
}
END_TEST

START_TEST(doctor_runs_a_kernel_and_the_cache_keeps_it) {
  const char *const *env = LIST(format("XDG_CACHE_HOME=%s", temp_folder()), "CUDASHIM_CACHE_SIZE");
  ck_assert_contains(expect_success(tool_with(env, "cache")).out, "entries  0\n");
  ck_assert_contains(tool_with(env, "doctor").out, "gives the right answer on device 0");
  expect_absent(expect_success(tool_with(env, "cache")).out, "entries  0\n");
  expect_success(run_command((command){.argv = LIST(TOOL, "cache", "clear"), .env = env}));
  ck_assert_contains(expect_success(tool_with(env, "cache")).out, "entries  0\n");
}
END_TEST

/* An empty library stands for NVIDIA's, and an empty folder for the drivers' registry. */
START_TEST(doctor_says_how_to_mend) {
  expect_success(RUN("cc", "-shared", "-x", "c", "/dev/null", "-o", "libnvidia-opencl.so.1"));
  outcome result = tool_with(LIST("LD_LIBRARY_PATH=.", format("OCL_ICD_VENDORS=%s", temp_folder()),
                                  "OCL_ICD_FILENAMES", "CUDASHIM_DEVICE", "CUDA_VISIBLE_DEVICES",
                                  "CUDASHIM_CLANG=./absent"),
                             "doctor");
  ck_assert_int_eq(result.status, 1);
  ck_assert_contains(result.out, "./absent does not run");
  ck_assert_contains(result.out, "echo libnvidia-opencl.so.1 >/etc/OpenCL/vendors/nvidia.icd");
  ck_assert_contains(result.out, "pocl-opencl-icd");
}
END_TEST

START_TEST(scan_finds_what_is_not_supported) {
  ck_assert_int_eq(mkdir("tree", 0777), 0);
  write_file("tree", "own.h", "#define cudaCheck(x) x\nint cuSquare(int);\n");
  write_file("tree", "a b.cu",
             "\xef\xbb\xbf#include <cusparse.h>\r\n"
             "#include <cuda_runtime.h> // cuArrayGetPlane(0) caf\xe9\r\n"
             "/* cuArrayGetPlane(0)\r\n */ const char *s = \"cuArrayGetPlane(0)\", *r = "
             "R\"x(\")cuArrayGetPlane(0))x\";\r\n"
             "__global__ void parent() { if (1'000) { child<<<1, 1>>>(); } }\r\n"
             "void host() { parent<<<1, 1>>>(); cudaCheck(cudaFree(0)); cuSquare(cuCabsf(z));\r\n"
             "#ifdef DRIVER\r\n"
             "  cuArrayGetPlane(0);\r\n"
             "  return cudaIpcGetMemHandle(0, 0); }\r\n"
             "void f() { asm(\"wgmma.fence.sync.aligned;\"); }");
  outcome result = RUN(TOOL, "scan", "tree");
  ck_assert_int_eq(result.status, 1);
  ck_assert_str_eq(
      result.out,
      "tree/a b.cu:1: the header cusparse.h is not supported (cuSPARSE)\n"
      "tree/a b.cu:5: a launch from device code (dynamic parallelism) is not supported\n"
      "tree/a b.cu:8: cuArrayGetPlane is not supported (The driver API)\n"
      "tree/a b.cu:9: cudaIpcGetMemHandle is not supported, and returns an error (The runtime "
      "API)\n"
      "tree/a b.cu:10: the PTX instruction wgmma.fence.sync.aligned is not supported\n");
  ck_assert_str_eq(expect_success(RUN(TOOL, "scan", in_repository("samples"))).out, "");
  ck_assert_int_eq(RUN(TOOL, "scan", "absent").status, 2);
}
END_TEST

START_TEST(check_names_the_line) {
  write_file(".", "a.cu",
             "__global__ void fill(int *data) {\n"
             "  data[threadIdx.x] = 1;\n"
             "}\n"
             "__global__ void rotate(int *data) {\n"
             "  __shared__ int ring[8];\n"
             "  ring[threadIdx.x] = data[threadIdx.x];\n"
             "  data[threadIdx.x] = ring[(threadIdx.x + 1) % 8];\n"
             "}\n"
             "int main(int count, char **) {\n"
             "  int *data, *after;\n"
             "  cudaMalloc(&data, 8 * sizeof(int));\n"
             "  cudaMalloc(&after, 8 * sizeof(int));\n"
             "  fill<<<1, count == 2 ? 10 : 8>>>(data);\n"
             "  if (count == 3) rotate<<<1, 8>>>(data);\n"
             "  return cudaDeviceSynchronize();\n"
             "}\n");
  expect_success(CC("a.cu"));
  ck_assert_contains(expect_success(RUN(TOOL, "check", "./a.out")).err, "0 errors");
  outcome result = RUN(TOOL, "check", "./a.out", "overrun");
  expect_refusal(result, "a.cu:2: error: out-of-bounds write of size 4 in global memory\n"
                         "    2 |   data[threadIdx.x] = 1;\n");
  ck_assert_contains(result.err, "thread (8,0,0) of block (0,0,0); 2 times");
  result = RUN(TOOL, "check", "./a.out", "a", "race");
  expect_refusal(result, "data race in shared memory");
  ck_assert_contains(result.err, "a.cu:6: ");
  ck_assert_contains(result.err, "a.cu:7: ");
  expect_refusal(RUN(TOOL, "check", "true"), "nothing was checked");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, enter_new_folder, NULL);
  tcase_add_test(tests, usage_is_explained);
  tcase_add_test(tests, exec_and_env_agree);
  tcase_add_test(tests, devices_shows_the_routes);
  tcase_add_test(tests, doctor_runs_a_kernel_and_the_cache_keeps_it);
  tcase_add_test(tests, doctor_says_how_to_mend);
  tcase_add_test(tests, scan_finds_what_is_not_supported);
  tcase_add_test(tests, check_names_the_line);
}
