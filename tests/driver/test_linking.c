/* Separate compilation, shared libraries and MPI. */
#include "driver.h"

#include <stdio.h>

static void damage(const char *path) {
  size_t size;
  char *bytes = read_file(path, &size), *mark = memmem(bytes, size, "CUDASHIM-UNIT", 13);
  ck_assert_ptr_nonnull(mark);
  mark[100] ^= 1;
  FILE *file = fopen(path, "wb");
  ck_assert(file && fwrite(bytes, size, 1, file) == 1 && fclose(file) == 0);
}

/* The two parts come from one source, so every static name is there twice. */
START_TEST(device_code_links_across_files) {
  expect_success(CC("-dc", "-Xcompiler=-fPIC", FIXTURE("part.cu"), "-DPART=1", "-o", "one.o"));
  expect_success(CC("-dc", "-Xcompiler=-fPIC", FIXTURE("part.cu"), "-DPART=2", "-o", "two.o"));
  expect_success(CC("-dc", "-Xcompiler=-fPIC", FIXTURE("whole.cu")));
  expect_success(CC("-lib", "one.o", "-o", "libparts.a"));
  expect_success(CC("-lib", "two.o", "-o", "libparts.a"));
  expect_pass(CC("-L.", "-lparts", "whole.o", "libparts.a", "--run"));

  expect_success(CC("-dlink", "whole.o", "libparts.a", "-o", "link.o"));
  expect_pass(CC("whole.o", "link.o", "libparts.a", "--run"));
  expect_success(RUN(build_path("bin/cudashim"), "exec", "g++", "whole.o", "link.o", "libparts.a",
                     "-lcudadevrt", "-lcudart", "-o", "by_host"));
  expect_pass(RUN("./by_host"));

  expect_success(RUN("ar", "rcT", "thin.a", "one.o", "two.o"));
  expect_success(CC("-shared", "whole.o", "thin.a", "-o", "libwhole.so"));
  expect_pass(CC("-L.", "-lwhole", "-Xlinker", "-rpath,$ORIGIN", "--run"));

  expect_refusal(CC("-dlink", "whole.o", "one.o"), "scaled_2");
  expect_refusal(CC("-nodlink", "whole.o", "libparts.a"), "__cudashim_needs_device_link");
  damage("two.o");
  expect_refusal(CC("whole.o", "one.o", "two.o"), "the device code in two.o is damaged");
}
END_TEST

START_TEST(two_mpi_ranks_exchange_halos) {
  expect_success(CC("-ccbin", "mpicxx", in_repository("samples/mpi/halo_exchange.cu")));
  outcome result =
      RUN("mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "--mca", "pml",
          "ob1", "--mca", "btl", "self,vader", "--mca", "btl_vader_single_copy_mechanism", "none",
          "--mca", "plm_rsh_agent", "false", "-n", "2", "./a.out");
  ck_assert_contains(expect_pass(result).out, "2 ranks");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, enter_new_folder, NULL);
  tcase_add_test(tests, device_code_links_across_files);
  tcase_add_test(tests, two_mpi_ranks_exchange_halos);
}
