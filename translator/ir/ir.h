/* Small conveniences over LLVM's C API. */
#ifndef CUDASHIM_TRANSLATOR_IR_H
#define CUDASHIM_TRANSLATOR_IR_H

#include "diagnostics.h"
#include "support/strings.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// NOLINTBEGIN(bugprone-macro-parentheses): the first parameter is a name to declare.
#define FOR_FUNCTIONS(f, module)                                                                   \
  for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
#define FOR_GLOBALS(g, module)                                                                     \
  for (LLVMValueRef g = LLVMGetFirstGlobal(module); g; g = LLVMGetNextGlobal(g))
#define FOR_INSTRUCTIONS(i, function)                                                              \
  for (LLVMValueRef i = first_instruction(function); i; i = next_instruction(i))
#define FOR_BLOCK(i, block)                                                                        \
  for (LLVMValueRef i = LLVMGetFirstInstruction(block); i; i = LLVMGetNextInstruction(i))
#define FOR_PHIS(i, block)                                                                         \
  for (LLVMValueRef i = LLVMGetFirstInstruction(block); LLVMIsAPHINode(i);                         \
       i = LLVMGetNextInstruction(i))
#define FOR_USES(u, value) for (LLVMUseRef u = LLVMGetFirstUse(value); u; u = LLVMGetNextUse(u))
// NOLINTEND(bugprone-macro-parentheses)

/* NVPTX's numbers for the address spaces. */
enum { IR_GLOBAL_SPACE = 1, IR_SHARED_SPACE = 3, IR_CONSTANT_SPACE = 4 };

/* What the names of threadIdx and its kin start with. */
#define SPECIAL_REGISTER "llvm.nvvm.read.ptx.sreg."

/* Attributes that `prepare` leaves on kernels. */
#define ATTRIBUTE_MAX_THREADS "nvvm.maxntid"
#define ATTRIBUTE_MIN_BLOCKS "nvvm.minctasm"
#define ATTRIBUTE_RESTRICT "cudashim.restrict"
/* On a parameter that members.c has added: the number of the one that holds it, and its offset. */
#define ATTRIBUTE_MEMBER "cudashim.member"
#define ATTRIBUTE_GRID_CONSTANT "cudashim.grid_constant"
/* Fields of a kernel's record that passes decide. */
#define ATTRIBUTE_FLAGS "cudashim.flags"
#define ATTRIBUTE_SAVED_BY_THREAD "cudashim.saved-by-thread"
#define ATTRIBUTE_SAVED_BY_BLOCK "cudashim.saved-by-block"
/* From cudashim-cc: the value of __CUDA_ARCH__. */
#define ATTRIBUTE_ARCHITECTURE "cudashim.arch"

/* A call of a function so named stands for something unsupported, and the rest of the name says
 * what. A kernel that reaches one gets that text as this attribute. */
#define UNSUPPORTED_PREFIX "__cs_unsupported."
#define ATTRIBUTE_UNSUPPORTED "cudashim.unsupported"

/* A pattern that ends in a dot is a prefix: LLVM puts an intrinsic's types after its name. */
static inline bool name_matches(const char *name, const char *pattern) {
  return starts_with(name, pattern) &&
         (pattern[strlen(pattern) - 1] == '.' || !name[strlen(pattern)]);
}

LLVMValueRef first_instruction(LLVMValueRef function);
LLVMValueRef next_instruction(LLVMValueRef instruction);
LLVMValueRef function_of(LLVMValueRef instruction);
/* A copy of a function's instructions, for a pass that adds and removes them. */
List instructions_of(LLVMValueRef function);

const char *name_of(LLVMValueRef value);
/* Of an instruction or a constant expression; 0 for anything else. */
LLVMOpcode opcode_of(LLVMValueRef value);
/* The function that a direct call names, or NULL for any other value. */
LLVMValueRef callee_of(LLVMValueRef value);
/* The same, if that function has a body. */
LLVMValueRef defined_callee_of(LLVMValueRef value);
bool is_call_of(LLVMValueRef value, const char *name);
/* Of a load, a store or an atomic. */
LLVMValueRef address_operand(LLVMValueRef access);
LLVMValueRef case_value(LLVMValueRef instruction, unsigned successor);
LLVMValueRef incoming_value(LLVMValueRef phi, LLVMBasicBlockRef from);
bool is_kernel(LLVMValueRef function);
bool is_shared_variable(LLVMValueRef value);
bool contains_pointer(LLVMTypeRef type);
/* Bits of an integer type, or 0 for another type. */
unsigned integer_bits(LLVMTypeRef type);
unsigned variable_alignment(LLVMTargetDataRef layout, LLVMValueRef variable);

/* `index` is LLVMAttributeFunctionIndex, or a parameter's position from 1. */
LLVMAttributeRef find_attribute(LLVMValueRef function, unsigned index, const char *name);
/* Of a whole function. Empty if it has none. */
const char *attribute_text(LLVMValueRef function, const char *name);
uint32_t attribute_number(LLVMValueRef function, const char *name);
void add_attribute(LLVMValueRef function, unsigned index, const char *name);
/* From a function or a call. */
void remove_attribute(LLVMValueRef value, unsigned index, const char *name);
#define WHOLE_FUNCTION ((unsigned)LLVMAttributeFunctionIndex)

/* The type that a parameter is a copy of, or NULL if it is not passed that way. Both take a call
 * too.
 */
LLVMTypeRef by_value_type(LLVMValueRef function, unsigned position);
unsigned by_value_alignment(LLVMValueRef function, unsigned position);

/* A function's type cannot change, so this gives its body, name and uses to a new one with these
 * parameters. The caller replaces the old one's parameters, and deletes it. */
LLVMValueRef move_body(LLVMValueRef old, LLVMTypeRef *types, unsigned count);

/* An alloca at the start of the function that the builder is in. */
LLVMValueRef build_variable(LLVMBuilderRef builder, LLVMTypeRef type, unsigned alignment);
/* Makes the builder insert before an instruction, under its source line. */
void build_before(LLVMBuilderRef builder, LLVMValueRef instruction);
/* Calls the function of that name, and declares it first if need be. */
LLVMValueRef build_named_call(LLVMBuilderRef builder, const char *name, LLVMTypeRef result,
                              LLVMValueRef *arguments, unsigned count);
/* Moves all that precedes an instruction to a new block, which takes the old one's place and is
 * left for the caller to end. */
LLVMBasicBlockRef split_block_before(LLVMValueRef instruction);
void replace_instruction(LLVMValueRef instruction, LLVMValueRef replacement);

/* Walks the indices of a getelementptr. Returns the constant part of its offset, and calls
 * `variable` for each index that is not a number. */
int64_t element_offset(LLVMTargetDataRef layout, LLVMValueRef gep,
                       void (*variable)(void *context, LLVMValueRef index, uint64_t stride),
                       void *context);

#endif
