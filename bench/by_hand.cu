// The wide route's processor time over that of the same kernels, widened by hand in by_hand.cl.
// Usage: by_hand by_hand.cl
#define main run_all_kernels
#include "kernels.cu" // NOLINT(bugprone-suspicious-include)
#undef main

#include <ctime>

template <class Work> static double least_us(Work work) {
  double least = HUGE_VAL;
  for (int run = 0; run < 12; run++) {
    const clock_t start = clock();
    work();
    finish();
    least = std::min(least, 1e6 * double(clock() - start) / CLOCKS_PER_SEC);
  }
  return least;
}

static cudashimProgram_t program;

// One work-item of the twin runs a block.
template <class T, class Work>
static void compare(const char *name, DeviceArray<T> &out, dim3 grid,
                    std::vector<cudashimArg> arguments, Work translated) {
  cudashimKernel_t twin;
  CHECK(cudashimProgramGetKernel(&twin, program, name));
  CHECK(cudaMemset(out.ptr, 0, out.n * sizeof(T)));
  const double ours = least_us(translated);
  const auto got = out.read();
  CHECK(cudaMemset(out.ptr, 0, out.n * sizeof(T)));
  const double theirs = least_us([&] {
    CHECK(
        cudashimLaunchKernel(twin, grid, dim3(1), arguments.data(), arguments.size(), 0, nullptr));
  });
  const auto want = out.read();
  report(name, ours / theirs,
         std::equal(got.begin(), got.end(), want.begin(), [](T a, T b) { return near(a, b); }));
}

#define AT(array) CUDASHIM_POINTER((array).ptr)
#define VALUE CUDASHIM_VALUE

int main(int argc, char **argv) {
  if (argc != 2)
    return 2;
  CHECK(cudashimProgramLoad(&program, argv[1], "-cl-fp32-correctly-rounded-divide-sqrt"));
  int n = 1 << 23, rows = 2045;
  float s = 3;
  DeviceArray<float> a(n), b(random_floats(n, 1)), c(random_floats(n, 2));
  compare("triad", a, n / 256, {AT(a), AT(b), AT(c), VALUE(s), VALUE(n)},
          [&] { triad<<<n / 256, 256>>>(a.ptr, b.ptr, c.ptr, s, n); });
  n = 2048;
  compare("transpose", a, dim3(64, 64), {AT(a), AT(b), VALUE(n)},
          [&] { transpose<<<dim3(64, 64), dim3(32, 8)>>>(a.ptr, b.ptr, n); });
  const auto field = random_floats(size_t(n) * n, 6);
  DeviceArray<double> in(std::vector<double>(field.begin(), field.end())), out(field.size());
  compare("stencil", out, dim3(64, 256), {AT(out), AT(in), VALUE(n)},
          [&] { stencil<<<dim3(64, 256), dim3(32, 8)>>>(out.ptr, in.ptr, n); });
  n = 512;
  compare("gemm_tiled", a, dim3(32, 32), {AT(a), AT(b), AT(c), VALUE(n)},
          [&] { gemm_tiled<16><<<dim3(32, 32), dim3(16, 16)>>>(a.ptr, b.ptr, c.ptr, n); });
  n = 4096;
  compare("nbody", a, 16, {AT(a), AT(b), VALUE(n)},
          [&] { nbody<<<16, 256, 4096>>>(a.ptr, reinterpret_cast<float4 *>(b.ptr), n); });
  n = 1 << 22;
  DeviceArray<unsigned> bins(256);
  compare("histogram", bins, 2048, {AT(bins), AT(b), VALUE(n)},
          [&] { histogram<<<2048, 256>>>(bins.ptr, b.ptr, n); });
  compare("reduce", a, 2048, {AT(a), AT(b), VALUE(n)},
          [&] { reduce<<<2048, 256>>>(a.ptr, b.ptr, n); });
  n = 1024;
  compare("softmax", a, 256, {AT(a), AT(b), VALUE(rows), VALUE(n)},
          [&] { softmax<<<256, 256>>>(a.ptr, b.ptr, rows, n); });
  return wrong_results != 0;
}
