/* Checks for self-checking programs in C or CUDA. The first that fails ends the program. */
#ifndef TESTS_SUPPORT_EXPECT_H
#define TESTS_SUPPORT_EXPECT_H

#include <stdio.h>
#include <stdlib.h>

static inline void same(int line, const char *what, long long index, long long got,
                        long long want) {
  if (got == want)
    return;
  printf("line %d: %s is %lld, expected %lld", line, what, got, want);
  if (index >= 0)
    printf(" (index %lld)", index);
  printf("\n");
  exit(1);
}

#define AT(index, got, want)                                                                       \
  same(__LINE__, #got, (long long)(index), (long long)(got), (long long)(want))
#define EQ(got, want) same(__LINE__, #got, -1, (long long)(got), (long long)(want))
/* For the status of any CUDA library: each calls its success 0. */
#define CK(...) same(__LINE__, #__VA_ARGS__, -1, (long long)(__VA_ARGS__), 0)

#endif
