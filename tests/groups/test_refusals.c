/* What cooperative groups cannot do fails with the reason, and only when it is run. */
#include "tests/support/support.h"

static const char source[] =
    "#include <cooperative_groups.h>\n"
    "#include <cstdio>\n"
    "namespace cg = cooperative_groups;\n"
    "__device__ void deep(int n) { if (n) deep(n - 1), deep(n - 2); cg::this_grid().sync(); }\n"
    "__global__ void plain(int) { cg::sync(cg::this_grid()); }\n"
    "__global__ void recursive(int n) { deep(n); }\n"
    "__global__ void in_cluster(int) { cg::this_cluster().sync(); }\n"
    "__global__ void __cluster_dims__(2, 1, 1) shaped(int) {}\n"
    "int main(int, char **words) {\n"
    "  int zero = 0, which = *words[1] - '0';\n"
    "  void *arguments[] = {&zero};\n"
    "  if (which == 1) cudaLaunchCooperativeKernel(recursive, 2, 1, arguments);\n"
    "  else (which == 0 ? plain : which == 2 ? in_cluster : shaped)<<<2, 1>>>(0);\n"
    "  cudaDeviceSynchronize();\n"
    "  puts(cudaGetErrorName(cudaGetLastError()));\n"
    "}\n";

START_TEST(each_is_named) {
  static const char *const wanted[][2] = {
      {"cudaErrorLaunchFailure\n", "a launch that is not cooperative"},
      {"cudaErrorLaunchFailure\n", "not supported in a recursive function"},
      {"cudaErrorNoKernelImageForDevice\n", "in_cluster(int) cannot be launched: thread block clu"},
      {"cudaErrorNoKernelImageForDevice\n",
       "shaped(int) cannot be launched: __cluster_dims__: thread"}};
  const char *file = write_file(temp_folder(), "grid.cu", source), *program = format("%s.x", file);
  outcome built = expect_success(RUN(build_path("bin/cudashim-cc"), file, "-o", program));
  ck_assert_contains(built.err, "grid.cu:7:");
  ck_assert_contains(built.err, "clusters are not supported; a launch of shaped(int) will fail");
  for (int i = 0; i < 4; i++) {
    outcome result = RUN(program, format("%d", i));
    ck_assert_str_eq(result.out, wanted[i][0]);
    ck_assert_contains(result.err, wanted[i][1]);
  }
}
END_TEST

void add_tests(TCase *tests) { tcase_add_test(tests, each_is_named); }
