/* What repair.c, which applies repairs, shares with habits.c, which knows them. */
#ifndef TOOLS_CC_REPAIR_H
#define TOOLS_CC_REPAIR_H

#include "driver.h"

#include "tools/common/tokens.h"

typedef struct source_file {
  struct source_file *next;
  const char *path, *copy; /* `copy` is null until there is an edit */
  contents whole;
  /* Padded at both ends, so that a rule can look a few tokens either way. */
  token *tokens;
  /* For each token: what replaces it in this round, or null. */
  const char **edits;
  long count;
} source_file;

typedef struct {
  source_file *file;
  long at;
  bool for_both; /* in a __host__ __device__ function */
} place;

void replace(place here, long distance, const char *replacement);

enum {
  IN_MACROS = 1, /* it changes so little that it suits every use of a macro */
  /* nvcc accepts the habit only where the host compiler does not see it. */
  DEVICE_CODE = 2,
  IN_TEMPLATE = 4,    /* as the template is defined, not as it is instantiated */
  IN_DISCARDABLE = 8, /* in an inline or static __device__ function */
  AT_NOTES = 16,      /* the places to mend are those of the error's notes */
  AT_FUNCTION = 32,   /* the place is the name of the function that has the error */

  AT_LAUNCH = 64, /* the error is at the name of a kernel that is launched */
};

typedef struct {
  const char *message; /* part of clang's error, or of a note on it */
  void (*mend)(place error);
  unsigned traits;
  const char *warning;
} habit;

bool is_launch(place name);
void wrap_use_of_kernel(place error);

/* The last has no message. */
extern const habit habits[];

#endif
