/* The arithmetic of a texture read; include/cudashim/device/sampling.h does its loads.
 *
 * It follows the GPU's fixed point: a normalised coordinate keeps 21 bits of fraction, and a
 * position between texels 8. What only rare formats need is kept out of line, since a kernel can
 * have dozens of reads. */
#ifndef CUDASHIM_TEXEL_CL
#define CUDASHIM_TEXEL_CL

#include <cudashim/half.cl>

#define CS_TEXEL_RARE static __attribute__((noinline))

/* As in texture_descriptor.h. */
enum {
  CS_TEXEL_BYTES = 7,
  CS_TEXEL_CHANNELS_SHIFT = 3,
  CS_TEXEL_SIGNED = 1 << 6,
  CS_TEXEL_HALF = 1 << 7,
  CS_TEXEL_UNIT = 1 << 8,
  CS_TEXEL_SRGB = 1 << 9,
  CS_TEXEL_LINEAR = 1 << 10,
  CS_TEXEL_NORMALIZED = 1 << 12
};
enum { CS_TEXEL_WRAP, CS_TEXEL_CLAMP, CS_TEXEL_MIRROR, CS_TEXEL_BORDER };

/* Rounds down, and stays within 2^30 of zero. NaN gives 0. */
CS_MATH int cs_texel_fixed(float x) {
#if CS_PTX
  return min(convert_int_sat_rtn(x), 1 << 30);
#else
  x = x > 0x1p30f ? 0x1p30f : x > -0x1p30f ? x : x == x ? -0x1p30f : 0;
  int whole = (int)x;
  return whole - ((float)whole > x);
#endif
}

/* Where a read starts along an axis, in 256ths of a texel. Without filtering it has no fraction. */
CS_MATH uint cs_texel_position(uint mode, uint address, uint size, float x) {
  int halves;
  if (mode & CS_TEXEL_NORMALIZED) {
    int fraction;
    if (address == CS_TEXEL_WRAP || address == CS_TEXEL_MIRROR) {
      fraction =
          cs_texel_fixed(fabs(x) < 0x1p30f ? fma(trunc(x * 0.5f), -0x1p22f, x * 0x1p21f) : 0);
      fraction &= address == CS_TEXEL_WRAP ? (1 << 21) - 1 : (1 << 22) - 1;
    } else {
      fraction = clamp(cs_texel_fixed(x * 0x1p21f), -(1 << 22), 1 << 22);
    }
    halves = (int)((long)fraction * (int)size >> 12);
  } else {
    halves = cs_texel_fixed(x * 512);
  }
  uint position = ((halves + 1) >> 1) - 128;
  /* Past a clamped edge, one texel takes all the weight, which changes how the others round. */
  if (address == CS_TEXEL_CLAMP && position >> 8 >= size - 1)
    position &= ~255;
  return mode & CS_TEXEL_LINEAR ? position : (halves >> 9) * 256;
}

/* The texel that an index stands for, or -1 for the border. */
CS_MATH uint cs_texel_index(uint address, uint size, uint index) {
  int last = size - 1, i = index;
  int before = address == CS_TEXEL_BORDER ? -1 : address == CS_TEXEL_WRAP ? last : 0;
  int mirrored = 2 * last + 1 - i;
  int after = address == CS_TEXEL_MIRROR  ? (mirrored < 0 ? 0 : mirrored)
              : address == CS_TEXEL_CLAMP ? last
              : address == CS_TEXEL_WRAP  ? 0
                                          : -1;
  return i < 0 ? before : i > last ? after : i;
}

/* One channel of the texel with these bytes, widened, or 0 if it has no such channel. */
CS_TEXEL_RARE uint cs_texel_bits(uint mode, ulong low, ulong high, uint channel) {
  uint bits = 8 * (mode & CS_TEXEL_BYTES), first = channel * bits;
  uint top = (uint)((first < 64 ? low : high) >> first % 64) << (32 - bits);
  if (channel >= (mode >> CS_TEXEL_CHANNELS_SHIFT & 7))
    return 0;
  return mode & CS_TEXEL_SIGNED ? (int)top >> (32 - bits) : top >> (32 - bits);
}

/* That channel as a float to filter. An integer is not yet scaled to its range. */
CS_TEXEL_RARE float cs_texel_value(uint mode, ulong low, ulong high, uint channel) {
  int bits = cs_texel_bits(mode, low, high, channel);
  if (mode & CS_TEXEL_HALF)
    return cs_half_widen(bits);
  if (!(mode & CS_TEXEL_UNIT))
    return as_float(bits);
  float x = bits;
  if (!(mode & CS_TEXEL_SRGB) || channel == 3 || bits == 255)
    return x;
  /* A fit to the sRGB curve, closer than the GPU's table is. */
  return bits < 11 ? x * 0.0773994f
                   : CS_POLY7(x, 0.2201287f, 0.034849886f, 0.0019359078f, 1.2223521e-05f,
                              -3.581886e-08f, 8.9368804e-11f, -1.00371256e-13f);
}

/* The GPU filters integers to 16 bits. Here and below, a product with a reciprocal in two parts is
 * a correctly rounded quotient. */
CS_MATH float cs_texel_sixteen(float x, float scale) {
  float whole = (float)(int)fma(x, scale, 0.5f);
  return fma(whole, 0x1.0001p-16f, whole * 0x1.0001p-48f);
}

/* An unsigned byte, or a weighted sum of them, as a fraction of 255. */
CS_MATH float cs_texel_unit(float x) { return cs_texel_sixteen(x, 257); }

/* The result of a read, from the weighted sum of cs_texel_value. */
CS_TEXEL_RARE float cs_texel_finish(uint mode, float x) {
  if (mode & CS_TEXEL_HALF)
    return cs_half_widen(cs_half_narrow_rn(x));
  if (!(mode & CS_TEXEL_UNIT))
    return x;
  bool small = (mode & CS_TEXEL_BYTES) == 1;
  if (!(mode & CS_TEXEL_SIGNED))
    return cs_texel_sixteen(x, small ? 257 : 1);
  if (small && !(mode & CS_TEXEL_LINEAR))
    return fmax(fma(x, 0x1.020408p-7f, x * 0x1.020408p-35f), -1.0f);
  x = floor(fma(x, small ? 258.00787f : 1, 0.5f));
  return fmax(fma(x, 0x1.0002p-15f, x * 0x1.0002p-45f), -1.0f);
}

#endif
