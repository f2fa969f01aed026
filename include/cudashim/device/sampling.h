/* Finds the texels that a read touches, and their weights, which are 256ths as on the GPU. A read
 * outside the texture goes to the border texel in the descriptor. */
#ifndef CUDASHIM_DEVICE_SAMPLING_H
#define CUDASHIM_DEVICE_SAMPLING_H
#pragma clang system_header

#include <cudashim/device/math_fast.h>
#include <cudashim/device/texel.h>

struct __cudashim_place {
  float __at[3];
  unsigned __slice; /* the layer or face, for fewer than three axes */
};

__CUDASHIM_PURE_HELPER int __cs_texel_fixed(float);
__CUDASHIM_PURE_HELPER int __cs_texel_position(unsigned, unsigned, unsigned, float);
__CUDASHIM_PURE_HELPER int __cs_texel_index(unsigned, unsigned, int);

struct __cudashim_axis {
  unsigned __size, __address;
  int __position; /* in 256ths of a texel */

  __CUDASHIM_METHOD __cudashim_axis(unsigned __mode, int __axis, unsigned __texels, float __x)
      : __size(__texels), __address(__mode >> (__CUDASHIM_TEXTURE_ADDRESS_SHIFT + 2 * __axis) & 3),
        __position(__cs_texel_position(__mode, __address, __size, __x)) {}

  /* The near or the far texel, or -1 for the border. */
  __CUDASHIM_METHOD int __texel(int __far) const {
    return __cs_texel_index(__address, __size, (__position >> 8) + __far);
  }
};

/* The near or the far texel's share of a weight. `half` decides a tie. */
__CUDASHIM_DEVICE int __cudashim_share(int __position, int __whole, int __far, int __half) {
  int __part = (__whole * (__position & 255) + __half) >> 8;
  return __far ? __part : __whole - __part;
}

/* The 256ths are shared out along z, then x, then y, so that they always add up. */
template <int __Axes> __CUDASHIM_DEVICE int __cudashim_weight(int __n, int __x, int __y, int __z) {
  int __part = __Axes > 2 ? __cudashim_share(__z, 256, __n & 4, 128) : 256;
  __part = __cudashim_share(__x, __part, __n & 1, 128);
  return __Axes > 1 ? __cudashim_share(__y, __part, __n & 2, 127 + (__n & 1)) : __part;
}

/* The 2, 4 or 8 texels round a place. Bit n of a texel's number picks its side on axis n. */
template <int __Axes> struct __cudashim_footprint {
  enum { __count = 1 << __Axes };
  __cudashim_layout __layout;
  unsigned long long __border;
  __cudashim_axis __x, __y, __z;
  unsigned __slice;
  unsigned long long __first;

  __CUDASHIM_METHOD __cudashim_footprint(unsigned long long __object,
                                         const __cudashim_layout &__given,
                                         const __cudashim_place &__place)
      : __layout(__given), __border(__object + __builtin_offsetof(__cudashim_texture, __border)),
        __x(__layout.__mode, 0, __layout.__width, __place.__at[0]),
        __y(__layout.__mode, 1, __layout.__height, __place.__at[1]),
        __z(__layout.__mode, 2, __layout.__depth, __place.__at[2]), __slice(__place.__slice),
        __first(__address(0)) {}

  __CUDASHIM_METHOD unsigned long long __address(int __number) const {
    int __i = __x.__texel(__number & 1), __j = __Axes > 1 ? __y.__texel(__number >> 1 & 1) : 0;
    int __k = __Axes > 2 ? __z.__texel(__number >> 2) : __slice;
    unsigned long long __inside = __layout.__row(__j, __k) + __i * __layout.__texel_bytes();
    return (__i | __j | __k) < 0 ? __border : __inside;
  }

  __CUDASHIM_METHOD void __list(unsigned long long *__addresses, float *__weights) const {
#pragma unroll
    for (int __n = 0; __n < __count; __n++) {
      __weights[__n] =
          __cudashim_weight<__Axes>(__n, __x.__position, __y.__position, __z.__position) *
          (1 / 256.0f);
      __addresses[__n] = __address(__n);
    }
  }
};

/* The same for a filtered read that is clear of the edges, as most are. Its texels are then
 * neighbours in memory, and no address mode but wrapping has a say. */
template <int __Axes> struct __cudashim_interior {
  enum { __count = 1 << __Axes };
  __cudashim_layout __layout;
  int __positions[3];
  unsigned __slice;
  bool __holds;

  __CUDASHIM_METHOD __cudashim_interior(const __cudashim_layout &__given,
                                        const __cudashim_place &__place)
      : __layout(__given), __positions{}, __slice(__place.__slice), __holds(true) {
    const unsigned __sizes[] = {__layout.__width, __layout.__height, __layout.__depth};
    const bool __normalized = __layout.__mode & __CUDASHIM_TEXTURE_NORMALIZED;
#pragma unroll
    for (int __a = 0; __a < __Axes; __a++) {
      unsigned __halves = __cs_texel_fixed(__place.__at[__a] * (__normalized ? 0x1p21f : 512));
      if (__normalized) {
        /* A coordinate that wraps may be anywhere within 256 of the origin. */
        bool __wraps = !(__layout.__mode & 3 << (__CUDASHIM_TEXTURE_ADDRESS_SHIFT + 2 * __a));
        __holds &= __halves + (__wraps ? 1 << 29 : 0) < (__wraps ? 1 << 30 : 1 << 21);
        __halves = (unsigned long long)(__halves << 11) * (__sizes[__a] << 9) >> 32;
      }
      __positions[__a] = int(__halves - 255) >> 1;
      __holds &= unsigned(__positions[__a] >> 8) < __sizes[__a] - 1;
    }
  }

  __CUDASHIM_METHOD unsigned long long __address(int __n, unsigned __bytes) const {
    unsigned __x = __positions[0] >> 8, __y = __positions[1] >> 8, __z = __positions[2] >> 8;
    return __layout.__row(__y + (__n >> 1 & 1), __Axes > 2 ? __z + (__n >> 2) : __slice) +
           (unsigned long long)__x * __bytes + (__n & 1) * __bytes;
  }
  __CUDASHIM_METHOD unsigned __weight(int __n) const {
    return __cudashim_weight<__Axes>(__n, __positions[0], __positions[1], __positions[2]);
  }
};

struct __cudashim_single_texel {
  enum { __count = 1 };
  unsigned long long __first;
};

/* A null object reads as 0. It gets a texture that is all border, and no branch, so that the reads
 * of a kernel can share one load of the descriptor. */
__CUDASHIM_DEVICE unsigned long long __cudashim_descriptor(unsigned long long __object) {
  // NOLINTBEGIN(clang-diagnostic-missing-field-initializers): the rest is zero.
  static __cudashim_texture __empty = {
      0, 0, 4 | 4 << __CUDASHIM_TEXTURE_CHANNELS_SHIFT | 0x3f << __CUDASHIM_TEXTURE_ADDRESS_SHIFT};
  // NOLINTEND(clang-diagnostic-missing-field-initializers)
  return __object ? __object : (unsigned long long)&__empty;
}

/* A direction's coordinates on one of the faces +x, -x, +y, -y, +z and -z. */
__CUDASHIM_DEVICE __cudashim_place __cudashim_on_face(float __x, float __y, float __z,
                                                      unsigned __face) {
  float __sign = __face & 1 ? -1 : 1, __major = __sign * (__face < 2   ? __x
                                                          : __face < 4 ? __y
                                                                       : __z);
  float __s = __face < 2 ? -__sign * __z : __face < 4 ? __x : __sign * __x;
  float __t = __face / 2 == 1 ? __sign * __z : -__y, __scale = __major != 0 ? 0.5f / __major : 0;
  return {{__builtin_fmaf(__s, __scale, 0.5f), __builtin_fmaf(__t, __scale, 0.5f), 0}, __face};
}

__CUDASHIM_DEVICE __cudashim_place __cudashim_on_cube(float __x, float __y, float __z,
                                                      unsigned __first) {
  float __a = __builtin_fabsf(__x), __b = __builtin_fabsf(__y), __c = __builtin_fabsf(__z);
  unsigned __face = __c >= __a && __c >= __b ? 4 + (__z < 0) : __b >= __a ? 2 + (__y < 0) : __x < 0;
  __cudashim_place __place = __cudashim_on_face(__x, __y, __z, __face);
  __place.__slice += __first;
  return __place;
}

template <class __T> struct __cudashim_sampler {
  typedef __cudashim_reader<__T> __Reader;
  unsigned long long __object;

  __CUDASHIM_METHOD __T __fetch(unsigned __x) const {
    __cudashim_layout __layout(__object);
    unsigned long long __inside = __layout.__data + __x * __layout.__texel_bytes();
    unsigned long long __border = __object + __builtin_offsetof(__cudashim_texture, __border);
    return __Reader{__layout}.__read(
        __cudashim_single_texel{__x < __layout.__width ? __inside : __border});
  }

  template <int __Axes> __CUDASHIM_METHOD __T __sample(const __cudashim_place &__place) const {
    __cudashim_layout __layout(__object);
    __Reader __reader = {__layout};
    unsigned __i = __cs_texel_fixed(__place.__at[0]);
    unsigned __j = __Axes > 1 ? __cs_texel_fixed(__place.__at[1]) : 0;
    unsigned __k = __Axes > 2 ? __cs_texel_fixed(__place.__at[2]) : __place.__slice;
    /* The commonest read of all: a texel as it is stored, by its own coordinates. */
    if (__reader.__is(__Reader::__as_stored, __CUDASHIM_TEXTURE_NORMALIZED) &
        (__i < __layout.__width) & (__j < __layout.__height) &
        (__Axes < 3 || __k < __layout.__depth))
      return __cudashim_load<__T>(__layout.__row(__j, __k) + __i * sizeof(__T));
    __T __value;
    if (__reader.__filter(__cudashim_interior<__Axes>(__layout, __place), &__value,
                          __cudashim_choice<__Reader::__floats>()))
      return __value;
    /* The rest starts from a zero that the compiler cannot know. It would otherwise do much of this
     * work ahead of every read in a loop. */
    __cudashim_layout __again(__object + (__layout.__version >> 16 << 4));
    __cudashim_place __same = __place;
    for (int __a = 0; __a < __Axes; __a++)
      __same.__at[__a] = __builtin_bit_cast(float, __builtin_bit_cast(unsigned, __place.__at[__a]) |
                                                       __again.__version >> 16);
    return __Reader{__again}.__read(__cudashim_footprint<__Axes>(__object, __again, __same));
  }

  template <int __Axes>
  __CUDASHIM_METHOD __T __sample_level(const __cudashim_place &__place, float __level) const {
    int4 __levels =
        __cudashim_load<int4>(__object + __builtin_offsetof(__cudashim_texture, __stride));
    int __at = __cs_texel_fixed(__builtin_fmaxf(__level, -99) * 256) + __levels.y;
    __at = __at < __levels.z ? __levels.z : __at > __levels.w ? __levels.w : __at;
    if (!(__cudashim_layout(__object).__mode & __CUDASHIM_TEXTURE_LINEAR_LEVELS))
      __at = (__at + 128) & ~255;

    typedef typename __Reader::__Values __Values;
    __Values __sum = {};
    float __part = float(__at & 255) / 256;
#pragma nounroll
    for (int __i = 0; __i < (__Reader::__floats && __part != 0 ? 2 : 1); __i++) {
      __cudashim_sampler __one = {__object + ((__at >> 8) + __i + 1) * __levels.x};
      __T __texel = __one.template __sample<__Axes>(__place);
      __Values __next;
      __builtin_memcpy(&__next, &__texel, sizeof __next);
      for (unsigned __c = 0; __c < __Reader::__count; __c++)
        __sum.__at[__c] = __i ? typename __Reader::__Channel(__sum.__at[__c] * (1 - __part) +
                                                             __next.__at[__c] * __part)
                              : __next.__at[__c];
    }
    return __builtin_bit_cast(__T, __sum);
  }

  __CUDASHIM_METHOD __T __gather(float __x, float __y, int __channel) const {
    static_assert(__Reader::__count == 4, "a gather gives four values");
    __Reader __reader = {__cudashim_layout(__object)};
    __reader.__layout.__mode |= __CUDASHIM_TEXTURE_LINEAR;
    __cudashim_footprint<2> __taps(__object, __reader.__layout, {{__x, __y, 0}, 0});
    typename __Reader::__Values __values;
    for (int __i = 0; __i < 4; __i++) /* Texels 2, 3, 1 and 0. */
      __values.__at[__i] = __reader.__channel(
          __reader.__any_texel(__taps.__address(0x0132 >> 4 * __i & 3)), __channel);
    return __builtin_bit_cast(__T, __values);
  }

  /* A layer's first slice. An index out of range, on either side, means the last layer. */
  __CUDASHIM_METHOD unsigned __layer(unsigned __index, unsigned __faces) const {
    unsigned __layers = __cudashim_layout(__object).__depth / __faces;
    return (__index < __layers ? __index : __layers - 1) * __faces;
  }

  /* The level at which the longer gradient spans one texel. */
  __CUDASHIM_METHOD float __level(float4 __dx, float4 __dy) const {
    __cudashim_layout __first(
        __object +
        __cudashim_load<unsigned>(__object + __builtin_offsetof(__cudashim_texture, __stride)));
    return 0.5f * __log2f(__builtin_fmaxf(__square(__dx, __first), __square(__dy, __first)));
  }
  __CUDASHIM_DEVICE float __square(float4 __d, const __cudashim_layout &__layout) {
    float __u = __d.x * float(__layout.__width), __v = __d.y * float(__layout.__height),
          __w = __d.z * float(__layout.__depth);
    return __u * __u + __v * __v + __w * __w;
  }

  __CUDASHIM_METHOD float __cube_level(float __x, float __y, float __z, float4 __dx,
                                       float4 __dy) const {
    return __level(__across_face(__x, __y, __z, __dx), __across_face(__x, __y, __z, __dy));
  }
  /* How a face's coordinates change with the direction, found over a short step. */
  __CUDASHIM_DEVICE float4 __across_face(float __x, float __y, float __z, float4 __d) {
    unsigned __face = __cudashim_on_cube(__x, __y, __z, 0).__slice;
    __cudashim_place __from = __cudashim_on_face(__x, __y, __z, __face);
    __cudashim_place __to =
        __cudashim_on_face(__x + __d.x / 16, __y + __d.y / 16, __z + __d.z / 16, __face);
    return {16 * (__to.__at[0] - __from.__at[0]), 16 * (__to.__at[1] - __from.__at[1]), 0, 0};
  }
};

#endif
