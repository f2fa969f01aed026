/* Tensor-core operations on a device without them. Each lane posts its fragments, the warp takes a
 * step, and each lane works out its own results from the posts.
 *
 * In PTX's layouts a quad of neighbouring lanes holds a row of A or a column of B, and a word holds
 * neighbours along k. So a result is a sum over pairs of quads, whatever the type. */
#ifndef CUDASHIM_MATRIX_CL
#define CUDASHIM_MATRIX_CL
#include <cudashim/index.cl>
#include <cudashim/native.cl>
#include <cudashim/real.cl>

/* CS_POSTED is operand `word` of lane `from`. NVIDIA's older cards shuffle it, and need no step. */
#define CS_POSTS local cs_uint *posts, uint lane, ulong cs_local_shift
#if CS_NATIVE_WARPS
#define CS_MATRIX_STEP CS_LOCK_STEP
#define CS_WARP_POSTS 0, cs_index_rank() & 31, cs_local_shift
#define cs_matrix_post(word, value)
CS_FUNCTION uint cs_matrix_shuffle(uint word, uint from) {
  __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(word) : "r"(from));
  return word;
}
#define CS_POSTED(word, from) cs_matrix_shuffle(in[word], from)
#define CS_QUAD(word, quad)                                                                        \
  (uint4)(CS_POSTED(word, 4 * (quad)), CS_POSTED(word, 4 * (quad) + 1),                            \
          CS_POSTED(word, 4 * (quad) + 2), CS_POSTED(word, 4 * (quad) + 3))
#else
#define CS_MATRIX_STEP CS_SYNCWARP
#if CS_WIDE
#define CS_OWN_POSTS ((local cs_uint *)(ulong)cs_posts)
#else
#define CS_OWN_POSTS ((local cs_uint *)cs_posts + cs_index_rank() / 32 * 32 * cs_posted_words)
#endif
#define CS_WARP_POSTS CS_OWN_POSTS, cs_index_rank() & 31, cs_local_shift
#define cs_matrix_post(word, value) CS_OWN_POSTS[32 * (word) + (cs_index_rank() & 31)] = value
#define CS_POSTED(word, from) posts[32 * (word) + (from)]
#define CS_QUAD(word, quad) ((local cs_uint4 *)posts)[8 * (word) + (quad)]
#endif

/* A product's operands are A, as `depth` times `rows` words; B, as `depth` words; and C. This is
 * the pair of quads at `k` for result `i`. */
#define CS_QUADS(i, k)                                                                             \
  CS_QUAD((k) * rows + (i) / 2, lane / 4), CS_QUAD(depth *rows + (k), lane % 4 * 2 + (i) % 2)

/* A tiled product has hundreds of these, and a driver takes minutes to build them inline. */
#define CS_PRODUCT static __attribute__((noinline)) void

/* The low byte of an integer's format is its width. */
enum { CS_F16, CS_BF16, CS_TF32 };
enum { CS_B1 = 1, CS_U4 = 4, CS_U8 = 8, CS_SIGNED = 256 };
enum { CS_S4 = CS_U4 | CS_SIGNED, CS_S8 = CS_U8 | CS_SIGNED };
enum { CS_WRAP, CS_SATURATE, CS_AND, CS_XOR };

CS_FUNCTION float8 cs_matrix_widen(uint format, uint4 words) {
  if (format == CS_F16)
    return vload_half8(0, (const half *)&words);
  return as_float8(format == CS_BF16 ? (uint8)(words << 16, words & 0xffff0000)
                                     : (uint8)(words & 0xffffe000, (uint4)0));
}

CS_FUNCTION float cs_matrix_dot(uint format, uint4 a, uint4 b) {
  float8 products = cs_matrix_widen(format, a) * cs_matrix_widen(format, b);
  float4 sums = products.lo + products.hi;
  return sums.x + sums.y + (sums.z + sums.w);
}

CS_FUNCTION uint cs_matrix_narrow(float low, float high) {
  uint word;
  vstore_half2((float2)(low, high), 0, (half *)&word);
  return word;
}

CS_FUNCTION float cs_matrix_half(uint word, uint which) {
  return vload_half(which, (const half *)&word);
}

/* With `halves`, C and D are pairs of halves. */
CS_PRODUCT cs_matrix_reals(CS_POSTS, uint *out, const uint *in, uint rows, uint depth, uint format,
                           bool halves) {
  const uint *c = in + depth * (rows + 1);
  float sums[4];
  for (uint i = 0; i < 2 * rows; i++) {
    sums[i] = halves ? cs_matrix_half(c[i / 2], i % 2) : as_float(c[i]);
    for (uint k = 0; k < depth; k++)
      sums[i] += cs_matrix_dot(format, CS_QUADS(i, k));
  }
  for (uint i = 0; i < (halves ? rows : 2 * rows); i++)
    out[i] = halves ? cs_matrix_narrow(sums[2 * i], sums[2 * i + 1]) : as_uint(sums[i]);
}

CS_FUNCTION int4 cs_matrix_field(uint format, uint4 words, uint shift) {
  uint bits = format & 255;
  words <<= 32 - bits - shift;
  return format & CS_SIGNED ? as_int4(words) >> (32 - bits) : as_int4(words >> (32 - bits));
}

CS_FUNCTION int cs_matrix_count(uint a_format, uint b_format, uint mode, uint4 a, uint4 b) {
  int4 sums = 0;
  if (a_format == CS_B1)
    sums = as_int4(popcount(mode == CS_AND ? a & b : a ^ b));
  else
    for (uint shift = 0; shift < 32; shift += a_format & 255)
      sums += cs_matrix_field(a_format, a, shift) * cs_matrix_field(b_format, b, shift);
  return sums.x + sums.y + sums.z + sums.w;
}

CS_PRODUCT cs_matrix_integers(CS_POSTS, uint *out, const uint *in, uint rows, uint depth,
                              uint a_format, uint b_format, uint mode) {
  for (uint i = 0; i < 2 * rows; i++) {
    int sum = 0;
    for (uint k = 0; k < depth; k++)
      sum += cs_matrix_count(a_format, b_format, mode, CS_QUADS(i, k));
    uint c = in[depth * (rows + 1) + i];
    out[i] = mode == CS_SATURATE ? (uint)add_sat((int)c, sum) : c + (uint)sum;
  }
}

/* m8n8k4. A double is two words, the low one first. */
#if CS_FP64
#define CS_MATRIX_FMA(a, b, c) as_ulong(fma(as_double(a), as_double(b), as_double(c)))
#else
#define CS_MATRIX_FMA(a, b, c)                                                                     \
  cs_real_to_double(cs_real_fma(cs_real_of_double(a), cs_real_of_double(b), cs_real_of_double(c)), \
                    CS_rn)
#endif
CS_PRODUCT cs_matrix_doubles(CS_POSTS, uint *out, const uint *in) {
  ulong4 a = upsample(CS_QUAD(1, lane / 4), CS_QUAD(0, lane / 4));
  for (uint i = 0; i < 2; i++) {
    uint column = lane % 4 * 2 + i;
    ulong4 b = upsample(CS_QUAD(3, column), CS_QUAD(2, column));
    ulong d = upsample(in[5 + 2 * i], in[4 + 2 * i]);
    d = CS_MATRIX_FMA(a.y, b.y, CS_MATRIX_FMA(a.x, b.x, d));
    d = CS_MATRIX_FMA(a.w, b.w, CS_MATRIX_FMA(a.z, b.z, d));
    out[2 * i] = (uint)d, out[2 * i + 1] = d >> 32;
  }
}

/* Volta's m8n8k4 is four products, each in a quad and the quad 16 lanes on. This is the lane that
 * holds row or column `index` of one. */
CS_FUNCTION uint cs_matrix_holder(uint lane, uint index) {
  return (lane & 12) + index % 4 + index / 4 * 16;
}

/* Element `k` of row `index` of A, or of that column of B. `along` is whether a lane holds it all.
 */
#define CS_VOLTA(first, along, index, k)                                                           \
  ((along) ? cs_matrix_half(CS_POSTED((first) + (k) / 2, cs_matrix_holder(lane, index)), (k) % 2)  \
           : cs_matrix_half(CS_POSTED((first) + (index) % 4 / 2,                                   \
                                      cs_matrix_holder(lane, (index) / 4 * 4 + (k))),              \
                            (index) % 2))

/* Sums that are halves lie otherwise than floats, so such a C is posted too. */
CS_PRODUCT cs_matrix_volta(CS_POSTS, uint *out, const uint *in, bool a_by_rows, bool b_by_columns,
                           bool d_halves, bool c_halves) {
  float sums[8];
  for (uint i = 0; i < 8; i++) {
    uint row = lane / 16 * 4 + (d_halves ? lane % 4 : (lane & 1) + (i & 2));
    uint column = d_halves ? i : (i & 5) + (lane & 2);
    sums[i] = c_halves ? cs_matrix_half(CS_POSTED(4 + column / 2, cs_matrix_holder(lane, row)),
                                        column % 2)
                       : as_float(in[4 + i]);
    for (uint k = 0; k < 4; k++)
      sums[i] += CS_VOLTA(0, a_by_rows, row, k) * CS_VOLTA(2, b_by_columns, column, k);
  }
  for (uint i = 0; i < (d_halves ? 4 : 8); i++)
    out[i] = d_halves ? cs_matrix_narrow(sums[2 * i], sums[2 * i + 1]) : as_uint(sums[i]);
}

/* For ldmatrix and stmatrix: a row of matrix `i`, and half `h` of a lane's word if it is
 * transposed.
 */
#define CS_MATRIX_ROW(type, i, row) CS_SHARED(type, CS_POSTED(0, 8 * (i) + (row)))
#define CS_ACROSS(i, h) CS_MATRIX_ROW(cs_ushort, i, lane % 4 * 2 + (h))[lane / 4]

CS_FUNCTION void cs_matrix_load(CS_POSTS, uint *out, const uint *in, uint count, bool transposed) {
  for (uint i = 0; i < count; i++)
    out[i] = transposed ? upsample(CS_ACROSS(i, 1), CS_ACROSS(i, 0))
                        : CS_MATRIX_ROW(cs_uint, i, lane / 4)[lane % 4];
}

CS_FUNCTION void cs_matrix_store(CS_POSTS, uint *out, const uint *in, uint count, bool transposed) {
  for (uint i = 0; i < count; i++)
    if (transposed) {
      CS_ACROSS(i, 0) = (ushort)in[1 + i];
      CS_ACROSS(i, 1) = (ushort)(in[1 + i] >> 16);
    } else {
      CS_MATRIX_ROW(cs_uint, i, lane / 4)[lane % 4] = in[1 + i];
    }
}

CS_FUNCTION void cs_matrix_transpose(CS_POSTS, uint *out, const uint *in) {
  uint from = lane % 4 * 8 + lane / 8, shift = lane / 4 % 2 * 16;
  out[0] =
      upsample((ushort)(CS_POSTED(0, from + 4) >> shift), (ushort)(CS_POSTED(0, from) >> shift));
}

/* Where ldmatrix was only offered, plain loads have given the same words. */
CS_FUNCTION void cs_matrix_loaded(ulong unused, uint *out, const uint *in, uint count,
                                  bool transposed) {
  for (uint i = 0; i < count; i++)
    out[i] = in[1 + i];
}

#endif
