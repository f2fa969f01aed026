// Seeded inputs, and the comparison of bits, that the math tests share.
#ifndef TESTS_MATH_INPUTS_CUH
#define TESTS_MATH_INPUTS_CUH

#include "../support/check.cuh"

#include <cstdlib>
#include <cstring>
#include <limits>

typedef unsigned long long Bits;

template <class To, class From> __host__ __device__ To reinterpret(From from) {
  static_assert(sizeof(To) <= sizeof(From), "there must be enough bits");
  To to;
  memcpy((void *)&to, &from, sizeof to);
  return to;
}

static inline Bits random_bits() {
  static Bits state;
  Bits x = state += 0x9e3779b97f4a7c15u;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
  x = (x ^ x >> 27) * 0x94d049bb133111ebu;
  return x ^ x >> 31;
}

static inline double uniform(double low, double high) {
  return low + (high - low) * std::ldexp(double(random_bits() >> 11), -53);
}

constexpr int SPECIALS = 24;

// Twelve edge cases, with each sign.
template <class T> T special(int i) {
  typedef std::numeric_limits<T> limits;
  const T values[SPECIALS / 2] = {0,
                                  1,
                                  2,
                                  3,
                                  0.5,
                                  2.5,
                                  limits::infinity(),
                                  limits::quiet_NaN(),
                                  limits::max(),
                                  limits::min(),
                                  limits::denorm_min(),
                                  1 - limits::epsilon() / 2};
  T value = values[i % SPECIALS / 2];
  return i % 2 ? -value : value;
}

// The first argument, if there is one, asks for a longer run that prints its figures.
static inline int input_count(int argc, char **argv, int usual) {
  return argc > 1 ? int(strtol(argv[1], nullptr, 10)) : usual;
}

#endif
