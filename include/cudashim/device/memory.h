/* Loads and stores with cache hints, and questions about address spaces. */
#ifndef CUDASHIM_DEVICE_MEMORY_H
#define CUDASHIM_DEVICE_MEMORY_H

#include <cudashim/qualifiers.h>
#include <stddef.h>

/* 0 for global memory, 1 for shared, 2 for a thread's own. */
__CUDASHIM_PURE_HELPER unsigned __cs_space_of(const void *pointer);
__CUDASHIM_PURE_HELPER unsigned __cs_is_constant(const void *pointer);
__CUDASHIM_PURE_HELPER unsigned __cs_is_grid_constant(const void *pointer);
/* Shared memory by 32-bit address. */
__CUDASHIM_PURE_HELPER unsigned __cs_shared_offset(const void *pointer);
__CUDASHIM_PURE_HELPER void *__cs_shared_pointer(unsigned offset);

template <class T> struct __cudashim_same {
  typedef T type;
};
template <int Alignment> struct __cudashim_word {
  typedef unsigned long long type;
};
template <> struct __cudashim_word<4> {
  typedef unsigned type;
};
template <> struct __cudashim_word<2> {
  typedef unsigned short type;
};
template <> struct __cudashim_word<1> {
  typedef unsigned char type;
};

/* These hints change speed alone. */
template <class T> __CUDASHIM_DEVICE T __ldg(const T *address) { return *address; }
template <class T> __CUDASHIM_DEVICE T __ldca(const T *address) { return *address; }
template <class T> __CUDASHIM_DEVICE T __ldcs(const T *address) { return *address; }
template <class T> __CUDASHIM_DEVICE T __ldlu(const T *address) { return *address; }

/* These two pass by a stale cache line, so programs use them to see other blocks' writes. */
template <class T> __CUDASHIM_DEVICE T __ldcv(const T *address) {
  typedef typename __cudashim_word<__alignof__(T)>::type word;
  const size_t count = sizeof(T) / sizeof(word);
  struct {
    word words[count];
  } copy;
  for (size_t i = 0; i < count; i++)
    copy.words[i] = ((const volatile word *)address)[i];
  return __builtin_bit_cast(T, copy);
}
template <class T> __CUDASHIM_DEVICE T __ldcg(const T *address) { return __ldcv(address); }

#define __CUDASHIM_STORE(name)                                                                     \
  template <class T>                                                                               \
  __CUDASHIM_DEVICE void name(T *address, typename __cudashim_same<T>::type value) {               \
    *address = value;                                                                              \
  }
__CUDASHIM_STORE(__stwb)
__CUDASHIM_STORE(__stcg)
__CUDASHIM_STORE(__stcs)
__CUDASHIM_STORE(__stwt)
#undef __CUDASHIM_STORE

__CUDASHIM_DEVICE unsigned __isConstant(const void *pointer) { return __cs_is_constant(pointer); }
__CUDASHIM_DEVICE unsigned __isGridConstant(const void *pointer) {
  return __cs_is_grid_constant(pointer);
}
__CUDASHIM_DEVICE unsigned __isGlobal(const void *pointer) {
  return __cs_space_of(pointer) == 0 && !__isConstant(pointer) && !__isGridConstant(pointer);
}
__CUDASHIM_DEVICE unsigned __isShared(const void *pointer) { return __cs_space_of(pointer) == 1; }
__CUDASHIM_DEVICE unsigned __isLocal(const void *pointer) {
  return __cs_space_of(pointer) == 2 && !__isGridConstant(pointer);
}

__CUDASHIM_DEVICE size_t __cvta_generic_to_shared(const void *pointer) {
  return __cs_shared_offset(pointer);
}
__CUDASHIM_DEVICE void *__cvta_shared_to_generic(size_t address) {
  return __cs_shared_pointer((unsigned)address);
}
__CUDASHIM_DEVICE size_t __cvta_generic_to_global(const void *pointer) { return (size_t)pointer; }
__CUDASHIM_DEVICE size_t __cvta_generic_to_constant(const void *pointer) { return (size_t)pointer; }
__CUDASHIM_DEVICE size_t __cvta_generic_to_local(const void *pointer) { return (size_t)pointer; }
__CUDASHIM_DEVICE void *__cvta_global_to_generic(size_t address) { return (void *)address; }
__CUDASHIM_DEVICE void *__cvta_constant_to_generic(size_t address) { return (void *)address; }
__CUDASHIM_DEVICE void *__cvta_local_to_generic(size_t address) { return (void *)address; }

#endif
