/* What the instruction families share. Each family is a table of rows, and each row names a
 * function that builds one instruction's IR.
 *
 * Such a function takes the modifiers that it understands, and any left over is an error: an
 * instruction is never translated as if a modifier were not there. After an error everything here
 * still returns a value of the right type, so that no caller has to check. */
#ifndef CUDASHIM_TRANSLATOR_PTX_LOWER_H
#define CUDASHIM_TRANSLATOR_PTX_LOWER_H

#include "translator/ir/native.h"
#include "translator/ptx/parse.h"

#include <llvm-c/Core.h>

/* F32 and F64 are LLVM's float and double. Everything else is an integer of the same size. */
typedef enum {
  PTX_BITS,
  PTX_UNSIGNED,
  PTX_SIGNED,
  PTX_REAL,
  PTX_HALF,
  PTX_BFLOAT,
  PTX_PREDICATE
} ptx_class;

typedef struct {
  const char *name;
  ptx_class class;
  unsigned bits;
} ptx_type;

extern const ptx_type ptx_pred, ptx_b32, ptx_u32, ptx_s32, ptx_u64, ptx_f32;

typedef struct ptx_symbol ptx_symbol;

typedef struct {
  LLVMModuleRef module;
  LLVMContextRef context;
  LLVMBuilderRef builder;
  /* A whole module is read, and not inline PTX. Its reader then reports the `fault`. */
  bool in_module;
  const char *fault;
  /* The function. */
  LLVMValueRef function, carry;
  ptx_symbol *registers;
  /* The asm statement. */
  LLVMValueRef call;
  ptx_symbol *arguments, *labels;
  LLVMBasicBlockRef rest; /* starts with the call, once the statement has blocks of its own */
  unsigned serial;
  bool failed;
  /* The instruction. */
  ptx_statement statement;
  unsigned taken; /* a bit for each modifier */
  ptx_type type;  /* the first of its types */
  int variant;    /* from its row */
} ptx_state;

typedef struct {
  const char *name;
  const char *types; /* what its first type may be; empty if it has none */
  int least, most;   /* operands */
  void (*lower)(ptx_state *);
  int variant;
} ptx_row;

#define PTX_BIT_TYPES "b16 b32 b64"
#define PTX_INTEGER_TYPES "u16 u32 u64 s16 s32 s64"
#define PTX_NARROW_TYPES "f16 f16x2 bf16 bf16x2"
#define PTX_SCALAR_TYPES PTX_BIT_TYPES " " PTX_INTEGER_TYPES " f32 f64"

/* Each ends with an empty row. */
extern const ptx_row ptx_integer_rows[], ptx_bit_rows[], ptx_compare_rows[], ptx_float_rows[],
    ptx_move_rows[], ptx_convert_rows[], ptx_memory_rows[], ptx_warp_rows[], ptx_control_rows[],
    ptx_half_rows[], ptx_video_rows[], ptx_matrix_rows[], ptx_barrier_rows[];
/* Ends with null. */
extern const ptx_row *const ptx_families[];

/* instruction.c */

/* For what is not PTX. */
void ptx_fail(ptx_state *s, const char *pattern, ...) PRINTF_LIKE(2);
/* For what may be, but is not supported. Only the launch of a kernel that reaches it fails. */
void ptx_refuse(ptx_state *s, const char *pattern, ...) PRINTF_LIKE(2);
void ptx_lower_instruction(ptx_state *s);
/* The position of a word in a list that spaces separate, or -1. */
int ptx_find_word(const char *words, ptx_text word);
/* Takes the first modifier that is one of `words`, and returns its position there, or -1. */
int ptx_choose(ptx_state *s, const char *words);
/* The same for a modifier that must be present. Never negative. */
int ptx_require(ptx_state *s, const char *words);
const char *ptx_require_word(ptx_state *s, const char *words);
bool ptx_take(ptx_state *s, const char *words);
ptx_type ptx_require_type(ptx_state *s, const char *names);
const ptx_type *ptx_type_named(ptx_text name);
ptx_type ptx_resized(ptx_type type, unsigned bits);
void ptx_require_operands(ptx_state *s, int count);

/* registers.c */

void ptx_declare(ptx_state *s);
/* Makes a name stand for a variable's address, as the names of the module's own do. */
void ptx_declare_address(ptx_state *s, ptx_text name, LLVMValueRef address);
void ptx_declare_register(ptx_state *s, ptx_text name, LLVMValueRef variable);
void ptx_declare_argument(ptx_state *s, unsigned number, LLVMValueRef initial);
LLVMValueRef ptx_argument_value(ptx_state *s, unsigned number);
void ptx_open_scope(ptx_state *s);
void ptx_close_scope(ptx_state *s);
void ptx_declare_labels(ptx_state *s, ptx_parser ahead);
void ptx_forget_labels(ptx_state *s);
LLVMBasicBlockRef ptx_label(ptx_state *s, ptx_text name);
LLVMValueRef ptx_carry(ptx_state *s);
/* A register's value in the type that it was declared with, or null for anything else. */
LLVMValueRef ptx_register_value(ptx_state *s, const ptx_term *term);
LLVMValueRef ptx_read_term(ptx_state *s, const ptx_term *term, ptx_type type);
void ptx_write_term(ptx_state *s, const ptx_term *term, ptx_type type, LLVMValueRef value);
/* An operand that must have this form. */
const ptx_operand *ptx_operand_of(ptx_state *s, int index, ptx_operand_form form);
/* The terms of an operand that must be a vector of `count`. The braces are optional for one. */
const ptx_term *ptx_terms(ptx_state *s, int index, int count);
LLVMValueRef ptx_read(ptx_state *s, int index, ptx_type type);
uint64_t ptx_read_literal(ptx_state *s, int index);
/* Writes the first operand. */
void ptx_write(ptx_state *s, ptx_type type, LLVMValueRef value);
/* The same for a first operand of the form `d` or `d|p`. */
void ptx_write_pair(ptx_state *s, ptx_type type, LLVMValueRef value, LLVMValueRef predicate);

/* special.c */

typedef struct {
  const char *name;
  LLVMValueRef (*read)(ptx_state *, int argument);
  int argument; /* for a register with .x, .y and .z, the axis is added to it */
  bool has_axes;
} ptx_special;
/* Ends with an empty row. */
extern const ptx_special ptx_specials[];

/* Null if there is no such special register. */
LLVMValueRef ptx_special_register(ptx_state *s, const ptx_term *term);
LLVMValueRef ptx_lane(ptx_state *s);
LLVMValueRef ptx_block_threads(ptx_state *s);

/* float.c and half.c */

typedef enum { PTX_NEAREST, PTX_TO_ZERO, PTX_DOWN, PTX_UP } ptx_rounding;
#define PTX_ROUNDINGS "rn rz rm rp"

/* How the names of the OpenCL C helpers spell a rounding mode, and PTX_HALF or PTX_BFLOAT. */
const char *ptx_rounding_name(ptx_rounding rounding);
const char *ptx_narrow_topic(ptx_class class);
bool ptx_is_narrow(ptx_type type);
LLVMValueRef ptx_flush(ptx_state *s, LLVMValueRef real);
LLVMValueRef ptx_saturate(ptx_state *s, LLVMValueRef real);
/* Between float and the 16 bits of PTX_HALF or PTX_BFLOAT. */
LLVMValueRef ptx_widen(ptx_state *s, ptx_class class, LLVMValueRef bits);
LLVMValueRef ptx_narrow(ptx_state *s, ptx_class class, LLVMValueRef real, ptx_rounding rounding);
/* Applies .sat or .relu to such bits. */
LLVMValueRef ptx_limit_narrow(ptx_state *s, ptx_class class, LLVMValueRef bits, int limit);
#define PTX_LIMITS "sat relu"

/* memory.c */

/* The generic pointer that a register or literal in the shared space stands for. */
LLVMValueRef ptx_shared_pointer(ptx_state *s, const ptx_term *term);
LLVMValueRef ptx_generic_pointer(ptx_state *s, const ptx_term *term);
LLVMValueRef ptx_address(ptx_state *s, int index, bool shared);
LLVMValueRef ptx_shared_offset(ptx_state *s, LLVMValueRef pointer);
/* The same for an address operand in shared memory, with or without the modifier that says so. */
LLVMValueRef ptx_shared_address(ptx_state *s, int index);

/* barrier.c */

/* Once all is lowered, makes each kernel that has barriers by number begin by clearing them. */
void ptx_clear_barriers(ptx_state *s);

/* build.c. An operation named for a number takes that number in the other operand's type. */

LLVMTypeRef ptx_int(ptx_state *s, unsigned bits);
LLVMTypeRef ptx_llvm_type(ptx_state *s, ptx_type type);
unsigned ptx_width(LLVMValueRef value);
LLVMValueRef ptx_like(LLVMValueRef value, int64_t number);
LLVMValueRef ptx_word(ptx_state *s, uint32_t number);
LLVMValueRef ptx_op(ptx_state *s, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b);
LLVMValueRef ptx_op_number(ptx_state *s, LLVMOpcode opcode, LLVMValueRef a, int64_t b);
LLVMValueRef ptx_is(ptx_state *s, LLVMIntPredicate relation, LLVMValueRef a, LLVMValueRef b);
LLVMValueRef ptx_is_number(ptx_state *s, LLVMIntPredicate relation, LLVMValueRef a, int64_t b);
LLVMValueRef ptx_is_real(ptx_state *s, LLVMRealPredicate relation, LLVMValueRef a, LLVMValueRef b);
LLVMValueRef ptx_not(ptx_state *s, LLVMValueRef value);
LLVMValueRef ptx_select(ptx_state *s, LLVMValueRef condition, LLVMValueRef yes, LLVMValueRef no);
LLVMValueRef ptx_resize(ptx_state *s, LLVMValueRef value, unsigned bits, bool is_signed);
/* `bits` bits of an integer from bit `first` on, and their inverse: the lowest part comes first. */
LLVMValueRef ptx_field(ptx_state *s, LLVMValueRef value, unsigned first, unsigned bits);
LLVMValueRef ptx_join(ptx_state *s, const LLVMValueRef *parts, unsigned count);
LLVMValueRef ptx_bits_of(ptx_state *s, LLVMValueRef value);
/* The same bits as another scalar type, cut or extended to fit. */
LLVMValueRef ptx_reinterpret(ptx_state *s, LLVMValueRef value, LLVMTypeRef type, bool is_signed);
LLVMValueRef ptx_extreme(ptx_state *s, bool maximum, bool is_signed, LLVMValueRef a,
                         LLVMValueRef b);
/* Clamps a signed integer, which must be wider than `type`, to that type's range. */
LLVMValueRef ptx_clamp(ptx_state *s, LLVMValueRef value, ptx_type type);

/* A list of values, as the last argument of the four calls below. */
#define PTX_ARGUMENTS(...) ((LLVMValueRef[]){__VA_ARGS__, NULL})
/* An LLVM intrinsic that is overloaded on the type of its first argument. */
LLVMValueRef ptx_intrinsic(ptx_state *s, const char *name, LLVMValueRef *arguments);
LLVMValueRef ptx_call_pure(ptx_state *s, const char *name, LLVMTypeRef result,
                           LLVMValueRef *arguments);
/* A primitive that has effects or involves other threads. A null `result` is void. */
LLVMValueRef ptx_call(ptx_state *s, const char *name, LLVMTypeRef result, LLVMValueRef *arguments);
/* One that touches memory. The next two take its results apart. */
LLVMValueRef ptx_native(ptx_state *s, Native operation, unsigned results, LLVMValueRef *operands);
LLVMValueRef ptx_result(ptx_state *s, LLVMValueRef results, unsigned index);
LLVMValueRef ptx_wide_result(ptx_state *s, LLVMValueRef results, unsigned first);
/* Whether the kernel's build has these instructions: one of native.cl's cs_native_has_... */
LLVMValueRef ptx_has(ptx_state *s, const char *instructions);

LLVMValueRef ptx_variable(ptx_state *s, LLVMTypeRef type);
LLVMBasicBlockRef ptx_new_block(ptx_state *s);
/* Ends the current block with a jump to `block`, and goes on there. */
void ptx_enter(ptx_state *s, LLVMBasicBlockRef block);
/* What follows runs only if `condition` holds, until the returned block is entered. */
LLVMBasicBlockRef ptx_if(ptx_state *s, LLVMValueRef condition);
/* Takes the block that ptx_if returned. What follows runs otherwise, until the new one is entered.
 */
LLVMBasicBlockRef ptx_else(ptx_state *s, LLVMBasicBlockRef otherwise);

#endif
