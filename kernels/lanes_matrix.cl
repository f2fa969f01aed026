/* The common operations of matrix.cl on the wide route, where a word of a fragment is one vector
 * and nothing needs posting. The others run there lane by lane. Fragments are too large for
 * registers, so these take pointers to them. */
#ifndef CUDASHIM_LANES_MATRIX_CL
#define CUDASHIM_LANES_MATRIX_CL
#include <cudashim/lanes_math.cl>
#include <cudashim/lanes_memory.cl>
#include <cudashim/matrix.cl>

#define CS_FRAGMENTS ulong cs_local_shift, uint mask, uintW *const *out, uintW *const *in
#define CS_FOR(i, count) _Pragma("unroll") for (uint i = 0; i < (count); i++)

/* Eight of the elements that a quad holds. Those of a narrow type come in several parts. */
CS_INLINE float8 cs_lanes_terms_float(uint format, uint4 words, uint part) {
#ifdef __F16C__
  if (format == CS_F16)
    return __builtin_astype(__builtin_ia32_vcvtph2ps256(CS_X86(short, 16, words)), float8);
#endif
  return cs_matrix_widen(format, words);
}
CS_INLINE int8 cs_lanes_terms_int(uint format, uint4 words, uint part) {
  uint shift = part * (format & 255);
  if (format == CS_B1)
    return (int8)(as_int4(words), (int4)0);
  return (int8)(cs_matrix_field(format, words, shift), cs_matrix_field(format, words, shift + 16));
}
#define cs_lanes_join_float(a, b) a *b
#define cs_lanes_join_int(a, b)                                                                    \
  (a_format != CS_B1 ? a * b : popcount(mode == CS_AND ? a & b : a ^ b))

/* Each half of a register sums four of the eight terms, for the four columns of a quad's lanes. So
 * no shuffle crosses between halves until the end. */
#define CS_TERMS(T, word, quad, format)                                                            \
  cs_lanes_terms_##T(format, ((const cs_uint4 *)in[word])[quad], term % parts)
#define CS_DEFINE_PRODUCT(T)                                                                       \
  CS_INLINE void cs_lanes_product_##T(T##W *sums, uintW *const *in, uint rows, uint depth,         \
                                      uint parts, uint a_format, uint b_format, uint mode) {       \
    T##8 columns[8][2][4];                                                                         \
    CS_FOR(term, depth *parts) CS_FOR(i, 2) {                                                      \
      T##8 *b = columns[term][i];                                                                  \
      CS_FOR(k, 4) b[k] = CS_TERMS(T, depth * rows + term / parts, 2 * k + i, b_format);           \
      CS_TRANSPOSE(T, b[0], b[1], b[2], b[3])                                                      \
    }                                                                                              \
    CS_ROLLED for (uint row = 0; row < rows; row++)                                                \
        CS_ROLLED for (uint pair = 0; pair < 4; pair++) {                                          \
      T##8 own[2][2] = {0};                                                                        \
      CS_FOR(term, depth *parts) CS_FOR(h, 2) {                                                    \
        T##8 a = CS_TERMS(T, term / parts * rows + row, 2 * pair + h, a_format);                   \
        T##8 each[] = {a.s00004444, a.s11115555, a.s22226666, a.s33337777};                        \
        CS_FOR(k, 4) CS_FOR(i, 2) own[h][i] += cs_lanes_join_##T(each[k], columns[term][i][k]);    \
      }                                                                                            \
      CS_FOR(i, 2)                                                                                 \
      ((T##8 *)(sums + 2 * row + i))[pair] =                                                       \
          (T##8)(own[0][i].lo, own[1][i].hi) + (T##8)(own[0][i].hi, own[1][i].lo);                 \
    }                                                                                              \
  }
CS_DEFINE_PRODUCT(float)
CS_DEFINE_PRODUCT(int)

CS_INLINE void cs_lanes_reals(CS_FRAGMENTS, uint rows, uint depth, uint format, bool halves) {
  uintW *const *c = in + depth * (rows + 1);
  floatW sums[4];
  cs_lanes_product_float(sums, in, rows, depth, 1, format, format, 0);
  CS_FOR(i, halves ? rows : 2 * rows)
  *out[i] = halves
                ? cs_lanes_half_narrow(sums[2 * i] + cs_lanes_half_widen(*c[i])) |
                      cs_lanes_half_narrow(sums[2 * i + 1] + cs_lanes_half_widen(*c[i] >> 16)) << 16
                : CS_AS(uint, sums[i] + CS_AS(float, *c[i]));
}

CS_INLINE void cs_lanes_integers(CS_FRAGMENTS, uint rows, uint depth, uint a_format, uint b_format,
                                 uint mode) {
  intW sums[4];
  cs_lanes_product_int(sums, in, rows, depth, a_format == CS_B1 ? 1 : 16 / (a_format & 255),
                       a_format, b_format, mode);
  CS_FOR(i, 2 * rows) {
    uintW sum = CS_AS(uint, sums[i]), c = *in[depth * (rows + 1) + i], d = c + sum;
    intW overflows = CS_AS(int, (d ^ c) & (d ^ sum)) < 0;
    *out[i] = mode != CS_SATURATE ? d : overflows ? (c >> 31) + INT_MAX : d;
  }
}

#if CS_FP64
/* m8n8k4. A double is two words, the low one first. */
CS_INLINE void cs_lanes_doubles(CS_FRAGMENTS) {
  CS_UNALIGNED(quad, double4)
  double_stash parts[4];
  CS_FOR(i, 4)
  parts[i].all = CS_AS(double, CS_TO(ulong, *in[2 * i + 1]) << 32 | CS_TO(ulong, *in[2 * i]));
  const double *a = parts[0].lane, *b = parts[1].lane;
  CS_FOR(i, 2) {
    CS_FOR(k, 4) {
      double4 column =
          (double4)(b[4 * i + k], b[8 + 4 * i + k], b[16 + 4 * i + k], b[24 + 4 * i + k]);
      CS_FOR(row, 8) {
        quad *sums = (quad *)parts[2 + i].lane + row;
        *sums = fma((double4)a[4 * row + k], column, *sums);
      }
    }
    ulongW bits = CS_AS(ulong, parts[2 + i].all);
    *out[2 * i] = CS_TO(uint, bits), *out[2 * i + 1] = CS_TO(uint, bits >> 32);
  }
}
#endif

#define CS_COLUMN(n) n, n + 8, n + 16, n + 24, n + 32, n + 40, n + 48, n + 56

/* The instruction is for whole warps, and an idle lane's address may be anything. */
CS_INLINE void cs_lanes_load(CS_FRAGMENTS, bool shared, uint count, bool transposed) {
  typedef ushort halves __attribute__((ext_vector_type(64)));
  CS_UNALIGNED(line, uint4)
  const uintW *addresses = in[0];
  CS_ROLLED for (uint i = 0; i < count && mask == CS_EVERY_LANE; i++) {
    uintW *to = out[i];
    CS_FOR(row, 8)((line *)to)[row] =
        *(global line *)(shared ? (ulong)CS_SHARED(line, ((const cs_uint *)addresses)[8 * i + row])
                                : ((const cs_ulong *)addresses)[8 * i + row]);
    if (transposed) {
      halves all = __builtin_astype(*to, halves);
      *to = CS_AS(uint, __builtin_shufflevector(all, all, CS_COLUMN(0), CS_COLUMN(1), CS_COLUMN(2),
                                                CS_COLUMN(3), CS_COLUMN(4), CS_COLUMN(5),
                                                CS_COLUMN(6), CS_COLUMN(7)));
    }
  }
}
#define cs_lanes_load_shared(shift, mask, out, in, ...)                                            \
  cs_lanes_load(shift, mask, out, in, true, __VA_ARGS__)
#define cs_lanes_load_any(shift, mask, out, in, ...)                                               \
  cs_lanes_load(shift, mask, out, in, false, __VA_ARGS__)

#endif
