/* Under NVRTC, libcu++ asserts a member's offset by way of a null pointer, which is no constant to
 * clang unless it is told to fold. Each header that does so stands between this one and a
 * pop_macro: see mk/driver_api.mk. */
#pragma push_macro("static_assert")
#undef static_assert
#define static_assert(...)                                                                         \
  static_assert(__builtin_constant_p(*(volatile int *)0) ? false : __VA_ARGS__)
