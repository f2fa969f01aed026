/* Loads texels and blends them. Where the type asked for is the one stored, a texel is a single
 * load; other formats are decoded by kernels/texel.cl. */
#ifndef CUDASHIM_DEVICE_TEXEL_H
#define CUDASHIM_DEVICE_TEXEL_H
#pragma clang system_header

#include <cudashim/runtime/textures.h>
#include <cudashim/texture_descriptor.h>

#define __CUDASHIM_METHOD __device__ __attribute__((always_inline, nodebug))
/* Says that an address is in device memory, and not shared or private. */
#define __CUDASHIM_GLOBAL(T, address) ((T __attribute__((address_space(1))) *)(address))

__CUDASHIM_PURE_HELPER unsigned __cs_texel_bits(unsigned, unsigned long long, unsigned long long,
                                                unsigned);
__CUDASHIM_PURE_HELPER float __cs_texel_value(unsigned, unsigned long long, unsigned long long,
                                              unsigned);
__CUDASHIM_PURE_HELPER float __cs_texel_finish(unsigned, float);
__CUDASHIM_PURE_HELPER float __cs_texel_unit(float);

/* A value of T as bits. A class cannot be copied out of another address space, but a vector can. */
template <int __Size> struct __cudashim_raw {
  typedef unsigned __type __attribute__((vector_size(__Size)));
};
template <> struct __cudashim_raw<1> {
  typedef unsigned char __type;
};
template <> struct __cudashim_raw<2> {
  typedef unsigned short __type;
};
template <> struct __cudashim_raw<4> {
  typedef unsigned __type;
};

template <class __T> __CUDASHIM_DEVICE __T __cudashim_load(unsigned long long __address) {
  typedef typename __cudashim_raw<sizeof(__T)>::__type __Raw;
  __Raw __bits = *__CUDASHIM_GLOBAL(__Raw, __address);
  return __builtin_bit_cast(__T, __bits);
}

/* The start of a descriptor, which is all that most reads need. */
struct __cudashim_layout {
  unsigned long long __data;
  unsigned __width, __mode, __height, __depth, __pitch, __version;

  __CUDASHIM_METHOD explicit __cudashim_layout(unsigned long long __object) {
    uint4 __first = __cudashim_load<uint4>(__object),
          __second = __cudashim_load<uint4>(__object + 16);
    __data = (unsigned long long)__first.y << 32 | __first.x;
    __width = __first.z, __mode = __first.w;
    __height = __second.x, __depth = __second.y, __pitch = __second.z, __version = __second.w;
  }
  __CUDASHIM_METHOD unsigned __bytes() const { return __mode & __CUDASHIM_TEXTURE_BYTES; }
  __CUDASHIM_METHOD unsigned __channels() const {
    return __mode >> __CUDASHIM_TEXTURE_CHANNELS_SHIFT & 7;
  }
  __CUDASHIM_METHOD unsigned __texel_bytes() const { return __bytes() * __channels(); }
  __CUDASHIM_METHOD unsigned long long __row(unsigned __y, unsigned __z) const {
    return __data + (unsigned long long)(__z * __height + __y) * __pitch;
  }
};

/* The object that a reference is bound to. */
template <class __Reference>
__CUDASHIM_DEVICE unsigned long long __cudashim_object(const __Reference &__reference) {
  return *(const unsigned long long *)&__reference;
}

template <bool> struct __cudashim_choice {};

template <class __T> struct __cudashim_reader {
  typedef __cudashim_texel<__T> __Texel;
  typedef typename __Texel::__Channel __Channel;
  static_assert(__Texel::__count != 0, "a texture gives 1, 2 or 4 chars, shorts, ints or floats");
  enum : unsigned {
    __count = __Texel::__count,
    __floats = int(__Texel::__kind) == int(cudaChannelFormatKindFloat),
    __as_stored = sizeof(__Channel) | __count << __CUDASHIM_TEXTURE_CHANNELS_SHIFT |
                  (sizeof(__Channel) < 4 && __Channel(-1) < 0 ? __CUDASHIM_TEXTURE_SIGNED : 0),
    __unit_bytes = 1 | __count << __CUDASHIM_TEXTURE_CHANNELS_SHIFT | __CUDASHIM_TEXTURE_UNIT
  };
  template <class __Element> struct __array {
    __Element __at[__count];
  };
  typedef __array<__Channel> __Values;
  typedef __array<unsigned char> __Bytes;

  __cudashim_layout __layout;

  /* `also` names further bits of the mode that must match. */
  __CUDASHIM_METHOD bool __is(unsigned __format, unsigned __also = 0) const {
    return (__layout.__mode & (__CUDASHIM_TEXTURE_FORMAT | __CUDASHIM_TEXTURE_LINEAR | __also)) ==
           __format;
  }

  __CUDASHIM_METHOD ulonglong2 __any_texel(unsigned long long __address) const {
    switch (__layout.__texel_bytes()) {
    case 1:
      return {__cudashim_load<unsigned char>(__address), 0};
    case 2:
      return {__cudashim_load<unsigned short>(__address), 0};
    case 4:
      return {__cudashim_load<unsigned>(__address), 0};
    case 8:
      return {__cudashim_load<unsigned long long>(__address), 0};
    default:
      return __cudashim_load<ulonglong2>(__address);
    }
  }

  __CUDASHIM_METHOD __Channel __channel(ulonglong2 __texel, unsigned __which) const {
    unsigned __mode = __layout.__mode & ~__CUDASHIM_TEXTURE_LINEAR;
    if (__floats)
      return __cs_texel_finish(__mode, __cs_texel_value(__mode, __texel.x, __texel.y, __which));
    return __cs_texel_bits(__mode, __texel.x, __texel.y, __which);
  }

  __CUDASHIM_METHOD __T __decoded(unsigned long long __address) const {
    ulonglong2 __texel = __any_texel(__address);
    __Values __values;
    for (unsigned __c = 0; __c < __count; __c++)
      __values.__at[__c] = __channel(__texel, __c);
    return __builtin_bit_cast(__T, __values);
  }

  template <class __Element> __CUDASHIM_DEVICE __T __units(const __array<__Element> &__bytes) {
    __Values __values;
    for (unsigned __c = 0; __c < __count; __c++)
      __values.__at[__c] = __cs_texel_unit(__bytes.__at[__c]);
    return __builtin_bit_cast(__T, __values);
  }

  template <class __Taps> __CUDASHIM_DEVICE __T __blend_floats(const __Taps &__taps) {
    __Values __sum;
    for (unsigned __c = 0; __c < __count; __c++)
      __sum.__at[__c] = -0.0f;
    for (int __k = 0; __k < __Taps::__count; __k++)
      __add(__sum, int(__taps.__weight(__k)) * (1 / 256.0f),
            __cudashim_load<__Values>(__taps.__address(__k, sizeof(__Values))));
    return __builtin_bit_cast(__T, __sum);
  }

  /* A channel's sum fits in 16 bits, so a word takes two. The rest is as in cs_texel_unit. */
  template <class __Taps> __CUDASHIM_DEVICE __T __blend_bytes(const __Taps &__taps) {
    unsigned __sums[2] = {0, 0};
    for (int __k = 0; __k < __Taps::__count; __k++) {
      unsigned __texel =
          __cudashim_load<typename __cudashim_raw<__count>::__type>(__taps.__address(__k, __count));
      __sums[0] += __taps.__weight(__k) * (__texel & 0xff00ff);
      __sums[1] += __taps.__weight(__k) * (__texel >> 8 & 0xff00ff);
    }
    __Values __values;
    for (unsigned __c = 0; __c < __count; __c++) {
      float __whole = float(int((__sums[__c % 2] >> __c / 2 * 16 & 0xffff) * 257 + 128) >> 8);
      __values.__at[__c] = __builtin_fmaf(__whole, 0x1.0001p-16f, __whole * 0x1.0001p-48f);
    }
    return __builtin_bit_cast(__T, __values);
  }

  /* Filters the commonest two formats, if the read is one that `taps` holds for. */
  template <class __Taps>
  __CUDASHIM_METHOD bool __filter(const __Taps &__taps, __T *__value,
                                  __cudashim_choice<true>) const {
    if (__taps.__holds & __is(__as_stored | __CUDASHIM_TEXTURE_LINEAR))
      *__value = __blend_floats(__taps);
    else if (__taps.__holds & __is(__unit_bytes | __CUDASHIM_TEXTURE_LINEAR))
      *__value = __blend_bytes(__taps);
    else
      return false;
    return true;
  }
  template <class __Taps>
  __CUDASHIM_METHOD bool __filter(const __Taps &, __T *, __cudashim_choice<false>) const {
    return false;
  }

  /* `taps` gives the first texel's address at once, and the others only if they are needed. */
  template <class __Taps> __CUDASHIM_METHOD __T __read(const __Taps &__taps) const {
    if (__is(__as_stored))
      return __cudashim_load<__T>(__taps.__first);
    if (__floats && __is(__unit_bytes))
      return __units(__cudashim_load<__Bytes>(__taps.__first));
    return __rest(__taps, __cudashim_choice<__floats && __Taps::__count != 1>());
  }

  template <class __Taps>
  __CUDASHIM_METHOD __T __rest(const __Taps &__taps, __cudashim_choice<false>) const {
    return __decoded(__taps.__first);
  }

  /* The commonest two formats are filtered by straight-line code, and the rest by a short loop. */
  template <class __Taps>
  __CUDASHIM_METHOD __T __rest(const __Taps &__taps, __cudashim_choice<true>) const {
    unsigned long long __addresses[__Taps::__count];
    float __weights[__Taps::__count];
    __taps.__list(__addresses, __weights);
    __Values __sum;
    for (unsigned __c = 0; __c < __count; __c++)
      __sum.__at[__c] = -0.0f;

    if (__is(__as_stored | __CUDASHIM_TEXTURE_LINEAR)) {
      for (int __k = 0; __k < __Taps::__count; __k++)
        __add(__sum, __weights[__k], __cudashim_load<__Values>(__addresses[__k]));
      return __builtin_bit_cast(__T, __sum);
    }
    if (__is(__unit_bytes | __CUDASHIM_TEXTURE_LINEAR)) {
      for (int __k = 0; __k < __Taps::__count; __k++)
        __add(__sum, __weights[__k], __cudashim_load<__Bytes>(__addresses[__k]));
      return __units(__sum);
    }
    /* The lists move up at each step, since an index would put them in memory. */
#pragma nounroll
    for (int __left = __layout.__mode & __CUDASHIM_TEXTURE_LINEAR ? __Taps::__count : 1; __left > 0;
         __left--) {
      ulonglong2 __texel = __any_texel(__addresses[0]);
      __Values __values;
      for (unsigned __c = 0; __c < __count; __c++)
        __values.__at[__c] = __cs_texel_value(__layout.__mode, __texel.x, __texel.y, __c);
      __add(__sum, __weights[0], __values);
      for (int __k = 1; __k < __Taps::__count; __k++)
        __addresses[__k - 1] = __addresses[__k], __weights[__k - 1] = __weights[__k];
    }
    for (unsigned __c = 0; __c < __count; __c++)
      __sum.__at[__c] = __cs_texel_finish(__layout.__mode, __sum.__at[__c]);
    return __builtin_bit_cast(__T, __sum);
  }

  /* A texel that has no weight does not count, even if it is NaN. */
  template <class __Element>
  __CUDASHIM_DEVICE void __add(__Values &__sum, float __weight, const __array<__Element> &__texel) {
    for (unsigned __c = 0; __c < __count; __c++) {
      float __next = __builtin_fmaf(__weight, __texel.__at[__c], __sum.__at[__c]);
      __sum.__at[__c] = sizeof(__Element) == 1 || __weight != 0 ? __next : __sum.__at[__c];
    }
  }
};

#endif
