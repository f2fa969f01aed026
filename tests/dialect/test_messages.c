/* What cudashim-cc says about nvcc's dialect, and what it still refuses. */
#include "tests/driver/driver.h"

#define APPLY "template <class F> __global__ void apply(F f) { f(); }\n"

static const char *const refused[][2] = {
    /* The host compiler refuses these under nvcc. */
    {"int f(void *p) { return (int)p; }", "cast from pointer to smaller type"},
    {"__host__ __device__ int f(void *p) { return (int)p; }", "return (int)p;"},
    {"struct A { using S = int; };\ntemplate <class T> int f() { return T::S(0); }\nint x = "
     "f<A>();",
     "missing 'typename'"},
    {"static alignas(16) int x[4];", "alignas"},
    /* Here a repair is tried, and does not help. */
    {"template <class T> __global__ void k(T) {}\ntemplate void k<int>(int);",
     "template void k<int>(int);"},
    {"int h();\ninline __device__ int f() { return h(); }\n__global__ void k(int *p) { *p = f(); }",
     "call to __host__ function from __device__ function"},
    {APPLY "void f() {\n#ifndef __CUDA_ARCH__\napply<<<1, 1>>>([] __device__() {});\n#endif\n"
           "apply<<<1, 1>>>([] __device__() { __trap(); });\n}",
     "a.cu:4:17: only the host side gives this lambda to a kernel"},
    {APPLY "void f(int *a, int *b) { apply<<<1, 1>>>([=] __device__() {\n"
           "#ifdef __CUDA_ARCH__\n*a = 1;\n#endif\n*b = 2; }); }",
     "captures differently, from 'a' on"},
};

START_TEST(is_refused) {
  write_file(".", "a.cu", refused[_i][0]);
  expect_refusal(CC("-c", "a.cu"), refused[_i][1]);
  ck_assert_str_eq(listing("."), "a.cu\n");
}
END_TEST

START_TEST(a_repair_warns_and_the_library_does_not) {
  write_file(".", "a.cu",
             "#include <algorithm>\nvoid sort(int *a) { std::stable_sort(a, a + 9); }\n"
             "__global__ void k(int *p) { *p = (int)p; }\n"
             "__device__ int f(int x) {\n#ifdef __CUDA_ARCH__\nreturn x;\n#endif\n}\n"
             "__global__ void less(int *p, unsigned n) { *p = *p < n; }\n");
  ck_assert_str_eq(expect_success(CC("-c", "a.cu", "-Xcompiler=-Wextra")).err,
                   "a.cu:3: warning: as with nvcc, the cast keeps the pointer's low bits\n");
}
END_TEST

START_TEST(extended_lambdas_bring_the_functional_header) {
  write_file(".", "a.cu", "std::function<int(int)> f;\n");
  expect_success(CC("-c", "--extended-lambda", "a.cu"));
}
END_TEST

/* With -rdc, the function is in a file of its own. */
START_TEST(a_call_of_the_wrong_side_fails_when_it_runs) {
  write_file(".", "a.cu",
             "int host() { return 1; }\n"
             "__host__ __device__ int both(int n) { return n ? host() : 0; }\n");
  write_file(".", "b.cu",
             "#include <stdio.h>\n__host__ __device__ int both(int);\n"
             "__global__ void k(int n) { both(n); }\n"
             "struct D { __device__ void operator()() {} };\n"
             "template <class F> __host__ __device__ void call(F f) { f(); }\n"
             "int main() {\n  for (int n = 0; n < 2; n++)\n"
             "    k<<<1, 1>>>(n), puts(cudaGetErrorName(cudaDeviceSynchronize()));\n"
             "  fflush(stdout), call(D());\n}\n");
  ck_assert_contains(expect_success(CC("-rdc=true", "a.cu", "b.cu")).err,
                     "a.cu:2:50: warning: device code calls the host function host()");
  outcome result = RUN("./a.out");
  ck_assert_str_eq(result.out, "cudaSuccess\ncudaErrorAssert\n");
  ck_assert_contains(result.err, "host code called the __device__ function D::operator()()");
  ck_assert_int_ne(result.status, 0);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, enter_new_folder, NULL);
  tcase_add_loop_test(tests, is_refused, 0, sizeof refused / sizeof *refused);
  tcase_add_test(tests, a_repair_warns_and_the_library_does_not);
  tcase_add_test(tests, extended_lambdas_bring_the_functional_header);
  tcase_add_test(tests, a_call_of_the_wrong_side_fails_when_it_runs);
}
