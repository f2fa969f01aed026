/* The part of the C library that device code may call. Each is declared before the host's header,
 * so that the `using` lines of <cstdlib> and its kin bring both into namespace std. */
#ifndef CUDASHIM_DEVICE_LIBC_H
#define CUDASHIM_DEVICE_LIBC_H

#include <cudashim/qualifiers.h>
#include <stddef.h>

extern "C" {
__CUDASHIM_HELPER void *__cs_malloc(size_t bytes);
__CUDASHIM_HELPER void __cs_free(void *pointer);
__CUDASHIM_HELPER unsigned long long __cs_clock(void);
__CUDASHIM_HELPER void __cs_assert(const char *expression, const char *file, unsigned line,
                                   const char *function) __attribute__((noreturn));

/* clang packs the arguments of printf and calls vprintf. */
__device__ int printf(const char *, ...);
__device__ int vprintf(const char *, const char *);
}

__CUDASHIM_DEVICE void *malloc(size_t bytes) throw() { return __cs_malloc(bytes); }
__CUDASHIM_DEVICE void free(void *pointer) throw() { __cs_free(pointer); }

__CUDASHIM_DEVICE void *memcpy(void *to, const void *from, size_t bytes) throw() {
  return __builtin_memcpy(to, from, bytes);
}
__CUDASHIM_DEVICE void *memmove(void *to, const void *from, size_t bytes) throw() {
  return __builtin_memmove(to, from, bytes);
}
__CUDASHIM_DEVICE void *memset(void *to, int value, size_t bytes) throw() {
  return __builtin_memset(to, value, bytes);
}

__CUDASHIM_DEVICE long clock() throw() { return (long)__cs_clock(); }
__CUDASHIM_DEVICE long long clock64() { return (long long)__cs_clock(); }

/* What the host's assert macro expands to. */
__attribute__((noreturn)) __CUDASHIM_DEVICE void
__assert_fail(const char *expression, const char *file, unsigned line, const char *function) {
  __cs_assert(expression, file, line, function);
}
__attribute__((noreturn)) __CUDASHIM_DEVICE void __trap() { __builtin_trap(); }
/* With no debugger attached, a breakpoint ends the kernel as a trap does. */
__CUDASHIM_DEVICE void __brkpt() { __builtin_trap(); }

#include <stdlib.h>

/* clang's wrapper of <new> gives device code `new` and `delete` on the functions above. */
#include <new>

#endif
