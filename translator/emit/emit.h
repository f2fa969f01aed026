/* The emitter: from an analysed kernel to OpenCL C.
 *
 * A value is a row of scalar parts, so structs and vectors never meet OpenCL's own types and their
 * layouts. Each part is one C variable, blocks are labels, and addresses are byte arithmetic. */
#ifndef CUDASHIM_TRANSLATOR_EMIT_H
#define CUDASHIM_TRANSLATOR_EMIT_H

#include "translator/analysis/kernel.h"

typedef struct {
  bool lines; /* write #line directives */
  bool no_fusing, flush_denormals, approximate_divide;
} EmitOptions;

typedef struct {
  cs_route_set routes;  /* that it serves */
  uint32_t flags;       /* CS_TEXT_ */
  const char *settings; /* macros that come before all else, or NULL */
  List topics;          /* of the helper files that it calls */
  List functions;       /* the texts of others that it calls, which kernels share */
  Text text;
} KernelText;

/* What decides a kernel's hidden arguments, which all of its texts have in common. */
typedef struct {
  unsigned dynamic_alignment; /* of its dynamic shared memory, or 0 if it has none */
  unsigned posted_words;      /* that a lane may post for the others of its warp */
  bool variables, constants, scratch, counts;
} Uses;

typedef struct {
  LLVMValueRef ir;
  const Kernel *kernel;
  Uses uses;
  bool tags_own; /* it makes a number of a shared or private pointer */
  const char *entry;
  const char *remark;      /* why a route is closed to it, or NULL */
  List texts;              /* KernelTexts. The first has one work-item for each thread. */
  Text parameters;         /* cs_module_parameter */
  Text arguments;          /* cs_module_argument */
  cs_module_kernel record; /* but for its spans */
} EmittedKernel;

EmittedKernel *emit_kernel(Kernel *kernel, const EmitOptions *options);

/* The rest is shared among this folder's files. */

/* An integer is held zero-extended in a bool, a uint, a ulong or a ulong2, low half first. A
 * pointer is a `uchar *` of its space if that is known, and else a tagged ulong (pointer.cl). */
typedef enum { PART_INTEGER, PART_FLOAT, PART_POINTER } PartKind;

typedef struct {
  PartKind kind;
  unsigned bits;
  uint64_t position; /* in bits from the start of the value */
} Part;

typedef struct {
  Part *parts;
  unsigned count;
} Shape;

typedef struct Emitter {
  Kernel *kernel;
  const EmitOptions *options;
  EmittedKernel *out;
  KernelText *text;
  Text declarations, body;
  List runs;                /* see runs.c */
  Text own, arrays;         /* the declarations of what each thread keeps across a wait */
  const Function *function; /* being written */
  LLVMValueRef instruction; /* likewise */
  Map shapes, saved;
  List numbered;   /* the Values that have a C variable in this text */
  List far_labels; /* see tangles.c */
  struct {
    size_t bytes, far_labels; /* of `body` and that list */
    unsigned waits;
  } opening; /* what the kernel's opening came to, once it is written */
  const char *file;
  unsigned line;
  unsigned variables, waits, float_operations;
  uint64_t frame_used;
  const char *any_shared_array;
  Uses uses;
  bool has_windows, tags_private;
  /* If set, it takes the place of `variable`, and the blocks and branches are its owner's affair.
   */
  const char *(*name_value)(struct Emitter *e, LLVMValueRef value, unsigned part);
  /* If set, it may declare and name a shared array. */
  const char *(*name_shared_array)(struct Emitter *e, LLVMValueRef array);
  const char *refused;   /* which is an error unless the kernel is flat, and so has another text */
  bool for_people;       /* the text should be short, and takes no slots */
  const char **assigned; /* if set, `assign` leaves its expression here and writes nothing */
} Emitter;

/* That of OpenCL's largest type. Drivers align local memory no further, whatever they are told. */
enum { LARGEST_LOCAL_ALIGNMENT = 128 };

/* frame.c */
typedef struct Frame {
  Emitter *e;
  /* If set, it may give a parameter's declaration, and has then done all that it needs. */
  const char *(*add_parameter)(struct Frame *f, unsigned position);
  Text signature, setup;
  bool has_local, has_restrict;
} Frame;
/* The first writes the statements that set the parameters' variables. The second follows the body.
 */
void add_parameters(Frame *f);
void add_hidden_arguments(Frame *f);
bool is_restricted(LLVMValueRef kernel, unsigned position);

/* kernel.c. Between these, the parameters are added and the body is written. `start` sets the
 * parameters' variables. */
void begin_text(Emitter *e, Kernel *kernel, const EmitOptions *options);
void finish_text(Frame *f, Text *start);

/* tangles.c */
void go_to_block(Emitter *e, const Block *target);
void go_by_start(Emitter *e, const char *label);
/* Comes before the body, and is known only after it. It leaves out the `first` labels. */
const char *jumps_from_start(const Emitter *e, size_t first);

/* values.c */
void statement(Emitter *e, const char *pattern, ...) PRINTF_LIKE(2);
void need(Emitter *e, const char *topic);
void refuse(Emitter *e, const char *what);
Shape shape_of(Emitter *e, LLVMTypeRef type);
Shape shape_of_value(Emitter *e, LLVMValueRef value);
const char *c_type(Part part, Spaces spaces);
/* The C variable of a part of an instruction or parameter. Declares it at the first call. */
const char *variable(Emitter *e, LLVMValueRef value, unsigned part);
/* The twin through which a phi or a subroutine's parameter gets its next value. */
const char *incoming(Emitter *e, LLVMValueRef value, unsigned part);
void declare_own(Emitter *e, const char *type, const char *name);
/* How to name a variable that is declared in `own`, and one in `arrays`. */
const char *own(const Emitter *e, const char *name);
const char *own_array(const Emitter *e, const char *name);
/* An expression that needs no brackets. */
const char *operand(Emitter *e, LLVMValueRef value, unsigned part);
/* The same, with a pointer in the form that `spaces` calls for. */
const char *operand_in(Emitter *e, LLVMValueRef value, unsigned part, Spaces spaces);
void use_dynamic_shared(Emitter *e, LLVMValueRef array);
/* Returns where in the block's shared memory it starts. */
size_t reserve_shared(Emitter *e, uint64_t bytes, unsigned alignment);
const char *aligned_shared(Emitter *e, const char *array, unsigned alignment);
const char *convert_pointer(Emitter *e, const char *pointer, Spaces from, Spaces to);
/* Sets a part of the current instruction. */
void assign(Emitter *e, unsigned part, const char *expression);
bool is_tagged(Spaces spaces);
const char *space_name(Spaces spaces);
#define SPACE_ANY (SPACE_GLOBAL | SPACE_SHARED | SPACE_PRIVATE)

/* bits.c: a value as plain bits. */
typedef struct {
  const char *expression; /* a uint or a ulong */
  unsigned bits;
  uint64_t position;
} Piece;
void add_piece(List *pieces, const char *expression, unsigned bits, uint64_t position);
const char *to_bits(Emitter *e, const char *expression, Part part, Spaces spaces);
const char *from_bits(Emitter *e, const char *bits, Part part, Spaces spaces);
List pieces_of(Emitter *e, LLVMValueRef value);
const char *extract_bits(const List *pieces, uint64_t position, unsigned bits);
void assign_from_pieces(Emitter *e, const List *pieces);
/* Clears what lies above `bits` in an expression of that width's C type. */
const char *masked(Emitter *e, const char *expression, unsigned bits);
/* Sign-extends to an int, a long or a ulong2. */
const char *as_signed(Emitter *e, const char *expression, unsigned bits);

/* arithmetic.c, casts.c: each gives one part of an instruction or constant expression. */
const char *binary_expression(Emitter *e, LLVMValueRef value, unsigned part);
const char *compare_expression(Emitter *e, LLVMValueRef value, unsigned part);
const char *cast_expression(Emitter *e, LLVMValueRef value, unsigned part);
const char *address_expression(Emitter *e, LLVMValueRef gep);
const char *comparison_symbol(LLVMIntPredicate predicate);
const char *compare_reals(LLVMRealPredicate predicate, const char *a, const char *b, char negation);
bool may_fuse(const Emitter *e, LLVMValueRef value);
/* Whether a sum is fused with that term. */
bool takes_in_product(const Emitter *e, LLVMValueRef sum, LLVMValueRef term);

/* soft.c. The second writes the current instruction, and says so, if it computes with one. */
bool is_soft_double(const Emitter *e, LLVMValueRef value);
bool emit_soft_double(Emitter *e);

/* memory.c. An access through a tagged pointer has a case for each space:
 *   for (Access a = access_through(e, pointer, bytes); next_case(e, &a);) ... */
typedef struct {
  const char *space, *address; /* of this case */
  const char *pointer, *bytes;
  Spaces all, left;
} Access;
Access access_through(Emitter *e, LLVMValueRef pointer, const char *bytes);
bool next_case(Emitter *e, Access *access);
unsigned argument_alignment(LLVMValueRef call, unsigned position);
void emit_load(Emitter *e);
void emit_store(Emitter *e);
void emit_copy(Emitter *e, bool may_overlap);
void emit_fill(Emitter *e);
void load_through(Emitter *e, Access access, LLVMTypeRef type, unsigned alignment,
                  bool is_volatile);

/* atomics.c */
/* As atomic.cl names it, or NULL. */
const char *atomic_operation(LLVMValueRef atomic);
void emit_atomic(Emitter *e);
void emit_fence(Emitter *e);
void note_fence(Emitter *e, const char *scope);
/* The fence that an atomic access needs before or after it, if any. */
void emit_ordering(Emitter *e, LLVMAtomicOrdering ordering, bool after);

/* calls.c */
void emit_call(Emitter *e);

/* native.c */
void emit_native(Emitter *e);

/* runs.c. Takes each of a block's instructions in turn, and returns whether it will write it. */
typedef struct {
  List instructions;
  Map members;
} PendingRun;
bool join_run(Emitter *e, PendingRun *run, LLVMValueRef instruction);
void print_runs(const Emitter *e, Text *text);

/* control.c */
void emit_function(Emitter *e, const Function *function);
void emit_terminator(Emitter *e);
void emit_subroutine_call(Emitter *e);
void emit_alloca(Emitter *e);
void emit_exit(Emitter *e);

/* instruction.c */
/* `file` may be NULL. */
void print_line_directive(Text *text, const char *line, const char *file);
/* The first part of the member that an extractvalue or insertvalue names. */
unsigned member_start(Emitter *e, LLVMValueRef instruction);
void emit_instruction(Emitter *e, LLVMValueRef instruction);

#endif
