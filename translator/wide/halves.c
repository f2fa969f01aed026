/* Each operation on halves widens its operands and narrows its result, and narrowing gives every
 * NaN the same bits. Within a chain of operations, only the last one's can be seen. */
#include "wide.h"

static bool is_number(LLVMValueRef value, uint64_t number) {
  return LLVMIsAConstantInt(value) && constant_word(value, 0) == number;
}

static LLVMValueRef first_operand_of(LLVMValueRef value, LLVMOpcode opcode, const Block *block) {
  return value && LLVMIsAInstruction(value) && opcode_of(value) == opcode &&
                 LLVMGetInstructionParent(value) == block->ir
             ? LLVMGetOperand(value, 0)
             : NULL;
}

static LLVMValueRef shifted_by_16(LLVMValueRef value, LLVMOpcode opcode, const Block *block) {
  LLVMValueRef shifted = first_operand_of(value, opcode, block);
  return shifted && is_number(LLVMGetOperand(value, 1), 16) ? shifted : NULL;
}

static LLVMValueRef extended_half(LLVMValueRef value, const Block *block) {
  LLVMValueRef half = first_operand_of(value, LLVMZExt, block);
  return half && integer_bits(LLVMTypeOf(half)) == 16 ? half : NULL;
}

/* If it is taken from a pair that was put together in this block, the half that went in. */
static LLVMValueRef unpacked(LLVMValueRef half, const Block *block) {
  LLVMValueRef word = first_operand_of(half, LLVMTrunc, block);
  LLVMValueRef upper_of = shifted_by_16(word, LLVMLShr, block), pair = upper_of ? upper_of : word;
  if (!first_operand_of(pair, LLVMAdd, block) || integer_bits(LLVMTypeOf(pair)) != 32)
    return half;
  for (unsigned side = 0; side < 2; side++) {
    LLVMValueRef high =
        extended_half(shifted_by_16(LLVMGetOperand(pair, side), LLVMShl, block), block);
    LLVMValueRef low = extended_half(LLVMGetOperand(pair, !side), block);
    if (high && low)
      return unpacked(upper_of ? high : low, block);
  }
  return half;
}

static bool is_only_narrowed(LLVMValueRef real) {
  for (LLVMUseRef use = LLVMGetFirstUse(real); use; use = LLVMGetNextUse(use))
    if (!is_call_of(LLVMGetUser(use), HALF_NARROW))
      return false;
  return true;
}

/* A sum or product with a NaN is a NaN, and narrowing forgets which. */
static bool hides_which_nan(LLVMValueRef real) {
  for (LLVMUseRef use = LLVMGetFirstUse(real); use; use = LLVMGetNextUse(use)) {
    LLVMOpcode opcode = opcode_of(LLVMGetUser(use));
    if ((opcode != LLVMFAdd && opcode != LLVMFSub && opcode != LLVMFMul) ||
        !is_only_narrowed(LLVMGetUser(use)))
      return false;
  }
  return true;
}

LLVMValueRef only_rounded(const Wide *w, LLVMValueRef call) {
  if (!is_call_of(call, HALF_WIDEN) || !hides_which_nan(call))
    return NULL;
  LLVMValueRef half = unpacked(LLVMGetOperand(call, 0), w->block);
  return is_call_of(half, HALF_NARROW) ? first_operand_of(half, LLVMCall, w->block) : NULL;
}
