/* LLVM works a thread's addresses out once, before its loops. Across a barrier each would then be
 * kept for every warp, and the driver could not see that two lie side by side. So an address that
 * follows from the thread's place is worked out again after each wait, as is a fixed step from any
 * other. */
#include "wide.h"

enum { DEPTH = 8 };

typedef struct {
  LLVMBuilderRef builder;
  Map nearby; /* from a value to itself or its copy, if that has come since the last wait */
} Copier;

static bool follows_from_place(LLVMValueRef value, int depth) {
  if (!LLVMIsAInstruction(value))
    return true;
  if (callee_of(value))
    return starts_with(name_of(callee_of(value)), SPECIAL_REGISTER);
  LLVMOpcode opcode = opcode_of(value);
  bool steps =
      opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast || opcode == LLVMZExt ||
      opcode == LLVMSExt || opcode == LLVMAdd ||
      ((opcode == LLVMShl || opcode == LLVMMul) && LLVMIsAConstantInt(LLVMGetOperand(value, 1)));
  for (int i = 0; steps && i < LLVMGetNumOperands(value); i++)
    steps = depth && follows_from_place(LLVMGetOperand(value, i), depth - 1);
  return steps;
}

static bool is_fixed_step(LLVMValueRef value) {
  bool fixed = LLVMIsAGetElementPtrInst(value);
  for (int i = 1; fixed && i < LLVMGetNumOperands(value); i++)
    fixed = LLVMIsAConstantInt(LLVMGetOperand(value, i));
  return fixed;
}

static LLVMValueRef nearby(Copier *c, LLVMValueRef value) {
  LLVMValueRef copy = LLVMIsAInstruction(value) ? map_get(&c->nearby, value) : value;
  if (copy || !(is_fixed_step(value) || follows_from_place(value, DEPTH)))
    return copy ? copy : value;
  copy = LLVMInstructionClone(value);
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    LLVMSetOperand(copy, i, nearby(c, LLVMGetOperand(value, i)));
  LLVMInsertIntoBuilder(c->builder, copy);
  map_put(&c->nearby, value, copy);
  return copy;
}

void repeat_addresses(Wide *w) {
  const List *all = &w->kernel->instructions;
  bool waits = false;
  for (size_t i = 0; i < all->count; i++)
    waits |= sync_kind(all->items[i]) == SYNC_BLOCK;
  Copier c = {.builder =
                  LLVMCreateBuilderInContext(LLVMGetTypeContext(LLVMTypeOf(w->function->ir)))};
  for (size_t i = 0; waits && i < all->count; i++) {
    LLVMValueRef instruction = all->items[i];
    if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) {
      build_before(c.builder, instruction);
      LLVMSetOperand(instruction, LLVMIsAStoreInst(instruction) != NULL,
                     nearby(&c, address_operand(instruction)));
    }
    if (sync_kind(instruction) == SYNC_BLOCK || LLVMIsATerminatorInst(instruction))
      c.nearby = (Map){0};
    else
      map_put(&c.nearby, instruction, instruction);
  }
  LLVMDisposeBuilder(c.builder);
  list_instructions(w->kernel);
}
