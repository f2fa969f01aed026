/* How mma.h lays a fragment out over a warp's lanes, and the products of its tiles.
 *
 * NVIDIA calls the layout unspecified, but programs depend on it, so this is that of compute
 * capability 8.0. A fragment is a row of the operands of PTX's mma.m16n8. An 8 by 32 product is
 * done transposed, so there B plays that instruction's A. */
#ifndef CUDASHIM_FRAGMENTS_H
#define CUDASHIM_FRAGMENTS_H
#pragma GCC system_header

#define __CUDASHIM_WMMA __device__ inline __attribute__((always_inline, nodebug))

typedef unsigned __cudashim_words __attribute__((ext_vector_type(4)));
/* Keeps one lane's accesses in order with another's. */
__CUDASHIM_HELPER void __cs_matrix_step(void);
/* Gives `words`, which ldmatrix would also give for this lane's `row`. */
__CUDASHIM_HELPER __cudashim_words __cs_matrix_offer(const void *row, unsigned count,
                                                     unsigned transposed, __cudashim_words words);

namespace nvcuda {
namespace wmma {
namespace __detail {

typedef unsigned __attribute__((may_alias)) word;

/* A or B, with `Outer` rows or columns of K elements. `Tall` is whether it plays the instruction's
 * A. A quad of lanes holds one row or column, and each word holds neighbours along k. */
template <int Outer, int K, int Bits, bool Tall> struct operand {
  enum { per_word = 32 / Bits, depth = K / per_word / 4, words = Outer / 8 * depth };

  static __CUDASHIM_WMMA unsigned outer_of(unsigned w) {
    return Tall ? w / (2 * depth) * 16 + w % 2 * 8 : w / depth * 8;
  }
  static __CUDASHIM_WMMA unsigned k_of(unsigned w) {
    return (Tall ? w / 2 : w) % depth * 4 * per_word;
  }

  static __CUDASHIM_WMMA const char *at(const void *p, unsigned stride, unsigned line,
                                        unsigned place) {
    return (const char *)p + (size_t)line * (stride * Bits / 8) + place * Bits / 8;
  }

  static __CUDASHIM_WMMA unsigned fetch(const void *p, unsigned stride, bool along_k, unsigned w) {
    unsigned outer = outer_of(w) + __cs_lane() / 4, k = k_of(w) + __cs_lane() % 4 * per_word;
    if (along_k || Bits == 32)
      return *(const word *)(along_k ? at(p, stride, outer, k) : at(p, stride, k, outer));
    unsigned all = 0;
#pragma unroll
    for (int i = 0; i < per_word; i++) {
      const char *element = at(p, stride, k + i, outer);
      all |= (Bits == 16 ? *(const unsigned short *)element : (unsigned char)*element + 0u)
             << i * Bits;
    }
    return all;
  }

  static __CUDASHIM_WMMA void load(word *to, const void *p, unsigned stride, bool along_k) {
    const unsigned count = words < 4 ? words : 4;
#pragma unroll
    for (unsigned first = 0; first < words; first += count) {
      __cudashim_words some = 0;
#pragma unroll
      for (unsigned i = 0; i < count; i++)
        some[i] = fetch(p, stride, along_k, first + i);
      unsigned w = first + __cs_lane() / 8 % count, line = __cs_lane() % 8;
      if (along_k)
        some = __cs_matrix_offer(at(p, stride, outer_of(w) + line, k_of(w)), count, false, some);
      else if (Bits == 16)
        some = __cs_matrix_offer(at(p, stride, k_of(w) + line, outer_of(w)), count, true, some);
#pragma unroll
      for (unsigned i = 0; i < count; i++)
        to[first + i] = some[i];
    }
  }
};

/* Copies a lane's part of an accumulator to memory or from it. It holds pairs of neighbours. */
template <int M, int N, bool Stores, class T>
__CUDASHIM_WMMA void move_sums(T *own, T *p, unsigned stride, bool by_rows) {
  struct __attribute__((aligned(2 * sizeof(T)), may_alias)) pair {
    T of[2];
  };
  const bool together = by_rows != (M < N);
#pragma unroll
  for (int i = 0; i < M * N / 32; i += 2) {
    unsigned across = (M == N ? i / 2 % 2 : i / 2) * 8 + __cs_lane() / 4;
    unsigned along = (M == N ? i / 4 * 8 : 0) + __cs_lane() % 4 * 2;
    T *first = together ? p + (size_t)across * stride + along : p + (size_t)along * stride + across;
    if (together && Stores)
      *(pair *)first = *(pair *)&own[i];
    else if (together)
      *(pair *)&own[i] = *(pair *)first;
    else if (Stores)
      first[0] = own[i], first[stride] = own[i + 1];
    else
      own[i] = first[0], own[i + 1] = first[stride];
  }
}

/* One instruction each: c += a * b, by how many words those have. */
#define __CUDASHIM_MMA(form, vectors, sums, ...)                                                   \
  asm volatile("mma.sync.aligned." form " " vectors ";" : sums : __VA_ARGS__)
#define __CUDASHIM_TWO_SUMS "+r"(c[0]), "+r"(c[1])
#define __CUDASHIM_FOUR_SUMS "+r"(c[0]), "+r"(c[1]), "+r"(c[2]), "+r"(c[3])
#define __CUDASHIM_FULL_OPERANDS "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1])
#define __CUDASHIM_MMA_442(form)                                                                   \
  __CUDASHIM_MMA(form, "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3}",                     \
                 __CUDASHIM_FOUR_SUMS, __CUDASHIM_FULL_OPERANDS)
#define __CUDASHIM_MMA_242(form)                                                                   \
  __CUDASHIM_MMA(form, "{%0,%1}, {%2,%3,%4,%5}, {%6,%7}, {%0,%1}", __CUDASHIM_TWO_SUMS,            \
                 __CUDASHIM_FULL_OPERANDS)
#define __CUDASHIM_MMA_421(form)                                                                   \
  __CUDASHIM_MMA(form, "{%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3}", __CUDASHIM_FOUR_SUMS,        \
                 "r"(a[0]), "r"(a[1]), "r"(b[0]))
#define __CUDASHIM_MMA_211(form)                                                                   \
  __CUDASHIM_MMA(form, "{%0,%1}, {%2}, {%3}, {%0,%1}", __CUDASHIM_TWO_SUMS, "r"(a[0]), "r"(b[0]))

/* `variant` asks for saturation, or for bits to be joined by AND. */
template <class Element, class Sum> struct tile;
#define __CUDASHIM_TILE(Element, Sum, mma, plain, varied)                                          \
  template <> struct tile<Element, Sum> {                                                          \
    static __CUDASHIM_WMMA void add(word *c, const word *a, const word *b, bool variant) {         \
      if (variant) /* NOLINT(bugprone-branch-clone): reals have one form. */                       \
        mma(varied);                                                                               \
      else                                                                                         \
        mma(plain);                                                                                \
    }                                                                                              \
  };
#define __CUDASHIM_REAL_TILE(Element, Sum, mma, form) __CUDASHIM_TILE(Element, Sum, mma, form, form)
#define __CUDASHIM_INTEGER_TILE(Element, mma, shape, type)                                         \
  __CUDASHIM_TILE(Element, int, mma, shape ".row.col.s32." type "." type ".s32",                   \
                  shape ".row.col.satfinite.s32." type "." type ".s32")
__CUDASHIM_REAL_TILE(__half, __half, __CUDASHIM_MMA_242, "m16n8k16.row.col.f16.f16.f16.f16")
__CUDASHIM_REAL_TILE(__half, float, __CUDASHIM_MMA_442, "m16n8k16.row.col.f32.f16.f16.f32")
__CUDASHIM_REAL_TILE(__nv_bfloat16, float, __CUDASHIM_MMA_442, "m16n8k16.row.col.f32.bf16.bf16.f32")
__CUDASHIM_REAL_TILE(precision::tf32, float, __CUDASHIM_MMA_442,
                     "m16n8k8.row.col.f32.tf32.tf32.f32")
__CUDASHIM_INTEGER_TILE(signed char, __CUDASHIM_MMA_421, "m16n8k16", "s8")
__CUDASHIM_INTEGER_TILE(unsigned char, __CUDASHIM_MMA_421, "m16n8k16", "u8")
__CUDASHIM_INTEGER_TILE(experimental::precision::s4, __CUDASHIM_MMA_211, "m8n8k32", "s4")
__CUDASHIM_INTEGER_TILE(experimental::precision::u4, __CUDASHIM_MMA_211, "m8n8k32", "u4")
__CUDASHIM_TILE(experimental::precision::b1, int, __CUDASHIM_MMA_211,
                "m8n8k128.row.col.s32.b1.b1.s32.xor.popc",
                "m8n8k128.row.col.s32.b1.b1.s32.and.popc")

/* c += a * b, for whole fragments. `Depth` is that of `operand`. */
template <int M, int N, int Depth, class Element, class Sum>
__CUDASHIM_WMMA void multiply(Sum *sums, const void *a, const void *b, bool variant) {
  const word *tall = (const word *)(M < N ? b : a), *thin = (const word *)(M < N ? a : b);
#pragma unroll
  for (int i = 0; i < (M * N > 64 ? 2 : 1); i++)
    tile<Element, Sum>::add((word *)(sums + 4 * i), tall + (M == N ? 0 : 2 * Depth * i),
                            thin + (M == N ? Depth * i : 0), variant);
}

} // namespace __detail
} // namespace wmma
} // namespace nvcuda

#endif
