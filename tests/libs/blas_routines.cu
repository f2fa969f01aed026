// Checks every cuBLAS routine of levels 1 to 3 against the host's BLAS, in the four types and both
// pointer modes. Whole arrays are compared, so padding and unused triangles must be left alone.
#include "../support/check.cuh"

#include <algorithm>
#include <complex>
#include <cublas_v2.h>
#include <dlfcn.h>
#include <string>
#include <tuple>

static cublasHandle_t handle;
static void *host_blas;
static bool scalars_on_device;

static double noise() {
  static unsigned state = 1;
  state = state * 1664525u + 1013904223u;
  return (state >> 8) / 8388608.0 - 1;
}

// The same reals on both sides, off the start of their allocation. Converts to any pointer.
template <class Real> struct Array {
  static constexpr size_t MARGIN = 6;
  std::vector<Real> host;
  Real *device = nullptr;
  bool scalar;
  explicit Array(size_t reals, bool is_scalar = false)
      : host(reals + 2 * MARGIN), scalar(is_scalar) {
    for (Real &value : host)
      value = Real(noise());
  }
  Real &operator[](size_t i) { return host[MARGIN + i]; }
  Array &fill(Real value) { return std::fill(host.begin(), host.end(), value), *this; }
};

template <class Real> struct Pointer {
  Real *address;
  template <class To> operator To *() const { return reinterpret_cast<To *>(address); }
};

// How each kind of argument is given to cuBLAS and to Fortran, and compared afterwards.
template <class Value> struct Argument {
  Value value;
  Value device() { return value; }
  void *host() {
    const char *letters = std::is_same_v<Value, cublasOperation_t>  ? "NTC"
                          : std::is_same_v<Value, cublasFillMode_t> ? "LU"
                          : std::is_same_v<Value, cublasDiagType_t> ? "NU"
                          : std::is_same_v<Value, cublasSideMode_t> ? "LR"
                                                                    : nullptr;
    return letters ? const_cast<char *>(letters + value) : static_cast<void *>(&value);
  }
  void compare(const std::string &) {}
};

template <class Real> struct Argument<Array<Real>> {
  Array<Real> value;
  std::vector<Real> got = value.host;
  bool on_device = !value.scalar || scalars_on_device;
  Pointer<Real> device() {
    value.device = on_device ? upload(got) : got.data();
    return {value.device + value.MARGIN};
  }
  void *host() { return &value[0]; }
  void compare(const std::string &name) {
    if (on_device) {
      got = download(value.device, got.size());
      CK(cudaFree(value.device));
    }
    for (size_t i = 0; i < got.size(); i++)
      if (Real want = value.host[i]; !(std::isnan(want) && std::isnan(got[i])))
        expect(name.c_str(), i, got[i], want,
               (sizeof(Real) == 4 ? 1e-4 : 1e-12) * (1 + std::fabs(want)));
  }
};

template <class Result> auto fortran(const std::string &name) {
  void *routine = dlsym(host_blas, (name + "_").c_str());
  EQ(routine != nullptr, true);
  return reinterpret_cast<Result (*)(...)>(routine);
}

template <class Routine, class Reference, class... Values>
void compare(const std::string &name, Routine routine, Reference reference,
             const Values &...values) {
  const int before = failures;
  std::tuple<Argument<Values>...> arguments{Argument<Values>{values}...};
  std::apply(
      [&](auto &...argument) {
        if (cublasStatus_t status = routine(handle, argument.device()...))
          fail("%s: %s", name.c_str(), cublasGetStatusName(status));
        reference(argument.host()...);
        (argument.compare(name), ...);
      },
      arguments);
  if (failures > before)
    printf("%s differs, with scalars on the %s\n", name.c_str(),
           scalars_on_device ? "device" : "host");
}

// The ones at the end are the lengths of Fortran's character arguments.
template <class Routine, class... Values>
void run(const std::string &name, Routine routine, const Values &...values) {
  compare(name, routine, [&](auto... p) { fortran<void>(name)(p..., 1L, 1L, 1L, 1L); }, values...);
}

// For a Fortran function, whose result cuBLAS returns through a last argument.
template <class Result, class Routine, class... Values>
void run_function(const std::string &name, Routine routine, const Values &...values) {
  auto reference = [&](auto... p) {
    void *const pointers[] = {p...};
    *static_cast<Result *>(pointers[sizeof...(values)]) = fortran<Result>(name)(p...);
  };
  if constexpr (std::is_same_v<Result, int>)
    compare(name, routine, reference, values..., Array<int>(1, true));
  else if constexpr (std::is_same_v<Result, float> || std::is_same_v<Result, cuComplex>)
    compare(name, routine, reference, values..., Array<float>(2, true));
  else
    compare(name, routine, reference, values..., Array<double>(2, true));
}

#define PICK(s, d, c, z) std::get<Type>(std::make_tuple(cublas##s, cublas##d, cublas##c, cublas##z))
#define ANY(stem) letter + #stem, PICK(S##stem, D##stem, C##stem, Z##stem)
#define EITHER(r, c) letter + (COMPLEX ? #c : #r), PICK(S##r, D##r, C##c, Z##c)
#define ONLY(first, second, stem)                                                                  \
  letter + #stem, std::get<Type % 2>(std::make_tuple(cublas##first##stem, cublas##second##stem))

constexpr cublasOperation_t OPERATIONS[] = {CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C};
constexpr cublasFillMode_t FILLS[] = {CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER};

template <int Type> struct Tests {
  static constexpr bool COMPLEX = Type >= 2;
  static constexpr int PARTS = COMPLEX ? 2 : 1;
  using Real = std::conditional_t<Type % 2 == 0, float, double>;
  using Value = std::tuple_element_t<Type, std::tuple<float, double, cuComplex, cuDoubleComplex>>;
  using A = Array<Real>;
  const std::string letter = std::string(1, "sdcz"[Type]),
                    real_letter = std::string(1, "sd"[Type % 2]);

  static A array(int count) { return A(count * PARTS); }
  static A scalar() { return A(5, true); }
  static A zero() { return scalar().fill(0); }
  static A nans(int count) { return array(count).fill(NAN); }
  // A triangle that is safe to solve with: `diagonal` gives the place of each large element.
  template <class Place> static A dominant(int count, int n, Place diagonal) {
    A a = array(count);
    for (Real &value : a.host)
      value *= Real(2.0 / n);
    for (int i = 0; i < n; i++)
      a[diagonal(i) * PARTS] += 2;
    return a;
  }

  void level1(int n, int incx, int incy) {
    const A x = array(n * abs(incx)), y = array(n * abs(incy));
    const std::string norm = COMPLEX ? real_letter + letter : letter;
    run(ANY(copy), n, x, incx, y, incy);
    run(ANY(swap), n, x, incx, y, incy);
    run(ANY(scal), n, scalar(), x, incx);
    run(ANY(axpy), n, scalar(), x, incx, y, incy);
    run(COMPLEX ? letter + real_letter + "rot" : letter + "rot", PICK(Srot, Drot, Csrot, Zdrot), n,
        x, incx, y, incy, scalar(), scalar());
    run_function<Value>(EITHER(dot, dotu), n, x, incx, y, incy);
    run_function<Real>(norm + "asum", PICK(Sasum, Dasum, Scasum, Dzasum), n, x, incx);
    A repeats = x;
    for (Real &value : repeats.host)
      value = std::round(value * 9);
    run_function<int>("i" + letter + "amax", PICK(Isamax, Idamax, Icamax, Izamax), n, repeats,
                      incx);
    run_function<Real>(norm + "nrm2", PICK(Snrm2, Dnrm2, Scnrm2, Dznrm2), n, x, abs(incx));
    if constexpr (COMPLEX) {
      run_function<Value>(ONLY(C, Z, dotc), n, x, incx, y, incy);
      run(letter + real_letter + "scal",
          std::get<Type % 2>(std::make_tuple(cublasCsscal, cublasZdscal)), n, scalar(), x, incx);
    } else {
      for (int flag = -2; flag <= 1; flag++) {
        A parameters = scalar();
        parameters[0] = Real(flag);
        run(ONLY(S, D, rotm), n, x, incx, y, incy, parameters);
      }
    }
  }

  void rotations() {
    for (int i = 0; i < 8; i++) {
      // For a complex a of 0, cuBLAS follows an older definition than the host's BLAS.
      run(ANY(rotg), i == 0 && !COMPLEX ? zero() : scalar(), i == 1 ? zero() : scalar(), scalar(),
          scalar());
      if constexpr (!COMPLEX) {
        A d1 = scalar(), d2 = scalar();
        d1[0] = std::fabs(d1[0]) * (i == 2 ? 1e-9f : 1), d2[0] = std::fabs(d2[0]);
        run(ONLY(S, D, rotmg), d1, d2, scalar(), i == 1 ? zero() : scalar(), scalar());
      }
    }
  }

  void level2(int m, int n, int incx, int incy, cublasFillMode_t fill) {
    const int most = std::max(m, n), ld = most + 3, k = 4, packed = n * (n + 1) / 2;
    const bool upper = fill == CUBLAS_FILL_MODE_UPPER;
    const A x = array(most * abs(incx)), y = array(most * abs(incy)), a = array(ld * n);
    const A full = dominant(ld * n, n, [=](int i) { return i * ld + i; });
    const A band = dominant(ld * n, n, [=](int i) { return i * ld + (upper ? k : 0); });
    const A pack = dominant(
        packed, n, [=](int i) { return upper ? i * (i + 3) / 2 : i * (2 * n - i + 1) / 2; });
    for (cublasOperation_t op : OPERATIONS) {
      run(ANY(gemv), op, m, n, scalar(), a, ld, x, incx, scalar(), y, incy);
      run(ANY(gemv), op, m, n, scalar(), a, ld, x, incx, zero(), nans(most * abs(incy)), incy);
      run(ANY(gbmv), op, m, n, 2, k, scalar(), a, ld, x, incx, scalar(), y, incy);
      for (cublasDiagType_t diagonal : {CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT}) {
        run(ANY(trmv), fill, op, diagonal, n, a, ld, x, incx);
        run(ANY(tbmv), fill, op, diagonal, n, k, a, ld, x, incx);
        run(ANY(tpmv), fill, op, diagonal, n, a, x, incx);
        run(ANY(trsv), fill, op, diagonal, n, full, ld, x, incx);
        run(ANY(tbsv), fill, op, diagonal, n, k, band, ld, x, incx);
        run(ANY(tpsv), fill, op, diagonal, n, pack, x, incx);
      }
    }
    run(EITHER(symv, hemv), fill, n, scalar(), a, ld, x, incx, scalar(), y, incy);
    run(EITHER(sbmv, hbmv), fill, n, k, scalar(), a, ld, x, incx, scalar(), y, incy);
    run(EITHER(spmv, hpmv), fill, n, scalar(), a, x, incx, scalar(), y, incy);
    run(EITHER(ger, geru), m, n, scalar(), x, incx, y, incy, a, ld);
    run(EITHER(ger, gerc), m, n, scalar(), x, incx, y, incy, a, ld);
    run(EITHER(syr, her), fill, n, scalar(), x, incx, a, ld);
    run(EITHER(spr, hpr), fill, n, scalar(), x, incx, a);
    run(EITHER(syr2, her2), fill, n, scalar(), x, incx, y, incy, a, ld);
    run(EITHER(spr2, hpr2), fill, n, scalar(), x, incx, y, incy, a);
  }

  void level3(int m, int n, int k, cublasFillMode_t fill) {
    const int most = std::max({m, n, k}), ld = most + 1, size = ld * most;
    const A a = array(size), b = array(size), c = array(size);
    const A full = dominant(size, most, [=](int i) { return i * ld + i; });
    for (cublasOperation_t op : OPERATIONS) {
      run(ANY(gemm), op, OPERATIONS[(op + fill) % 3], m, n, k, scalar(), a, ld, b, ld, scalar(), c,
          ld);
      run(ANY(gemm), OPERATIONS[(op + fill + 1) % 3], op, m, n, k, scalar(), a, ld, b, ld, zero(),
          nans(size), ld);
      if (op != CUBLAS_OP_C) {
        run(ANY(syrk), fill, op, n, k, scalar(), a, ld, scalar(), c, ld);
        run(ANY(syr2k), fill, op, n, k, scalar(), a, ld, b, ld, zero(), nans(size), ld);
      }
      if constexpr (COMPLEX) {
        if (op != CUBLAS_OP_T) {
          run(ONLY(C, Z, herk), fill, op, n, k, scalar(), a, ld, scalar(), c, ld);
          run(ONLY(C, Z, her2k), fill, op, n, k, scalar(), a, ld, b, ld, scalar(), c, ld);
        }
      }
      for (cublasSideMode_t side : {CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT}) {
        const auto diagonal = (op + side) % 2 ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
        auto trmm_in_place = [=](cublasHandle_t, auto, auto, auto, auto, int, int, auto alpha,
                                 auto p, int, auto q, int) {
          return PICK(Strmm, Dtrmm, Ctrmm, Ztrmm)(handle, side, fill, op, diagonal, m, n, alpha, p,
                                                  ld, q, ld, q, ld);
        };
        run(letter + "trmm", trmm_in_place, side, fill, op, diagonal, m, n, scalar(), a, ld, b, ld);
        run(ANY(trsm), side, fill, op, diagonal, m, n, scalar(), full, ld, b, ld);
        if (op == CUBLAS_OP_N) {
          run(ANY(symm), side, fill, m, n, scalar(), a, ld, b, ld, scalar(), c, ld);
          run(EITHER(symm, hemm), side, fill, m, n, scalar(), a, ld, b, ld, scalar(), c, ld);
        }
      }
    }
    run(ANY(gemm), CUBLAS_OP_N, CUBLAS_OP_T, m, n, 0, scalar(), a, ld, b, ld, scalar(), c, ld);
    // With a factor of 0, A must not be read. OpenBLAS does read it with AVX-512, so it gets no
    // NaNs.
    Real *unread = upload(nans(size).host);
    auto of_nans = [=](cublasHandle_t, auto op_a, auto op_b, int, int, int, auto alpha, auto p, int,
                       auto... rest) {
      return PICK(Sgemm, Dgemm, Cgemm, Zgemm)(handle, op_a, op_b, m, n, k, alpha,
                                              decltype(p){unread}, ld, rest...);
    };
    if (!scalars_on_device)
      run(letter + "gemm", of_nans, CUBLAS_OP_N, CUBLAS_OP_T, m, n, k, zero(), a, ld, b, ld,
          scalar(), c, ld);
    CK(cudaFree(unread));
  }

  void all(const std::string &types) {
    if (types.find(letter) == std::string::npos)
      return;
    level1(0, 1, 1), level1(77, -2, 3), level1(4500, 1, -1);
    rotations();
    for (cublasFillMode_t fill : FILLS) {
      level2(9, 14, 1, 1, fill), level2(150, 135, fill ? -2 : 2, -3, fill);
      level3(7, 10, 5, fill), level3(1, 9, 3, fill), level3(133, 90, 41, fill);
    }
  }
};

// An argument picks among the types by their letters.
int main(int argc, char **argv) {
  const std::string types = argc > 1 ? argv[1] : "sdcz";
  // The reference BLAS, not OpenBLAS: that does the work on a CPU, and has faults of its own.
  host_blas = dlopen("/usr/$LIB/blas/libblas.so.3", RTLD_NOW);
  if (!host_blas)
    return puts(dlerror()), 1;
  cudaStream_t stream;
  CK(cudaStreamCreate(&stream));
  CK(cublasCreate(&handle));
  CK(cublasSetStream(handle, stream));
  for (cublasPointerMode_t mode : {CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE}) {
    CK(cublasSetPointerMode(handle, mode));
    scalars_on_device = mode == CUBLAS_POINTER_MODE_DEVICE;
    Tests<0>().all(types), Tests<1>().all(types), Tests<2>().all(types), Tests<3>().all(types);
  }
  CK(cublasDestroy(handle));
  return verdict();
}
