/* A kernel as a person would write it, for porting by hand. The IR is left as the source had it,
 * with the source's names. A value that is used once is folded into its user, the values of one
 * source variable share a C variable, and the blocks become `if`, `for` and `while`. Whatever has
 * no plainer form here is left to emit/. */
#ifndef CUDASHIM_TRANSLATOR_READABLE_H
#define CUDASHIM_TRANSLATOR_READABLE_H

#include "translator/emit/emit.h"

/* The first pass needs clang's own output, and the second takes the place of `optimise`. */
void mark_source_names(LLVMModuleRef module);
void tidy(LLVMModuleRef module);
/* It takes the same arguments as emit_kernel's text, and serves one of the portable routes. */
EmittedKernel *emit_readable(Kernel *kernel, const EmitOptions *options);

/* The rest is shared among this folder's files. */

/* What a pointer variable points to, or what an array holds. */
typedef struct {
  LLVMTypeRef type;
  const char *name;
  unsigned bytes;
  bool is_signed;
} Element;

typedef struct Statement Statement;

/* One C variable. */
typedef struct {
  const char *name, *type;
  List values;
  bool is_signed, declared;
  /* It is declared at this statement, which holds its first use; perhaps it holds all. */
  Statement *anchor;
  bool inside_anchor;
} Local;

typedef enum { PLAIN, ASSIGNMENT, JUMP, LABEL, IF, LOOP, FOREIGN } StatementKind;

struct Statement {
  StatementKind kind;
  LLVMValueRef source;     /* an instruction, for its line */
  const char *text;        /* for IF and LOOP the condition, which a loop may lack */
  const char *opposite;    /* of an IF's condition */
  Local *target;           /* of an ASSIGNMENT, whose `text` is the value */
  const char *update;      /* the same in short, such as `i++`, or NULL */
  List named;              /* the Locals in its own texts */
  List body, otherwise;    /* Statements */
  Statement *start, *step; /* of a LOOP */
  const Block *block;      /* of a LABEL */
  Statement *parent;       /* these are set last */
  const List *siblings;
  List declares;
};

typedef struct {
  Emitter e; /* first, so that its hooks can find the rest */
  Kernel *kernel;
  Function *function;
  bool framed, lines;
  Map folded;                  /* the instructions that have no statement of their own */
  Map positions;               /* from the others to their places in their blocks, from 1 */
  Map locals;                  /* from a value to its Locals, one for each part */
  Map elements;                /* from a pointer to its Element */
  Map labelled;                /* the Blocks that a goto names */
  List names;                  /* that are taken */
  List named;                  /* the Locals that have been named since the last statement */
  LLVMValueRef dynamic_shared; /* the one that stands for all */
  Text dynamic_array;          /* and its declaration */
  unsigned temporaries;
} Readable;

/* folding.c */
void choose_folded(Readable *r);
/* Does it give one scalar, and nothing more? */
bool is_expression(Readable *r, LLVMValueRef value);
/* Gives each phi's variable to those of its inputs that can share it. */
void share_variables(Readable *r);

/* locals.c */
const char *unique_name(Readable *r, const char *wish);
/* As the source calls it, or empty. */
const char *source_name(LLVMValueRef value);
bool is_used_as_signed(LLVMValueRef value);
Local *local_of(Readable *r, LLVMValueRef value, unsigned part);
/* The same, for a statement that names it. */
Local *use_local(Readable *r, LLVMValueRef value, unsigned part);
/* As in `global float *` or `int `. */
const char *type_of_local(Readable *r, LLVMValueRef value, unsigned part, bool is_signed);

/* expressions.c. C's levels of precedence, tightest first. */
typedef enum {
  PRIMARY,
  UNARY,
  PRODUCT,
  SUM,
  SHIFT,
  ORDER,
  EQUALITY,
  BITWISE,
  BOTH,
  EITHER,
  CHOICE
} Level;
/* An integer's C type. OTHER is narrower or wider than the value, and ANY_SIGN suits any use. */
typedef enum { ANY_SIGN, SIGNED, UNSIGNED, OTHER } Sign;

typedef struct {
  const char *text;
  Level level;
  Sign sign;
  const char *left, *symbol, *right; /* if it is arithmetic on two operands */
} Expression;

const char *bracketed(Expression expression, Level loosest);
/* Its variable, or what it works out if it is folded. With ANY_SIGN it gets no cast. */
Expression value_expression(Readable *r, LLVMValueRef value, Sign sign);
/* What an instruction works out. */
Expression work_out(Readable *r, LLVMValueRef instruction);
Expression condition(Readable *r, LLVMValueRef value, bool negated);
Expression logical(Expression a, Level level, Expression b);
/* The hook for emit/. */
const char *name_for_emitter(Emitter *e, LLVMValueRef value, unsigned part);

/* addresses.c. A typed pointer is a plain C one: its space is known, and it is no handle. */
bool is_typed_pointer(Readable *r, LLVMValueRef value);
bool is_typed_access(Readable *r, LLVMValueRef access);
const Element *element_of(Readable *r, LLVMValueRef pointer);
bool is_only_read(LLVMValueRef pointer);
bool is_array(LLVMValueRef value);
/* Each declares the array at its first call. The second is the hook for emit/. */
const char *array_name(Readable *r, LLVMValueRef array);
const char *name_shared_array(Emitter *e, LLVMValueRef array);
/* A pointer to `wanted`, or to its own element if that is NULL. It opens `pointer` itself if that
 * is being defined. */
Expression address_of(Readable *r, LLVMValueRef pointer, bool defining, const Element *wanted);
const char *place_of_access(Readable *r, LLVMValueRef access);

/* statements.c. It takes the Locals that have been named. */
Statement *new_statement(Readable *r, StatementKind kind, const char *text);
void add_instruction(Readable *r, List *into, LLVMValueRef instruction);
void add_phi_moves(Readable *r, List *into, const Block *from, const Block *to);

/* structure.c, print.c */
List structure_body(Readable *r);
void print_body(Readable *r, List *body);

#endif
