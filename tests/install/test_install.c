/* An installed tree, after it is moved: existing Make and CMake projects build with it unchanged,
 * and their programs run with no settings. */
#include "tests/driver/driver.h"

#include <stdio.h>
#include <stdlib.h>

/* The build tree is named as the outer make knows it, so that it is seen to be up to date. */
static outcome make_here(const char *target, const char *first, const char *second) {
  return expect_success(RUN("make", "-C", in_repository("."), format("BUILD=%s", BUILD_FOLDER),
                            target, first, second));
}

static char *install_and_move(void) {
  char *folder = temp_folder(), *moved = format("%s/moved", folder);
  make_here("install", format("DESTDIR=%s/it's $taged", folder), "PREFIX=/opt/cudashim");
  ck_assert_int_eq(rename(format("%s/it's $taged/opt/cudashim", folder), moved), 0);
  return moved;
}

static void expect_our_runtime(const char *program, const char *tree) {
  const char *libraries = expect_success(RUN("ldd", program)).out;
  ck_assert_contains(libraries, format("libcudashim.so.0 => %s/", tree));
  expect_absent(libraries, "libcudart");
  expect_pass(RUN(program));
}

START_TEST(a_makefile_builds) {
  const char *tree = install_and_move();
  expect_success(RUN("cp", "-R", in_repository("tests/projects/multi_file/."), "."));
  expect_success(RUN("make", format("NVCC=%s/bin/cudashim-cc", tree)));
  expect_our_runtime("./multi_file", tree);
}
END_TEST

/* Only the first step runs under `cudashim exec`. */
static const char *build_with_cmake(const char *project) {
  const char *tree = install_and_move();
  expect_success(RUN(format("%s/bin/cudashim", tree), "exec", "cmake", "-S", in_repository(project),
                     "-B", "b"));
  /* The dependency files name every header that was read. */
  expect_success(RUN("cmake", "--build", "b"));
  const char *script = "cat $(find b -name '*.o.d') | tr ' ' '\\n' | grep 'cuda_runtime\\.h$' | "
                       "grep -v \"^$0/\"";
  ck_assert_str_eq(RUN("sh", "-c", script, tree).out, "");
  return tree;
}

START_TEST(cmake_with_the_cuda_language_builds) {
  expect_our_runtime("b/multi_file", build_with_cmake("tests/projects/multi_file"));
}
END_TEST

START_TEST(cmake_with_packages_builds) {
  const char *tree = build_with_cmake("tests/projects/packages");
  expect_our_runtime("b/by_find_cuda", tree);
  expect_our_runtime("b/by_find_toolkit", tree);
  expect_our_runtime("b/by_find_cudashim", tree);
}
END_TEST

START_TEST(the_toolkits_folders_serve_as_a_run_path) {
  const char *tree = install_and_move(), *toolkit = format("%s/lib/cudashim/toolkit", tree);
  const char *folder = format("%s/%s", toolkit, _i ? "lib" : "lib64");
  expect_success(RUN("cc", in_repository("samples/device_query.c"), format("-I%s/include", toolkit),
                     "-L", folder, "-Xlinker", format("-rpath=%s", folder), "-Wl,--no-as-needed",
                     "-lcurand", "-lcudart"));
  expect_our_runtime("./a.out", tree);
}
END_TEST

START_TEST(pkg_config_and_uninstall) {
  const char *tree = install_and_move();
  const char *script = "cc \"$0\" $(pkg-config --cflags --libs cudashim)";
  expect_success(run_command(
      (command){.argv = LIST("sh", "-c", script, in_repository("samples/device_query.c")),
                .env = LIST(format("PKG_CONFIG_PATH=%s/lib/pkgconfig", tree))}));
  expect_our_runtime("./a.out", tree);

  const char *library = format("%s/lib/libcudashim.so", tree);
  ck_assert_contains(RUN("readelf", "-d", library).out, "soname: [libcudashim.so.0]");
  const char *private =
      "nm -D --defined-only \"$0\" | grep -vE ' ((__)?cuda|cu[A-Z]|nvrtc|nvvm|_*nvJitLink)'";
  ck_assert_str_eq(RUN("sh", "-c", private, library).out, "");

  write_file(format("%s/include", tree), "theirs.h", "");
  make_here("uninstall", format("PREFIX=%s", tree), NULL);
  ck_assert_str_eq(RUN("find", tree, "!", "-type", "d", "-o", "-name", "cudashim").out,
                   format("%s/include/theirs.h\n", tree));
}
END_TEST

static void expect_sample_to_run(const char *tree) {
  expect_success(RUN(format("%s/bin/cudashim-cc", tree), in_repository("samples/vector_add.cu")));
  expect_our_runtime("./a.out", tree);
}

START_TEST(the_debian_package_works) {
  make_here("deb", NULL, NULL);
  const char *script =
      "dpkg-deb -f \"$0\"/cudashim_*.deb Depends && dpkg-deb -x \"$0\"/*.deb \"$1\"";
  const char *root = temp_folder();
  const char *depends = expect_success(RUN("sh", "-c", script, build_path("."), root)).out;
  ck_assert_contains(depends, "clang-");
  ck_assert_contains(depends, "libopencl1");
  ck_assert_str_eq(listing(format("%s/usr/include", root)), "cuda_runtime_shim.h\ncudashim\n");
  ck_assert_str_eq(listing(format("%s/usr/bin", root)), "cudashim\ncudashim-cc\n");
  expect_sample_to_run(format("%s/usr", root));
  expect_success(RUN("cc", "-fsyntax-only", format("%s/usr/include/cuda_runtime_shim.h", root),
                     format("-I%s/usr/include", root)));
}
END_TEST

/* The files are committed afresh, so that this also works from a source archive. The clone is built
 * without optimisation, to save time, and its runtime first with no LLVM. */
START_TEST(a_clone_installs) {
  const char *origin = temp_folder(), *tree = format("%s/prefix", temp_folder());
  const char *git = format("--git-dir=%s", origin),
             *work = format("--work-tree=%s", in_repository(""));
  expect_success(RUN("git", "init", "--quiet", "--bare", origin));
  expect_success(RUN("git", git, work, "add", "--all"));
  expect_success(RUN("git", git, work, "-c", "user.name=test", "-c", "user.email=test@invalid",
                     "-c", "commit.gpgsign=false", "commit", "--quiet", "--no-verify",
                     "--message=test"));
  expect_success(RUN("git", "clone", "--quiet", format("file://%s", origin), "clone"));
  expect_success(RUN("make", "-C", "clone", "-j2", "CFLAGS=", "runtime", "LLVM_CONFIG=false"));
  expect_success(
      RUN("make", "-C", "clone", "-j2", "CFLAGS=", "install", format("PREFIX=%s", tree)));
  ck_assert_contains(RUN("make", "-C", "clone", "CFLAGS=", "install", "PREFIX=../clone/").err,
                     "is the source or build folder");
  ck_assert_contains(RUN("make", "-C", "clone", "CFLAGS=", "install", "PREFIX=/dev/null").err,
                     "cannot write to /dev/null");
  ck_assert_str_eq(expect_success(RUN("git", "-C", "clone", "status", "--short")).out, "");
  expect_success(RUN("rm", "-rf", "clone"));
  expect_sample_to_run(tree);
}
END_TEST

static void leave_outer_make(void) {
  unsetenv("MAKEFLAGS");
  unsetenv("LD_LIBRARY_PATH");
  enter_new_folder();
}

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, leave_outer_make, NULL);
  if (getenv("TEST_SLOW")) {
    tcase_add_test(tests, a_clone_installs);
    return;
  }
  tcase_add_test(tests, a_makefile_builds);
  tcase_add_test(tests, cmake_with_the_cuda_language_builds);
  tcase_add_test(tests, cmake_with_packages_builds);
  tcase_add_loop_test(tests, the_toolkits_folders_serve_as_a_run_path, 0, 2);
  tcase_add_test(tests, pkg_config_and_uninstall);
  tcase_add_test(tests, the_debian_package_works);
}
