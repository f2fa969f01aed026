/* Mends the atomics of libcu++ 1.8 and 2.3, which Debian 12 and 13 have, from outside. In both,
 * atomic_ref refuses types of one or two bytes. In the first, fetch_min and fetch_max compare bits
 * as unsigned, and floats have no arithmetic. Each header that defines cuda::atomic is followed by
 * this one: see mk/thrust.mk. */
#if (defined(_CUDA_ATOMIC) || defined(_LIBCUDACXX___CUDA_ATOMIC_H)) &&                             \
    (_LIBCUDACXX_CUDA_API_VERSION / 1000 == 1008 ||                                                \
     _LIBCUDACXX_CUDA_API_VERSION / 1000 == 2003) &&                                               \
    !defined(CUDASHIM_LIBCUDACXX_ATOMICS_H)
#define CUDASHIM_LIBCUDACXX_ATOMICS_H

#define __CUDASHIM_NARROW_TYPES(X)                                                                 \
  X(char) X(signed char) X(unsigned char) X(short) X(unsigned short)

_LIBCUDACXX_BEGIN_NAMESPACE_STD
namespace __detail {

#define __CUDASHIM_ALLOW_REFERENCE(_Tp)                                                            \
  template <int _Sco> struct __cxx_atomic_base_heterogeneous_impl<_Tp, _Sco, true> {               \
    __host__ __device__ constexpr explicit __cxx_atomic_base_heterogeneous_impl(_Tp &__object)     \
        : __a_value(__object) {}                                                                   \
    __host::__cxx_atomic_ref_base_impl<_Tp, _Sco> __a_value;                                       \
  };
__CUDASHIM_NARROW_TYPES(__CUDASHIM_ALLOW_REFERENCE)
__CUDASHIM_ALLOW_REFERENCE(bool)
#undef __CUDASHIM_ALLOW_REFERENCE

#ifdef __CUDACC__
/* The library finds these through its scope tags. The rest of its narrow operations are built on
 * them. */
template <class _Scope> __device__ void __cudashim_fence(int __order, _Scope __scope) {
  if (__order != __ATOMIC_RELAXED)
    __atomic_thread_fence_cuda(__ATOMIC_SEQ_CST, __scope);
}

template <class _Tp, class _Scope, typename enable_if<sizeof(_Tp) <= 2, int>::type = 0>
__device__ void __atomic_load_cuda(const volatile _Tp *__address, _Tp *__value, int __order,
                                   _Scope __scope) {
  __cudashim_fence(__order, __scope);
  *__value = *__address;
  __cudashim_fence(__order, __scope);
}

template <class _Tp, class _Scope, typename enable_if<sizeof(_Tp) <= 2, int>::type = 0>
__device__ void __atomic_store_cuda(volatile _Tp *__address, _Tp *__value, int __order,
                                    _Scope __scope) {
  __cudashim_fence(__order, __scope);
  *__address = *__value;
}

/* Its own exchange spreads a negative value's sign over the neighbours. */
#define __CUDASHIM_AS_UNSIGNED(_Tp, _Bits)                                                         \
  template <class _Scope>                                                                          \
  __device__ bool __atomic_compare_exchange_cuda(volatile _Tp *__address, _Tp *__expected,         \
                                                 const _Tp *__desired, bool __weak, int __success, \
                                                 int __failure, _Scope __scope) {                  \
    return __atomic_compare_exchange_cuda((volatile _Bits *)__address, (_Bits *)__expected,        \
                                          (const _Bits *)__desired, __weak, __success, __failure,  \
                                          __scope);                                                \
  }
__CUDASHIM_AS_UNSIGNED(char, unsigned char)
__CUDASHIM_AS_UNSIGNED(signed char, unsigned char)
__CUDASHIM_AS_UNSIGNED(short, unsigned short)
#undef __CUDASHIM_AS_UNSIGNED
#endif

} // namespace __detail
_LIBCUDACXX_END_NAMESPACE_STD

_LIBCUDACXX_BEGIN_NAMESPACE_CUDA

template <class _Base, class _Tp, int _Sco> struct __cudashim_ordered : _Base {
  using _Base::_Base;

  __host__ __device__ _Tp fetch_min(_Tp __value, memory_order __order = memory_order_seq_cst) const
      volatile noexcept {
    return __update([=](_Tp __old) { return __value < __old ? __value : __old; }, __order);
  }
  __host__ __device__ _Tp fetch_max(_Tp __value, memory_order __order = memory_order_seq_cst) const
      volatile noexcept {
    return __update([=](_Tp __old) { return __value > __old ? __value : __old; }, __order);
  }

protected:
  /* A relaxed update that changes nothing need not write. */
  template <class _Rule>
  __host__ __device__ _Tp __update(_Rule __rule, memory_order __order) const volatile {
    auto &__self = const_cast<__cudashim_ordered &>(*this);
    _Tp __old = __self.load(memory_order_relaxed);
    while (!(__order == memory_order_relaxed && __rule(__old) == __old) &&
           !__self.compare_exchange_weak(__old, __rule(__old), __order, memory_order_relaxed))
      continue;
    return __old;
  }
};

template <class _Base, class _Tp, int _Sco>
struct __cudashim_real : __cudashim_ordered<_Base, _Tp, _Sco> {
  using __cudashim_ordered<_Base, _Tp, _Sco>::__cudashim_ordered;

  __host__ __device__ _Tp fetch_add(_Tp __value, memory_order __order = memory_order_seq_cst) const
      volatile noexcept {
#ifdef __CUDA_ARCH__
    const auto __scope = std::__detail::__scope_tag<_Sco>();
    std::__detail::__cudashim_fence(int(__order), __scope);
    const _Tp __old = ::atomicAdd_system(
        const_cast<_Tp *>(__cxx_get_underlying_device_atomic(&this->__a_)), __value);
    std::__detail::__cudashim_fence(int(__order), __scope);
    return __old;
#else
    return this->__update([=](_Tp __old) { return __old + __value; }, __order);
#endif
  }
  __host__ __device__ _Tp fetch_sub(_Tp __value, memory_order __order = memory_order_seq_cst) const
      volatile noexcept {
    return fetch_add(-__value, __order);
  }
  __host__ __device__ _Tp operator+=(_Tp __value) const volatile noexcept {
    return fetch_add(__value) + __value;
  }
  __host__ __device__ _Tp operator-=(_Tp __value) const volatile noexcept {
    return fetch_sub(__value) - __value;
  }
};

#define __CUDASHIM_MEND(_Tp, _Layer)                                                               \
  template <thread_scope _Sco>                                                                     \
  struct atomic<_Tp, _Sco> : _Layer<std::__atomic_base<_Tp, _Sco>, _Tp, _Sco> {                    \
    constexpr atomic() noexcept = default;                                                         \
    __host__ __device__ constexpr atomic(_Tp __value) noexcept : atomic::_Layer(__value) {}        \
    __host__ __device__ _Tp operator=(_Tp __value) volatile noexcept {                             \
      return this->store(__value), __value;                                                        \
    }                                                                                              \
    __host__ __device__ _Tp operator=(_Tp __value) noexcept {                                      \
      return this->store(__value), __value;                                                        \
    }                                                                                              \
  };                                                                                               \
  template <thread_scope _Sco>                                                                     \
  struct atomic_ref<_Tp, _Sco> : _Layer<std::__atomic_base_ref<_Tp, _Sco>, _Tp, _Sco> {            \
    __host__ __device__ constexpr atomic_ref(_Tp &__object) noexcept                               \
        : atomic_ref::_Layer(__object) {}                                                          \
    __host__ __device__ _Tp operator=(_Tp __value) const volatile noexcept {                       \
      return this->store(__value), __value;                                                        \
    }                                                                                              \
    __host__ __device__ _Tp operator=(_Tp __value) const noexcept {                                \
      return this->store(__value), __value;                                                        \
    }                                                                                              \
  };
#define __CUDASHIM_MEND_INTEGER(_Tp) __CUDASHIM_MEND(_Tp, __cudashim_ordered)
__CUDASHIM_NARROW_TYPES(__CUDASHIM_MEND_INTEGER)
__CUDASHIM_MEND_INTEGER(wchar_t)
__CUDASHIM_MEND_INTEGER(char16_t)
__CUDASHIM_MEND_INTEGER(int)
__CUDASHIM_MEND_INTEGER(long)
__CUDASHIM_MEND_INTEGER(long long)
__CUDASHIM_MEND(float, __cudashim_real)
__CUDASHIM_MEND(double, __cudashim_real)
#undef __CUDASHIM_MEND_INTEGER
#undef __CUDASHIM_MEND
#undef __CUDASHIM_NARROW_TYPES

_LIBCUDACXX_END_NAMESPACE_CUDA

#endif
