// What self-checking CUDA programs share. They build with nvcc too, which is how their expected
// values are confirmed. `expect` and `fail` count and go on; main ends with `return verdict();`.
#ifndef TESTS_SUPPORT_CHECK_CUH
#define TESTS_SUPPORT_CHECK_CUH

#include "expect.h"

#include <cmath>
#include <cstdarg>
#include <cuda_runtime.h>
#include <type_traits>
#include <vector>

// NOLINTBEGIN(bugprone-sizeof-expression): T may well be a pointer.
template <class T> T *upload(const std::vector<T> &values) {
  T *device;
  CK(cudaMalloc(&device, values.size() * sizeof(T)));
  CK(cudaMemcpy(device, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return device;
}

// Also checks the launches before it.
template <class T> std::vector<T> download(const T *device, size_t count) {
  std::vector<T> values(count);
  CK(cudaGetLastError());
  CK(cudaMemcpy(values.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost));
  return values;
}
// NOLINTEND(bugprone-sizeof-expression)

static int failures;

__attribute__((format(printf, 1, 2))) static inline void fail(const char *pattern, ...) {
  if (failures++ >= 20)
    return;
  va_list arguments;
  va_start(arguments, pattern);
  vprintf(pattern, arguments);
  va_end(arguments);
  putchar('\n');
}

// A NaN is never within a tolerance.
template <class Index, class Got, class Want>
void expect(const char *what, Index index, Got got, Want want, double tolerance) {
  if (!(double(got) == double(want) || std::fabs(double(got) - double(want)) <= tolerance))
    fail("%s[%lld]: got %.17g, want %.17g", what, (long long)index, double(got), double(want));
}

template <class Index, class Got, class Want>
void expect(const char *what, Index index, Got got, Want want) {
  if (std::is_floating_point<Got>::value || std::is_floating_point<Want>::value)
    expect(what, index, got, want, 0);
  else if ((long long)got != (long long)want)
    fail("%s[%lld]: got %lld, want %lld", what, (long long)index, (long long)got, (long long)want);
}

static inline int verdict() {
  puts(failures ? "FAIL" : "PASS");
  return failures != 0;
}

#endif
