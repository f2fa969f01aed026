/* The functions with no body that the translator knows. */
#ifndef CUDASHIM_TRANSLATOR_BUILTINS_H
#define CUDASHIM_TRANSLATOR_BUILTINS_H

#include "ir.h"

/* How a call makes threads wait for each other. */
typedef enum {
  SYNC_NONE,
  SYNC_BLOCK,    /* for the whole block */
  SYNC_WARP,     /* for the lanes of a mask */
  SYNC_CONVERGE, /* for whichever lanes are on their way here */
  SYNC_YIELD,    /* for nobody, but it lets the others run */
} SyncKind;

enum {
  BUILTIN_VARYING = 1 << 0, /* threads can get different results from the same arguments */
  BUILTIN_EXITS = 1 << 1,   /* ends the thread */
  BUILTIN_STATUS = 1 << 2,  /* reports to the host */
  BUILTIN_HEAP = 1 << 3,
  BUILTIN_INDIRECT = 1 << 4,     /* follows or makes pointers at run time */
  BUILTIN_VARIABLES = 1 << 5,    /* needs to know where the module's variables are */
  BUILTIN_GIVES_SHARED = 1 << 6, /* the pointer that it returns is to shared memory */
  BUILTIN_SHARED_SIZE = 1 << 7,
  BUILTIN_CLOCK = 1 << 8,
  BUILTIN_SYSTEM_ATOMIC = 1 << 9, /* stands beside an atomic of system scope */
  BUILTIN_HIDES_RACE = 1 << 10,   /* a wait that the program should have asked for */
};

typedef struct {
  const char *name; /* one that ends in a dot is a prefix */
  /* OpenCL C. $0 is the first argument; a pointer comes as the integer that memory would hold. $f
   * is "f" if the first argument is a float, and $c is the size of the __constant__ variables. For
   * a call that synchronises, it is the operation and its four operands; see sync.cl. It is
   * NULL for the operations of native.h. */
  const char *pattern;
  const char *topic; /* the helper file that it needs, or NULL */
  unsigned flags;
  SyncKind sync;
} Builtin;

/* Each takes any value, and gives NULL or SYNC_NONE if that is not such a call. */
const Builtin *builtin_of(LLVMValueRef call);
SyncKind sync_kind(LLVMValueRef call);
bool is_fence(LLVMValueRef instruction);
/* Of a call of a function with no body: does it only work out a value? */
bool is_pure_call(LLVMValueRef call);

/* For "__cs_TOPIC_name", TOPIC, if there is a helper file of that name. */
const char *helper_topic(const char *function_name);
/* The text of TOPIC.cl, or NULL. */
const char *helper_text(const char *topic);

#endif
