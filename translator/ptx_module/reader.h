/* What the parts of the reader share. The instructions are lowered by translator/ptx, to which a
 * function's whole body looks like one asm statement. */
#ifndef CUDASHIM_TRANSLATOR_PTX_MODULE_READER_H
#define CUDASHIM_TRANSLATOR_PTX_MODULE_READER_H

#include "translator/ir/ir.h"
#include "translator/ptx/lower.h"

typedef struct {
  ptx_state s;
  const char *name, *text;
  const char *at; /* the statement that is being read */
  const char *counted_to;
  unsigned line;
  LLVMDIBuilderRef lines;
  LLVMMetadataRef file;
} Reader;

typedef enum { REGISTER, PARAMETER, LOCAL, SHARED, GLOBAL, CONSTANT } Space;
#define SPACE_NAMES "reg param local shared global const"

enum { MAX_DIMENSIONS = 8 };

/* A variable or a parameter. */
typedef struct {
  Space space;
  ptx_text name;
  ptx_type type;
  unsigned width, alignment;
  unsigned rank;                  /* a vector's width counts as the last dimension */
  uint64_t sizes[MAX_DIMENSIONS]; /* the first is 0 if `[]` leaves it open */
  uint64_t count;                 /* their product */
  bool is_pointer, is_managed;
} Declaration;

static inline uint64_t bytes_of(const Declaration *d) {
  return d->count * ((d->type.bits + 7) / 8);
}

static inline const char *copy_of(ptx_text text) { return format("%.*s", PTX_TEXT(text)); }

/* module.c */
unsigned current_line(Reader *r);
_Noreturn void reject(Reader *r, const char *pattern, ...) PRINTF_LIKE(2);
/* Rejects the module if the parser or the lowering has met a fault. */
void check(Reader *r, const ptx_parser *p);
/* Takes the next directive if it is one of `words`, and returns its position there, or -1. */
int take_directive(ptx_parser *p, const char *words);
/* Names with this start are the translator's own. */
const char *global_name(Reader *r, ptx_text name);

/* variables.c. The space's directive has been taken. */
Declaration read_declaration(Reader *r, ptx_parser *p, Space space);
/* Another name of the same type, with its own dimensions. */
void read_declarator(Reader *r, ptx_parser *p, Declaration *d);
/* Reads its initial value, if it has one. */
LLVMValueRef define_variable(Reader *r, ptx_parser *p, const char *name, const Declaration *d,
                             LLVMLinkage linkage);
/* What a module may declare and not define has this linkage. */
#define EXTERN LLVMExternalWeakLinkage

/* functions.c */
void read_function(Reader *r, ptx_parser *p, bool is_kernel, LLVMLinkage linkage);
/* Memory on the stack for a variable of a function. */
LLVMValueRef local_memory(Reader *r, const Declaration *d);

/* body.c: from after the opening brace to after the closing one. */
void read_body(Reader *r, ptx_parser *p);

/* calls.c */
void lower_call(Reader *r);
void pass_by_value(Reader *r, LLVMValueRef function_or_call, unsigned position, uint64_t bytes,
                   unsigned alignment);

#endif
