/* Bessel functions, which OpenCL lacks. Orders 0 and 1 come from the power series near 0, from a
 * Taylor series about the nearest tabulated point up to 16, and from Hankel's expansion beyond.
 * The points include the zeros, so the relative error stays small beside them. Higher orders come
 * from the recurrence. */
#ifndef CUDASHIM_BESSEL_CL
#define CUDASHIM_BESSEL_CL

#include <cudashim/exp.cl>
#include <cudashim/log.cl>
#include <cudashim/trig.cl>

/* For J0, J1, Y0 and Y1: points, each with the function's value and slope there. */
__constant float cs_bessel_pointsf[4][7][3] = {{{1.25f, 0.6459061f, -0.5106233f},
                                                {2.4048254f, 5.64344e-08f, -0.5191475f},
                                                {4.0f, -0.3971498f, 0.066043325f},
                                                {5.520078f, 2.4476659e-08f, 0.3402648f},
                                                {8.653728f, 1.03553056e-07f, -0.2714523f},
                                                {11.791534f, -3.5301715e-09f, 0.23245983f},
                                                {14.930918f, -6.481505e-09f, -0.20654643f}},
                                               {{1.0f, 0.44005057f, 0.3251471f},
                                                {2.25f, 0.54837835f, -0.16097386f},
                                                {3.831706f, -3.0952297e-08f, -0.40275937f},
                                                {7.015587f, 5.4984724e-08f, 0.30011573f},
                                                {10.173469f, -1.13545795e-07f, -0.24970487f},
                                                {13.323692f, 8.41695e-08f, 0.2183594f},
                                                {16.47063f, -1.168722e-07f, -0.19646536f}},
                                               {{0.893577f, 1.1747284e-08f, 0.8794208f},
                                                {1.5f, 0.3824489f, 0.41230863f},
                                                {2.5f, 0.49807036f, -0.14591813f},
                                                {3.9576783f, 4.0774022e-08f, -0.40254268f},
                                                {7.086051f, -2.1924567e-08f, 0.3000976f},
                                                {10.222345f, -7.707688e-08f, -0.24970123f},
                                                {13.361097f, -3.0145966e-08f, 0.2183583f}},
                                               {{1.375f, -0.49623048f, 0.6865981f},
                                                {2.1971414f, 4.3167606e-08f, 0.5207864f},
                                                {3.5f, 0.4101884f, 0.07182525f},
                                                {5.429681f, 7.368374e-08f, -0.34031805f},
                                                {8.596005f, -1.1634034e-07f, 0.27145988f},
                                                {11.749155f, -4.9680747e-08f, -0.23246177f},
                                                {14.897442f, -5.4595162e-08f, 0.20654711f}}};
#if CS_FP64
__constant double cs_bessel_points[4][7][3] = {
    {{1.25, 0.6459060852712852, -0.5106232603198805},
     {2.404825557695773, -6.10876525973673e-17, -0.5191474972894667},
     {4.0, -0.39714980986384735, 0.06604332802354913},
     {5.520078110286311, -2.7522649432621832e-17, 0.34026480655836816},
     {8.653727912911013, -7.948465570525162e-17, -0.27145229992838193},
     {11.791534439014281, -6.538994895807815e-17, 0.23245983136472478},
     {14.930917708487787, -1.460389551237033e-16, -0.20654643307799603}},
    {{1.0, 0.4400505857449335, 0.32514710081303305},
     {2.25, 0.5483783566469601, -0.1609738627765816},
     {3.8317059702075125, -6.149807356994906e-17, -0.402759395702553},
     {7.015586669815619, 2.825339409478929e-17, 0.30011575252613254},
     {10.173468135062722, 1.1192177797744682e-16, -0.24970487705784322},
     {13.323691936314223, -5.678235636145885e-17, 0.21835940724787298},
     {16.470630050877634, -3.180812762837805e-16, -0.19646537146865717}},
    {{0.8935769662791675, -2.3389279284062102e-17, 0.8794208024971948},
     {1.5, 0.38244892379775886, 0.4123086269739113},
     {2.5, 0.4980703596152319, -0.1459181379667858},
     {3.957678419314858, -4.3331064642935194e-17, -0.40254267177502423},
     {7.086051060301773, 2.651448172550504e-17, 0.3000976149104752},
     {10.222345043496418, -1.9894684038304838e-16, -0.24970123751468476},
     {13.361097473872764, 1.4468659821167263e-16, 0.21835829659767134}},
    {{1.375, -0.49623048568142386, 0.686598146276204},
     {2.197141326031017, 2.513306678922122e-17, 0.5207864124022675},
     {3.5, 0.41018841788751187, 0.0718252530958231},
     {5.429681040794135, 1.4165786380203692e-16, -0.3403180455234406},
     {8.596005868331169, -7.713759989498055e-17, 0.27145987731153354},
     {11.749154830839881, 6.849807120770496e-18, -0.23246176601703875},
     {14.897442128336726, 1.2541848286766177e-16, 0.2065471103565926}}};
#endif

/* `second` chooses Y over J. `terms` is as many as the slowest series needs. */
#define CS_BESSEL_FUNCTIONS(T, f, terms, one_over_pi, gamma_less_ln2)                              \
  CS_FUNCTION T cs_bessel_near##f(bool second, int n, T x) {                                       \
    T term = n ? x / 2 : 1, first = term, harmonic = n, weighted = term * harmonic;                \
    for (int k = 1; k < terms / 3; k++) {                                                          \
      term *= x * x / (-4 * k * (k + n));                                                          \
      harmonic += (T)1 / k + (T)1 / (k + n);                                                       \
      first += term;                                                                               \
      weighted = fma(term, harmonic, weighted);                                                    \
    }                                                                                              \
    if (!second)                                                                                   \
      return first;                                                                                \
    T regular = fma(2 * (cs_log_log##f(x) + gamma_less_ln2), first, -weighted) * one_over_pi;      \
    return n ? regular - 2 * one_over_pi / x : regular;                                            \
  }                                                                                                \
  /* Bessel's equation gives each term from the four before it. */                                 \
  CS_FUNCTION T cs_bessel_middle##f(bool second, int n, T x) {                                     \
    __constant T *point = cs_bessel_points##f[2 * second + n][0];                                  \
    for (int i = 1; i < 7 && 2 * x > point[0] + point[3]; i++)                                     \
      point += 3;                                                                                  \
    T h = x - point[0], u = h / point[0], sum = 0;                                                 \
    T a = 0, b = 0, c = point[1], d = point[2] * h;                                                \
    for (int k = 0; k < terms; k++) {                                                              \
      T older = h * h * fma(u, fma(u, a, 2 * b), c);                                               \
      T next = fma(u, fma(u * (k * k - n), c, (k + 1) * (2 * k + 1) * d), older) /                 \
               -((k + 1) * (k + 2));                                                               \
      a = b, b = c, c = d, d = next;                                                               \
      sum += next;                                                                                 \
    }                                                                                              \
    return fma(point[2], h, point[1]) + sum;                                                       \
  }                                                                                                \
  /* The factor that takes term k - 1 of the asymptotic series to term k. */                       \
  CS_MATH T cs_bessel_ratio##f(int n, int k, T x) {                                                \
    return (T)(4 * n - (2 * k - 1) * (2 * k - 1)) / (8 * k) / x;                                   \
  }                                                                                                \
  CS_FUNCTION T cs_bessel_far##f(bool second, int n, T x) {                                        \
    T p = 0, q = 0;                                                                                \
    for (int k = terms / 2 * 2 - 8; k > 0; k -= 2) {                                               \
      T ratio = cs_bessel_ratio##f(n, k - 1, x), both = -ratio * cs_bessel_ratio##f(n, k, x);      \
      p = fma(p, both, both);                                                                      \
      q = fma(q, both, ratio);                                                                     \
    }                                                                                              \
    T sine = cs_trig_sin##f(x), cosine = cs_trig_cos##f(x), sum = sine + cosine,                   \
      gap = sine - cosine;                                                                         \
    T in_phase = n ? gap : sum, behind = n ? -sum : gap;                                           \
    T wave = second ? fma(1 + p, behind, q * in_phase) : fma(1 + p, in_phase, -q * behind);        \
    return x == INFINITY ? 0 : wave * sqrt(one_over_pi) / sqrt(x);                                 \
  }                                                                                                \
  /* Order 0 or 1, for x >= 0. */                                                                  \
  CS_FUNCTION T cs_bessel_low##f(bool second, int n, T x) {                                        \
    if (x < (second && !n ? 0.625f : 1))                                                           \
      return cs_bessel_near##f(second, n, x);                                                      \
    return x < 16 ? cs_bessel_middle##f(second, n, x) : cs_bessel_far##f(second, n, x);            \
  }                                                                                                \
  CS_FUNCTION T cs_bessel_upward##f(bool second, int n, T x) {                                     \
    T value = cs_bessel_low##f(second, n > 0, x),                                                  \
      before = n > 1 ? cs_bessel_low##f(second, 0, x) : 0;                                         \
    for (int k = 1; k < n && !isinf(value); k++) {                                                 \
      T next = fma(2 * (T)k / x, value, -before);                                                  \
      before = value, value = next;                                                                \
    }                                                                                              \
    return value;                                                                                  \
  }                                                                                                \
  /* Where x < n the recurrence for J is stable only downwards. It gives the ratios of neighbours, \
   * down to an order that upward steps reach safely. */                                           \
  CS_FUNCTION T cs_bessel_downward##f(int n, T x) {                                                \
    T ratio = 0, product = 1;                                                                      \
    for (long k = n + terms + (long)sqrt(terms * (T)n); k > (int)x; k--) {                         \
      ratio = x / fma(-x, ratio, 2 * (T)k);                                                        \
      product *= k <= n ? ratio : 1;                                                               \
    }                                                                                              \
    return product * cs_bessel_upward##f(false, (int)x, x);                                        \
  }                                                                                                \
  CS_FUNCTION T cs_bessel_jn##f(uint order, T x) {                                                 \
    int n = (int)order;                                                                            \
    if (n < 0)                                                                                     \
      return NAN;                                                                                  \
    T value = n > 1 && fabs(x) < n ? cs_bessel_downward##f(n, fabs(x))                             \
                                   : cs_bessel_upward##f(false, n, fabs(x));                       \
    return n & 1 && signbit(x) ? -value : value;                                                   \
  }                                                                                                \
  CS_FUNCTION T cs_bessel_yn##f(uint order, T x) {                                                 \
    int n = (int)order;                                                                            \
    return n < 0 || x < 0 ? NAN : x == 0 ? -INFINITY : cs_bessel_upward##f(true, n, x);            \
  }                                                                                                \
  /* I0 or I1, for x >= 0. */                                                                      \
  CS_FUNCTION T cs_bessel_modified##f(int n, T x) {                                                \
    T sum = 1;                                                                                     \
    if (x < terms / 2 + 1) {                                                                       \
      for (int k = terms; k > 0; k--)                                                              \
        sum = fma(x / (4 * k * (k + n)) * sum, x, (T)1);                                           \
      return n ? x / 2 * sum : sum;                                                                \
    }                                                                                              \
    for (int k = terms; k > 0; k--)                                                                \
      sum = fma(-cs_bessel_ratio##f(n, k, x), sum, (T)1);                                          \
    x = cs_exp_limit##f(x, sizeof x == 4 ? 100 : 750);                                             \
    return cs_exp_split##f(x, 0, -8) * (sum * sqrt(one_over_pi / (2 * x))) * 256;                  \
  }                                                                                                \
  CS_FUNCTION T cs_bessel_i0##f(T x) { return cs_bessel_modified##f(0, fabs(x)); }                 \
  CS_FUNCTION T cs_bessel_i1##f(T x) { return copysign(cs_bessel_modified##f(1, fabs(x)), x); }

CS_BESSEL_FUNCTIONS(float, f, 18, 0.31830987f, -0.11593152f)
#if CS_FP64
CS_BESSEL_FUNCTIONS(double, , 38, 0.3183098861837907, -0.11593151565841244)
#endif

#endif
