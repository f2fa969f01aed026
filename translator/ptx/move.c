/* Moves between registers, and between the generic address space and the others. An address in any
 * space but the shared one is the same as its generic address. */
#include "translator/ptx/lower.h"

/* The type of each part when `count` registers make up the instruction's type. */
static ptx_type part_type(ptx_state *s, int count) {
  if (s->type.class == PTX_BITS && (count == 2 || count == 4) && s->type.bits / count >= 8)
    return ptx_resized(s->type, s->type.bits / count);
  if (count != 1)
    ptx_fail(s, "it cannot be split into %d parts", count);
  return s->type;
}

static void move(ptx_state *s) {
  int sources = s->statement.operands[1].count, results = s->statement.operands[0].count;
  const ptx_term *from = ptx_terms(s, 1, sources), *to = ptx_terms(s, 0, results);
  ptx_type from_type = part_type(s, sources), to_type = part_type(s, results);
  if (s->failed)
    return;
  LLVMValueRef parts[PTX_MAX_TERMS] = {0};
  for (int i = 0; i < sources; i++)
    parts[i] = ptx_read_term(s, &from[i], from_type);
  LLVMValueRef whole = sources == 1 ? parts[0] : ptx_join(s, parts, sources);
  for (int i = 0; i < results; i++)
    ptx_write_term(s, &to[i], to_type,
                   results == 1 ? whole : ptx_field(s, whole, i * to_type.bits, to_type.bits));
}

enum { GLOBAL, CONSTANT, LOCAL, SHARED };
#define SPACES "global const local shared shared::cta"

static void convert_address(ptx_state *s) {
  bool to_space = ptx_take(s, "to");
  bool shared = !ptx_take(s, "param") && ptx_require(s, SPACES) >= SHARED;
  const ptx_term *from = ptx_terms(s, 1, 1);
  LLVMValueRef value =
      shared && !to_space ? ptx_shared_pointer(s, from) : ptx_generic_pointer(s, from);
  if (shared && to_space)
    value = ptx_call_pure(s, "__cs_shared_offset", ptx_int(s, 32), PTX_ARGUMENTS(value));
  ptx_write(s, s->type, value);
}

static void is_in_space(ptx_state *s) {
  int space = ptx_require(s, SPACES);
  LLVMValueRef *pointer = PTX_ARGUMENTS(ptx_generic_pointer(s, ptx_terms(s, 1, 1)));
  LLVMValueRef actual = ptx_call_pure(s, "__cs_space_of", ptx_int(s, 32), pointer);
  LLVMValueRef result =
      ptx_is_number(s, LLVMIntEQ, actual, space >= SHARED ? 1 : 2 * (space == LOCAL));
  if (space == GLOBAL || space == CONSTANT) {
    LLVMValueRef constant = ptx_call_pure(s, "__cs_is_constant", ptx_int(s, 32), pointer);
    result = ptx_op(s, LLVMAnd, result,
                    ptx_is_number(s, space == GLOBAL ? LLVMIntEQ : LLVMIntNE, constant, 0));
  }
  ptx_write(s, ptx_pred, result);
}

const ptx_row ptx_move_rows[] = {
    {"mov", PTX_SCALAR_TYPES " b128 pred", 2, 2, move, 0},
    {"cvta", "u64", 2, 2, convert_address, 0},
    {"isspacep", "", 2, 2, is_in_space, 0},
    {0},
};
