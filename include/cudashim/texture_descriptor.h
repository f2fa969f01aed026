/* What a texture or surface object points to, in device memory.
 *
 * The runtime writes it, and code compiled into users' programs reads it, so nothing here may move
 * or change its meaning. A later version may add fields at the end, and bits to `mode`. The first
 * descriptor serves reads that name no level. Level n's is `(n + 1) * stride` bytes after it. */
#ifndef CUDASHIM_TEXTURE_DESCRIPTOR_H
#define CUDASHIM_TEXTURE_DESCRIPTOR_H

enum { __CUDASHIM_TEXTURE_VERSION = 1 }; /* and always below 2^16 */

/* The fields of `mode`. */
enum {
  __CUDASHIM_TEXTURE_BYTES = 0x7,        /* in a channel: 1, 2 or 4 */
  __CUDASHIM_TEXTURE_CHANNELS_SHIFT = 3, /* three bits: 1, 2 or 4 */
  __CUDASHIM_TEXTURE_SIGNED = 1 << 6,    /* a channel of 1 or 2 bytes is a signed integer */
  __CUDASHIM_TEXTURE_HALF = 1 << 7,
  __CUDASHIM_TEXTURE_UNIT = 1 << 8, /* integers are read as fractions of their range */
  __CUDASHIM_TEXTURE_SRGB = 1 << 9,
  __CUDASHIM_TEXTURE_FORMAT = (1 << 10) - 1, /* all of the above */
  __CUDASHIM_TEXTURE_LINEAR = 1 << 10,
  __CUDASHIM_TEXTURE_LINEAR_LEVELS = 1 << 11,
  __CUDASHIM_TEXTURE_NORMALIZED = 1 << 12,
  __CUDASHIM_TEXTURE_ADDRESS_SHIFT = 16 /* two bits for each axis: a cudaTextureAddressMode */
};

typedef struct __attribute__((aligned(16))) __cudashim_texture {
  unsigned long long __data; /* a device pointer */
  unsigned __width, __mode;
  unsigned __height, __depth; /* at least 1. The depth also counts layers and faces. */
  unsigned __pitch;           /* in bytes; slices follow each other with no gap */
  unsigned __version;
  unsigned __border[4];                    /* a texel in the texture's own format */
  unsigned __stride;                       /* 0 without mipmaps */
  int __bias, __least_level, __most_level; /* in 256ths */
} __cudashim_texture;

#endif
