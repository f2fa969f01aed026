/* nvcuda::wmma: products of small matrices by a whole warp. */
#ifndef __CUDA_MMA_H__
#define __CUDA_MMA_H__
#pragma GCC system_header

#if defined(__cplusplus) && defined(__CUDACC__)
#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace nvcuda {
namespace wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
} // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental

} // namespace wmma
} // namespace nvcuda

#include <cudashim/fragments.h>

namespace nvcuda {
namespace wmma {
namespace __detail {

/* How elements are stored, and what a pointer to them points to. */
template <class Stored, int Bits = 8 * sizeof(Stored)> struct stored_as {
  typedef Stored type;
  typedef Stored memory;
  enum { bits = Bits };
};
template <class Stored, int Bits> struct packed_in : stored_as<Stored, Bits> {
  typedef void memory;
};
template <class T> struct storage : stored_as<T> {};
template <> struct storage<precision::tf32> : stored_as<float> {};
template <> struct storage<experimental::precision::u4> : packed_in<unsigned, 4> {};
template <> struct storage<experimental::precision::s4> : packed_in<int, 4> {};
template <> struct storage<experimental::precision::b1> : packed_in<unsigned, 1> {};

constexpr bool has_shape(int m, int n, int k, int bits) {
  return bits == 8 || bits == 16 ? k == 16 && m * n == 256 && m >= 8 && n >= 8
         : bits == 32            ? m == 16 && n == 16 && k == 8
                                 : m == 8 && n == 8 && k * bits == (bits == 64 ? 256 : 128);
}

template <class T, int Count> struct __attribute__((aligned(8))) elements {
  typedef T element_type;
  typedef typename storage<T>::type storage_element_type;
  enum {
    num_elements = Count,
    num_storage_elements = Count * storage<T>::bits / (8 * sizeof(storage_element_type))
  };
  storage_element_type x[num_storage_elements];
};

/* A program may have turned the implicit conversions off. */
__CUDASHIM_WMMA void convert(float &to, float from) { to = from; }
__CUDASHIM_WMMA void convert(float &to, __half from) { to = __half2float(from); }
__CUDASHIM_WMMA void convert(__half &to, float from) { to = __float2half(from); }

__CUDASHIM_WMMA float finite(float x, float largest) {
  return x != x ? 0 : __builtin_fminf(__builtin_fmaxf(x, -largest), largest);
}

} // namespace __detail

/* A lane has 16 halves of A or B whatever the shape. Those beyond its share repeat it. */
template <class Use, int M, int N, int K, class T, class Layout = void>
class fragment : public __detail::elements<
                     T, __is_same(T, __half) ? 16 : (__is_same(Use, matrix_a) ? M : N) * K / 32> {
  static_assert(__detail::has_shape(M, N, K, __detail::storage<T>::bits),
                "no fragment of this type has this shape");
  static_assert(__detail::storage<T>::bits >= 8 ||
                    __is_same(Use, matrix_a) == __is_same(Layout, row_major),
                "below 8 bits, A must be row_major and B col_major");
};

template <int M, int N, int K, class T>
class fragment<accumulator, M, N, K, T, void> : public __detail::elements<T, M * N / 32> {};

template <class Use, int M, int N, int K, class T, class Layout>
__CUDASHIM_WMMA void fill_fragment(fragment<Use, M, N, K, T, Layout> &to,
                                   const typename __detail::storage<T>::type &value) {
  const int bits = __detail::storage<T>::bits;
  typename __detail::storage<T>::type stored = value;
  if constexpr (bits < 8)
    stored = (value & ((1u << bits) - 1)) * (~0u / ((1u << bits) - 1));
#pragma unroll
  for (int i = 0; i < to.num_storage_elements; i++)
    to.x[i] = stored;
}

template <class Use, int M, int N, int K, class T, class Layout>
__CUDASHIM_WMMA void load_matrix_sync(fragment<Use, M, N, K, T, Layout> &to,
                                      const typename __detail::storage<T>::memory *from,
                                      unsigned stride) {
  static_assert(!__is_same(Use, accumulator), "an accumulator's load needs a layout_t");
  const bool is_a = __is_same(Use, matrix_a), along_k = is_a == __is_same(Layout, row_major);
  __cs_matrix_step();
  if constexpr (__is_same(T, double)) {
    size_t outer = __cs_lane() / 4, k = __cs_lane() % 4;
    to.x[0] = from[along_k ? outer * stride + k : k * stride + outer];
  } else {
    typedef __detail::operand<is_a ? M : N, K, __detail::storage<T>::bits, is_a != (M < N)> shape;
    __detail::word *words = (__detail::word *)to.x;
    shape::load(words, from, stride, along_k);
#pragma unroll
    for (int i = shape::words; i < sizeof to.x / 4; i++)
      words[i] = words[i % shape::words];
  }
  __cs_matrix_step();
}

template <int M, int N, int K, class T>
__CUDASHIM_WMMA void load_matrix_sync(fragment<accumulator, M, N, K, T> &to,
                                      const typename __detail::storage<T>::type *from,
                                      unsigned stride, layout_t layout) {
  __cs_matrix_step();
  __detail::move_sums<M, N, false>(to.x, const_cast<T *>(from), stride, layout == mem_row_major);
  __cs_matrix_step();
}

template <int M, int N, int K, class T>
__CUDASHIM_WMMA void store_matrix_sync(typename __detail::storage<T>::type *to,
                                       const fragment<accumulator, M, N, K, T> &from,
                                       unsigned stride, layout_t layout) {
  __syncwarp();
  __detail::move_sums<M, N, true>(const_cast<T *>(from.x), to, stride, layout == mem_row_major);
  __syncwarp();
}

/* `saturate` keeps an integer within its range, and makes a real finite. */
template <int M, int N, int K, class T, class LayoutA, class LayoutB, class D, class C>
__CUDASHIM_WMMA void mma_sync(fragment<accumulator, M, N, K, D> &d,
                              const fragment<matrix_a, M, N, K, T, LayoutA> &a,
                              const fragment<matrix_b, M, N, K, T, LayoutB> &b,
                              const fragment<accumulator, M, N, K, C> &c, bool saturate = false) {
  if constexpr (__is_same(T, double)) {
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%4,%5};"
                 : "=d"(d.x[0]), "=d"(d.x[1])
                 : "d"(a.x[0]), "d"(b.x[0]), "d"(c.x[0]), "d"(c.x[1]));
  } else if constexpr (!__is_same(C, D)) {
    fragment<accumulator, M, N, K, float> sums;
#pragma unroll
    for (int i = 0; i < c.num_elements; i++)
      __detail::convert(sums.x[i], c.x[i]);
    mma_sync(sums, a, b, sums);
#pragma unroll
    for (int i = 0; i < c.num_elements; i++)
      __detail::convert(d.x[i], sums.x[i]);
  } else {
    d = c;
    __detail::multiply<M, N, K * __detail::storage<T>::bits / 128, T>(
        d.x, a.x, b.x, saturate && __is_same(D, int));
  }
#pragma unroll
  for (int i = 0; saturate && i < d.num_elements; i++)
    if constexpr (__is_same(D, float))
      d.x[i] = __detail::finite(d.x[i], __FLT_MAX__);
    else if constexpr (__is_same(D, __half))
      d.x[i] = __float2half(__detail::finite(__half2float(d.x[i]), 65504));
}

__CUDASHIM_WMMA void
bmma_sync(fragment<accumulator, 8, 8, 128, int> &d,
          const fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major> &a,
          const fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major> &b,
          const fragment<accumulator, 8, 8, 128, int> &c,
          experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
          experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  mma_sync(d, a, b, c, operation == experimental::bmmaBitOpAND);
}

__CUDASHIM_WMMA float __float_to_tf32(float x) {
  asm("cvt.rna.tf32.f32 %0, %1;" : "=f"(x) : "f"(x));
  return x;
}

} // namespace wmma
} // namespace nvcuda
#endif

#endif
