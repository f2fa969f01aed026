/* Copies that a whole group makes together. As on a GPU of compute capability 7.0, each thread has
 * done its share when the call returns, so waiting is only meeting the others. */
#ifndef CUDASHIM_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H
#define CUDASHIM_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H

#if defined(__cplusplus) && defined(__CUDACC__)
#include <cooperative_groups.h>

namespace cooperative_groups {
namespace __detail {

/* What cuda::aligned_size_t<N> promises. */
template <class Size> struct promised_alignment : std::integral_constant<size_t, 1> {};
template <template <size_t> class Size, size_t Alignment>
struct promised_alignment<Size<Alignment>> : std::integral_constant<size_t, Alignment> {};

template <class Word, class Group>
__CUDASHIM_GROUP void copy_as(const Group &group, void *to, const void *from, size_t first,
                              size_t end) {
  const size_t step = group.size();
  for (size_t i = first / sizeof(Word) + group.thread_rank(); i < end / sizeof(Word); i += step)
    static_cast<Word *>(to)[i] = static_cast<const Word *>(from)[i];
}

template <size_t Alignment, class Group>
__CUDASHIM_GROUP void copy(const Group &group, void *to, const void *from, size_t bytes) {
  typedef unsigned widest __attribute__((vector_size(16)));
  const size_t addresses = reinterpret_cast<size_t>(to) | reinterpret_cast<size_t>(from);
  size_t done = 0;
  if (Alignment >= 16 || addresses % 16 == 0) {
    copy_as<widest>(group, to, from, 0, bytes);
    done = bytes & ~size_t(15);
  }
  if (Alignment >= 4 || addresses % 4 == 0) {
    copy_as<unsigned>(group, to, from, done, bytes);
    done = bytes & ~size_t(3);
  }
  copy_as<unsigned char>(group, to, from, done, bytes);
}

} // namespace __detail

template <class Group, class T, class Size>
__CUDASHIM_GROUP void memcpy_async(const Group &group, T *to, const T *from, const Size &bytes) {
  __detail::copy<__detail::promised_alignment<Size>::value>(group, to, from, size_t(bytes));
}

/* These sizes count elements, and the smaller is copied. */
template <class Group, class T, class ToSize, class FromSize>
__CUDASHIM_GROUP void memcpy_async(const Group &group, T *to, const ToSize &room, const T *from,
                                   const FromSize &count) {
  const size_t elements = size_t(room) < size_t(count) ? size_t(room) : size_t(count);
  __detail::copy<alignof(T)>(group, to, from, elements * sizeof(T));
}

template <class Group> __CUDASHIM_GROUP void wait(const Group &group) { group.sync(); }
template <unsigned Stages, class Group> __CUDASHIM_GROUP void wait_prior(const Group &group) {
  group.sync();
}

} // namespace cooperative_groups
#endif

#endif
