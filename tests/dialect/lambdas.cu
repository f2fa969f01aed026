// Each launch runs its own lambda, whatever other lambdas only one side sees.
#include "../support/check.cuh"

template <class F> __global__ void apply(int *out, F f) { *out = f(3); }

template <class F> int on_device(F f) {
  int *out = upload(std::vector<int>(1));
  apply<<<1, 1>>>(out, f);
  return download(out, 1)[0];
}

#ifdef __CUDA_ARCH__
#define HOST_ONLY(...)
#define LAMBDA [=] __device__
#else
#define HOST_ONLY(...) __VA_ARGS__
#define LAMBDA [=] __device__
#endif
#define TWO_LAUNCHES(k)                                                                            \
  HOST_ONLY([](int) {}(k));                                                                        \
  EQ(on_device([=] __device__(int i) { return k + i; }), 13);                                      \
  EQ(on_device([=] __device__(int i) { return k * i; }), 30)

template <class T> void in_template(T k) {
  TWO_LAUNCHES(k);
  HOST_ONLY([](int) {}(k));
  auto outer = [&](int) { return on_device(LAMBDA(int i) { return k - i; }); };
  auto other = [&](int) { return on_device(LAMBDA(int i) { return k / i; }); };
  EQ(outer(0) * 10 + other(0), 73);
}

namespace operations {
constexpr auto twice = [](int v) { return v * 2; };
} // namespace operations
namespace operations {
constexpr auto negate = [](int v) { return -v; };
} // namespace operations
template <class F> __host__ __device__ __noinline__ int call(F f, int v) { return f(v); }

template <class F> int kind_of(F) {
  return __nv_is_extended_device_lambda_closure_type(F) +
         2 * __nv_is_extended_host_device_lambda_closure_type(F) +
         4 * __nv_is_extended_device_lambda_with_preserved_return_type(F);
}

int main() {
  int k = 10;
  TWO_LAUNCHES(k);
  in_template(k);

  EQ(call(operations::twice, 3) * call(operations::negate, 3), -18);
  auto both = [] __device__(int v) {
    constexpr auto a = operations::twice;
    constexpr auto b = operations::negate;
    return call(a, v) * 10 + call(b, v);
  };
  EQ(on_device(both), 57);

  EQ(kind_of([=] __device__(int i) { return i * k; }), 1);
  EQ(kind_of([=] __host__ __device__(int i) { return i + k; }), 2);
  EQ(kind_of([=] __device__(int i) -> int { return i + k; }), 5);
  EQ(kind_of([=](int i) { return i - k; }) + kind_of(k), 0);
  return verdict();
}
