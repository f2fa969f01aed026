/* The commands of `cudashim`. */
#include "tests/driver/driver.h"

#include <stdlib.h>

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

START_TEST(scripts_can_query_the_devices) {
  const char *smi = build_path("lib/cudashim/toolkit/spare-bin/nvidia-smi");
  ck_assert_contains(expect_success(RUN(TOOL, "exec", "printenv", "PATH")).out, "/spare-bin\n");
  ck_assert_contains(expect_success(RUN(smi, "-L")).out, "GPU 0: ");
  ck_assert_contains(expect_success(RUN(smi)).out, "CUDA Version: 12.4");
  outcome row = RUN(smi, "--query-gpu=index,compute_cap,power.draw", "--format=csv", "-i", "0");
  ck_assert_str_eq(expect_success(row).out, "index, compute_cap, power.draw [W]\n0, 8.0, [N/A]\n");
  row = RUN(TOOL, "smi", "--query-gpu", "memory.total", "--format=csv,noheader,nounits", "--id=0");
  char *rest;
  ck_assert_int_gt(strtol(expect_success(row).out, &rest, 10), 0);
  ck_assert_str_eq(rest, "\n");
  expect_refusal(RUN(smi, "--query-gpu=colour"), "colour is not a field");
  expect_refusal(RUN(smi, "-i", "99"), "no device 99");
  expect_refusal(RUN(smi, "--gpu-reset"), "only queries");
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

START_TEST(a_filled_cache_spares_every_build) {
  const char *const *env = LIST(format("XDG_CACHE_HOME=%s", temp_folder()), "CUDASHIM_CACHE_SIZE",
                                "CUDASHIM_DEVICE=cpu", "CUDASHIM_LOG=1");
  expect_success(CC(in_repository("samples/vector_add.cu"), "-o", "add"));
  outcome filled = run_command((command){.argv = LIST(TOOL, "cache", "fill", "add"), .env = env});
  ck_assert_str_eq(expect_success(filled).out, "Built 1 kernel\n");
  outcome run = expect_success(run_command((command){.argv = LIST("./add"), .env = env}));
  ck_assert_contains(run.err, "from the cache");
  expect_absent(run.err, "from source");
  /* Nor has PoCL built one of its own for the launch. */
  expect_absent(
      run_command(
          (command){.argv = LIST("sh", "-c", "find \"$XDG_CACHE_HOME\" -name '*.so'"), .env = env})
          .out,
      "1-1-1");
  expect_refusal(run_command((command){.argv = LIST(TOOL, "cache", "fill", "/bin/sh"), .env = env}),
                 "no kernel was found");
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

START_TEST(the_host_compiler_is_reached_as_through_nvcc) {
  for (const char *const *name = LIST("p.cpp", "p.cu"); *name; name++) {
    write_file(".", *name, "value X\n");
    ck_assert_contains(expect_success(CC("-E", "-Xcompiler", "-DX=3", "-DX=1", *name)).out,
                       "value 1");
  }
  outcome probe = CC(".c", "-Xcompiler", "-dumpfullversion -dumpversion");
  ck_assert_str_eq(probe.out, RUN("gcc", "-dumpfullversion").out);
}
END_TEST

/* A library with one of the runtime's names stands for NVIDIA's. */
START_TEST(another_runtime_is_refused_by_name) {
  write_file(".", "a.cu", "__global__ void k() {}\nint main() { k<<<1, 1>>>(); }\n");
  write_file(".", "other.c",
             "const char *cudaGetErrorName(int code) { return \"cudaSuccess\"; }\n");
  expect_success(CC("-c", "a.cu"));
  expect_success(RUN("cc", "-shared", "-fPIC", "other.c", "-o", "libother.so"));
  expect_refusal(RUN("c++", "a.o", "./libother.so"), "the_libcudart_of_cudashim_not_of_nvidia");
  expect_success(RUN("c++", "a.o", "./libother.so", build_path("lib/libcudashim.so"),
                     format("-Wl,-rpath,%s", build_path("lib"))));
  expect_refusal(RUN("./a.out"), "is calling another CUDA runtime");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, enter_new_folder, NULL);
  tcase_add_test(tests, usage_is_explained);
  tcase_add_test(tests, exec_and_env_agree);
  tcase_add_test(tests, devices_shows_the_routes);
  tcase_add_test(tests, scripts_can_query_the_devices);
  tcase_add_test(tests, doctor_runs_a_kernel_and_the_cache_keeps_it);
  tcase_add_test(tests, a_filled_cache_spares_every_build);
  tcase_add_test(tests, doctor_says_how_to_mend);
  tcase_add_test(tests, another_runtime_is_refused_by_name);
  tcase_add_test(tests, the_host_compiler_is_reached_as_through_nvcc);
}
