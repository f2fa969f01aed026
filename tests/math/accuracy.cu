// Checks every math function against the host's long double, within CUDA's documented bounds. As in
// CUDA's tables, an error is the distance in ulps from the correctly rounded result.
#include "inputs.cuh"

typedef long double Exact;
static const Exact PI = 3.14159265358979323846264L, ROOT_2 = 1.41421356237309504880169L;

// The call, its exact value, the bounds for float and double, and where most arguments lie.
#define FUNCTIONS(F)                                                                               \
  F(sqrt(x), sqrtl(x), 0, 0, 0, 9)                                                                 \
  F(rsqrt(x), 1 / sqrtl(x), 2, 1, 0, 9)                                                            \
  F(cbrt(x), cbrtl(x), 1, 1, -9, 9)                                                                \
  F(rcbrt(x), 1 / cbrtl(x), 1, 1, -9, 9)                                                           \
  F(hypot(x, y), hypotl(x, y), 3, 2, -9, 9)                                                        \
  F(PICK(rhypot)(x, y), 1 / hypotl(x, y), 2, 1, -9, 9)                                             \
  F(PICK(norm3d)(x, y, x), hypotl(hypotl(x, y), x), 3, 2, -9, 9)                                   \
  F(PICK(rnorm3d)(x, y, x), 1 / hypotl(hypotl(x, y), x), 2, 1, -9, 9)                              \
  F(PICK(norm4d)(x, y, y, y), hypotl(x, y *sqrtl(3)), 3, 2, -9, 9)                                 \
  F(PICK(rnorm4d)(x, y, y, y), 1 / hypotl(x, y * sqrtl(3)), 2, 1, -9, 9)                           \
  F(exp(x), expl(x), 2, 1, -750, 750)                                                              \
  F(exp2(x), exp2l(x), 2, 1, -1100, 1100)                                                          \
  F(exp10(x), exp10l(x), 2, 1, -330, 330)                                                          \
  F(expm1(x), expm1l(x), 1, 1, -40, 90)                                                            \
  F(log(x), logl(x), 1, 1, 0, 4)                                                                   \
  F(log2(x), log2l(x), 1, 1, 0, 4)                                                                 \
  F(log10(x), log10l(x), 2, 1, 0, 12)                                                              \
  F(log1p(x), log1pl(x), 1, 1, -1, 4)                                                              \
  F(pow(x, y), powl(x, y), 4, 2, -30, 30)                                                          \
  F(pow(x, 256 * y), powl(x, T(256 * y)), 4, 2, 0.7, 1.45)                                         \
  F(pow(x, 1500 * y), powl(x, T(1500 * y)), 4, 2, 0.7, 1.45)                                       \
  F(pow(x, rint(y)), powl(x, rintl(y)), 4, 2, -30, 30)                                             \
  F(sin(x), sinl(x), 2, 2, -1e5, 1e5)                                                              \
  F(cos(x), cosl(x), 2, 2, -1e5, 1e5)                                                              \
  F(tan(x), tanl(x), 4, 2, -1e5, 1e5)                                                              \
  F((sincos(x, &x, &y), x), sinl(x), 2, 2, -9, 9)                                                  \
  F((sincos(x, &x, &y), y), cosl(x), 2, 2, -9, 9)                                                  \
  F(sinpi(x), exact_sinpi(x), 1, 2, -9, 9)                                                         \
  F(cospi(x), sinl(PI * (0.5L - fabsl(remainderl(x, 2)))), 1, 2, -9, 9)                            \
  F(asin(x), asinl(x), 2, 2, -1, 1)                                                                \
  F(acos(x), acosl(x), 2, 2, -1, 1)                                                                \
  F(atan(x), atanl(x), 2, 2, -4, 4)                                                                \
  F(atan2(x, y), atan2l(x, y), 3, 2, -4, 4)                                                        \
  F(sinh(x), sinhl(x), 3, 2, -720, 720)                                                            \
  F(cosh(x), coshl(x), 2, 1, -720, 720)                                                            \
  F(tanh(x), tanhl(x), 2, 1, -3, 3)                                                                \
  F(asinh(x), asinhl(x), 3, 3, -9, 9)                                                              \
  F(acosh(x), acoshl(x), 4, 3, 1, 3)                                                               \
  F(atanh(x), atanhl(x), 3, 2, -1, 1)                                                              \
  F(erf(x), erfl(x), 2, 2, -6, 6)                                                                  \
  F(erfc(x), erfcl(x), 4, 5, -6, 28)                                                               \
  F(erfcx(x), exact_erfcx(x), 4, 4, -27, 60)                                                       \
  F(normcdf(x), exact_normcdf(x), 5, 5, -39, 9)                                                    \
  F(erfinv(x), exact_erfinv(x), 2, 5, -1, 1)                                                       \
  F(erfcinv(x), exact_erfcinv(x), 4, 6, 0, 2)                                                      \
  F(normcdfinv(x), 0 - ROOT_2 * exact_erfcinv(2 * x), 5, 8, 0, 1)                                  \
  F(lgamma(x<-2.2f && x> - 24 ? -x : x), lgammal(x<-2.2f && x> - 24 ? -x : x), 6, 4, -40, 40)      \
  F(tgamma(x), tgammal(x), 5, 10, -180, 180)                                                       \
  F(j0(x), j0l(x), 9, 7, -20, 20)                                                                  \
  F(j1(x), j1l(x), 9, 7, -20, 20)                                                                  \
  F(y0(x), y0l(x), 9, 7, 0, 20)                                                                    \
  F(y1(x), y1l(x), 9, 7, 0, 20)                                                                    \
  F(jn(5, x), jnl(5, x), 20, 20, -20, 20)                                                          \
  F(jn(128, x), jnl(128, x), 20, 20, -200, 200)                                                    \
  F(yn(5, x), ynl(5, x), 15, 15, 0, 20)                                                            \
  F(cyl_bessel_i0(x), exact_modified(0, x), 6, 6, -100, 100)                                       \
  F(cyl_bessel_i1(x), exact_modified(1, x), 6, 6, -100, 100)                                       \
  F(fmod(x, y), fmodl(x, y), 0, 0, -99, 99)                                                        \
  F(remainder(x, y), remainderl(x, y), 0, 0, -99, 99)                                              \
  F((remquo(x, y, &n), isfinite(x) && fabs(y) > 0 ? n & 7 : 0), exact_quotient(x, y), 0, 0, -99,   \
    99)                                                                                            \
  F(fdim(x, y), T(fdim(T(x), T(y))), 0, 0, -9, 9)                                                  \
  F(fmin(x, y) + 0, fminl(x, y) + 0, 0, 0, -9, 9)                                                  \
  F(fmax(x, y) + 0, fmaxl(x, y) + 0, 0, 0, -9, 9)                                                  \
  F(fma(x, y, x), fma(T(x), T(y), T(x)), 0, 0, -9, 9)                                              \
  F(nextafter(x, y), nextafter(T(x), T(y)), 0, 0, -9, 9)                                           \
  F(ldexp(x, power(y)), ldexpl(x, power(T(y))), 0, 0, -2200, 2200)                                 \
  F(frexp(x, &n), frexpl(x, &n), 0, 0, -9, 9)                                                      \
  F((frexp(x, &n), n), (frexpl(x, &n), n), 0, 0, -9, 9)                                            \
  F(modf(x, &y), modfl(x, &y), 0, 0, -9, 9)                                                        \
  F(logb(x), logbl(x), 0, 0, -9, 9)                                                                \
  F(ilogb(x), x != x ? INT_MIN : ilogbl(x), 0, 0, -9, 9)                                           \
  F(round(x), roundl(x), 0, 0, -9, 9)                                                              \
  F(nearbyint(x), rintl(x), 0, 0, -9, 9)                                                           \
  F(floor(x), floorl(x), 0, 0, -9, 9)                                                              \
  F(ceil(x), ceill(x), 0, 0, -9, 9)                                                                \
  F(trunc(x), truncl(x), 0, 0, -9, 9)

// These have no float overload.
#define PICK(name) Pick<T>::name
template <class T> struct Pick;
#define PICKER(name, f)                                                                            \
  template <class... A> static __device__ auto name(A... a) { return ::name##f(a...); }
#define PICKERS(T, f)                                                                              \
  template <> struct Pick<T> {                                                                     \
    PICKER(rhypot, f) PICKER(norm3d, f) PICKER(rnorm3d, f) PICKER(norm4d, f) PICKER(rnorm4d, f)    \
  };
PICKERS(float, f)
PICKERS(double, )

template <class T> __host__ __device__ int power(T y) { return y > -3000 && y < 3000 ? int(y) : 0; }

static Exact exact_sinpi(Exact x) {
  Exact whole = rintl(x), sine = sinl(PI * (x - whole));
  return sine == 0 ? copysignl(0, x) : fmodl(whole, 2) == 0 ? sine : -sine;
}

static Exact exact_erfcx(Exact x) {
  if (x > 100) {
    Exact fraction = x;
    for (int k = 12; k > 0; k--)
      fraction = x + k / (2 * fraction);
    return 1 / (sqrtl(PI) * fraction);
  }
  return x < -100 ? HUGE_VALL : expl(x * x) * (1 + fmal(x, x, -x * x)) * erfcl(x);
}

static Exact exact_normcdf(Exact x) {
  Exact t = -x / ROOT_2;
  return erfcl(t) / 2 *
         (x < -1 && x > -99 ? 1 + fmal(t, t, -x * x / 2) - fmal(x, x, -x * x) / 2 : 1);
}

// The host's own function gives the start for Newton's method.
static Exact exact_erfcinv(Exact y) {
  if (y > 1)
    return -exact_erfcinv(2 - y);
  Exact x = erfcinv(double(y));
  for (int step = 0; step < 2 && std::isfinite(x); step++)
    x += (y > 0.5 ? 1 - y - erfl(x) : erfcl(x) - y) * sqrtl(PI) / 2 * expl(x * x);
  return x;
}

static Exact exact_erfinv(Exact y) {
  if (fabsl(y) > 0.5 || y == 0)
    return copysignl(exact_erfcinv(1 - fabsl(y)), y);
  Exact x = erfinv(double(y));
  return x + (y - erfl(x)) * sqrtl(PI) / 2 * expl(x * x);
}

static Exact exact_modified(int order, Exact x) {
  if (fabsl(x) > 800)
    return order ? x * HUGE_VALL : HUGE_VALL;
  Exact term = order ? x / 2 : 1, sum = term;
  for (int k = 1; fabsl(term) > fabsl(sum) * 1e-22L; k++)
    sum += term *= x / (4 * k * (k + order)) * x;
  return sum;
}

static int exact_quotient(Exact x, Exact y) {
  if (!std::isfinite(x) || !(fabsl(y) > 0))
    return 0;
  Exact within = fmodl(x, 8 * y);
  return int(rintl((within - remainderl(x, y)) / y)) & 7;
}

#define NAME(call, ...) #call,
#define BOUNDS(call, exact, ...) {__VA_ARGS__},
static const char *const names[] = {FUNCTIONS(NAME)};
static const struct {
  double single, wide, low, high;
} bounds[] = {FUNCTIONS(BOUNDS)};

// NOLINTBEGIN(bugprone-macro-parentheses,clang-analyzer-deadcode.DeadStores)
#define CALL(call, ...)                                                                            \
  if (function-- == 0)                                                                             \
    return call;
template <class T> __device__ T approximate(int function, T x, T y) {
  int n = 0;
  FUNCTIONS(CALL)
  return 0;
}

#define EXACT(call, exact, ...) CALL(exact, )
template <class T> static Exact exactly(int function, Exact x, Exact y) {
  int n = 0;
  FUNCTIONS(EXACT)
  return 0;
}
// NOLINTEND(bugprone-macro-parentheses,clang-analyzer-deadcode.DeadStores)

template <class T> __global__ void evaluate(int function, T *x, const T *y) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] = approximate(function, x[i], y[i]);
}

template <class T> static T input(int i, double low, double high) {
  switch (i % 8) {
  case 0:
    return reinterpret<T>(random_bits());
  case 1:
    return T(std::ldexp(uniform(low, high), -int(random_bits() % 30)));
  case 2:
    return T(high - std::ldexp(uniform(0, high - low), -int(random_bits() % 30)));
  case 3:
  case 4:
    return T(uniform(low, high) / 7);
  case 5:
    return T(uniform(-2, 2));
  default:
    return T(uniform(low, high));
  }
}

// Where the exact result is NaN, zero or infinite, nothing else will do.
template <class T> static double ulps(T got, Exact exact) {
  if (std::isnan(got) || std::isnan(exact))
    return std::isnan(got) == std::isnan(exact) ? 0 : HUGE_VAL;
  if (exact == 0 || std::isinf(exact))
    return got == exact && std::signbit(got) == std::signbit(exact) ? 0 : HUGE_VAL;
  typedef std::conditional_t<sizeof(T) == 4, int, long long> Integer;
  Exact a = reinterpret<Integer>(std::fabs(got)), b = reinterpret<Integer>(std::fabs(T(exact)));
  return double(std::signbit(got) == std::signbit(exact) ? fabsl(a - b) : a + b);
}

// CUDA bounds the absolute error of Bessel functions past 8, and at higher orders. Beside a zero,
// the host's own value is only good to 1e-19, and one in software, with as many bits, to a few
// times that.
template <class T> static bool near_enough_bessel(const char *name, T x, T got, Exact exact) {
  static const double least = getenv("EXPECT_SOFT_DOUBLES") ? 4e-19 : 1e-19;
  double loose = sizeof(T) == 4 ? 2.2e-6 : 5e-12, tight = std::fabs(x) > 0.5 ? least : -1;
  return strchr("jy", name[0]) &&
         fabsl(got - exact) <= (std::fabs(x) >= 8 || name[1] == 'n' ? loose : tight);
}

template <class T> static void check(int function, int count, bool report) {
  std::vector<T> x(count), y(count);
  for (int i = 0; i < count; i++) {
    bool edge = i < SPECIALS * SPECIALS;
    x[i] = edge ? special<T>(i) : input<T>(i, bounds[function].low, bounds[function].high);
    y[i] = edge ? special<T>(i / SPECIALS)
                : input<T>(i / 8, bounds[function].low, bounds[function].high);
    // Processors differ on signalling NaNs.
    x[i] = std::isnan(x[i]) ? T(NAN) : x[i];
    y[i] = std::isnan(y[i]) ? T(NAN) : y[i];
  }
  T *xs = upload(x), *ys = upload(y);
  evaluate<<<count / 64, 64>>>(function, xs, ys);
  std::vector<T> got = download(xs, count);
  CK(cudaFree(xs));
  CK(cudaFree(ys));

  double worst = 0, bound = sizeof(T) == 4 ? bounds[function].single : bounds[function].wide;
  int at = 0;
  for (int i = 0; i < count; i++) {
    Exact exact = exactly<T>(function, x[i], y[i]);
    // A square root's long double can round to a tie.
    double error = function == 0 ? ulps(got[i], std::sqrt(x[i])) : ulps(got[i], exact);
    if (error > worst && !near_enough_bessel(names[function], x[i], got[i], exact))
      worst = error, at = i;
  }
  if (report || worst > bound)
    printf("%-6s %-24s %g ulps of %g at x = %.17g, y = %.17g: got %.17g, want %.17Lg%s\n",
           sizeof(T) == 4 ? "float" : "double", names[function], worst, bound, x[at], y[at],
           got[at], exactly<T>(function, x[at], y[at]), worst > bound ? " WRONG" : "");
  failures += worst > bound;
}

int main(int argc, char **argv) {
  int count = input_count(argc, argv, 8192) / 64 * 64;
  for (int function = 0; function < int(sizeof names / sizeof *names); function++) {
    check<float>(function, count, argc > 1);
    check<double>(function, count, argc > 1);
  }
  return verdict();
}
